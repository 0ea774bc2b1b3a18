//! The rule of turning coins: a set of heads is worth the nim-sum of a formula f over its members.
//!
//! Take the places from some least one on. Automata check that, for each head h there, the game allows h, and f(h) is
//! natural. They check that each move is defined, turns h, and otherwise turns only lower places, none below the least.
//! So the sum of 2**h over the heads falls with each move, and play ends.
//!
//! Call the nim-sum of f over the other coins that a move turns its *rest*. Automata check that no rest is f(h), and
//! that each lower number is one. So by induction a lone head h has the value f(h). And by induction the options of H
//! have just the values of the options of the sum of its lone heads, as a coin that is there twice adds 0. So H has the
//! value of that sum, which the law of the sum gives.
//!
//! The nim-sum of f over a run a..b is F(b) xor F(a - 1), if automata find F(h) xor F(h - 1) to be f(h) at each place.

use super::coin_form::{CoinGame, turned};
use super::decide::decide;
use super::derivation::{Decision, Rule};
use super::equation::{Equality, Equation};
use super::game_law::GameLaw;
use super::structural::prove_law_of_sum;
use crate::prove::lower::{Question, Subject, Workspace};
use crate::prove::obstacle::Attempt;
use crate::typing::{
    Arithmetic, Clause, CollectionOp, DomainOp, Expr, Fold, Op, Statement, Target,
};
use crate::value::{Type, Word};

/// The sets of heads that are compared with the evaluator, by their distances from the least place.
const SAMPLES: [&[Word]; 6] = [&[], &[0], &[3], &[1, 2], &[0, 2, 4], &[1, 3, 4, 5]];

const ROW_SAMPLES: [[Word; 2]; 4] = [[1, 0], [0, 0], [0, 4], [2, 5]];

/// Its formulas are in the game's `head`.
#[derive(Clone)]
pub struct CoinGuess {
    pub game: CoinGame,
    pub least_place: Word,
    /// f
    pub value: Expr,
    /// F. Only runs of unbounded length need it.
    pub running_total: Option<Expr>,
    /// A run whose ends are the first two slots, if the equation is to be about such rows of heads alone.
    pub row: Option<Expr>,
}

/// What a premise says of each head. Rules are counted from 0.
#[derive(Clone, Copy, PartialEq)]
pub enum CoinCondition {
    IsAllowed,
    TurnsLowerCoins { rule: usize },
    TotalsRuns,
    AvoidsOwnValue { rule: usize },
    ReachesLowerValues,
}

#[derive(Clone)]
pub struct CoinTurning {
    pub guess: CoinGuess,
    /// One for each premise but the first, which is the law of the sum.
    pub conditions: Vec<CoinCondition>,
    pub law: GameLaw,
}

/// The ends of a range, or of the set that is made of one.
pub fn ends_of_run(piece: &Expr) -> Option<[&Expr; 2]> {
    if let Some([members]) = piece.operands_of(Op::Collection(CollectionOp::ToSet)) {
        return ends_of_run(members);
    }
    let [first, last] = piece.operands_of(Op::Domain(DomainOp::Range))? else {
        return None;
    };
    Some([first, last])
}

fn at(formula: &Expr, place: Expr) -> Expr {
    formula.applied(&[place])
}

fn xor(left: Expr, right: Expr) -> Expr {
    left.with(Arithmetic::Xor, right)
}

/// A variable for a member of the set, and the loop over them.
fn each_of(set: &Expr, name: &str) -> (Expr, Vec<Clause>) {
    // The first two slots are for the variables of a statement.
    let member = Target::new(name, set.frame().max(2), Type::Number);
    (member.read(), vec![Clause::For(vec![member], set.clone())])
}

impl CoinGuess {
    fn nim_sum_over(&self, set: &Expr, name: &str) -> Expr {
        let (member, clauses) = each_of(set, name);
        let fold = Fold::Combine(Arithmetic::Xor, 0);
        Expr::fold(fold, clauses, at(&self.value, member), Type::Number)
    }

    /// The same, by the running total if the set is a run.
    fn worth(&self, set: &Expr, name: &str) -> Expr {
        let (Some([first, last]), Some(total)) = (ends_of_run(set), &self.running_total) else {
            return self.nim_sum_over(set, name);
        };
        let between = xor(at(total, last.clone()), at(total, first.minus(1)));
        first.at_most(last).select(between, 0)
    }

