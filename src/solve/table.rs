//! Remembered values: arrays for small numbers and for interned positions, a hash map for the rest.

use rustc_hash::FxHashMap;

use crate::base::width::{narrow, room};
use crate::base::{Fallible, Meter, cost};
use crate::value::{GameId, Packed, Position, Word};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Entry {
    Unknown,
    OnPath,
    Value(u64),
}

/// Cells hold these marks, or a value plus `Grid::BIAS`.
const UNKNOWN: u32 = 0;
const ON_PATH: u32 = 1;
/// A grid may always have this many cells; a larger one must be well filled.
const FREE_CELL_BITS: u32 = 23;

#[derive(Default)]
pub struct ValueTable {
    by_serial: Vec<u32>,
    by_game: Vec<Grid>,
    /// Positions that have no cell, and values that fit in none.
    elsewhere: FxHashMap<Position, Entry>,
}

/// The cells of one game, for the arguments below a power of two in each place.
#[derive(Default)]
pub struct Grid {
    pub cells: Vec<u32>,
    pub widths: [u32; Packed::MOST],
    stored: u64,
}

impl Grid {
    pub const BIAS: u32 = 2;

    /// The value at an index, if there is such a cell and it is solved.
    #[inline(always)]
    pub fn value_in(cells: &[u32], index: Word) -> Option<u64> {
        let cell = cells.get(usize::try_from(index).ok()?)?;
        cell.checked_sub(Grid::BIAS).map(u64::from)
    }

    #[inline]
    fn index(&self, packed: &Packed) -> Option<usize> {
        let (mut index, mut excess) = (0_u64, 0);
        for (&number, &width) in packed.numbers.iter().zip(&self.widths) {
            index = index << width | number as u64;
            excess |= number >> width;
        }
        self.if_cell(index).filter(|_| excess == 0)
    }

    /// An index is built in 64 bits, since the numbers of a position may be far beyond the grid.
    #[inline(always)]
    fn if_cell(&self, index: u64) -> Option<usize> {
        (index < self.cells.len() as u64).then(|| narrow(index))
    }

    /// The same entries, laid out for greater widths.
    fn widened(&self, widths: [u32; Packed::MOST]) -> Vec<u32> {
        let mut cells = vec![UNKNOWN; 1 << widths.iter().sum::<u32>()];
        // The first argument is the highest part of an index, so its width moves nothing.
        if widths[1..] == self.widths[1..] {
            cells[..self.cells.len()].copy_from_slice(&self.cells);
            return cells;
        }
        for (mut old, &cell) in self.cells.iter().enumerate() {
            if cell == UNKNOWN {
                continue;
            }
            let (mut new, mut shift) = (0, 0);
            for (old_width, width) in self.widths.iter().zip(widths).rev() {
                new |= (old & ((1 << old_width) - 1)) << shift;
                old >>= old_width;
                shift += width;
            }
            cells[new] = cell;
        }
        cells
    }

    fn grow_to_hold(&mut self, packed: &Packed, meter: &mut Meter) -> Fallible<()> {
        let needed = |place: usize| {
            self.widths[place].max(Word::BITS - packed.numbers[place].leading_zeros())
        };
        let widths: [u32; Packed::MOST] = std::array::from_fn(needed);
        let bits: u32 = widths.iter().sum();
        if bits > FREE_CELL_BITS.max((16 * self.stored + 1).ilog2()) {
            return Ok(());
        }
        meter.spend(1 << bits)?;
        meter.claim(room((size_of::<u32>() as u64) << bits)?)?;
        let cells = self.widened(widths);
        meter.discard(std::mem::replace(&mut self.cells, cells));
        self.widths = widths;
        Ok(())
    }
}

impl ValueTable {
    pub fn grid(&self, game: GameId) -> Option<&Grid> {
        self.by_game.get(game.0 as usize)
    }

    /// Those of a game's grid, if it has one.
    #[inline]
    pub fn cells(&self, game: GameId) -> &[u32] {
        self.grid(game).map_or(&[], |grid| &grid.cells)
    }

    /// The grid and the index in it, if a packed position has a cell. The commonest shapes need no unpacking.
    #[inline(always)]
    fn place_in_grid(&self, position: Position) -> Option<(usize, usize)> {
        if let Some((game, heap)) = position.as_one_number() {
            let has_cell = heap < self.grid(game)?.cells.len();
            return has_cell.then_some((game.0 as usize, heap));
        }
        if let Some((game, row, column)) = position.as_two_numbers() {
            let grid = self.grid(game)?;
            let index = grid.if_cell(((row as u64) << grid.widths[1]) | column as u64)?;
            let has_cell = column >> grid.widths[1] == 0;
            return has_cell.then_some((game.0 as usize, index));
        }
        self.place_of_any(position)
    }

