//! What the definition of a value allows, given what the laws allow one move down. These are the inductions' steps.
//!
//! By the mex rule, the value v has two marks: every lower value is some option's, and v is none's. So the rule
//! `allows` v if for each lower w some possible option may have w, and no sure option can have only v. Of an option at
//! which the laws are silent, any value is possible and none is sure. If the laws are right one move down, the true
//! result is thus allowed. Outcomes go likewise, and an ending is their base case.
//!
//! The mex rule does not look at the gaps of the moves. The theorem of termination has shown that its region has none.
//! A structural rule has no such theorem, so it fails in a gap. Its games are arbitrary, and may be sums. The law of
//! the sum is asked only of options of the sum, and a definition's only of smaller arguments.

use super::condition::Condition;
use super::families::{FamilyId, Subject};
use super::guard::Translation;
use super::laws::{Knowledge, Law, Laws, Question, Scale, WantedLaws};
use super::lowerer::{Lowerer, frame_of};
use super::readings::Entered;
use super::recursion::Descent;
use super::scope::LoweringScope;
use super::symbolic::{Collection, Summand, Symbolic};
use super::workspace::{MoveTarget, Moves, Workspace};
use crate::prove::formula::{Formula, Relation, Term, Var};
use crate::prove::obstacle::{Attempt, Unsupported, unsupported};
use crate::typing::{Convention, Expr, GameOp};
use crate::value::{D, N, P, Type};

/// The results that the definition allows, if the laws are right one move down.
pub struct DefiningRule {
    /// The subject's arguments, and then the result.
    formals: Vec<Var>,
    allows: Formula,
    /// Where the subject may have no result at all.
    undefined: Formula,
    scope: LoweringScope,
    pub wanted: WantedLaws,
    pub asked: Vec<Subject>,
    pub translation: Translation,
}

impl DefiningRule {
    /// The arguments in a region at which the definition allows a result for which a law may fail.
    pub fn failing(&self, region: &Relation, may_fail: &Relation) -> Formula {
        let (arguments, result) = self.formals.split_at(self.formals.len() - 1);
        let is_wrong = Formula::exists(
            result,
            may_fail.at(self.formals.iter().copied()).and(&self.allows),
        );
        let is_failing = region
            .at(arguments.iter().copied())
            .and(&self.undefined.or(&is_wrong));
        self.scope
            .projected(self.scope.reached(&is_failing), arguments)
    }

    /// Of the arguments, and then the result.
    pub fn as_relation(&self) -> Relation {
        let allows = self
            .scope
            .projected(self.scope.reached(&self.allows), &self.formals);
        Relation::new(self.formals.clone(), allows)
    }
}

/// What the laws allow of a sum of named games, as a relation of the result alone.
fn knowledge_of(laws: &Laws, targets: &[MoveTarget], question: Question) -> Attempt<Knowledge> {
    let var = Var::fresh();
    let result = Term::from(var);
    let by_law = |subject: Subject, question: Question| {
        let silence = Knowledge {
            relation: Relation::new([], false.into()),
            is_function: true,
        };
        laws.knowledge(subject, question).unwrap_or(silence)
    };
    let allows = |law: &Knowledge, arguments: &[Term]| match law.relation.body.as_constant() {
        Some(false) => false.into(),
        Some(true) | None => law.allows(arguments, &result),
    };
    let (body, is_function) = match (targets, question.convention, question.scale) {
        ([], convention, scale) => {
            let of_no_move = scale.zero_and_one()[usize::from(convention == Convention::Misere)];
            (result.equals(of_no_move), true)
        }
        ([only], ..) => {
            let law = by_law(Subject::Family(only.family), question);
            (allows(&law, &only.arguments), law.is_function)
        }
        (_, Convention::Misere, _) => return unsupported(Unsupported::MisereSum),
        (_, _, Scale::Power) => return unsupported(Unsupported::Exponent),
        ([earlier @ .., last], ..) => {
            let left = knowledge_of(laws, earlier, question.value())?;
            let right = knowledge_of(laws, std::slice::from_ref(last), question.value())?;
            let sum = by_law(Subject::Sum, question);
            let with_right = |a: &Term| {
                Formula::for_some(|b| {
                    right
                        .allows(&[], b)
                        .and(&allows(&sum, &[a.clone(), b.clone()]))
                })
            };
            let body = Formula::for_some(|a| left.allows(&[], a).and(&with_right(a)));
            (
                body,
                left.is_function && right.is_function && sum.is_function,
            )
        }
    };
    Ok(Knowledge {
        relation: Relation::new([var], body),
        is_function,
    })
}

impl Lowerer<'_, '_> {
    /// Whether some option has this result.
    fn some_option_has(
        &mut self,
        moves: &Moves,
        question: Question,
        result: &Term,
    ) -> Attempt<Condition> {
        self.any(&moves.options, |lowerer, targets| {
            let known = knowledge_of(lowerer.laws, targets, question)?;
            let is_allowed = known.allows(&[], result);
            let is_silent = !known.speaks_at(&[]);
            if known.is_function && !lowerer.may_be(&is_silent)? {
                return Ok(is_allowed.into());
            }
            let may_be_other =
                Formula::for_some(|other| known.allows(&[], other).and(&!other.equals(result)));
            Ok(Condition {
                surely: is_allowed.and(&!may_be_other),
                possibly: is_allowed.or(&is_silent),
            })
        })
    }

    fn allowed_by_mex(
        &mut self,
        moves: &Moves,
        question: Question,
        result: &Term,
    ) -> Attempt<Formula> {
        let var = Var::fresh();
        let value = Term::from(var);
        let is_taken = self.some_option_has(moves, question, &value)?;
        let is_lower = value
            .is_below(result)
            .and(&question.scale.holds(&value, false));
        let are_lower_taken = Formula::for_all(&[var], is_lower.implies(&is_taken.possibly));
        Ok((!is_taken.surely.as_set_of(var).at([result])).and(&are_lower_taken))
    }

