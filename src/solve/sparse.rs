//! The values of a splitting game whose values fall into a rare and a common class.
//!
//! Call a value common if it has an odd number of the bits of some mask. Two common values xor to a rare one, so
//! only a split with a rare part can be worth a common value, and those splits are few. The least common value
//! that they miss is a guess. It is the true value once every smaller rare value is found among the other splits.
//! If one is missing, that is the true value, and the guesses after it are dropped. So the result is exact.
//!
//! The hot loops are plain `for` loops: a closure is not always inlined, and then loses the wide vectors.

use super::HeapRule;
use super::dense::has_avx2;
use crate::base::{Fallible, Meter};

/// The 64-bit words of value sets that are guessed together: as many as the vector registers hold.
const TILE_WORDS: usize = 32;
/// The 64-bit words of heaps that are confirmed together.
const BLOCK_WORDS: usize = 16;
/// A byte is left over, for the shift that follows a load from a bitmap.
const BLOCK: usize = 64 * BLOCK_WORDS - 8;
/// How many of the most frequent values have a bitmap of their heaps.
const FREQUENT: usize = 24;
/// The smaller parts that confirming tries through the bitmaps are below this.
const PROBE_HEAPS: usize = 1 << 16;

type Block = [u64; BLOCK_WORDS];

pub struct SparseKernel {
    mask: u32,
    /// Every value is below this power of two.
    bound: usize,
    /// The words in a set of common values.
    words: usize,
    /// For each heap, the set that holds just its value if that is common.
    singletons: Vec<u64>,
    /// For each rare value, by its `rank`: how far below a heap the other part of each such split lies.
    distances: Vec<Vec<usize>>,
    rare_heaps: usize,
    frequent: Vec<(u32, Vec<u8>)>,
    /// Each value's place in `frequent`.
    places: Vec<usize>,
    /// By their value, and then by their size modulo 8.
    heaps_by_value: Vec<[Vec<u32>; 8]>,
    /// How many heaps the lists cover.
    indexed: usize,
    bytes: usize,
    pub(super) avx2: bool,
}

fn is_common(value: u32, mask: u32) -> bool {
    (value & mask).count_ones() % 2 == 1
}

/// Swaps every bit `i` of each word with bit `i ^ distance`.
#[inline(always)]
fn swap_bits<const DISTANCE: u32>(tile: &mut [u64; TILE_WORDS]) {
    let low = u64::MAX / ((1 << DISTANCE) + 1);
    for word in tile {
        *word = (*word & low) << DISTANCE | (*word >> DISTANCE) & low;
    }
}

#[inline(always)]
fn swap_words<const DISTANCE: usize>(tile: &mut [u64; TILE_WORDS]) {
    let before = *tile;
    for word in 0..TILE_WORDS {
        tile[word] = before[word ^ DISTANCE];
    }
}

/// Xors every member of each set with `rank`.
#[inline(always)]
fn xor_members(tile: &mut [u64; TILE_WORDS], rank: usize) {
    macro_rules! each_bit {
        ($($distance:literal)*) => { $(if rank & $distance != 0 { swap_bits::<$distance>(tile) })* };
    }
    each_bit!(1 2 4 8 16 32);
    macro_rules! each_word_bit {
        ($($distance:literal)*) => { $(if rank >> 6 & $distance != 0 { swap_words::<$distance>(tile) })* };
    }
    each_word_bit!(1 2 4 8 16);
}

