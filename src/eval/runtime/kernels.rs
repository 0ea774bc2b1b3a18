//! What the fast paths keep from one position to the next.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::solve::{
    BitGame, ChompTable, Cram, GraphChomp, HeapRule, HeapValues, Lines, NodeKayles, PartSearch,
};
use crate::value::{GameId, Position, Word};

/// `MEXCHECK_FAST_PATHS=off` leaves every move to the plain solver, so that the two can be compared.
pub fn uses_fast_paths() -> bool {
    static IS_ON: LazyLock<bool> =
        LazyLock::new(|| std::env::var("MEXCHECK_FAST_PATHS").as_deref() != Ok("off"));
    *IS_ON
}

/// A cell of a set is one bit, for one symbol. A cell of a list or a string holds the index of a symbol.
pub struct BoardShape {
    pub is_set: bool,
    pub cells: usize,
    /// For a set, the members that it may have. For a list, the items.
    pub symbols: Vec<Word>,
}

/// A game whose positions, for one size of board, are words of bits.
pub struct BoardGame {
    pub game: GameId,
    /// Which argument is the board.
    pub slot: usize,
    /// The position's other arguments, which no move changes.
    pub fixed: Vec<Word>,
    pub shape: BoardShape,
    pub bits: BitGame,
}

/// What a cell stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Piece {
    Vertex(Word),
    Edge([Word; 2]),
}

/// The latest graph of a game. Its search serves the later positions too.
#[derive(Default)]
pub struct SearchedGraph<R> {
    pub cell_of: FxHashMap<Piece, usize>,
    pub search: PartSearch<R>,
}

pub struct HeapGame {
    pub values: HeapValues,
    /// A heap of a library game with this rule, whose moves the audit can interpret.
    pub example: Option<Position>,
    /// How many values there were at the latest audit.
    pub audited: usize,
}

#[derive(Default)]
pub struct Kernels {
    pub heaps: Vec<HeapGame>,
    pub heap_index: FxHashMap<HeapRule, usize>,
    /// The entry of `heaps` for a game and its rule argument.
    pub heap_of_game: FxHashMap<(u32, Word), usize>,
    pub chomp: Option<ChompTable>,
    pub cram: PartSearch<Cram>,
    pub node_kayles: SearchedGraph<NodeKayles>,
    pub graph_chomp: SearchedGraph<GraphChomp>,
    pub lines: Lines,
    pub boards: Vec<BoardGame>,
    /// How often each game has failed to become a `BoardGame`.
    pub board_failures: FxHashMap<GameId, u32>,
}
