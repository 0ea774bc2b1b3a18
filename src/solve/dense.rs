//! The next value of a splitting game whose values have no rare class.
//!
//! A sample of the splits shows most values. The rest of the splits are then filtered, a vector at a time,
//! against the few small values that are still missing.

use super::HeapRule;
use crate::base::{Fallible, Meter};

/// How many missing values one pass looks for.
const WANTED: usize = 8;

#[derive(Default)]
pub struct DenseKernel {
    /// The low byte of each value, and the high byte.
    forward: [Vec<u8>; 2],
    /// The same from the end of each buffer backwards, so that both parts of a split are read in rising order.
    backward: [Vec<u8>; 2],
    all_bits: u32,
    seen: Vec<bool>,
}

/// The values that one pass looks for. Bit `i` of a table entry says that value `i` has that nibble.
struct Wanted {
    nibbles: [[u8; 16]; 4],
    count: usize,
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
        let sample = bound / 2 + 64;
        let mut work = 50;
        for (total, most) in rule.split_totals(heap) {
            let count = sample.min(most);
            let pairs = values[1..=count].iter().zip(values[total - count..total].iter().rev());
            pairs.for_each(|(small, large)| seen[(small ^ large) as usize] = true);
            work += count / 2;
        }
        let mut least = 0;
        loop {
            least += seen[least..].iter().position(|&is_seen| !is_seen).unwrap_or(0);
            let missing = || (least..bound).filter(|&value| !seen[value]).take(WANTED);
            let (mut wanted, last) = (Wanted::new(missing()), missing().last().unwrap_or(bound));
            for (total, most) in rule.split_totals(heap).filter(|split| split.1 > sample) {
                let large = self.backward[0].len() - total + sample;
                let small = self.forward.each_ref().map(|bytes| &bytes[sample + 1..=most]);
                let large = self.backward.each_ref().map(|bytes| &bytes[large..][..most - sample]);
                work += wanted.strike_out(avx2, small, large, &mut seen) / 16;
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
    fn new(values: impl Iterator<Item = usize>) -> Wanted {
        let mut wanted = Wanted { nibbles: [[0; 16]; 4], count: 0 };
        for value in values {
            (0..4).for_each(|place| wanted.nibbles[place][value >> (4 * place) & 15] |= 1 << wanted.count);
            wanted.count += 1;
        }
        wanted
    }

    /// Marks the wanted values that are the xor of `small[i]` and `large[i]`. Returns how many pairs it needed.
    #[allow(unsafe_code)]
    fn strike_out(&mut self, avx2: bool, small: [&[u8]; 2], large: [&[u8]; 2], seen: &mut [bool]) -> usize {
        let length = small[0].len();
        let mut next = 0;
        while self.count > 0 && next < length {
            #[cfg(target_arch = "x86_64")]
            if avx2 {
                // SAFETY: the caller saw AVX2 at run time.
                next = unsafe { self.skip_avx2(small, large, next) };
            }
            let value_at =
                |at: usize| usize::from(u16::from_le_bytes([0, 1].map(|byte| small[byte][at] ^ large[byte][at])));
            let matches = |value: usize| {
                (0..4).fold(u8::MAX, |bits, place| bits & self.nibbles[place][value >> (4 * place) & 15])
            };
            let Some(at) = (next..length).find(|&at| matches(value_at(at)) != 0) else { return length };
            let found = matches(value_at(at));
            self.nibbles[0].iter_mut().for_each(|entry| *entry &= !found);
            self.count -= 1;
            seen[value_at(at)] = true;
            next = at + 1;
        }
        let _ = avx2;
        next
    }

    /// The first place from `start` where a wanted value is, or where less than a vector is left.
    // Byte shuffles test 32 splits against 8 values at once, and no portable code compiles to them.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    #[allow(unsafe_code)]
    fn skip_avx2(&self, small: [&[u8]; 2], large: [&[u8]; 2], start: usize) -> usize {
        use std::arch::x86_64::*;
        // SAFETY: a vector is 32 bytes, and every pattern of bits is valid in it.
        let load = |bytes: &[u8; LANES]| unsafe { std::mem::transmute::<[u8; LANES], __m256i>(*bytes) };
        let [first, second, third, fourth] = self.nibbles.map(|table| load(&std::array::from_fn(|at| table[at % 16])));
        let mask = _mm256_set1_epi8(15);
        let look_up = |bytes: __m256i, low: __m256i, high: __m256i| {
            let upper = _mm256_and_si256(_mm256_srli_epi16::<4>(bytes), mask);
            _mm256_and_si256(_mm256_shuffle_epi8(low, _mm256_and_si256(bytes, mask)), _mm256_shuffle_epi8(high, upper))
        };
        let [a, b, c, d] = [small[0], large[0], small[1], large[1]].map(|bytes| bytes[start..].as_chunks::<LANES>().0);
        for (index, ((a, b), (c, d))) in a.iter().zip(b).zip(c.iter().zip(d)).enumerate() {
            let low = look_up(_mm256_xor_si256(load(a), load(b)), first, second);
            let high = look_up(_mm256_xor_si256(load(c), load(d)), third, fourth);
            if _mm256_testz_si256(low, high) == 0 {
                let misses =
                    _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_and_si256(low, high), _mm256_setzero_si256()));
                return start + index * LANES + misses.trailing_ones() as usize;
            }
        }
        start + a.len() * LANES
    }
}
