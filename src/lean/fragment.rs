//! Whether the tactic `arithmetic` can read a condition, and about which positions it will need laws.
//!
//! It retraces `Spelling.lean`, with one unknown in place of every variable. A mistake here cannot make Lean accept a
//! false statement. It makes `lake build` fail.

use super::computing::{Computer, LOOP_WOULD_FAIL};
use super::declarations::{legality, rules_of, state_parts};
use super::needs::TOO_LARGE;
use super::sugar::unsugared;
use super::term::Exported;
use crate::base::width::narrow;
use crate::base::with_stack;
use crate::eval::collections::slice_plan;
use crate::eval::numbers;
use crate::typing::{
    Arithmetic, Clause, CollectionOp, Comparison, Convention, DomainOp, Expr, Fold, GameOp, Kind,
    Loop, Measure, Op, Program,
};
use crate::value::{GameId, Native, Type, Word};

/// `Literals.lean` has the same bound.
const LONGEST_UNROLLED_RANGE: Word = 8;
const LONGEST_CONSTANT_LIST: usize = 100;
const MOST_NODES: usize = 20_000;

/// A position whose value or outcome is asked for. It is a named game, an arbitrary one, or a sum of those.
#[derive(Clone, PartialEq)]
pub struct Question {
    pub position: Expr,
    pub convention: Convention,
    pub is_of_outcome: bool,
}

pub struct Fragment<'a, 'c> {
    program: &'a Program,
    computer: &'c mut Computer<'a>,
    pub questions: Vec<Question>,
    nodes: usize,
}

type Visit<'v, F> = &'v mut dyn FnMut(&mut F, &Expr) -> Exported<()>;

fn unknown(ty: Type) -> Expr {
    Expr::slot(0, ty)
}

fn written_out(list: &Expr) -> Option<&[Expr]> {
    list.operands_of(Op::Collection(CollectionOp::Literal))
}

fn list_like(whole: &Expr, items: Vec<Expr>) -> Expr {
    Expr::of(
        Op::Collection(CollectionOp::Literal),
        items,
        whole.ty.clone(),
    )
}

fn beyond<T>(expr: &Expr) -> Exported<T> {
    let shown = match expr.span.text() {
        _ if expr.span.is_nowhere() => "the law in its proof".to_owned(),
        text => format!("`{text}`"),
    };
    Err(format!(
        "{shown} is beyond the arithmetic that Lean decides here"
    ))
}

impl<'a, 'c> Fragment<'a, 'c> {
    pub fn new(program: &'a Program, computer: &'c mut Computer<'a>) -> Fragment<'a, 'c> {
        Fragment {
            program,
            computer,
            questions: Vec::new(),
            nodes: 0,
        }
    }

    fn is_nim(&self, game: GameId) -> bool {
        self.program.signatures[game.0 as usize].native == Some(Native::Nim)
    }

    /// Unfolds and computes at the outermost place, as far as Lean will.
    fn resolved(&mut self, expr: &Expr) -> Exported<Expr> {
        self.nodes += 1;
        if self.nodes > MOST_NODES {
            return Err(TOO_LARGE.to_owned());
        }
        let next = match &expr.kind {
            Kind::Call(id, _) if self.program.functions[id.0].is_recursive => return beyond(expr),
            Kind::Call(id, arguments) => Some(self.program.functions[id.0].body.applied(arguments)),
            Kind::Let(slot, parts) => Some(parts[1].with_value(*slot, &parts[0])),
            Kind::If(parts) if matches!(parts[2].kind, Kind::Fail(..)) => {
                self.scalar(&parts[0])?;
                Some(parts[1].clone())
            }
            Kind::Fold(Fold::List, looped) => self.mapped(expr, looped)?,
            Kind::Op(op, operands) => match unsugared(expr) {
                None => self.computed(expr, *op, operands)?,
                plainer => plainer,
            },
            _ => None,
        };
        match next {
            Some(next) => with_stack(|| self.resolved(&next)),
            None => Ok(expr.clone()),
        }
    }

    /// The list that a loop makes, if it only runs through one that is written out.
    fn mapped(&mut self, expr: &Expr, looped: &Loop) -> Exported<Option<Expr>> {
        let [Clause::For(targets, source)] = &looped.clauses[..] else {
            return Ok(None);
        };
        let items = self.items(source)?.filter(|_| targets.len() == 1);
        let image = |item: &Expr| looped.element.with_value(targets[0].slot, item);
        Ok(items.map(|items| list_like(expr, items.iter().map(image).collect())))
    }

