//! The playground's front: a request as JSON in, and replies as JSON out. `web/src/protocol.ts` is the other side.
//!
//! It is no part of the stable interface.

mod checking;
mod exploring;
mod playing;
mod project;
mod vocabulary;

use std::panic::PanicHookInfo;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

use self::project::{Project, Texts};
#[cfg(target_family = "wasm")]
pub use crate::base::platform::CLOCK;
use crate::base::{Diagnostic, catching_panics};
use crate::commands::Done;
use crate::file::read_source;
use crate::render::{diagnostic, without_colour};

#[derive(Deserialize)]
#[serde(
    tag = "command",
    rename_all = "lowercase",
    rename_all_fields = "camelCase"
)]
enum Command {
    Vocabulary,
    Decode {
        name: String,
        bytes: Vec<u8>,
    },
    Diagnose,
    Check {
        effort: f64,
    },
    Table {
        expression: String,
    },
    Key {
        position: String,
        misere: bool,
    },
    Graph {
        position: String,
        misere: bool,
        blank: bool,
    },
    Period {
        expression: String,
    },
    Guess {
        expression: String,
    },
    Play {
        position: String,
        misere: bool,
        computer_starts: bool,
        answers: Vec<String>,
    },
    Handout {
        positions: Vec<String>,
    },
}

#[derive(Deserialize)]
struct Request {
    #[serde(flatten)]
    command: Command,
    #[serde(flatten)]
    project: Project,
}

#[derive(Clone, Copy)]
enum Severity {
    Error,
    Warning,
}

fn diagnostics<'a>(
    found: impl IntoIterator<Item = &'a Diagnostic>,
    severity: Severity,
) -> Vec<Value> {
    let (word, render): (&str, fn(&Diagnostic) -> String) = match severity {
        Severity::Error => ("error", diagnostic::render),
        Severity::Warning => ("warning", diagnostic::render_warning),
    };
    let as_json = |found: &Diagnostic| {
        let place = found.span.as_ref().map(|span| span.location());
        let place = place.as_ref();
        json!({
            "severity": word,
            "message": found.message,
            "help": found.help,
            "file": place.map(|place| place.file),
            "start": place.map(|place| json!({"line": place.line, "column": place.column})),
            "end": place.map(|place| {
                let width = place.line_text[place.marked.clone()].chars().count();
                json!({"line": place.line, "column": place.column + width})
            }),
            "text": without_colour(&render(found)),
        })
    };
    found.into_iter().map(as_json).collect()
}

fn decode(name: String, bytes: Vec<u8>) -> Done<Value> {
    let mut warnings = Vec::new();
    let disk = Texts::from_iter([(name.clone(), bytes)]);
    let (source, _) = read_source(&disk, Path::new(&name), &mut warnings)?;
    Ok(json!({"text": source.text, "warnings": diagnostics(&warnings, Severity::Warning)}))
}

fn run(request: &[u8], report: &dyn Fn(Value)) -> Done<Value> {
    let Request { command, project } = serde_json::from_slice(request)
        .map_err(|error| Diagnostic::new(format!("the request cannot be read: {error}")))?;
    match command {
        Command::Vocabulary => Ok(vocabulary::all()),
        Command::Decode { name, bytes } => decode(name, bytes),
        Command::Diagnose => Ok(project.diagnose()),
        Command::Check { effort } => project.check(effort, report),
        Command::Table { expression } => project.table(&expression),
        Command::Key { position, misere } => project.key(&position, misere),
        Command::Graph {
            position,
            misere,
            blank,
        } => project.graph(&position, misere, blank),
        Command::Period { expression } => project.period(&expression),
        Command::Guess { expression } => project.guess(&expression),
        Command::Play {
            position,
            misere,
            computer_starts,
            answers,
        } => project.play(&position, misere, computer_starts, &answers),
        Command::Handout { positions } => project.handout(&positions),
    }
}

fn failed(errors: &[Diagnostic]) -> String {
    json!({"event": "failed", "errors": diagnostics(errors, Severity::Error)}).to_string()
}

/// Sends any progress, and then the result or the errors.
pub fn answer(request: &[u8], send: &dyn Fn(&str)) {
    let done = catching_panics(|| run(request, &|event| send(&event.to_string())));
    match done.unwrap_or_else(|error| Err(error.into())) {
        Ok(result) => send(&json!({"event": "done", "result": result}).to_string()),
        Err(failure) => send(&failed(&failure.errors)),
    }
}

/// The reply for a panic that cannot be caught.
pub fn crash(panic: &PanicHookInfo<'_>) -> String {
    let message = panic.payload_as_str().unwrap_or("no message");
    let error = Diagnostic::new(format!("mexcheck crashed: {message}"));
    failed(&[error.help("this is a bug in mexcheck; trust no result of this run, and report it")])
}
