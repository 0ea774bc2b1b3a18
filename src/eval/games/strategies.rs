//! Plays a strategy against every reply.

use indexmap::IndexMap;

use crate::base::{Fallible, cost, find_cycle};
use crate::eval::runtime::{Defeat, DefeatEnd, Machine, Play};
use crate::value::{D, N, P, Position, Word};

const POSITION_BYTES: usize = 160;

/// A position where the strategy is to move.
struct Turn {
    /// The turn before it on a shortest play.
    previous: Option<usize>,
    choice: Option<Position>,
}

/// The turns in the order that they are reached, so that the first defeat is a shortest one.
#[derive(Default)]
struct Turns {
    turns: IndexMap<Position, Turn>,
    /// For each turn that has been played, the turns that can follow it.
    replies: Vec<Vec<usize>>,
    bytes: usize,
}

impl Turns {
    fn play_to(&self, last: usize) -> Vec<Position> {
        let backwards = std::iter::successors(Some(last), |&turn| self.turns[turn].previous);
        let mut play: Vec<Position> = backwards
            .flat_map(|turn| self.positions_of(turn).rev())
            .collect();
        play.reverse();
        play
    }

    fn positions_of(&self, turn: usize) -> impl DoubleEndedIterator<Item = Position> + '_ {
        self.turns
            .get_index(turn)
            .into_iter()
            .flat_map(|(&position, turn)| [position].into_iter().chain(turn.choice))
    }
}

impl Machine {
    /// The result for the player to move, if play is over.
    fn result(&mut self, position: Position, options: &[Position]) -> Fallible<Option<Word>> {
        Ok(self.ending(position)?.or(options.is_empty().then_some(P)))
    }

    /// `None` if the strategy wins against every reply.
    pub(super) fn defeat_of(
        &mut self,
        start: Position,
        choose: impl Fn(&mut Machine, Position) -> Fallible<Position>,
    ) -> Fallible<Option<Defeat>> {
        let mut turns = Turns::default();
        turns.turns.insert(
            start,
            Turn {
                previous: None,
                choice: None,
            },
        );
        let defeat = self.play_out(&mut turns, choose);
        self.store.meter.release(turns.bytes);
        defeat
    }

    fn play_out(
        &mut self,
        turns: &mut Turns,
        choose: impl Fn(&mut Machine, Position) -> Fallible<Position>,
    ) -> Fallible<Option<Defeat>> {
        let mut shortest: Option<Defeat> = None;
        while turns.replies.len() < turns.turns.len() {
            let turn = turns.replies.len();
            // A turn as early as the last may still end the play one move sooner.
            if shortest.as_ref().is_some_and(|defeat| {
                defeat.play.len() % 2 == 1 || turns.play_to(turn).len() > defeat.play.len()
            }) {
                break;
            }
            let Some(end) = self.with_scratch(|machine| machine.play_turn(turns, turn, &choose))?
            else {
                continue;
            };
            let play = turns.play_to(turn);
            if shortest
                .as_ref()
                .is_none_or(|defeat| play.len() < defeat.play.len())
            {
                shortest = Some(Defeat { play, end });
            }
        }
        let Some(cycle) = shortest
            .is_none()
            .then(|| find_cycle(&turns.replies))
            .flatten()
        else {
            return Ok(shortest);
        };
        let mut play = turns.play_to(cycle[0]);
        play.extend(cycle[1..].iter().flat_map(|&turn| turns.positions_of(turn)));
        play.extend(turns.positions_of(cycle[0]).next());
        // In a game that allows no cycle, this is an error.
        self.solve(play[play.len() - 1], Play::Acyclic)?;
        Ok(Some(Defeat {
            play,
            end: DefeatEnd::Repeats,
        }))
    }

    fn play_turn(
        &mut self,
        turns: &mut Turns,
        turn: usize,
        choose: &impl Fn(&mut Machine, Position) -> Fallible<Position>,
    ) -> Fallible<Option<DefeatEnd>> {
        let end_for = |result: Word, loss: Word| match result {
            D => Some(DefeatEnd::Drawn),
            _ => (result == loss).then_some(DefeatEnd::Lost),
        };
        turns.replies.push(Vec::new());
        let position = turns.turns.keys()[turn];
        let options = self.options(position)?;
        if let Some(result) = self.result(position, &options)? {
            return Ok(end_for(result, P));
        }
        let choice = choose(self, position)?;
        if !options.contains(&choice) {
            return Ok(Some(DefeatEnd::Illegal(choice)));
        }
        turns.turns[turn].choice = Some(choice);
        let replies = self.options(choice)?;
        if let Some(result) = self.result(choice, &replies)? {
            return Ok(end_for(result, N));
        }
        self.store
            .meter
            .spend(cost::EXPLORE_POSITION + cost::EXPLORE_MOVE * replies.len() as u64)?;
        let bytes = POSITION_BYTES + size_of::<usize>() * replies.len();
        self.store.meter.claim(bytes)?;
        turns.bytes += bytes;
        for reply in replies {
            let entry = turns.turns.entry(reply);
            turns.replies[turn].push(entry.index());
            entry.or_insert(Turn {
                previous: Some(turn),
                choice: None,
            });
        }
        Ok(None)
    }
}
