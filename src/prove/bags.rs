//! Collections as unions of strands, and quantifiers over them.

use std::rc::Rc;

use super::automaton::{Automaton, Var};
use super::logic::Term;
use super::symbolic::{Frame, Prover, not_covered};
use super::values::{NO_VALUE, Part, Value};
use super::{Attempt, outside};
use crate::typing::{Arithmetic, Clause, Comparison, Expr, Fold, Loop};
use crate::value::Type;

/// A constant range up to this long is taken item by item, so that its variable is a constant.
pub const UNROLLED: i128 = 65;
const MOST_STRANDS: usize = 5_000;

/// A recipe, so that each use of the collection gets variables of its own.
pub enum Bag {
    /// From the first term, up to the second if there is one, in steps of a positive constant.
    Range(Term, Option<Term>, i128),
    Loop(Loop, Frame),
    Union(Value, Value),
    /// The members of the first that are, or are not, in the second.
    Filter(Value, Value, bool, Type),
    Lists(Value, Vec<usize>),
    Options(Vec<Part>),
    WinningMoves(Vec<Part>),
}

/// An item for every value of `vars` that meets `guard`.
#[derive(Clone)]
pub struct Strand {
    pub vars: Vec<Var>,
    pub guard: Automaton,
    pub item: Value,
    /// Whether the strands so far list the items in order, each as often as it comes.
    pub is_exact: bool,
}

impl Bag {
    pub fn into_value(self) -> Value {
        Value::Bag(Rc::new(self))
    }

    pub fn constant_range(&self) -> Option<(i128, i128)> {
        if let Bag::Range(low, Some(high), 1) = self { low.as_constant().zip(high.as_constant()) } else { None }
    }
}

impl Strand {
    pub fn single(item: Value) -> Strand {
        Strand { vars: Vec::new(), guard: Automaton::constant(true), item, is_exact: true }
    }
}

