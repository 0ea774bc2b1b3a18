//! Unrolls a game's rules, for one size of board, into a table of moves on bits.
//!
//! **It keeps** one move for each case in which a rule gives an option. A case is split whenever `board_flow.rs` finds
//! that a clause, or the new board, needs a cell that is not known.
//!
//! **It forgets** the other cells. One board, in which they are empty or hold the first symbol, stands for all.
//!
//! **That is safe** because the new board must have the old one's length, and a copy of each unknown cell in its own
//! place. No rule asks about a game, so the table holds under every basis. Any fault is `Unsuited`: it may belong to a
//! board that is never reached.

use rustc_hash::FxHashMap;

use super::board_flow::{Flow, Tracer};
use crate::base::width::narrow;
use crate::base::{Fallible, Stop, cost};
use crate::eval::compile::asks_of_games;
use crate::eval::ops::collections::apply;
use crate::eval::runtime::{BoardShape, Machine};
use crate::solve::BitMove;
use crate::typing::{Clause, CollectionOp, Expr, Kind, Op, Rules, Slot};
use crate::value::{GameId, Position, Store, Type, Word};

const MOST_MOVES: usize = 2_000;

impl BoardShape {
    fn states(&self) -> u64 {
        if self.is_set {
            2
        } else {
            self.symbols.len() as u64
        }
    }

    fn cell_bits(&self) -> usize {
        self.states().next_power_of_two().ilog2().max(1) as usize
    }

    pub(super) fn mask(&self, cell: usize) -> u64 {
        ((1 << self.cell_bits()) - 1) << (cell * self.cell_bits())
    }

    pub(super) fn index(&self, symbol: Word) -> Option<usize> {
        self.symbols.iter().position(|&each| each == symbol)
    }

    /// The items must be persisted. `None` if they are no such board, or the board is too large for a word.
    pub fn encode(&self, items: &[Word]) -> Option<u64> {
        if self.cells.saturating_mul(self.cell_bits()) > u64::BITS as usize
            || !self.is_set && items.len() != self.cells
        {
            return None;
        }
        let mut word = 0;
        for (place, &item) in items.iter().enumerate() {
            word |= match self.is_set {
                true => 1 << self.index(item)?,
                false => (self.index(item)? as u64) << (place * self.cell_bits()),
            };
        }
        Some(word)
    }

    fn items(&self, word: u64) -> impl Iterator<Item = Word> {
        (0..self.cells).filter_map(move |cell| {
            let state = (word & self.mask(cell)) >> (cell * self.cell_bits());
            if self.is_set {
                (state == 1).then(|| self.symbols[cell])
            } else {
                Some(self.symbols[narrow::<usize>(state)])
            }
        })
    }
}

/// A position's board, as a set or a list. A string is the list of its letters.
pub fn board_of(store: &mut Store, game: GameId, position: Position, slot: Slot) -> Fallible<Word> {
    let board = store.argument(position, slot);
    if store.signature(game).parameters[slot] != Type::Text {
        return Ok(board);
    }
    apply(CollectionOp::Chars, &[board], &Type::Text, store)
}

pub enum Unsuited {
    /// The case must be split by the cells under this mask.
    Needs(u64),
    /// The rules have a form whose cells cannot be told.
    Form,
    /// A move brings in this member or item.
    NewSymbol(Word),
    Stopped(Box<Stop>),
}

impl From<Box<Stop>> for Unsuited {
    fn from(stop: Box<Stop>) -> Unsuited {
        Unsuited::Stopped(stop)
    }
}

pub type Unrolled<T = ()> = Result<T, Unsuited>;

/// The boards whose cells under `mask` hold `pattern`. The board of `pattern` alone stands for them all.
#[derive(Clone, Copy, Default)]
struct Known {
    mask: u64,
    pattern: u64,
}

struct Unroller<'a> {
    tracer: Tracer<'a>,
    game: GameId,
    board: Slot,
    /// The clauses so far that bind unknown cells, with the round of each. A new sample binds them again.
    unsettled: Vec<(&'a Clause, usize, Flow)>,
    moves: Vec<BitMove>,
}

/// The machine must be in the game's frame, at a position with the same other arguments.
pub fn tabulate(
    machine: &mut Machine,
    game: GameId,
    board: Slot,
    shape: &BoardShape,
) -> Unrolled<Vec<BitMove>> {
    let program = machine.compiled.program.clone();
    let Rules::Moves(rules) = &program.games[game.0 as usize].rules else {
        return Err(Unsuited::Form);
    };
    let mut exprs = rules.iter().flat_map(|(rule, _)| rule.exprs());
    if exprs.any(|expr| program.leads_to(expr, &asks_of_games)) {
        return Err(Unsuited::Form);
    }
    let whole = match shape.is_set {
        true => Flow::Members,
        false => Flow::Row((0..shape.cells).map(Flow::Cell).collect()),
    };
    let board_type = machine.store.signature(game).parameters[board].clone();
    let mut codes = FxHashMap::default();
    let mut unroller = Unroller {
        tracer: Tracer {
            machine,
            shape,
            board_type: &board_type,
            known: 0,
            variables: FxHashMap::from_iter([(board, whole)]),
            codes: &mut codes,
        },
        game,
        board,
        unsettled: Vec::new(),
        moves: Vec::new(),
    };
    for (rule, _) in rules {
        unroller.rule(&rule.clauses, &rule.element, Known::default())?;
    }
    Ok(unroller.moves)
}

