//! Values and outcomes of positions, from laws.
//!
//! A named game's value comes only from a law, with a gap where the laws are silent. A law also says that play from
//! there ends without a fault. Where the laws allow several results, the value is an unknown that is one of them.
//! Two such unknowns are one only if their arguments are the same terms and fix the position, as a list's totals do
//! not. With no law at all, there is a gap wherever the value is asked for.
//!
//! `game(options)` obeys the mex rule, and has misère value 1 if it has no option. The value of a sum comes from the
//! law of the sum, applied from left to right: xor is not assumed. A sum of any length is a total only if that law is
//! xor everywhere. Misère values do not fix that of a sum, so a misère sum of named games is a family of its own,
//! and of any other only a summand `*1`, which has a law, or `*0` is taken off.
//! A game from which `wins` or `draws` can be reached has only an outcome, alone and in normal play. An outcome is a
//! truth, unless it may be D: then it is a number.

use super::condition::Condition;
use super::families::Subject;
use super::laws::{Question, Scale};
use super::lowerer::Lowerer;
use super::positions::summands;
use super::scope::{Answer, Meaning, Unknown};
use super::symbolic::{Exponent, Fidelity, Summand, Symbolic};
use super::workspace::MoveTarget;
use crate::prove::formula::{Formula, Term, Totalling, Var};
use crate::prove::obstacle::{Attempt, Forgotten, Unsupported, unsupported};
use crate::typing::Convention;
use crate::value::Type;
use crate::value::{GameId, Native, P};

/// A misère sum of more games has too many numbers for automata.
const MOST_MISERE_PARTS: usize = 3;

impl Lowerer<'_, '_> {
    /// The result by the laws, with a gap where they are silent.
    pub fn ask(
        &mut self,
        subject: Subject,
        question: Question,
        arguments: &[Term],
    ) -> Attempt<Term> {
        self.note_asking(subject);
        let known = self.laws.knowledge(subject, question);
        if let Some(function) = self.laws.function(subject, question) {
            let is_silent = !function.speaks_at(arguments);
            let is_all_that_is_known = known.as_ref().is_some_and(|known| known.is_function);
            if is_all_that_is_known || !self.may_be(&is_silent)? {
                self.gap_where(&is_silent);
                return Ok(function.relation.value_at(arguments));
            }
        }
        self.want(subject, question);
        self.forget(Forgotten::Values);
        let is_silent = known
            .as_ref()
            .map_or(true.into(), |known| !known.speaks_at(arguments));
        self.gap_where(&is_silent);
        // Two lists with the same totals may differ in value. That matters only once the unknown is relied on.
        let is_fixed_by_arguments = known.is_none() || self.is_fixed_by_formals(subject);
        if is_fixed_by_arguments
            && let Some(earlier) = self.earlier_answer(subject, question, arguments)
        {
            return Ok(earlier.into());
        }
        let home = if is_fixed_by_arguments {
            self.home_of(arguments)?
        } else {
            self.scope.innermost_variable()
        };
        let var = Var::fresh();
        let facts = known.map_or(true.into(), |known| known.allows(arguments, &var.into()));
        let answer = Answer {
            subject,
            question,
            arguments: arguments.to_vec(),
        };
        self.add_unknown(home, vec![var], &facts, Meaning::Answer(answer));
        Ok(var.into())
    }

    fn is_fixed_by_formals(&self, subject: Subject) -> bool {
        match subject {
            Subject::Family(id) | Subject::Strategy(_, id) => !self.workspace.family(id).has_list(),
            Subject::Definition(id) => !self.workspace.program.functions[id.0]
                .parameters
                .contains(&Type::Position),
            Subject::Sum | Subject::SumWithStar(_) => false,
        }
    }

    /// The unknown that stands for the same result already.
    fn earlier_answer(
        &self,
        subject: Subject,
        question: Question,
        arguments: &[Term],
    ) -> Option<Var> {
        let is_it = |unknown: &Unknown| {
            matches!(&unknown.meaning, Meaning::Answer(earlier)
if (earlier.subject, earlier.question) == (subject, question) && earlier.arguments == arguments)
        };
        let earlier = self.scope.unknowns().into_iter().find(is_it)?;
        Some(earlier.vars[0])
    }

