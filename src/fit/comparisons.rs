//! Searches for comparisons and residues, joined by `and` and `or`, that hold of just the right samples.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Sample;
use super::cases::has_residue;
use super::evidence::{Evidence, numeral, row_of, spread, variable};
use super::terms::{Reach, TermId, Terms};
use crate::base::{Fallible, Meter, cost};
use crate::typing::{Arithmetic, Comparison, Expr, Measure, Op};
use crate::value::Word;

/// A set of probes.
type Mask = u128;

/// Of each result.
const PROBES: usize = 24;
/// A condition that fits the probes and misses samples gives new probes, and the search starts again.
const MOST_ROUNDS: usize = 10;
const NEW_PROBES: usize = 6;
const LARGEST_MODULUS: Word = 12;
/// The size of a comparison is that of its sides. A larger one than this must be the whole condition.
const LARGEST_JOINED: usize = 5;
const LARGEST_SIDE: usize = 6;
/// Larger terms are harder to read, so they must shorten the condition by this much.
const WORTH_LARGER_TERMS: usize = 2;
/// How many tests are tried in each place of a chain but the last.
const BREADTHS: [usize; 4] = [8, 3, 2, 1];

#[rustfmt::skip]
const COMPARISONS: [Comparison; 6] = [
    Comparison::Equal, Comparison::Greater, Comparison::Less,
    Comparison::LessOrEqual, Comparison::GreaterOrEqual, Comparison::NotEqual,
];

#[derive(Clone, Copy)]
pub struct Bounds {
    pub comparison: usize,
    pub whole: usize,
}

enum Form {
    Compared(TermId, Comparison, TermId),
    Written(Expr),
}

struct Test {
    holds: Mask,
    size: usize,
    /// Decides between tests of one size that hold of the same probes.
    oddness: Word,
    form: Form,
}

struct Search<'a> {
    evidence: &'a Evidence<'a>,
    probes: &'a [&'a Sample],
    everywhere: Mask,
    wanted: Mask,
    terms: Terms,
    tests: Vec<Test>,
    by_mask: FxHashMap<Mask, usize>,
}

enum Round<'a> {
    Done,
    Missed(Vec<&'a Sample>),
}

/// Leaves the best condition so far in `found`, where it outlasts the end of the budget.
pub fn join_comparisons(
    evidence: &Evidence<'_>,
    reach: Reach,
    bounds: Bounds,
    found: &mut Option<Expr>,
    meter: &mut Meter,
) -> Fallible<()> {
    let (yes, no): (Vec<&Sample>, Vec<&Sample>) =
        evidence.samples.iter().partition(|sample| sample.1 != 0);
    let [yes, no] = [yes, no].map(|samples| spread(&samples, PROBES));
    let in_turn = |place: usize| yes.get(place).into_iter().chain(no.get(place)).copied();
    let mut probes: Vec<&Sample> = (0..PROBES).flat_map(in_turn).collect();
    let mut bounds = Bounds {
        whole: bounds.whole.min(evidence.size_supported()),
        ..bounds
    };
    for _ in 0..MOST_ROUNDS {
        let bytes_before = meter.bytes_left();
        let search = Search {
            evidence,
            probes: &probes,
            everywhere: mask(probes.iter().map(|_| true)),
            wanted: mask(probes.iter().map(|probe| probe.1 != 0)),
            terms: evidence.terms(&probes, reach, meter)?,
            tests: Vec::new(),
            by_mask: FxHashMap::default(),
        };
        match search.run(evidence, &mut bounds, found, meter)? {
            Round::Done => break,
            Round::Missed(misses) => probes.extend(spread(&misses, NEW_PROBES)),
        }
        meter.release(bytes_before.saturating_sub(meter.bytes_left()));
    }
    Ok(())
}

fn mask(truths: impl DoubleEndedIterator<Item = bool>) -> Mask {
    truths.rfold(0, |later, truth| (later << 1) | Mask::from(truth))
}

/// Where each of `COMPARISONS` holds.
fn comparison_masks(left: &[Word], right: &[Word], everywhere: Mask) -> [Mask; 6] {
    let less = mask(left.iter().zip(right).map(|(a, b)| a < b));
    let greater = mask(left.iter().zip(right).map(|(a, b)| a > b));
    let differ = less | greater;
    let not = |some: Mask| everywhere & !some;
    [not(differ), greater, less, not(greater), not(less), differ]
}

