//! Unrolls a game's rules, for one size of board, into a table of moves on bits.
//!
//! **It keeps**, for each clause and each move, the cells that it may read or change, which are told from its form. Every
//! content of those cells is then tried, in the ordinary evaluator.
//!
//! **It forgets** the other cells. One board, in which they are empty or hold the first symbol, stands for all.
//!
//! **That is safe** if no cell that matters is missed:
//! - The board may be read only by index, slice, membership or a set operation, at places that are the same on every
//!   board. Both branches of an `if` count, and every round of a loop, even one that stops early.
//! - A new board must be the old one with some cells rewritten, and of the same length. The other cells pass through.
//! - A variable that holds a cell is either bound case by case, or only compared. So it never picks a cell.
//! - No rule asks about a game, so the table holds under every basis.
//! - Any other use of the board is `Unsuited`. So is any fault, whether in a case or in finding the places: it may
//!   belong to a round that is never reached, or to an infinite domain that `first` would cut short.

use rustc_hash::FxHashMap;

use crate::base::width::narrow;
use crate::base::{Stop, cost};
use crate::eval::ops::collections::slice_plan;
use crate::eval::runtime::{Code, Machine};
use crate::solve::BitMove;
use crate::typing::{Arithmetic, Clause, CollectionOp, Expr, Fold, GameOp, Kind, Op, Rules, Slot};
use crate::value::{GameId, Position, Store, Type, Word};

const MOST_MOVES: usize = 2_000;

/// A cell of a set is one bit, for one symbol. A cell of a list holds the index of a symbol.
#[derive(Clone, Copy)]
pub struct BoardShape<'a> {
    pub is_set: bool,
    pub cells: usize,
    pub symbols: &'a [Word],
}

