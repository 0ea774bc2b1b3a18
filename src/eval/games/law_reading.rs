//! What the proved laws say of one position.
//!
//! A law speaks of a position only if its summands, made from some values of its variables, are the position's own,
//! and those values are among its cases. The true result then meets its condition. So a result is fixed if the laws
//! that speak rule out all others. A law that cannot be evaluated rules out nothing.

use std::cell::Cell;
use std::rc::Rc;

use crate::base::{Fallible, Limit, Metered, cost};
use crate::eval::runtime::{Code, LawCode, Machine, PositionLaw};
use crate::typing::{
    Arithmetic, CollectionOp, Comparison, Convention, DomainOp, Expr, Kind, Measure, Op, Slot,
    TypedGame,
};
use crate::value::{D, N, P, Position, Shape, Store, Type, Word};

/// For one evaluation of a law, which may ask about other games.
const LAW_WORK: u64 = 50_000_000;
/// Where laws only bound the value, up to so many values are tried.
const MOST_VALUES_TRIED: Word = 64;
/// A law of a longer sum is not matched, since its summands are tried in every order.
const MOST_SUMMANDS: usize = 5;

/// What the laws fix.
#[derive(Clone, Copy, Default)]
pub struct Fixed {
    pub value: Option<u64>,
    pub outcome: Option<Word>,
}

/// A law that speaks of a position, with the values of its variables there.
struct Speaker {
    code: Rc<LawCode>,
    variables: Vec<Word>,
}

pub fn outcome_of_value(value: Word) -> Word {
    if value == 0 { P } else { N }
}

/// The least and the greatest number in the slot `value` with which a condition may hold.
fn bounds(condition: &Expr, value: Slot) -> [Expr; 2] {
    let is_given = |expr: &Expr| !expr.reads(value) && !expr.reads(value + 1);
    let unknown = Expr::slot(value, Type::Number);
    if condition.as_truth() == Some(false) {
        return [Word::MAX, -1].map(Expr::from);
    }
    if let Kind::If(parts) = &condition.kind {
        let [
            [if_low, if_high],
            [then_low, then_high],
            [else_low, else_high],
        ] = parts.each_ref().map(|part| bounds(part, value));
        if is_given(&parts[0]) {
            return [
                parts[0].select(then_low, else_low),
                parts[0].select(then_high, else_high),
            ];
        }
        let low = if_low.with(Arithmetic::Max, then_low);
        let high = if_high.with(Arithmetic::Min, then_high);
        return [
            low.with(Arithmetic::Min, else_low),
            high.with(Arithmetic::Max, else_high),
        ];
    }
    let sides_of = |comparison: Comparison| condition.operands_of(Op::Compare(comparison));
    if let Some([left, right]) = sides_of(Comparison::Equal) {
        let power = Expr::from(2).with(Arithmetic::Power, &unknown);
        for (own, other) in [(left, right), (right, left)] {
            if *own == unknown && is_given(other) {
                return [other.clone(), other.clone()];
            } else if *own == power && is_given(other) {
                let exponent = other.measured(Measure::BitLength).minus(1);
                return [exponent.clone(), exponent];
            }
        }
    }
    if let Some([left, right]) = sides_of(Comparison::LessOrEqual).or(sides_of(Comparison::Less))
        && *left == unknown
        && is_given(right)
    {
        return [0.into(), right.clone()];
    }
    [0, Word::MAX].map(Expr::from)
}

/// Guesses the variables with which a pattern gives this value. The caller makes the pattern, and so checks the guess.
fn guess_variables(store: &Store, pattern: &Expr, value: Word, variables: &mut [Word]) {
    if let Kind::Slot(slot) = pattern.kind {
        variables[slot] = value;
    } else if let Kind::Make(_, arguments) = &pattern.kind {
        for (place, argument) in arguments.iter().enumerate() {
            let own = store.argument(Position(value), place);
            guess_variables(store, argument, own, variables);
        }
    } else if let Some([members]) = pattern.operands_of(Op::Collection(CollectionOp::ToSet)) {
        guess_variables(store, members, value, variables);
    } else if let Some(items) = pattern.operands_of(Op::Collection(CollectionOp::Literal)) {
        for (item, &own) in items.iter().zip(store.items(value)) {
            guess_variables(store, item, own, variables);
        }
    } else if let Some([low, high]) = pattern.operands_of(Op::Domain(DomainOp::Range)) {
        let members = store.items(value);
        guess_variables(store, low, *members.first().unwrap_or(&1), variables);
        guess_variables(store, high, *members.last().unwrap_or(&0), variables);
    }
}

