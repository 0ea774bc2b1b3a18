//! Where formulas come from: the claim, a fit to computed values, or a theorem that the lemma may use.

use super::Attempt;
use super::automaton::{Automaton, Var};
use super::induction::{Law, Question};
use super::logic::Term;
use super::periodic::{describe_period, may_prove_period, proved_period};
use super::symbolic::Prover;
use super::tables::{Sample, Table};
use super::values::Value;
use crate::base::Limit;
use crate::base::words::{joined, shortened};
use crate::eval::Assumption;
use crate::file::Basis;
use crate::solve::Pattern;
use crate::typing::Convention;
use crate::value::{Native, Position, Type};

const FITTED_VALUES: i128 = 800;
/// By how many numbers a position has: how far each of them is sampled for a table.
const TABLE_SIDES: [i128; 4] = [1, 1, 32, 12];
/// Automata for longer tables cost more than a lemma's budget.
const LONGEST_TABLE: usize = 2_000;
/// With more heaps, the nim theorem is used rather than proved again.
const MOST_HEAPS_PROVED_AFRESH: usize = 4;

/// A formula in `name` for the values from `offset` on, of which `values` are the first.
pub fn pattern_formula(values: &[i64], pattern: &Pattern, name: &str, offset: i64) -> String {
    let (period, start) = (pattern.period as i64, offset + pattern.preperiod as i64);
    // For each residue of n, the value is `base + step * (n // period)`.
    let line = |residue: i64| {
        let index = (residue - start).rem_euclid(period);
        let step = pattern.steps[index as usize];
        (
            values[pattern.preperiod + index as usize]
                .wrapping_sub(step.wrapping_mul((start + index).div_euclid(period))),
            step,
        )
    };
    let (bases, steps): (Vec<i64>, Vec<i64>) = (0..period).map(line).unzip();
    let by_residue = |table: &[i64]| match table.iter().all(|entry| *entry == table[0]) {
        true => table[0].to_string(),
        false if table.iter().copied().eq(0..period) => format!("{name} % {period}"),
        false => format!("[{}][{name} % {period}]", joined(table, ", ")),
    };
    let plus = |head: String, table: &[i64]| match by_residue(table) {
        zero if zero == "0" => head,
        rest => rest.strip_prefix('-').map_or_else(|| format!("{head} + {rest}"), |size| format!("{head} - {size}")),
    };
    let tail = match pattern.saltus() {
        Some(0) => by_residue(&bases),
        Some(step) if step % period == 0 => {
            let slope = step / period;
            let rests: Vec<i64> =
                (0..).zip(&bases).map(|(residue, base)| base.wrapping_sub(slope.wrapping_mul(residue))).collect();
            plus(if slope == 1 { name.to_owned() } else { format!("{slope}*{name}") }, &rests)
        }
        Some(1) => plus(format!("{name} // {period}"), &bases),
        _ => plus(
            format!("({}) * ({name} // {period})", by_residue(&steps))
                .replace(&format!("({})", steps[0]), &steps[0].to_string()),
            &bases,
        ),
    };
    let regular = |n: i64| {
        bases[n.rem_euclid(period) as usize]
            .wrapping_add(steps[n.rem_euclid(period) as usize].wrapping_mul(n.div_euclid(period)))
    };
    let mut exceptions = std::collections::BTreeMap::<i64, Vec<i64>>::new();
    for (n, &value) in (offset..start).zip(values).filter(|&(n, &value)| regular(n) != value) {
        exceptions.entry(value).or_default().push(n);
    }
    if exceptions.len() > 12 {
        let index = if offset == 0 { name.to_owned() } else { plus(name.to_owned(), &[-offset]) };
        return format!("[{}][{index}] if {name} < {start} else {tail}", joined(&values[..pattern.preperiod], ", "));
    }
    let test = |places: &[i64]| {
        if let [only] = places {
            format!("{name} == {only}")
        } else {
            format!("{name} in {{{}}}", joined(places, ", "))
        }
    };
    exceptions.iter().map(|(value, places)| format!("{value} if {} else ", test(places))).chain([tail]).collect()
}

