//! Arguments, files, progress and exit status. The only place that prints.

mod arguments;
mod certifying;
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
use crate::base::catching_panics;
use crate::commands::{Done, Failure};
use crate::library::library;
use crate::render;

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
        Command::Lean {
            paths,
            output,
            json,
            run,
            limits,
        } => certifying::lean(&paths, &output, json, &run, &limits),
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
