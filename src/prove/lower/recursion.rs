//! Calls of definitions that recurse on the options of games.
//!
//! Such a call is never unfolded. Its result comes from a law, which also says that the call ends, and there is a gap
//! where the laws are silent. While that law is being proved, it may be used only on arguments that are smaller: each
//! is unchanged or a follower, and one is a follower. The games end, so the sum of their birthdays falls.
//!
//! Of a game that is passed in, only its three numbers are kept. That is safe because the law was proved for every game
//! with those numbers. A position that is not abstract already keeps only its value, whose law shows that it ends. A
//! game that comes back is an unknown, which meets the laws that apply and may be a sum.

use std::rc::Rc;

use super::abstractions::AbstractGame;
use super::families::{Question, Subject};
use super::lowerer::Lowerer;
use super::scope::{Answer, Meaning};
use super::symbolic::{Summand, Symbolic};
use crate::prove::formula::{Formula, Term};
use crate::prove::obstacle::{Attempt, Forgotten, Unsupported, unsupported};
use crate::typing::{Convention, FunctionId};
use crate::value::Type;

fn as_abstract(value: &Symbolic) -> Option<&Rc<AbstractGame>> {
    let Symbolic::Position(summands) = value else {
        return None;
    };
    if let [Summand::Abstract(game)] = &summands[..] {
        Some(game)
    } else {
        None
    }
}

fn is_smaller(arguments: &[Symbolic], formals: &[Symbolic]) -> bool {
    let mut has_option = false;
    for (argument, formal) in arguments.iter().zip(formals) {
        match (as_abstract(argument), as_abstract(formal), argument, formal) {
            (Some(game), Some(formal), ..) if game.descends_from(formal) => has_option = true,
            (Some(game), Some(formal), ..) if Rc::ptr_eq(game, formal) => {}
            (_, _, Symbolic::Number(number), Symbolic::Number(formal)) if number == formal => {}
            _ => return false,
        }
    }
    has_option
}

impl Lowerer<'_, '_> {
    pub fn call_by_law(&mut self, id: FunctionId, arguments: &[Symbolic]) -> Attempt<Symbolic> {
        if self
            .induction
            .as_ref()
            .is_some_and(|(own, formals)| *own == id && !is_smaller(arguments, formals))
        {
            return unsupported(Unsupported::NoDescent);
        }
        let mut numbers = Vec::new();
        for argument in arguments {
            match argument {
                Symbolic::Position(_) => {
                    numbers.extend(self.as_abstract_game(argument)?.vars().map(Term::from))
                }
                Symbolic::Number(number) => numbers.push(number.clone()),
                Symbolic::Exponent(_)
                | Symbolic::Ones(_)
                | Symbolic::Extreme { .. }
                | Symbolic::Count(_)
                | Symbolic::Fraction(..)
                | Symbolic::Truth(_)
                | Symbolic::Text(_)
                | Symbolic::Items(_)
                | Symbolic::Collection(_)
                | Symbolic::AnyLength(_)
                | Symbolic::Cases(_) => return unsupported(Unsupported::Recursion),
            }
        }
        let subject = Subject::Definition(id);
        match self.workspace.program.functions[id.0].body.ty {
            Type::Number => self
                .ask(subject, Question::NORMAL_VALUE, &numbers)
                .map(Symbolic::Number),
            Type::Truth | Type::Outcome => Ok(Symbolic::truth(
                self.ask(subject, Question::NORMAL_VALUE.outcome(), &numbers)?
                    .at_least(1),
            )),
            Type::Position => self.game_by_laws(subject, numbers),
            Type::Never
            | Type::Fraction
            | Type::Text
            | Type::Range
            | Type::List(_)
            | Type::Set(_) => unsupported(Unsupported::Recursion),
        }
    }

    fn as_abstract_game(&mut self, position: &Symbolic) -> Attempt<Rc<AbstractGame>> {
        if let Some(game) = as_abstract(position) {
            return Ok(game.clone());
        }
        self.forget(Forgotten::Games);
        let value = self.grundy(position, Convention::Normal)?;
        let game = AbstractGame::new(false, None);
        // Two positions of one value may differ in the other numbers, so these depend on every variable in scope.
        let home = self.scope.innermost_variable();
        self.add_unknown(
            home,
            game.vars().to_vec(),
            &value.equals(game.value).and(&game.facts()),
            Meaning::Other,
        );
        Ok(game)
    }

    /// A game of which nothing is known but what the laws say.
    fn game_by_laws(&mut self, subject: Subject, arguments: Vec<Term>) -> Attempt<Symbolic> {
        self.findings.has_asked_for_law = true;
        self.forget(Forgotten::Games);
        let game = AbstractGame::new(false, None);
        let mut facts = vec![game.facts()];
        let mut is_known = Vec::new();
        for law in self.laws.0.iter().filter(|law| law.subject == subject) {
            let value = Term::from(game.value_in(law.question.convention));
            let result = if law.question.is_outcome {
                value.lesser(&1.into())
            } else {
                value
            };
            let applies = law.is_known_at(&arguments);
            facts.push(applies.implies(&law.relation.at(arguments.iter().chain([&result]))));
            is_known.push(applies);
        }
        if is_known.is_empty() {
            self.want(subject, Question::NORMAL_VALUE);
        }
        self.gap_where(&!Formula::any(is_known));
        let values = [Convention::Normal, Convention::Misere]
            .map(|convention| (convention, game.value_in(convention)));
        let home = self.home_of(&arguments)?;
        let answer = Answer {
            subject,
            arguments,
            values: values.to_vec(),
        };
        self.add_unknown(
            home,
            game.vars().to_vec(),
            &Formula::all(facts),
            Meaning::Answer(answer),
        );
        Ok(game.into())
    }
}