    fn constant(&mut self, expr: &Expr) -> Exported<Option<Word>> {
        Ok(self.resolved(expr)?.constant())
    }

    fn items(&mut self, list: &Expr) -> Exported<Option<Vec<Expr>>> {
        Ok(written_out(&self.resolved(list)?).map(<[Expr]>::to_vec))
    }

    /// The items of a list that is written out, and the place of a constant index in it.
    fn place(&mut self, list: &Expr, index: &Expr) -> Exported<Option<(Vec<Expr>, usize)>> {
        let found = self.items(list)?.zip(self.constant(index)?);
        Ok(found.and_then(|(items, index)| {
            let place = index.checked_rem_euclid(narrow(items.len()))?;
            Some((items, narrow(place)))
        }))
    }

    /// The items of a slice with no step, if the list is written out and the bounds are constants.
    fn sliced(&mut self, operands: &[Expr], written: [bool; 3]) -> Exported<Option<Vec<Expr>>> {
        let Some(items) = self.items(&operands[0])? else {
            return Ok(None);
        };
        let mut bounds = [None; 3];
        for place in (0..3).filter(|&place| written[place]) {
            let Some(bound) = self.constant(&operands[1 + place])? else {
                return Ok(None);
            };
            bounds[place] = Some(bound);
        }
        let (start, count, _) = slice_plan(items.len(), bounds).expect("the step is 1");
        let kept = items.into_iter().skip(narrow(start)).take(count);
        Ok(Some(kept.collect()))
    }

    fn computed(&mut self, expr: &Expr, op: Op, operands: &[Expr]) -> Exported<Option<Expr>> {
        use Arithmetic::{Add, Divide, Multiply, Power, Remainder, Subtract};
        Ok(match op {
            Op::Arithmetic(operator @ (Add | Subtract | Multiply | Divide | Remainder | Power)) => {
                let Some(right) = self.constant(&operands[1])? else {
                    return Ok(None);
                };
                let left = self.constant(&operands[0])?;
                let result = left.and_then(|left| numbers::arithmetic(operator, left, right).ok());
                result.map(Expr::from)
            }
            Op::Collection(CollectionOp::ToSet) if operands[0].ty == Type::Range => {
                Some(operands[0].clone())
            }
            Op::Collection(CollectionOp::Slice(written @ [_, _, false])) => {
                let items = self.sliced(operands, written)?;
                items.map(|items| list_like(expr, items))
            }
            Op::Collection(CollectionOp::Len) => {
                let items = self.items(&operands[0])?;
                items.map(|items| narrow::<Word>(items.len()).into())
            }
            Op::Collection(CollectionOp::Concatenate) => {
                let both = self.items(&operands[0])?.zip(self.items(&operands[1])?);
                both.map(|(left, right)| list_like(expr, [left, right].concat()))
            }
            Op::Collection(CollectionOp::Index) => {
                let found = self.place(&operands[0], &operands[1])?;
                found.map(|(items, place)| items[place].clone())
            }
            Op::Collection(CollectionOp::Replace) => {
                self.place(&operands[0], &operands[1])?
                    .map(|(mut items, place)| {
                        items[place] = operands[2].clone();
                        list_like(expr, items)
                    })
            }
            Op::Game(GameOp::State) => match &self.positions(&operands[0])?[..] {
                [
                    Expr {
                        kind: Kind::Make(game, arguments),
                        ..
                    },
                ] => {
                    let join = |left: Expr, right: Expr| {
                        Expr::of(
                            Op::Collection(CollectionOp::Concatenate),
                            [left, right],
                            expr.ty.clone(),
                        )
                    };
                    let parts = state_parts(self.program, *game, arguments);
                    parts.and_then(|parts| parts.into_iter().reduce(join))
                }
                _ => None,
            },
            _ => None,
        })
    }

    /// A collection of numbers with no variable and no game in it, written out.
    fn constant_list(&mut self, list: &Expr) -> Exported<Option<Expr>> {
        let is_of_a_game = |inner: &Expr| inner.ty == Type::Position;
        let is_constant = list.ty.item() == Some(&Type::Number)
            && list.free_slots().is_empty()
            && !self.program.leads_to(list, &is_of_a_game);
        if !is_constant {
            return Ok(None);
        }
        let items = self.computer.items(list)?;
        if items.len() > LONGEST_CONSTANT_LIST {
            return beyond(list);
        }
        let items = items.into_iter().map(Expr::from);
        Ok(Some(list_like(list, items.collect())))
    }

