//! Order, equality and membership.
//!
//! Numbers and fractions are compared exactly. Sets are equal if each lies in the other, and lists if they agree in
//! length and at each place. A greatest item is at most b if all items are, and at least b if some item is. Both need
//! there to be an item, and there is a gap where there may be none.
//!
//! Two comparisons are only bounded. An exponent k is surely at most a variable b if 2**k - 1 <= b, since k < 2**k, and
//! possibly so only if 0 <= b. Positions are the same if their summands are, in order. An abstract game is surely the
//! same only as itself, and possibly the same as another only if their values agree. A tree is never a named game's
//! position. But a summand that may itself be a sum, or a sum of any length, can shift the others along, so with one of
//! those the two positions are always possibly the same.

use std::rc::Rc;

use super::abstractions::Sequence;
use super::arithmetic::ratio;
use super::condition::Condition;
use super::lowerer::Lowerer;
use super::symbolic::{Collection, Exponent, Progression, Summand, Symbolic};
use crate::base::width::narrow;
use crate::prove::formula::{Formula, Predicate, Term};
use crate::prove::obstacle::{Attempt, Forgotten, Unsupported, unsupported};
use crate::typing::Comparison;
use crate::value::{N, P, Type};

const MOST_ONES_COMPARED: i128 = 1_000;

fn ones_at_most(ones: &Term, bound: &Symbolic, offset: i128) -> Attempt<Condition> {
    match bound.as_constant().map(|bound| bound + offset) {
        Some(..0) => Ok(false.into()),
        Some(most @ ..=MOST_ONES_COMPARED) => {
            Ok(Predicate::OnesAtMost(narrow(most)).of(&[ones]).into())
        }
        _ => unsupported(Unsupported::OnesCount),
    }
}

impl Lowerer<'_, '_> {
    pub fn compare(
        &mut self,
        comparison: Comparison,
        left: &Symbolic,
        right: &Symbolic,
        ty: &Type,
    ) -> Attempt<Condition> {
        match comparison {
            Comparison::Equal | Comparison::In => self.equal(left, right, ty),
            Comparison::NotEqual | Comparison::NotIn => Ok(self.equal(left, right, ty)?.negated()),
            _ if !matches!(ty, Type::Number | Type::Fraction) => {
                unsupported(Unsupported::VariableOrder)
            }
            Comparison::LessOrEqual => self.at_most(left, right),
            Comparison::GreaterOrEqual => self.at_most(right, left),
            Comparison::Less => Ok(self.at_most(right, left)?.negated()),
            Comparison::Greater => Ok(self.at_most(left, right)?.negated()),
        }
    }

    fn in_each_case(
        &mut self,
        left: &Symbolic,
        right: &Symbolic,
        mut test: impl FnMut(&mut Self, &Symbolic, &Symbolic) -> Attempt<Condition>,
    ) -> Attempt<Condition> {
        let mut test = |lowerer: &mut Self, both: Vec<Symbolic>| {
            test(lowerer, &both[0], &both[1]).map(Symbolic::Truth)
        };
        self.for_each_case(vec![left.clone(), right.clone()], &mut test)?
            .condition()
    }

    pub fn at_most(&mut self, left: &Symbolic, right: &Symbolic) -> Attempt<Condition> {
        self.in_each_case(left, right, |lowerer, left, right| match (left, right) {
            (Symbolic::Extreme { .. }, Symbolic::Extreme { .. }) => {
                unsupported(Unsupported::Extreme)
            }
            (
                Symbolic::Extreme {
                    collection,
                    is_greatest,
                },
                _,
            ) => {
                let is_low = |lowerer: &mut Self, item: &Symbolic| lowerer.at_most(item, right);
                lowerer.of_members(collection, *is_greatest, is_low)
            }
            (
                _,
                Symbolic::Extreme {
                    collection,
                    is_greatest,
                },
            ) => {
                let is_high = |lowerer: &mut Self, item: &Symbolic| lowerer.at_most(left, item);
                lowerer.of_members(collection, !is_greatest, is_high)
            }
            (Symbolic::Count(count), _) => Ok(lowerer.count_reaches(count, right, 1)?.negated()),
            (_, Symbolic::Count(count)) => lowerer.count_reaches(count, left, 0),
            (Symbolic::Ones(number), _) => ones_at_most(number, right, 0),
            (_, Symbolic::Ones(number)) => Ok(ones_at_most(number, left, -1)?.negated()),
            (Symbolic::Exponent(exponent), _) => lowerer.exponent_at_most(exponent, right),
            (_, Symbolic::Exponent(exponent)) => Ok(lowerer
                .exponent_at_most(&exponent.plus(1)?, left)?
                .negated()),
            _ => {
                let (a, b) = ratio(left)?;
                let (c, d) = ratio(right)?;
                Ok((&a * d).at_most(&c * b).into())
            }
        })
    }

