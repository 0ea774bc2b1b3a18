//! Walks that change a typed expression: putting values for its variables, and bodies for its calls.

#![deny(clippy::wildcard_enum_match_arm)]

use super::form::*;
use crate::base::with_stack;

/// An expression that has grown past this many nodes has no more calls put into it.
const MOST_INLINED_NODES: usize = 20_000;

/// Two expressions are equal if they differ only in where they were written.
impl PartialEq for Expr {
    fn eq(&self, other: &Expr) -> bool {
        self.kind == other.kind && self.ty.join(&other.ty).is_some()
    }
}

/// Puts expressions for the first slots, and gives every variable that is bound on the way a new slot.
struct Substitution<'a> {
    arguments: &'a [Expr],
    /// Old and new slots, innermost last.
    bound: Vec<(Slot, Slot)>,
    next_slot: Slot,
}

impl Substitution<'_> {
    fn bind(&mut self, old: Slot) -> Slot {
        self.bound.push((old, self.next_slot));
        self.next_slot += 1;
        self.next_slot - 1
    }

    fn target(&mut self, target: &Target) -> Target {
        Target {
            slot: self.bind(target.slot),
            ..target.clone()
        }
    }

    fn clause(&mut self, clause: &Clause) -> Clause {
        let expr = self.expr(clause.expr());
        match clause {
            Clause::For(targets, _) => {
                Clause::For(targets.iter().map(|each| self.target(each)).collect(), expr)
            }
            Clause::Let(target, _) => Clause::Let(self.target(target), expr),
            Clause::If(_) => Clause::If(expr),
        }
    }

    fn expr(&mut self, expr: &Expr) -> Expr {
        let depth = self.bound.len();
        let kind = match &expr.kind {
            Kind::Slot(slot) => match (
                self.bound.iter().rfind(|own| own.0 == *slot),
                self.arguments.get(*slot),
            ) {
                (Some(&(_, new)), _) => Kind::Slot(new),
                (None, Some(argument)) => return argument.clone().typed_like(expr),
                (None, None) => Kind::Slot(*slot),
            },
            Kind::Let(slot, parts) => {
                let value = self.expr(&parts[0]);
                let slot = self.bind(*slot);
                Kind::Let(slot, Box::new([value, self.expr(&parts[1])]))
            }
            Kind::Fold(fold, looped) => {
                let clauses = looped
                    .clauses
                    .iter()
                    .map(|each| self.clause(each))
                    .collect();
                let element = self.expr(&looped.element);
                Kind::Fold(*fold, Box::new(Loop { clauses, element }))
            }
            Kind::Constant(_)
            | Kind::Text(_)
            | Kind::If(_)
            | Kind::Op(..)
            | Kind::Call(..)
            | Kind::Make(..)
            | Kind::Fail(..) => {
                return expr.with_children(|child| self.expr(child));
            }
        };
        self.bound.truncate(depth);
        Expr::new(kind, expr.ty.clone(), &expr.span)
    }
}

impl Clause {
    pub fn with_expr(&self, expr: Expr) -> Clause {
        match self {
            Clause::For(targets, _) => Clause::For(targets.clone(), expr),
            Clause::Let(target, _) => Clause::Let(target.clone(), expr),
            Clause::If(_) => Clause::If(expr),
        }
    }
}

impl Loop {
    /// If it begins with a `for` over a few constants that are written out: the rest of the loop, for each of them.
    pub fn rounds_over_constants(&self) -> Option<Vec<Loop>> {
        const MOST_ROUNDS: usize = 8;
        let [Clause::For(targets, source), ..] = &self.clauses[..] else {
            return None;
        };
        let mut list = source;
        if let Kind::Op(Op::Collection(CollectionOp::ToSet), operands) = &source.kind {
            list = &operands[0];
        }
        let ([target], Kind::Op(Op::Collection(CollectionOp::Literal), items)) =
            (&targets[..], &list.kind)
        else {
            return None;
        };
        let variable = Expr::slot(target.slot, target.ty.clone());
        let round = |item: &Expr| {
            let mut rest = self.replaced(&variable, item);
            rest.clauses.remove(0);
            rest
        };
        let is_short = items.len() <= MOST_ROUNDS;
        (is_short && items.iter().all(|item| item.constant().is_some()))
            .then(|| items.iter().map(round).collect())
    }

