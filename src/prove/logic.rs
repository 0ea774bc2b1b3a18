//! Integer terms and conditions on them, as automata.
//!
//! Variables are natural numbers, and terms are integers: subtraction is never cut off at 0. What is not linear,
//! such as `a xor b`, gets a derived variable, whose defining relation is joined in wherever it is used.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::automaton::{Automaton, Var};
use super::{Attempt, outside};
use crate::eval::Machine;
use crate::typing::Comparison;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Term {
    constant: i128,
    factors: BTreeMap<Var, i128>,
}

impl From<i128> for Term {
    fn from(constant: i128) -> Term {
        Term { constant, factors: BTreeMap::new() }
    }
}

impl From<Var> for Term {
    fn from(var: Var) -> Term {
        Term { constant: 0, factors: BTreeMap::from([(var, 1)]) }
    }
}

impl Term {
    pub fn as_constant(&self) -> Option<i128> {
        self.factors.is_empty().then_some(self.constant)
    }

    fn as_var(&self) -> Option<Var> {
        self.factors.keys().next().copied().filter(|&var| *self == var.into())
    }

    pub fn is_plainly_natural(&self) -> bool {
        self.constant >= 0 && self.factors.values().all(|&factor| factor > 0)
    }

    /// `self + other * times`
    pub fn plus_times(&self, other: &Term, times: i128) -> Attempt<Term> {
        let add = |own: i128, theirs: i128| {
            let sum = theirs.checked_mul(times).and_then(|product| product.checked_add(own));
            sum.filter(|sum| sum.unsigned_abs() < 1 << 120).map_or_else(|| outside("its constants are too large"), Ok)
        };
        let mut sum = Term { constant: add(self.constant, other.constant)?, factors: self.factors.clone() };
        for (&var, &factor) in &other.factors {
            sum.factors.insert(var, add(self.factors.get(&var).copied().unwrap_or(0), factor)?);
        }
        sum.factors.retain(|_, factor| *factor != 0);
        Ok(sum)
    }

    pub fn plus(&self, other: &Term) -> Attempt<Term> {
        self.plus_times(other, 1)
    }

    pub fn minus(&self, other: &Term) -> Attempt<Term> {
        self.plus_times(other, -1)
    }

    pub fn times(&self, factor: i128) -> Attempt<Term> {
        Term::default().plus_times(self, factor)
    }

    fn map(&self, change: impl Fn(i128) -> i128) -> Term {
        let factors = self.factors.iter().map(|(&var, &factor)| (var, change(factor))).filter(|entry| entry.1 != 0);
        Term { constant: change(self.constant), factors: factors.collect() }
    }
}

pub struct Logic {
    /// It evaluates constants, and holds the meter.
    pub machine: Machine,
    vars: u32,
    /// Each derived variable's relation to ordinary variables. It has at most one value for each of theirs.
    definitions: FxHashMap<Var, Automaton>,
}

impl Logic {
    pub fn new(machine: Machine) -> Logic {
        Logic { machine, vars: 0, definitions: FxHashMap::default() }
    }

    pub fn fresh(&mut self) -> Var {
        self.vars += 1;
        Var(self.vars)
    }

    pub fn and(&mut self, a: &Automaton, b: &Automaton) -> Attempt<Automaton> {
        a.product(b, |a, b| a && b, &mut self.machine.store.meter)
    }

    pub fn or(&mut self, a: &Automaton, b: &Automaton) -> Attempt<Automaton> {
        a.product(b, |a, b| a || b, &mut self.machine.store.meter)
    }

    pub fn iff(&mut self, a: &Automaton, b: &Automaton) -> Attempt<Automaton> {
        a.product(b, |a, b| a == b, &mut self.machine.store.meter)
    }

    pub fn select(&mut self, condition: &Automaton, then: &Automaton, otherwise: &Automaton) -> Attempt<Automaton> {
        let (then, otherwise) = (self.and(condition, then)?, self.and(&condition.not(), otherwise)?);
        self.or(&then, &otherwise)
    }

