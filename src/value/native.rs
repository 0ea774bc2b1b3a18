//! What the program knows of each library game, beyond the rules and the theorem in `library/games.yaml`.
//!
//! Other code asks for a fact, and not for a game. Only nim is named elsewhere, since `*n` is part of the language.

/// The library games that the program knows more about than their rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Native {
    Nim,
    Subtraction,
    Octal,
    /// A game of one heap, with this octal code.
    Named(&'static str),
    GrundysGame,
    Laskers,
    Chomp,
    Moore,
    OnCells(CellGame),
    /// Two heaps that play the same part.
    TwoHeaps,
}

/// The library games whose moves remove cells. `eval/games/cells.rs` lays them out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellGame {
    Cram,
    NodeKayles,
    GraphChomp,
}

/// The heaps of a position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Heaps {
    /// The last argument. There is no move from 0.
    One,
    /// The two arguments, in either order.
    Two,
    /// The last argument lists them, in any order. Each is a game of its own.
    Separate,
    /// The last argument lists them, in any order. A move may touch several.
    Together,
    /// Its numbers are rows, cells or vertices.
    Absent,
}

/// How a value is found without the plain solver, under `from: theorems`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// By the game's `theorem`, if it has one.
    Formula,
    NimSum,
    Heap(HeapMoves),
    Chomp,
    Cells(CellGame),
}

/// The moves of a game that the solver for heaps can play.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HeapMoves {
    /// The first argument is the set of takes.
    GivenTakes,
    /// The first argument is an octal code.
    GivenCode,
    Code(&'static str),
    UnequalSplits,
}

struct Facts {
    method: Method,
    heaps: Heaps,
    arguments: Arguments,
}

#[derive(PartialEq, Eq)]
enum Arguments {
    Plain,
    /// The first picks the rules.
    RuleFirst,
    /// There is one, a list, which is written without its brackets.
    Spread,
}

impl Native {
    /// The game that the library declares by this name.
    pub fn of_name(name: &str) -> Option<Native> {
        Some(match name {
            "nim" => Native::Nim,
            "subtraction" => Native::Subtraction,
            "octal" => Native::Octal,
            "kayles" => Native::Named("0.77"),
            "dawsons_chess" => Native::Named("0.137"),
            "dawsons_kayles" => Native::Named("0.07"),
            "grundys_game" => Native::GrundysGame,
            "laskers_nim" => Native::Laskers,
            "chomp_rows" => Native::Chomp,
            "moore_nim" => Native::Moore,
            "wythoff" | "euclid" => Native::TwoHeaps,
            "cram_on" => Native::OnCells(CellGame::Cram),
            "node_kayles_on" => Native::OnCells(CellGame::NodeKayles),
            "graph_chomp_on" => Native::OnCells(CellGame::GraphChomp),
            _ => return None,
        })
    }

    #[inline]
    fn facts(self) -> Facts {
        use Arguments::{Plain, RuleFirst, Spread};
        use HeapMoves::{Code, GivenCode, GivenTakes, UnequalSplits};
        use Method::{Cells, Formula, Heap, NimSum};
        let (method, heaps, arguments) = match self {
            Native::Nim => (NimSum, Heaps::Separate, Spread),
            Native::Subtraction => (Heap(GivenTakes), Heaps::One, RuleFirst),
            Native::Octal => (Heap(GivenCode), Heaps::One, RuleFirst),
            Native::Named(code) => (Heap(Code(code)), Heaps::One, Plain),
            Native::GrundysGame => (Heap(UnequalSplits), Heaps::One, Plain),
            Native::Laskers => (Formula, Heaps::One, Plain),
            Native::Chomp => (Method::Chomp, Heaps::Absent, Spread),
            Native::Moore => (Formula, Heaps::Together, RuleFirst),
            Native::OnCells(game) => (Cells(game), Heaps::Absent, Plain),
            Native::TwoHeaps => (Formula, Heaps::Two, Plain),
        };
        Facts {
            method,
            heaps,
            arguments,
        }
    }

    #[inline]
    pub fn method(self) -> Method {
        self.facts().method
    }

    pub fn heaps(self) -> Heaps {
        self.facts().heaps
    }

    /// Whether the first argument picks the rules, and so is no part of the state.
    #[inline]
    pub fn has_rule_argument(self) -> bool {
        self.facts().arguments == Arguments::RuleFirst
    }

    /// Whether a call spreads out the items of its one list, as `nim(3, 5)` does.
    pub fn is_spread(self) -> bool {
        self.facts().arguments == Arguments::Spread
    }
}
