//! The steps of an induction on play: why play ends, what no move does, and what some move does.

use super::game::{Game, Known};
use super::nim_sums::witness_in_list;
use super::plain::plain;
use super::prover::{Answer, Prover};
use super::strategy::{Aim, Strategy, strategy_for};
use super::ways::Way;
use super::{Move, MoveRule, Plan, Role, Section, Step};
use crate::typing::{CollectionOp, Comparison, Convention, Expr, Op};
use crate::value::{N, P, Type};

/// Asks about every move of one way, from the positions that meet `premise`.
fn ask_of_way(prover: &Prover<'_>, game: &Game, way: &Way, premise: &Expr, claim: &Expr) -> Answer {
    let (variables, is_allowed) = way.scope();
    let variables = [game.own().domains(), variables].concat();
    let premise = game.own().cases().and(premise).and(is_allowed);
    prover.ask(&variables, &premise, claim)
}

/// A step for each way of which `claim` says something. `None` unless they all hold.
fn steps_by_way(
    prover: &Prover<'_>,
    game: &Game,
    role: fn(MoveRule) -> Role,
    claim: &dyn Fn(&Expr) -> Option<Expr>,
) -> Option<Vec<Step>> {
    let mut steps = Vec::new();
    for way in &game.ways {
        let claim = claim(&way.rule.option)?;
        if claim.as_truth() != Some(true) {
            let answer = ask_of_way(prover, game, way, &true.into(), &claim);
            steps.extend(answer.steps(role(way.rule.clone()))?);
        }
    }
    Some(steps)
}

/// That a list which is `before` with some items replaced comes earlier, read from its start or else from its end.
fn is_earlier_list(after: &Expr, before: &Expr) -> Option<Expr> {
    let reversed = Op::Collection(CollectionOp::Reversed);
    let (mut after, before, goes_before) =
        match (after.operands_of(reversed), before.operands_of(reversed)) {
            (Some([after]), Some([before])) => (after, before, Comparison::Greater),
            _ => (after, before, Comparison::Less),
        };
    let mut changes = Vec::new();
    while let Some([list, place, item]) = after.operands_of(Op::Collection(CollectionOp::Replace)) {
        changes.push((place, item));
        after = list;
    }
    let decides = |&(place, item): &(&Expr, &Expr)| {
        let others = changes.iter().filter(|other| other.0 != place);
        let is_first = Expr::all_of(others.map(|other| place.compared(goes_before, other.0)));
        is_first.and(item.is_below(before.item(place)))
    };
    (after == before).then(|| Expr::any_of(changes.iter().map(decides)))
}

/// That a law's measure, at these values of its variables, is below the position's in dictionary order.
fn falls(game: &Game, law: &Known, arguments: &[Expr]) -> Option<Expr> {
    let mut is_lower = Expr::from(false);
    for (after, before) in law.measure.iter().zip(&game.own().measure).rev() {
        let after = plain(&game.program, &after.applied(arguments));
        is_lower = if after == *before {
            is_lower
        } else if after.ty == Type::Number {
            after
                .is_below(before)
                .or(after.equals(before).and(is_lower))
        } else {
            is_earlier_list(&after, before)?
        };
    }
    Some(is_lower)
}

fn steps_of_termination(prover: &Prover<'_>, game: &Game) -> Vec<Step> {
    let is_lower = |option: &Expr| game.of_each_part(option, &|law, at| falls(game, law, at));
    let is_in_region =
        |law: &Known, at: &[Expr]| Some(plain(&game.program, &law.region.applied(at)));
    let stays = |option: &Expr| game.of_each_part(option, &is_in_region);
    let steps = [
        steps_by_way(prover, game, Role::Falls, &is_lower),
        steps_by_way(prover, game, Role::Stays, &stays),
    ];
    steps.into_iter().flatten().flatten().collect()
}

fn steps_of_endings(prover: &Prover<'_>, game: &Game) -> Option<Vec<Step>> {
    let own = game.own();
    let is_p = own.is_p.as_ref()?;
    let is_n = own.is_n.clone().unwrap_or_else(|| is_p.opposite());
    let mut steps = Vec::new();
    for (is_over, outcome) in game.endings() {
        let claim = match (outcome, &own.value) {
            (N, Some(value)) if own.convention == Convention::Misere => value.equals(1),
            (N, _) => is_n.clone(),
            (P, _) => is_p.clone(),
            _ => is_p.opposite().and(is_n.opposite()),
        };
        let answer = prover.ask(&own.domains(), &own.cases().and(is_over), &claim);
        steps.extend(answer.steps(Role::Ending)?);
    }
    Some(steps)
}

