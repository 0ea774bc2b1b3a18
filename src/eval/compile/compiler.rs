//! The compiler's state, and what it needs to know of an expression's shape.

use crate::base::cost;
use crate::eval::ops::numbers;
use crate::eval::runtime::Universals;
use crate::typing::{Expr, Fold, GameOp, Kind, Op, Program};
use crate::value::Word;

pub struct Compiler<'a> {
    pub program: &'a Program,
    pub function_weights: &'a [u64],
    pub constants: Vec<Option<Word>>,
    pub universals: Universals,
    /// In a move rule an `all` over nothing is ordinary, and earns no warning.
    pub watches_all: bool,
}

/// The work of one evaluation, apart from loops, calls and collections, which charge for themselves.
pub fn weight(expr: &Expr) -> u64 {
    match &expr.kind {
        Kind::Constant(_) | Kind::Slot(_) => 0,
        Kind::Fold(..) => cost::FOLD,
        Kind::Op(Op::Arithmetic(operator), operands) => {
            numbers::arithmetic_work(*operator) + operands.iter().map(weight).sum::<u64>()
        }
        Kind::Op(Op::Measure(measure), operands) => {
            numbers::measure_work(*measure) + weight(&operands[0])
        }
        Kind::Op(Op::Fraction(_), operands) => {
            cost::FRACTION + operands.iter().map(weight).sum::<u64>()
        }
        Kind::Op(Op::Compare(_) | Op::In | Op::Collection(_) | Op::Domain(_) | Op::Game(_), _)
        | Kind::Text(_)
        | Kind::Let(..)
        | Kind::If(_)
        | Kind::Call(..)
        | Kind::Make(..)
        | Kind::Fail(..) => cost::NODE + expr.children().into_iter().map(weight).sum::<u64>(),
    }
}

/// Whether the value depends on nothing but the slots that the expression reads, and is cheap to find.
pub fn is_plain(expr: &Expr) -> bool {
    !expr.contains(&|inner| match &inner.kind {
        Kind::Call(..) | Kind::Op(Op::Game(_), _) | Kind::Make(..) => true,
        Kind::Fold(fold, _) => *fold == Fold::WinsBy,
        Kind::Op(
            Op::Arithmetic(_)
            | Op::Measure(_)
            | Op::Fraction(_)
            | Op::Compare(_)
            | Op::In
            | Op::Collection(_)
            | Op::Domain(_),
            _,
        )
        | Kind::Constant(_)
        | Kind::Text(_)
        | Kind::Slot(_)
        | Kind::Let(..)
        | Kind::If(_)
        | Kind::Fail(..) => false,
    })
}

/// Whether this node asks for something that may rest on a theorem, or start the solver.
pub fn asks_of_games(expr: &Expr) -> bool {
    matches!(expr.kind, Kind::Op(Op::Game(op), _) if op != GameOp::Add)
        || matches!(expr.kind, Kind::Fold(Fold::WinsBy, _))
}

/// The summands of a rule's result, as it is written.
pub fn summands(expr: &Expr) -> Vec<&Expr> {
    let Kind::Op(Op::Game(GameOp::Add), operands) = &expr.kind else {
        return vec![expr];
    };
    operands.iter().flat_map(summands).collect()
}
