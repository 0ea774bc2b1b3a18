//! Spans, diagnostics and the work budget.

mod diagnostic;
pub mod limits;
mod meter;
pub mod pages;
mod source;
mod stop;
pub mod words;

pub use diagnostic::{Diagnostic, nearest};
pub use meter::{Limits, Meter, UNLIMITED, work_for_effort};
pub use source::{Source, Span};
pub use stop::{Fallible, Limit, Stop, fault, overflow};

/// Enough native stack for the deepest single expression.
const STACK_RESERVE: usize = 2 << 20;
const STACK_SEGMENT: usize = 16 << 20;

/// Runs a step of a recursion whose depth the input controls, on a fresh stack segment if need be.
pub fn with_stack<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_RESERVE, STACK_SEGMENT, step)
}
