//! Writes an expression out in a position's own numbers: `xor(h for h in [a, b])` becomes `a xor b`.

use super::polish::polished;
use crate::fit::tidy;
use crate::typing::{
    Arithmetic, Clause, CollectionOp, DomainOp, Expr, Fold, Kind, Loop, Op, Program, Target,
};
use crate::value::{Type, Word};

pub const LITERAL: Op = Op::Collection(CollectionOp::Literal);
pub const RANGE: Op = Op::Domain(DomainOp::Range);
const LONGEST_LISTED_RANGE: Word = 12;
/// A definition that comes to more nodes than this reads better by its name.
const LARGEST_OPENED: usize = 120;
/// After visiting this many nodes, the rest is left as it stands.
const MOST_VISITS: usize = 50_000;

/// Whether a loop's variable, which runs over these items, should stay a variable in the rest of the loop.
pub type Stays<'a> = &'a dyn Fn(&Target, &[Expr], &Loop) -> bool;

struct Unroller<'p> {
    program: &'p Program,
    visits: usize,
}

pub fn plain(program: &Program, expr: &Expr) -> Expr {
    polished(&Unroller { program, visits: 0 }.expr(expr))
}

/// Loops that give the same items between them, with a loop for each value of a variable that can be listed.
pub fn branches(program: &Program, looped: &Loop, stays: Stays<'_>) -> Vec<Loop> {
    Unroller { program, visits: 0 }.branches(looped, stays)
}

/// The items of a collection, if they can be written out in its own order.
pub fn items_of(collection: &Expr) -> Option<Vec<Expr>> {
    match &collection.kind {
        Kind::Op(LITERAL, items) => Some(items.clone()),
        Kind::Op(RANGE, ends) => {
            let (low, high) = (ends[0].constant()?, ends.get(1)?.constant()?);
            let is_short = high.checked_sub(low)? < LONGEST_LISTED_RANGE;
            is_short.then(|| (low..=high).map(Expr::from).collect())
        }
        Kind::Op(Op::Collection(CollectionOp::ToSet | CollectionOp::ToSetExactly), list) => {
            let as_number = |item: &Expr| item.constant().filter(|_| item.ty == Type::Number);
            let items = items_of(&list[0])?;
            let mut members: Vec<Word> = items.iter().map(as_number).collect::<Option<_>>()?;
            members.sort_unstable();
            members.dedup();
            Some(members.into_iter().map(Expr::from).collect())
        }
        _ => None,
    }
}

fn preceded(earlier: impl IntoIterator<Item = Clause>, rest: &Loop) -> Loop {
    Loop {
        clauses: earlier.into_iter().chain(rest.clauses.clone()).collect(),
        element: rest.element.clone(),
    }
}

/// For each item that a loop may run over, the clauses that bind its variables to that item.
fn bindings(targets: &[Target], items: &[Expr]) -> Option<Vec<Vec<Clause>>> {
    let bind = |item: &Expr| {
        let values = match targets {
            [_] => std::slice::from_ref(item),
            _ => item.operands_of(LITERAL)?,
        };
        let pairs = targets.iter().cloned().zip(values.iter().cloned());
        let clauses = pairs.map(|(target, value)| Clause::Let(target, value));
        (values.len() == targets.len()).then(|| clauses.collect())
    };
    items.iter().map(bind).collect()
}

