//! Operators that an export writes by means of others, so that Lean's side has fewer definitions to trust.

use crate::base::Span;
use crate::solve::OctalCode;
use crate::typing::{
    Arithmetic, Clause, CollectionOp, Convention, DomainOp, Expr, Fold, FractionOp, GameOp, Kind,
    Measure, Op, Target,
};
use crate::value::{D, P, Type, Word};

/// A fraction whose denominator is a positive constant.
struct Ratio {
    numerator: Expr,
    denominator: Word,
}

fn times(number: &Expr, factor: Word) -> Option<Expr> {
    Some(match number.constant() {
        Some(constant) => constant.checked_mul(factor)?.into(),
        None if factor == 1 => number.clone(),
        None => Expr::from(factor).with(Arithmetic::Multiply, number),
    })
}

impl Ratio {
    fn of(fraction: &Expr) -> Option<Ratio> {
        let Kind::Op(Op::Fraction(op), operands) = &fraction.kind else {
            return None;
        };
        let (numerator, denominator) = match op {
            FractionOp::FromNumber => (operands[0].clone(), 1),
            FractionOp::Abs => {
                let inner = Ratio::of(&operands[0])?;
                (inner.numerator.measured(Measure::Abs), inner.denominator)
            }
            FractionOp::Exact(operator) => {
                Ratio::of(&operands[0])?.with(*operator, &Ratio::of(&operands[1])?)?
            }
            FractionOp::Floor | FractionOp::Ceil | FractionOp::Whole => return None,
        };
        Some(Ratio {
            numerator,
            denominator,
        })
    }

    /// The two numerators, over the product of the denominators.
    fn beside(&self, other: &Ratio) -> Option<[Expr; 2]> {
        let own = times(&self.numerator, other.denominator)?;
        Some([own, times(&other.numerator, self.denominator)?])
    }

    fn with(&self, operator: Arithmetic, other: &Ratio) -> Option<(Expr, Word)> {
        if operator == Arithmetic::Divide {
            let divisor = other.numerator.constant().filter(|&divisor| divisor > 0)?;
            let numerator = times(&self.numerator, other.denominator)?;
            return Some((numerator, self.denominator.checked_mul(divisor)?));
        }
        let [left, right] = match operator {
            Arithmetic::Multiply => [self.numerator.clone(), other.numerator.clone()],
            _ => self.beside(other)?,
        };
        let denominator = self.denominator.checked_mul(other.denominator)?;
        Some((left.with(operator, right), denominator))
    }

    fn rounded(&self, op: FractionOp) -> Expr {
        let divided = |numerator: &Expr| numerator.with(Arithmetic::Divide, self.denominator);
        match op {
            FractionOp::Ceil => divided(&self.numerator.plus(self.denominator - 1)),
            FractionOp::Whole => {
                let remainder = self.numerator.with(Arithmetic::Remainder, self.denominator);
                let failure = Expr::made(Kind::Fail(String::new(), ""), Type::Never);
                let quotient = divided(&self.numerator);
                Expr::choice(remainder.equals(0), quotient, failure, Span::nowhere())
            }
            _ => divided(&self.numerator),
        }
    }
}

/// The members of a set or a range that pass a test, with the type of `whole`.
fn filtered(whole: &Expr, name: &str, source: Expr, test: impl Fn(&Expr) -> Expr) -> Expr {
    let item = source.ty.item().cloned().unwrap_or(Type::Never);
    let target = Target::new(name, whole.frame(), item);
    let member = target.read();
    let fold = match source.ty {
        Type::Range => Fold::List,
        _ => Fold::Set,
    };
    let clauses = vec![Clause::For(vec![target], source), Clause::If(test(&member))];
    Expr::fold(fold, clauses, member, whole.ty.clone())
}

