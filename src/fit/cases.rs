//! Writes a choice by one number: exceptions first, and then by its residue.

use super::evidence::numeral;
use super::tidy;
use crate::typing::{Arithmetic, Expr};
use crate::value::{Type, Word};

/// With more different exceptions than this, the first values are written as a list.
const MOST_EXCEPTIONS: usize = 12;

/// Numbers in ascending order, each with the formula that serves there.
pub type Cases = Vec<(Word, Expr)>;

pub fn is_among(subject: &Expr, members: &[Word]) -> Expr {
    match members {
        [] => false.into(),
        [only] => subject.equals(numeral(*only)),
        _ => {
            let members: Vec<Expr> = members.iter().copied().map(numeral).collect();
            subject.is_in(Expr::set(members, Type::Number))
        }
    }
}

pub fn has_residue(subject: &Expr, modulus: Word, residues: &[Word]) -> Expr {
    let remainder = subject.with(Arithmetic::Remainder, modulus);
    let others: Vec<Word> = (0..modulus)
        .filter(|residue| residues.binary_search(residue).is_err())
        .collect();
    match others.len() {
        0 => true.into(),
        1 if modulus > 2 => is_among(&remainder, &others).opposite(),
        _ => is_among(&remainder, residues),
    }
}

/// `then if test else otherwise`, with `and` and `or` where they serve.
pub fn choice(test: &Expr, then: &Expr, otherwise: &Expr) -> Expr {
    match then.as_truth() {
        Some(false) => test.opposite().and(otherwise),
        _ => test.select(then, otherwise),
    }
}

/// Each formula once, with the numbers at which it serves.
fn grouped(cases: &[(Word, Expr)]) -> Vec<(&Expr, Vec<Word>)> {
    let mut groups: Vec<(&Expr, Vec<Word>)> = Vec::new();
    for (number, formula) in cases {
        match groups.iter_mut().find(|(own, _)| *own == formula) {
            Some((_, numbers)) => numbers.push(*number),
            None => groups.push((formula, vec![*number])),
        }
    }
    groups
}

/// The list of the values, if they are plain numbers and none is missing from `first` on.
fn listed(cases: &[(Word, Expr)], first: Word) -> Option<Expr> {
    let is_plain = |(place, (number, value)): (Word, &(Word, Expr))| {
        place == *number && value.ty == Type::Number && value.constant().is_some()
    };
    let values = cases.iter().map(|(_, value)| value.clone());
    let is_list = (first..).zip(cases).all(is_plain);
    is_list.then(|| Expr::list(Vec::from_iter(values), Type::Number))
}

/// There must be a case. A residue that has none gets no mention.
pub fn by_residue(subject: &Expr, modulus: Word, cases: &[(Word, Expr)]) -> Expr {
    let remainder = subject.with(Arithmetic::Remainder, modulus);
    let mut groups = grouped(cases);
    if groups.len() > 1
        && cases
            .iter()
            .all(|(residue, value)| *value == Expr::from(*residue))
        && cases[0].1.ty == Type::Number
    {
        return remainder;
    } else if groups.len() > 2
        && cases.len() as Word == modulus
        && let Some(list) = listed(cases, 0)
    {
        return list.item(remainder);
    }
    // A condition says where it holds.
    groups.sort_by_key(|(formula, _)| formula.as_truth() == Some(false));
    let (last, _) = groups.pop().expect("there is a case");
    let before = |later: Expr, (formula, residues): &(&Expr, Vec<Word>)| {
        choice(&has_residue(subject, modulus, residues), formula, &later)
    };
    groups.iter().rfold(last.clone(), before)
}

/// `early` has a case for each number that comes before the rule holds. Those that the rule gets right are left out.
pub fn with_exceptions(
    subject: &Expr,
    early: &[(Word, Expr)],
    is_regular: impl Fn(Word, &Expr) -> bool,
    rule: Expr,
) -> Expr {
    const SHORTEST_RUN: usize = 3;
    let is_exception = |(number, formula): &&(Word, Expr)| !is_regular(*number, formula);
    let exceptions: Cases = early.iter().filter(is_exception).cloned().collect();
    let groups = grouped(&exceptions);
    if groups.len() > MOST_EXCEPTIONS
        && let Some(list) = listed(early, early[0].0)
    {
        let place = tidy(&subject.minus(early[0].0));
        let is_early = subject.is_below(early[early.len() - 1].0 + 1);
        return is_early.select(list.item(place), rule);
    }
    let before = |later: Expr, (formula, numbers): &(&Expr, Vec<Word>)| {
        let last = numbers[numbers.len() - 1];
        let is_first_run = numbers.len() >= SHORTEST_RUN && early[numbers.len() - 1].0 == last;
        let test = match is_first_run {
            true => subject.at_most(numeral(last)),
            false => is_among(subject, numbers),
        };
        choice(&test, formula, &later)
    };
    groups.iter().rfold(rule, before)
}
