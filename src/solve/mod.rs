//! The mex rule over a [`Expander`] trait, and apart from it the fast kernels. Knows no syntax.

mod chomp;
mod code;
mod dense;
mod heap;
mod pattern;
pub mod period;
mod plain;
mod sparse;
mod table;
mod vectors;

pub use chomp::ChompTable;
pub use code::OctalCode;
pub use heap::{HeapRule, HeapValues};
pub use pattern::Pattern;
pub use plain::{Combine, Expander, Move, Solver, mex};
pub use table::{Grid, ValueTable};
