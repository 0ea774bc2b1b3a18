//! The operators that lie in the decidable fragment, on symbolic operands.

use super::Attempt;
use super::automaton::Automaton;
use super::bags::Bag;
use super::logic::Term;
use super::symbolic::{Prover, not_covered};
use super::values::Value;
use crate::eval::collections::slice_plan;
use crate::typing::*;
use crate::value::{Type, Word};

const NOT_LINEAR: &str = "is beyond linear arithmetic with bit operators";
const LONGEST_LIST: i128 = 64;

/// A number or a fraction, as a numerator over a positive constant.
fn ratio(value: &Value) -> Attempt<(Term, i128)> {
    if let Value::Fraction(above, below) = value { Ok((above.clone(), *below)) } else { Ok((value.term()?, 1)) }
}

fn constant_product(a: i128, b: i128) -> Attempt<i128> {
    Ok(Term::from(a).times(b)?.as_constant().unwrap_or(0))
}

impl Prover<'_> {
    pub fn operation(&mut self, op: Op, values: &[Value], operands: &[Expr], expr: &Expr) -> Attempt<Value> {
        match op {
            Op::Collection(_) | Op::Compare(_) if values.iter().any(Value::is_infinite) => {
                not_covered(expr, "lists an infinite domain")
            }
            Op::Arithmetic(operator) => self.arithmetic(operator, &values[0].term()?, &values[1].term()?, expr),
            Op::Measure(measure) => self.measure(measure, &values[0].term()?, expr).map(Value::Number),
            Op::Fraction(op) => self.fraction(op, values, expr),
            Op::Compare(comparison) => {
                self.compare(comparison, &values[0], &values[1], &operands[0].ty).map(Value::Truth)
            }
            Op::In => {
                self.is_member(&values[0], &values[1], operands[1].ty.item().unwrap_or(&Type::Never)).map(Value::Truth)
            }
            Op::Collection(op) => self.collection(
                op,
                values,
                operands.first().and_then(|first| first.ty.item()).unwrap_or(&Type::Never),
                expr,
            ),
            Op::Domain(op) => self.domain(op, values, expr),
            Op::Game(op) => self.game_operation(op, values, expr),
        }
    }

    pub fn must_be_natural(&mut self, term: &Term) -> Attempt<()> {
        let is_negative = self.logic.is_negative(term)?;
        self.fault_if(&is_negative)
    }

    pub fn arithmetic(&mut self, operator: Arithmetic, a: &Term, b: &Term, expr: &Expr) -> Attempt<Value> {
        use Arithmetic::*;
        if matches!(operator, Or | Xor | And | ShiftLeft | ShiftRight | Bit) {
            self.must_be_natural(a)?;
            self.must_be_natural(b)?;
        }
        let logic = &mut self.logic;
        Ok(Value::Number(match (operator, a.as_constant(), b.as_constant()) {
            (Add, ..) => a.plus(b)?,
            (Subtract, ..) => a.minus(b)?,
            (Multiply, _, Some(factor)) => a.times(factor)?,
            (Multiply, Some(factor), _) => b.times(factor)?,
            (Divide | Remainder, _, Some(0)) | (Power | ShiftLeft | ShiftRight | Bit, _, Some(..0)) => {
                return self.fault();
            }
            (Divide, _, Some(divisor)) => logic.quotient(&a.times(divisor.signum())?, divisor.abs())?,
            (Remainder, _, Some(divisor)) => {
                logic.remainder(&a.times(divisor.signum())?, divisor.abs())?.times(divisor.signum())?
            }
            (Power, _, Some(0)) => 1.into(),
            (Power, _, Some(1)) | (Or | Xor, _, Some(0)) => a.clone(),
            (Or | Xor, Some(0), _) => b.clone(),
            (Or, ..) => logic.bitwise(a, b, |a, b| a | b)?,
            (Xor, ..) => logic.bitwise(a, b, |a, b| a ^ b)?,
            (And, ..) => logic.bitwise(a, b, |a, b| a & b)?,
            (ShiftLeft, _, Some(places @ 0..100)) => a.times(1 << places)?,
            (ShiftRight, _, Some(places @ 0..100)) => logic.quotient(a, 1 << places)?,
            (Bit, _, Some(place @ 0..100)) => {
                let masked = logic.bitwise(a, &(1 << place).into(), |a, b| a & b)?;
                let is_clear = logic.equal(&masked, &0.into())?;
                logic.choose(&is_clear, &0.into(), &1.into())?
            }
            (Min, ..) => logic.lesser(a, b)?,
            (Max, ..) => logic.greater(a, b)?,
            _ => return not_covered(expr, NOT_LINEAR),
        }))
    }

    fn measure(&mut self, measure: Measure, n: &Term, expr: &Expr) -> Attempt<Term> {
        match measure {
            Measure::Abs => {
                self.logic.is_negative(n).and_then(|is_negative| self.logic.choose(&is_negative, &n.times(-1)?, n))
            }
            Measure::TopBit => self.must_be_natural(n).and_then(|()| self.logic.top_bit(n)),
            Measure::LowBit => self.must_be_natural(n).and_then(|()| self.logic.low_bit(n)),
            _ => not_covered(expr, NOT_LINEAR),
        }
    }

    fn fraction(&mut self, op: FractionOp, values: &[Value], expr: &Expr) -> Attempt<Value> {
        let (a, b) = ratio(&values[0])?;
        Ok(match op {
            FractionOp::FromNumber => Value::Fraction(a, b),
            FractionOp::Abs => Value::Fraction(self.measure(Measure::Abs, &a, expr)?, b),
            FractionOp::Floor => Value::Number(self.logic.quotient(&a, b)?),
            FractionOp::Ceil => Value::Number(self.logic.quotient(&a.plus(&(b - 1).into())?, b)?),
            FractionOp::Whole => {
                let rest = self.logic.remainder(&a, b)?;
                let is_whole = self.logic.equal(&rest, &0.into())?;
                self.fault_if(&is_whole.not())?;
                Value::Number(self.logic.quotient(&a, b)?)
            }
            FractionOp::Exact(operator) => {
                let (c, d) = ratio(&values[1])?;
                let below = constant_product(b, d)?;
                match (operator, a.as_constant(), c.as_constant()) {
                    (Arithmetic::Add, ..) => Value::Fraction(a.times(d)?.plus_times(&c, b)?, below),
                    (Arithmetic::Subtract, ..) => Value::Fraction(a.times(d)?.plus_times(&c, -b)?, below),
                    (Arithmetic::Multiply, _, Some(c)) => Value::Fraction(a.times(c)?, below),
                    (Arithmetic::Multiply, Some(a), _) => Value::Fraction(c.times(a)?, below),
                    (Arithmetic::Divide, _, Some(0)) => return self.fault(),
                    (Arithmetic::Divide, _, Some(c)) => {
                        Value::Fraction(a.times(d * c.signum())?, constant_product(b, c.abs())?)
                    }
                    _ => return not_covered(expr, NOT_LINEAR),
                }
            }
        })
    }

    pub fn compare(&mut self, comparison: Comparison, left: &Value, right: &Value, ty: &Type) -> Attempt<Automaton> {
        match (comparison, ty) {
            (_, Type::Number | Type::Fraction) => {
                let ((a, b), (c, d)) = (ratio(left)?, ratio(right)?);
                self.logic.compare(comparison, &a.times(d)?, &c.times(b)?)
            }
            (Comparison::Equal, _) => self.equal(left, right, ty),
            (Comparison::NotEqual, _) => Ok(self.equal(left, right, ty)?.not()),
            _ => super::outside("it orders lists"),
        }
    }

    pub fn equal(&mut self, left: &Value, right: &Value, ty: &Type) -> Attempt<Automaton> {
        let mut without_choices =
            |prover: &mut Self, both: Vec<Value>| prover.equal_forms(&both[0], &both[1], ty).map(Value::Truth);
        self.for_each_choice(vec![left.clone(), right.clone()], &mut without_choices)?.set()
    }

    fn equal_forms(&mut self, left: &Value, right: &Value, ty: &Type) -> Attempt<Automaton> {
        let item = ty.item().unwrap_or(&Type::Never);
        let pairs: Vec<(Value, Value, &Type)> = match (left, right) {
            (Value::Number(a), Value::Number(b)) => return self.logic.equal(a, b),
            (Value::Truth(a), Value::Truth(b)) => return self.logic.iff(a, b),
            (Value::Text(a), Value::Text(b)) => return Ok(Automaton::constant(a == b)),
            (Value::Position(a), Value::Position(b))
                if !a.iter().map(|part| part.game).eq(b.iter().map(|part| part.game)) =>
            {
                return Ok(Automaton::constant(false));
            }
            (Value::Position(a), Value::Position(b)) => {
                let types = a.iter().flat_map(|part| &self.program.signatures[part.game.0 as usize].parameters);
                let [a, b] = [a, b].map(|parts| parts.iter().flat_map(|part| part.arguments.clone()));
                a.zip(b).zip(types).map(|((a, b), ty)| (a, b, ty)).collect()
            }
            _ if matches!(ty, Type::Set(_) | Type::Range) => {
                let (within, around) = (self.is_subset(left, right, item)?, self.is_subset(right, left, item)?);
                return self.logic.and(&within, &around);
            }
            _ => {
                let (a, b) = (left.fixed_items()?, right.fixed_items()?);
                if a.len() != b.len() {
                    return Ok(Automaton::constant(false));
                }
                a.into_iter().zip(b).map(|(a, b)| (a, b, item)).collect()
            }
        };
        pairs.into_iter().try_fold(Automaton::constant(true), |so_far, (a, b, ty)| {
            self.equal(&a, &b, ty).and_then(|same| self.logic.and(&so_far, &same))
        })
    }

    fn collection(&mut self, op: CollectionOp, values: &[Value], item: &Type, expr: &Expr) -> Attempt<Value> {
        use CollectionOp::*;
        let constant =
            |index: usize| match values[index].term()?.as_constant().and_then(|constant| Word::try_from(constant).ok())
            {
                Some(constant) => Ok(constant),
                None => not_covered(expr, "has a length that varies"),
            };
        let filter = |from: usize, is_wanted: bool| {
            Bag::Filter(values[from].clone(), values[1 - from].clone(), is_wanted, item.clone()).into_value()
        };
        Ok(match op {
            Literal => Value::List(values.to_vec()),
            ToSet => Bag::Union(values[0].clone(), Value::List(Vec::new())).into_value(),
            Concatenate => match (values[0].items(), values[1].items()) {
                (Some(left), Some(right)) => Value::List([left, right].concat()),
                _ => Bag::Union(values[0].clone(), values[1].clone()).into_value(),
            },
            SetAlgebra(Arithmetic::Or) => Bag::Union(values[0].clone(), values[1].clone()).into_value(),
            SetAlgebra(Arithmetic::Xor) => Bag::Union(filter(0, false), filter(1, false)).into_value(),
            SetAlgebra(operator) => filter(0, operator == Arithmetic::And),
            Subset => Value::Truth(self.is_subset(&values[0], &values[1], item)?),
            Len => match &values[0] {
                Value::Bag(bag) if let Bag::Range(low, Some(high), 1) = &**bag => {
                    return self.arithmetic(Arithmetic::Max, &high.minus(low)?.plus(&1.into())?, &0.into(), expr);
                }
                other => Value::number(other.fixed_items()?.len() as i128),
            },
            Repeat if i128::from(constant(1)?) <= LONGEST_LIST => {
                Value::List(vec![values[0].fixed_items()?; constant(1)?.max(0) as usize].concat())
            }
            Reversed => Value::List(values[0].fixed_items()?.into_iter().rev().collect()),
            Slice(written) => {
                let items = values[0].fixed_items()?;
                let Ok((start, count, step)) = slice_plan(
                    items.len(),
                    [
                        written[0].then_some(constant(1)?),
                        written[1].then_some(constant(2)?),
                        written[2].then_some(constant(3)?),
                    ],
                ) else {
                    return self.fault();
                };
                Value::List((0..count as Word).map(|index| items[(start + index * step) as usize].clone()).collect())
            }
            Index | Replace => return self.at_index(values[0].fixed_items()?, &values[1].term()?, values.get(2)),
            Sorted if *item == Type::Number => {
                let mut terms: Vec<Term> = values[0].fixed_items()?.iter().map(Value::term).collect::<Attempt<_>>()?;
                for at in (1..terms.len()).flat_map(|end| (1..=end).rev()) {
                    let (a, b) = (terms[at - 1].clone(), terms[at].clone());
                    terms[at - 1] = self.arithmetic(Arithmetic::Min, &a, &b, expr)?.term()?;
                    terms[at] = self.arithmetic(Arithmetic::Max, &a, &b, expr)?.term()?;
                }
                Value::List(terms.into_iter().map(Value::Number).collect())
            }
            _ => return not_covered(expr, NOT_LINEAR),
        })
    }

    /// The item at an index, or with a replacement the changed list.
    fn at_index(&mut self, mut items: Vec<Value>, index: &Term, replacement: Option<&Value>) -> Attempt<Value> {
        let length = items.len() as i128;
        let is_from_end = self.logic.is_negative(index)?;
        let place = self.logic.choose(&is_from_end, &index.plus(&length.into())?, index)?;
        self.must_be_natural(&place)?;
        self.must_be_natural(&Term::from(length - 1).minus(&place)?)?;
        let table: Option<Vec<i128>> = items.iter().map(|item| item.term().ok()?.as_constant()).collect();
        if let (Some(table), None, None) = (table, replacement, place.as_constant()) {
            return self.logic.look_up(&table, &place).map(Value::Number);
        }
        let mut found = super::values::NO_VALUE;
        for (at, item) in (0..).zip(&mut items) {
            let is_here = self.logic.equal(&place, &at.into())?;
            match (replacement, is_here.as_constant()) {
                (_, Some(false)) => {}
                (Some(new), Some(true)) => *item = new.clone(),
                (Some(new), None) => *item = self.merge(&is_here, new.clone(), item.clone())?,
                (None, _) => found = self.merge(&is_here, item.clone(), found)?,
            }
        }
        Ok(if replacement.is_some() { Value::List(items) } else { found })
    }

    fn domain(&mut self, op: DomainOp, values: &[Value], expr: &Expr) -> Attempt<Value> {
        let bag = match op {
            DomainOp::Range => Bag::Range(values[0].term()?, values.get(1).map(Value::term).transpose()?, 1),
            DomainOp::Stepped => match (values[0].term()?, values[1].term()?, values[2].term()?.as_constant()) {
                (low, stop, Some(step @ 1..)) => Bag::Range(low, Some(stop.minus(&1.into())?), step),
                // A bag has no order, so a falling range is its numbers from the lowest up.
                (start, stop, Some(step @ ..=-1)) => {
                    let steps = self.logic.quotient(&start.minus(&stop)?.minus(&1.into())?, -step)?;
                    let rising = Bag::Range(start.plus_times(&steps, step)?, Some(start), -step).into_value();
                    Bag::Union(rising, Value::List(Vec::new()))
                }
                _ => return not_covered(expr, NOT_LINEAR),
            },
            DomainOp::Lists => {
                let length = |value: &Value| {
                    value.term().ok()?.as_constant().filter(|length| (0..=LONGEST_LIST).contains(length))
                };
                match values[1]
                    .items()
                    .and_then(|lengths| lengths.iter().map(|each| Some(length(each)? as usize)).collect())
                {
                    Some(lengths) => Bag::Lists(values[0].clone(), lengths),
                    None => {
                        return not_covered(
                            expr,
                            "has lists of any length, and proofs need a fixed number of variables",
                        );
                    }
                }
            }
            _ => return not_covered(expr, "is not made of a fixed number of numbers"),
        };
        Ok(bag.into_value())
    }
}
