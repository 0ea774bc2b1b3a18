//! Sets of tuples of natural numbers, as finite automata that read binary digits, lowest first.
//!
//! Invariant: trailing zeros never change whether a word is accepted, so an automaton is a set of numbers and
//! not just of spellings. Every automaton is minimal, and has no track that it ignores.

use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Attempt, outside};
use crate::base::Meter;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(pub u32);

const MOST_TRACKS: usize = 18;
const MOST_TRANSITIONS: usize = 1 << 25;

#[derive(Clone, Debug)]
pub struct Automaton {
    /// Ascending. Bit `i` of a letter is the next digit of variable `tracks[i]`.
    tracks: Rc<[Var]>,
    /// A row of letters for each state. State 0 is the start.
    next: Rc<[u32]>,
    accepting: Rc<[bool]>,
}

/// For each letter over `from`, the letter over `to` that gives each of its variables the same digit.
fn letters_in(from: &[Var], to: &[Var]) -> Vec<usize> {
    let mut letters = vec![0];
    for var in from {
        let bits: usize = to.iter().enumerate().filter(|(_, other)| *other == var).map(|(place, _)| 1 << place).sum();
        letters.extend_from_within(..);
        let half = letters.len() / 2;
        letters[half..].iter_mut().for_each(|letter| *letter |= bits);
    }
    letters
}

fn sorted_tracks(vars: impl IntoIterator<Item = Var>) -> Attempt<Vec<Var>> {
    let mut tracks: Vec<Var> = vars.into_iter().collect();
    tracks.sort_unstable();
    tracks.dedup();
    if tracks.len() > MOST_TRACKS {
        outside(format!("it needs more than {MOST_TRACKS} variables at once"))
    } else {
        Ok(tracks)
    }
}

impl Automaton {
    pub fn constant(truth: bool) -> Automaton {
        Automaton { tracks: Rc::new([]), next: Rc::new([0]), accepting: Rc::new([truth]) }
    }

    pub fn as_constant(&self) -> Option<bool> {
        self.tracks.is_empty().then(|| self.accepting[0])
    }

    pub fn is_empty(&self) -> bool {
        self.as_constant() == Some(false)
    }

    pub fn tracks(&self) -> &[Var] {
        &self.tracks
    }

    fn step(&self, state: u32, letter: usize) -> u32 {
        self.next[(state as usize) << self.tracks.len() | letter]
    }

    /// The automaton of a state machine. Bit `i` of the letter that `step` sees is the digit of `vars[i]`.
    pub fn build<S: Clone + Eq + Hash>(
        vars: &[Var],
        start: S,
        step: impl Fn(&S, usize) -> S,
        accepts: impl Fn(&S) -> bool,
        step_work: impl Fn(&S) -> u64,
        meter: &mut Meter,
    ) -> Attempt<Automaton> {
        let tracks = sorted_tracks(vars.iter().copied())?;
        let letters = letters_in(&tracks, vars);
        let (mut states, mut ids) = (vec![start.clone()], FxHashMap::from_iter([(start, 0)]));
        let (mut next, mut claimed) = (Vec::new(), 0);
        while let Some(state) = states.get(next.len() / letters.len()).cloned() {
            meter.spend(200 + (10 + step_work(&state)) * letters.len() as u64)?;
            let bytes = 200 + 16 * letters.len();
            meter.claim(bytes)?;
            claimed += bytes;
            if next.len() > MOST_TRANSITIONS {
                return outside("its automata grow too large");
            }
            for &letter in &letters {
                next.push(*ids.entry(step(&state, letter)).or_insert_with_key(|new| {
                    states.push(new.clone());
                    states.len() as u32 - 1
                }));
            }
        }
        meter.release(claimed);
        Automaton::minimal(tracks, &next, &states.iter().map(accepts).collect::<Vec<_>>(), meter)
    }

    /// Moore's refinement: states stay in one class until some letter leads them to different classes.
    fn minimal(mut tracks: Vec<Var>, next: &[u32], accepting: &[bool], meter: &mut Meter) -> Attempt<Automaton> {
        let width = 1 << tracks.len();
        let mut class: Vec<u32> = accepting.iter().map(|&accepts| u32::from(accepts != accepting[0])).collect();
        let mut count = 0;
        let members = loop {
            meter.spend(300 + 3 * next.len() as u64 + 30 * class.len() as u64)?;
            let rows: Vec<u32> = next.iter().map(|&target| class[target as usize]).collect();
            let (mut ids, mut members) = (FxHashMap::default(), Vec::new());
            for (state, row) in rows.chunks(width).enumerate() {
                class[state] = *ids.entry((class[state], row)).or_insert_with(|| {
                    members.push(state);
                    members.len() as u32 - 1
                });
            }
            if std::mem::replace(&mut count, members.len()) == members.len() {
                break members;
            }
        };
        let mut next: Vec<u32> = members
            .iter()
            .flat_map(|&state| &next[state * width..][..width])
            .map(|&target| class[target as usize])
            .collect();
        for place in (0..tracks.len()).rev() {
            if next.chunks(2 << place).all(|pair| pair[..1 << place] == pair[1 << place..]) {
                next = next.chunks(1 << place).step_by(2).flatten().copied().collect();
                tracks.remove(place);
            }
        }
        Ok(Automaton {
            tracks: tracks.into(),
            next: next.into(),
            accepting: members.iter().map(|&state| accepting[state]).collect(),
        })
    }

