//! A section for each step of a derivation.

use std::sync::Arc;

use super::{Plan, Section, Solution};
use crate::eval::Environment;
use crate::prove::Derivation;

/// Each section may take about `work`.
pub fn solution_of(
    derivation: &Arc<Derivation>,
    _environment: &Environment,
    _work: u64,
) -> Solution {
    let section = |step: &Arc<Derivation>| Section {
        derivation: step.clone(),
        plan: Plan::ByTheRule,
        steps: Vec::new(),
        moves: None,
    };
    let sections = derivation.steps().into_iter().map(section).collect();
    Solution { sections }
}
