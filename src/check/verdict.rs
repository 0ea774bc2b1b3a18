//! The verdict, as a pure function of what the search, the samples and the prover found.

use super::report::{Assignment, Counterexample, Proof, Trouble};
use crate::base::{Diagnostic, Limit};

/// What came of running one given case.
#[derive(Clone, Debug)]
pub enum CaseRun {
    Holds,
    Fails(Counterexample),
    /// It is no case of the lemma, for this reason.
    Refused(Trouble),
    Stopped(Trouble),
}

impl CaseRun {
    fn failure(&self) -> Option<&Counterexample> {
        match self {
            CaseRun::Fails(found) => Some(found),
            _ => None,
        }
    }

    fn trouble(&self) -> Option<&Trouble> {
        match self {
            CaseRun::Stopped(trouble) | CaseRun::Refused(trouble) => Some(trouble),
            _ => None,
        }
    }

    /// Whether it settles the verdict, so that later runs do not matter.
    fn is_decisive(&self) -> bool {
        match self {
            CaseRun::Fails(_) => true,
            CaseRun::Stopped(trouble) => {
                trouble.is_fault || trouble.limit == Some(Limit::Interrupt)
            }
            CaseRun::Holds | CaseRun::Refused(_) => false,
        }
    }

    /// Whether it shows that the case is no counterexample. A limit shows nothing.
    fn rules_out_failure(&self) -> bool {
        match self {
            CaseRun::Holds | CaseRun::Refused(_) => true,
            CaseRun::Stopped(trouble) => trouble.is_fault,
            CaseRun::Fails(_) => false,
        }
    }
}

/// What the search and the samples found.
#[derive(Clone, Debug, Default)]
pub struct TestEvidence {
    /// The cases that ran, and met the premises.
    pub counted: u64,
    /// If every case of `for` ran: that, as a proof.
    pub exhaustion: Option<Proof>,
    pub counterexample: Option<Counterexample>,
    /// What stopped the tests before their work was spent.
    pub trouble: Option<Trouble>,
    pub first_skipped: Option<Trouble>,
}

#[derive(Clone, Debug, Default)]
#[expect(clippy::large_enum_variant, reason = "there is one for each lemma")]
pub enum ProverEvidence {
    #[default]
    NotAsked,
    /// If `has_case` is false, the prover does not know whether any case meets the premises.
    Holds {
        proof: Proof,
        has_case: bool,
    },
    Vacuous,
    /// There is no replay if the tests had as good a counterexample.
    Fails {
        proof: Proof,
        counterexample: Counterexample,
        replay: Option<CaseRun>,
    },
    Open {
        obstacle: String,
        suspects: Vec<CaseRun>,
    },
    /// Its lowering and the evaluator differ.
    Broken(String),
}

#[derive(Clone, Debug, Default)]
pub struct Evidence {
    pub variables: usize,
    pub tests: TestEvidence,
    pub prover: ProverEvidence,
    /// The run of the counterexample that the file states, unless that was found anyway.
    pub stated: Option<CaseRun>,
}

#[derive(Debug)]
pub enum Conclusion {
    Proved(Proof),
    Tested {
        obstacle: Option<String>,
    },
    Refuted {
        counterexample: Counterexample,
        proof: Option<Proof>,
    },
    Inconclusive {
        trouble: Trouble,
        obstacle: Option<String>,
    },
    Error(Trouble),
}

pub fn halted(trouble: Trouble) -> Conclusion {
    if trouble.limit.is_some() {
        Conclusion::Inconclusive {
            trouble,
            obstacle: None,
        }
    } else {
        Conclusion::Error(trouble)
    }
}

pub fn conclude(evidence: Evidence) -> Conclusion {
    if let Some((what, case)) = disagreement(&evidence) {
        let diagnostic = Diagnostic::new(format!(
            "INTERNAL ERROR: the prover and the tests disagree: {what}"
        ))
        .help("this is a bug in mexcheck; trust neither result, and report it with this lemma");
        return Conclusion::Error(Trouble {
            case,
            ..Trouble::new(diagnostic)
        });
    }
    if let Some(trouble) = halting_trouble(&evidence) {
        return halted(trouble.clone());
    }
    if let Some((counterexample, proof)) = best_counterexample(&evidence) {
        return Conclusion::Refuted {
            counterexample: counterexample.clone(),
            proof: proof.cloned(),
        };
    }
    let Evidence { tests, prover, .. } = evidence;
    let has_run_a_case = tests.counted > 0;
    match (prover, tests.exhaustion) {
        (_, Some(exhaustion)) if has_run_a_case => Conclusion::Proved(exhaustion),
        (ProverEvidence::Holds { proof, has_case }, _) if has_case || has_run_a_case => {
            Conclusion::Proved(proof)
        }
        (ProverEvidence::Open { obstacle, .. }, _) => {
            unproved(has_run_a_case, tests.first_skipped, Some(obstacle))
        }
        _ => unproved(has_run_a_case, tests.first_skipped, None),
    }
}

