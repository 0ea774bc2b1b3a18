//! A statement that has been proved.

use std::collections::BTreeSet;
use std::fmt;
use std::rc::Rc;

use crate::eval::Assumption;
use crate::prove::lower::{Law, Laws, Moves};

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
}

/// Its fields are private, and only the kernel can call its constructor. It holds in the workspace that it was made in.
#[derive(Clone)]
pub struct Theorem<S> {
    statement: S,
    proof: Proof,
    /// The lowered rules that it rests on, which the guard compares with the evaluator.
    rules: Vec<Rc<Moves>>,
}

impl<S> Theorem<S> {
    pub(super) fn new(statement: S, method: Method, steps: Vec<String>) -> Theorem<S> {
        Theorem {
            statement,
            proof: Proof {
                method,
                steps,
                assumes: BTreeSet::new(),
            },
            rules: Vec::new(),
        }
    }

    pub(super) fn assuming(mut self, assumes: BTreeSet<Assumption>) -> Theorem<S> {
        self.proof.assumes = assumes;
        self
    }

    pub(super) fn resting_on(self, rules: Vec<Rc<Moves>>) -> Theorem<S> {
        Theorem { rules, ..self }
    }

    pub(super) fn rules(&self) -> &[Rc<Moves>] {
        &self.rules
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
