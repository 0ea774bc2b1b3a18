//! Lists small terms over given leaves, smallest first, and keeps one for each row of values on some samples.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::base::{Fallible, Meter, cost};
use crate::eval::numbers;
use crate::typing::{Arithmetic, Expr, Kind, Measure, Op};
use crate::value::Word;

const MOST_TERMS: usize = 300_000;
/// What a term takes in the list and in the index, beside its row.
const TERM_BYTES: usize = 80;

/// Terms are numbered from 0, in order of size.
pub type TermId = usize;

pub struct Leaf {
    pub expr: Expr,
    /// Its value at each sample.
    pub row: Vec<Word>,
    /// 1 for a variable. A larger leaf is used later.
    pub size: usize,
}

/// Which combinations are allowed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Those that automata read exactly.
    Automatic,
    /// Also a remainder by a variable, of which the prover knows a part.
    Remainders,
    Anything,
}

/// Of two terms with one size and one row, that with the earlier operator is kept.
pub struct Grammar {
    pub operators: Vec<Arithmetic>,
    pub measures: Vec<Measure>,
    pub reach: Reach,
}

/// How automata hold a term.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    Constant,
    Number,
    /// `bit_length` or `valuation`, give or take a constant.
    Exponent,
    Popcount,
}

#[derive(Clone, Copy)]
enum Node {
    Leaf(usize),
    Measured(Measure, TermId),
    Combined(Arithmetic, TermId, TermId),
}

pub struct Terms {
    leaves: Vec<Leaf>,
    grammar: Grammar,
    width: usize,
    nodes: Vec<(Node, Sort)>,
    rows: Vec<Word>,
    /// The terms of size `s` are `ends[s - 1]..ends[s]`.
    ends: Vec<TermId>,
    /// A collision loses a term, which only weakens the search.
    by_hash: FxHashMap<u64, TermId>,
}

/// Operators that few readers think in count for more.
fn operator_size(operator: Arithmetic) -> usize {
    match operator {
        Arithmetic::And | Arithmetic::Or | Arithmetic::Gcd => 2,
        _ => 1,
    }
}

fn measure_size(measure: Measure) -> usize {
    match measure {
        Measure::LowBit | Measure::TopBit | Measure::Popcount => 2,
        _ => 1,
    }
}

fn commutes(operator: Arithmetic) -> bool {
    use Arithmetic::*;
    matches!(operator, Add | Multiply | Or | Xor | And | Min | Max | Gcd)
}

/// Errors are costly to build, so the common ones are seen beforehand. Divisors must be positive.
#[inline(always)]
pub fn combined(operator: Arithmetic, a: Word, b: Word) -> Option<Word> {
    match operator {
        Arithmetic::Add => a.checked_add(b),
        Arithmetic::Subtract => a.checked_sub(b),
        Arithmetic::Multiply => a.checked_mul(b),
        Arithmetic::Divide | Arithmetic::Remainder if b <= 0 => None,
        Arithmetic::Xor | Arithmetic::And | Arithmetic::Or if (a | b) < 0 => None,
        _ => numbers::arithmetic(operator, a, b).ok(),
    }
}

pub fn measured(measure: Measure, n: Word) -> Option<Word> {
    (n >= 0 || measure == Measure::Abs).then(|| numbers::measure(measure, n).ok())?
}

impl Sort {
    fn of_leaf(expr: &Expr) -> Sort {
        match &expr.kind {
            Kind::Op(Op::Measure(Measure::BitLength), _)
            | Kind::Op(Op::Arithmetic(Arithmetic::Valuation), _) => Sort::Exponent,
            Kind::Op(Op::Measure(Measure::Popcount), _) => Sort::Popcount,
            _ if expr.contains(&|inner| matches!(inner.kind, Kind::Slot(_))) => Sort::Number,
            _ => Sort::Constant,
        }
    }
}