/// A lemma of which no case ran is not even tested.
fn unproved(
    has_run_a_case: bool,
    first_skipped: Option<Trouble>,
    obstacle: Option<String>,
) -> Conclusion {
    if has_run_a_case {
        return Conclusion::Tested { obstacle };
    }
    if let Some(trouble) = first_skipped {
        return Conclusion::Inconclusive { trouble, obstacle };
    }
    let help = "check `for` and `given`; --effort searches further";
    Conclusion::Inconclusive {
        trouble: Trouble::new(Diagnostic::new("no case met the premises").help(help)),
        obstacle: None,
    }
}

fn stated_failure(evidence: &Evidence) -> Option<&Counterexample> {
    evidence.stated.as_ref()?.failure()
}

/// Two findings that cannot both be true, and the case at which they meet.
fn disagreement(evidence: &Evidence) -> Option<(String, Assignment)> {
    match &evidence.prover {
        ProverEvidence::Broken(what) => Some((what.clone(), Vec::new())),
        ProverEvidence::Vacuous if evidence.tests.counted > 0 => {
            let what = "no case should meet the premises, yet one does";
            Some((what.to_owned(), Vec::new()))
        }
        ProverEvidence::Holds { .. } | ProverEvidence::Vacuous => against_proof(evidence),
        ProverEvidence::Fails {
            counterexample,
            replay,
            ..
        } => {
            let what = against_refutation(counterexample, replay.as_ref(), &evidence.tests)?;
            Some((what.to_owned(), counterexample.case.clone()))
        }
        ProverEvidence::NotAsked | ProverEvidence::Open { .. } => None,
    }
}

/// A proof says that every case is defined, and holds.
fn against_proof(evidence: &Evidence) -> Option<(String, Assignment)> {
    let tests = &evidence.tests;
    if let Some(found) = tests.counterexample.as_ref().or(stated_failure(evidence)) {
        let what = "it is proved, yet this case fails";
        return Some((what.to_owned(), found.case.clone()));
    }
    let trouble = tests.trouble.as_ref()?;
    let is_fault_of_a_case = trouble.is_fault && trouble.case.len() == evidence.variables;
    let message = &trouble.diagnostic.message;
    let what = format!("it is proved, yet a case fails with \"{message}\"");
    is_fault_of_a_case.then(|| (what, trouble.case.clone()))
}

fn against_refutation(
    named: &Counterexample,
    replay: Option<&CaseRun>,
    tests: &TestEvidence,
) -> Option<&'static str> {
    let is_another_least =
        |found: &Counterexample| found.is_smallest && named.is_smallest && found.case != named.case;
    if tests.counterexample.as_ref().is_some_and(is_another_least) {
        Some("they name different least counterexamples")
    } else if replay.is_some_and(CaseRun::rules_out_failure) {
        Some("the prover's counterexample does not fail")
    } else if tests.exhaustion.is_some() {
        Some("every case holds, yet the prover says that this one fails")
    } else {
        None
    }
}

/// A case with no value, a limit on a range that the file asked for, or Ctrl-C.
fn halting_trouble(evidence: &Evidence) -> Option<&Trouble> {
    let runs_for_prover = match &evidence.prover {
        ProverEvidence::Fails { replay, .. } => replay.as_slice(),
        ProverEvidence::Open { suspects, .. } => suspects,
        _ => &[],
    };
    let decisive = runs_for_prover.iter().find(|run| run.is_decisive());
    let from_prover = decisive.and_then(CaseRun::trouble);
    let stated = evidence.stated.as_ref().and_then(CaseRun::trouble);
    evidence.tests.trouble.as_ref().or(from_prover).or(stated)
}

/// One that is known to be the smallest, or else the first that was found. A proof comes with it if it is the prover's.
fn best_counterexample(evidence: &Evidence) -> Option<(&Counterexample, Option<&Proof>)> {
    let without_proof = |found| (found, None);
    let from_prover = match &evidence.prover {
        ProverEvidence::Fails {
            proof,
            counterexample,
            replay,
        } => {
            let replayed = replay.as_ref().and_then(CaseRun::failure);
            Some((replayed.unwrap_or(counterexample), Some(proof)))
        }
        ProverEvidence::Open { suspects, .. } => suspects
            .iter()
            .find_map(CaseRun::failure)
            .map(without_proof),
        _ => None,
    };
    let from_tests = evidence.tests.counterexample.as_ref().map(without_proof);
    let stated = stated_failure(evidence).map(without_proof);
    [from_tests, from_prover, stated]
        .into_iter()
        .flatten()
        .min_by_key(|(found, _)| !found.is_smallest)
}
