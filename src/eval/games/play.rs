//! Connects the machine to the solver, in each way of playing.

use crate::base::words::{joined, shortened};
use crate::base::{Diagnostic, Fallible, Meter, Metered, Stop, cost};
use crate::eval::runtime::{Machine, Play, Sink};
use crate::file::Basis;
use crate::solve::{Combine, Expander, Move, Solver, ValueTable};
use crate::typing::Convention;
use crate::value::Position;

struct Playing<'a> {
    machine: &'a mut Machine,
    play: Play,
}

impl Expander for Playing<'_> {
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
    fn parts(&mut self) -> (&mut Solver, &mut ValueTable, &mut Meter) {
        let machine = &mut *self.machine;
        (&mut machine.solving.solver, &mut machine.solving.tables[self.play as usize], &mut machine.store.meter)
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
    pub(in crate::eval) fn staged_sum_value(&mut self, mark: usize, convention: Convention) -> Fallible<u64> {
        let play = self.play(convention);
        let Move(first, rest) = self.sum_as_move(mark, play)?;
        Ok(self.solve_sorted(first, play)? ^ rest.map_or(Ok(0), |rest| self.solve_sorted(rest, play))?)
    }

    pub(in crate::eval) fn solve(&mut self, mut position: Position, play: Play) -> Fallible<u64> {
        if play != Play::Theorems && position.is_sum() {
            let mark = self.store.stage_mark();
            self.store.stage_summands(position)?;
            position = self.sum_as_move(mark, play)?.0;
        }
        self.solve_sorted(position, play)
    }

    fn solve_sorted(&mut self, position: Position, play: Play) -> Fallible<u64> {
        self.store.meter.spend(cost::ASK_VALUE)?;
        // Kernels are asked directly, so that a million heaps leave nothing in the solver's table.
        if play == Play::Theorems
            && let Some(value) = self.known_value(position)?
        {
            return Ok(value);
        }
        if let Some(value) = self.solving.tables[play as usize].value(position) {
            return Ok(value);
        }
        self.deeper(|machine| Solver::solve(&mut Playing { machine, play }, position))
    }
}