impl Reach {
    fn measured(self, measure: Measure, operand: Sort) -> Option<Sort> {
        match (measure, operand) {
            (_, Sort::Constant) => None,
            _ if self == Reach::Anything => Some(Sort::Number),
            (_, Sort::Exponent | Sort::Popcount) => None,
            (Measure::BitLength, _) => Some(Sort::Exponent),
            (Measure::Popcount, _) => Some(Sort::Popcount),
            _ => Some(Sort::Number),
        }
    }

    fn combined(self, operator: Arithmetic, left: Sort, right: Sort) -> Option<Sort> {
        use Arithmetic::*;
        use Sort::*;
        match (operator, left, right) {
            (_, Constant, Constant) => None,
            _ if self == Reach::Anything => Some(Number),
            (Remainder, _, Constant) => Some(Number),
            (Add | Subtract, Exponent, Constant) | (Add, Constant, Exponent) => Some(Exponent),
            (_, Exponent | Popcount, _) | (_, _, Exponent | Popcount) => None,
            (Remainder, ..) => (self == Reach::Remainders).then_some(Number),
            (Multiply, Number, Number) | (Divide, _, Number) => None,
            _ => Some(Number),
        }
    }
}

impl Terms {
    /// There are no terms until it grows. The leaves' rows must have one length.
    pub fn new(leaves: Vec<Leaf>, grammar: Grammar) -> Terms {
        Terms {
            width: leaves.first().map_or(0, |leaf| leaf.row.len()),
            leaves,
            grammar,
            nodes: Vec::new(),
            rows: Vec::new(),
            ends: vec![0],
            by_hash: FxHashMap::default(),
        }
    }

    /// The size up to which the terms are listed.
    pub fn largest(&self) -> usize {
        self.ends.len() - 1
    }

    pub fn all(&self) -> Range<TermId> {
        0..self.nodes.len()
    }

    pub fn of_size(&self, size: usize) -> Range<TermId> {
        match (1..=self.largest()).contains(&size) {
            true => self.ends[size - 1]..self.ends[size],
            false => 0..0,
        }
    }

    pub fn size(&self, term: TermId) -> usize {
        self.ends.partition_point(|&end| end <= term)
    }

    pub fn row(&self, term: TermId) -> &[Word] {
        &self.rows[term * self.width..][..self.width]
    }

    pub fn with_row(&self, row: &[Word]) -> Option<TermId> {
        let term = *self.by_hash.get(&FxBuildHasher.hash_one(row))?;
        (self.row(term) == row).then_some(term)
    }

    pub fn expr(&self, term: TermId) -> Expr {
        self.written(self.nodes[term].0)
    }

    pub fn is_constant(&self, term: TermId) -> bool {
        self.sort(term) == Sort::Constant
    }

    pub fn may_combine(&self, operator: Arithmetic, left: TermId, right: TermId) -> bool {
        let reach = self.grammar.reach;
        (reach.combined(operator, self.sort(left), self.sort(right))).is_some()
    }

    pub fn may_compare(&self, left: TermId, right: TermId) -> bool {
        match (self.sort(left), self.sort(right)) {
            (Sort::Constant, Sort::Constant) | (Sort::Popcount, Sort::Popcount) => false,
            (Sort::Constant, _) | (_, Sort::Constant) => true,
            (left, right) => left == right || self.grammar.reach == Reach::Anything,
        }
    }

    /// Lists the terms of the next size that have a value at every sample. Their memory stays claimed.
    pub fn grow(&mut self, meter: &mut Meter) -> Fallible<Range<TermId>> {
        let size = self.largest() + 1;
        let mut row = Vec::with_capacity(self.width);
        self.each_node(size, |terms, node, sort| {
            row.clear();
            row.extend((0..terms.width).map_while(|sample| terms.value(node, sample)));
            meter.spend(cost::FIT_TERM + cost::FIT_VALUE * row.len() as u64)?;
            let hash = FxBuildHasher.hash_one(row.as_slice());
            if row.len() == terms.width && !terms.by_hash.contains_key(&hash) {
                meter.claim(TERM_BYTES + 2 * size_of_val(row.as_slice()))?;
                terms.by_hash.insert(hash, terms.nodes.len());
                terms.nodes.push((node, sort));
                terms.rows.extend_from_slice(&row);
            }
            Ok(terms.nodes.len() < MOST_TERMS)
        })?;
        self.ends.push(self.nodes.len());
        Ok(self.of_size(size))
    }

