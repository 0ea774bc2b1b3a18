//! How play in a game may end, beside a loss for the player who cannot move.
//!
//! Sums and `unordered` only wrap other positions, so every question about endings goes through `find_component`.

use crate::base::words::shortened;
use crate::base::{Fallible, fault, with_stack};
use crate::eval::runtime::{Code, Machine};
use crate::file::Endings;
use crate::value::{D, N, P, Position, Shape, Word};

impl Machine {
    /// The first of the positions that are in play at once to pass the test. Each is a game's own, with its endings,
    /// or a `game([…])`, which ends only for want of a move: its options are not in play yet.
    fn find_component(
        &self,
        position: Position,
        test: &mut impl FnMut(Position, Option<&Endings<Code>>) -> bool,
    ) -> Option<Position> {
        let endings = match self.store.shape(position) {
            Shape::Game(game) => Some(&self.compiled.games[game.0 as usize].endings),
            Shape::Options => None,
            // A sum holds no sum, and `unordered` holds no `unordered`, so this is at most three deep.
            Shape::Sum | Shape::Unordered => {
                let mut members = self.store.items(self.store.members(position)).iter();
                return members.find_map(|&member| self.find_component(Position(member), test));
            }
        };
        test(position, endings).then_some(position)
    }

    fn component_that(
        &self,
        position: Position,
        test: impl Fn(&Endings<Code>) -> bool,
    ) -> Option<Position> {
        self.find_component(position, &mut |_, endings| endings.is_some_and(&test))
    }

    pub(super) fn components(&self, position: Position) -> Vec<Position> {
        let mut components = Vec::new();
        self.find_component(position, &mut |component, _| {
            components.push(component);
            false
        });
        components
    }

    pub(super) fn is_endless(&self, position: Position) -> bool {
        self.component_that(position, |endings| endings.is_endless)
            .is_some()
    }

    /// Whether the position needs the retrograde solver.
    #[inline]
    pub fn may_draw(&mut self, position: Position) -> bool {
        self.compiled.program.has_draws && self.holds_game_that_may_draw(position)
    }

    /// Play may reach any position that stands within this one, even an option of a `game([…])`.
    fn holds_game_that_may_draw(&mut self, position: Position) -> bool {
        let members = match self.store.shape(position) {
            Shape::Game(game) => return self.compiled.may_draw[game.0 as usize],
            Shape::Sum | Shape::Options | Shape::Unordered => self.store.members(position),
        };
        if let Some(&known) = self.solving.may_draw.get(&position) {
            return known;
        }
        let members = self.store.items(members).to_vec();
        let may_draw = with_stack(|| {
            members
                .into_iter()
                .any(|member| self.holds_game_that_may_draw(Position(member)))
        });
        *self.solving.may_draw.entry(position).or_insert(may_draw)
    }

    /// Whether play in each of the position's own games ends only with a loss for the player to move.
    pub fn keeps_normal_ending(&self, position: Position) -> bool {
        self.component_that(position, Endings::has_other_results)
            .is_none()
    }

    /// Values, sums and misère play all rest on the rule that the last move decides.
    pub(super) fn refuse_other_results(&self, position: Position, lacks: &str) -> Fallible<()> {
        let Some(position) = self.component_that(position, Endings::has_other_results) else {
            return Ok(());
        };
        let name = shortened(&self.store.show_position(position), 100);
        let message = format!(
            "{name} has no {lacks}: its game has `wins` or `draws`, so the last move does not decide it"
        );
        fault(message, "ask for the `outcome` of the game alone")
    }

    /// The result for the player to move, if a condition of the game says that play is over.
    pub(super) fn ending(&mut self, position: Position) -> Fallible<Option<Word>> {
        if let Shape::Game(_) = self.store.shape(position) {
            return self.ending_of_component(position);
        }
        match self.components(position)[..] {
            [alone] => self.ending_of_component(alone),
            // A summand where `loses` holds has no move, and play goes on in the others.
            _ => self.refuse_other_results(position, "sums").map(|()| None),
        }
    }

    pub(super) fn ending_of_component(&mut self, position: Position) -> Fallible<Option<Word>> {
        let game = match self.store.shape(position) {
            Shape::Game(game) => game,
            Shape::Options => return Ok(None),
            Shape::Sum | Shape::Unordered => unreachable!("a component wraps nothing"),
        };
        let endings = &self.compiled.games[game.0 as usize].endings;
        if endings.loses.is_none() && !endings.has_other_results() {
            return Ok(None);
        }
        let compiled = self.compiled.clone();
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
