//! Confirms guesses: a heap must reach every rare value below its guess.
//!
//! A bitmap of the heaps with one frequent value, shifted by a small part, shows for a whole block of heaps which
//! have a split into those two. The few heaps that no such split serves are scanned in full.

use super::classes::Classes;
use crate::base::cost;
use crate::base::width::narrow;
use crate::solve::HeapRule;
use crate::solve::vectors::Kernel;

/// The 64-bit words of heaps that are confirmed together.
const BLOCK_WORDS: usize = 16;
/// A byte is left over, for the shift that follows a load from a bitmap.
pub const BLOCK: usize = 64 * BLOCK_WORDS - 8;
/// How many of the most frequent values have a bitmap of their heaps.
const FREQUENT_VALUES: usize = 64;
/// Any vector may double.
pub const BYTES_PER_HEAP: usize = 2 * (FREQUENT_VALUES / 8 + size_of::<u16>());
/// The smaller parts that are tried through the bitmaps are below this.
const PROBE_HEAPS: usize = 1 << 16;
/// The parts that are tried before the block is looked at again.
const BATCH: usize = 16;
/// A list of parts is left once a batch strikes out less than one in this many of the heaps.
const LEAST_YIELD: u32 = 8;
/// This few heaps are quicker to scan.
const FEW_HEAPS: u32 = 16;
/// The splits that a scan tests between its looks at the result.
const SCAN_STRIDE: usize = 256;

/// A set of the heaps of one block, by their offset in it.
type Block = [u64; BLOCK_WORDS];

const NO_HEAPS: Block = [0; BLOCK_WORDS];

struct FrequentValue {
    value: u32,
    /// A bit for each heap.
    heaps: Vec<u8>,
}

pub struct Confirmer {
    classes: Classes,
    /// Narrow, so that a vector holds more of them.
    values: Vec<u16>,
    frequent: Vec<FrequentValue>,
    /// Each value's place in order of frequency.
    places: Vec<usize>,
    /// By their value, and then by their size modulo 8.
    small_heaps: Vec<[Vec<u32>; 8]>,
}

/// The true value of a heap that was guessed wrongly.
#[derive(Clone, Copy)]
pub struct Correction {
    pub heap: usize,
    pub value: u32,
}

/// Checks the values that the confirmer has not seen yet. Its output is the first correction, and its work.
pub struct Confirming<'a> {
    pub confirmer: &'a mut Confirmer,
    pub rule: &'a HeapRule,
    pub values: &'a [u32],
}

impl Kernel for Confirming<'_> {
    type Output = (Option<Correction>, u64);

    #[inline(always)]
    fn run(self) -> (Option<Correction>, u64) {
        let confirmed = self.confirmer.values.len();
        let end = self.values.len();
        let mut work = cost::CONFIRM_HEAP * (end - confirmed) as u64;
        self.confirmer.accept(self.values);
        for start in (confirmed..end).step_by(BLOCK) {
            let values = &self.values[..end.min(start + BLOCK)];
            let correction = self
                .confirmer
                .first_correction(self.rule, values, start, &mut work);
            if correction.is_some() {
                return (correction, work);
            }
        }
        (None, work)
    }
}

impl Confirmer {
    pub fn new(classes: Classes, frequencies: &[i64]) -> Confirmer {
        let mut by_frequency: Vec<usize> = (0..classes.bound).collect();
        by_frequency.retain(|&value| frequencies[value] > 0);
        by_frequency.sort_by_key(|&value| -frequencies[value]);
        by_frequency.truncate(FREQUENT_VALUES);
        let mut places = vec![usize::MAX; classes.bound];
        let mut frequent = Vec::new();
        for value in by_frequency {
            places[value] = frequent.len();
            frequent.push(FrequentValue {
                value: narrow(value),
                heaps: Vec::new(),
            });
        }
        Confirmer {
            classes,
            // Heap 0 is never a part of a split, so it is in no list and no bitmap.
            values: vec![0],
            frequent,
            places,
            small_heaps: vec![Default::default(); classes.bound],
        }
    }

    pub fn make_room(&mut self, heaps: usize) {
        let bytes = (heaps + 2 * BLOCK) / 8;
        for frequent in &mut self.frequent {
            frequent.heaps.resize(frequent.heaps.len().max(bytes), 0);
        }
    }

    /// Enters the values that it has not seen yet.
    pub fn accept(&mut self, values: &[u32]) {
        for (heap, &value) in values.iter().enumerate().skip(self.values.len()) {
            self.values.push(narrow(value));
            if let Some(frequent) = self.frequent.get_mut(self.places[value as usize]) {
                frequent.heaps[heap / 8] |= 1 << (heap % 8);
            }
            if heap < PROBE_HEAPS {
                self.small_heaps[value as usize][heap % 8].push(narrow(heap));
            }
        }
    }

    /// Undoes `accept`.
    pub fn forget_from(&mut self, start: usize) {
        for (heap, value) in (start..).zip(self.values.drain(start..)) {
            if let Some(frequent) = self.frequent.get_mut(self.places[value as usize]) {
                frequent.heaps[heap / 8] &= !(1 << (heap % 8));
            }
            if heap < PROBE_HEAPS {
                self.small_heaps[value as usize][heap % 8].pop();
            }
        }
    }

