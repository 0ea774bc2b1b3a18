//! Reads a guess, which is an expression in the variables of a subject, as formulas in that subject's formals.
//!
//! The guess is lowered at the typical position, like any claim. Where it asks for that very position's value or
//! outcome, it reads a variable, the result. Every other variable that the lowering brought in is quantified away, and
//! a gap counts for both sides. So where `may_fail` is false the guess is defined and true, and where `may_hold` is
//! false it is defined and false, of every position with those formals.

use super::abstractions::{AbstractGame, Share};
use super::families::{Subject, Typical};
use super::guard::Translation;
use super::laws::{Laws, Question, Scale};
use super::lowerer::{Lowerer, frame_of};
use super::scope::{Binder, BinderKind, LoweringScope};
use super::symbolic::{Exponent, Symbolic};
use super::workspace::Workspace;
use crate::prove::formula::{Formula, Relation, Term, Var};
use crate::prove::obstacle::{Attempt, Obstacle, Unsupported, unsupported};
use crate::typing::{Expr, Kind, Target};
use crate::value::Type;

pub struct Reading {
    /// Of the subject's formals, and for a law then the result.
    pub may_hold: Relation,
    pub may_fail: Relation,
    pub translation: Translation,
    /// The subjects whose laws it used.
    pub asked: Vec<Subject>,
    /// The totals of its list that it needs.
    pub shares: Vec<Share>,
}

/// The typical position of a subject, once it is the case.
pub(super) struct Entered {
    pub formals: Vec<Var>,
    pub variables: Vec<Symbolic>,
}

impl Workspace<'_> {
    pub fn typical(&self, subject: Subject) -> Typical {
        let of = |variables: Vec<Target>, position: Expr| Typical {
            variables,
            position,
            requires: true.into(),
            ordering: true.into(),
        };
        let game = |name: &str, slot| {
            Target::new(&self.program.free_name(name, &[]), slot, Type::Position)
        };
        match subject {
            Subject::Family(family) | Subject::Strategy(_, family) => {
                self.family(family).typical.clone()
            }
            Subject::Sum => {
                let [left, right] = [game("G", 0), game("H", 1)];
                let sum = left.read().beside(right.read());
                of(vec![left, right], sum)
            }
            Subject::SumWithStar(nim) => {
                let star = Expr::position(nim, vec![Expr::list([1.into()], Type::Number)]);
                of(vec![game("G", 0)], game("G", 0).read().beside(star))
            }
            Subject::Definition(id) => {
                let function = &self.program.functions[id.0];
                let named = function
                    .parameter_names
                    .iter()
                    .zip(&function.parameters)
                    .enumerate();
                let variables: Vec<Target> = named
                    .map(|(slot, (name, ty))| Target::new(name, slot, ty.clone()))
                    .collect();
                let call = Kind::Call(id, variables.iter().map(Target::read).collect());
                of(variables, Expr::made(call, function.body.ty.clone()))
            }
        }
    }
}

/// A condition on the positions of a subject.
pub fn read_condition(
    workspace: &mut Workspace<'_>,
    laws: &Laws,
    subject: Subject,
    condition: &Expr,
) -> Attempt<Reading> {
    let mut lowerer = Lowerer::new(workspace, laws, LoweringScope::new());
    let Entered { formals, variables } = lowerer.enter(subject)?;
    lowerer.reading(condition, &variables, formals)
}

/// A condition on the positions of a region, and on their results. The region is a relation of the subject's formals.
pub fn read_law(
    workspace: &mut Workspace<'_>,
    laws: &Laws,
    (subject, question): (Subject, Question),
    region: &Relation,
    law: &Expr,
) -> Attempt<Reading> {
    let typical = workspace.typical(subject);
    let may_draw = workspace.may_draw(&typical.position);
    let mut lowerer = Lowerer::new(workspace, laws, LoweringScope::new());
    let Entered {
        mut formals,
        mut variables,
    } = lowerer.enter(subject)?;
    let var = Var::fresh();
    let result = Term::from(var);
    let is_meant = region
        .at(formals.clone())
        .and(&question.scale.holds(&result, may_draw));
    lowerer.extend_case([
        Binder::new(BinderKind::Number(var)),
        Binder::filter(is_meant),
    ]);
    formals.push(var);

    let [_, least_win] = question.scale.zero_and_one();
    let is_win = Symbolic::truth(result.at_least(least_win));
    let position = &typical.position;
    let [value, outcome] = match position.ty {
        Type::Position => [
            position.grundy(question.convention),
            position.outcome(question.convention),
        ],
        Type::Never
        | Type::Number
        | Type::Fraction
        | Type::Truth
        | Type::Outcome
        | Type::Text
        | Type::Range
        | Type::List(_)
        | Type::Set(_) => [position.clone(), position.clone()],
    };
    let readings = match question.scale {
        Scale::Outcome if may_draw => vec![(outcome, Symbolic::Number(result))],
        Scale::Outcome => vec![(outcome, is_win)],
        Scale::Value => vec![(value, Symbolic::Number(result)), (outcome, is_win)],
        Scale::Power => vec![
            (
                value,
                Symbolic::Exponent(Exponent {
                    power: result,
                    offset: 0,
                }),
            ),
            (outcome, is_win),
        ],
    };
    // Its own variables first move out of the way, so that none is taken for the position's.
    let mut slots: Vec<Expr> = typical.variables.iter().map(Target::read).collect();
    let first_reading = slots.len();
    require_only_slots_below(first_reading, law)?;
    slots.extend(
        readings
            .iter()
            .zip(first_reading..)
            .map(|((asked, _), slot)| Expr::slot(slot, asked.ty.clone())),
    );
    let mut law = law.applied(&slots);
    for ((asked, reading), slot) in readings.into_iter().zip(&slots[first_reading..]) {
        law = law.replaced(&asked, slot);
        variables.push(reading);
    }
    lowerer.reading(&law, &variables, formals)
}

