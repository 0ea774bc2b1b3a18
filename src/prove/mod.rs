//! Typed form to proofs: periods, and automata with induction. `docs/proofs.md` says why each is sound.

mod automaton;
mod bags;
mod decide;
mod families;
mod fit;
mod hints;
mod induction;
mod logic;
mod operations;
mod periodic;
mod positions;
mod symbolic;
mod tables;
mod termination;
mod values;

use std::collections::BTreeSet;
use std::time::Instant;

pub use fit::pattern_formula;

use crate::base::{Limit, Meter, Stop};
use crate::eval::{Assumption, Environment, Machine};
use crate::typing::{Expr, Statement};

#[derive(Clone, Debug)]
pub struct Proof {
    pub method: &'static str,
    /// What a reader can check: windows, formulas, termination measures.
    pub details: Vec<String>,
    pub assumes: BTreeSet<Assumption>,
}

/// A value for each variable, as text, and as an expression if it fits in 64 bits.
#[derive(Clone)]
pub struct Case {
    pub shown: Vec<String>,
    pub values: Option<Vec<Expr>>,
}

pub enum Finding {
    Proved(Proof),
    Refuted {
        case: Case,
        is_least: bool,
        proof: Proof,
    },
    /// No case meets the premises.
    Vacuous,
    /// What stood in the way, and perhaps the first case that the prover could not vouch for.
    Unknown {
        obstacle: String,
        suspect: Option<Case>,
    },
}

/// Why an attempt ended without a finding.
#[derive(Debug)]
enum Obstacle {
    /// The claim uses something that the method does not cover.
    Outside(String),
    Stopped(Box<Stop>),
}

type Attempt<T> = Result<T, Obstacle>;

fn outside<T>(what: impl Into<String>) -> Attempt<T> {
    Err(Obstacle::Outside(what.into()))
}

impl From<Box<Stop>> for Obstacle {
    fn from(stop: Box<Stop>) -> Obstacle {
        Obstacle::Stopped(stop)
    }
}

impl From<Obstacle> for String {
    fn from(obstacle: Obstacle) -> String {
        match obstacle {
            Obstacle::Outside(what) => what,
            Obstacle::Stopped(stop) if stop.limit() == Some(Limit::Effort) => {
                "the prover spent its budget (raise it with --effort)".to_owned()
            }
            Obstacle::Stopped(stop) => stop.into_diagnostic().message,
        }
    }
}

impl From<Obstacle> for Finding {
    fn from(obstacle: Obstacle) -> Finding {
        Finding::Unknown { obstacle: obstacle.into(), suspect: None }
    }
}

/// Each method may spend `work`.
pub fn prove(statement: &Statement, environment: &Environment, work: u64, started: Instant) -> Finding {
    let machine = || {
        let mut meter = Meter::started_at(&environment.limits, started);
        meter.allow(work);
        Machine::new(statement, environment, meter)
    };
    let by_periods = periodic::decide(statement, &mut machine());
    by_periods.unwrap_or_else(|| decide::decide(statement, machine()))
}
