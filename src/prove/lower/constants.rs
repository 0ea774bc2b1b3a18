//! Between symbolic values and the evaluator's.
//!
//! If every variable that an expression reads is a constant, it has one value in all cases, so the evaluator may give
//! it. A fault becomes a gap wherever the expression is reached, and a limit ends the attempt. Any theorem that the
//! evaluator uses on the way is noted by its machine, and the proof then assumes it.
//!
//! Nothing is forgotten in either direction: a value is carried over whole, or not at all. An abstract game, a list of
//! any length, a recipe other than a short range, and a condition whose sides differ have no reading. A set comes back
//! in the evaluator's own order. A position made by `unordered` is refused, even as a part of another, since no
//! [`Summand`] has its moves.

use super::abstractions::Sequence;
use super::instance::Instance;
use super::lowerer::Lowerer;
use super::symbolic::{
    Collection, Frame, LARGEST_VALUE, LONGEST_CONSTANT, NO_VALUE, Summand, Symbolic,
};
use super::witness::Witness;
use super::workspace::Workspace;
use crate::base::{Stop, width, with_stack};
use crate::prove::formula::{Formula, Term};
use crate::prove::obstacle::{Attempt, Obstacle, Unsupported, unsupported};
use crate::typing::{Expr, Slot};
use crate::value::{D, Position, Shape, Store, Type, Word};

/// Reads a symbolic value in one real case. Without a case, it reads only what is plainly constant.
struct InstanceReader<'r, 'a> {
    workspace: &'r mut Workspace<'a>,
    instance: Option<&'r Instance>,
}

/// `Err(None)` where there is no concrete value to read.
type ConstantReading<T> = Result<T, Option<Obstacle>>;

impl InstanceReader<'_, '_> {
    fn number(&mut self, term: &Term) -> ConstantReading<i128> {
        match self.instance {
            Some(instance) => instance.number(self.workspace, term)?.ok_or(None),
            None => term.as_constant().ok_or(None),
        }
    }

    fn truth(&mut self, formula: &Formula) -> ConstantReading<bool> {
        match self.instance {
            Some(instance) => instance.truth(self.workspace, formula)?.ok_or(None),
            None => formula.as_constant().ok_or(None),
        }
    }

    fn sequence(&mut self, sequence: &Sequence) -> ConstantReading<Vec<Witness>> {
        Ok(match sequence {
            Sequence::Variable(list) => {
                let real = self.instance.and_then(|instance| instance.list(list));
                real.ok_or(None)?.items.clone()
            }
            Sequence::Single(item) => vec![Witness::Number(self.number(item)?)],
            Sequence::Replaced { base, index, item } => {
                let mut items = self.sequence(base)?;
                let place = width::index(self.number(index)?).ok_or(None)?;
                *items.get_mut(place).ok_or(None)? = Witness::Number(self.number(item)?);
                items
            }
            Sequence::Joined([left, right]) => {
                [self.sequence(left)?, self.sequence(right)?].concat()
            }
        })
    }

    fn each(&mut self, values: &[Symbolic]) -> ConstantReading<Vec<Witness>> {
        values.iter().map(|value| self.value(value)).collect()
    }

    fn value(&mut self, value: &Symbolic) -> ConstantReading<Witness> {
        Ok(match value {
            Symbolic::Number(term) => Witness::Number(self.number(term)?),
            Symbolic::Exponent(exponent) => Witness::Number(
                i128::from(self.number(&exponent.power)?.checked_ilog2().ok_or(None)?)
                    + exponent.offset,
            ),
            Symbolic::Ones(term) => Witness::Number(self.number(term)?.count_ones().into()),
            Symbolic::Fraction(above, below) => Witness::Fraction(self.number(above)?, *below),
            Symbolic::Truth(condition) => match self.truth(&condition.surely)? {
                holds if holds == self.truth(&condition.possibly)? => Witness::Number(holds.into()),
                _ => return Err(None),
            },
            Symbolic::Text(text) => Witness::Text(text.clone()),
            Symbolic::Items(items) => Witness::Items(self.each(items)?),
            Symbolic::Collection(collection) => Witness::Items(self.collection(collection)?),
            Symbolic::Position(summands) => Witness::Sum(
                summands
                    .iter()
                    .map(|summand| self.summand(summand))
                    .collect::<ConstantReading<_>>()?,
            ),
            Symbolic::Cases(cases) => {
                for (condition, value) in cases {
                    if self.truth(condition)? {
                        return self.value(value);
                    }
                }
                return Err(None);
            }
            Symbolic::AnyLength(sequence) => Witness::Items(self.sequence(sequence)?),
            Symbolic::Extreme { .. } | Symbolic::Count(_) => return Err(None),
        })
    }

    fn collection(&mut self, collection: &Collection) -> ConstantReading<Vec<Witness>> {
        let Collection::Range(range) = collection else {
            return Err(None);
        };
        let [low, high] = range.ends().ok_or(None)?;
        let low = self.number(low)?;
        let high = self.number(high)?;
        if high - low >= LONGEST_CONSTANT as i128 {
            Err(None)
        } else {
            Ok((low..=high).map(Witness::Number).collect())
        }
    }

    fn summand(&mut self, summand: &Summand) -> ConstantReading<Witness> {
        match summand {
            Summand::Made(game, arguments) => Ok(Witness::Made(*game, self.each(arguments)?)),
            Summand::Listed(options) => {
                let Witness::Items(options) = self.value(options)? else {
                    return Err(None);
                };
                Ok(Witness::Options(options))
            }
            Summand::Abstract(game) => {
                let real = self.instance.and_then(|instance| instance.game(game));
                real.cloned().ok_or(None)
            }
            Summand::Several(_) => Err(None),
        }
    }
}

