//! Standard output, standard error, the progress bar and Ctrl-C.

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::Done;
use crate::base::Diagnostic;
use crate::check::Status;
use crate::render::diagnostic;

/// Colour is dropped unless the output is a terminal that wants it.
pub fn print(text: &str) -> Done {
    let mut out = anstream::stdout().lock();
    out.write_all(text.as_bytes())?;
    out.flush()?;
    Ok(Status::Met)
}

pub fn note(text: &str) {
    // With standard error closed, there is nobody left to tell.
    let _ = anstream::stderr().write_all(text.as_bytes());
}

pub fn complain(error: &Diagnostic) {
    note(&diagnostic::render(error));
}

/// A bar on standard error, if that is a terminal. Without a length it shows only the time.
pub fn progress(length: Option<usize>) -> ProgressBar {
    let template = if length.is_some() { "[{bar:30}] {pos}/{len} {elapsed} {wide_msg}" } else { "{spinner} {elapsed}" };
    let style = ProgressStyle::with_template(template).unwrap_or(ProgressStyle::default_bar()).progress_chars("=> ");
    let bar = ProgressBar::new(length.unwrap_or(0) as u64).with_style(style).with_finish(ProgressFinish::AndClear);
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
