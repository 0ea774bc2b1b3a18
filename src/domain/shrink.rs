//! Smaller values to try in place of one that fails.

use quickcheck::Arbitrary;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Domain;
use super::enumerate::numbered_game;
use crate::base::{Fallible, cost, with_stack};
use crate::value::{Position, Store, Type, Word};

/// In a game with more positions, whole positions are cut before single moves are tried.
const MOST_POSITIONS_FOR_MOVES: usize = 30;

impl Domain {
    /// Candidates, boldest first. Each is simpler than `value`, but may lie outside the domain.
    pub fn shrinks(&self, store: &mut Store, value: Word) -> Fallible<Vec<Word>> {
        match self {
            Domain::Numbers(numbers) => {
                let index = numbers.index_of(value).unwrap_or(0);
                // Halving finds a threshold. Dropping one bit, or a few units, keeps a residue or a pattern of bits.
                let without_bits = (0..u64::BITS).rev().map(|bit| index & !(1 << bit));
                let nearby = (2..=12).rev().filter_map(|step| index.checked_sub(step));
                let indices = index
                    .shrink()
                    .chain(without_bits)
                    .chain(nearby)
                    .filter(|&smaller| smaller < index);
                Ok(indices.filter_map(|smaller| numbers.nth(smaller)).collect())
            }
            Domain::Items(list, kind) => {
                let items = store.items(*list);
                let item = kind.item().unwrap_or(&Type::Never);
                let index = items
                    .iter()
                    .position(|&each| store.equal(each, value, item))
                    .unwrap_or(0);
                Ok(index.shrink().map(|smaller| items[smaller]).collect())
            }
            Domain::Lists(items, _) => simpler_items(store, value, Some(items))?
                .into_iter()
                .map(|list| store.list(list))
                .collect(),
            Domain::Subsets(items, _, item) => simpler_items(store, value, Some(items))?
                .into_iter()
                .map(|set| set_of(store, &set, item))
                .collect(),
            Domain::Partitions { .. } => {
                let parts = Domain::Numbers(super::Numbers::between(1, None));
                let descending = |mut parts: Vec<Word>| {
                    parts.sort_unstable_by(|a, b| b.cmp(a));
                    parts
                };
                simpler_items(store, value, Some(&parts))?
                    .into_iter()
                    .map(|parts| store.list(descending(parts)))
                    .collect()
            }
            Domain::Graphs(_) => simpler_items(store, value, None)?
                .into_iter()
                .map(|edges| store.list(edges))
                .collect(),
            Domain::Games(_) => Ok([
                pruned_games(store, value)?,
                simpler_games(store, Position(value), 2)?,
            ]
            .concat()),
        }
    }

    /// The member nearest to a value that a change in an earlier variable may have put out of range.
    pub fn nearest(&self, value: Word) -> Word {
        match self {
            Domain::Numbers(numbers) => value.min(numbers.high.unwrap_or(value)).max(numbers.low),
            Domain::Items(..)
            | Domain::Lists(..)
            | Domain::Subsets(..)
            | Domain::Partitions { .. }
            | Domain::Games(_)
            | Domain::Graphs(_) => value,
        }
    }
}

fn set_of(store: &mut Store, members: &[Word], item: &Type) -> Fallible<Word> {
    let mark = store.stage_mark();
    members.iter().try_for_each(|&member| store.stage(member))?;
    store.finish_set(mark, item)
}

/// The list with a run of items dropped, or with one item shrunk, alone or together with its copies.
fn simpler_items(
    store: &mut Store,
    list: Word,
    domain: Option<&Domain>,
) -> Fallible<Vec<Vec<Word>>> {
    let items = store.items(list).to_vec();
    let mut simpler = Vec::new();
    for run in
        std::iter::successors(Some(items.len()), |run| Some(run / 2)).take_while(|&run| run > 0)
    {
        for start in (0..=items.len() - run).step_by(run) {
            store.meter.spend(cost::SHRINK * items.len() as u64)?;
            simpler.push([&items[..start], &items[start + run..]].concat());
        }
    }
    let Some(domain) = domain else {
        return Ok(simpler);
    };
    for (index, &item) in items.iter().enumerate() {
        for smaller in domain.shrinks(store, item)? {
            store
                .meter
                .spend(cost::SHRINK + cost::SHRINK_ITEM * items.len() as u64)?;
            if items[index + 1..].contains(&item) {
                simpler.push(
                    items
                        .iter()
                        .map(|&each| if each == item { smaller } else { each })
                        .collect(),
                );
            }
            simpler.push([&items[..index], &[smaller], &items[index + 1..]].concat());
        }
    }
    Ok(simpler)
}

/// The game with one position cut out, or one move, however deep it lies.
fn pruned_games(store: &mut Store, game: Word) -> Fallible<Vec<Word>> {
    let options =
        |store: &Store, position: Word| store.items(store.members(Position(position))).to_vec();
    let mut positions = vec![game];
    let mut seen = FxHashSet::default();
    let mut moves = Vec::new();
    let mut next = 0;
    while let Some(&position) = positions.get(next) {
        moves.extend(
            options(store, position)
                .into_iter()
                .map(|option| (Some(position), option)),
        );
        positions.extend(
            options(store, position)
                .into_iter()
                .filter(|&option| seen.insert(option)),
        );
        next += 1;
    }
    moves.retain(|_| positions.len() <= MOST_POSITIONS_FOR_MOVES);
    let cuts = positions[1..]
        .iter()
        .map(|&position| (None, position))
        .chain(moves);
    cuts.map(|cut| without(store, game, cut, &mut FxHashMap::default()))
        .collect()
}

/// `cut` is a move, from one position or from any.
fn without(
    store: &mut Store,
    game: Word,
    cut: (Option<Word>, Word),
    made: &mut FxHashMap<Word, Word>,
) -> Fallible<Word> {
    if let Some(&pruned) = made.get(&game) {
        return Ok(pruned);
    }
    let options = store.items(store.members(Position(game))).to_vec();
    let mark = store.stage_mark();
    store
        .meter
        .spend(cost::PRUNE_POSITION + cost::PRUNE_OPTION * options.len() as u64)?;
    for option in options
        .into_iter()
        .filter(|&option| cut != (None, option) && cut != (Some(game), option))
    {
        let pruned = with_stack(|| without(store, option, cut, made))?;
        store.stage(pruned)?;
    }
    let pruned = store.finish_options(mark)?.0;
    made.insert(game, pruned);
    Ok(pruned)
}

fn simpler_games(store: &mut Store, game: Position, depth: usize) -> Fallible<Vec<Word>> {
    let options = store.items(store.members(game)).to_vec();
    let mut simpler: Vec<Word> = (0..16)
        .map(|index| numbered_game(store, index).map(|small| small.0))
        .collect::<Fallible<_>>()?;
    simpler.truncate(if depth == 0 { 2 } else { 16 });
    simpler.extend(&options);
    for (index, &option) in options.iter().enumerate() {
        let inner = if depth == 0 {
            Vec::new()
        } else {
            with_stack(|| simpler_games(store, Position(option), depth - 1))?
        };
        for replacement in [None].into_iter().chain(inner.into_iter().map(Some)) {
            let mark = store.stage_mark();
            options[..index]
                .iter()
                .chain(&replacement)
                .chain(&options[index + 1..])
                .try_for_each(|&each| store.stage(each))?;
            simpler.push(store.finish_options(mark)?.0);
        }
    }
    simpler.retain(|&candidate| store.compare(candidate, game.0, &Type::Position).is_lt());
    Ok(simpler)
}
