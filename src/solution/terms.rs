//! The small terms that a strategy may use: the position's numbers, and the law's own subterms and operators.

use std::collections::BTreeSet;

use super::samples::Samples;
use super::strategy::Aim;
use crate::base::{Fallible, Metered};
use crate::fit::terms::{Grammar, Leaf, Reach, Terms};
use crate::fit::tidy;
use crate::typing::{Arithmetic, Clause, Expr, Kind, Measure, Op};
use crate::value::{Type, Word};

const SMALL_CONSTANTS: [Word; 4] = [0, 1, 2, 3];
/// Of the constants, and of the subterms: how many are used, and how many of those count as much as a variable.
const MOST_LEAVES: usize = 12;
const MOST_SMALL_LEAVES: usize = 6;
const LARGEST_SUBTERM: usize = 24;
const MOST_TERMS: usize = 8_000;

pub struct Term {
    pub expr: Expr,
    /// At each sample.
    pub values: Vec<Word>,
    /// A subterm of the law counts as a leaf in its size, but not in its nodes.
    pub size: usize,
    pub nodes: usize,
}

pub struct Vocabulary {
    /// The numbers that the law and the rules spell out.
    pub constants: Vec<Word>,
    /// Each with its size.
    leaves: Vec<(Expr, usize)>,
    operators: Vec<Arithmetic>,
    measures: Vec<Measure>,
    reach: Reach,
}

fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut found = Vec::new();
    for item in items {
        if !found.contains(&item) {
            found.push(item);
        }
    }
    found
}

fn sized(leaves: impl IntoIterator<Item = Expr>) -> impl Iterator<Item = (Expr, usize)> {
    let places = leaves.into_iter().take(MOST_LEAVES).enumerate();
    places.map(|(place, leaf)| (leaf, 1 + place / MOST_SMALL_LEAVES))
}

/// The number-valued parts of the law, at the position and at its options, and of the rules.
fn parts_of<'a>(aim: &'a Aim<'_>) -> Vec<&'a Expr> {
    let rules = aim.game.ways.iter().map(|way| &way.rule);
    let rules = rules.flat_map(|rule| rule.clauses.iter().map(Clause::expr).chain([&rule.option]));
    let laws = aim.game.own().is_p.iter().chain(&aim.reached);
    let sources = laws.chain(rules).chain([&aim.premise]);
    let parts = sources.flat_map(Expr::descendants);
    parts.filter(|part| part.ty == Type::Number).collect()
}

impl Vocabulary {
    pub fn of(aim: &Aim<'_>) -> Vocabulary {
        use Arithmetic::{
            Add, And, Divide, Max, Min, Multiply, Or, Remainder, Subtract, Valuation, Xor,
        };
        let own = aim.game.own();
        let count = own.typical.variables.len();
        let parts = parts_of(aim);
        let uses = |op: Op| parts.iter().any(|part| part.operands_of(op).is_some());
        let is_used = |operator: &Arithmetic| uses(Op::Arithmetic(*operator));
        let has_exponent = is_used(&Valuation) || uses(Op::Measure(Measure::BitLength));

        let is_subterm = |part: &&Expr| {
            let is_of_position = part.free_slots().iter().all(|free| free.0 < count);
            is_of_position && (2..=LARGEST_SUBTERM).contains(&part.node_count())
        };
        let mut subterms = distinct(parts.iter().copied().filter(is_subterm).cloned());
        if let (Some(value), Some(smaller)) = (&own.value, &aim.smaller) {
            let power = Expr::from(2).with(Arithmetic::Power, smaller.read());
            // A formula that only swaps some values is its own inverse.
            let swapped = (count == 1).then(|| value.applied(&[smaller.read()]));
            subterms.splice(
                ..0,
                has_exponent.then_some(power).into_iter().chain(swapped),
            );
        }
        let constants: BTreeSet<Word> = parts.iter().filter_map(|part| part.constant()).collect();
        let tried: BTreeSet<Word> = constants.iter().copied().chain(SMALL_CONSTANTS).collect();
        let variables = aim
            .variables
            .iter()
            .map(|(variable, _)| (variable.read(), 1));
        let leaves = sized(tried.into_iter().map(Expr::from)).chain(variables);
        let mut leaves: Vec<(Expr, usize)> = leaves.chain(sized(subterms)).collect();
        leaves.sort_by_key(|leaf| leaf.0.node_count());

        let by_constants = [Remainder, Multiply].into_iter().filter(is_used);
        let others = [Xor, Min, Max, And, Or].into_iter().filter(is_used);
        let measures = parts.iter().filter_map(|part| match part.kind {
            Kind::Op(Op::Measure(measure), _) => Some(measure),
            _ => None,
        });
        let of_digits = [Measure::TopBit, Measure::LowBit]
            .into_iter()
            .filter(|_| has_exponent);
        let has_open_modulus = parts.iter().any(|part| {
            let sides = part.operands_of(Op::Arithmetic(Remainder));
            sides.is_some_and(|sides| sides[1].constant().is_none())
        });
        Vocabulary {
            constants: constants.into_iter().collect(),
            leaves,
            // The last operators have the most terms, and are the first to be cut short.
            operators: by_constants
                .chain([Divide, Subtract, Add])
                .chain(others)
                .collect(),
            measures: distinct(measures.chain(of_digits)),
            reach: if has_open_modulus {
                Reach::Remainders
            } else {
                Reach::Automatic
            },
        }
    }

    /// One term for each row of values at the samples, smallest first. Each has a value at every sample.
    pub fn terms(&self, samples: &mut Samples, largest: usize) -> Fallible<Vec<Term>> {
        let mut leaves = Vec::new();
        for (expr, size) in self.leaves.iter().cloned() {
            leaves.extend(
                samples
                    .values_of(&expr)?
                    .map(|row| Leaf { expr, row, size }),
            );
        }
        let grammar = Grammar {
            operators: self.operators.clone(),
            measures: self.measures.clone(),
            reach: self.reach,
        };
        let mut terms = Terms::new(leaves, grammar);
        let meter = samples.machine.meter();
        let bytes_before = meter.bytes_left();
        let grown = (0..largest).try_for_each(|_| terms.grow(meter).map(drop));
        meter.release(bytes_before.saturating_sub(meter.bytes_left()));
        grown?;
        let listed = |term: usize| {
            let expr = tidy(&terms.expr(term));
            Term {
                nodes: expr.node_count(),
                expr,
                values: terms.row(term).to_vec(),
                size: terms.size(term),
            }
        };
        Ok(terms.all().take(MOST_TERMS).map(listed).collect())
    }
}
