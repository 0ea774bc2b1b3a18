//! Puts the prover, the search and the samples together into one verdict.

use std::time::Instant;

use super::cases::{Cases, Ending, Values};
use super::counterexample::describe;
use super::random::{self, SamplePlan};
use super::search::{SearchPlan, Searched, search};
use super::{Assignment, Checked, Counterexample, Origin, Trouble, Verdict};
use crate::base::words::joined;
use crate::base::{Diagnostic, Limit, Meter, UNLIMITED, catching_panics, work_for_effort};
use crate::eval::{Environment, Judgement, Machine};
use crate::file::{Basis, Expect, Lemma};
use crate::prove::{Case, Finding, Proof, prove};
use crate::typing::{Expr, Fold, GameOp, Kind, Op, Rules, Statement};
use crate::value::Type;

const DEFAULT_SAMPLES: u64 = 200;

/// Shares of a lemma's effort, in percent. The search's includes the definition's.
const DEFINITION_SHARE: u64 = 12;
const SEARCH_SHARE: u64 = 80;
const RANDOM_SHARE: u64 = 25;
const PROVER_SHARE: u64 = 100;
/// The tests run beside a decided claim too, with this much of their usual effort.
const CROSS_CHECK_SHARE: u64 = 15;

#[derive(Clone)]
pub struct Settings {
    pub environment: Environment,
    pub seed: u64,
    pub effort: f64,
}

/// Why a run stops before it has a verdict on the claim.
type Halt = Trouble;

struct Run<'a> {
    cases: Cases<'a>,
    machine: Machine,
    lemma: &'a Lemma,
    work: u64,
    report: &'a mut Checked,
}

pub fn check_lemma(path: &str, lemma: &Lemma, statement: &Statement, settings: &Settings) -> Checked {
    let started = Instant::now();
    let work = work_for_effort(settings.effort) / 100 * PROVER_SHARE;
    run(path, lemma, statement, settings, started, |run| {
        run.everything(
            (!statement.variables.is_empty()).then(|| prove(statement, &settings.environment, work, started)),
        )
    })
}

/// Runs only the case that the lemma gives as its counterexample.
pub fn check_case(path: &str, lemma: &Lemma, statement: &Statement, settings: &Settings) -> Checked {
    run(path, lemma, statement, settings, Instant::now(), |run| {
        run.report.verdict = Verdict::Tested;
        run.report.exhaustive.beyond = 1;
        run.stated_case()
    })
}

