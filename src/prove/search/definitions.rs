//! Finds and proves the law of a recursive definition.

use super::claims::{Mention, mentions};
use super::formulas::by_parts;
use super::laws::{LawSearch, with_share};
use super::oracle::asked;
use crate::prove::kernel::{StructuralGuess, prove_by_structure};
use crate::prove::lower::{Question, Subject, Typical, Workspace};
use crate::prove::obstacle::{Attempt, Obstacle};
use crate::typing::{Arithmetic, Convention, Expr, FunctionId, Target};
use crate::value::Type;

fn questions(ty: &Type) -> Vec<Question> {
    let value = Question::NORMAL_VALUE;
    let misere = Question {
        convention: Convention::Misere,
        ..value
    };
    match ty {
        Type::Position => vec![value, value.outcome(), misere, misere.outcome()],
        Type::Number => vec![value],
        _ => vec![value.outcome()],
    }
}

/// That the definition gives the nim-sum of its games' values.
fn nim_sum(typical: &Typical, question: Question) -> Option<Expr> {
    let games = typical
        .variables
        .iter()
        .filter(|variable| variable.ty == Type::Position);
    let values = games.map(|game| game.read().grundy(Convention::Normal));
    let sum = values.reduce(|sum, next| sum.with(Arithmetic::Xor, next))?;
    match typical.position.ty {
        Type::Position | Type::Number => Some(asked(typical, question).equals(sum)),
        Type::Truth => Some(typical.position.equals(sum.at_least(1))),
        _ => None,
    }
}

/// Its numbers in dictionary order, and their sum. One that has games needs no measure.
fn measures(typical: &Typical) -> Vec<Vec<Expr>> {
    let numbers = typical
        .variables
        .iter()
        .filter(|variable| variable.ty == Type::Number);
    let numbers: Vec<Expr> = numbers.map(Target::read).collect();
    let sum = numbers.iter().cloned().reduce(|sum, next| sum.plus(next));
    let reversed = numbers.iter().rev().cloned().collect();
    let mut measures = vec![numbers, reversed, Vec::from_iter(sum)];
    measures.dedup();
    measures
}

fn guesses(typical: &Typical, mentions: &[Mention]) -> Vec<StructuralGuess> {
    let questions = questions(&typical.position.ty);
    let mut laws =
        Vec::from_iter(nim_sum(typical, questions[0]).map(|law| (questions[0], true.into(), law)));
    for question in questions {
        let result = asked(typical, question);
        let says = mentions
            .iter()
            .map(|mention| (&mention.cases, by_parts(&mention.says)));
        let says: Vec<_> = says
            .filter(|(_, says)| says.contains(&|inner| *inner == result))
            .collect();
        if says.is_empty() {
            continue;
        }
        let in_its_cases = Expr::all_of(says.iter().map(|(cases, says)| cases.implies(says)));
        let everywhere = Expr::all_of(says.iter().map(|(_, says)| says.clone()));
        let in_region = if says.len() == 1 {
            everywhere.clone()
        } else {
            in_its_cases.clone()
        };
        laws.push((question, true.into(), everywhere));
        laws.push((question, true.into(), in_its_cases));
        laws.push((
            question,
            Expr::any_of(says.iter().map(|(cases, _)| (*cases).clone())),
            in_region,
        ));
    }
    laws.dedup();
    let with_measures = |(question, region, law): (Question, Expr, Expr)| {
        let guess = move |measure| StructuralGuess {
            question,
            region: region.clone(),
            measure,
            law: law.clone(),
        };
        measures(typical).into_iter().map(guess)
    };
    laws.into_iter().flat_map(with_measures).collect()
}

impl LawSearch<'_> {
    /// A rejection may name other laws, with which the guess gets a second try.
    fn try_for_definition(
        &mut self,
        workspace: &mut Workspace<'_>,
        subject: Subject,
        guess: &StructuralGuess,
    ) -> Attempt<bool> {
        for _ in 0..2 {
            match with_share(workspace, |workspace| {
                prove_by_structure(workspace, &self.known, subject, guess)
            })? {
                Ok(law) => {
                    self.known.push(law);
                    return Ok(true);
                }
                Err(wanted) => {
                    let proved_before = self.known.len();
                    for (other, question) in
                        wanted.into_iter().filter(|(other, _)| *other != subject)
                    {
                        self.seek(workspace, other, question)?;
                    }
                    if self.known.len() == proved_before {
                        break;
                    }
                }
            }
        }
        Ok(false)
    }

    pub(super) fn seek_for_definition(
        &mut self,
        workspace: &mut Workspace<'_>,
        id: FunctionId,
    ) -> Attempt<()> {
        let subject = Subject::Definition(id);
        let typical = workspace.typical(subject);
        let mut obstacle = None;
        let mut answered = Vec::new();
        for guess in guesses(&typical, &mentions(workspace, self.statement, subject)?) {
            if answered.contains(&guess.question) || self.has_formula(subject, guess.question) {
                continue;
            }
            match self.try_for_definition(workspace, subject, &guess) {
                Ok(is_proved) => answered.extend(is_proved.then_some(guess.question)),
                Err(other) if other.is_final() => return Err(other),
                Err(other) => obstacle = obstacle.or(Some(other)),
            }
        }
        if !answered.is_empty() {
            return Ok(());
        }
        let subject = format!("`{}`", workspace.program.functions[id.0].name);
        Err(obstacle.unwrap_or(Obstacle::NoFormula { subject }))
    }
}
