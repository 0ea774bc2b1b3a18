//! The values of the options that lie along a line, kept from one position to the next.
//!
//! The options of `t(a - k, b) for k in 1..a` are those of the neighbour `t(a - 1, b)`, and that neighbour. So each
//! line keeps the set of the values in a window of it, and only the difference is read when the window moves. The mex
//! is taken of the union of the windows. That is still the mex rule on every option.

use std::cell::Cell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::table::ValueTable;
use super::value_set::{BLOCK_BITS, Block, ValueSet};
use crate::base::width::{narrow, saturated};
use crate::base::{Fallible, Meter, cost};
use crate::value::{Position, Word};

/// A set holds no value from here up, so that it stays small.
const VALUE_BOUND: u64 = 1 << 26;
/// A mex that passes this many blocks starts next time from where its windows were full.
const MANY_BLOCKS: usize = 16;

/// The positions `origin + t * step`, as packed words, as one rule sees them in one table of values.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct LineKey {
    pub owner: usize,
    pub origin: Word,
    pub step: Word,
}

#[derive(Default)]
struct LineWindow {
    key: LineKey,
    /// The window that was wanted after this one, last time. A sweep repeats itself, so it spares most look-ups.
    successor: usize,
    places: Range<Word>,
    values: ValueSet,
    /// How often each value occurs. Only a window that has had to shrink keeps count.
    counts: Option<Vec<u32>>,
    is_in_use: bool,
    /// It goes up whenever the window may have lost a value.
    losses: u64,
    /// Of the latest long union that began with this window.
    floor: Option<Box<Floor>>,
}

/// The first `blocks` blocks of the union of these windows are full, for as long as their losses have this sum.
struct Floor {
    windows: Vec<usize>,
    losses: u64,
    blocks: usize,
}

#[derive(Default)]
pub struct Lines {
    index: FxHashMap<LineKey, usize>,
    windows: Vec<LineWindow>,
    /// The windows that hold options of the positions being expanded, one position after another.
    in_use: Vec<usize>,
    loose_values: Vec<usize>,
}

impl LineWindow {
    #[inline(always)]
    fn add(&mut self, value: usize, meter: &mut Meter) -> Fallible<()> {
        if let Some(counts) = &mut self.counts {
            if counts.len() <= value {
                meter.reserve(counts, value + 1 - counts.len())?;
                counts.resize(value + 1, 0);
            }
            counts[value] += 1;
        }
        self.values.insert(value, meter)
    }

    fn remove(&mut self, value: usize) {
        let Some(counts) = &mut self.counts else {
            return;
        };
        counts[value] -= 1;
        if counts[value] == 0 {
            self.values.remove(value);
        }
    }

    /// Empties the window, and puts it at `place`. One that has had to shrink keeps count from then on.
    fn restart(&mut self, place: Word, must_shrink: bool) {
        match &mut self.counts {
            Some(counts) => counts.clear(),
            None if must_shrink && !self.places.is_empty() => self.counts = Some(Vec::new()),
            None => {}
        }
        self.losses += 1;
        self.values.clear();
        self.places = place..place;
    }

    /// It stops growing at a position that is not solved, and so may end as only a part of `wanted`.
    #[inline(always)]
    fn move_to(
        &mut self,
        wanted: Range<Word>,
        value_at: impl Fn(Word) -> Option<usize>,
        meter: &mut Meter,
    ) -> Fallible<()> {
        let is_one_longer = wanted == (self.places.start..self.places.end + 1);
        if !is_one_longer {
            return self.move_far(wanted, value_at, meter);
        }
        meter.spend(cost::LINE + cost::LINE_STEP)?;
        if let Some(value) = value_at(self.places.end) {
            self.add(value, meter)?;
            self.places = wanted;
        }
        Ok(())
    }

    #[inline(never)]
    fn move_far(
        &mut self,
        wanted: Range<Word>,
        value_at: impl Fn(Word) -> Option<usize>,
        meter: &mut Meter,
    ) -> Fallible<()> {
        let must_shrink = self.places.start < wanted.start || wanted.end < self.places.end;
        let distance =
            self.places.start.abs_diff(wanted.start) + self.places.end.abs_diff(wanted.end);
        let length = wanted.end.abs_diff(wanted.start);
        meter.spend(cost::LINE + cost::LINE_STEP * distance.min(length))?;
        self.losses += u64::from(must_shrink);
        if distance >= length || must_shrink && self.counts.is_none() {
            self.restart(wanted.start, must_shrink);
        }
        while self.places.end < wanted.end
            && let Some(value) = value_at(self.places.end)
        {
            self.add(value, meter)?;
            self.places.end += 1;
        }
        while self.places.start > wanted.start
            && let Some(value) = value_at(self.places.start - 1)
        {
            self.add(value, meter)?;
            self.places.start -= 1;
        }
        let dropped = (self.places.start..wanted.start).chain(wanted.end..self.places.end);
        for value in dropped.filter_map(value_at) {
            self.remove(value);
        }
        self.places = self.places.start.max(wanted.start)..self.places.end.min(wanted.end);
        Ok(())
    }
}

