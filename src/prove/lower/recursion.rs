//! Calls of definitions that recurse on the options of games, or on numbers.
//!
//! Such a call is never unfolded. Its result comes from a law, which also says that the call ends, and there is a gap
//! where the laws are silent. While that law is being proved, it may be used only on arguments that are smaller. Each
//! game must be unchanged or a follower. Either one is a follower, and the sum of their birthdays falls, or a measure
//! of the arguments falls in dictionary order and stays natural.
//!
//! Of a game that is passed in, only its three numbers are kept. That is safe because the law was proved for every game
//! with those numbers. A position that is not abstract already keeps only its value, whose law shows that it ends. A
//! game that comes back is an unknown, which meets the laws that apply and may be a sum.

use std::rc::Rc;

use super::abstractions::AbstractGame;
use super::families::Subject;
use super::laws::Question;
use super::lowerer::Lowerer;
use super::scope::Meaning;
use super::symbolic::{Summand, Symbolic};
use crate::prove::formula::{Formula, Term};
use crate::prove::obstacle::{Attempt, Forgotten, Unsupported, unsupported};
use crate::typing::{Convention, Expr, FunctionId, Kind};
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

/// The definition whose law is the induction hypothesis, and the arguments at which it is being proved.
#[derive(Clone)]
pub struct Descent {
    pub id: FunctionId,
    pub arguments: Vec<Symbolic>,
    /// Numbers, in the definition's parameters.
    pub measure: Vec<Expr>,
}

impl Lowerer<'_, '_> {
    /// Leaves a gap where a call's arguments may not be smaller than those of the descent.
    fn require_descent(&mut self, descent: &Descent, arguments: &[Symbolic]) -> Attempt<()> {
        let mut has_follower = false;
        for (argument, own) in arguments.iter().zip(&descent.arguments) {
            match (as_abstract(argument), as_abstract(own)) {
                (Some(game), Some(own)) if game.descends_from(own) => has_follower = true,
                (Some(game), Some(own)) if Rc::ptr_eq(game, own) => {}
                (_, Some(_)) => return unsupported(Unsupported::NoDescent),
                (_, None) => {}
            }
        }
        if has_follower {
            return Ok(());
        } else if descent.measure.is_empty() {
            return unsupported(Unsupported::NoDescent);
        }
        let mut places = Vec::new();
        for component in &descent.measure {
            let after = self.guessed_value(component, arguments)?.term()?;
            let before = self.guessed_value(component, &descent.arguments)?.term()?;
            places.push((
                after.is_below(&before).and(&!after.is_negative()),
                after.equals(&before),
            ));
        }
        self.gap_where(&!Formula::in_dictionary_order(places));
        Ok(())
    }

    pub fn call_by_law(&mut self, id: FunctionId, arguments: &[Symbolic]) -> Attempt<Symbolic> {
        // The measure may not lean on the hypothesis that it is to justify.
        if let Some(descent) = self.descent.clone().filter(|descent| descent.id == id) {
            let is_a_call = |expr: &Expr| matches!(expr.kind, Kind::Call(..));
            if descent
                .measure
                .iter()
                .any(|component| component.contains(&is_a_call))
            {
                return unsupported(Unsupported::NoDescent);
            }
            self.require_descent(&descent, arguments)?;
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
        self.workspace.require_ordinary_games()?;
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
        self.workspace.require_ordinary_games()?;
        self.note_asking(subject);
        self.forget(Forgotten::Games);
        let game = AbstractGame::new(false, None);
        let mut facts = vec![game.facts()];
        let mut is_known = Vec::new();
        for law in self.laws.0.iter().filter(|law| law.subject == subject) {
            let value = Term::from(game.value_in(law.question.convention));
            let result = if law.question.is_outcome() {
                value.lesser(&1.into())
            } else {
                value
            };
            let applies = law.knowledge.speaks_at(&arguments);
            facts.push(applies.implies(&law.knowledge.allows(&arguments, &result)));
            is_known.push(applies);
        }
        if is_known.is_empty() {
            self.want(subject, Question::NORMAL_VALUE);
        }
        self.gap_where(&!Formula::any(is_known));
        // Two games with the same numbers may give different results.
        let home = self.scope.innermost_variable();
        self.add_unknown(
            home,
            game.vars().to_vec(),
            &Formula::all(facts),
            Meaning::Other,
        );
        Ok(game.into())
    }
}
