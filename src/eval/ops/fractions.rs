//! Exact fractions.

use super::numbers::{division_by_zero, gcd};
use crate::base::width::narrow;
use crate::base::{Fallible, fault, overflow};
use crate::typing::{Arithmetic, FractionOp};
use crate::value::{Store, Word};

pub fn apply(op: FractionOp, operands: &[Word], store: &mut Store) -> Fallible<Word> {
    let parts = |index: usize| [0, 1].map(|part| i128::from(store.items(operands[index])[part]));
    let [numerator, denominator] = match op {
        FractionOp::FromNumber => [operands[0].into(), 1],
        FractionOp::Abs => parts(0).map(i128::abs),
        FractionOp::Exact(operator) => {
            let ([a, b], [c, d]) = (parts(0), parts(1));
            use Arithmetic::*;
            match operator {
                Add => [a * d + c * b, b * d],
                Subtract => [a * d - c * b, b * d],
                Multiply => [a * c, b * d],
                Divide => [a * d * c.signum(), b * c.abs()],
                Or | Xor | And | Remainder | Power | ShiftLeft | ShiftRight | Min | Max | Gcd
                | Lcm | Bit | Valuation | NimProduct => {
                    unreachable!("typing allows only the four rules on fractions")
                }
            }
        }
        FractionOp::Floor | FractionOp::Ceil | FractionOp::Whole => {
            let [a, b] = parts(0);
            if op == FractionOp::Whole && b != 1 {
                return fault(
                    format!("{a}/{b} is not a whole number"),
                    "write `//` to round down",
                );
            }
            return Ok(narrow(
                a.div_euclid(b) + i128::from(op == FractionOp::Ceil && b != 1),
            ));
        }
    };
    if denominator == 0 {
        return division_by_zero();
    }
    let common = gcd(numerator.unsigned_abs(), denominator.unsigned_abs()) as i128;
    match [numerator, denominator].map(|part| Word::try_from(part / common)) {
        [Ok(numerator), Ok(denominator)] => store.list([numerator, denominator]),
        _ => overflow(),
    }
}
