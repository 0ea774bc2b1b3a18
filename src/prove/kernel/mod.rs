//! The only code that can make a [`Theorem`]: five rules, each in a file that opens with why it is sound.
//!
//! The rules take guesses as plain data, and check them. They trust the lowering and the automata.

#![deny(clippy::wildcard_enum_match_arm)]

mod theorem;

mod decide;
mod induction;
mod period;
mod structural;
mod termination;
mod trends;

pub use decide::{Case, Decision, decide, least_point};
pub use induction::{Candidate, Rejection, prove_by_induction};
pub use period::{decide_by_periods, law_by_period};
pub use structural::prove_by_structure;
pub use termination::{
    Component, RankPlace, Ranking, Termination, TerminationFlaw, prove_termination,
};
pub use theorem::{Method, Proof, Theorem, laws_of};
