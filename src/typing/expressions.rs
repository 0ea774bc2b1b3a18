//! Types names, literals, subscripts and calls, and converts values where that is safe.

use std::sync::Arc;

use super::builtins::BUILTIN_NAMES;
use super::typer::Typer;
use super::*;
use crate::base::words::counted;
use crate::base::{Diagnostic, Span, limits, nearest, with_stack};
use crate::file::{Body, Declaration, Module};
use crate::syntax::{Name, Node, Tree};
use crate::value::{D, N, P, Type};

const CONSTANTS: [&str; 6] = ["true", "false", "True", "False", "N", "P"];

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
        let help = match (wanted, &expr.ty) {
            // A sum of nothing is a number until it is used as a position.
            (Type::Position, _) if matches!(&expr.kind, Kind::Fold(Fold::Sum, sum) if sum.element.ty == Type::Never) =>
            {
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
                let ends = [low]
                    .into_iter()
                    .chain(high)
                    .map(|end| self.expect(end, &Type::Number));
                Expr::op(
                    Op::Domain(DomainOp::Range),
                    ends.collect::<Vec<_>>(),
                    Type::Range,
                    span,
                )
            }
            Node::Call(name, arguments) => self.call(name, arguments, span),
            Node::Index(list, index) => {
                let (list, item, _) = self.list(list);
                if matches!(index.node, Node::Range(..)) {
                    return self.refuse(
                        &index.span,
                        "a range is not an index",
                        "write a slice, `xs[a:b]`, which leaves out `b`",
                    );
                }
                Expr::op(
                    Op::Collection(CollectionOp::Index),
                    [list, self.expect(index, &Type::Number)],
                    item,
                    span,
                )
            }
            Node::Slice(list, bounds) => {
                let (list, item, source) = self.list(list);
                let bound = |bound: &Option<Tree>| {
                    bound.as_ref().map_or(Expr::number(0, span), |tree| {
                        self.expect(tree, &Type::Number)
                    })
                };
                let operands: Vec<Expr> =
                    [list].into_iter().chain(bounds.iter().map(bound)).collect();
                let written = bounds.each_ref().map(Option::is_some);
                Self::like(
                    &source,
                    Expr::op(
                        Op::Collection(CollectionOp::Slice(written)),
                        operands,
                        Type::list(item),
                        span,
                    ),
                )
            }
            Node::Negate(operand) => self.negate(operand, span),
            Node::Star(heap) => {
                let heap = self.expect(heap, &Type::Number);
                self.nim(
                    Expr::op(
                        Op::Collection(CollectionOp::Literal),
                        [heap],
                        Type::list(Type::Number),
                        span,
                    ),
                    span,
                )
            }
            Node::Not(operand) => self.expect(operand, &Type::Truth).negated(span),
            Node::Binary(operator, left, right) => self.binary(*operator, left, right, span),
            Node::Chain(first, links) => {
                let first = self.value(first);
                self.chain(first, links, span)
            }
            Node::Conditional(parts) => {
                let (condition, then, otherwise) = (
                    self.expect(&parts[0], &Type::Truth),
                    self.value(&parts[1]),
                    self.value(&parts[2]),
                );
                match self.unify(then, otherwise) {
                    Ok([then, otherwise]) => Expr::choice(condition, then, otherwise, span),
                    Err([one, other]) => self.refuse(
                        span,
                        format!("one branch is {one} and the other {other}"),
                        "give both one type",
                    ),
                }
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
            let (expr, is_spliced) = (self.whole(tree), matches!(tree.node, Node::Range(..)));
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

    pub fn declaration(&self, name: &str) -> Option<(Arc<Declaration>, Arc<Module>)> {
        self.frame
            .module
            .find(name)
            .or_else(|| self.library.find(name).filter(|_| !name.starts_with('_')))
    }

    fn name(&mut self, name: &str, span: &Span) -> Expr {
        if let Some(local) = self.frame.locals.iter().rfind(|local| local.name == name) {
            return Expr::new(Kind::Slot(local.slot), local.ty.clone(), span);
        }
        if let Some(scope) = self.frame.scope {
            if let Some(binding) = scope
                .abbreviations
                .iter()
                .find(|binding| binding.name.text == name)
            {
                return self.abbreviation(binding, span);
            }
            if scope
                .variables
                .iter()
                .any(|variable| variable.name.text == name)
            {
                let help = "a domain may use only the variables above it: reorder `for`";
                return self.refuse(span, format!("`{name}` is not bound yet"), help);
            }
        }
        match (self.declaration(name), name) {
            (Some(found), _) => self.call_declared(&found, &[], span),
            (None, "true" | "True" | "false" | "False") => {
                Expr::truth(name.eq_ignore_ascii_case("true"), span)
            }
            (None, "P" | "N") => Expr::new(
                Kind::Constant(if name == "P" { P } else { N }),
                Type::Outcome,
                span,
            ),
            (None, "D") => {
                self.program.has_draws = true;
                Expr::new(Kind::Constant(D), Type::Outcome, span)
            }
            _ if BUILTIN_NAMES.contains(&name) => self.refuse(
                span,
                format!("`{name}` is a function"),
                format!("call it: `{name}(…)`"),
            ),
            _ => self.unknown(name, "name", span),
        }
    }

    fn unknown(&mut self, name: &str, noun: &str, span: &Span) -> Expr {
        let modules = [&self.frame.module, self.library]
            .into_iter()
            .flat_map(|module| [module].into_iter().chain(&module.imports));
        let declared = modules
            .flat_map(|module| &module.declarations)
            .map(|declaration| declaration.name());
        let abbreviations = self
            .frame
            .scope
            .iter()
            .flat_map(|scope| &scope.abbreviations)
            .map(|binding| binding.name.text.as_str());
        let locals = self.frame.locals.iter().map(|local| local.name.as_str());
        let known = locals
            .chain(abbreviations)
            .chain(declared)
            .chain(BUILTIN_NAMES.iter().copied())
            .chain(CONSTANTS);
        let otherwise = match noun {
            "name" => format!(
                "bind it with `for`, `where` or `define`; for a string, write `\"{name}\"` inside the expression"
            ),
            _ => "add it under `define` or `games`; `mexcheck games` lists the library".to_owned(),
        };
        let known = known
            .filter(|name| !name.starts_with('_'))
            .take(if self.errors.len() < 200 {
                usize::MAX
            } else {
                0
            });
        let error = Diagnostic::at(span, format!("unknown {noun} `{name}`"));
        // One letter is more often a variable that lacks its `for` than a slip for another letter.
        let known: Vec<&str> = known.collect();
        let error = if let Some(hint) = hints::for_unknown_name(name) {
            error.help(hint)
        } else if noun == "name" && name.chars().count() == 1 {
            let slip = nearest(name, known)
                .map_or(String::new(), |near| format!("; or did you mean `{near}`?"));
            error.help(format!("give it a domain, as in `for {name} in 0..`{slip}"))
        } else {
            error.suggest(name, known, &otherwise)
        };
        self.report(error, span)
    }

    fn call(&mut self, name: &Name, arguments: &[Tree], span: &Span) -> Expr {
        let text = name.text.as_str();
        if let Some(found) = self.declaration(text) {
            return self.call_declared(&found, arguments, span);
        }
        if BUILTIN_NAMES.contains(&text) {
            return self.builtin(text, arguments, span);
        }
        arguments
            .iter()
            .for_each(|argument| drop(self.value(argument)));
        let is_abbreviation = self.frame.scope.is_some_and(|scope| {
            scope
                .abbreviations
                .iter()
                .any(|each| each.name.text == text)
        });
        if is_abbreviation || self.frame.locals.iter().any(|local| local.name == text) {
            return self.refuse(
                &name.span,
                format!("`{text}` is a value, not a function"),
                format!("for a product, write `{text}*(…)`"),
            );
        }
        self.unknown(text, "function", &name.span)
    }

    fn call_declared(
        &mut self,
        found: &(Arc<Declaration>, Arc<Module>),
        arguments: &[Tree],
        span: &Span,
    ) -> Expr {
        let declaration = &found.0;
        if Self::takes_spread_list(declaration) && span.text().ends_with(')') {
            let list = self.spread(arguments, span);
            return self.apply(found, vec![list], span);
        }
        let typed: Vec<Expr> = arguments
            .iter()
            .map(|argument| self.whole(argument))
            .collect();
        let (wanted, usage) = match declaration.body {
            Body::Graph(_) => (1, format!("{}(vertex)", declaration.name())),
            _ => (declaration.header.parameters.len(), declaration.heading()),
        };
        if typed.len() != wanted && !matches!(declaration.body, Body::Broken) {
            return self.wrong_count(
                &usage,
                &counted(wanted as u64, "argument"),
                typed.len(),
                span,
            );
        }
        self.apply(found, typed, span)
    }

    pub fn wrong_count(&mut self, usage: &str, wanted: &str, found: usize, span: &Span) -> Expr {
        let name = usage.split('(').next().unwrap_or(usage);
        self.refuse(
            span,
            format!("`{name}` takes {wanted}, but has {found} here"),
            format!("write `{usage}`"),
        )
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
        let ty = Type::list(expr.ty.clone());
        Expr::op(
            Op::Collection(CollectionOp::Literal),
            [expr],
            ty,
            &only.span,
        )
    }
}
