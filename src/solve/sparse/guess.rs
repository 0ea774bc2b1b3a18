//! Guesses values: the least common value that no split with a rare part reaches.
//!
//! Each rare part lies at a fixed distance below the heap, so neighbouring heaps read neighbouring values. The reached
//! values are therefore gathered as bit sets, for a tile of heaps at once, and one word of the sets at a time.

use super::classes::Classes;
use crate::base::cost;
use crate::solve::HeapRule;
use crate::solve::vectors::{Kernel, Vectors};

/// The heaps that are guessed together: as many words as the vector registers hold.
const TILE_HEAPS: usize = 32;
const WORD_BITS: usize = u64::BITS as usize;
/// The window grows by at least this many heaps before it is cut back.
const WINDOW_SLACK: usize = 1 << 12;

/// For each heap of a tile, the same word of its set of ranks.
type Tile = [u64; TILE_HEAPS];

/// An option that leaves a heap `distance` smaller, beside a rare part of this rank. No part at all has rank 0.
#[derive(Clone, Copy)]
struct Split {
    distance: usize,
    rank: usize,
}

pub struct SparseGuesser {
    classes: Classes,
    vectors: Vectors,
    /// The known values, and then the guesses.
    values: Vec<u32>,
    /// For each word of a set of ranks, and each of the latest heaps: the bit of its value, if that is common.
    window: Vec<Vec<u64>>,
    /// The splits whose other part may lie in the tile itself.
    near: Vec<Split>,
    /// The other splits, by the place of their rank within a word.
    far: [Vec<Split>; WORD_BITS],
    longest_distance: usize,
}

impl SparseGuesser {
    pub fn new(
        classes: Classes,
        rule: &HeapRule,
        values: &[u32],
        vectors: Vectors,
    ) -> SparseGuesser {
        let mut guesser = SparseGuesser {
            classes,
            vectors,
            values: values.to_vec(),
            window: vec![Vec::new(); classes.ranks() / WORD_BITS],
            near: Vec::new(),
            far: std::array::from_fn(|_| Vec::new()),
            longest_distance: 0,
        };
        for &distance in &rule.takes[1] {
            guesser.add_split(Split { distance, rank: 0 });
        }
        for (heap, &value) in values.iter().enumerate().skip(1) {
            guesser.add_splits_if_rare(rule, heap, value);
        }
        guesser
    }

    pub fn values(&self) -> &[u32] {
        &self.values
    }

    /// A bound: the window may be twice as long as the values, and any vector may double.
    pub fn bytes_per_heap(&self) -> usize {
        2 * (size_of::<u32>() + 2 * size_of::<u64>() * self.window.len())
    }

    /// Puts a heap's true value in place of its guess, and drops the guesses after it.
    pub fn correct(&mut self, rule: &HeapRule, heap: usize, value: u32) {
        let dropped = self.values.len() - heap;
        self.values.truncate(heap);
        for words in &mut self.window {
            words.truncate(words.len().saturating_sub(dropped));
        }
        self.push(value);
        self.add_splits_if_rare(rule, heap, value);
    }

    fn add_splits_if_rare(&mut self, rule: &HeapRule, part: usize, value: u32) {
        if self.classes.is_common(value) {
            return;
        }
        for take in &rule.takes[2] {
            self.add_split(Split {
                distance: part + take,
                rank: self.classes.rank(value),
            });
        }
    }

    fn add_split(&mut self, split: Split) {
        self.longest_distance = self.longest_distance.max(split.distance);
        if split.distance < TILE_HEAPS {
            self.near.push(split);
        } else {
            self.far[split.rank % WORD_BITS].push(split);
        }
    }

    fn push(&mut self, value: u32) {
        self.values.push(value);
        for words in &mut self.window {
            words.push(0);
        }
        self.mark(1);
    }

    /// Sets the bit of the heap that lies `distance` below the next one.
    fn mark(&mut self, distance: usize) {
        let value = self.values[self.values.len() - distance];
        if self.classes.is_common(value) {
            let rank = self.classes.rank(value);
            let words = &mut self.window[rank / WORD_BITS];
            let place = words.len() - distance;
            words[place] = 1 << (rank % WORD_BITS);
        }
    }

