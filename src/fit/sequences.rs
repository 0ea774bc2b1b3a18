//! Fits an eventually arithmetic-periodic sequence to samples in one number. They may have holes.

use std::collections::BTreeMap;

use super::cases::{Cases, by_residue, has_residue, with_exceptions};
use super::evidence::{Evidence, variable};
use super::tidy::Linear;
use crate::base::{Fallible, Meter, cost};
use crate::solve::Pattern;
use crate::typing::{Arithmetic, Expr, Slot};
use crate::value::Word;

/// A number, and the result there.
type Point = (Word, Word);

/// On one residue, the value is `base + step * (n // period)`.
#[derive(Clone, Copy)]
struct Line {
    base: Word,
    step: Word,
}

/// What is known of a residue, as the points are read from the last.
#[derive(Clone, Copy)]
enum Seen {
    Nothing,
    Once(Point),
    Along(Line),
}

struct Sequence<'a> {
    period: Word,
    lines: BTreeMap<Word, Line>,
    early: &'a [Point],
}

impl Line {
    fn through((n, value): Point, step: Word, period: Word) -> Option<Line> {
        let base = value.checked_sub(step.checked_mul(n.div_euclid(period))?)?;
        Some(Line { base, step })
    }

    fn between(earlier: Point, later: Point, period: Word) -> Option<Line> {
        let rounds = later.0.checked_sub(earlier.0)? / period;
        let rise = later.1.checked_sub(earlier.1)?;
        let step = (rise.checked_rem(rounds)? == 0).then(|| rise / rounds)?;
        Line::through(later, step, period)
    }

    fn at(self, n: Word, period: Word) -> Option<Word> {
        let growth = self.step.checked_mul(n.div_euclid(period))?;
        growth.checked_add(self.base)
    }
}

/// The formula, in the first slot, of a pattern in the values from `first` on.
pub fn of_pattern(
    values: &[Word],
    first: Word,
    pattern: &Pattern,
    is_condition: bool,
) -> Option<Expr> {
    let period = pattern.period as Word;
    let known = values.iter().take(pattern.preperiod + pattern.period);
    let points: Vec<Point> = known.zip(first..).map(|(&value, n)| (n, value)).collect();
    let (early, repeated) = points.split_at_checked(pattern.preperiod)?;
    let line = |(&point, &step): (&Point, &Word)| {
        Some((
            point.0.rem_euclid(period),
            Line::through(point, step, period)?,
        ))
    };
    let steps = pattern.steps.iter().cycle();
    let lines = repeated
        .iter()
        .zip(steps)
        .map(line)
        .collect::<Option<_>>()?;
    Sequence {
        period,
        lines,
        early,
    }
    .written(&variable(0), is_condition)
}

pub fn sequence(evidence: &Evidence<'_>, slot: Slot, meter: &mut Meter) -> Fallible<Option<Expr>> {
    const FEWEST_ROUNDS: usize = 4;
    meter.spend(cost::FIT_SORTED * evidence.samples.len() as u64)?;
    let point = |sample: &&super::Sample| (sample.0[slot], sample.1);
    let mut points: Vec<Point> = evidence.samples.iter().map(point).collect();
    points.sort_unstable();
    points.dedup();
    // Nobody checks a guess that is printed, so it needs a longer run.
    let most_early = points.len()
        / if evidence.vocabulary.is_for_prover {
            2
        } else {
            4
        };
    let span = points[points.len() - 1].0.saturating_sub(points[0].0);
    let longest = (span.saturating_add(1) / FEWEST_ROUNDS as Word).min(points.len() as Word);
    for period in 1..=longest {
        let (found, read) = Sequence::with_period(&points, period, evidence.is_condition);
        meter.spend(cost::FIT_STEP * (2 * read as u64 + period as u64 / 4))?;
        if let Some(found) = found
            && found.early.len() <= most_early
            && read >= FEWEST_ROUNDS * found.lines.len()
        {
            let formula = found.written(&variable(slot), evidence.is_condition);
            return evidence.confirmed(formula, meter);
        }
    }
    Ok(None)
}

