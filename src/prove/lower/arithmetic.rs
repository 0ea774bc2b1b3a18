//! Arithmetic on numbers, fractions and exponents.
//!
//! Division rounds down and a remainder has its divisor's sign, as in the evaluator. There is a gap wherever that
//! fails: at a divisor of 0, a negative exponent, a negative operand of a bit operation, and the valuation of 0. An
//! exponent k is kept as a power of two and an offset, which loses nothing. A remainder, a product or a quotient of
//! two variables is left to `unknowns.rs`. Whatever else automata cannot do is refused.

use super::lowerer::Lowerer;
use super::scope::{Meaning, Unknown};
use super::symbolic::{Collection, Exponent, Symbolic};
use crate::base::width::narrow;
use crate::prove::formula::{Formula, Predicate, Term};
use crate::prove::obstacle::{Attempt, Forgotten, Obstacle, Unsupported, unsupported};
use crate::typing::{Arithmetic, FractionOp, Measure};

/// Of a constant shift, or a constant exponent of two.
pub const LARGEST_SHIFT: i128 = 100;
/// Of an exponent, or a count of ones.
const LARGEST_DIGIT_MODULUS: i128 = 64;

/// A number or a fraction, as a numerator over a positive constant.
pub fn ratio(value: &Symbolic) -> Attempt<(Term, i128)> {
    if let Symbolic::Fraction(above, below) = value {
        Ok((above.clone(), *below))
    } else {
        Ok((value.term()?, 1))
    }
}

fn product(one: i128, other: i128) -> Attempt<i128> {
    (&Term::from(one) * other)
        .as_constant()
        .ok_or(Obstacle::TooLarge("its constants are too large"))
}

/// The residue, shifted by `offset`, for which a predicate holds.
fn residue_by(
    modulus: i128,
    offset: i128,
    number: &Term,
    has_residue: fn(u32, u32) -> Predicate,
) -> Symbolic {
    let gives = |result: &Term, residue: i128| {
        has_residue(narrow(modulus), narrow(residue))
            .of(&[number])
            .and(&result.equals((residue + offset).rem_euclid(modulus)))
    };
    Symbolic::Number(Term::such_that(|result| {
        Formula::any((0..modulus).map(|residue| gives(result, residue)))
    }))
}

impl Exponent {
    pub fn plus(&self, constant: i128) -> Attempt<Exponent> {
        let offset = Some(self.offset + constant).filter(|offset| offset.abs() <= LARGEST_SHIFT);
        offset.map_or(unsupported(Unsupported::Exponent), |offset| {
            Ok(Exponent {
                power: self.power.clone(),
                offset,
            })
        })
    }

    pub fn of_constant(constant: i128) -> Attempt<Exponent> {
        Exponent {
            power: 1.into(),
            offset: 0,
        }
        .plus(constant)
    }

    /// Two to this exponent, rounded down.
    fn of_two(&self) -> Term {
        if self.offset < 0 {
            self.power.quotient(1 << -self.offset)
        } else {
            &self.power * (1 << self.offset)
        }
    }
}

