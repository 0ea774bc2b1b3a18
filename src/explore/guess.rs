//! From computed values to a lemma that states their pattern.

use super::period::{find_period, observe, sequence};
use crate::base::words::grouped;
use crate::base::{Fallible, Limit, Metered, Stop, fault};
use crate::domain::{Domain, Lengths, Numbers, Walk};
use crate::eval::{Conditions, Machine};
use crate::file::{LemmaSketch, Scope, standalone_file};
use crate::fit::{self, Sample, Vocabulary};
use crate::syntax::{Node, Tree};
use crate::typing::{Expr, Statement, Target};
use crate::value::{D, N, P, Type, Word};

const FEWEST_SAMPLES: usize = 16;
const MOST_SAMPLES: usize = 6_000;
/// How many values of each variable are tried, by the number of variables.
const SIDES: [Word; 4] = [MOST_SAMPLES as Word, 76, 17, 8];
/// If two variables give few samples, they lie in a strip, which is followed this far.
const STRIP_LENGTH: Word = 400;
/// A longer sequence is only searched for a period.
const MOST_FITTED_VALUES: usize = 1 << 15;

/// A formula, and how many values agree with it. For an outcome, it is the condition for P.
type Guess = Option<(Expr, usize)>;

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
    if !(1..=SIDES.len()).contains(&statement.variables.len())
        || statement
            .variables
            .iter()
            .any(|variable| variable.ty != Type::Number)
    {
        return fault(
            "`guess` needs one to four variables that are numbers",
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
    let count = statement.variables.len();
    let mut samples = guesser.samples(SIDES[count - 1], machine)?;
    if count == 2 && samples.len() < MOST_SAMPLES / 8 {
        let strip = guesser.samples(STRIP_LENGTH, machine)?;
        samples = std::cmp::max_by_key(samples, strip, Vec::len);
    }
    let found = if count == 1 && statement.premises.is_empty() {
        guesser.by_sequence(&samples, machine)?
    } else {
        guesser.by_fit(&samples, machine)?
    };
    let Some((formula, confirmed)) = found else {
        return Ok(Err(samples.len()));
    };
    let claim = guesser.claim(&formula);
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
    fn samples(&self, longest: Word, machine: &mut Machine) -> Fallible<Vec<Sample>> {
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

    fn claim(&self, formula: &Expr) -> String {
        let statement = self.statement;
        let subject = &self.subject;
        // The printer knows which parentheses are needed, so the subject goes in as a variable's name.
        let mut variables = statement.targets();
        let own = Target::new(subject, variables.len(), statement.columns[0].ty.clone());
        let left = match (&own.ty, &formula.ty) {
            (Type::Outcome, Type::Truth) => own.read().equals(Expr::outcome_constant(P)),
            _ => own.read(),
        };
        variables.push(own);
        statement.program.print(&left.equals(formula), &variables)
    }

    fn by_fit(&self, samples: &[Sample], machine: &mut Machine) -> Fallible<Guess> {
        if samples.len() < FEWEST_SAMPLES {
            return Ok(None);
        }
        let vocabulary = Vocabulary {
            constants: machine.constants_in(self.statement.exprs()),
            is_for_prover: false,
        };
        let search = |machine: &mut Machine| {
            let meter = &mut machine.store.meter;
            let mut where_it_is = |result: Word| {
                let truth = |(numbers, own): &Sample| (numbers.clone(), Word::from(*own == result));
                fit::condition(
                    &Vec::from_iter(samples.iter().map(truth)),
                    &vocabulary,
                    meter,
                )
            };
            match self.statement.columns[0].ty {
                Type::Truth => where_it_is(1),
                Type::Outcome if samples.iter().all(|sample| sample.1 != D) => where_it_is(P),
                Type::Outcome => {
                    let [p, n, d] = [P, N, D].map(Expr::outcome_constant);
                    let conditions = where_it_is(P)?.zip(where_it_is(D)?);
                    Ok(conditions.map(|(is_p, is_d)| is_p.select(p, is_d.select(d, n))))
                }
                _ => fit::formula(samples, &vocabulary, meter),
            }
        };
        let formula = machine.within(self.work, search)?.flatten();
        Ok(formula.map(|formula| (formula, samples.len())))
    }

    /// The search for a period may see much further than the samples.
    fn by_sequence(&self, samples: &[Sample], machine: &mut Machine) -> Fallible<Guess> {
        if sequence(self.statement, 0, machine).is_err() {
            return self.by_fit(samples, machine);
        }
        let found = find_period(self.statement, None, 2 * self.work, machine)?;
        let values = &found.values;
        let fitted = if values.len() <= samples.len() {
            self.by_fit(samples, machine)?
        } else if values.len() <= MOST_FITTED_VALUES {
            let numbered = values
                .iter()
                .zip(found.first..)
                .map(|(&value, n)| (vec![n], value));
            self.by_fit(&Vec::from_iter(numbered), machine)?
        } else {
            None
        };
        if fitted.is_some() {
            return Ok(fitted);
        }
        // Unless it is proved, the pattern of the first half must be the pattern of the whole.
        let is_confirmed = found.proof.is_some()
            || observe(&values[..values.len() / 2], &machine.store.meter)? == found.pattern;
        let Some(pattern) = found.pattern.as_ref().filter(|_| is_confirmed) else {
            return Ok(None);
        };
        let results: Vec<Word> = match found.ty {
            Type::Outcome => values.iter().map(|&value| (value == P).into()).collect(),
            _ => values.clone(),
        };
        let formula = fit::of_pattern(&results, found.first, pattern, found.ty != Type::Number);
        Ok(formula.map(|formula| (formula, values.len())))
    }
}
