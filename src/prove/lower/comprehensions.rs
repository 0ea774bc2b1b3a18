//! A collection as a few comprehensions, which between them give all of its items.
//!
//! In a real case, the real ways through the binders give just the collection's members. Whether they also give each as
//! often as it comes, or in order, is the [`Fidelity`]. Joining or nesting takes the lesser of two, and a set that is
//! made from other items keeps only its members unless they are sorted first. So a caller that needs counts or order
//! must check for them, and then cannot be misled. Each call makes new variables, so a collection may be used inside a
//! loop over itself.
//!
//! Clauses are lowered from left to right, each under those before it, as the evaluator runs them. Every round is
//! lowered, even if the evaluator would stop early, which can only add gaps. `AnyGame` and `AnyList` may give more than
//! was asked for. That is safe for a lemma's variable, where it only adds cases, and `any` refuses their binders.

use std::rc::Rc;

use super::abstractions::{AbstractGame, ListKind, ListVariable};
use super::condition::Condition;
use super::lowerer::{Lowerer, TOO_MANY_CASES};
use super::scope::{Binder, BinderKind};
use super::symbolic::{
    Collection, Comprehension, Exponent, Fidelity, Frame, NO_VALUE, Progression, Symbolic,
};
use super::unknowns::divides;
use crate::base::{Metered, cost};
use crate::prove::formula::{Formula, Predicate, Relation, Term, Var};
use crate::prove::obstacle::{Attempt, Forgotten, Unsupported, unsupported};
use crate::typing::{Clause, Expr, Loop};
use crate::value::Type;

/// A constant range up to this long is taken item by item, so that its variable is a constant.
pub const LONGEST_UNROLLED: usize = 65;
const MOST_COMPREHENSIONS: usize = 5_000;

pub fn limited_to(comprehensions: Vec<Comprehension>, fidelity: Fidelity) -> Vec<Comprehension> {
    comprehensions
        .into_iter()
        .map(|each| each.limited_to(fidelity))
        .collect()
}

/// A comprehension for each case of a value.
pub fn by_cases(value: Symbolic) -> Vec<Comprehension> {
    let Symbolic::Cases(cases) = value else {
        return vec![Comprehension::single(value)];
    };
    cases
        .into_iter()
        .map(|(condition, item)| Comprehension::filtered(condition, item))
        .collect()
}

impl Lowerer<'_, '_> {
    /// Follows each comprehension with those that `inner` makes of its item.
    pub fn flat_map(
        &mut self,
        comprehensions: Vec<Comprehension>,
        mut inner: impl FnMut(&mut Self, Symbolic) -> Attempt<Vec<Comprehension>>,
    ) -> Attempt<Vec<Comprehension>> {
        let is_open = |each: &Comprehension| {
            !each.binders.iter().any(|binder| {
                binder
                    .as_filter()
                    .is_some_and(|filter| filter.as_constant() == Some(false))
            })
        };
        let mut result = Vec::new();
        for Comprehension {
            binders,
            item,
            fidelity,
        } in comprehensions.into_iter().filter(is_open)
        {
            self.workspace.meter().spend(cost::LOWER)?;
            for each in self
                .within(&binders, |lowerer| inner(lowerer, item))?
                .into_iter()
                .filter(is_open)
            {
                result.push(Comprehension {
                    binders: [&binders[..], &each.binders].concat(),
                    ..each.limited_to(fidelity)
                });
            }
            if result.len() > MOST_COMPREHENSIONS {
                return Err(TOO_MANY_CASES);
            }
        }
        Ok(result)
    }

    fn filter(
        &mut self,
        comprehensions: Vec<Comprehension>,
        mut test: impl FnMut(&mut Self, &Symbolic) -> Attempt<Condition>,
    ) -> Attempt<Vec<Comprehension>> {
        self.flat_map(comprehensions, |lowerer, item| {
            Ok(vec![Comprehension::filtered(test(lowerer, &item)?, item)])
        })
    }

    pub fn members(&mut self, collection: &Symbolic) -> Attempt<Vec<Comprehension>> {
        self.comprehensions(collection, 1, Fidelity::Members)
    }

