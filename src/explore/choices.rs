//! The moves that an answer may mean and the moves that win, even where the options are too many to list.

use super::marking::options_with_sizes;
use super::vast_moves::{self, Moves, after_move};
use crate::base::{Fallible, Limit};
use crate::eval::Machine;
use crate::typing::{Clause, Convention, Rules};
use crate::value::{P, Position, Shape, Type, Word};

/// A summand whose options take more than this to list has too many.
const LISTING_WORK: u64 = 300_000;
/// The same, for a board or a list with no large number, whose moves are hard to guess.
const PATIENT_LISTING_WORK: u64 = 100_000_000;
const SEARCH_WORK: u64 = 800_000_000;
/// A periodic game has a winning move that takes or splits off no more than one of these, unless its period is very long.
const SMALL_MOVES: [Word; 2] = [8, 100];
const MOST_GUESSES: usize = 12_000;

/// A legal move.
#[derive(Clone, Copy)]
pub struct Choice {
    /// The whole position that it leaves.
    pub option: Position,
    /// The summand that it is made in, and what that becomes.
    pub part: usize,
    pub after: Position,
}

pub struct Choices {
    pub list: Vec<Choice>,
    /// Whether the list has every move that can be written with the given numbers.
    pub is_complete: bool,
}

/// The position's numbers. `None` if it holds a string or a `game([…])`.
pub fn state(position: Position, machine: &mut Machine) -> Fallible<Option<Vec<Word>>> {
    let store = &machine.store;
    let own_numbers = |part: Position| {
        let Shape::Game(game) = store.shape(part) else {
            return None;
        };
        let signature = store.signature(game);
        let places = 0..signature.parameters.len();
        signature
            .is_numeric()
            .then(|| places.map(move |place| store.argument(part, place)))
    };
    // This is asked of every option, and most games have only numbers.
    let each: Option<Vec<_>> = store.parts(position).into_iter().map(own_numbers).collect();
    if let Some(each) = each {
        return Ok(Some(each.into_iter().flatten().collect()));
    }
    let listed = machine.with_scratch(|machine| {
        let mark = machine.store.stage_mark();
        machine.store.stage_state(position)?;
        Ok(machine.store.staged(mark).to_vec())
    });
    match listed {
        Err(stop) if stop.limit().is_none() => Ok(None),
        listed => listed.map(Some),
    }
}

/// All the heaps, if the position is nothing but nim.
pub fn only_nim(position: Position, machine: &Machine) -> Option<Vec<Word>> {
    let parts = machine.store.parts(position);
    let heaps: Option<Vec<&[Word]>> = parts.iter().map(|&part| machine.nim_heaps(part)).collect();
    Some(heaps?.concat())
}

/// What a move's variable may be, if these numbers say what it takes or what it leaves.
fn likely_numbers(own: &[Word], written: &[Word]) -> Vec<Word> {
    let mut likely = [&[0, 1, 2], own, written].concat();
    for &number in written {
        likely.push(number.saturating_sub(1));
        for difference in own.iter().filter_map(|size| size.checked_sub(number)) {
            likely.push(difference);
            likely.extend(own.iter().filter_map(|&size| difference.checked_div(size)));
        }
    }
    likely.retain(|&number| number >= 0);
    likely.sort_unstable();
    likely.dedup();
    likely
}

/// The moves of one summand in which each variable of the rule is one of these numbers.
fn moves_with(part: Position, numbers: &[Word], machine: &mut Machine) -> Fallible<Vec<Position>> {
    let (Shape::Game(game), program) = (machine.store.shape(part), machine.program()) else {
        return Ok(Vec::new());
    };
    let Rules::Moves(rules) = &program.games[game.0 as usize].rules else {
        return Ok(Vec::new());
    };
    let mut options = Vec::new();
    for (place, (rule, _)) in rules.iter().enumerate() {
        let mut guesses: Vec<Vec<Word>> = vec![Vec::new()];
        let is_loop = |clause: &&Clause| matches!(clause, Clause::For(..));
        for _ in rule.clauses.iter().filter(is_loop) {
            let longer = |start: &Vec<Word>| {
                Vec::from_iter(numbers.iter().map(|&next| [&start[..], &[next]].concat()))
            };
            guesses = guesses.iter().flat_map(longer).take(MOST_GUESSES).collect();
        }
        for guess in guesses {
            let make = |machine: &mut Machine| machine.move_by_rule(part, place, &guess);
            options.extend(machine.if_in_reach(LISTING_WORK, make)?.flatten());
        }
    }
    Ok(options)
}

fn choices_in(part: Position, numbers: &[Word], machine: &mut Machine) -> Fallible<Moves> {
    if let Some(heaps) = machine.nim_heaps(part) {
        let mut sizes = [&[0], numbers].concat();
        for &heap in heaps {
            sizes.extend(numbers.iter().filter_map(|&taken| heap.checked_sub(taken)));
        }
        sizes.retain(|&size| size >= 0);
        sizes.sort_unstable();
        sizes.dedup();
        return Ok(Moves::of(Some(options_with_sizes(part, &sizes, machine)?)));
    }
    let is_numeric = matches!(machine.store.shape(part), Shape::Game(game) if machine.store.signature(game).is_numeric());
    let work = if is_numeric || machine.is_vast(part) {
        LISTING_WORK
    } else {
        PATIENT_LISTING_WORK
    };
    let mut moves = Moves::of(machine.if_in_reach(work, |machine| machine.options(part))?);
    if !moves.is_complete {
        let own = state(part, machine)?.unwrap_or_default();
        moves.options = moves_with(part, &likely_numbers(&own, numbers), machine)?;
    }
    Ok(moves)
}

