//! Values and outcomes of positions, from laws.
//!
//! A named game's value comes only from a law, with a gap where the laws are silent. A law also says that play from
//! there ends without a fault. If only the outcome has a law, the value is an unknown that is 0 just at P-positions.
//! Two such unknowns are one only if their arguments are the same terms and fix the position, as a list's totals do
//! not. With no law at all, there is a gap wherever the value is asked for.
//!
//! `game(options)` obeys the mex rule, and has misère value 1 if it has no option. The value of a sum comes from the
//! law of the sum, applied from left to right: xor is not assumed. A sum of any length is a total only if that law is
//! xor everywhere. Misère values do not fix that of a sum, so that is refused.

use super::condition::Condition;
use super::families::{Question, Subject};
use super::lowerer::Lowerer;
use super::positions::summands;
use super::scope::{Answer, Meaning};
use super::symbolic::{Fidelity, Summand, Symbolic};
use crate::prove::formula::{Formula, Term, Totalling, Var};
use crate::prove::obstacle::{Attempt, Forgotten, Unsupported, unsupported};
use crate::typing::Convention;

impl Lowerer<'_, '_> {
    /// What the laws give, with a gap where they give nothing. With no law at all, it is an unknown.
    pub fn ask(
        &mut self,
        subject: Subject,
        question: Question,
        arguments: &[Term],
    ) -> Attempt<Term> {
        self.findings.has_asked_for_law = true;
        if let Some(relation) = self.laws.relation(subject, question) {
            let answer = relation.value_at(arguments);
            self.gap_where(&!Formula::for_some(|result| {
                relation.at(arguments.iter().chain([result]))
            }));
            return Ok(answer);
        }
        self.want(subject, question);
        let outcome = match self.laws.relation(subject, question.outcome()) {
            Some(_) => Some(self.ask(subject, question.outcome(), arguments)?),
            None => {
                self.gap_where(&true.into());
                None
            }
        };
        self.forget(Forgotten::Values);
        // Two lists with the same totals may differ in value. That matters only once the unknown is relied on.
        let is_fixed_by_arguments = outcome.is_none()
            || !matches!(subject, Subject::Family(id) if self.workspace.family(id).has_list());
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
        let facts = outcome.map_or(true.into(), |outcome| {
            outcome.equals(0).iff(&Term::from(var).equals(0))
        });
        let answer = Answer {
            subject,
            arguments: arguments.to_vec(),
            values: vec![(question.convention, var)],
        };
        self.add_unknown(home, vec![var], &facts, Meaning::Answer(answer));
        Ok(var.into())
    }

    /// The unknown that stands for the same value already.
    fn earlier_answer(
        &self,
        subject: Subject,
        question: Question,
        arguments: &[Term],
    ) -> Option<Var> {
        for unknown in self.scope.unknowns() {
            if let Meaning::Answer(earlier) = unknown.meaning
                && earlier.subject == subject
                && earlier.arguments == arguments
                && let [(convention, var)] = earlier.values[..]
                && convention == question.convention
            {
                return Some(var);
            }
        }
        None
    }

    pub fn grundy(&mut self, position: &Symbolic, convention: Convention) -> Attempt<Term> {
        let question = Question {
            convention,
            is_outcome: false,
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
        Ok(self.is_n_position(position, Convention::Normal)?.negated())
    }

    pub fn is_n_position(
        &mut self,
        position: &Symbolic,
        convention: Convention,
    ) -> Attempt<Condition> {
        let mut of_sum = |lowerer: &mut Self, sum: Vec<Symbolic>| {
            let sum = summands(&sum[0])?;
            let [Summand::Listed(options)] = sum else {
                let question = Question {
                    convention,
                    is_outcome: true,
                };
                let value = lowerer.value_of_sum(sum, question)?;
                return Ok(Symbolic::truth(value.at_least(1)));
            };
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
            _ if question.convention == Convention::Misere => unsupported(Unsupported::MisereSum),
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

    fn value_of_summand(&mut self, summand: &Summand, question: Question) -> Attempt<Term> {
        let convention = question.convention;
        match summand {
            Summand::Abstract(game) => Ok(game.value_in(convention).into()),
            Summand::Made(game, arguments) => {
                let target = self.family_of(*game, arguments)?;
                self.ask(Subject::Family(target.family), question, &target.arguments)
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
        self.findings.has_asked_for_law = true;
        let [left, right] = [Var::fresh(), Var::fresh()];
        let is_xor = match self.laws.relation(Subject::Sum, Question::NORMAL_VALUE) {
            Some(law) => {
                let xor = Term::from(left).xor(&right.into());
                Formula::for_all(&[left, right], law.at([left.into(), right.into(), xor]))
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
