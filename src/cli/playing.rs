//! `play`.

use std::io::{BufRead, IsTerminal};
use std::time::Duration;

use super::Done;
use super::arguments::Input;
use super::exploring::{convention, positions_in};
use super::terminal::print;
use crate::base::Diagnostic;
use crate::check::Status;
use crate::explore::{Match, machine_with_laws};
use crate::value::Position;

fn say(lines: &[String]) -> Done {
    print(&String::from_iter(
        lines.iter().map(|line| format!("{line}\n")),
    ))
}

/// `None` at the end of the input.
fn next_line() -> Done<Option<String>> {
    let mut input = std::io::stdin().lock();
    if input.is_terminal() {
        print("> ")?;
    }
    let mut line = Vec::new();
    let length = input.read_until(b'\n', &mut line);
    let length =
        length.map_err(|error| Diagnostic::new(format!("cannot read the input: {error}")))?;
    Ok((length > 0).then(|| String::from_utf8_lossy(&line).into_owned()))
}

pub fn play(input: &Input, is_misere: bool, is_second: bool) -> Done {
    let statement = positions_in(input, None)?;
    // Ctrl-C ends a match at once, and the user's time to think counts against no limit.
    let mut environment = input.limits.environment_without_interrupt();
    environment.limits.timeout = Duration::from_secs(u32::MAX.into());
    let machine = &mut machine_with_laws(&statement, &environment, input.limits.effort);
    machine.store.meter.restart_clock(input.limits.timeout);
    let position = Position(machine.evaluate(&statement.columns[0])?);
    let (mut game, opening) = Match::start(
        position,
        convention(is_misere),
        !is_second,
        input.limits.effort,
        machine,
    )?;
    say(&opening)?;
    while !game.is_over
        && let Some(line) = next_line()?
    {
        machine.store.meter.restart_clock(input.limits.timeout);
        say(&game.respond(&line, machine)?)?;
    }
    Ok(Status::Met)
}
