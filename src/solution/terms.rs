//! The small terms that a strategy may use: the position's numbers, and the law's own subterms and operators.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::samples::Samples;
use super::strategy::Aim;
use crate::base::{Fallible, Metered};
use crate::eval::numbers;
use crate::fit::tidy;
use crate::typing::{Arithmetic, Clause, Expr, Kind, Measure, Op};
use crate::value::{Type, Word};

const SMALL_CONSTANTS: [Word; 4] = [0, 1, 2, 3];
const SMALL_DIVISORS: [Word; 2] = [2, 3];
const MOST_CONSTANTS: usize = 10;
const MOST_SUBTERMS: usize = 12;
const LARGEST_SUBTERM: usize = 24;
const MOST_TERMS: usize = 8_000;
const VALUE_WORK: u64 = 4;

pub struct Term {
    pub expr: Expr,
    /// At each sample.
    pub values: Vec<Word>,
    /// A subterm of the law counts as one in its size, but not in its nodes.
    pub size: usize,
    pub nodes: usize,
}

/// An operation with one open operand.
#[derive(PartialEq)]
enum Unary {
    Measure(Measure),
    By(Arithmetic, Expr),
    PowerOfTwo,
}

pub struct Vocabulary {
    /// The numbers that the law and the rules spell out.
    pub constants: Vec<Word>,
    leaves: Vec<Expr>,
    unary: Vec<Unary>,
    binary: Vec<Arithmetic>,
}

fn include<T: PartialEq>(items: &mut Vec<T>, item: T) {
    if !items.contains(&item) {
        items.push(item);
    }
}

