//! Fits a formula in parts, each of which is a smaller problem.

use std::collections::BTreeMap;

use super::cases::{Cases, has_residue, is_among, with_exceptions};
use super::evidence::{Evidence, numeral, on_a_share, value_at, variable};
use super::terms::combined;
use super::{Sample, simple, tidy};
use crate::base::{Fallible, Meter, cost};
use crate::typing::{Arithmetic, Expr, Slot};
use crate::value::Word;

const MOST_ROWS: usize = 8;
const MOST_EXCEPTIONS: usize = 4;

/// As for a sum of games: a formula in each variable, joined by `xor` or `+`.
pub fn by_variable(evidence: &Evidence<'_>, meter: &mut Meter) -> Fallible<Option<Expr>> {
    for (join, undo) in [
        (Arithmetic::Xor, Arithmetic::Xor),
        (Arithmetic::Add, Arithmetic::Subtract),
    ] {
        let Some(axes) = separated(evidence, join, undo, meter)? else {
            continue;
        };
        let mut parts = Vec::new();
        for axis in &axes {
            parts.push(simple(
                &Evidence::new(axis, evidence.vocabulary, false),
                meter,
            )?);
        }
        let parts: Option<Vec<Expr>> = parts.into_iter().collect();
        let whole =
            parts.and_then(|parts| parts.into_iter().reduce(|all, next| all.with(join, next)));
        return evidence.confirmed(whole.as_ref().map(tidy), meter);
    }
    Ok(None)
}

/// The samples along each axis through the first one, if they account for all the others.
fn separated(
    evidence: &Evidence<'_>,
    join: Arithmetic,
    undo: Arithmetic,
    meter: &mut Meter,
) -> Fallible<Option<Vec<Vec<Sample>>>> {
    let (origin, at_origin) = evidence.samples[0];
    let mut axes: Vec<BTreeMap<Word, Sample>> = Vec::new();
    for &slot in &evidence.slots {
        let is_on_axis = |numbers: &[Word]| {
            (0..origin.len()).all(|other| other == slot || numbers[other] == origin[other])
        };
        // The value at the origin is counted once, on the first axis.
        let counted = if axes.is_empty() { 0 } else { *at_origin };
        let own = |(numbers, value): &Sample| {
            Some((
                numbers[slot],
                (numbers.clone(), combined(undo, *value, counted)?),
            ))
        };
        axes.push(
            evidence
                .only(meter, is_on_axis)?
                .samples
                .into_iter()
                .filter_map(own)
                .collect(),
        );
    }
    for (numbers, value) in evidence.samples.iter().copied() {
        meter.spend(cost::FIT_SORTED)?;
        let mut parts = axes.iter().zip(&evidence.slots);
        let total = parts.try_fold(0, |total, (axis, &slot)| {
            combined(join, total, axis.get(&numbers[slot])?.1)
        });
        if total != Some(*value) {
            return Ok(None);
        }
    }
    Ok(Some(
        axes.into_iter()
            .map(|axis| axis.into_values().collect())
            .collect(),
    ))
}

/// Where a variable takes only a few values: a formula for each.
pub fn by_row(evidence: &Evidence<'_>, meter: &mut Meter) -> Fallible<Option<Expr>> {
    meter.spend(cost::FIT_SORTED * (evidence.samples.len() * evidence.slots.len()) as u64)?;
    let mut ranges = Vec::from_iter(
        evidence
            .slots
            .iter()
            .map(|&slot| (slot, evidence.values_of(slot))),
    );
    ranges.sort_by_key(|(_, values)| values.len());
    let [(slot, rows), .., (_, longest)] = ranges.as_slice() else {
        return Ok(None);
    };
    // Otherwise the rows may be few only because the samples are.
    if rows.len() > MOST_ROWS || 2 * rows.len() > longest.len() {
        return Ok(None);
    }
    let mut cases = Cases::new();
    for &row in rows {
        let Some(formula) = simple(
            &evidence.only(meter, |numbers| numbers[*slot] == row)?,
            meter,
        )?
        else {
            return Ok(None);
        };
        cases.push((row, formula));
    }
    let with_earlier = |(_, last): (Word, Expr)| {
        with_exceptions(
            &variable(*slot),
            &cases,
            |_, own| *own == last,
            last.clone(),
        )
    };
    Ok(cases.last().cloned().map(with_earlier))
}

/// One formula where a variable is even, and another where it is odd.
pub fn by_parity(evidence: &Evidence<'_>, meter: &mut Meter) -> Fallible<Option<Expr>> {
    for &slot in &evidence.slots {
        let even = evidence.only(meter, |numbers| numbers[slot] % 2 == 0)?;
        let odd = evidence.only(meter, |numbers| numbers[slot] % 2 != 0)?;
        if !odd.samples.is_empty()
            && let Some(if_even) = simple(&even, meter)?
            && let Some(if_odd) = simple(&odd, meter)?
        {
            return Ok(Some(
                has_residue(&variable(slot), 2, &[0]).select(if_even, if_odd),
            ));
        }
    }
    Ok(None)
}