    /// A term of this size and with this row, whose operands are listed. This is much cheaper than growing.
    pub fn find(&mut self, size: usize, row: &[Word], meter: &mut Meter) -> Fallible<Option<Expr>> {
        let mut found = None;
        self.each_node(size, |terms, node, _| {
            let agrees = |&sample: &usize| terms.value(node, sample) == Some(row[sample]);
            let agreed = (0..row.len()).take_while(agrees).count();
            meter.spend(cost::FIT_VALUE * (agreed as u64 + 2))?;
            if agreed == row.len() {
                found = Some(terms.written(node));
            }
            Ok(found.is_none())
        })?;
        Ok(found)
    }

    fn sort(&self, term: TermId) -> Sort {
        self.nodes[term].1
    }

    #[inline(always)]
    fn value(&self, node: Node, sample: usize) -> Option<Word> {
        let at = |term: TermId| self.rows[term * self.width + sample];
        match node {
            Node::Leaf(leaf) => Some(self.leaves[leaf].row[sample]),
            Node::Measured(measure, operand) => measured(measure, at(operand)),
            Node::Combined(operator, left, right) => combined(operator, at(left), at(right)),
        }
    }

    fn written(&self, node: Node) -> Expr {
        match node {
            Node::Leaf(leaf) => self.leaves[leaf].expr.clone(),
            Node::Measured(measure, operand) => self.expr(operand).measured(measure),
            Node::Combined(operator, left, right) => self.joined(operator, left, right),
        }
    }

    /// The operands come in the usual order: `2 * n`, `n + 1` and `a + b + c`.
    pub fn joined(&self, operator: Arithmetic, left: TermId, right: TermId) -> Expr {
        let [first, second] = [left, right].map(|term| self.expr(term));
        let first_slot = |expr: &Expr| (0..expr.frame()).find(|&slot| expr.reads(slot));
        let is_swapped = match (first_slot(&first), first_slot(&second)) {
            _ if !commutes(operator) => false,
            (None, _) => operator != Arithmetic::Multiply,
            (_, None) => operator == Arithmetic::Multiply,
            (one, other) => one > other,
        };
        let (first, second) = match is_swapped {
            true => (second, first),
            false => (first, second),
        };
        match second.operands_of(Op::Arithmetic(operator)) {
            Some([middle, last]) if commutes(operator) => {
                first.with(operator, middle).with(operator, last)
            }
            _ => first.with(operator, &second),
        }
    }

    /// Visits what can be made in this size from the listed terms, until `visit` gives false.
    fn each_node(
        &mut self,
        size: usize,
        mut visit: impl FnMut(&mut Terms, Node, Sort) -> Fallible<bool>,
    ) -> Fallible<()> {
        let reach = self.grammar.reach;
        for leaf in 0..self.leaves.len() {
            let sort = Sort::of_leaf(&self.leaves[leaf].expr);
            if self.leaves[leaf].size == size && !visit(self, Node::Leaf(leaf), sort)? {
                return Ok(());
            }
        }
        for measure in self.grammar.measures.clone() {
            for operand in self.of_size(size.saturating_sub(measure_size(measure))) {
                if let Some(sort) = reach.measured(measure, self.sort(operand))
                    && !visit(self, Node::Measured(measure, operand), sort)?
                {
                    return Ok(());
                }
            }
        }
        for operator in self.grammar.operators.clone() {
            let both = size.saturating_sub(operator_size(operator));
            for left_size in (1..both).rev() {
                for left in self.of_size(left_size) {
                    let mut rights = self.of_size(both - left_size);
                    if commutes(operator) {
                        rights.end = rights.end.min(left);
                    }
                    for right in rights {
                        if let Some(sort) =
                            reach.combined(operator, self.sort(left), self.sort(right))
                            && !visit(self, Node::Combined(operator, left, right), sort)?
                        {
                            return Ok(());
                        }
                    }
                }
            }
        }
        Ok(())
    }
}
