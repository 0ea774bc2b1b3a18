//! Connects the machine to the solver, in each way of playing.

use super::machine::{Assumption, Machine};
use super::moves::Sink;
use crate::base::Metered;
use crate::base::words::{joined, shortened};
use crate::base::{Diagnostic, Fallible, Meter, Stop};
use crate::file::Basis;
use crate::solve::{Combine, Move, Rules, Solver, Table};
use crate::typing::Convention;
use crate::value::{Position, Store};

/// What is being worked out. Only `Theorems` has shortcuts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Play {
    Definition,
    Theorems,
    Misere,
    Birthday,
}

impl Play {
    pub const COUNT: usize = 4;
}

struct Playing<'a> {
    machine: &'a mut Machine,
    play: Play,
}

impl Rules for Playing<'_> {
    #[inline]
    fn expand(&mut self, position: Position) -> Fallible<Combine> {
        let Playing { machine, play } = self;
        if *play == Play::Theorems
            && let Some(combine) = machine.shortcut(position)?
        {
            return Ok(combine);
        }
        let mark = machine.store.scratch_mark();
        machine.send_options(position, Sink::Solver(*play))?;
        machine.store.free_scratch(mark);
        Ok(match play {
            Play::Definition | Play::Theorems => Combine::Mex,
            Play::Misere => Combine::MisereMex,
            Play::Birthday => Combine::Height,
        })
    }

    #[inline]
    fn parts(&mut self) -> (&mut Solver, &mut Table, &mut Meter) {
        let machine = &mut *self.machine;
        (&mut machine.solver, &mut machine.tables[self.play as usize], &mut machine.store.meter)
    }

    fn cycle(&mut self, positions: &[Position]) -> Box<Stop> {
        const MOST_SHOWN: usize = 12;
        let show = |position: &Position| shortened(&self.machine.store.show_position(*position), 100);
        let skipped = (positions.len() > MOST_SHOWN).then(|| format!("… ({} more)", positions.len() - MOST_SHOWN));
        let cycle = positions.iter().take(MOST_SHOWN).map(show).chain(skipped).chain(positions.first().map(show));
        let message = format!("the game has a cycle: {}", joined(cycle, " -> "));
        Box::new(Stop::Fault(Diagnostic::new(message).help("every play must end: add a guard to one of these moves")))
    }
}

impl Machine {
    fn play(&self, convention: Convention) -> Play {
        match (convention, self.basis()) {
            (Convention::Misere, _) => Play::Misere,
            (Convention::Normal, Basis::Definition) => Play::Definition,
            (Convention::Normal, Basis::Theorems) => Play::Theorems,
        }
    }

    pub fn value(&mut self, position: Position, convention: Convention) -> Fallible<u64> {
        self.solve(position, self.play(convention))
    }

    /// The value of the sum of two or more staged summands, which is never made in its written order.
    pub(super) fn staged_sum_value(&mut self, mark: usize, convention: Convention) -> Fallible<u64> {
        let play = self.play(convention);
        let Move(first, rest) = self.sum_as_move(mark, play)?;
        Ok(self.solve_sorted(first, play)? ^ rest.map_or(Ok(0), |rest| self.solve_sorted(rest, play))?)
    }

    pub(super) fn solve(&mut self, mut position: Position, play: Play) -> Fallible<u64> {
        if play != Play::Theorems && position.is_sum() {
            let mark = self.store.stage_mark();
            self.store.stage_summands(position)?;
            position = self.sum_as_move(mark, play)?.0;
        }
        self.solve_sorted(position, play)
    }

    fn solve_sorted(&mut self, position: Position, play: Play) -> Fallible<u64> {
        self.store.meter.spend(20)?;
        // Kernels are asked directly, so that a million heaps leave nothing in the solver's table.
        if play == Play::Theorems
            && let Some(value) = self.known_value(position)?
        {
            return Ok(value);
        }
        if let Some(value) = self.tables[play as usize].value(position) {
            return Ok(value);
        }
        self.deeper(|machine| Solver::solve(&mut Playing { machine, play }, position))
    }

    /// The staged summands in the form that the solver remembers.
    #[inline]
    pub(super) fn sum_as_move(&mut self, mark: usize, play: Play) -> Fallible<Move> {
        if play == Play::Theorems {
            self.assume(Assumption::SumTheorem);
            let (first, rest) = (Position(self.store.staged(mark)[0]), self.store.finish_sorted_sum(mark + 1)?);
            self.store.unstage(mark);
            return Ok(Move(first, Some(rest)));
        }
        // Sorting the summands and dropping finished ones leaves the game graph as it is.
        let mut index = 0;
        while let Some(&part) = self.store.staged(mark).get(index) {
            if self.is_terminal(Position(part))? { self.store.unstage_one(mark + index) } else { index += 1 }
        }
        Ok(Move(self.store.finish_sorted_sum(mark)?, None))
    }

    #[inline(always)]
    pub fn is_terminal(&mut self, position: Position) -> Fallible<bool> {
        self.store.meter.spend(6)?;
        if position.is_options() {
            return Ok(Store::len(self.store.members(position)) == 0);
        }
        self.probe_for_moves(position)
    }

    fn probe_for_moves(&mut self, position: Position) -> Fallible<bool> {
        if let Some(&known) = self.terminal.get(&position) {
            return Ok(known);
        }
        self.store.meter.spend(100)?;
        let is_terminal = self.deeper(|machine| machine.send_options(position, Sink::Probe))?;
        self.store.meter.before_insert(self.terminal.len(), self.terminal.capacity(), size_of::<(Position, bool)>())?;
        self.terminal.insert(position, is_terminal);
        Ok(is_terminal)
    }
}
