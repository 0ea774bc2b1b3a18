//! Solves a game on one set, or on one list or string of fixed length, as a game on a word of bits.
//!
//! **It keeps** a table of moves for each game, size of board and choice of the other arguments, and the values of the
//! words that it has solved, apart for normal and misère play.
//!
//! **It forgets** the positions: none is made or checked, and none enters the solver's tables.
//!
//! **That is safe** because the game has no `requires`, no theorem and no way to a draw, and no move changes the other
//! arguments. So a word stands for one position, whose value is the mex rule on the table's moves. A board with a symbol
//! that the table lacks gets a new table. Whatever else is out of the ordinary (a fault in a rule, a cycle, a board that
//! outgrows the word) gives `None`, and the plain solver then does the work or reports the fault. A table whose solving
//! was cut short is dropped. `games/cells.rs` says when a search may skip options.

use std::collections::BTreeSet;

use super::board_moves::{BoardShape, Unsuited, board_of, tabulate};
use crate::base::{Fallible, Limit};
use crate::eval::runtime::{Account, BoardGame, Machine, Path, Play, uses_fast_paths};
use crate::solve::BitGame;
use crate::typing::Rules;
use crate::value::{GameId, Position, Shape, Store, Type, Word};

/// A smaller board does not repay the making of its table of moves.
const FEWEST_CELLS: usize = 12;
const MOST_FAILURES: u32 = 2;
const MOST_BOARDS: usize = 256;
const TABULATING_WORK: u64 = 5_000_000;

pub fn solve_as_board(
    machine: &mut Machine,
    position: Position,
    play: Play,
) -> Fallible<Option<u64>> {
    let Shape::Game(game) = machine.store.shape(position) else {
        return Ok(None);
    };
    if !play.gives_values() {
        return Ok(None);
    }
    let Some(slot) = board_parameter(machine, game) else {
        return Ok(None);
    };
    let fixed = other_arguments(machine, game, position, slot)?;
    let board = board_of(&mut machine.store, game, position, slot)?;
    let is_set = is_set(machine, game, slot);
    let start = machine.store.meter.work();
    let (mut known, word) = match take_known_board(machine, game, &fixed, board, is_set) {
        Some(found) => found,
        None if Store::len(board) < FEWEST_CELLS => return Ok(None),
        None if machine.kernels.boards.len() >= MOST_BOARDS => return Ok(None),
        None => match new_board(machine, game, position, slot, fixed)? {
            Some(found) => found,
            None => return Ok(give_up(machine, game)),
        },
    };
    let Some(value) = machine.value_of_word(&mut known.bits, word, play)? else {
        return Ok(give_up(machine, game));
    };
    if machine.credit(Path::Boards, start, Account::Asked) {
        machine.audit_plays(Path::Boards, position, &|machine, position| {
            check_board(machine, &known, slot, position, play)
        })?;
    }
    machine.kernels.boards.push(known);
    Ok(Some(value))
}

/// The audit of one position: the table gives the options that the rules do, and the value is their mex.
fn check_board(
    machine: &mut Machine,
    known: &BoardGame,
    slot: usize,
    position: Position,
    play: Play,
) -> Fallible<Vec<Position>> {
    let shape = BoardShape {
        is_set: is_set(machine, known.game, slot),
        cells: known.cells,
        symbols: &known.symbols,
    };
    let word_of = |machine: &mut Machine, each: Position| -> Fallible<u64> {
        let is_alike = machine.store.shape(each) == Shape::Game(known.game)
            && other_arguments(machine, known.game, each, slot)? == known.fixed;
        let board = is_alike.then(|| board_of(&mut machine.store, known.game, each, slot));
        Ok(board
            .transpose()?
            .and_then(|board| shape.encode(machine.store.items(board)))
            .unwrap_or_else(|| machine.mismatch(position, "an option is no such board")))
    };
    let moves = machine.interpreted_options(position, play)?;
    let options: Vec<Position> = moves.iter().map(|option| option.0).collect();
    let mut words = BTreeSet::new();
    for &option in &options {
        words.insert(word_of(machine, option)?);
    }
    let word = word_of(machine, position)?;
    machine.check_word(position, play, &known.bits, word, &words);
    Ok(options)
}