impl Prover<'_> {
    fn candidate(&mut self, family: usize, value: &Term, text: String) -> Attempt<Law> {
        let (result, nowhere) = (self.logic.fresh(), Automaton::constant(false));
        let relation = self.logic.equal(&result.into(), value)?;
        Ok(Law {
            formals: self.laws.families[family].formals.clone(),
            result,
            relation,
            known: nowhere.clone(),
            text,
            claimed: nowhere,
        })
    }

    fn formal_terms(&self, family: usize) -> Vec<Term> {
        self.laws.families[family].formals.iter().map(|&var| var.into()).collect()
    }

    /// The position of a family with these numbers in its open places, if it is one.
    fn member(&mut self, family: usize, numbers: &[i128]) -> Attempt<Option<Position>> {
        let family = &self.laws.families[family];
        let part = self.instance(family.game, &family.skeletons, numbers.iter().map(|&number| number.into()))?;
        Ok(self.constant_word(&Value::Position(vec![part]), &Type::Position)?.map(Position))
    }

    /// The nim theorem, or a proved period. Neither is open to `from: definition` or to misère play.
    pub fn law_by_theorem(&mut self, family: usize, convention: Convention, has_hint: bool) -> Attempt<Option<Law>> {
        let (numbers, game) = (self.formal_terms(family), self.laws.families[family].game);
        let (title, native) =
            (self.laws.families[family].title.clone(), self.program.signatures[game.0 as usize].native);
        if convention == Convention::Misere || self.logic.machine.basis() == Basis::Definition {
            return Ok(None);
        }
        let law = if native == Some(Native::Nim) && (!has_hint || numbers.len() > MOST_HEAPS_PROVED_AFRESH) {
            self.assumes.insert(Assumption::NimTheorem);
            let value = self.nim_sum(&numbers)?;
            self.candidate(family, &value, format!("{title}: the nim-sum, by the nim theorem"))?
        } else if let ([heap], Some(_)) = (&numbers[..], native)
            && let Some(empty) = self.member(family, &[0])?
            && let Some((rule, _)) = self.logic.machine.as_heap(empty)?
            && may_prove_period(&rule)
        {
            let (period, values) = proved_period(&mut self.logic.machine, rule, &title)?;
            if values.len() > LONGEST_TABLE {
                return super::outside(format!("the period of {title} is too long for automata"));
            }
            let pattern = Pattern { preperiod: period.preperiod, period: period.period, steps: vec![0; period.period] };
            let value = self.sequence(&values, &pattern, heap)?;
            self.candidate(family, &value, describe_period(&title, period))?
        } else {
            return Ok(None);
        };
        Ok(Some(Law { known: Automaton::constant(true), ..law }))
    }

    fn sequence(&mut self, values: &[i64], pattern: &Pattern, n: &Term) -> Attempt<Term> {
        let (start, period) = (pattern.preperiod as i128, pattern.period as i128);
        let wide = |numbers: &[i64]| numbers.iter().map(|&number| i128::from(number)).collect::<Vec<_>>();
        let since = n.minus(&start.into())?;
        let place = self.logic.remainder(&since, period)?;
        let mut value = self.logic.look_up(&wide(&values[pattern.preperiod..][..pattern.period]), &place)?;
        if pattern.saltus() != Some(0) {
            let (rounds, step) =
                (self.logic.quotient(&since, period)?, self.logic.look_up(&wide(&pattern.steps), &place)?);
            let mut growth = rounds.times(pattern.steps[0].into())?;
            for other in std::collections::BTreeSet::from_iter(wide(&pattern.steps)) {
                let applies = self.logic.equal(&step, &other.into())?;
                growth = self.logic.choose(&applies, &rounds.times(other)?, &growth)?;
            }
            value = value.plus(&growth)?;
        }
        let (is_early, early) =
            (self.logic.is_negative(&since)?, self.logic.look_up(&wide(&values[..pattern.preperiod]), n)?);
        self.logic.choose(&is_early, &early, &value)
    }

    /// A candidate for each family, if there is one for all. With `uses_claim`, at least one is from the claim.
    pub fn candidates_for(
        &mut self,
        group: &[usize],
        question: Question,
        uses_claim: bool,
    ) -> Attempt<Option<Vec<Law>>> {
        if uses_claim && !self.hints.iter().any(|hint| group.contains(&hint.family) && hint.question == question) {
            return Ok(None);
        }
        let candidate = |&family: &usize| match if uses_claim { self.claimed(family, question)? } else { None } {
            Some(law) => Ok(Some(law)),
            None => self.fitted(family, question),
        };
        group.iter().map(candidate).collect()
    }

    fn claimed(&mut self, family: usize, question: Question) -> Attempt<Option<Law>> {
        let result = self.logic.fresh();
        let (mut stated, mut extended, mut texts) =
            (Automaton::constant(false), Automaton::constant(false), Vec::new());
        for hint in self.hints.iter().filter(|hint| hint.family == family && hint.question == question) {
            for (all, own) in [(&mut stated, &hint.stated), (&mut extended, &hint.extended)] {
                let own = self.logic.substitute(own, &[hint.result], &[result.into()])?;
                *all = self.logic.or(all, &own)?;
            }
            texts.extend((!texts.contains(&hint.text)).then(|| hint.text.clone()));
        }
        if texts.is_empty() {
            return Ok(None);
        }
        let claimed = self.logic.exists(&[result], &stated, &Automaton::constant(true))?;
        let either = self.logic.select(&claimed, &stated, &extended)?;
        let (formals, text): (Vec<Var>, String) = (
            self.laws.families[family].formals.clone(),
            format!("`{}` obeys the defining rule", texts.join("` with `")),
        );
        Ok(Some(Law {
            formals,
            result,
            relation: self.logic.keep_least(&either, result)?,
            known: Automaton::constant(false),
            text,
            claimed,
        }))
    }

    /// Computed values, smallest first, as many as a share of the budget allows. What is no position is left out.
    fn samples(&mut self, family: usize, question: Question, side: i128) -> Attempt<Vec<Sample>> {
        let arity = self.laws.families[family].formals.len() as u32;
        let mut cases: Vec<Vec<i128>> = (0..side.pow(arity))
            .map(|index| (0..arity).map(|place| index / side.pow(place) % side).collect())
            .collect();
        cases.sort_by_key(|numbers| numbers.iter().max().copied());
        let left = self.store().meter.work_left();
        let (before, mut samples) = (self.store().meter.work(), Vec::new());
        self.store().meter.allow(left / 8);
        for numbers in cases {
            let Ok(position) = self.member(family, &numbers) else { break };
            match position
                .map(|position| self.logic.machine.with_scratch(|machine| machine.value(position, question.convention)))
            {
                Some(Ok(value)) => {
                    samples.push((numbers, if question.is_outcome { value.min(1) } else { value } as i64))
                }
                Some(Err(stop)) if stop.limit().is_some_and(Limit::ends_the_run) => return Err(stop.into()),
                Some(Err(stop)) if stop.limit().is_some() => break,
                _ => {}
            }
        }
        let spent = self.store().meter.work() - before;
        self.store().meter.allow(left.saturating_sub(spent));
        Ok(samples)
    }

    fn fitted_sequence(&mut self, family: usize, question: Question, n: &Term) -> Attempt<Option<(Term, String)>> {
        let mut values = Vec::new();
        for (numbers, value) in self.samples(family, question, FITTED_VALUES)? {
            values.resize(numbers[0] as usize, 0);
            values.push(value);
        }
        let Some(pattern) = Pattern::observe(&values) else { return Ok(None) };
        Ok(Some((self.sequence(&values, &pattern, n)?, pattern_formula(&values, &pattern, "n", 0))))
    }

    /// A table if one fits, and otherwise the one guess that is worth trying blind: the nim-sum.
    fn fitted_table(&mut self, family: usize, question: Question, numbers: &[Term]) -> Attempt<(Term, String)> {
        let names = self.laws.families[family].names.clone();
        if let Some(&side) = TABLE_SIDES.get(numbers.len())
            && let Some(table) = Table::fit(&self.samples(family, question, side)?)
        {
            return Ok((table.term(numbers, &mut self.logic)?, table.text(&names)));
        }
        let sum = self.nim_sum(numbers)?;
        let is_zero = self.logic.equal(&sum, &0.into())?;
        let value = if question.is_outcome { self.logic.choose(&is_zero, &0.into(), &1.into())? } else { sum };
        Ok((value, names.join(" xor ")))
    }

    fn fitted(&mut self, family: usize, question: Question) -> Attempt<Option<Law>> {
        let fit = match &self.formal_terms(family)[..] {
            [n] => self.fitted_sequence(family, question, n)?,
            numbers => Some(self.fitted_table(family, question, numbers)?),
        };
        let Some((value, formula)) = fit else { return Ok(None) };
        let formula = shortened(&formula, 400);
        let text = if question.is_outcome {
            format!("marking P where `{formula}` is 0")
        } else {
            format!("the value `{formula}`")
        };
        self.candidate(family, &value, format!("{text} obeys the defining rule")).map(Some)
    }
}
