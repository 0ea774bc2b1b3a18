//! Confirms guesses: a heap must reach every rare value below its guess.
//!
//! A bitmap of the heaps with one frequent value, shifted by a small part, shows for a whole block of heaps which
//! have a split into those two. The few heaps that no such split serves are scanned in full.

use super::Classes;
use crate::solve::HeapRule;
use crate::solve::vectors::Kernel;

/// The 64-bit words of heaps that are confirmed together.
const BLOCK_WORDS: usize = 16;
/// A byte is left over, for the shift that follows a load from a bitmap.
pub const BLOCK: usize = 64 * BLOCK_WORDS - 8;
/// How many of the most frequent values have a bitmap of their heaps.
const FREQUENT: usize = 64;
pub const BYTES_PER_HEAP: usize = 2 * FREQUENT / 8;
/// The smaller parts that are tried through the bitmaps are below this.
const PROBE_HEAPS: usize = 1 << 16;
/// The parts that are tried before the block is looked at again.
const BATCH: usize = 16;

/// This few heaps are quicker to scan.
const FEW: u32 = 16;

type Block = [u64; BLOCK_WORDS];

pub struct Confirmer {
    classes: Classes,
    frequent: Vec<(u32, Vec<u8>)>,
    /// Each value's place in `frequent`.
    places: Vec<usize>,
    /// By their value, and then by their size modulo 8.
    heaps_by_value: Vec<[Vec<u32>; 8]>,
}

/// Checks the guesses from heap `start` on. Its output is the first wrong one's heap and true value, and its work.
pub struct Confirming<'a> {
    pub confirmer: &'a mut Confirmer,
    pub rule: &'a HeapRule,
    pub values: &'a [u32],
    pub start: usize,
}

impl Kernel for Confirming<'_> {
    type Output = (Option<(usize, u32)>, usize);

    #[inline(always)]
    fn run(self) -> Self::Output {
        let Confirming {
            confirmer,
            rule,
            values,
            start,
        } = self;
        let mut work = 20 * (values.len() - start);
        confirmer.accept(values, start);
        for first in (start..values.len()).step_by(BLOCK) {
            let wrong = confirmer.first_wrong_guess(
                rule,
                &values[..values.len().min(first + BLOCK)],
                first,
                &mut work,
            );
            if wrong.is_some() {
                return (wrong, work);
            }
        }
        (None, work)
    }
}

impl Confirmer {
    /// `counts` has each value's frequency so far.
    pub fn new(classes: Classes, counts: &[i64]) -> Confirmer {
        let mut by_frequency: Vec<usize> = (0..counts.len())
            .filter(|&value| counts[value] > 0)
            .collect();
        by_frequency.sort_by_key(|&value| -counts[value]);
        let mut places = vec![usize::MAX; counts.len()];
        by_frequency
            .iter()
            .enumerate()
            .for_each(|(place, &value)| places[value] = place);
        let frequent = by_frequency
            .into_iter()
            .take(FREQUENT)
            .map(|value| (value as u32, Vec::new()))
            .collect();
        Confirmer {
            classes,
            frequent,
            places,
            heaps_by_value: vec![Default::default(); counts.len()],
        }
    }

    pub fn make_room(&mut self, heaps: usize) {
        let bytes = (heaps + 2 * BLOCK) / 8;
        self.frequent
            .iter_mut()
            .for_each(|(_, bitmap)| bitmap.resize(bitmap.len().max(bytes), 0));
    }

    /// Enters the values from heap `start` on.
    pub fn accept(&mut self, values: &[u32], start: usize) {
        for (heap, &value) in values.iter().enumerate().skip(start.max(1)) {
            if let Some((_, bitmap)) = self.frequent.get_mut(self.places[value as usize]) {
                bitmap[heap / 8] |= 1 << (heap % 8);
            }
            if heap < PROBE_HEAPS {
                self.heaps_by_value[value as usize][heap % 8].push(heap as u32);
            }
        }
    }

