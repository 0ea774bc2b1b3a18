//! Guesses values: the least common value that no split with a rare part reaches.
//!
//! The reached values are gathered as bit sets, for a tile of heaps at once. The sets are only as wide as most heaps
//! need. A heap that reaches every value in them is looked at again, alone.

use super::Classes;
use crate::solve::HeapRule;
use crate::solve::vectors::Kernel;

/// The 64-bit words of value sets that are guessed together: as many as the vector registers hold.
pub const TILE_WORDS: usize = 32;

/// Looking at a split alone costs about as much as this many words of a set.
const WORDS_PER_LONE_SPLIT: i64 = 12;

type Tile = [u64; TILE_WORDS];

pub struct SparseGuesser {
    classes: Classes,
    /// The words in a set of common values.
    words: usize,
    /// The known values, and then the guesses.
    values: Vec<u32>,
    /// For each stretch of `64 * words` ranks, and each heap: the set that holds just its value, if that is common and
    /// lies in the stretch.
    singletons: Vec<Vec<u64>>,
    /// For each rare value, by its `rank`: how far below a heap the other part of each such split lies.
    distances: Vec<Vec<usize>>,
}

/// Guesses the heaps before `end`, or stops at one whose guess would pass the bound. Its output is its work.
pub struct Guessing<'a> {
    pub guesser: &'a mut SparseGuesser,
    pub rule: &'a HeapRule,
    pub end: usize,
}

impl Kernel for Guessing<'_> {
    type Output = usize;

    #[inline(always)]
    fn run(self) -> usize {
        let Guessing { guesser, rule, end } = self;
        let (start, splits) = (
            guesser.values.len(),
            guesser.distances.iter().map(Vec::len).sum::<usize>(),
        );
        let lone_heaps = if start < end {
            guesser.guess(rule, end)
        } else {
            0
        };
        (guesser.values.len() - start) * (40 + splits * guesser.words / 20)
            + lone_heaps * splits / 5
            + 3 * splits
    }
}

/// Swaps every bit `i` of each word with bit `i ^ DISTANCE`.
#[inline(always)]
fn swap_bits<const DISTANCE: u32>(tile: &mut Tile) {
    let low = u64::MAX / ((1 << DISTANCE) + 1);
    for word in tile {
        *word = (*word & low) << DISTANCE | (*word >> DISTANCE) & low;
    }
}

#[inline(always)]
fn swap_words<const DISTANCE: usize>(tile: &mut Tile) {
    let before = *tile;
    for word in 0..TILE_WORDS {
        tile[word] = before[word ^ DISTANCE];
    }
}

/// Xors every member of each set with `rank`.
#[inline(always)]
fn xor_members(tile: &mut Tile, rank: usize) {
    macro_rules! each_bit {
        ($swap:ident, $bits:expr, $($distance:literal)*) => { $(if $bits & $distance != 0 { $swap::<$distance>(tile) })* };
    }
    each_bit!(swap_bits, rank, 1 2 4 8 16 32);
    each_bit!(swap_words, rank >> 6, 1 2 4 8 16);
}

impl SparseGuesser {
    /// `counts` has each value's frequency so far.
    pub fn new(classes: Classes, counts: &[i64]) -> SparseGuesser {
        let heaps_from = |value: usize| counts[value..].iter().sum::<i64>();
        let cost = |&words: &usize| {
            words as i64 * heaps_from(0) + WORDS_PER_LONE_SPLIT * heaps_from(128 * words)
        };
        let widest = classes.bound / 128;
        let words = (0..=widest.ilog2())
            .map(|bits| 1 << bits)
            .min_by_key(cost)
            .unwrap_or(widest);
        let (singletons, distances) = (
            vec![Vec::new(); widest / words],
            vec![Vec::new(); classes.bound / 2],
        );
        SparseGuesser {
            classes,
            words,
            values: Vec::new(),
            singletons,
            distances,
        }
    }

    pub fn values(&self) -> &[u32] {
        &self.values
    }

    /// Its vectors may double.
    pub fn bytes_per_heap(&self) -> usize {
        2 * (4 + 8 * self.words * self.singletons.len())
    }

    /// Takes the true values from heap `start` on, in place of any guesses.
    pub fn accept(&mut self, rule: &HeapRule, values: &[u32], start: usize) {
        self.values.truncate(start);
        self.singletons
            .iter_mut()
            .for_each(|sets| sets.truncate(start * self.words));
        for (heap, &value) in values.iter().enumerate().skip(start) {
            self.push(value);
            if heap > 0 && !self.classes.is_common(value) {
                let rank = self.rank(value);
                self.distances[rank].extend(rule.takes[2].iter().map(|take| heap + take));
            }
        }
    }

    /// A value's place in its class. The mask's lowest bit follows from the bits above it, so it is dropped.
    /// Ranks keep the order of a class, and the rank of an xor is the xor of the ranks.
    #[inline(always)]
    fn rank(&self, value: u32) -> usize {
        let below = (1 << self.classes.mask.trailing_zeros()) - 1;
        (value >> 1 & !below | value & below) as usize
    }