fn run(
    path: &str,
    lemma: &Lemma,
    statement: &Statement,
    settings: &Settings,
    started: Instant,
    phases: impl FnOnce(&mut Run<'_>) -> Result<(), Halt>,
) -> Checked {
    let mut report = Checked {
        file: path.to_owned(),
        name: lemma.name.clone(),
        expect: lemma.expect,
        basis: statement.basis,
        ..Checked::default()
    };
    report.random.seed = settings.seed;
    let meter = Meter::started_at(&settings.environment.limits, started);
    let halt = catching_panics(|| {
        let mut machine = Machine::new(statement, &settings.environment, meter);
        let cases = Cases::new(statement, &mut machine).map_err(|stop| Trouble::of(*stop, Vec::new()))?;
        let mut run = Run { cases, machine, lemma, work: work_for_effort(settings.effort), report: &mut report };
        let result = phases(&mut run);
        run.report.tests_assume = run.machine.assumptions.listed();
        result
    });
    if let Err(trouble) = halt.unwrap_or_else(|panic| Err(Trouble::new(panic))) {
        let verdict = if trouble.limit.is_some() { Verdict::Inconclusive } else { Verdict::Error };
        report =
            Checked { verdict, trouble: Some(trouble), proof: None, counterexample: None, obstacle: None, ..report };
    }
    report
}

fn disagreement(what: &str, case: Assignment) -> Halt {
    let diagnostic = Diagnostic::new(format!("INTERNAL ERROR: the prover and the tests disagree: {what}"));
    Trouble {
        case,
        ..Trouble::new(
            diagnostic.help("this is a bug in mexcheck; trust neither result, and report it with this lemma"),
        )
    }
}

/// Whether any value might come from a theorem, so that a run from the definition checks something more.
fn has_shortcuts(statement: &Statement) -> bool {
    let is_sum = |expr: &Expr| {
        expr.ty == Type::Position && matches!(expr.kind, Kind::Op(Op::Game(GameOp::Add), _) | Kind::Fold(Fold::Sum, _))
    };
    let program = &statement.program;
    let rules =
        program.games.iter().flat_map(|game| if let Rules::Moves(rules) = &game.rules { &rules[..] } else { &[] });
    let claims = statement.claims.iter().flat_map(|claim| claim.premise.iter().chain([&claim.conclusion]));
    let mut exprs = (rules.flat_map(|(rule, _)| rule.exprs()).chain(claims))
        .chain(program.functions.iter().map(|function| &function.body))
        .chain(statement.premises.iter().map(|premise| &premise.1))
        .chain(statement.variables.iter().map(|variable| &variable.domain));
    program.signatures.iter().any(|game| game.native.is_some()) || exprs.any(|expr| expr.contains(&is_sum))
}

impl Run<'_> {
    fn everything(&mut self, finding: Option<Finding>) -> Result<(), Halt> {
        let is_decided = matches!(finding, Some(Finding::Proved(_) | Finding::Refuted { .. } | Finding::Vacuous));
        let tested = self.test(if is_decided { self.work / 100 * CROSS_CHECK_SHARE } else { self.work });
        self.machine.set_basis(self.cases.statement.basis);
        let is_complete = match (tested, &finding) {
            (Err(trouble), Some(Finding::Proved(_)))
                if trouble.is_fault && trouble.case.len() == self.cases.count() =>
            {
                return Err(disagreement(
                    &format!("it is proved, yet a case fails with \"{}\"", trouble.diagnostic.message),
                    trouble.case,
                ));
            }
            (tested, _) => tested?,
        };
        let counted = self.report.exhaustive.cases + self.report.exhaustive.beyond + self.report.random.cases;
        match finding {
            Some(Finding::Proved(_)) if let Some(found) = &self.report.counterexample => {
                return Err(disagreement("it is proved, yet this case fails", found.case.clone()));
            }
            Some(Finding::Vacuous) if counted > 0 => {
                return Err(disagreement("no case should meet the premises, yet one does", Vec::new()));
            }
            Some(Finding::Proved(proof)) if !is_complete => self.accept(proof, Verdict::Proved),
            Some(Finding::Refuted { case, is_least, proof }) => self.replay(case, is_least, proof)?,
            Some(Finding::Unknown { obstacle, suspect }) if self.report.counterexample.is_none() && !is_complete => {
                self.report.obstacle = Some(obstacle);
                suspect.map_or(Ok(()), |case| self.try_suspect(&case))?;
            }
            _ => {}
        }
        if self.report.verdict == Verdict::Inconclusive && counted > 0 {
            self.report.verdict = if is_complete { Verdict::Proved } else { Verdict::Tested };
            self.report.proof = is_complete.then(|| Proof {
                method: "exhaustion",
                details: Vec::new(),
                assumes: self.machine.assumptions.listed(),
            });
        }
        if !self.lemma.counterexample.is_empty() {
            self.stated_case()?;
        }
        if self.report.verdict == Verdict::Inconclusive {
            let skipped = self.report.exhaustive.skipped.first.clone().or(self.report.random.skipped.first.clone());
            let vacuous =
                Diagnostic::new("no case met the premises").help("check `for` and `given`; --effort searches further");
            self.report.obstacle.take_if(|_| skipped.is_none());
            self.report.trouble = Some(skipped.unwrap_or(Trouble::new(vacuous)));
        } else if self.report.verdict != Verdict::Refuted {
            let empty = self.machine.universals.always_empty().into_iter();
            self.report.warnings.extend(
                empty.map(|span| format!("`{}` had no items in any case that ran, so it checked nothing", span.text())),
            );
        }
        Ok(())
    }

    fn accept(&mut self, proof: Proof, verdict: Verdict) {
        (self.report.proof, self.report.verdict) = (Some(proof), verdict);
    }

    /// Runs the search and then the samples. True if they covered all of `for`.
    fn test(&mut self, work: u64) -> Result<bool, Halt> {
        let statement = self.cases.statement;
        let share = |percent: u64| work / 100 * percent;
        let definition_work =
            if statement.basis == Basis::Theorems && has_shortcuts(statement) { share(DEFINITION_SHARE) } else { 0 };
        let Searched { coverage, from_definition, is_exhausted: is_complete, is_from_the_start, level, ending } =
            search(
                &self.cases,
                &SearchPlan { obeys_exhaustive: true, definition_work, work: share(SEARCH_SHARE) },
                &mut self.machine,
            );
        (self.report.exhaustive, self.report.from_definition) = (coverage, from_definition);
        let samples = self.lemma.samples.unwrap_or(DEFAULT_SAMPLES);
        let (ending, origin) = if ending.is_none() && !is_complete && samples > 0 {
            self.machine.set_basis(statement.basis);
            let work = share(RANDOM_SHARE).saturating_mul((samples / DEFAULT_SAMPLES).max(1)).min(UNLIMITED / 4);
            let plan = SamplePlan {
                samples,
                seed: self.report.random.seed,
                work,
                searched_level: level.filter(|_| is_from_the_start),
            };
            let (sampling, ending) = random::sample(&self.cases, &plan, &mut self.machine);
            self.report.random = sampling;
            (ending, Origin::Random)
        } else {
            (ending, Origin::Search)
        };
        match ending {
            None => return Ok(is_complete),
            Some(Ending::Trouble(trouble)) => return Err(trouble),
            Some(Ending::Fails(values)) if origin == Origin::Search && is_from_the_start => {
                self.refute(&values, origin, true)
            }
            Some(Ending::Fails(values)) => self.refute_with_smallest(values, origin, work),
        }
        Ok(false)
    }

    fn refute_with_smallest(&mut self, mut values: Values, origin: Origin, work: u64) {
        self.machine.set_basis(self.cases.statement.basis);
        if !self.lemma.exhaustive.is_empty() {
            self.machine.store.meter.allow(UNLIMITED);
            let from_the_start = search(
                &self.cases,
                &SearchPlan { obeys_exhaustive: false, definition_work: 0, work: work / 100 * SEARCH_SHARE },
                &mut self.machine,
            );
            if let (Some(Ending::Fails(smallest)), true) = (from_the_start.ending, from_the_start.is_from_the_start) {
                return self.refute(&smallest, Origin::Search, true);
            }
        }
        if origin == Origin::Random {
            values = random::shrink(&self.cases, values, self.work, &mut self.machine);
        }
        self.refute(&values, origin, false);
    }

    fn refute(&mut self, values: &[i64], origin: Origin, is_smallest: bool) {
        let work = self.work.max(self.machine.store.meter.work());
        self.report.counterexample =
            Some(Counterexample { origin, is_smallest, ..describe(&self.cases, values, work, &mut self.machine) });
        self.report.verdict = Verdict::Refuted;
    }

    fn run_exprs<'e>(
        &mut self,
        exprs: impl Iterator<Item = &'e Expr>,
        work: u64,
    ) -> Result<(Values, Option<Judgement>), Trouble> {
        self.machine.store.meter.allow(work);
        let mut bound = 0;
        let result = self.cases.evaluate(exprs, &mut self.machine).and_then(|values| {
            bound = values.len();
            self.cases.run(&values, false, &mut self.machine).map(|judgement| (values, judgement))
        });
        result.map_err(|stop| self.cases.trouble(*stop, bound, &self.machine))
    }

    /// Checks the prover's counterexample in the evaluator, where that is feasible.
    fn replay(&mut self, Case { shown, values }: Case, is_least: bool, proof: Proof) -> Result<(), Halt> {
        let case: Assignment =
            self.cases.statement.variables.iter().map(|variable| variable.name.clone()).zip(shown).collect();
        let found = self.report.counterexample.as_ref();
        if let Some(found) = found.filter(|found| found.is_smallest || !is_least) {
            let is_at_odds = found.is_smallest && is_least && found.case != case;
            return if is_at_odds {
                Err(disagreement("they name different least counterexamples", case))
            } else {
                Ok(())
            };
        }
        match values.map(|exprs| self.run_exprs(exprs.iter(), self.work / 2)) {
            Some(Ok((values, Some(Judgement::Fails(_))))) => self.refute(&values, Origin::Prover, is_least),
            Some(Ok(_) | Err(Trouble { is_fault: true, .. })) => {
                return Err(disagreement("the prover's counterexample does not fail", case));
            }
            Some(Err(trouble)) if trouble.limit == Some(Limit::Interrupt) => return Err(trouble),
            _ => {
                let claim = joined(self.cases.statement.claims.iter().map(|claim| claim.span.text()), " and ");
                self.report.counterexample = Some(Counterexample {
                    case,
                    claim,
                    origin: Origin::Prover,
                    is_smallest: is_least,
                    ..Counterexample::default()
                });
            }
        }
        self.accept(proof, Verdict::Refuted);
        Ok(())
    }

    /// The first case that the prover could not vouch for may be a fault, or a counterexample, too far out to find.
    fn try_suspect(&mut self, case: &Case) -> Result<(), Halt> {
        match case.values.as_ref().map(|exprs| self.run_exprs(exprs.iter(), self.work / 20)) {
            Some(Ok((values, Some(Judgement::Fails(_))))) => {
                self.report.obstacle = None;
                self.refute(&values, Origin::Prover, false);
            }
            Some(Err(trouble)) if trouble.is_fault => return Err(trouble),
            _ => {}
        }
        Ok(())
    }

    fn stated_case(&mut self) -> Result<(), Halt> {
        let witnesses = self.cases.statement.variables.iter().filter_map(|variable| variable.witness.as_ref());
        let refuse = |run: &Self, why: &str| {
            let diagnostic = Diagnostic {
                span: run.lemma.counterexample.first().map(|first| first.value.span.clone()),
                ..Diagnostic::new(format!("the stated case {why}"))
            };
            Err(Trouble {
                case: run.cases.shown(run.cases.count(), &run.machine),
                ..Trouble::new(diagnostic.help("give a case of `for` that meets the premises"))
            })
        };
        // A case that the prover has named needs no run, which may be out of reach.
        self.machine.store.meter.allow(UNLIMITED);
        if self.cases.evaluate(witnesses.clone(), &mut self.machine).is_ok()
            && self
                .report
                .counterexample
                .as_ref()
                .is_some_and(|found| found.case == self.cases.shown(self.cases.count(), &self.machine))
        {
            return Ok(());
        }
        match self.run_exprs(witnesses, UNLIMITED)? {
            (_, None) => return refuse(self, "is not in `for`"),
            (_, Some(Judgement::NotCounted)) => return refuse(self, "does not meet the premises"),
            (_, Some(Judgement::Holds)) => self.report.has_false_witness = self.lemma.expect == Expect::Refuted,
            (_, Some(Judgement::Fails(_))) if self.report.verdict == Verdict::Proved => {
                return Err(disagreement(
                    "it is proved, yet the stated case fails",
                    self.cases.shown(self.cases.count(), &self.machine),
                ));
            }
            (values, Some(Judgement::Fails(_))) if self.report.counterexample.is_none() => {
                self.report.obstacle = None;
                self.refute(&values, Origin::Stated, false);
            }
            _ => {}
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
