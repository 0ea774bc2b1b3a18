//! A law as it is printed, and as a workspace uses it. The kernel reads the second from the first, so they agree.

use std::sync::Arc;

use super::derivation::Derivation;
use super::equation::Equality;
use crate::prove::formula::{Relation, Term, Var};
use crate::prove::lower::{
    Knowledge, Law, Laws, Part, Question, Reading, Subject, Translation, Typical, Workspace,
    read_condition, read_law,
};
use crate::prove::obstacle::Attempt;
use crate::typing::{Comparison, Convention, Expr, FunctionId, Op, Program, Statement, Target};
use crate::value::{GameId, P, Type};

/// A condition on the value or the outcome of every position of a region. Its expressions are in the variables of
/// the typical position.
#[derive(Clone)]
pub struct GameLaw {
    pub typical: Typical,
    pub question: Question,
    /// No move leads out of it, but to positions of which another law speaks.
    pub region: Expr,
    /// What every move lowers, in dictionary order. An induction on arbitrary games needs none.
    pub measure: Vec<Expr>,
    pub law: Expr,
    form: Form,
}

/// A subject, outside any workspace.
#[derive(Clone)]
enum Form {
    Family(Vec<Part>),
    Sum,
    SumWithStar(GameId),
    Definition(FunctionId),
    /// A game on a set of any size, which no workspace has.
    Set,
}

/// A law that holds in one workspace.
#[derive(Clone)]
pub struct ProvedLaw {
    law: Law,
    derivation: Arc<Derivation>,
    /// What it rests on, for the guard to compare with the evaluator.
    translations: Vec<Translation>,
}

impl GameLaw {
    pub(super) fn new(
        workspace: &Workspace<'_>,
        (subject, question): (Subject, Question),
        region: &Expr,
        measure: &[Expr],
        law: &Expr,
    ) -> GameLaw {
        let typical = workspace.typical(subject);
        let slots: Vec<Expr> = typical.variables.iter().map(Target::read).collect();
        GameLaw {
            form: match subject {
                Subject::Family(id) | Subject::Strategy(_, id) => {
                    Form::Family(workspace.family(id).parts.clone())
                }
                Subject::Sum => Form::Sum,
                Subject::SumWithStar(nim) => Form::SumWithStar(nim),
                Subject::Definition(id) => Form::Definition(id),
            },
            region: typical.ordering.and(region).applied(&slots),
            measure: measure.iter().map(|each| each.applied(&slots)).collect(),
            law: law.applied(&slots),
            typical,
            question,
        }
    }

    pub(super) fn of_values_on_set(equality: &Equality) -> GameLaw {
        let slots: Vec<Expr> = equality.variables.iter().map(Target::read).collect();
        let value = equality.position.grundy(Convention::Normal);
        GameLaw {
            typical: Typical {
                variables: equality.variables.clone(),
                position: equality.position.clone(),
                requires: true.into(),
                ordering: true.into(),
            },
            question: Question::NORMAL_VALUE,
            region: equality.cases.applied(&slots),
            measure: Vec::new(),
            law: value.equals(&equality.right).applied(&slots),
            form: Form::Set,
        }
    }

    /// Whether it is about the positions of named games, and not about all sums or a definition.
    pub fn is_of_positions(&self) -> bool {
        matches!(self.form, Form::Family(_))
    }

    /// Where it speaks: the position exists, and lies in the region.
    pub fn cases(&self) -> Expr {
        self.typical.requires.and(&self.region)
    }

    pub fn statement(&self, program: &Arc<Program>) -> Statement {
        self.typical.statement(program, &self.cases(), &self.law)
    }

    /// The other side, if it is an equation that starts with `left`.
    fn equated_with(&self, left: &Expr) -> Option<&Expr> {
        let sides = self.law.operands_of(Op::Compare(Comparison::Equal))?;
        let is_explicit =
            sides[0] == *left && !sides[1].contains(&|inner| *inner == self.typical.position);
        is_explicit.then_some(&sides[1])
    }

    /// The formula, if it reads `grundy(position) == formula`.
    pub fn value(&self) -> Option<&Expr> {
        self.equated_with(&self.typical.position.grundy(self.question.convention))
    }

    /// The condition, if it reads `outcome(position) == P iff condition`.
    pub fn is_p(&self) -> Option<&Expr> {
        let outcome = self.typical.position.outcome(self.question.convention);
        self.equated_with(&outcome.equals(Expr::outcome_constant(P)))
    }
}

