//! How play in a game may end, beside a loss for the player who cannot move.

use crate::base::words::shortened;
use crate::base::{Fallible, fault, with_stack};
use crate::eval::runtime::{Code, Machine};
use crate::file::Endings;
use crate::value::{D, N, P, Position, Shape, Word};

impl Machine {
    fn endings(&self, position: Position) -> Option<&Endings<Code>> {
        let Shape::Game(game) = self.store.shape(position) else {
            return None;
        };
        Some(&self.compiled.games[game.0 as usize].endings)
    }

    pub(in crate::eval) fn is_endless(&self, position: Position) -> bool {
        let is_endless = |part: &Position| {
            self.endings(*part)
                .is_some_and(|endings| endings.is_endless)
        };
        self.compiled.program.has_draws && self.store.parts(position).iter().any(is_endless)
    }

    /// Whether the position needs the retrograde solver.
    #[inline]
    pub fn may_draw(&mut self, position: Position) -> bool {
        self.compiled.program.has_draws && self.holds_game_that_may_draw(position)
    }

    fn holds_game_that_may_draw(&mut self, position: Position) -> bool {
        if let Shape::Game(game) = self.store.shape(position) {
            return self.compiled.may_draw[game.0 as usize];
        } else if let Some(&known) = self.solving.may_draw.get(&position) {
            return known;
        }
        let members = self.store.items(self.store.members(position)).to_vec();
        let may_draw = with_stack(|| {
            members
                .into_iter()
                .any(|member| self.holds_game_that_may_draw(Position(member)))
        });
        *self.solving.may_draw.entry(position).or_insert(may_draw)
    }

    /// Whether play in the position's own game ends only with a loss for the player to move.
    pub fn keeps_normal_ending(&self, position: Position) -> bool {
        !self
            .endings(position)
            .is_some_and(Endings::has_other_results)
    }

    /// Values, sums and misère play all rest on the rule that the last move decides.
    pub(in crate::eval) fn refuse_other_results(
        &self,
        position: Position,
        lacks: &str,
    ) -> Fallible<()> {
        if self.keeps_normal_ending(position) {
            return Ok(());
        }
        let name = shortened(&self.store.show_position(position), 100);
        let message = format!(
            "{name} has no {lacks}: its game has `wins` or `draws`, so the last move does not decide it"
        );
        fault(message, "ask for the `outcome` of the game alone")
    }

    /// The result for the player to move, if a condition of the game says that play is over.
    pub(in crate::eval) fn ending(&mut self, position: Position) -> Fallible<Option<Word>> {
        let (Shape::Game(game), compiled) = (self.store.shape(position), self.compiled.clone())
        else {
            return Ok(None);
        };
        let Endings {
            wins, loses, draws, ..
        } = &compiled.games[game.0 as usize].endings;
        let holds = |condition: &Option<Code>, machine: &mut Machine| match condition {
            Some(condition) => machine.with_scratch(|machine| {
                machine.at_position(game, position, |machine| Ok(condition.run(machine)? != 0))
            }),
            None => Ok(false),
        };
        match (holds(wins, self)?, holds(loses, self)?) {
            (true, true) => {
                let message = format!(
                    "both `wins` and `loses` hold in {}",
                    shortened(&self.store.show_position(position), 200)
                );
                let place = compiled.program.games[game.0 as usize]
                    .endings
                    .wins
                    .iter()
                    .map(|wins| &wins.span);
                fault(message, "make them exclude each other")
                    .map_err(|stop| place.fold(stop, |stop, span| stop.at(span)))
            }
            (true, false) => Ok(Some(N)),
            (false, true) => Ok(Some(P)),
            (false, false) => Ok(holds(draws, self)?.then_some(D)),
        }
    }
}
