//! Whether the tactic `compute` will finish in seconds. It retraces the work of Lean's solver with mexcheck's machine.
//!
//! A mistake here cannot make Lean accept a false statement. It makes `lake build` slow, or fail.

use rustc_hash::{FxHashMap, FxHashSet};

use super::declarations::legality;
use super::needs::Need;
use super::operators::has_endings;
use super::term::Exported;
use crate::base::words::grouped;
use crate::base::{Fallible, Meter};
use crate::eval::{Environment, Machine};
use crate::file::Basis;
use crate::typing::{Clause, Convention, Expr, Fold, GameOp, Op, Program, Statement};
use crate::value::{GameId, Native, Position, Shape, Type, Word};

/// Moves that are listed and rounds of loops, together.
const MOST_STEPS: u64 = 400_000;
/// For each question to the machine.
const WORK: u64 = 100_000_000;
const ENDLESS: &str = "play may go on for ever, and Lean's side has no draws of that kind";
pub const LOOP_WOULD_FAIL: &str = "one of its loops might fail, if it ran to its end";

pub struct Computer<'a> {
    program: &'a Program,
    machine: Machine,
    steps: u64,
    /// What Lean asks of a game's positions, where that may be more than mexcheck does.
    stricter: FxHashMap<GameId, Vec<Expr>>,
}

fn stricter_conditions(program: &Program, game: GameId) -> Exported<Vec<Expr>> {
    let legality = legality(program, game)?;
    let mut conditions = Vec::new();
    if legality.may_be_stricter {
        let mut note = |clauses: &[Clause], need: &Need| {
            if let Need::Holds(condition) = need {
                conditions.push(Expr::for_all(clauses, condition.clone()));
            }
            Ok(())
        };
        for need in &legality.needs {
            need.for_each(&[], &mut note)?;
        }
    }
    Ok(conditions)
}

fn too_costly<T>() -> Exported<T> {
    let steps = grouped(MOST_STEPS);
    Err(format!(
        "Lean would need more than {steps} steps to compute it"
    ))
}

