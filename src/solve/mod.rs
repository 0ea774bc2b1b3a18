//! The mex rule over an [`Expander`] trait, and apart from it the fast kernels. Knows no syntax.

mod bits;
mod chomp;
mod code;
mod cram;
mod lines;
mod value_set;
mod dense;
mod heap;
mod pattern;
pub mod period;
mod plain;
mod sparse;
mod table;
mod vectors;

pub use bits::{BitGame, BitMove};
pub use chomp::ChompTable;
pub use cram::CramTable;
pub use lines::{LineKey, Lines};
pub use code::OctalCode;
pub use heap::{HeapRule, HeapValues};
pub use pattern::Pattern;
pub use plain::{Combine, Expander, Move, Options, Solver, mex};
pub use table::{Grid, ValueTable};
