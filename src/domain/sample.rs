//! Random members of a domain. A seed gives the same members on every platform.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::enumerate::numbered_game;
use super::{Domain, Extent, GAMES_BY_DAY, Lengths, Numbers};
use crate::base::width::narrow;
use crate::base::{Fallible, cost};
use crate::value::{Store, Type, Word};

/// At this scale numbers reach 2^60, lists 64 items, and game graphs 200 positions.
pub const TOP_SCALE: u32 = 60;

pub struct Dice {
    source: Xoshiro256PlusPlus,
    /// While there are any, a number is drawn from those of them that its domain holds.
    pub landmarks: Vec<Word>,
}

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice {
            source: Xoshiro256PlusPlus::seed_from_u64(seed),
            landmarks: Vec::new(),
        }
    }

    /// One of `count` places, from the high half of a draw, which is the better half.
    fn place(&mut self, count: usize) -> usize {
        let fraction = self.source.next_u64() >> 32;
        narrow((fraction * count as u64) >> 32)
    }

    /// Uniform from 0 to `most`. Two spare bytes make the bias of the remainder negligible.
    pub fn up_to(&mut self, most: u64) -> u64 {
        let count = (u64::BITS - most.leading_zeros()).div_ceil(8) + 2;
        let wide = (0..count).fold(0_u128, |wide, _| wide << 8 | self.place(256) as u128);
        narrow(wide % (u128::from(most) + 1))
    }

    /// One of the items up to the index `last`.
    fn pick<T: Copy>(&mut self, items: &[T], last: u64) -> T {
        let index: usize = narrow(self.up_to(last.min(items.len() as u64 - 1)));
        items[index]
    }

    /// 0 or 1.
    pub fn coin(&mut self) -> usize {
        self.place(2)
    }

    pub fn one_in(&mut self, chances: u64) -> bool {
        self.up_to(chances - 1) == 0
    }

    /// From 0 to `most`: half the time over the whole scale, and otherwise over a smaller one.
    fn scaled(&mut self, most: u64, scale: u32) -> u64 {
        let scale = scale.min(u64::BITS - most.leading_zeros());
        let bits = if self.one_in(2) {
            scale
        } else {
            narrow(self.up_to(scale.into()))
        };
        let most = if bits >= TOP_SCALE && most < Word::MAX as u64 / 2 {
            most
        } else {
            most.min(1 << bits.min(TOP_SCALE))
        };
        if self.one_in(16) {
            most - self.up_to(most.min(1))
        } else {
            self.up_to(most)
        }
    }

    fn length(&mut self, lengths: &Lengths, scale: u32) -> u64 {
        let extra = u64::from(4 + scale);
        match lengths {
            Lengths::Among(lengths) => self.pick(lengths, extra),
            Lengths::Between(least, most) => {
                least + self.up_to(most.map_or(extra, |most| extra.min(most - least)))
            }
        }
    }
}

