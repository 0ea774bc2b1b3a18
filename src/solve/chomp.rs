//! The values of all the Chomp positions inside one shape.
//!
//! Positions are ranked in lexicographic order, so an option always comes before its position. The bites in one
//! row are the bite of its last cell, and the bites in that row of the position that this leaves. So the values
//! that a row offers form a set that is already known.

use crate::base::width::{index, narrow, room};
use crate::base::{Fallible, Limit, Meter, cost};

/// Beyond this many cells, a value may not fit in a byte.
const MOST_CELLS: i64 = 256;

pub struct ChompTable {
    shape: Vec<usize>,
    /// `below[row][length]`: the ways to fill the rows from `row` on, with that row shorter than `length`.
    below: Vec<Vec<usize>>,
    values: Vec<u8>,
}

impl ChompTable {
    pub fn suits(rows: &[i64]) -> bool {
        rows.iter()
            .try_fold(0_i64, |cells, &row| cells.checked_add(row))
            .is_some_and(|cells| cells <= MOST_CELLS)
    }

    /// `rows` suit the table, are positive and do not increase.
    pub fn solve(rows: &[i64], meter: &mut Meter) -> Fallible<ChompTable> {
        let shape: Vec<usize> = rows.iter().map(|&row| narrow(row)).collect();
        let mut below: Vec<Vec<usize>> = vec![Vec::new(); shape.len()];
        for row in (0..shape.len()).rev() {
            let mut counts = vec![0_usize];
            for length in 0..=shape[row] {
                let ways = below
                    .get(row + 1)
                    .map_or(1, |next| next[length.min(shape[row + 1]) + 1]);
                counts.push(counts[length].saturating_add(ways));
            }
            below[row] = counts;
        }
        let mut table = ChompTable {
            shape,
            below,
            values: Vec::new(),
        };
        let positions = table.below[0][table.shape[0] + 1];
        let work = (positions as u64)
            .saturating_mul(cost::CHOMP_POSITION + cost::CHOMP_ROW * rows.len() as u64);
        // The count saturates, so it may stand at the largest `usize`.
        if positions as u64 >= u64::from(u32::MAX) {
            return Err(Limit::Memory.into());
        } else if work > meter.work_left() {
            return Err(Limit::Effort.into());
        }
        meter.reserve(&mut table.values, positions)?;
        // Values are far below the number of cells, so narrow sets are tried first.
        let cells: usize = table.shape.iter().sum();
        let mut is_filled = cells <= 64 && table.fill::<1>(meter)?;
        is_filled = is_filled || table.fill::<2>(meter)?;
        is_filled = is_filled || table.fill::<4>(meter)?;
        assert!(is_filled, "a value is less than the number of cells");
        Ok(table)
    }

    /// The fillings from `row` on that a bite in that row can leave. They come first in the order.
    fn shorter_fillings(&self, row: usize) -> usize {
        self.below[row][self.shape[row]]
    }

    /// `None` if the position does not fit in the shape.
    pub fn value(&self, rows: &[i64]) -> Option<u64> {
        if rows.len() > self.shape.len() {
            return None;
        }
        let mut rank = 0;
        for (row, &length) in rows.iter().enumerate() {
            let length = index(length).filter(|&length| length <= self.shape[row])?;
            rank += self.below[row][length];
        }
        Some(self.values[rank].into())
    }

    pub fn discard(self, meter: &mut Meter) {
        meter.discard(self.values);
    }

    /// False if some value does not fit in a set of `WORDS` words.
    fn fill<const WORDS: usize>(&mut self, meter: &mut Meter) -> Fallible<bool> {
        let sets: u64 = (0..self.shape.len())
            .map(|row| self.shorter_fillings(row) as u64)
            .sum();
        let bytes = room(sets * size_of::<[u64; WORDS]>() as u64)?;
        meter.claim(bytes)?;
        let fits = self.sweep::<WORDS>(meter);
        meter.release(bytes);
        fits
    }

