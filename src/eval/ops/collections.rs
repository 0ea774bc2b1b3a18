//! Operations on lists, sets and strings.

use std::cmp::Ordering;

use super::numbers::{fibonacci_numbers, is_prime, natural};
use super::strings;
use crate::base::width::narrow;
use crate::base::{Fallible, cost, fault};
use crate::solve::OctalCode;
use crate::typing::{Arithmetic, CollectionOp};
use crate::value::{Store, Type, Word};

/// Where an index points. A negative one counts from the end.
#[inline(always)]
pub fn place(list: Word, index: Word) -> Fallible<usize> {
    place_among(Store::len(list), index)
}

#[inline(always)]
pub fn place_among(length: usize, index: Word) -> Fallible<usize> {
    let length = length as Word;
    let place = if index < 0 { index + length } else { index };
    if (0..length).contains(&place) {
        Ok(narrow(place))
    } else {
        outside(length, index)
    }
}

#[cold]
fn outside(length: Word, index: Word) -> Fallible<usize> {
    fault(
        format!("index {index} is outside a list of length {length}"),
        "indices count from 0; `indices(xs)` lists them",
    )
}

/// The first index, the count and the step of Python's slice.
pub fn slice_plan(
    length: usize,
    [start, stop, step]: [Option<Word>; 3],
) -> Fallible<(Word, usize, Word)> {
    let length = length as Word;
    let step = step.unwrap_or(1);
    if step == 0 {
        return fault(
            "a slice cannot have step 0",
            "use a positive or a negative step",
        );
    }
    let (first, end) = if step > 0 {
        (0, length)
    } else {
        (length - 1, -1)
    };
    let resolve = |bound: Option<Word>, default: Word| match bound {
        None => default,
        Some(bound) => {
            (if bound < 0 { bound + length } else { bound }).clamp(first.min(end), first.max(end))
        }
    };
    let start = resolve(start, first);
    let stop = resolve(stop, end);
    let distance = ((stop - start) * step.signum()).max(0) as u64;
    Ok((start, narrow(distance.div_ceil(step.unsigned_abs())), step))
}

/// `item` is the item type of the first operand.
pub fn apply(
    op: CollectionOp,
    operands: &[Word],
    item: &Type,
    store: &mut Store,
) -> Fallible<Word> {
    use CollectionOp::*;
    let first = operands[0];
    let mark = store.stage_mark();
    match op {
        Literal | Index | Replace | Len => unreachable!("the compiler inlines these"),
        Concatenate => store.concatenate(first, operands[1]),
        ToSet | ToSetExactly | Sorted => {
            store.stage_items(first)?;
            store.sort_staged(mark, item, op != Sorted)?;
            if op == Sorted {
                store.sort_chain_of_sets(mark, item);
            }
            if op == ToSetExactly && store.staged(mark).len() < Store::len(first) {
                return fault(
                    "a set is needed here, and this list repeats an item",
                    "write `set(…)` to drop the repeats",
                );
            }
            store.finish_list(mark)
        }
        Repeat => {
            let length =
                Store::check_length(Store::len(first) as u128 * operands[1].max(0) as u128)?;
            (0..length / Store::len(first).max(1)).try_for_each(|_| store.stage_items(first))?;
            store.finish_list(mark)
        }
        Slice(written) => slice(first, slice_bounds(written, operands), store),
        Reversed => slice(first, [None, None, Some(-1)], store),
        SetAlgebra(operator) => merge(operator, first, operands[1], item, store),
        Subset => Ok((Store::len(merge(
            Arithmetic::Subtract,
            first,
            operands[1],
            item,
            store,
        )?) == 0)
            .into()),
        Components => components(first, operands[1], item, store),
        Digits if operands[1] == 10 && first >= 0 => decimal_digits(first, store),
        Chars => {
            for c in store.text(first).clone().chars() {
                let single = store.intern_text(c.encode_utf8(&mut [0; 4]))?;
                store.stage(single)?;
            }
            store.finish_list(mark)
        }
        Join => {
            let pieces = || store.items(first).iter().map(|&piece| &**store.text(piece));
            Store::check_length(pieces().map(|piece| piece.len() as u128).sum())?;
            let joined: String = pieces().collect();
            store.intern_text(&joined)
        }
        Substring => Ok(strings::contains(operands[1], first, store)?.into()),
        Binary => store.intern_text(&format!("{:b}", natural("`binary`", first)?)),
        CodeDigits => store.list(
            OctalCode::parse(store.text(first))?
                .digits
                .into_iter()
                .map(Word::from),
        ),
        StandardCode => {
            store.meter.spend(cost::PARSE_CODE)?;
            store.intern_text(&OctalCode::parse(store.text(first))?.to_string())
        }
        Digits => number_list(first, store, |n, _| digits(n, operands[1])),
        Zeckendorf => number_list(first, store, |n, _| Ok(zeckendorf(n))),
        PrimeFactors => number_list(first, store, prime_factors),
        Divisors => number_list(first, store, |n, store| {
            Ok(divisors(&prime_factors(n, store)?))
        }),
    }
}

