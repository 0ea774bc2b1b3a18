//! The automata of atomic formulas. Each is a small state machine, whose state is named beside it.

use std::hash::Hash;

use super::automaton::{Automaton, DigitReader};
use super::numeration::{Numeration, Spelling};
use crate::base::Meter;
use crate::prove::formula::{Predicate, Term, Var};
use crate::prove::obstacle::{Attempt, Obstacle};

pub const TOO_LARGE: Obstacle = Obstacle::TooLarge("its constants are too large");

/// `Σ coefficient * variable` is `bound`, or is at most that, in binary. The state is the bound on the digits to come.
struct Linear {
    coefficients: Vec<i128>,
    is_equation: bool,
}

impl DigitReader for Linear {
    type State = i128;

    fn read(&self, bound: &i128, place: usize, digit: usize) -> i128 {
        bound - self.coefficients[place] * digit as i128
    }

    fn end_letter(&self, bound: &i128) -> Option<i128> {
        (!self.is_equation || bound % 2 == 0).then_some(bound >> 1)
    }

    fn accepts(&self, bound: &i128) -> bool {
        if self.is_equation {
            *bound == 0
        } else {
            *bound >= 0
        }
    }
}

/// `term == 0` or `term <= 0`, in binary. Variables with definitions are tracks like any other.
pub fn binary_linear(term: &Term, is_equation: bool, meter: &mut Meter) -> Attempt<Automaton> {
    let vars: Vec<Var> = term.atoms.keys().copied().collect();
    let coefficients = term.atoms.values().map(|atom| atom.coefficient).collect();
    Automaton::of_reader(
        &vars,
        -term.constant,
        &Linear {
            coefficients,
            is_equation,
        },
        meter,
    )
}

/// The next digit of each of up to three arguments.
type Letter = [bool; 3];

/// A state machine that reads whole letters.
struct LetterReader<'a, S> {
    step: &'a dyn Fn(&S, Letter) -> Option<S>,
    accepts: &'a dyn Fn(&S) -> bool,
    size: fn(&S) -> usize,
}

impl<S: Clone + Eq + Hash> DigitReader for LetterReader<'_, S> {
    type State = (S, Letter);

    fn read(&self, (state, letter): &(S, Letter), place: usize, digit: usize) -> (S, Letter) {
        let mut letter = *letter;
        letter[place] = digit == 1;
        (state.clone(), letter)
    }

    fn end_letter(&self, (state, letter): &(S, Letter)) -> Option<(S, Letter)> {
        Some(((self.step)(state, *letter)?, Letter::default()))
    }

    fn accepts(&self, (state, _): &(S, Letter)) -> bool {
        (self.accepts)(state)
    }

    fn size(&self, (state, _): &(S, Letter)) -> usize {
        (self.size)(state)
    }
}

struct Builder<'a> {
    vars: &'a [Var],
    meter: &'a mut Meter,
}

impl Builder<'_> {
    fn machine<S: Clone + Eq + Hash>(
        self,
        start: S,
        step: impl Fn(&S, Letter) -> Option<S>,
        accepts: impl Fn(&S) -> bool,
    ) -> Attempt<Automaton> {
        let reader = LetterReader {
            step: &step,
            accepts: &accepts,
            size: |_| 0,
        };
        Automaton::of_reader(self.vars, (start, Letter::default()), &reader, self.meter)
    }

    fn every_letter(self, is_right: impl Fn(Letter) -> bool) -> Attempt<Automaton> {
        self.machine((), |(), letter| is_right(letter).then_some(()), |()| true)
    }

    /// The state is what is left of the tuples that still match.
    fn among(self, tuples: &[Vec<i128>], numeration: Numeration) -> Attempt<Automaton> {
        type Tuples = Vec<[Spelling; 3]>;
        let mut start = Tuples::new();
        for tuple in tuples {
            let mut spelt = [0; 3];
            for (spelling, &number) in spelt.iter_mut().zip(tuple) {
                *spelling = numeration.spell(number).ok_or(TOO_LARGE)?;
            }
            start.push(spelt);
        }
        let step = |tuples: &Tuples, letter: Letter| {
            let matching = tuples
                .iter()
                .filter(|tuple| tuple.map(|spelling| spelling & 1 == 1) == letter);
            let rest: Tuples = matching
                .map(|tuple| tuple.map(|spelling| spelling >> 1))
                .collect();
            (!rest.is_empty()).then_some(rest)
        };
        let reader = LetterReader {
            step: &step,
            accepts: &|tuples| tuples.contains(&[0; 3]),
            size: |tuples| 6 * tuples.len(),
        };
        Automaton::of_reader(self.vars, (start, Letter::default()), &reader, self.meter)
    }

    /// Read `a + b - r` from the top. Let p be its value so far, and q its value with every digit one place lower.
    /// A digit sum d sends (p, q) to (p + q + d, p + d), and the sum is right if p ends at 0. This machine reads from
    /// the bottom, so its state is the set of pairs from which the digits so far lead to that end. Bounding the pairs
    /// can only lose sums, and a test shows that none is lost.
    fn zeckendorf_sum(self) -> Attempt<Automaton> {
        const BOUND: i8 = 2;
        let pairs = || (-BOUND..=BOUND).flat_map(|p| (-BOUND..=BOUND).map(move |q| (p, q)));
        let step = |ends_well: &Vec<(i8, i8)>, [r, a, b]: Letter| {
            let d = i8::from(a) + i8::from(b) - i8::from(r);
            Some(
                pairs()
                    .filter(|&(p, q)| ends_well.contains(&(p + q + d, p + d)))
                    .collect(),
            )
        };
        self.machine(
            pairs().filter(|&(p, _)| p == 0).collect(),
            step,
            |ends_well| ends_well.contains(&(0, 0)),
        )
    }
}

