//! The rule of substitution: a proved equation gives the value or outcome of a position that the lowering cannot take.
//!
//! A statement is rewritten with the equation's right side for each question about that position. Outside the cases of
//! every equation there is an error instead, and so a gap. So wherever the new statement is defined, the old one is
//! too, and has the same truth. Whatever is decided of the one is then decided of the other.
//!
//! Only normal play is rewritten. A sum is read by the law of the sum. An outcome gives a value only if it is P, but it
//! does settle whether the value is 0.

use std::sync::Arc;

use super::derivation::{Derivation, Rule};
use crate::base::{Metered, Stop};
use crate::eval::{Assumption, Machine};
use crate::file::Basis;
use crate::prove::lower::{Comparisons, Workspace};
use crate::prove::obstacle::{Attempt, Obstacle};
use crate::typing::{
    Arithmetic, Clause, Comparison, Convention, Expr, GameOp, Kind, Op, Program, Statement, Target,
};
use crate::value::{N, P, Type, Word};

const VALUE: Op = Op::Game(GameOp::Grundy(Convention::Normal));
const OUTCOME: Op = Op::Game(GameOp::Outcome(Convention::Normal));
const SUM: Op = Op::Game(GameOp::Add);
/// The work of solving one small position. A sample that needs more is left out.
const SAMPLE_WORK: u64 = 2_000_000;

/// That in these cases the position is defined, and its value or its outcome is `right`, as the type of that says.
#[derive(Clone)]
pub struct Equality {
    /// In the first slots. Each runs over `Expr::every` of its type.
    pub variables: Vec<Target>,
    pub cases: Expr,
    pub position: Expr,
    pub right: Expr,
}

/// An equality that a rule has proved.
#[derive(Clone)]
pub struct Equation {
    equality: Equality,
    derivation: Arc<Derivation>,
}

/// An equation, with expressions of a statement for its variables.
#[derive(Clone)]
pub struct Application {
    pub equation: Equation,
    pub arguments: Vec<Expr>,
}

impl Equality {
    fn claim(&self) -> Expr {
        let left = match self.right.ty == Type::Outcome {
            true => self.position.outcome(Convention::Normal),
            false => self.position.grundy(Convention::Normal),
        };
        left.equals(&self.right)
    }

    /// The variables with their domains, as `Statement::new` takes them.
    pub fn domains(&self) -> Vec<(Target, Expr)> {
        let with_domain = |target: &Target| (target.clone(), Expr::every(&target.ty));
        self.variables.iter().map(with_domain).collect()
    }
}

/// Runs the evaluator on each sample, which is a constant expression for each variable, and counts those in which the
/// claim was confirmed. One in which it fails stops the proof.
pub(super) fn count_confirmed(
    workspace: &mut Workspace<'_>,
    cases: &Expr,
    claim: &Expr,
    samples: &[Vec<Expr>],
) -> Attempt<u64> {
    const FAILS: Word = 0;
    const HOLDS: Word = 1;
    const IS_NO_CASE: Word = 2;
    let mut confirmed = 0;
    for sample in samples {
        let claim = claim.applied(sample);
        let verdict = cases
            .applied(sample)
            .select(claim.select(HOLDS, FAILS), IS_NO_CASE)
            .applied(&[]);
        let evaluate =
            |machine: &mut Machine| machine.evaluate_with(&verdict, verdict.frame(), &[]);
        let found = workspace.beyond_budget(|workspace| {
            workspace.with_solver(|solver| solver.within(SAMPLE_WORK, evaluate))
        });
        match found {
            Ok(Some(HOLDS)) => confirmed += 1,
            Ok(Some(IS_NO_CASE) | None) => {}
            Err(stop) if !matches!(*stop, Stop::Fault(_)) => return Err(stop.into()),
            Ok(Some(_)) | Err(_) => {
                let text = workspace.program.print(&claim, &[]);
                return Err(Obstacle::Disagreement(format!(
                    "`{text}` holds for the prover, but not for the evaluator"
                )));
            }
        }
    }
    Ok(confirmed)
}

impl Equation {
    /// For a rule that has proved the equality. It is first compared with the evaluator at the samples.
    pub(super) fn new(
        workspace: &mut Workspace<'_>,
        equality: Equality,
        rule: Rule,
        premises: Vec<Arc<Derivation>>,
        assumes: &[Assumption],
        samples: &[Vec<Expr>],
    ) -> Attempt<Equation> {
        let made = count_confirmed(workspace, &equality.cases, &equality.claim(), samples)?;
        let compared = Comparisons {
            made,
            out_of_reach: 0,
        };
        let (domains, claim) = (equality.domains(), equality.claim());
        let statement = Statement::new(workspace.program, &domains, &equality.cases, &claim);
        let derivation = Derivation::new(&statement, rule, premises)
            .assuming(assumes.iter().copied())
            .guarded_by(compared);
        Ok(Equation {
            equality,
            derivation: Arc::new(derivation),
        })
    }

