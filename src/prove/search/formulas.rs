//! Formulas for the value or the outcome of one family: from the claim, the library, the nim-sum, or computed values.

use super::claims::Mention;
use super::laws::with_share;
use super::measures::total;
use super::oracle::{MANY, asked, misses, observe};
use super::sets::{constants_of, fitting};
use crate::file::TheoremKind;
use crate::fit::{self, Linear, Sample, tidy};
use crate::prove::automata::Numeration;
use crate::prove::lower::{FamilyId, Laws, Question, Subject, Typical, Workspace, read_condition};
use crate::prove::obstacle::Attempt;
use crate::typing::{
    Arithmetic, CollectionOp, Comparison, Convention, Expr, Fold, FractionOp, GameOp, Kind,
    Measure, Op, Target,
};
use crate::value::{D, N, P, Type, Word};

/// A reading of the claim that is wrong at more small positions than this gives way to one that is fitted there.
const MOST_MISSES: usize = 3;

/// A formula for one family: a number for its value, a condition for its being P, or where play may be drawn an outcome.
#[derive(Clone)]
pub struct Formulation {
    pub formula: Expr,
    /// Where the claim itself states it. A failure there refutes the claim, so repairs can stop.
    pub claimed: Expr,
}

/// The family, the region of its positions, and what is asked of them.
pub struct Goal<'a> {
    pub family: FamilyId,
    pub typical: Typical,
    pub region: &'a Expr,
    pub question: Question,
}

impl From<Expr> for Formulation {
    fn from(formula: Expr) -> Formulation {
        Formulation {
            formula,
            claimed: false.into(),
        }
    }
}

/// The law that a formula states.
pub fn law_of(typical: &Typical, question: Question, formula: &Expr) -> Expr {
    let result = asked(typical, question);
    match formula.ty {
        Type::Truth => result.equals(Expr::outcome_constant(P)).equals(formula),
        _ => result.equals(formula),
    }
}

/// A result, as a formula of this type.
pub fn constant_of(ty: &Type, result: Word) -> Expr {
    match ty {
        Type::Truth => (result == P).into(),
        _ => Expr::made(Kind::Constant(result), ty.clone()),
    }
}

/// Whether automata would hold it as a power of two.
pub fn has_exponent(workspace: &Workspace<'_>, expr: &Expr) -> bool {
    let is_exponent = |inner: &Expr| {
        matches!(
            inner.kind,
            Kind::Op(
                Op::Measure(Measure::BitLength)
                    | Op::Arithmetic(Arithmetic::Valuation)
                    | Op::Collection(CollectionOp::PrimeFactors),
                _
            )
        )
    };
    let inlined = workspace.program.inlined(expr, &|_| true);
    inlined.contains(&is_exponent)
}

fn answering(question: Question, value: Expr) -> Expr {
    if question.is_outcome() {
        value.equals(0)
    } else {
        value
    }
}

/// The one guess that is worth trying blind.
pub fn nim_sum(workspace: &mut Workspace<'_>, goal: &Goal<'_>) -> Option<Formulation> {
    let variables = &goal.typical.variables;
    let is_binary = workspace.decider().decisions.numeration == Numeration::Binary;
    let sum = match variables
        .iter()
        .find(|variable| variable.ty != Type::Number)
    {
        Some(list) => total(Fold::Combine(Arithmetic::Xor, 0), &list.read()),
        None => variables
            .iter()
            .map(Target::read)
            .reduce(|sum, next| sum.with(Arithmetic::Xor, next))?,
    };
    (is_binary || matches!(sum.kind, Kind::Slot(_))).then(|| answering(goal.question, sum).into())
}

/// `None` unless the game has a theorem that answers the question.
pub fn from_library(
    workspace: &Workspace<'_>,
    family: FamilyId,
    question: Question,
) -> Option<Expr> {
    let Kind::Make(game, arguments) = &workspace.family(family).typical.position.kind else {
        return None;
    };
    let theorem = workspace.program.games[game.0 as usize].theorem.as_ref()?;
    let formula = tidy(&theorem.formula.applied(arguments));
    match (theorem.gives, question.convention) {
        (TheoremKind::Grundy, Convention::Normal)
        | (TheoremKind::MisereGrundy, Convention::Misere) => Some(answering(question, formula)),
        (TheoremKind::IsP, Convention::Normal) if question.is_outcome() => Some(formula),
        _ => None,
    }
}

/// A formula of this type that gives each sample's result.
pub fn fit_results(
    workspace: &mut Workspace<'_>,
    family: FamilyId,
    ty: &Type,
    samples: &[Sample],
) -> Attempt<Option<Expr>> {
    let constants = constants_of(workspace, family);
    let mut condition_for = |outcome: Word, among: &dyn Fn(Word) -> bool| {
        let kept = samples.iter().filter(|(_, result)| among(*result));
        let truths: Vec<Sample> = kept
            .map(|(numbers, result)| (numbers.clone(), (*result == outcome).into()))
            .collect();
        fitting(workspace, fit::condition, &truths, constants.clone())
    };
    match ty {
        Type::Truth => condition_for(P, &|_| true),
        Type::Outcome => {
            let conditions =
                condition_for(P, &|_| true)?.zip(condition_for(D, &|result| result != P)?);
            let [p, n, d] = [P, N, D].map(Expr::outcome_constant);
            Ok(conditions.map(|(is_p, is_d)| is_p.select(p, is_d.select(d, n))))
        }
        _ => fitting(workspace, fit::formula, samples, constants),
    }
}

