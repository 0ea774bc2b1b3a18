//! What must hold for an expression to have a value. Lean's functions are total, so a theorem has to say this itself.
//!
//! A condition is left out only where the form of the expression shows that it holds. A loop is taken to run to its
//! end, even if `any` would stop sooner.

#![deny(clippy::wildcard_enum_match_arm)]

use super::sugar::unsugared;
use super::term::Exported;
use crate::base::width::narrow;
use crate::base::with_stack;
use crate::typing::{
    Arithmetic, Clause, CollectionOp, Comparison, Convention, DomainOp, Expr, Fold, GameOp, Kind,
    Loop, Measure, Op, Program, Slot, Target,
};
use crate::value::{Type, Word};

/// Definitions are written out at each call, which could go on for very long.
const MOST_NODES: usize = 200_000;
pub const TOO_LARGE: &str = "it is too large once its definitions are written out";

#[derive(Clone)]
pub enum Need {
    /// Play from the position is legal, and ends. It is asked about in this convention.
    Ends(Expr, Convention),
    /// The position exists, and its rules can be run.
    IsLegal(Expr),
    Holds(Expr),
    /// One round of a loop. It asks for nothing, but it takes Lean's time.
    Round,
    Under(Clause, Vec<Need>),
}

/// What the form of a clause shows of the variable that it binds.
struct Bound {
    slot: Slot,
    is_natural: bool,
    /// The list, if the variable runs through its indices.
    indexes: Option<Expr>,
    /// Whether it is one of `games()`, or an option of one, so that play from it is taken to end.
    is_any_game: bool,
}

pub struct Needs<'a> {
    program: &'a Program,
    /// Innermost last.
    bound: Vec<Bound>,
    nodes: usize,
    /// Whether a position that is made here is looked at, and not played from. Then no `Ends` covers it.
    is_inspecting: bool,
    /// Whether some condition was asked of every round of a loop that may stop early.
    pub has_passed_an_exit: bool,
}

pub fn length_of(collection: &Expr) -> Expr {
    let len = Op::Collection(CollectionOp::Len);
    Expr::of(len, [collection.clone()], Type::Number)
}

/// The list, if the range is `indices` of it.
pub fn indexed_by(range: &Expr) -> Option<&Expr> {
    let [low, high] = range.operands_of(Op::Domain(DomainOp::Range))? else {
        return None;
    };
    let last = high.operands_of(Op::Arithmetic(Arithmetic::Subtract))?;
    let list = last[0].operands_of(Op::Collection(CollectionOp::Len))?;
    (low.constant() == Some(0) && last[1].constant() == Some(1)).then_some(&list[0])
}

/// The members in ascending order, if the list is written out and they are constants.
pub fn constant_members(list: &Expr) -> Option<Vec<Word>> {
    let items = list.operands_of(Op::Collection(CollectionOp::Literal))?;
    let number = |item: &Expr| item.constant().filter(|_| item.ty == Type::Number);
    let mut members: Vec<Word> = items.iter().map(number).collect::<Option<_>>()?;
    members.sort_unstable();
    members.dedup();
    Some(members)
}

fn has_distinct_constants(list: &Expr) -> bool {
    constant_members(list).is_some_and(|members| members.len() == list.children().len())
}

/// The domain itself, if the expression is a name for one.
pub fn domain_behind(program: &Program, domain: &Expr) -> Expr {
    if let Kind::Call(id, arguments) = &domain.kind
        && program.is_domain(domain)
    {
        return domain_behind(program, &program.functions[id.0].body.applied(arguments));
    }
    domain.clone()
}

pub fn is_all_games(program: &Program, domain: &Expr) -> bool {
    let domain = domain_behind(program, domain);
    let bounds = domain.operands_of(Op::Domain(DomainOp::Games));
    bounds.is_some_and(<[Expr]>::is_empty)
}