impl Workspace<'_> {
    /// The value in a real case or, without one, the value if it is a constant.
    pub fn witness(
        &mut self,
        value: &Symbolic,
        instance: Option<&Instance>,
    ) -> Attempt<Option<Witness>> {
        let mut reader = InstanceReader {
            workspace: self,
            instance,
        };
        match reader.value(value) {
            Ok(witness) => Ok(Some(witness)),
            Err(obstacle) => obstacle.map_or(Ok(None), Err),
        }
    }

    /// The evaluator's words for the slots that an expression reads. `None` unless they all have one.
    pub(super) fn slot_words(
        &mut self,
        expr: &Expr,
        frame: &Frame,
        instance: Option<&Instance>,
    ) -> Attempt<Option<Vec<(Slot, Word)>>> {
        let mut words = Vec::new();
        for (slot, ty) in expr.free_slots() {
            let Some(witness) = self.witness(&frame[slot], instance)? else {
                return Ok(None);
            };
            match self
                .machine
                .with_scratch(|machine| witness.to_word(&ty, machine))
            {
                Ok(word) => words.push((slot, word)),
                Err(stop) if stop.limit().is_none() => return Ok(None),
                Err(stop) => return Err(stop.into()),
            }
        }
        Ok(Some(words))
    }
}

impl Lowerer<'_, '_> {
    /// The value by the ordinary evaluator, if every variable that the expression reads is a constant.
    pub fn by_evaluator(&mut self, expr: &Expr, frame: &Frame) -> Attempt<Option<Symbolic>> {
        let Some(slots) = self.workspace.slot_words(expr, frame, None)? else {
            return Ok(None);
        };
        let may_combine = self.workspace.require_normal_endings().is_ok();
        let result = self.workspace.machine.with_scratch(|machine| {
            let word = machine.evaluate_with(expr, frame.len(), &slots)?;
            let mut reader = ConstantReader {
                may_combine,
                ..ConstantReader::new(&machine.store)
            };
            Ok(reader.value(word, &expr.ty))
        });
        match result {
            Ok(value) => value.map(Some),
            Err(stop) if matches!(*stop, Stop::Fault(_)) => self.gap().map(Some),
            Err(stop) => Err(stop.into()),
        }
    }
}

pub fn from_word(store: &Store, word: Word, ty: &Type) -> Attempt<Symbolic> {
    ConstantReader::new(store).value(word, ty)
}

/// Values share their parts, so one that is written out may be exponentially large.
struct ConstantReader<'a> {
    store: &'a Store,
    room: usize,
    /// Whether games may be put together, as a sum or as the options of another. A constant is no exception to that rule.
    may_combine: bool,
}

impl<'a> ConstantReader<'a> {
    fn new(store: &'a Store) -> Self {
        ConstantReader {
            store,
            room: LARGEST_VALUE,
            may_combine: true,
        }
    }

    fn combines_games(&self, position: Position) -> bool {
        match self.store.shape(position) {
            Shape::Game(_) => false,
            Shape::Options => !self.store.members(position).is_empty(),
            Shape::Sum | Shape::Unordered => true,
        }
    }
    fn value(&mut self, word: Word, ty: &Type) -> Attempt<Symbolic> {
        let store = self.store;
        self.room = self
            .room
            .checked_sub(1)
            .ok_or(Obstacle::TooLarge("a constant in it is too large"))?;
        Ok(match ty {
            Type::Never => NO_VALUE,
            Type::Number => Symbolic::number(i128::from(word)),
            Type::Fraction => Symbolic::Fraction(
                i128::from(store.items(word)[0]).into(),
                store.items(word)[1].into(),
            ),
            Type::Outcome if word == D => Symbolic::number(i128::from(D)),
            Type::Truth | Type::Outcome => Symbolic::truth(word != 0),
            Type::Text => Symbolic::Text(store.text(word).clone()),
            Type::Position if store.shape(Position(word)) == Shape::Unordered => {
                return unsupported(Unsupported::GameStructure);
            }
            Type::Position if !self.may_combine && self.combines_games(Position(word)) => {
                return unsupported(Unsupported::Endings);
            }
            Type::Position => Symbolic::Position(
                store
                    .parts(Position(word))
                    .into_iter()
                    .map(|part| self.summand(part))
                    .collect::<Attempt<_>>()?,
            ),
            Type::Range => self.items(word, &Type::Number)?,
            Type::List(item) | Type::Set(item) => self.items(word, item)?,
        })
    }

    fn items(&mut self, list: Word, item: &Type) -> Attempt<Symbolic> {
        self.store
            .items(list)
            .iter()
            .map(|&each| self.value(each, item))
            .collect::<Attempt<_>>()
            .map(Symbolic::Items)
    }

    fn summand(&mut self, part: Position) -> Attempt<Summand> {
        let store = self.store;
        match store.shape(part) {
            Shape::Game(game) => {
                let types = store.signature(game).parameters.iter().enumerate();
                Ok(Summand::Made(
                    game,
                    types
                        .map(|(index, ty)| self.value(store.argument(part, index), ty))
                        .collect::<Attempt<_>>()?,
                ))
            }
            Shape::Options => Ok(Summand::Listed(Box::new(with_stack(|| {
                self.items(store.members(part), &Type::Position)
            })?))),
            Shape::Sum | Shape::Unordered => unsupported(Unsupported::GameStructure),
        }
    }
}
