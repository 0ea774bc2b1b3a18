//! Reduces the elements of a loop to one value.
//!
//! The loop is lowered in full first, so its gaps are recorded even if the result is a recipe that nobody uses. `any`,
//! `all`, `mex`, and the least or greatest number depend only on which items there are, so they may forget repeats and
//! order. A sum or an xor needs the counts. Anything else is folded item by item, and needs the order. What falls short
//! is refused, or stays a recipe.
//!
//! A number is the mex if it is surely absent and each lower one is surely present. Negative items play no part, as in
//! the evaluator. A number is the greatest if it is surely an item and surely none beats it. Either way at most the
//! true number passes, and there is a gap where none does, or where `min` or `max` may have no item. Over options or a
//! list's items, the greatest is a recipe, lowered anew for each comparison so that no variable is bound inside itself.

use super::condition::Condition;
use super::families::Subject;
use super::laws::Question;
use super::lowerer::Lowerer;
use super::positions::summands;
use super::scope::BinderKind;
use super::symbolic::{
    Collection, Comprehension, Count, Fidelity, Frame, LONGEST_CONSTANT, Summand, Symbolic,
};
use crate::prove::formula::{Formula, Relation, Term, Totalling, Var};
use crate::prove::obstacle::{Attempt, Unsupported, unsupported};
use crate::typing::{Arithmetic, Clause, CollectionOp, Expr, Fold, FractionOp, Kind, Loop, Op};
use crate::value::Type;

fn are_in_order(comprehensions: &[Comprehension]) -> bool {
    comprehensions
        .iter()
        .all(|each| each.fidelity == Fidelity::Order)
}

/// The n of `count(p == 2 for p in prime_factors(n))`.
fn counted_twos(fold: Fold, looped: &Loop) -> Option<&Expr> {
    let (Fold::Sum, [Clause::For(targets, factors)]) = (fold, &looped.clauses[..]) else {
        return None;
    };
    let number = factors.operands_of(Op::Collection(CollectionOp::PrimeFactors))?;
    let [factor] = &targets[..] else { return None };
    let tests = [factor.read().equals(2), Expr::from(2).equals(factor.read())];
    tests.contains(&looped.element).then_some(&number[0])
}

/// That a number is surely the least that is not in a set, given the condition for `var` to be in it.
pub fn is_mex(number: &Term, var: Var, is_member: &Condition) -> Formula {
    let is_left_out = !is_member.possibly.as_set_of(var).at([number]);
    is_left_out.and(&Formula::for_all(
        &[var],
        Term::from(var).is_below(number).implies(&is_member.surely),
    ))
}

impl Lowerer<'_, '_> {
    pub fn fold(
        &mut self,
        fold: Fold,
        looped: &Loop,
        ty: &Type,
        frame: &mut Frame,
    ) -> Attempt<Symbolic> {
        let wanted = if matches!(fold, Fold::Sum | Fold::Combine(..)) {
            Fidelity::Order
        } else {
            Fidelity::Members
        };
        let wanted = if matches!(fold, Fold::Min | Fold::Max) && *ty != Type::Number {
            Fidelity::Order
        } else {
            wanted
        };
        if fold == Fold::WinsBy {
            return self.wins_by(looped, frame);
        } else if let Some(number) = counted_twos(fold, looped) {
            let number = self.value(number, frame)?.term()?;
            self.gap_where(&number.at_most(0));
            return self.arithmetic(
                Arithmetic::Valuation,
                &Symbolic::Number(number),
                &Symbolic::number(2),
            );
        } else if fold == Fold::Sum && *ty == Type::Position {
            self.workspace.require_normal_endings()?;
        }
        // This records the loop's gaps, even if the result is only a recipe.
        let items = self.loop_comprehensions(&looped.clauses, &looped.element, frame, wanted)?;
        let recipe = |is_set: bool| {
            Symbolic::from(Collection::Loop {
                looped: looped.clone(),
                frame: frame.clone(),
                is_set,
            })
        };
        match fold {
            Fold::Any => self
                .any(&items, |_, item| item.condition())
                .map(Symbolic::Truth),
            Fold::All => self
                .all(&items, |_, item| item.condition())
                .map(Symbolic::Truth),
            Fold::List
                if are_in_order(&items) && items.iter().all(|each| each.binders.is_empty()) =>
            {
                Ok(Symbolic::Items(
                    items.into_iter().map(|each| each.item).collect(),
                ))
            }
            Fold::List | Fold::Set => Ok(recipe(fold == Fold::Set)),
            Fold::Mex => self
                .mex(&items, |_, item| item.term())
                .map(Symbolic::Number),
            Fold::Min | Fold::Max if *ty == Type::Number => {
                self.extreme(recipe(false), &items, fold == Fold::Max)
            }
            Fold::Min | Fold::Max if *ty == Type::Fraction => {
                self.extreme_in_order(items, fold == Fold::Max)
            }
            Fold::Min | Fold::Max => unsupported(Unsupported::VariableOrder),
            Fold::First | Fold::WinsBy => unsupported(Unsupported::Function),
            Fold::Sum if *ty == Type::Position && are_in_order(&items) => {
                self.sum_of_positions(items)
            }
            Fold::Sum if *ty == Type::Position => {
                Ok(Summand::Several(Box::new(recipe(false))).into())
            }
            Fold::Sum if *ty == Type::Fraction => self.accumulate(
                items,
                Symbolic::Fraction(0.into(), 1),
                |lowerer, sum, item| {
                    lowerer.fraction(FractionOp::Exact(Arithmetic::Add), &[sum, item])
                },
            ),
            Fold::Sum if looped.element.ty == Type::Truth => {
                let total = self.total(&items, Totalling::Sum, Self::summand);
                Count::of_truths(looped, frame).unless_added_up(total.map(Symbolic::Number))
            }
            Fold::Sum => self
                .total(&items, Totalling::Sum, Self::summand)
                .map(Symbolic::Number),
            Fold::Combine(Arithmetic::Xor, _) => self
                .total(&items, Totalling::Xor, Self::natural)
                .map(Symbolic::Number),
            Fold::Combine(operator, start) => self.accumulate(
                items,
                Symbolic::number(i128::from(start)),
                |lowerer, so_far, item| lowerer.arithmetic(operator, &so_far, &item),
            ),
        }
    }

