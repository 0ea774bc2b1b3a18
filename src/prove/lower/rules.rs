//! What the definition of a value says, given the values one move down. These are the steps of the inductions.
//!
//! A rule `gives` a result only on the sure side of each condition. An option at which the laws are silent has no
//! value: it is neither P nor N, and it stops the mex. So if the laws are right one move down, a result that is given
//! is true. A formula is `failing` wherever it may give another, for any list or unknown that fits the arguments.
//!
//! The mex rule does not look at the gaps of the moves. The theorem of termination has shown that its region has none.
//! A structural rule has no such theorem, so it gives nothing in a gap. Its games are arbitrary, and may be sums. The
//! law of the sum is asked only of options of the sum, and a definition's only of smaller arguments.

use std::rc::Rc;

use super::abstractions::AbstractGame;
use super::condition::Condition;
use super::families::{FamilyId, Law, Laws, Question, Subject, WantedLaws};
use super::folds::is_mex;
use super::guard::Translation;
use super::lowerer::{Lowerer, frame_of};
use super::scope::{Binder, BinderKind, LoweringScope};
use super::symbolic::{Collection, Comprehension, Summand, Symbolic};
use super::workspace::{MoveTarget, Moves, Workspace};
use crate::prove::formula::{Formula, Relation, Term, Var};
use crate::prove::obstacle::{Attempt, Unsupported, unsupported};
use crate::typing::{Convention, FunctionId};
use crate::value::Type;

/// The result that the definition surely gives, if the laws are right one move down.
pub struct DefiningRule {
    /// The subject's arguments, and then the result.
    formals: Vec<Var>,
    gives: Formula,
    scope: LoweringScope,
    pub wanted: WantedLaws,
    pub translation: Translation,
}

impl DefiningRule {
    /// The arguments for which a relation gives some result that the definition may not.
    pub fn failing(&self, relation: &Relation) -> Formula {
        let (arguments, result) = self.formals.split_at(self.formals.len() - 1);
        let is_wrong = Formula::exists(
            result,
            relation.at(self.formals.iter().copied()).and(&!&self.gives),
        );
        self.scope
            .projected(self.scope.reached(&is_wrong), arguments)
    }

    /// The rule itself, as a candidate for a law.
    pub fn as_relation(&self) -> Relation {
        let may_differ = self
            .scope
            .projected(self.scope.reached(&!&self.gives), &self.formals);
        let may_give = self
            .scope
            .projected(self.scope.reached(&self.gives), &self.formals);
        Relation::new(self.formals.clone(), may_give.and(&!may_differ))
    }
}

/// An option's value by the laws. Where they are silent it has none, so that no condition on it holds.
fn value_by_laws(laws: &Laws, targets: &[MoveTarget], question: Question) -> Attempt<Term> {
    let by_law = |subject: Subject, question: Question, arguments: &[Term]| match laws
        .relation(subject, question)
    {
        Some(relation) => relation.value_at(arguments),
        None => Term::such_that(|_| false.into()),
    };
    match targets {
        [] => Ok(i128::from(question.convention == Convention::Misere).into()),
        [only] => Ok(by_law(
            Subject::Family(only.family),
            question,
            &only.arguments,
        )),
        _ if question.convention == Convention::Misere => unsupported(Unsupported::MisereSum),
        [earlier @ .., last] => {
            let [earlier, last] = [earlier, std::slice::from_ref(last)]
                .map(|part| value_by_laws(laws, part, question.value()));
            Ok(by_law(Subject::Sum, question.value(), &[earlier?, last?]))
        }
    }
}