    fn ask_of_family(&mut self, target: &MoveTarget, question: Question) -> Attempt<Term> {
        let position = &self.workspace.family(target.family).typical.position;
        self.workspace.require_answer(position, question)?;
        self.ask(Subject::Family(target.family), question, &target.arguments)
    }

    /// `grundy(position)`, which is an exponent if that is how its law gives it.
    pub fn value_or_exponent(
        &mut self,
        position: &Symbolic,
        convention: Convention,
    ) -> Attempt<Symbolic> {
        let power = Question {
            convention,
            scale: Scale::Power,
        };
        let has_powers = self.laws.0.iter().any(|law| law.question == power);
        if has_powers && let sum @ [Summand::Made(..)] = summands(position)? {
            let target = self.family_of(sum)?;
            let has_function = |question| {
                self.laws
                    .function(Subject::Family(target.family), question)
                    .is_some()
            };
            if has_function(power) && !has_function(power.value()) {
                let power = self.ask_of_family(&target, power)?;
                return Ok(Symbolic::Exponent(Exponent { power, offset: 0 }));
            }
        }
        self.grundy(position, convention).map(Symbolic::Number)
    }

    /// `outcome(position)`
    pub fn outcome(&mut self, position: &Symbolic, convention: Convention) -> Attempt<Symbolic> {
        if self.workspace.program.has_draws
            && let sum @ [Summand::Made(..)] = summands(position)?
        {
            let target = self.family_of(sum)?;
            if self
                .workspace
                .may_draw(&self.workspace.family(target.family).typical.position)
            {
                let question = Question {
                    convention,
                    scale: Scale::Outcome,
                };
                return self.ask_of_family(&target, question).map(Symbolic::Number);
            }
        }
        self.is_n_position(position, convention)
            .map(Symbolic::Truth)
    }

    pub fn grundy(&mut self, position: &Symbolic, convention: Convention) -> Attempt<Term> {
        let question = Question {
            convention,
            scale: Scale::Value,
        };
        let mut of_sum = |lowerer: &mut Self, sum: Vec<Symbolic>| {
            lowerer
                .value_of_sum(summands(&sum[0])?, question)
                .map(Symbolic::Number)
        };
        self.for_each_case(vec![position.clone()], &mut of_sum)?
            .term()
    }

    pub fn is_p_position(&mut self, position: &Symbolic) -> Attempt<Condition> {
        let outcome = self.outcome(position, Convention::Normal)?;
        self.equal(&outcome, &Symbolic::truth(P != 0), &Type::Outcome)
    }

    /// Of a position that cannot be drawn.
    fn is_n_position(&mut self, position: &Symbolic, convention: Convention) -> Attempt<Condition> {
        let mut of_sum = |lowerer: &mut Self, sum: Vec<Symbolic>| {
            let sum = summands(&sum[0])?;
            let [Summand::Listed(options)] = sum else {
                let question = Question {
                    convention,
                    scale: Scale::Outcome,
                };
                let value = lowerer.value_of_sum(sum, question)?;
                return Ok(Symbolic::truth(value.at_least(1)));
            };
            lowerer.workspace.require_normal_endings()?;
            let options = lowerer.members(options)?;
            let mut wins = vec![lowerer.any(&options, |lowerer, option| {
                Ok(lowerer.is_n_position(option, convention)?.negated())
            })?];
            if convention == Convention::Misere {
                wins.push(lowerer.is_terminal(sum)?);
            }
            Ok(Symbolic::Truth(Condition::any(wins)))
        };
        self.for_each_case(vec![position.clone()], &mut of_sum)?
            .condition()
    }

