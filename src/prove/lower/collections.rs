//! Operations on lists and sets.
//!
//! On a fixed number of items, an operation is done as the evaluator does it, with a gap for an index outside the list,
//! a step of 0, and a repeat where a set is needed. On other collections it makes a recipe, or is refused. The
//! operations that make recipes cannot fail, so no gap is lost if a recipe is never used.
//!
//! Sorting or reversing a list of any length, or reversing a range with variable ends, forgets the order. The result is
//! `Reordered`, which gives its items' counts and no more, so whatever needs the order refuses it. The first and last
//! members of a set of numbers are its least and greatest. `xs[:i] + [x] + xs[i+1:]` is a replacement only if
//! 0 <= i < len(xs) wherever it is reached: otherwise it stays a concatenation.

use std::rc::Rc;

use super::abstractions::Sequence;
use super::lowerer::Lowerer;
use super::symbolic::{Collection, Count, Fidelity, NO_VALUE, Symbolic};
use crate::base::width::narrow;
use crate::eval::collections::slice_plan;
use crate::prove::formula::{Formula, Term, Totalling};
use crate::prove::obstacle::{Attempt, Unsupported, unsupported};
use crate::typing::{Arithmetic, CollectionOp};
use crate::value::{Type, Word};

const MOST_REPEATS: i128 = 64;

/// A list of numbers as a sequence. `None` if it is empty.
fn as_sequence(list: &Symbolic) -> Attempt<Option<Rc<Sequence>>> {
    if let Symbolic::AnyLength(sequence) = list {
        return Ok(Some(sequence.clone()));
    }
    let singles = list
        .items()?
        .iter()
        .map(|item| Ok(Rc::new(Sequence::Single(item.term()?))))
        .collect::<Attempt<Vec<_>>>()?;
    Ok(singles
        .into_iter()
        .reduce(|left, right| Rc::new(Sequence::Joined([left, right]))))
}

fn concatenation(left: &Symbolic, right: &Symbolic) -> Symbolic {
    if let (Ok(left), Ok(right)) = (left.items(), right.items()) {
        return Symbolic::Items([left, right].concat());
    }
    match (as_sequence(left), as_sequence(right)) {
        (Ok(Some(left)), Ok(Some(right))) => {
            Symbolic::AnyLength(Rc::new(Sequence::Joined([left, right])))
        }
        (Ok(Some(only)), Ok(None)) | (Ok(None), Ok(Some(only))) => Symbolic::AnyLength(only),
        _ => Collection::Concatenation([left.clone(), right.clone()]).into(),
    }
}

fn union(left: Symbolic, right: Symbolic) -> Symbolic {
    Collection::Distinct(Collection::Concatenation([left, right]).into()).into()
}

impl Lowerer<'_, '_> {
    /// `item` is the item type of the first operand.
    pub fn collection(
        &mut self,
        op: CollectionOp,
        mut operands: Vec<Symbolic>,
        item: &Type,
    ) -> Attempt<Symbolic> {
        use CollectionOp::*;
        let filtered = |from: usize, keeps_shared: bool| -> Symbolic {
            let members = operands[from].clone();
            let other = operands[1 - from].clone();
            Collection::Filtered {
                members,
                other,
                keeps_shared,
                item: item.clone(),
            }
            .into()
        };
        let is_set = operands
            .first()
            .and_then(Symbolic::as_collection)
            .is_some_and(Collection::is_set);
        Ok(match op {
            Literal => Symbolic::Items(operands),
            ToSet => Collection::Distinct(operands.remove(0)).into(),
            Concatenate => concatenation(&operands[0], &operands[1]),
            SetAlgebra(Arithmetic::Or) => union(operands[0].clone(), operands[1].clone()),
            SetAlgebra(Arithmetic::Xor) => union(filtered(0, false), filtered(1, false)),
            SetAlgebra(operator) => filtered(0, operator == Arithmetic::And),
            Subset => Symbolic::Truth(self.is_subset(&operands[0], &operands[1], item)?),
            Len => {
                let length = self.length(&operands[0]).map(Symbolic::Number);
                Count::of_items(&operands[0], item).unless_added_up(length)?
            }
            Zeckendorf => self.zeckendorf(operands[0].term()?),
            Divisors => self.divisors(operands[0].term()?),
            Sorted if is_set && *item == Type::Number => operands.remove(0),
            Sorted | Reversed
                if matches!(operands[0], Symbolic::AnyLength(_))
                    || operands[0].range_ends().is_some() && operands[0].items().is_err() =>
            {
                Collection::Reordered(operands.remove(0)).into()
            }
            // The first and the last member of a set need no list of the others.
            Index
                if is_set
                    && *item == Type::Number
                    && matches!(operands[1].as_constant(), Some(0 | -1)) =>
            {
                let members = self.members(&operands[0])?;
                let is_last = operands[1].as_constant() == Some(-1);
                self.extreme(operands.remove(0), &members, is_last)?
            }
            ToSetExactly | Repeat | Index | Slice(_) | Replace | Sorted | Reversed => {
                operands[0] = self.listed(&operands[0])?;
                self.for_each_case(operands, &mut |lowerer, operands| {
                    if let Symbolic::AnyLength(list) = &operands[0] {
                        return lowerer.on_any_length(op, list, &operands[1..]);
                    }
                    lowerer.on_items(op, operands[0].items()?, &operands[1..], item)
                })?
            }
            Chars | Join | Substring | CodeDigits | StandardCode => {
                return unsupported(Unsupported::Text);
            }
            Components => return unsupported(Unsupported::Function),
            Binary | Digits | PrimeFactors => return unsupported(Unsupported::Function),
        })
    }

