//! Solves a game on one set, or on one list of fixed length, as a game on a word of bits.
//!
//! Whatever is out of the ordinary (an error in a rule, a cycle, a board that outgrows the word) gives `None`, and
//! the plain solver then does the work or reports the fault.

use super::board_moves::{BoardShape, Unsuited, tabulate};
use crate::base::Fallible;
use crate::eval::runtime::{BoardGame, Machine, Play, uses_fast_paths};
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
    let Some(slot) = board_parameter(machine, game).filter(|_| play.gives_values()) else {
        return Ok(None);
    };
    let parameters = machine.store.signature(game).parameters.clone();
    let board = machine.store.argument(position, slot);
    let mut fixed = Vec::new();
    for (index, ty) in parameters
        .iter()
        .enumerate()
        .filter(|(index, _)| *index != slot)
    {
        fixed.push(
            machine
                .store
                .persist(machine.store.argument(position, index), ty)?,
        );
    }
    let is_set = matches!(parameters[slot], Type::Set(_));
    let items = machine.store.items(board);
    let encoded = |known: &BoardGame| {
        let shape = BoardShape {
            is_set,
            cells: known.cells,
            symbols: &known.symbols,
        };
        (known.game == game && known.fixed == fixed).then(|| shape.encode(items))?
    };
    let (mut known, word) = match machine
        .kernels
        .boards
        .iter()
        .enumerate()
        .rev()
        .find_map(|(index, known)| Some((index, encoded(known)?)))
    {
        Some((index, word)) => (machine.kernels.boards.remove(index), word),
        None if Store::len(board) < FEWEST_CELLS || machine.kernels.boards.len() >= MOST_BOARDS => {
            return Ok(None);
        }
        None => match new_board(machine, game, position, slot, fixed)? {
            Some(found) => found,
            None => return Ok(give_up(machine, game)),
        },
    };
    let Some(value) = known
        .bits
        .value(word, play == Play::Misere, &mut machine.store.meter)?
    else {
        return Ok(give_up(machine, game));
    };
    machine.kernels.boards.push(known);
    Ok(Some(value))
}

fn give_up(machine: &mut Machine, game: GameId) -> Option<u64> {
    *machine.kernels.board_failures.entry(game).or_default() += 1;
    None
}

/// The first parameter that is a list or a set, in a game that may be tried as a board.
fn board_parameter(machine: &Machine, game: GameId) -> Option<usize> {
    let typed = &machine.compiled.program.games[game.0 as usize];
    let is_collection = |ty: &Type| matches!(ty, Type::List(_) | Type::Set(_));
    let slot = machine
        .store
        .signature(game)
        .parameters
        .iter()
        .position(is_collection)?;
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
    let is_set = matches!(machine.store.signature(game).parameters[slot], Type::Set(_));
    let items = machine
        .store
        .items(machine.store.argument(position, slot))
        .to_vec();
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
        match machine.at_position(game, position, |machine| {
            Ok(tabulate(machine, game, slot, shape))
        })? {
            Ok(moves) => {
                return Ok(Some((
                    BoardGame {
                        game,
                        fixed,
                        cells: shape.cells,
                        symbols,
                        bits: BitGame::new(moves),
                    },
                    word,
                )));
            }
            Err(Unsuited::NewSymbol(symbol)) => symbols.push(symbol),
            Err(Unsuited::Stopped(stop)) if stop.limit().is_some() => return Err(stop),
            Err(_) => return Ok(None),
        }
    };
    match machine.within(TABULATING_WORK, attempt) {
        Err(stop) if !stop.limit().is_some_and(crate::base::Limit::ends_the_run) => Ok(None),
        result => result.map(Option::flatten),
    }
}
