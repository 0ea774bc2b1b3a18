//! Symbolic positions: their making, their options and their values.

use super::automaton::Automaton;
use super::bags::{Bag, Strand};
use super::induction::Question;
use super::logic::Term;
use super::symbolic::{Prover, not_covered};
use super::values::{Part, Value};
use super::{Attempt, outside};
use crate::eval::Assumption;
use crate::file::Basis;
use crate::typing::{Convention, Expr, GameOp, Rules};
use crate::value::{GameId, Native};

fn summands(position: &Value) -> Attempt<&[Part]> {
    match position {
        Value::Position(parts) if !parts.is_empty() => Ok(parts),
        _ => outside("it uses an empty sum"),
    }
}

/// Adds the numbers in a value to `numbers`.
fn collect_numbers(value: &Value, numbers: &mut Vec<Term>) -> Attempt<()> {
    match value {
        Value::Number(term) => numbers.push(term.clone()),
        Value::Truth(_) | Value::Text(_) => {}
        _ => value.fixed_items()?.iter().try_for_each(|item| collect_numbers(item, numbers))?,
    }
    Ok(())
}

impl Prover<'_> {
    pub fn make(&mut self, game: GameId, mut arguments: Vec<Value>) -> Attempt<Value> {
        // Truths pick the family of a position, so they must be constants.
        if let Some((place, Value::Truth(set))) = arguments
            .iter()
            .cloned()
            .enumerate()
            .find(|(_, each)| each.set().is_ok_and(|set| set.as_constant().is_none()))
        {
            arguments[place] = Value::Choice(vec![(set.not(), Value::truth(false)), (set, Value::truth(true))]);
            return self.for_each_choice(arguments, &mut |prover, arguments| prover.make(game, arguments));
        }
        let mut numbers = Vec::new();
        arguments.iter().try_for_each(|argument| collect_numbers(argument, &mut numbers))?;
        numbers.iter().try_for_each(|number| self.must_be_natural(number))?;
        let part = Part { game, arguments };
        let is_allowed = self.meets_requirement(&part)?;
        self.fault_if(&is_allowed.not())?;
        Ok(Value::Position(vec![part]))
    }

    pub fn meets_requirement(&mut self, Part { game, arguments }: &Part) -> Attempt<Automaton> {
        let typed = &self.program.games[game.0 as usize];
        if !matches!(typed.rules, Rules::Moves(_)) {
            return outside(format!("`{}` is not given by move rules", self.program.signatures[game.0 as usize].name));
        }
        let Some(condition) = &typed.requires else { return Ok(Automaton::constant(true)) };
        self.nested(|prover| prover.condition(condition, &mut Prover::frame_for(arguments.clone(), typed.frame)))
    }

    pub fn add(left: &Value, right: &Value) -> Attempt<Value> {
        let (Value::Position(left), Value::Position(right)) = (left, right) else {
            return outside("it adds what are not positions");
        };
        if right.is_empty() {
            return outside("it uses an empty sum");
        }
        Ok(Value::Position([&left[..], right].concat()))
    }

    /// Every item is a position, never a choice.
    pub fn option_strands(&mut self, parts: &[Part]) -> Attempt<Vec<Strand>> {
        let mut options = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let typed = &self.program.games[part.game.0 as usize];
            let Rules::Moves(rules) = &typed.rules else { return outside("a game in it is not given by move rules") };
            for (rule, _) in rules {
                let mut frame = Prover::frame_for(part.arguments.clone(), typed.frame);
                let strands = self.nested(|prover| prover.loop_strands(&rule.clauses, &rule.element, &mut frame))?;
                for strand in self.flat_map(strands, |_, option| Ok(Self::alternatives(option)))? {
                    let item =
                        Value::Position([&parts[..index], summands(&strand.item)?, &parts[index + 1..]].concat());
                    options.push(Strand { item, ..strand });
                }
            }
        }
        Ok(options)
    }

    pub fn game_operation(&mut self, op: GameOp, values: &[Value], expr: &Expr) -> Attempt<Value> {
        let parts = match op {
            GameOp::Add => return summands(&values[0]).and_then(|_| Self::add(&values[0], &values[1])),
            GameOp::Followers
            | GameOp::Birthday
            | GameOp::Unordered
            | GameOp::FromOptions
            | GameOp::Period
            | GameOp::Preperiod => {
                return not_covered(expr, "is beyond the proof methods");
            }
            _ => summands(&values[0])?,
        };
        Ok(match op {
            GameOp::Grundy(convention) => {
                Value::Number(self.position_value(parts, Question { convention, is_outcome: false })?)
            }
            GameOp::Outcome(convention) => Value::Truth(self.outcome(parts, convention)?),
            GameOp::Parts => Value::List(parts.iter().map(|part| Value::Position(vec![part.clone()])).collect()),
            GameOp::State => {
                let mut numbers = Vec::new();
                for part in parts {
                    let signature = &self.program.signatures[part.game.0 as usize];
                    let first = usize::from(signature.native.is_some_and(Native::has_rule_argument));
                    if signature.parameters[first..].iter().any(|ty| *ty.innermost() != crate::value::Type::Number) {
                        return not_covered(expr, "holds more than numbers");
                    }
                    part.arguments[first..].iter().try_for_each(|argument| collect_numbers(argument, &mut numbers))?;
                }
                Value::List(numbers.into_iter().map(Value::Number).collect())
            }
            GameOp::IsTerminal => {
                let options = self.option_strands(parts)?;
                Value::Truth(self.any(&options, |_, _| Ok(Automaton::constant(true)))?.not())
            }
            _ => {
                let bag = if op == GameOp::Options {
                    Bag::Options(parts.to_vec())
                } else {
                    Bag::WinningMoves(parts.to_vec())
                }
                .into_value();
                // The evaluator lists them here, so their faults belong here, even if they are never used.
                self.strands(&bag, 1)?;
                bag
            }
        })
    }

    fn outcome(&mut self, parts: &[Part], convention: Convention) -> Attempt<Automaton> {
        let value = self.position_value(parts, Question { convention, is_outcome: true })?;
        Ok(self.logic.equal(&value, &0.into())?.not())
    }

    pub fn is_winning(&mut self, position: &Value) -> Attempt<Automaton> {
        self.outcome(summands(position)?, Convention::Normal)
    }

    /// Refuses a sum unless the sum theorem applies and may be used.
    pub fn use_sum_theorem(&mut self, convention: Convention) -> Attempt<()> {
        if convention == Convention::Misere {
            return outside("a misère sum has no value from its parts");
        } else if self.logic.machine.basis() == Basis::Definition {
            return outside("a sum needs the sum theorem, which `from: definition` rules out");
        }
        self.assumes.insert(Assumption::SumTheorem);
        Ok(())
    }

    /// The value, or if only the outcome is asked for, a number that is 0 just when the value is.
    fn position_value(&mut self, parts: &[Part], question: Question) -> Attempt<Term> {
        let [only] = parts else {
            self.use_sum_theorem(question.convention)?;
            let values = parts
                .iter()
                .map(|part| self.part_value(part, Question { is_outcome: false, ..question }))
                .collect::<Attempt<Vec<_>>>()?;
            return self.nim_sum(&values);
        };
        self.part_value(only, question)
    }

    pub fn nim_sum(&mut self, terms: &[Term]) -> Attempt<Term> {
        let Some((first, rest)) = terms.split_first() else { return Ok(0.into()) };
        rest.iter().try_fold(first.clone(), |sum, term| self.logic.bitwise(&sum, term, |a, b| a ^ b))
    }

    fn part_value(&mut self, part: &Part, question: Question) -> Attempt<Term> {
        let (family, terms) = self.family_of(part)?;
        let law = self.law(family, question)?;
        let is_known = self.logic.substitute(&law.known, &law.formals, &terms)?;
        self.fault_if(&is_known.not())?;
        law.value_at(&terms, &mut self.logic)
    }
}
