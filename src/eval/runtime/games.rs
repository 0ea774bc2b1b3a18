//! All that compiled code may ask about games. `games/` answers, and runs compiled code to do so.

use super::solving::Defeat;
use crate::base::Fallible;
use crate::typing::{Convention, GameOp};
use crate::value::{GameId, Position, Signature, Type, Word};

pub trait Games {
    /// The position with these arguments. It is checked when it is first made.
    fn position(
        &mut self,
        game: GameId,
        signature: &Signature,
        arguments: &[Word],
    ) -> Fallible<Position>;

    /// Hands over an option that a rule gives, and says whether more are wanted.
    fn give_option(&mut self, option: Position) -> Fallible<bool>;

    /// The same, for the sum of the summands that are staged since `mark`.
    fn give_sum(&mut self, mark: usize) -> Fallible<bool>;

    /// One of the language's functions of positions. `ty` is the type of the first operand.
    fn ask(&mut self, op: GameOp, operands: &[Word], ty: &Type) -> Fallible<Word>;

    /// The value of the sum of the summands that are staged since `mark`. No game of the program may have draws.
    fn value_of_sum(&mut self, mark: usize, convention: Convention) -> Fallible<Word>;

    /// The outcome of such a sum.
    fn outcome_of_sum(&mut self, mark: usize, convention: Convention) -> Fallible<Word>;

    /// It may be answered where the outcome itself is beyond reach.
    fn is_outcome(
        &mut self,
        position: Position,
        convention: Convention,
        outcome: Word,
    ) -> Fallible<bool>;

    /// A play in which the strategy does not win, if there is one.
    fn try_strategy(
        &mut self,
        start: Position,
        strategy: impl Fn(&mut Self, Position) -> Fallible<Position>,
    ) -> Fallible<Option<Defeat>>;
}
