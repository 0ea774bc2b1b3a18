//! The rule of exhaustion: a statement holds if every one of its cases ran, and held.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::derivation::{Decision, Derivation, Rule};
use crate::eval::Assumption;
use crate::typing::Statement;

/// What a run through a statement's cases, in order of size, has seen.
#[derive(Clone, Copy)]
pub struct Tally {
    /// The cases that met the premises, and held.
    pub held: u64,
    /// Those that failed, had no value, or were skipped.
    pub others: u64,
    /// Whether, at the last size, no domain that was met had a larger member.
    pub has_run_last_level: bool,
    /// Whether some narrower domain stood in for a variable's own.
    pub has_left_out_cases: bool,
}

impl Tally {
    pub fn is_complete(self) -> bool {
        self.has_run_last_level && !self.has_left_out_cases && self.others == 0
    }
}

pub fn prove_by_exhaustion(
    statement: &Statement,
    tally: Tally,
    assumes: BTreeSet<Assumption>,
) -> Option<Arc<Derivation>> {
    let decision = if tally.held > 0 {
        Decision::Holds { has_case: true }
    } else {
        Decision::Vacuous
    };
    tally.is_complete().then(|| {
        let derivation = Derivation::new(
            statement,
            Rule::Exhaustion { cases: tally.held },
            Vec::new(),
        );
        Arc::new(derivation.deciding(decision).assuming(assumes))
    })
}
