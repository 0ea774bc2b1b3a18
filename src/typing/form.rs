//! The typed form: a small language with every name resolved and every operator chosen.

// A new form must not pass for an old one.
#![deny(clippy::wildcard_enum_match_arm)]

use std::sync::Arc;

use crate::base::{Span, with_stack};
use crate::file::{Declaration, Endings, GameTheorem, Graph};
pub use crate::syntax::Comparison;
use crate::value::{GameId, Signature, Type, Word};

/// A variable's place in its function's frame. Parameters come first.
pub type Slot = usize;

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: Kind,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Constant(Word),
    Text(Arc<str>),
    Slot(Slot),
    /// The value to bind, and the body.
    Let(Slot, Box<[Expr; 2]>),
    /// Condition, then, else. `and`, `or`, `not` and `implies` are written with it.
    If(Box<[Expr; 3]>),
    Op(Op, Vec<Expr>),
    Fold(Fold, Box<Loop>),
    Call(FunctionId, Vec<Expr>),
    Make(GameId, Vec<Expr>),
    /// An error with this message and this help.
    Fail(String, &'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionId(pub usize);

#[derive(Clone, Debug, PartialEq)]
pub struct Loop {
    pub clauses: Vec<Clause>,
    pub element: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Clause {
    /// Several targets unpack each item.
    For(Vec<Target>, Expr),
    Let(Target, Expr),
    If(Expr),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub name: String,
    pub slot: Slot,
    pub ty: Type,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    List,
    Set,
    All,
    Any,
    /// Of numbers, truths, fractions or positions, as the element's type says.
    Sum,
    Min,
    Max,
    Mex,
    /// Its domains may be infinite.
    First,
    /// The one clause binds a position, and the element is a strategy's move from it.
    WinsBy,
    /// Combines numbers, from this starting value.
    Combine(Arithmetic, Word),
}

/// From two numbers to a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Or,
    Xor,
    And,
    ShiftLeft,
    ShiftRight,
    Min,
    Max,
    Gcd,
    Lcm,
    Bit,
    Valuation,
    NimProduct,
}

/// From a number to a number or a truth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Abs,
    Isqrt,
    BitLength,
    Popcount,
    TopBit,
    LowBit,
    Fib,
    FloorPhi,
    IsPrime,
    IsSquare,
    IsFibonacci,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FractionOp {
    FromNumber,
    /// Add, subtract, multiply or divide, exactly.
    Exact(Arithmetic),
    Abs,
    Floor,
    Ceil,
    /// The number that a fraction equals; an error if there is none.
    Whole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CollectionOp {
    Literal,
    ToSet,
    /// As `ToSet`, but a repeated item is an error.
    ToSetExactly,
    Concatenate,
    Repeat,
    Index,
    /// Which of the start, the stop and the step are written. The operands for the others mean nothing.
    Slice([bool; 3]),
    Replace,
    Len,
    Sorted,
    Reversed,
    /// `Or`, `And`, `Xor` or `Subtract`, on sets.
    SetAlgebra(Arithmetic),
    Subset,
    /// Of vertices and edges.
    Components,
    Chars,
    Join,
    /// Whether the first string stands within the second.
    Substring,
    Binary,
    Digits,
    Divisors,
    PrimeFactors,
    Zeckendorf,
    CodeDigits,
    /// An octal code in its one standard spelling.
    StandardCode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DomainOp {
    /// The upper end is optional.
    Range,
    /// Python's `range(start, stop, step)`.
    Stepped,
    Lists,
    Subsets,
    Partitions,
    Games,
    Graphs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Convention {
    Normal,
    Misere,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameOp {
    Grundy(Convention),
    Outcome(Convention),
    Options,
    WinningMoves,
    MisereWinningMoves,
    DrawingMoves,
    Remoteness,
    Followers,
    IsTerminal,
    Birthday,
    Parts,
    State,
    Unordered,
    Add,
    FromOptions,
    Period,
    Preperiod,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Arithmetic(Arithmetic),
    Measure(Measure),
    Fraction(FractionOp),
    /// Both operands have one type. Membership is `In`.
    Compare(Comparison),
    In,
    Collection(CollectionOp),
    Domain(DomainOp),
    Game(GameOp),
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub functions: Vec<Function>,
    pub games: Vec<TypedGame>,
    pub signatures: Vec<Signature>,
    /// The users' own declarations that it uses.
    pub declarations: Vec<Arc<Declaration>>,
    /// Whether the outcome D is named, or some game is endless or has `wins` or `draws`.
    pub has_draws: bool,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub parameter_names: Vec<String>,
    pub parameters: Vec<Type>,
    pub frame: usize,
    pub body: Expr,
    /// Every cycle of calls passes through a function with this mark.
    pub is_recursive: bool,
    /// Whether its name means nothing outside: it is a `where`, or a helper of the library.
    pub is_hidden: bool,
}

#[derive(Clone, Debug, Default)]
pub struct TypedGame {
    pub parameter_names: Vec<String>,
    pub frame: usize,
    pub requires: Option<Expr>,
    pub rules: Rules,
    pub theorem: Option<GameTheorem<Expr, Loop>>,
    /// The rules give no move where one of these conditions holds.
    pub endings: Endings<Expr>,
    /// For each rule, the pieces of its move's name. They may read the rule's variables.
    pub move_names: Vec<Vec<Expr>>,
}

#[derive(Clone, Debug)]
pub enum Rules {
    Moves(Vec<(Loop, Span)>),
    Graph(Arc<Graph>),
    Foreign(usize),
}

impl Rules {
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        let rules = match self {
            Rules::Moves(rules) => &rules[..],
            Rules::Graph(_) | Rules::Foreign(_) => &[],
        };
        rules.iter().flat_map(|(rule, _)| rule.exprs())
    }
}

impl Default for Rules {
    fn default() -> Rules {
        Rules::Moves(Vec::new())
    }
}

impl Program {
    /// Whether the expression is a domain in itself, or a definition of one.
    pub fn is_domain(&self, expr: &Expr) -> bool {
        match &expr.kind {
            Kind::Op(op, _) => matches!(op, Op::Domain(_)),
            Kind::Call(id, _) => {
                let function = &self.functions[id.0];
                !function.is_recursive && with_stack(|| self.is_domain(&function.body))
            }
            Kind::Constant(_)
            | Kind::Text(_)
            | Kind::Slot(_)
            | Kind::Let(..)
            | Kind::If(_)
            | Kind::Fold(..)
            | Kind::Make(..)
            | Kind::Fail(..) => false,
        }
    }
}

impl Clause {
    pub fn expr(&self) -> &Expr {
        match self {
            Clause::For(_, expr) | Clause::Let(_, expr) | Clause::If(expr) => expr,
        }
    }

    pub fn targets(&self) -> &[Target] {
        match self {
            Clause::For(targets, _) => targets,
            Clause::Let(target, _) => std::slice::from_ref(target),
            Clause::If(_) => &[],
        }
    }
}

impl Loop {
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.clauses.iter().map(Clause::expr).chain([&self.element])
    }
}

impl Expr {
    pub fn new(kind: Kind, ty: Type, span: &Span) -> Expr {
        Expr {
            kind,
            ty,
            span: span.clone(),
        }
    }

    pub fn number(value: Word, span: &Span) -> Expr {
        Expr::new(Kind::Constant(value), Type::Number, span)
    }

    pub fn truth(value: bool, span: &Span) -> Expr {
        Expr::new(Kind::Constant(value.into()), Type::Truth, span)
    }

    pub fn op(op: Op, operands: impl Into<Vec<Expr>>, ty: Type, span: &Span) -> Expr {
        Expr::new(Kind::Op(op, operands.into()), ty, span)
    }

    pub fn arithmetic(operator: Arithmetic, left: Expr, right: Expr, span: &Span) -> Expr {
        Expr::op(Op::Arithmetic(operator), [left, right], Type::Number, span)
    }

    pub fn choice(condition: Expr, then: Expr, otherwise: Expr, span: &Span) -> Expr {
        let ty = if then.ty == Type::Never {
            otherwise.ty.clone()
        } else {
            then.ty.clone()
        };
        Expr::new(Kind::If(Box::new([condition, then, otherwise])), ty, span)
    }

    pub fn negated(self, span: &Span) -> Expr {
        Expr::choice(
            self,
            Expr::truth(false, span),
            Expr::truth(true, span),
            span,
        )
    }

    pub fn constant(&self) -> Option<Word> {
        if let Kind::Constant(value) = self.kind {
            Some(value)
        } else {
            None
        }
    }

    pub fn children(&self) -> Vec<&Expr> {
        match &self.kind {
            Kind::Constant(_) | Kind::Text(_) | Kind::Slot(_) | Kind::Fail(..) => Vec::new(),
            Kind::Let(_, parts) => parts.iter().collect(),
            Kind::If(parts) => parts.iter().collect(),
            Kind::Op(_, operands) | Kind::Call(_, operands) | Kind::Make(_, operands) => {
                operands.iter().collect()
            }
            Kind::Fold(_, looped) => looped.exprs().collect(),
        }
    }

    /// Whether this expression, or one inside it, passes the test. It does not look into calls.
    pub fn contains(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        test(self)
            || self
                .children()
                .into_iter()
                .any(|child| child.contains(test))
    }

    /// The variables that it reads where it has not bound them.
    pub fn free_slots(&self) -> Vec<(Slot, Type)> {
        let beyond = |inner: &Expr, bound: &[Slot]| {
            let mut slots = inner.free_slots();
            slots.retain(|(slot, _)| !bound.contains(slot));
            slots
        };
        let mut slots: Vec<(Slot, Type)> = match &self.kind {
            Kind::Slot(slot) => vec![(*slot, self.ty.clone())],
            Kind::Let(bound, parts) => {
                [parts[0].free_slots(), beyond(&parts[1], &[*bound])].concat()
            }
            Kind::Fold(_, looped) => {
                let (mut slots, mut bound) = (Vec::new(), Vec::new());
                for clause in &looped.clauses {
                    slots.extend(beyond(clause.expr(), &bound));
                    bound.extend(clause.targets().iter().map(|target| target.slot));
                }
                [slots, beyond(&looped.element, &bound)].concat()
            }
            Kind::Constant(_)
            | Kind::Text(_)
            | Kind::If(_)
            | Kind::Op(..)
            | Kind::Call(..)
            | Kind::Make(..)
            | Kind::Fail(..) => self
                .children()
                .into_iter()
                .flat_map(Expr::free_slots)
                .collect(),
        };
        slots.sort_by_key(|entry| entry.0);
        slots.dedup_by_key(|entry| entry.0);
        slots
    }
}
