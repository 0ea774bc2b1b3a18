//! The values of a splitting game whose values fall into a rare and a common class.
//!
//! Call a value common if it has an odd number of the bits of some mask. Two common values xor to a rare one, so
//! only a split with a rare part can be worth a common value, and those splits are few. The least common value
//! that they miss is a guess. It is the true value once every smaller rare value is found among the other splits.
//! If one is missing, that is the true value, and the guesses after it are dropped. So the result is exact.
//!
//! The hot loops are plain `for` loops: a closure is not always inlined, and then loses the wide vectors.

mod classes;
mod confirm;
mod guess;

use self::classes::{Classes, frequencies};
use self::confirm::{BLOCK, Confirmer, Confirming, Correction};
use self::guess::SparseGuesser;
use super::HeapRule;
use super::vectors::Vectors;
use crate::base::{Fallible, Meter, cost};

const SHORTEST_RUN: usize = 8;
const FIRST_RUN: usize = 64;
/// From this many heaps, a run is worth a thread of its own.
const SHORTEST_RUN_FOR_A_THREAD: usize = BLOCK;

pub struct SparseKernel {
    guesser: SparseGuesser,
    confirmer: Confirmer,
    /// How many heaps to guess at once. Guesses after a new rare value are wasted, so runs are short while those
    /// keep coming.
    run: usize,
    vectors: Vectors,
    bytes: usize,
}

/// Waking a thread takes time, so runs grow with the heaps: to a sixteenth of them, and from 4 to 64 blocks.
fn longest_run(heaps: usize) -> usize {
    BLOCK * (heaps / 16 / BLOCK).clamp(4, 64)
}

impl SparseKernel {
    pub fn best_for(
        rule: &HeapRule,
        values: &[u32],
        vectors: Vectors,
        meter: &mut Meter,
    ) -> Fallible<Option<SparseKernel>> {
        meter.spend(cost::CLASSIFY_HEAP * values.len() as u64)?;
        let Some(frequencies) = frequencies(&values[1..]) else {
            return Ok(None);
        };
        let Some(classes) = Classes::best(&frequencies) else {
            return Ok(None);
        };
        let mut kernel = SparseKernel {
            guesser: SparseGuesser::new(classes, rule, values, vectors),
            confirmer: Confirmer::new(classes, &frequencies),
            run: FIRST_RUN,
            vectors,
            bytes: 0,
        };
        kernel.make_room(values.len(), meter)?;
        kernel.confirmer.accept(values);
        Ok(Some(kernel))
    }

    pub fn discard(self, meter: &mut Meter) {
        meter.release(self.bytes);
    }

    fn make_room(&mut self, heaps: usize, meter: &mut Meter) -> Fallible<()> {
        let bytes = heaps.saturating_mul(self.guesser.bytes_per_heap() + confirm::BYTES_PER_HEAP);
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
        let vectors = self.vectors;
        while values.len() < heaps {
            let confirmed = values.len();
            let guessed = self.guesser.values().len().min(heaps);
            values.extend_from_slice(&self.guesser.values()[confirmed..guessed]);
            // Guesses may run on past `heaps`, so that the next call has some to confirm at once.
            let end = guessed + self.run;
            let confirming = Confirming {
                confirmer: &mut self.confirmer,
                rule,
                values,
            };
            let (guessing_work, (correction, confirming_work)) = meter.both(
                guessed - confirmed >= SHORTEST_RUN_FOR_A_THREAD,
                || self.guesser.guess(end),
                || vectors.run(confirming),
            );
            let run = match correction {
                Some(correction) => {
                    self.correct(correction, rule, values);
                    self.run / 4
                }
                None => self.run * 2,
            };
            self.run = run.clamp(SHORTEST_RUN, longest_run(values.len()));
            meter.spend(guessing_work + confirming_work)?;
            if self.guesser.values().len() == confirmed {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn correct(&mut self, correction: Correction, rule: &HeapRule, values: &mut Vec<u32>) {
        let Correction { heap, value } = correction;
        values.truncate(heap);
        values.push(value);
        self.confirmer.forget_from(heap);
        self.confirmer.accept(values);
        self.guesser.correct(rule, heap, value);
    }
}