    /// Undoes `accept`.
    pub fn forget(&mut self, values: &[u32], start: usize) {
        for (heap, &value) in values.iter().enumerate().skip(start) {
            if let Some((_, bitmap)) = self.frequent.get_mut(self.places[value as usize]) {
                bitmap[heap / 8] &= !(1 << (heap % 8));
            }
            if heap < PROBE_HEAPS {
                self.heaps_by_value[value as usize][heap % 8].pop();
            }
        }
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
        let mut guessing = vec![[0_u64; BLOCK_WORDS]; self.classes.bound];
        let mut above: Block = [0; BLOCK_WORDS];
        for (offset, &value) in values[start..].iter().enumerate() {
            guessing[value as usize][offset / 64] |= 1 << (offset % 64);
            above[offset / 64] |= 1 << (offset % 64);
        }
        *work += 10 * self.classes.bound;
        let mut wrong = None;
        for (value, guessing) in (0..).zip(&guessing) {
            for word in 0..BLOCK_WORDS {
                above[word] &= !guessing[word];
            }
            if self.classes.is_common(value) || above == [0; BLOCK_WORDS] {
                continue;
            }
            let mut unconfirmed = self.probe(rule, start, value, above, work);
            while let Some(word) = unconfirmed.iter().position(|&word| word != 0) {
                let offset = 64 * word + unconfirmed[word].trailing_zeros() as usize;
                unconfirmed[word] &= unconfirmed[word] - 1;
                if !reaches(rule, values, start + offset, value, work) {
                    wrong = Some((start + offset, value));
                    (offset..BLOCK).for_each(|later| above[later / 64] &= !(1 << (later % 64)));
                    break;
                }
            }
        }
        wrong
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
        work: &mut usize,
    ) -> Block {
        let mut left = count(&heaps);
        for residue in 0..8 {
            for (frequent, bitmap) in &self.frequent {
                let parts = &self.heaps_by_value[(value ^ frequent) as usize][residue];
                for total in rule.takes[2].iter().map(|&take| start.saturating_sub(take)) {
                    for batch in parts
                        .chunks(BATCH)
                        .take_while(|batch| 2 * (batch[batch.len() - 1] as usize) < total)
                    {
                        if left <= FEW {
                            return heaps;
                        }
                        *work += 15 + 2 * batch.len();
                        strike_out(&mut heaps, bitmap, total, batch);
                        let before = std::mem::replace(&mut left, count(&heaps));
                        if 8 * left > 7 * before {
                            break;
                        }
                    }
                }
            }
        }
        heaps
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

/// Clears each heap for which some `total - part` is set in the bitmap.
/// The parts are equal modulo 8, so whole bytes are gathered first and shifted once.
#[inline(always)]
fn strike_out(heaps: &mut Block, bitmap: &[u8], total: usize, parts: &[u32]) {
    let mut gathered = [0_u64; BLOCK_WORDS + 1];
    for &part in parts {
        let row = bitmap[(total - part as usize) / 8..][..8 * BLOCK_WORDS]
            .as_chunks::<8>()
            .0;
        for word in 0..BLOCK_WORDS {
            gathered[word] |= u64::from_le_bytes(row[word]);
        }
    }
    // Seeing the shifts below, the compiler would load the rows above word by word.
    let gathered = std::hint::black_box(gathered);
    let shift = (total - parts[0] as usize) % 8;
    for word in 0..BLOCK_WORDS {
        heaps[word] &= !(gathered[word] >> shift | gathered[word + 1] << 1 << (63 - shift));
    }
}

/// Whether some option of `heap` is worth `value`, by looking at them all.
#[inline(always)]
fn reaches(rule: &HeapRule, values: &[u32], heap: usize, value: u32, work: &mut usize) -> bool {
    const RUN: usize = 128;
    if rule
        .unsplit_options(values, heap)
        .any(|option| option == value)
    {
        return true;
    }
    for (total, most) in rule.split_totals(heap) {
        for (small, large) in values[1..=most]
            .chunks(RUN)
            .zip(values[total - most..total].rchunks(RUN))
        {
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
