//! The samples that a formula must fit, and what every search does with them.

use std::collections::BTreeSet;

use super::terms::{Grammar, Leaf, Reach, Terms, combined, measured};
use super::{Sample, Vocabulary};
use crate::base::{Fallible, Limit, Meter, Metered, cost};
use crate::eval::numbers;
use crate::typing::{Arithmetic, CollectionOp, Expr, Kind, Measure, Op, Slot};
use crate::value::{Type, Word};

const LARGEST_SMALL_CONSTANT: Word = 5;
const LARGEST_DIGIT: Word = 9;
/// Of the vocabulary's constants, so many may stand inside terms.
const MOST_CONSTANTS: usize = 4;

#[derive(Clone)]
pub struct Evidence<'a> {
    pub samples: Vec<&'a Sample>,
    /// The variables that take more than one value.
    pub slots: Vec<Slot>,
    pub vocabulary: &'a Vocabulary,
    pub is_condition: bool,
}

pub fn variable(slot: Slot) -> Expr {
    Expr::slot(slot, Type::Number)
}

/// `10**12` reads better than its digits.
pub fn numeral(number: Word) -> Expr {
    const LARGEST_IN_DIGITS: Word = 100_000;
    let as_power = |base: Word| {
        let exponent = number.ilog(base);
        (base.pow(exponent) == number)
            .then(|| Expr::from(base).with(Arithmetic::Power, Word::from(exponent)))
    };
    (number > LARGEST_IN_DIGITS)
        .then(|| as_power(10).or_else(|| as_power(2)))
        .flatten()
        .unwrap_or_else(|| number.into())
}

/// Evaluates the forms that the searches build, and counts the steps.
fn evaluate(expr: &Expr, numbers: &[Word], steps: &mut u64) -> Option<Word> {
    *steps += 1;
    let mut value = |inner: &Expr| evaluate(inner, numbers, steps);
    let literal = Op::Collection(CollectionOp::Literal);
    match &expr.kind {
        Kind::Constant(number) => Some(*number),
        Kind::Slot(slot) => Some(numbers[*slot]),
        Kind::If(parts) => {
            let branch = if value(&parts[0])? != 0 { 1 } else { 2 };
            value(&parts[branch])
        }
        Kind::Op(Op::Arithmetic(operator), sides) => {
            combined(*operator, value(&sides[0])?, value(&sides[1])?)
        }
        Kind::Op(Op::Measure(measure), operand) => measured(*measure, value(&operand[0])?),
        Kind::Op(Op::Compare(comparison), sides) => {
            Some(numbers::compare(*comparison, value(&sides[0])?, value(&sides[1])?).into())
        }
        Kind::Op(Op::In, sides) => {
            let item = value(&sides[0])?;
            let list = &sides[1].operands_of(Op::Collection(CollectionOp::ToSet))?[0];
            let mut members = list.operands_of(literal)?.iter();
            Some(members.any(|member| value(member) == Some(item)).into())
        }
        Kind::Op(Op::Collection(CollectionOp::Index), sides) => {
            let place = usize::try_from(value(&sides[1])?).ok()?;
            value(sides[0].operands_of(literal)?.get(place)?)
        }
        _ => None,
    }
}

pub fn value_at(expr: &Expr, sample: &Sample, meter: &mut Meter) -> Fallible<Option<Word>> {
    let mut steps = 0;
    let value = evaluate(expr, &sample.0, &mut steps);
    meter.spend(cost::FIT_STEP * steps)?;
    Ok(value)
}

/// `None` if it has no value at one of the samples.
pub fn row_of(expr: &Expr, samples: &[&Sample], meter: &mut Meter) -> Fallible<Option<Vec<Word>>> {
    let values = samples.iter().map(|sample| value_at(expr, sample, meter));
    values.collect()
}

/// Runs a search on one part in `parts` of the work that is left. If that ends, nothing is found.
pub fn on_a_share<T>(
    meter: &mut Meter,
    parts: u64,
    search: impl FnOnce(&mut Meter) -> Fallible<Option<T>>,
) -> Fallible<Option<T>> {
    let bytes_before = meter.bytes_left();
    let work = meter.work_left() / parts;
    let found = meter.with_budget(work, search);
    meter.release(bytes_before.saturating_sub(meter.bytes_left()));
    match found {
        Err(stop) if stop.limit() == Some(Limit::Effort) => Ok(None),
        found => found,
    }
}

/// At most `count` of the samples, the first and the last among them. Small ones are likelier to be special.
pub fn spread<'s>(samples: &[&'s Sample], count: usize) -> Vec<&'s Sample> {
    /// Steps of this fraction fall into no period.
    const GOLDEN: f64 = 0.618_033_988_749_895;
    if samples.len() <= count {
        return samples.to_vec();
    }
    let mut places: BTreeSet<usize> = (0..count / 3).chain([samples.len() - 1]).collect();
    let scattered =
        (1..4 * count).map(|step| ((step as f64 * GOLDEN).fract() * samples.len() as f64) as usize);
    for place in scattered {
        if places.len() < count {
            places.insert(place);
        }
    }
    // The large ones come first, as they tell terms apart soonest.
    places.iter().rev().map(|&place| samples[place]).collect()
}

