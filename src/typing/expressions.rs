//! Types literals, subscripts and conditionals, and converts values where that is safe.

use super::typer::Typer;
use super::*;
use crate::base::{Span, limits, with_stack};
use crate::syntax::{Node, Tree};
use crate::value::Type;

fn list_of_one(expr: Expr, item: Type, span: &Span) -> Expr {
    let op = Op::Collection(CollectionOp::Literal);
    Expr::op(op, [expr], Type::list(item), span)
}

impl Typer<'_> {
    pub fn value(&mut self, tree: &Tree) -> Expr {
        let expr = with_stack(|| self.node(tree));
        if expr.ty.depth() > limits::TYPE_DEPTH {
            let message = format!(
                "collections nest past the limit of {} levels",
                limits::TYPE_DEPTH
            );
            return self.refuse(
                &tree.span,
                message,
                "does a recursion wrap its value in one more list each time?",
            );
        }
        expr
    }

    /// A value in a place where a fraction must be whole.
    pub fn whole(&mut self, tree: &Tree) -> Expr {
        let expr = self.value(tree);
        Self::made_whole(expr)
    }

    pub fn made_whole(expr: Expr) -> Expr {
        let span = expr.span.clone();
        if expr.ty == Type::Fraction {
            Expr::op(Op::Fraction(FractionOp::Whole), [expr], Type::Number, &span)
        } else {
            expr
        }
    }

    pub fn fraction(&mut self, expr: Expr) -> Expr {
        if expr.ty == Type::Fraction {
            return expr;
        }
        let span = expr.span.clone();
        Expr::op(
            Op::Fraction(FractionOp::FromNumber),
            [self.coerce(expr, &Type::Number)],
            Type::Fraction,
            &span,
        )
    }

    pub fn expect(&mut self, tree: &Tree, wanted: &Type) -> Expr {
        let expr = self.value(tree);
        self.coerce(expr, wanted)
    }

    pub fn coerce(&mut self, expr: Expr, wanted: &Type) -> Expr {
        let expr = Self::made_whole(expr);
        if expr.ty.join(wanted).as_ref() == Some(wanted) {
            return Expr {
                ty: wanted.clone(),
                ..expr
            };
        }
        let text = expr.span.text();
        let is_sum_of_nothing = match &expr.kind {
            Kind::Fold(Fold::Sum, sum) => sum.element.ty == Type::Never,
            _ => false,
        };
        let help = match (wanted, &expr.ty) {
            // A sum of nothing is a number until it is used as a position.
            (Type::Position, _) if is_sum_of_nothing => {
                return Expr {
                    ty: Type::Position,
                    ..expr
                };
            }
            (Type::Position, Type::Number) => format!("for a nim heap, write `*({text})`"),
            (Type::Number, Type::Position) => format!("for its value, write `grundy({text})`"),
            (Type::Number, Type::Truth) => {
                format!("write `(1 if {text} else 0)`, or `count` the truths")
            }
            (Type::Truth, Type::Number) => hints::for_number_as_truth(&expr),
            (Type::Truth, Type::Outcome) => {
                format!("write `{text} == N` if the player to move wins, or `{text} == P` if not")
            }
            (Type::Truth, Type::Position) => {
                format!(
                    "write `outcome({text}) == N` if the player to move wins, or `outcome({text}) == P` if not"
                )
            }
            (Type::Truth, Type::List(item)) if **item == Type::Truth => {
                "wrap it in `all(…)` or `any(…)`; several claims need a block list".to_owned()
            }
            (Type::Text, Type::Number) => "write it in quotes".to_owned(),
            (Type::Set(_), Type::List(_)) => format!("write `set({text})`"),
            (Type::List(_), Type::Set(_)) => format!("write `list({text})`"),
            _ => format!("put {wanted} here"),
        };
        self.refuse(
            &expr.span,
            format!("expected {wanted}, found {}", expr.ty),
            help,
        )
    }

    /// As `coerce`, but the library takes a list for a set and a set for a list.
    pub fn convert(&mut self, expr: Expr, wanted: &Type) -> Expr {
        let span = expr.span.clone();
        let expr = match (wanted, expr.ty.clone()) {
            (Type::List(_), Type::Set(item)) => Expr {
                ty: Type::List(item),
                ..expr
            },
            (Type::Set(_), Type::List(item)) => Expr::op(
                Op::Collection(CollectionOp::ToSetExactly),
                [expr],
                Type::Set(item),
                &span,
            ),
            _ => expr,
        };
        self.coerce(expr, wanted)
    }

    /// Gives two values one type, or says that they have none.
    pub fn unify(&mut self, left: Expr, right: Expr) -> Result<[Expr; 2], [Type; 2]> {
        match (&left.ty, &right.ty) {
            (Type::Fraction, Type::Number) | (Type::Number, Type::Fraction) => {
                Ok([self.fraction(left), self.fraction(right)])
            }
            _ => match left.ty.join(&right.ty) {
                Some(ty) => Ok([
                    Expr {
                        ty: ty.clone(),
                        ..left
                    },
                    Expr { ty, ..right },
                ]),
                None => Err([left.ty, right.ty]),
            },
        }
    }

    /// A collection and the type of its items.
    pub fn collection(&mut self, tree: &Tree) -> (Expr, Type) {
        let expr = self.value(tree);
        self.as_collection(expr, tree)
    }

    fn as_collection(&mut self, expr: Expr, tree: &Tree) -> (Expr, Type) {
        let expr = Self::as_characters(expr);
        match expr.ty.item().cloned() {
            Some(item) => (expr, item),
            None if expr.ty == Type::Never => (expr, Type::Never),
            None => {
                let help = match expr.ty {
                    Type::Position => "write `options(G)`, `parts(G)` or `state(G)`",
                    Type::Outcome if tree.span.text() == "D" => {
                        "`D` is the outcome of a draw; bind the name to use it for a domain"
                    }
                    _ => "write a range such as `1..n`, a list such as `[1, 2]`, or a set",
                };
                (
                    self.refuse(
                        &tree.span,
                        format!("expected a collection, found {}", expr.ty),
                        help,
                    ),
                    Type::Never,
                )
            }
        }
    }

    /// A list or a string as a list, the type of its items, and the type that it had.
    pub fn list(&mut self, tree: &Tree) -> (Expr, Type, Type) {
        let expr = self.value(tree);
        let source = expr.ty.clone();
        let (expr, item) = self.as_collection(expr, tree);
        (self.coerce(expr, &Type::list(item.clone())), item, source)
    }

    fn node(&mut self, tree: &Tree) -> Expr {
        let span = &tree.span;
        match &tree.node {
            Node::Number(value) => Expr::number(*value, span),
            Node::Text(text) => Expr::new(Kind::Text(text.as_str().into()), Type::Text, span),
            Node::Name(name) => self.name(name, span),
            Node::Group(inner) => self.value(inner),
            Node::List(items) => self.literal(items, span),
            Node::Set(items) => Self::to_set(self.literal(items, span), span),
            Node::ListOf(generator) => self.comprehension(generator, Fold::List, span),
            Node::SetOf(generator) => self.comprehension(generator, Fold::Set, span),
            Node::Range(low, high) => {
                let mut ends = vec![self.expect(low, &Type::Number)];
                if let Some(high) = high {
                    ends.push(self.expect(high, &Type::Number));
                }
                Expr::op(Op::Domain(DomainOp::Range), ends, Type::Range, span)
            }
            Node::Call(name, arguments) => self.call(name, arguments, span),
            Node::Index(list, index) => self.index(list, index, span),
            Node::Slice(list, bounds) => self.slice(list, bounds, span),
            Node::Negate(operand) => self.negate(operand, span),
            Node::Star(heap) => {
                let heap = self.expect(heap, &Type::Number);
                self.nim(list_of_one(heap, Type::Number, span), span)
            }
            Node::Not(operand) => self.expect(operand, &Type::Truth).negated(span),
            Node::Binary(operator, left, right) => self.binary(*operator, left, right, span),
            Node::Chain(first, links) => {
                let first = self.value(first);
                self.chain(first, links, span)
            }
            Node::Conditional(parts) => self.conditional(parts, span),
        }
    }

    fn index(&mut self, list: &Tree, index: &Tree, span: &Span) -> Expr {
        let (list, item, _) = self.list(list);
        if matches!(index.node, Node::Range(..)) {
            let help = "write a slice, `xs[a:b]`, which leaves out `b`";
            return self.refuse(&index.span, "a range is not an index", help);
        }
        let operands = [list, self.expect(index, &Type::Number)];
        Expr::op(Op::Collection(CollectionOp::Index), operands, item, span)
    }

    fn slice(&mut self, list: &Tree, bounds: &[Option<Tree>; 3], span: &Span) -> Expr {
        let (list, item, source) = self.list(list);
        let mut operands = vec![list];
        for bound in bounds {
            operands.push(match bound {
                Some(tree) => self.expect(tree, &Type::Number),
                None => Expr::number(0, span),
            });
        }
        let written = bounds.each_ref().map(Option::is_some);
        let op = Op::Collection(CollectionOp::Slice(written));
        Self::like(&source, Expr::op(op, operands, Type::list(item), span))
    }

    fn conditional(&mut self, [condition, then, otherwise]: &[Tree; 3], span: &Span) -> Expr {
        let condition = self.expect(condition, &Type::Truth);
        let then = self.value(then);
        let otherwise = self.value(otherwise);
        match self.unify(then, otherwise) {
            Ok([then, otherwise]) => Expr::choice(condition, then, otherwise, span),
            Err([one, other]) => {
                let message = format!("one branch is {one} and the other {other}");
                self.refuse(span, message, "give both one type")
            }
        }
    }

    pub fn to_set(collection: Expr, span: &Span) -> Expr {
        let ty = Type::set(collection.ty.item().cloned().unwrap_or(Type::Never));
        match collection.ty {
            Type::List(_) => Expr::op(Op::Collection(CollectionOp::ToSet), [collection], ty, span),
            _ => Expr { ty, ..collection },
        }
    }

    /// A list of these items, with bare ranges spliced in.
    pub fn literal(&mut self, items: &[Tree], span: &Span) -> Expr {
        let mut item = Type::Never;
        let mut pieces: Vec<Expr> = Vec::new();
        for tree in items {
            let expr = self.whole(tree);
            let is_spliced = matches!(tree.node, Node::Range(..));
            let ty = if is_spliced { &Type::Number } else { &expr.ty };
            let Some(joined) = item.join(ty) else {
                return self.refuse(
                    &tree.span,
                    format!("this item is {ty}, but an earlier one is {item}"),
                    "give all items one type",
                );
            };
            item = joined;
            match pieces.last_mut().map(|piece| &mut piece.kind) {
                _ if is_spliced => pieces.push(expr),
                Some(Kind::Op(Op::Collection(CollectionOp::Literal), run)) => run.push(expr),
                _ => pieces.push(Expr::op(
                    Op::Collection(CollectionOp::Literal),
                    [expr],
                    Type::Never,
                    span,
                )),
            }
        }
        if pieces.len() > limits::EXPRESSION_DEPTH {
            return self.refuse(
                span,
                format!(
                    "this passes the limit of {} ranges in a list",
                    limits::EXPRESSION_DEPTH
                ),
                "split it up",
            );
        }
        let ty = Type::list(item);
        let pieces = pieces.into_iter().map(|piece| {
            if piece.ty == Type::Range {
                piece
            } else {
                Expr {
                    ty: ty.clone(),
                    ..piece
                }
            }
        });
        let list = pieces.reduce(|left, right| {
            Expr::op(
                Op::Collection(CollectionOp::Concatenate),
                [left, right],
                ty.clone(),
                span,
            )
        });
        list.unwrap_or_else(|| Expr::op(Op::Collection(CollectionOp::Literal), [], ty, span))
    }

    /// One collection, or its items spread out.
    pub fn spread(&mut self, arguments: &[Tree], span: &Span) -> Expr {
        let [only] = arguments else {
            return self.literal(arguments, span);
        };
        Self::one_or_collection(self.whole(only), only)
    }

    pub fn one_or_collection(expr: Expr, only: &Tree) -> Expr {
        if expr.ty.item().is_some() || expr.ty == Type::Never {
            return expr;
        }
        let item = expr.ty.clone();
        list_of_one(expr, item, &only.span)
    }
}
