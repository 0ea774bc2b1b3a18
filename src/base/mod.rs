//! Spans, diagnostics and the work budget.

pub mod cost;
mod cycle;
mod diagnostic;
pub mod limits;
pub mod literal;
mod meter;
pub mod pages;
pub mod platform;
mod source;
mod stop;
pub mod width;
pub mod words;

pub use cycle::find_cycle;
pub use diagnostic::{Diagnostic, nearest};
pub use meter::{Budget, Limits, Meter, Metered, UNLIMITED, work_for_effort};
pub use source::{Source, Span};
pub use stop::{Fallible, Limit, Stop, fault, internal_error, overflow};

/// Enough native stack for the deepest single expression.
const STACK_RESERVE: usize = 2 << 20;
const STACK_SEGMENT: usize = 16 << 20;

/// Runs a step of a recursion whose depth the input controls, on a fresh stack segment if need be.
pub fn with_stack<T>(step: impl FnOnce() -> T) -> T {
    if platform::has_stack(STACK_RESERVE) {
        step()
    } else {
        platform::on_new_stack(STACK_SEGMENT, step)
    }
}

/// Runs a job on a stack that is deep enough. If it panics, or fails an audit, the error says so.
pub fn catching_panics<T>(job: impl FnOnce() -> T) -> Result<T, Diagnostic> {
    // A job owns all that it changes, so nothing half-changed outlives it.
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| with_stack(job))).map_err(|panic| {
        if let Some(stop::InternalError(what)) = panic.downcast_ref() {
            return Diagnostic::new(format!("INTERNAL ERROR: {what}"))
                .help("this is a bug in mexcheck; trust no result of this run, and report it");
        }
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let message = formatted
            .or(panic.downcast_ref::<&str>().copied())
            .unwrap_or("no message");
        Diagnostic::new(format!("INTERNAL ERROR: a panic: {message}")).help(
            "this is a bug in mexcheck, or in a game written in Rust; report it with this file",
        )
    })
}
