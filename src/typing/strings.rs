//! Types the operations on strings. Most are those on the list of the characters, joined again.

use super::typer::Typer;
use super::*;
use crate::base::Span;
use crate::value::Type;

impl Typer<'_> {
    /// A string as the list of its characters. Anything else stays as it is.
    pub fn as_characters(expr: Expr) -> Expr {
        if expr.ty != Type::Text {
            return expr;
        }
        let span = expr.span.clone();
        Expr::op(
            Op::Collection(CollectionOp::Chars),
            [expr],
            Type::list(Type::Text),
            &span,
        )
    }

    /// Gives a list that was made from a list or a string of type `source` that kind again.
    pub fn like(source: &Type, list: Expr) -> Expr {
        let span = list.span.clone();
        match source {
            Type::Text => Expr::op(
                Op::Collection(CollectionOp::Join),
                [list],
                Type::Text,
                &span,
            ),
            // It may yet prove to be either.
            Type::Never => Expr {
                ty: Type::Never,
                ..list
            },
            _ => list,
        }
    }

    pub fn add_strings(&mut self, left: Expr, right: Expr, span: &Span) -> Expr {
        let strings = [left, right].map(|side| self.coerce(side, &Type::Text));
        Self::like(
            &Type::Text,
            Expr::op(
                Op::Collection(CollectionOp::Literal),
                strings,
                Type::list(Type::Text),
                span,
            ),
        )
    }

    pub fn repeat_string(&mut self, left: Expr, right: Expr, span: &Span) -> Expr {
        let (string, times) = if left.ty == Type::Text {
            (left, right)
        } else {
            (right, left)
        };
        let operands = [
            Self::as_characters(string),
            self.coerce(times, &Type::Number),
        ];
        Self::like(
            &Type::Text,
            Expr::op(
                Op::Collection(CollectionOp::Repeat),
                operands,
                Type::list(Type::Text),
                span,
            ),
        )
    }
}