    /// Checks a number, a truth or an outcome.
    pub fn scalar(&mut self, expr: &Expr) -> Exported<()> {
        let plain = self.resolved(expr)?;
        with_stack(|| match &plain.kind {
            _ if !matches!(plain.ty, Type::Number | Type::Truth | Type::Outcome) => beyond(expr),
            Kind::Constant(_) | Kind::Slot(_) => Ok(()),
            Kind::If(parts) => self.scalars(&parts[..]),
            Kind::Op(op, operands) => self.operation(&plain, *op, operands),
            Kind::Fold(Fold::All | Fold::Any | Fold::Mex | Fold::Min | Fold::Max, looped) => {
                self.each_round(looped, &mut Self::scalar)
            }
            Kind::Fold(fold @ (Fold::Sum | Fold::Combine(Arithmetic::Xor, _)), looped) => {
                self.total(&plain, *fold, looped)
            }
            _ => beyond(&plain),
        })
    }

    fn scalars(&mut self, exprs: &[Expr]) -> Exported<()> {
        exprs.iter().try_for_each(|expr| self.scalar(expr))
    }

    /// A sum or a nim-sum is over items that are written out, or it is the nim-sum of an arbitrary list.
    fn total(&mut self, expr: &Expr, fold: Fold, looped: &Loop) -> Exported<()> {
        let [Clause::For(_, source)] = &looped.clauses[..] else {
            return beyond(expr);
        };
        let source = self.resolved(source)?;
        match source.kind {
            Kind::Slot(_) if fold != Fold::Sum && looped.source().is_some() => Ok(()),
            _ if written_out(&source).is_some() => self.each_round(looped, &mut Self::scalar),
            _ => beyond(expr),
        }
    }

    fn operation(&mut self, expr: &Expr, op: Op, operands: &[Expr]) -> Exported<()> {
        use Arithmetic::{Add, And, Divide, Max, Min, Multiply, Or, Remainder, Subtract, Xor};
        if let Some(counted) = self.popcount_in(op, operands)? {
            return self.scalar(&counted);
        }
        let stores_truths = |operand: &Expr| operand.ty.item() == Some(&Type::Truth);
        let is_linear = match op {
            _ if operands.iter().any(stores_truths) => false,
            Op::Arithmetic(Add | Subtract | Min | Max | Xor | And | Or)
            | Op::Measure(Measure::Abs | Measure::TopBit | Measure::LowBit) => true,
            Op::Arithmetic(Multiply) => {
                self.constant(&operands[0])?.is_some() || self.constant(&operands[1])?.is_some()
            }
            Op::Arithmetic(Divide | Remainder) => self
                .constant(&operands[1])?
                .is_some_and(|divisor| divisor > 0),
            Op::Compare(comparison) => return self.comparison(expr, comparison, operands),
            Op::In => {
                self.compared(&operands[0])?;
                return self.each(&operands[1], &mut Self::compared);
            }
            Op::Collection(CollectionOp::Subset) => return self.collections(operands),
            Op::Collection(CollectionOp::Index) => {
                self.scalar(&operands[1])?;
                let items = self.items(&operands[0])?;
                return items.map_or_else(|| beyond(expr), |items| self.scalars(&items));
            }
            Op::Game(GameOp::Grundy(convention)) => {
                return self.ask(&operands[0], convention, false);
            }
            Op::Game(GameOp::Outcome(convention)) => {
                return self.ask(&operands[0], convention, true);
            }
            Op::Game(GameOp::IsTerminal) => {
                let mut is_named = |_: &mut Self, option: &Expr| {
                    let is_arbitrary = |part: &Expr| *part == unknown(Type::Position);
                    if option.contains(&is_arbitrary) {
                        beyond(expr)
                    } else {
                        Ok(())
                    }
                };
                return self.each_option(&operands[0], &mut is_named);
            }
            _ => false,
        };
        if is_linear {
            self.scalars(operands)
        } else {
            beyond(expr)
        }
    }

    /// The number whose ones are counted, if all that is asked is whether they are 0, 1 or more, or odd.
    fn popcount_in(&mut self, op: Op, operands: &[Expr]) -> Exported<Option<Expr>> {
        use Comparison::{GreaterOrEqual, Less};
        let [count, other] = operands else {
            return Ok(None);
        };
        let count = self.resolved(count)?;
        let Some(counted) = count.operands_of(Op::Measure(Measure::Popcount)) else {
            return Ok(None);
        };
        let is_known = matches!(
            (op, self.constant(other)?),
            (Op::Compare(_), Some(0 | 1))
                | (
                    Op::Compare(Less | GreaterOrEqual) | Op::Arithmetic(Arithmetic::Remainder),
                    Some(2)
                )
        );
        Ok(is_known.then(|| counted[0].clone()))
    }

