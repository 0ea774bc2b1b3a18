//! Checks one lemma: the lemmas that it uses, the prover, the tests, and then the verdict.

use std::sync::Arc;

use super::cases::{Cases, Ending};
use super::report::{Checked, Trouble, Verdict};
use super::search::{SearchPlan, search};
use super::trial::Trial;
use super::verdict::{CaseRun, Conclusion, Evidence, TestEvidence, conclude, halted};
use crate::base::platform::Instant;
use crate::base::{Meter, catching_panics, work_for_effort};
use crate::eval::{Environment, Machine};
use crate::file::{Expect, Lemma};
use crate::prove::{Derivation, Finding, Obstacle, Problem};
use crate::solution::solution_of;
use crate::typing::Statement;

const GLANCE_WORK: u64 = 2_000_000;
/// A claim that is plainly false needs no proof. The prover still runs a little, so that a false proof would show.
const WORK_ON_A_FALSE_CLAIM: u64 = 80_000_000;

#[derive(Clone)]
pub struct Settings {
    pub environment: Environment,
    pub seed: u64,
    pub effort: f64,
    /// Whether a proved lemma also gets a model solution.
    pub explains: bool,
}

impl Settings {
    fn machine(&self, statement: &Statement, started: Instant) -> Machine {
        let meter = Meter::started_at(&self.environment.limits, started);
        Machine::new(statement, &self.environment, meter)
    }
}

/// A lemma that another uses, once it is checked.
struct Helper<'a> {
    lemma: &'a Lemma,
    checked: Checked,
}

pub fn check_lemma(
    path: &str,
    lemma: &Lemma,
    statement: &Statement,
    settings: &Settings,
) -> Checked {
    let mut helpers: Vec<Helper<'_>> = Vec::new();
    for (used, statement) in lemma.all_used().into_iter().zip(&statement.used) {
        let checked = check_with_helpers(path, &used.lemma, statement, &helpers, settings);
        if checked.has_internal_error() {
            return Checked {
                name: lemma.name.clone(),
                expect: lemma.expect,
                ..checked
            };
        }
        helpers.push(Helper {
            lemma: &used.lemma,
            checked,
        });
    }
    let mut checked = check_with_helpers(path, lemma, statement, &helpers, settings);
    if settings.explains && checked.verdict == Verdict::Proved {
        let work = work_for_effort(settings.effort);
        let solve = |proof: &Arc<Derivation>| solution_of(proof, &settings.environment, work);
        match catching_panics(|| checked.proof.as_ref().map(solve)) {
            Ok(solution) => checked.solution = solution,
            Err(panic) => {
                (checked.verdict, checked.proof) = (Verdict::Error, None);
                checked.trouble = Some(Trouble::new(panic));
            }
        }
    }
    checked
}

