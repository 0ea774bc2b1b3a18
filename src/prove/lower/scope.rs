//! The variables and conditions under which an expression is reached.
//!
//! When the evaluator reaches an expression, give each variable and each unknown its true value. Then the `path` holds:
//! a filter adds only what is possibly true, and every other binder adds only facts that real games, items and unknowns
//! meet. The facts about totals hold too, since taking the named items out of a real list, each index once, leaves real
//! items with the totals that remain.
//!
//! So `reached`, which asks only for some values of the inner variables, holds in every real case that gets there. It
//! may hold in others. That is the safe side for its uses: to record a gap or a failure, and to show that something
//! cannot happen. It does not show that anything does happen.

use std::cell::RefCell;
use std::rc::Rc;

use super::abstractions::{AbstractGame, ListVariable};
use super::condition::Condition;
use super::families::Subject;
use super::laws::Question;
use crate::prove::formula::FormulaKind;
use crate::prove::formula::{Formula, ListTotals, Relation, Term, TotalAt, Var};

/// One step of a comprehension, or of a lemma's `for`.
pub struct Binder {
    pub kind: BinderKind,
    /// The unknowns that depend on this binder's variables, and on no later one's.
    pub unknowns: RefCell<Vec<Unknown>>,
}

pub enum BinderKind {
    /// The outermost, which holds the unknowns that depend on nothing.
    Root,
    Filter(Condition),
    /// Every natural number.
    Number(Var),
    AnyGame(Rc<AbstractGame>),
    /// Every option of the game's parent.
    Option(Rc<AbstractGame>),
    AnyList(Rc<ListVariable>),
    Item(ListItem),
}

/// Every item of a list variable, but those at some indices.
pub struct ListItem {
    pub list: Rc<ListVariable>,
    pub index: Var,
    pub value: Var,
    /// The item, if the list holds games.
    pub game: Option<Rc<AbstractGame>>,
    pub excluded: Vec<Term>,
}

/// Numbers that have one true value, of which only some facts are known. The facts can always be met.
#[derive(Clone)]
pub struct Unknown {
    pub vars: Vec<Var>,
    pub facts: Formula,
    pub meaning: Meaning,
}

#[derive(Clone)]
pub enum Meaning {
    Item(KnownItem),
    /// Of a dividend by a divisor, or 0 if the divisor is not positive.
    Remainder([Term; 2]),
    /// Of two natural numbers, and of a natural number by a positive one. Of any others they mean nothing.
    Product([Term; 2]),
    Quotient([Term; 2]),
    Answer(Answer),
    Other,
}

impl Meaning {
    pub fn operands(&self) -> Option<&[Term; 2]> {
        match self {
            Meaning::Remainder(operands)
            | Meaning::Product(operands)
            | Meaning::Quotient(operands) => Some(operands),
            Meaning::Item(_) | Meaning::Answer(_) | Meaning::Other => None,
        }
    }
}

/// A result that the laws do not fix.
#[derive(Clone)]
pub struct Answer {
    pub subject: Subject,
    pub question: Question,
    pub arguments: Vec<Term>,
}

/// An index and the item there. If the index is outside the list, the item means nothing.
#[derive(Clone)]
pub struct KnownItem {
    pub list: Rc<ListVariable>,
    pub index: Term,
    pub value: Term,
    pub is_in_list: Formula,
}

#[derive(Clone)]
pub struct LoweringScope {
    pub binders: Vec<Rc<Binder>>,
    /// The binders that make up a case. Their variables stay free, and the later ones are quantified.
    pub case_depth: usize,
}

impl Binder {
    pub fn new(kind: BinderKind) -> Rc<Binder> {
        Rc::new(Binder {
            kind,
            unknowns: RefCell::default(),
        })
    }

    pub fn filter(condition: impl Into<Condition>) -> Rc<Binder> {
        Binder::new(BinderKind::Filter(condition.into()))
    }

    pub fn as_filter(&self) -> Option<&Condition> {
        if let BinderKind::Filter(condition) = &self.kind {
            Some(condition)
        } else {
            None
        }
    }

    pub fn as_item(&self) -> Option<&ListItem> {
        if let BinderKind::Item(item) = &self.kind {
            Some(item)
        } else {
            None
        }
    }