impl SparseKernel {
    /// The kernel for the mask with the fewest rare heaps, if they are few enough.
    pub fn best_for(
        rule: &HeapRule,
        values: &[u32],
        outdated: Option<SparseKernel>,
        meter: &mut Meter,
    ) -> Fallible<Option<SparseKernel>> {
        meter.release(outdated.map_or(0, |kernel| kernel.bytes));
        meter.spend(12 * values.len() as u64)?;
        let largest = values.iter().max().copied().unwrap_or(0) as usize;
        let bound = (largest + 2).next_power_of_two().max(128);
        if bound > 128 * TILE_WORDS {
            return Ok(None);
        }
        let mut counts = vec![0_i64; bound];
        values[1..].iter().for_each(|&value| counts[value as usize] += 1);
        let mut by_frequency: Vec<u32> = (0..bound as u32).filter(|&value| counts[value as usize] > 0).collect();
        by_frequency.sort_by_key(|&value| -counts[value as usize]);
        // After a Hadamard transform, entry `mask` is the number of rare heaps less the number of common ones.
        for bit in (0..bound.ilog2()).map(|bit| 1 << bit) {
            for low in (0..bound).filter(|index| index & bit == 0) {
                (counts[low], counts[low | bit]) = (counts[low] + counts[low | bit], counts[low] - counts[low | bit]);
            }
        }
        let mask = (1..bound).min_by_key(|&mask| counts[mask]).unwrap_or(1);
        let rare_heaps = (values.len() - 1).saturating_add_signed(counts[mask] as isize) / 2;
        if rare_heaps * (bound / 128) * 2 > values.len() || rare_heaps * 4 > values.len() {
            return Ok(None);
        }
        let mut kernel = SparseKernel {
            mask: mask as u32,
            bound,
            words: bound / 128,
            singletons: Vec::new(),
            distances: vec![Vec::new(); bound / 2],
            rare_heaps: 0,
            places: (0..bound as u32)
                .map(|value| by_frequency.iter().position(|&each| each == value).unwrap_or(usize::MAX))
                .collect(),
            frequent: by_frequency.into_iter().take(FREQUENT).map(|value| (value, Vec::new())).collect(),
            heaps_by_value: vec![Default::default(); bound],
            indexed: 0,
            bytes: 0,
            avx2: has_avx2(),
        };
        kernel.make_room(values.len(), meter)?;
        values.iter().enumerate().for_each(|(heap, &value)| kernel.set_singleton(heap, value));
        kernel.mark_bitmaps(values, 0, true);
        kernel.index(rule, values);
        Ok(Some(kernel))
    }

    /// A value's place in its class. The mask's lowest bit follows from the bits above it, so it is dropped.
    /// Ranks keep the order of a class, and the rank of an xor is the xor of the ranks.
    #[inline(always)]
    fn rank(&self, value: u32) -> usize {
        let below = (1 << self.mask.trailing_zeros()) - 1;
        (value >> 1 & !below | value & below) as usize
    }

    fn common_value(&self, rank: usize) -> u32 {
        let dropped = 1 << self.mask.trailing_zeros();
        let value = (rank as u32 & !(dropped - 1)) << 1 | rank as u32 & (dropped - 1);
        if is_common(value, self.mask) { value } else { value | dropped }
    }

    fn make_room(&mut self, heaps: usize, meter: &mut Meter) -> Fallible<()> {
        let heaps = heaps + 2 * BLOCK;
        let bytes = heaps * (8 * self.words + FREQUENT / 8);
        meter.claim(bytes.saturating_sub(self.bytes))?;
        self.bytes = self.bytes.max(bytes);
        self.singletons.resize(self.singletons.len().max(heaps * self.words), 0);
        self.frequent.iter_mut().for_each(|(_, bitmap)| bitmap.resize(bitmap.len().max(heaps / 8), 0));
        Ok(())
    }

    #[inline(always)]
    fn set_singleton(&mut self, heap: usize, value: u32) {
        let rank = self.rank(value);
        let set = &mut self.singletons[heap * self.words..][..self.words];
        set.fill(0);
        if heap > 0 && is_common(value, self.mask) {
            set[rank / 64] = 1 << (rank % 64);
        }
    }

    /// Enters final values in the lists.
    fn index(&mut self, rule: &HeapRule, values: &[u32]) {
        for (heap, &value) in values.iter().enumerate().skip(self.indexed.max(1)) {
            if heap < PROBE_HEAPS {
                self.heaps_by_value[value as usize][heap % 8].push(heap as u32);
            }
            if !is_common(value, self.mask) {
                let rank = self.rank(value);
                self.distances[rank].extend(rule.takes[2].iter().map(|take| heap + take));
                self.rare_heaps += 1;
            }
        }
        self.indexed = values.len();
    }

    fn mark_bitmaps(&mut self, values: &[u32], from: usize, is_set: bool) {
        for (heap, &value) in values.iter().enumerate().skip(from) {
            if let Some((_, bitmap)) = self.frequent.get_mut(self.places[value as usize]) {
                bitmap[heap / 8] = bitmap[heap / 8] & !(1 << (heap % 8)) | u8::from(is_set) << (heap % 8);
            }
        }
    }

