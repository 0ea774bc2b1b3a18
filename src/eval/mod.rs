//! Runs the typed form, and implements the solver's `Rules` for games written in files.
//!
//! An expression is compiled once into nested closures over unboxed words. Generators are never listed.

mod batch;
mod calls;
pub mod collections;
mod compile;
mod conditions;
mod domains;
mod folds;
mod fractions;
mod loops;
mod machine;
mod moves;
pub mod numbers;
mod play;
mod queries;
mod shortcuts;

pub use compile::Code;
pub use conditions::{Conditions, Judgement};
pub use domains::DomainCode;
pub use machine::{Assumption, Environment, ForeignRules, Machine};
