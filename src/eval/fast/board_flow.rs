//! Finds which cells of a board an expression depends on, by following them through it.
//!
//! A *case* is all the boards that agree on some known cells. One of them, the *sample*, is in the machine's frame.
//!
//! **It keeps** where each unknown cell is copied to. Every value comes from the ordinary code, on the sample.
//!
//! **It forgets** the other boards of the case.
//!
//! **That is safe** because an unknown cell may only be copied, which cannot fail. Any other use of it, by an operation
//! that is not named here too, is `Unsuited::Needs`. So all the boards of a case take the same branches, make the same
//! rounds and meet the same faults. A loop that may stop early is followed to its end, which can only need more cells.

use rustc_hash::FxHashMap;

use super::board_moves::{Unrolled, Unsuited};
use crate::base::width::narrow;
use crate::base::{cost, with_stack};
use crate::eval::ops::collections::{place_among, slice_plan};
use crate::eval::ops::numbers;
use crate::eval::runtime::{BoardShape, Code, Machine};
use crate::typing::{Arithmetic, Clause, CollectionOp, Expr, Fold, Function, Kind, Loop, Op, Slot};
use crate::value::{Store, Type, Word};

/// How a value varies over the boards of a case.
#[derive(Clone, PartialEq)]
pub enum Flow {
    /// It is the same on all.
    Settled,
    /// It is the item or the letter in this cell.
    Cell(usize),
    /// A list, or a string by its letters, whose length is settled.
    Row(Vec<Flow>),
    /// A set that agrees with the board on the unknown cells, and is otherwise settled.
    Members,
}

use Flow::{Cell, Members, Row, Settled};

pub struct Tracer<'a> {
    pub machine: &'a mut Machine,
    pub shape: &'a BoardShape,
    pub board_type: &'a Type,
    /// The bits of the known cells.
    pub known: u64,
    /// A variable that is not here is settled.
    pub variables: FxHashMap<Slot, Flow>,
    /// By the address of the expression.
    pub codes: &'a mut FxHashMap<*const Expr, Code>,
}