    fn sweep<const WORDS: usize>(&mut self, meter: &mut Meter) -> Fallible<bool> {
        let height = self.shape.len();
        // For each row, by the rank of the rows from it on: the position's value and those of its bites in that
        // row. The rows above are the current ones, so entries are overwritten when those change.
        let mut offered: Vec<Vec<[u64; WORDS]>> = (0..height)
            .map(|row| vec![[0; WORDS]; self.shorter_fillings(row)])
            .collect();

        let mut rows = vec![0; height];
        let mut ranks = vec![0; height];
        let mut bites = vec![[0; WORDS]; height];
        self.values.clear();
        self.values.push(0);
        while let Some(row) = (0..height)
            .rfind(|&row| rows[row] < self.shape[row] && (row == 0 || rows[row] < rows[row - 1]))
        {
            meter.spend(cost::CHOMP_POSITION + cost::CHOMP_ROW * height as u64)?;
            rows[row] += 1;
            rows[row + 1..].fill(0);
            let mut rank = 0;
            let mut step = 0;
            let mut length_below = 0;
            let mut reached = [0; WORDS];
            for row in (0..=row).rev() {
                let length = rows[row];
                let below = &self.below[row];
                rank += below[length];
                // The bite also shortens the rows below that are as long.
                step = below[length] - below[length - 1]
                    + if length == length_below { step } else { 0 };
                ranks[row] = rank;
                bites[row] = offered[row][rank - step];
                length_below = length;
                for word in 0..WORDS {
                    reached[word] |= bites[row][word];
                }
            }
            let Some(word) = reached.iter().position(|&word| word != u64::MAX) else {
                return Ok(false);
            };
            let bit = reached[word].trailing_ones() as usize;
            self.values.push(narrow(64 * word + bit));
            let mut own = [0; WORDS];
            for (at, own_word) in own.iter_mut().enumerate() {
                *own_word = u64::from(at == word) << bit;
            }
            for above in 0..=row {
                if let Some(entry) = offered[above].get_mut(ranks[above]) {
                    for at in 0..WORDS {
                        entry[at] = bites[above][at] | own[at];
                    }
                }
            }
            if let Some(next) = offered.get_mut(row + 1) {
                next[0] = own;
            }
        }
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::base::Limits;

    fn by_definition(rows: &[i64], solved: &mut HashMap<Vec<i64>, u64>) -> u64 {
        if let Some(&value) = solved.get(rows) {
            return value;
        }
        let cells = (0..rows.len())
            .flat_map(|row| (0..rows[row]).map(move |column| (row, column)))
            .skip(1);
        let bitten = |(row, column): (usize, i64)| -> Vec<i64> {
            let lengths = rows
                .iter()
                .enumerate()
                .map(|(at, &length)| if at < row { length } else { length.min(column) });
            lengths.filter(|&length| length > 0).collect()
        };
        let values: Vec<u64> = cells
            .map(|cell| by_definition(&bitten(cell), solved))
            .collect();
        *solved
            .entry(rows.to_vec())
            .or_insert((0..).find(|value| !values.contains(value)).unwrap())
    }

    #[test]
    fn every_position_in_a_shape_has_its_plain_value() {
        // The long ones have values beyond 64 and 128, which need the wider sets.
        for shape in [
            &[1][..],
            &[7; 6],
            &[9, 7, 7, 3, 1, 1],
            &[1; 70],
            &[64],
            &[90, 8],
            &[200, 3, 1],
            &[256],
        ] {
            let table = ChompTable::solve(shape, &mut Meter::new(&Limits::default())).unwrap();
            let mut solved = HashMap::new();
            by_definition(shape, &mut solved);
            for (rows, &value) in solved.iter() {
                assert_eq!(table.value(rows), Some(value), "{rows:?}");
            }
            assert_eq!(
                [
                    table.value(&[shape[0] + 1]),
                    table.value(&[(1 << 32) + 1]),
                    table.value(&vec![1; shape.len() + 1])
                ],
                [None; 3]
            );
        }
    }
}