fn fitted_within(
    workspace: &mut Workspace<'_>,
    goal: &Goal<'_>,
    cases: &Expr,
) -> Attempt<Option<Expr>> {
    let Goal {
        typical, question, ..
    } = goal;
    if !typical.is_numeric() {
        return Ok(None);
    }
    let samples = observe(workspace, typical, cases, &asked(typical, *question), MANY)?;
    let ty = match (question.is_outcome(), workspace.may_draw(&typical.position)) {
        (false, _) => Type::Number,
        (true, false) => Type::Truth,
        (true, true) => Type::Outcome,
    };
    if samples.is_empty() {
        Ok(None)
    } else {
        fit_results(workspace, goal.family, &ty, &samples)
    }
}

pub fn fitted(workspace: &mut Workspace<'_>, goal: &Goal<'_>) -> Attempt<Option<Formulation>> {
    Ok(fitted_within(workspace, goal, goal.region)?.map(Formulation::from))
}

/// The same, with the value of each sum as the nim-sum of its parts.
pub fn by_parts(expr: &Expr) -> Expr {
    fn value(position: &Expr) -> Expr {
        match position.operands_of(Op::Game(GameOp::Add)) {
            Some(parts) => value(&parts[0]).with(Arithmetic::Xor, value(&parts[1])),
            None => position.grundy(Convention::Normal),
        }
    }
    let is_sum = |position: &Expr| position.operands_of(Op::Game(GameOp::Add)).is_some();
    expr.rewritten(&mut |expr| match &expr.kind {
        Kind::Op(Op::Game(GameOp::Grundy(Convention::Normal)), of) => value(&of[0]),
        Kind::Op(Op::Game(GameOp::Outcome(Convention::Normal)), of) if is_sum(&of[0]) => {
            value(&of[0])
                .equals(0)
                .select(Expr::outcome_constant(P), Expr::outcome_constant(N))
        }
        _ => expr,
    })
}

/// What `own` is, if `left == right`, and `own` stands in `left` alone.
fn solved_for(own: &Expr, left: &Expr, right: Expr) -> Option<Expr> {
    let has_own = |expr: &Expr| expr.contains(&|inner| inner == own);
    if has_own(&right) || !has_own(left) {
        return None;
    } else if left == own {
        return Some(right);
    }
    let Kind::Op(op, parts) = &left.kind else {
        return None;
    };
    match (op, &parts[..]) {
        (Op::Fraction(FractionOp::FromNumber), [whole]) => solved_for(
            own,
            whole,
            Expr::of(Op::Fraction(FractionOp::Floor), [right], Type::Number),
        ),
        (Op::Arithmetic(Arithmetic::Xor), [one, other] | [other, one]) if has_own(one) => {
            solved_for(own, one, tidy(&right.with(Arithmetic::Xor, other)))
        }
        _ => {
            let mut rest = Linear::of(&right.minus(left))?;
            let (weight, _) = rest
                .terms
                .remove(rest.terms.iter().position(|(_, term)| term == own)?);
            let rest = if weight < 0 {
                rest.to_expr()
            } else {
                Expr::from(0).minus(rest.to_expr())
            };
            (!has_own(&rest)).then(|| tidy(&rest.with(Arithmetic::Divide, weight.saturating_abs())))
        }
    }
}

/// The formula for the value that a mention states, if it is an equation.
pub fn stated_value(mention: &Mention, typical: &Typical, convention: Convention) -> Option<Expr> {
    let own = typical.position.grundy(convention);
    let says = by_parts(&mention.says);
    let sides = says.operands_of(Op::Compare(Comparison::Equal))?;
    let solved = solved_for(&own, &sides[0], sides[1].clone());
    solved.or_else(|| solved_for(&own, &sides[1], sides[0].clone()))
}

/// The cases in which a mention fixes the result, and a formula for it there.
fn stated(mention: &Mention, goal: &Goal<'_>) -> Option<Formulation> {
    let Goal {
        typical, question, ..
    } = goal;
    if let Some(value) = stated_value(mention, typical, question.convention) {
        return Some(Formulation {
            formula: answering(*question, value),
            claimed: mention.cases.clone(),
        });
    }
    let says = by_parts(&mention.says);
    let given = |outcome: Word| {
        let with_outcome = says.replaced(
            &asked(typical, question.outcome()),
            &Expr::outcome_constant(outcome),
        );
        tidy(&with_outcome.replaced(&asked(typical, question.value()), &outcome.into()))
    };
    let [if_p, if_n] = [P, N].map(given);
    let is_fixed = match if_n == if_p.opposite() || if_p == if_n.opposite() {
        true => true.into(),
        false => tidy(&if_p.compared(Comparison::NotEqual, &if_n)),
    };
    let says_something = question.is_outcome() && if_p != if_n;
    says_something.then(|| Formulation {
        claimed: mention.cases.and(is_fixed),
        formula: if_p,
    })
}

