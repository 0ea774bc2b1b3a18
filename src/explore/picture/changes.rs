//! The spots of a panel that a move changes, found by comparing what it holds before and after.

use std::collections::BTreeMap;

use super::datum::Datum;
use super::networks::vertices_and_edges;
use super::panels::{Network, Panel, Style};
use super::pieces::MOST_CHIPS;
use super::sketch::Spot;
use crate::value::Word;

/// How many more of each item there are before than after, where that is not 0.
fn surplus<T: Ord>(
    before: impl IntoIterator<Item = T>,
    after: impl IntoIterator<Item = T>,
) -> BTreeMap<T, i64> {
    let mut counts = BTreeMap::new();
    before
        .into_iter()
        .for_each(|item| *counts.entry(item).or_insert(0) += 1);
    after
        .into_iter()
        .for_each(|item| *counts.entry(item).or_insert(0) -= 1);
    counts.retain(|_, count| *count != 0);
    counts
}

fn members<'a>(before: &'a Datum, after: impl Iterator<Item = &'a Datum>) -> Vec<Spot> {
    let changed = surplus(before.items(), after.flat_map(Datum::items));
    changed.into_keys().cloned().map(Spot::Member).collect()
}

/// The new size of each heap, in a list that may have been sorted or have lost its empty heaps.
fn matched_by_size(before: &[Word], after: &[Word]) -> Option<Vec<Word>> {
    let differences = before
        .iter()
        .zip(after)
        .filter(|(old, new)| old != new)
        .count();
    let is_in_order = after.is_sorted() || after.iter().rev().is_sorted();
    if before.len() == after.len() && (differences <= 1 || !is_in_order) {
        return None;
    }
    let changed = surplus(before.iter().copied(), after.iter().copied());
    let lost: Vec<(&Word, &i64)> = changed.iter().filter(|(_, count)| **count > 0).collect();
    let [(&lost, &1)] = lost[..] else {
        return None;
    };
    let left = changed
        .iter()
        .find(|(_, count)| **count < 0)
        .map_or(0, |(&size, _)| size);
    let heap = before.iter().rposition(|&size| size == lost)?;
    let mut sizes = before.to_vec();
    sizes[heap] = left;
    Some(sizes)
}

fn chips(before: &[Word], after: &[Word]) -> Vec<Spot> {
    let mut spots = Vec::new();
    for (heap, &old) in before.iter().enumerate() {
        let new = after.get(heap).copied().unwrap_or(0);
        if new < old && old <= MOST_CHIPS {
            spots.extend((new..old).map(|under| Spot::Chip(heap, under)));
        } else if new != old {
            spots.push(Spot::Heap(heap));
        }
    }
    spots
}

/// Where a row changes. If its length does too, that is all but the ends that `after` starts and finishes with.
fn places_in_row(before: &[Datum], after: &[Datum]) -> Vec<usize> {
    if before.len() == after.len() {
        return (0..before.len())
            .filter(|&at| before[at] != after[at])
            .collect();
    }
    let is_kept = |(old, new): &(&Datum, &Datum)| old == new;
    let start = before.iter().zip(after).take_while(is_kept).count();
    let ends = before[start..]
        .iter()
        .rev()
        .zip(after[start..].iter().rev());
    (start..before.len() - ends.take_while(is_kept).count()).collect()
}

/// `after` has the panel's value in each summand that the move leaves in place of this one.
pub fn changes(panel: &Panel, after: &[Datum]) -> Option<Vec<Spot>> {
    let (before, first) = (&panel.value, after.first()?);
    Some(match &panel.style {
        Style::Rule => Vec::new(),
        Style::Heaps | Style::Staircase => chips(&before.numbers()?, &first.numbers()?),
        Style::LooseHeaps => {
            let (old, new) = (before.numbers()?, first.numbers()?);
            chips(&old, &matched_by_size(&old, &new).unwrap_or(new))
        }
        Style::Pins if before.number()? > MOST_CHIPS => vec![Spot::Heap(0)],
        Style::Pins => {
            let right: Word = after[1..].iter().filter_map(Datum::number).sum();
            (first.number()?..before.number()? - right)
                .map(Spot::Pin)
                .collect()
        }
        Style::Chomp => {
            let bitten = |spot: Spot| match spot {
                Spot::Chip(row, column) => Some(Spot::Place(row, usize::try_from(column).ok()?)),
                _ => None,
            };
            chips(&before.numbers()?, &first.numbers()?)
                .into_iter()
                .filter_map(bitten)
                .collect()
        }
        Style::Row => {
            let joined: Vec<Datum> = after.iter().flat_map(Datum::items).cloned().collect();
            let places = places_in_row(before.items(), &joined);
            places.into_iter().map(|at| Spot::Place(0, at)).collect()
        }
        Style::Grid => {
            let of_row = |(row, old): (usize, &Datum)| {
                let new = first.items().get(row).map_or(&[][..], Datum::items);
                let places = places_in_row(old.items(), new);
                places.into_iter().map(move |at| Spot::Place(row, at))
            };
            before.items().iter().enumerate().flat_map(of_row).collect()
        }
        Style::Network(kind) if kind.has_vertices() => {
            let of_argument = |(at, old): (usize, &Datum)| {
                members(old, after.iter().filter_map(|each| each.items().get(at)))
            };
            before
                .items()
                .iter()
                .enumerate()
                .flat_map(of_argument)
                .collect()
        }
        Style::Cram(_)
        | Style::Cells
        | Style::Coins
        | Style::Strip
        | Style::Counters
        | Style::Network(_) => members(before, after.iter()),
        Style::Token(_) => vec![Spot::Member(first.clone())],
    })
}

/// The spots that a player would point at, of those that a move changes.
pub fn pointed_at(panel: &Panel, mut spots: Vec<Spot>) -> Vec<Spot> {
    match (&panel.style, panel.value.number()) {
        // The rules list only one of two moves that mirror each other.
        (Style::Pins, Some(count)) => {
            let mirrored = |spot: &Spot| match *spot {
                Spot::Pin(pin) => Some(Spot::Pin(count - 1 - pin)),
                _ => None,
            };
            spots.extend(spots.iter().filter_map(mirrored).collect::<Vec<Spot>>());
        }
        (Style::Network(kind @ Network::NodeKayles), _) => {
            let (_, edges) = vertices_and_edges(*kind, &panel.value).unwrap_or_default();
            let vertex = |spot: &Spot| match spot {
                Spot::Member(member) => member.number(),
                _ => None,
            };
            let taken: Vec<Word> = spots.iter().filter_map(vertex).collect();
            let takes_just_these = |chosen: &&Word| {
                let own = edges.iter().filter(|edge| edge.contains(chosen));
                let around = own.flatten().chain([*chosen]);
                surplus(around, []).into_keys().eq(&taken)
            };
            let chosen = taken.iter().filter(takes_just_these);
            spots = chosen.map(|&vertex| Spot::Member(Datum::Number(vertex))).collect();
        }
        // The lowest chip that is taken stands for those above it.
        _ => spots.dedup_by(|upper, lower| {
            matches!((upper, lower), (Spot::Chip(one, _), Spot::Chip(other, _)) if one == other)
        }),
    }
    spots
}
