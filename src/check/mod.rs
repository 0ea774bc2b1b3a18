//! Runs a lemma. The only place that makes a verdict.

mod cases;
mod counterexample;
mod finite;
mod lemma;
mod prepare;
mod random;
mod report;
mod search;
mod trial;
mod verdict;

#[cfg(test)]
mod tests;

pub use lemma::{Settings, check_case, check_lemma};
pub use prepare::{Prepared, prepare};
pub use report::*;
