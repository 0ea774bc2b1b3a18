//! Turns a game on one set, or on one list or string of fixed length, into a game on a word of bits.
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
//! was cut short is dropped. `games/cells.rs` solves it, and says when a search may skip options.

use super::board_moves::{Unsuited, board_of, tabulate};
use crate::base::{Fallible, Limit};
use crate::eval::runtime::{BoardGame, BoardShape, Machine, uses_fast_paths};
use crate::solve::BitGame;
use crate::typing::Rules;
use crate::value::{GameId, Position, Shape, Store, Type, Word};

/// A smaller board does not repay the making of its table of moves.
const FEWEST_CELLS: usize = 12;
const MOST_FAILURES: u32 = 2;
const MOST_BOARDS: usize = 256;
const TABULATING_WORK: u64 = 5_000_000;

/// Takes out of the machine the latest game of bits that can hold the position, or makes one. Also gives its word.
pub fn take_board(machine: &mut Machine, position: Position) -> Fallible<Option<(BoardGame, u64)>> {
    let Shape::Game(game) = machine.store.shape(position) else {
        return Ok(None);
    };
    let Some(slot) = board_parameter(machine, game) else {
        return Ok(None);
    };
    let fixed = other_arguments(machine, game, position, slot)?;
    let board = board_of(&mut machine.store, game, position, slot)?;
    let items = machine.store.items(board);
    for (index, known) in machine.kernels.boards.iter().enumerate().rev() {
        if known.game == game
            && known.fixed == fixed
            && let Some(word) = known.shape.encode(items)
        {
            return Ok(Some((machine.kernels.boards.remove(index), word)));
        }
    }
    if Store::len(board) < FEWEST_CELLS || machine.kernels.boards.len() >= MOST_BOARDS {
        return Ok(None);
    }
    let found = new_board(machine, game, position, slot, fixed)?;
    if found.is_none() {
        *machine.kernels.board_failures.entry(game).or_default() += 1;
    }
    Ok(found)
}

impl BoardGame {
    /// `None` if the position is no board of this game.
    pub fn word_of(&self, position: Position, machine: &mut Machine) -> Fallible<Option<u64>> {
        if machine.store.shape(position) != Shape::Game(self.game)
            || other_arguments(machine, self.game, position, self.slot)? != self.fixed
        {
            return Ok(None);
        }
        let board = board_of(&mut machine.store, self.game, position, self.slot)?;
        Ok(self.shape.encode(machine.store.items(board)))
    }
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
    let has_failed = machine.kernels.board_failures.get(&game) >= Some(&MOST_FAILURES);
    let may_draw = machine.compiled.may_draw[game.0 as usize];
    (is_plain && !may_draw && !has_failed && uses_fast_paths()).then_some(slot)
}

fn new_board(
    machine: &mut Machine,
    game: GameId,
    position: Position,
    slot: usize,
    fixed: Vec<Word>,
) -> Fallible<Option<(BoardGame, u64)>> {
    let is_set = matches!(machine.store.signature(game).parameters[slot], Type::Set(_));
    let board = board_of(&mut machine.store, game, position, slot)?;
    let items = machine.store.items(board).to_vec();
    let mut symbols = items.clone();
    symbols.sort_unstable();
    symbols.dedup();
    let mut shape = BoardShape {
        is_set,
        cells: items.len(),
        symbols,
    };
    let attempt = |machine: &mut Machine| loop {
        let Some(word) = shape.encode(&items) else {
            return Ok(None);
        };
        let unroll = |machine: &mut Machine| Ok(tabulate(machine, game, slot, &shape));
        match machine.at_position(game, position, unroll)? {
            Ok(moves) => return Ok(Some((BitGame::new(moves), word))),
            Err(Unsuited::NewSymbol(symbol)) => {
                shape.symbols.push(symbol);
                shape.cells += usize::from(is_set);
            }
            Err(Unsuited::Stopped(stop)) if stop.limit().is_some() => return Err(stop),
            Err(Unsuited::Form | Unsuited::Needs(_) | Unsuited::Stopped(_)) => return Ok(None),
        }
    };
    let found = match machine.within(TABULATING_WORK, attempt) {
        Err(stop) if !stop.limit().is_some_and(Limit::ends_the_run) => None,
        result => result?.flatten(),
    };
    let board = |bits: BitGame| BoardGame {
        game,
        slot,
        fixed,
        shape,
        bits,
    };
    Ok(found.map(|(bits, word)| (board(bits), word)))
}