    /// A position that is over has no options, so its ending alone decides.
    fn allowed_outcome(
        &mut self,
        moves: &Moves,
        question: Question,
        result: &Term,
        may_draw: bool,
    ) -> Attempt<Formula> {
        let outcome = |word| Term::from(i128::from(word));
        let wins = self
            .some_option_has(moves, question, &outcome(P))?
            .or(&moves.wins);
        let mut holds_out = moves.draws.clone();
        if may_draw {
            holds_out = holds_out.or(&self.some_option_has(moves, question, &outcome(D))?);
        }
        Ok(Formula::any([
            result.equals(outcome(N)).and(&wins.possibly),
            result
                .equals(outcome(D))
                .and(&!&wins.surely)
                .and(&holds_out.possibly),
            result
                .equals(outcome(P))
                .and(&!&wins.surely)
                .and(&!&holds_out.surely),
        ]))
    }
}

/// The mex rule, or the rule for outcomes, at the positions of a family.
pub fn mex_rule(
    workspace: &mut Workspace<'_>,
    laws: &Laws,
    family: FamilyId,
    moves: &Moves,
    question: Question,
) -> Attempt<DefiningRule> {
    let position = workspace.family(family).typical.position.clone();
    workspace.require_answer(&position, question)?;
    if moves.splits() {
        workspace.require_normal_endings()?;
    }
    let may_draw = workspace.may_draw(&position);
    let var = Var::fresh();
    let result = Term::from(var);
    let formals = [&workspace.family(family).formals[..], &[var]].concat();
    let mut lowerer = Lowerer::new(workspace, laws, moves.scope.clone());
    let mut allows = match question.scale {
        Scale::Outcome => lowerer.allowed_outcome(moves, question, &result, may_draw)?,
        Scale::Value | Scale::Power => lowerer.allowed_by_mex(moves, question, &result)?,
    };
    if question.convention == Convention::Misere {
        let has_move = lowerer.any(&moves.options, |_, _| Ok(true.into()))?;
        let is_one = result.equals(question.scale.zero_and_one()[1]);
        allows = has_move.select(&allows.into(), &is_one.into()).possibly;
    }
    let mut asked: Vec<Subject> = moves
        .targets()
        .map(|target| Subject::Family(target.family))
        .collect();
    asked.extend(moves.splits().then_some(Subject::Sum));
    asked.extend(&moves.asked);
    Ok(DefiningRule {
        formals,
        allows: question.scale.holds(&result, may_draw).and(&allows),
        undefined: false.into(),
        scope: moves.scope.clone(),
        wanted: Vec::new(),
        asked,
        translation: moves.translation.clone(),
    })
}

/// The sum, or the body of a recursive definition, on arbitrary arguments. The `hypothesis` serves for smaller ones:
/// those with smaller games, or whose numbers give a lower `measure`.
pub fn structural_rule(
    workspace: &mut Workspace<'_>,
    laws: &Laws,
    hypothesis: &Law,
    measure: &[Expr],
) -> Attempt<DefiningRule> {
    let Law {
        subject, question, ..
    } = *hypothesis;
    let laws = laws.with(std::slice::from_ref(hypothesis));
    let position = workspace.typical(subject).position;
    let mut lowerer = Lowerer::new(workspace, &laws, LoweringScope::new());
    let Entered {
        mut formals,
        variables,
    } = lowerer.enter(subject)?;
    let body = match subject {
        // Each option of the sum has a smaller summand, and nothing else here asks about such a sum.
        Subject::Sum | Subject::SumWithStar(_) => {
            let Symbolic::Position(sum) = lowerer.guessed_value(&position, &variables)? else {
                return unsupported(Unsupported::GameStructure);
            };
            Summand::Listed(Box::new(Collection::Options(sum).into())).into()
        }
        Subject::Definition(id) => {
            let function = &lowerer.workspace.program.functions[id.0];
            let mut frame = frame_of(variables.clone(), function.frame);
            lowerer.descent = Some(Descent {
                id,
                arguments: variables,
                measure: measure.to_vec(),
            });
            lowerer.value(&function.body, &mut frame)?
        }
        Subject::Family(_) | Subject::Strategy(..) => return unsupported(Unsupported::Recursion),
    };
    let answer = match (position.ty, question.scale) {
        (Type::Position, Scale::Outcome) => {
            lowerer.game_operation(GameOp::Outcome(question.convention), &[body])?
        }
        (Type::Position, Scale::Value) => {
            Symbolic::Number(lowerer.grundy(&body, question.convention)?)
        }
        (Type::Truth | Type::Outcome, Scale::Outcome) | (Type::Number, Scale::Value) => body,
        _ => return unsupported(Unsupported::Recursion),
    };
    let var = Var::fresh();
    let result = Term::from(var);
    let allows = if question.is_outcome() {
        answer
            .condition()?
            .select(&result.equals(1).into(), &result.equals(0).into())
            .possibly
    } else {
        answer.term()?.equals(&result)
    };
    formals.push(var);
    let gaps = lowerer.take_gaps();
    Ok(DefiningRule {
        formals,
        undefined: gaps.or(&!Formula::exists(&[var], allows.clone())),
        allows,
        translation: Translation {
            probes: lowerer.findings.probes.into(),
            defined: !gaps,
        },
        scope: lowerer.scope,
        wanted: lowerer.findings.wanted,
        asked: lowerer.findings.asked,
    })
}
