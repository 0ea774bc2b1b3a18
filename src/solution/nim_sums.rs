//! The classical witness: to change the nim-sum s to a smaller t, lower a number that has the top digit of s xor t.

use super::game::Game;
use super::plain::plain;
use super::prover::Prover;
use super::strategy::{Aim, smaller_than};
use super::ways::{Way, reads};
use super::{Move, Role, Step};
use crate::prove::Typical;
use crate::typing::{
    Arithmetic, Clause, CollectionOp, Comparison, Convention, Expr, Fold, Kind, Measure, Op, Target,
};
use crate::value::Type;

fn xor(one: &Expr, other: &Expr) -> Expr {
    one.with(Arithmetic::Xor, other)
}

fn has_top_digit(number: &Expr, of: &Expr) -> Expr {
    let digit = number.with(Arithmetic::And, of.measured(Measure::TopBit));
    digit.compared(Comparison::NotEqual, 0)
}

/// The steps of the law of `G + H`.
pub fn steps_of_sum(prover: &Prover<'_>, typical: &Typical) -> Option<Vec<Step>> {
    let program = &prover.section.statement().program;
    let [left, right] = &typical.variables[..] else {
        return None;
    };
    let value = |game: &Target| game.read().grundy(Convention::Normal);
    let sum = xor(&value(left), &value(right));
    let mut variables = Vec::from([left, right].map(|game| (game.clone(), Expr::every(&game.ty))));
    let option = Target::new(&program.free_name("X", &[]), 3, Type::Position);
    let after_moves = [
        (left, xor(&value(&option), &value(right))),
        (right, xor(&value(left), &value(&option))),
    ];
    let options_of = |part: &Target| [Clause::For(vec![option.clone()], part.read().options())];

    let changes = after_moves.iter().map(|(part, after)| {
        Expr::for_all(
            &options_of(part),
            after.compared(Comparison::NotEqual, &sum),
        )
    });
    let answer = prover.ask(&variables, &true.into(), &Expr::all_of(changes));
    let mut steps = answer.steps(Role::ChangesNimSum)?;

    let smaller = smaller_than(program, "t", &typical.variables, &sum);
    let target = smaller.0.read();
    variables.push(smaller);
    let has_digit = |part: &Target| has_top_digit(&value(part), &xor(&sum, &target));
    let answer = prover.ask(
        &variables,
        &true.into(),
        &has_digit(left).or(has_digit(right)),
    );
    steps.extend(answer.steps(Role::HasTopDigit)?);
    for (part, after) in &after_moves {
        let is_lower = xor(&value(part), &xor(&sum, &target)).is_below(value(part));
        let is_reached = Expr::for_some(&options_of(part), after.equals(&target));
        let answer = prover.ask(&variables, &has_digit(part), &is_lower.and(is_reached));
        steps.extend(answer.steps(Role::LowersTopDigit)?);
    }
    Some(steps)
}

/// For a law that is the nim-sum of a list of any length: the steps that reach the aim, and the winning move.
pub fn witness_in_list(
    prover: &Prover<'_>,
    game: &Game,
    aim: &Aim<'_>,
) -> Option<(Vec<Step>, Move)> {
    let own = game.own();
    let sum = match &own.value {
        Some(value) => value,
        None => own
            .is_p
            .as_ref()?
            .operands_of(Op::Compare(Comparison::Equal))?
            .first()?,
    };
    let Kind::Fold(Fold::Combine(Arithmetic::Xor, 0), items) = &sum.kind else {
        return None;
    };
    let list = items.source()?;
    let mut ways = game.ways.iter().zip(&aim.reached);
    ways.find_map(|(way, reached)| by_lowering(prover, aim, (way, reached), list, sum))
}

/// The way must choose a place in the list, and then either the new item or the amount to take from it.
fn by_lowering(
    prover: &Prover<'_>,
    aim: &Aim<'_>,
    (way, reached): (&Way, &Expr),
    list: &Expr,
    sum: &Expr,
) -> Option<(Vec<Step>, Move)> {
    let (program, own) = (&aim.game.program, aim.game.own());
    let ([place, amount], Clause::For(_, places)) = (&way.variables[..], way.rule.clauses.first()?)
    else {
        return None;
    };
    let replace = Op::Collection(CollectionOp::Replace);
    let inside = way.rule.option.descendants();
    let replaced = inside
        .into_iter()
        .find_map(|expr| expr.operands_of(replace))?;
    let change_to = |target: &Expr| plain(program, &xor(sum, target));
    let arguments = |place: &Expr, target: &Expr| {
        let item = list.item(place);
        let mut lowered = plain(program, &xor(&xor(&item, sum), target));
        if replaced[2] != amount.read() {
            lowered = item.minus(lowered);
        }
        [reads(&own.typical.variables), vec![place.clone(), lowered]].concat()
    };

    let target = aim.smaller.as_ref().map_or(0.into(), Target::read);
    let mut taken = Vec::from_iter(aim.variables.iter().map(|each| each.0.name.clone()));
    let name = program.free_name(&place.name, &taken);
    let place = Target::new(&name, aim.variables.len(), Type::Number);
    taken.push(name);
    let has_digit = |target: &Expr| has_top_digit(&list.item(place.read()), &change_to(target));
    let over_places = Clause::For(vec![place.clone()], places.clone());

    let item = Target::new(&program.free_name("h", &taken), place.slot, Type::Number);
    let is_suitable = has_top_digit(&item.read(), &change_to(&target));
    let exists = Expr::for_some(&[Clause::For(vec![item], list.clone())], is_suitable);
    let answer = prover.ask(&aim.variables, &aim.premise, &exists);
    let mut steps = answer.steps(Role::HasTopDigit)?;

    let variables = [aim.variables.clone(), vec![(place.clone(), places.clone())]].concat();
    let works = aim.works(way, reached, &arguments(&place.read(), &target));
    let answer = prover.ask(&variables, &aim.premise.and(has_digit(&target)), &works);
    steps.extend(answer.steps(Role::LowersTopDigit)?);

    // The steps hold for every smaller value, and so for 0.
    let suitable = vec![over_places, Clause::If(has_digit(&0.into()))];
    let at_first = |expr: &Expr| match expr.reads(place.slot) {
        true => Expr::fold(Fold::First, suitable.clone(), expr.clone(), expr.ty.clone()),
        false => expr.clone(),
    };
    let case = way.with(program, &arguments(&place.read(), &0.into()), true.into());
    let choice = |(name, value): &(String, Expr)| (name.clone(), at_first(value));
    let winning = Move {
        to: at_first(&case.to),
        choices: case.choices.iter().map(choice).collect(),
        name: case.name.iter().map(at_first).collect(),
        when: true.into(),
    };
    Some((steps, winning))
}