    /// Constant ranges up to `unrolled` long give one for each number. The result may fall short of `wanted`.
    pub fn comprehensions(
        &mut self,
        value: &Symbolic,
        unrolled: usize,
        wanted: Fidelity,
    ) -> Attempt<Vec<Comprehension>> {
        if let Some(items) = value.short_items(unrolled) {
            return Ok(items.into_iter().map(Comprehension::single).collect());
        }
        let collection = match value {
            Symbolic::Collection(collection) => &**collection,
            Symbolic::AnyLength(list) => return Ok(self.items_of(list, |_| true.into())),
            Symbolic::Cases(_) => {
                return self.flat_map(by_cases(value.clone()), |lowerer, each| {
                    lowerer.comprehensions(&each, unrolled, wanted)
                });
            }
            Symbolic::Number(_)
            | Symbolic::Exponent(_)
            | Symbolic::Ones(_)
            | Symbolic::Extreme { .. }
            | Symbolic::Count(_)
            | Symbolic::Fraction(..)
            | Symbolic::Truth(_)
            | Symbolic::Text(_)
            | Symbolic::Items(_)
            | Symbolic::Position(_) => return unsupported(Unsupported::Text),
        };
        if wanted > Fidelity::Members
            && collection.is_set()
            && !matches!(collection, Collection::Range(_))
            && let Some(ascending) = self.ascending(value)?
        {
            return self.comprehensions(&ascending, unrolled, wanted);
        }
        let (found, fidelity) = match collection {
            Collection::Range(range) => (vec![self.range_comprehension(range)?], Fidelity::Counts),
            Collection::Loop {
                looped,
                frame,
                is_set,
            } => {
                let fidelity = if *is_set { Fidelity::Members } else { wanted };
                let Loop { clauses, element } = looped;
                let found =
                    self.loop_comprehensions(clauses, element, &mut frame.clone(), fidelity)?;
                (found, fidelity)
            }
            Collection::Concatenation([left, right]) => {
                let mut found = self.comprehensions(left, unrolled, wanted)?;
                found.extend(self.comprehensions(right, unrolled, wanted)?);
                (found, wanted)
            }
            Collection::Distinct(items) => (
                self.comprehensions(items, unrolled, Fidelity::Members)?,
                Fidelity::Members,
            ),
            Collection::Reordered(items) => (
                self.comprehensions(items, unrolled, wanted)?,
                Fidelity::Counts,
            ),
            Collection::Filtered {
                members,
                other,
                keeps_shared,
                item,
            } => {
                let members = self.comprehensions(members, unrolled, Fidelity::Members)?;
                let is_kept = |lowerer: &mut Self, member: &Symbolic| {
                    Ok(lowerer
                        .is_member(member, other, item)?
                        .iff(&(*keeps_shared).into()))
                };
                (self.filter(members, is_kept)?, Fidelity::Members)
            }
            Collection::Slice {
                list,
                start,
                stop,
                step,
            } => {
                let is_taken = |index: &Term| {
                    let is_early_enough = stop
                        .as_ref()
                        .map_or(true.into(), |stop| index.is_below(stop));
                    Formula::all([
                        index.at_least(start),
                        is_early_enough,
                        (index - start).remainder(*step).equals(0),
                    ])
                };
                (self.items_of(list, is_taken), Fidelity::Counts)
            }
            Collection::Tuples {
                items,
                lengths,
                ascend,
            } => (self.tuples(items, lengths, *ascend)?, Fidelity::Members),
            Collection::AnyList {
                items,
                lengths,
                ascend,
            } => (
                vec![self.any_list(items, lengths, *ascend)?],
                Fidelity::Members,
            ),
            Collection::AnyGame => (vec![self.any_game()], Fidelity::Members),
            Collection::Options(summands) => (self.options(summands)?, Fidelity::Members),
            Collection::WinningMoves(summands) => {
                let options = self.options(summands)?;
                (
                    self.filter(options, |lowerer, option| lowerer.is_p_position(option))?,
                    Fidelity::Members,
                )
            }
            Collection::Divisors(number) => {
                let is_divisor = |divisor: &Term| {
                    Ok(Condition::from(divisor.at_least(1)).and(&divides(divisor, number)))
                };
                (
                    vec![numbers_where(Var::fresh(), is_divisor)?],
                    Fidelity::Counts,
                )
            }
            Collection::ZeckendorfTerms(number) => {
                let is_term =
                    |term: &Term| Ok(Predicate::ZeckendorfTerm.of(&[term, number]).into());
                (
                    vec![numbers_where(Var::fresh(), is_term)?],
                    Fidelity::Counts,
                )
            }
        };
        Ok(limited_to(found, fidelity))
    }