/// A number of each position of a family, as a term in its formals. `None` unless they fix it, with no gap.
pub fn read_number(
    workspace: &mut Workspace<'_>,
    subject: Subject,
    number: &Expr,
) -> Attempt<Option<Term>> {
    let no_laws = Laws::default();
    let mut lowerer = Lowerer::new(workspace, &no_laws, LoweringScope::new());
    let Entered { formals, variables } = lowerer.enter(subject)?;
    let term = lowerer.guessed_value(number, &variables)?.term()?;
    let gaps = lowerer.take_gaps();
    let inputs = workspace.decider().support_of_term(&term)?;
    let is_fixed = inputs.iter().all(|var| formals.contains(var));
    Ok((is_fixed && !workspace.is_satisfiable(&gaps)?).then_some(term))
}

fn require_only_slots_below(count: usize, guess: &Expr) -> Attempt<()> {
    let is_closed = guess.free_slots().iter().all(|(slot, _)| *slot < count);
    is_closed.then_some(()).ok_or(Obstacle::TooLarge(
        "a guessed formula depends on more than a position",
    ))
}

impl Lowerer<'_, '_> {
    /// Makes the case the typical position of a subject. A game is arbitrary, and may be a sum.
    pub(super) fn enter(&mut self, subject: Subject) -> Attempt<Entered> {
        if let Subject::Family(family) | Subject::Strategy(_, family) = subject {
            let (_, variables) = self.enter_family(family)?;
            let formals = self.workspace.family(family).formals.clone();
            return Ok(Entered { formals, variables });
        }
        let (mut formals, mut variables) = (Vec::new(), Vec::new());
        for Target { ty, .. } in self.workspace.typical(subject).variables {
            if ty == Type::Position {
                let game = AbstractGame::new(false, None);
                self.extend_case([Binder::new(BinderKind::AnyGame(game.clone()))]);
                formals.extend(match subject {
                    Subject::Sum => vec![game.value],
                    Subject::SumWithStar(_) => vec![game.misere_value],
                    Subject::Definition(_) | Subject::Family(_) | Subject::Strategy(..) => {
                        game.vars().to_vec()
                    }
                });
                variables.push(game.into());
            } else if ty == Type::Number {
                let var = Var::fresh();
                self.extend_case([Binder::new(BinderKind::Number(var))]);
                formals.push(var);
                variables.push(Symbolic::number(var));
            } else {
                return unsupported(Unsupported::Recursion);
            }
        }
        Ok(Entered { formals, variables })
    }

    /// The value of an expression that the search made, whose first slots hold these values.
    pub(super) fn guessed_value(
        &mut self,
        guess: &Expr,
        variables: &[Symbolic],
    ) -> Attempt<Symbolic> {
        require_only_slots_below(variables.len(), guess)?;
        let mut slots: Vec<Expr> = (0..variables.len())
            .map(|slot| Expr::slot(slot, Type::Never))
            .collect();
        for (slot, ty) in guess.free_slots() {
            slots[slot].ty = ty;
        }
        let guess = guess.applied(&slots);
        self.value(
            &guess,
            &mut frame_of(variables.to_vec(), guess.frame().max(slots.len())),
        )
    }

    fn reading(
        mut self,
        condition: &Expr,
        variables: &[Symbolic],
        formals: Vec<Var>,
    ) -> Attempt<Reading> {
        let holds = self.guessed_value(condition, variables)?.condition()?;
        let mut gaps = self.take_gaps();
        if !self.workspace.is_satisfiable(&gaps)? {
            gaps = false.into();
        }
        Ok(Reading {
            may_hold: self.for_some_case(holds.possibly.or(&gaps), &formals)?,
            may_fail: self.for_some_case((!holds.surely).or(&gaps), &formals)?,
            shares: self
                .scope
                .lists()
                .iter()
                .flat_map(|list| list.shares())
                .collect(),
            translation: Translation {
                probes: self.findings.probes.into(),
                defined: !gaps,
            },
            asked: self.findings.asked,
        })
    }

    /// The formals of the cases in which a formula may hold.
    fn for_some_case(&mut self, formula: Formula, formals: &[Var]) -> Attempt<Relation> {
        let is_closed = self.workspace.is_closed(&formula, formals)?;
        let body = if is_closed {
            formula
        } else {
            self.scope.projected(self.scope.reached(&formula), formals)
        };
        Ok(Relation::new(formals, body))
    }
}
