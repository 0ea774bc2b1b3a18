//! Works out any closed expression in steps, as a person would on paper.
//!
//! This file only chooses which part comes next. Every value is the evaluator's.

use crate::base::{Fallible, Limit, Stop, with_stack};
use crate::eval::Machine;
use crate::typing::{
    Arithmetic, Clause, CollectionOp, Expr, Fold, FractionOp, GameOp, Kind, Loop, Op, Slot, Target,
};
use crate::value::{Position, Shape, Type, Word};

/// For one evaluation.
const STEP_WORK: u64 = 10_000_000;
/// No reader wants a longer list put into a formula.
const MOST_ITEMS: usize = 200;
/// A loop with more cases is one step.
const MOST_CASES: usize = 36;
/// Past so many steps, a loop or a call is one step.
const MOST_STEPS: usize = 120;
/// A larger term of a sum gets a line of its own.
const LARGEST_INLINE_TERM: usize = 3;

/// Variables, and their values written out.
pub type Bindings = Vec<(Target, Expr)>;

/// One line of a calculation.
pub struct Step {
    /// The case of a loop that this line begins.
    pub case: Bindings,
    /// Two or more closed expressions, all equal.
    pub forms: Vec<Expr>,
}

pub struct Worker<'m> {
    machine: &'m mut Machine,
    pub steps: Vec<Step>,
}

/// `None` if the step failed for any reason but one that ends the run. A key does without such a step.
pub fn attempt<T>(result: Fallible<T>) -> Fallible<Option<T>> {
    match result {
        Err(stop) if stop.limit().is_some_and(Limit::ends_the_run) => Err(stop),
        other => Ok(other.ok()),
    }
}

fn too_long() -> Box<Stop> {
    Limit::Effort.into()
}

/// The expression that spells a value out.
pub fn spelled(machine: &Machine, value: Word, ty: &Type) -> Fallible<Expr> {
    let store = &machine.store;
    let each = |item: &Type| -> Fallible<Vec<Expr>> {
        let items = store.items(value);
        if items.len() > MOST_ITEMS {
            return Err(too_long());
        }
        let spell = |&own: &Word| spelled(machine, own, item);
        items.iter().map(spell).collect()
    };
    Ok(match ty {
        Type::Never | Type::Number | Type::Truth | Type::Outcome => {
            Expr::made(Kind::Constant(value), ty.clone())
        }
        Type::Text => Expr::made(Kind::Text(store.text(value).clone()), Type::Text),
        Type::Fraction => {
            let exact = |whole: Word| {
                let op = Op::Fraction(FractionOp::FromNumber);
                Expr::of(op, [Expr::from(whole)], Type::Fraction)
            };
            let over = Op::Fraction(FractionOp::Exact(Arithmetic::Divide));
            match store.items(value) {
                [whole, 1] => exact(*whole),
                parts => Expr::of(over, [exact(parts[0]), exact(parts[1])], Type::Fraction),
            }
        }
        Type::Range => Expr::list(each(&Type::Number)?, Type::Number),
        Type::List(item) => Expr::list(each(item)?, Type::clone(item)),
        Type::Set(item) => Expr::set(each(item)?, Type::clone(item)),
        Type::Position => spelled_position(machine, Position(value))?,
    })
}

pub fn spelled_position(machine: &Machine, position: Position) -> Fallible<Expr> {
    let store = &machine.store;
    match store.shape(position) {
        Shape::Game(game) => {
            let types = store.signature(game).parameters.iter().enumerate();
            let arguments = types
                .map(|(at, ty)| with_stack(|| spelled(machine, store.argument(position, at), ty)));
            Ok(Expr::position(game, arguments.collect::<Fallible<_>>()?))
        }
        Shape::Sum if store.parts(position).len() <= MOST_ITEMS => {
            let parts = store.parts(position).into_iter();
            let parts = parts.map(|part| spelled_position(machine, part));
            let parts = parts.collect::<Fallible<Vec<Expr>>>()?.into_iter();
            let sum = parts.reduce(|sum, part| sum.beside(part));
            sum.ok_or_else(too_long)
        }
        Shape::Sum | Shape::Options | Shape::Unordered => Err(too_long()),
    }
}