    pub fn length(&mut self, collection: &Symbolic) -> Attempt<Term> {
        if let Symbolic::Items(items) = collection {
            Ok((items.len() as i128).into())
        } else if let Symbolic::AnyLength(list) = collection {
            Ok(list.length())
        } else if let Some([low, high]) = collection.range_ends() {
            Ok((&(high - low) + 1).greater(&0.into()))
        } else {
            let items = self.comprehensions(collection, 1, Fidelity::Counts)?;
            self.total(&items, Totalling::Sum, |_, _| Ok(1.into()))
        }
    }

    fn on_items(
        &mut self,
        op: CollectionOp,
        mut items: Vec<Symbolic>,
        operands: &[Symbolic],
        item: &Type,
    ) -> Attempt<Symbolic> {
        let constant = |place: usize| {
            let constant = operands[place]
                .as_constant()
                .and_then(|constant| Word::try_from(constant).ok());
            constant.map_or(unsupported(Unsupported::VariableOrder), Ok)
        };
        Ok(match op {
            CollectionOp::Index | CollectionOp::Replace => {
                self.at_index(items, &operands[0].term()?, operands.get(1))?
            }
            CollectionOp::Repeat if i128::from(constant(0)?) <= MOST_REPEATS => {
                let copies: usize = narrow(constant(0)?.max(0));
                self.make_room_for(items.iter().map(Symbolic::size).sum::<usize>() * copies)?;
                Symbolic::Items(vec![items; copies].concat())
            }
            CollectionOp::Reversed => {
                items.reverse();
                Symbolic::Items(items)
            }
            CollectionOp::Slice(written) => {
                let bounds = [constant(0)?, constant(1)?, constant(2)?];
                let bounds = std::array::from_fn(|place| written[place].then_some(bounds[place]));
                let Ok((start, count, step)) = slice_plan(items.len(), bounds) else {
                    return self.gap();
                };
                Symbolic::Items(
                    (0..count as Word)
                        .map(|taken| items[narrow::<usize>(start + taken * step)].clone())
                        .collect(),
                )
            }
            CollectionOp::Sorted | CollectionOp::ToSetExactly
                if *item == Type::Number && items.len() as i128 <= MOST_REPEATS =>
            {
                let sorted = sorted(items.iter().map(Symbolic::term).collect::<Attempt<_>>()?);
                if op == CollectionOp::ToSetExactly {
                    self.gap_where(&Formula::any(
                        sorted.windows(2).map(|pair| pair[0].equals(&pair[1])),
                    ));
                }
                Symbolic::Items(sorted.into_iter().map(Symbolic::Number).collect())
            }
            CollectionOp::Literal
            | CollectionOp::ToSet
            | CollectionOp::ToSetExactly
            | CollectionOp::Concatenate
            | CollectionOp::Repeat
            | CollectionOp::Len
            | CollectionOp::Sorted
            | CollectionOp::SetAlgebra(_)
            | CollectionOp::Subset
            | CollectionOp::Components
            | CollectionOp::Chars
            | CollectionOp::Join
            | CollectionOp::Substring
            | CollectionOp::Binary
            | CollectionOp::Digits
            | CollectionOp::Divisors
            | CollectionOp::PrimeFactors
            | CollectionOp::Zeckendorf
            | CollectionOp::CodeDigits
            | CollectionOp::StandardCode => return unsupported(Unsupported::VariableOrder),
        })
    }

