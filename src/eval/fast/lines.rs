//! Hands the options of a rule that runs along a line to the solver's windows.
//!
//! **It keeps** the first option and the last, from the ordinary code for their arguments.
//!
//! **It forgets** the options between them. The window keeps only the set of their values.
//!
//! **That is safe** because:
//! - Every part of an argument is linear in the loop's variable, so it cannot overflow, or leave the range that packs,
//!   between two rounds where it does not. Packing is linear too, so the words of the options are a progression.
//! - The rounds are equally spaced and have passed every guard, and the rule reads no other variable that changes.
//! - A window holds only positions that are solved, and so were checked when they were made. Its key fixes the
//!   word at each place, and the table that is read. A solved value never changes.
//! - A fault at either end sends the rounds to the ordinary code, which meets it again.

use std::cell::Cell;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::base::Fallible;
use crate::base::width::narrow;
use crate::eval::compile::Compiler;
use crate::eval::runtime::{Code, Machine, Play};
use crate::solve::LineKey;
use crate::typing::{Expr, Kind, Slot};
use crate::value::{Packed, Position, Word};

/// A rule whose option has arguments that are linear in the loop's variable.
pub struct LineRule {
    /// No other rule has it, so that two rules on one line do not pull one window to and fro.
    number: usize,
    slot: Slot,
    /// The position whose arguments are all 0.
    zero: Position,
    axes: Vec<Axis>,
    latest_window: Cell<usize>,
}

/// One argument of the option.
struct Axis {
    code: Code,
    is_fixed: bool,
}

/// The first and the last value of the loop's variable, and the number of steps between them, which is not 0.
#[derive(Clone, Copy)]
pub struct Stretch {
    pub first: Word,
    pub last: Word,
    pub steps: Word,
}

impl Compiler<'_> {
    pub(super) fn line_rule(&mut self, slot: Slot, element: &Expr) -> Option<LineRule> {
        static RULES: AtomicUsize = AtomicUsize::new(0);
        let Kind::Make(game, arguments) = &element.kind else {
            return None;
        };
        let axis = |argument: &Expr| Axis {
            code: self.expr(argument),
            is_fixed: argument.free_slots().iter().all(|free| free.0 != slot),
        };
        Some(LineRule {
            number: RULES.fetch_add(1, Ordering::Relaxed),
            slot,
            zero: Position::pack(*game, &vec![0; arguments.len()])?,
            axes: arguments.iter().map(axis).collect(),
            latest_window: Cell::new(0),
        })
    }
}

/// `dividend / divisor`, without the time of a division where a line has the usual slope.
#[inline(always)]
fn quotient(dividend: Word, divisor: Word) -> Word {
    match divisor {
        1 => dividend,
        _ if dividend.abs() == divisor => dividend.signum(),
        _ => dividend / divisor,
    }
}

impl LineRule {
    /// An argument in the first round and in the last.
    #[inline(always)]
    fn ends(&self, axis: &Axis, rounds: Stretch, machine: &mut Machine) -> Option<(Word, Word)> {
        machine.set(self.slot, rounds.first);
        let first = axis.code.run(machine).ok()?;
        if axis.is_fixed {
            return Some((first, first));
        }
        machine.set(self.slot, rounds.last);
        Some((first, axis.code.run(machine).ok()?))
    }

    /// The line that the options lie on, their places along it, and whether the rounds run against it. `None` if an
    /// option cannot be worked out or packed; the ordinary code will then say why.
    #[inline(always)]
    fn locate(
        &self,
        rounds: Stretch,
        play: Play,
        machine: &mut Machine,
    ) -> Option<(LineKey, Range<Word>, bool)> {
        let width = Packed::WIDTHS[self.axes.len()];
        let mut lowest = 0;
        let mut step = 0;
        let mut first_place = Word::MAX;
        // A line runs towards the larger words, and the first argument that changes says which way that is.
        let mut runs_backwards = None;
        for axis in &self.axes {
            let (mut from, mut to) = self.ends(axis, rounds, machine)?;
            if (from | to) >> width != 0 {
                return None;
            }
            let mut rise = 0;
            if from != to {
                if *runs_backwards.get_or_insert(to < from) {
                    (from, to) = (to, from);
                }
                rise = quotient(to - from, rounds.steps);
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
        Some((
            key,
            first_place..first_place + rounds.steps + 1,
            runs_backwards,
        ))
    }

    /// Takes a run of the options of a progression, and says which rounds those are, counting from 0.
    #[inline]
    pub fn take(
        &self,
        rounds: Stretch,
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
