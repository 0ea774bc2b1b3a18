//! Types `zip` and `enumerate`. There is no type of pairs, so each becomes a loop over the places of its lists.

use super::typer::Typer;
use super::*;
use crate::base::Span;
use crate::base::words::counted;
use crate::syntax::{Name, Node, Tree};
use crate::value::Type;

impl Typer<'_> {
    /// The clauses that run over the places, and what stands at a place.
    fn places(
        &mut self,
        function: &str,
        arguments: &[Tree],
        span: &Span,
    ) -> Option<(Vec<Clause>, Vec<Expr>)> {
        if function == "enumerate" && arguments.len() != 1 {
            self.wrong_count("enumerate(xs)", "1 argument", arguments.len(), span);
            return None;
        } else if function == "zip" && arguments.len() < 2 {
            self.wrong_count("zip(xs, ys)", "2 or more arguments", arguments.len(), span);
            return None;
        }
        let unnamed = |typer: &mut Self, ty: Type| {
            let target = Target {
                name: String::new(),
                slot: typer.frame.fresh_slot(),
                ty,
            };
            (
                Expr::new(Kind::Slot(target.slot), target.ty.clone(), span),
                target,
            )
        };
        let length = |list: &Expr| {
            Expr::op(
                Op::Collection(CollectionOp::Len),
                [list.clone()],
                Type::Number,
                span,
            )
        };
        let (index, index_target) = unnamed(self, Type::Number);
        let mut clauses = Vec::new();
        let mut lists = Vec::new();
        let mut items = Vec::from_iter((function == "enumerate").then(|| index.clone()));
        for argument in arguments {
            let (value, item) = self.collection(argument);
            let (list, target) = unnamed(self, Type::list(item.clone()));
            clauses.push(Clause::Let(target, value));
            items.push(Expr::op(
                Op::Collection(CollectionOp::Index),
                [list.clone(), index.clone()],
                item,
                span,
            ));
            lists.push(list);
        }
        for other in &lists[1..] {
            let are_equal = Expr::op(
                Op::Compare(Comparison::Equal),
                [length(&lists[0]), length(other)],
                Type::Truth,
                span,
            );
            let refusal = Kind::Fail(
                "`zip` needs lists of one length".to_owned(),
                "cut the longer one with a slice",
            );
            clauses.push(Clause::If(Expr::choice(
                are_equal,
                Expr::truth(true, span),
                Expr::new(refusal, Type::Never, span),
                span,
            )));
        }
        clauses.push(Clause::For(
            vec![index_target],
            Self::range_below(Expr::number(0, span), length(&lists[0]), span),
        ));
        Some((clauses, items))
    }

    /// The clauses of `for a, b in zip(…)`, or `None` if the domain is something else.
    pub fn unpacked_pairs(&mut self, names: &[Name], domain: &Tree) -> Option<Vec<Clause>> {
        let Node::Call(function, arguments) = &domain.ungrouped().node else {
            return None;
        };
        let function = function.text.as_str();
        if names.len() < 2
            || !["zip", "enumerate"].contains(&function)
            || self.declaration(function).is_some()
        {
            return None;
        }
        let (mut clauses, mut items) = self
            .places(function, arguments, &domain.span)
            .unwrap_or_default();
        if !items.is_empty() && items.len() != names.len() {
            let message = format!(
                "cannot unpack {} into {} names",
                counted(items.len() as u64, "item"),
                names.len()
            );
            self.refuse(&names[0].span, message, "give one name for each item");
        }
        items.resize(
            names.len(),
            Expr::new(Kind::Constant(0), Type::Never, &domain.span),
        );
        clauses.extend(
            names.iter().zip(items).map(|(name, item)| {
                Clause::Let(self.frame.bind(&name.text, item.ty.clone()), item)
            }),
        );
        Some(clauses)
    }

    /// Anywhere else the pairs are lists, and so need one type.
    pub fn listed_pairs(&mut self, function: &str, arguments: &[Tree], span: &Span) -> Expr {
        let Some((clauses, items)) = self.places(function, arguments, span) else {
            return Expr::new(Kind::Constant(0), Type::Never, span);
        };
        let Some(item) = items
            .iter()
            .try_fold(Type::Never, |ty, item| ty.join(&item.ty))
        else {
            let help = format!("unpack them at once, as in `for a, b in {}`", span.text());
            return self.refuse(span, "the items of these pairs differ in type", help);
        };
        let element = Expr::op(
            Op::Collection(CollectionOp::Literal),
            items,
            Type::list(item),
            span,
        );
        let ty = Type::list(element.ty.clone());
        Expr::new(
            Kind::Fold(Fold::List, Box::new(Loop { clauses, element })),
            ty,
            span,
        )
    }
}