/// `x > 0` is plainer than `x >= 1` or `x != 0`, but `x % 3 != 0` is plainer than `x % 3 > 0`.
fn oddness(comparison: Comparison, is_residue: bool, bound: Word) -> Word {
    match comparison {
        Comparison::Equal => 0,
        Comparison::NotEqual if is_residue => 1,
        Comparison::NotEqual => Word::MAX,
        _ => bound.saturating_add(2),
    }
}

impl Search<'_> {
    fn run<'e>(
        mut self,
        evidence: &Evidence<'e>,
        bounds: &mut Bounds,
        found: &mut Option<Expr>,
        meter: &mut Meter,
    ) -> Fallible<Round<'e>> {
        const MISSES_SEEN: usize = 200;
        self.add_bounds(meter)?;
        for size in 2..=bounds.comparison {
            if size > bounds.whole {
                break;
            }
            while self.terms.largest() < LARGEST_SIDE.min(size - 1) {
                self.terms.grow(meter)?;
            }
            let best = if size <= LARGEST_JOINED {
                self.add_idioms(size, meter)?;
                self.add_comparisons(size, meter)?;
                self.chain(self.everywhere, bounds.whole, &BREADTHS, meter)?
            } else {
                self.one_comparison(size, meter)?.map(|expr| (size, expr))
            };
            if let Some((whole, condition)) = best {
                let misses = evidence.misses(&condition, MISSES_SEEN, meter)?;
                if !misses.is_empty() {
                    return Ok(Round::Missed(misses));
                }
                bounds.whole = whole.saturating_sub(WORTH_LARGER_TERMS);
                *found = Some(condition);
            }
        }
        Ok(Round::Done)
    }

    fn add(&mut self, holds: Mask, size: usize, oddness: Word, form: impl FnOnce() -> Form) {
        if holds == 0 || holds == self.everywhere {
            return;
        }
        let test = || Test {
            holds,
            size,
            oddness,
            form: form(),
        };
        let place = *self.by_mask.entry(holds).or_insert(self.tests.len());
        match self.tests.get_mut(place) {
            None => self.tests.push(test()),
            Some(known) if (size, oddness) < (known.size, known.oddness) => *known = test(),
            Some(_) => {}
        }
    }

    /// Each variable against the vocabulary's constants, and against the ends of the samples of each result.
    fn add_bounds(&mut self, meter: &mut Meter) -> Fallible<()> {
        let evidence = self.evidence;
        for &slot in &evidence.slots {
            let row: Vec<Word> = self.probes.iter().map(|probe| probe.0[slot]).collect();
            let spelled = evidence.vocabulary.constants.iter();
            let mut bounds: Vec<(Word, usize)> = spelled.map(|&bound| (bound, 2)).collect();
            for result in [0, 1] {
                let own = evidence.samples.iter().filter(|sample| sample.1 == result);
                let own = own.map(|sample| sample.0[slot]);
                let ends = own.clone().min().into_iter().chain(own.max());
                bounds.extend(ends.map(|end| (end, 3)));
            }
            meter.spend(cost::FIT_STEP * evidence.samples.len() as u64)?;
            for (bound, size) in bounds {
                meter.spend(self.pair_work())?;
                let masks = comparison_masks(&row, &vec![bound; row.len()], self.everywhere);
                for (comparison, holds) in COMPARISONS.into_iter().zip(masks) {
                    // A small constant is compared in the usual way, and a large one as it was spelled.
                    let oddness = oddness(comparison, false, bound.clamp(0, LARGEST_MODULUS));
                    self.add(holds, size, oddness, || {
                        Form::Written(variable(slot).compared(comparison, numeral(bound)))
                    });
                }
            }
        }
        Ok(())
    }

    /// Tests that people read as one thing: residues, powers of 2, and a nim-sum of 0.
    fn add_idioms(&mut self, size: usize, meter: &mut Meter) -> Fallible<()> {
        use Arithmetic::{Add, Xor};
        let evidence = self.evidence;
        let variables = || evidence.slots.iter().map(|&slot| variable(slot));
        let total = |operator: Arithmetic| variables().reduce(|all, next| all.with(operator, next));
        let mut subjects: Vec<Expr> = Vec::new();
        let mut written: Vec<Expr> = Vec::new();
        match size {
            3 => subjects.extend(variables()),
            4 => {
                for own in variables().flat_map(|own| [own.clone(), own.plus(1), own.plus(2)]) {
                    written.push(own.equals(own.measured(Measure::TopBit)));
                }
                written.extend(total(Xor).map(|nim_sum| nim_sum.equals(0)));
            }
            5 => {
                for (a, b) in evidence.pairs() {
                    subjects.extend([a.plus(&b), a.minus(&b)]);
                }
                subjects.extend([Add, Xor].into_iter().filter_map(total));
            }
            _ => {}
        }
        for subject in subjects {
            self.add_residues(&subject, size, meter)?;
        }
        for test in written
            .iter()
            .flat_map(|test| [test.clone(), test.opposite()])
        {
            if let Some(row) = row_of(&test, self.probes, meter)? {
                let holds = mask(row.iter().map(|&truth| truth != 0));
                self.add(holds, size, -1, || Form::Written(test));
            }
        }
        Ok(())
    }

    /// For each modulus: the residues at which the condition can hold, and those at which it must.
    fn add_residues(&mut self, subject: &Expr, size: usize, meter: &mut Meter) -> Fallible<()> {
        let Some(row) = row_of(subject, self.probes, meter)? else {
            return Ok(());
        };
        for modulus in 2..=LARGEST_MODULUS {
            meter.spend(cost::FIT_SORTED * row.len() as u64)?;
            let residues: Vec<Word> = row.iter().map(|n| n.rem_euclid(modulus)).collect();
            let met_by = |result: Word| -> BTreeSet<Word> {
                let pairs = residues.iter().zip(self.probes);
                let own = pairs.filter(|(_, probe)| probe.1 == result);
                own.map(|(&residue, _)| residue).collect()
            };
            let possible = met_by(1);
            let certain = &possible - &met_by(0);
            for chosen in [possible, certain] {
                let holds = mask(residues.iter().map(|residue| chosen.contains(residue)));
                let listed = if chosen.len() as Word == modulus - 1 {
                    1
                } else {
                    chosen.len()
                };
                self.add(holds, size - 1 + listed, 1, || {
                    Form::Written(has_residue(subject, modulus, &Vec::from_iter(chosen)))
                });
            }
        }
        Ok(())
    }

    fn pair_work(&self) -> u64 {
        cost::FIT_PAIR + cost::FIT_COMPARISON * self.probes.len() as u64
    }

    /// The pairs of terms whose sizes have this sum. The first of a pair is the later term.
    fn pairs(&self, size: usize) -> impl Iterator<Item = (TermId, TermId)> {
        let terms = &self.terms;
        let with_larger = move |larger: usize| {
            terms.of_size(larger).flat_map(move |one| {
                let others = terms.of_size(size - larger);
                (others.start..others.end.min(one)).map(move |other| (one, other))
            })
        };
        let pairs = (size.div_ceil(2)..size).rev().flat_map(with_larger);
        pairs.filter(move |&(one, other)| terms.may_compare(one, other))
    }

    /// A constant stands on the right, and otherwise the smaller side on the left.
    fn in_order(&self, (later, earlier): (TermId, TermId)) -> (TermId, TermId) {
        match self.terms.is_constant(earlier) {
            true => (later, earlier),
            false => (earlier, later),
        }
    }

    fn add_comparisons(&mut self, size: usize, meter: &mut Meter) -> Fallible<()> {
        for pair in Vec::from_iter(self.pairs(size)) {
            meter.spend(self.pair_work())?;
            let (left, right) = self.in_order(pair);
            let terms = &self.terms;
            let masks = comparison_masks(terms.row(left), terms.row(right), self.everywhere);
            let is_constant = terms.is_constant(right);
            let bound = if is_constant { terms.row(right)[0] } else { 0 };
            let is_residue = terms.size(left) > 1;
            let are_both_compound = !is_constant && terms.size(left) > 1;
            for (comparison, holds) in COMPARISONS.into_iter().zip(masks) {
                let is_odd = are_both_compound && comparison != Comparison::Equal;
                let oddness = oddness(comparison, is_residue, bound);
                self.add(holds, size + 3 * usize::from(is_odd), oddness, || {
                    Form::Compared(left, comparison, right)
                });
            }
        }
        Ok(())
    }

    /// One comparison that is right at every probe. Most pairs fail at the first few.
    fn one_comparison(&self, size: usize, meter: &mut Meter) -> Fallible<Option<Expr>> {
        // A bit for each of `COMPARISONS`.
        let holding = |order: Ordering| -> u8 {
            match order {
                Ordering::Equal => 0b011001,
                Ordering::Greater => 0b110010,
                Ordering::Less => 0b101100,
            }
        };
        for pair in self.pairs(size) {
            let (left, right) = self.in_order(pair);
            let sides = self.terms.row(left).iter().zip(self.terms.row(right));
            let mut alive: u8 = 0b111111;
            let mut work = cost::FIT_VALUE;
            for ((a, b), probe) in sides.zip(self.probes) {
                let holds = holding(a.cmp(b));
                alive &= if probe.1 != 0 { holds } else { !holds };
                work += cost::FIT_COMPARISON;
                if alive == 0 {
                    break;
                }
            }
            meter.spend(work)?;
            if let Some(&comparison) = COMPARISONS.get(alive.trailing_zeros() as usize) {
                return Ok(Some(self.written(&Form::Compared(left, comparison, right))));
            }
        }
        Ok(None)
    }

    fn written(&self, form: &Form) -> Expr {
        match *form {
            Form::Written(ref expr) => expr.clone(),
            Form::Compared(left, comparison, right) => {
                let [one, other] = [left, right].map(|side| self.terms.expr(side));
                let is_nim_sum = other.operands_of(Op::Arithmetic(Arithmetic::Xor)).is_some();
                let is_equation = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
                if is_nim_sum && is_equation {
                    let nim_sum = self.terms.joined(Arithmetic::Xor, left, right);
                    nim_sum.compared(comparison, 0)
                } else {
                    one.compared(comparison, other)
                }
            }
        }
    }

    /// The smallest `test or …` or `test and …` that is right at the open probes, with its size.
    fn chain(
        &self,
        open: Mask,
        mut largest: usize,
        breadths: &[usize],
        meter: &mut Meter,
    ) -> Fallible<Option<(usize, Expr)>> {
        const SMALLEST_TEST: usize = 2;
        meter.spend(cost::FIT_VALUE * self.tests.len() as u64)?;
        let (yes, no) = (open & self.wanted, open & !self.wanted);
        let mut whole: Option<&Test> = None;
        // A test that is enough, or one that is needed, settles some probes.
        let mut starts: Vec<(Reverse<u32>, usize, Mask)> = Vec::new();
        for (place, test) in self.tests.iter().enumerate() {
            let (settled, among) = match (test.holds & no == 0, test.holds & yes == yes) {
                _ if test.size > largest => continue,
                (true, true) => {
                    if whole.is_none_or(|own| (test.size, test.oddness) < (own.size, own.oddness)) {
                        whole = Some(test);
                    }
                    continue;
                }
                (true, false) => (test.holds & yes, yes),
                (false, true) => (!test.holds & no, no),
                (false, false) => continue,
            };
            if settled != 0 && test.size + SMALLEST_TEST <= largest && !breadths.is_empty() {
                let per_mille = 1000 * settled.count_ones() / among.count_ones();
                starts.push((Reverse(per_mille / test.size as u32), place, settled));
            }
        }
        let mut best = whole.map(|test| (test.size, self.written(&test.form)));
        meter.spend(cost::FIT_SORTED * starts.len() as u64)?;
        starts.sort_unstable();
        starts.dedup_by_key(|start| start.2);
        for &(_, place, settled) in starts.iter().take(breadths.first().map_or(0, |&most| most)) {
            let test = &self.tests[place];
            largest = best.as_ref().map_or(largest, |(size, _)| size - 1);
            if test.size + SMALLEST_TEST <= largest
                && let Some((size, rest)) =
                    self.chain(open & !settled, largest - test.size, &breadths[1..], meter)?
            {
                let joined = joined(self.written(&test.form), rest, settled & yes != 0);
                best = Some((test.size + size, joined));
            }
        }
        Ok(best)
    }
}

/// Tests come in the order of their variables, and a special case before the rule.
fn joined(one: Expr, other: Expr, is_either: bool) -> Expr {
    let order = |test: &Expr| (test.frame(), test.node_count());
    let (first, second) = match order(&other) < order(&one) {
        true => (other, one),
        false => (one, other),
    };
    if is_either {
        first.or(second)
    } else {
        first.and(second)
    }
}