impl Machine {
    pub(super) fn adopt(&mut self, law: PositionLaw) {
        let bounds = bounds(&law.condition, law.variables);
        let slots = (0..law.variables + 2).map(|slot| Expr::slot(slot, Type::Never));
        let slots = Vec::from_iter(slots);
        // A bound may hold one part of the condition twice, and no two variables of a frame share a slot.
        let bounds = bounds.map(|bound| with_fresh_slots(&bound, &slots));
        let exprs = law.summands.iter().chain(&bounds);
        let frames = exprs.chain([&law.cases, &law.condition]).map(Expr::frame);
        let code = LawCode {
            frame: frames.fold(slots.len(), usize::max),
            summands: law.summands.iter().map(|each| self.compile(each)).collect(),
            cases: self.compile(&law.cases),
            condition: self.compile(&law.condition),
            reads_value: law.condition.reads(law.variables),
            bounds: bounds.each_ref().map(|bound| self.compile(bound)),
            is_running: Cell::new(false),
            is_slow: Cell::new(false),
            law,
        };
        self.laws.proved.push(Rc::new(code));
    }

    /// `None` if it has a fault, or is out of reach.
    fn run_piece(&mut self, law: &LawCode, piece: &Code, slots: &[Word]) -> Fallible<Option<Word>> {
        let has_full_share = self.store.meter.work_left() > LAW_WORK && !self.auditing.is_running();
        law.is_running.set(true);
        let result = self.within(LAW_WORK, |machine| {
            machine.deeper(|machine| machine.run_on(piece, law.frame, slots))
        });
        law.is_running.set(false);
        match result {
            Err(stop) if stop.limit().is_some_and(Limit::ends_the_run) => Err(stop),
            Err(_) => Ok(None),
            Ok(None) if has_full_share => {
                law.is_slow.set(true);
                Ok(None)
            }
            Ok(result) => Ok(result),
        }
    }

    /// The law's variables, if it speaks of the sum of `parts` in some order that keeps the first `placed` of them.
    fn variables_at(
        &mut self,
        code: &LawCode,
        parts: &mut [Position],
        placed: usize,
    ) -> Fallible<Option<Vec<Word>>> {
        let Some(pattern) = code.law.summands.get(placed) else {
            return self.variables_in_order(code, parts);
        };
        let Kind::Make(game, _) = pattern.kind else {
            return Ok(None);
        };
        for next in placed..parts.len() {
            if self.store.shape(parts[next]) == Shape::Game(game) {
                parts.swap(placed, next);
                let found = self.variables_at(code, parts, placed + 1)?;
                parts.swap(placed, next);
                if found.is_some() {
                    return Ok(found);
                }
            }
        }
        Ok(None)
    }

    fn variables_in_order(
        &mut self,
        code: &LawCode,
        parts: &[Position],
    ) -> Fallible<Option<Vec<Word>>> {
        self.store.meter.spend(cost::SOLVE_POSITION)?;
        let mut variables = vec![0; code.law.variables];
        for (pattern, part) in code.law.summands.iter().zip(parts) {
            guess_variables(&self.store, pattern, part.0, &mut variables);
        }
        for (summand, part) in code.summands.iter().zip(parts) {
            if self.run_piece(code, summand, &variables)? != Some(part.0) {
                return Ok(None);
            }
        }
        let is_inside = self.run_piece(code, &code.cases, &variables)? == Some(1);
        Ok(is_inside.then_some(variables))
    }

    fn speakers(
        &mut self,
        position: Position,
        convention: Convention,
        skips_slow: bool,
    ) -> Fallible<Vec<Speaker>> {
        let mut parts = self.store.parts(position);
        let mut found = Vec::new();
        for place in 0..self.laws.proved.len() {
            let code = self.laws.proved[place].clone();
            let is_skipped = code.is_running.get() || skips_slow && code.is_slow.get();
            let may_speak = code.law.convention == convention
                && code.summands.len() == parts.len()
                && parts.len() <= MOST_SUMMANDS
                && !(code.law.is_of_values && self.may_draw(position));
            if may_speak
                && !is_skipped
                && let Some(variables) = self.variables_at(&code, &mut parts, 0)?
            {
                found.push(Speaker { code, variables });
            }
        }
        Ok(found)
    }

