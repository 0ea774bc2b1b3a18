//! Runs a lemma. The only place that makes a verdict.

mod cases;
mod counterexample;
mod lemma;
mod prepare;
mod random;
mod report;
mod search;

pub use lemma::{Settings, check_case, check_lemma};
pub use prepare::{Prepared, prepare};
pub use report::*;