    /// "There are values of `vars` such that both hold."
    pub fn exists(&mut self, vars: &[Var], a: &Automaton, b: &Automaton) -> Attempt<Automaton> {
        let both = self.and(a, b)?;
        vars.iter().rev().try_fold(both, |set, &var| set.exists(var, &mut self.machine.store.meter))
    }

    fn build<S: Clone + Eq + std::hash::Hash>(
        &mut self,
        vars: &[Var],
        start: S,
        step: impl Fn(&S, usize) -> Option<S>,
        accepts: impl Fn(&S) -> bool,
    ) -> Attempt<Automaton> {
        let step = |state: &Option<S>, letter: usize| step(state.as_ref()?, letter);
        Automaton::build(
            vars,
            Some(start),
            step,
            |state| state.as_ref().is_some_and(&accepts),
            |_| 20,
            &mut self.machine.store.meter,
        )
    }

    fn without_derived(&mut self, mut set: Automaton) -> Attempt<Automaton> {
        while let Some((var, definition)) =
            set.tracks().iter().rev().find_map(|var| Some((*var, self.definitions.get(var)?.clone())))
        {
            set = self.exists(&[var], &set, &definition)?;
        }
        Ok(set)
    }

    /// `term == 0`, or `term <= 0`. The state is what the digits still to come must add up to, or stay within.
    fn linear(&mut self, term: &Term, is_equation: bool) -> Attempt<Automaton> {
        let (vars, factors): (Vec<Var>, Vec<i128>) = term.factors.iter().unzip();
        let step = |&bound: &i128, letter: usize| {
            let rest = factors
                .iter()
                .enumerate()
                .filter(|(place, _)| letter >> place & 1 == 1)
                .fold(bound, |rest, (_, factor)| rest - factor);
            (!is_equation || rest & 1 == 0).then_some(rest >> 1)
        };
        let set =
            self.build(&vars, -term.constant, step, |&bound| if is_equation { bound == 0 } else { bound >= 0 })?;
        self.without_derived(set)
    }

    pub fn compare(&mut self, comparison: Comparison, a: &Term, b: &Term) -> Attempt<Automaton> {
        match comparison {
            Comparison::Equal | Comparison::In => self.linear(&a.minus(b)?, true),
            Comparison::LessOrEqual => self.linear(&a.minus(b)?, false),
            Comparison::GreaterOrEqual => self.linear(&b.minus(a)?, false),
            Comparison::NotEqual | Comparison::NotIn => Ok(self.equal(a, b)?.not()),
            Comparison::Less => self.at_most(&a.plus(&1.into())?, b),
            Comparison::Greater => self.at_most(&b.plus(&1.into())?, a),
        }
    }

    pub fn equal(&mut self, a: &Term, b: &Term) -> Attempt<Automaton> {
        self.compare(Comparison::Equal, a, b)
    }

    pub fn at_most(&mut self, a: &Term, b: &Term) -> Attempt<Automaton> {
        self.compare(Comparison::LessOrEqual, a, b)
    }

    pub fn is_negative(&mut self, term: &Term) -> Attempt<Automaton> {
        if term.is_plainly_natural() { Ok(Automaton::constant(false)) } else { self.at_most(term, &(-1).into()) }
    }

    /// The relation with each of `formals` replaced by its term. It is false where a term is negative.
    pub fn substitute(&mut self, relation: &Automaton, formals: &[Var], terms: &[Term]) -> Attempt<Automaton> {
        let stand_ins: Vec<Var> = terms.iter().map(|term| term.as_var().unwrap_or_else(|| self.fresh())).collect();
        let rename = |var: Var| formals.iter().position(|&formal| formal == var).map_or(var, |place| stand_ins[place]);
        let mut set = relation.renamed(rename, &mut self.machine.store.meter)?;
        for (&stand_in, term) in stand_ins.iter().zip(terms).filter(|(_, term)| term.as_var().is_none()) {
            let binding = self.equal(&stand_in.into(), term)?;
            set = self.exists(&[stand_in], &set, &binding)?;
        }
        self.without_derived(set)
    }