fn is_set(machine: &Machine, game: GameId, slot: usize) -> bool {
    matches!(machine.store.signature(game).parameters[slot], Type::Set(_))
}

/// The arguments beside the board, persisted so that they can be compared.
fn other_arguments(
    machine: &mut Machine,
    game: GameId,
    position: Position,
    board_slot: usize,
) -> Fallible<Vec<Word>> {
    let parameters = machine.store.signature(game).parameters.clone();
    let mut others = Vec::new();
    for (slot, ty) in parameters.iter().enumerate() {
        if slot != board_slot {
            let argument = machine.store.argument(position, slot);
            others.push(machine.store.persist(argument, ty)?);
        }
    }
    Ok(others)
}

/// The latest game of bits that can hold the board, and the board as its word.
fn take_known_board(
    machine: &mut Machine,
    game: GameId,
    fixed: &[Word],
    board: Word,
    is_set: bool,
) -> Option<(BoardGame, u64)> {
    for (index, known) in machine.kernels.boards.iter().enumerate().rev() {
        let shape = BoardShape {
            is_set,
            cells: known.cells,
            symbols: &known.symbols,
        };
        if known.game == game
            && known.fixed == fixed
            && let Some(word) = shape.encode(machine.store.items(board))
        {
            return Some((machine.kernels.boards.remove(index), word));
        }
    }
    None
}

fn give_up(machine: &mut Machine, game: GameId) -> Option<u64> {
    *machine.kernels.board_failures.entry(game).or_default() += 1;
    None
}

/// The first parameter that is a list or a set, or else a string, in a game that may be tried as a board.
fn board_parameter(machine: &Machine, game: GameId) -> Option<usize> {
    let typed = &machine.compiled.program.games[game.0 as usize];
    let is_collection = |ty: &Type| matches!(ty, Type::List(_) | Type::Set(_));
    let types = &machine.store.signature(game).parameters;
    let string = || types.iter().position(|ty| *ty == Type::Text);
    let slot = types.iter().position(is_collection).or_else(string)?;
    let is_plain = matches!(typed.rules, Rules::Moves(_))
        && typed.requires.is_none()
        && typed.theorem.is_none();
    let failures = machine
        .kernels
        .board_failures
        .get(&game)
        .copied()
        .unwrap_or(0);
    let may_draw = machine.compiled.may_draw[game.0 as usize];
    (is_plain && !may_draw && failures < MOST_FAILURES && uses_fast_paths()).then_some(slot)
}

fn new_board(
    machine: &mut Machine,
    game: GameId,
    position: Position,
    slot: usize,
    fixed: Vec<Word>,
) -> Fallible<Option<(BoardGame, u64)>> {
    let is_set = is_set(machine, game, slot);
    let board = board_of(&mut machine.store, game, position, slot)?;
    let items = machine.store.items(board).to_vec();
    let mut symbols = items.clone();
    symbols.sort_unstable();
    symbols.dedup();
    let attempt = |machine: &mut Machine| loop {
        let shape = BoardShape {
            is_set,
            cells: if is_set { symbols.len() } else { items.len() },
            symbols: &symbols,
        };
        let Some(word) = shape.encode(&items) else {
            return Ok(None);
        };
        let unroll = |machine: &mut Machine| Ok(tabulate(machine, game, slot, shape));
        match machine.at_position(game, position, unroll)? {
            Ok(moves) => {
                let known = BoardGame {
                    game,
                    fixed,
                    cells: shape.cells,
                    symbols,
                    bits: BitGame::new(moves),
                };
                return Ok(Some((known, word)));
            }
            Err(Unsuited::NewSymbol(symbol)) => symbols.push(symbol),
            Err(Unsuited::Stopped(stop)) if stop.limit().is_some() => return Err(stop),
            Err(Unsuited::Form | Unsuited::Needs(_) | Unsuited::Stopped(_)) => return Ok(None),
        }
    };
    match machine.within(TABULATING_WORK, attempt) {
        Err(stop) if !stop.limit().is_some_and(Limit::ends_the_run) => Ok(None),
        result => result.map(Option::flatten),
    }
}