/// The Zeckendorf spellings among all words. The state is the last digit.
pub fn no_adjacent_ones(var: Var, meter: &mut Meter) -> Attempt<Automaton> {
    Builder {
        vars: &[var],
        meter,
    }
    .machine(
        false,
        |&last, [digit, ..]| (!(last && digit)).then_some(digit),
        |_| true,
    )
}

/// `vars` ascend. A remainder is defined by other formulas, and has no automaton of its own.
pub fn of_predicate(
    predicate: &Predicate,
    vars: &[Var],
    numeration: Numeration,
    meter: &mut Meter,
) -> Attempt<Automaton> {
    use Numeration::{Binary, Zeckendorf};
    let build = Builder { vars, meter };
    match (predicate, numeration) {
        (Predicate::Equal, _) => build.every_letter(|[a, b, _]| a == b),
        // The highest place in which they differ decides.
        (Predicate::AtMost, _) => build.machine(
            true,
            |&holds, [a, b, _]| Some(if a == b { holds } else { b }),
            |&holds| holds,
        ),
        (Predicate::Among(tuples), _) => build.among(tuples, numeration),
        (Predicate::Xor, Binary) => build.every_letter(|[r, a, b]| r == (a ^ b)),
        (Predicate::And, Binary) => build.every_letter(|[r, a, b]| r == (a & b)),
        (Predicate::Or, Binary) => build.every_letter(|[r, a, b]| r == (a | b)),
        (Predicate::LowBit, Binary) => {
            let step = |&has_had_one: &bool, [r, n, _]: Letter| {
                (r == (n && !has_had_one)).then_some(has_had_one || n)
            };
            build.machine(false, step, |_| true)
        }
        (Predicate::TopBit, Binary) => {
            let step = |&(n_has_one, r_has_one): &(bool, bool), [r, n, _]: Letter| match (r, n) {
                (false, false) => Some((n_has_one, r_has_one)),
                (_, true) if !r_has_one => Some((true, r)),
                _ => None,
            };
            build.machine((false, false), step, |&(n_has_one, r_has_one)| {
                n_has_one == r_has_one
            })
        }
        (&Predicate::OnesAtMost(most), Binary) => build.machine(
            0,
            |&ones, [n, ..]| Some(ones + u32::from(n)).filter(|&ones| ones <= most),
            |_| true,
        ),
        (&Predicate::OnesModulo { modulus, residue }, Binary) => build.machine(
            0,
            |&ones, [n, ..]| Some((ones + u32::from(n)) % modulus),
            |&ones| ones == residue,
        ),
        // The state is the residue of the next place, or `None` once the 1 has been read.
        (&Predicate::ExponentModulo { modulus, residue }, Binary) => {
            let step = |&place: &Option<u32>, [n, ..]: Letter| match n {
                false => Some(place.map(|place| (place + 1) % modulus)),
                true => (place == Some(residue)).then_some(None),
            };
            build.machine(Some(0), step, Option::is_none)
        }
        (Predicate::ZeckendorfSum, Zeckendorf) => build.zeckendorf_sum(),
        (Predicate::ZeckendorfShift, Zeckendorf) => build.machine(
            false,
            |&owed, [r, n, _]| (r == owed).then_some(n),
            |&owed| !owed,
        ),
        (Predicate::ZeckendorfTerm, Zeckendorf) => {
            let step = |&is_found: &bool, [t, n, _]: Letter| {
                (!t || (n && !is_found)).then_some(is_found || t)
            };
            build.machine(false, step, |&is_found| is_found)
        }
        _ => Err(Obstacle::WrongNumeration),
    }
}