impl Unroller<'_> {
    fn is_spent(&self) -> bool {
        self.visits > MOST_VISITS
    }

    fn expr(&mut self, expr: &Expr) -> Expr {
        self.visits += 1;
        if self.is_spent() {
            return expr.clone();
        }
        // The branch that is not taken may recurse without end.
        if let Kind::If(parts) = &expr.kind {
            let [condition, then, otherwise] = &**parts;
            if matches!(otherwise.kind, Kind::Fail(..)) {
                return self.expr(then);
            }
            let condition = self.expr(condition);
            return match condition.as_truth() {
                Some(true) => self.expr(then),
                Some(false) => self.expr(otherwise),
                None => tidy(&condition.select(self.expr(then), self.expr(otherwise))),
            };
        }
        let expr = tidy(&expr.with_children(|child| self.expr(child)));
        self.node(&expr).unwrap_or(expr)
    }

    /// Its parts are plain already. `None` if it is too.
    fn node(&mut self, expr: &Expr) -> Option<Expr> {
        match &expr.kind {
            Kind::Call(id, arguments) => {
                let function = &self.program.functions[id.0];
                let is_listed = |argument: &Expr| argument.operands_of(LITERAL).is_some();
                let is_plain = |argument: &Expr| argument.ty == Type::Number || is_listed(argument);
                let recurses_on_list =
                    arguments.iter().any(is_listed) && arguments.iter().all(is_plain);
                if function.is_recursive && !(function.is_hidden && recurses_on_list) {
                    return None;
                }
                let opened = self.expr(&function.body.applied(arguments));
                let is_short = opened.node_count() <= LARGEST_OPENED;
                (is_short || function.is_recursive).then_some(opened)
            }
            Kind::Fold(fold, looped) => self.fold(*fold, looped, &expr.ty),
            Kind::Op(Op::In, sides) => {
                let item = sides[0].constant()?;
                let members = items_of(&sides[1])?;
                let members: Vec<Word> =
                    members.iter().map(Expr::constant).collect::<Option<_>>()?;
                Some(members.contains(&item).into())
            }
            Kind::Op(Op::Collection(CollectionOp::Sorted), list) => {
                let [one, other] = list[0].operands_of(LITERAL)? else {
                    return None;
                };
                let ends = [Arithmetic::Min, Arithmetic::Max].map(|end| one.with(end, other));
                (one.ty == Type::Number).then(|| Expr::list(ends, Type::Number))
            }
            _ => None,
        }
    }

    fn fold(&mut self, fold: Fold, looped: &Loop, ty: &Type) -> Option<Expr> {
        let branches = self.branches(looped, &|_, _, _| false);
        let clauses = || branches.iter().flat_map(|branch| &branch.clauses);
        if clauses().any(|clause| !matches!(clause, Clause::If(_))) {
            return None;
        }
        let is_unconditional = clauses().next().is_none();
        let elements = branches.iter().map(|branch| branch.element.clone());
        let combined = |operator: Arithmetic| {
            let join = |all: Expr, next: Expr| all.with(operator, next);
            elements.clone().reduce(join).map(|all| tidy(&all))
        };
        let holds = |branch: &Loop| Expr::for_all(&branch.clauses, branch.element.clone());
        let may_hold = |branch: &Loop| Expr::for_some(&branch.clauses, branch.element.clone());
        match (fold, &looped.element.ty) {
            (Fold::All, _) => Some(Expr::all_of(branches.iter().map(holds))),
            (Fold::Any, _) => Some(Expr::any_of(branches.iter().map(may_hold))),
            _ if !is_unconditional => None,
            (Fold::List, _) => Some(Expr::of(
                LITERAL,
                Vec::from_iter(elements.clone()),
                ty.clone(),
            )),
            (Fold::Combine(operator, start), _) => combined(operator).or(Some(start.into())),
            (Fold::Sum, Type::Number) => combined(Arithmetic::Add),
            (Fold::Min, Type::Number) => combined(Arithmetic::Min),
            (Fold::Max, Type::Number) => combined(Arithmetic::Max),
            (Fold::Sum, Type::Position) => elements.clone().reduce(|sum, next| sum.beside(next)),
            _ => None,
        }
    }

    fn branches(&mut self, looped: &Loop, stays: Stays<'_>) -> Vec<Loop> {
        let Some((first, later)) = looped.clauses.split_first() else {
            return vec![Loop {
                clauses: Vec::new(),
                element: self.expr(&looped.element),
            }];
        };
        let first = first.with_expr(self.expr(first.expr()));
        let rest = Loop {
            clauses: later.to_vec(),
            element: looped.element.clone(),
        };
        match self.without(&first, &rest, stays) {
            Some(loops) => loops
                .iter()
                .flat_map(|each| self.branches(each, stays))
                .collect(),
            None => self
                .branches(&rest, stays)
                .iter()
                .map(|branch| preceded([first.clone()], branch))
                .collect(),
        }
    }

    /// Loops that do what `first` and then `rest` do, with simpler clauses for `first`. `None` if there are none.
    fn without(&self, first: &Clause, rest: &Loop, stays: Stays<'_>) -> Option<Vec<Loop>> {
        let (targets, source) = match first {
            _ if self.is_spent() => return None,
            Clause::If(test) => {
                return Some(Vec::from_iter(test.as_truth()?.then(|| rest.clone())));
            }
            Clause::Let(target, value) => {
                let put = |expr: &Expr| expr.with_value(target.slot, value);
                let clauses = rest.clauses.iter();
                return Some(vec![Loop {
                    clauses: clauses
                        .map(|each| each.with_expr(put(each.expr())))
                        .collect(),
                    element: put(&rest.element),
                }]);
            }
            Clause::For(targets, source) => (targets, source),
        };
        if let Some(items) = items_of(source) {
            let bound = bindings(targets, &items).filter(|_| !stays(&targets[0], &items, rest))?;
            return Some(bound.into_iter().map(|each| preceded(each, rest)).collect());
        }
        let over = |source: &Expr| first.with_expr(source.clone());
        // The source's own variables get slots that the rest of the loop does not use.
        let own_slots = rest.clauses.iter().flat_map(Clause::targets).chain(targets);
        let frames = rest.exprs().chain([source]).map(Expr::frame);
        let unused = frames.chain(own_slots.map(|own| own.slot + 1)).max()?;
        match (source.with_value(unused, &0.into()).kind, &targets[..]) {
            (Kind::Op(Op::Collection(CollectionOp::Concatenate), halves), _) => {
                let of_half = |half: &Expr| preceded([over(half)], rest);
                Some(halves.iter().map(of_half).collect())
            }
            (Kind::Fold(Fold::List, inner), [target]) => {
                let Loop { clauses, element } = *inner;
                let item = Clause::Let(target.clone(), element);
                Some(vec![preceded(clauses.into_iter().chain([item]), rest)])
            }
            _ => None,
        }
    }
}