    /// Appends values up to `heaps`. False if it stopped short, at a value too large for its sets.
    #[allow(unsafe_code)]
    pub fn extend(
        &mut self,
        rule: &HeapRule,
        values: &mut Vec<u32>,
        heaps: usize,
        meter: &mut Meter,
    ) -> Fallible<bool> {
        self.make_room(heaps, meter)?;
        let mut block = 64;
        while values.len() < heaps {
            let (start, end) = (values.len(), heaps.min(values.len() + block));
            let work = match self.avx2 {
                // SAFETY: `avx2` is set only when the processor has it.
                #[cfg(target_arch = "x86_64")]
                true => unsafe { self.run_block_avx2(rule, values, end) },
                _ => self.run_block(rule, values, end),
            };
            meter.spend(work as u64)?;
            if values.len() == start {
                return Ok(false);
            }
            // Guesses after a new rare value are wasted, so blocks are short while those keep coming.
            block = if values.len() == end { 2 * block } else { block / 2 }.clamp(8, BLOCK);
        }
        Ok(true)
    }

    /// The same code, compiled for wide vectors.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn run_block_avx2(&mut self, rule: &HeapRule, values: &mut Vec<u32>, end: usize) -> usize {
        self.run_block(rule, values, end)
    }

    #[inline(always)]
    fn run_block(&mut self, rule: &HeapRule, values: &mut Vec<u32>, end: usize) -> usize {
        let start = values.len();
        self.guess(rule, values, end);
        let mut work = (values.len() - start) * (60 + self.rare_heaps * rule.takes[2].len() * self.words / 16);
        self.mark_bitmaps(values, start, true);
        if let Some((heap, value)) = self.first_wrong_guess(rule, values, start, &mut work) {
            self.mark_bitmaps(values, heap, false);
            values.truncate(heap);
            values.push(value);
            self.set_singleton(heap, value);
            self.mark_bitmaps(values, heap, true);
        }
        self.index(rule, values);
        work
    }

    #[inline(always)]
    fn guess(&mut self, rule: &HeapRule, values: &mut Vec<u32>, end: usize) {
        let (words, tile_heaps) = (self.words, TILE_WORDS / self.words);
        // A split is far if its other part exists, and is known, for every heap of every tile.
        let is_far = |distance: &usize| (tile_heaps..values.len()).contains(distance);
        let (mut groups, mut far, mut near) = (Vec::new(), Vec::new(), Vec::new());
        // In Gray-code order, neighbouring groups differ in few bits.
        for rank in
            (0..self.distances.len()).map(|step| step ^ step >> 1).filter(|&rank| !self.distances[rank].is_empty())
        {
            far.extend(
                self.distances[rank].iter().filter(|distance| is_far(distance)).map(|distance| distance * words),
            );
            near.extend(
                self.distances[rank].iter().filter(|distance| !is_far(distance)).map(|&distance| (distance, rank)),
            );
            groups.push((rank, far.len()));
        }
        while values.len() < end {
            let mut tile = self.reached_from_far(values.len() * words, &groups, &far);
            for reached in tile.chunks_exact_mut(words).take(end - values.len()) {
                let heap = values.len();
                let by_split =
                    near.iter().filter(|split| split.0 < heap).map(|&(distance, rank)| (values[heap - distance], rank));
                for (value, rank) in by_split.chain(rule.unsplit_options(values, heap).map(|value| (value, 0))) {
                    let rank = self.rank(value) ^ rank;
                    reached[rank / 64] |= u64::from(is_common(value, self.mask)) << (rank % 64);
                }
                let Some(word) = reached.iter().position(|&word| word != u64::MAX) else { return };
                let value = self.common_value(64 * word + reached[word].trailing_ones() as usize);
                self.set_singleton(heap, value);
                values.push(value);
            }
        }
    }

    /// The common values that far splits reach, for each heap of a tile. Horner's rule applies the xors.
    #[inline(always)]
    fn reached_from_far(&self, first_word: usize, groups: &[(usize, usize)], far: &[usize]) -> [u64; TILE_WORDS] {
        let mut tile = [0; TILE_WORDS];
        let (mut applied, mut start) = (0, 0);
        for &(rank, end) in groups {
            xor_members(&mut tile, applied ^ rank);
            for distance in &far[start..end] {
                let sets = &self.singletons[first_word - distance..][..TILE_WORDS];
                for word in 0..TILE_WORDS {
                    tile[word] |= sets[word];
                }
            }
            (applied, start) = (rank, end);
        }
        xor_members(&mut tile, applied);
        tile
    }

    /// The first heap from `start` that misses a rare value below its guess, and the least such value.
    #[inline(always)]
    fn first_wrong_guess(
        &self,
        rule: &HeapRule,
        values: &[u32],
        start: usize,
        work: &mut usize,
    ) -> Option<(usize, u32)> {
        let mut guessing = vec![[0_u64; BLOCK_WORDS]; self.bound];
        let mut above: Block = [0; BLOCK_WORDS];
        for (offset, &value) in values[start..].iter().enumerate() {
            guessing[value as usize][offset / 64] |= 1 << (offset % 64);
            above[offset / 64] |= 1 << (offset % 64);
        }
        let mut wrong = None;
        for value in 0..self.bound as u32 {
            for (above, guessing) in above.iter_mut().zip(&guessing[value as usize]) {
                *above &= !guessing;
            }
            if is_common(value, self.mask) || above == [0; BLOCK_WORDS] {
                continue;
            }
            let unconfirmed = self.probe(rule, start, value, above, work);
            let offsets =
                (0..BLOCK_WORDS).filter(|&word| unconfirmed[word] != 0).flat_map(|word| 64 * word..64 * word + 64);
            for offset in offsets.filter(|offset| unconfirmed[offset / 64] >> (offset % 64) & 1 == 1) {
                if !reaches(rule, values, start + offset, value, work) {
                    wrong = Some((start + offset, value));
                    (offset..BLOCK).for_each(|later| above[later / 64] &= !(1 << (later % 64)));
                    break;
                }
            }
        }
        wrong
    }

    /// Strikes out the heaps that reach `value` by a split whose larger part has a frequent value.
    #[inline(always)]
    fn probe(&self, rule: &HeapRule, start: usize, value: u32, mut heaps: Block, work: &mut usize) -> Block {
        for (frequent, bitmap) in &self.frequent {
            for total in rule.takes[2].iter().map(|&take| start.saturating_sub(take)) {
                for parts in &self.heaps_by_value[(value ^ frequent) as usize] {
                    let is_smaller = |&part: &u32| 2 * (part as usize) < total;
                    let smaller = if 2 * PROBE_HEAPS < total { parts.len() } else { parts.partition_point(is_smaller) };
                    for batch in parts[..smaller].chunks(24) {
                        *work += 8 + 2 * batch.len();
                        if strike_out(&mut heaps, bitmap, total, batch) {
                            return heaps;
                        }
                    }
                }
            }
        }
        heaps
    }
}