impl<'a> Computer<'a> {
    pub fn new(statement: &'a Statement, environment: &Environment) -> Computer<'a> {
        let mut machine = Machine::new(statement, environment, Meter::new(&environment.limits));
        machine.set_basis(Basis::Theorems);
        Computer {
            program: &statement.program,
            machine,
            steps: 0,
            stricter: FxHashMap::default(),
        }
    }

    fn run<T>(&mut self, step: impl FnOnce(&mut Machine) -> Fallible<T>) -> Exported<T> {
        match self.machine.within(WORK, step) {
            Ok(Some(result)) => Ok(result),
            Ok(None) => too_costly(),
            Err(stop) => Err(format!(
                "Lean would run every loop and every play to its end, and then {}",
                stop.into_diagnostic().message
            )),
        }
    }

    /// The value of a number, a truth or an outcome that has no variable.
    pub fn scalar(&mut self, expr: &Expr) -> Exported<Word> {
        self.run(|machine| machine.evaluate_with(expr, expr.frame(), &[]))
    }

    /// The items of a collection of scalars that has no variable.
    pub fn items(&mut self, collection: &Expr) -> Exported<Vec<Word>> {
        self.run(|machine| {
            let list = machine.evaluate_with(collection, collection.frame(), &[])?;
            Ok(machine.store.items(list).to_vec())
        })
    }

    fn spend(&mut self, steps: u64) -> Exported<()> {
        self.steps += steps;
        if self.steps > MOST_STEPS {
            return too_costly();
        }
        Ok(())
    }

    fn require_legal(&mut self, position: Position) -> Exported<()> {
        let Shape::Game(game) = self.machine.store.shape(position) else {
            return Ok(());
        };
        if !self.stricter.contains_key(&game) {
            let conditions = stricter_conditions(self.program, game)?;
            self.stricter.insert(game, conditions);
        }
        let arity = self.program.signatures[game.0 as usize].parameters.len();
        for condition in self.stricter[&game].clone() {
            let in_slot = |slot: usize| (slot, self.machine.store.argument(position, slot));
            let arguments = Vec::from_iter((0..arity).map(in_slot));
            let frame = condition.frame().max(arity);
            if self.run(|machine| machine.evaluate_with(&condition, frame, &arguments))? == 0 {
                return Err(LOOP_WOULD_FAIL.to_owned());
            }
        }
        Ok(())
    }

    fn options(&mut self, position: Position) -> Exported<Vec<Position>> {
        self.require_legal(position)?;
        let options = self.run(|machine| machine.options(position))?;
        self.spend(1 + options.len() as u64)?;
        Ok(options)
    }

    /// As `valueSolver` does: with the sum theorem and the nim theorem, and one table for the whole statement.
    fn solve_by_parts(&mut self, root: Position, seen: &mut FxHashSet<Position>) -> Exported<()> {
        let mut waiting = vec![root];
        while let Some(position) = waiting.pop() {
            for part in self.machine.store.parts(position) {
                let is_nim = self.machine.store.native(part) == Some(Native::Nim);
                if !is_nim && seen.insert(part) {
                    waiting.extend(self.options(part)?);
                }
            }
        }
        Ok(())
    }

    /// As `plainSolver` does: from the definition, and afresh for each question.
    fn solve_whole(&mut self, root: Position) -> Exported<()> {
        let (mut waiting, mut seen) = (vec![root], FxHashSet::default());
        while let Some(position) = waiting.pop() {
            let options = self.options(position)?.into_iter();
            waiting.extend(options.filter(|&option| seen.insert(option)));
        }
        Ok(())
    }

    fn positions(&mut self, clauses: &[Clause], position: &Expr) -> Exported<Vec<Position>> {
        let ty = Type::list(Type::Position);
        let list = Expr::fold(Fold::List, clauses.to_vec(), position.clone(), ty);
        Ok(self.items(&list)?.into_iter().map(Position).collect())
    }

    /// A search for an outcome may have passed a cycle by, but the longest play meets it.
    fn refuse_cycles(&mut self, clauses: &[Clause], position: &Expr) -> Exported<()> {
        let mut endings = self.program.games.iter().map(|game| &game.endings);
        if endings.any(|endings| endings.conditions().next().is_some()) {
            let longest = Expr::of(Op::Game(GameOp::Birthday), [position.clone()], Type::Number);
            self.scalar(&Expr::for_all(clauses, longest.at_least(0)))?;
        }
        Ok(())
    }

    fn meet(
        &mut self,
        clauses: &[Clause],
        need: &Need,
        seen: &mut FxHashSet<Position>,
    ) -> Exported<()> {
        match need {
            Need::Round => {
                let count = Expr::fold(Fold::Sum, clauses.to_vec(), true.into(), Type::Number);
                let rounds = self.scalar(&count)?;
                self.spend(rounds.unsigned_abs())?;
            }
            Need::Holds(condition) => {
                if self.scalar(&Expr::for_all(clauses, condition.clone()))? == 0 {
                    return Err(LOOP_WOULD_FAIL.to_owned());
                }
            }
            Need::IsLegal(position) => {
                for position in self.positions(clauses, position)? {
                    self.options(position)?;
                }
            }
            Need::Ends(position, convention) => {
                let mut games = self.program.games.iter();
                if games.any(|game| game.endings.is_endless) {
                    return Err(ENDLESS.to_owned());
                }
                for position in self.positions(clauses, position)? {
                    self.solve_by_parts(position, seen)?;
                    if *convention == Convention::Misere || has_endings(self.program) {
                        self.solve_whole(position)?;
                    }
                }
                self.refuse_cycles(clauses, position)?;
            }
            Need::Under(..) => unreachable!("`for_each` goes below these"),
        }
        Ok(())
    }

    /// Fails unless a statement that has these needs is soon computed.
    pub fn afford(&mut self, needs: &[Need]) -> Exported<()> {
        self.steps = 0;
        let mut seen = FxHashSet::default();
        let mut meet = |clauses: &[Clause], need: &Need| self.meet(clauses, need, &mut seen);
        needs
            .iter()
            .try_for_each(|need| need.for_each(&[], &mut meet))
    }
}