/// The collection that is only put in some order. A rule's options are the same in any order of its rounds.
fn unordered(source: &Expr) -> &Expr {
    let within = |op: CollectionOp| source.operands_of(Op::Collection(op));
    let operands = within(CollectionOp::Sorted).or(within(CollectionOp::Reversed));
    operands.map_or(source, |operands| unordered(&operands[0]))
}

impl<'a> Unroller<'a> {
    /// Puts the sample of a case in the frame.
    fn enter(&mut self, known: Known) -> Unrolled {
        let tracer = &mut self.tracer;
        let store = &mut tracer.machine.store;
        store.meter.spend(cost::BOARD_CASE)?;
        let list = store.list(tracer.shape.items(known.pattern).collect::<Vec<Word>>())?;
        let board = match (tracer.board_type, tracer.board_type.item()) {
            (Type::Text, _) => apply(CollectionOp::Join, &[list], &Type::Text, store)?,
            (Type::Set(_), Some(item)) => apply(CollectionOp::ToSet, &[list], item, store)?,
            _ => list,
        };
        tracer.machine.set(self.board, board);
        tracer.known = known.mask;
        for (clause, round, flow) in &self.unsettled {
            let value = tracer.values(clause)?[*round];
            tracer.bind(clause, flow.clone(), value)?;
        }
        Ok(())
    }

    /// Every way to fill in those of the cells that are not known.
    fn cases(&self, cells: u64, known: Known) -> Unrolled<Vec<Known>> {
        let shape = self.tracer.shape;
        let mut cases = vec![known];
        for cell in (0..shape.cells).filter(|&cell| shape.mask(cell) & cells & !known.mask != 0) {
            let mask = shape.mask(cell);
            let shift = cell * shape.cell_bits();
            let filled = |case: Known| {
                (0..shape.states()).map(move |state| Known {
                    mask: case.mask | mask,
                    pattern: case.pattern | state << shift,
                })
            };
            cases = cases.into_iter().flat_map(filled).collect();
            if cases.len() > MOST_MOVES {
                return Err(Unsuited::Form);
            }
        }
        Ok(cases)
    }

    fn rule(&mut self, clauses: &'a [Clause], element: &Expr, known: Known) -> Unrolled {
        let tried = self.enter(known).and_then(|()| match clauses {
            [] => self.add_move(element, known),
            [clause, rest @ ..] => self.rounds(clause, rest, element, known),
        });
        let Err(Unsuited::Needs(cells)) = tried else {
            return tried;
        };
        let mut cases = self.cases(cells, known)?.into_iter();
        cases.try_for_each(|case| self.rule(clauses, element, case))
    }

    fn rounds(
        &mut self,
        clause: &'a Clause,
        rest: &'a [Clause],
        element: &Expr,
        known: Known,
    ) -> Unrolled {
        let shape = self.tracer.shape;
        if shape.is_set
            && matches!(clause, Clause::For(_, set) if unordered(set).kind == Kind::Slot(self.board))
        {
            for (cell, &member) in shape.symbols.iter().enumerate() {
                let cases = self.cases(1 << cell, known)?;
                if let Some(&case) = cases.iter().find(|case| case.pattern >> cell & 1 == 1) {
                    self.tracer.bind(clause, Flow::Settled, member)?;
                    self.rule(rest, element, case)?;
                }
            }
            return Ok(());
        }
        let depth = self.unsettled.len();
        for (round, (flow, value)) in self.tracer.bindings(clause)?.into_iter().enumerate() {
            match flow == Flow::Settled {
                true => self.tracer.bind(clause, flow, value)?,
                false => self.unsettled.push((clause, round, flow)),
            }
            self.rule(rest, element, known)?;
            self.unsettled.truncate(depth);
        }
        Ok(())
    }

    fn add_move(&mut self, option: &Expr, known: Known) -> Unrolled {
        let Kind::Make(game, arguments) = &option.kind else {
            return Err(Unsuited::Form);
        };
        let is_kept = |(slot, argument): (Slot, &Expr)| {
            slot == self.board || argument.kind == Kind::Slot(slot)
        };
        if *game != self.game || !arguments.iter().enumerate().all(is_kept) {
            return Err(Unsuited::Form);
        }
        let (tracer, new_board) = (&mut self.tracer, &arguments[self.board]);
        let shape = tracer.shape;
        let flow = tracer.flow(new_board)?;
        if !shape.is_set {
            let items = tracer.items(&flow, new_board)?;
            if items.len() != shape.cells {
                return Err(Unsuited::Form);
            }
            let pairs = items.into_iter().zip((0..).map(Flow::Cell));
            let changed = pairs.filter(|(new, old)| new != old);
            tracer.settle(&Flow::Row(changed.flat_map(<[Flow; 2]>::from).collect()))?;
        } else if flow != Flow::Members {
            return Err(Unsuited::Form);
        }
        let after = Position(tracer.run(option)?);
        let after = board_of(&mut tracer.machine.store, self.game, after, self.board)?;
        let items = tracer.machine.store.items(after);
        if let Some(&symbol) = items.iter().find(|&&item| shape.index(item).is_none()) {
            return Err(Unsuited::NewSymbol(symbol));
        }
        let after = shape
            .encode(items)
            .filter(|_| self.moves.len() < MOST_MOVES);
        self.moves.push(BitMove {
            mask: known.mask,
            pattern: known.pattern,
            flip: known.pattern ^ after.ok_or(Unsuited::Form)?,
        });
        Ok(())
    }
}
