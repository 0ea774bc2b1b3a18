//! Tidies an expression that was put together by substitution, so that it reads as if a person had written it.
//!
//! Where the expression has a value, the tidy one has the same. Nothing trusts that: what is proved is the tidy one.

use crate::eval::numbers;
use crate::typing::{Arithmetic, Clause, CollectionOp, Comparison, DomainOp, Expr, Kind, Op};
use crate::value::{Type, Word};

/// A `Let` whose value is at most this large is written out.
const LARGEST_COPIED: usize = 40;

/// `constant + Σ weight * term`. No term is a sum, a difference or a multiple.
#[derive(Clone, Default)]
pub struct Linear {
    pub terms: Vec<(Word, Expr)>,
    pub constant: Word,
}

impl Linear {
    /// `None` if a coefficient overflows.
    pub fn of(expr: &Expr) -> Option<Linear> {
        let mut linear = Linear::default();
        linear.add(expr, 1)?;
        linear.terms.retain(|(weight, _)| *weight != 0);
        Some(linear)
    }

    fn add(&mut self, expr: &Expr, weight: Word) -> Option<()> {
        match (&expr.kind, expr.children().as_slice()) {
            (Kind::Constant(number), _) => {
                self.constant = self.constant.checked_add(weight.checked_mul(*number)?)?
            }
            (Kind::Op(Op::Arithmetic(Arithmetic::Add), _), [left, right]) => {
                self.add(left, weight)?;
                self.add(right, weight)?;
            }
            (Kind::Op(Op::Arithmetic(Arithmetic::Subtract), _), [left, right]) => {
                self.add(left, weight)?;
                self.add(right, weight.checked_neg()?)?;
            }
            (
                Kind::Op(Op::Arithmetic(Arithmetic::Multiply), _),
                [factor, other] | [other, factor],
            ) if let Some(factor) = factor.constant() => {
                self.add(other, weight.checked_mul(factor)?)?;
            }
            _ => match self.terms.iter_mut().find(|(_, term)| term == expr) {
                Some((own, _)) => *own = own.checked_add(weight)?,
                None => self.terms.push((weight, expr.clone())),
            },
        }
        Some(())
    }

    /// What is added comes before what is taken away.
    pub fn to_expr(&self) -> Expr {
        let multiple = |size: Word, term: &Expr| match size {
            1 => term.clone(),
            _ => Expr::from(size).with(Arithmetic::Multiply, term),
        };
        let (added, taken): (Vec<_>, Vec<_>) =
            self.terms.iter().partition(|(weight, _)| *weight > 0);
        let added = added
            .into_iter()
            .map(|(weight, term)| multiple(*weight, term));
        let (mut sum, rest) = match added.reduce(|sum, next| sum.plus(next)) {
            Some(sum) => (sum, self.constant),
            None => (self.constant.into(), 0),
        };
        for (weight, term) in taken {
            sum = sum.minus(multiple(weight.saturating_neg(), term));
        }
        match rest {
            0 => sum,
            1.. | Word::MIN => sum.plus(rest),
            _ => sum.minus(-rest),
        }
    }
}

pub fn tidy(expr: &Expr) -> Expr {
    expr.rewritten(&mut |expr| tidy_node(&expr).unwrap_or(expr))
}

/// Its parts are tidy already. `None` if it is too.
fn tidy_node(expr: &Expr) -> Option<Expr> {
    match &expr.kind {
        Kind::If(parts) => Some(conditional(parts)),
        Kind::Let(slot, parts) if parts[0].node_count() <= LARGEST_COPIED => {
            Some(tidy(&parts[1].with_value(*slot, &parts[0])))
        }
        Kind::Op(Op::Arithmetic(operator), sides) => {
            arithmetic(expr, *operator, &sides[0], &sides[1])
        }
        Kind::Op(Op::Measure(measure), operand) => {
            let value = numbers::measure(*measure, operand[0].constant()?).ok()?;
            Some(Expr::made(Kind::Constant(value), expr.ty.clone()))
        }
        Kind::Op(Op::Compare(comparison), sides) => compared(*comparison, &sides[0], &sides[1]),
        Kind::Op(Op::In, sides) => membership(&sides[0], &sides[1]),
        Kind::Op(Op::Collection(op), operands) => on_items(*op, operands, &expr.ty),
        Kind::Fold(fold, looped)
            if looped.clauses.iter().any(always_passes) && looped.clauses.len() > 1 =>
        {
            let clauses = looped
                .clauses
                .iter()
                .filter(|clause| !always_passes(clause));
            Some(Expr::fold(
                *fold,
                clauses.cloned().collect(),
                looped.element.clone(),
                expr.ty.clone(),
            ))
        }
        _ => None,
    }
}

fn always_passes(clause: &Clause) -> bool {
    matches!(clause, Clause::If(condition) if condition.as_truth() == Some(true))
}

fn conditional([condition, then, otherwise]: &[Expr; 3]) -> Expr {
    match (then.as_truth(), otherwise.as_truth()) {
        (Some(false), Some(true)) if condition.as_truth().is_none() => condition.opposite(),
        (Some(false), None) => condition.opposite().and(otherwise),
        _ if condition == then && then.ty == Type::Truth => condition.or(otherwise),
        _ => condition.select(then, otherwise),
    }
}

