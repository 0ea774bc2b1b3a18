//! Perfect play: a win is brought nearer, a draw is kept, and a loss is put off.

use rustc_hash::FxHashMap;

use super::choices::{choices, choices_with_outcome, or_out_of_effort, state, winning_option};
use crate::base::{Fallible, with_stack};
use crate::eval::Machine;
use crate::typing::Convention;
use crate::value::{D, N, P, Position};

/// The work in which the longest defence is sought.
const DELAY_WORK: u64 = 100_000_000;
const ENTRY_BYTES: usize = 32;

/// How long a misère play lasts, when the winner hurries and the loser delays.
#[derive(Default)]
struct MisereLengths {
    /// For each position, the most moves that are known not to be enough, or its length once that is found.
    known: FxHashMap<Position, Result<u32, u32>>,
}

impl MisereLengths {
    fn ends_within(
        &mut self,
        position: Position,
        moves: u32,
        machine: &mut Machine,
    ) -> Fallible<bool> {
        let first_untried = match self.known.get(&position) {
            Some(&Ok(length)) => return Ok(length <= moves),
            Some(&Err(too_few)) => too_few + 1,
            None => {
                machine.store.meter.claim(ENTRY_BYTES)?;
                0
            }
        };
        for length in first_untried..=moves {
            if with_stack(|| self.options_end_before(position, length, machine))? {
                self.known.insert(position, Ok(length));
                return Ok(true);
            }
            self.known.insert(position, Err(length));
        }
        Ok(false)
    }

    fn options_end_before(
        &mut self,
        position: Position,
        length: u32,
        machine: &mut Machine,
    ) -> Fallible<bool> {
        let options = machine.options(position)?;
        if options.is_empty() || length == 0 {
            return Ok(options.is_empty());
        }
        let is_won = machine.outcome(position, Convention::Misere)? == N;
        for option in options {
            let is_played = !is_won || machine.outcome(option, Convention::Misere)? == P;
            if is_played && self.ends_within(option, length - 1, machine)? == is_won {
                return Ok(is_won);
            }
        }
        Ok(!is_won)
    }

    /// The position must not be D.
    fn length(&mut self, position: Position, machine: &mut Machine) -> Fallible<u32> {
        self.ends_within(position, u32::MAX - 1, machine)?;
        Ok(self.known[&position].unwrap_or_default())
    }
}

/// The option that makes the play as long as its remoteness: the winner's quickest, or the loser's slowest.
fn by_remoteness(
    position: Position,
    convention: Convention,
    machine: &mut Machine,
) -> Fallible<Option<Position>> {
    let mut misere = MisereLengths::default();
    let mut length = |position: Position, machine: &mut Machine| match convention {
        Convention::Normal => machine.remoteness(position),
        Convention::Misere => misere.length(position, machine).map(Some),
    };
    let outcome = machine.outcome(position, convention)?;
    let wanted = length(position, machine)?.and_then(|whole| whole.checked_sub(1));
    for option in machine.options(position)? {
        let is_played = outcome == P || machine.outcome(option, convention)? == P;
        if is_played && length(option, machine)? == wanted {
            return Ok(Some(option));
        }
    }
    Ok(None)
}

/// The move that leaves the most.
fn smallest_move(position: Position, machine: &mut Machine) -> Fallible<Option<Position>> {
    let mut sized = Vec::new();
    for choice in choices(position, &[1], machine)?.list {
        let numbers = state(choice.option, machine)?.unwrap_or_default();
        let size: i128 = numbers.iter().map(|&number| i128::from(number)).sum();
        sized.push((size, choice.option));
    }
    Ok(sized
        .into_iter()
        .max_by_key(|each| each.0)
        .map(|each| each.1))
}

/// The position must have a move.
pub fn best_move(
    position: Position,
    convention: Convention,
    machine: &mut Machine,
) -> Fallible<Position> {
    let outcome = machine.outcome(position, convention)?;
    let is_small = !machine.is_vast(position);
    // A law is proved only where play ends, so there any winning move makes progress.
    let may_circle = machine.may_draw(position) && (is_small || machine.lemmas_used().is_empty());
    let found = match (outcome, convention) {
        (D, _) => choices_with_outcome(position, &[1], (D, convention), machine)?.pop(),
        (N, Convention::Misere) if may_circle => by_remoteness(position, convention, machine)?,
        (N, Convention::Normal) if may_circle && machine.lemmas_used().is_empty() => {
            match machine.deciding_options(position)?[..] {
                [quickest] => Some(quickest),
                _ => by_remoteness(position, convention, machine)?,
            }
        }
        (N, _) => winning_option(position, convention, machine)?,
        _ => {
            let slowest = |machine: &mut Machine| by_remoteness(position, convention, machine);
            let work = if is_small { DELAY_WORK } else { 0 };
            match machine.if_in_reach(work, slowest)?.flatten() {
                None => smallest_move(position, machine)?,
                found => found,
            }
        }
    };
    match found {
        None if outcome == D => {
            or_out_of_effort(machine.drawing_moves(position, convention)?.pop())
        }
        found => or_out_of_effort(found),
    }
}