impl Vocabulary {
    pub fn of(aim: &Aim<'_>) -> Vocabulary {
        let own = aim.game.own();
        let count = own.typical.variables.len();
        let is_of_position = |expr: &Expr| expr.free_slots().iter().all(|free| free.0 < count);
        let rules = aim.game.ways.iter().map(|way| &way.rule);
        let rules =
            rules.flat_map(|rule| rule.clauses.iter().map(Clause::expr).chain([&rule.option]));
        let sources = own
            .is_p
            .iter()
            .chain(&aim.reached)
            .chain(rules)
            .chain([&aim.premise]);
        let parts = sources.flat_map(Expr::descendants);

        let (mut constants, mut subterms) = (BTreeSet::new(), Vec::new());
        let by_small = SMALL_DIVISORS.map(|divisor| Unary::By(Arithmetic::Divide, divisor.into()));
        let mut unary = Vec::from(by_small);
        let mut binary = vec![Arithmetic::Subtract, Arithmetic::Add];
        for part in parts.filter(|part| part.ty == Type::Number) {
            constants.extend(part.constant());
            let is_compound = (2..=LARGEST_SUBTERM).contains(&part.node_count());
            if is_compound && is_of_position(part) && subterms.len() < MOST_SUBTERMS {
                include(&mut subterms, part.clone());
            }
            match &part.kind {
                Kind::Op(
                    Op::Measure(Measure::BitLength) | Op::Arithmetic(Arithmetic::Valuation),
                    _,
                ) => {
                    include(&mut unary, Unary::PowerOfTwo);
                    include(&mut unary, Unary::Measure(Measure::TopBit));
                    include(&mut unary, Unary::Measure(Measure::LowBit));
                }
                Kind::Op(Op::Measure(measure), _) => include(&mut unary, Unary::Measure(*measure)),
                Kind::Op(Op::Arithmetic(operator), sides) => {
                    use Arithmetic::{And, Divide, Max, Min, Multiply, Or, Remainder, Xor};
                    match (*operator, sides[0].constant().or(sides[1].constant())) {
                        (Xor | And | Or | Min | Max, _) => include(&mut binary, *operator),
                        (Remainder, _) if is_of_position(&sides[1]) => {
                            include(&mut unary, Unary::By(Remainder, sides[1].clone()));
                        }
                        (Multiply | Divide, Some(factor)) => {
                            include(&mut unary, Unary::By(Multiply, factor.into()));
                            include(&mut unary, Unary::By(Divide, factor.into()));
                        }
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        // A formula that only swaps some values is its own inverse.
        if let (Some(value), Some(smaller), 1) = (&own.value, &aim.smaller, count) {
            subterms.push(value.applied(&[smaller.read()]));
        }
        let tried: BTreeSet<Word> = constants.iter().copied().chain(SMALL_CONSTANTS).collect();
        let tried = tried.into_iter().take(MOST_CONSTANTS).map(Expr::from);
        let variables = aim.variables.iter().map(|(variable, _)| variable.read());
        subterms.sort_by_key(Expr::node_count);
        Vocabulary {
            constants: constants.into_iter().collect(),
            leaves: tried.chain(variables).chain(subterms).collect(),
            unary,
            binary,
        }
    }

    /// One term for each row of values at the samples, smallest first. Each has a value at every sample.
    pub fn terms(&self, samples: &mut Samples, largest: usize) -> Fallible<Vec<Term>> {
        let mut listing = Listing::default();
        for leaf in &self.leaves {
            listing.offer(1, samples.values_of(leaf)?, || leaf.clone());
        }
        let mut operands = Vec::new();
        for unary in &self.unary {
            operands.push(match unary {
                Unary::By(_, operand) => samples.values_of(operand)?,
                Unary::Measure(_) | Unary::PowerOfTwo => Some(vec![2; samples.points.len()]),
            });
        }
        let row_work = VALUE_WORK * samples.points.len() as u64;
        for size in 2..=largest {
            let smaller = std::mem::take(&mut listing.terms);
            let of_size = |size: usize| smaller.iter().filter(move |term| term.size == size);
            for (unary, operand) in self.unary.iter().zip(&operands) {
                let Some(operand) = operand else { continue };
                for term in of_size(size - unary.size()) {
                    samples.machine.meter().spend(row_work)?;
                    let row = term
                        .values
                        .iter()
                        .zip(operand)
                        .map(|(&value, &operand)| unary.at(value, operand));
                    listing.offer(size, row.collect(), || unary.of(&term.expr));
                }
            }
            for left in smaller.iter().filter(|term| term.size + 1 < size) {
                for right in of_size(size - 1 - left.size) {
                    for &operator in self
                        .binary
                        .iter()
                        .filter(|&&operator| is_in_order(operator, left, right))
                    {
                        if listing.rows.len() < MOST_TERMS {
                            samples.machine.meter().spend(row_work)?;
                            let pairs = left.values.iter().zip(&right.values);
                            let row = pairs.map(|(&left, &right)| combined(operator, left, right));
                            listing.offer(size, row.collect(), || {
                                left.expr.with(operator, &right.expr)
                            });
                        }
                    }
                }
            }
            listing.terms.splice(..0, smaller);
        }
        Ok(listing.terms)
    }
}

/// Where the order of operands makes no difference, the larger goes first.
fn is_in_order(operator: Arithmetic, left: &Term, right: &Term) -> bool {
    let is_constant_first = left.expr.constant().is_some() && right.expr.constant().is_none();
    operator == Arithmetic::Subtract || left.size >= right.size && !is_constant_first
}

fn combined(operator: Arithmetic, left: Word, right: Word) -> Option<Word> {
    numbers::arithmetic(operator, left, right).ok()
}

impl Unary {
    fn size(&self) -> usize {
        match self {
            Unary::Measure(_) | Unary::PowerOfTwo => 1,
            Unary::By(..) => 2,
        }
    }

    fn at(&self, value: Word, operand: Word) -> Option<Word> {
        match self {
            Unary::Measure(measure) => numbers::measure(*measure, value).ok(),
            Unary::By(operator, _) => combined(*operator, value, operand),
            Unary::PowerOfTwo => combined(Arithmetic::Power, operand, value),
        }
    }

    fn of(&self, term: &Expr) -> Expr {
        match self {
            Unary::Measure(measure) => term.measured(*measure),
            Unary::By(Arithmetic::Multiply, factor) => factor.with(Arithmetic::Multiply, term),
            Unary::By(operator, operand) => term.with(*operator, operand),
            Unary::PowerOfTwo => Expr::from(2).with(Arithmetic::Power, term),
        }
    }
}

#[derive(Default)]
struct Listing {
    terms: Vec<Term>,
    rows: FxHashSet<Vec<Word>>,
}

impl Listing {
    fn offer(&mut self, size: usize, row: Option<Vec<Word>>, expr: impl FnOnce() -> Expr) {
        let Some(values) = row.filter(|row| !self.rows.contains(row)) else {
            return;
        };
        self.rows.insert(values.clone());
        let expr = tidy(&expr());
        self.terms.push(Term {
            nodes: expr.node_count(),
            expr,
            values,
            size,
        });
    }
}