impl<'a> Evidence<'a> {
    pub fn new(
        samples: impl IntoIterator<Item = &'a Sample>,
        vocabulary: &'a Vocabulary,
        is_condition: bool,
    ) -> Evidence<'a> {
        let samples: Vec<&Sample> = samples.into_iter().collect();
        let count = samples.first().map_or(0, |first| first.0.len());
        let varies = |&slot: &Slot| {
            samples
                .iter()
                .any(|other| other.0[slot] != samples[0].0[slot])
        };
        Evidence {
            slots: (0..count).filter(varies).collect(),
            samples,
            vocabulary,
            is_condition,
        }
    }

    pub fn only(
        &self,
        meter: &mut Meter,
        is_kept: impl Fn(&[Word]) -> bool,
    ) -> Fallible<Evidence<'a>> {
        meter.spend(cost::FIT_STEP * self.samples.len() as u64)?;
        let kept = self.samples.iter().filter(|sample| is_kept(&sample.0));
        Ok(Evidence::new(
            kept.copied(),
            self.vocabulary,
            self.is_condition,
        ))
    }

    pub fn result(&self, value: Word) -> Expr {
        match self.is_condition {
            true => (value != 0).into(),
            false => numeral(value),
        }
    }

    pub fn constant(&self) -> Option<Expr> {
        let first = self.samples.first()?.1;
        let is_constant = self.samples.iter().all(|sample| sample.1 == first);
        is_constant.then(|| self.result(first))
    }

    pub fn values_of(&self, slot: Slot) -> BTreeSet<Word> {
        self.samples.iter().map(|sample| sample.0[slot]).collect()
    }

    /// The largest size of a formula that these samples are evidence for.
    pub fn size_supported(&self) -> usize {
        const ALWAYS_SUPPORTED: usize = 3;
        ALWAYS_SUPPORTED + self.samples.len() / 3
    }

    /// The first samples at which it is wrong.
    pub fn misses(&self, expr: &Expr, most: usize, meter: &mut Meter) -> Fallible<Vec<&'a Sample>> {
        let mut misses = Vec::new();
        for &sample in &self.samples {
            if misses.len() == most {
                break;
            } else if value_at(expr, sample, meter)? != Some(sample.1) {
                misses.push(sample);
            }
        }
        Ok(misses)
    }

    pub fn confirmed(&self, expr: Option<Expr>, meter: &mut Meter) -> Fallible<Option<Expr>> {
        let Some(expr) = expr else { return Ok(None) };
        Ok(self.misses(&expr, 1, meter)?.is_empty().then_some(expr))
    }

    /// The widest reach that is allowed, if it adds anything.
    pub fn last_resort(&self) -> Option<Reach> {
        match self.vocabulary.is_for_prover {
            true => (self.slots.len() > 1).then_some(Reach::Remainders),
            false => Some(Reach::Anything),
        }
    }

    pub fn pairs(&self) -> Vec<(Expr, Expr)> {
        let later = |(place, &one): (usize, &Slot)| {
            let others = self.slots[place + 1..].iter();
            others.map(move |&other| (variable(one), variable(other)))
        };
        self.slots.iter().enumerate().flat_map(later).collect()
    }

    /// Variables, constants, and the terms that people read as one thing. Each comes with its size.
    fn leaves(&self, reach: Reach) -> Vec<(Expr, usize)> {
        let variables = || self.slots.iter().map(|&slot| variable(slot));
        let spelled = self.vocabulary.constants.iter().copied();
        let spelled = spelled.filter(|&constant| constant > LARGEST_DIGIT);
        let larger =
            (LARGEST_SMALL_CONSTANT + 1..=LARGEST_DIGIT).chain(spelled.take(MOST_CONSTANTS));
        let mut leaves: Vec<(Expr, usize)> = variables().map(|own| (own, 1)).collect();
        leaves.extend((0..=LARGEST_SMALL_CONSTANT).map(|constant| (constant.into(), 1)));
        leaves.extend(larger.map(|constant| (numeral(constant), 2)));
        for own in variables() {
            for modulus in 2..=LARGEST_SMALL_CONSTANT {
                leaves.push((own.with(Arithmetic::Remainder, modulus), 2));
            }
            leaves.push((own.with(Arithmetic::Valuation, 2), 3));
            leaves.push((own.measured(Measure::FloorPhi), 4));
        }
        for (a, b) in self.pairs() {
            let gap = a.minus(&b).measured(Measure::Abs);
            leaves.push((gap.clone(), 3));
            leaves.push((gap.measured(Measure::FloorPhi), 4));
            if reach != Reach::Automatic {
                leaves.push((a.with(Arithmetic::Remainder, b.plus(1)), 3));
                leaves.push((b.with(Arithmetic::Remainder, a.plus(1)), 3));
            }
        }
        leaves
    }

    /// Terms that are told apart by their values at the probes.
    pub fn terms(&self, probes: &[&Sample], reach: Reach, meter: &mut Meter) -> Fallible<Terms> {
        use Arithmetic::*;
        use Measure::*;
        let mut leaves = Vec::new();
        for (expr, size) in self.leaves(reach) {
            if let Some(row) = row_of(&expr, probes, meter)? {
                leaves.push(Leaf { expr, row, size });
            }
        }
        let grammar = Grammar {
            operators: vec![
                Add, Subtract, Remainder, Divide, Multiply, Xor, Min, Max, And, Or,
            ],
            measures: vec![Abs, BitLength, LowBit, TopBit, Popcount],
            reach,
        };
        Ok(Terms::new(leaves, grammar))
    }
}
