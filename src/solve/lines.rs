//! The values of the options that lie along a line, kept from one position to the next.
//!
//! The options of `t(a - k, b) for k in 1..a` are those of the neighbour `t(a - 1, b)`, and that neighbour. So each
//! line keeps the set of the values in a window of it, and only the difference is read when the window moves. The mex
//! is taken of the union of the windows. That is still the mex rule on every option.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::table::ValueTable;
use super::value_set::ValueSet;
use crate::base::{Fallible, Meter, cost};
use crate::value::{Position, Word};

/// A set holds no value from here up, so that it stays small.
const VALUE_BOUND: u64 = 1 << 26;

/// The positions `origin + t * step`, as packed words, as one rule sees them in one table of values.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LineKey {
    pub owner: usize,
    pub origin: Word,
    pub step: Word,
}

#[derive(Default)]
struct LineWindow {
    places: Range<Word>,
    values: ValueSet,
    /// How often each value occurs. Only a window that has had to shrink keeps count.
    counts: Option<Vec<u32>>,
    is_in_use: bool,
}

#[derive(Default)]
pub struct Lines {
    index: FxHashMap<LineKey, usize>,
    windows: Vec<LineWindow>,
    /// The windows that hold options of the positions being expanded, one position after another.
    in_use: Vec<usize>,
    loose_values: Vec<u64>,
}

impl LineWindow {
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

    /// False if it met a position that is not solved. It is then a true window still, but a shorter one.
    fn move_to(
        &mut self,
        wanted: Range<Word>,
        value_at: impl Fn(Word) -> Option<usize>,
        meter: &mut Meter,
    ) -> Fallible<bool> {
        let must_shrink = self.places.start < wanted.start || wanted.end < self.places.end;
        let distance =
            self.places.start.abs_diff(wanted.start) + self.places.end.abs_diff(wanted.end);
        let length = wanted.end.abs_diff(wanted.start);
        meter.spend(cost::LINE + cost::LINE_STEP * distance.min(length))?;
        if distance >= length || must_shrink && self.counts.is_none() {
            let keeps_count = self.counts.is_some() || must_shrink && !self.places.is_empty();
            self.counts.get_or_insert_default().clear();
            self.counts = self.counts.take().filter(|_| keeps_count);
            self.values.clear();
            self.places = wanted.start..wanted.start;
        }
        while self.places.end < wanted.end {
            let Some(value) = value_at(self.places.end) else {
                return Ok(false);
            };
            self.add(value, meter)?;
            self.places.end += 1;
        }
        while self.places.start > wanted.start {
            let Some(value) = value_at(self.places.start - 1) else {
                return Ok(false);
            };
            self.add(value, meter)?;
            self.places.start -= 1;
        }
        let dropped = (self.places.start..wanted.start).chain(wanted.end..self.places.end);
        dropped
            .filter_map(value_at)
            .for_each(|value| self.remove(value));
        self.places = wanted;
        Ok(true)
    }
}

impl Lines {
    /// The windows that are taken from now on belong to one position, until `release` is given this mark.
    pub fn mark(&self) -> usize {
        self.in_use.len()
    }

    pub fn release(&mut self, mark: usize) {
        self.in_use
            .drain(mark..)
            .for_each(|window| self.windows[window].is_in_use = false);
    }

    /// Takes these places of a line as options. False if that cannot be done, as when one is not solved.
    pub fn take(
        &mut self,
        key: LineKey,
        places: Range<Word>,
        table: &ValueTable,
        meter: &mut Meter,
    ) -> Fallible<bool> {
        let index = match self.index.get(&key) {
            Some(&index) => index,
            None => {
                meter.before_insert(
                    self.index.len(),
                    self.index.capacity(),
                    size_of::<(LineKey, usize)>(),
                )?;
                meter.push(&mut self.windows, LineWindow::default())?;
                *self.index.entry(key).or_insert(self.windows.len() - 1)
            }
        };
        let value_at = |place: Word| {
            let value = table.value(Position(
                key.origin.wrapping_add(place.wrapping_mul(key.step)),
            ))?;
            (value < VALUE_BOUND).then_some(value as usize)
        };
        let window = &mut self.windows[index];
        if window.is_in_use || !window.move_to(places, value_at, meter)? {
            return Ok(false);
        }
        window.is_in_use = true;
        self.in_use.push(index);
        Ok(true)
    }

    /// The distinct values of each window that was taken since `mark`.
    pub fn values(&self, mark: usize) -> impl Iterator<Item = u64> + '_ {
        self.in_use[mark..]
            .iter()
            .flat_map(|&window| self.windows[window].values.members())
    }

    /// The mex of those values, and of some others.
    pub fn mex(&mut self, mark: usize, others: impl Iterator<Item = u64>) -> u64 {
        const BITS: u64 = u64::BITS as u64;
        self.loose_values.clear();
        self.loose_values.extend(others);
        self.loose_values.sort_unstable();
        let sets = || {
            self.in_use[mark..]
                .iter()
                .map(|&window| &self.windows[window].values)
        };
        let (mut word, mut loose) = (0, self.loose_values.iter().peekable());
        loop {
            let mut union = sets().fold(0, |union, set| union | set.word(word));
            while let Some(value) = loose.next_if(|&&value| value / BITS <= word as u64) {
                union |= u64::from(value / BITS == word as u64) << (value % BITS);
            }
            if union != u64::MAX {
                return word as u64 * BITS + u64::from(union.trailing_ones());
            }
            word = sets().fold(word + 1, |word, set| set.skip_full_words(word));
        }
    }
}