/// The start, the stop and the step, as far as they are written, from the operands of a slice.
pub fn slice_bounds(written: [bool; 3], operands: &[Word]) -> [Option<Word>; 3] {
    std::array::from_fn(|place| written[place].then_some(operands[1 + place]))
}

fn slice(list: Word, bounds: [Option<Word>; 3], store: &mut Store) -> Fallible<Word> {
    let (start, count, step) = slice_plan(Store::len(list), bounds)?;
    if step == 1 {
        return Ok(Store::part(list, narrow(start), count));
    }
    let mark = store.stage_mark();
    for index in 0..count as Word {
        let place: usize = narrow(start + index * step);
        store.stage(store.items(list)[place])?;
    }
    store.finish_list(mark)
}

fn merge(
    operator: Arithmetic,
    left: Word,
    right: Word,
    item: &Type,
    store: &mut Store,
) -> Fallible<Word> {
    use Arithmetic::*;
    let mark = store.stage_mark();
    store.meter.spend(
        (Store::len(left) + Store::len(right)) as u64
            * if item.is_scalar() {
                cost::MERGE_SCALAR
            } else {
                cost::MERGE_COLLECTION
            },
    )?;
    let (mut at_left, mut at_right) = (0, 0);
    loop {
        let (order, member) = match (
            store.items(left).get(at_left),
            store.items(right).get(at_right),
        ) {
            (None, None) => return store.finish_list(mark),
            (Some(&a), None) => (Ordering::Less, a),
            (None, Some(&b)) => (Ordering::Greater, b),
            (Some(&a), Some(&b)) => {
                let order = if *item == Type::Number {
                    a.cmp(&b)
                } else {
                    store.compare(a, b, item)
                };
                (order, if order.is_le() { a } else { b })
            }
        };
        at_left += usize::from(order.is_le());
        at_right += usize::from(order.is_ge());
        let is_kept = match operator {
            And => order.is_eq(),
            Xor => order.is_ne(),
            Subtract => order.is_lt(),
            Or => true,
            Add | Multiply | Divide | Remainder | Power | ShiftLeft | ShiftRight | Min | Max
            | Gcd | Lcm | Bit | Valuation | NimProduct => {
                unreachable!("typing allows no other operator on sets")
            }
        };
        if is_kept {
            store.stage(member)?;
        }
    }
}