    /// If only the outcome is asked for, the result may be any number that is 0 just when the value is.
    fn value_of_sum(&mut self, sum: &[Summand], question: Question) -> Attempt<Term> {
        match sum {
            [only] => self.value_of_summand(only, question),
            _ if question.convention == Convention::Misere => {
                self.misere_value_of_sum(sum, question)
            }
            [earlier @ .., last] => {
                let values = [
                    self.value_of_sum(earlier, question.value())?,
                    self.value_of_summand(last, question.value())?,
                ];
                self.ask(Subject::Sum, Question::NORMAL_VALUE, &values)
            }
            [] => unsupported(Unsupported::GameStructure),
        }
    }

    /// Its game and its size, if it is one nim heap of a constant size.
    fn as_constant_heap(&self, summand: &Summand) -> Option<(GameId, i128)> {
        let Summand::Made(game, arguments) = summand else {
            return None;
        };
        let is_nim = self.workspace.program.signatures[game.0 as usize].native == Some(Native::Nim);
        let [Symbolic::Items(heaps)] = &arguments[..] else {
            return None;
        };
        let [heap] = &heaps[..] else { return None };
        Some((*game, heap.as_constant().filter(|_| is_nim)?))
    }

    /// The order of the summands makes no difference to play, and nor does an empty heap.
    fn misere_value_of_sum(&mut self, sum: &[Summand], question: Question) -> Attempt<Term> {
        let are_named = sum
            .iter()
            .all(|summand| matches!(summand, Summand::Made(..)));
        if are_named && sum.len() <= MOST_MISERE_PARTS {
            let target = self.family_of(sum)?;
            return self.ask_of_family(&target, question);
        }
        let heaps = sum
            .iter()
            .map(|summand| self.as_constant_heap(summand))
            .enumerate();
        let Some((place, (nim, size))) = heaps
            .filter_map(|(place, heap)| Some((place, heap?)))
            .find(|(_, heap)| heap.1 <= 1)
        else {
            return unsupported(Unsupported::MisereSum);
        };
        let rest = self.value_of_sum(
            &[&sum[..place], &sum[place + 1..]].concat(),
            question.value(),
        )?;
        if size == 1 {
            self.ask(Subject::SumWithStar(nim), question.value(), &[rest])
        } else {
            Ok(rest)
        }
    }

    fn value_of_summand(&mut self, summand: &Summand, question: Question) -> Attempt<Term> {
        let convention = question.convention;
        match summand {
            Summand::Abstract(game) => Ok(game.value_in(convention).into()),
            Summand::Made(..) => {
                let target = self.family_of(std::slice::from_ref(summand))?;
                self.ask_of_family(&target, question)
            }
            Summand::Listed(options) => {
                let options = self.members(options)?;
                let mex = self.mex(&options, |lowerer, option| {
                    lowerer.grundy(option, convention)
                })?;
                if convention == Convention::Normal {
                    return Ok(mex);
                }
                let is_terminal = self.is_terminal(std::slice::from_ref(summand))?;
                Ok(Term::choose(&self.exactly(&is_terminal), &1.into(), &mex))
            }
            Summand::Several(_) if convention == Convention::Misere => {
                unsupported(Unsupported::MisereSum)
            }
            Summand::Several(positions) => self.value_of_several(positions),
        }
    }

    /// The law of the sum, folded over a list. Totals can do that only if the law is xor, so there is a gap if not.
    fn value_of_several(&mut self, positions: &Symbolic) -> Attempt<Term> {
        self.note_asking(Subject::Sum);
        let [left, right] = [Var::fresh(), Var::fresh()];
        let is_xor = match self.laws.function(Subject::Sum, Question::NORMAL_VALUE) {
            Some(law) => {
                let xor = Term::from(left).xor(&right.into());
                Formula::for_all(
                    &[left, right],
                    law.allows(&[left.into(), right.into()], &xor),
                )
            }
            None => {
                self.want(Subject::Sum, Question::NORMAL_VALUE);
                false.into()
            }
        };
        self.gap_where(&!is_xor);
        let positions = self.comprehensions(positions, 1, Fidelity::Counts)?;
        self.total(&positions, Totalling::Xor, |lowerer, position| {
            lowerer.grundy(position, Convention::Normal)
        })
    }
}
