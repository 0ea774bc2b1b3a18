//! The split of values into a rare and a common class.

use crate::base::width::narrow;

/// The fewest values that are classed: a word of ranks in each class.
const LEAST_BOUND: usize = 128;
const GREATEST_BOUND: usize = 4_096;
/// The kernel pays only if at most one heap in this many is rare.
const LEAST_RARITY: i64 = 4;

/// A value below `bound`, a power of two, is common if it has an odd number of the bits of `mask`.
#[derive(Clone, Copy)]
pub struct Classes {
    mask: u32,
    pub bound: usize,
}

/// How often each value occurs, up to a power of two beyond them all. `None` if they are too large.
pub fn frequencies(values: &[u32]) -> Option<Vec<i64>> {
    let largest = values.iter().max().copied().unwrap_or(0) as usize;
    let bound = (largest + 2).next_power_of_two().max(LEAST_BOUND);
    if bound > GREATEST_BOUND {
        return None;
    }
    let mut counts = vec![0; bound];
    for &value in values {
        counts[value as usize] += 1;
    }
    Some(counts)
}

/// Entry `mask` of the result is the number of rare heaps less the number of common ones.
fn hadamard_transform(mut counts: Vec<i64>) -> Vec<i64> {
    for bit in (0..counts.len().ilog2()).map(|place| 1 << place) {
        for low in (0..counts.len()).filter(|index| index & bit == 0) {
            let without = counts[low];
            let with = counts[low | bit];
            counts[low] = without + with;
            counts[low | bit] = without - with;
        }
    }
    counts
}

impl Classes {
    /// The classes with the fewest rare heaps, if they are few enough.
    pub fn best(frequencies: &[i64]) -> Option<Classes> {
        let bound = frequencies.len();
        let heaps: i64 = frequencies.iter().sum();
        let excess = hadamard_transform(frequencies.to_vec());
        let mask = (1..bound).min_by_key(|&mask| excess[mask])?;
        let rare_heaps = (heaps + excess[mask]) / 2;
        // Wider sets make each rare heap dearer.
        let rarity = LEAST_RARITY.max(bound as i64 / 64);
        (rare_heaps * rarity <= heaps).then_some(Classes {
            mask: narrow(mask),
            bound,
        })
    }

    #[inline(always)]
    pub fn is_common(self, value: u32) -> bool {
        (value & self.mask).count_ones() % 2 == 1
    }

    /// The number of values in each class.
    pub fn ranks(self) -> usize {
        self.bound / 2
    }

    #[inline(always)]
    fn lowest_bit(self) -> u32 {
        1 << self.mask.trailing_zeros()
    }

    /// A value's place in its class. The mask's lowest bit follows from the bits above it, so it is dropped.
    /// Ranks keep the order of a class, and the rank of an xor is the xor of the ranks.
    #[inline(always)]
    pub fn rank(self, value: u32) -> usize {
        let below = self.lowest_bit() - 1;
        (((value >> 1) & !below) | (value & below)) as usize
    }

    #[inline(always)]
    pub fn common_value(self, rank: usize) -> u32 {
        let rank: u32 = narrow(rank);
        let below = self.lowest_bit() - 1;
        let value = ((rank & !below) << 1) | (rank & below);
        if self.is_common(value) {
            value
        } else {
            value | self.lowest_bit()
        }
    }
}