/// The mex rule, or the rule for outcomes, at the positions of a family.
///
/// A value needs the values of all options. An N-position needs only one option that is known to be P.
pub fn mex_rule(
    workspace: &mut Workspace<'_>,
    laws: &Laws,
    family: FamilyId,
    moves: &Moves,
    question: Question,
) -> Attempt<DefiningRule> {
    let formals = [workspace.family(family).formals.clone(), vec![Var::fresh()]].concat();
    let result = Term::from(formals[formals.len() - 1]);
    let mut lowerer = Lowerer::new(workspace, laws, moves.scope.clone());
    let has_move = match question.convention {
        Convention::Normal => None,
        Convention::Misere => Some(lowerer.any(&moves.options, |_, _| Ok(true.into()))?),
    };
    let mut valued = Vec::new();
    for option in &moves.options {
        let value = value_by_laws(laws, &option.item, question)?;
        valued.push(Comprehension {
            binders: option.binders.clone(),
            item: value,
            fidelity: option.fidelity,
        });
    }
    let with_moves = if question.is_outcome {
        let wins = lowerer.any(&valued, |_, value| Ok(value.equals(0).into()))?;
        let loses = lowerer.all(&valued, |_, value| Ok(value.at_least(1).into()))?;
        result
            .equals(1)
            .and(&wins.surely)
            .or(&result.equals(0).and(&loses.surely))
    } else {
        let var = Var::fresh();
        let is_taken = lowerer.any(&valued, |_, value| Ok(value.equals(var).into()))?;
        let are_known = lowerer.all(&valued, |_, value| Ok(value.at_least(0).into()))?;
        are_known.surely.and(&is_mex(&result, var, &is_taken))
    };
    let gives = match has_move {
        Some(has_move) => {
            has_move
                .select(&with_moves.into(), &result.equals(1).into())
                .surely
        }
        None => with_moves,
    };
    Ok(DefiningRule {
        formals,
        gives,
        scope: moves.scope.clone(),
        wanted: Vec::new(),
        translation: moves.translation.clone(),
    })
}

/// The sum, or the body of a recursive definition, on arbitrary games. The `hypothesis` serves for smaller ones.
pub fn structural_rule(
    workspace: &mut Workspace<'_>,
    laws: &Laws,
    hypothesis: &Law,
) -> Attempt<DefiningRule> {
    let laws = laws.with(std::slice::from_ref(hypothesis));
    let mut lowerer = Lowerer::new(workspace, &laws, LoweringScope::new());
    let (mut formals, body) = match hypothesis.subject {
        // Each option of the sum has a smaller summand, and nothing else here asks about a sum.
        Subject::Sum => {
            let games = [lowerer.enter_any_game(), lowerer.enter_any_game()];
            let options =
                Collection::Options(games.iter().cloned().map(Summand::Abstract).collect());
            (
                games.iter().map(|game| game.value).collect(),
                Summand::Listed(Box::new(options.into())).into(),
            )
        }
        Subject::Definition(id) => lowerer.body_on_any_games(id)?,
        Subject::Family(_) => return unsupported(Unsupported::Recursion),
    };
    let result = Var::fresh();
    let convention = hypothesis.question.convention;
    formals.push(result);
    let says = |is_n: Condition| {
        is_n.select(
            &Term::from(result).equals(1).into(),
            &Term::from(result).equals(0).into(),
        )
        .surely
    };
    let is_position = match hypothesis.subject {
        Subject::Definition(id) => {
            lowerer.workspace.program.functions[id.0].body.ty == Type::Position
        }
        Subject::Sum | Subject::Family(_) => true,
    };
    let gives = match (is_position, hypothesis.question.is_outcome) {
        (true, true) => says(lowerer.is_n_position(&body, convention)?),
        (true, false) => lowerer.grundy(&body, convention)?.equals(result),
        (false, true) => says(body.condition()?),
        (false, false) => body.term()?.equals(result),
    };
    let defined = !lowerer.take_gaps();
    Ok(DefiningRule {
        formals,
        gives: gives.and(&defined),
        translation: Translation {
            probes: lowerer.findings.probes.into(),
            defined,
        },
        scope: lowerer.scope,
        wanted: lowerer.findings.wanted,
    })
}

impl Lowerer<'_, '_> {
    fn enter_any_game(&mut self) -> Rc<AbstractGame> {
        let game = AbstractGame::new(false, None);
        self.extend_case([Binder::new(BinderKind::AnyGame(game.clone()))]);
        game
    }

    fn body_on_any_games(&mut self, id: FunctionId) -> Attempt<(Vec<Var>, Symbolic)> {
        let function = &self.workspace.program.functions[id.0];
        let mut formals = Vec::new();
        let mut arguments = Vec::new();
        for ty in &function.parameters {
            match ty {
                Type::Position => {
                    let game = self.enter_any_game();
                    formals.extend(game.vars());
                    arguments.push(game.into());
                }
                Type::Number => {
                    let var = Var::fresh();
                    self.extend_case([Binder::new(BinderKind::Number(var))]);
                    formals.push(var);
                    arguments.push(Symbolic::number(var));
                }
                Type::Never
                | Type::Fraction
                | Type::Truth
                | Type::Outcome
                | Type::Text
                | Type::Range
                | Type::List(_)
                | Type::Set(_) => return unsupported(Unsupported::Recursion),
            }
        }
        self.induction = Some((id, arguments.clone()));
        Ok((
            formals,
            self.value(&function.body, &mut frame_of(arguments, function.frame))?,
        ))
    }
}
