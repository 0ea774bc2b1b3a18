//! What a move is to achieve, and the proof that a short list of cases achieves it.

use super::game::Game;
use super::plain::plain;
use super::prover::{Answer, Prover};
use super::search::{Choice, Search};
use super::ways::{Way, reads};
use super::{Move, Role, Step};
use crate::prove::Witness;
use crate::typing::{Arithmetic, Expr, Kind, Op, Program, Target};
use crate::value::{Type, Word};

/// Each counterexample from the kernel starts the search again.
const MOST_REFUTATIONS: usize = 4;

pub struct Aim<'g> {
    pub game: &'g Game,
    /// The position's, and then `smaller`, each with its domain.
    pub variables: Vec<(Target, Expr)>,
    /// The value to reach. Without it, the aim is a P-position.
    pub smaller: Option<Target>,
    /// Where a move is owed.
    pub premise: Expr,
    /// For each way, in its own variables: the option's value, or that it is P.
    pub reached: Vec<Expr>,
}

/// Cases that are proved to achieve an aim, and a step for each.
pub struct Strategy {
    pub steps: Vec<Step>,
    pub moves: Vec<Move>,
}

/// A variable after these, for any number below `value`.
pub fn smaller_than(
    program: &Program,
    name: &str,
    after: &[Target],
    value: &Expr,
) -> (Target, Expr) {
    let taken = Vec::from_iter(after.iter().map(|each| each.name.clone()));
    let smaller = Target::new(&program.free_name(name, &taken), after.len(), Type::Number);
    (smaller, Expr::range(0, Some(value.minus(1))))
}

impl<'g> Aim<'g> {
    pub fn of_winning(game: &'g Game) -> Option<Aim<'g>> {
        let own = game.own();
        let is_n = own.is_n.clone().unwrap_or(own.is_p.as_ref()?.opposite());
        let reached = game.ways.iter().map(|way| game.is_p_at(&way.rule.option));
        Some(Aim {
            game,
            variables: own.domains(),
            smaller: None,
            premise: own.cases().and(is_n).and(game.is_not_yet_won()),
            reached: reached.collect::<Option<_>>()?,
        })
    }

    pub fn of_smaller_values(game: &'g Game) -> Option<Aim<'g>> {
        let own = game.own();
        let name = if own.typical.is_numeric() { "w" } else { "t" };
        let smaller = smaller_than(
            &game.program,
            name,
            &own.typical.variables,
            own.value.as_ref()?,
        );
        let reached = game.ways.iter().map(|way| game.value_at(&way.rule.option));
        Some(Aim {
            game,
            smaller: Some(smaller.0.clone()),
            variables: [own.domains(), vec![smaller]].concat(),
            premise: own.cases().and(game.is_not_yet_won()),
            reached: reached.collect::<Option<_>>()?,
        })
    }

    /// That a way's move is legal and achieves the aim. `arguments` are for the position's variables and the way's.
    pub fn works(&self, way: &Way, reached: &Expr, arguments: &[Expr]) -> Expr {
        let put = |expr: &Expr| plain(&self.game.program, &expr.applied(arguments));
        let is_reached = match &self.smaller {
            Some(smaller) => put(reached).equals(smaller.read()),
            None => put(reached),
        };
        put(&way.is_legal()).and(is_reached)
    }

    /// That some move achieves it.
    pub fn is_reached(&self) -> Expr {
        let by_way = |(way, reached): (&Way, &Expr)| {
            let Some(smaller) = &self.smaller else {
                return Expr::for_some(&way.rule.clauses, reached.clone());
            };
            // The way's first variable has the slot of the smaller value, so a spare slot stands in for that.
            let spare = Expr::for_some(&way.rule.clauses, reached.clone()).frame();
            let spare = spare.max(self.variables.len());
            let is_spare = reached.equals(Expr::slot(spare, Type::Number));
            Expr::for_some(&way.rule.clauses, is_spare).with_value(spare, &smaller.read())
        };
        Expr::any_of(self.game.ways.iter().zip(&self.reached).map(by_way))
    }

    /// The position's variables, and then the values that a choice gives to its way's.
    pub fn arguments(&self, values: &[Expr]) -> Vec<Expr> {
        [&reads(&self.game.own().typical.variables), values].concat()
    }
}

/// Puts one side for each `min` and `max` in an option, if the kernel proves that it is the one where `premise` holds.
fn without_extremes(prover: &Prover<'_>, aim: &Aim<'_>, premise: &Expr, option: &Expr) -> Expr {
    let Kind::Op(Op::Arithmetic(Arithmetic::Min | Arithmetic::Max), sides) = &option.kind else {
        return match option.kind {
            Kind::Make(..) | Kind::Op(Op::Collection(_) | Op::Game(_), _) => {
                option.with_children(|part| without_extremes(prover, aim, premise, part))
            }
            _ => option.clone(),
        };
    };
    let is_it = |side: &&Expr| {
        let answer = prover.ask(&aim.variables, premise, &option.equals(*side));
        matches!(answer, Answer::Proved(..))
    };
    sides.iter().find(is_it).unwrap_or(option).clone()
}

/// The error holds a counterexample, if the kernel found one.
fn prove_cases(
    prover: &Prover<'_>,
    aim: &Aim<'_>,
    choices: &[Choice],
    role: &dyn Fn(Move) -> Role,
) -> Result<Strategy, Option<Vec<Word>>> {
    let as_number = |witness: &Witness| match witness {
        Witness::Number(number) => Word::try_from(*number).ok(),
        _ => None,
    };
    let ask = |premise: &Expr, claim: &Expr| match prover.ask(&aim.variables, premise, claim) {
        Answer::Fails(case) => Err(case.iter().map(as_number).collect::<Option<Vec<Word>>>()),
        Answer::Open => Err(None),
        holds => Ok(holds),
    };
    let game = aim.game;
    let (mut steps, mut moves, mut is_left) = (Vec::new(), Vec::new(), aim.premise.clone());
    for Choice { when, way, values } in choices {
        let (way, reached) = (&game.ways[*way], &aim.reached[*way]);
        let arguments = aim.arguments(values);
        let mut case = way.with(&game.program, &arguments, when.clone());
        case.to = without_extremes(prover, aim, &is_left.and(when), &case.to);
        let answer = ask(&is_left.and(when), &aim.works(way, reached, &arguments))?;
        steps.extend(answer.steps(role(case.clone())).into_iter().flatten());
        moves.push(case);
        is_left = is_left.and(when.opposite());
    }
    // The steps read the rules as they were unrolled here, so the kernel also reads them as they were typed.
    let options = game.own().typical.position.options();
    let before = |later: Expr, case: &Move| case.when.select(case.to.is_in(options.clone()), later);
    ask(&aim.premise, &moves.iter().rev().fold(false.into(), before))?;
    Ok(Strategy { steps, moves })
}

/// `None` if no short list of cases is found.
pub fn strategy_for(
    prover: &Prover<'_>,
    aim: &Aim<'_>,
    role: &dyn Fn(Move) -> Role,
) -> Option<Strategy> {
    let mut search = Search::new(prover, aim)?;
    'searching: for _ in 0..MOST_REFUTATIONS {
        for choices in search.strategies() {
            match prove_cases(prover, aim, &choices, role) {
                Ok(proved) => return Some(proved),
                Err(Some(counterexample)) => {
                    search.add(counterexample)?;
                    continue 'searching;
                }
                Err(None) => {}
            }
        }
        break;
    }
    None
}