    /// Whether every member passes a test or, without `needs_all`, some member.
    fn of_members(
        &mut self,
        collection: &Symbolic,
        needs_all: bool,
        test: impl FnMut(&mut Self, &Symbolic) -> Attempt<Condition>,
    ) -> Attempt<Condition> {
        let members = self.members(collection)?;
        if needs_all {
            self.all(&members, test)
        } else {
            self.any(&members, test)
        }
    }

    fn exponent_at_most(&mut self, exponent: &Exponent, bound: &Symbolic) -> Attempt<Condition> {
        let other = match (
            bound,
            bound
                .as_constant()
                .and_then(|constant| Exponent::of_constant(constant).ok()),
        ) {
            (Symbolic::Exponent(other), _) => other.clone(),
            (_, Some(constant)) => constant,
            _ => {
                // All that is used here is that 0 <= k < 2**k.
                self.forget(Forgotten::Exponent);
                let bound = &bound.term()? - exponent.offset;
                return Ok(Condition {
                    surely: (&exponent.power - 1).at_most(&bound),
                    possibly: bound.at_least(0),
                });
            }
        };
        let least = exponent.offset.min(other.offset);
        let own = &exponent.power * (1 << exponent.plus(-least)?.offset);
        Ok(own
            .at_most(&other.power * (1 << other.plus(-least)?.offset))
            .into())
    }

    pub fn equal(&mut self, left: &Symbolic, right: &Symbolic, ty: &Type) -> Attempt<Condition> {
        let item = ty.item().unwrap_or(&Type::Never);
        self.in_each_case(left, right, |lowerer, left, right| match (left, right) {
            (Symbolic::Number(left), Symbolic::Number(right)) => Ok(left.equals(right).into()),
            (Symbolic::Truth(left), Symbolic::Truth(right)) => Ok(left.iff(right)),
            // An outcome that may be D is a number, and any other is true if it is N.
            (Symbolic::Number(outcome), Symbolic::Truth(is_n))
            | (Symbolic::Truth(is_n), Symbolic::Number(outcome)) => {
                let [p, n] = [P, N].map(|word| outcome.equals(i128::from(word)).into());
                Ok(is_n.select(&n, &p))
            }
            (Symbolic::Text(left), Symbolic::Text(right)) => Ok((left == right).into()),
            (Symbolic::Position(left), Symbolic::Position(right)) => lowerer.same(left, right),
            _ if ty.item().is_none() => Ok(lowerer
                .at_most(left, right)?
                .and(&lowerer.at_most(right, left)?)),
            _ if matches!(ty, Type::Set(_) | Type::Range) => Ok(lowerer
                .is_subset(left, right, item)?
                .and(&lowerer.is_subset(right, left, item)?)),
            _ => {
                let left = lowerer.listed(left)?;
                let right = lowerer.listed(right)?;
                lowerer.in_each_case(&left, &right, |lowerer, left, right| {
                    lowerer.equal_lists(left, right, item)
                })
            }
        })
    }

    fn equal_lists(
        &mut self,
        left: &Symbolic,
        right: &Symbolic,
        item: &Type,
    ) -> Attempt<Condition> {
        let (same_length, left, right) = match (left, right) {
            (Symbolic::AnyLength(left), Symbolic::AnyLength(right)) if Rc::ptr_eq(left, right) => {
                return Ok(true.into());
            }
            (Symbolic::AnyLength(left), Symbolic::AnyLength(right)) => {
                return self.equal_sequences(left, right);
            }
            (Symbolic::AnyLength(list), fixed) | (fixed, Symbolic::AnyLength(list)) => {
                let fixed = fixed.items()?;
                let read = (0..fixed.len() as i128)
                    .map(|index| self.item_at(list, &index.into()))
                    .collect::<Attempt<_>>()?;
                (list.length().equals(fixed.len() as i128), read, fixed)
            }
            _ => {
                let left = left.items()?;
                let right = right.items()?;
                (Formula::from(left.len() == right.len()), left, right)
            }
        };
        let mut conditions = vec![same_length.into()];
        for (left, right) in left.iter().zip(&right) {
            conditions.push(self.equal(left, right, item)?);
        }
        Ok(Condition::all(conditions))
    }