    fn place_of_any(&self, position: Position) -> Option<(usize, usize)> {
        let packed = position.unpack()?;
        let index = self.grid(packed.game)?.index(&packed)?;
        Some((packed.game.0 as usize, index))
    }

    #[inline(always)]
    pub fn get(&self, position: Position) -> Entry {
        let cell = if position.is_packed() {
            let place = self.place_in_grid(position);
            place.map(|(game, index)| self.by_game[game].cells[index])
        } else {
            self.by_serial.get(position.serial()).copied()
        };
        match cell.unwrap_or(UNKNOWN) {
            UNKNOWN if self.elsewhere.is_empty() => Entry::Unknown,
            UNKNOWN => self
                .elsewhere
                .get(&position)
                .copied()
                .unwrap_or(Entry::Unknown),
            ON_PATH => Entry::OnPath,
            cell => Entry::Value(u64::from(cell - Grid::BIAS)),
        }
    }

    #[inline(always)]
    pub fn value(&self, position: Position) -> Option<u64> {
        if let Entry::Value(value) = self.get(position) {
            Some(value)
        } else {
            None
        }
    }

    /// The value of a game's one number, if it is solved and in the grid.
    #[inline]
    pub fn value_of_heap(&self, game: GameId, heap: Word) -> Option<u64> {
        Grid::value_in(&self.grid(game)?.cells, heap)
    }

    #[inline(always)]
    fn cell(&mut self, position: Position) -> Option<&mut u32> {
        if !position.is_packed() {
            return self.by_serial.get_mut(position.serial());
        }
        let (game, index) = self.place_in_grid(position)?;
        Some(&mut self.by_game[game].cells[index])
    }

    /// Counts a new position, and gives it a cell unless that would leave its grid too empty.
    #[inline(always)]
    fn admit(&mut self, position: Position, meter: &mut Meter) -> Fallible<()> {
        match self.place_in_grid(position) {
            Some((game, _)) => self.by_game[game].stored += 1,
            None => self.make_cell(position, meter)?,
        }
        Ok(())
    }

    fn make_cell(&mut self, position: Position, meter: &mut Meter) -> Fallible<()> {
        let Some(packed) = position.unpack() else {
            let missing = (position.serial() + 1)
                .next_multiple_of(256)
                .saturating_sub(self.by_serial.len());
            meter.reserve(&mut self.by_serial, missing)?;
            self.by_serial
                .resize(self.by_serial.len() + missing, UNKNOWN);
            return Ok(());
        };
        let game = packed.game.0 as usize;
        self.by_game
            .resize_with(self.by_game.len().max(game + 1), Grid::default);
        let grid = &mut self.by_game[game];
        grid.stored += 1;
        grid.grow_to_hold(&packed, meter)
    }

    #[inline(always)]
    pub fn set(&mut self, position: Position, entry: Entry, meter: &mut Meter) -> Fallible<()> {
        let encoded = match entry {
            Entry::Unknown => Some(UNKNOWN),
            Entry::OnPath => self.admit(position, meter).map(|()| Some(ON_PATH))?,
            Entry::Value(value) => u32::try_from(value + u64::from(Grid::BIAS)).ok(),
        };
        if !self.elsewhere.is_empty() || encoded.is_none() {
            self.forget(position);
        }
        if let (Some(cell), Some(encoded)) = (self.cell(position), encoded) {
            *cell = encoded;
            return Ok(());
        }
        self.set_elsewhere(position, entry, meter)
    }

    fn set_elsewhere(
        &mut self,
        position: Position,
        entry: Entry,
        meter: &mut Meter,
    ) -> Fallible<()> {
        meter.spend(cost::HASH_INSERT)?;
        meter.before_insert(
            self.elsewhere.len(),
            self.elsewhere.capacity(),
            size_of::<(Position, Entry)>(),
        )?;
        self.elsewhere.insert(position, entry);
        Ok(())
    }

    #[inline]
    pub fn forget(&mut self, position: Position) {
        if let Some(cell) = self.cell(position) {
            *cell = UNKNOWN;
        }
        if !self.elsewhere.is_empty() {
            self.elsewhere.remove(&position);
        }
    }
}
