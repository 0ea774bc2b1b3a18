//! Why a computation ended without a value.

#![deny(clippy::cast_possible_truncation, clippy::wildcard_enum_match_arm)]

use std::fmt;

use super::words::grouped;
use super::{Diagnostic, Span, limits};

/// Boxed, so that a number or its failure fits in two registers.
pub type Fallible<T> = Result<T, Box<Stop>>;

#[derive(Clone, Debug)]
pub enum Stop {
    /// The value does not exist: a division by zero, a cycle.
    Fault(Diagnostic),
    /// The value exists, but not in 64 bits.
    Overflow(Diagnostic),
    Limit(Limit),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Effort,
    Time,
    Memory,
    Interrupt,
    CollectionSize,
    LoopRounds,
    CallDepth,
    PlayDepth,
    NeedsTheorems,
    /// The answer depends on positions whose numbers overflow.
    Unsettled,
    /// A lemma gives the outcome of a position, and a search could not find its value.
    OnlyOutcome,
}

#[cold]
pub fn fault<T>(message: impl Into<String>, help: impl Into<String>) -> Fallible<T> {
    Err(Box::new(Stop::Fault(Diagnostic::new(message).help(help))))
}

#[cold]
pub fn overflow<T>() -> Fallible<T> {
    let diagnostic = Diagnostic::new("overflow: the result does not fit in a signed 64-bit number");
    Err(Box::new(Stop::Overflow(
        diagnostic.help("keep numbers below the limit of 2**63"),
    )))
}

/// What an audit unwinds with. `catching_panics` makes it the job's error.
pub(super) struct InternalError(pub String);

/// Ends the job, because mexcheck has caught itself in a wrong result. It is no `Stop`, so that nothing can skip it.
#[cold]
pub fn internal_error(what: String) -> ! {
    if cfg!(panic = "abort") {
        panic!("INTERNAL ERROR: {what}");
    }
    std::panic::resume_unwind(Box::new(InternalError(what)))
}

impl Stop {
    /// Points at `span`, unless a place in the user's own text is known already.
    #[cold]
    pub fn at(mut self: Box<Stop>, span: &Span) -> Box<Stop> {
        if let Stop::Fault(diagnostic) | Stop::Overflow(diagnostic) = &mut *self
            && diagnostic.span.is_none()
            && !span.is_in_library()
        {
            diagnostic.span = Some(span.clone());
        }
        self
    }

    pub fn limit(&self) -> Option<Limit> {
        match self {
            Stop::Limit(limit) => Some(*limit),
            Stop::Fault(_) | Stop::Overflow(_) => None,
        }
    }

    pub fn into_diagnostic(self) -> Diagnostic {
        match self {
            Stop::Fault(diagnostic) | Stop::Overflow(diagnostic) => diagnostic,
            Stop::Limit(limit) => Diagnostic::new(limit.to_string()),
        }
    }
}

impl Limit {
    /// Whether no later case can run either.
    pub fn ends_the_run(self) -> bool {
        matches!(self, Limit::Time | Limit::Interrupt)
    }
}

impl From<Limit> for Box<Stop> {
    #[cold]
    fn from(limit: Limit) -> Box<Stop> {
        Box::new(Stop::Limit(limit))
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = |limit: usize| grouped(limit as u64);
        match self {
            Limit::Effort => write!(out, "the effort was spent (raise it with --effort)"),
            Limit::Time => write!(out, "the time limit was reached (raise it with --timeout)"),
            Limit::Memory => write!(
                out,
                "the memory limit was reached (raise it with --max-memory)"
            ),
            Limit::Unsettled => write!(
                out,
                "this depends on positions beyond the limit of 64-bit numbers"
            ),
            Limit::OnlyOutcome => write!(
                out,
                "this needs the value of a position that is too large to search, and the proved lemmas give only its outcome (prove a formula for its `grundy`, or raise --effort)"
            ),
            Limit::NeedsTheorems => write!(
                out,
                "this period rests on the sum theorem (remove `from: definition`)"
            ),
            Limit::Interrupt => write!(out, "the run was interrupted"),
            Limit::CollectionSize => {
                write!(
                    out,
                    "a collection passed the size limit of {} items",
                    count(limits::COLLECTION_ITEMS)
                )
            }
            Limit::LoopRounds => {
                write!(
                    out,
                    "a loop is longer than the limit of {} rounds",
                    grouped(limits::LOOP_ROUNDS)
                )
            }
            Limit::CallDepth => write!(
                out,
                "recursion passed the depth limit of {} calls (does the definition ever end?)",
                count(super::platform::CALL_DEPTH)
            ),
            Limit::PlayDepth => {
                write!(
                    out,
                    "a play passed the depth limit of {} moves (does the game ever end?)",
                    count(limits::PLAY_DEPTH)
                )
            }
        }
    }
}