    pub fn equality(&self) -> &Equality {
        &self.equality
    }
}

/// That a value is among `Expr::every` of its type: no number in it is negative.
pub(super) fn is_natural(value: &Expr) -> Expr {
    if let Some(item) = value.ty.item() {
        let member = Target::new("member", value.frame(), item.clone());
        let holds = is_natural(&member.read());
        return Expr::for_all(&[Clause::For(vec![member], value.clone())], holds);
    }
    match value.ty == Type::Number {
        true => value.at_least(0),
        false => false.into(),
    }
}

impl Application {
    fn is_about(&self, position: &Expr) -> bool {
        let own = &self.equation.equality;
        // With no arguments, `applied` only numbers the bound variables in a standard way.
        own.variables.len() == self.arguments.len()
            && own.position.applied(&self.arguments).applied(&[]) == position.applied(&[])
    }

    fn cases(&self) -> Expr {
        let cases = self.equation.equality.cases.applied(&self.arguments);
        Expr::all_of(self.arguments.iter().map(is_natural)).and(cases)
    }
}

fn undefined(ty: Type) -> Expr {
    let message = "no proved equation covers this position".to_owned();
    Expr::made(Kind::Fail(message, "this is a gap in a proof"), ty)
}

/// The positions that `+` joins.
pub fn summands_of(position: &Expr) -> Vec<&Expr> {
    match position.operands_of(SUM) {
        Some(parts) => parts.iter().flat_map(summands_of).collect(),
        None => vec![position],
    }
}

/// The position whose value or outcome in normal play this expression is.
pub fn position_asked(expr: &Expr) -> Option<&Expr> {
    Some(&expr.operands_of(VALUE).or(expr.operands_of(OUTCOME))?[0])
}

/// The expression with every definition opened that may ask about a position or make one. A game with a `start` and a
/// requirement keeps its name.
pub fn with_questions_shown(program: &Program, expr: &Expr) -> Expr {
    let is_opened = |call: &Expr| {
        let Kind::Call(id, _) = call.kind else {
            return false;
        };
        let function = &program.functions[id.0];
        let is_named_start = call.ty == Type::Position
            && matches!(&function.body.kind, Kind::If(parts) if matches!(parts[2].kind, Kind::Fail(..)));
        function.is_hidden
            || !is_named_start && program.leads_to(call, &|part| part.ty == Type::Position)
    };
    program.opened_where(expr, &is_opened)
}

struct Rewriter<'a> {
    may_split_sums: bool,
    applications: &'a [Application],
    has_split_a_sum: bool,
}