impl Typical {
    /// That `claim` holds for all values of the variables that meet `premise`.
    pub fn statement(&self, program: &Arc<Program>, premise: &Expr, claim: &Expr) -> Statement {
        let ranging = |variable: &Target| (variable.clone(), Expr::every(&variable.ty));
        Statement::new(
            program,
            &Vec::from_iter(self.variables.iter().map(ranging)),
            premise,
            claim,
        )
    }

    /// Whether its variables are all numbers.
    pub fn is_numeric(&self) -> bool {
        self.variables
            .iter()
            .all(|variable| variable.ty == Type::Number)
    }
}

impl ProvedLaw {
    pub(super) fn new(
        law: Law,
        derivation: Arc<Derivation>,
        translations: Vec<Translation>,
    ) -> ProvedLaw {
        ProvedLaw {
            law,
            derivation,
            translations,
        }
    }

    pub fn law(&self) -> &Law {
        &self.law
    }

    pub fn derivation(&self) -> &Arc<Derivation> {
        &self.derivation
    }

    pub(super) fn translations(&self) -> &[Translation] {
        &self.translations
    }
}

pub fn laws_of(known: &[ProvedLaw]) -> Laws {
    Laws(known.iter().map(|each| each.law.clone()).collect())
}

/// The proofs of all that is known of these subjects.
pub(super) fn premises_on(known: &[ProvedLaw], subjects: &[Subject]) -> Vec<Arc<Derivation>> {
    let relevant = known
        .iter()
        .filter(|each| subjects.contains(&each.law.subject));
    relevant.map(|each| each.derivation.clone()).collect()
}

/// The results that a law allows, were it true in its region.
pub(super) fn as_law(
    workspace: &mut Workspace<'_>,
    (subject, question): (Subject, Question),
    region: &Relation,
    reading: &Reading,
) -> Attempt<Law> {
    let may_draw = workspace.may_draw(&workspace.typical(subject).position);
    let formals = &reading.may_hold.formals;
    let (&result, arguments) = formals.split_last().expect("a law has a result");
    let is_meant = region
        .at(arguments.iter().copied())
        .and(&question.scale.holds(&result.into(), may_draw));
    let allowed = is_meant.and(&reading.may_hold.body);
    let higher = Term::from(Var::fresh());
    let allows_two = allowed
        .and(&allowed.as_set_of(result).at([&higher]))
        .and(&Term::from(result).is_below(&higher));
    let knowledge = Knowledge {
        is_function: !workspace.is_satisfiable(&allows_two)?,
        relation: Relation::new(formals.clone(), allowed),
    };
    Ok(Law::new(subject, question, knowledge))
}

/// The positions that surely meet a condition, which may use no law.
pub(super) fn surely_meeting(
    workspace: &mut Workspace<'_>,
    subject: Subject,
    condition: &Expr,
) -> Attempt<(Relation, Reading)> {
    let reading = read_condition(workspace, &Laws::default(), subject, condition)?;
    let sure = Relation::new(reading.may_fail.formals.clone(), !&reading.may_fail.body);
    Ok((sure, reading))
}

/// Reads a law that is proved already into a workspace. `None` if the derivation's last step proves no law.
pub fn recall(
    workspace: &mut Workspace<'_>,
    known: &[ProvedLaw],
    derivation: &Arc<Derivation>,
) -> Attempt<Option<ProvedLaw>> {
    let Some(proved) = derivation.law() else {
        return Ok(None);
    };
    let is_of_this_program = Arc::ptr_eq(&derivation.statement().program, workspace.program);
    assert!(
        is_of_this_program,
        "a law names its games by their places in its program"
    );
    let subject = match &proved.form {
        Form::Family(parts) => Subject::Family(workspace.family_with(parts)?),
        Form::Sum => Subject::Sum,
        Form::SumWithStar(nim) => Subject::SumWithStar(*nim),
        Form::Definition(id) => Subject::Definition(*id),
        Form::Set => return Ok(None),
    };
    let asked = (subject, proved.question);
    let (region, of_region) = surely_meeting(workspace, subject, &proved.cases())?;
    let reading = read_law(workspace, &laws_of(known), asked, &region, &proved.law)?;
    let law = as_law(workspace, asked, &region, &reading)?;
    let translations = vec![of_region.translation, reading.translation];
    Ok(Some(ProvedLaw::new(law, derivation.clone(), translations)))
}
