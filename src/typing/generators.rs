//! Types comprehensions, move rules, and the functions that reduce a collection.

use super::typer::Typer;
use super::*;
use crate::base::Span;
use crate::syntax::{self, Generator, Node, Tree};
use crate::value::Type;

impl Typer<'_> {
    fn generator(&mut self, generator: &Generator) -> Loop {
        let outer = self.frame.locals.len();
        let clauses = self.clauses(&generator.clauses);
        let element = self.value(&generator.element);
        self.frame.locals.truncate(outer);
        Loop { clauses, element }
    }

    pub fn clauses(&mut self, trees: &[syntax::ClauseTree]) -> Vec<Clause> {
        let mut clauses = Vec::new();
        for tree in trees {
            match tree {
                syntax::ClauseTree::For(names, domain)
                    if let Some(pairs) = self.unpacked_pairs(names, domain) =>
                {
                    clauses.extend(pairs)
                }
                _ => clauses.push(self.clause(tree)),
            }
        }
        clauses
    }

    fn clause(&mut self, clause: &syntax::ClauseTree) -> Clause {
        let (names, tree) = match clause {
            syntax::ClauseTree::If(condition) => {
                return Clause::If(self.expect(condition, &Type::Truth));
            }
            syntax::ClauseTree::For(names, tree) => (names, tree),
        };
        let (source, item) = self.collection(tree);
        if let [name] = &names[..] {
            let target = self.frame.bind(&name.text, item);
            return match source.kind {
                Kind::Op(Op::Collection(CollectionOp::Literal), mut items) if items.len() == 1 => {
                    Clause::Let(target, items.remove(0))
                }
                kind => Clause::For(vec![target], Expr { kind, ..source }),
            };
        }
        if item.item().is_none() && item != Type::Never {
            let help = "give each variable its own `for`, as in `for a in D for b in D`";
            self.refuse(&names[1].span, format!("cannot unpack {item}"), help);
        }
        let part = item.item().unwrap_or(&Type::Never);
        Clause::For(
            names
                .iter()
                .map(|name| self.frame.bind(&name.text, part.clone()))
                .collect(),
            source,
        )
    }

    pub fn first(&mut self, argument: &Tree, span: &Span) -> Expr {
        let Loop { clauses, element } = self.items(std::slice::from_ref(argument), span);
        let ty = element.ty.clone();
        Expr::new(
            Kind::Fold(Fold::First, Box::new(Loop { clauses, element })),
            ty,
            span,
        )
    }

    pub fn wins_by(&mut self, start: &Tree, strategy: &Tree, span: &Span) -> Expr {
        let start = self.expect(start, &Type::Position);
        let declared = if let Node::Name(name) = &strategy.node {
            self.declaration(name)
        } else {
            None
        };
        let Some(declared) =
            declared.filter(|(declaration, _)| declaration.header.parameters.len() == 1)
        else {
            let help = "write its name alone, and under `define` something like `greedy(G): first(options(G))`";
            return self.refuse(
                &strategy.span,
                "a strategy is a definition with one parameter, a position",
                help,
            );
        };
        let target = Target {
            name: String::new(),
            slot: self.frame.fresh_slot(),
            ty: Type::Position,
        };
        let position = Expr::new(Kind::Slot(target.slot), Type::Position, &strategy.span);
        let element = self.apply(&declared, vec![position], &strategy.span);
        if !matches!(element.ty, Type::Position | Type::Never) {
            let message = format!(
                "a strategy gives the option to move to, but this gives {}",
                element.ty
            );
            return self.refuse(
                &strategy.span,
                message,
                "make it give a position, one of `options(G)`",
            );
        }
        Expr::new(
            Kind::Fold(
                Fold::WinsBy,
                Box::new(Loop {
                    clauses: vec![Clause::Let(target, start)],
                    element,
                }),
            ),
            Type::Truth,
            span,
        )
    }

    pub fn comprehension(&mut self, generator: &Generator, fold: Fold, span: &Span) -> Expr {
        let Loop { clauses, element } = self.generator(generator);
        let element = Self::made_whole(element);
        let ty = if fold == Fold::Set {
            Type::set(element.ty.clone())
        } else {
            Type::list(element.ty.clone())
        };
        Expr::new(
            Kind::Fold(fold, Box::new(Loop { clauses, element })),
            ty,
            span,
        )
    }

    /// The loop over a reducing function's arguments: a generator, a collection, or items spread out.
    fn items(&mut self, arguments: &[Tree], span: &Span) -> Loop {
        let source = match arguments {
            [
                Tree {
                    node: Node::ListOf(generator),
                    ..
                },
            ] => return self.generator(generator),
            [_, _, ..]
                if !arguments
                    .iter()
                    .any(|item| matches!(item.node, Node::Range(..))) =>
            {
                self.exact_literal(arguments, span)
            }
            [only] => {
                let collection = Self::as_characters(self.whole(only));
                Self::one_or_collection(collection, only)
            }
            _ => self.literal(arguments, span),
        };
        let target = Target {
            name: String::new(),
            slot: self.frame.fresh_slot(),
            ty: source.ty.item().cloned().unwrap_or(Type::Never),
        };
        let element = Expr::new(Kind::Slot(target.slot), target.ty.clone(), &source.span);
        Loop {
            clauses: vec![Clause::For(vec![target], source)],
            element,
        }
    }

    /// A list in which fractions stay fractions.
    fn exact_literal(&mut self, trees: &[Tree], span: &Span) -> Expr {
        let mut items: Vec<Expr> = trees.iter().map(|tree| self.value(tree)).collect();
        if items.iter().any(|item| item.ty == Type::Fraction) {
            items = items.into_iter().map(|item| self.fraction(item)).collect();
        }
        match items
            .iter()
            .try_fold(Type::Never, |ty, item| ty.join(&item.ty))
        {
            Some(ty) => Expr::op(
                Op::Collection(CollectionOp::Literal),
                items,
                Type::list(ty),
                span,
            ),
            None => self.refuse(
                span,
                "these arguments differ in type",
                "give one collection, or items of one type",
            ),
        }
    }

    pub fn reduce(&mut self, name: &str, arguments: &[Tree], span: &Span) -> Expr {
        let Loop { clauses, element } = self.items(arguments, span);
        let (fold, wanted) = match (name, &element.ty) {
            ("all", _) => (Fold::All, Type::Truth),
            ("any", _) => (Fold::Any, Type::Truth),
            ("count", Type::Truth | Type::Never) => (Fold::Sum, Type::Truth),
            ("count", _) => {
                return self.refuse(
                    span,
                    "`count` counts truths",
                    "write `len` for the number of items",
                );
            }
            ("sum", Type::Truth) => {
                return self.refuse(
                    span,
                    "`sum` adds numbers or positions",
                    "write `count` for truths",
                );
            }
            ("sum", Type::Position | Type::Fraction | Type::Never) => {
                (Fold::Sum, element.ty.clone())
            }
            ("sum", _) => (Fold::Sum, Type::Number),
            ("min" | "max", Type::Position | Type::Set(_) | Type::Outcome | Type::Truth) => {
                return self.refuse(
                    span,
                    format!("{} has no `{name}`", element.ty),
                    "compare numbers, such as `grundy(G)` or `len(S)`",
                );
            }
            ("min", _) => (Fold::Min, element.ty.clone()),
            ("max", _) => (Fold::Max, element.ty.clone()),
            ("mex", _) => (Fold::Mex, Type::Number),
            ("xor", _) => (Fold::Combine(Arithmetic::Xor, 0), Type::Number),
            ("product", _) => (Fold::Combine(Arithmetic::Multiply, 1), Type::Number),
            ("gcd", _) => (Fold::Combine(Arithmetic::Gcd, 0), Type::Number),
            _ => (Fold::Combine(Arithmetic::Lcm, 1), Type::Number),
        };
        let element = if wanted == element.ty {
            element
        } else {
            self.coerce(element, &wanted)
        };
        let operator = match fold {
            Fold::Min => Some(Arithmetic::Min),
            Fold::Max => Some(Arithmetic::Max),
            Fold::Combine(operator, _) => Some(operator),
            _ => None,
        };
        if let (Some(operator), [Clause::For(targets, list)]) = (operator, &clauses[..])
            && let Kind::Op(Op::Collection(CollectionOp::Literal), items) = &list.kind
            && let [left, right] = &items[..]
            && targets[0].name.is_empty()
            && targets[0].ty == Type::Number
        {
            return Expr::arithmetic(operator, left.clone(), right.clone(), span);
        }
        let ty = if fold == Fold::Sum && matches!(wanted, Type::Truth | Type::Never) {
            Type::Number
        } else {
            wanted
        };
        Expr::new(
            Kind::Fold(fold, Box::new(Loop { clauses, element })),
            ty,
            span,
        )
    }
}
