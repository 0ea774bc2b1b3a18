//! The next value of a splitting game whose values have no rare class.
//!
//! A sample of the splits shows most values. The rest of the splits are then filtered, a vector at a time,
//! against the few small values that are still missing.

use super::HeapRule;
use super::vectors::{Vectors, Width};
use crate::base::width::narrow;
use crate::base::{Fallible, Meter, cost};

/// One pass looks for the missing values in this many groups of 16 neighbours.
const GROUPS: usize = 8;
/// Two bytes, in each direction, with room to double.
const BYTES_PER_HEAP: usize = 8;

#[derive(Default)]
pub struct DenseKernel {
    /// The low byte of each value, and the high byte.
    forward: [Vec<u8>; 2],
    /// The same from the end of each buffer backwards, so that both parts of a split are read in rising order.
    backward: [Vec<u8>; 2],
    all_bits: u32,
    seen: Vec<bool>,
}

/// The low bytes of some values, and their high bytes.
type Bytes<'a> = [&'a [u8]; 2];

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
        if self.backward[0].len() < values.len() {
            meter.claim(values.len().saturating_mul(BYTES_PER_HEAP))?;
            self.forward = Default::default();
            self.backward = [(); 2].map(|()| vec![0; 2 * values.len()]);
        }
        let last = self.backward[0].len() - 1;
        for (heap, &value) in values.iter().enumerate().skip(self.forward[0].len()) {
            self.all_bits |= value;
            let [low, high, ..] = value.to_le_bytes();
            self.forward[0].push(low);
            self.forward[1].push(high);
            self.backward[0][last - heap] = low;
            self.backward[1][last - heap] = high;
        }
        Ok(self.all_bits <= u32::from(u16::MAX))
    }

    pub fn next_value(
        &mut self,
        rule: &HeapRule,
        values: &[u32],
        vectors: Vectors,
        meter: &mut Meter,
    ) -> Fallible<u32> {
        let heap = values.len();
        // No xor reaches `bound`, so there is always a missing value.
        let bound = (self.all_bits as usize + 1).next_power_of_two();
        let mut seen = std::mem::take(&mut self.seen);
        seen.clear();
        seen.resize(bound + 1, false);
        for value in rule.unsplit_options(values, heap) {
            seen[value as usize] = true;
        }
        let sample = 2 * bound;
        let mut work = cost::DENSE_HEAP;
        for (total, most) in rule.split_totals(heap) {
            let count = sample.min(most);
            let pairs = values[1..=count]
                .iter()
                .zip(values[total - count..total].iter().rev());
            for (small, large) in pairs {
                seen[(small ^ large) as usize] = true;
            }
            // Each path has its own number of passes, so the charge is an average, and the same on every processor.
            work += count as u64 / cost::SAMPLED_SPLITS_PER_UNIT
                + most as u64 / cost::FILTERED_SPLITS_PER_UNIT;
        }
        let mut least = 0;
        loop {
            least += seen[least..]
                .iter()
                .position(|&is_seen| !is_seen)
                .unwrap_or(0);
            let mut wanted = Wanted::new(&seen[..bound], least);
            for (total, most) in rule.split_totals(heap).filter(|split| split.1 > sample) {
                let large = self.backward[0].len() - total + sample;
                let small = self
                    .forward
                    .each_ref()
                    .map(|bytes| &bytes[sample + 1..=most]);
                let large = self
                    .backward
                    .each_ref()
                    .map(|bytes| &bytes[large..][..most - sample]);
                wanted.strike_out(vectors, small, large, &mut seen);
            }
            // Without vectors, one pass marks every value.
            let last = if vectors.width() == Width::Portable {
                bound
            } else {
                wanted.last
            };
            if let Some(value) = (least..=last).find(|&value| !seen[value]) {
                self.seen = seen;
                meter.spend(work)?;
                return Ok(narrow(value));
            }
        }
    }
}

#[inline(always)]
fn split_value(small: Bytes<'_>, large: Bytes<'_>, at: usize) -> usize {
    usize::from(small[0][at] ^ large[0][at]) | usize::from(small[1][at] ^ large[1][at]) << 8
}

impl Wanted {
    fn new(seen: &[bool], least: usize) -> Wanted {
        let mut wanted = Wanted {
            nibbles: [[0; 16]; 4],
            last: seen.len(),
        };
        let groups = seen
            .chunks(16)
            .enumerate()
            .skip(least / 16)
            .filter(|(_, group)| group.contains(&false));
        for (bit, (index, group)) in groups.take(GROUPS).enumerate() {
            for (entry, &is_seen) in wanted.nibbles[0].iter_mut().zip(group) {
                *entry |= u8::from(!is_seen) << bit;
            }
            for place in 1..4 {
                wanted.nibbles[place][index >> (4 * place - 4) & 15] |= 1 << bit;
            }
            wanted.last = 16 * index + group.len() - 1;
        }
        wanted
    }