    fn range_comprehension(&mut self, range: &Progression) -> Attempt<Comprehension> {
        let var = Var::fresh();
        let place = range.span.as_ref().map(|span| span.identity());
        let has_exponent = [&range.low]
            .into_iter()
            .chain(&range.high)
            .any(|end| matches!(end, Symbolic::Exponent(_)));
        if has_exponent
            || place
                .as_ref()
                .is_some_and(|place| self.workspace.exponent_ranges.contains(place))
        {
            return self.exponent_range(range, var);
        }
        self.workspace
            .range_of
            .extend(place.map(|place| (var, place)));
        let low = range.low.term()?;
        let high = range.high.as_ref().map(Symbolic::term).transpose()?;
        if let Some(indices) = high
            .as_ref()
            .and_then(|high| self.index_range(&low, high, range.step))
        {
            return Ok(indices);
        }
        // A bare variable keeps automata small, but cannot be negative.
        let item = if range.step == 1 && low.is_plainly_natural() {
            var.into()
        } else {
            low.plus_times(&var.into(), range.step)
        };
        let is_inside = item
            .at_least(&low)
            .and(&high.map_or(true.into(), |high| item.at_most(high)));
        Ok(Comprehension {
            item: Symbolic::Number(item),
            ..numbers_where(var, |_| Ok(is_inside.into()))?
        })
    }

    /// The variable is 2**(k - offset), for an offset that is no more than any k of the range.
    fn exponent_range(&mut self, range: &Progression, var: Var) -> Attempt<Comprehension> {
        let offset = match (&range.low, range.low.as_constant()) {
            (Symbolic::Exponent(low), _) => low.offset.min(0),
            (_, Some(low)) => Exponent::of_constant(low.min(0))?.offset,
            (low, _) if low.term()?.is_plainly_natural() => 0,
            _ => return unsupported(Unsupported::Exponent),
        };
        let item = Symbolic::Exponent(Exponent {
            power: var.into(),
            offset,
        });
        let whole = Progression {
            low: range.low.clone(),
            high: range.high.clone(),
            step: range.step,
            span: None,
        };
        if range.step != 1 {
            return unsupported(Unsupported::Exponent);
        }
        let is_inside = self.is_member(&item, &Collection::Range(whole).into(), &Type::Number)?;
        Ok(Comprehension {
            item,
            ..numbers_where(var, |power| {
                Ok(Condition::from(power.is_power_of_two()).and(&is_inside))
            })?
        })
    }

    fn tuples(
        &mut self,
        items: &Symbolic,
        lengths: &[usize],
        ascend: bool,
    ) -> Attempt<Vec<Comprehension>> {
        let mut all = Vec::new();
        let mut tuples = vec![Comprehension::single(Symbolic::Items(Vec::new()))];
        for length in 0..=lengths.iter().max().copied().unwrap_or(0) {
            if length > 0 {
                tuples = self.flat_map(tuples, |lowerer, prefix| {
                    lowerer.extensions(&prefix.items()?, items, ascend)
                })?;
            }
            if lengths.contains(&length) {
                all.extend_from_slice(&tuples);
            }
        }
        Ok(all)
    }