/// `None` if it only passes them on.
fn inspects_its_operands(op: Op) -> Option<bool> {
    match op {
        Op::Compare(_)
        | Op::In
        | Op::Collection(CollectionOp::Subset | CollectionOp::Len)
        | Op::Game(GameOp::State) => Some(true),
        Op::Game(GameOp::Grundy(_) | GameOp::Outcome(_) | GameOp::Options | GameOp::IsTerminal) => {
            Some(false)
        }
        Op::Arithmetic(_)
        | Op::Measure(_)
        | Op::Fraction(_)
        | Op::Collection(_)
        | Op::Domain(_)
        | Op::Game(_) => None,
    }
}

fn under(clause: &Clause, needs: Vec<Need>) -> Option<Need> {
    (!needs.is_empty()).then(|| Need::Under(clause.clone(), needs))
}

impl<'a> Needs<'a> {
    pub fn new(program: &'a Program) -> Needs<'a> {
        Needs {
            program,
            bound: Vec::new(),
            nodes: 0,
            is_inspecting: false,
            has_passed_an_exit: false,
        }
    }

    /// From here on the variable, and every number in it, is known to be natural.
    pub fn assume_natural(&mut self, slot: Slot) {
        self.bound.push(Bound {
            slot,
            is_natural: true,
            indexes: None,
            is_any_game: false,
        });
    }

    /// From here on the variables of the clause are bound by it.
    pub fn enter(&mut self, clause: &Clause) {
        let is_natural = self.is_natural(clause.expr());
        let indexes = indexed_by(clause.expr()).filter(|_| matches!(clause, Clause::For(..)));
        let moved_from = clause.expr().operands_of(Op::Game(GameOp::Options));
        let is_any_game = is_all_games(self.program, clause.expr())
            || moved_from.is_some_and(|operands| self.is_of_any_games(&operands[0]));
        for target in clause.targets() {
            self.bound.push(Bound {
                slot: target.slot,
                is_natural,
                indexes: indexes.cloned(),
                is_any_game,
            });
        }
    }

    fn bound(&self, expr: &Expr) -> Option<&Bound> {
        let is_it = |bound: &&Bound| expr.kind == Kind::Slot(bound.slot);
        self.bound.iter().rfind(is_it)
    }

    fn is_of_any_games(&self, position: &Expr) -> bool {
        match position.operands_of(Op::Game(GameOp::Add)) {
            Some(parts) => parts.iter().all(|part| self.is_of_any_games(part)),
            None => self.bound(position).is_some_and(|bound| bound.is_any_game),
        }
    }

    /// Whether its form shows that no number in it is negative.
    fn is_natural(&mut self, expr: &Expr) -> bool {
        use Arithmetic::{Add, And, Divide, Max, Min, Multiply, Or, Power, Remainder, Xor};
        self.nodes += 1;
        if self.nodes > MOST_NODES {
            return false;
        }
        with_stack(|| match &expr.kind {
            Kind::Constant(number) => *number >= 0,
            Kind::Slot(_) => self.bound(expr).is_some_and(|bound| bound.is_natural),
            Kind::If(parts) => parts[1..].iter().all(|branch| self.is_natural(branch)),
            Kind::Call(id, arguments) => {
                let function = &self.program.functions[id.0];
                !function.is_recursive && self.is_natural(&function.body.applied(arguments))
            }
            Kind::Fold(Fold::Mex | Fold::Combine(Xor, _), _)
            | Kind::Op(
                Op::Arithmetic(And | Or | Xor)
                | Op::Measure(_)
                | Op::Game(GameOp::Grundy(_) | GameOp::State)
                | Op::Collection(CollectionOp::Len | CollectionOp::CodeDigits),
                _,
            ) => true,
            Kind::Op(Op::Arithmetic(Remainder), operands) => self.is_natural(&operands[1]),
            Kind::Op(Op::Arithmetic(Max), operands) => {
                operands.iter().any(|operand| self.is_natural(operand))
            }
            Kind::Op(
                Op::Domain(DomainOp::Range | DomainOp::Lists | DomainOp::Subsets)
                | Op::Arithmetic(Power)
                | Op::Collection(CollectionOp::Index | CollectionOp::ToSet),
                operands,
            ) => self.is_natural(&operands[0]),
            Kind::Op(
                Op::Arithmetic(Add | Multiply | Divide | Min)
                | Op::Collection(CollectionOp::Literal | CollectionOp::Concatenate),
                operands,
            ) => operands.iter().all(|operand| self.is_natural(operand)),
            Kind::Fold(_, looped) => {
                let outer = self.bound.len();
                looped.clauses.iter().for_each(|clause| self.enter(clause));
                let is_natural = self.is_natural(&looped.element);
                self.bound.truncate(outer);
                is_natural
            }
            Kind::Text(_) | Kind::Let(..) | Kind::Op(..) | Kind::Make(..) | Kind::Fail(..) => false,
        })
    }

    fn natural(&mut self, number: &Expr) -> Option<Need> {
        (!self.is_natural(number)).then(|| Need::Holds(Expr::from(0).at_most(number)))
    }

    fn nonzero(&self, divisor: &Expr) -> Option<Need> {
        let base = divisor.operands_of(Op::Arithmetic(Arithmetic::Power));
        let constant = base.map_or(divisor, |operands| &operands[0]).constant();
        let is_evident = constant.is_some_and(|constant| constant != 0);
        (!is_evident).then(|| Need::Holds(divisor.compared(Comparison::NotEqual, 0)))
    }

    fn in_bounds(&mut self, list: &Expr, index: &Expr) -> Vec<Need> {
        let written = list.operands_of(Op::Collection(CollectionOp::Literal));
        let largest = match index.operands_of(Op::Arithmetic(Arithmetic::Remainder)) {
            Some(operands) => operands[1].constant().map(|modulus| modulus - 1),
            None => index.constant(),
        };
        let fits = |(items, largest): (&[Expr], Word)| {
            usize::try_from(largest).is_ok_and(|largest| largest < items.len())
        };
        let indexed = self.bound(index).and_then(|bound| bound.indexes.as_ref());
        if written.zip(largest).is_some_and(fits) || indexed == Some(list) {
            return Vec::new();
        }
        let length = length_of(list);
        let from_the_end = Expr::from(0).minus(&length).at_most(index);
        let lower = (!self.is_natural(index)).then_some(Need::Holds(from_the_end));
        Vec::from_iter(
            lower
                .into_iter()
                .chain([Need::Holds(index.is_below(length))]),
        )
    }

    /// Beside what its operands need. An operator that is not exported needs nothing here.
    fn of_operator(&mut self, expr: &Expr, op: Op, operands: &[Expr]) -> Vec<Need> {
        match op {
            Op::Arithmetic(Arithmetic::Divide | Arithmetic::Remainder) => {
                Vec::from_iter(self.nonzero(&operands[1]))
            }
            Op::Arithmetic(Arithmetic::Power) => Vec::from_iter(self.natural(&operands[1])),
            Op::Measure(Measure::Abs) => Vec::new(),
            Op::Arithmetic(Arithmetic::Or | Arithmetic::Xor | Arithmetic::And) | Op::Measure(_) => {
                let natural = |operand: &Expr| self.natural(operand);
                operands.iter().filter_map(natural).collect()
            }
            Op::Collection(CollectionOp::Index | CollectionOp::Replace) => {
                self.in_bounds(&operands[0], &operands[1])
            }
            Op::Collection(CollectionOp::Divisors) => {
                let tried = Expr::range(1, Some(operands[0].clone()));
                let is_positive = Need::Holds(Expr::from(0).is_below(&operands[0]));
                vec![is_positive, Need::rounds_of(&tried)]
            }
            Op::Collection(CollectionOp::ToSetExactly) if !has_distinct_constants(&operands[0]) => {
                let list = &operands[0];
                let set = Expr::of(
                    Op::Collection(CollectionOp::ToSet),
                    [list.clone()],
                    expr.ty.clone(),
                );
                vec![Need::Holds(length_of(&set).equals(length_of(list)))]
            }
            Op::Domain(DomainOp::Range) if operands.len() == 2 => vec![Need::rounds_of(expr)],
            Op::Game(GameOp::Grundy(Convention::Normal) | GameOp::Outcome(Convention::Normal))
                if self
                    .bound(&operands[0])
                    .is_some_and(|bound| bound.is_any_game) =>
            {
                Vec::new()
            }
            Op::Game(GameOp::Options | GameOp::IsTerminal)
                if self.is_of_any_games(&operands[0]) =>
            {
                Vec::new()
            }
            Op::Game(GameOp::Grundy(convention) | GameOp::Outcome(convention)) => {
                vec![Need::Ends(operands[0].clone(), convention)]
            }
            Op::Game(GameOp::Options | GameOp::IsTerminal) => {
                vec![Need::IsLegal(operands[0].clone())]
            }
            Op::Arithmetic(_)
            | Op::Fraction(_)
            | Op::Compare(_)
            | Op::In
            | Op::Collection(_)
            | Op::Domain(_)
            | Op::Game(_) => Vec::new(),
        }
    }

    fn of_all(&mut self, exprs: &[Expr]) -> Exported<Vec<Need>> {
        let each: Exported<Vec<_>> = exprs.iter().map(|expr| self.of(expr)).collect();
        Ok(each?.concat())
    }

    pub fn of(&mut self, expr: &Expr) -> Exported<Vec<Need>> {
        use Arithmetic::{Bit, ShiftLeft, ShiftRight};
        self.nodes += 1;
        if self.nodes > MOST_NODES {
            return Err(TOO_LARGE.to_owned());
        }
        let Some(plainer) = unsugared(expr) else {
            return with_stack(|| self.of_node(expr));
        };
        let mut needs = self.of(&plainer)?;
        // Their plainer forms have a value at a negative number too.
        if let Kind::Op(Op::Arithmetic(ShiftLeft | ShiftRight | Bit), operands) = &expr.kind {
            needs.extend(self.natural(&operands[0]));
        }
        Ok(needs)
    }

    fn of_operands(&mut self, op: Op, operands: &[Expr]) -> Exported<Vec<Need>> {
        let outer = self.is_inspecting;
        self.is_inspecting = inspects_its_operands(op).unwrap_or(outer);
        let needs = self.of_all(operands);
        self.is_inspecting = outer;
        needs
    }

    fn of_node(&mut self, expr: &Expr) -> Exported<Vec<Need>> {
        let parts = match &expr.kind {
            Kind::Constant(_) | Kind::Text(_) | Kind::Slot(_) => Vec::new(),
            Kind::Fail(..) => vec![vec![Need::Holds(false.into())]],
            Kind::Let(slot, parts) => {
                let body = parts[1].with_value(*slot, &parts[0]);
                vec![self.of(&parts[0])?, self.of(&body)?]
            }
            Kind::If(parts) => {
                let [condition, then, otherwise] = &**parts;
                let branches = if matches!(otherwise.kind, Kind::Fail(..)) {
                    [vec![Need::Holds(condition.clone())], self.of(then)?].concat()
                } else {
                    let then = under(&Clause::If(condition.clone()), self.of(then)?);
                    let otherwise = under(&Clause::If(condition.opposite()), self.of(otherwise)?);
                    then.into_iter().chain(otherwise).collect()
                };
                vec![self.of(condition)?, branches]
            }
            Kind::Op(op, operands) => {
                vec![
                    self.of_operands(*op, operands)?,
                    self.of_operator(expr, *op, operands),
                ]
            }
            Kind::Make(_, arguments) => {
                let exists = self.is_inspecting.then(|| Need::IsLegal(expr.clone()));
                vec![self.of_all(arguments)?, Vec::from_iter(exists)]
            }
            Kind::Call(id, arguments) => {
                let function = &self.program.functions[id.0];
                if function.is_recursive {
                    return Err(format!("the definition `{}` is recursive", function.name));
                }
                let body = function.body.applied(arguments);
                self.nodes += body.node_count();
                // The body shows what becomes of a position that it is given.
                let outer = std::mem::take(&mut self.is_inspecting);
                let of_arguments = self.of_all(arguments);
                self.is_inspecting = outer;
                vec![of_arguments?, self.of(&body)?]
            }
            Kind::Fold(fold, looped) => {
                let needs_an_item = matches!(fold, Fold::Min | Fold::Max | Fold::First);
                let has_one = Expr::for_some(&looped.clauses, true.into());
                let written = looped
                    .source()
                    .and_then(|source| source.operands_of(Op::Collection(CollectionOp::Literal)));
                let is_evident = written.is_some_and(|items| !items.is_empty());
                let nonempty = (needs_an_item && !is_evident).then_some(Need::Holds(has_one));
                let of_rounds = self.of_loop(*fold, looped)?;
                let may_stop = matches!(fold, Fold::All | Fold::Any | Fold::First);
                self.has_passed_an_exit |= may_stop && of_rounds.iter().any(Need::is_stated);
                vec![of_rounds, Vec::from_iter(nonempty)]
            }
        };
        Ok(parts.concat())
    }

    pub fn of_loop(&mut self, fold: Fold, looped: &Loop) -> Exported<Vec<Need>> {
        let outer = self.bound.len();
        let needs = self.of_clauses(fold, &looped.clauses, &looped.element);
        self.bound.truncate(outer);
        needs
    }

    fn of_clauses(
        &mut self,
        fold: Fold,
        clauses: &[Clause],
        element: &Expr,
    ) -> Exported<Vec<Need>> {
        let Some((clause, later)) = clauses.split_first() else {
            let mut needs = self.of(element)?;
            if matches!(fold, Fold::Combine(Arithmetic::Xor, _)) {
                needs.extend(self.natural(element));
            }
            return Ok([needs, vec![Need::Round]].concat());
        };
        let mut needs = self.of(clause.expr())?;
        if let unpacked @ 2.. = clause.targets().len() {
            let (each, whole) = each_of(clause.expr());
            let fits = length_of(&whole).equals(narrow::<Word>(unpacked));
            needs.push(Need::Under(each, vec![Need::Holds(fits)]));
        }
        self.enter(clause);
        needs.extend(under(clause, self.of_clauses(fold, later, element)?));
        Ok(needs)
    }
}

pub fn item_type(collection: &Expr) -> Type {
    collection.ty.item().cloned().unwrap_or(Type::Never)
}

/// A clause that runs through a collection, with a variable that nothing in it reads.
pub fn each_of(collection: &Expr) -> (Clause, Expr) {
    let target = Target::new("x", collection.frame(), item_type(collection));
    let item = target.read();
    (Clause::For(vec![target], collection.clone()), item)
}

impl Need {
    pub fn ends(position: &Expr) -> Need {
        Need::Ends(position.clone(), Convention::Normal)
    }

    fn rounds_of(collection: &Expr) -> Need {
        Need::Under(each_of(collection).0, vec![Need::Round])
    }

    /// Whether it is a condition, and not only rounds.
    pub fn is_stated(&self) -> bool {
        match self {
            Need::Ends(..) | Need::IsLegal(_) | Need::Holds(_) => true,
            Need::Round => false,
            Need::Under(_, needs) => needs.iter().any(Need::is_stated),
        }
    }

    /// Visits each need that is not `Under`, with the clauses above it.
    pub fn for_each(
        &self,
        above: &[Clause],
        visit: &mut dyn FnMut(&[Clause], &Need) -> Exported<()>,
    ) -> Exported<()> {
        let Need::Under(clause, needs) = self else {
            return visit(above, self);
        };
        let clauses = [above, std::slice::from_ref(clause)].concat();
        let mut inner = needs.iter();
        inner.try_for_each(|need| with_stack(|| need.for_each(&clauses, visit)))
    }
}
