//! Puts the bodies of definitions for their calls, without hiding an error in an argument.

#![deny(clippy::wildcard_enum_match_arm)]

use super::form::*;

/// An expression that has grown past this many nodes is opened no further.
const MOST_OPENED_NODES: usize = 5_000;

impl Op {
    /// Whether it has a result for all operands of its types, numbers being unbounded.
    fn is_total(self, operands: &[Expr]) -> bool {
        use Arithmetic::{Add, Divide, Max, Min, Multiply, Remainder, Subtract};
        use CollectionOp::{Literal, SetAlgebra, ToSet};
        let has_positive_divisor = || operands[1].constant().is_some_and(|divisor| divisor > 0);
        matches!(
            self,
            Op::Arithmetic(Add | Subtract | Multiply | Min | Max)
                | Op::Compare(_)
                | Op::In
                | Op::Collection(Literal | ToSet | SetAlgebra(_))
        ) || matches!(self, Op::Arithmetic(Divide | Remainder)) && has_positive_divisor()
            || self == Op::Domain(DomainOp::Range) && operands.len() == 2
    }
}

impl Expr {
    /// Whether its form alone shows that it is always defined.
    pub fn cannot_fail(&self) -> bool {
        let is_total = match &self.kind {
            Kind::Constant(_) | Kind::Text(_) | Kind::Slot(_) | Kind::Let(..) | Kind::If(_) => true,
            Kind::Op(op, operands) => op.is_total(operands),
            Kind::Fold(fold, looped) => {
                let unpacks = |clause: &Clause| clause.targets().len() > 1;
                matches!(fold, Fold::List | Fold::Set | Fold::All | Fold::Any)
                    && !looped.clauses.iter().any(unpacks)
            }
            Kind::Call(..) | Kind::Make(..) | Kind::Fail(..) => false,
        };
        is_total && self.children().into_iter().all(Expr::cannot_fail)
    }

    /// Whether every evaluation of it reads the variable.
    fn always_reads(&self, slot: Slot) -> bool {
        let children = self.children();
        let evaluated = match &self.kind {
            Kind::Slot(own) => return *own == slot,
            // Past its own value, a binding of the same slot hides the variable.
            Kind::Let(bound, _) if *bound == slot => &children[..1],
            Kind::If(_) | Kind::Fold(..) => &children[..1],
            Kind::Constant(_)
            | Kind::Text(_)
            | Kind::Let(..)
            | Kind::Op(..)
            | Kind::Call(..)
            | Kind::Make(..)
            | Kind::Fail(..) => &children[..],
        };
        evaluated.iter().any(|child| child.always_reads(slot))
    }
}

impl Program {
    /// The same expression, defined in the same cases, with as few calls as may be. Recursive definitions stay.
    pub fn opened(&self, expr: &Expr) -> Expr {
        self.opened_where(expr, &|_| true)
    }

    /// As `opened`, but only the calls that are chosen.
    pub fn opened_where(&self, expr: &Expr, is_chosen: &dyn Fn(&Expr) -> bool) -> Expr {
        self.opened_within(expr, is_chosen, &mut { MOST_OPENED_NODES })
    }

    fn opened_within(
        &self,
        expr: &Expr,
        is_chosen: &dyn Fn(&Expr) -> bool,
        room: &mut usize,
    ) -> Expr {
        let expr = expr.with_children(|child| self.opened_within(child, is_chosen, room));
        let Kind::Call(id, arguments) = &expr.kind else {
            return expr;
        };
        let function = &self.functions[id.0];
        if function.is_recursive || *room == 0 || !is_chosen(&expr) {
            return expr;
        }
        let body = self.opened_within(&function.body, is_chosen, room);
        *room = room.saturating_sub(1);
        let keeps_errors = |(slot, argument): (Slot, &Expr)| {
            body.always_reads(slot) || self.opened_within(argument, &|_| true, room).cannot_fail()
        };
        if !arguments.iter().enumerate().all(keeps_errors) {
            return expr;
        }
        let body = body.applied(arguments);
        *room = room.saturating_sub(body.node_count());
        body.typed_like(&expr)
    }
}
