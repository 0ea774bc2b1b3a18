//! The rule of nim that an illegal answer breaks.

use super::leavings::without;
use super::spelling::Phrase;
use crate::base::words::{counted, joined};
use crate::value::Word;

pub fn fault_in_nim_heaps(heaps: &[Word], written: &[Word]) -> String {
    match (&without(heaps, written)[..], &without(written, heaps)[..]) {
        (_, new) if new.iter().any(|&size| size < 0) => "a heap cannot fall below 0".to_owned(),
        ([old], [new]) => {
            format!("it raises a heap from {old} to {new}, and a move must lower one")
        }
        ([] | [_], _) => "it adds a heap, and a move must lower one".to_owned(),
        (old, _) => format!(
            "it changes {} heaps ({}), and a move lowers just one",
            old.len(),
            joined(old, ", ")
        ),
    }
}

pub fn fault_in_nim_move(heaps: &[Word], phrase: &Phrase) -> Option<String> {
    let after = |label: &str| phrase.after(label).map(|numbers| numbers[0]);
    let size_of = |place: Word| {
        (1..)
            .zip(heaps)
            .find(|each| each.0 == place)
            .map(|each| *each.1)
    };
    let old = after("of").or(after("from")).or(after("to").and(after("")));
    Some(match (after("take"), after("heap"), old, after("to")) {
        (Some(..=0), ..) => "a move must take at least 1".to_owned(),
        (_, Some(place), ..) if size_of(place).is_none() && !heaps.contains(&place) => {
            format!(
                "there is no heap {place}, in {}",
                counted(heaps.len() as u64, "heap")
            )
        }
        (Some(taken), Some(place), ..) if taken > size_of(place)? => {
            format!("heap {place} has only {}", size_of(place)?)
        }
        (_, _, Some(old), _) if !heaps.contains(&old) => format!("there is no heap of {old}"),
        (Some(taken), _, Some(old), _) if taken > old => format!("that heap has only {old}"),
        (_, _, Some(old), Some(new)) if new >= old => "a move must lower a heap".to_owned(),
        _ => return None,
    })
}
