//! Standard output, standard error, the progress bar and Ctrl-C.

use std::any::Any;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

use super::Done;
use crate::base::{Diagnostic, Limits};
use crate::check::Status;
use crate::commands::Host;
use crate::file::ImportCache;
use crate::render::diagnostic;
use crate::suite::discover;

/// Colour is dropped unless the output is a terminal that wants it.
///
/// A closed pipe ends the printing but not the command, so that the exit status still tells the truth.
pub fn print(text: &str) -> Done {
    let mut out = anstream::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(Status::Met),
    }
}

/// `COLUMNS` if it is set, or the terminal's width. Output to a pipe or a file has none.
fn columns() -> Option<usize> {
    let stated = std::env::var("COLUMNS")
        .ok()
        .and_then(|columns| columns.parse().ok());
    stated
        .or_else(|| {
            Some(
                terminal_size::terminal_size_of(std::io::stdout())?
                    .0
                    .0
                    .into(),
            )
        })
        .filter(|&columns| columns > 0)
}

pub fn print_wrapped(text: &str) -> Done {
    const HANGING_INDENT: usize = 9;
    print_hanging(text, |_| HANGING_INDENT)
}

/// `indent` says how far in the later rows of a line start.
pub fn print_hanging(text: &str, indent: impl Fn(&str) -> usize) -> Done {
    let Some(columns) = columns() else {
        return print(text);
    };
    // A command must stay on one line, to be pasted.
    let wrapped = |line: &str| {
        if line.contains("reproduce: ") {
            return line.to_owned();
        }
        let indent = " ".repeat(indent(line));
        let options = textwrap::Options::new(columns)
            .subsequent_indent(&indent)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        textwrap::fill(line, options)
    };
    print(
        &text
            .lines()
            .map(|line| wrapped(line) + "\n")
            .collect::<String>(),
    )
}

pub struct Terminal;

impl Host for Terminal {
    fn imports(&self) -> ImportCache {
        ImportCache::default()
    }

    fn lemma_files(&self, path: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
        let found = discover(&[path.to_owned()]).into_iter();
        found.map(|each| each.map_err(|(_, error)| error)).collect()
    }

    fn warn(&self, warning: &Diagnostic) {
        warn(warning);
    }

    fn note(&self, text: &str) {
        note(text);
    }

    fn spinner(&self, limits: &Limits) -> Box<dyn Any> {
        Box::new(progress(None, limits))
    }
}

pub fn note(text: &str) {
    // With standard error closed, there is nobody left to tell.
    let _ = anstream::stderr().write_all(text.as_bytes());
}

pub fn complain(error: &Diagnostic) {
    note(&diagnostic::render(error));
}

pub fn warn(warning: &Diagnostic) {
    note(&diagnostic::render_warning(warning));
}

/// A bar on standard error, if that is a terminal. Inside one long job, the count of steps moves.
pub fn progress(length: Option<usize>, limits: &Limits) -> ProgressBar {
    let template = if length.is_some() {
        "{spinner} [{bar:30}] {pos}/{len} {elapsed} {steps} {wide_msg}"
    } else {
        "{spinner} {elapsed} {steps}"
    };
    let work = limits.progress.clone();
    let steps = move |_: &ProgressState, out: &mut dyn std::fmt::Write| {
        let _ = write!(out, "{}M steps", work.load(Ordering::Relaxed) / 1_000_000);
    };
    let style = ProgressStyle::with_template(template).unwrap_or(ProgressStyle::default_bar());
    let style = style.with_key("steps", steps).progress_chars("=> ");
    let bar = ProgressBar::new(length.unwrap_or(0) as u64)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar
}

/// The first Ctrl-C asks the run to stop and report. A second ends it at once.
pub fn interrupt_flag() -> Arc<AtomicBool> {
    static FLAG: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
        let _ = ctrlc::set_handler(|| {
            if FLAG.swap(true, Ordering::Relaxed) {
                std::process::exit(Status::Interrupted.code().into());
            }
        });
        Arc::default()
    });
    FLAG.clone()
}