    /// They have one length, and the same item at every place.
    fn equal_sequences(&mut self, left: &Sequence, right: &Sequence) -> Attempt<Condition> {
        let same_length = Condition::from(left.length().equals(right.length()));
        let places = Collection::Range(Progression::between(0.into(), &left.length() - 1, 1));
        let same_items = self.under(same_length.clone(), |lowerer| {
            lowerer.of_members(&places.into(), true, |lowerer, place| {
                let place = place.term()?;
                let [left, right] = [
                    lowerer.item_at(left, &place)?,
                    lowerer.item_at(right, &place)?,
                ];
                Ok(left.term()?.equals(right.term()?).into())
            })
        })?;
        Ok(same_length.and(&same_items))
    }

    /// Whether two positions are one. An abstract game is surely the same only as itself.
    fn same(&mut self, left: &[Summand], right: &[Summand]) -> Attempt<Condition> {
        let may_be_sum = |summand: &Summand| match summand {
            Summand::Abstract(game) => !game.is_tree,
            Summand::Several(_) => true,
            Summand::Made(..) | Summand::Listed(_) => false,
        };
        let mut conditions = vec![(left.len() == right.len()).into()];
        for (left, right) in left.iter().zip(right) {
            conditions.push(self.same_summand(left, right)?);
        }
        let one_by_one = Condition::all(conditions);
        let may_align_otherwise = left.iter().chain(right).any(may_be_sum);
        Ok(if may_align_otherwise {
            Condition {
                possibly: true.into(),
                ..one_by_one
            }
        } else {
            one_by_one
        })
    }

    fn same_summand(&mut self, left: &Summand, right: &Summand) -> Attempt<Condition> {
        Ok(match (left, right) {
            (Summand::Made(game, left), Summand::Made(other, right)) if game == other => {
                let types = &self.workspace.program.signatures[game.0 as usize].parameters;
                let each = left
                    .iter()
                    .zip(right)
                    .zip(types)
                    .map(|((left, right), ty)| self.equal(left, right, ty));
                Condition::all(each.collect::<Attempt<_>>()?)
            }
            (Summand::Made(..), _) | (_, Summand::Made(..)) => false.into(),
            (Summand::Listed(left), Summand::Listed(right)) => {
                self.equal(left, right, &Type::set(Type::Position))?
            }
            (Summand::Abstract(left), Summand::Abstract(right)) if Rc::ptr_eq(left, right) => {
                true.into()
            }
            (Summand::Abstract(left), Summand::Abstract(right)) => {
                let have_one_value = Term::from(left.value).equals(right.value);
                Condition {
                    surely: false.into(),
                    possibly: have_one_value,
                }
            }
            _ => Condition {
                surely: false.into(),
                possibly: true.into(),
            },
        })
    }

    pub fn is_member(
        &mut self,
        value: &Symbolic,
        collection: &Symbolic,
        item: &Type,
    ) -> Attempt<Condition> {
        if let Some(Collection::Range(range)) = collection.as_collection()
            && range.step == 1
        {
            let is_low_enough = range
                .high
                .as_ref()
                .map_or(Ok(true.into()), |high| self.at_most(value, high))?;
            return Ok(self.at_most(&range.low, value)?.and(&is_low_enough));
        }
        let members = self.members(collection)?;
        self.any(&members, |lowerer, member| {
            lowerer.equal(value, member, item)
        })
    }

    pub fn is_subset(
        &mut self,
        small: &Symbolic,
        large: &Symbolic,
        item: &Type,
    ) -> Attempt<Condition> {
        let members = self.members(small)?;
        self.all(&members, |lowerer, member| {
            lowerer.is_member(member, large, item)
        })
    }
}
