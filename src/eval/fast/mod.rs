//! Faster ways to run a move rule. Each gives the options that the ordinary code would.
//!
//! Each file says what it keeps of a rule, what it forgets, and why that is safe. Two things hold for all of them.
//! Whatever an analysis cannot settle, a fault included, sends the rule to the plain path. And `games/audit/` compares
//! each with the interpreted rules, in the run that uses it.

#![deny(clippy::cast_possible_truncation, clippy::wildcard_enum_match_arm)]

mod batch;
mod board_flow;
mod board_moves;
mod boards;
mod guards;
mod lanes;
mod linear;
mod lines;
mod lists;
mod residues;
mod takes;

pub use boards::take_board;
