//! From computed values to a lemma that states their pattern.

use super::formulas::{Fit, Sample, simplest};
use super::pattern_text::pattern_formula;
use super::period::{find_period, observe, sequence};
use crate::base::words::{grouped, joined};
use crate::base::{Fallible, Limit, Metered, Stop, fault};
use crate::domain::{Domain, Lengths, Numbers, Walk};
use crate::eval::{Conditions, Machine};
use crate::file::{LemmaSketch, Scope, standalone_file};
use crate::syntax::{Node, Tree};
use crate::typing::Statement;
use crate::value::{P, Type};

const FITTED_SAMPLES: usize = 40;
const FEWEST_SAMPLES: usize = 16;
const MOST_SAMPLES: usize = 6_000;
/// A formula with up to this many symbols is simpler than any periodic table.
const SMALL_FORMULA: usize = 5;

/// A claim about the expression, and how many values agree with it.
type Guess = Option<(String, usize)>;

struct Guesser<'a> {
    statement: &'a Statement,
    /// The expression, fit to stand on the left of `==`.
    subject: String,
    work: u64,
}

/// A lemma file, or how many values were looked at in vain.
pub fn guess(
    statement: &Statement,
    scope: &Scope,
    tree: &Tree,
    work: u64,
    machine: &mut Machine,
) -> Fallible<Result<String, usize>> {
    let column = &statement.columns[0];
    if !matches!(column.ty, Type::Number | Type::Outcome | Type::Truth) {
        return fault(
            format!("cannot guess a formula for {}", column.ty),
            "ask for a number, an outcome or a condition",
        )
        .map_err(|stop| stop.at(&column.span));
    }
    if !(1..=3).contains(&statement.variables.len())
        || statement
            .variables
            .iter()
            .any(|variable| variable.ty != Type::Number)
    {
        return fault(
            "`guess` needs one to three variables that are numbers",
            "write it as in `grundy(nim(a, b)) for a in 0.. for b in 0..`",
        );
    }
    let is_tight = matches!(
        tree.node,
        Node::Call(..) | Node::Name(_) | Node::Group(_) | Node::Index(..)
    );
    let guesser = Guesser {
        statement,
        subject: if is_tight {
            tree.span.text()
        } else {
            format!("({})", tree.span.text())
        },
        work,
    };
    let samples = guesser.samples(machine)?;
    let mut found = guesser.by_formula(&samples, SMALL_FORMULA, machine)?;
    if found.is_none() && statement.variables.len() == 1 && statement.premises.is_empty() {
        found = guesser.by_pattern(machine)?;
    }
    let Some((claim, confirmed)) = found.map_or_else(
        || guesser.by_formula(&samples, usize::MAX, machine),
        |found| Ok(Some(found)),
    )?
    else {
        return Ok(Err(samples.len()));
    };
    let says = format!(
        "A guess that agrees with {} computed values.",
        grouped(confirmed as u64)
    );
    Ok(Ok(standalone_file(
        &statement.program.declarations,
        &LemmaSketch {
            says: &says,
            scope,
            claim: &claim,
        },
    )))
}

