//! The commands that take an expression, from plain data to plain data. The terminal and the browser both call them.

mod exploring;
mod query;

use std::any::Any;
use std::path::{Path, PathBuf};

pub use exploring::{GraphFormat, MOST_GRAPH_POSITIONS, convention};
pub use query::Query;

use crate::base::{Diagnostic, Limits, Stop};
use crate::check::Status;
use crate::file::ImportCache;

/// What a command needs of the terminal or the browser.
pub trait Host {
    /// An empty cache, which reads the host's files.
    fn imports(&self) -> ImportCache;

    /// The file itself, or the lemma files in the folder.
    fn lemma_files(&self, path: &Path) -> Result<Vec<PathBuf>, Diagnostic>;

    fn warn(&self, warning: &Diagnostic);

    /// A remark beside the result.
    fn note(&self, text: &str);

    /// Shows that work is going on, until the result is dropped.
    fn spinner(&self, limits: &Limits) -> Box<dyn Any>;
}

/// Why a command ended without its result.
pub struct Failure {
    pub errors: Vec<Diagnostic>,
    pub status: Status,
}

pub type Done<T = Status> = Result<T, Failure>;

impl From<Vec<Diagnostic>> for Failure {
    fn from(mut errors: Vec<Diagnostic>) -> Failure {
        Diagnostic::tidy(&mut errors);
        Failure {
            errors,
            status: Status::BadInput,
        }
    }
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Failure {
        vec![error].into()
    }
}

impl From<Box<Stop>> for Failure {
    fn from(stop: Box<Stop>) -> Failure {
        Failure {
            status: Status::of_limit(stop.limit()),
            errors: vec![stop.into_diagnostic()],
        }
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Failure {
        match error.kind() {
            // The reader of a table has all the rows that it wants.
            std::io::ErrorKind::BrokenPipe => Failure {
                errors: Vec::new(),
                status: Status::Met,
            },
            _ => Diagnostic::new(format!("cannot write the output: {error}")).into(),
        }
    }
}
