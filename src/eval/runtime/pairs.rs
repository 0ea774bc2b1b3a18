//! The solver's names for sums of two games, where the sum theorem is not used.
//!
//! Each summand gets a number, and a sum is named by its two numbers, packed as a position of a game that no program
//! has. So it needs no record, and its value has a cell in a grid. Only the solver and its audit meet such a name.
//! Whatever took it for a position would look for the rules of that game, and panic.

use crate::base::width::narrow;
use crate::base::{Fallible, Meter};
use crate::solve::{Entry, ValueTable};
use crate::value::{GameId, Position, Word};

/// It stands for the number of a position that has no move.
const FINISHED: u64 = 0;

/// A position that has a move and is no sum.
#[derive(Clone, Copy)]
pub struct Summand {
    pub position: Position,
    number: u64,
}

pub struct Pairs {
    game: GameId,
    /// They count from 1.
    numbers: ValueTable,
    /// By the number, less 1.
    positions: Vec<Position>,
}

impl Pairs {
    /// For a program with this many games.
    pub fn new(games: usize) -> Pairs {
        Pairs {
            game: GameId(narrow(games)),
            numbers: ValueTable::default(),
            positions: Vec::new(),
        }
    }

    /// `None` if the position has not been entered, and `Some(None)` if it has no move.
    #[inline(always)]
    pub fn summand(&self, position: Position) -> Option<Option<Summand>> {
        let number = self.numbers.value(position)?;
        Some((number != FINISHED).then_some(Summand { position, number }))
    }

    /// The position must be no sum. It keeps its number, if it has one.
    pub fn enter(&mut self, position: Position, has_move: bool, meter: &mut Meter) -> Fallible<()> {
        if self.summand(position).is_some() {
            return Ok(());
        }
        let mut number = FINISHED;
        if has_move {
            meter.push(&mut self.positions, position)?;
            number = self.positions.len() as u64;
        }
        // A table gives a position its cell as it goes on the path.
        self.numbers.set(position, Entry::OnPath, meter)?;
        self.numbers.set(position, Entry::Value(number), meter)
    }

    /// The same in either order. `None` if the numbers are too large to pack.
    #[inline(always)]
    pub fn name(&self, one: Summand, other: Summand) -> Option<Position> {
        let numbers = [one.number.max(other.number), one.number.min(other.number)];
        Position::pack(self.game, &[numbers[0] as Word, numbers[1] as Word])
    }

    /// If this is a name: the two summands, in the order of their words.
    #[inline(always)]
    pub fn summands(&self, name: Position) -> Option<[Summand; 2]> {
        let (_, one, other) = name.as_two_numbers().filter(|its| its.0 == self.game)?;
        let summand = |number: usize| Summand {
            position: self.positions[number - 1],
            number: number as u64,
        };
        let (one, other) = (summand(one), summand(other));
        Some(match one.position <= other.position {
            true => [one, other],
            false => [other, one],
        })
    }
}
