//! Lists of any length: their items, their indices and their totals.
//!
//! A list variable is known by its totals, and by the items that have been named. `xs[i]` is an unknown, which is one
//! of the list's possible items and agrees with any other named at the same index. The real item meets those facts.
//! Outside the list there is a gap, and a negative index is a gap too unless it is a constant. A range inside a list's
//! indices is a loop over its items, since each index has just one.
//!
//! A sum or an xor over the items is a new total, which is given its true value in each real case. That needs the share
//! to depend only on the index, the item and the case: one that depends on an inner variable is refused. Shares are
//! natural, so a signed sum is the difference of two. A replaced item's share is taken out once, however often its
//! index was replaced. If a list's order is forgotten, its share must not depend on the index.

use std::rc::Rc;

use super::abstractions::{AbstractGame, ListVariable, Sequence, Share};
use super::condition::Condition;
use super::lowerer::Lowerer;
use super::scope::{Binder, BinderKind, KnownItem, ListItem, Meaning, Unknown};
use super::symbolic::{Comprehension, Fidelity, Symbolic};

use crate::prove::formula::{Formula, Term, Totalling, Var};
use crate::prove::obstacle::{Attempt, Unsupported, unsupported};

fn item_binder(list: &Rc<ListVariable>, excluded: Vec<Term>) -> (Rc<Binder>, Var, Symbolic) {
    let index = Var::fresh();
    let game = list.kind.holds_games.then(|| AbstractGame::new(true, None));
    let value = game.as_ref().map_or_else(Var::fresh, |game| game.value);
    let binder = Binder::new(BinderKind::Item(ListItem {
        list: list.clone(),
        index,
        value,
        game: game.clone(),
        excluded,
    }));
    let Some(game) = game else {
        return (binder, index, Symbolic::number(value));
    };
    // A game that has a move meets these facts whatever its value, so they can always be met.
    let others = Unknown {
        vars: vec![game.misere_value, game.mobility],
        facts: game.facts(),
        meaning: Meaning::Other,
    };
    binder.unknowns.borrow_mut().push(others);
    (binder, index, game.into())
}

/// A comprehension for each part of a sequence, with the index of its item. `excluded` indices are left out.
fn entries(sequence: &Sequence, excluded: &[Term]) -> Vec<(Comprehension, Term)> {
    let single = |index: &Term, item: &Term| {
        let is_kept = Formula::all(excluded.iter().map(|other| !other.equals(index)));
        (
            Comprehension::filtered(is_kept, Symbolic::number(item)),
            index.clone(),
        )
    };
    match sequence {
        Sequence::Variable(list) => {
            let (binder, index, item) = item_binder(list, excluded.to_vec());
            vec![(
                Comprehension {
                    binders: vec![binder],
                    item,
                    fidelity: Fidelity::Counts,
                },
                index.into(),
            )]
        }
        Sequence::Single(item) => vec![single(&0.into(), item)],
        Sequence::Replaced { base, index, item } => [
            entries(base, &[excluded, std::slice::from_ref(index)].concat()),
            vec![single(index, item)],
        ]
        .concat(),
        Sequence::Joined([left, right]) => {
            let shift = left.length();
            let in_right: Vec<Term> = excluded.iter().map(|index| index - &shift).collect();
            let shifted = entries(right, &in_right)
                .into_iter()
                .map(|(entry, index)| (entry, &index + &shift));
            entries(left, excluded).into_iter().chain(shifted).collect()
        }
    }
}

impl Lowerer<'_, '_> {
    /// The items whose indices pass a test.
    pub fn items_of(
        &mut self,
        list: &Sequence,
        is_taken: impl Fn(&Term) -> Formula,
    ) -> Vec<Comprehension> {
        let filtered = |(mut entry, index): (Comprehension, Term)| {
            entry.binders.push(Binder::filter(is_taken(&index)));
            entry.limited_to(Fidelity::Counts)
        };
        entries(list, &[]).into_iter().map(filtered).collect()
    }