impl<'a> Sequence<'a> {
    /// The longest tail that has this period, and how many points it holds.
    fn with_period(
        points: &'a [Point],
        period: Word,
        is_flat: bool,
    ) -> (Option<Sequence<'a>>, usize) {
        let mut residues = vec![Seen::Nothing; period as usize];
        let mut continues = |&&point: &&Point| {
            let seen = &mut residues[point.0.rem_euclid(period) as usize];
            *seen = match *seen {
                Seen::Nothing => Seen::Once(point),
                Seen::Once(later) => match Line::between(point, later, period) {
                    Some(line) if line.step == 0 || !is_flat => Seen::Along(line),
                    _ => return false,
                },
                Seen::Along(line) => return line.at(point.0, period) == Some(point.1),
            };
            true
        };
        let read = points.iter().rev().take_while(&mut continues).count();
        if 2 * read < points.len() {
            return (None, read);
        }
        let mut lines = BTreeMap::new();
        for (residue, seen) in (0..).zip(residues) {
            match seen {
                Seen::Nothing => {}
                Seen::Once(_) => return (None, read),
                Seen::Along(line) => lines.extend([(residue, line)]),
            }
        }
        let early = &points[..points.len() - read];
        (
            Some(Sequence {
                period,
                lines,
                early,
            }),
            read,
        )
    }

    fn written(&self, n: &Expr, is_condition: bool) -> Option<Expr> {
        let result = |value: Word| match is_condition {
            true => Expr::from(value != 0),
            false => Expr::from(value),
        };
        let rule = if self.lines.values().all(|line| line.step == 0) {
            let case = |(&residue, line): (&Word, &Line)| (residue, result(line.base));
            let cases: Cases = self.lines.iter().map(case).collect();
            (!cases.is_empty()).then(|| by_residue(n, self.period, &cases))?
        } else {
            self.growing(n)?
        };
        let is_regular = |n: Word, value: &Expr| {
            let line = self.lines.get(&n.rem_euclid(self.period));
            line.and_then(|line| line.at(n, self.period)) == value.constant()
        };
        let early: Cases = self
            .early
            .iter()
            .map(|&(n, value)| (n, result(value)))
            .collect();
        Some(with_exceptions(n, &early, is_regular, rule))
    }

    /// A case for each step, since the prover reads no product of a table and a quotient.
    fn growing(&self, n: &Expr) -> Option<Expr> {
        let mut by_step: BTreeMap<Word, Vec<(Word, Word)>> = BTreeMap::new();
        for (&residue, line) in &self.lines {
            by_step
                .entry(line.step)
                .or_default()
                .push((residue, line.base));
        }
        let mut groups = Vec::from_iter(by_step);
        groups.sort_by_key(|(_, bases)| bases[0].0);
        let (step, bases) = groups.pop()?;
        let mut formula = self.with_step(n, step, &bases)?;
        for (step, bases) in groups.iter().rev() {
            let residues: Vec<Word> = bases.iter().map(|(residue, _)| *residue).collect();
            let test = has_residue(n, self.period, &residues);
            formula = test.select(self.with_step(n, *step, bases)?, formula);
        }
        Some(formula)
    }

    fn with_step(&self, n: &Expr, step: Word, bases: &[(Word, Word)]) -> Option<Expr> {
        let period = self.period;
        let quotient = |dividend: Expr| dividend.with(Arithmetic::Divide, period);
        let is_multiple = step % period == 0;
        let (slope, growth) = match is_multiple {
            true => (step / period, n.clone()),
            false => (step, quotient(n.clone())),
        };
        let terms = Vec::from_iter((slope != 0).then_some((slope, growth)));
        let plus = |constant: Word| {
            Linear {
                terms: terms.clone(),
                constant,
            }
            .to_expr()
        };
        let mut rests = Cases::new();
        let mut wholes = Cases::new();
        for &(residue, base) in bases {
            let rest = base.checked_sub(if is_multiple { slope * residue } else { 0 })?;
            let is_rounded_up = period == 2 && (step, residue, base) == (1, 1, 1);
            rests.push((residue, rest.into()));
            wholes.push((
                residue,
                if is_rounded_up {
                    quotient(n.plus(1))
                } else {
                    plus(rest)
                },
            ));
        }
        let rest = by_residue(n, period, &rests);
        Some(match rest.constant() {
            Some(_) if bases.len() == 1 => wholes[0].1.clone(),
            Some(constant) => plus(constant),
            None if slope == 0 => rest,
            None if period == 2 => by_residue(n, period, &wholes),
            None => plus(0).plus(rest),
        })
    }
}
