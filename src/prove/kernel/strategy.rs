//! The rule of strategies: one that always moves from an N-position to a P-position wins from every N-position.
//!
//! Take regions that no move leaves at all. Automata check that at each N-position there that has a move, the strategy
//! is defined, and gives an option that is P. Every reply then leads to an N-position of the regions again. The
//! outcomes come from laws, so play ends, and it ends at a P-position for the opponent or a win for the strategy.
//! A strategy that takes the `first` of some options passes if there is one, and all of them would do.

use std::sync::Arc;

use super::decide::decide;
use super::derivation::{Decision, Derivation, Rule};
use super::game_law::{ProvedLaw, laws_of};
use super::termination::{ClosedRegions, Region};
use crate::prove::formula::{Formula, Relation, Term, Var};
use crate::prove::lower::{Knowledge, Law, Question, Subject, Typical, Workspace};
use crate::prove::obstacle::Attempt;
use crate::typing::{
    Clause, Convention, Expr, Fold, FunctionId, GameOp, Kind, Op, Program, Target,
};
use crate::value::{N, P, Type};

fn has_outcome(position: &Expr, outcome: i64) -> Expr {
    position
        .outcome(Convention::Normal)
        .equals(Expr::outcome_constant(outcome))
}

/// That the strategy's move from the typical position is to an option that is P.
fn moves_to_p(program: &Program, strategy: FunctionId, typical: &Typical) -> Expr {
    let position = &typical.position;
    let is_winning = |chosen: &Expr| chosen.is_in(position.options()).and(has_outcome(chosen, P));
    let function = &program.functions[strategy.0];
    if let Kind::Fold(Fold::First, _) = function.body.kind
        && let Kind::Fold(_, choices) = function.body.applied(std::slice::from_ref(position)).kind
    {
        let has_choice = Expr::for_some(&choices.clauses, true.into());
        return has_choice.and(Expr::for_all(
            &choices.clauses,
            is_winning(&choices.element),
        ));
    }
    is_winning(&Expr::made(
        Kind::Call(strategy, vec![position.clone()]),
        Type::Position,
    ))
}

fn wins_by(strategy: FunctionId, typical: &Typical) -> Expr {
    let start = Target::new("", typical.variables.len(), Type::Position);
    let chosen = Expr::made(Kind::Call(strategy, vec![start.read()]), Type::Position);
    Expr::fold(
        Fold::WinsBy,
        vec![Clause::Let(start, typical.position.clone())],
        chosen,
        Type::Truth,
    )
}

/// The law that the strategy wins, at the positions of the region that are surely N.
fn law_of(strategy: FunctionId, region: &Region, outcomes: &Knowledge) -> Law {
    let arguments: Vec<Term> = region
        .positions
        .formals
        .iter()
        .copied()
        .map(Term::from)
        .collect();
    let may_be_other = Formula::for_some(|other| {
        outcomes
            .allows(&arguments, other)
            .and(&!other.equals(i128::from(N)))
    });
    let result = Var::fresh();
    let wins = Formula::all([
        region.positions.body.clone(),
        outcomes.speaks_at(&arguments),
        !may_be_other,
        Term::from(result).equals(1),
    ]);
    let relation = Relation::new([&region.positions.formals[..], &[result]].concat(), wins);
    let knowledge = Knowledge {
        relation,
        is_function: true,
    };
    Law::new(
        Subject::Strategy(strategy, region.family),
        Question::NORMAL_VALUE.outcome(),
        knowledge,
    )
}

/// A law for each region, or none.
pub fn prove_strategy(
    workspace: &mut Workspace<'_>,
    known: &[ProvedLaw],
    closed: &ClosedRegions,
    strategy: FunctionId,
) -> Attempt<Vec<ProvedLaw>> {
    let program = workspace.program;
    let regions = closed.regions();
    let stays_inside = |region: &Region| {
        let mut targets = region.moves.targets();
        !region.moves.splits()
            && !region.moves.omits_summands
            && targets.all(|target| regions.iter().any(|own| own.family == target.family))
    };
    if !regions.iter().all(stays_inside) || program.functions[strategy.0].is_recursive {
        return Ok(Vec::new());
    }
    let (mut premises, mut statements) = (Vec::new(), Vec::new());
    for region in regions {
        let typical = workspace.typical(Subject::Family(region.family));
        let cases = [&typical.requires, &typical.ordering, &region.condition];
        let is_won = Expr::all_of(cases.map(Expr::clone)).and(has_outcome(&typical.position, N));
        let is_over = Expr::of(
            Op::Game(GameOp::IsTerminal),
            [typical.position.clone()],
            Type::Truth,
        );
        let must_move = is_won.and(is_over.opposite());
        let step = typical.statement(
            program,
            &must_move,
            &moves_to_p(program, strategy, &typical),
        );
        match decide(workspace, known, &step, &[])? {
            Ok(proved) if !matches!(proved.decision(), Decision::Fails { .. }) => {
                premises.push(proved)
            }
            Ok(_) | Err(_) => return Ok(Vec::new()),
        }
        statements.push(typical.statement(program, &is_won, &wins_by(strategy, &typical)));
    }
    let laws = laws_of(known);
    let proved = |(region, statement)| {
        let region: &Region = region;
        let outcomes = laws.knowledge(
            Subject::Family(region.family),
            Question::NORMAL_VALUE.outcome(),
        )?;
        let derivation = Arc::new(Derivation::new(statement, Rule::Strategy, premises.clone()));
        Some(ProvedLaw::new(
            law_of(strategy, region, &outcomes),
            derivation,
            vec![region.translation.clone()],
        ))
    };
    Ok(regions.iter().zip(&statements).filter_map(proved).collect())
}
