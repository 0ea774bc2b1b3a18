//! Picks a few moves that serve all the samples between them.

use std::cmp::Reverse;

use crate::base::{Fallible, Meter};

const WORDS: usize = 6;
pub const MOST_SAMPLES: usize = 64 * WORDS;
/// How many of the moves that serve a sample are tried.
const BRANCHES: usize = 5;

/// A set of samples, by their places.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Places([u64; WORDS]);

impl FromIterator<usize> for Places {
    fn from_iter<I: IntoIterator<Item = usize>>(places: I) -> Places {
        let mut set = Places::default();
        places.into_iter().for_each(|place| set.insert(place));
        set
    }
}

impl Places {
    pub fn insert(&mut self, place: usize) {
        self.0[place / 64] |= 1 << (place % 64);
    }

    pub fn has(self, place: usize) -> bool {
        self.0[place / 64] >> (place % 64) & 1 == 1
    }

    pub fn without(self, other: Places) -> Places {
        Places(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    pub fn within(self, other: Places) -> Places {
        self.without(self.without(other))
    }

    pub fn count(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn is_empty(self) -> bool {
        self == Places::default()
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..MOST_SAMPLES).filter(move |&place| self.has(place))
    }
}

struct Covering<'a> {
    sets: &'a [Places],
    /// The samples, those that fewest moves serve first.
    rarest: Vec<usize>,
    meter: &'a mut Meter,
}

impl Covering<'_> {
    fn cover(&mut self, left: Places, most: usize) -> Fallible<Option<Vec<usize>>> {
        let Some(&rarest) = self.rarest.iter().find(|&&place| left.has(place)) else {
            return Ok(Some(Vec::new()));
        };
        if most == 0 {
            return Ok(None);
        }
        self.meter.spend((self.sets.len() * WORDS) as u64)?;
        let sets = self.sets;
        let serving = (0..sets.len()).filter(|&index| sets[index].has(rarest));
        let gain = |index: usize| (Reverse(left.within(sets[index]).count()), index);
        let mut serving: Vec<_> = serving.map(gain).collect();
        serving.sort_unstable();
        serving.dedup_by_key(|(_, index)| left.within(sets[*index]));
        for (_, index) in serving.into_iter().take(BRANCHES) {
            if let Some(others) = self.cover(left.without(sets[index]), most - 1)? {
                return Ok(Some([vec![index], others].concat()));
            }
        }
        Ok(None)
    }
}

/// The indices of as few sets as were found to cover `all`, and at most `most`. Earlier sets are preferred.
pub fn cover(
    sets: &[Places],
    all: Places,
    most: usize,
    meter: &mut Meter,
) -> Fallible<Option<Vec<usize>>> {
    let left_by = |chosen: &mut dyn Iterator<Item = usize>| {
        chosen.fold(all, |left, index| left.without(sets[index]))
    };
    if !left_by(&mut (0..sets.len())).is_empty() {
        return Ok(None);
    }
    let mut rarest: Vec<usize> = all.iter().collect();
    rarest.sort_by_cached_key(|&place| sets.iter().filter(|set| set.has(place)).count());
    let mut covering = Covering {
        sets,
        rarest,
        meter,
    };
    for count in 1..=most {
        let Some(mut chosen) = covering.cover(all, count)? else {
            continue;
        };
        // A set was picked for its size, but the first that fills the gap will do.
        for place in 0..chosen.len() {
            let others = (0..chosen.len()).filter(|&other| other != place);
            let gap = left_by(&mut others.map(|other| chosen[other]));
            let first = sets.iter().position(|&set| gap.without(set).is_empty());
            chosen[place] = first.unwrap_or(chosen[place]);
        }
        chosen.sort_unstable();
        return Ok(Some(chosen));
    }
    Ok(None)
}