    /// A range that lies within the indices of a list variable, as a loop over its items.
    pub fn index_range(&self, low: &Term, high: &Term, step: i128) -> Option<Comprehension> {
        let short_by = |list: &Rc<ListVariable>| {
            (&Term::from(list.length) - high)
                .as_constant()
                .filter(|&short| short >= 1)
        };
        let list = self
            .scope
            .lists()
            .into_iter()
            .find(|list| short_by(list).is_some() && low.is_plainly_natural())?;
        let (binder, index, _) = item_binder(&list, Vec::new());
        let index = Term::from(index);
        let is_low_enough = if short_by(&list) == Some(1) {
            true.into()
        } else {
            index.at_most(high)
        };
        let is_inside = Formula::all([
            index.at_least(low),
            is_low_enough,
            (&index - low).remainder(step).equals(0),
        ]);
        Some(Comprehension {
            binders: vec![binder, Binder::filter(is_inside)],
            item: Symbolic::Number(index),
            fidelity: Fidelity::Counts,
        })
    }

    /// An index as a place from 0. Only a constant may count from the end.
    pub fn place_in(&mut self, list: &Sequence, index: &Term) -> Term {
        let place = if index.as_constant().is_some_and(|index| index < 0) {
            index + list.length()
        } else {
            index.clone()
        };
        self.gap_where(&place.is_negative().or(&place.at_least(list.length())));
        place
    }

    /// The item at a place. Outside the list, it means nothing.
    pub fn item_at(&mut self, sequence: &Sequence, place: &Term) -> Attempt<Symbolic> {
        let (condition, then, otherwise) = match sequence {
            Sequence::Variable(list) => return self.item_of_variable(list, place),
            Sequence::Single(item) => return Ok(Symbolic::number(item)),
            Sequence::Replaced { base, index, item } => (
                place.equals(index),
                Symbolic::number(item),
                self.item_at(base, place)?,
            ),
            Sequence::Joined([left, right]) => (
                place.is_below(left.length()),
                self.item_at(left, place)?,
                self.item_at(right, &(place - left.length()))?,
            ),
        };
        self.merge(&condition.into(), then, otherwise)
    }

    fn item_of_variable(&mut self, list: &Rc<ListVariable>, place: &Term) -> Attempt<Symbolic> {
        if list.kind.holds_games {
            let mut items = self
                .scope
                .binders
                .iter()
                .filter_map(|binder| binder.as_item());
            let bound =
                items.find(|item| Rc::ptr_eq(&item.list, list) && *place == item.index.into());
            return bound
                .and_then(|item| item.game.clone())
                .map_or(unsupported(Unsupported::ListOrder), |game| Ok(game.into()));
        }
        let known = self.scope.known_items(list, self.scope.binders.len());
        if let Some(known) = known.into_iter().find(|known| known.index == *place) {
            return Ok(Symbolic::Number(known.value));
        }
        let home = self.home_of(&[place.clone(), list.length.into()])?;
        let value = Var::fresh();
        let item = KnownItem {
            list: list.clone(),
            index: place.clone(),
            value: value.into(),
            is_in_list: list.has_index(place),
        };
        let facts = item
            .is_in_list
            .implies(&item.facts(&self.scope.known_items(list, home + 1)));
        self.add_unknown(home, vec![value], &facts, Meaning::Item(item));
        Ok(Symbolic::number(value))
    }

    /// The variable for one total of a list variable. The share may depend on the case, but on no inner variable.
    pub fn total_of(&mut self, list: &ListVariable, share: Share) -> Attempt<Term> {
        let allowed = [self.scope.case_vars(), share.relation.formals.clone()].concat();
        if !self.workspace.is_closed(&share.relation.body, &allowed)? {
            // A value that has no law yet is an unknown of each item. With the law, the share may be plain.
            if self.findings.wanted.is_empty() {
                return unsupported(Unsupported::InnerTotal);
            }
            return self.gap()?.term();
        }
        if self
            .workspace
            .are_equal_shares(&share, &Share::of_items(share.totalling, |_| 0.into()))?
        {
            return Ok(0.into());
        }
        let totals = list.totals.borrow().clone();
        for (var, known) in totals {
            if self.workspace.are_equal_shares(&share, &known)? {
                return Ok(var.into());
            }
        }
        let var = Var::fresh();
        list.totals.borrow_mut().push((var, share));
        Ok(var.into())
    }