impl Lowerer<'_, '_> {
    pub fn arithmetic(
        &mut self,
        operator: Arithmetic,
        left: &Symbolic,
        right: &Symbolic,
    ) -> Attempt<Symbolic> {
        use Arithmetic::*;
        Ok(
            match (
                operator,
                left,
                right,
                left.as_constant(),
                right.as_constant(),
            ) {
                (Add, Symbolic::Exponent(exponent), _, _, Some(constant))
                | (Add, _, Symbolic::Exponent(exponent), Some(constant), _) => {
                    Symbolic::Exponent(exponent.plus(constant)?)
                }
                (Subtract, Symbolic::Exponent(exponent), _, _, Some(constant)) => {
                    Symbolic::Exponent(exponent.plus(-constant)?)
                }
                (
                    Remainder,
                    Symbolic::Exponent(exponent),
                    _,
                    _,
                    Some(modulus @ 1..=LARGEST_DIGIT_MODULUS),
                ) => residue_by(
                    modulus,
                    exponent.offset,
                    &exponent.power,
                    |modulus, residue| Predicate::ExponentModulo { modulus, residue },
                ),
                (
                    Remainder,
                    Symbolic::Ones(number),
                    _,
                    _,
                    Some(modulus @ 1..=LARGEST_DIGIT_MODULUS),
                ) => residue_by(modulus, 0, number, |modulus, residue| {
                    Predicate::OnesModulo { modulus, residue }
                }),
                (And, Symbolic::Ones(_), _, _, Some(1)) => {
                    self.arithmetic(Remainder, left, &Symbolic::number(2))?
                }
                (Power, _, _, Some(2), _) => Symbolic::Number(self.power_of_two(right)?),
                (ShiftLeft, _, _, Some(factor @ 0..), _) => {
                    Symbolic::Number(&self.power_of_two(right)? * factor)
                }
                (ShiftRight, _, _, _, None) => {
                    let number = left.term()?;
                    let place = self.power_of_two(right)?;
                    self.must_be_natural(&number);
                    Symbolic::Number(self.quotient_by_variable(&number, &place)?)
                }
                (Bit, ..) => {
                    let number = left.term()?;
                    let place = self.power_of_two(right)?;
                    self.must_be_natural(&number);
                    Symbolic::Number(Term::indicator(
                        &Term::by(Predicate::And, &[&number, &place]).at_least(1),
                    ))
                }
                (Valuation, _, _, _, Some(2)) => {
                    let number = left.term()?;
                    self.gap_where(&number.equals(0));
                    Symbolic::Exponent(Exponent {
                        power: Term::by(Predicate::LowBit, &[&number.abs()]),
                        offset: 0,
                    })
                }
                _ => return self.on_terms(operator, &left.term()?, &right.term()?),
            },
        )
    }

    fn on_terms(&mut self, operator: Arithmetic, a: &Term, b: &Term) -> Attempt<Symbolic> {
        use Arithmetic::*;
        if matches!(operator, Or | Xor | And | ShiftLeft | ShiftRight) {
            self.must_be_natural(a);
            self.must_be_natural(b);
        }
        Ok(Symbolic::Number(
            match (operator, a.as_constant(), b.as_constant()) {
                (Add, ..) => a + b,
                (Subtract, ..) => a - b,
                (Multiply, _, Some(factor)) => a * factor,
                (Multiply, Some(factor), _) => b * factor,
                (Multiply, ..) => self.product_of_variables(a, b)?,
                (Divide | Remainder, _, Some(0))
                | (Power | ShiftLeft | ShiftRight, _, Some(..0)) => return self.gap(),
                (Divide, _, Some(divisor)) => (a * divisor.signum()).quotient(divisor.abs()),
                (Divide, ..) => self.quotient_by_variable(a, b)?,
                (Remainder, _, Some(divisor)) => {
                    &(a * divisor.signum()).remainder(divisor.abs()) * divisor.signum()
                }
                (Remainder, ..) => self.remainder_by_variable(a, b)?,
                (Power, _, Some(0)) => 1.into(),
                (Power, _, Some(1)) => a.clone(),
                (Power, _, Some(2)) => self.product_of_variables(a, a)?,
                (Power, _, Some(_)) => return unsupported(Unsupported::Product),
                (Or, ..) => Term::by(Predicate::Or, &[a, b]),
                (Xor, ..) => a.xor(b),
                (And, ..) => Term::by(Predicate::And, &[a, b]),
                (ShiftLeft, _, Some(places @ 0..LARGEST_SHIFT)) => a * (1 << places),
                (ShiftRight, _, Some(places @ 0..LARGEST_SHIFT)) => a.quotient(1 << places),
                (Min, ..) => a.lesser(b),
                (Max, ..) => a.greater(b),
                _ => return unsupported(Unsupported::Function),
            },
        ))
    }

    fn power_of_two(&mut self, exponent: &Symbolic) -> Attempt<Term> {
        let exponent = match (exponent, exponent.as_constant()) {
            (Symbolic::Exponent(exponent), _) => exponent.clone(),
            (_, Some(constant)) => Exponent::of_constant(constant)?,
            // With its law, a value may turn out to be an exponent.
            _ if !self.findings.wanted.is_empty() && self.is_unanswered(exponent) => {
                return self.gap()?.term();
            }
            _ => {
                // The next lowering stores the variables of these ranges as powers.
                let workspace = &mut *self.workspace;
                let places = exponent
                    .term()?
                    .atoms
                    .into_keys()
                    .filter_map(|var| workspace.range_of.get(&var).cloned());
                workspace.exponent_ranges.extend(places.collect::<Vec<_>>());
                return unsupported(Unsupported::Exponent);
            }
        };
        let power = exponent.of_two();
        if exponent.offset < 0 {
            self.gap_where(&power.equals(0));
        }
        Ok(power)
    }

