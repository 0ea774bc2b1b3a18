//! The solver, and the positions that it has solved.

use rustc_hash::FxHashMap;

use crate::solve::{Bounds, Label, PositionMap, Solver, ValueTable};
use crate::typing::Convention;
use crate::value::{P, Position, Word};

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
    /// As `Stage`, but the rules stop once a pruned search has enough.
    Search(Cutoff),
}

/// When a pruned search wants no more options. One that is known to be P is always enough.
#[derive(Clone, Copy, PartialEq)]
pub struct Cutoff {
    pub convention: Convention,
    /// Whether an option that is known not to be N is enough too.
    pub is_draw_enough: bool,
    /// It also stops when this many words are staged.
    pub stage_height: u32,
}

impl Cutoff {
    /// For the question whether a position is `asked`, which is P or N.
    pub fn new(convention: Convention, asked: Word, stage_height: usize) -> Cutoff {
        Cutoff {
            convention,
            is_draw_enough: asked == P,
            stage_height: u32::try_from(stage_height).unwrap_or(u32::MAX),
        }
    }
}

#[derive(Default)]
pub struct Solving {
    pub sink: Sink,
    pub solver: Solver,
    /// One for each `Play`, so that no value crosses from one to another.
    pub tables: [ValueTable; Play::COUNT],
    pub terminal: FxHashMap<Position, bool>,
    pub may_draw: FxHashMap<Position, bool>,
    /// What the searches for outcomes have found: without pruning and with it, and then for each convention.
    pub bounds: [[PositionMap<Bounds>; 2]; 2],
    /// For each kind of move, how often it has cut the depth-first search short, less how often it has not.
    pub history: Vec<i64>,
    /// The positions whose remoteness is settled.
    pub labels: FxHashMap<Position, Label>,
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
