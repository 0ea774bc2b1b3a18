//! Searches for one small term that gives every sample's result.

use super::Sample;
use super::evidence::{Evidence, numeral, spread};
use super::terms::{Reach, TermId, Terms, combined};
use crate::base::{Fallible, Meter, cost};
use crate::typing::{Arithmetic, Expr};
use crate::value::Word;

const PROBES: usize = 20;
/// A term that fits the probes and misses a sample gives a new probe, and the search starts again.
const MOST_ROUNDS: usize = 8;

/// How far a search goes, in sizes of terms.
#[derive(Clone, Copy)]
pub struct Depth {
    listed: usize,
    tried: usize,
    /// Of a sum, difference or nim-sum of two listed terms.
    paired: usize,
}

#[rustfmt::skip]
impl Depth {
    /// What is simpler than any table.
    pub const TINY: Depth = Depth { listed: 3, tried: 5, paired: 5 };
    pub const QUICK: Depth = Depth { listed: 4, tried: 6, paired: 7 };
    pub const DEEP: Depth = Depth { listed: 6, tried: 9, paired: 11 };
}

pub fn small_term(
    evidence: &Evidence<'_>,
    reach: Reach,
    depth: Depth,
    meter: &mut Meter,
) -> Fallible<Option<Expr>> {
    let supported = evidence.size_supported();
    let depth = Depth {
        tried: depth.tried.min(supported),
        paired: depth.paired.min(supported),
        ..depth
    };
    let mut probes = spread(&evidence.samples, PROBES);
    for _ in 0..MOST_ROUNDS {
        let bytes_before = meter.bytes_left();
        let terms = evidence.terms(&probes, reach, meter)?;
        let Some(term) = on_probes(terms, &probes, depth, meter)? else {
            break;
        };
        meter.release(bytes_before.saturating_sub(meter.bytes_left()));
        let misses = evidence.misses(&term, 2, meter)?;
        if misses.is_empty() {
            return Ok(Some(term));
        }
        probes.splice(..0, misses);
    }
    Ok(None)
}

fn on_probes(
    mut terms: Terms,
    probes: &[&Sample],
    depth: Depth,
    meter: &mut Meter,
) -> Fallible<Option<Expr>> {
    /// A pair is taken as soon as no term could be more than this much smaller.
    const NEAR_ENOUGH: usize = 2;
    let wanted: Vec<Word> = probes.iter().map(|probe| probe.1).collect();
    let mut pair: Option<(usize, Expr)> = None;
    for size in 1..=depth.tried {
        if let Some(term) = terms.find(size, &wanted, meter)? {
            return Ok(Some(term));
        } else if size <= depth.listed {
            for term in terms.grow(meter)? {
                meter.spend(cost::FIT_TERM + cost::FIT_VALUE * wanted.len() as u64)?;
                let bound = pair.as_ref().map_or(depth.paired + 1, |(size, _)| *size);
                let completed = completed(&terms, term, &wanted);
                pair = completed.filter(|(size, _)| *size < bound).or(pair);
            }
        }
        if pair
            .as_ref()
            .is_some_and(|(own, _)| *own <= size + NEAR_ENOUGH)
        {
            break;
        }
    }
    Ok(pair.map(|(_, expr)| expr))
}

/// `+`, `-` and `xor` can be undone, so the other operand is looked up and not searched for.
fn completed(terms: &Terms, term: TermId, wanted: &[Word]) -> Option<(usize, Expr)> {
    use Arithmetic::{Add, Subtract, Xor};
    let undone = |undo: Arithmetic| -> Option<Vec<Word>> {
        let pairs = wanted.iter().zip(terms.row(term));
        pairs.map(|(&all, &own)| combined(undo, all, own)).collect()
    };
    let size = terms.size(term) + 1;
    let rest = undone(Subtract)?;
    if rest.iter().all(|&offset| offset == rest[0]) {
        let operator = if rest[0] < 0 { Subtract } else { Add };
        let shifted = terms
            .expr(term)
            .with(operator, numeral(rest[0].checked_abs()?));
        return Some((size + 1, shifted));
    }
    let with_other = |(operator, row): (Arithmetic, Option<Vec<Word>>)| {
        let other = terms.with_row(&row?)?;
        let is_allowed = terms.may_combine(operator, other, term);
        is_allowed.then(|| {
            (
                size + terms.size(other),
                terms.joined(operator, other, term),
            )
        })
    };
    let ways = [
        (Add, Some(rest)),
        (Xor, undone(Xor)),
        (Subtract, undone(Add)),
    ];
    ways.into_iter()
        .filter_map(with_other)
        .min_by_key(|(size, _)| *size)
}
