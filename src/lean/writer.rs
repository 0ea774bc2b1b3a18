//! Writes the typed form in Lean, node for node: variables, conditions and loops. `operators.rs` has the rest.
//!
//! A condition is a `Prop`, and is a `Bool` only where it is stored. Whatever has no exact counterpart is refused.

use rustc_hash::FxHashMap;

use super::declarations::{Declarations, Definition};
use super::names;
use super::needs::{Need, TOO_LARGE, item_type};
use super::sugar::unsugared;
use super::term::{Binding, Exported, Term, lean_type};
use crate::base::width::narrow;
use crate::base::with_stack;
use crate::typing::{
    Arithmetic, Clause, CollectionOp, Expr, Fold, FunctionId, Kind, Loop, Op, Program, Slot, Target,
};
use crate::value::{GameId, Type};

const LONGEST_TERM: usize = 200_000;
const UNORDERED: &str =
    "it stores a set of positions, truths or strings, or depends on the order of one";

/// What the variables are written as.
#[derive(Clone, Default)]
pub struct Scope {
    /// Innermost last.
    pub slots: Vec<(Target, Term)>,
    /// The names that a new variable must not hide.
    taken: Vec<String>,
    /// The names under `where`, which the statement binds with `let`.
    pub abbreviations: Vec<(FunctionId, Term)>,
}

/// The writer of one lemma. It declares games and definitions in the file as it meets them.
pub struct Writer<'a> {
    pub program: &'a Program,
    pub file: &'a mut Declarations,
    pub scope: Scope,
    pub games: FxHashMap<GameId, String>,
    pub definitions: FxHashMap<FunctionId, Definition>,
    /// Whether what was written since this was cleared needs the rules of the games.
    pub asks_about_play: bool,
}

/// A clause, as it is written in a comprehension or after a quantifier.
enum Step {
    Each(String, Term),
    Given(Term),
}

/// Whether Lean's side can keep a set of these in mexcheck's order.
pub fn has_order(item: &Type) -> bool {
    matches!(item.innermost(), Type::Number | Type::Never) && !item.holds_sets()
}

fn for_all(steps: &[Step], condition: Term) -> Term {
    let wrap = |inner: Term, step: &Step| match step {
        Step::Each(name, source) => inner.under(&format!("∀ {name} ∈ {}, ", source.text)),
        Step::Given(premise) => premise.implies(&inner),
    };
    steps.iter().rfold(condition, wrap)
}

fn for_some(steps: &[Step], condition: Term) -> Term {
    let wrap = |inner: Term, step: &Step| match step {
        Step::Each(name, source) => inner.under(&format!("∃ {name} ∈ {}, ", source.text)),
        Step::Given(premise) => premise.and(&inner),
    };
    steps.iter().rfold(condition, wrap)
}