impl Rewriter<'_> {
    /// What `read` makes of the right side of the first equation that applies, if any is about the position.
    fn by_cases(&self, position: &Expr, ty: Type, read: fn(Expr) -> Expr) -> Option<Expr> {
        let mut own = Vec::from_iter(self.applications);
        own.retain(|application| application.is_about(position));
        let try_first = |later: Expr, application: &&Application| {
            let right = &application.equation.equality.right;
            let answer = read(right.applied(&application.arguments));
            application.cases().select(answer, later)
        };
        (!own.is_empty()).then(|| own.iter().rev().fold(undefined(ty), try_first))
    }

    fn value(&mut self, position: &Expr) -> Option<Expr> {
        let read = |right: Expr| match right.ty == Type::Outcome {
            true => is_zero(right).select(0, undefined(Type::Number)),
            false => right,
        };
        let summands = summands_of(position);
        let known = |summand: &&Expr| self.by_cases(summand, Type::Number, read);
        let values: Vec<Option<Expr>> = summands.iter().map(known).collect();
        let is_sum = summands.len() > 1;
        if values.iter().all(Option::is_none) || is_sum && !self.may_split_sums {
            return None;
        }
        self.has_split_a_sum |= is_sum;
        let or_as_it_was = |(value, summand): (Option<Expr>, &Expr)| {
            value.unwrap_or_else(|| summand.grundy(Convention::Normal))
        };
        let values = values.into_iter().zip(summands).map(or_as_it_was);
        values.reduce(|total, value| total.with(Arithmetic::Xor, value))
    }

    fn is_p(&mut self, position: &Expr) -> Option<Expr> {
        self.by_cases(position, Type::Truth, is_zero)
            .or_else(|| self.value(position).map(is_zero))
    }

    /// `grundy(G) > 0` and its like, with 0 or 1 for the value.
    fn comparison_with_zero(&mut self, expr: &Expr) -> Option<Expr> {
        let Kind::Op(Op::Compare(comparison), sides) = &expr.kind else {
            return None;
        };
        let position = &sides[0].operands_of(VALUE)?[0];
        let is_about_one = matches!(comparison, Comparison::Less | Comparison::GreaterOrEqual);
        let bound = sides[1].constant()?;
        if bound != 0 && !(bound == 1 && is_about_one) {
            return None;
        }
        let sign = self.is_p(position)?.select(0, 1);
        Some(sign.compared(*comparison, bound))
    }

    /// A comparison that is an equation itself needs to know nothing of its right side.
    fn equation_itself(&mut self, expr: &Expr) -> Option<Expr> {
        let sides = expr.operands_of(Op::Compare(Comparison::Equal))?;
        let says = |application: &Application, left: &Expr, right: &Expr| {
            let own = application
                .equation
                .equality
                .right
                .applied(&application.arguments);
            left.operands_of(VALUE)
                .is_some_and(|position| application.is_about(&position[0]))
                && own.applied(&[]) == right.applied(&[])
        };
        let is_it = |each: &&Application| {
            says(each, &sides[0], &sides[1]) || says(each, &sides[1], &sides[0])
        };
        let cases = self.applications.iter().find(is_it)?.cases();
        Some(cases.or(match self.applications {
            [_] => undefined(Type::Truth),
            _ => expr.with_children(|side| self.rewrite(side)),
        }))
    }

    fn question(&mut self, expr: &Expr) -> Option<Expr> {
        let position = position_asked(expr)?;
        if expr.ty != Type::Outcome {
            return self.value(position);
        }
        let [p, n] = [P, N].map(Expr::outcome_constant);
        Some(self.is_p(position)?.select(p, n))
    }

    fn rewrite(&mut self, expr: &Expr) -> Expr {
        let answer = self.comparison_with_zero(expr);
        let answer = answer.or_else(|| self.equation_itself(expr));
        let answer = answer.or_else(|| self.question(expr));
        answer.unwrap_or_else(|| expr.with_children(|child| self.rewrite(child)))
    }
}

/// Whether a value is 0, or an outcome is P.
fn is_zero(right: Expr) -> Expr {
    match (right.ty == Type::Outcome, right.constant()) {
        (true, Some(outcome)) => (outcome == P).into(),
        (true, None) => right.equals(Expr::outcome_constant(P)),
        (false, _) => right.equals(0),
    }
}

/// A statement, and what equations make of it.
pub struct Substituted<'a> {
    original: &'a Statement,
    rewritten: Statement,
    equations: Vec<Arc<Derivation>>,
    has_split_a_sum: bool,
}

impl<'a> Substituted<'a> {
    /// Positions are looked for in `with_questions_shown` of each claim and premise.
    pub fn new(original: &'a Statement, applications: &[Application]) -> Substituted<'a> {
        let program = &original.program;
        let mut rewriter = Rewriter {
            may_split_sums: !program.has_draws && original.basis != Basis::Definition,
            applications,
            has_split_a_sum: false,
        };
        let slots: Vec<Expr> = original.targets().iter().map(Target::read).collect();
        let mut rewrite = |expr: &mut Expr| {
            *expr = rewriter
                .rewrite(&with_questions_shown(program, expr))
                .applied(&slots);
        };
        let mut rewritten = original.clone();
        for (_, premise) in &mut rewritten.premises {
            rewrite(premise);
        }
        for claim in &mut rewritten.claims {
            claim.premise.iter_mut().for_each(&mut rewrite);
            rewrite(&mut claim.conclusion);
        }
        let frames = rewritten.own_exprs().map(Expr::frame);
        rewritten.frame = frames.fold(original.frame, usize::max);
        let proof = |application: &Application| application.equation.derivation.clone();
        Substituted {
            original,
            rewritten,
            equations: applications.iter().map(proof).collect(),
            has_split_a_sum: rewriter.has_split_a_sum,
        }
    }

    pub fn statement(&self) -> &Statement {
        &self.rewritten
    }

    /// The proof of the original, from one of the rewritten statement. That is its last premise.
    pub fn conclude(&self, proof: Arc<Derivation>) -> Option<Arc<Derivation>> {
        let is_own =
            |statement: &Statement| Arc::ptr_eq(&statement.program, &self.original.program);
        let mut premises = self.equations.clone();
        premises.push(proof.clone());
        let is_sound = premises.iter().all(|premise| is_own(premise.statement()))
            && proof.statement().own_exprs().eq(self.rewritten.own_exprs());
        let derivation = Derivation::new(self.original, Rule::Substitution, premises)
            .deciding(proof.decision().clone())
            .assuming(self.has_split_a_sum.then_some(Assumption::SumTheorem));
        is_sound.then(|| Arc::new(derivation))
    }
}
