//! Finds short typed expressions that fit computed values. `guess` prints them, and the prover tries them.
//!
//! Nothing here is trusted.

mod cases;
mod comparisons;
mod evidence;
mod parts;
mod sequences;
mod small_terms;
mod tables;
pub mod terms;
mod tidy;

pub use sequences::of_pattern;
pub use tidy::{Linear, tidy};

use comparisons::{Bounds, join_comparisons};
use evidence::{Evidence, on_a_share};
use small_terms::{Depth, small_term};
use terms::Reach;

use crate::base::{Fallible, Meter};
use crate::typing::Expr;
use crate::value::Word;

/// A value for each variable, and the result there. For a condition, the result is 1 where it holds and 0 elsewhere.
pub type Sample = (Vec<Word>, Word);

/// What a formula may be made of. Its variables are numbers, in the first slots.
#[derive(Clone, Default)]
pub struct Vocabulary {
    /// Numbers that are worth trying beside the small ones, such as those that the rules spell out.
    pub constants: Vec<Word>,
    /// Whether it must keep to what the prover can read.
    pub is_for_prover: bool,
}

/// The simplest formula that gives every sample's result. The samples come smallest first.
/// `None` if there is none within the meter's budget.
pub fn formula(
    samples: &[Sample],
    vocabulary: &Vocabulary,
    meter: &mut Meter,
) -> Fallible<Option<Expr>> {
    let evidence = Evidence::new(samples, vocabulary, false);
    on_a_share(meter, 1, |meter| any_formula(&evidence, meter))
}

/// The simplest condition that holds of just the samples whose result is 1.
pub fn condition(
    samples: &[Sample],
    vocabulary: &Vocabulary,
    meter: &mut Meter,
) -> Fallible<Option<Expr>> {
    if samples.is_empty() {
        return Ok(Some(false.into()));
    }
    let evidence = Evidence::new(samples, vocabulary, true);
    on_a_share(meter, 1, |meter| any_formula(&evidence, meter))
}

type Search = fn(&Evidence<'_>, &mut Meter) -> Fallible<Option<Expr>>;

/// The cheap and likely searches come first. Each has a share of the work, so none starves the later ones.
fn any_formula(evidence: &Evidence<'_>, meter: &mut Meter) -> Fallible<Option<Expr>> {
    const FOR_CONDITIONS: &[Search] = &[
        simple,
        parts::by_row,
        parts::by_threshold,
        quick_last_resort,
        deep,
        deep_last_resort,
    ];
    const FOR_VALUES: &[Search] = &[
        simple,
        parts::by_row,
        quick_last_resort,
        parts::with_edges,
        parts::by_parity,
        deep,
        deep_last_resort,
    ];
    if evidence.slots.is_empty() {
        return Ok(evidence.constant());
    }
    let searches = if evidence.is_condition {
        FOR_CONDITIONS
    } else {
        FOR_VALUES
    };
    for (place, search) in searches.iter().enumerate() {
        let is_whole = place == 0 || place + 1 == searches.len();
        let parts = if is_whole { 1 } else { 2 };
        if let Some(found) = on_a_share(meter, parts, |meter| search(evidence, meter))? {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// A constant, a short formula, or a table. The table is fitted first, as it is cheap and bounds the rest.
fn simple(evidence: &Evidence<'_>, meter: &mut Meter) -> Fallible<Option<Expr>> {
    const QUICK: Bounds = Bounds {
        comparison: 5,
        whole: 14,
    };
    let constant = evidence.constant();
    if constant.is_some() || evidence.slots.is_empty() {
        return Ok(constant);
    }
    let table = on_a_share(meter, 2, |meter| match evidence.slots[..] {
        [slot] => sequences::sequence(evidence, slot, meter),
        _ => tables::table(evidence, meter),
    })?;
    let table_size = table.as_ref().map_or(usize::MAX, Expr::node_count);
    let is_sequence = table.is_some() && evidence.slots.len() == 1;
    let short = if evidence.is_condition {
        // The size of a condition counts about half of its nodes.
        let whole = QUICK.whole.min(table_size / 2 + 1);
        conditions(evidence, Reach::Automatic, Bounds { whole, ..QUICK }, meter)?
    } else {
        let depth = if is_sequence {
            Depth::TINY
        } else {
            Depth::QUICK
        };
        let sum = match evidence.slots.len() {
            1 => None,
            _ => on_a_share(meter, 2, |meter| parts::by_variable(evidence, meter))?,
        };
        let term = on_a_share(meter, 2, |meter| {
            small_term(evidence, Reach::Automatic, depth, meter)
        })?;
        // A nim-sum of short parts shows the sum of games, which a shorter term may hide.
        let is_plain = |sum: &Expr| sum.node_count() < 4 * evidence.slots.len();
        match sum {
            Some(sum) if is_plain(&sum) => Some(sum),
            sum => term.or(sum),
        }
    };
    Ok(short
        .filter(|short| short.node_count() <= table_size)
        .or(table))
}

fn conditions(
    evidence: &Evidence<'_>,
    reach: Reach,
    bounds: Bounds,
    meter: &mut Meter,
) -> Fallible<Option<Expr>> {
    let mut found = None;
    on_a_share(meter, 2, |meter| {
        join_comparisons(evidence, reach, bounds, &mut found, meter).map(Some)
    })?;
    Ok(found)
}

fn deep_within(evidence: &Evidence<'_>, reach: Reach, meter: &mut Meter) -> Fallible<Option<Expr>> {
    const DEEP: Bounds = Bounds {
        comparison: 9,
        whole: 9,
    };
    match evidence.is_condition {
        true => conditions(evidence, reach, DEEP, meter),
        false => small_term(evidence, reach, Depth::DEEP, meter),
    }
}

fn deep(evidence: &Evidence<'_>, meter: &mut Meter) -> Fallible<Option<Expr>> {
    deep_within(evidence, Reach::Automatic, meter)
}

fn quick_last_resort(evidence: &Evidence<'_>, meter: &mut Meter) -> Fallible<Option<Expr>> {
    const SHORT: Bounds = Bounds {
        comparison: 5,
        whole: 8,
    };
    match evidence.last_resort() {
        None => Ok(None),
        Some(reach) if evidence.is_condition => conditions(evidence, reach, SHORT, meter),
        Some(reach) => small_term(evidence, reach, Depth::TINY, meter),
    }
}

fn deep_last_resort(evidence: &Evidence<'_>, meter: &mut Meter) -> Fallible<Option<Expr>> {
    match evidence.vocabulary.is_for_prover {
        true => Ok(None),
        false => deep_within(evidence, Reach::Anything, meter),
    }
}