    /// The number that `relation` singles out. Where there is none, conditions on it mean nothing, so the caller
    /// must record that as a fault.
    pub fn derive(&mut self, relation: impl FnOnce(&mut Logic, Var) -> Attempt<Automaton>) -> Attempt<Term> {
        let var = self.fresh();
        let definition = relation(self, var)?;
        self.definitions.insert(var, definition);
        Ok(var.into())
    }

    /// A function that a state machine checks digit by digit. The result's digit is the letter's lowest bit.
    fn digitwise<S: Clone + Eq + std::hash::Hash>(
        &mut self,
        operands: &[Term],
        start: S,
        step: impl Fn(&S, usize) -> Option<S>,
        accepts: impl Fn(&S) -> bool,
    ) -> Attempt<Term> {
        self.derive(|logic, result| {
            let vars: Vec<Var> = [result].into_iter().chain(operands.iter().map(|_| logic.fresh())).collect();
            let relation = logic.build(&vars, start, step, accepts)?;
            logic.substitute(&relation, &vars[1..], operands)
        })
    }

    pub fn bitwise(&mut self, a: &Term, b: &Term, connective: fn(usize, usize) -> usize) -> Attempt<Term> {
        let step = |_: &(), letter: usize| (letter & 1 == connective(letter >> 1 & 1, letter >> 2)).then_some(());
        self.digitwise(&[a.clone(), b.clone()], (), step, |_| true)
    }

    pub fn low_bit(&mut self, n: &Term) -> Attempt<Term> {
        let step = |&is_past: &bool, letter: usize| {
            ((letter & 1 == 1) == (!is_past && letter > 1)).then_some(is_past || letter > 1)
        };
        self.digitwise(std::slice::from_ref(n), false, step, |_| true)
    }

    /// The state says whether n has had a 1, and whether the result has.
    pub fn top_bit(&mut self, n: &Term) -> Attempt<Term> {
        let step = |&(has_one, is_past): &(bool, bool), letter: usize| match letter {
            0 => Some((has_one, is_past)),
            2 | 3 if !is_past => Some((true, letter == 3)),
            _ => None,
        };
        self.digitwise(std::slice::from_ref(n), (false, false), step, |&(has_one, is_past)| has_one == is_past)
    }

    /// `table[index]`. The state is what is left of the entries that still match both numbers.
    pub fn look_up(&mut self, table: &[i128], index: &Term) -> Attempt<Term> {
        let least = table.iter().min().copied().unwrap_or(0).min(0);
        self.machine.store.meter.spend(500 * table.len() as u64)?;
        let step = |entries: &Vec<Option<i128>>, letter: usize| {
            let matching =
                |entry: &Option<i128>| entry.filter(|value| (value & 1) as usize == letter & 1).map(|value| value >> 1);
            let rest: Vec<Option<i128>> = entries.iter().skip(letter >> 1).step_by(2).map(matching).collect();
            rest.iter().any(Option::is_some).then_some(rest)
        };
        let start = table.iter().map(|value| Some(value - least)).collect();
        self.digitwise(std::slice::from_ref(index), start, step, |entries| entries.first() == Some(&Some(0)))?
            .plus(&least.into())
    }

    /// `then` where the condition holds, and elsewhere `otherwise`.
    pub fn choose(&mut self, condition: &Automaton, then: &Term, otherwise: &Term) -> Attempt<Term> {
        if then == otherwise || condition.as_constant().is_some() {
            return Ok(if condition.is_empty() { otherwise } else { then }.clone());
        }
        let equals = |logic: &mut Logic, value: &Term| {
            let (then, otherwise) = (logic.equal(value, then)?, logic.equal(value, otherwise)?);
            logic.select(condition, &then, &otherwise)
        };
        let (then_sign, otherwise_sign) = (self.is_negative(then)?, self.is_negative(otherwise)?);
        let is_negative = self.select(condition, &then_sign, &otherwise_sign)?;
        self.signed(&is_negative, equals)
    }

    pub fn lesser(&mut self, a: &Term, b: &Term) -> Attempt<Term> {
        self.at_most(a, b).and_then(|is_first| self.choose(&is_first, a, b))
    }

