//! The solver, and the positions that it has solved.

use rustc_hash::FxHashMap;

use crate::solve::{Solver, ValueTable};
use crate::value::Position;

/// What is being worked out. Only `Theorems` has shortcuts.
#[derive(Clone, Copy, PartialEq)]
pub enum Play {
    Definition,
    Theorems,
    Misere,
    Birthday,
}

impl Play {
    pub const COUNT: usize = 4;
}

/// Where the options that rules produce go.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Sink {
    #[default]
    Stage,
    /// Nowhere: the rules stop at their first option.
    Probe,
    Solver(Play),
}

#[derive(Default)]
pub struct Solving {
    pub sink: Sink,
    pub solver: Solver,
    /// One for each `Play`, so that no value crosses from one to another.
    pub tables: [ValueTable; Play::COUNT],
    pub terminal: FxHashMap<Position, bool>,
}