    /// Whether every value of its variables is that of something real.
    fn is_exact(&self) -> bool {
        match self.kind {
            BinderKind::Root | BinderKind::Filter(_) | BinderKind::Number(_) => true,
            BinderKind::AnyGame(_)
            | BinderKind::Option(_)
            | BinderKind::AnyList(_)
            | BinderKind::Item(_) => false,
        }
    }

    /// A formula that holds whatever the true values of this binder's unknowns are.
    pub fn for_all_unknowns(&self, formula: Formula) -> Formula {
        let whatever = |formula: Formula, unknown: &Unknown| {
            Formula::for_all(&unknown.vars, unknown.facts.implies(&formula))
        };
        self.unknowns.borrow().iter().rev().fold(formula, whatever)
    }

    pub fn vars(&self) -> Vec<Var> {
        let mut vars = match &self.kind {
            BinderKind::Root | BinderKind::Filter(_) => Vec::new(),
            BinderKind::Number(var) => vec![*var],
            BinderKind::AnyGame(game) | BinderKind::Option(game) => game.vars().to_vec(),
            BinderKind::AnyList(list) => list.totals.borrow().iter().map(|total| total.0).collect(),
            BinderKind::Item(item) => vec![item.index, item.value],
        };
        vars.extend(
            self.unknowns
                .borrow()
                .iter()
                .flat_map(|unknown| &unknown.vars),
        );
        vars
    }
}

impl ListItem {
    pub fn as_known(&self) -> KnownItem {
        KnownItem {
            list: self.list.clone(),
            index: self.index.into(),
            value: self.value.into(),
            is_in_list: true.into(),
        }
    }

    pub fn is_not_excluded(&self) -> Formula {
        Formula::all(
            self.excluded
                .iter()
                .map(|excluded| !excluded.equals(self.index)),
        )
    }
}

impl KnownItem {
    /// What is true of an item that is in the list, given the others that are known.
    pub fn facts(&self, others: &[KnownItem]) -> Formula {
        let agrees = |other: &KnownItem| {
            other
                .index
                .equals(&self.index)
                .implies(&other.value.equals(&self.value))
        };
        let own = [
            self.index.is_below(self.list.length),
            self.list.members.at([&self.value]),
        ];
        Formula::all(own.into_iter().chain(others.iter().map(agrees)))
    }

    /// Whether it is in the list, and at none of the earlier ones' indices.
    pub fn is_new(&self, earlier: &[KnownItem]) -> Formula {
        self.is_in_list.and(&Formula::all(
            earlier.iter().map(|other| !other.index.equals(&self.index)),
        ))
    }
}

impl ListVariable {
    /// False only if no list of these `members` has the totals that are left once the `known` items are taken out.
    pub fn may_be_rest(
        &self,
        known: &[KnownItem],
        members: Relation,
        focus: &Formula,
        wants_all: bool,
    ) -> Formula {
        let mut totals = Vec::new();
        for (var, share) in self.totals.borrow().iter() {
            let mut value = Term::from(*var);
            for (place, item) in known.iter().enumerate() {
                let taken = Term::choose(
                    &item.is_new(&known[..place]),
                    &share.of(&item.index, &item.value),
                    &0.into(),
                );
                value = share.totalling.without(&value, &taken);
            }
            let is_wanted = wants_all && *var != self.length;
            totals.push(TotalAt {
                totalling: share.totalling,
                share: share.relation.clone(),
                value,
                var: *var,
                is_wanted,
            });
        }
        FormulaKind::MayBeTotals(ListTotals {
            members,
            totals,
            focus: focus.clone(),
        })
        .into()
    }

    /// What is true of the list's totals, given some of its items.
    pub fn facts(&self, known: &[KnownItem], focus: &Formula) -> Formula {
        let (index, item) = (Var::fresh(), Var::fresh());
        self.may_be_rest(
            known,
            Relation::new([index, item], self.members.at([item])),
            focus,
            false,
        )
    }
}

impl LoweringScope {
    pub fn new() -> LoweringScope {
        LoweringScope {
            binders: vec![Binder::new(BinderKind::Root)],
            case_depth: 1,
        }
    }

    pub fn unknowns(&self) -> Vec<Unknown> {
        self.unknowns_within(self.binders.len())
    }

    /// Those of the first `depth` binders.
    pub fn unknowns_within(&self, depth: usize) -> Vec<Unknown> {
        self.binders[..depth]
            .iter()
            .flat_map(|binder| binder.unknowns.borrow().clone())
            .collect()
    }