/// Whether it only spells a value out.
fn is_spelled(expr: &Expr) -> bool {
    let is_constructor = match &expr.kind {
        Kind::Constant(_) | Kind::Text(_) | Kind::Make(..) => true,
        Kind::Op(op, _) => matches!(
            op,
            Op::Collection(CollectionOp::Literal | CollectionOp::ToSet)
                | Op::Fraction(FractionOp::FromNumber | FractionOp::Exact(Arithmetic::Divide))
                | Op::Game(GameOp::Add)
                | Op::Domain(_)
        ),
        _ => false,
    };
    is_constructor && expr.children().into_iter().all(is_spelled)
}

pub fn with_values(expr: &Expr, bindings: &[(Target, Expr)]) -> Expr {
    expr.rewritten(&mut |inner| {
        let mut bound = bindings.iter();
        match bound.rfind(|own| inner.kind == Kind::Slot(own.0.slot)) {
            Some((_, value)) => value.clone(),
            None => inner,
        }
    })
}

/// `a + b + c`, with this operator. There is none of no terms.
pub fn chained(operator: Arithmetic, terms: impl IntoIterator<Item = Expr>) -> Option<Expr> {
    let terms = terms.into_iter();
    terms.reduce(|chain, term| chain.with(operator, term))
}

/// Whether its left operand belongs to the same run, as in `a + b - c`, which is worked out at one go.
fn continues_run(expr: &Expr) -> bool {
    use Arithmetic::{Add, Multiply, Subtract, Xor};
    let Kind::Op(Op::Arithmetic(outer), sides) = &expr.kind else {
        return false;
    };
    let Kind::Op(Op::Arithmetic(inner), _) = &sides[0].kind else {
        return false;
    };
    matches!(
        (outer, inner),
        (Add | Subtract, Add | Subtract) | (Xor, Xor) | (Multiply, Multiply)
    )
}

/// Whether nothing inside it is left to work out.
fn is_ready(expr: &Expr) -> bool {
    match expr.children()[..] {
        [run, last] if continues_run(expr) => is_ready(run) && is_spelled(last),
        ref operands => operands.iter().all(|operand| is_spelled(operand)),
    }
}

/// As `Expr::with_children`, for a change that may fail.
fn try_children(expr: &Expr, mut change: impl FnMut(&Expr) -> Fallible<Expr>) -> Fallible<Expr> {
    let mut failure = None;
    let changed = expr.with_children(|child| match failure {
        Some(_) => child.clone(),
        None => change(child).unwrap_or_else(|stop| {
            failure = Some(stop);
            child.clone()
        }),
    });
    failure.map_or(Ok(changed), Err)
}

fn items_of(collection: &Expr) -> Vec<Expr> {
    match collection.operands_of(Op::Collection(CollectionOp::ToSet)) {
        Some([members]) => items_of(members),
        _ => collection.children().into_iter().cloned().collect(),
    }
}

