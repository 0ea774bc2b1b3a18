//! Gathers the evidence on one lemma: runs the search, the samples, and the cases that others name.

use super::cases::{Cases, Ending, Values};
use super::counterexample::describe;
use super::finite::{case_count, share_that_ran};
use super::random::{self, SamplePlan};
use super::report::{Assignment, Checked, Counterexample, Origin, Trouble};
use super::search::{SearchPlan, Searched, search};
use super::verdict::{CaseRun, Evidence, ProverEvidence, TestEvidence};
use crate::base::words::{counted, joined};
use crate::base::{Diagnostic, Fallible, Metered, UNLIMITED};
use crate::eval::{Judgement, Machine};
use crate::file::{Basis, Lemma};
use crate::prove::{Case, Decision, Finding, Obstacle, prove_by_exhaustion};
use crate::typing::{Expr, Fold, GameOp, Kind, Op, Statement};
use crate::value::Type;

const DEFAULT_SAMPLES: u64 = 200;
/// Shares of a lemma's effort, in percent. The search's includes the definition's.
const DEFINITION_SHARE: u64 = 12;
const SEARCH_SHARE: u64 = 80;
const RETRY_SHARE: u64 = 80;
const RANDOM_SHARE: u64 = 25;
const REPLAY_SHARE: u64 = 50;
const SUSPECT_SHARE: u64 = 5;
/// The tests run beside a decided claim too, with this much of their usual effort.
const CROSS_CHECK_SHARE: u64 = 15;

pub struct Trial<'a> {
    pub cases: Cases<'a>,
    pub machine: Machine,
    pub fresh_machine: &'a dyn Fn() -> Machine,
    pub lemma: &'a Lemma,
    pub work: u64,
    /// The ranges and the counts of cases go here.
    pub report: &'a mut Checked,
}

fn share(work: u64, percent: u64) -> u64 {
    work / 100 * percent
}

/// Whether any value might come from a theorem, so that a run from the definition checks something more.
fn has_shortcuts(statement: &Statement) -> bool {
    let is_sum = |expr: &Expr| {
        expr.ty == Type::Position
            && matches!(
                expr.kind,
                Kind::Op(Op::Game(GameOp::Add), _) | Kind::Fold(Fold::Sum, _)
            )
    };
    let program = &statement.program;
    let mut games = program.games.iter().zip(&program.signatures);
    let may_be_pruned = program.has_draws
        || games.any(|(game, signature)| game.endings.loses.is_some() && !signature.is_numeric());
    may_be_pruned
        || program.signatures.iter().any(|game| game.native.is_some())
        || program.games.iter().any(|game| game.theorem.is_some())
        || statement.exprs().any(|expr| expr.contains(&is_sum))
}