    pub fn lists(&self) -> Vec<Rc<ListVariable>> {
        let list = |binder: &Rc<Binder>| {
            if let BinderKind::AnyList(list) = &binder.kind {
                Some(list.clone())
            } else {
                None
            }
        };
        self.binders.iter().filter_map(list).collect()
    }

    pub fn has_list_or_game(&self) -> bool {
        self.binders.iter().any(|binder| !binder.is_exact())
    }

    pub fn has_bound(&self, binder: &Rc<Binder>) -> bool {
        binder.as_filter().is_none() && self.binders.iter().any(|own| Rc::ptr_eq(own, binder))
    }

    /// The variables that are numbers of a real case, as no unknown, total or value of a game is.
    pub fn numbers(&self) -> Vec<Var> {
        let number = |binder: &Rc<Binder>| {
            let BinderKind::Number(var) = binder.kind else {
                return None;
            };
            Some(var)
        };
        self.binders.iter().filter_map(number).collect()
    }

    pub fn case_vars(&self) -> Vec<Var> {
        self.binders[..self.case_depth]
            .iter()
            .flat_map(|binder| binder.vars())
            .collect()
    }

    /// The items of a list that the first `depth` binders name.
    pub fn known_items(&self, list: &Rc<ListVariable>, depth: usize) -> Vec<KnownItem> {
        let mut known = Vec::new();
        for binder in &self.binders[..depth] {
            known.extend(binder.as_item().map(ListItem::as_known));
            for unknown in binder.unknowns.borrow().iter() {
                if let Meaning::Item(item) = &unknown.meaning {
                    known.push(item.clone());
                }
            }
        }
        known.retain(|item| Rc::ptr_eq(&item.list, list));
        known
    }

    /// The place of the last binder that binds one of the variables.
    pub fn home_of(&self, vars: &[Var]) -> usize {
        self.binders
            .iter()
            .rposition(|binder| binder.vars().iter().any(|var| vars.contains(var)))
            .unwrap_or(0)
    }

    pub fn innermost_variable(&self) -> usize {
        self.binders
            .iter()
            .rposition(|binder| binder.as_filter().is_none())
            .unwrap_or(0)
    }

    /// What holds wherever the current expression is reached, innermost first.
    pub fn path(&self) -> Formula {
        let mut conditions = Vec::new();
        for (depth, binder) in self.binders.iter().enumerate() {
            conditions.push(match &binder.kind {
                BinderKind::Root | BinderKind::Number(_) | BinderKind::AnyList(_) => true.into(),
                BinderKind::Filter(condition) => condition.possibly.clone(),
                BinderKind::AnyGame(game) | BinderKind::Option(game) => game.facts(),
                BinderKind::Item(item) => item
                    .as_known()
                    .facts(&self.known_items(&item.list, depth))
                    .and(&item.is_not_excluded()),
            });
            conditions.extend(
                binder
                    .unknowns
                    .borrow()
                    .iter()
                    .map(|unknown| unknown.facts.clone()),
            );
        }
        Formula::all(conditions.into_iter().rev())
    }

    /// The cases in which the current expression may be reached with the condition true.
    pub fn reached(&self, condition: &Formula) -> Formula {
        if condition.as_constant() == Some(false) {
            return false.into();
        }
        let on_path = condition.and(&self.path());
        let list_facts = self
            .lists()
            .into_iter()
            .map(|list| list.facts(&self.known_items(&list, self.binders.len()), &on_path));
        let inner: Vec<Var> = self.binders[self.case_depth..]
            .iter()
            .flat_map(|binder| binder.vars())
            .collect();
        Formula::exists(&inner, on_path.and(&Formula::all(list_facts)))
    }

    /// The real cases that surely get here with the condition true. Its only variables are the scope's `numbers`.
    pub fn surely_reached(&self, condition: &Formula) -> Formula {
        if self.has_list_or_game() {
            return false.into();
        }
        let mut sure = condition.clone();
        for binder in self.binders.iter().rev() {
            if let Some(filter) = binder.as_filter() {
                sure = filter.surely.and(&sure);
            }
            sure = binder.for_all_unknowns(sure);
        }
        sure
    }

    /// Quantifies away every variable of a case but the `kept` ones.
    pub fn projected(&self, cases: Formula, kept: &[Var]) -> Formula {
        let others: Vec<Var> = self
            .case_vars()
            .into_iter()
            .filter(|var| !kept.contains(var))
            .collect();
        Formula::exists(&others, cases)
    }
}
