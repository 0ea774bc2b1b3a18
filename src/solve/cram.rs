//! The rules of Cram on a board that fits in one word: the free cells, row by row from the lowest bit.
//!
//! A domino lies within one connected part of the free cells. A part is the same game wherever it lies, and when it is
//! reflected.

use super::parts::{Cells, Ruleset, each_cell};
use crate::value::Word;

const ROWS: u32 = 8;
const COLUMNS: u32 = 16;
const FIRST_ROW: Cells = (1 << COLUMNS) - 1;
const FIRST_COLUMN: Cells = Cells::MAX / FIRST_ROW;
const LAST_COLUMN: Cells = FIRST_COLUMN << (COLUMNS - 1);

#[derive(Default)]
pub struct Cram;

fn in_corner(part: Cells) -> Cells {
    let used_columns = [4, 2, 1]
        .iter()
        .fold(part, |rows, half| rows | rows >> (half * COLUMNS))
        & FIRST_ROW;
    let empty_rows = part.trailing_zeros() / COLUMNS;
    part >> (empty_rows * COLUMNS + used_columns.trailing_zeros())
}

fn upside_down(part: Cells) -> Cells {
    const LOW_BYTES: Cells = FIRST_COLUMN * 0xff;
    let reversed = part.swap_bytes();
    (reversed & LOW_BYTES) << 8 | (reversed >> 8) & LOW_BYTES
}

/// The first cells of the dominoes that can lie, and of those that can stand.
fn dominoes(cells: Cells) -> [Cells; 2] {
    [cells & !LAST_COLUMN & cells >> 1, cells & cells >> COLUMNS]
}

impl Cram {
    /// The bit for each row and column, if they all fit one way round or the other.
    pub fn placed(squares: &[[Word; 2]]) -> Option<Vec<Cells>> {
        let least = [0, 1].map(|axis| squares.iter().map(|at| at[axis]).min().unwrap_or(0));
        let placed = |across: usize| -> Option<Vec<Cells>> {
            let bit = |at: &[Word; 2]| {
                let [row, column] = [1 - across, across].map(|axis| at[axis].abs_diff(least[axis]));
                let fits = row < u64::from(ROWS) && column < u64::from(COLUMNS);
                fits.then(|| 1u128 << (row * u64::from(COLUMNS) + column))
            };
            squares.iter().map(bit).collect()
        };
        placed(1).or_else(|| placed(0))
    }
}

impl Ruleset for Cram {
    fn options(&self, cells: Cells) -> impl Iterator<Item = Cells> {
        const LYING: Cells = 0b11;
        const STANDING: Cells = 1 | 1 << COLUMNS;
        let [lying, standing] = dominoes(cells);
        let lying = each_cell(lying).map(move |cell| cells ^ LYING << cell);
        lying.chain(each_cell(standing).map(move |cell| cells ^ STANDING << cell))
    }

    fn first_part(&self, cells: Cells) -> Cells {
        let mut part = cells & cells.wrapping_neg();
        loop {
            let sideways = (part & !LAST_COLUMN) << 1 | (part & !FIRST_COLUMN) >> 1;
            let wider = (part | sideways | part << COLUMNS | part >> COLUMNS) & cells;
            if wider == part {
                return part;
            }
            part = wider;
        }
    }

    fn playable(&self, cells: Cells) -> Cells {
        let [lying, standing] = dominoes(cells);
        lying | lying << 1 | standing | standing << COLUMNS
    }

    /// The least of the four reflections.
    fn shape(&self, part: Cells) -> Cells {
        let turned = part.reverse_bits();
        let upright = in_corner(part).min(in_corner(upside_down(turned)));
        upright.min(in_corner(turned).min(in_corner(upside_down(part))))
    }

    /// Two or three cells have room for just one domino.
    fn value_by_formula(&self, part: Cells) -> Option<u8> {
        let count = part.count_ones();
        (count <= 3).then_some(u8::from(count >= 2))
    }

    fn difficulty(&self, part: Cells) -> u32 {
        let [lying, standing] = dominoes(part);
        part.count_ones() + lying.count_ones() + standing.count_ones()
    }
}
