//! A statement that has been proved.

use std::collections::BTreeSet;
use std::fmt;

use crate::eval::Assumption;
use crate::prove::lower::{Comparisons, Law, Laws, Translation};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Exhaustion,
    Period,
    Automata,
    Induction,
}

/// What a reader is told of a proof.
#[derive(Clone, Debug)]
pub struct Proof {
    pub method: Method,
    /// What a reader can check: windows, formulas, termination measures.
    pub steps: Vec<String>,
    pub assumes: BTreeSet<Assumption>,
    pub compared: Comparisons,
}

/// Its fields are private, and only the kernel can call its constructor. It holds in the workspace that it was made in.
#[derive(Clone)]
pub struct Theorem<S> {
    statement: S,
    proof: Proof,
    /// What it rests on, for the guard to compare with the evaluator.
    translation: Option<Translation>,
}

impl<S> Theorem<S> {
    pub(super) fn new(statement: S, method: Method, steps: Vec<String>) -> Theorem<S> {
        Theorem {
            statement,
            proof: Proof {
                method,
                steps,
                assumes: BTreeSet::new(),
                compared: Comparisons::default(),
            },
            translation: None,
        }
    }

    pub(super) fn assuming(mut self, assumes: BTreeSet<Assumption>) -> Theorem<S> {
        self.proof.assumes = assumes;
        self
    }

    pub(super) fn guarded_by(mut self, compared: Comparisons) -> Theorem<S> {
        self.proof.compared = compared;
        self
    }

    pub(super) fn resting_on(mut self, translation: Translation) -> Theorem<S> {
        self.translation = Some(translation);
        self
    }

    pub(super) fn translation(&self) -> Option<&Translation> {
        self.translation.as_ref()
    }

    pub fn statement(&self) -> &S {
        &self.statement
    }

    pub fn proof(&self) -> &Proof {
        &self.proof
    }
}

pub fn laws_of(theorems: &[Theorem<Law>]) -> Laws {
    Laws(
        theorems
            .iter()
            .map(|theorem| theorem.statement.clone())
            .collect(),
    )
}

impl fmt::Display for Method {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Method::Exhaustion => "exhaustion",
            Method::Period => "period",
            Method::Automata => "automata",
            Method::Induction => "induction",
        })
    }
}
