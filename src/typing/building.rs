//! Makes typed expressions that nobody wrote: guesses, and the steps of proofs.
//!
//! Slots are scoped lexically here, so parts that were made apart can be put together. `Expr::applied` gives each
//! variable a slot of its own again, which the evaluator and the prover need.

use std::sync::LazyLock;

use super::form::*;
use crate::base::{Source, Span};
use crate::value::{GameId, Type, Word};

impl Span {
    /// The place of an expression that stands in no text.
    pub fn nowhere() -> &'static Span {
        static NOWHERE: LazyLock<Span> = LazyLock::new(|| Span::whole(&Source::library("")));
        &NOWHERE
    }

    pub fn is_nowhere(&self) -> bool {
        self.identity() == Span::nowhere().identity()
    }
}

impl Target {
    pub fn new(name: &str, slot: Slot, ty: Type) -> Target {
        let name = name.to_owned();
        Target { name, slot, ty }
    }

    pub fn read(&self) -> Expr {
        Expr::slot(self.slot, self.ty.clone())
    }
}

impl From<Word> for Expr {
    fn from(number: Word) -> Expr {
        Expr::number(number, Span::nowhere())
    }
}

impl From<bool> for Expr {
    fn from(truth: bool) -> Expr {
        Expr::truth(truth, Span::nowhere())
    }
}

impl From<&Expr> for Expr {
    fn from(expr: &Expr) -> Expr {
        expr.clone()
    }
}

impl Expr {
    pub fn made(kind: Kind, ty: Type) -> Expr {
        Expr::new(kind, ty, Span::nowhere())
    }

    pub fn of(op: Op, operands: impl Into<Vec<Expr>>, ty: Type) -> Expr {
        Expr::op(op, operands, ty, Span::nowhere())
    }

    pub fn slot(slot: Slot, ty: Type) -> Expr {
        Expr::made(Kind::Slot(slot), ty)
    }

    /// `P`, `N` or `D`.
    pub fn outcome_constant(outcome: Word) -> Expr {
        Expr::made(Kind::Constant(outcome), Type::Outcome)
    }

    pub fn position(game: GameId, arguments: Vec<Expr>) -> Expr {
        Expr::made(Kind::Make(game, arguments), Type::Position)
    }

    pub fn list(items: impl Into<Vec<Expr>>, item: Type) -> Expr {
        Expr::of(
            Op::Collection(CollectionOp::Literal),
            items,
            Type::list(item),
        )
    }

    pub fn set(members: impl Into<Vec<Expr>>, item: Type) -> Expr {
        let members = Expr::list(members, item.clone());
        Expr::of(
            Op::Collection(CollectionOp::ToSet),
            [members],
            Type::set(item),
        )
    }

    /// `low..high`, or `low..` with no upper end.
    pub fn range(low: impl Into<Expr>, high: Option<Expr>) -> Expr {
        let ends: Vec<Expr> = [low.into()].into_iter().chain(high).collect();
        Expr::of(Op::Domain(DomainOp::Range), ends, Type::Range)
    }

    /// Every natural number, every list or set of such values, or every game.
    pub fn every(ty: &Type) -> Expr {
        let domain = |op: DomainOp, operands: Vec<Expr>| {
            Expr::of(Op::Domain(op), operands, Type::list(ty.clone()))
        };
        let naturals = Expr::range(0, None);
        match ty {
            Type::List(item) => domain(DomainOp::Lists, vec![Expr::every(item), naturals]),
            Type::Set(item) => domain(DomainOp::Subsets, vec![Expr::every(item), naturals]),
            Type::Position => domain(DomainOp::Games, Vec::new()),
            _ => naturals,
        }
    }

    pub fn fold(fold: Fold, clauses: Vec<Clause>, element: Expr, ty: Type) -> Expr {
        Expr::made(Kind::Fold(fold, Box::new(Loop { clauses, element })), ty)
    }

    /// `all(condition for …)`. Conditions before the first variable stand outside it.
    pub fn for_all(clauses: &[Clause], condition: Expr) -> Expr {
        match clauses {
            [] => condition,
            [Clause::If(test), later @ ..] => test.implies(Expr::for_all(later, condition)),
            _ => Expr::fold(Fold::All, clauses.to_vec(), condition, Type::Truth),
        }
    }

    pub fn for_some(clauses: &[Clause], condition: Expr) -> Expr {
        match clauses {
            [] => condition,
            [Clause::If(test), later @ ..] => test.and(Expr::for_some(later, condition)),
            _ => Expr::fold(Fold::Any, clauses.to_vec(), condition, Type::Truth),
        }
    }

    pub fn all_of(conditions: impl IntoIterator<Item = Expr>) -> Expr {
        let both = |earlier: Expr, next: Expr| earlier.and(next);
        conditions.into_iter().fold(true.into(), both)
    }

    pub fn any_of(conditions: impl IntoIterator<Item = Expr>) -> Expr {
        let either = |earlier: Expr, next: Expr| earlier.or(next);
        conditions.into_iter().fold(false.into(), either)
    }

    pub fn as_truth(&self) -> Option<bool> {
        let word = self.constant().filter(|_| self.ty == Type::Truth)?;
        Some(word != 0)
    }

    /// The operands, if it applies this operator.
    pub fn operands_of(&self, wanted: Op) -> Option<&[Expr]> {
        let Kind::Op(op, operands) = &self.kind else {
            return None;
        };
        (*op == wanted).then_some(operands)
    }

