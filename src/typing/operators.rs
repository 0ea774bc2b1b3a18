//! Chooses what each operator means from the types of its operands.

use super::typer::Typer;
use super::*;
use crate::base::{Span, with_stack};
use crate::syntax::{Binary, Tree};
use crate::value::Type;

fn is_set(ty: &Type) -> bool {
    matches!(ty, Type::Set(_) | Type::Range)
}

impl Typer<'_> {
    pub fn negate(&mut self, operand: &Tree, span: &Span) -> Expr {
        let operand = self.value(operand);
        match operand.constant().and_then(i64::checked_neg) {
            Some(negated) if operand.ty == Type::Number => Expr::number(negated, span),
            _ => self.numeric(Arithmetic::Subtract, Expr::number(0, span), operand, span),
        }
    }

    pub fn binary(&mut self, operator: Binary, left: &Tree, right: &Tree, span: &Span) -> Expr {
        let arithmetic = match operator {
            Binary::Iff | Binary::Implies | Binary::Or | Binary::And => {
                return self.logical(operator, left, right, span);
            }
            Binary::BitOr => Arithmetic::Or,
            Binary::Xor => Arithmetic::Xor,
            Binary::BitAnd => Arithmetic::And,
            Binary::ShiftLeft => Arithmetic::ShiftLeft,
            Binary::ShiftRight => Arithmetic::ShiftRight,
            Binary::Add => Arithmetic::Add,
            Binary::Subtract => Arithmetic::Subtract,
            Binary::Multiply => Arithmetic::Multiply,
            Binary::Divide | Binary::FloorDivide => Arithmetic::Divide,
            Binary::Remainder | Binary::Mod => Arithmetic::Remainder,
            Binary::Power => Arithmetic::Power,
        };
        let left = self.value(left);
        let right = self.value(right);
        if operator == Binary::Divide {
            return self.exact(arithmetic, left, right, span);
        }
        let either = |test: fn(&Type) -> bool| test(&left.ty) || test(&right.ty);
        let has_collection = either(|ty| ty.item().is_some());
        match arithmetic {
            Arithmetic::Add if either(|ty| *ty == Type::Position) => {
                let summands = [
                    self.coerce(left, &Type::Position),
                    self.coerce(right, &Type::Position),
                ];
                Expr::op(Op::Game(GameOp::Add), summands, Type::Position, span)
            }
            Arithmetic::Add if either(|ty| matches!(ty, Type::Set(_))) => {
                self.refuse(span, "`+` does not join sets", "write `|` for a union")
            }
            Arithmetic::Add if either(|ty| *ty == Type::Text) && !has_collection => {
                self.add_strings(left, right, span)
            }
            Arithmetic::Multiply if either(|ty| *ty == Type::Text) => {
                self.repeat_string(left, right, span)
            }
            Arithmetic::Add if has_collection => self.concatenate(left, right, span),
            Arithmetic::Multiply if has_collection => {
                let (list, times) = if left.ty.item().is_some() {
                    (left, right)
                } else {
                    (right, left)
                };
                let ty = Type::list(list.ty.item().cloned().unwrap_or(Type::Never));
                let operands = [self.coerce(list, &ty), self.coerce(times, &Type::Number)];
                Expr::op(Op::Collection(CollectionOp::Repeat), operands, ty, span)
            }
            Arithmetic::Or | Arithmetic::Xor | Arithmetic::And | Arithmetic::Subtract
                if has_collection =>
            {
                self.set_algebra(arithmetic, left, right, span)
            }
            Arithmetic::Xor if either(|ty| *ty == Type::Truth) => {
                let truths = [
                    self.coerce(left, &Type::Truth),
                    self.coerce(right, &Type::Truth),
                ];
                Expr::op(Op::Compare(Comparison::NotEqual), truths, Type::Truth, span)
            }
            Arithmetic::Or | Arithmetic::And if either(|ty| *ty == Type::Truth) => self.refuse(
                span,
                "`|` and `&` work on numbers and sets",
                "join conditions with `or` and `and`",
            ),
            // With no value on either side, the operator's meaning is still open.
            _ if left.ty == Type::Never && right.ty == Type::Never => left,
            Arithmetic::Multiply if either(|ty| *ty == Type::Never) => Expr {
                ty: Type::Never,
                ..self.numeric(arithmetic, left, right, span)
            },
            _ => self.numeric(arithmetic, left, right, span),
        }
    }

    fn logical(&mut self, operator: Binary, left: &Tree, right: &Tree, span: &Span) -> Expr {
        let left = self.expect(left, &Type::Truth);
        let right = self.expect(right, &Type::Truth);
        match operator {
            Binary::And => Expr::choice(left, right, Expr::truth(false, span), span),
            Binary::Or => Expr::choice(left, Expr::truth(true, span), right, span),
            Binary::Implies => Expr::choice(left, right, Expr::truth(true, span), span),
            _ => Expr::op(
                Op::Compare(Comparison::Equal),
                [left, right],
                Type::Truth,
                span,
            ),
        }
    }

    fn numeric(&mut self, operator: Arithmetic, left: Expr, right: Expr, span: &Span) -> Expr {
        let keeps_fractions = matches!(
            operator,
            Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Multiply
        );
        if keeps_fractions && (left.ty == Type::Fraction || right.ty == Type::Fraction) {
            return self.exact(operator, left, right, span);
        }
        Expr::arithmetic(
            operator,
            self.coerce(left, &Type::Number),
            self.coerce(right, &Type::Number),
            span,
        )
    }

    fn exact(&mut self, operator: Arithmetic, left: Expr, right: Expr, span: &Span) -> Expr {
        Expr::op(
            Op::Fraction(FractionOp::Exact(operator)),
            [self.fraction(left), self.fraction(right)],
            Type::Fraction,
            span,
        )
    }

    fn concatenate(&mut self, left: Expr, right: Expr, span: &Span) -> Expr {
        match self.unify(left, right) {
            Ok(lists) => {
                let ty = Type::list(lists[0].ty.item().cloned().unwrap_or(Type::Never));
                Expr::op(Op::Collection(CollectionOp::Concatenate), lists, ty, span)
            }
            Err([one, other]) => self.refuse(
                span,
                format!("cannot add {one} and {other}"),
                "to add one item, write `xs + [x]`",
            ),
        }
    }

    fn set_algebra(&mut self, operator: Arithmetic, left: Expr, right: Expr, span: &Span) -> Expr {
        let message = format!(
            "this operator needs two sets, not {} and {}",
            left.ty, right.ty
        );
        match self.unify(left, right) {
            Ok(sets) if is_set(&sets[0].ty) => {
                let ty = Type::set(sets[0].ty.item().cloned().unwrap_or(Type::Never));
                Expr::op(
                    Op::Collection(CollectionOp::SetAlgebra(operator)),
                    sets,
                    ty,
                    span,
                )
            }
            _ => self.refuse(
                span,
                message,
                "write `set(xs)` for a list, and `{x}` for one item",
            ),
        }
    }

    /// `a < b < c` is `a < b and b < c`, with `b` evaluated once.
    pub fn chain(&mut self, left: Expr, links: &[(Comparison, Tree)], span: &Span) -> Expr {
        let right = self.value(&links[0].1);
        if links.len() == 1 {
            return self.compare(links[0].0, left, right, span);
        }
        let slot = self.frame.fresh_slot();
        let middle = Expr::new(Kind::Slot(slot), right.ty.clone(), &right.span);
        let rest_span = right.span.to(span);
        let first_span = left.span.to(&right.span);
        let first = self.compare(links[0].0, left, middle.clone(), &first_span);
        let rest = with_stack(|| self.chain(middle, &links[1..], &rest_span));
        let both = Expr::choice(first, rest, Expr::truth(false, span), span);
        Expr::new(Kind::Let(slot, Box::new([right, both])), Type::Truth, span)
    }

    fn compare(&mut self, comparison: Comparison, left: Expr, right: Expr, span: &Span) -> Expr {
        if matches!(comparison, Comparison::In | Comparison::NotIn) {
            let test = self.membership(Self::made_whole(left), right, span);
            return if comparison == Comparison::In {
                test
            } else {
                test.negated(span)
            };
        }
        let one = left.span.text();
        let other = right.span.text();
        let outcome_hint =
            (left.ty != right.ty).then(|| hints::for_outcome_comparison([&left, &right]));
        let [left, right] = match self.unify(left, right) {
            Ok(operands) => operands,
            Err(types) => {
                let help = match &types {
                    [Type::List(_), Type::Set(_)] | [Type::Set(_), Type::List(_)] => {
                        "convert one side, with `set(…)` or `sorted(…)`"
                    }
                    [Type::Position, Type::Outcome] | [Type::Outcome, Type::Position] => {
                        "write `outcome(G) == P`"
                    }
                    [Type::Position, _] | [_, Type::Position] => {
                        "write `grundy(G)` for the value of a position"
                    }
                    [Type::Outcome, _] | [_, Type::Outcome] => {
                        outcome_hint.as_deref().unwrap_or_default()
                    }
                    _ => "give both sides one type",
                };
                return self.refuse(
                    span,
                    format!("cannot compare {} with {}", types[0], types[1]),
                    help,
                );
            }
        };
        let is_order = !matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        match &left.ty {
            Type::Position => {
                let help = match comparison {
                    Comparison::Equal => format!(
                        "write `grundy({one}) == grundy({other})` or `same({one}, {other})`"
                    ),
                    Comparison::NotEqual => {
                        format!(
                            "write `grundy({one}) != grundy({other})` or `not same({one}, {other})`"
                        )
                    }
                    _ => format!("compare `grundy({one})` with `grundy({other})`"),
                };
                self.refuse(span, "positions are not compared directly", help)
            }
            Type::Range if is_order => self.refuse(
                span,
                "an order between ranges reads two ways",
                "write `set(…)` for subset, or `list(…)`",
            ),
            Type::Truth | Type::Outcome if is_order => self.refuse(
                span,
                format!("{} has no order", left.ty),
                "compare with `==`; for an implication write `implies`",
            ),
            Type::Set(_) if is_order => self.subset(comparison, left, right, span),
            _ => Expr::op(Op::Compare(comparison), [left, right], Type::Truth, span),
        }
    }

    fn subset(&mut self, comparison: Comparison, left: Expr, right: Expr, span: &Span) -> Expr {
        let sets = if matches!(comparison, Comparison::Less | Comparison::LessOrEqual) {
            [left, right]
        } else {
            [right, left]
        };
        let subset = |sets: [Expr; 2]| {
            Expr::op(
                Op::Collection(CollectionOp::Subset),
                sets,
                Type::Truth,
                span,
            )
        };
        if matches!(
            comparison,
            Comparison::LessOrEqual | Comparison::GreaterOrEqual
        ) {
            return subset(sets);
        }
        let slots = [self.frame.fresh_slot(), self.frame.fresh_slot()];
        let named = [0, 1].map(|side| {
            Expr::new(
                Kind::Slot(slots[side]),
                sets[side].ty.clone(),
                &sets[side].span,
            )
        });
        let differ = Expr::op(
            Op::Compare(Comparison::NotEqual),
            named.clone(),
            Type::Truth,
            span,
        );
        let strict = Expr::choice(subset(named), differ, Expr::truth(false, span), span);
        slots
            .into_iter()
            .zip(sets)
            .fold(strict, |body, (slot, set)| {
                Expr::new(Kind::Let(slot, Box::new([set, body])), Type::Truth, span)
            })
    }

    fn membership(&mut self, item: Expr, collection: Expr, span: &Span) -> Expr {
        if collection.ty == Type::Never {
            return Expr {
                ty: Type::Truth,
                ..collection
            };
        }
        if collection.ty == Type::Text {
            return Expr::op(
                Op::Collection(CollectionOp::Substring),
                [self.coerce(item, &Type::Text), collection],
                Type::Truth,
                span,
            );
        }
        let Some(joined) = collection.ty.item().and_then(|held| held.join(&item.ty)) else {
            let message = format!("cannot look for {} in {}", item.ty, collection.ty);
            return self.refuse(
                span,
                message,
                "the right side must be a collection of items like the left",
            );
        };
        let ty = if is_set(&collection.ty) {
            Type::set(joined)
        } else {
            Type::list(joined)
        };
        Expr::op(Op::In, [item, Expr { ty, ..collection }], Type::Truth, span)
    }
}
