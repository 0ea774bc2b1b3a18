//! Values and positions: interning, order, printing.
//!
//! Every value is one machine word, and its static [`Type`] says how to read it. Numbers, truths, outcomes,
//! strings and positions are equal exactly when their words are. Collections are handles into a [`Store`].

mod index;
mod order;
mod position;
mod print;
mod store;
mod types;

pub use position::{GameId, Line, Native, Packed, Position, Shape, Signature};
pub use store::Store;
pub use types::Type;

pub type Word = i64;

/// The outcome P. N is 1.
pub const P: Word = 0;