/// All the moves of a small summand, and of a large one those that take or leave one of these numbers.
pub fn choices(position: Position, numbers: &[Word], machine: &mut Machine) -> Fallible<Choices> {
    let (mut list, mut is_complete) = (Vec::new(), true);
    for (part, summand) in machine.store.parts(position).into_iter().enumerate() {
        let moves = machine.with_scratch(|machine| choices_in(summand, numbers, machine))?;
        is_complete &= moves.is_complete;
        for after in moves.options {
            let option = after_move(position, part, after, machine)?;
            list.push(Choice {
                option,
                part,
                after,
            });
        }
    }
    Ok(Choices { list, is_complete })
}

/// Those of the choices with these numbers that are known to have this outcome.
pub fn choices_with_outcome(
    position: Position,
    numbers: &[Word],
    (outcome, convention): (Word, Convention),
    machine: &mut Machine,
) -> Fallible<Vec<Position>> {
    let list = choices(position, numbers, machine)?.list;
    let share = (SEARCH_WORK / list.len().max(1) as u64).max(LISTING_WORK);
    let mut found = Vec::new();
    for Choice { option, .. } in list {
        let its = machine.if_in_reach(share, |machine| machine.outcome(option, convention))?;
        if its == Some(outcome) {
            found.push(option);
        }
    }
    Ok(found)
}

/// The winning moves that can be found. In a game that may be drawn, some of them may lead round in a circle.
pub fn winning_options(
    position: Position,
    convention: Convention,
    machine: &mut Machine,
) -> Fallible<Moves> {
    if let Some(heaps) = only_nim(position, machine) {
        // In either convention, a winning move makes the nim-sum 0 or leaves a heap of at most 1.
        let sum = heaps.iter().fold(0, |sum, heap| sum ^ heap);
        let sizes = Vec::from_iter(heaps.iter().map(|heap| heap ^ sum).chain([1]));
        let mut found = choices_with_outcome(position, &sizes, (P, convention), machine)?;
        found.sort_by(|a, b| machine.store.compare(a.0, b.0, &Type::Position));
        return Ok(Moves::of(Some(found)));
    }
    machine.outcome(position, convention)?;
    let search = |machine: &mut Machine| machine.winning_moves(position, convention);
    let is_by_law = !machine.lemmas_used().is_empty();
    let is_brief = !is_by_law && machine.is_vast(position);
    let mut winning = if is_by_law {
        vast_moves::winning_moves(position, convention, SEARCH_WORK, machine)?
    } else {
        let work = if is_brief { LISTING_WORK } else { SEARCH_WORK };
        Moves::of(machine.if_in_reach(work, search)?)
    };
    for largest in SMALL_MOVES {
        if !winning.is_complete && winning.options.is_empty() {
            let small = Vec::from_iter(1..=largest);
            winning.options = choices_with_outcome(position, &small, (P, convention), machine)?;
        }
    }
    if is_brief && !winning.is_complete && winning.options.is_empty() {
        winning = Moves::of(machine.if_in_reach(SEARCH_WORK, search)?);
    }
    Ok(winning)
}

/// A winning move from an N-position, unless play is over or none is within reach.
pub fn winning_option(
    position: Position,
    convention: Convention,
    machine: &mut Machine,
) -> Fallible<Option<Position>> {
    if machine.may_draw(position) && convention == Convention::Normal && !machine.is_vast(position)
    {
        let quickest = |machine: &mut Machine| machine.deciding_options(position);
        if let Some([option]) = machine.if_in_reach(SEARCH_WORK, quickest)?.as_deref() {
            return Ok(Some(*option));
        }
    }
    let winning = winning_options(position, convention, machine)?;
    Ok(winning.options.first().copied())
}

/// Finds a winning move in one position after another, and spares the prover, which is slow.
#[derive(Default)]
pub struct Coach {
    /// The numbers of the latest P-positions that the prover has found. A class's positions often lead to the same.
    targets: Vec<Word>,
    times_asked: usize,
}

impl Coach {
    pub fn winning_option(
        &mut self,
        position: Position,
        convention: Convention,
        machine: &mut Machine,
    ) -> Fallible<Option<Position>> {
        const MOST_TIMES_ASKED: usize = 60;
        const MOST_TARGETS: usize = 12;
        if machine.lemmas_used().is_empty() || choices(position, &[], machine)?.is_complete {
            return winning_option(position, convention, machine);
        }
        let guessed = choices_with_outcome(position, &self.targets, (P, convention), machine)?;
        if !guessed.is_empty() || self.times_asked == MOST_TIMES_ASKED {
            return Ok(guessed.first().copied());
        }
        self.times_asked += 1;
        let found = winning_option(position, convention, machine)?;
        if let Some(option) = found {
            self.targets
                .splice(..0, state(option, machine)?.unwrap_or_default());
            self.targets.truncate(MOST_TARGETS);
        }
        Ok(found)
    }
}

/// For a step that must have a result.
pub fn or_out_of_effort<T>(found: Option<T>) -> Fallible<T> {
    found.ok_or_else(|| Limit::Effort.into())
}