impl Lines {
    /// The windows that are taken from now on belong to one position, until `release` is given this mark.
    pub fn mark(&self) -> usize {
        self.in_use.len()
    }

    pub fn release(&mut self, mark: usize) {
        for window in self.in_use.drain(mark..) {
            self.windows[window].is_in_use = false;
        }
    }

    #[cold]
    fn new_window(&mut self, key: LineKey, meter: &mut Meter) -> Fallible<usize> {
        let entry_bytes = size_of::<(LineKey, usize)>();
        meter.before_insert(self.index.len(), self.index.capacity(), entry_bytes)?;
        let index = self.windows.len();
        let window = LineWindow {
            key,
            ..LineWindow::default()
        };
        meter.push(&mut self.windows, window)?;
        self.index.insert(key, index);
        Ok(index)
    }

    /// `previous` is the window that the same rule had last.
    #[inline]
    fn window(&mut self, key: LineKey, previous: usize, meter: &mut Meter) -> Fallible<usize> {
        if let Some(window) = self.windows.get(previous) {
            if window.key == key {
                return Ok(previous);
            } else if self.windows[window.successor].key == key {
                return Ok(window.successor);
            }
        }
        let index = match self.index.get(&key) {
            Some(&index) => index,
            None => self.new_window(key, meter)?,
        };
        if let Some(window) = self.windows.get_mut(previous) {
            window.successor = index;
        }
        Ok(index)
    }

    /// Takes a run of these places of a line as options, and returns it. Those that are not solved cut it short.
    #[inline]
    pub fn take(
        &mut self,
        key: LineKey,
        places: Range<Word>,
        latest_window: &Cell<usize>,
        table: &ValueTable,
        meter: &mut Meter,
    ) -> Fallible<Range<Word>> {
        let index = self.window(key, latest_window.get(), meter)?;
        latest_window.set(index);
        let value_at = |place: Word| {
            let value = table.value(Position(
                key.origin.wrapping_add(place.wrapping_mul(key.step)),
            ))?;
            (value < VALUE_BOUND).then(|| narrow::<usize>(value))
        };
        let window = &mut self.windows[index];
        if window.is_in_use {
            return Ok(places.start..places.start);
        }
        window.move_to(places, value_at, meter)?;
        if !window.places.is_empty() {
            window.is_in_use = true;
            self.in_use.push(index);
        }
        Ok(window.places.clone())
    }

    /// The distinct values of each window that was taken since `mark`.
    pub fn values(&self, mark: usize) -> impl Iterator<Item = u64> + '_ {
        self.in_use[mark..]
            .iter()
            .flat_map(|&window| self.windows[window].values.members())
    }

    #[inline(always)]
    fn union(&self, mark: usize, block: usize) -> Block {
        let mut union = Block::default();
        for &window in &self.in_use[mark..] {
            union.unite(self.windows[window].values.block(block));
        }
        union
    }

    /// A number of blocks that the windows since `mark` fill between them, though none may fill them alone.
    #[cold]
    fn filled_blocks(&mut self, mark: usize) -> usize {
        let windows = &self.in_use[mark..];
        let &[first, _, ..] = windows else {
            return 0;
        };
        let losses: u64 = windows.iter().map(|&each| self.windows[each].losses).sum();
        match self.windows[first].floor.take() {
            Some(mut floor) if floor.windows == windows && floor.losses == losses => {
                while self.union(mark, floor.blocks).first_missing().is_none() {
                    floor.blocks += 1;
                }
                self.windows[first].floor.insert(floor).blocks
            }
            _ => {
                let floor = Floor {
                    windows: windows.to_vec(),
                    losses,
                    blocks: 0,
                };
                self.windows[first].floor.insert(Box::new(floor)).blocks
            }
        }
    }

    /// The mex of those values, and of some others.
    pub fn mex(&mut self, mark: usize, others: impl Iterator<Item = u64>) -> u64 {
        self.loose_values.clear();
        self.loose_values.extend(others.map(saturated));
        self.loose_values.sort_unstable();
        let (mut index, mut next_loose, mut blocks_read) = (0, 0, 0);
        loop {
            let mut union = self.union(mark, index);
            while let Some(&value) = self.loose_values.get(next_loose)
                && value / BLOCK_BITS <= index
            {
                if value / BLOCK_BITS == index {
                    union.insert(value % BLOCK_BITS);
                }
                next_loose += 1;
            }
            if let Some(offset) = union.first_missing() {
                return (index * BLOCK_BITS + offset) as u64;
            }
            index += 1;
            blocks_read += 1;
            if blocks_read == MANY_BLOCKS {
                index = index.max(self.filled_blocks(mark));
            }
            for &window in &self.in_use[mark..] {
                index = self.windows[window].values.skip_full_blocks(index);
            }
        }
    }
}