    #[inline(always)]
    fn common_value(&self, rank: usize) -> u32 {
        let dropped = 1 << self.classes.mask.trailing_zeros();
        let value = (rank as u32 & !(dropped - 1)) << 1 | rank as u32 & (dropped - 1);
        if self.classes.is_common(value) {
            value
        } else {
            value | dropped
        }
    }

    #[inline(always)]
    fn push(&mut self, value: u32) {
        // Heap 0 is never a part of a split.
        let (rank, is_member) = (
            self.rank(value),
            !self.values.is_empty() && self.classes.is_common(value),
        );
        for (stretch, sets) in self.singletons.iter_mut().enumerate() {
            let words = stretch * self.words..(stretch + 1) * self.words;
            sets.extend(words.map(|word| u64::from(is_member && word == rank / 64) << (rank % 64)));
        }
        self.values.push(value);
    }

    /// Returns how many heaps were looked at alone.
    #[inline(always)]
    fn guess(&mut self, rule: &HeapRule, end: usize) -> usize {
        let (words, tile_heaps) = (self.words, TILE_WORDS / self.words);
        let (mut groups, mut far, mut near) = (Vec::new(), Vec::new(), Vec::new());
        // In Gray-code order, neighbouring groups differ in few bits.
        for rank in (0..self.distances.len()).map(|step| step ^ step >> 1) {
            for &distance in &self.distances[rank] {
                // A split is far if its other part exists, and is known, for every heap of every tile.
                let is_far = (tile_heaps..self.values.len()).contains(&distance);
                if is_far {
                    far.push(distance * words)
                } else {
                    near.push((distance, rank))
                }
            }
            groups.extend((!self.distances[rank].is_empty()).then_some((rank, far.len())));
        }
        let (mut lone_heaps, mut is_reached) = (0, vec![false; self.classes.bound]);
        while self.values.len() < end {
            let mut tile = self.reached_from_far(&groups, &far);
            for reached in tile.chunks_exact_mut(words).take(end - self.values.len()) {
                let (values, heap) = (&self.values, self.values.len());
                let by_split = near
                    .iter()
                    .filter(|split| split.0 < heap)
                    .map(|&(distance, rank)| (values[heap - distance], rank));
                for (value, rank) in
                    by_split.chain(rule.unsplit_options(values, heap).map(|value| (value, 0)))
                {
                    let rank = self.rank(value) ^ rank;
                    if let Some(word) = reached.get_mut(rank / 64) {
                        *word |= u64::from(self.classes.is_common(value)) << (rank % 64);
                    }
                }
                if let Some(word) = reached.iter().position(|&word| word != u64::MAX) {
                    self.push(
                        self.common_value(64 * word + reached[word].trailing_ones() as usize),
                    );
                    continue;
                }
                lone_heaps += 1;
                let Some(value) = self.guess_alone(rule, &mut is_reached) else {
                    return lone_heaps;
                };
                self.push(value);
            }
        }
        lone_heaps
    }

    /// The guess for the next heap, which reaches every common value in the first stretch.
    fn guess_alone(&self, rule: &HeapRule, is_reached: &mut [bool]) -> Option<u32> {
        let (parts, heap) = (&self.values[1..], self.values.len());
        is_reached.fill(false);
        rule.unsplit_options(&self.values, heap)
            .for_each(|value| is_reached[value as usize] = true);
        for (rank, distances) in self.distances.iter().enumerate() {
            let rare = self.common_value(rank) ^ 1 << self.classes.mask.trailing_zeros();
            for other in distances
                .iter()
                .filter_map(|&distance| parts.get(parts.len().wrapping_sub(distance)))
            {
                is_reached[(rare ^ other) as usize] = true;
            }
        }
        (64 * self.words..self.distances.len())
            .map(|rank| self.common_value(rank))
            .find(|&value| !is_reached[value as usize])
    }

    /// The common values that far splits reach, for each heap of the next tile. Horner's rule applies the xors.
    #[inline(always)]
    fn reached_from_far(&self, groups: &[(usize, usize)], far: &[usize]) -> Tile {
        let mut tile = [0; TILE_WORDS];
        let (mut applied, mut start, stretch_bits) = (0, 0, (64 * self.words).ilog2());
        for &(rank, end) in groups {
            // Two ranks xor to one in the first stretch just when they lie in the same stretch.
            let (singletons, rank) = (
                &self.singletons[rank >> stretch_bits],
                rank & (64 * self.words - 1),
            );
            xor_members(&mut tile, applied ^ rank);
            for distance in &far[start..end] {
                let sets = &singletons[singletons.len() - distance..][..TILE_WORDS];
                for word in 0..TILE_WORDS {
                    tile[word] |= sets[word];
                }
            }
            (applied, start) = (rank, end);
        }
        xor_members(&mut tile, applied);
        tile
    }
}