    /// Marks a value as seen, and no longer wanted.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn take(&mut self, value: usize, seen: &mut [bool]) {
        let [lowest, second, third, fourth] = &mut self.nibbles;
        lowest[value & 15] &=
            !(second[value >> 4 & 15] & third[value >> 8 & 15] & fourth[value >> 12]);
        seen[value] = true;
    }

    /// Marks the wanted values that are the xor of `small[i]` and `large[i]`.
    #[allow(unsafe_code)]
    fn strike_out(
        &mut self,
        vectors: Vectors,
        small: Bytes<'_>,
        large: Bytes<'_>,
        seen: &mut [bool],
    ) {
        // SAFETY: a `Vectors` has only a width that the processor has.
        let start = match vectors.width() {
            #[cfg(target_arch = "x86_64")]
            Width::Avx2 => unsafe { x86::scan_avx2(self, small, large, seen) },
            #[cfg(target_arch = "x86_64")]
            Width::Avx512 => unsafe { x86::scan_avx512(self, small, large, seen) },
            #[cfg(not(target_arch = "x86_64"))]
            Width::Avx2 | Width::Avx512 => 0,
            Width::Portable => 0,
        };
        for at in start..small[0].len() {
            seen[split_value(small, large, at)] = true;
        }
    }
}

/// Byte shuffles test a vector of splits against 128 values at once, and no portable code compiles to them.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{Bytes, Wanted, split_value};

    /// The vectors that are tested before the tables are brought up to date.
    const STRIDE: usize = 16;

    /// Goes through the whole vectors, until nothing is wanted, and returns where they end. `hits` has a bit for each
    /// split that is wanted, given the table of lowest nibbles.
    #[inline(always)]
    fn scan<const LANES: usize>(
        wanted: &mut Wanted,
        (small, large): (Bytes<'_>, Bytes<'_>),
        seen: &mut [bool],
        hits: impl Fn([u8; 16], [&[u8; LANES]; 4]) -> u64,
    ) -> usize {
        let [a, b, c, d] =
            [small[0], large[0], small[1], large[1]].map(|bytes| bytes.as_chunks().0);
        for first in (0..a.len()).step_by(STRIDE) {
            // The vectors with hits are listed without a branch, since no processor can predict them.
            let lowest = wanted.nibbles[0];
            let mut found = [(0, 0); STRIDE];
            let mut count = 0;
            for index in first..a.len().min(first + STRIDE) {
                let mask = hits(lowest, [&a[index], &b[index], &c[index], &d[index]]);
                found[count % STRIDE] = (index * LANES, mask);
                count += usize::from(mask != 0);
            }
            for &(start, mut mask) in &found[..count] {
                while mask != 0 {
                    wanted.take(
                        split_value(small, large, start + mask.trailing_zeros() as usize),
                        seen,
                    );
                    mask &= mask - 1;
                }
            }
            if wanted.nibbles[0] == [0; 16] {
                break;
            }
        }
        a.len() * LANES
    }

    // SAFETY, for each `transmute`: the vector is as large as the array, and every pattern of bits is valid in it.

    #[target_feature(enable = "avx2")]
    pub fn scan_avx2(
        wanted: &mut Wanted,
        small: Bytes<'_>,
        large: Bytes<'_>,
        seen: &mut [bool],
    ) -> usize {
        let load = |bytes: &[u8; 32]| unsafe { transmute::<[u8; 32], __m256i>(*bytes) };
        let table = |bytes: [u8; 16]| {
            _mm256_broadcastsi128_si256(unsafe { transmute::<[u8; 16], __m128i>(bytes) })
        };
        let look_up = |bytes: __m256i, low: [u8; 16], high: [u8; 16]| {
            let nibble = |bytes: __m256i| _mm256_and_si256(bytes, _mm256_set1_epi8(15));
            let upper = _mm256_shuffle_epi8(table(high), nibble(_mm256_srli_epi16::<4>(bytes)));
            _mm256_and_si256(_mm256_shuffle_epi8(table(low), nibble(bytes)), upper)
        };
        let [_, second, third, fourth] = wanted.nibbles;
        scan(wanted, (small, large), seen, |lowest, [a, b, c, d]| {
            let low = look_up(_mm256_xor_si256(load(a), load(b)), lowest, second);
            let both = _mm256_and_si256(
                low,
                look_up(_mm256_xor_si256(load(c), load(d)), third, fourth),
            );
            u64::from(!_mm256_movemask_epi8(_mm256_cmpeq_epi8(both, _mm256_setzero_si256())) as u32)
        })
    }

    #[target_feature(enable = "avx512bw")]
    pub fn scan_avx512(
        wanted: &mut Wanted,
        small: Bytes<'_>,
        large: Bytes<'_>,
        seen: &mut [bool],
    ) -> usize {
        let load = |bytes: &[u8; 64]| unsafe { transmute::<[u8; 64], __m512i>(*bytes) };
        let table = |bytes: [u8; 16]| {
            _mm512_broadcast_i32x4(unsafe { transmute::<[u8; 16], __m128i>(bytes) })
        };
        let look_up = |bytes: __m512i, low: [u8; 16], high: [u8; 16]| {
            let nibble = |bytes: __m512i| _mm512_and_si512(bytes, _mm512_set1_epi8(15));
            let upper = _mm512_shuffle_epi8(table(high), nibble(_mm512_srli_epi16::<4>(bytes)));
            _mm512_and_si512(_mm512_shuffle_epi8(table(low), nibble(bytes)), upper)
        };
        let [_, second, third, fourth] = wanted.nibbles;
        scan(wanted, (small, large), seen, |lowest, [a, b, c, d]| {
            let low = look_up(_mm512_xor_si512(load(a), load(b)), lowest, second);
            _mm512_test_epi8_mask(
                low,
                look_up(_mm512_xor_si512(load(c), load(d)), third, fourth),
            )
        })
    }
}
