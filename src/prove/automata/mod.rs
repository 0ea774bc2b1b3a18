//! Büchi's decision procedure: each formula becomes a finite automaton that reads the digits of its variables.

#![deny(clippy::cast_possible_truncation, clippy::wildcard_enum_match_arm)]

mod automaton;
mod closure;
mod decider;
mod diagram;
mod members;
mod numeration;
mod predicates;
mod product;
mod projection;

pub use decider::{Decider, Decisions};
pub use members::Point;
pub use numeration::Numeration;

#[cfg(test)]
mod tests;
