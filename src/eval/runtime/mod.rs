//! The state of one run, in parts that know nothing of each other, and the machine that holds them.

mod assumptions;
mod frames;
mod kernels;
mod machine;
mod memo;
mod solving;
mod universals;

pub use assumptions::Assumption;
pub use frames::Frames;
pub use kernels::{BoardGame, uses_fast_paths};
pub use machine::{Code, Compiled, DomainCode, ForeignRules, GameCode, Machine, Step};
pub use solving::{Defeat, DefeatEnd, Play, Sink};
pub use universals::Universals;