impl Trial<'_> {
    pub fn gather(&mut self, told: Option<Finding>) -> Evidence {
        let is_decided = matches!(told, Some(Finding::Decided(_)));
        let percent = if is_decided { CROSS_CHECK_SHARE } else { 100 };
        let total = case_count(&self.cases, &mut self.machine).filter(|_| !is_decided);
        let (tests, progress) = self.test(share(self.work, percent), total);
        self.machine.set_basis(self.cases.statement.basis);
        let prover = told.map_or(ProverEvidence::NotAsked, |told| {
            self.follow_up(told, &tests, progress)
        });
        let named = if let ProverEvidence::Fails { counterexample, .. } = &prover {
            Some(counterexample)
        } else {
            None
        };
        let known: Vec<&Assignment> = tests
            .counterexample
            .iter()
            .chain(named)
            .map(|found| &found.case)
            .collect();
        let stated = if tests.trouble.is_none() {
            self.run_stated_case(&known)
        } else {
            None
        };
        Evidence {
            variables: self.cases.count(),
            tests,
            prover,
            stated,
        }
    }

    /// Goes on from the first case that cost too much, for as long as that gets further. Each try has a fresh
    /// machine, since what earlier cases left behind may be what made it costly.
    fn retry_skipped(&mut self, mut searched: Searched, mut work: u64) -> Searched {
        let was_costly = |searched: &Searched| {
            let first = searched.coverage.skipped.first.as_ref();
            searched.ending.is_none() && first.is_some_and(|first| first.limit.is_some())
        };
        while was_costly(&searched) && self.lemma.exhaustive.is_empty() {
            let mut machine = (self.fresh_machine)();
            let Ok(cases) = Cases::new(self.cases.statement, &mut machine) else {
                break;
            };
            for assumption in self.machine.assumptions.listed() {
                machine.assumptions.insert(assumption);
            }
            (self.cases, self.machine) = (cases, machine);
            let plan = SearchPlan {
                after: searched.last_clean,
                ..SearchPlan::of_all_cases(work)
            };
            let again = search(&self.cases, &plan, &mut self.machine);
            let level = |searched: &Searched| searched.last_clean.map(|last| last.level);
            if again.ending.is_none() && level(&again) <= level(&searched) {
                break;
            }
            work = work.saturating_sub(self.machine.meter().work());
            searched = Searched {
                from_definition: searched.from_definition,
                ..again
            };
        }
        searched
    }

    /// Runs the search and then the samples. Also says how much of a finite `for`, of `total` cases, ran.
    fn test(&mut self, work: u64, total: Option<u64>) -> (TestEvidence, Option<String>) {
        let statement = self.cases.statement;
        let tries_definition = statement.basis == Basis::Theorems && has_shortcuts(statement);
        let definition_work = if tries_definition {
            share(work, DEFINITION_SHARE)
        } else {
            0
        };
        let plan = SearchPlan {
            obeys_exhaustive: true,
            work: share(work, SEARCH_SHARE),
            definition_work,
            after: None,
        };
        let mut searched = search(&self.cases, &plan, &mut self.machine);
        if total.is_some() {
            searched = self.retry_skipped(searched, share(work, RETRY_SHARE));
        }
        (self.report.exhaustive, self.report.from_definition) =
            (searched.coverage, searched.from_definition);
        let mut ending = searched.ending;
        let mut origin = Origin::Search;
        let samples = self.lemma.samples.unwrap_or(DEFAULT_SAMPLES);
        if ending.is_none() && !searched.tally.is_complete() && samples > 0 {
            let work = share(work, RANDOM_SHARE)
                .saturating_mul((samples / DEFAULT_SAMPLES).max(1))
                .min(UNLIMITED / 4);
            let last_clean = searched.last_clean.filter(|_| searched.is_from_the_start);
            let searched_level = last_clean.map(|last| last.level);
            let plan = SamplePlan {
                samples,
                seed: self.report.random.seed,
                work,
                searched_level,
            };
            (self.report.random, ending) = random::sample(&self.cases, &plan, &mut self.machine);
            origin = Origin::Random;
        }
        let exhaustive = &self.report.exhaustive;
        let random = &self.report.random;
        let assumes = self.machine.assumptions.listed();
        let mut tests = TestEvidence {
            counted: exhaustive.cases + exhaustive.beyond + random.cases,
            exhaustion: prove_by_exhaustion(statement, searched.tally, assumes),
            first_skipped: exhaustive
                .skipped
                .first
                .clone()
                .or(random.skipped.first.clone()),
            ..TestEvidence::default()
        };
        let is_cut_short =
            ending.is_none() && !searched.tally.is_complete() && searched.is_from_the_start;
        let progress = total
            .filter(|_| is_cut_short)
            .and_then(|total| share_that_ran(total, searched.visited));
        let skipped = exhaustive.skipped.count;
        if total.is_some() && skipped > 0 && ending.is_none() {
            self.report.warnings.push(format!(
                "`for` is finite, but {} of it could not be run, and the claim may be false there",
                counted(skipped, "case")
            ));
        }
        match ending {
            None => {}
            Some(Ending::Trouble(trouble)) => tests.trouble = Some(trouble),
            Some(Ending::Fails(values))
                if origin == Origin::Search && searched.is_from_the_start =>
            {
                tests.counterexample = Some(self.counterexample(&values, origin, true));
            }
            Some(Ending::Fails(values)) => {
                tests.counterexample = Some(self.smaller_counterexample(values, origin, work))
            }
        }
        (tests, progress)
    }

    fn smaller_counterexample(
        &mut self,
        mut values: Values,
        origin: Origin,
        work: u64,
    ) -> Counterexample {
        if !self.lemma.exhaustive.is_empty() {
            let plan = SearchPlan::of_all_cases(share(work, SEARCH_SHARE));
            let again = search(&self.cases, &plan, &mut self.machine);
            if let (Some(Ending::Fails(smallest)), true) = (again.ending, again.is_from_the_start) {
                return self.counterexample(&smallest, Origin::Search, true);
            }
        }
        if origin == Origin::Random {
            values = random::shrink(&self.cases, values, self.work, &mut self.machine);
        }
        self.counterexample(&values, origin, false)
    }

    fn counterexample(
        &mut self,
        values: &[i64],
        origin: Origin,
        is_smallest: bool,
    ) -> Counterexample {
        let work = self.work.max(self.machine.meter().work());
        Counterexample {
            origin,
            is_smallest,
            ..describe(&self.cases, values, work, &mut self.machine)
        }
    }

    /// Runs the cases that the prover names, unless the tests have made that needless.
    fn follow_up(
        &mut self,
        told: Finding,
        tests: &TestEvidence,
        progress: Option<String>,
    ) -> ProverEvidence {
        match told {
            Finding::Decided(proof) => match proof.decision().clone() {
                Decision::Holds { has_case } => ProverEvidence::Holds { proof, has_case },
                Decision::Vacuous => ProverEvidence::Vacuous,
                Decision::Fails { case, is_least } => {
                    let is_as_good = |found: &Counterexample| found.is_smallest || !is_least;
                    let needs_replay = tests.trouble.is_none()
                        && !tests.counterexample.as_ref().is_some_and(is_as_good);
                    ProverEvidence::Fails {
                        proof,
                        counterexample: self.as_named_by_prover(&case, is_least),
                        replay: needs_replay
                            .then(|| self.run_provers_case(&case, is_least, REPLAY_SHARE)),
                    }
                }
            },
            Finding::Open {
                obstacle: Obstacle::Disagreement(what),
                ..
            } => ProverEvidence::Broken(what),
            Finding::Open {
                obstacle,
                mut suspects,
            } => {
                let is_settled = tests.trouble.is_some()
                    || tests.counterexample.is_some()
                    || tests.exhaustion.is_some();
                if is_settled {
                    suspects.clear();
                }
                let run = |case: &Case| self.run_provers_case(case, false, SUSPECT_SHARE);
                ProverEvidence::Open {
                    suspects: suspects.iter().map(run).collect(),
                    obstacle: match progress {
                        Some(progress) => format!("{obstacle}; {progress}"),
                        None => obstacle.with_advice(),
                    },
                }
            }
        }
    }

    /// A counterexample that has not been run.
    fn as_named_by_prover(&mut self, case: &Case, is_smallest: bool) -> Counterexample {
        let statement = self.cases.statement;
        let mut shown = Vec::new();
        for (variable, value) in statement.variables.iter().zip(case) {
            let text = value.text(&variable.ty, &mut self.machine);
            shown.push((variable.name.clone(), text));
        }
        let claims = statement.claims.iter().map(|claim| claim.span.text());
        Counterexample {
            case: shown,
            claim: joined(claims, " and "),
            origin: Origin::Prover,
            is_smallest,
            ..Counterexample::default()
        }
    }

    pub fn run_provers_case(&mut self, case: &Case, is_smallest: bool, percent: u64) -> CaseRun {
        let variables = &self.cases.statement.variables;
        let words = |machine: &mut Machine| {
            case.iter()
                .zip(variables)
                .map(|(value, variable)| value.to_word(&variable.ty, machine))
                .collect()
        };
        self.run_case(
            words,
            share(self.work, percent),
            Origin::Prover,
            is_smallest,
        )
    }

    fn run_case(
        &mut self,
        words: impl FnOnce(&mut Machine) -> Fallible<Values>,
        work: u64,
        origin: Origin,
        is_smallest: bool,
    ) -> CaseRun {
        let (cases, mut bound) = (&self.cases, 0);
        let result = self.machine.with_budget(work, |machine| {
            let values = machine.with_scratch(words)?;
            bound = values.len();
            cases
                .run(&values, false, machine)
                .map(|judgement| (values, judgement))
        });
        let why = match result {
            Err(stop) => return CaseRun::Stopped(cases.trouble(*stop, bound, &self.machine)),
            Ok((values, Some(Judgement::Fails(_)))) => {
                return CaseRun::Fails(self.counterexample(&values, origin, is_smallest));
            }
            Ok((_, Some(Judgement::Holds))) => return CaseRun::Holds,
            Ok((_, Some(Judgement::NotCounted))) => "does not meet the premises",
            Ok((_, None)) => "is not in `for`",
        };
        let span = self
            .lemma
            .counterexample
            .first()
            .map(|first| first.value.span.clone());
        let diagnostic = Diagnostic {
            span,
            ..Diagnostic::new(format!("the stated case {why}"))
        };
        let case = cases.shown(cases.count(), &self.machine);
        CaseRun::Refused(Trouble {
            case,
            ..Trouble::new(diagnostic.help("give a case of `for` that meets the premises"))
        })
    }

    /// A case that is `known` to fail needs no run, which may be out of reach.
    pub fn run_stated_case(&mut self, known: &[&Assignment]) -> Option<CaseRun> {
        if self.lemma.counterexample.is_empty() {
            return None;
        }
        let witnesses = self
            .cases
            .statement
            .variables
            .iter()
            .filter_map(|variable| variable.witness.as_ref());
        let values = self.cases.evaluate(witnesses, &mut self.machine);
        if values.is_ok() && known.contains(&&self.cases.shown(self.cases.count(), &self.machine)) {
            return None;
        }
        Some(self.run_case(|_| values, UNLIMITED, Origin::Stated, false))
    }
}
