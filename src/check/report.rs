//! What a check found.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::base::{Diagnostic, Limit, Stop};
use crate::eval::Assumption;
use crate::file::{Basis, Expect};
use crate::prove::{Derivation, Method};
use crate::solution::Solution;

pub type Proof = Arc<Derivation>;

/// How a lemma fared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// True in every case of `for`: all of them ran, or a proof covers them.
    Proved,
    /// No counterexample in the stated range and the samples. This is not a proof.
    Tested,
    /// False, with a counterexample.
    Refuted,
    /// No case met the premises, or a limit stopped a range that the file asked for.
    #[default]
    Inconclusive,
    /// A case could not be evaluated.
    Error,
}

/// Exit statuses. Of two, the greater is the one to report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Met,
    Limited,
    Unmet,
    BadInput,
    Interrupted,
}

/// Each variable's name and value.
pub type Assignment = Vec<(String, String)>;

#[derive(Clone, Debug, Default)]
pub struct Checked {
    pub file: String,
    pub name: String,
    pub expect: Expect,
    pub basis: Basis,
    pub verdict: Verdict,
    /// The shortcuts that the search and the samples used. A proof keeps its own.
    pub tests_assume: BTreeSet<Assumption>,
    pub proof: Option<Proof>,
    /// The proof, to be read. Only a proved lemma has one, and only if the settings ask for it.
    pub solution: Option<Solution>,
    /// What stood in the way of a proof.
    pub obstacle: Option<String>,
    pub exhaustive: Coverage,
    /// How far the run got before it took up the shortcuts.
    pub from_definition: Option<Coverage>,
    pub random: Sampling,
    pub counterexample: Option<Counterexample>,
    /// Why the verdict is `inconclusive` or `error`.
    pub trouble: Option<Trouble>,
    /// Whether the file states a counterexample at which the claim holds.
    pub has_false_witness: bool,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// The cases in `range` that met the premises.
    pub cases: u64,
    /// Empty if no range was finished, or the lemma has no variables.
    pub range: String,
    /// Cases that ran outside the range.
    pub beyond: u64,
    pub skipped: Skipped,
}

#[derive(Clone, Debug, Default)]
pub struct Sampling {
    pub has_run: bool,
    pub cases: u64,
    pub skipped: Skipped,
    pub seed: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Skipped {
    pub count: u64,
    pub first: Option<Trouble>,
}

#[derive(Clone, Debug)]
pub struct Trouble {
    pub diagnostic: Diagnostic,
    pub limit: Option<Limit>,
    /// Whether the case has no value at all, rather than one that is out of reach.
    pub is_fault: bool,
    pub case: Assignment,
}

#[derive(Clone, Debug, Default)]
pub struct Counterexample {
    pub case: Assignment,
    pub abbreviations: Assignment,
    pub claim: String,
    /// Expressions inside the claim, and their values.
    pub sides: Assignment,
    /// What else helps to see why it fails, in sentences.
    pub remarks: Vec<String>,
    pub origin: Origin,
    pub is_smallest: bool,
    /// False if only the prover vouches for it.
    pub was_evaluated: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    #[default]
    Search,
    Random,
    Prover,
    Stated,
}

impl Verdict {
    /// The word that reports use: `proved`, `tested` and so on.
    pub fn as_str(self) -> &'static str {
        match self {
            Verdict::Proved => "proved",
            Verdict::Tested => "tested",
            Verdict::Refuted => "refuted",
            Verdict::Inconclusive => "inconclusive",
            Verdict::Error => "error",
        }
    }
}

impl Status {
    pub fn code(self) -> u8 {
        match self {
            Status::Met => 0,
            Status::Unmet => 1,
            Status::BadInput => 2,
            Status::Limited => 3,
            Status::Interrupted => 130,
        }
    }

    pub fn of_limit(limit: Option<Limit>) -> Status {
        match limit {
            Some(Limit::Interrupt) => Status::Interrupted,
            Some(_) => Status::Limited,
            None => Status::BadInput,
        }
    }
}

impl Trouble {
    pub fn new(diagnostic: Diagnostic) -> Trouble {
        Trouble {
            diagnostic,
            limit: None,
            is_fault: false,
            case: Vec::new(),
        }
    }

    pub fn of(stop: Stop, case: Assignment) -> Trouble {
        Trouble {
            limit: stop.limit(),
            is_fault: matches!(stop, Stop::Fault(_)),
            diagnostic: stop.into_diagnostic(),
            case,
        }
    }
}

impl Skipped {
    pub fn add(&mut self, trouble: Trouble) {
        self.count += 1;
        self.first.get_or_insert(trouble);
    }
}

impl Checked {
    /// Whether mexcheck caught a bug of its own. No verdict that rests on the same run may stand.
    pub fn has_internal_error(&self) -> bool {
        let is_internal =
            |trouble: &Trouble| trouble.diagnostic.message.starts_with("INTERNAL ERROR");
        self.trouble.as_ref().is_some_and(is_internal)
    }

    pub fn status(&self) -> Status {
        match (self.verdict, self.expect) {
            (Verdict::Error, _) => Status::BadInput,
            (Verdict::Inconclusive, _) => Status::of_limit(
                self.trouble
                    .as_ref()
                    .and_then(|trouble| trouble.limit)
                    .or(Some(Limit::Effort)),
            ),
            (Verdict::Proved, Expect::Holds | Expect::Proved)
            | (Verdict::Tested, Expect::Holds) => Status::Met,
            (Verdict::Refuted, Expect::Refuted) if !self.has_false_witness => Status::Met,
            _ => Status::Unmet,
        }
    }

    /// Every shortcut that the run used.
    pub fn assumes(&self) -> BTreeSet<Assumption> {
        let of_the_proof = self.proof.iter().flat_map(|proof| proof.assumes());
        self.tests_assume
            .iter()
            .chain(of_the_proof)
            .copied()
            .collect()
    }

    pub fn is_ok(&self) -> bool {
        self.status() == Status::Met
    }

    /// The proof, unless it is only that every case was run.
    pub fn argument(&self) -> Option<&Proof> {
        self.proof
            .as_ref()
            .filter(|proof| proof.method() != Method::Exhaustion)
    }
}