/// The connected parts, in the order of their least vertices. An edge that leaves `vertices` joins nothing.
fn components(vertices: Word, edges: Word, vertex: &Type, store: &mut Store) -> Fallible<Word> {
    store
        .meter
        .spend(cost::COMPONENT_STEP * (Store::len(vertices) + 2 * Store::len(edges)) as u64)?;
    // Each vertex points to a lesser one of its part, and the least to itself.
    let mut lesser: Vec<usize> = (0..Store::len(vertices)).collect();
    let least = |lesser: &mut [usize], mut at: usize| {
        while lesser[at] != at {
            lesser[at] = lesser[lesser[at]];
            at = lesser[at];
        }
        at
    };
    let place = |end: Word| {
        store
            .items(vertices)
            .binary_search_by(|&each| store.compare(each, end, vertex))
            .ok()
    };
    for &edge in store.items(edges) {
        let (&[from, to] | &[from @ to]) = store.items(edge) else {
            return fault(
                format!("an edge has {} ends", Store::len(edge)),
                "write each edge as `[a, b]`",
            );
        };
        if let Some((from, to)) = place(from).zip(place(to)) {
            let from = least(&mut lesser, from);
            let to = least(&mut lesser, to);
            lesser[from.max(to)] = from.min(to);
        }
    }
    let mut members: Vec<(usize, Word)> = (0..)
        .zip(store.items(vertices))
        .map(|(at, &member)| (least(&mut lesser, at), member))
        .collect();
    members.sort_by_key(|&(part, _)| part);
    let parts = members
        .chunk_by(|one, next| one.0 == next.0)
        .map(|part| store.list(part.iter().map(|member| member.1)));
    let parts: Vec<Word> = parts.collect::<Fallible<_>>()?;
    store.list(parts)
}

/// The commonest base, where division is by a constant and so much quicker.
fn decimal_digits(number: Word, store: &mut Store) -> Fallible<Word> {
    const MOST_DIGITS: usize = 19;
    let mut digits = [0; MOST_DIGITS];
    let mut first = MOST_DIGITS;
    let mut rest = number as u64;
    while rest > 0 || first == MOST_DIGITS {
        first -= 1;
        (digits[first], rest) = ((rest % 10) as Word, rest / 10);
    }
    store.list(digits[first..].iter().copied())
}

/// The list that `make` gives for a natural number.
fn number_list(
    number: Word,
    store: &mut Store,
    make: impl FnOnce(Word, &mut Store) -> Fallible<Vec<Word>>,
) -> Fallible<Word> {
    natural("this function", number)?;
    let numbers = make(number, store)?;
    store
        .meter
        .spend(cost::NUMBER_LIST + cost::PER_LISTED_NUMBER * numbers.len() as u64)?;
    store.list(numbers)
}

fn digits(number: Word, base: Word) -> Fallible<Vec<Word>> {
    if base < 2 {
        return fault(
            format!("there is no base {base}"),
            "use a base of 2 or more",
        );
    }
    let quotients = std::iter::successors(Some(number), |rest| {
        Some(rest / base).filter(|&rest| rest > 0)
    });
    let mut digits: Vec<Word> = quotients.map(|quotient| quotient % base).collect();
    digits.reverse();
    Ok(digits)
}

fn zeckendorf(mut rest: Word) -> Vec<Word> {
    let mut terms: Vec<Word> = fibonacci_numbers()
        .skip(2)
        .take_while(|&term| term <= rest)
        .collect();
    terms.reverse();
    terms.retain(|&term| (term <= rest).then(|| rest -= term).is_some());
    terms.reverse();
    terms
}

fn prime_factors(mut rest: Word, store: &mut Store) -> Fallible<Vec<Word>> {
    if rest == 0 {
        return fault("every number divides 0", "use a number of 1 or more");
    }
    let (mut factors, mut factor) = (Vec::new(), 2);
    while rest > 1 {
        store.meter.spend(cost::PRIME_FACTOR)?;
        if is_prime(rest as u64) {
            factor = rest;
        }
        while rest % factor != 0 {
            store.meter.spend(cost::TRIAL_DIVISION)?;
            factor += 1 + factor % 2;
        }
        factors.push(factor);
        rest /= factor;
    }
    Ok(factors)
}

fn divisors(factors: &[Word]) -> Vec<Word> {
    let mut divisors = vec![1];
    for run in factors.chunk_by(|a, b| a == b) {
        divisors = (0..=narrow::<u32>(run.len()))
            .flat_map(|power| {
                divisors
                    .iter()
                    .map(move |divisor| divisor * run[0].pow(power))
            })
            .collect();
    }
    divisors.sort_unstable();
    divisors
}