fn set_algebra(whole: &Expr, operator: Arithmetic, left: &Expr, right: &Expr) -> Expr {
    let of = |op: CollectionOp, operands: Vec<Expr>| {
        Expr::of(Op::Collection(op), operands, whole.ty.clone())
    };
    let by = |operator: Arithmetic, one: &Expr, other: &Expr| {
        let operands = vec![one.clone(), other.clone()];
        of(CollectionOp::SetAlgebra(operator), operands)
    };
    match operator {
        Arithmetic::Or => {
            let both = of(CollectionOp::Concatenate, vec![left.clone(), right.clone()]);
            of(CollectionOp::ToSet, vec![both])
        }
        Arithmetic::And => filtered(whole, "x", left.clone(), |x| x.is_in(right.clone())),
        Arithmetic::Subtract => filtered(whole, "x", left.clone(), |x| {
            x.is_in(right.clone()).opposite()
        }),
        _ => by(
            Arithmetic::Or,
            &by(Arithmetic::Subtract, left, right),
            &by(Arithmetic::Subtract, right, left),
        ),
    }
}

/// The same value in plainer terms, if its outermost operator is one of those that Lean's side lacks.
pub fn unsugared(expr: &Expr) -> Option<Expr> {
    let Kind::Op(op, operands) = &expr.kind else {
        return None;
    };
    let power_of_two = |exponent: &Expr| Expr::from(2).with(Arithmetic::Power, exponent);
    let moves_to = |position: &Expr, convention: Convention, outcome: Word| {
        filtered(expr, "option", position.options(), |option| {
            let wanted = Expr::outcome_constant(outcome);
            option.outcome(convention).equals(wanted)
        })
    };
    Some(match (*op, &operands[..]) {
        (Op::Arithmetic(Arithmetic::ShiftLeft), [n, places]) => {
            n.with(Arithmetic::Multiply, power_of_two(places))
        }
        (Op::Arithmetic(Arithmetic::ShiftRight), [n, places]) => {
            n.with(Arithmetic::Divide, power_of_two(places))
        }
        (Op::Arithmetic(Arithmetic::Bit), [n, place]) => n
            .with(Arithmetic::Divide, power_of_two(place))
            .with(Arithmetic::Remainder, 2),
        (Op::Compare(comparison), [left, right]) if left.ty == Type::Fraction => {
            let [left, right] = Ratio::of(left)?.beside(&Ratio::of(right)?)?;
            left.compared(comparison, right)
        }
        (
            Op::Fraction(op @ (FractionOp::Floor | FractionOp::Ceil | FractionOp::Whole)),
            [fraction],
        ) => Ratio::of(fraction)?.rounded(op),
        (Op::In, [n, range]) => match range.operands_of(Op::Domain(DomainOp::Range))? {
            [low, high] => low.at_most(n).and(n.at_most(high)),
            ends => ends[0].at_most(n),
        },
        (Op::Domain(DomainOp::Stepped), [start, stop, step]) => {
            let step = step.constant().filter(|&step| step > 0)?;
            let is_hit = |n: &Expr| n.minus(start).with(Arithmetic::Remainder, step).equals(0);
            filtered(expr, "n", Expr::range(start, Some(stop.minus(1))), is_hit)
        }
        (Op::Collection(CollectionOp::SetAlgebra(operator)), [left, right]) => {
            set_algebra(expr, operator, left, right)
        }
        (Op::Collection(CollectionOp::StandardCode), [code]) => {
            let Kind::Text(code) = &code.kind else {
                return None;
            };
            let standard = OctalCode::parse(code).ok()?.to_string();
            Expr::made(Kind::Text(standard.into()), Type::Text)
        }
        (Op::Game(GameOp::WinningMoves), [position]) => moves_to(position, Convention::Normal, P),
        (Op::Game(GameOp::MisereWinningMoves), [position]) => {
            moves_to(position, Convention::Misere, P)
        }
        (Op::Game(GameOp::DrawingMoves), [position]) => moves_to(position, Convention::Normal, D),
        _ => return None,
    })
}