impl Prover<'_> {
    /// Follows each strand with those that `inner` makes of its item.
    pub fn flat_map(
        &mut self,
        strands: Vec<Strand>,
        mut inner: impl FnMut(&mut Self, Value) -> Attempt<Vec<Strand>>,
    ) -> Attempt<Vec<Strand>> {
        let mut result = Vec::new();
        for outer in strands {
            for strand in self.under(&outer.guard, |prover| inner(prover, outer.item.clone()))? {
                let guard = self.logic.and(&outer.guard, &strand.guard)?;
                if !guard.is_empty() {
                    let vars = [&outer.vars[..], &strand.vars].concat();
                    result.push(Strand { vars, guard, item: strand.item, is_exact: outer.is_exact && strand.is_exact });
                }
            }
            if result.len() > MOST_STRANDS {
                return outside("it splits into too many cases");
            }
        }
        Ok(result)
    }

    /// A strand for each alternative of a choice.
    pub fn alternatives(value: Value) -> Vec<Strand> {
        let Value::Choice(each) = value else { return vec![Strand::single(value)] };
        each.into_iter().map(|(guard, item)| Strand { guard, ..Strand::single(item) }).collect()
    }

    fn filtered(
        &mut self,
        strands: Vec<Strand>,
        mut test: impl FnMut(&mut Self, &Value) -> Attempt<Automaton>,
    ) -> Attempt<Vec<Strand>> {
        self.flat_map(strands, |prover, item| Ok(vec![Strand { guard: test(prover, &item)?, ..Strand::single(item) }]))
    }

    /// Constant ranges shorter than `unrolled` give a strand for each number.
    pub fn strands(&mut self, collection: &Value, unrolled: i128) -> Attempt<Vec<Strand>> {
        let bag = match collection {
            Value::Choice(_) => {
                return self
                    .flat_map(Self::alternatives(collection.clone()), |prover, each| prover.strands(&each, unrolled));
            }
            Value::Bag(bag) if bag.constant_range().is_none_or(|(low, high)| high - low >= unrolled) => bag,
            _ => return Ok(collection.fixed_items()?.into_iter().map(Strand::single).collect()),
        };
        let strands = match &**bag {
            Bag::Range(low, high, step) => vec![self.range_strand(low, high.as_ref(), *step)?],
            Bag::Loop(looped, frame) => self.loop_strands(&looped.clauses, &looped.element, &mut frame.clone())?,
            Bag::Union(left, right) => [self.strands(left, unrolled)?, self.strands(right, unrolled)?].concat(),
            Bag::Filter(members, other, is_wanted, item) => {
                let members = self.strands(members, unrolled)?;
                self.filtered(members, |prover, member| {
                    prover.is_member(member, other, item).map(|set| if *is_wanted { set } else { set.not() })
                })?
            }
            Bag::Lists(items, lengths) => {
                let mut all = Vec::new();
                for &length in lengths {
                    all.extend((0..length).try_fold(vec![Strand::single(Value::List(Vec::new()))], |lists, _| {
                        self.extended(lists, items)
                    })?);
                }
                all
            }
            Bag::Options(parts) => self.option_strands(parts)?,
            Bag::WinningMoves(parts) => {
                let options = self.option_strands(parts)?;
                self.filtered(options, |prover, option| Ok(prover.is_winning(option)?.not()))?
            }
        };
        Ok(strands.into_iter().map(|strand| Strand { is_exact: false, ..strand }).collect())
    }

    /// Each list, with each member of `items` appended.
    pub fn extended(&mut self, lists: Vec<Strand>, items: &Value) -> Attempt<Vec<Strand>> {
        self.flat_map(lists, |prover, list| {
            let prefix = list.fixed_items()?;
            let append = |strand: Strand| Strand {
                item: Value::List([&prefix[..], std::slice::from_ref(&strand.item)].concat()),
                ..strand
            };
            Ok(prover.strands(items, 1)?.into_iter().map(append).collect())
        })
    }

    fn range_strand(&mut self, low: &Term, high: Option<&Term>, step: i128) -> Attempt<Strand> {
        let var = self.logic.fresh();
        // A bare variable keeps automata small, but cannot be negative.
        let item = if step == 1 && low.is_plainly_natural() { var.into() } else { low.plus_times(&var.into(), step)? };
        let mut guard = self.logic.at_most(low, &item)?;
        if let Some(high) = high {
            let is_inside = self.logic.at_most(&item, high)?;
            guard = self.logic.and(&guard, &is_inside)?;
        }
        Ok(Strand { vars: vec![var], guard, item: Value::Number(item), is_exact: false })
    }

    pub fn loop_strands(&mut self, clauses: &[Clause], element: &Expr, frame: &mut Frame) -> Attempt<Vec<Strand>> {
        let Some((clause, rest)) = clauses.split_first() else {
            return Ok(vec![Strand::single(self.value(element, frame)?)]);
        };
        let value = self.value(clause.expr(), frame)?;
        let strands = match clause {
            Clause::If(_) => vec![Strand { guard: value.set()?, ..Strand::single(NO_VALUE) }],
            Clause::Let(..) if value.is_infinite() => vec![Strand::single(self.fault()?)],
            Clause::Let(..) => vec![Strand::single(value)],
            Clause::For(..) if value.is_infinite() => return not_covered(clause.expr(), "is infinite"),
            Clause::For(..) => self.strands(&value, UNROLLED)?,
        };
        self.flat_map(strands.into_iter().filter(|strand| !strand.guard.is_empty()).collect(), |prover, item| {
            let items = if clause.targets().len() > 1 { item.fixed_items()? } else { vec![item] };
            if clause.targets().len() > 1 && items.len() != clause.targets().len() {
                return prover.fault().map(|_| Vec::new());
            }
            clause.targets().iter().zip(items).for_each(|(target, item)| frame[target.slot] = item);
            prover.loop_strands(rest, element, frame)
        })
    }

    /// Where some item passes the test.
    pub fn any(
        &mut self,
        strands: &[Strand],
        mut test: impl FnMut(&mut Self, &Value) -> Attempt<Automaton>,
    ) -> Attempt<Automaton> {
        strands.iter().try_fold(Automaton::constant(false), |so_far, strand| {
            let passes = self.under(&strand.guard, |prover| test(prover, &strand.item))?;
            let found = self.logic.exists(&strand.vars, &strand.guard, &passes)?;
            self.logic.or(&so_far, &found)
        })
    }

    pub fn is_member(&mut self, value: &Value, collection: &Value, item: &Type) -> Attempt<Automaton> {
        if let (Value::Number(term), Value::Bag(bag)) = (value, collection)
            && let Bag::Range(low, high, 1) = &**bag
        {
            let (above, below) =
                (self.logic.at_most(low, term)?, self.logic.at_most(term, high.as_ref().unwrap_or(term))?);
            return self.logic.and(&above, &below);
        }
        let strands = self.strands(collection, 1)?;
        self.any(&strands, |prover, member| prover.equal(value, member, item))
    }

    pub fn is_subset(&mut self, small: &Value, large: &Value, item: &Type) -> Attempt<Automaton> {
        let strands = self.strands(small, 1)?;
        Ok(self.any(&strands, |prover, member| Ok(prover.is_member(member, large, item)?.not()))?.not())
    }

    /// Relates `var` to the least natural number that `members` leaves out.
    pub fn mex_relation(&mut self, members: &Automaton, var: Var) -> Attempt<Automaton> {
        self.logic.keep_least(&members.not(), var)
    }

    pub fn fold(&mut self, fold: Fold, looped: &Loop, expr: &Expr, frame: &mut Frame) -> Attempt<Value> {
        let strands = self.loop_strands(&looped.clauses, &looped.element, frame)?;
        let is_exact = strands.iter().all(|strand| strand.is_exact);
        let is_numeric = matches!(looped.element.ty, Type::Number | Type::Truth);
        match fold {
            Fold::Any => self.any(&strands, |_, item| item.set()).map(Value::Truth),
            Fold::All => Ok(Value::Truth(self.any(&strands, |_, item| Ok(item.set()?.not()))?.not())),
            Fold::List
                if is_exact && strands.iter().filter(|strand| strand.guard.as_constant().is_none()).count() <= 8 =>
            {
                self.accumulate(strands, Value::List(Vec::new()), |_, list, item| {
                    Ok(Value::List([list.fixed_items()?, vec![item]].concat()))
                })
            }
            Fold::List | Fold::Set => Ok(Bag::Loop(looped.clone(), frame.clone()).into_value()),
            Fold::Mex => {
                let var = self.logic.fresh();
                let members = self.any(&strands, |prover, item| prover.logic.equal(&var.into(), &item.term()?))?;
                let relation = self.mex_relation(&members, var)?;
                self.logic
                    .derive(|logic, result| logic.substitute(&relation, &[var], &[result.into()]))
                    .map(Value::Number)
            }
            Fold::Min | Fold::Max if is_numeric => {
                self.extreme(&strands, if fold == Fold::Min { Comparison::Less } else { Comparison::Greater })
            }
            Fold::Min | Fold::Max
                if looped.element.ty == Type::Fraction
                    && is_exact
                    && strands.iter().all(|strand| strand.guard.as_constant().is_some()) =>
            {
                let better = if fold == Fold::Min { Comparison::Less } else { Comparison::Greater };
                let Some(first) = strands.first().map(|strand| strand.item.clone()) else { return self.fault() };
                self.accumulate(strands, first, |prover, best, item| {
                    let is_better = prover.compare(better, &item, &best, &Type::Fraction)?;
                    prover.merge(&is_better, item, best)
                })
            }
            Fold::Sum if is_exact && expr.ty == Type::Position => {
                self.accumulate(strands, Value::Position(Vec::new()), |_, sum, part| Self::add(&sum, &part))
            }
            Fold::Sum if is_exact && is_numeric => self.combine(strands, Arithmetic::Add, 0, expr),
            Fold::Combine(operator, start) if is_exact => self.combine(strands, operator, start.into(), expr),
            _ => not_covered(expr, "combines a number of items that varies"),
        }
    }

    fn accumulate(
        &mut self,
        strands: Vec<Strand>,
        start: Value,
        step: impl Fn(&mut Self, Value, Value) -> Attempt<Value>,
    ) -> Attempt<Value> {
        strands.into_iter().try_fold(start, |so_far, Strand { guard, item, .. }| {
            let operands = vec![so_far.clone(), item];
            let next = self.under(&guard, |prover| {
                prover.for_each_choice(operands, &mut |prover, both| step(prover, both[0].clone(), both[1].clone()))
            })?;
            if guard.as_constant() == Some(true) { Ok(next) } else { self.merge(&guard, next, so_far) }
        })
    }

    fn combine(&mut self, strands: Vec<Strand>, operator: Arithmetic, start: i128, expr: &Expr) -> Attempt<Value> {
        self.accumulate(strands, Value::number(start), |prover, so_far, item| match item {
            // One derived variable for the running count, rather than one for each item.
            Value::Truth(holds) => {
                prover.logic.choose(&holds, &so_far.term()?.plus(&1.into())?, &so_far.term()?).map(Value::Number)
            }
            _ => prover.arithmetic(operator, &so_far.term()?, &item.term()?, expr),
        })
    }

    fn extreme(&mut self, strands: &[Strand], better: Comparison) -> Attempt<Value> {
        let is_empty = self.any(strands, |_, _| Ok(Automaton::constant(true)))?.not();
        self.fault_if(&is_empty)?;
        let size = self.logic.fresh();
        let mut is_best = |sign: i128| {
            let value = Term::from(size).times(sign)?;
            let is_item = self.any(strands, |prover, item| prover.logic.equal(&item.term()?, &value))?;
            let is_beaten = self.any(strands, |prover, item| prover.logic.compare(better, &item.term()?, &value))?;
            self.logic.and(&is_item, &is_beaten.not())
        };
        let (positive, negative) = (is_best(1)?, is_best(-1)?);
        let is_negative = self.logic.exists(&[size], &positive, &Automaton::constant(true))?.not();
        let is_negative = self.logic.and(&is_negative, &is_empty.not())?;
        let equals = |logic: &mut super::logic::Logic, value: &Term| match value.is_plainly_natural() {
            true => logic.substitute(&positive, &[size], std::slice::from_ref(value)),
            false => logic.substitute(&negative, &[size], &[value.times(-1)?]),
        };
        self.logic.signed(&is_negative, equals).map(Value::Number)
    }
}