    pub fn greater(&mut self, a: &Term, b: &Term) -> Attempt<Term> {
        self.at_most(b, a).and_then(|is_first| self.choose(&is_first, a, b))
    }

    /// The integer that `equals` singles out, as its positive part less its negative part.
    pub fn signed(
        &mut self,
        is_negative: &Automaton,
        equals: impl Fn(&mut Logic, &Term) -> Attempt<Automaton>,
    ) -> Attempt<Term> {
        let mut part = |applies: &Automaton, sign: i128| {
            self.derive(|logic, var| {
                let (size, zero) =
                    (equals(logic, &Term::from(var).times(sign)?)?, logic.equal(&var.into(), &0.into())?);
                logic.select(applies, &size, &zero)
            })
        };
        let positive = part(&is_negative.not(), 1)?;
        if is_negative.is_empty() { Ok(positive) } else { positive.minus(&part(is_negative, -1)?) }
    }

    /// The remainder for a positive divisor.
    pub fn remainder(&mut self, n: &Term, divisor: i128) -> Attempt<Term> {
        let reduced = n.map(|factor| factor.rem_euclid(divisor));
        if reduced.as_constant().is_some() {
            return Ok(reduced);
        } else if divisor.count_ones() == 1 {
            // A small negative factor would become a huge one, so it is taken off afterwards.
            let (added, taken) = (n.map(|factor| factor.max(0)), n.map(|factor| (-factor).max(0)));
            let mut masked = |term: &Term| self.bitwise(term, &(divisor - 1).into(), |a, b| a & b);
            if taken == Term::default() {
                return masked(&added);
            }
            let difference = masked(&added)?.plus(&divisor.into())?.minus(&masked(&taken)?)?;
            return masked(&difference);
        }
        self.derive(|logic, rest| {
            let quotient = logic.fresh();
            let is_exact = logic.equal(&reduced, &Term::from(rest).plus_times(&quotient.into(), divisor)?)?;
            let is_small = logic.at_most(&rest.into(), &(divisor - 1).into())?;
            logic.exists(&[quotient], &is_exact, &is_small)
        })
    }

    /// The floor of the quotient by a positive divisor. Whole multiples are split off, and the rest is natural.
    pub fn quotient(&mut self, n: &Term, divisor: i128) -> Attempt<Term> {
        let (whole, reduced) = (n.map(|factor| factor.div_euclid(divisor)), n.map(|factor| factor.rem_euclid(divisor)));
        if reduced.as_constant().is_some() {
            return Ok(whole);
        }
        let rest = self.derive(|logic, quotient| {
            let multiple = Term::from(quotient).times(divisor)?;
            let (above, below) =
                (logic.at_most(&multiple, &reduced)?, logic.at_most(&reduced, &multiple.plus(&(divisor - 1).into())?)?);
            logic.and(&above, &below)
        });
        whole.plus(&rest?)
    }

    /// Keeps, for each value of the other variables, only the least value of `var`.
    pub fn keep_least(&mut self, set: &Automaton, var: Var) -> Attempt<Automaton> {
        let other = self.fresh();
        let (renamed, is_less) = (
            self.substitute(set, &[var], &[other.into()])?,
            self.compare(Comparison::Less, &other.into(), &var.into())?,
        );
        let has_less = self.exists(&[other], &renamed, &is_less)?;
        self.and(set, &has_less.not())
    }

    /// Narrows a set to where each term in turn is least, and returns those values. The terms are natural on it.
    pub fn minimise(&mut self, set: &mut Automaton, terms: &[Term]) -> Attempt<Vec<i128>> {
        let mut values = Vec::new();
        for term in terms {
            let var = term.as_var().filter(|var| !self.definitions.contains_key(var)).unwrap_or_else(|| self.fresh());
            let binding = self.equal(&var.into(), term)?;
            let Some(least) = self.and(set, &binding)?.least(var, &mut self.machine.store.meter)? else {
                return outside("a term has no least value");
            };
            let is_least = self.equal(term, &least.into())?;
            *set = self.and(set, &is_least)?;
            values.push(least);
        }
        Ok(values)
    }
}