    fn collections(&mut self, sides: &[Expr]) -> Exported<()> {
        sides
            .iter()
            .try_for_each(|side| self.each(side, &mut Self::compared))
    }

    /// Checks a value that is tested for equality. Positions are equal if their games and their numbers are.
    fn compared(&mut self, value: &Expr) -> Exported<()> {
        if value.ty != Type::Position {
            return self.scalar(value);
        }
        let is_spelled = |part: &Expr| part.ty == Type::Number || written_out(part).is_some();
        let is_named = |form: &Expr| match &form.kind {
            Kind::Make(_, arguments) => arguments.iter().all(is_spelled),
            _ => false,
        };
        if self.positions(value)?.iter().all(is_named) {
            return Ok(());
        }
        Err("it compares positions that hold more than a fixed number of numbers".to_owned())
    }

    fn comparison(&mut self, expr: &Expr, comparison: Comparison, sides: &[Expr]) -> Exported<()> {
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        match sides[0].ty.join(&sides[1].ty) {
            Some(Type::Set(_) | Type::Range) => self.collections(sides),
            Some(Type::List(_)) => match self.items(&sides[0])?.zip(self.items(&sides[1])?) {
                Some((left, right)) if is_equality => self.scalars(&[left, right].concat()),
                _ => beyond(expr),
            },
            _ => sides.iter().try_for_each(|side| self.compared(side)),
        }
    }

    pub fn ask(
        &mut self,
        position: &Expr,
        convention: Convention,
        is_of_outcome: bool,
    ) -> Exported<()> {
        for position in self.positions(position)? {
            let question = Question {
                position,
                convention,
                is_of_outcome,
            };
            if !self.questions.contains(&question) {
                self.questions.push(question);
            }
        }
        Ok(())
    }

    /// The position in each branch of its conditions, with its arguments resolved.
    pub fn positions(&mut self, position: &Expr) -> Exported<Vec<Expr>> {
        let plain = self.resolved(position)?;
        with_stack(|| match &plain.kind {
            Kind::Slot(_) => Ok(vec![unknown(Type::Position)]),
            Kind::If(parts) => {
                self.scalar(&parts[0])?;
                Ok([self.positions(&parts[1])?, self.positions(&parts[2])?].concat())
            }
            Kind::Op(Op::Game(GameOp::Add), parts) => {
                let (lefts, rights) = (self.positions(&parts[0])?, self.positions(&parts[1])?);
                let sums =
                    |left: &Expr| Vec::from_iter(rights.iter().map(|right| left.beside(right)));
                Ok(lefts.iter().flat_map(sums).collect())
            }
            Kind::Make(game, arguments) => {
                let arguments = arguments
                    .iter()
                    .map(|argument| self.argument(*game, argument));
                Ok(vec![Expr::position(
                    *game,
                    arguments.collect::<Exported<_>>()?,
                )])
            }
            _ => beyond(&plain),
        })
    }

    fn argument(&mut self, game: GameId, argument: &Expr) -> Exported<Expr> {
        let plain = self.resolved(argument)?;
        match (&plain.kind, written_out(&plain)) {
            (Kind::Text(_), _) => Ok(plain),
            (Kind::Slot(_), _) if self.is_nim(game) => Ok(plain),
            (_, Some(items)) => {
                let items = items
                    .iter()
                    .map(|item| self.scalar(item).and(self.resolved(item)));
                Ok(list_like(&plain, items.collect::<Exported<_>>()?))
            }
            _ if plain.ty.item().is_none() => self.scalar(&plain).map(|()| plain),
            _ if let Some(list) = self.constant_list(&plain)? => Ok(list),
            (Kind::Op(Op::Domain(DomainOp::Range), ends), _) => self.scalars(ends).map(|()| plain),
            _ => Err(format!(
                "a position of `{}` is not a fixed number of numbers",
                self.program.signatures[game.0 as usize].name
            )),
        }
    }

    /// Visits what the items of a collection look like.
    fn each(&mut self, collection: &Expr, visit: Visit<'_, Self>) -> Exported<()> {
        let plain = self.resolved(collection)?;
        with_stack(|| match &plain.kind {
            Kind::Op(Op::Collection(CollectionOp::Literal), items) => {
                items.iter().try_for_each(|item| visit(self, item))
            }
            Kind::Op(Op::Domain(op), operands) => self.each_of_domain(&plain, *op, operands, visit),
            _ if let Some(list) = self.constant_list(&plain)? => self.each(&list, visit),
            Kind::Op(
                Op::Collection(
                    CollectionOp::ToSet | CollectionOp::Sorted | CollectionOp::Concatenate,
                ),
                parts,
            ) => parts.iter().try_for_each(|part| self.each(part, visit)),
            Kind::If(parts) => {
                self.scalar(&parts[0])?;
                parts[1..]
                    .iter()
                    .try_for_each(|part| self.each(part, visit))
            }
            Kind::Fold(Fold::List | Fold::Set, looped) => self.each_round(looped, visit),
            Kind::Op(Op::Game(GameOp::Options), position) => self.each_option(&position[0], visit),
            Kind::Slot(_) => Err("it needs more of an arbitrary list than its nim-sum".to_owned()),
            _ => beyond(collection),
        })
    }