    /// The conditions that `and` joins in it. `true` has none.
    pub fn conjuncts(&self) -> Vec<&Expr> {
        match &self.kind {
            Kind::If(parts)
                if parts[2].as_truth() == Some(false) && parts[1].as_truth().is_none() =>
            {
                [parts[0].conjuncts(), parts[1].conjuncts()].concat()
            }
            _ if self.as_truth() == Some(true) => Vec::new(),
            _ => vec![self],
        }
    }

    /// `then if self else otherwise`
    pub fn select(&self, then: impl Into<Expr>, otherwise: impl Into<Expr>) -> Expr {
        let (then, otherwise) = (then.into(), otherwise.into());
        match (self.as_truth(), then.as_truth(), otherwise.as_truth()) {
            (Some(true), ..) => then,
            (Some(false), ..) => otherwise,
            (_, Some(true), Some(false)) => self.clone(),
            _ if then == otherwise => then,
            _ => Expr::choice(self.clone(), then, otherwise, Span::nowhere()),
        }
    }

    pub fn and(&self, other: impl Into<Expr>) -> Expr {
        self.select(other, false)
    }

    pub fn or(&self, other: impl Into<Expr>) -> Expr {
        self.select(true, other)
    }

    pub fn implies(&self, other: impl Into<Expr>) -> Expr {
        self.select(other, true)
    }

    /// Its negation, worded as a person would: `a >= b` for `not a < b`.
    pub fn opposite(&self) -> Expr {
        match &self.kind {
            Kind::Op(Op::Compare(comparison), sides)
                if sides[0].ty == Type::Number
                    || *comparison == Comparison::Equal && sides[0].ty != Type::Truth =>
            {
                sides[0].compared(comparison.opposite(), &sides[1])
            }
            Kind::Op(Op::Compare(Comparison::NotEqual), sides) => sides[0].equals(&sides[1]),
            Kind::If(parts) => match (parts[1].as_truth(), parts[2].as_truth()) {
                (Some(false), Some(true)) => parts[0].clone(),
                (None, Some(false)) => parts[0].opposite().or(parts[1].opposite()),
                (Some(true), None) => parts[0].opposite().and(parts[2].opposite()),
                _ => parts[0].select(parts[1].opposite(), parts[2].opposite()),
            },
            _ => self.select(false, true),
        }
    }

    pub fn compared(&self, comparison: Comparison, other: impl Into<Expr>) -> Expr {
        Expr::of(
            Op::Compare(comparison),
            [self.clone(), other.into()],
            Type::Truth,
        )
    }

    /// Of two conditions, this is `iff`.
    pub fn equals(&self, other: impl Into<Expr>) -> Expr {
        self.compared(Comparison::Equal, other)
    }

    pub fn is_below(&self, other: impl Into<Expr>) -> Expr {
        self.compared(Comparison::Less, other)
    }

    pub fn at_most(&self, other: impl Into<Expr>) -> Expr {
        self.compared(Comparison::LessOrEqual, other)
    }

    pub fn at_least(&self, other: impl Into<Expr>) -> Expr {
        self.compared(Comparison::GreaterOrEqual, other)
    }

    pub fn is_in(&self, collection: Expr) -> Expr {
        Expr::of(Op::In, [self.clone(), collection], Type::Truth)
    }

    /// Arithmetic on two numbers.
    pub fn with(&self, operator: Arithmetic, other: impl Into<Expr>) -> Expr {
        Expr::arithmetic(operator, self.clone(), other.into(), Span::nowhere())
    }

    pub fn plus(&self, other: impl Into<Expr>) -> Expr {
        self.with(Arithmetic::Add, other)
    }

    pub fn minus(&self, other: impl Into<Expr>) -> Expr {
        self.with(Arithmetic::Subtract, other)
    }

    /// A function from a number to a number.
    pub fn measured(&self, measure: Measure) -> Expr {
        Expr::of(Op::Measure(measure), [self.clone()], Type::Number)
    }

    pub fn item(&self, index: impl Into<Expr>) -> Expr {
        let item = self.ty.item().cloned().unwrap_or(Type::Never);
        Expr::of(
            Op::Collection(CollectionOp::Index),
            [self.clone(), index.into()],
            item,
        )
    }

    pub fn grundy(&self, convention: Convention) -> Expr {
        Expr::of(
            Op::Game(GameOp::Grundy(convention)),
            [self.clone()],
            Type::Number,
        )
    }

    pub fn outcome(&self, convention: Convention) -> Expr {
        Expr::of(
            Op::Game(GameOp::Outcome(convention)),
            [self.clone()],
            Type::Outcome,
        )
    }

    pub fn options(&self) -> Expr {
        Expr::of(
            Op::Game(GameOp::Options),
            [self.clone()],
            Type::set(Type::Position),
        )
    }

    /// The sum of two positions.
    pub fn beside(&self, other: impl Into<Expr>) -> Expr {
        Expr::of(
            Op::Game(GameOp::Add),
            [self.clone(), other.into()],
            Type::Position,
        )
    }
}

impl Comparison {
    /// Between numbers, it holds just where this one does not.
    pub fn opposite(self) -> Comparison {
        match self {
            Comparison::Equal => Comparison::NotEqual,
            Comparison::NotEqual => Comparison::Equal,
            Comparison::Less => Comparison::GreaterOrEqual,
            Comparison::LessOrEqual => Comparison::Greater,
            Comparison::Greater => Comparison::LessOrEqual,
            Comparison::GreaterOrEqual => Comparison::Less,
            Comparison::In => Comparison::NotIn,
            Comparison::NotIn => Comparison::In,
        }
    }
}
