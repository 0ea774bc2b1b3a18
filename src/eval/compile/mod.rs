//! Turns typed expressions into closures.

mod calls;
mod compiler;
mod domains;
mod expressions;
mod folds;
mod loops;
mod on_demand;
mod positions;

pub use compiler::{Compiler, is_plain, summands, weight};
pub use loops::LoopMode;