    /// The laws of the lemmas used so far that speak of a position, each with the values of its variables.
    pub fn used_laws_at(
        &mut self,
        position: Position,
        convention: Convention,
    ) -> Fallible<Vec<(PositionLaw, Vec<Word>)>> {
        let speakers = self.speakers(position, convention, true)?.into_iter();
        let used = speakers.filter(|each| self.laws.used.contains(&each.code.law.lemma));
        Ok(used
            .map(|each| (each.code.law.clone(), each.variables))
            .collect())
    }

    /// `value` is `None` to ask only of the laws that do not read it.
    fn is_allowed(
        &mut self,
        speakers: &[Speaker],
        value: Option<Word>,
        outcome: Word,
    ) -> Fallible<bool> {
        for Speaker { code, variables } in speakers {
            if code.reads_value && value.is_none() {
                continue;
            }
            let slots = [&variables[..], &[value.unwrap_or(0), outcome]].concat();
            if self.run_piece(code, &code.condition, &slots)? == Some(0) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Every result that the laws allow. One with no value stands for all the values of its outcome.
    fn allowed_results(
        &mut self,
        speakers: &[Speaker],
        may_draw: bool,
    ) -> Fallible<Vec<(Option<Word>, Word)>> {
        let (mut low, mut high): (Word, Word) = (0, Word::MAX);
        for Speaker { code, variables } in speakers.iter().filter(|each| each.code.reads_value) {
            let [least, greatest] = &code.bounds;
            low = low.max(self.run_piece(code, least, variables)?.unwrap_or(low));
            high = high.min(self.run_piece(code, greatest, variables)?.unwrap_or(high));
        }
        let candidates: Vec<(Option<Word>, Word)> = if may_draw {
            // A game that only has `wins` is never drawn.
            let can_draw =
                |game: &TypedGame| game.endings.is_endless || game.endings.draws.is_some();
            let draw = self
                .compiled
                .program
                .games
                .iter()
                .any(can_draw)
                .then_some((None, D));
            [(None, P), (None, N)].into_iter().chain(draw).collect()
        } else if high.saturating_sub(low) < MOST_VALUES_TRIED {
            let with_outcome = |value: Word| (Some(value), outcome_of_value(value));
            (low..=high).map(with_outcome).collect()
        } else {
            vec![(Some(0), P), (None, N)]
        };
        let mut allowed = Vec::new();
        for (value, outcome) in candidates {
            if self.is_allowed(speakers, value, outcome)? {
                allowed.push((value, outcome));
            }
        }
        Ok(allowed)
    }

    /// What the laws that are proved so far fix. A search, which asks at every position, `skips_slow` ones.
    pub(super) fn fixed_by_laws(
        &mut self,
        position: Position,
        convention: Convention,
        skips_slow: bool,
    ) -> Fallible<Fixed> {
        if self.laws.proved.is_empty() {
            return Ok(Fixed::default());
        }
        let speakers = self.speakers(position, convention, skips_slow)?;
        if speakers.is_empty() {
            return Ok(Fixed::default());
        }
        let may_draw = self.may_draw(position);
        let allowed = self.allowed_results(&speakers, may_draw)?;
        let Some((&(value, outcome), others)) = allowed.split_first() else {
            self.contradict_laws(position)
        };
        if others.iter().any(|other| other.1 != outcome) {
            return Ok(Fixed::default());
        }
        for Speaker { code, .. } in &speakers {
            if !self.auditing.is_running() && !self.laws.used.contains(&code.law.lemma) {
                self.laws.used.push(code.law.lemma.clone());
            }
        }
        Ok(Fixed {
            value: value.filter(|_| others.is_empty()).map(|only| only as u64),
            outcome: Some(outcome),
        })
    }
}

/// The same expression, with the variables that it binds above the slots of the law and of its result.
fn with_fresh_slots(expr: &Expr, slots: &[Expr]) -> Expr {
    let mut own = slots.to_vec();
    for (slot, ty) in expr.free_slots() {
        own[slot].ty = ty;
    }
    expr.applied(&own)
}