impl Domain {
    /// `None` if the domain is empty, or this attempt missed it.
    pub fn sample(&self, store: &mut Store, dice: &mut Dice, scale: u32) -> Fallible<Option<Word>> {
        store.meter.spend(cost::SAMPLE)?;
        if self.extent() == Extent::Empty {
            return Ok(None);
        }
        let mark = store.stage_mark();
        Ok(match self {
            Domain::Numbers(numbers) => {
                let inside: Vec<Word> = dice
                    .landmarks
                    .iter()
                    .copied()
                    .filter(|&number| numbers.index_of(number).is_some())
                    .collect();
                let landmark = (!inside.is_empty()).then(|| inside[dice.place(inside.len())]);
                landmark.or_else(|| numbers.nth(dice.scaled(numbers.last_index(), scale)))
            }
            Domain::Items(list, _) => Some(dice.pick(store.items(*list), 16 << scale.min(40))),
            Domain::Lists(items, lengths) => {
                let length = dice.length(lengths, scale);
                for count in 0..length {
                    // Many claims turn on equal items, which large numbers never are by chance.
                    let repeated = (count > 0 && dice.one_in(8))
                        .then(|| dice.pick(store.staged(mark), count - 1));
                    let Some(item) = repeated
                        .map_or_else(|| items.sample(store, dice, scale), |item| Ok(Some(item)))?
                    else {
                        break;
                    };
                    store.stage(item)?;
                }
                Some(store.finish_list(mark)?)
                    .filter(|&list| lengths.contains(Store::len(list) as u64))
            }
            Domain::Subsets(items, lengths, item) => {
                let length = dice.length(lengths, scale);
                for _ in 0..length.saturating_mul(4) {
                    if store.staged(mark).len() as u64 == length {
                        break;
                    }
                    if let Some(member) =
                        items.sample(store, dice, scale.max((lengths.least() + 1).ilog2() + 1))?
                    {
                        store.stage(member)?;
                        store.sort_staged(mark, item, true)?;
                    }
                }
                Some(store.finish_list(mark)?)
                    .filter(|&set| lengths.contains(Store::len(set) as u64))
            }
            Domain::Partitions { rows, columns } => {
                let length = if *columns == Some(0) {
                    0
                } else {
                    dice.length(&Lengths::Between(0, *rows), scale)
                };
                let sizes = Numbers::between(1, columns.map(|columns| columns as Word));
                let mut parts: Vec<Word> = (0..length)
                    .map(|_| 1 + dice.scaled(sizes.last_index(), scale) as Word)
                    .collect();
                parts.sort_unstable_by(|a, b| b.cmp(a));
                Some(store.list(parts)?)
            }
            Domain::Games(Some(day @ 0..=4)) => {
                Some(numbered_game(store, dice.up_to(GAMES_BY_DAY[narrow::<usize>(*day)] - 1))?.0)
            }
            Domain::Games(day) => Some(random_game(store, dice, scale, day.unwrap_or(u64::MAX))?),
            Domain::Graphs(vertices) => {
                let vertices = vertices
                    .unwrap_or(u64::MAX)
                    .min(4 + dice.up_to(scale.into()).max(scale as u64 / 2))
                    as Word;
                let sparsity = 1 + dice.up_to(vertices as u64);
                for edge in (0..vertices).flat_map(|b| (0..b).map(move |a| [a, b])) {
                    store.meter.spend(cost::SAMPLE_EDGE)?;
                    if dice.up_to(sparsity + 1) < 2 {
                        let edge = store.list(edge)?;
                        store.stage(edge)?;
                    }
                }
                Some(store.finish_set(mark, &Type::list(Type::Number))?)
            }
        })
    }
}

/// The last position of a random graph in which each position moves to some earlier ones.
fn random_game(store: &mut Store, dice: &mut Dice, scale: u32, last_day: u64) -> Fallible<Word> {
    let most = 7 + u64::from(scale) * 192 / u64::from(TOP_SCALE);
    let count = most - dice.up_to(most / 2);
    let breadth = 2 + dice.up_to(10);
    let mut positions = vec![(numbered_game(store, 0)?.0, 0)];
    let mut newest = positions[0];
    for _ in 0..count {
        store.meter.spend(cost::SAMPLE_EDGE * breadth)?;
        let mark = store.stage_mark();
        let last = positions.len() as u64 - 1;
        let mut birthday = 0;
        for choice in 0..=dice.up_to(breadth) {
            let index = if choice == 0 {
                last - dice.up_to(last.min(1))
            } else {
                dice.up_to(last)
            };
            let (option, day) = positions[narrow::<usize>(index)];
            store.stage(option)?;
            birthday = birthday.max(day + 1);
        }
        newest = (store.finish_options(mark)?.0, birthday);
        if birthday < last_day {
            positions.push(newest);
        }
    }
    Ok(newest.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Blackman and Vigna's xoshiro256++, seeded by SplitMix64, written out.
    fn by_definition(mut seed: u64) -> impl Iterator<Item = u64> {
        let mut state = [(); 4].map(|()| {
            seed = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
            let mixed = (seed ^ (seed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
            mixed ^ (mixed >> 31)
        });
        std::iter::repeat_with(move || {
            let [a, b, c, d] = state;
            state = [
                a ^ b ^ d,
                a ^ b ^ c,
                a ^ c ^ (b << 17),
                (b ^ d).rotate_left(45),
            ];
            a.wrapping_add(d).rotate_left(23).wrapping_add(a)
        })
    }

    #[test]
    fn a_seed_fixes_the_draws_on_every_platform() {
        for seed in [0, 1, 1 << 32, u64::MAX] {
            let mut dice = Dice::new(seed);
            let mut draws = by_definition(seed);
            for _ in 0..20 {
                assert_eq!(dice.coin() as u64, draws.next().unwrap() >> 63);
                let bytes = draws.by_ref().take(10).map(|draw| draw >> 56);
                let last_eight = bytes.fold(0, |number: u64, byte| (number << 8) | byte);
                assert_eq!(dice.up_to(u64::MAX), last_eight);
            }
        }
    }
}