    /// Makes the window reach back as far as any split, and keeps it short enough to stay in the caches.
    fn fit_window(&mut self) {
        let needed = self.longest_distance;
        let suitable = needed..=3 * needed + WINDOW_SLACK;
        if suitable.contains(&self.window[0].len()) {
            return;
        }
        for words in &mut self.window {
            words.clear();
            words.resize(needed, 0);
        }
        // Heap 0 is never a part of a split, so its word stays empty, like those before it.
        let largest_heap = self.values.len() - 1;
        for distance in 1..=needed.min(largest_heap) {
            self.mark(distance);
        }
    }

    /// Guesses the heaps before `end`, or stops at one whose guess would pass the bound. Returns its work.
    pub fn guess(&mut self, end: usize) -> u64 {
        let far_splits = self.far.iter().map(Vec::len).sum::<usize>() as u64;
        let work_per_tile = cost::GUESS_TILE + cost::GUESS_FAR_SPLIT * far_splits;
        let work_per_heap = cost::GUESS_HEAP + self.near.len() as u64;
        let mut work = 0;
        let mut tiles: Vec<Tile> = Vec::new();
        while self.values.len() < end {
            self.fit_window();
            tiles.clear();
            for lane in 0..TILE_HEAPS.min(end - self.values.len()) {
                let Some(rank) = self.least_missing_rank(lane, &mut tiles) else {
                    return work;
                };
                self.push(self.classes.common_value(rank));
                work += work_per_heap;
            }
            work += work_per_tile * tiles.len() as u64;
        }
        work
    }

    /// The guess for the next heap, which is number `lane` of its tile. `tiles` keeps the words gathered so far.
    fn least_missing_rank(&self, lane: usize, tiles: &mut Vec<Tile>) -> Option<usize> {
        for word in 0..self.window.len() {
            if word == tiles.len() {
                tiles.push(self.vectors.run(FarSplits {
                    guesser: self,
                    word,
                    tile_start: self.window[word].len() - lane,
                }));
            }
            let by_far_splits = tiles[word][lane];
            if by_far_splits == u64::MAX {
                continue;
            }
            let reached = by_far_splits | self.reached_from_near(word);
            if reached != u64::MAX {
                return Some(WORD_BITS * word + reached.trailing_ones() as usize);
            }
        }
        None
    }

    /// One word of the ranks that near splits reach from the next heap.
    fn reached_from_near(&self, word: usize) -> u64 {
        let mut reached = 0;
        for split in &self.near {
            let words = &self.window[word ^ (split.rank / WORD_BITS)];
            let other_part = words[words.len() - split.distance];
            let place = other_part.trailing_zeros() as usize ^ split.rank;
            reached |= u64::from(other_part != 0) << (place % WORD_BITS);
        }
        reached
    }
}

/// Finds one word of the ranks that far splits reach from each heap of a tile.
struct FarSplits<'a> {
    guesser: &'a SparseGuesser,
    word: usize,
    /// The place in the window of the tile's first heap.
    tile_start: usize,
}

impl Kernel for FarSplits<'_> {
    type Output = Tile;

    /// Horner's rule applies the xors. In Gray-code order, each group differs from the one before in a single bit.
    #[inline(always)]
    fn run(self) -> Tile {
        let SparseGuesser { window, far, .. } = self.guesser;
        let mut tile = [0; TILE_HEAPS];
        for step in (0..WORD_BITS).rev() {
            let place = step ^ (step >> 1);
            for split in &far[place] {
                let words = &window[self.word ^ (split.rank / WORD_BITS)];
                let other_parts = &words[self.tile_start - split.distance..][..TILE_HEAPS];
                for lane in 0..TILE_HEAPS {
                    tile[lane] |= other_parts[lane];
                }
            }
            if step > 0 {
                flip_bit_of_members(&mut tile, step.trailing_zeros());
            }
        }
        tile
    }
}

/// Xors every member of each set with `1 << bit`.
#[inline(always)]
fn flip_bit_of_members(tile: &mut Tile, bit: u32) {
    const MEMBERS_WITHOUT_BIT: [u64; 6] = [
        0x5555_5555_5555_5555,
        0x3333_3333_3333_3333,
        0x0f0f_0f0f_0f0f_0f0f,
        0x00ff_00ff_00ff_00ff,
        0x0000_ffff_0000_ffff,
        0x0000_0000_ffff_ffff,
    ];
    let without = MEMBERS_WITHOUT_BIT[bit as usize];
    let distance = 1_u32 << bit;
    for set in tile {
        *set = ((*set & without) << distance) | ((*set >> distance) & without);
    }
}
