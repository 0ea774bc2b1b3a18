//! Exact arithmetic on 64-bit numbers.

use crate::base::width::{narrow, saturated};
use crate::base::{Fallible, cost, fault, overflow};
use crate::typing::{Arithmetic, Comparison, Measure};
use crate::value::Word;

#[inline(always)]
fn exact(result: Option<Word>) -> Fallible<Word> {
    result.map_or_else(overflow, Ok)
}

#[cold]
fn negative<T>(what: &str, value: Word) -> Fallible<T> {
    fault(
        format!("{what} is not defined for the negative number {value}"),
        "add a premise or a guard that keeps it at 0 or more",
    )
}

#[inline(always)]
pub fn natural(what: &str, value: Word) -> Fallible<u64> {
    u64::try_from(value).or_else(|_| negative(what, value))
}

pub fn division_by_zero<T>() -> Fallible<T> {
    fault(
        "division by zero",
        "add a premise or a guard that keeps the divisor from 0",
    )
}

#[inline(always)]
pub fn compare(comparison: Comparison, a: Word, b: Word) -> bool {
    match comparison {
        Comparison::Equal | Comparison::In => a == b,
        Comparison::NotEqual | Comparison::NotIn => a != b,
        Comparison::Less => a < b,
        Comparison::LessOrEqual => a <= b,
        Comparison::Greater => a > b,
        Comparison::GreaterOrEqual => a >= b,
    }
}

#[inline(always)]
pub fn arithmetic(operator: Arithmetic, a: Word, b: Word) -> Fallible<Word> {
    use Arithmetic::*;
    match operator {
        Add => exact(a.checked_add(b)),
        Subtract => exact(a.checked_sub(b)),
        Multiply => exact(a.checked_mul(b)),
        Divide | Remainder if b == 0 => division_by_zero(),
        Divide => exact(a.checked_div(b))
            .map(|quotient| quotient - Word::from(a % b != 0 && (a < 0) != (b < 0))),
        Remainder => Ok(a.wrapping_rem(b)).map(|rest| {
            if rest != 0 && (rest < 0) != (b < 0) {
                rest + b
            } else {
                rest
            }
        }),
        Or | Xor | And | ShiftLeft | ShiftRight | Bit | NimProduct if (a | b) < 0 => {
            negative("a bit operation", a.min(b))
        }
        Or => Ok(a | b),
        Xor => Ok(a ^ b),
        And => Ok(a & b),
        ShiftLeft if a == 0 => Ok(0),
        ShiftLeft => exact((b < a.leading_zeros().into()).then(|| a << b)),
        ShiftRight => Ok(a >> b.min(63)),
        Bit => Ok(a >> b.min(63) & 1),
        Min => Ok(a.min(b)),
        Max => Ok(a.max(b)),
        Power => power(a, b),
        Gcd => exact(
            gcd(a.unsigned_abs().into(), b.unsigned_abs().into())
                .try_into()
                .ok(),
        ),
        Lcm => lcm(a, b),
        Valuation => valuation(a, b),
        NimProduct => exact(nim_product(a as u64, b as u64, 64).try_into().ok()),
    }
}

pub fn arithmetic_work(operator: Arithmetic) -> u64 {
    use Arithmetic::*;
    match operator {
        NimProduct => cost::NIM_PRODUCT,
        Gcd | Lcm => cost::GCD,
        Power | Valuation => cost::POWER,
        Divide | Remainder => cost::DIVISION,
        Add | Subtract | Multiply | Or | Xor | And | ShiftLeft | ShiftRight | Min | Max | Bit => {
            cost::SIMPLE_ARITHMETIC
        }
    }
}

pub fn measure_work(measure: Measure) -> u64 {
    match measure {
        Measure::IsPrime => cost::PRIME_TEST,
        Measure::Fib | Measure::IsFibonacci | Measure::FloorPhi => cost::FIBONACCI,
        Measure::Isqrt | Measure::IsSquare => cost::SQUARE_ROOT,
        Measure::Abs
        | Measure::BitLength
        | Measure::Popcount
        | Measure::TopBit
        | Measure::LowBit => cost::BIT_FUNCTION,
    }
}

fn power(base: Word, exponent: Word) -> Fallible<Word> {
    let Ok(exponent) = u64::try_from(exponent) else {
        return fault(
            format!("the exponent {exponent} is negative"),
            "write `1 / b**k` for a fraction, or add a premise",
        );
    };
    // Past 64 only the parity matters: the base is 0, 1 or -1, or the result overflows.
    exact(base.checked_pow(narrow(exponent.min(64 + exponent % 2))))
}