    fn is_unanswered(&self, value: &Symbolic) -> bool {
        let Symbolic::Number(term) = value else {
            return false;
        };
        let is_in_it = |unknown: &Unknown| {
            matches!(unknown.meaning, Meaning::Answer(_))
                && term.atoms.contains_key(&unknown.vars[0])
        };
        self.scope.unknowns().iter().any(is_in_it)
    }

    pub fn measure(&mut self, measure: Measure, number: &Term) -> Attempt<Symbolic> {
        if matches!(
            measure,
            Measure::TopBit | Measure::LowBit | Measure::BitLength | Measure::Popcount
        ) {
            self.must_be_natural(number);
        }
        Ok(match measure {
            Measure::Abs => Symbolic::Number(number.abs()),
            Measure::TopBit => Symbolic::Number(Term::by(Predicate::TopBit, &[number])),
            Measure::LowBit => Symbolic::Number(Term::by(Predicate::LowBit, &[number])),
            Measure::BitLength => Symbolic::Exponent(Exponent {
                power: Term::by(Predicate::TopBit, &[&(&(number * 2) + 1)]),
                offset: 0,
            }),
            Measure::Popcount => Symbolic::Ones(number.clone()),
            Measure::FloorPhi => Symbolic::Number(number.floor_phi()),
            Measure::IsFibonacci => Symbolic::truth(
                number
                    .equals(0)
                    .or(&Predicate::ZeckendorfTerm.of(&[number, number])),
            ),
            Measure::Isqrt | Measure::Fib | Measure::IsPrime | Measure::IsSquare => {
                return unsupported(Unsupported::Function);
            }
        })
    }

    pub fn divisors(&mut self, number: Term) -> Symbolic {
        self.gap_where(&number.at_most(0));
        self.forget(Forgotten::Remainder);
        Collection::Divisors(number).into()
    }

    pub fn zeckendorf(&mut self, number: Term) -> Symbolic {
        self.must_be_natural(&number);
        Collection::ZeckendorfTerms(number).into()
    }

    pub fn fraction(&mut self, op: FractionOp, operands: &[Symbolic]) -> Attempt<Symbolic> {
        let (a, b) = ratio(&operands[0])?;
        Ok(match op {
            FractionOp::FromNumber => Symbolic::Fraction(a, b),
            FractionOp::Abs => Symbolic::Fraction(a.abs(), b),
            FractionOp::Floor => Symbolic::Number(a.quotient(b)),
            FractionOp::Ceil => Symbolic::Number((&a + (b - 1)).quotient(b)),
            FractionOp::Whole => {
                self.gap_where(&!a.remainder(b).equals(0));
                Symbolic::Number(a.quotient(b))
            }
            FractionOp::Exact(operator) => {
                let (c, d) = ratio(&operands[1])?;
                match (operator, a.as_constant(), c.as_constant()) {
                    (Arithmetic::Add, ..) => Symbolic::Fraction(&(&a * d) + &c * b, product(b, d)?),
                    (Arithmetic::Subtract, ..) => {
                        Symbolic::Fraction(&(&a * d) - &c * b, product(b, d)?)
                    }
                    (Arithmetic::Multiply, _, Some(c)) => {
                        Symbolic::Fraction(&a * c, product(b, d)?)
                    }
                    (Arithmetic::Multiply, Some(a), _) => {
                        Symbolic::Fraction(&c * a, product(b, d)?)
                    }
                    (Arithmetic::Multiply, ..) => return unsupported(Unsupported::Product),
                    (Arithmetic::Divide, _, Some(0)) => return self.gap(),
                    (Arithmetic::Divide, _, Some(c)) => {
                        Symbolic::Fraction(&a * (d * c.signum()), product(b, c.abs())?)
                    }
                    _ => return unsupported(Unsupported::Division),
                }
            }
        })
    }
}
