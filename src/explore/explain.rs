//! The answer key for a position.

use crate::base::words::joined;
use crate::base::{Fallible, cost};
use crate::eval::Machine;
use crate::file::Basis;
use crate::typing::Convention;
use crate::value::{Native, Position, Shape, Store};

/// Options are listed only if that takes less work than this.
const LISTING_WORK: u64 = 30_000_000;

pub struct AnswerKey {
    pub position: String,
    pub convention: Convention,
    pub value: u64,
    /// Each option and its value. `None` if there are too many to list.
    pub options: Option<Vec<(String, u64)>>,
    /// How many options there are, where that is known.
    pub option_count: Option<u128>,
    /// The heaps or summands whose values add up to the whole. Empty if no theorem says that they do.
    pub parts: Vec<(String, u64)>,
    /// Each option that is P, and what the move changes. `None` if there are too many options to search.
    pub winning_moves: Option<Vec<(String, String)>>,
}

fn nim_heaps(store: &Store, position: Position) -> Option<&[i64]> {
    (store.native(position) == Some(Native::Nim)).then(|| store.items(store.argument(position, 0)))
}

/// What differs between a position and its option.
fn change(store: &Store, from: Position, to: Position) -> String {
    let (before, after) = (store.parts(from), store.parts(to));
    let same_start = before.iter().zip(&after).take(before.len() - 1).take_while(|(old, new)| old == new).count();
    let same_end = before[same_start + 1..]
        .iter()
        .rev()
        .zip(after[same_start..].iter().rev())
        .take_while(|(old, new)| old == new)
        .count();
    let (old, new) = (&before[same_start..before.len() - same_end], &after[same_start..after.len() - same_end]);
    let place = if before.len() > 1 && store.shape(from) != Shape::Unordered {
        format!("part {}, ", same_start + 1)
    } else {
        String::new()
    };
    if let ([old], [new]) = (old, new)
        && let Some((old, new)) = nim_heaps(store, *old).zip(nim_heaps(store, *new))
        && let [index] = (0..old.len()).filter(|&index| old.get(index) != new.get(index)).collect::<Vec<_>>()[..]
        && old.len() == new.len()
    {
        return format!(
            "{place}heap {}: {} → {} (take {})",
            index + 1,
            old[index],
            new[index],
            old[index] - new[index]
        );
    }
    let show = |parts: &[Position]| {
        if parts.is_empty() {
            "nothing".to_owned()
        } else {
            joined(parts.iter().map(|&part| store.show_position(part)), " + ")
        }
    };
    format!("{}{} → {}", place.replace(',', ":"), show(old), show(new))
}

fn listed_options(position: Position, convention: Convention, machine: &mut Machine) -> Fallible<Vec<(String, u64)>> {
    let options = machine.options(position)?;
    machine.store.meter.spend(cost::LIST_OPTION * options.len() as u64)?;
    let mut listed = Vec::new();
    for option in options {
        listed.push((machine.store.keep_text(option)?, machine.value(option, convention)?));
    }
    Ok(listed)
}

/// The search for winning moves may take `work` more than the value did.
pub fn explain(position: Position, convention: Convention, work: u64, machine: &mut Machine) -> Fallible<AnswerKey> {
    let has_theorems = machine.basis() == Basis::Theorems;
    let value = machine.value(position, convention)?;
    let work = work + machine.store.meter.work();
    let winning_moves = match value {
        0 => Some(Vec::new()),
        _ => machine.within(work, |machine| machine.winning_moves(position, convention))?,
    };
    let (summands, mut parts) = (machine.store.parts(position), Vec::new());
    for &part in summands.iter().filter(|_| has_theorems && convention == Convention::Normal) {
        match nim_heaps(&machine.store, part) {
            Some(heaps) => parts.extend(heaps.iter().map(|&heap| (format!("*{heap}"), heap as u64))),
            None => parts.push((machine.store.show_position(part), machine.value(part, convention)?)),
        }
    }
    let chips = |part: &Position| {
        nim_heaps(&machine.store, *part).map(|heaps| heaps.iter().map(|&heap| heap as u128).sum::<u128>())
    };
    let nim_moves: Option<u128> =
        summands.iter().map(chips).sum::<Option<u128>>().filter(|_| machine.store.shape(position) != Shape::Unordered);
    let listing_work = if summands.iter().filter_map(chips).sum::<u128>() > 100_000 { 0 } else { LISTING_WORK };
    let options = machine.within(listing_work, |machine| listed_options(position, convention, machine))?;
    let store = &mut machine.store;
    let described = |option: Position| Ok((store.keep_text(option)?, change(store, position, option)));
    let winning_moves =
        winning_moves.map(|moves| moves.into_iter().map(described).collect::<Fallible<_>>()).transpose()?;
    Ok(AnswerKey {
        position: store.keep_text(position)?,
        convention,
        value,
        option_count: options.as_ref().map(|options| options.len() as u128).or(nim_moves),
        options,
        parts: if parts.len() > 1 { parts } else { Vec::new() },
        winning_moves,
    })
}