    /// The claim of each condition. `None` if a move turns nothing.
    fn claims(&self, lower: &Expr) -> Option<Vec<(CoinCondition, Expr)>> {
        let (head, value) = (self.game.head.read(), &self.value);
        let is_allowed = self.game.requires.and(value.at_least(0));
        let mut claims = vec![(CoinCondition::IsAllowed, is_allowed)];
        let is_within_reach = |piece: &Expr| {
            let (coin, clauses) = each_of(piece, "coin");
            let places = Expr::range(self.least_place, Some(head.clone()));
            Expr::for_all(&clauses, coin.is_in(places))
        };
        for (rule, turn) in self.game.turns.iter().enumerate() {
            let are_within_reach = Expr::all_of(turn.pieces.iter().map(is_within_reach));
            let is_proper = are_within_reach.and(head.is_in(turned(&turn.pieces)?));
            let claim = Expr::for_all(&turn.clauses, is_proper);
            claims.push((CoinCondition::TurnsLowerCoins { rule }, claim));
        }
        if let Some(total) = &self.running_total {
            let step = xor(total.clone(), at(total, head.minus(1)));
            claims.push((CoinCondition::TotalsRuns, step.equals(value)));
        }
        let mut ways = Vec::new();
        for (rule, turn) in self.game.turns.iter().enumerate() {
            let worths = turn.pieces.iter().map(|piece| self.worth(piece, "coin"));
            let rest = xor(worths.reduce(xor)?, value.clone());
            let claim = Expr::for_all(&turn.clauses, rest.equals(value).opposite());
            claims.push((CoinCondition::AvoidsOwnValue { rule }, claim));
            ways.push(Expr::for_some(&turn.clauses, rest.equals(lower)));
        }
        claims.push((CoinCondition::ReachesLowerValues, Expr::any_of(ways)));
        Some(claims)
    }

    /// What is proved, and the samples at which it is compared. `None` if the row is not as it should be.
    fn conclusion(&self) -> Option<(Equality, Vec<Vec<Expr>>)> {
        let CoinGame {
            head,
            heads,
            position,
            ..
        } = &self.game;
        let places = |distances: &[Word]| -> Vec<Expr> {
            distances
                .iter()
                .map(|far| (self.least_place + far).into())
                .collect()
        };
        let Some(row) = &self.row else {
            let (each, clauses) = each_of(&heads.read(), &head.name);
            let equality = Equality {
                variables: vec![heads.clone()],
                cases: Expr::for_all(&clauses, each.at_least(self.least_place)),
                position: position.clone(),
                right: self.worth(&heads.read(), &head.name),
            };
            let samples = SAMPLES.map(|set| vec![Expr::set(places(set), Type::Number)]);
            return Some((equality, samples.into()));
        };
        let ends =
            [("first", 0), ("last", 1)].map(|(name, slot)| Target::new(name, slot, Type::Number));
        let [first, last] = ends.each_ref().map(Target::read);
        let equality = Equality {
            variables: ends.into(),
            cases: first.at_least(self.least_place),
            position: position.applied(std::slice::from_ref(row)),
            right: self.worth(row, &head.name),
        };
        let samples = ROW_SAMPLES.map(|ends| places(&ends));
        (ends_of_run(row)? == [&first, &last]).then_some((equality, samples.into()))
    }
}

/// `None` if a condition fails, or is left open.
pub fn prove_coin_turning(
    workspace: &mut Workspace<'_>,
    guess: CoinGuess,
) -> Attempt<Option<Equation>> {
    let head = &guess.game.head;
    let reads_more = |formula: &Expr| formula.free_slots().iter().any(|(slot, _)| *slot != 0);
    let is_well_formed = guess.least_place >= 0
        && !reads_more(&guess.value)
        && !guess.running_total.iter().any(reads_more);
    let lower = Target::new(if head.name == "w" { "v" } else { "w" }, 1, Type::Number);
    let stated = guess.claims(&lower.read()).zip(guess.conclusion());
    let (Some((claims, (equality, samples))), true) = (stated, is_well_formed) else {
        return Ok(None);
    };
    let Some(sum) = prove_law_of_sum(workspace, &[], (Subject::Sum, Question::NORMAL_VALUE))?
    else {
        return Ok(None);
    };
    let (mut conditions, mut premises) = (Vec::new(), vec![sum.derivation().clone()]);
    for (condition, claim) in claims {
        let mut variables = vec![(head.clone(), Expr::range(guess.least_place, None))];
        if condition == CoinCondition::ReachesLowerValues {
            variables.push((lower.clone(), Expr::range(0, Some(guess.value.minus(1)))));
        }
        let statement = Statement::new(workspace.program, &variables, &true.into(), &claim);
        match decide(workspace, &[], &statement, &[])? {
            Ok(proved) if !matches!(proved.decision(), Decision::Fails { .. }) => {
                conditions.push(condition);
                premises.push(proved);
            }
            Ok(_) | Err(_) => return Ok(None),
        }
    }
    let rule = Rule::Coins(Box::new(CoinTurning {
        law: GameLaw::of_values_on_set(&equality),
        guess,
        conditions,
    }));
    Equation::new(workspace, equality, rule, premises, &[], &samples).map(Some)
}