/// Whether the prover can read it with the laws that it has.
fn is_readable(
    workspace: &mut Workspace<'_>,
    laws: &Laws,
    family: FamilyId,
    piece: &Formulation,
) -> Attempt<bool> {
    let has_law = |subject: &Subject| laws.0.iter().any(|law| law.subject == *subject);
    let condition = piece.claimed.and(piece.formula.equals(&piece.formula));
    match read_condition(workspace, laws, Subject::Family(family), &condition) {
        Ok(reading) => Ok(reading.asked.iter().all(has_law)),
        Err(obstacle) if obstacle.is_final() => Err(obstacle),
        Err(_) => Ok(false),
    }
}

fn holds_everywhere(
    workspace: &mut Workspace<'_>,
    laws: &Laws,
    family: FamilyId,
    condition: &Expr,
) -> Attempt<bool> {
    let may_fail = with_share(workspace, |workspace| {
        let reading = read_condition(workspace, laws, Subject::Family(family), condition)?;
        workspace.is_satisfiable(&reading.may_fail.body)
    });
    match may_fail {
        Err(obstacle) if obstacle.is_final() => Err(obstacle),
        other => Ok(matches!(other, Ok(false))),
    }
}

fn piecewise(pieces: &[Formulation], elsewhere: Expr) -> Expr {
    let before = |later: Expr, piece: &Formulation| piece.claimed.select(&piece.formula, later);
    tidy(&pieces.iter().rev().fold(elsewhere, before))
}

/// Ways to go on outside the claim's cases, the likeliest first.
fn readings(pieces: &[Formulation], typical: &Typical) -> Vec<Expr> {
    let (last, earlier) = pieces.split_last().expect("the claim states something");
    let ty = &last.formula.ty;
    let mut constants = vec![constant_of(ty, P)];
    constants.extend((*ty == Type::Truth).then(|| constant_of(ty, N)));
    let mut readings = vec![piecewise(earlier, last.formula.clone())];
    readings.extend(
        constants
            .iter()
            .map(|constant| piecewise(pieces, constant.clone())),
    );
    if let ([first, second], true) = (&typical.variables[..], typical.is_numeric()) {
        let [first, second] = [first.read(), second.read()];
        let [least, greatest] =
            [Arithmetic::Min, Arithmetic::Max].map(|operator| first.with(operator, &second));
        readings.push(readings[0].applied(&[least.clone(), greatest.clone()]));
        readings.push(readings[0].applied(&[greatest, least]));
        for constant in constants {
            let mirrored = piecewise(pieces, constant).applied(&[second.clone(), first.clone()]);
            readings.push(piecewise(pieces, mirrored));
        }
    }
    readings
}

/// What the claim states, and outside its cases whichever reading best suits the first values.
pub fn from_claim(
    workspace: &mut Workspace<'_>,
    laws: &Laws,
    goal: &Goal<'_>,
    mentions: &[Mention],
) -> Attempt<Option<Formulation>> {
    let mut pieces = Vec::new();
    for piece in mentions.iter().filter_map(|mention| stated(mention, goal)) {
        pieces.extend(is_readable(workspace, laws, goal.family, &piece)?.then_some(piece));
    }
    if pieces.is_empty() || workspace.may_draw(&goal.typical.position) {
        return Ok(None);
    }
    let claimed = Expr::any_of(pieces.iter().map(|piece| piece.claimed.clone()));
    let unclaimed = goal.region.and(claimed.opposite());
    let mut best: Option<(usize, Expr)> = None;
    for reading in readings(&pieces, &goal.typical) {
        let count = misses(
            workspace,
            &goal.typical,
            &unclaimed,
            &law_of(&goal.typical, goal.question, &reading),
        )?;
        if best.as_ref().is_none_or(|(least, _)| count < *least) {
            best = Some((count, reading));
        }
        if count == 0 {
            break;
        }
    }
    let Some((count, mut formula)) = best else {
        return Ok(None);
    };
    if count > MOST_MISSES
        && let Some(elsewhere) = fitted_within(workspace, goal, &unclaimed)?
    {
        // One formula reads better than cases, if it says what the claim does.
        let in_cases = piecewise(&pieces, elsewhere.clone());
        let agree = goal.region.opposite().or(in_cases.equals(&elsewhere));
        formula = if holds_everywhere(workspace, laws, goal.family, &agree)? {
            elsewhere
        } else {
            in_cases
        };
    }
    Ok(Some(Formulation { formula, claimed }))
}
