//! A position as one word, and what that word says by itself.

use super::{Native, Type, Word};
use crate::base::width::{low_half, narrow};

/// A few small numbers are packed into the word itself. Any other position is an interned record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position(pub Word);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GameId(pub u32);

#[derive(Clone, Debug)]
pub struct Signature {
    pub name: String,
    pub parameters: Vec<Type>,
    pub native: Option<Native>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Game(GameId),
    /// Its members are two or more summands, none of them a sum.
    Sum,
    /// `game([…])`. Its members are its options, in ascending order.
    Options,
    /// Its one member is the position inside.
    Unordered,
}

/// The numbers of a packed position.
#[derive(Clone, Copy)]
pub struct Packed {
    pub game: GameId,
    /// Zero beyond the game's own.
    pub numbers: [Word; Packed::MOST],
}

const IS_RECORD: Word = 1 << 62;
/// A record's word holds its offset in the low 32 bits, then its serial number, then two bits for its shape.
const SERIAL_BITS: u32 = 28;
pub(super) const MOST_POSITIONS: u64 = 1 << SERIAL_BITS;
const SHAPE_SHIFT: u32 = 32 + SERIAL_BITS;
/// A packed word holds its numbers in the low bits, then how many they are, then its game.
const PAYLOAD_BITS: usize = 48;
const GAME_SHIFT: usize = PAYLOAD_BITS + 3;
/// The bits for a shape stay clear, so that no packed position is taken for a sum.
const PACKED_GAMES: u32 = 1 << (SHAPE_SHIFT as usize - GAME_SHIFT);
pub(super) const SUM: u32 = u32::MAX - 1;
pub(super) const OPTIONS: u32 = u32::MAX - 2;
pub(super) const UNORDERED: u32 = u32::MAX - 3;

#[inline]
pub(super) fn holds_positions(kind: u32) -> bool {
    (UNORDERED..=SUM).contains(&kind)
}

impl Packed {
    pub const MOST: usize = 4;
    /// The bits of each number, by how many there are.
    pub const WIDTHS: [usize; Packed::MOST + 1] = [0, 48, 24, 16, 12];
}

impl Signature {
    pub fn is_numeric(&self) -> bool {
        self.parameters
            .iter()
            .all(|parameter| matches!(parameter, Type::Number | Type::Truth))
    }

    /// A last argument that is a collection is stored in the position's own record, which saves a look-up.
    pub(super) fn inline_item(&self) -> Option<&Type> {
        self.parameters.last()?.item()
    }
}

impl Position {
    /// `None` if the numbers are too many, too large or negative.
    #[inline]
    pub fn pack(game: GameId, numbers: &[Word]) -> Option<Position> {
        let width = *Packed::WIDTHS.get(numbers.len())?;
        let (mut payload, mut all_bits) = (0, 0);
        for &number in numbers {
            payload = payload << width | number;
            all_bits |= number;
        }
        let prefix = Word::from(game.0) << GAME_SHIFT | (numbers.len() as Word) << PAYLOAD_BITS;
        (all_bits as u64 >> width == 0 && game.0 < PACKED_GAMES)
            .then_some(Position(prefix | payload))
    }

    #[inline]
    pub fn is_packed(self) -> bool {
        self.0 & IS_RECORD == 0
    }

    #[inline]
    fn packed_game(self) -> GameId {
        GameId(narrow(self.0 as u64 >> GAME_SHIFT))
    }

    #[inline]
    pub fn unpack(self) -> Option<Packed> {
        if !self.is_packed() {
            return None;
        }
        let arity = self.0 >> PAYLOAD_BITS & 7;
        let field = |width: usize, place: usize| self.0 >> (width * place) & ((1 << width) - 1);
        let numbers = match arity {
            0 | 1 => [field(48, 0), 0, 0, 0],
            2 => [field(24, 1), field(24, 0), 0, 0],
            3 => [field(16, 2), field(16, 1), field(16, 0), 0],
            _ => [field(12, 3), field(12, 2), field(12, 1), field(12, 0)],
        };
        Some(Packed {
            game: self.packed_game(),
            numbers,
        })
    }

    /// The game and the number, if this is a packed position of one number, and that can be an index.
    #[inline]
    pub fn as_one_number(self) -> Option<(GameId, usize)> {
        let prefix = self.0 >> PAYLOAD_BITS;
        let number = self.0 & ((1 << PAYLOAD_BITS) - 1);
        let is_one_number = self.is_packed() && prefix & 7 == 1;
        is_one_number.then_some((self.packed_game(), usize::try_from(number).ok()?))
    }

    /// The game and the numbers, if this is a packed position of two numbers.
    #[inline]
    pub fn as_two_numbers(self) -> Option<(GameId, usize, usize)> {
        const WIDTH: usize = Packed::WIDTHS[2];
        let prefix = self.0 >> PAYLOAD_BITS;
        let number = |place: usize| narrow::<usize>(self.0 >> (WIDTH * place) & ((1 << WIDTH) - 1));
        let is_two_numbers = self.is_packed() && prefix & 7 == 2;
        is_two_numbers.then_some((self.packed_game(), number(1), number(0)))
    }

    /// Positions that are not packed are numbered from 0, in the order that they were made.
    #[inline]
    pub fn serial(self) -> usize {
        narrow(self.0 as u64 >> 32 & (MOST_POSITIONS - 1))
    }

    #[inline]
    pub(super) fn record_offset(self) -> u32 {
        low_half(self.0 as u64)
    }

    /// A number that no other position has, and that is small for an early record or a short heap.
    #[inline]
    pub(super) fn compact(self) -> u64 {
        if self.0 & IS_RECORD != 0 {
            return 2 * self.serial() as u64;
        }
        let prefix = self.0 as u64 >> PAYLOAD_BITS;
        let payload = self.0 as u64 & ((1 << PAYLOAD_BITS) - 1);
        if prefix < 32 {
            payload << 6 | prefix << 1 | 1
        } else {
            self.0 as u64 | 1 << 63
        }
    }

    #[inline]
    pub(super) fn from_entry(entry: u64, kind: u32) -> Position {
        let shape = if holds_positions(kind) {
            Word::from(!kind)
        } else {
            0
        };
        Position(entry as Word | shape << SHAPE_SHIFT | IS_RECORD)
    }

    /// The kind of a record that holds positions. It is read from the word, because the record is seldom in the cache.
    #[inline]
    pub(super) fn compound_kind(self) -> u32 {
        !narrow::<u32>(self.0 >> SHAPE_SHIFT & 3)
    }

    #[inline]
    pub fn is_options(self) -> bool {
        self.compound_kind() == OPTIONS
    }

    #[inline]
    pub fn is_sum(self) -> bool {
        self.compound_kind() == SUM
    }
}
