//! The solver, and the positions that it has solved.

use rustc_hash::FxHashMap;

use crate::solve::{Label, Solver, ValueTable};
use crate::value::Position;

/// What is being worked out. Only `Theorems` has shortcuts.
#[derive(Clone, Copy, PartialEq)]
pub enum Play {
    Definition,
    Theorems,
    Misere,
    Birthday,
    /// Only whether there is a cycle, outside the games that allow one.
    Acyclic,
}

impl Play {
    pub const COUNT: usize = 5;

    pub fn gives_values(self) -> bool {
        !matches!(self, Play::Birthday | Play::Acyclic)
    }
}

/// Where the options that rules produce go.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Sink {
    #[default]
    Stage,
    /// Nowhere: the rules stop at their first option.
    Probe,
    Solver(Play),
    /// To the audit, one by one, in the form that the solver would have them.
    Audit(Play),
}

#[derive(Default)]
pub struct Solving {
    pub sink: Sink,
    pub solver: Solver,
    /// One for each `Play`, so that no value crosses from one to another.
    pub tables: [ValueTable; Play::COUNT],
    pub terminal: FxHashMap<Position, bool>,
    pub may_draw: FxHashMap<Position, bool>,
    /// What the retrograde solver has settled, for each `Sought`.
    pub labels: [FxHashMap<Position, Label>; 3],
    /// Smith's values. `None` is infinite.
    pub generalised_values: FxHashMap<Position, Option<u32>>,
}

/// A play in which a strategy does not win. The strategy moves first.
pub struct Defeat {
    pub play: Vec<Position>,
    pub end: DefeatEnd,
}

pub enum DefeatEnd {
    Lost,
    Drawn,
    /// The last position stands earlier in the play too.
    Repeats,
    /// From the last position, the strategy chose this one, which is no option.
    Illegal(Position),
}
