//! Searches small formulas, simplest first, for one that fits some samples.

use rustc_hash::FxHashSet;

use crate::base::{Fallible, Meter, cost};
use crate::eval::numbers;
use crate::typing::{Arithmetic, Measure};

const LARGEST_SIZE: usize = 8;
const MOST_FORMULAS: usize = 400_000;
/// What a formula takes in the list and in the set, beside two copies of its values.
const FORMULA_BYTES: usize = 160;

#[rustfmt::skip]
const OPERATORS: [(Arithmetic, &str, bool); 10] = [
    // The flag says whether the order of the operands matters.
    (Arithmetic::Xor, "xor", false), (Arithmetic::Add, "+", false), (Arithmetic::Subtract, "-", true),
    (Arithmetic::Remainder, "%", true), (Arithmetic::Divide, "//", true), (Arithmetic::Min, "min", false),
    (Arithmetic::Max, "max", false), (Arithmetic::And, "&", false), (Arithmetic::Or, "|", false),
    (Arithmetic::Multiply, "*", false),
];
#[rustfmt::skip]
const FUNCTIONS: [(Measure, &str); 5] = [
    (Measure::LowBit, "low_bit"), (Measure::TopBit, "top_bit"), (Measure::BitLength, "bit_length"),
    (Measure::Popcount, "popcount"), (Measure::Abs, "abs"),
];

enum GuessNode {
    Variable(usize),
    Constant(i64),
    Function(usize, usize),
    Operator(usize, usize, usize),
}

/// A value for each variable, and the value to match.
pub type Sample = (Vec<i64>, i64);

/// How a formula's value is compared with a sample's.
#[derive(Clone, Copy, PartialEq)]
pub enum Fit {
    Exactly,
    /// It is 0 just where the sample is.
    SameZeros,
}

struct FormulaSearch<'a> {
    fitted: &'a [Sample],
    held_out: &'a [Sample],
    fit: Fit,
    /// Each formula and its values on `fitted`. No two have the same values.
    formulas: Vec<(GuessNode, Box<[i16]>)>,
    seen: FxHashSet<Box<[i16]>>,
}

impl Fit {
    fn holds(self, value: i64, wanted: i64) -> bool {
        if self == Fit::Exactly {
            value == wanted
        } else {
            (value == 0) == (wanted == 0)
        }
    }
}

impl FormulaSearch<'_> {
    fn combine(
        node: &GuessNode,
        variables: &[i64],
        operand: impl Fn(usize) -> Option<i64>,
    ) -> Option<i64> {
        match *node {
            GuessNode::Variable(index) => Some(variables[index]),
            GuessNode::Constant(value) => Some(value),
            GuessNode::Function(function, inner) => operand(inner)
                .filter(|&n| n >= 0 || FUNCTIONS[function].0 == Measure::Abs)
                .and_then(|n| numbers::measure(FUNCTIONS[function].0, n).ok()),
            GuessNode::Operator(operator, left, right) => {
                let operator = OPERATORS[operator].0;
                let a = operand(left)?;
                let b = operand(right)?;
                // Errors are costly to build, so the common ones are seen beforehand.
                let fails = match operator {
                    Arithmetic::Divide | Arithmetic::Remainder => b <= 0,
                    Arithmetic::Xor | Arithmetic::And | Arithmetic::Or => (a | b) < 0,
                    _ => false,
                };
                if fails {
                    None
                } else {
                    numbers::arithmetic(operator, a, b).ok()
                }
            }
        }
    }

    fn evaluate(&self, node: &GuessNode, variables: &[i64]) -> Option<i64> {
        Self::combine(node, variables, |inner| {
            self.evaluate(&self.formulas[inner].0, variables)
        })
    }

    fn on_fitted(&self, node: &GuessNode, index: usize) -> Option<i64> {
        Self::combine(node, &self.fitted[index].0, |inner| {
            Some(self.formulas[inner].1[index].into())
        })
    }

    fn is_answer(&self, node: &GuessNode) -> bool {
        (0..self.fitted.len()).all(|index| {
            self.on_fitted(node, index)
                .is_some_and(|value| self.fit.holds(value, self.fitted[index].1))
        }) && self.held_out.iter().all(|(variables, wanted)| {
            self.evaluate(node, variables)
                .is_some_and(|value| self.fit.holds(value, *wanted))
        })
    }

    fn remember(&mut self, node: GuessNode, meter: &mut Meter) -> Fallible<()> {
        meter.spend(cost::GUESS_SAMPLE * self.fitted.len() as u64)?;
        let values: Option<Box<[i16]>> = (0..self.fitted.len())
            .map(|index| self.on_fitted(&node, index)?.try_into().ok())
            .collect();
        if let Some(values) = values.filter(|values| self.seen.insert(values.clone())) {
            meter.claim(FORMULA_BYTES + 2 * size_of_val(&*values))?;
            self.formulas.push((node, values));
        }
        Ok(())
    }

    fn text(&self, node: &GuessNode, names: &[&str]) -> String {
        let inner = |index: usize| self.text(&self.formulas[index].0, names);
        let is_infix =
            |operator: usize| !matches!(OPERATORS[operator].0, Arithmetic::Min | Arithmetic::Max);
        match *node {
            GuessNode::Variable(index) => names[index].to_owned(),
            GuessNode::Constant(value) => value.to_string(),
            GuessNode::Function(function, operand) => {
                format!("{}({})", FUNCTIONS[function].1, inner(operand))
            }
            GuessNode::Operator(operator, left, right) if !is_infix(operator) => {
                format!(
                    "{}({}, {})",
                    OPERATORS[operator].1,
                    inner(left),
                    inner(right)
                )
            }
            GuessNode::Operator(operator, left, right) => {
                let operand = |index: usize| match self.formulas[index].0 {
                    GuessNode::Operator(own, ..)
                        if is_infix(own) && (own != operator || OPERATORS[own].2) =>
                    {
                        format!("({})", inner(index))
                    }
                    _ => inner(index),
                };
                let is_swapped = !OPERATORS[operator].2
                    && matches!(self.formulas[left].0, GuessNode::Constant(_))
                        != (OPERATORS[operator].0 == Arithmetic::Multiply);
                let (left, right) = if is_swapped {
                    (right, left)
                } else {
                    (left, right)
                };
                format!(
                    "{} {} {}",
                    operand(left),
                    OPERATORS[operator].1,
                    operand(right)
                )
            }
        }
    }

    /// The formula, or for `Fit::SameZeros` the condition that it is 0.
    fn answer(&self, node: &GuessNode, names: &[&str]) -> String {
        let side = |index: usize| self.text(&self.formulas[index].0, names);
        let is_zero_when_equal = |operator: usize| {
            matches!(
                OPERATORS[operator].0,
                Arithmetic::Xor | Arithmetic::Subtract
            )
        };
        let outermost_operator = |index: usize| match self.formulas[index].0 {
            GuessNode::Operator(operator, ..) => Some(operator),
            _ => None,
        };
        match *node {
            _ if self.fit == Fit::Exactly => self.text(node, names),
            GuessNode::Operator(operator, left, right)
                if is_zero_when_equal(operator) && outermost_operator(right) != Some(operator) =>
            {
                let is_swapped = matches!(self.formulas[left].0, GuessNode::Constant(_));
                let (left, right) = if is_swapped {
                    (right, left)
                } else {
                    (left, right)
                };
                format!("{} == {}", side(left), side(right))
            }
            _ => format!("{} == 0", self.text(node, names)),
        }
    }
}

