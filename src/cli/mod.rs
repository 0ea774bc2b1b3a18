//! Arguments, files, progress and exit status. The only place that prints.

mod arguments;
mod checking;
mod drawing;
mod exploring;
pub mod harness;
mod input;
mod marking;
mod output;
mod playing;
mod proving;
mod starter;
mod tabulating;
mod terminal;
mod watching;

use std::process::ExitCode;

use clap::CommandFactory;

use self::arguments::{Arguments, Command};
use self::terminal::{complain, print};
use crate::base::{Diagnostic, Stop, catching_panics};
use crate::check::Status;
use crate::library::library;
use crate::render;

/// Why a command ended without its result.
struct Failure {
    errors: Vec<Diagnostic>,
    status: Status,
}

type Done<T = Status> = Result<T, Failure>;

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

pub fn main() -> ExitCode {
    let done = catching_panics(|| run(Arguments::of_this_process().command));
    let done = done.unwrap_or_else(|error| Err(error.into()));
    let status = done.unwrap_or_else(|failure| {
        failure.errors.iter().for_each(complain);
        failure.status
    });
    ExitCode::from(status.code())
}

fn run(command: Command) -> Done {
    match command {
        Command::Check {
            paths,
            mode,
            run,
            output,
            limits,
        } => checking::check(&paths, &mode, &run, &output, &limits),
        Command::Try { input, run, output } => checking::try_claim(&input, &run, &output),
        Command::Proof {
            flags,
            mode,
            run,
            output,
            limits,
        } => proving::proof(flags, &mode, &run, output, limits),
        Command::Report {
            paths,
            output,
            run,
            limits,
        } => checking::report(&paths, &output, &run, &limits),
        Command::Eval(input) => exploring::eval(&input),
        Command::Table { input, flags } => tabulating::table(&input, &flags),
        Command::Explain { input, flags } => exploring::explain(&input, &flags),
        Command::Mark(flags) => marking::mark(flags),
        Command::Play {
            input,
            misere,
            second,
        } => playing::play(&input, misere, second),
        Command::Graph {
            input,
            output,
            misere,
            blank,
            max_positions,
        } => exploring::graph(&input, &output, misere, blank, max_positions),
        Command::Draw { input, output } => drawing::draw(&input, &output),
        Command::Period { input, limit, json } => exploring::period(&input, limit, json),
        Command::Guess(input) => exploring::guess(&input),
        Command::New { name } => starter::write(&name),
        Command::Games => print(&render::library::games(&library())),
        Command::Schema => print(&render::json::text(&crate::file::json_schema())),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "mexcheck", &mut script);
            print(&String::from_utf8_lossy(&script))
        }
    }
}
