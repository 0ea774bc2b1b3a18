//! Hands the options of a rule that runs along a line to the solver's windows.
//!
//! **It keeps** the first option and the last.
//!
//! **It forgets** the options between them. The window keeps only the set of their values.
//!
//! **That is safe** because:
//! - Each argument is linear, so it lies in the range that packs if its ends do. Packing is linear too, so the words of
//!   the options are a progression.
//! - The rounds are equally spaced and have passed every guard, and the rule reads no other variable that changes.
//! - A window holds only positions that are solved, and so were checked when they were made. Its key fixes the
//!   word at each place, and the table that is read. A solved value never changes.
//! - A fault at either end sends the rounds to the ordinary code, which meets it again.

use std::cell::Cell;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::linear::{Linear, Progression, quotient};
use crate::base::Fallible;
use crate::base::width::narrow;
use crate::eval::runtime::{Machine, Play};
use crate::solve::LineKey;
use crate::value::{GameId, Packed, Position, Word};

/// A rule whose option has arguments that are linear in the loop's variable.
pub struct LineRule {
    /// No other rule has it, so that two rules on one line do not pull one window to and fro.
    number: usize,
    /// The position whose arguments are all 0.
    zero: Position,
    arguments: Vec<Linear>,
    latest_window: Cell<usize>,
}

impl LineRule {
    pub fn new(game: GameId, arguments: Vec<Linear>) -> Option<LineRule> {
        static RULES: AtomicUsize = AtomicUsize::new(0);
        Some(LineRule {
            number: RULES.fetch_add(1, Ordering::Relaxed),
            zero: Position::pack(game, &vec![0; arguments.len()])?,
            arguments,
            latest_window: Cell::new(0),
        })
    }

    /// The line that the options lie on, their places along it, and whether the rounds run against it. `None` if an
    /// option cannot be worked out or packed; the ordinary code will then say why.
    #[inline(always)]
    fn locate(
        &self,
        rounds: Progression,
        play: Play,
        machine: &mut Machine,
    ) -> Option<(LineKey, Range<Word>, bool)> {
        let width = Packed::WIDTHS[self.arguments.len()];
        let mut lowest = 0;
        let mut step = 0;
        let mut first_place = Word::MAX;
        // A line runs towards the larger words, and the first argument that changes says which way that is.
        let mut runs_backwards = None;
        for argument in &self.arguments {
            let values = argument.over(rounds, machine)?;
            if (values.first | values.last()) >> width != 0 {
                return None;
            }
            let (mut from, mut rise) = (values.first, values.step);
            if rise != 0 && *runs_backwards.get_or_insert(rise < 0) {
                (from, rise) = (values.last(), -rise);
            }
            if rise > 0 {
                // Places count from where the line enters the quadrant, so that all of its windows agree on them.
                first_place = first_place.min(quotient(from, rise));
            }
            lowest = (lowest << width) + from;
            step = (step << width) + rise;
        }
        // Where no argument changes, the options lie on no line.
        let runs_backwards = runs_backwards?;
        let key = LineKey {
            owner: self.number * Play::COUNT + play as usize,
            origin: (self.zero.0 + lowest).wrapping_sub(first_place.wrapping_mul(step)),
            step,
        };
        let places = first_place..first_place + rounds.count as Word;
        Some((key, places, runs_backwards))
    }

    /// Takes a run of the options of these rounds, and says which rounds those are, counting from 0.
    #[inline]
    pub fn take(
        &self,
        rounds: Progression,
        play: Play,
        machine: &mut Machine,
    ) -> Fallible<Range<usize>> {
        let located = play
            .gives_values()
            .then(|| self.locate(rounds, play, machine));
        let Some((key, places, runs_backwards)) = located.flatten() else {
            return Ok(0..0);
        };
        let table = &machine.solving.tables[play as usize];
        let (lines, meter) = (&mut machine.kernels.lines, &mut machine.store.meter);
        let held = lines.take(key, places.clone(), &self.latest_window, table, meter)?;
        Ok(match runs_backwards {
            true => narrow(places.end - held.end)..narrow(places.end - held.start),
            false => narrow(held.start - places.start)..narrow(held.end - places.start),
        })
    }
}