fn steps_of_avoiding(prover: &Prover<'_>, game: &Game, plan: &Plan) -> Option<Vec<Step>> {
    let mut steps = Vec::new();
    for way in &game.ways {
        let option = &way.rule.option;
        let ask = |premise: &Expr, claim: &Expr| ask_of_way(prover, game, way, premise, claim);
        let answer = match plan {
            Plan::Values { value } => {
                let differs = game.value_at(option)?.compared(Comparison::NotEqual, value);
                ask(&true.into(), &differs)
            }
            Plan::Outcomes { is_p } => {
                let leaves = game.is_p_at(option)?.opposite();
                match ask(is_p, &leaves) {
                    // No P-position has such a move, and that is the reason to give.
                    Answer::Vacuous => ask(&true.into(), &is_p.opposite()),
                    answer => answer,
                }
            }
            Plan::ByTheRule => return None,
        };
        steps.extend(answer.steps(Role::Avoids(way.rule.clone()))?);
    }
    Some(steps)
}

/// The steps that show the aim to be reached, and the strategy if there is one.
fn steps_of_reaching(prover: &Prover<'_>, aim: &Aim<'_>) -> Option<(Vec<Step>, Option<Vec<Move>>)> {
    let smaller = &aim.smaller;
    let role = |case: Move| Role::Reaches {
        case,
        smaller: smaller.clone(),
    };
    if let Some(Strategy { steps, moves }) = strategy_for(prover, aim, &role) {
        return Some((steps, Some(moves)));
    }
    let answer = prover.ask(&aim.variables, &aim.premise, &aim.is_reached());
    let role = Role::SomeMoveReaches {
        smaller: smaller.clone(),
    };
    Some((answer.steps(role)?, None))
}

/// No entry may hold at an N-position that has no move.
fn unless_won(game: &Game, mut moves: Vec<Move>) -> Vec<Move> {
    for case in &mut moves {
        case.when = game.is_not_yet_won().and(&case.when);
    }
    moves
}

/// Gives the section its winning moves, and the steps that prove them, if a short list is found.
pub fn winning_moves(prover: &Prover<'_>, game: &Game, section: &mut Section) {
    let found = Aim::of_winning(game).and_then(|aim| strategy_for(prover, &aim, &Role::Wins));
    if let Some(Strategy { steps, moves }) = found {
        section.steps.extend(steps);
        section.moves = Some(unless_won(game, moves));
    }
}

pub fn steps_of_induction(prover: &Prover<'_>, game: &Game, section: &mut Section) {
    section.steps = steps_of_termination(prover, game);
    let own = game.own();
    let (plan, aim) = match (own.value.clone(), own.is_p.clone(), &own.is_n) {
        (Some(value), ..) => (Plan::Values { value }, Aim::of_smaller_values(game)),
        (None, Some(is_p), None) => (Plan::Outcomes { is_p }, Aim::of_winning(game)),
        _ => (Plan::ByTheRule, None),
    };
    let all_steps = || {
        let aim = aim?;
        let mut steps = steps_of_endings(prover, game)?;
        steps.extend(steps_of_avoiding(prover, game, &plan)?);
        let (reaching, moves) = match witness_in_list(prover, game, &aim) {
            Some((steps, winning)) => (steps, Some(vec![winning])),
            None => {
                let (steps, moves) = steps_of_reaching(prover, &aim)?;
                (steps, moves.filter(|_| aim.smaller.is_none()))
            }
        };
        steps.extend(reaching);
        Some((steps, moves))
    };
    if let Some((steps, moves)) = all_steps() {
        section.steps.extend(steps);
        section.moves = moves.map(|moves| unless_won(game, moves));
        section.plan = plan;
    }
    let has_sought_moves = matches!(section.plan, Plan::Outcomes { .. }) || section.moves.is_some();
    if !has_sought_moves {
        winning_moves(prover, game, section);
    }
}
