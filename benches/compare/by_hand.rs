//! The same games, each solved by a program written for it alone. Usage: by_hand GAME SIZE

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// A mex array that is stamped, not cleared.
struct Marks(Vec<usize>);

impl Marks {
    fn mex(&mut self, stamp: usize, values: impl Iterator<Item = u32>) -> u32 {
        values.for_each(|value| self.0[value as usize] = stamp + 1);
        self.0.iter().position(|&mark| mark != stamp + 1).unwrap() as u32
    }
}

#[derive(Default)]
struct Multiply(u64);

impl Hasher for Multiply {
    fn write(&mut self, _: &[u8]) {
        unreachable!("keys are u64")
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

type Memo = HashMap<u64, u32, BuildHasherDefault<Multiply>>;

/// Each step is a byte.
fn stairs(steps: u64, memo: &mut Memo) -> u32 {
    if let Some(&value) = memo.get(&steps) {
        return value;
    }
    let mut seen = 0_u128;
    for shift in [0, 8, 16, 24, 32] {
        for k in 1..=steps >> shift & 255 {
            seen |= 1 << stairs(steps - (k << shift) + (k << shift >> 8), memo);
        }
    }
    *memo.entry(steps).or_insert(seen.trailing_ones())
}

/// A game's options are the bits of its number.
fn pair(g: u64, h: u64, memo: &mut Memo) -> u32 {
    if let Some(&value) = memo.get(&(g << 32 | h)) {
        return value;
    }
    let options = |game: u64| (0..16).filter(move |bit| game >> bit & 1 == 1);
    let mut seen = options(g).fold(0_u64, |seen, option| seen | 1 << pair(option, h, memo));
    seen |= options(h).fold(0, |seen, option| seen | 1 << pair(g, option, memo));
    *memo.entry(g << 32 | h).or_insert(seen.trailing_ones())
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let size: usize = arguments[2].parse().unwrap();
    let (mut g, mut marks, mut memo) = (Vec::<u32>::new(), Marks(vec![0; 4 * size + 4]), Memo::default());
    match arguments[1].as_str() {
        "even_odd" => (0..=size).for_each(|n| {
            let value = marks.mex(n, (2..n).step_by(2).map(|k| g[n - k]).chain((n % 2 == 1).then_some(0)));
            g.push(value);
        }),
        "splitting" => (0..=size).for_each(|n| {
            let value = marks.mex(n, (1..n.div_ceil(2)).map(|a| g[a] ^ g[n - a]));
            g.push(value);
        }),
        "queen" => (0..size * size).for_each(|at| {
            let (a, b) = (at / size, at % size);
            let straight = (1..=a).map(|k| g[at - k * size]).chain((1..=b).map(|k| g[at - k]));
            let value = marks.mex(at, straight.chain((1..=a.min(b)).map(|k| g[at - k * size - k])));
            g.push(value);
        }),
        "stairs" => g.push(stairs(size as u64 * 0x01_0101_0101, &mut memo)),
        _ => {
            let cases = (0..1 << 16).flat_map(|g| (0..16).map(move |h| (g, h)));
            let holds = |&(g, h): &(u64, u64)| pair(g, h, &mut memo) == pair(g, 0, &mut memo) ^ pair(0, h, &mut memo);
            g.push(cases.filter(holds).count() as u32);
        }
    }
    println!("{}", g.iter().map(|&value| u64::from(value)).sum::<u64>());
}
