//! Fits a small table to samples in several numbers, where they repeat along each coordinate or along the diagonal.

use std::collections::BTreeMap;

use super::cases::{Cases, by_residue, with_exceptions};
use super::evidence::{Evidence, row_of, variable};
use crate::base::{Fallible, Meter, cost};
use crate::typing::{Arithmetic, Expr, Measure};
use crate::value::Word;

/// Of a coordinate's preperiod and period together.
const MOST_CLASSES: Word = 12;
const MOST_ENTRIES: usize = 400;
const MOST_COORDINATES: usize = 4;

type Place = [Word; MOST_COORDINATES];

/// A coordinate, along which the values repeat.
#[derive(Clone, Copy)]
struct Dimension {
    start: Word,
    period: Word,
}

impl Dimension {
    /// The least number that has the same values.
    fn class(self, at: Word) -> Word {
        match at < self.start {
            true => at,
            false => self.start + (at - self.start) % self.period,
        }
    }

    /// The shortest repeat of one coordinate, with the others held still.
    fn fit(
        entries: &[(Place, Word)],
        axis: usize,
        meter: &mut Meter,
    ) -> Fallible<Option<Dimension>> {
        meter.spend(2 * cost::FIT_SORTED * entries.len() as u64)?;
        let on_its_line = |&(mut place, value): &(Place, Word)| {
            let at = std::mem::take(&mut place[axis]);
            (place, at, value)
        };
        let mut entries: Vec<(Place, Word, Word)> = entries.iter().map(on_its_line).collect();
        entries.sort_unstable();
        let low = entries.iter().map(|entry| entry.1).min().unwrap_or(0);
        let high = entries.iter().map(|entry| entry.1).max().unwrap_or(0);
        // A repeat that is seen less than twice is no evidence.
        let most_classes = (high.saturating_sub(low).saturating_add(1) / 2).clamp(1, MOST_CLASSES);
        for classes in 1..=most_classes {
            for preperiod in 0..classes {
                let dimension = Dimension {
                    start: low + preperiod,
                    period: classes - preperiod,
                };
                let mut read = 0;
                let repeats = |line: &[(Place, Word, Word)]| {
                    let mut seen = [None; MOST_CLASSES as usize];
                    line.iter().all(|&(_, at, value)| {
                        read += 1;
                        *seen[(dimension.class(at) - low) as usize].get_or_insert(value) == value
                    })
                };
                let is_right = entries.chunk_by(|one, next| one.0 == next.0).all(repeats);
                meter.spend(cost::FIT_STEP * (read + MOST_CLASSES as u64))?;
                if is_right {
                    return Ok(Some(dimension));
                }
            }
        }
        Ok(None)
    }
}

pub fn table(evidence: &Evidence<'_>, meter: &mut Meter) -> Fallible<Option<Expr>> {
    let plain: Vec<Expr> = evidence.slots.iter().map(|&slot| variable(slot)).collect();
    if plain.len() > MOST_COORDINATES {
        return Ok(None);
    } else if let Some(table) = over(evidence, &plain, meter)? {
        return Ok(Some(table));
    }
    let (&[first, second], [a, b]) = (evidence.slots.as_slice(), plain.as_slice()) else {
        return Ok(None);
    };
    let above = evidence.only(meter, |numbers| numbers[first] <= numbers[second])?;
    let below = evidence.only(meter, |numbers| numbers[first] > numbers[second])?;
    let from_a = [b.minus(a), a.clone()];
    let from_b = [a.minus(b), b.clone()];
    if below.samples.is_empty() {
        return over(evidence, &from_a, meter);
    } else if evidence
        .samples
        .iter()
        .all(|(numbers, _)| numbers[first] >= numbers[second])
    {
        return over(evidence, &from_b, meter);
    }
    let symmetric = [
        a.minus(b).measured(Measure::Abs),
        a.with(Arithmetic::Min, b),
    ];
    if let Some(table) = over(evidence, &symmetric, meter)? {
        return Ok(Some(table));
    }
    let Some(upper) = over(&above, &from_a, meter)? else {
        return Ok(None);
    };
    Ok(over(&below, &from_b, meter)?.map(|lower| a.at_most(b).select(upper, lower)))
}

fn over(
    evidence: &Evidence<'_>,
    coordinates: &[Expr],
    meter: &mut Meter,
) -> Fallible<Option<Expr>> {
    let unplaced = evidence
        .samples
        .iter()
        .map(|sample| (Place::default(), sample.1));
    let mut entries: Vec<(Place, Word)> = unplaced.collect();
    for (axis, coordinate) in coordinates.iter().enumerate() {
        let Some(row) = row_of(coordinate, &evidence.samples, meter)? else {
            return Ok(None);
        };
        for (entry, at) in entries.iter_mut().zip(row) {
            entry.0[axis] = at;
        }
    }
    let mut axes = Vec::new();
    for (axis, coordinate) in coordinates.iter().enumerate() {
        let Some(dimension) = Dimension::fit(&entries, axis, meter)? else {
            return Ok(None);
        };
        axes.push((coordinate, dimension));
    }
    meter.spend(cost::FIT_SORTED * entries.len() as u64)?;
    for (place, _) in &mut entries {
        for (at, (_, dimension)) in place.iter_mut().zip(&axes) {
            *at = dimension.class(*at);
        }
    }
    let cells = Vec::from_iter(BTreeMap::from_iter(entries));
    if cells.is_empty() || cells.len() > MOST_ENTRIES.min(evidence.samples.len() / 2) {
        return Ok(None);
    }
    evidence.confirmed(Some(written(evidence, &axes, 0, &cells)), meter)
}

/// A choice by each coordinate in turn, among the classes that some sample meets.
fn written(
    evidence: &Evidence<'_>,
    axes: &[(&Expr, Dimension)],
    axis: usize,
    cells: &[(Place, Word)],
) -> Expr {
    let Some(&(coordinate, Dimension { start, period })) = axes.get(axis) else {
        return evidence.result(cells[0].1);
    };
    let rows = cells.chunk_by(|one, next| one.0[axis] == next.0[axis]);
    let cases = rows.map(|row| (row[0].0[axis], written(evidence, axes, axis + 1, row)));
    let (mut early, mut late): (Cases, Cases) = cases.partition(|(class, _)| *class < start);
    if late.is_empty() {
        late.extend(early.pop());
    }
    for (class, _) in &mut late {
        *class = class.rem_euclid(period);
    }
    late.sort_by_key(|(residue, _)| *residue);
    let rule = by_residue(coordinate, period, &late);
    let is_regular = |at: Word, formula: &Expr| {
        let is_same =
            |(residue, own): &(Word, Expr)| *residue == at.rem_euclid(period) && own == formula;
        *formula == rule || late.iter().any(is_same)
    };
    with_exceptions(coordinate, &early, is_regular, rule.clone())
}
