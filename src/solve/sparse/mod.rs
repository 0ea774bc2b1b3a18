//! The values of a splitting game whose values fall into a rare and a common class.
//!
//! Call a value common if it has an odd number of the bits of some mask. Two common values xor to a rare one, so
//! only a split with a rare part can be worth a common value, and those splits are few. The least common value
//! that they miss is a guess. It is the true value once every smaller rare value is found among the other splits.
//! If one is missing, that is the true value, and the guesses after it are dropped. So the result is exact.
//!
//! The hot loops are plain `for` loops: a closure is not always inlined, and then loses the wide vectors.

mod confirm;
mod guess;

use self::confirm::{Confirmer, Confirming};
use self::guess::{Guessing, SparseGuesser, TILE_WORDS};
use super::HeapRule;
use super::vectors::Vectors;
use crate::base::{Fallible, Meter, cost};

const FEWEST_AT_ONCE: usize = 8;
/// From this many heaps, a run is worth a thread of its own.
const FEWEST_FOR_A_THREAD: usize = confirm::BLOCK;

/// The split of the values below `bound`, a power of two, into rare and common.
#[derive(Clone, Copy)]
struct Classes {
    mask: u32,
    bound: usize,
}

pub struct SparseKernel {
    guesser: SparseGuesser,
    confirmer: Confirmer,
    /// How many heaps to guess at once. Guesses after a new rare value are wasted, so runs are short while those
    /// keep coming.
    run: usize,
    vectors: Vectors,
    bytes: usize,
}

impl Classes {
    #[inline(always)]
    fn is_common(self, value: u32) -> bool {
        (value & self.mask).count_ones() % 2 == 1
    }

    /// The classes with the fewest rare heaps, if they are few enough. `counts` has each value's frequency.
    fn best(mut counts: Vec<i64>) -> Option<Classes> {
        let (bound, heaps) = (counts.len(), counts.iter().sum::<i64>());
        // After a Hadamard transform, entry `mask` is the number of rare heaps less the number of common ones.
        for bit in (0..bound.ilog2()).map(|bit| 1 << bit) {
            for low in (0..bound).filter(|index| index & bit == 0) {
                (counts[low], counts[low | bit]) = (
                    counts[low] + counts[low | bit],
                    counts[low] - counts[low | bit],
                );
            }
        }
        let mask = (1..bound).min_by_key(|&mask| counts[mask])?;
        let rare_heaps = (heaps + counts[mask]) / 2;
        (rare_heaps * (bound as i64 / 64).max(4) <= heaps).then_some(Classes {
            mask: mask as u32,
            bound,
        })
    }
}

impl SparseKernel {
    pub fn best_for(
        rule: &HeapRule,
        values: &[u32],
        vectors: Vectors,
        meter: &mut Meter,
    ) -> Fallible<Option<SparseKernel>> {
        meter.spend(cost::CLASSIFY_HEAP * values.len() as u64)?;
        let largest = values.iter().max().copied().unwrap_or(0) as usize;
        let bound = (largest + 2).next_power_of_two().max(128);
        if bound > 128 * TILE_WORDS {
            return Ok(None);
        }
        let mut counts = vec![0_i64; bound];
        values[1..]
            .iter()
            .for_each(|&value| counts[value as usize] += 1);
        let Some(classes) = Classes::best(counts.clone()) else {
            return Ok(None);
        };
        let (guesser, confirmer) = (
            SparseGuesser::new(classes, &counts),
            Confirmer::new(classes, &counts),
        );
        let mut kernel = SparseKernel {
            guesser,
            confirmer,
            run: 64,
            vectors,
            bytes: 0,
        };
        kernel.make_room(values.len(), meter)?;
        kernel.guesser.accept(rule, values, 0);
        kernel.confirmer.accept(values, 0);
        Ok(Some(kernel))
    }

    pub fn discard(self, meter: &mut Meter) {
        meter.release(self.bytes);
    }

    fn make_room(&mut self, heaps: usize, meter: &mut Meter) -> Fallible<()> {
        let bytes = heaps * (self.guesser.bytes_per_heap() + confirm::BYTES_PER_HEAP);
        meter.claim(bytes.saturating_sub(self.bytes))?;
        self.bytes = self.bytes.max(bytes);
        self.confirmer.make_room(heaps);
        Ok(())
    }

    /// Appends values up to `heaps`. False if it stopped short, at a value too large for its sets.
    ///
    /// One run of guesses is confirmed while the next is made. The steps and their work are the same with or without
    /// a second thread.
    pub fn extend(
        &mut self,
        rule: &HeapRule,
        values: &mut Vec<u32>,
        heaps: usize,
        meter: &mut Meter,
    ) -> Fallible<bool> {
        self.make_room(heaps, meter)?;
        while values.len() < heaps {
            let (start, vectors) = (values.len(), self.vectors);
            let pending = self.guesser.values().len().min(heaps);
            values.extend_from_slice(&self.guesser.values()[start..pending]);
            // Guesses may run on past `heaps`, so that the next call has some to confirm at once.
            let end = pending + self.run;
            let guessing = Guessing {
                guesser: &mut self.guesser,
                rule,
                end,
            };
            let confirming = Confirming {
                confirmer: &mut self.confirmer,
                rule,
                values,
                start,
            };
            let is_long = pending - start >= FEWEST_FOR_A_THREAD;
            let (guess_work, (wrong, work)) = meter.both(
                is_long,
                || vectors.run(guessing),
                || vectors.run(confirming),
            );
            if let Some((heap, value)) = wrong {
                self.confirmer.forget(values, heap);
                values.truncate(heap);
                values.push(value);
                self.confirmer.accept(values, heap);
                self.guesser.accept(rule, values, heap);
            }
            // A new thread may share its parent's core for some milliseconds, so runs grow with the heaps.
            let most = confirm::BLOCK * (values.len() / 16 / confirm::BLOCK).clamp(4, 64);
            self.run = if wrong.is_some() {
                self.run / 4
            } else {
                self.run * 2
            }
            .clamp(FEWEST_AT_ONCE, most);
            meter.spend((guess_work + work) as u64)?;
            if self.guesser.values().len() == start {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