/// Clears each heap for which some `total - part` is set in the bitmap, and says whether none is left.
/// The parts are equal modulo 8, so whole bytes are gathered first and shifted once.
#[inline(always)]
fn strike_out(heaps: &mut Block, bitmap: &[u8], total: usize, parts: &[u32]) -> bool {
    let mut bytes = [0_u8; 8 * BLOCK_WORDS + 8];
    for &part in parts {
        let row = &bitmap[(total - part as usize) / 8..][..8 * BLOCK_WORDS];
        for at in 0..8 * BLOCK_WORDS {
            bytes[at] |= row[at];
        }
    }
    let shift = (total - parts[0] as usize) % 8;
    let (words, next_words) = (bytes.as_chunks::<8>().0, bytes[1..].as_chunks::<8>().0);
    let mut left = 0;
    for word in 0..BLOCK_WORDS {
        heaps[word] &=
            !(u64::from_le_bytes(words[word]) >> shift | u64::from_le_bytes(next_words[word]) << (8 - shift));
        left |= heaps[word];
    }
    left == 0
}

/// Whether some option of `heap` is worth `value`, by looking at them all.
#[inline(always)]
fn reaches(rule: &HeapRule, values: &[u32], heap: usize, value: u32, work: &mut usize) -> bool {
    const RUN: usize = 128;
    if rule.unsplit_options(values, heap).any(|option| option == value) {
        return true;
    }
    for (total, most) in rule.split_totals(heap) {
        for (small, large) in values[1..=most].chunks(RUN).zip(values[total - most..total].rchunks(RUN)) {
            *work += RUN / 8;
            let mut is_found = false;
            for (small, large) in small.iter().zip(large.iter().rev()) {
                is_found |= small ^ large == value;
            }
            if is_found {
                return true;
            }
        }
    }
    false
}
