//! Cram on a board that fits in one word, under the sum theorem.
//!
//! A domino lies within one connected part of the free cells, so a position is the sum of its parts. A part has the
//! same value wherever it lies and when it is reflected, so each shape is solved once.

use rustc_hash::FxHashMap;

use crate::base::width::narrow;
use crate::base::{Fallible, Meter, cost};
use crate::value::Word;

/// The free cells, row by row from the lowest bit.
pub type Board = u128;

const ROWS: u32 = 8;
const COLUMNS: u32 = 16;
const FIRST_ROW: Board = (1 << COLUMNS) - 1;
const FIRST_COLUMN: Board = Board::MAX / FIRST_ROW;
const LAST_COLUMN: Board = FIRST_COLUMN << (COLUMNS - 1);

#[derive(Default)]
pub struct CramTable {
    /// By the shape, as two halves: a `u128` would be padded to twice the size.
    values: FxHashMap<[u64; 2], u8>,
}

/// The connected part that holds the first free cell.
fn first_part(board: Board) -> Board {
    let mut part = board & board.wrapping_neg();
    loop {
        let sideways = (part & !LAST_COLUMN) << 1 | (part & !FIRST_COLUMN) >> 1;
        let wider = (part | sideways | part << COLUMNS | part >> COLUMNS) & board;
        if wider == part {
            return part;
        }
        part = wider;
    }
}

fn in_corner(part: Board) -> Board {
    let used_columns = [4, 2, 1]
        .iter()
        .fold(part, |rows, half| rows | rows >> (half * COLUMNS))
        & FIRST_ROW;
    let empty_rows = part.trailing_zeros() / COLUMNS;
    part >> (empty_rows * COLUMNS + used_columns.trailing_zeros())
}

fn upside_down(part: Board) -> Board {
    const LOW_BYTES: Board = FIRST_COLUMN * 0xff;
    let reversed = part.swap_bytes();
    (reversed & LOW_BYTES) << 8 | (reversed >> 8) & LOW_BYTES
}

/// The least of a part's four reflections.
fn shape(part: Board) -> Board {
    let turned = part.reverse_bits();
    [part, turned, upside_down(part), upside_down(turned)]
        .map(in_corner)
        .into_iter()
        .fold(Board::MAX, Board::min)
}

impl CramTable {
    /// The board of these rows and columns, if it fits one way round or the other.
    pub fn board(cells: &[[Word; 2]]) -> Option<Board> {
        let least = [0, 1].map(|axis| cells.iter().map(|cell| cell[axis]).min().unwrap_or(0));
        let placed = |across: usize| {
            cells.iter().try_fold(0, |board: Board, cell| {
                let [row, column] = [1 - across, across].map(|axis| cell[axis] - least[axis]);
                let fits = row < ROWS.into() && column < COLUMNS.into();
                fits.then(|| board | 1 << (row * Word::from(COLUMNS) + column))
            })
        };
        placed(1).or_else(|| placed(0))
    }

    pub fn value(&mut self, mut board: Board, meter: &mut Meter) -> Fallible<u8> {
        let mut sum = 0;
        while board != 0 {
            let part = first_part(board);
            board ^= part;
            sum ^= match part.count_ones() {
                1 => 0,
                2 | 3 => 1,
                _ => self.value_of_shape(shape(part), meter)?,
            };
        }
        Ok(sum)
    }

    fn value_of_shape(&mut self, shape: Board, meter: &mut Meter) -> Fallible<u8> {
        #[expect(clippy::cast_possible_truncation, reason = "both halves are kept")]
        let key = [shape as u64, (shape >> u64::BITS) as u64];
        if let Some(&value) = self.values.get(&key) {
            return Ok(value);
        }
        // There are fewer than 256 moves, so every value is a byte.
        let mut is_reached = [false; 256];
        let lying = shape & !LAST_COLUMN & shape >> 1;
        let standing = shape & shape >> COLUMNS;
        for (mut first_cells, to_second_cell) in [(lying, 1), (standing, COLUMNS)] {
            meter.spend(cost::CRAM_MOVE * u64::from(first_cells.count_ones()))?;
            while first_cells != 0 {
                let cell = first_cells & first_cells.wrapping_neg();
                first_cells ^= cell;
                is_reached
                    [usize::from(self.value(shape ^ cell ^ cell << to_second_cell, meter)?)] = true;
            }
        }
        let reached = is_reached.iter().take_while(|&&is_reached| is_reached);
        let value: u8 = narrow(reached.count());
        meter.before_insert(
            self.values.len(),
            self.values.capacity(),
            size_of::<([u64; 2], u8)>(),
        )?;
        self.values.insert(key, value);
        Ok(value)
    }
}