    /// A share's total over a whole sequence.
    pub fn total_over(&mut self, sequence: &Sequence, share: &Share) -> Attempt<Term> {
        let with_share = |(entry, index): (Comprehension, Term)| {
            Ok(Comprehension {
                item: Symbolic::Number(share.of(&index, &entry.item.term()?)),
                ..entry
            })
        };
        let shares: Vec<Comprehension> = entries(sequence, &[])
            .into_iter()
            .map(with_share)
            .collect::<Attempt<_>>()?;
        self.total(&shares, share.totalling, |_, share| share.term())
    }

    /// A share's total over a list that is drawn from list variables, and whose order is not known.
    pub fn total_in_any_order(&mut self, list: &Symbolic, share: &Share) -> Attempt<Term> {
        let item_and_share = &share.relation.formals[1..];
        if !self
            .workspace
            .is_closed(&share.relation.body, item_and_share)?
        {
            return unsupported(Unsupported::ListOrder);
        }
        let items = self.comprehensions(list, 1, Fidelity::Counts)?;
        self.total(&items, share.totalling, |_, item| {
            Ok(share.of(&0.into(), &item.term()?))
        })
    }

    /// The sum or the xor of a number for each item. It is natural, if it is to go into an xor.
    pub fn total(
        &mut self,
        comprehensions: &[Comprehension],
        totalling: Totalling,
        mut number: impl FnMut(&mut Self, &Symbolic) -> Attempt<Term>,
    ) -> Attempt<Term> {
        let mut total = Term::default();
        for Comprehension {
            binders,
            item,
            fidelity,
        } in comprehensions
        {
            let filter_count = binders
                .iter()
                .take_while(|binder| binder.as_filter().is_some())
                .count();
            let (outer, inner) = binders.split_at(filter_count);
            if *fidelity < Fidelity::Counts {
                return unsupported(Unsupported::VariableCount);
            }
            let part = self.within(outer, |lowerer| match inner.first() {
                None => number(lowerer, item),
                Some(_) => {
                    lowerer.total_of_items(inner, totalling, |lowerer| number(lowerer, item))
                }
            })?;
            let is_taken = self.passes(outer)?;
            total = Term::choose(&is_taken, &totalling.with(&total, &part), &total);
        }
        Ok(total)
    }

    /// Where a run of filters lets an item through.
    pub fn passes(&mut self, filters: &[Rc<Binder>]) -> Attempt<Formula> {
        let conditions: Option<Vec<Condition>> = filters
            .iter()
            .map(|binder| binder.as_filter().cloned())
            .collect();
        conditions.map_or(unsupported(Unsupported::VariableCount), |conditions| {
            Ok(self.exactly(&Condition::all(conditions)))
        })
    }

    /// `binders` are one loop over a list variable, and then filters.
    fn total_of_items(
        &mut self,
        binders: &[Rc<Binder>],
        totalling: Totalling,
        number: impl FnOnce(&mut Self) -> Attempt<Term>,
    ) -> Attempt<Term> {
        let Some(item) = binders[0].as_item() else {
            return unsupported(Unsupported::VariableCount);
        };
        let is_taken = self.within(&binders[..1], |lowerer| lowerer.passes(&binders[1..]))?;
        let share = Term::choose(&is_taken, &self.within(binders, number)?, &0.into());
        let mut total_of = |share: &Term| {
            self.total_without_excluded(
                item,
                Share::new(totalling, [item.index, item.value], share),
            )
        };
        if share.is_plainly_natural() || totalling == Totalling::Xor {
            return total_of(&share);
        }
        // A share that is negative counts as 0, so these are the positive part and the negative part.
        Ok(&total_of(&share)? - total_of(&-&share)?)
    }

    fn total_without_excluded(&mut self, item: &ListItem, share: Share) -> Attempt<Term> {
        let mut total = self.total_of(&item.list, share.clone())?;
        let mut taken_out: Vec<KnownItem> = Vec::new();
        for index in &item.excluded {
            let value = self.item_of_variable(&item.list, index)?.term()?;
            let known = KnownItem {
                list: item.list.clone(),
                index: index.clone(),
                value,
                is_in_list: item.list.has_index(index),
            };
            let is_new = if taken_out.is_empty() && !self.may_be(&!&known.is_in_list)? {
                true.into()
            } else {
                known.is_new(&taken_out)
            };
            total = share.totalling.without(
                &total,
                &Term::choose(&is_new, &share.of(index, &known.value), &0.into()),
            );
            taken_out.push(known);
        }
        Ok(total)
    }
}