    fn extensions(
        &mut self,
        prefix: &[Symbolic],
        items: &Symbolic,
        ascend: bool,
    ) -> Attempt<Vec<Comprehension>> {
        let members = self.members(items)?;
        self.flat_map(members, |lowerer, item| {
            let is_allowed = match prefix.last() {
                Some(last) if ascend => lowerer.at_most(&item, last)?.negated(),
                _ => true.into(),
            };
            Ok(vec![Comprehension::filtered(
                is_allowed,
                Symbolic::Items([prefix, &[item]].concat()),
            )])
        })
    }

    fn any_game(&mut self) -> Comprehension {
        self.forget(Forgotten::Games);
        let game = AbstractGame::new(true, None);
        Comprehension {
            binders: vec![Binder::new(BinderKind::AnyGame(game.clone()))],
            ..Comprehension::single(game.into())
        }
    }

    fn any_list(
        &mut self,
        items: &Symbolic,
        lengths: &Symbolic,
        ascends: bool,
    ) -> Attempt<Comprehension> {
        self.forget(Forgotten::Lists);
        let item = Var::fresh();
        let length = Var::fresh();
        let holds_games = matches!(items.as_collection(), Some(Collection::AnyGame));
        let mut is_member = Formula::from(true);
        if !holds_games {
            let members = self.members(items)?;
            let has_negative = self.any(&members, |_, member| {
                Ok(member.term()?.is_negative().into())
            })?;
            if self.may_be(&has_negative.possibly)? {
                return unsupported(Unsupported::Domain);
            }
            is_member = self
                .is_member(&Symbolic::number(item), items, &Type::Number)?
                .possibly;
        }
        let kind = ListKind {
            holds_games,
            ascends,
        };
        let list = ListVariable::new(Relation::new([item], is_member), kind, length);
        // A condition may need a total that the lemma mentions only later.
        list.add_totals(&self.workspace.features.shares, Var::fresh);
        let has_length = self.is_member(&Symbolic::number(length), lengths, &Type::Number)?;
        let binders = vec![
            Binder::new(BinderKind::AnyList(list.clone())),
            Binder::filter(has_length),
        ];
        Ok(Comprehension {
            binders,
            ..Comprehension::single(list.into())
        })
    }

    pub fn loop_comprehensions(
        &mut self,
        clauses: &[Clause],
        element: &Expr,
        frame: &mut Frame,
        wanted: Fidelity,
    ) -> Attempt<Vec<Comprehension>> {
        let Some((clause, later)) = clauses.split_first() else {
            return Ok(vec![Comprehension::single(self.value(element, frame)?)]);
        };
        let rounds = match clause {
            Clause::If(condition) => vec![Comprehension::filtered(
                self.condition(condition, frame)?,
                NO_VALUE,
            )],
            Clause::Let(_, value) => vec![Comprehension::single(self.value(value, frame)?)],
            Clause::For(_, source) => {
                let domain = self.finite_domain(source, frame)?;
                self.comprehensions(&domain, LONGEST_UNROLLED, wanted)?
            }
        };
        self.flat_map(rounds, |lowerer, item| {
            let targets = clause.targets();
            let mut bind = |lowerer: &mut Self, items: Vec<Symbolic>| {
                for (target, item) in targets.iter().zip(items) {
                    frame[target.slot] = item;
                }
                lowerer.loop_comprehensions(later, element, frame, wanted)
            };
            if targets.len() < 2 {
                return bind(lowerer, vec![item]);
            }
            let tuples = by_cases(lowerer.listed(&item)?);
            lowerer.flat_map(tuples, |lowerer, tuple| match tuple.items()? {
                items if items.len() == targets.len() => bind(lowerer, items),
                _ => lowerer.gap().map(|_| Vec::new()),
            })
        })
    }
}

fn numbers_where(
    var: Var,
    condition: impl FnOnce(&Term) -> Attempt<Condition>,
) -> Attempt<Comprehension> {
    let binders: Vec<Rc<Binder>> = vec![
        Binder::new(BinderKind::Number(var)),
        Binder::filter(condition(&var.into())?),
    ];
    Ok(Comprehension {
        binders,
        item: Symbolic::number(var),
        fidelity: Fidelity::Counts,
    })
}
