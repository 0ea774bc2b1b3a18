//! `any` and `all`, over numbers, over the options of an abstract game, and over the items of a list variable.
//!
//! `all` is `not any(not …)`. Over numbers, `any` is the automata's own quantifier on each side, and forgets nothing.
//!
//! **Options.** By the mex rule, every value below a game's own is some option's, and its own is none's. So a
//! condition surely holds of some option if it holds of every game of some lower value. It possibly holds only if it
//! does of some game of another value. The same goes for misère values, if there is a move.
//!
//! **Items.** Let U be the items of which a condition is not sure. If no list of items of U has this list's totals,
//! then some item is outside U, and the condition surely holds of it. It possibly holds only of an item whose removal
//! leaves the totals of some list. An exact condition on the index and the item alone is counted, as one more total.
//!
//! **Unknowns** have one true value, which meets their facts. So they are universal on the sure side, and existential
//! on the other.

use std::rc::Rc;

use super::abstractions::{AbstractGame, ListVariable, Share};
use super::condition::Condition;
use super::lowerer::Lowerer;
use super::scope::{Binder, BinderKind, KnownItem, Unknown};
use super::symbolic::Comprehension;
use crate::base::with_stack;
use crate::prove::formula::{Formula, Relation, Term, Totalling, Var};
use crate::prove::obstacle::{Attempt, Unsupported, unsupported};

/// A condition on the index and the item of a list.
struct ItemTest {
    list: Rc<ListVariable>,
    index: Var,
    item: Var,
    condition: Condition,
}

fn for_true_values(binder: &Binder, condition: Condition) -> Condition {
    let for_some = |possibly: Formula, unknown: &Unknown| {
        Formula::exists(&unknown.vars, possibly.and(&unknown.facts))
    };
    let unknowns = binder.unknowns.borrow();
    Condition {
        surely: binder.for_all_unknowns(condition.surely),
        possibly: unknowns.iter().rev().fold(condition.possibly, for_some),
    }
}

fn some_option(option: &AbstractGame, parent: &AbstractGame, condition: &Condition) -> Condition {
    let facts = option.facts();
    let of_every = |vars: &[Var]| Formula::for_all(vars, facts.implies(&condition.surely));
    let of_some_lower = |var: Var, own: Var, others: [Var; 2]| {
        Formula::exists(
            &[var],
            Term::from(var).is_below(own).and(&of_every(&others)),
        )
    };
    let by_value = of_some_lower(
        option.value,
        parent.value,
        [option.misere_value, option.mobility],
    );
    let by_misere_value = of_some_lower(
        option.misere_value,
        parent.misere_value,
        [option.value, option.mobility],
    );
    Condition {
        surely: (!parent.is_terminal()).and(&Formula::any([
            by_value,
            by_misere_value,
            of_every(&option.vars()),
        ])),
        possibly: Formula::exists(&option.vars(), condition.possibly.and(&facts)),
    }
}

impl Lowerer<'_, '_> {
    pub fn all<T>(
        &mut self,
        comprehensions: &[Comprehension<T>],
        mut test: impl FnMut(&mut Self, &T) -> Attempt<Condition>,
    ) -> Attempt<Condition> {
        Ok(self
            .any(comprehensions, |lowerer, item| {
                Ok(test(lowerer, item)?.negated())
            })?
            .negated())
    }

    pub fn any<T>(
        &mut self,
        comprehensions: &[Comprehension<T>],
        mut test: impl FnMut(&mut Self, &T) -> Attempt<Condition>,
    ) -> Attempt<Condition> {
        let mut found = Vec::new();
        // Several rules over one list may supply a move only together, so they go under one quantifier.
        let mut item_tests: Vec<ItemTest> = Vec::new();
        for Comprehension { binders, item, .. } in comprehensions {
            let mut test = |lowerer: &mut Self| test(lowerer, item);
            let filters: Vec<Condition> = binders
                .iter()
                .map_while(|binder| binder.as_filter().cloned())
                .collect();
            let (outer, inner) = binders.split_at(filters.len());
            if inner.first().and_then(|binder| binder.as_item()).is_none() {
                found.push(self.some_way_through(binders, &mut test)?);
                continue;
            }
            let mut own = self.within(outer, |lowerer| lowerer.item_test(inner, &mut test))?;
            own.condition = Condition::all(filters).and(&own.condition);
            match item_tests
                .iter_mut()
                .find(|earlier| Rc::ptr_eq(&earlier.list, &own.list))
            {
                Some(earlier) => {
                    let renamed = own.at(&earlier.index.into(), &earlier.item.into());
                    earlier.condition = Condition::any(vec![earlier.condition.clone(), renamed]);
                }
                None => item_tests.push(own),
            }
        }
        for item_test in item_tests {
            found.push(self.some_item(&item_test)?);
        }
        Ok(Condition::any(found))
    }