    pub fn not(&self) -> Automaton {
        Automaton { accepting: self.accepting.iter().map(|accepts| !accepts).collect(), ..self.clone() }
    }

    pub fn product(
        &self,
        other: &Automaton,
        connective: fn(bool, bool) -> bool,
        meter: &mut Meter,
    ) -> Attempt<Automaton> {
        let with_constant = |rest: &Automaton, results: [bool; 2]| match results {
            [false, true] => rest.clone(),
            [true, false] => rest.not(),
            [either, _] => Automaton::constant(either),
        };
        if let Some(truth) = self.as_constant() {
            return Ok(with_constant(other, [false, true].map(|rest| connective(truth, rest))));
        } else if let Some(truth) = other.as_constant() {
            return Ok(with_constant(self, [false, true].map(|rest| connective(rest, truth))));
        }
        let tracks = sorted_tracks(self.tracks.iter().chain(&*other.tracks).copied())?;
        let (mine, theirs) = (letters_in(&tracks, &self.tracks), letters_in(&tracks, &other.tracks));
        let step = |&(a, b): &(u32, u32), letter: usize| (self.step(a, mine[letter]), other.step(b, theirs[letter]));
        let accepts = |&(a, b): &(u32, u32)| connective(self.accepting[a as usize], other.accepting[b as usize]);
        Automaton::build(&tracks, (0, 0), step, accepts, |_| 0, meter)
    }

    /// Replaces variables, all at once. Two may become one.
    pub fn renamed(&self, rename: impl Fn(Var) -> Var, meter: &mut Meter) -> Attempt<Automaton> {
        let vars: Vec<Var> = self.tracks.iter().copied().map(rename).collect();
        Automaton::build(
            &vars,
            0,
            |&state, letter| self.step(state, letter),
            |&state| self.accepting[state as usize],
            |_| 0,
            meter,
        )
    }

    /// The states from which these letters can lead to acceptance.
    fn can_accept_by(&self, letters: &[usize], meter: &mut Meter) -> Attempt<Vec<bool>> {
        let mut can = self.accepting.to_vec();
        loop {
            let before = can.clone();
            meter.spend(2 * (can.len() * letters.len()) as u64)?;
            for state in (0..can.len()).rev() {
                can[state] = can[state] || letters.iter().any(|&letter| can[self.step(state as u32, letter) as usize]);
            }
            if can == before {
                return Ok(can);
            }
        }
    }

    /// "There is a value of `var` such that…", by the subset construction.
    pub fn exists(&self, var: Var, meter: &mut Meter) -> Attempt<Automaton> {
        let Ok(place) = self.tracks.binary_search(&var) else { return Ok(self.clone()) };
        let rest: Vec<Var> = self.tracks.iter().copied().filter(|&other| other != var).collect();
        let letters = letters_in(&rest, &self.tracks);
        // The witness may be longer than all the other numbers, so it may go on after they have ended.
        let accepting = self.can_accept_by(&[0, 1 << place], meter)?;
        let targets =
            |state: u32, letter: usize| [0, 1 << place].map(|digit| self.step(state, letters[letter] | digit));
        let is_dead = |state: usize| {
            !self.accepting[state]
                && (0..2 * letters.len()).all(|letter| self.step(state as u32, letter) as usize == state)
        };
        let dead = (0..accepting.len()).find(|&state| is_dead(state)).map(|state| state as u32);
        let step = |subset: &Vec<u32>, letter: usize| {
            let mut next: Vec<u32> =
                subset.iter().flat_map(|&state| targets(state, letter)).filter(|&state| Some(state) != dead).collect();
            next.sort_unstable();
            next.dedup();
            next
        };
        let accepts = |subset: &Vec<u32>| subset.iter().any(|&state| accepting[state as usize]);
        Automaton::build(&rest, vec![0], step, accepts, |subset| 25 + 15 * subset.len() as u64, meter)
    }

    /// The least value that `var` takes in any tuple, or `None` if there is no tuple.
    pub fn least(&self, var: Var, meter: &mut Meter) -> Attempt<Option<i128>> {
        let mut alone = self.clone();
        for &other in self.tracks.iter().filter(|&&other| other != var) {
            alone = alone.exists(other, meter)?;
        }
        if let Some(truth) = alone.as_constant() {
            return Ok(truth.then_some(0));
        }
        // The least number that each state accepts within so many digits. More digits only give larger numbers.
        let mut least: Vec<Option<i128>> = alone.accepting.iter().map(|&accepts| accepts.then_some(0)).collect();
        for _ in 0..120 {
            if least[0].is_some() {
                return Ok(least[0]);
            }
            meter.spend(10 * least.len() as u64)?;
            let through = |state: u32, digit: usize| {
                least[alone.step(state, digit) as usize].map(|rest| 2 * rest + digit as i128)
            };
            least =
                (0..least.len() as u32).map(|state| (0..2).filter_map(|digit| through(state, digit)).min()).collect();
        }
        outside("its least case is beyond 2**120")
    }
}

#[cfg(test)]
mod tests;