impl<'m> Worker<'m> {
    pub fn new(machine: &'m mut Machine) -> Worker<'m> {
        let steps = Vec::new();
        Worker { machine, steps }
    }

    fn value(&mut self, expr: &Expr) -> Fallible<Expr> {
        let found = self.machine.within(STEP_WORK, |machine| {
            let value = machine.evaluate_with(expr, expr.frame(), &[])?;
            spelled(machine, value, &expr.ty)
        })?;
        found.ok_or_else(too_long)
    }

    /// Adds a line, without the forms that read as the one before them.
    fn note(&mut self, mut forms: Vec<Expr>) {
        let program = self.machine.program();
        forms.dedup_by_key(|form| program.print(form, &[]));
        if forms.len() > 1 {
            let case = Vec::new();
            self.steps.push(Step { case, forms });
        }
    }

    /// Its value, after the lines that lead to it.
    pub fn settle(&mut self, expr: &Expr) -> Fallible<Expr> {
        let mut forms = Vec::new();
        let mut form = with_stack(|| self.open(expr, &mut forms))?;
        while !is_spelled(&form) {
            let next = self.reduced(&form)?;
            forms.push(std::mem::replace(&mut form, next));
        }
        if let Some(last) = forms.last() {
            self.note_decomposition(last, &form);
        }
        forms.push(form.clone());
        self.note(forms);
        Ok(form)
    }

    /// `43 = 34 + 8 + 1`, which is what `zeckendorf(43)` means.
    fn note_decomposition(&mut self, call: &Expr, result: &Expr) {
        let Some([number]) = call.operands_of(Op::Collection(CollectionOp::Zeckendorf)) else {
            return;
        };
        let mut terms = items_of(result);
        terms.sort_by_key(|term| std::cmp::Reverse(term.constant()));
        let sum = chained(Arithmetic::Add, terms);
        self.note([number.clone()].into_iter().chain(sum).collect());
    }

    /// Works out each innermost operation.
    fn reduced(&mut self, expr: &Expr) -> Fallible<Expr> {
        if is_spelled(expr) {
            Ok(expr.clone())
        } else if is_ready(expr) || !matches!(expr.kind, Kind::Op(..) | Kind::Make(..)) {
            self.value(expr)
        } else {
            self.with_reduced_operands(expr)
        }
    }

    fn with_reduced_operands(&mut self, expr: &Expr) -> Fallible<Expr> {
        let mut is_run = continues_run(expr);
        try_children(expr, |operand| {
            if std::mem::take(&mut is_run) {
                self.with_reduced_operands(operand)
            } else {
                self.reduced(operand)
            }
        })
    }

    /// An equal expression that fits one line. What needs lines of its own is settled: conditions, collections and calls.
    /// A call that is opened is put in `heads`.
    fn open(&mut self, expr: &Expr, heads: &mut Vec<Expr>) -> Fallible<Expr> {
        match &expr.kind {
            Kind::Let(slot, parts) => {
                let body = self.bound(*slot, parts)?;
                self.open(&body, heads)
            }
            Kind::If(parts) => {
                let branch = self.branch(parts)?;
                self.open(branch, heads)
            }
            Kind::Fold(fold, looped) => self.open_loop(expr, *fold, looped),
            Kind::Call(id, _) => {
                let call = try_children(expr, |argument| self.settle(argument))?;
                let program = self.machine.program();
                let function = &program.functions[id.0];
                if function.is_recursive || self.steps.len() > MOST_STEPS {
                    return Ok(call);
                }
                let arguments = call.children().into_iter().enumerate();
                let bind = |(slot, value): (Slot, &Expr)| {
                    (Target::new("", slot, Type::Never), value.clone())
                };
                let body = with_values(&function.body, &Vec::from_iter(arguments.map(bind)));
                heads.extend((!function.is_hidden).then_some(call));
                self.open(&body, heads)
            }
            Kind::Op(Op::Compare(_) | Op::In | Op::Domain(_), _) => {
                try_children(expr, |side| self.settle(side))
            }
            _ => try_children(expr, |operand| self.operand(operand)),
        }
    }

    fn operand(&mut self, expr: &Expr) -> Fallible<Expr> {
        if expr.ty.item().is_some() || matches!(expr.kind, Kind::Call(..) | Kind::Fold(..)) {
            self.settle(expr)
        } else {
            self.open(expr, &mut Vec::new())
        }
    }

    /// The body of a `Let`, with the value in place.
    fn bound(&mut self, slot: Slot, [value, body]: &[Expr; 2]) -> Fallible<Expr> {
        let binding = (Target::new("", slot, Type::Never), self.settle(value)?);
        Ok(with_values(body, &[binding]))
    }

    fn branch<'e>(&mut self, [test, then, otherwise]: &'e [Expr; 3]) -> Fallible<&'e Expr> {
        let holds = self.settle(test)?.as_truth() == Some(true);
        Ok(if holds { then } else { otherwise })
    }

    /// The values of a loop's variables, in each of its cases.
    fn cases(&mut self, clauses: &[Clause]) -> Fallible<Vec<Bindings>> {
        let mut cases: Vec<Bindings> = vec![Vec::new()];
        for clause in clauses {
            let mut longer = Vec::new();
            for case in cases {
                let value = self.value(&with_values(clause.expr(), &case))?;
                let rows: Vec<Vec<Expr>> = match clause {
                    Clause::If(_) if value.as_truth() == Some(true) => vec![Vec::new()],
                    Clause::If(_) => Vec::new(),
                    Clause::Let(..) => vec![vec![value]],
                    Clause::For(..) if value.ty.item().is_none() => return Err(too_long()),
                    Clause::For(targets, _) if targets.len() > 1 => {
                        items_of(&value).iter().map(items_of).collect()
                    }
                    Clause::For(..) => items_of(&value).into_iter().map(|one| vec![one]).collect(),
                };
                for row in rows {
                    let added = clause.targets().iter().cloned().zip(row);
                    longer.push(case.iter().cloned().chain(added).collect());
                }
                if longer.len() > MOST_ITEMS {
                    return Err(too_long());
                }
            }
            cases = longer;
        }
        Ok(cases)
    }

    fn settle_case(&mut self, element: &Expr, case: Bindings) -> Fallible<Expr> {
        let first = self.steps.len();
        let value = self.settle(&with_values(element, &case))?;
        if let Some(step) = self.steps.get_mut(first) {
            step.case.splice(0..0, case);
        }
        Ok(value)
    }

    fn open_loop(&mut self, whole: &Expr, fold: Fold, looped: &Loop) -> Fallible<Expr> {
        let mut looped = looped.clone();
        if let Some(source) = looped.source() {
            let source = self.settle(source)?;
            looped.clauses[0] = looped.clauses[0].with_expr(source);
        }
        let element = &looped.element;
        let cases = attempt(self.cases(&looped.clauses))?;
        let is_short =
            |cases: &Vec<Bindings>| cases.len() <= MOST_CASES && self.steps.len() <= MOST_STEPS;
        let Some(cases) = cases.filter(is_short) else {
            return Ok(whole.clone());
        };
        if cases.is_empty() {
            return self.value(whole);
        }
        let operator = match fold {
            Fold::First | Fold::WinsBy => return Ok(whole.clone()),
            Fold::All | Fold::Any => return self.quantify(fold == Fold::Any, element, cases),
            Fold::Sum if element.ty == Type::Number => Some(Arithmetic::Add),
            Fold::Combine(own @ (Arithmetic::Xor | Arithmetic::Multiply), _) => Some(own),
            _ => None,
        };
        let is_inline = operator.is_some() && element.node_count() <= LARGEST_INLINE_TERM;
        let mut terms = Vec::new();
        for case in cases {
            terms.push(if is_inline {
                self.operand(&with_values(element, &case))?
            } else {
                self.settle_case(element, case)?
            });
        }
        if let Some(operator) = operator {
            return chained(operator, terms).ok_or_else(too_long);
        }
        let items = Expr::list(terms, element.ty.clone());
        if fold == Fold::List {
            return Ok(items);
        }
        let item = Target::new("x", 0, element.ty.clone());
        let clauses = vec![Clause::For(vec![item.clone()], items)];
        Ok(Expr::fold(fold, clauses, item.read(), whole.ty.clone()))
    }

    /// Goes through the cases until one has the `decisive` truth.
    fn quantify(&mut self, decisive: bool, test: &Expr, cases: Vec<Bindings>) -> Fallible<Expr> {
        for case in cases {
            if self.settle_case(test, case)?.as_truth() == Some(decisive) {
                return Ok(decisive.into());
            }
        }
        Ok((!decisive).into())
    }

    /// Settles all of a condition that does not read the unknowns, and gives what is left to say of them.
    pub fn narrow(&mut self, condition: &Expr, unknowns: [Slot; 2]) -> Fallible<Expr> {
        let is_known = |expr: &Expr| !unknowns.iter().any(|&slot| expr.reads(slot));
        match &condition.kind {
            _ if is_known(condition) => self.settle(condition),
            Kind::If(parts) if is_known(&parts[0]) => {
                let branch = self.branch(parts)?;
                self.narrow(branch, unknowns)
            }
            Kind::Let(slot, parts) if is_known(&parts[0]) => {
                let body = self.bound(*slot, parts)?;
                self.narrow(&body, unknowns)
            }
            Kind::Let(..) | Kind::Fold(..) => Ok(condition.clone()),
            _ => try_children(condition, |part| self.narrow(part, unknowns)),
        }
    }
}