impl Tracer<'_> {
    /// The value on the sample.
    pub fn run(&mut self, expr: &Expr) -> Unrolled<Word> {
        let compile = || self.machine.compile_part_of_rule(expr);
        let code = self.codes.entry(expr).or_insert_with(compile);
        Ok(code.run(self.machine)?)
    }

    fn cells(&self, flow: &Flow) -> u64 {
        match flow {
            Settled => 0,
            Cell(cell) => self.shape.mask(*cell),
            Row(items) => items.iter().fold(0, |all, item| all | self.cells(item)),
            Members => (0..self.shape.cells).fold(0, |all, cell| all | self.shape.mask(cell)),
        }
    }

    pub fn settle(&self, flow: &Flow) -> Unrolled<Flow> {
        match self.cells(flow) & !self.known {
            0 => Ok(Settled),
            unknown => Err(Unsuited::Needs(unknown)),
        }
    }

    fn value(&mut self, flow: &Flow, expr: &Expr) -> Unrolled<Word> {
        self.settle(flow)?;
        self.run(expr)
    }

    /// Settles whether the board has these members. One that has no cell is never there.
    fn settle_members(&mut self, members: &[Word]) -> Unrolled<Flow> {
        let item = self.board_type.item().unwrap_or(&Type::Never);
        let mut cells = Vec::new();
        for &member in members {
            let member = self.machine.store.persist(member, item)?;
            cells.extend(self.shape.index(member).map(Cell));
        }
        self.settle(&Row(cells))
    }

    /// The items of a collection, or the letters of a string, whose value on the sample is `value`.
    fn spread(&mut self, flow: &Flow, value: Word, is_text: bool) -> Unrolled<Vec<Flow>> {
        match flow {
            Row(items) => return Ok(items.clone()),
            Cell(_) if *self.board_type == Type::Text => return Ok(vec![flow.clone()]),
            Settled | Cell(_) | Members => self.settle(flow)?,
        };
        let length = match is_text {
            true => self.machine.store.characters(value).length(),
            false => Store::len(value),
        };
        self.machine.store.meter.spend(cost::LANE * length as u64)?;
        Ok(vec![Settled; length])
    }

    pub fn items(&mut self, flow: &Flow, expr: &Expr) -> Unrolled<Vec<Flow>> {
        let value = self.run(expr)?;
        self.spread(flow, value, expr.ty == Type::Text)
    }

    pub fn flow(&mut self, expr: &Expr) -> Unrolled<Flow> {
        let varies = |part: &Expr| matches!(&part.kind, Kind::Slot(slot) if self.variables.contains_key(slot));
        if !expr.contains(&varies) {
            return Ok(Settled);
        }
        self.machine.store.meter.spend(cost::BOARD_FLOW)?;
        with_stack(|| match &expr.kind {
            Kind::Constant(_) | Kind::Text(_) | Kind::Fail(..) => Ok(Settled),
            Kind::Slot(slot) => Ok(self.variables[slot].clone()),
            Kind::Let(slot, parts) => {
                let (flow, value) = (self.flow(&parts[0])?, self.run(&parts[0])?);
                self.set(*slot, flow, value);
                self.flow(&parts[1])
            }
            Kind::If(parts) => {
                let condition = self.flow(&parts[0])?;
                let holds = self.value(&condition, &parts[0])? != 0;
                self.flow(&parts[if holds { 1 } else { 2 }])
            }
            Kind::Op(op, operands) => self.operation(*op, operands),
            Kind::Fold(fold, looped) => self.fold(*fold, looped),
            Kind::Call(id, arguments) => {
                let program = self.machine.compiled.program.clone();
                self.call(&program.functions[id.0], arguments)
            }
            Kind::Make(_, arguments) => {
                self.flows(arguments).and_then(|all| self.settle(&Row(all)))
            }
        })
    }

    fn flows(&mut self, exprs: &[Expr]) -> Unrolled<Vec<Flow>> {
        exprs.iter().map(|expr| self.flow(expr)).collect()
    }

    fn call(&mut self, function: &Function, arguments: &[Expr]) -> Unrolled<Flow> {
        let flows = self.flows(arguments)?;
        if function.is_recursive || flows.iter().all(|flow| *flow == Settled) {
            return self.settle(&Row(flows));
        }
        let values: Unrolled<Vec<Word>> = arguments.iter().map(|each| self.run(each)).collect();
        let base = self.machine.frames.slots.len();
        self.machine.frames.slots.extend(values?);
        self.machine.in_frame(base, function.frame, |machine| {
            let mut inner = Tracer {
                machine,
                shape: self.shape,
                board_type: self.board_type,
                known: self.known,
                variables: flows.into_iter().enumerate().collect(),
                codes: &mut *self.codes,
            };
            Ok(inner.flow(&function.body))
        })?
    }

    fn operation(&mut self, op: Op, operands: &[Expr]) -> Unrolled<Flow> {
        use Arithmetic::{And, Or, Subtract, Xor};
        use CollectionOp::*;
        use Op::Collection as Of;
        if let (Of(ToSet), [list]) = (op, operands)
            && let Kind::Fold(Fold::List, looped) = &list.kind
        {
            return self.fold(Fold::Set, looped);
        }
        let flows = self.flows(operands)?;
        Ok(match (op, &flows[..]) {
            _ if flows.iter().all(|flow| *flow == Settled) => Settled,
            (Of(Literal), _) => Row(flows),
            (Of(ToSet), [Members]) => Members,
            (Of(Len), [Row(_)]) => Settled,
            (Of(Chars), [text]) => Row(self.items(text, &operands[0])?),
            (Of(Reversed), [Row(items)]) => Row(items.iter().rev().cloned().collect()),
            (Of(Index), [Row(items), index]) => {
                items[place_among(items.len(), self.value(index, &operands[1])?)?].clone()
            }
            (Of(Replace), [list, index, item]) => {
                let mut items = self.items(list, &operands[0])?;
                let place = place_among(items.len(), self.value(index, &operands[1])?)?;
                items[place] = item.clone();
                Row(items)
            }
            (Of(Slice(written)), [Row(items), ends @ ..]) => {
                let mut bounds = [None; 3];
                for at in (0..3).filter(|&at| written[at]) {
                    bounds[at] = Some(self.value(&ends[at], &operands[1 + at])?);
                }
                let (start, count, step) = slice_plan(items.len(), bounds)?;
                let item = |at: Word| items[narrow::<usize>(start + at * step)].clone();
                Row((0..count as Word).map(item).collect())
            }
            (Of(Concatenate), [left, right]) => {
                let left = self.items(left, &operands[0])?;
                Row([left, self.items(right, &operands[1])?].concat())
            }
            (Of(Join), [Row(pieces)]) => {
                let strings = self.run(&operands[0])?;
                let mut letters = Vec::new();
                for (at, piece) in pieces.iter().enumerate() {
                    letters.extend(self.spread(
                        piece,
                        self.machine.store.items(strings)[at],
                        true,
                    )?);
                }
                Row(letters)
            }
            (Op::In, [member, Members]) => {
                let member = self.value(member, &operands[0])?;
                self.settle_members(&[member])?
            }
            (Of(SetAlgebra(_)), [Members, other])
            | (Of(SetAlgebra(_) | Subset), [other, Members]) => {
                let is_left = flows[0] == Members;
                let set = self.value(other, &operands[usize::from(is_left)])?;
                let members = self.machine.store.items(set).to_vec();
                self.settle_members(&members)?;
                match (op, is_left) {
                    (Of(SetAlgebra(Or | Xor)), _) | (Of(SetAlgebra(Subtract)), true) => Members,
                    (Of(SetAlgebra(And | Subtract) | Subset), _) => Settled,
                    _ => return Err(Unsuited::Form),
                }
            }
            // An operation that leaves every symbol as it is, such as adding 0, is a copy.
            (Op::Arithmetic(operator), [cell @ Cell(_), Settled] | [Settled, cell @ Cell(_)]) => {
                let side = usize::from(flows[0] == Settled);
                let other = self.run(&operands[1 - side])?;
                let is_kept = |&symbol: &Word| {
                    let pair = [symbol, other];
                    numbers::arithmetic(operator, pair[side], pair[1 - side]).ok() == Some(symbol)
                };
                match self.shape.symbols.iter().all(is_kept) {
                    true => cell.clone(),
                    false => self.settle(cell)?,
                }
            }
            _ => self.settle(&Row(flows))?,
        })
    }

    fn fold(&mut self, fold: Fold, looped: &Loop) -> Unrolled<Flow> {
        if let (Fold::Set, [Clause::For(targets, source), rest @ ..]) = (fold, &looped.clauses[..])
            && let [target] = &targets[..]
            && looped.element.kind == Kind::Slot(target.slot)
            && self.flow(source)? == Members
        {
            // A member that the filter keeps passes through, whether it is there or not.
            let sample = self.run(source)?;
            for member in [self.machine.store.items(sample), &self.shape.symbols[..]].concat() {
                self.set(target.slot, Settled, member);
                if self.rounds(rest, &looped.element)?.is_empty() {
                    self.settle_members(&[member])?;
                }
            }
            return Ok(Members);
        }
        let elements = Row(self.rounds(&looped.clauses, &looped.element)?);
        match fold == Fold::List {
            true => Ok(elements),
            false => self.settle(&elements),
        }
    }

    fn rounds(&mut self, clauses: &[Clause], element: &Expr) -> Unrolled<Vec<Flow>> {
        let [clause, rest @ ..] = clauses else {
            return Ok(vec![self.flow(element)?]);
        };
        let mut elements = Vec::new();
        for (flow, value) in self.bindings(clause)? {
            self.bind(clause, flow, value)?;
            elements.extend(self.rounds(rest, element)?);
        }
        Ok(elements)
    }

    /// What a clause binds on the sample, in each of its rounds. An `if` has one round or none.
    pub fn values(&mut self, clause: &Clause) -> Unrolled<Vec<Word>> {
        let value = self.run(clause.expr())?;
        Ok(match clause {
            Clause::If(_) if value == 0 => Vec::new(),
            Clause::If(_) | Clause::Let(..) => vec![value],
            Clause::For(..) => self.machine.store.items(value).to_vec(),
        })
    }

    pub fn bindings(&mut self, clause: &Clause) -> Unrolled<Vec<(Flow, Word)>> {
        let flow = self.flow(clause.expr())?;
        let flows = match clause {
            Clause::If(_) => vec![self.settle(&flow)?],
            Clause::Let(..) => vec![flow],
            Clause::For(_, source) => self.items(&flow, source)?,
        };
        Ok(flows.into_iter().zip(self.values(clause)?).collect())
    }

    pub fn bind(&mut self, clause: &Clause, flow: Flow, value: Word) -> Unrolled {
        self.machine.store.meter.spend(cost::BOARD_FLOW)?;
        match clause.targets() {
            [] => {}
            [target] => self.set(target.slot, flow, value),
            targets if targets.len() == Store::len(value) => {
                for (at, flow) in self.spread(&flow, value, false)?.into_iter().enumerate() {
                    self.set(targets[at].slot, flow, self.machine.store.items(value)[at]);
                }
            }
            _ => return Err(Unsuited::Form),
        }
        Ok(())
    }

    fn set(&mut self, slot: Slot, flow: Flow, value: Word) {
        self.machine.set(slot, value);
        match flow == Settled {
            true => self.variables.remove(&slot),
            false => self.variables.insert(slot, flow),
        };
    }
}
