//! The next value of a splitting game whose values have no rare class.
//!
//! A sample of the splits shows most values. The rest of the splits are then filtered, a vector at a time,
//! against the few small values that are still missing.

use super::HeapRule;
use crate::base::{Fallible, Meter};

/// One pass looks for the missing values in this many groups of 16 neighbours.
const GROUPS: usize = 8;

#[derive(Default)]
pub struct DenseKernel {
    /// The low byte of each value, and the high byte.
    forward: [Vec<u8>; 2],
    /// The same from the end of each buffer backwards, so that both parts of a split are read in rising order.
    backward: [Vec<u8>; 2],
    all_bits: u32,
    seen: Vec<bool>,
}

/// The values that one pass looks for. Bit `i` of a table's entry says that a value of group `i` has that nibble.
/// Only the lowest nibble varies within a group, so the test is exact.
struct Wanted {
    nibbles: [[u8; 16]; 4],
    /// The last value that the groups cover.
    last: usize,
}

impl DenseKernel {
    /// Copies the new values. False once one needs more than 16 bits.
    pub fn catch_up(&mut self, values: &[u32], meter: &mut Meter) -> Fallible<bool> {
        let mut copied = self.forward[0].len();
        if self.backward[0].len() < values.len() {
            meter.claim(8 * values.len())?;
            (self.forward, self.backward, copied) = Default::default();
            self.backward.iter_mut().for_each(|bytes| bytes.resize(2 * values.len(), 0));
        }
        for (heap, &value) in values.iter().enumerate().skip(copied) {
            self.all_bits |= value;
            for ((forward, backward), byte) in self.forward.iter_mut().zip(&mut self.backward).zip(value.to_le_bytes())
            {
                forward.push(byte);
                let last = backward.len() - 1;
                backward[last - heap] = byte;
            }
        }
        Ok(self.all_bits <= u32::from(u16::MAX))
    }

    pub fn next_value(&mut self, rule: &HeapRule, values: &[u32], meter: &mut Meter) -> Fallible<u32> {
        self.next_value_with(has_avx2(), rule, values, meter)
    }

    pub(super) fn next_value_with(
        &mut self,
        avx2: bool,
        rule: &HeapRule,
        values: &[u32],
        meter: &mut Meter,
    ) -> Fallible<u32> {
        let heap = values.len();
        // No xor reaches `bound`, so there is always a missing value.
        let bound = (self.all_bits as usize + 1).next_power_of_two();
        let mut seen = std::mem::take(&mut self.seen);
        seen.clear();
        seen.resize(bound + 1, false);
        rule.unsplit_options(values, heap).for_each(|value| seen[value as usize] = true);
        let sample = bound + 64;
        let mut work = 50;
        for (total, most) in rule.split_totals(heap) {
            let count = sample.min(most);
            let pairs = values[1..=count].iter().zip(values[total - count..total].iter().rev());
            pairs.for_each(|(small, large)| seen[(small ^ large) as usize] = true);
            work += count;
        }
        let mut least = 0;
        loop {
            least += seen[least..].iter().position(|&is_seen| !is_seen).unwrap_or(0);
            let mut wanted = Wanted::new(&seen[..bound], least);
            let last = wanted.last;
            for (total, most) in rule.split_totals(heap).filter(|split| split.1 > sample) {
                let large = self.backward[0].len() - total + sample;
                let small = self.forward.each_ref().map(|bytes| &bytes[sample + 1..=most]);
                let large = self.backward.each_ref().map(|bytes| &bytes[large..][..most - sample]);
                work += wanted.strike_out(avx2, small, large, &mut seen) / 12;
            }
            if let Some(value) = (least..=last).find(|&value| !seen[value]) {
                self.seen = seen;
                meter.spend(work as u64)?;
                return Ok(value as u32);
            }
        }
    }
}

pub(super) fn has_avx2() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx2");
    #[cfg(not(target_arch = "x86_64"))]
    false
}

const LANES: usize = 32;