fn check_with_helpers(
    path: &str,
    lemma: &Lemma,
    statement: &Statement,
    checked: &[Helper<'_>],
    settings: &Settings,
) -> Checked {
    let used = lemma.all_used();
    let helpers = checked.iter().filter(|helper| {
        used.iter()
            .any(|used| std::ptr::eq(&used.lemma, helper.lemma))
    });
    let (proved, unproved): (Vec<_>, Vec<_>) =
        helpers.partition(|helper| helper.checked.verdict == Verdict::Proved);
    let started = Instant::now();
    let told = || {
        (!statement.variables.is_empty()).then(|| ask_prover(statement, &proved, settings, started))
    };
    let mut report = run(
        path,
        lemma,
        statement,
        settings,
        started,
        told,
        |trial, told| trial.gather(told),
    );
    for Helper { checked, .. } in unproved {
        let verdict = if checked.verdict == Verdict::Tested {
            "only tested"
        } else {
            checked.verdict.as_str()
        };
        report.warnings.push(format!(
            "`{}`, which it uses, is {verdict} and so gives nothing",
            checked.name
        ));
    }
    report
}

/// Whether one of the first few cases fails. It only sets the prover's share, so the tests find the case again.
fn fails_at_a_glance(statement: &Statement, settings: &Settings, started: Instant) -> bool {
    let mut machine = settings.machine(statement, started);
    let plan = SearchPlan::of_all_cases(GLANCE_WORK);
    Cases::new(statement, &mut machine).is_ok_and(|cases| {
        let searched = search(&cases, &plan, &mut machine);
        matches!(searched.ending, Some(Ending::Fails(_)))
    })
}

fn ask_prover(
    statement: &Statement,
    helpers: &[&Helper<'_>],
    settings: &Settings,
    started: Instant,
) -> Finding {
    let mut work = work_for_effort(settings.effort);
    if work > WORK_ON_A_FALSE_CLAIM && fails_at_a_glance(statement, settings, started) {
        work = WORK_ON_A_FALSE_CLAIM;
    }
    let environment = &settings.environment;
    let alone = Problem {
        statement,
        used: &[],
        environment,
        work,
        started,
    };
    let named =
        |Helper { checked, .. }: &&Helper<'_>| Some(checked.proof.as_ref()?.named(&checked.name));
    let used: Vec<Arc<Derivation>> = helpers.iter().filter_map(named).collect();
    // The laws of other lemmas may be in the way: they can need the other numeration, or too many totals.
    let may_do_alone =
        |obstacle: &Obstacle| !obstacle.is_final() || matches!(obstacle, Obstacle::WrongNumeration);
    let problem = Problem {
        used: &used,
        ..alone
    };
    let finding = match problem.solve() {
        Finding::Open { obstacle, .. } if !used.is_empty() && may_do_alone(&obstacle) => {
            alone.solve()
        }
        finding => finding,
    };
    match finding {
        Finding::Open { obstacle, suspects }
            if may_do_alone(&obstacle)
                && let Some(wording) = problem.proved_wording() =>
        {
            Finding::Open {
                obstacle: Obstacle::Rewordable(Box::new(obstacle), wording),
                suspects,
            }
        }
        finding => finding,
    }
}

/// Runs only the case that the lemma gives as its counterexample.
pub fn check_case(
    path: &str,
    lemma: &Lemma,
    statement: &Statement,
    settings: &Settings,
) -> Checked {
    let gather = |trial: &mut Trial<'_>, _| {
        trial.report.exhaustive.beyond = 1;
        let tests = TestEvidence {
            counted: 1,
            ..TestEvidence::default()
        };
        Evidence {
            tests,
            stated: trial.run_stated_case(&[]),
            ..Evidence::default()
        }
    };
    run(
        path,
        lemma,
        statement,
        settings,
        Instant::now(),
        || None,
        gather,
    )
}

/// The prover goes first, and has freed its memory before the tests begin.
pub(super) fn run(
    path: &str,
    lemma: &Lemma,
    statement: &Statement,
    settings: &Settings,
    started: Instant,
    prove: impl FnOnce() -> Option<Finding>,
    gather: impl FnOnce(&mut Trial<'_>, Option<Finding>) -> Evidence,
) -> Checked {
    let mut report = Checked {
        file: path.to_owned(),
        name: lemma.name.clone(),
        expect: lemma.expect,
        basis: statement.basis,
        ..Checked::default()
    };
    report.random.seed = settings.seed;
    let conclusion = catching_panics(|| {
        let told = prove();
        let mut machine = settings.machine(statement, started);
        let cases = match Cases::new(statement, &mut machine) {
            Ok(cases) => cases,
            Err(stop) => return halted(Trouble::of(*stop, Vec::new())),
        };
        let mut trial = Trial {
            cases,
            machine,
            fresh_machine: &|| settings.machine(statement, started),
            lemma,
            work: work_for_effort(settings.effort),
            report: &mut report,
        };
        let evidence = gather(&mut trial, told);
        trial.report.tests_assume = trial.machine.assumptions.listed();
        trial.report.has_false_witness =
            lemma.expect == Expect::Refuted && matches!(evidence.stated, Some(CaseRun::Holds));
        let conclusion = conclude(evidence);
        if matches!(
            conclusion,
            Conclusion::Proved(_) | Conclusion::Tested { .. }
        ) {
            let empty = trial.machine.universals.always_empty().into_iter();
            report.warnings.extend(empty.map(|span| {
                format!(
                    "`{}` had no items in any case that ran, so it checked nothing",
                    span.text()
                )
            }));
        }
        conclusion
    });
    match conclusion.unwrap_or_else(|panic| Conclusion::Error(Trouble::new(panic))) {
        Conclusion::Proved(proof) => Checked {
            verdict: Verdict::Proved,
            proof: Some(proof),
            ..report
        },
        Conclusion::Tested { obstacle } => Checked {
            verdict: Verdict::Tested,
            obstacle,
            ..report
        },
        Conclusion::Refuted {
            counterexample,
            proof,
        } => Checked {
            verdict: Verdict::Refuted,
            counterexample: Some(counterexample),
            proof,
            ..report
        },
        Conclusion::Inconclusive { trouble, obstacle } => Checked {
            verdict: Verdict::Inconclusive,
            trouble: Some(trouble),
            obstacle,
            ..report
        },
        Conclusion::Error(trouble) => Checked {
            verdict: Verdict::Error,
            trouble: Some(trouble),
            ..report
        },
    }
}
