//! The state of one run, in parts that know nothing of each other, and the machine that holds them.

#![deny(clippy::cast_possible_truncation, clippy::wildcard_enum_match_arm)]

mod assumptions;
mod auditing;
mod frames;
mod games;
mod kernels;
mod laws;
mod machine;
mod memo;
mod pairs;
mod solving;
mod universals;

pub use assumptions::Assumption;
pub use auditing::{Account, Path};
pub use games::Games;
pub use kernels::{BoardGame, BoardShape, HeapGame, Piece, SearchedGraph, uses_fast_paths};
pub use laws::{LawCode, LawSource, PositionLaw, Refutation, Thoroughness, Topic};
pub use machine::{Code, Compiled, DomainCode, ForeignRules, GameCode, Machine, Step};
pub use pairs::Summand;
pub use solving::{Cutoff, Defeat, DefeatEnd, Play, Sink};
pub use universals::Universals;