    /// As [`Expr::replaced`], in each clause and in the element.
    pub fn replaced(&self, old: &Expr, new: &Expr) -> Loop {
        let clause = |each: &Clause| each.with_expr(each.expr().replaced(old, new));
        Loop {
            clauses: self.clauses.iter().map(clause).collect(),
            element: self.element.replaced(old, new),
        }
    }
}

impl Expr {
    /// A set may be read as a list, and a range as either. The place that reads a value says which.
    pub(super) fn typed_like(self, place: &Expr) -> Expr {
        match place.ty.item() {
            Some(_) => Expr {
                ty: place.ty.clone(),
                ..self
            },
            None => self,
        }
    }

    pub fn with_children(&self, mut change: impl FnMut(&Expr) -> Expr) -> Expr {
        let mut change = |child: &Expr| with_stack(|| change(child));
        let kind = match &self.kind {
            Kind::Constant(_) | Kind::Text(_) | Kind::Slot(_) | Kind::Fail(..) => self.kind.clone(),
            Kind::Let(slot, parts) => Kind::Let(*slot, Box::new(parts.each_ref().map(change))),
            Kind::If(parts) => Kind::If(Box::new(parts.each_ref().map(change))),
            Kind::Op(op, operands) => Kind::Op(*op, operands.iter().map(change).collect()),
            Kind::Call(id, operands) => Kind::Call(*id, operands.iter().map(change).collect()),
            Kind::Make(id, operands) => Kind::Make(*id, operands.iter().map(change).collect()),
            Kind::Fold(fold, looped) => {
                let clauses = looped
                    .clauses
                    .iter()
                    .map(|each| each.with_expr(change(each.expr())))
                    .collect();
                let element = change(&looped.element);
                Kind::Fold(*fold, Box::new(Loop { clauses, element }))
            }
        };
        Expr::new(kind, self.ty.clone(), &self.span)
    }

    /// Changes each part, and then the whole.
    pub fn rewritten(&self, change: &mut dyn FnMut(Expr) -> Expr) -> Expr {
        let with_new_parts = self.with_children(|child| child.rewritten(change));
        change(with_new_parts)
    }

    /// Puts `new` wherever `old` stands. No variable of either may be bound in this expression.
    pub fn replaced(&self, old: &Expr, new: &Expr) -> Expr {
        if self == old {
            new.clone()
        } else {
            self.with_children(|child| child.replaced(old, new))
        }
    }

    /// The expression with `arguments` for its first slots. The variables that it binds get slots of their own,
    /// above all that are in use.
    pub fn applied(&self, arguments: &[Expr]) -> Expr {
        let free = self.free_slots().into_iter().map(|(slot, _)| slot + 1);
        let in_use = arguments.iter().map(Expr::frame).chain(free).max();
        let next_slot = in_use.unwrap_or(0).max(arguments.len());
        Substitution {
            arguments,
            bound: Vec::new(),
            next_slot,
        }
        .expr(self)
    }

    /// The expression with a value for one of its variables.
    pub fn with_value(&self, slot: Slot, value: &Expr) -> Expr {
        let kept = |other: Slot| Expr::slot(other, crate::value::Type::Never);
        let mut arguments: Vec<Expr> = (0..slot).map(kept).collect();
        for (other, ty) in self.free_slots().into_iter().filter(|free| free.0 < slot) {
            arguments[other].ty = ty;
        }
        arguments.push(value.clone());
        self.applied(&arguments)
    }

