//! Reads candidate formulas out of a claim. Nothing here is trusted: induction checks every candidate.

use super::Attempt;
use super::automaton::{Automaton, Var};
use super::induction::Question;
use super::logic::Term;
use super::symbolic::{Frame, Prover};
use super::values::Value;
use crate::typing::{Comparison, Expr, GameOp, Kind, Op};

/// Relations between a family's formals and `result`.
pub struct Hint {
    pub family: usize,
    pub question: Question,
    pub result: Var,
    /// What the claim states.
    pub stated: Automaton,
    /// Its natural reading outside the lemma's cases, where play may also lead.
    pub extended: Automaton,
    pub text: String,
}

/// A statement that a position has a value.
struct Reading {
    question: Question,
    position: Value,
    value: Term,
    /// The value to suppose outside the lemma's cases.
    elsewhere: Term,
}

impl Prover<'_> {
    /// If the expression asks for a position's value or outcome: which, and of what.
    fn asked(&mut self, expr: &Expr, frame: &mut Frame) -> Attempt<Option<(Question, Value)>> {
        match &expr.kind {
            Kind::Op(Op::Game(op @ (GameOp::Grundy(convention) | GameOp::Outcome(convention))), operands) => {
                Ok(Some((
                    Question { convention: *convention, is_outcome: matches!(op, GameOp::Outcome(_)) },
                    self.value(&operands[0], frame)?,
                )))
            }
            _ => self.inside_call(expr, frame, Self::asked),
        }
    }

    fn inside_call<T>(
        &mut self,
        expr: &Expr,
        frame: &mut Frame,
        read: impl FnOnce(&mut Self, &Expr, &mut Frame) -> Attempt<Option<T>>,
    ) -> Attempt<Option<T>> {
        let Kind::Call(id, arguments) = &expr.kind else { return Ok(None) };
        let function = &self.program.functions[id.0];
        if function.is_recursive {
            return Ok(None);
        }
        let arguments = arguments.iter().map(|argument| self.value(argument, frame)).collect::<Attempt<_>>()?;
        crate::base::with_stack(|| read(self, &function.body, &mut Prover::frame_for(arguments, function.frame)))
    }

    /// If the condition says that a position is P, or that it is N: the position, and whether it says N.
    fn outcome_test(&mut self, expr: &Expr, frame: &mut Frame) -> Attempt<Option<(Question, Value, bool)>> {
        let Kind::Op(Op::Compare(comparison), sides) = &expr.kind else {
            return self.inside_call(expr, frame, Self::outcome_test);
        };
        for (asking, other) in [(&sides[0], &sides[1]), (&sides[1], &sides[0])] {
            if let Some(constant) = other.constant()
                && let Some((question, position)) = self.asked(asking, frame)?
                && (constant == 0 || question.is_outcome)
            {
                return Ok(Some((
                    Question { is_outcome: true, ..question },
                    position,
                    (*comparison == Comparison::Equal) == (constant != 0),
                )));
            }
        }
        Ok(None)
    }

    fn reading(&mut self, expr: &Expr, frame: &mut Frame) -> Attempt<Option<Reading>> {
        if let Some((question, position, says_n)) = self.outcome_test(expr, frame)? {
            return Ok(Some(Reading {
                question,
                position,
                value: i128::from(says_n).into(),
                elsewhere: i128::from(!says_n).into(),
            }));
        }
        let Kind::Op(Op::Compare(Comparison::Equal), sides) = &expr.kind else { return Ok(None) };
        for (asking, other) in [(&sides[0], &sides[1]), (&sides[1], &sides[0])] {
            let found = match self.asked(asking, frame)? {
                Some((question, position)) => Some((question, position, true)),
                None => self.outcome_test(asking, frame)?,
            };
            let Some((question, position, says_n)) = found else { continue };
            let value = match self.value(other, frame)? {
                Value::Truth(holds) => {
                    self.logic.choose(&holds, &i128::from(says_n).into(), &i128::from(!says_n).into())?
                }
                number => number.term()?,
            };
            return Ok(Some(Reading { question, position, elsewhere: value.clone(), value }));
        }
        Ok(None)
    }

    /// `cases` are the lemma's cases, and `guard` the conditions inside the claim on the way to `expr`.
    pub fn collect_hints(
        &mut self,
        expr: &Expr,
        frame: &mut Frame,
        cases: &Automaton,
        guard: &Automaton,
    ) -> Attempt<()> {
        if let Kind::If(parts) = &expr.kind {
            if parts[2].constant() == Some(0) {
                return parts[..2].iter().try_for_each(|part| self.collect_hints(part, frame, cases, guard));
            }
            let condition = self.condition(&parts[0], frame)?;
            for (branch, side) in [(&parts[1], condition.clone()), (&parts[2], condition.not())] {
                let guard = self.logic.and(guard, &side)?;
                self.collect_hints(branch, frame, cases, &guard)?;
            }
            return Ok(());
        }
        let Some(Reading { question, position, value, elsewhere }) = self.reading(expr, frame)? else { return Ok(()) };
        for strand in Self::alternatives(position) {
            let Value::Position(parts) = &strand.item else { continue };
            let [part] = &parts[..] else { continue };
            let ((family, numbers), result, roots) =
                (self.family_of(part)?, self.logic.fresh(), self.context.roots.clone());
            let applies = self.logic.and(guard, &strand.guard)?;
            let mut relation = |value: &Term, limit: &Automaton| {
                let mut set = self.logic.equal(&result.into(), value)?;
                set = self.logic.and(&set, limit)?;
                set = self.logic.and(&set, &applies)?;
                let formals = self.laws.families[family].formals.clone();
                // Each root goes as soon as no later number needs it, which keeps the alphabet small.
                for (index, (formal, number)) in formals.iter().zip(&numbers).enumerate() {
                    let binding = self.logic.equal(&(*formal).into(), number)?;
                    let later = numbers[index + 1..]
                        .iter()
                        .map(|number| self.logic.equal(&result.into(), number))
                        .collect::<Attempt<Vec<_>>>()?;
                    let done: Vec<Var> = roots
                        .iter()
                        .copied()
                        .filter(|root| {
                            binding.tracks().contains(root) && !later.iter().any(|set| set.tracks().contains(root))
                        })
                        .collect();
                    set = self.logic.exists(&done, &set, &binding)?;
                }
                self.logic.exists(&roots, &set, &Automaton::constant(true))
            };
            let (stated, extended) = (relation(&value, cases)?, relation(&elsewhere, &Automaton::constant(true))?);
            self.hints.push(Hint { family, question, result, stated, extended, text: expr.span.text() });
        }
        Ok(())
    }
}
