//! Rewords arithmetic that substitution has left clumsy. The value stays the same.

use crate::fit::{Linear, tidy};
use crate::typing::{Arithmetic, Comparison, Expr, Kind, Op};

pub fn polished(expr: &Expr) -> Expr {
    let reworded = expr.rewritten(&mut |expr| polished_node(&expr).unwrap_or(expr));
    tidy(&reworded)
}

fn is_sum(expr: &Expr) -> bool {
    use Arithmetic::{Add, Subtract};
    matches!(expr.kind, Kind::Op(Op::Arithmetic(Add | Subtract), _))
}

fn polished_node(expr: &Expr) -> Option<Expr> {
    let Kind::Op(op, sides) = &expr.kind else {
        return None;
    };
    match op {
        // `m <= a - 1` is `m < a`.
        Op::Compare(Comparison::LessOrEqual) => {
            let before = sides[1].operands_of(Op::Arithmetic(Arithmetic::Subtract))?;
            (before[1].constant() == Some(1)).then(|| sides[0].is_below(&before[0]))
        }
        // `x - y >= 1` is `x > y`.
        Op::Compare(Comparison::GreaterOrEqual) if sides[1].constant() == Some(1) => {
            let parts = sides[0].operands_of(Op::Arithmetic(Arithmetic::Subtract))?;
            Some(parts[0].compared(Comparison::Greater, &parts[1]))
        }
        // `1 - (x - y)` is `y - x + 1`.
        _ if is_sum(expr) && is_sum(&sides[1]) => Some(Linear::of(expr)?.to_expr()),
        Op::Arithmetic(end @ (Arithmetic::Min | Arithmetic::Max)) => {
            extreme(*end, &sides[0], &sides[1])
        }
        _ => None,
    }
}

/// `min(a - k, b - k)` is `min(a, b) - k`, which is also far easier for automata.
fn extreme(end: Arithmetic, left: &Expr, right: &Expr) -> Option<Expr> {
    let (mut left, mut right) = (Linear::of(left)?, Linear::of(right)?);
    let mut shared = left.terms.clone();
    shared.retain(|term| right.terms.contains(term));
    if shared.is_empty() {
        return None;
    }
    for side in [&mut left, &mut right] {
        side.terms.retain(|term| !shared.contains(term));
    }
    let rest = tidy(&left.to_expr().with(end, right.to_expr()));
    let shared = Linear {
        terms: shared,
        constant: 0,
    };
    Some(Linear::of(&rest.plus(shared.to_expr()))?.to_expr())
}
