//! Plays a sum of two games move by move, under the name that `runtime/pairs.rs` gives it.
//!
//! It uses no theorem. As in any other sum, a move is one in either summand, and a finished summand is dropped. No game
//! of the program has draws or other endings. The audit makes the sum as a record, and lists its options the plain way.

use crate::base::{Fallible, cost};
use crate::eval::runtime::{Machine, Play, Sink, Summand, uses_fast_paths};
use crate::solve::Move;
use crate::value::{Position, Store};

impl Machine {
    /// The position must be no sum. `None` if it has no move.
    #[inline(always)]
    fn summand(&mut self, position: Position) -> Fallible<Option<Summand>> {
        match self.pairs.summand(position) {
            Some(known) => Ok(known),
            None => self.new_summand(position),
        }
    }

    #[inline(never)]
    fn new_summand(&mut self, position: Position) -> Fallible<Option<Summand>> {
        let has_move = !self.is_terminal(position)?;
        self.pairs
            .enter(position, has_move, &mut self.store.meter)?;
        Ok(self.pairs.summand(position).expect("it was just entered"))
    }

    #[inline(always)]
    fn name_of(&mut self, one: Summand, other: Summand) -> Fallible<Position> {
        match self.pairs.name(one, other) {
            Some(name) => Ok(name),
            None => self.store.add(
                one.position.min(other.position),
                one.position.max(other.position),
            ),
        }
    }

    /// The solver's name for the sum of two positions that are no sums. `None` if either is finished, or if it has none.
    #[inline]
    pub(super) fn pair(&mut self, one: Position, other: Position) -> Fallible<Option<Position>> {
        if self.compiled.program.has_draws || !uses_fast_paths() {
            return Ok(None);
        }
        self.store.meter.spend(cost::SHORT_LOOKUP)?;
        match (self.summand(one)?, self.summand(other)?) {
            (Some(one), Some(other)) => self.name_of(one, other).map(Some),
            (None, _) | (_, None) => Ok(None),
        }
    }

    /// The position that one of the solver's names stands for.
    pub(super) fn as_written(&mut self, name: Position) -> Fallible<Position> {
        match self.pairs.summands(name) {
            Some([one, other]) => self.store.add(one.position, other.position),
            None => Ok(name),
        }
    }

    /// The summands of a pair, or else the position alone.
    pub(super) fn named_by(&self, name: Position) -> Vec<Position> {
        match self.pairs.summands(name) {
            Some([one, other]) => vec![one.position, other.position],
            None => vec![name],
        }
    }

    /// The solver gets only the value of an option that is solved.
    pub(super) fn send_pair_options(&mut self, pair: [Summand; 2], play: Play) -> Fallible<bool> {
        let outer = std::mem::replace(&mut self.solving.sink, Sink::Solver(play));
        let [one, other] = pair;
        let mut sent = self.send_moves_in(one, other, play);
        // A move in an equal summand gives nothing new.
        if sent.is_ok() && one.position != other.position {
            sent = self.send_moves_in(other, one, play);
        }
        self.solving.sink = outer;
        sent.map(|()| true)
    }

    fn send_moves_in(&mut self, moved: Summand, kept: Summand, play: Play) -> Fallible<()> {
        let options = self.listed_options(moved.position)?;
        let count = Store::len(options);
        self.store.meter.spend(cost::PAIR_OPTION * count as u64)?;
        for index in 0..count {
            let option = Position(self.store.items(options)[index]);
            if option.is_sum() {
                let mark = self.store.stage_mark();
                self.store.stage(kept.position.0)?;
                self.store.stage_summands(option)?;
                self.offer_sum(mark)?;
                continue;
            }
            let sum = match self.summand(option)? {
                Some(option) => self.name_of(option, kept)?,
                None => kept.position,
            };
            let (meter, solving) = (&mut self.store.meter, &mut self.solving);
            match solving.tables[play as usize].value(sum) {
                Some(value) => meter.push(&mut solving.solver.options.values, value)?,
                None => meter.push(&mut solving.solver.options.moves, Move(sum, None))?,
            }
        }
        Ok(())
    }
}
