//! Positions in the store: how they are made, and taken apart.

use super::index::Key;
use super::position::{GameId, OPTIONS, Position, SUM, Shape, Signature, UNORDERED};
use super::{Heaps, Method, Native, Store, Type, Word};
use crate::base::width::low_half;
use crate::base::{Fallible, cost, fault, with_stack};

/// Positions of a game on one list of numbers, in which each item changes by a fixed step.
#[derive(Clone, Copy)]
pub struct Line {
    game: GameId,
    first: Key,
    step: i64,
}

/// The exact keys of the first list of a line and of the last.
pub struct LineEnds {
    game: GameId,
    keys: [Key; 2],
}

impl LineEnds {
    /// `None` unless the numbers of both lists are small enough.
    #[inline(always)]
    pub fn new(game: GameId, [first, last]: [Word; 2], store: &Store) -> Option<LineEnds> {
        let key = Key::exact(game.0, store.items(first), false)?;
        let last_key = match last == first {
            true => key,
            false => Key::exact(game.0, store.items(last), false)?,
        };
        let keys = [key, last_key];
        Some(LineEnds { game, keys })
    }

    /// Puts an item in the same place of each list, if both are small enough.
    #[inline(always)]
    pub fn replace(&mut self, place: usize, [first, last]: [Word; 2]) -> Option<()> {
        self.keys = [
            self.keys[0].with_word(place, first)?,
            self.keys[1].with_word(place, last)?,
        ];
        Some(())
    }

    /// The line of this many equal steps between them.
    #[inline(always)]
    pub fn line(self, steps: u64) -> Option<Line> {
        let (game, [first, last]) = (self.game, self.keys);
        let step = first.step_to(last, steps)?;
        Some(Line { game, first, step })
    }
}

impl Store {
    #[inline]
    pub fn signature(&self, game: GameId) -> &Signature {
        &self.signatures[game.0 as usize]
    }

    #[inline]
    pub fn shape(&self, position: Position) -> Shape {
        match position.unpack() {
            Some(packed) => Shape::Game(packed.game),
            None => match position.compound_kind() {
                SUM => Shape::Sum,
                OPTIONS => Shape::Options,
                UNORDERED => Shape::Unordered,
                _ => Shape::Game(GameId(self.record(position.record_offset()).0)),
            },
        }
    }

    pub fn native(&self, position: Position) -> Option<Native> {
        match self.shape(position) {
            Shape::Game(game) => self.signature(game).native,
            Shape::Sum | Shape::Options | Shape::Unordered => None,
        }
    }

    /// The way to a position's value that may need no search of its options.
    #[inline]
    pub fn method(&self, position: Position) -> Method {
        self.native(position)
            .map_or(Method::Formula, Native::method)
    }

    /// The list of positions inside a position whose shape is not `Game`.
    #[inline]
    pub fn members(&self, position: Position) -> Word {
        self.record(position.record_offset()).1
    }

    pub fn inside(&self, unordered: Position) -> Position {
        Position(self.items(self.members(unordered))[0])
    }

    #[inline]
    pub fn argument(&self, position: Position, index: usize) -> Word {
        if let Some((_, number)) = position.as_one_number() {
            return number as Word;
        } else if let Some(packed) = position.unpack() {
            return packed.numbers[index];
        }
        let (game, words) = self.record(position.record_offset());
        let signature = self.signature(GameId(game));
        if index + 1 == signature.parameters.len() && signature.inline_item().is_some() {
            Store::part(words, index, Store::len(words) - index)
        } else {
            self.items(words)[index]
        }
    }

    /// The position with these arguments, if it has been made before or needs no record. Otherwise its record
    /// is left staged at the mark that is returned, for `insert_position`.
    #[inline]
    pub fn find_position(
        &mut self,
        game: GameId,
        signature: &Signature,
        arguments: &[Word],
    ) -> Fallible<Result<Position, usize>> {
        let inline_item = signature.inline_item();
        if let (&[list], Some(Type::Number)) = (arguments, inline_item)
            && let Some(entry) = self
                .index
                .find(Key::of(game.0, self.items(list), false), |_| false)
        {
            self.meter.spend(cost::SHORT_LOOKUP)?;
            return Ok(Ok(Position::from_entry(entry, game.0)));
        }
        let mark = self.begin_record()?;
        for (index, (&argument, kind)) in arguments.iter().zip(&signature.parameters).enumerate() {
            match inline_item {
                Some(item) if index + 1 == arguments.len() => {
                    self.stage_persisted_items(argument, item)?
                }
                _ => {
                    let word = self.persist(argument, kind)?;
                    self.stage(word)?;
                }
            }
        }
        Ok(self
            .find_record(mark, game.0)?
            .map(|entry| Position::from_entry(entry, game.0))
            .ok_or(mark))
    }

    /// The position that many steps along the line, if it has been made before.
    #[inline(always)]
    pub fn on_line(&self, line: Line, steps: u64) -> Option<Position> {
        let entry = self
            .index
            .find(line.first.plus(line.step, steps), |_| false)?;
        Some(Position::from_entry(entry, line.game.0))
    }

    pub fn insert_position(&mut self, mark: usize) -> Fallible<Position> {
        let kind = low_half(self.staged[mark] as u64);
        self.insert_record(mark)
            .map(|entry| Position::from_entry(entry, kind))
    }