    /// It is known only by a law, which also shows that the strategy is defined wherever it is asked.
    fn wins_by(&mut self, looped: &Loop, frame: &mut Frame) -> Attempt<Symbolic> {
        let ([Clause::Let(_, start)], Kind::Call(strategy, _)) =
            (&looped.clauses[..], &looped.element.kind)
        else {
            return unsupported(Unsupported::Function);
        };
        let start = self.value(start, frame)?;
        self.for_each_case(vec![start], &mut |lowerer, start| {
            let sum @ [Summand::Made(..)] = summands(&start[0])? else {
                return unsupported(Unsupported::GameStructure);
            };
            let target = lowerer.family_of(sum)?;
            let subject = Subject::Strategy(*strategy, target.family);
            let wins = lowerer.ask(subject, Question::NORMAL_VALUE.outcome(), &target.arguments)?;
            Ok(Symbolic::truth(wins.equals(1)))
        })
    }

    /// A truth counts as 1 or 0.
    fn summand(&mut self, item: &Symbolic) -> Attempt<Term> {
        if let Symbolic::Truth(holds) = item {
            Ok(Term::indicator(&self.exactly(holds)))
        } else {
            item.term()
        }
    }

    fn natural(&mut self, item: &Symbolic) -> Attempt<Term> {
        item.term().inspect(|number| self.must_be_natural(number))
    }

    pub fn accumulate(
        &mut self,
        items: Vec<Comprehension>,
        start: Symbolic,
        step: impl Fn(&mut Self, Symbolic, Symbolic) -> Attempt<Symbolic>,
    ) -> Attempt<Symbolic> {
        if !are_in_order(&items) {
            return unsupported(Unsupported::VariableCount);
        }
        items
            .into_iter()
            .try_fold(start, |so_far, Comprehension { binders, item, .. }| {
                let mut step = |lowerer: &mut Self, both: Vec<Symbolic>| {
                    step(lowerer, both[0].clone(), both[1].clone())
                };
                let next = self.within(&binders, |lowerer| {
                    lowerer.for_each_case(vec![so_far.clone(), item], &mut step)
                })?;
                let is_taken = self.passes(&binders)?;
                if is_taken.as_constant() == Some(true) {
                    Ok(next)
                } else {
                    self.merge(&is_taken.into(), next, so_far)
                }
            })
    }

    /// A sum of nothing is `game([])`, which stays a summand in any larger sum.
    fn sum_of_positions(&mut self, items: Vec<Comprehension>) -> Attempt<Symbolic> {
        let summands = self.accumulate(items, Symbolic::Position(Vec::new()), |_, sum, next| {
            Self::add(&sum, &next)
        })?;
        self.for_each_case(vec![summands], &mut |_, mut sum| {
            let is_empty = matches!(&sum[0], Symbolic::Position(none) if none.is_empty());
            let empty_game = Summand::Listed(Box::new(Symbolic::Items(Vec::new())));
            Ok(if is_empty {
                empty_game.into()
            } else {
                sum.remove(0)
            })
        })
    }

    /// There is a gap where the items are known too vaguely to fix it.
    pub fn mex(
        &mut self,
        items: &[Comprehension],
        mut number: impl FnMut(&mut Self, &Symbolic) -> Attempt<Term>,
    ) -> Attempt<Term> {
        let var = Var::fresh();
        let is_member = self.any(items, |lowerer, item| {
            Ok(number(lowerer, item)?.equals(var).into())
        })?;
        let mex = Term::such_that(|mex| is_mex(mex, var, &is_member));
        if is_member.as_exact().is_none() {
            self.gap_where(&!mex.has_value());
        }
        Ok(mex)
    }