    /// The number of slots that a frame needs for it.
    pub fn frame(&self) -> usize {
        let own = match &self.kind {
            Kind::Slot(slot) | Kind::Let(slot, _) => Some(slot + 1),
            Kind::Fold(_, looped) => {
                let targets = looped.clauses.iter().flat_map(Clause::targets);
                targets.map(|target| target.slot + 1).max()
            }
            Kind::Constant(_)
            | Kind::Text(_)
            | Kind::If(_)
            | Kind::Op(..)
            | Kind::Call(..)
            | Kind::Make(..)
            | Kind::Fail(..) => None,
        };
        let inner = self.children().into_iter().map(Expr::frame);
        inner.chain(own).max().unwrap_or(0)
    }

    pub fn node_count(&self) -> usize {
        1 + self
            .children()
            .into_iter()
            .map(Expr::node_count)
            .sum::<usize>()
    }

    pub fn reads(&self, slot: Slot) -> bool {
        self.free_slots().iter().any(|free| free.0 == slot)
    }

    /// It and all the expressions inside it, outermost first.
    pub fn descendants(&self) -> Vec<&Expr> {
        let mut found = vec![self];
        let mut next = 0;
        while let Some(expr) = found.get(next) {
            found.extend(expr.children());
            next += 1;
        }
        found
    }
}

impl Program {
    /// The expression with the bodies of the chosen definitions in place of their calls. Recursive ones stay.
    pub fn inlined(&self, expr: &Expr, is_chosen: &dyn Fn(&Function) -> bool) -> Expr {
        self.inlined_within(expr, is_chosen, &mut { MOST_INLINED_NODES })
    }

    fn inlined_within(
        &self,
        expr: &Expr,
        is_chosen: &dyn Fn(&Function) -> bool,
        room: &mut usize,
    ) -> Expr {
        let expr = expr.with_children(|child| self.inlined_within(child, is_chosen, room));
        let Kind::Call(id, arguments) = &expr.kind else {
            return expr;
        };
        let function = &self.functions[id.0];
        if function.is_recursive || *room == 0 || !is_chosen(function) {
            return expr;
        }
        let body = self
            .inlined_within(&function.body, is_chosen, room)
            .applied(arguments);
        *room = room.saturating_sub(body.node_count());
        body.typed_like(&expr)
    }

    /// The expression with the bodies of small definitions in place of their calls, where it can still run in its own
    /// frame and meets the same faults: the arguments are plain numbers, and the body binds nothing.
    pub fn with_simple_calls_opened(&self, expr: &Expr) -> Expr {
        const LARGEST_BODY: usize = 60;
        let binds = |part: &Expr| matches!(part.kind, Kind::Let(..) | Kind::Fold(..));
        let is_plain = |argument: &Expr| {
            argument.ty == crate::value::Type::Number
                && matches!(argument.kind, Kind::Slot(_) | Kind::Constant(_))
        };
        expr.rewritten(&mut |part: Expr| {
            let Kind::Call(id, arguments) = &part.kind else {
                return part;
            };
            let body = &self.functions[id.0].body;
            let is_simple =
                body.ty == part.ty && body.node_count() <= LARGEST_BODY && !body.contains(&binds);
            if is_simple && arguments.iter().all(is_plain) {
                body.applied(arguments)
            } else {
                part
            }
        })
    }

    /// Whether the expression passes the test somewhere, in itself or in a definition or a game that it leads to.
    pub fn leads_to(&self, expr: &Expr, test: &dyn Fn(&Expr) -> bool) -> bool {
        let mut has_seen_function = vec![false; self.functions.len()];
        let mut has_seen_game = vec![false; self.games.len()];
        let mut waiting = vec![expr];
        while let Some(expr) = waiting.pop() {
            if test(expr) {
                return true;
            }
            waiting.extend(expr.children());
            if let Kind::Call(id, _) = expr.kind
                && !std::mem::replace(&mut has_seen_function[id.0], true)
            {
                waiting.push(&self.functions[id.0].body);
            }
            if let Kind::Make(game, _) = expr.kind
                && !std::mem::replace(&mut has_seen_game[game.0 as usize], true)
            {
                waiting.extend(self.games[game.0 as usize].rules.exprs());
            }
        }
        false
    }
}