    fn each_of_domain(
        &mut self,
        domain: &Expr,
        op: DomainOp,
        operands: &[Expr],
        visit: Visit<'_, Self>,
    ) -> Exported<()> {
        match (op, operands) {
            (DomainOp::Range, ends) => {
                self.scalars(ends)?;
                if let [low, high] = ends
                    && let Some((low, high)) = self.constant(low)?.zip(self.constant(high)?)
                    && high.saturating_sub(low) < LONGEST_UNROLLED_RANGE
                {
                    return (low..=high).try_for_each(|number| visit(self, &number.into()));
                }
                visit(self, &unknown(Type::Number))
            }
            (DomainOp::Games, []) => visit(self, &unknown(Type::Position)),
            (DomainOp::Lists, parts) if parts.iter().all(|part| *part == Expr::range(0, None)) => {
                visit(self, &unknown(Type::list(Type::Number)))
            }
            _ => beyond(domain),
        }
    }

    fn each_round(&mut self, looped: &Loop, visit: Visit<'_, Self>) -> Exported<()> {
        let Some((clause, later)) = looped.clauses.split_first() else {
            return visit(self, &looped.element);
        };
        let ty = Type::list(looped.element.ty.clone());
        let rest = Expr::fold(Fold::List, later.to_vec(), looped.element.clone(), ty);
        let mut go_on = |fragment: &mut Self, rest: &Expr| match &rest.kind {
            Kind::Fold(_, looped) => with_stack(|| fragment.each_round(looped, visit)),
            _ => unreachable!("a loop stays a loop"),
        };
        match clause {
            Clause::If(condition) => self.scalar(condition).and_then(|()| go_on(self, &rest)),
            Clause::Let(target, value) => go_on(self, &rest.with_value(target.slot, value)),
            Clause::For(targets, source) => self.each(source, &mut |fragment, item| {
                let mut bound = rest.clone();
                for (place, target) in targets.iter().enumerate() {
                    let part = item.item(narrow::<Word>(place));
                    let value = if targets.len() == 1 { item } else { &part };
                    bound = bound.with_value(target.slot, value);
                }
                go_on(fragment, &bound)
            }),
        }
    }

    /// Visits what the options of a position look like, and checks its rules.
    pub fn each_option(&mut self, position: &Expr, visit: Visit<'_, Self>) -> Exported<()> {
        for position in self.positions(position)? {
            match &position.kind {
                // A lower heap looks like any other.
                Kind::Make(game, heaps) if self.is_nim(*game) => {
                    let lowered = written_out(&heaps[0]).map(|items| {
                        list_like(&heaps[0], vec![unknown(Type::Number); items.len()])
                    });
                    let heaps = lowered.unwrap_or(heaps[0].clone());
                    visit(self, &Expr::position(*game, vec![heaps]))?;
                }
                Kind::Make(game, arguments) => self.each_move(*game, arguments, visit)?,
                Kind::Op(_, parts) => {
                    let (left, right) = (&parts[0], &parts[1]);
                    self.each_option(left, &mut |own, moved| visit(own, &moved.beside(right)))?;
                    self.each_option(right, &mut |own, moved| visit(own, &left.beside(moved)))?;
                }
                _ => visit(self, &position)?,
            }
        }
        Ok(())
    }

    fn each_move(
        &mut self,
        game: GameId,
        arguments: &[Expr],
        visit: Visit<'_, Self>,
    ) -> Exported<()> {
        if legality(self.program, game)?.may_be_stricter {
            return Err(LOOP_WOULD_FAIL.to_owned());
        }
        if let Some(requires) = &self.program.games[game.0 as usize].requires {
            self.scalar(&requires.applied(arguments))?;
        }
        for Loop { clauses, element } in rules_of(self.program, game)? {
            let rule = Expr::fold(Fold::List, clauses, element, Type::list(Type::Position));
            self.each(&rule.applied(arguments), visit)?;
        }
        Ok(())
    }
}