/// The simplest formula that fits `fitted`, is confirmed by `held_out`, and has at most `largest` symbols.
pub fn simplest(
    names: &[&str],
    fitted: &[Sample],
    held_out: &[Sample],
    fit: Fit,
    largest: usize,
    meter: &mut Meter,
) -> Fallible<Option<String>> {
    let search = FormulaSearch {
        fitted,
        held_out,
        fit,
        formulas: Vec::new(),
        seen: FxHashSet::default(),
    };
    let bytes_before = meter.bytes_left();
    let found = first_answer(search, names, largest, meter);
    meter.release(bytes_before - meter.bytes_left());
    found
}

fn first_answer(
    mut search: FormulaSearch<'_>,
    names: &[&str],
    largest: usize,
    meter: &mut Meter,
) -> Fallible<Option<String>> {
    let mut by_size: Vec<std::ops::Range<usize>> = Vec::new();
    let largest = largest.min(LARGEST_SIZE);
    for size in 1..=largest {
        let of_size = |size: usize| by_size[size - 1].clone();
        let leaves = (0..names.len())
            .map(GuessNode::Variable)
            .chain((0..=5).map(GuessNode::Constant))
            .filter(|_| size == 1);
        let calls = (1..size)
            .skip(size.saturating_sub(2))
            .flat_map(of_size)
            .flat_map(|inner| {
                (0..FUNCTIONS.len()).map(move |function| GuessNode::Function(function, inner))
            });
        let pairs = (1..size.saturating_sub(1)).flat_map(|left| {
            of_size(left)
                .flat_map(move |one| of_size(size - 1 - left).map(move |other| (one, other)))
        });
        let operations = pairs.flat_map(|(left, right)| {
            (0..OPERATORS.len())
                .filter(move |&operator| OPERATORS[operator].2 || left <= right)
                .map(move |operator| GuessNode::Operator(operator, left, right))
        });
        let start = search.formulas.len();
        for node in leaves.chain(calls).chain(operations) {
            meter.spend(cost::GUESS_FORMULA)?;
            if search.is_answer(&node) {
                return Ok(Some(search.answer(&node, names)));
            } else if size < largest && search.formulas.len() < MOST_FORMULAS {
                search.remember(node, meter)?;
            }
        }
        by_size.push(start..search.formulas.len());
    }
    Ok(None)
}