impl Guesser<'_> {
    /// The smallest cases, with their values, in order of size.
    fn samples(&self, machine: &mut Machine) -> Fallible<Vec<Sample>> {
        let conditions = Conditions::compile(self.statement, machine);
        let domains: Vec<_> = self
            .statement
            .variables
            .iter()
            .map(|variable| machine.compile_domain(&variable.domain))
            .collect();
        let code = machine.compile(&self.statement.columns[0]);
        let mut samples = Vec::new();
        let count = domains.len();
        let longest = [MOST_SAMPLES as i64, 76, 17][count - 1];
        // A case is a list of places in the variables' domains.
        let places = Domain::Lists(
            Box::new(Domain::Numbers(Numbers::between(0, Some(longest)))),
            Lengths::Among(vec![count as u64]),
        );
        let mut take = |machine: &mut Machine, list: i64| {
            for (slot, domain) in domains.iter().enumerate() {
                let place = machine.store.items(list)[slot] as u64;
                let mut value = None;
                if conditions.admits(slot, machine)? {
                    let domain = domain.run(machine)?.sorted(&mut machine.store)?;
                    Walk::freeing().of_size(&domain, place, machine, &mut |_, member| {
                        Ok(value.replace(member).is_none())
                    })?;
                }
                let Some(value) = value else { return Ok(true) };
                machine.set(slot, value);
            }
            if conditions.admits(count, machine)? {
                samples.push((
                    (0..count).map(|slot| machine.get(slot)).collect(),
                    code.run(machine)?,
                ));
            }
            Ok(true)
        };
        match machine.with_budget(self.work, |machine| {
            Walk::freeing().all(&places, machine, &mut take)
        }) {
            Err(stop)
                if stop.limit() != Some(Limit::Effort) && !matches!(*stop, Stop::Overflow(_)) =>
            {
                Err(stop)
            }
            _ => Ok(samples),
        }
    }

    /// How the claim begins when it goes on with the condition under which the value is 0, or is not.
    fn when(&self, is_zero: bool) -> String {
        match self.statement.columns[0].ty {
            Type::Outcome => format!(
                "{} == {} iff",
                self.subject,
                if is_zero { "P" } else { "N" }
            ),
            _ => format!("{}{} iff", if is_zero { "not " } else { "" }, self.subject),
        }
    }

    fn by_formula(
        &self,
        samples: &[Sample],
        largest: usize,
        machine: &mut Machine,
    ) -> Fallible<Guess> {
        if samples.len() < FEWEST_SAMPLES {
            return Ok(None);
        }
        let names: Vec<&str> = self
            .statement
            .variables
            .iter()
            .map(|variable| variable.name.as_str())
            .collect();
        let ty = &self.statement.columns[0].ty;
        // For a condition, the formula is 0 where it holds, or failing that, where it does not.
        for is_flipped in [*ty == Type::Truth, *ty != Type::Truth]
            .into_iter()
            .take(if *ty == Type::Number { 1 } else { 2 })
        {
            let mut targets: Vec<Sample> = samples
                .iter()
                .map(|(case, value)| (case.clone(), if is_flipped { 1 - value } else { *value }))
                .collect();
            // A spread of the early samples is fitted, and all the others confirm.
            let fitted_count = FITTED_SAMPLES.min(targets.len() / 2);
            let stride = (targets.len() / 2 / fitted_count).clamp(1, 1 + 2 * names.len());
            for index in 0..fitted_count {
                targets.swap(
                    index,
                    (index * stride).saturating_sub(8 * (stride - 1)).max(index),
                );
            }
            let (fitted, held_out) = targets.split_at(fitted_count);
            let fit = if *ty == Type::Number {
                Fit::Exactly
            } else {
                Fit::SameZeros
            };
            let search = |machine: &mut Machine| {
                simplest(
                    &names,
                    fitted,
                    held_out,
                    fit,
                    largest,
                    &mut machine.store.meter,
                )
            };
            if let Some(formula) = machine.within(self.work, search)?.flatten() {
                let start = if *ty == Type::Number {
                    format!("{} ==", self.subject)
                } else {
                    self.when(!is_flipped)
                };
                return Ok(Some((format!("{start} {formula}"), samples.len())));
            }
        }
        Ok(None)
    }

    fn by_pattern(&self, machine: &mut Machine) -> Fallible<Guess> {
        if sequence(self.statement, 0, machine).is_err() {
            return Ok(None);
        }
        let found = find_period(self.statement, None, 2 * self.work, machine)?;
        let values = &found.values;
        let name = &self.statement.variables[0].name;
        // Unless it is proved, the pattern of the first half must be the pattern of the whole.
        let is_confirmed = found.proof.is_some()
            || observe(&values[..values.len() / 2], &machine.store.meter)? == found.pattern;
        let Some(mut pattern) = found.pattern.clone().filter(|_| is_confirmed) else {
            return Ok(None);
        };
        pattern.steps.resize(pattern.period, 0);
        if self.statement.columns[0].ty == Type::Number {
            return Ok(Some((
                format!(
                    "{} == ({})",
                    self.subject,
                    pattern_formula(values, &pattern, name, found.first)
                ),
                values.len(),
            )));
        }
        let is_truth = self.statement.columns[0].ty == Type::Truth;
        let start = found.first + pattern.preperiod as i64;
        let period = pattern.period as i64;
        let cases = |from: i64, to: i64| {
            (from..to).filter(|n| (values[(n - found.first) as usize] == P) != is_truth)
        };
        let residues: std::collections::BTreeSet<i64> = cases(start, start + period)
            .map(|n| n.rem_euclid(period))
            .collect();
        let extra: Vec<i64> = cases(found.first, start)
            .filter(|n| !residues.contains(&n.rem_euclid(period)))
            .collect();
        let missing: Vec<i64> = (found.first..start)
            .filter(|&n| residues.contains(&n.rem_euclid(period)) && cases(n, n + 1).count() == 0)
            .collect();
        let regular = (!residues.is_empty())
            .then(|| format!("{name} % {period} in {{{}}}", joined(&residues, ", ")));
        let regular = regular.map(|test| {
            if missing.is_empty() {
                test
            } else {
                format!("{test} and {name} not in {{{}}}", joined(&missing, ", "))
            }
        });
        let early = (!extra.is_empty() || regular.is_none())
            .then(|| format!("{name} in {{{}}}", joined(&extra, ", ")));
        Ok(Some((
            format!(
                "{} {}",
                self.when(!is_truth),
                joined(regular.into_iter().chain(early), " or ")
            ),
            values.len(),
        )))
    }
}