    /// The item at an index, or with a replacement the changed list.
    fn at_index(
        &mut self,
        mut items: Vec<Symbolic>,
        index: &Term,
        replacement: Option<&Symbolic>,
    ) -> Attempt<Symbolic> {
        let length = items.len() as i128;
        let place = Term::choose(&index.is_negative(), &(index + length), index);
        self.gap_where(&place.is_negative().or(&place.at_least(length)));
        let table: Option<Vec<i128>> = items.iter().map(Symbolic::as_constant).collect();
        if let (Some(table), None, None) = (table, replacement, place.as_constant()) {
            return Ok(Symbolic::Number(place.look_up(&table)));
        }
        let mut found = NO_VALUE;
        for (at, item) in (0..).zip(&mut items) {
            let is_here = place.equals(at);
            match (replacement, is_here.as_constant()) {
                (_, Some(false)) => {}
                (Some(new), Some(true)) => *item = new.clone(),
                (Some(new), None) => {
                    *item = self.merge(&is_here.into(), new.clone(), item.clone())?
                }
                (None, _) => found = self.merge(&is_here.into(), item.clone(), found)?,
            }
        }
        Ok(if replacement.is_some() {
            Symbolic::Items(items)
        } else {
            found
        })
    }

    fn on_any_length(
        &mut self,
        op: CollectionOp,
        list: &Rc<Sequence>,
        operands: &[Symbolic],
    ) -> Attempt<Symbolic> {
        match op {
            CollectionOp::Index => {
                let place = self.place_in(list, &operands[0].term()?);
                self.item_at(list, &place)
            }
            CollectionOp::Replace => {
                let index = self.place_in(list, &operands[0].term()?);
                let item = operands[1].term()?;
                Ok(Symbolic::AnyLength(Rc::new(Sequence::Replaced {
                    base: list.clone(),
                    index,
                    item,
                })))
            }
            CollectionOp::Slice(written) => {
                let step = if written[2] {
                    operands[2].as_constant()
                } else {
                    Some(1)
                };
                let Some(step @ 1..) = step else {
                    return unsupported(Unsupported::ListOrder);
                };
                let end = |place: usize, default: Term| {
                    let bound = if written[place] {
                        operands[place].term()?
                    } else {
                        default
                    };
                    Attempt::Ok(Term::choose(
                        &bound.is_negative(),
                        &(&bound + list.length()).greater(&0.into()),
                        &bound,
                    ))
                };
                let stop = written[1].then(|| end(1, 0.into())).transpose()?;
                Ok(Collection::Slice {
                    list: list.clone(),
                    start: end(0, 0.into())?,
                    stop,
                    step,
                }
                .into())
            }
            CollectionOp::Literal
            | CollectionOp::ToSet
            | CollectionOp::ToSetExactly
            | CollectionOp::Concatenate
            | CollectionOp::Repeat
            | CollectionOp::Len
            | CollectionOp::Sorted
            | CollectionOp::Reversed
            | CollectionOp::SetAlgebra(_)
            | CollectionOp::Subset
            | CollectionOp::Components
            | CollectionOp::Chars
            | CollectionOp::Join
            | CollectionOp::Substring
            | CollectionOp::Binary
            | CollectionOp::Digits
            | CollectionOp::Divisors
            | CollectionOp::PrimeFactors
            | CollectionOp::Zeckendorf
            | CollectionOp::CodeDigits
            | CollectionOp::StandardCode => unsupported(Unsupported::ListOrder),
        }
    }

    /// `xs[:i] + [x] + xs[i+1:]`, as `replace(xs, i, x)`.
    pub fn spliced(&mut self, value: &Symbolic) -> Attempt<Option<Symbolic>> {
        let Some(Collection::Concatenation([front, after])) = value.as_collection() else {
            return Ok(None);
        };
        let Some(Collection::Concatenation([before, Symbolic::Items(middle)])) =
            front.as_collection()
        else {
            return Ok(None);
        };
        let Some(Collection::Slice {
            list,
            start: first,
            stop: Some(index),
            step: 1,
        }) = before.as_collection()
        else {
            return Ok(None);
        };
        let Some(Collection::Slice {
            list: same,
            start: next,
            stop: None,
            step: 1,
        }) = after.as_collection()
        else {
            return Ok(None);
        };
        let [item] = &middle[..] else { return Ok(None) };
        let fits = Formula::all([
            first.equals(0),
            next.equals(index + 1),
            index.is_below(list.length()),
        ]);
        if !Rc::ptr_eq(list, same) || self.may_be(&!fits)? {
            return Ok(None);
        }
        Ok(Some(Symbolic::AnyLength(Rc::new(Sequence::Replaced {
            base: list.clone(),
            index: index.clone(),
            item: item.term()?,
        }))))
    }
}

/// Insertion sort, with each comparison as a `min` and a `max`.
fn sorted(mut terms: Vec<Term>) -> Vec<Term> {
    for at in (1..terms.len()).flat_map(|end| (1..=end).rev()) {
        (terms[at - 1], terms[at]) = (
            terms[at - 1].lesser(&terms[at]),
            terms[at - 1].greater(&terms[at]),
        );
    }
    terms
}
