//! Laws that leave some results open: the claim as it stands, a bound outside its cases, and what a few moves settle.

use super::claims::Mention;
use super::formulas::{by_parts, stated_value};
use crate::prove::lower::{Question, Typical};
use crate::typing::{Arithmetic, Clause, Convention, Expr, GameOp, Op, Slot, Target};
use crate::value::{N, P, Type, Word};

/// How many moves deep a game is unfolded, where no formula is found.
const UNFOLDED_MOVES: usize = 3;

/// Laws that say all that the mentions say of the position's own result, the strongest first.
pub fn from_claim(typical: &Typical, question: Question, mentions: &[Mention]) -> Vec<Expr> {
    let position = &typical.position;
    let results = [
        position.grundy(question.convention),
        position.outcome(question.convention),
    ];
    let is_about_it =
        |mention: &&Mention| by_parts(&mention.says).contains(&|inner| results.contains(inner));
    let mentions: Vec<&Mention> = mentions.iter().filter(is_about_it).collect();
    let Some(first) = mentions.first() else {
        return Vec::new();
    };
    let in_its_cases = Expr::all_of(
        mentions
            .iter()
            .map(|each| each.cases.implies(by_parts(&each.says))),
    );
    let mut laws = vec![Expr::all_of(
        mentions.iter().map(|each| by_parts(&each.says)),
    )];
    if let Some(value) =
        stated_value(first, typical, question.convention).filter(|_| !question.is_outcome())
    {
        laws.push(in_its_cases.and(results[0].at_most(value.with(Arithmetic::Max, 0))));
    }
    laws.push(in_its_cases);
    laws.dedup();
    laws
}

/// That a position is won, or lost, for a reason that lies within `moves` moves. `slot` is the first that is free.
fn is_settled(
    position: &Expr,
    outcome: Word,
    moves: usize,
    convention: Convention,
    slot: Slot,
) -> Expr {
    let is_over = Expr::of(
        Op::Game(GameOp::IsTerminal),
        [position.clone()],
        Type::Truth,
    );
    let at_the_end = if convention == Convention::Normal {
        P
    } else {
        N
    };
    let Some(later) = moves.checked_sub(1) else {
        return is_over.and(outcome == at_the_end);
    };
    let option = Target::new("o", slot, Type::Position);
    let of_option = is_settled(
        &option.read(),
        if outcome == N { P } else { N },
        later,
        convention,
        slot + 1,
    );
    let options = [Clause::For(vec![option], position.options())];
    match (outcome, convention) {
        (N, Convention::Normal) => Expr::for_some(&options, of_option),
        (N, Convention::Misere) => is_over.or(Expr::for_some(&options, of_option)),
        (_, Convention::Normal) => Expr::for_all(&options, of_option),
        (_, Convention::Misere) => is_over.opposite().and(Expr::for_all(&options, of_option)),
    }
}

/// The outcomes that a few moves settle.
pub fn unfolded(typical: &Typical, convention: Convention) -> Expr {
    let depths = match convention {
        Convention::Normal => [(P, UNFOLDED_MOVES - 1), (N, UNFOLDED_MOVES)],
        Convention::Misere => [(P, UNFOLDED_MOVES), (N, UNFOLDED_MOVES - 1)],
    };
    Expr::all_of(depths.map(|(outcome, moves)| {
        let is_so = is_settled(
            &typical.position,
            outcome,
            moves,
            convention,
            typical.variables.len(),
        );
        is_so.implies(
            typical
                .position
                .outcome(convention)
                .equals(Expr::outcome_constant(outcome)),
        )
    }))
}
