//! Fits an eventually arithmetic-periodic sequence to the values of a game on one number.

use std::collections::BTreeSet;

use super::oracle::Observation;
use crate::base::words::{joined, shortened};
use crate::prove::formula::Term;
use crate::solve::Pattern;

/// A longer period is shown as a row of values, and not case by case.
const MOST_CASES_SHOWN: usize = 8;
const LONGEST_LINE: usize = 200;

pub struct FittedSequence {
    pattern: Pattern,
    /// Up to the end of the first period.
    values: Vec<i128>,
}

pub fn show_result(value: i128, is_outcome: bool) -> String {
    match (is_outcome, value) {
        (false, _) => value.to_string(),
        (true, 0) => "P".to_owned(),
        (true, _) => "N".to_owned(),
    }
}

impl FittedSequence {
    pub fn fit(observations: &[Observation]) -> Option<FittedSequence> {
        let mut values = Vec::new();
        for (numbers, value) in observations {
            values.resize(crate::base::width::index(numbers[0])?, 0);
            values.push(*value);
        }
        let pattern = Pattern::observe(&values)?;
        let values = values[..pattern.preperiod + pattern.period]
            .iter()
            .map(|&value| value.into())
            .collect();
        Some(FittedSequence { pattern, values })
    }

    pub fn term(&self, heap: &Term) -> Term {
        let start = self.pattern.preperiod as i128;
        let period = self.pattern.period as i128;
        let place = heap.place_in_first_period(start, period);
        let value = place.look_up(&self.values);
        if self.pattern.saltus() == Some(0) {
            return value;
        }
        let steps: Vec<i128> = self.pattern.steps.iter().map(|&step| step.into()).collect();
        let rounds = (heap - start).quotient(period);
        let step = (heap - start).remainder(period).look_up(&steps);
        let mut growth = &rounds * steps[0];
        for other in BTreeSet::from_iter(steps.iter().copied()) {
            growth = Term::choose(&step.equals(other), &(&rounds * other), &growth);
        }
        Term::choose(&heap.is_below(start), &value, &(&value + growth))
    }

    /// The formula for one residue: `base + step * (n // period)`.
    fn case(&self, residue: usize, name: &str, is_outcome: bool) -> String {
        let Pattern {
            preperiod,
            period,
            steps,
        } = &self.pattern;
        let first = (*preperiod..)
            .find(|heap| heap % period == residue)
            .unwrap_or(0);
        let step = i128::from(steps[first - preperiod]);
        let value = self.values[first];
        let (growth, base) = match step {
            0 => return show_result(value, is_outcome),
            _ if step == *period as i128 => (name.to_owned(), value - first as i128),
            1 => (
                format!("{name} // {period}"),
                value - (first / period) as i128,
            ),
            _ => (
                format!("{step}*({name} // {period})"),
                value - step * (first / period) as i128,
            ),
        };
        match base {
            0 => growth,
            1.. => format!("{growth} + {base}"),
            _ => format!("{growth} - {}", -base),
        }
    }

    /// As cases, a line each.
    pub fn lines(&self, name: &str, is_outcome: bool) -> Vec<String> {
        let Pattern {
            preperiod, period, ..
        } = self.pattern;
        let mut lines = Vec::new();
        if preperiod > 0 {
            let early = joined(
                self.values[..preperiod]
                    .iter()
                    .map(|&value| show_result(value, is_outcome)),
                ", ",
            );
            let heaps = if preperiod == 1 {
                "== 0".to_owned()
            } else {
                format!("in 0..{}", preperiod - 1)
            };
            lines.push(format!("for {name} {heaps}: {early}"));
        }
        let later = if preperiod > 0 { "later " } else { "" };
        let cases = (0..period).map(|residue| self.case(residue, name, is_outcome));
        match period {
            1 => lines.extend(cases.map(|case| format!("for every {later}{name}: {case}"))),
            ..=MOST_CASES_SHOWN => {
                lines.extend(cases.enumerate().map(|(residue, case)| {
                    format!("for {later}{name} % {period} == {residue}: {case}")
                }));
            }
            _ => lines.push(format!(
                "for {later}{name} % {period} in 0..{}: {}",
                period - 1,
                joined(cases, ", ")
            )),
        }
        lines
            .iter()
            .map(|line| shortened(line, LONGEST_LINE))
            .collect()
    }
}