    fn some_way_through(
        &mut self,
        binders: &[Rc<Binder>],
        test: &mut dyn FnMut(&mut Self) -> Attempt<Condition>,
    ) -> Attempt<Condition> {
        let Some(binder) = binders.first() else {
            return test(self);
        };
        if binder.as_item().is_some() {
            let item_test = self.item_test(binders, test)?;
            return self.some_item(&item_test);
        }
        let inner = self.inside_first(binders, test)?;
        match &binder.kind {
            BinderKind::Filter(filter) => Ok(filter.and(&inner)),
            BinderKind::Number(var) => Ok(inner.map(|side| Formula::exists(&[*var], side.clone()))),
            BinderKind::Option(option) if let Some(parent) = &option.parent => {
                Ok(some_option(option, parent, &inner))
            }
            BinderKind::Root
            | BinderKind::AnyGame(_)
            | BinderKind::Option(_)
            | BinderKind::AnyList(_)
            | BinderKind::Item(_) => unsupported(Unsupported::Domain),
        }
    }

    /// The condition as a function of the first binder's own variables.
    fn inside_first(
        &mut self,
        binders: &[Rc<Binder>],
        test: &mut dyn FnMut(&mut Self) -> Attempt<Condition>,
    ) -> Attempt<Condition> {
        let (first, later) = binders.split_at(1);
        let inner = self.within(first, |lowerer| {
            with_stack(|| lowerer.some_way_through(later, test))
        })?;
        Ok(for_true_values(&first[0], inner))
    }

    fn item_test(
        &mut self,
        binders: &[Rc<Binder>],
        test: &mut dyn FnMut(&mut Self) -> Attempt<Condition>,
    ) -> Attempt<ItemTest> {
        let item = binders[0].as_item().expect("the first binder is an item");
        let condition =
            Condition::from(item.is_not_excluded()).and(&self.inside_first(binders, test)?);
        Ok(ItemTest {
            list: item.list.clone(),
            index: item.index,
            item: item.value,
            condition,
        })
    }

    fn some_item(&mut self, test: &ItemTest) -> Attempt<Condition> {
        let ItemTest {
            list,
            index,
            item,
            condition,
        } = test;
        if let Some(exact) = condition.as_exact()
            && self.workspace.is_closed(exact, &[*index, *item])?
        {
            let count = self.total_of(
                list,
                Share::new(Totalling::Sum, [*index, *item], &Term::indicator(exact)),
            )?;
            return Ok(count.at_least(1).into());
        }
        let mut known = self.scope.known_items(list, self.scope.binders.len());
        let this = KnownItem {
            list: list.clone(),
            index: (*index).into(),
            value: (*item).into(),
            is_in_list: true.into(),
        };
        let facts = this.facts(&known);

        let at_known = known.iter().map(|each| {
            each.is_in_list
                .and(&test.at(&each.index, &each.value).surely)
        });
        let unsure = Formula::all([!&condition.surely, facts.clone(), this.is_new(&known)]);
        let may_all_be_unsure = list.may_be_rest(
            &known,
            Relation::new([*index, *item], unsure),
            &condition.surely,
            true,
        );
        let surely = Formula::any(at_known).or(&!may_all_be_unsure);

        known.push(this);
        let fits = Formula::all([
            condition.possibly.clone(),
            facts,
            list.facts(&known, &condition.possibly),
        ]);
        Ok(Condition {
            surely,
            possibly: Formula::exists(&[*index, *item], fits),
        })
    }
}

impl ItemTest {
    fn at(&self, index: &Term, item: &Term) -> Condition {
        self.condition
            .map(|side| Relation::new([self.index, self.item], side.clone()).at([index, item]))
    }
}