pub fn gcd(a: u128, b: u128) -> u128 {
    match (u64::try_from(a), u64::try_from(b)) {
        (_, Ok(0)) => a,
        (Ok(a), Ok(b)) => gcd(b.into(), (a % b).into()),
        _ => gcd(b, a % b),
    }
}

fn lcm(a: Word, b: Word) -> Fallible<Word> {
    let a = u128::from(a.unsigned_abs());
    let b = u128::from(b.unsigned_abs());
    exact((a * b / gcd(a, b).max(1)).try_into().ok())
}

fn valuation(n: Word, base: Word) -> Fallible<Word> {
    if n == 0 || base < 2 {
        return fault(
            format!("valuation({n}, {base}) is not defined"),
            "it needs a number other than 0 and a base of 2 or more",
        );
    }
    Ok(
        std::iter::successors(Some(n), |rest| (rest % base == 0).then(|| rest / base)).count()
            as Word
            - 1,
    )
}

/// The product in the field of the nimbers of `bits` bits, from products of halves.
fn nim_product(a: u64, b: u64, bits: u32) -> u64 {
    if a < 2 || b < 2 {
        return a * b;
    }
    let half = bits / 2;
    let product = |a: u64, b: u64| nim_product(a, b, half);
    let (a_high, a_low) = (a >> half, a & ((1 << half) - 1));
    let (b_high, b_low) = (b >> half, b & ((1 << half) - 1));
    let lows = product(a_low, b_low);
    if a_high | b_high == 0 {
        return lows;
    }
    (product(a_high ^ a_low, b_high ^ b_low) ^ lows) << half
        ^ lows
        ^ product(product(a_high, b_high), 1 << (half - 1))
}

/// 0, 1, 1, 2, … as far as they fit.
pub fn fibonacci_numbers() -> impl Iterator<Item = Word> {
    std::iter::successors(Some((1, 0)), |&(before, last): &(Word, Word)| {
        Some((last, last.checked_add(before)?))
    })
    .map(|pair| pair.1)
}

#[inline]
pub fn measure(measure: Measure, n: Word) -> Fallible<Word> {
    use Measure::*;
    match measure {
        Abs => exact(n.checked_abs()),
        IsPrime => Ok((n > 1 && is_prime(n as u64)).into()),
        IsSquare => Ok((n >= 0 && n.isqrt().pow(2) == n).into()),
        IsFibonacci => Ok((fibonacci_numbers().find(|&term| term >= n) == Some(n)).into()),
        FloorPhi => floor_phi(n),
        _ if n < 0 => negative("this function", n),
        Isqrt => Ok(n.isqrt()),
        BitLength => Ok((Word::BITS - n.leading_zeros()).into()),
        Popcount => Ok(n.count_ones().into()),
        TopBit => Ok(n.checked_ilog2().map_or(0, |bit| 1 << bit)),
        LowBit => Ok(n & -n),
        Fib => exact(fibonacci_numbers().nth(saturated(n as u64))),
    }
}

fn floor_phi(n: Word) -> Fallible<Word> {
    let size = u128::from(n.unsigned_abs());
    let floor = size
        .pow(2)
        .checked_mul(5)
        .and_then(|square| Word::try_from((size + square.isqrt()) / 2).ok());
    exact(floor.map(|floor| if n < 0 { -floor - 1 } else { floor }))
}

/// Miller and Rabin's test. These bases make it exact below 2^64.
pub fn is_prime(n: u64) -> bool {
    const BASES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    if let Some(&factor) = BASES.iter().find(|&&base| n.is_multiple_of(base)) {
        return n == factor;
    }
    let times = |a: u64, b: u64| narrow::<u64>(u128::from(a) * u128::from(b) % u128::from(n));
    let twos = (n - 1).trailing_zeros();
    let odd = (n - 1) >> (n - 1).trailing_zeros();
    let passes = |&base: &u64| {
        let start = (0..=odd.ilog2()).rev().fold(1, |power, bit| {
            times(
                times(power, power),
                if odd >> bit & 1 == 1 { base } else { 1 },
            )
        });
        start == 1
            || std::iter::successors(Some(start), |&x| Some(times(x, x)))
                .take(twos as usize)
                .any(|x| x == n - 1)
    };
    // The first three bases are enough below 25,326,001.
    n < 41 * 41
        || BASES[..if n < 25_326_001 { 3 } else { 12 }]
            .iter()
            .all(passes)
}