/// A formula for the samples that lie away from the edges, after its exceptions.
pub fn with_edges(evidence: &Evidence<'_>, meter: &mut Meter) -> Fallible<Option<Expr>> {
    let margin = if evidence.slots.len() == 1 {
        MOST_EXCEPTIONS as Word
    } else {
        2
    };
    let least = |slot: Slot| evidence.samples.iter().map(|sample| sample.0[slot]).min();
    let lows: Vec<(Slot, Word)> = evidence
        .slots
        .iter()
        .filter_map(|&slot| Some((slot, least(slot)?)))
        .collect();
    let inner = evidence.only(meter, |numbers| {
        lows.iter()
            .all(|&(slot, low)| numbers[slot].saturating_sub(low) >= margin)
    })?;
    if 2 * inner.samples.len() < evidence.samples.len() {
        return Ok(None);
    }
    let Some(rule) = simple(&inner, meter)? else {
        return Ok(None);
    };
    let misses = evidence.misses(&rule, usize::MAX, meter)?;
    if misses.len() <= MOST_EXCEPTIONS {
        let before = |later: Expr, (numbers, value): &Sample| {
            let is_at = |&slot: &Slot| variable(slot).equals(numeral(numbers[slot]));
            Expr::all_of(evidence.slots.iter().map(is_at)).select(numeral(*value), later)
        };
        return Ok(Some(misses.into_iter().rfold(rule, before)));
    }
    let Some(special) = simple(&Evidence::new(misses, evidence.vocabulary, false), meter)? else {
        return Ok(None);
    };
    // It does not matter which formula serves where both are right.
    let mut sides: Vec<Sample> = Vec::new();
    for &sample in &evidence.samples {
        let is_special = value_at(&special, sample, meter)? == Some(sample.1);
        if is_special != (value_at(&rule, sample, meter)? == Some(sample.1)) {
            sides.push((sample.0.clone(), is_special.into()));
        }
    }
    let test = simple(&Evidence::new(&sides, evidence.vocabulary, true), meter)?;
    evidence.confirmed(test.map(|test| test.select(special, rule)), meter)
}

/// As for a game with a quota: the condition changes once as one number grows, at a formula in the other.
pub fn by_threshold(evidence: &Evidence<'_>, meter: &mut Meter) -> Fallible<Option<Expr>> {
    let &[first, second] = evidence.slots.as_slice() else {
        return Ok(None);
    };
    for (heap, quota) in [(first, second), (second, first)] {
        meter.spend(cost::FIT_SORTED * evidence.samples.len() as u64)?;
        let mut sorted = evidence.samples.clone();
        sorted.sort_by_key(|(numbers, _)| (numbers[heap], numbers[quota]));
        let is_change =
            |pair: &&[&Sample]| pair[0].0[heap] == pair[1].0[heap] && pair[0].1 != pair[1].1;
        let changes: Vec<&Sample> = sorted
            .windows(2)
            .filter(is_change)
            .map(|pair| pair[1])
            .collect();
        let Some(&&(_, beyond)) = changes.first() else {
            continue;
        };
        if changes.iter().any(|change| change.1 != beyond) {
            continue;
        }
        let threshold = |(numbers, _): &Sample| {
            let mut numbers = numbers.clone();
            let least = std::mem::take(&mut numbers[quota]);
            (numbers, least)
        };
        let thresholds: Vec<Sample> = changes.into_iter().map(threshold).collect();
        let thresholds = Evidence::new(&thresholds, evidence.vocabulary, false);
        let Some(least) = on_a_share(meter, 2, |meter| super::any_formula(&thresholds, meter))?
        else {
            continue;
        };
        let is_below = variable(quota).is_below(least);
        let rule = if beyond == 0 {
            is_below.clone()
        } else {
            is_below.opposite()
        };
        // Some heaps, such as 0, have no threshold.
        let misses = Evidence::new(
            evidence.misses(&rule, usize::MAX, meter)?,
            evidence.vocabulary,
            true,
        );
        let endless = Vec::from_iter(misses.values_of(heap));
        if endless.len() <= MOST_EXCEPTIONS {
            let is_below = is_among(&variable(heap), &endless).or(is_below);
            let condition = if beyond == 0 {
                is_below
            } else {
                is_below.opposite()
            };
            if let Some(condition) = evidence.confirmed(Some(condition), meter)? {
                return Ok(Some(condition));
            }
        }
    }
    Ok(None)
}