    /// Makes a position out of what was staged since `mark`.
    #[inline]
    fn finish_position(&mut self, mark: usize, kind: u32) -> Fallible<Position> {
        self.stage(0)?;
        self.staged[mark..].rotate_right(1);
        match self.find_record(mark, kind)? {
            Some(entry) => Ok(Position::from_entry(entry, kind)),
            None => self.insert_position(mark),
        }
    }

    pub fn finish_nim(&mut self, mark: usize) -> Fallible<Position> {
        self.finish_position(
            mark,
            self.nim
                .expect("typing brings in nim wherever it is needed")
                .0,
        )
    }

    /// The game whose options were staged, in any order.
    pub fn finish_options(&mut self, mark: usize) -> Fallible<Position> {
        self.sort_staged(mark, &Type::Position, true)?;
        self.finish_sorted_options(mark)
    }

    pub fn finish_sorted_options(&mut self, mark: usize) -> Fallible<Position> {
        self.finish_position(mark, OPTIONS)
    }

    #[inline]
    pub fn stage_summands(&mut self, position: Position) -> Fallible<()> {
        if position.is_sum() {
            self.stage_items(self.members(position))
        } else {
            self.stage(position.0)
        }
    }

    /// The sum of what `stage_summands` staged.
    #[inline]
    pub fn finish_sum(&mut self, mark: usize) -> Fallible<Position> {
        match *self.staged(mark) {
            [] => self.finish_sorted_options(mark),
            [only] => {
                self.unstage(mark);
                Ok(Position(only))
            }
            _ => self.finish_position(mark, SUM),
        }
    }

    /// Sorts staged summands by their words: any fixed order serves to merge equal sums.
    #[inline]
    pub fn finish_sorted_sum(&mut self, mark: usize) -> Fallible<Position> {
        self.staged[mark..].sort_unstable();
        self.finish_sum(mark)
    }

    pub fn add(&mut self, left: Position, right: Position) -> Fallible<Position> {
        let mark = self.stage_mark();
        self.stage_summands(left)?;
        self.stage_summands(right)?;
        self.finish_sum(mark)
    }

    pub fn sum_after_move(
        &mut self,
        parts: &[Position],
        moved: usize,
        option: Position,
    ) -> Fallible<Position> {
        let mark = self.stage_mark();
        for (index, &part) in parts.iter().enumerate() {
            self.stage_summands(if index == moved { option } else { part })?;
        }
        self.finish_sum(mark)
    }

    pub fn parts(&self, position: Position) -> Vec<Position> {
        match self.shape(position) {
            Shape::Sum => self
                .items(self.members(position))
                .iter()
                .copied()
                .map(Position)
                .collect(),
            Shape::Unordered => self.parts(self.inside(position)),
            Shape::Game(_) | Shape::Options => vec![position],
        }
    }

    pub fn unordered(&mut self, position: Position) -> Fallible<Position> {
        let mark = self.stage_mark();
        let summands: Vec<Position> = self
            .parts(position)
            .into_iter()
            .flat_map(|part| self.parts(part))
            .collect();
        for mut part in summands {
            if self.native(part) == Some(Native::Nim) {
                let mut heaps = self.items(self.argument(part, 0)).to_vec();
                heaps.retain(|&heap| heap > 0);
                heaps.sort_unstable();
                let heaps_mark = self.stage_mark();
                heaps.into_iter().try_for_each(|heap| self.stage(heap))?;
                part = self.finish_nim(heaps_mark)?;
            }
            if !self.is_empty_heap(part) {
                self.stage(part.0)?;
            }
        }
        self.sort_staged(mark, &Type::Position, false)?;
        let inside = if self.staged(mark).is_empty() {
            self.finish_nim(mark)?
        } else {
            self.finish_sum(mark)?
        };
        self.stage(inside.0)?;
        self.finish_position(mark, UNORDERED)
    }

    /// Only library heaps count: a user's game may well have moves from 0.
    pub fn is_empty_heap(&self, position: Position) -> bool {
        let Shape::Game(game) = self.shape(position) else {
            return false;
        };
        let signature = self.signature(game);
        match signature.native.map(Native::heaps) {
            // The empty list is the word 0 too.
            Some(Heaps::One | Heaps::Separate) => {
                self.argument(position, signature.parameters.len() - 1) == 0
            }
            Some(Heaps::Two | Heaps::Together | Heaps::Absent) | None => false,
        }
    }

    /// Stages the numbers of a position, as `state` lists them.
    pub fn stage_state(&mut self, position: Position) -> Fallible<()> {
        let game = match self.shape(position) {
            Shape::Game(game) => game,
            Shape::Options => {
                return fault(
                    "a `game([…])` has no state",
                    "use `options` to look inside it",
                );
            }
            Shape::Sum | Shape::Unordered => {
                return self
                    .parts(position)
                    .into_iter()
                    .try_for_each(|part| with_stack(|| self.stage_state(part)));
            }
        };
        let signature = self.signature(game).clone();
        let first = usize::from(signature.native.is_some_and(Native::has_rule_argument));
        (first..signature.parameters.len()).try_for_each(|index| {
            self.stage_numbers(self.argument(position, index), &signature.parameters[index])
        })
    }

    fn stage_numbers(&mut self, value: Word, kind: &Type) -> Fallible<()> {
        self.meter.spend(cost::STATE_NUMBER)?;
        match kind.item() {
            Some(item) => (0..Store::len(value))
                .try_for_each(|index| self.stage_numbers(self.items(value)[index], item)),
            None if *kind == Type::Text => fault(
                "a position that holds a string has no state",
                "compare positions with `same`",
            ),
            None => self.stage(value),
        }
    }
}
