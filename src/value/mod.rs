//! Values and positions: interning, order, printing.
//!
//! Every value is one machine word, and its static [`Type`] says how to read it. Numbers, truths, outcomes,
//! strings and positions are equal exactly when their words are. Collections are handles into a [`Store`].

#![deny(clippy::cast_possible_truncation, clippy::wildcard_enum_match_arm)]

mod index;
mod native;
mod order;
mod position;
mod print;
mod records;
mod store;
mod text;
mod types;

use crate::base::width::narrow;

pub use native::{CellGame, HeapMoves, Heaps, Method, Native};
pub use position::{GameId, Packed, Position, Shape, Signature};
pub use records::{Line, LineEnds};
pub use store::Store;
pub use text::Text;
pub use types::Type;

pub type Word = i64;

/// The outcomes: the previous player wins, the next player wins, or neither can force a win.
pub const P: Word = 0;
pub const N: Word = 1;
pub const D: Word = 2;

pub fn outcome_name(outcome: Word) -> &'static str {
    ["P", "N", "D"][narrow::<usize>(outcome)]
}