fn arithmetic(whole: &Expr, operator: Arithmetic, left: &Expr, right: &Expr) -> Option<Expr> {
    match (operator, left.constant(), right.constant()) {
        // `10**12` reads better than its digits.
        (Arithmetic::Power, ..) => None,
        (_, Some(left), Some(right)) => numbers::arithmetic(operator, left, right)
            .ok()
            .map(Expr::from),
        (Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Multiply, ..) => {
            let gathered = Linear::of(whole)?.to_expr();
            let has_two_signs = operator != Arithmetic::Multiply
                && right.constant().is_some_and(|number| number < 0);
            (has_two_signs || gathered.node_count() < whole.node_count()).then_some(gathered)
        }
        (Arithmetic::Divide, _, Some(1)) | (Arithmetic::Xor, _, Some(0)) => Some(left.clone()),
        (Arithmetic::Xor, Some(0), _) => Some(right.clone()),
        (Arithmetic::Remainder, _, Some(1)) => Some(0.into()),
        (Arithmetic::Min | Arithmetic::Max, ..) if left == right => Some(left.clone()),
        _ => None,
    }
}

fn compared(comparison: Comparison, left: &Expr, right: &Expr) -> Option<Expr> {
    if let (Some(left), Some(right)) = (left.constant(), right.constant()) {
        return Some(numbers::compare(comparison, left, right).into());
    } else if left == right && left.ty.is_scalar() {
        return Some(numbers::compare(comparison, 0, 0).into());
    }
    let is_equation = comparison == Comparison::Equal;
    match (&left.ty, left.as_truth(), right.as_truth()) {
        (Type::Truth, Some(truth), _) => Some(if truth == is_equation {
            right.clone()
        } else {
            right.opposite()
        }),
        (Type::Truth, _, Some(truth)) => Some(if truth == is_equation {
            left.clone()
        } else {
            left.opposite()
        }),
        (Type::Number, ..) => compared_numbers(comparison, left, right),
        _ => None,
    }
}

/// `n - 1 >= 0` is `n >= 1`.
fn compared_numbers(comparison: Comparison, left: &Expr, right: &Expr) -> Option<Expr> {
    if let (Comparison::LessOrEqual, Some([bound, step])) = (
        comparison,
        right.operands_of(Op::Arithmetic(Arithmetic::Subtract)),
    ) && step.constant() == Some(1)
        && left.constant().is_none()
    {
        return Some(tidy(&left.is_below(bound)));
    }
    let difference = Linear::of(&left.minus(right))?;
    if difference.terms.is_empty() {
        return Some(numbers::compare(comparison, difference.constant, 0).into());
    }
    let (added, taken): (Vec<_>, Vec<_>) = difference
        .terms
        .into_iter()
        .partition(|(weight, _)| *weight > 0);
    let taken = taken
        .into_iter()
        .map(|(weight, term)| Some((weight.checked_neg()?, term)));
    let mut sides =
        [added, taken.collect::<Option<_>>()?].map(|terms| Linear { terms, constant: 0 });
    if sides[0].terms.is_empty() {
        sides[0].constant = difference.constant;
    } else {
        sides[1].constant = difference.constant.checked_neg()?;
    }
    let [new_left, new_right] = sides.map(|side| side.to_expr());
    let is_shorter =
        new_left.node_count() + new_right.node_count() < left.node_count() + right.node_count();
    is_shorter.then(|| new_left.compared(comparison, new_right))
}

fn membership(item: &Expr, collection: &Expr) -> Option<Expr> {
    let ends = collection.operands_of(Op::Domain(DomainOp::Range))?;
    let bounds = [item.at_least(&ends[0])]
        .into_iter()
        .chain(ends.get(1).map(|high| item.at_most(high)));
    Some(tidy(&Expr::all_of(bounds)))
}

/// An operation on a list whose items are written out.
fn on_items(op: CollectionOp, operands: &[Expr], ty: &Type) -> Option<Expr> {
    let literal = Op::Collection(CollectionOp::Literal);
    let items = operands.first()?.operands_of(literal)?;
    let place = || {
        let index = operands[1].constant()?;
        let from_start = if index < 0 {
            index + items.len() as Word
        } else {
            index
        };
        usize::try_from(from_start)
            .ok()
            .filter(|&place| place < items.len())
    };
    let new_items = match op {
        CollectionOp::Len => return Some((items.len() as Word).into()),
        CollectionOp::Index => return Some(items[place()?].clone()),
        CollectionOp::Concatenate => [items, operands[1].operands_of(literal)?].concat(),
        CollectionOp::Replace => {
            let mut items = items.to_vec();
            items[place()?] = operands[2].clone();
            items
        }
        CollectionOp::Slice(written) if !written[2] => {
            let end = |place: usize, default: usize| match written[place] {
                true => Some(
                    usize::try_from(operands[place + 1].constant()?)
                        .ok()?
                        .min(items.len()),
                ),
                false => Some(default),
            };
            items
                .get(end(0, 0)?..end(1, items.len())?)
                .unwrap_or_default()
                .to_vec()
        }
        _ => return None,
    };
    Some(Expr::of(literal, new_items, ty.clone()))
}
