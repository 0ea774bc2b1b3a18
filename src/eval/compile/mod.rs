//! Turns typed expressions into closures.

#![deny(clippy::cast_possible_truncation, clippy::wildcard_enum_match_arm)]

mod calls;
mod compiler;
mod domains;
mod expressions;
mod folds;
mod loops;
mod on_demand;
mod positions;
mod strings;

pub use compiler::{Compiler, asks_of_games, is_plain, summands, weight};
pub use loops::{LoopMode, Round};