impl<'a> Writer<'a> {
    pub fn new(program: &'a Program, file: &'a mut Declarations) -> Writer<'a> {
        Writer {
            program,
            file,
            scope: Scope::default(),
            games: FxHashMap::default(),
            definitions: FxHashMap::default(),
            asks_about_play: false,
        }
    }

    /// Forgets afterwards the variables that `write` binds.
    pub fn nested<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.clone();
        let written = with_stack(|| write(self));
        self.scope = outer;
        written
    }

    pub fn fresh_name(&mut self, wanted: &str) -> String {
        let visible = self.program.functions.iter().filter(|each| !each.is_hidden);
        let games = self.program.signatures.iter().map(|game| &game.name);
        let declared = games.chain(visible.map(|function| &function.name));
        let declared: Vec<String> = declared
            .map(|name| names::global(name, |_| false))
            .collect();
        let is_taken = |name: &str| {
            declared
                .iter()
                .chain(&self.scope.taken)
                .any(|own| own == name)
        };
        let name = names::local(wanted, is_taken);
        self.scope.taken.push(name.clone());
        name
    }

    pub fn bind(&mut self, target: &Target) -> String {
        let name = self.fresh_name(&target.name);
        self.scope.slots.push((target.clone(), Term::atom(&name)));
        name
    }

    /// A condition as a `Prop`, or any other value. A set may come in any order.
    pub fn term(&mut self, expr: &Expr) -> Exported<Term> {
        let term = match unsugared(expr) {
            Some(plainer) => with_stack(|| self.term(&plainer))?,
            None => with_stack(|| self.node(expr))?,
        };
        if term.text.len() > LONGEST_TERM {
            return Err(TOO_LARGE.to_owned());
        }
        Ok(term)
    }

    /// A value that can be stored: a truth is a `Bool`, and a set is in order.
    pub fn value(&mut self, expr: &Expr) -> Exported<Term> {
        let term = self.member(expr)?;
        if term.is_unordered {
            return Err(UNORDERED.to_owned());
        }
        Ok(term)
    }

    /// As `value`, but a set may come in any order.
    pub fn member(&mut self, expr: &Expr) -> Exported<Term> {
        match (&expr.kind, expr.as_truth()) {
            (Kind::Slot(slot), _) => {
                self.require_own_type(expr)?;
                Ok(self.variable(*slot).1.clone())
            }
            (_, Some(truth)) => Ok(Term::atom(&truth.to_string())),
            _ if expr.ty == Type::Truth => Ok(Term::call("decide", [self.term(expr)?.decided()])),
            _ => self.term(expr),
        }
    }

    pub fn values(&mut self, exprs: &[Expr]) -> Exported<Vec<Term>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    pub fn typed_value(&mut self, expr: &Expr) -> Exported<Term> {
        self.value(expr)?.typed(&expr.ty)
    }

    /// The items of a collection, in some order and perhaps with repeats.
    pub fn items(&mut self, collection: &Expr) -> Exported<Term> {
        self.term(collection)?.typed(&collection.ty)
    }

    /// The items of a collection, in some order, and each as often as it is there.
    pub fn counted_items(&mut self, collection: &Expr) -> Exported<Term> {
        let items = self.items(collection)?;
        if !items.is_unordered {
            return Ok(items);
        }
        self.require_equality(&collection.ty)?;
        Ok(Term::call("List.eraseDups", [items]).unordered_if(true))
    }

    fn variable(&self, slot: Slot) -> &(Target, Term) {
        let found = self.scope.slots.iter().rfind(|own| own.0.slot == slot);
        found.expect("every variable is bound")
    }

    /// An empty list may stand for any kind of list, but Lean has been told that it is one of numbers.
    fn require_own_type(&self, expr: &Expr) -> Exported<()> {
        let as_made = match &expr.kind {
            Kind::Slot(slot) => self.variable(*slot).0.ty.clone(),
            Kind::Call(id, _) => self.program.functions[id.0].body.ty.clone(),
            Kind::Fold(Fold::List | Fold::Set, looped) => Type::list(looped.element.ty.clone()),
            Kind::Op(Op::Collection(CollectionOp::Index), operands) => item_type(&operands[0]),
            Kind::Op(Op::Collection(CollectionOp::Replace), operands) => operands[0].ty.clone(),
            _ => return Ok(()),
        };
        let is_open = as_made.item().is_some() && *as_made.innermost() == Type::Never;
        if is_open && lean_type(&as_made)?.text != lean_type(&expr.ty)?.text {
            let text = expr.span.text();
            return Err(format!(
                "Lean cannot tell the type of an empty list in `{text}`"
            ));
        }
        Ok(())
    }

    /// A stored value where an expression of its type belongs.
    pub fn read(stored: Term, ty: &Type) -> Term {
        if *ty == Type::Truth {
            stored.infix(" = ", Binding::Comparison, &Term::atom("true"))
        } else {
            stored
        }
    }

    fn node(&mut self, expr: &Expr) -> Exported<Term> {
        self.require_own_type(expr)?;
        match &expr.kind {
            Kind::Constant(word) => Ok(match (expr.as_truth(), expr.ty.word_for(*word)) {
                (Some(truth), _) => Term::atom(if truth { "True" } else { "False" }),
                (None, Some(outcome)) => Term::atom(outcome),
                (None, None) => Term::number(*word),
            }),
            Kind::Text(text) => Ok(Term::atom(&names::string_literal(text))),
            Kind::Slot(slot) => Ok(Self::read(self.variable(*slot).1.clone(), &expr.ty)),
            Kind::Let(slot, parts) => self.term(&parts[1].with_value(*slot, &parts[0])),
            Kind::If(parts) => self.conditional(expr, parts),
            Kind::Op(op, operands) => self.operation(expr, *op, operands),
            Kind::Fold(fold, looped) => self.nested(|writer| writer.fold(expr, *fold, looped)),
            Kind::Call(id, arguments) => self.call(*id, arguments),
            Kind::Make(game, arguments) => self.position(*game, arguments),
            Kind::Fail(message, _) => Err(format!("a part of it has no value: {message}")),
        }
    }

    fn conditional(&mut self, expr: &Expr, parts: &[Expr; 3]) -> Exported<Term> {
        let [condition, then, otherwise] = parts;
        // That the condition holds is one of the needs.
        if matches!(otherwise.kind, Kind::Fail(..)) {
            return self.term(then);
        }
        let test = self.term(condition)?;
        Ok(match (then.as_truth(), otherwise.as_truth()) {
            (Some(false), Some(true)) => match condition.operands_of(Op::In) {
                Some(sides) if unsugared(condition).is_none() => self.membership(" ∉ ", sides)?,
                _ => test.negated(),
            },
            (_, Some(false)) => test.and(&self.term(then)?),
            (Some(true), _) => test.infix(" ∨ ", Binding::Or, &self.term(otherwise)?),
            (_, Some(true)) => test.implies(&self.term(then)?),
            _ => {
                let [then, otherwise] = [self.term(then)?, self.term(otherwise)?];
                let first = then.above(Binding::Open);
                let test = test.decided().text;
                let text = format!("if {test} then {first} else {}", otherwise.text);
                Term::new(text, Binding::Open)
                    .typed_if(then.is_typed || otherwise.is_typed)
                    .unordered_if(then.is_unordered || otherwise.is_unordered)
                    .typed(&expr.ty)?
            }
        })
    }

    /// Binds the clause's variables. One that only names a value is written out where it is read.
    fn step(
        &mut self,
        clause: &Clause,
        source_of: fn(&mut Self, &Expr) -> Exported<Term>,
    ) -> Exported<Option<Step>> {
        let (targets, source) = match clause {
            Clause::If(condition) => return Ok(Some(Step::Given(self.term(condition)?))),
            Clause::Let(target, value) => {
                let value = self.value(value)?;
                self.scope.slots.push((target.clone(), value));
                return Ok(None);
            }
            Clause::For(targets, source) => (targets, source_of(self, source)?),
        };
        if let [target] = &targets[..] {
            return Ok(Some(Step::Each(self.bind(target), source)));
        }
        let whole = self.fresh_name(&String::from_iter(targets.iter().map(|each| &*each.name)));
        for (place, target) in targets.iter().enumerate() {
            let part = Term::call("item", [Term::atom(&whole), Term::number(narrow(place))]);
            self.scope.slots.push((target.clone(), part));
        }
        Ok(Some(Step::Each(whole, source)))
    }

    fn steps(
        &mut self,
        clauses: &[Clause],
        source_of: fn(&mut Self, &Expr) -> Exported<Term>,
    ) -> Exported<Vec<Step>> {
        let step = |clause: &Clause| self.step(clause, source_of).transpose();
        clauses.iter().filter_map(step).collect()
    }

    /// The list of a loop's items. `source_of` says how much of each collection's order is kept.
    pub fn comprehension(
        &mut self,
        looped: &Loop,
        source_of: fn(&mut Self, &Expr) -> Exported<Term>,
    ) -> Exported<Term> {
        if let Some(source) = looped.source() {
            return source_of(self, source);
        }
        let steps = self.steps(&looped.clauses, source_of)?;
        let element = self.typed_value(&looped.element)?;
        let written = |step: &Step| match step {
            Step::Each(name, source) => format!("for {name} in {}", source.text),
            Step::Given(condition) => format!("if {}", condition.decided().above(Binding::Open)),
        };
        let clauses: Vec<String> = steps.iter().map(written).collect();
        if clauses.is_empty() {
            return Ok(Term::list(&[element]));
        }
        let text = format!(
            "[{} | {}]",
            element.above(Binding::Open),
            clauses.join(", ")
        );
        Ok(Term::new(text, Binding::Atom))
    }

    pub fn set_of(&mut self, items: Term, set: &Expr) -> Term {
        if has_order(&item_type(set)) {
            Term::call("set_of", [items])
        } else {
            items.unordered_if(true)
        }
    }

    fn fold(&mut self, expr: &Expr, fold: Fold, looped: &Loop) -> Exported<Term> {
        let is_of_numbers = looped.element.ty == Type::Number;
        let (function, source_of): (_, fn(&mut Self, &Expr) -> Exported<Term>) = match fold {
            Fold::All | Fold::Any => {
                let steps = self.steps(&looped.clauses, Self::items)?;
                let quantified = if fold == Fold::All { for_all } else { for_some };
                return Ok(quantified(&steps, self.term(&looped.element)?));
            }
            Fold::List => return self.comprehension(looped, Self::typed_value),
            Fold::Set => {
                let items = self.comprehension(looped, Self::items)?;
                return Ok(self.set_of(items, expr));
            }
            Fold::First => {
                let items = self.comprehension(looped, Self::typed_value)?;
                let first = Term::call("item", [items, Term::number(0)]);
                return Ok(Self::read(first, &expr.ty));
            }
            Fold::Sum if looped.element.ty == Type::Truth => {
                let element = looped.element.select(1, 0);
                let clauses = looped.clauses.clone();
                return self.fold(expr, fold, &Loop { clauses, element });
            }
            Fold::Sum if is_of_numbers => ("List.sum", Self::counted_items),
            Fold::Combine(Arithmetic::Xor, _) => ("xor_of", Self::counted_items),
            Fold::Combine(Arithmetic::Multiply, _) => ("product_of", Self::counted_items),
            Fold::Min if is_of_numbers => ("min_of", Self::items),
            Fold::Max if is_of_numbers => ("max_of", Self::items),
            Fold::Mex => ("mex", Self::items),
            _ => return Err(self.lacks(expr)),
        };
        let items = self.comprehension(looped, source_of)?;
        Ok(Term::call(function, [items]))
    }

    /// Why there is no theorem, if it is this expression's outermost operator.
    pub fn lacks(&self, expr: &Expr) -> String {
        format!("the export has no translation of `{}`", expr.span.text())
    }

    /// The conditions among the needs, each once.
    pub fn conditions(&mut self, needs: &[Need]) -> Exported<Vec<Term>> {
        let mut conditions: Vec<Term> = Vec::new();
        for need in needs.iter().filter(|need| need.is_stated()) {
            for condition in self.nested(|writer| writer.conditions_of(need))? {
                if conditions.iter().all(|own| own.text != condition.text) {
                    conditions.push(condition);
                }
            }
        }
        Ok(conditions)
    }

    fn conditions_of(&mut self, need: &Need) -> Exported<Vec<Term>> {
        Ok(vec![match need {
            Need::Ends(position, _) => self.about_play("Ends", position)?,
            Need::IsLegal(position) => self.about_play("Legal", position)?,
            Need::Holds(condition) => self.term(condition)?,
            Need::Round => return Ok(Vec::new()),
            Need::Under(clause, needs) => match self.step(clause, Self::items)? {
                Some(step) => for_all(&[step], Term::all_of(&self.conditions(needs)?, " ")),
                None => return self.conditions(needs),
            },
        }])
    }

    pub fn about_play(&mut self, function: &str, position: &Expr) -> Exported<Term> {
        self.asks_about_play = true;
        Ok(Term::call(function, [self.value(position)?]))
    }
}