    /// `items` are the members of the collection.
    pub fn extreme(
        &mut self,
        collection: Symbolic,
        items: &[Comprehension],
        is_greatest: bool,
    ) -> Attempt<Symbolic> {
        let has_items = self.any(items, |_, _| Ok(true.into()))?;
        self.gap_where(&!&has_items.surely);
        let mut binders = items.iter().flat_map(|each| &each.binders);
        if binders.any(|binder| matches!(binder.kind, BinderKind::Item(_) | BinderKind::Option(_)))
            || items
                .iter()
                .any(|each| matches!(each.item, Symbolic::Exponent(_) | Symbolic::Ones(_)))
        {
            return Ok(Symbolic::Extreme {
                collection: Box::new(collection),
                is_greatest,
            });
        }
        let size = Var::fresh();
        let mut is_best = |value: Term| {
            let is_item = self.any(items, |_, item| Ok(item.term()?.equals(&value).into()))?;
            let beats = |item: Term| {
                if is_greatest {
                    value.is_below(item)
                } else {
                    item.is_below(&value)
                }
            };
            let is_beaten = self.any(items, |_, item| Ok(beats(item.term()?).into()))?;
            Attempt::Ok(Relation::new(
                [size],
                is_item.and(&is_beaten.negated()).surely,
            ))
        };
        let positive = is_best(size.into())?;
        let negative = is_best(-&Term::from(size))?;
        let is_negative = Formula::for_some(|size| negative.at([size]).and(&size.at_least(1)));
        let is_negative = if self.may_be(&is_negative)? {
            is_negative
        } else {
            false.into()
        };
        let best = Term::signed(&is_negative, |value| {
            positive.at([value]).or(&negative.at([-value]))
        });
        self.gap_where(&!best.has_value());
        Ok(Symbolic::Number(best))
    }

    fn extreme_in_order(
        &mut self,
        items: Vec<Comprehension>,
        is_greatest: bool,
    ) -> Attempt<Symbolic> {
        let first = match items.first() {
            None => return self.gap(),
            Some(first) if first.binders.is_empty() => first.item.clone(),
            Some(_) => return unsupported(Unsupported::VariableCount),
        };
        self.accumulate(items, first, |lowerer, best, item| {
            let keeps = if is_greatest {
                lowerer.at_most(&item, &best)?
            } else {
                lowerer.at_most(&best, &item)?
            };
            lowerer.merge(&keeps, best, item)
        })
    }

    /// A set of a few natural numbers as a list, with a case for each size. `None` if it is no such set.
    pub fn ascending(&mut self, set: &Symbolic) -> Attempt<Option<Symbolic>> {
        const LARGEST_SIZE: usize = 8;
        let members = self.members(set)?;
        if !members
            .iter()
            .all(|member| matches!(member.item, Symbolic::Number(_)))
        {
            return Ok(None);
        }
        let var = Var::fresh();
        let is_member = self.any(&members, |_, member| Ok(member.term()?.equals(var).into()))?;
        let has_negative = self.any(&members, |_, member| {
            Ok(member.term()?.is_negative().into())
        })?;
        let Some(mut later) = is_member.as_exact().cloned() else {
            return Ok(None);
        };
        self.gap_where(&has_negative.possibly);
        let mut items = Vec::new();
        let mut cases = Vec::new();
        let mut has_so_many = Formula::from(true);
        while items.len() <= LARGEST_SIZE {
            let has_more = Formula::exists(&[var], later.clone());
            cases.push((has_so_many.and(&!&has_more), Symbolic::Items(items.clone())));
            if !self.may_be(&has_more)? {
                return self.cases(cases).map(Some);
            }
            let next = Term::least_in(&later.as_set_of(var));
            later = later.and(&next.is_below(var));
            items.push(Symbolic::Number(next));
            has_so_many = has_more;
        }
        Ok(None)
    }

    /// A collection as its items in order, or as a list of any length.
    pub fn listed(&mut self, value: &Symbolic) -> Attempt<Symbolic> {
        self.for_each_case(vec![value.clone()], &mut |lowerer, value| {
            let value = &value[0];
            if value.as_collection().is_none() {
                return Ok(value.clone());
            } else if let Ok(items) = value.items() {
                return Ok(Symbolic::Items(items));
            } else if value.range_ends().is_some() {
                return lowerer
                    .ascending(value)?
                    .map_or(unsupported(Unsupported::VariableOrder), Ok);
            } else if let Some(replaced) = lowerer.spliced(value)? {
                return Ok(replaced);
            }
            let items = lowerer.comprehensions(value, LONGEST_CONSTANT, Fidelity::Order)?;
            if items
                .iter()
                .flat_map(|each| &each.binders)
                .any(|binder| binder.as_item().is_some())
            {
                return unsupported(Unsupported::ListOrder);
            }
            if !are_in_order(&items) {
                return unsupported(Unsupported::VariableOrder);
            }
            let append = |_: &mut Self, list: Symbolic, item: Symbolic| {
                Ok(Symbolic::Items([list.items()?, vec![item]].concat()))
            };
            lowerer.accumulate(items, Symbolic::Items(Vec::new()), append)
        })
    }
}
