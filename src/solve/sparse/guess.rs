//! Guesses values: the least common value that no split with a rare part reaches.

use super::Classes;
use crate::solve::HeapRule;
use crate::solve::vectors::Kernel;

/// The 64-bit words of value sets that are guessed together: as many as the vector registers hold.
pub const TILE_WORDS: usize = 32;

type Tile = [u64; TILE_WORDS];

pub struct Guesser {
    classes: Classes,
    /// The words in a set of common values.
    words: usize,
    /// The known values, and then the guesses.
    values: Vec<u32>,
    /// For each heap, the set that holds just its value if that is common.
    singletons: Vec<u64>,
    /// For each rare value, by its `rank`: how far below a heap the other part of each such split lies.
    distances: Vec<Vec<usize>>,
}

/// Guesses the heaps before `end`, or stops at one whose guess would pass the bound. Its output is its work.
pub struct Guessing<'a> {
    pub guesser: &'a mut Guesser,
    pub rule: &'a HeapRule,
    pub end: usize,
}

impl Kernel for Guessing<'_> {
    type Output = usize;

    #[inline(always)]
    fn run(self) -> usize {
        let Guessing { guesser, rule, end } = self;
        let (start, splits) = (guesser.values.len(), guesser.distances.iter().map(Vec::len).sum::<usize>());
        if start < end {
            guesser.guess(rule, end);
        }
        (guesser.values.len() - start) * (40 + splits * guesser.words / 20) + 3 * splits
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

impl Guesser {
    pub fn new(classes: Classes) -> Guesser {
        let (words, distances) = (classes.bound / 128, vec![Vec::new(); classes.bound / 2]);
        Guesser { classes, words, values: Vec::new(), singletons: Vec::new(), distances }
    }

    pub fn values(&self) -> &[u32] {
        &self.values
    }

    /// Its vectors may double.
    pub fn bytes_per_heap(&self) -> usize {
        2 * (4 + 8 * self.words)
    }

    /// Takes the true values from heap `start` on, in place of any guesses.
    pub fn accept(&mut self, rule: &HeapRule, values: &[u32], start: usize) {
        self.values.truncate(start);
        self.singletons.truncate(start * self.words);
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
        if self.classes.is_common(value) { value } else { value | dropped }
    }

    #[inline(always)]
    fn push(&mut self, value: u32) {
        // Heap 0 is never a part of a split.
        let (rank, is_member) = (self.rank(value), !self.values.is_empty() && self.classes.is_common(value));
        self.singletons.extend((0..self.words).map(|word| u64::from(is_member && word == rank / 64) << (rank % 64)));
        self.values.push(value);
    }

    #[inline(always)]
    fn guess(&mut self, rule: &HeapRule, end: usize) {
        let (words, tile_heaps) = (self.words, TILE_WORDS / self.words);
        let (mut groups, mut far, mut near) = (Vec::new(), Vec::new(), Vec::new());
        // In Gray-code order, neighbouring groups differ in few bits.
        for rank in (0..self.distances.len()).map(|step| step ^ step >> 1) {
            for &distance in &self.distances[rank] {
                // A split is far if its other part exists, and is known, for every heap of every tile.
                let is_far = (tile_heaps..self.values.len()).contains(&distance);
                if is_far { far.push(distance * words) } else { near.push((distance, rank)) }
            }
            groups.extend((!self.distances[rank].is_empty()).then_some((rank, far.len())));
        }
        while self.values.len() < end {
            let mut tile = self.reached_from_far(&groups, &far);
            for reached in tile.chunks_exact_mut(words).take(end - self.values.len()) {
                let (values, heap) = (&self.values, self.values.len());
                let by_split =
                    near.iter().filter(|split| split.0 < heap).map(|&(distance, rank)| (values[heap - distance], rank));
                for (value, rank) in by_split.chain(rule.unsplit_options(values, heap).map(|value| (value, 0))) {
                    let rank = self.rank(value) ^ rank;
                    reached[rank / 64] |= u64::from(self.classes.is_common(value)) << (rank % 64);
                }
                let Some(word) = reached.iter().position(|&word| word != u64::MAX) else { return };
                self.push(self.common_value(64 * word + reached[word].trailing_ones() as usize));
            }
        }
    }

    /// The common values that far splits reach, for each heap of the next tile. Horner's rule applies the xors.
    #[inline(always)]
    fn reached_from_far(&self, groups: &[(usize, usize)], far: &[usize]) -> Tile {
        let mut tile = [0; TILE_WORDS];
        let (mut applied, mut start) = (0, 0);
        for &(rank, end) in groups {
            xor_members(&mut tile, applied ^ rank);
            for distance in &far[start..end] {
                let sets = &self.singletons[self.singletons.len() - distance..][..TILE_WORDS];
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
