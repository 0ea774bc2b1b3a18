//! The mex rule over an [`Expander`] trait, and apart from it the fast kernels. Knows no syntax.

#![deny(clippy::cast_possible_truncation, clippy::wildcard_enum_match_arm)]

mod bits;
mod bounds;
mod chomp;
mod code;
mod cram;
mod dense;
mod graphs;
mod heap;
mod lines;
mod parts;
mod pattern;
pub mod period;
mod plain;
mod position_map;
mod removals;
pub mod retrograde;
mod sparse;
mod table;
mod value_set;
mod vectors;

pub use bits::{BitGame, BitMove};
pub use bounds::Bounds;
pub use chomp::ChompTable;
pub use code::OctalCode;
pub use cram::Cram;
pub use graphs::{GraphChomp, NodeKayles};
pub use heap::{HeapRule, HeapValues};
pub use lines::{LineKey, Lines};
pub use parts::{Cells, Knowledge, PartSearch, Ruleset};
pub use pattern::Pattern;
pub use plain::{Combine, Expander, Move, Options, Solver, mex};
pub use position_map::PositionMap;
pub use retrograde::Label;
pub use table::{Entry, Grid, ValueTable};
