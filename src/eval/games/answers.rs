//! Answers what compiled code asks about games.

use crate::base::Fallible;
use crate::eval::runtime::{Defeat, Games, Machine};
use crate::typing::{Convention, GameOp};
use crate::value::{GameId, N, P, Position, Signature, Type, Word};

impl Games for Machine {
    #[inline]
    fn position(
        &mut self,
        game: GameId,
        signature: &Signature,
        arguments: &[Word],
    ) -> Fallible<Position> {
        self.make_with(game, signature, arguments)
    }

    #[inline(always)]
    fn give_option(&mut self, option: Position) -> Fallible<bool> {
        self.offer(option)
    }

    #[inline]
    fn give_sum(&mut self, mark: usize) -> Fallible<bool> {
        self.offer_sum(mark)
    }

    #[inline]
    fn ask(&mut self, op: GameOp, operands: &[Word], ty: &Type) -> Fallible<Word> {
        self.query(op, operands, ty)
    }

    #[inline]
    fn value_of_sum(&mut self, mark: usize, convention: Convention) -> Fallible<Word> {
        if self.may_use_laws() {
            let sum = self.store.finish_sum(mark)?;
            return Ok(self.value(sum, convention)? as Word);
        }
        Ok(self.staged_sum_value(mark, convention)? as Word)
    }

    #[inline]
    fn outcome_of_sum(&mut self, mark: usize, convention: Convention) -> Fallible<Word> {
        // A law may give the outcome and no value.
        if self.may_use_laws() {
            let sum = self.store.finish_sum(mark)?;
            return self.outcome(sum, convention);
        }
        let value = self.staged_sum_value(mark, convention)?;
        Ok(if value == 0 { P } else { N })
    }

    #[inline]
    fn is_outcome(
        &mut self,
        position: Position,
        convention: Convention,
        outcome: Word,
    ) -> Fallible<bool> {
        self.has_outcome(position, convention, outcome)
    }

    fn try_strategy(
        &mut self,
        start: Position,
        strategy: impl Fn(&mut Machine, Position) -> Fallible<Position>,
    ) -> Fallible<Option<Defeat>> {
        self.defeat_of(start, strategy)
    }
}