impl Wanted {
    fn new(seen: &[bool], least: usize) -> Wanted {
        let mut wanted = Wanted { nibbles: [[0; 16]; 4], last: seen.len() };
        let groups = seen.chunks(16).enumerate().skip(least / 16).filter(|(_, group)| group.contains(&false));
        for (bit, (index, group)) in groups.take(GROUPS).enumerate() {
            wanted.nibbles[0].iter_mut().zip(group).for_each(|(entry, &is_seen)| *entry |= u8::from(!is_seen) << bit);
            (1..4).for_each(|place| wanted.nibbles[place][index >> (4 * place - 4) & 15] |= 1 << bit);
            wanted.last = 16 * index + group.len() - 1;
        }
        wanted
    }

    /// Marks the value of the split at `at`, if it is wanted, and says whether nothing is wanted now.
    #[inline(always)]
    fn take(&mut self, small: [&[u8]; 2], large: [&[u8]; 2], at: usize, seen: &mut [bool]) -> bool {
        let value = usize::from(small[0][at] ^ large[0][at]) | usize::from(small[1][at] ^ large[1][at]) << 8;
        let [lowest, second, third, fourth] = &mut self.nibbles;
        lowest[value & 15] &= !(second[value >> 4 & 15] & third[value >> 8 & 15] & fourth[value >> 12]);
        seen[value] = true;
        *lowest == [0; 16]
    }

    /// Marks the wanted values that are the xor of `small[i]` and `large[i]`. Returns its work, in pairs.
    #[allow(unsafe_code)]
    fn strike_out(&mut self, avx2: bool, small: [&[u8]; 2], large: [&[u8]; 2], seen: &mut [bool]) -> usize {
        let length = small[0].len();
        let start = match avx2 {
            // SAFETY: the caller saw AVX2 at run time.
            #[cfg(target_arch = "x86_64")]
            true => unsafe { self.strike_out_avx2(small, large, seen) },
            _ => 0,
        };
        let is_done = self.nibbles[0] == [0; 16] || (start..length).any(|at| self.take(small, large, at, seen));
        if is_done { length / 2 } else { length }
    }

    /// Goes through the whole vectors, until nothing is wanted. Returns where they end.
    // Byte shuffles test 32 splits against 128 values at once, and no portable code compiles to them.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    #[allow(unsafe_code)]
    fn strike_out_avx2(&mut self, small: [&[u8]; 2], large: [&[u8]; 2], seen: &mut [bool]) -> usize {
        use std::arch::x86_64::*;
        use std::mem::transmute;
        // SAFETY: each vector is as large as its array, and every pattern of bits is valid in it.
        let load = |bytes: &[u8; LANES]| unsafe { transmute::<[u8; LANES], __m256i>(*bytes) };
        let table = |bytes: [u8; 16]| _mm256_broadcastsi128_si256(unsafe { transmute::<[u8; 16], __m128i>(bytes) });
        let (mut lowest, second, third, fourth) =
            (table(self.nibbles[0]), table(self.nibbles[1]), table(self.nibbles[2]), table(self.nibbles[3]));
        let mask = _mm256_set1_epi8(15);
        let look_up = |bytes: __m256i, low: __m256i, high: __m256i| {
            let upper = _mm256_and_si256(_mm256_srli_epi16::<4>(bytes), mask);
            _mm256_and_si256(_mm256_shuffle_epi8(low, _mm256_and_si256(bytes, mask)), _mm256_shuffle_epi8(high, upper))
        };
        let (a, b, c, d) =
            (small[0].as_chunks().0, large[0].as_chunks().0, small[1].as_chunks().0, large[1].as_chunks().0);
        for (index, ((a, b), (c, d))) in a.iter().zip(b).zip(c.iter().zip(d)).enumerate() {
            let low = look_up(_mm256_xor_si256(load(a), load(b)), lowest, second);
            let high = look_up(_mm256_xor_si256(load(c), load(d)), third, fourth);
            let mut hits =
                !_mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_and_si256(low, high), _mm256_setzero_si256()));
            while hits != 0 {
                if self.take(small, large, index * LANES + hits.trailing_zeros() as usize, seen) {
                    return small[0].len();
                }
                (hits, lowest) = (hits & hits.wrapping_sub(1), table(self.nibbles[0]));
            }
        }
        a.len() * LANES
    }
}
