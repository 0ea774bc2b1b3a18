//! The verdict, as a pure function of what the search, the samples and the prover found.

use super::report::{Assignment, Counterexample, Trouble};
use crate::base::{Diagnostic, Limit};
use crate::prove::Proof;

/// What came of running one given case.
#[derive(Clone, Debug)]
pub enum CaseRun {
    Holds,
    Fails(Counterexample),
    /// It is no case of the lemma, for this reason.
    Refused(Trouble),
    Stopped(Trouble),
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
    match (prover, tests.exhaustion) {
        (_, Some(exhaustion)) if tests.counted > 0 => Conclusion::Proved(exhaustion),
        (ProverEvidence::Holds { proof, has_case }, _) if has_case || tests.counted > 0 => {
            Conclusion::Proved(proof)
        }
        (prover, _) => {
            let obstacle = if let ProverEvidence::Open { obstacle, .. } = prover {
                Some(obstacle)
            } else {
                None
            };
            match tests.first_skipped {
                _ if tests.counted > 0 => Conclusion::Tested { obstacle },
                Some(trouble) => Conclusion::Inconclusive { trouble, obstacle },
                None => {
                    let vacuous = Diagnostic::new("no case met the premises")
                        .help("check `for` and `given`; --effort searches further");
                    Conclusion::Inconclusive {
                        trouble: Trouble::new(vacuous),
                        obstacle: None,
                    }
                }
            }
        }
    }
}

fn stated_failure(evidence: &Evidence) -> Option<&Counterexample> {
    if let Some(CaseRun::Fails(found)) = &evidence.stated {
        Some(found)
    } else {
        None
    }
}

/// Two findings that cannot both be true, and the case at which they meet.
fn disagreement(evidence: &Evidence) -> Option<(String, Assignment)> {
    let tests = &evidence.tests;
    let at = |what: &str, case: &Assignment| Some((what.to_owned(), case.clone()));
    match &evidence.prover {
        ProverEvidence::Broken(what) => at(what, &Vec::new()),
        ProverEvidence::Vacuous if tests.counted > 0 => at(
            "no case should meet the premises, yet one does",
            &Vec::new(),
        ),
        ProverEvidence::Holds { .. } | ProverEvidence::Vacuous => {
            if let Some(found) = tests.counterexample.as_ref().or(stated_failure(evidence)) {
                return at("it is proved, yet this case fails", &found.case);
            }
            let fault = tests
                .trouble
                .as_ref()
                .filter(|trouble| trouble.is_fault && trouble.case.len() == evidence.variables)?;
            at(
                &format!(
                    "it is proved, yet a case fails with \"{}\"",
                    fault.diagnostic.message
                ),
                &fault.case,
            )
        }
        ProverEvidence::Fails {
            counterexample: named,
            replay,
            ..
        } => match (&tests.counterexample, replay) {
            (Some(found), _)
                if found.is_smallest && named.is_smallest && found.case != named.case =>
            {
                at("they name different least counterexamples", &named.case)
            }
            (
                _,
                Some(
                    CaseRun::Holds
                    | CaseRun::Refused(_)
                    | CaseRun::Stopped(Trouble { is_fault: true, .. }),
                ),
            ) => at("the prover's counterexample does not fail", &named.case),
            _ if tests.exhaustion.is_some() => at(
                "every case holds, yet the prover says that this one fails",
                &named.case,
            ),
            _ => None,
        },
        ProverEvidence::NotAsked | ProverEvidence::Open { .. } => None,
    }
}

/// A case with no value, a limit on a range that the file asked for, or Ctrl-C.
fn halting_trouble(evidence: &Evidence) -> Option<&Trouble> {
    let from_prover = match &evidence.prover {
        ProverEvidence::Fails { replay, .. } => replay.as_slice(),
        ProverEvidence::Open { suspects, .. } => suspects,
        _ => &[],
    };
    let is_decisive = |run: &&CaseRun| match run {
        CaseRun::Stopped(trouble) => trouble.is_fault || trouble.limit == Some(Limit::Interrupt),
        other => matches!(other, CaseRun::Fails(_)),
    };
    let runs = from_prover
        .iter()
        .find(is_decisive)
        .into_iter()
        .chain(&evidence.stated);
    let mut troubles = runs.filter_map(|run| {
        if let CaseRun::Stopped(trouble) | CaseRun::Refused(trouble) = run {
            Some(trouble)
        } else {
            None
        }
    });
    evidence.tests.trouble.as_ref().or_else(|| troubles.next())
}

/// One that is known to be the smallest, or else the first that was found. A proof comes with it if it is the prover's.
fn best_counterexample(evidence: &Evidence) -> Option<(&Counterexample, Option<&Proof>)> {
    let from_prover = match &evidence.prover {
        ProverEvidence::Fails {
            proof,
            replay: Some(CaseRun::Fails(replayed)),
            ..
        } => Some((replayed, Some(proof))),
        ProverEvidence::Fails {
            proof,
            counterexample,
            ..
        } => Some((counterexample, Some(proof))),
        ProverEvidence::Open { suspects, .. } => suspects.iter().find_map(|run| {
            if let CaseRun::Fails(found) = run {
                Some((found, None))
            } else {
                None
            }
        }),
        _ => None,
    };
    let from_tests = evidence
        .tests
        .counterexample
        .as_ref()
        .map(|found| (found, None));
    let stated = stated_failure(evidence).map(|found| (found, None));
    [from_tests, from_prover, stated]
        .into_iter()
        .flatten()
        .min_by_key(|(found, _)| !found.is_smallest)
}
