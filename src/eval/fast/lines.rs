//! Hands the options of a rule that runs along a line to the solver's windows.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::base::Fallible;
use crate::eval::compile::Compiler;
use crate::eval::runtime::{Code, Machine, Play};
use crate::solve::LineKey;
use crate::typing::{Expr, Kind, Slot};
use crate::value::{GameId, Packed, Position, Word};

/// A rule whose option has arguments that are linear in the loop's variable.
pub struct LineRule {
    /// No other rule has it, so that two rules on one line do not pull one window to and fro.
    number: usize,
    slot: Slot,
    game: GameId,
    arguments: Vec<Code>,
}

type Coordinates = [Word; Packed::MOST];

impl Compiler<'_> {
    pub(super) fn line_rule(&mut self, slot: Slot, element: &Expr) -> Option<LineRule> {
        static RULES: AtomicUsize = AtomicUsize::new(0);
        let Kind::Make(game, arguments) = &element.kind else {
            return None;
        };
        Some(LineRule {
            number: RULES.fetch_add(1, Ordering::Relaxed),
            slot,
            game: *game,
            arguments: self.each(arguments),
        })
    }
}

impl LineRule {
    /// `None` if the option cannot be worked out or packed. The ordinary code will then say why.
    #[inline]
    fn option(&self, round: Word, machine: &mut Machine) -> Option<(Coordinates, Word)> {
        let mut point = [0; Packed::MOST];
        machine.set(self.slot, round);
        for (number, argument) in point.iter_mut().zip(&self.arguments) {
            *number = argument.run(machine).ok()?;
        }
        Some((
            point,
            Position::pack(self.game, &point[..self.arguments.len()])?.0,
        ))
    }

    /// Takes the options of a progression of rounds, given its first, its second and its last, which is `steps` on.
    ///
    /// Packing is linear, and what lies between two packed positions packs too. So their words are a progression.
    #[inline]
    pub fn take(
        &self,
        rounds: [Word; 3],
        steps: u64,
        play: Play,
        machine: &mut Machine,
    ) -> Fallible<bool> {
        let [Some(first), Some(second), Some(last)] =
            rounds.map(|round| self.option(round, machine))
        else {
            return Ok(false);
        };
        if !play.gives_values() || first.1 == second.1 {
            return Ok(false);
        }
        let ((low_point, low), sign) = if first.1 < last.1 {
            (first, 1)
        } else {
            (last, -1)
        };
        let step = sign * (second.1 - first.1);
        // Places count from where the line enters the quadrant, so that all of its windows agree on them.
        let rises = (0..Packed::MOST)
            .map(|axis| (low_point[axis], sign * (second.0[axis] - first.0[axis])));
        let places_before = rises
            .filter(|&(_, rise)| rise > 0)
            .map(|(number, rise)| if rise == 1 { number } else { number / rise });
        let start = places_before.min().unwrap_or(0);
        let key = LineKey {
            owner: self.number * Play::COUNT + play as usize,
            origin: low.wrapping_sub(start.wrapping_mul(step)),
            step,
        };
        let table = &machine.solving.tables[play as usize];
        machine.kernels.lines.take(
            key,
            start..start + steps as Word + 1,
            table,
            &mut machine.store.meter,
        )
    }
}