    /// The first heap from `start` that misses a rare value below its guess, and the least such value.
    #[inline(always)]
    fn first_correction(
        &self,
        rule: &HeapRule,
        values: &[u32],
        start: usize,
        work: &mut u64,
    ) -> Option<Correction> {
        let mut by_guess = vec![NO_HEAPS; self.classes.bound];
        let mut guessed_higher = NO_HEAPS;
        for (offset, &guess) in values[start..].iter().enumerate() {
            by_guess[guess as usize][offset / 64] |= 1 << (offset % 64);
            guessed_higher[offset / 64] |= 1 << (offset % 64);
        }
        *work += cost::CONFIRM_VALUE * self.classes.bound as u64;
        let mut correction = None;
        for (value, guessed_it) in (0..).zip(&by_guess) {
            for word in 0..BLOCK_WORDS {
                guessed_higher[word] &= !guessed_it[word];
            }
            if self.classes.is_common(value) || guessed_higher == NO_HEAPS {
                continue;
            }
            let mut unconfirmed = self.probe(rule, start, value, guessed_higher, work);
            while let Some(offset) = take_first(&mut unconfirmed) {
                let heap = start + offset;
                if !self.reaches(rule, values, heap, value, work) {
                    correction = Some(Correction { heap, value });
                    // Only an earlier heap can still be the first.
                    for later in offset..BLOCK {
                        guessed_higher[later / 64] &= !(1 << (later % 64));
                    }
                    break;
                }
            }
        }
        correction
    }

    /// Strikes out heaps that reach `value` by a split whose larger part has a frequent value.
    ///
    /// Values go with residues, so one list of parts may be of no use to the heaps that are left. So the lists take
    /// turns, and each goes on only while it pays.
    #[inline(always)]
    fn probe(
        &self,
        rule: &HeapRule,
        start: usize,
        value: u32,
        mut heaps: Block,
        work: &mut u64,
    ) -> Block {
        let mut left = count(&heaps);
        for residue in 0..8 {
            for frequent in &self.frequent {
                let parts = &self.small_heaps[(value ^ frequent.value) as usize][residue];
                for &take in &rule.takes[2] {
                    let total = start.saturating_sub(take);
                    for batch in parts.chunks(BATCH) {
                        if left <= FEW_HEAPS {
                            return heaps;
                        }
                        let largest_part = batch[batch.len() - 1] as usize;
                        if 2 * largest_part >= total {
                            break;
                        }
                        *work += cost::PROBE_BATCH + cost::PROBE_PART * batch.len() as u64;
                        strike_out(&mut heaps, &frequent.heaps, total, batch);
                        let before = std::mem::replace(&mut left, count(&heaps));
                        if LEAST_YIELD * (before - left) < before {
                            break;
                        }
                    }
                }
            }
        }
        heaps
    }

    /// Whether some option of `heap` is worth `value`, by looking at them all.
    #[inline(always)]
    fn reaches(
        &self,
        rule: &HeapRule,
        values: &[u32],
        heap: usize,
        value: u32,
        work: &mut u64,
    ) -> bool {
        let mut unsplit = rule.unsplit_options(values, heap);
        if unsplit.any(|option| option == value) {
            return true;
        }
        let wanted: u16 = narrow(value);
        for (total, most) in rule.split_totals(heap) {
            let smaller = self.values[1..=most].chunks(SCAN_STRIDE);
            let larger = self.values[total - most..total].rchunks(SCAN_STRIDE);
            for (smaller, larger) in smaller.zip(larger) {
                *work += cost::SCAN_SPLITS;
                let mut least_difference = u16::MAX;
                for (small, large) in smaller.iter().zip(larger.iter().rev()) {
                    least_difference = least_difference.min(small ^ large ^ wanted);
                }
                if least_difference == 0 {
                    return true;
                }
            }
        }
        false
    }
}

#[inline(always)]
fn count(heaps: &Block) -> u32 {
    let mut count = 0;
    for word in heaps {
        count += word.count_ones();
    }
    count
}

#[inline(always)]
fn take_first(heaps: &mut Block) -> Option<usize> {
    let word = heaps.iter().position(|&word| word != 0)?;
    let bit = heaps[word].trailing_zeros() as usize;
    heaps[word] &= !(1 << bit);
    Some(64 * word + bit)
}

/// Clears each heap for which some `total - part` is set in the bitmap.
/// The parts are equal modulo 8, so whole bytes are gathered first and shifted once.
#[inline(always)]
fn strike_out(heaps: &mut Block, bitmap: &[u8], total: usize, parts: &[u32]) {
    let mut gathered = [0_u64; BLOCK_WORDS + 1];
    for &part in parts {
        let first_byte = (total - part as usize) / 8;
        let (row, _) = bitmap[first_byte..][..8 * BLOCK_WORDS].as_chunks::<8>();
        for word in 0..BLOCK_WORDS {
            gathered[word] |= u64::from_le_bytes(row[word]);
        }
    }
    // Seeing the shifts below, the compiler would load the rows above word by word.
    let gathered = std::hint::black_box(gathered);
    let shift = (total - parts[0] as usize) % 8;
    for word in 0..BLOCK_WORDS {
        // In two steps, since a shift by 64 is not defined.
        let carried = (gathered[word + 1] << 1) << (63 - shift);
        heaps[word] &= !((gathered[word] >> shift) | carried);
    }
}