impl BoardShape<'_> {
    fn states(self) -> u64 {
        if self.is_set {
            2
        } else {
            self.symbols.len() as u64
        }
    }

    fn cell_bits(self) -> usize {
        self.states().next_power_of_two().ilog2().max(1) as usize
    }

    fn mask(self, cell: usize) -> u64 {
        ((1 << self.cell_bits()) - 1) << (cell * self.cell_bits())
    }

    fn index(self, symbol: Word) -> Option<usize> {
        self.symbols.iter().position(|&each| each == symbol)
    }

    /// The items must be persisted. `None` if they are no such board, or the board is too large for a word.
    pub fn encode(self, items: &[Word]) -> Option<u64> {
        if self.cells.saturating_mul(self.cell_bits()) > u64::BITS as usize
            || !self.is_set && items.len() != self.cells
        {
            return None;
        }
        items
            .iter()
            .enumerate()
            .try_fold(0, |word, (place, &item)| {
                let index = self.index(item)?;
                Some(
                    word | if self.is_set {
                        1 << index
                    } else {
                        (index as u64) << (place * self.cell_bits())
                    },
                )
            })
    }

    fn items(self, word: u64) -> impl Iterator<Item = Word> {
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

pub enum Unsuited {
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

type Unrolled<T = ()> = Result<T, Unsuited>;

/// The boards whose cells under `mask` hold `pattern`. The board of `pattern` alone stands for them all.
#[derive(Clone, Copy, Default)]
struct Known {
    mask: u64,
    pattern: u64,
}

struct Unroller<'a> {
    machine: &'a mut Machine,
    game: GameId,
    board: Slot,
    item: Type,
    shape: BoardShape<'a>,
    /// By the address of the expression.
    codes: FxHashMap<*const Expr, Code>,
    moves: Vec<BitMove>,
}

/// The machine must be in the game's frame, at a position with the same other arguments.
pub fn tabulate(
    machine: &mut Machine,
    game: GameId,
    board: Slot,
    shape: BoardShape<'_>,
) -> Unrolled<Vec<BitMove>> {
    let program = machine.compiled.program.clone();
    let Rules::Moves(rules) = &program.games[game.0 as usize].rules else {
        return Err(Unsuited::Form);
    };
    // A value that is asked for inside a rule may rest on a theorem, and a table serves every basis.
    let asks_of_games = |expr: &Expr| {
        matches!(expr.kind, Kind::Op(Op::Game(op), _) if op != GameOp::Add)
            || matches!(expr.kind, Kind::Fold(Fold::WinsBy, _))
    };
    let bodies = program.functions.iter().map(|function| &function.body);
    let has_call = rules
        .iter()
        .flat_map(|(rule, _)| rule.exprs())
        .any(|expr| expr.contains(&|inner| matches!(inner.kind, Kind::Call(..))));
    if rules
        .iter()
        .flat_map(|(rule, _)| rule.exprs())
        .chain(bodies.filter(|_| has_call))
        .any(|expr| expr.contains(&asks_of_games))
    {
        return Err(Unsuited::Form);
    }
    let item = machine.store.signature(game).parameters[board]
        .item()
        .cloned()
        .unwrap_or(Type::Never);
    let mut unroller = Unroller {
        machine,
        game,
        board,
        item,
        shape,
        codes: FxHashMap::default(),
        moves: Vec::new(),
    };
    rules
        .iter()
        .try_for_each(|(rule, _)| unroller.rule(&rule.clauses, &rule.element, Known::default()))?;
    Ok(unroller.moves)
}

impl Unroller<'_> {
    fn run(&mut self, expr: &Expr, known: Known) -> Unrolled<Word> {
        let store = &mut self.machine.store;
        let mark = store.stage_mark();
        store.meter.spend(cost::BOARD_CASE)?;
        self.shape
            .items(known.pattern)
            .try_for_each(|item| store.stage(item))?;
        let board = if self.shape.is_set {
            store.finish_set(mark, &self.item)?
        } else {
            store.finish_list(mark)?
        };
        self.machine.set(self.board, board);
        let code = self
            .codes
            .entry(expr)
            .or_insert_with(|| self.machine.compile_part_of_rule(expr));
        Ok(code.run(self.machine)?)
    }

    fn is_board(&self, expr: &Expr) -> bool {
        matches!(expr.kind, Kind::Slot(slot) if slot == self.board)
    }

    /// Whether it is the same on every board. The length of a list is.
    fn is_fixed(&self, expr: &Expr) -> bool {
        if let Kind::Op(Op::Collection(CollectionOp::Len), list) = &expr.kind
            && self.is_board(&list[0])
        {
            return !self.shape.is_set;
        }
        let mut children = expr.children().into_iter();
        !self.is_board(expr) && children.all(|child| self.is_fixed(child))
    }

    /// The value of an expression that must be the same on every board.
    fn fixed(&mut self, expr: &Expr) -> Unrolled<Word> {
        if !self.is_fixed(expr) {
            return Err(Unsuited::Form);
        }
        self.run(expr, Known::default())
    }

    fn fixed_items(&mut self, expr: &Expr) -> Unrolled<Vec<Word>> {
        let list = self.fixed(expr)?;
        Ok(self.machine.store.items(list).to_vec())
    }

    /// The cells of these members of a set. One that has no cell is never there.
    fn cells_of(&mut self, members: impl IntoIterator<Item = Word>) -> Unrolled<u64> {
        let mut cells = 0;
        for member in members {
            let member = self.machine.store.persist(member, &self.item)?;
            cells |= self
                .shape
                .index(member)
                .map_or(0, |cell| self.shape.mask(cell));
        }
        Ok(cells)
    }

    /// An index beyond the list reads no cell: it is the same fault on every board, which a case meets if a move does.
    fn cell_at(&mut self, index: &Expr) -> Unrolled<u64> {
        let length = self.shape.cells as Word;
        let index = self.fixed(index)?;
        if !(-length..length).contains(&index) {
            return Ok(0);
        }
        Ok(self.shape.mask(narrow(index.rem_euclid(length))))
    }

    /// The places that a slice of the board takes, if the expression is one.
    fn slice(&mut self, expr: &Expr) -> Unrolled<Option<Vec<usize>>> {
        let Kind::Op(Op::Collection(CollectionOp::Slice(written)), operands) = &expr.kind else {
            return Ok(None);
        };
        if !self.is_board(&operands[0]) || self.shape.is_set {
            return Ok(None);
        }
        let mut bounds = [None; 3];
        for place in (0..3).filter(|&place| written[place]) {
            bounds[place] = Some(self.fixed(&operands[1 + place])?);
        }
        let (start, count, step) = slice_plan(self.shape.cells, bounds)?;
        Ok(Some(
            (0..count as Word)
                .map(|index| narrow(start + index * step))
                .collect(),
        ))
    }

    fn masks(&self, places: &[usize]) -> u64 {
        places
            .iter()
            .fold(0, |cells, &place| cells | self.shape.mask(place))
    }

    /// The cells that the value of an expression may depend on.
    fn reads(&mut self, expr: &Expr) -> Unrolled<u64> {
        if self.is_fixed(expr) {
            return Ok(0);
        } else if let Some(places) = self.slice(expr)? {
            return Ok(self.masks(&places));
        }
        let is_set = self.shape.is_set;
        match &expr.kind {
            Kind::Op(Op::Collection(CollectionOp::Index), operands)
                if self.is_board(&operands[0]) && !is_set =>
            {
                self.cell_at(&operands[1])
            }
            Kind::Op(Op::In, operands) if self.is_board(&operands[1]) && is_set => {
                let member = self.fixed(&operands[0])?;
                self.cells_of([member])
            }
            Kind::Op(
                Op::Collection(
                    CollectionOp::Subset
                    | CollectionOp::SetAlgebra(Arithmetic::And | Arithmetic::Subtract),
                ),
                operands,
            ) if self.is_board(&operands[1]) && is_set => {
                let members = self.fixed_items(&operands[0])?;
                self.cells_of(members)
            }
            Kind::Fold(_, looped) => self.reads_in_loop(&looped.clauses, &looped.element),
            Kind::Let(slot, parts) => {
                // `a == xs[i] == b` binds a cell, which is then only compared.
                if !self.is_fixed(&parts[0]) && !only_compares(&parts[1], *slot) {
                    return Err(Unsuited::Form);
                } else if self.is_fixed(&parts[0]) {
                    let value = self.fixed(&parts[0])?;
                    self.machine.set(*slot, value);
                }
                Ok(self.reads(&parts[0])? | self.reads(&parts[1])?)
            }
            // It is the board itself, since any other variable is fixed.
            Kind::Slot(_) => Err(Unsuited::Form),
            // These bind nothing, and see the board only through their operands.
            Kind::Constant(_)
            | Kind::Text(_)
            | Kind::Fail(..)
            | Kind::If(_)
            | Kind::Op(..)
            | Kind::Call(..)
            | Kind::Make(..) => expr
                .children()
                .into_iter()
                .try_fold(0, |cells, child| Ok(cells | self.reads(child)?)),
        }
    }

    fn reads_in_loop(&mut self, clauses: &[Clause], element: &Expr) -> Unrolled<u64> {
        let [clause, rest @ ..] = clauses else {
            return self.reads(element);
        };
        let values = match clause {
            Clause::If(condition) => {
                return Ok(self.reads(condition)? | self.reads_in_loop(rest, element)?);
            }
            Clause::Let(_, value) => vec![self.fixed(value)?],
            Clause::For(_, source) => self.fixed_items(source)?,
        };
        values.into_iter().try_fold(0, |cells, value| {
            self.bind(clause, value)?;
            Ok(cells | self.reads_in_loop(rest, element)?)
        })
    }

    /// The cells that a new board depends on or may change. All the others must pass through as they are.
    fn touches(&mut self, expr: &Expr) -> Unrolled<u64> {
        use Arithmetic::{Or, Subtract, Xor};
        match &expr.kind {
            _ if self.is_board(expr) => Ok(0),
            Kind::Op(Op::Collection(CollectionOp::SetAlgebra(Subtract | Or | Xor)), operands) => {
                let members = self.fixed_items(&operands[1])?;
                Ok(self.touches(&operands[0])? | self.cells_of(members)?)
            }
            Kind::Op(Op::Collection(CollectionOp::Replace), operands) if !self.shape.is_set => {
                Ok(self.touches(&operands[0])?
                    | self.cell_at(&operands[1])?
                    | self.reads(&operands[2])?)
            }
            Kind::Op(Op::Collection(CollectionOp::Concatenate), _) if !self.shape.is_set => {
                self.touches_in_pieces(expr, &mut 0)
            }
            Kind::Constant(_)
            | Kind::Text(_)
            | Kind::Slot(_)
            | Kind::Let(..)
            | Kind::If(_)
            | Kind::Op(..)
            | Kind::Fold(..)
            | Kind::Call(..)
            | Kind::Make(..)
            | Kind::Fail(..) => Err(Unsuited::Form),
        }
    }

    /// `start` is the place in the new list where this piece begins.
    fn touches_in_pieces(&mut self, piece: &Expr, start: &mut usize) -> Unrolled<u64> {
        let length = match (&piece.kind, self.slice(piece)?) {
            (Kind::Op(Op::Collection(CollectionOp::Concatenate), pieces), _) => {
                return Ok(self.touches_in_pieces(&pieces[0], start)?
                    | self.touches_in_pieces(&pieces[1], start)?);
            }
            (_, Some(places)) if places.iter().copied().eq(*start..*start + places.len()) => {
                *start += places.len();
                return Ok(0);
            }
            (_, Some(places)) => places.len(),
            (Kind::Op(Op::Collection(CollectionOp::Literal), items), _) => items.len(),
            _ => self.fixed_items(piece)?.len(),
        };
        let written: Vec<usize> = (*start..*start + length)
            .filter(|&place| place < self.shape.cells)
            .collect();
        *start += length;
        Ok(self.masks(&written) | self.reads(piece)?)
    }

    fn bind(&mut self, clause: &Clause, value: Word) -> Unrolled {
        match clause.targets() {
            [target] => self.machine.set(target.slot, value),
            targets if targets.len() == Store::len(value) => {
                for (index, target) in targets.iter().enumerate() {
                    self.machine
                        .set(target.slot, self.machine.store.items(value)[index]);
                }
            }
            _ => return Err(Unsuited::Form),
        }
        Ok(())
    }

    /// Every way to fill in those of the cells that are not known.
    fn cases(&self, cells: u64, known: Known) -> Unrolled<Vec<Known>> {
        let mut cases = vec![known];
        for cell in
            (0..self.shape.cells).filter(|&cell| self.shape.mask(cell) & cells & !known.mask != 0)
        {
            let mask = self.shape.mask(cell);
            let shift = cell * self.shape.cell_bits();
            let filled = |case: Known| {
                (0..self.shape.states()).map(move |state| Known {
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

    fn rule(&mut self, clauses: &[Clause], element: &Expr, known: Known) -> Unrolled {
        let [clause, rest @ ..] = clauses else {
            return self.add_moves(element, known);
        };
        if matches!(clause, Clause::For(_, source) if self.is_board(source) && self.shape.is_set) {
            for (cell, &member) in self.shape.symbols.iter().enumerate() {
                for case in self
                    .cases(1 << cell, known)?
                    .into_iter()
                    .filter(|case| case.pattern >> cell & 1 == 1)
                {
                    self.bind(clause, member)?;
                    self.rule(rest, element, case)?;
                }
            }
            return Ok(());
        }
        // Once its cells are known, what a clause binds is the same on all the boards of a case.
        let cells = self.reads(clause.expr())?;
        for case in self.cases(cells, known)? {
            let value = self.run(clause.expr(), case)?;
            let values = match clause {
                Clause::If(_) if value != 0 => {
                    self.rule(rest, element, case)?;
                    continue;
                }
                Clause::If(_) => continue,
                Clause::Let(..) => vec![value],
                Clause::For(..) => self.machine.store.items(value).to_vec(),
            };
            for value in values {
                self.bind(clause, value)?;
                self.rule(rest, element, case)?;
            }
        }
        Ok(())
    }

    fn add_moves(&mut self, option: &Expr, known: Known) -> Unrolled {
        let Kind::Make(game, arguments) = &option.kind else {
            return Err(Unsuited::Form);
        };
        let is_kept = |(slot, argument): (Slot, &Expr)| {
            slot == self.board || matches!(argument.kind, Kind::Slot(same) if same == slot)
        };
        if *game != self.game || !arguments.iter().enumerate().all(is_kept) {
            return Err(Unsuited::Form);
        }
        let cells = self.touches(&arguments[self.board])?;
        for case in self.cases(cells, known)? {
            let after = Position(self.run(option, case)?);
            let items = self
                .machine
                .store
                .items(self.machine.store.argument(after, self.board));
            if let Some(&symbol) = items.iter().find(|&&item| self.shape.index(item).is_none()) {
                return Err(Unsuited::NewSymbol(symbol));
            }
            let after = self
                .shape
                .encode(items)
                .filter(|_| self.moves.len() < MOST_MOVES)
                .ok_or(Unsuited::Form)?;
            self.moves.push(BitMove {
                mask: case.mask,
                pattern: case.pattern,
                flip: case.pattern ^ after,
            });
        }
        Ok(())
    }
}

/// Whether the slot stands only as a whole side of a comparison, and so picks no cell.
fn only_compares(expr: &Expr, slot: Slot) -> bool {
    let is_slot = |expr: &Expr| matches!(expr.kind, Kind::Slot(same) if same == slot);
    match &expr.kind {
        Kind::Op(Op::Compare(_), sides) => sides
            .iter()
            .all(|side| is_slot(side) || !side.contains(&is_slot)),
        Kind::If(parts) => parts.iter().all(|part| only_compares(part, slot)),
        Kind::Constant(_)
        | Kind::Text(_)
        | Kind::Slot(_)
        | Kind::Let(..)
        | Kind::Op(..)
        | Kind::Fold(..)
        | Kind::Call(..)
        | Kind::Make(..)
        | Kind::Fail(..) => !expr.contains(&is_slot),
    }
}
