//! Games that remove cells: stealing, the mirror, and splitting.
//!
//! `form.rs` reads a game whose moves are S → S − R(m), allowed when Need(m) ⊆ S, where nothing else reads S. Each rule
//! writes its conditions as statements about the cells and moves of the start, and `decide` proves them. The first is
//! always that the start and its moves are defined, and that each move removes a cell that it needs. A subset allows
//! only some of those moves, so it has no error either, and play ends.
//!
//! **Stealing.** Let a move take just the cells T from the start, and let every reply remove all of T too. If what the
//! move leaves is P, the start is N. If not, it has a winning reply, which leads from the start to the same set.
//!
//! **The mirror.** Let σ map a set of cells to itself, with σσ the identity there. Let each move m have an answer that
//! needs only images of what m needs, needs nothing that m removes, and removes just the image of what m does. In a
//! subset that σ keeps, the answer is then allowed after m, and leaves such a subset again. So the second player always
//! has a move, and the set is P. A start with a move to it is N.

mod form;
mod library;
mod splitting;

use std::sync::Arc;

use self::form::value_of;
pub use form::{Cell, CellGame};
pub use splitting::{Run, Splitting, prove_by_splitting};

use super::decide::decide;
use super::derivation::{Decision, Derivation, Rule};
use super::equation::{Equality, Equation};
use crate::eval::Assumption;
use crate::prove::lower::Workspace;
use crate::prove::obstacle::Attempt;
use crate::typing::{Arithmetic, CollectionOp, Convention, Expr, Op, Statement, Target};
use crate::value::{N, P, Word};

/// Its expressions are in the variables of the derivation's statement. Its premises are its conditions, in order.
#[derive(Clone)]
pub enum CellArgument {
    /// `taken` is the set that the first move removes.
    Stealing {
        taken: Expr,
    },
    Mirror {
        taken: Option<Expr>,
        symmetry: Symmetry,
    },
    Splitting(Splitting),
}

/// A map of cells.
#[derive(Clone)]
pub struct Symmetry {
    /// In the slots that follow the game's variables.
    pub coordinates: Vec<Target>,
    pub image: Cell,
}

/// The cases in which a rule is to be proved.
#[derive(Clone, Copy)]
pub struct Cases<'a> {
    pub game: &'a CellGame,
    pub condition: &'a Expr,
    /// Small values of the variables, at which the conclusion is compared with the evaluator.
    pub samples: &'a [Vec<Expr>],
}

impl Symmetry {
    /// A cell and its image, each as a number or a list.
    pub fn as_values(&self) -> [Expr; 2] {
        let cell: Cell = self.coordinates.iter().map(Target::read).collect();
        [&cell, &self.image].map(value_of)
    }

    pub fn of(&self, game: &CellGame, cell: &Cell) -> Cell {
        let variables = game.variables().iter().map(Target::read);
        let arguments: Vec<Expr> = variables.chain(cell.iter().cloned()).collect();
        let coordinate = |formula: &Expr| formula.applied(&arguments);
        self.image.iter().map(coordinate).collect()
    }
}

fn combined(left: &Expr, operator: Arithmetic, right: &Expr) -> Expr {
    let op = Op::Collection(CollectionOp::SetAlgebra(operator));
    Expr::of(op, [left.clone(), right.clone()], left.ty.clone())
}

impl Cases<'_> {
    fn equality(&self, right: Expr) -> Equality {
        Equality {
            variables: self.game.variables().to_vec(),
            cases: self.condition.clone(),
            position: self.game.position().clone(),
            right,
        }
    }

    /// `None` unless each claim is proved.
    fn prove_all(
        &self,
        workspace: &mut Workspace<'_>,
        claims: &[Expr],
    ) -> Attempt<Option<Vec<Arc<Derivation>>>> {
        let domains = self.equality(true.into()).domains();
        let mut proofs = Vec::new();
        for claim in claims {
            let statement = Statement::new(workspace.program, &domains, self.condition, claim);
            match decide(workspace, &[], &statement, &[])? {
                Ok(proof) if matches!(proof.decision(), Decision::Holds { .. }) => {
                    proofs.push(proof)
                }
                Ok(_) | Err(_) => return Ok(None),
            }
        }
        Ok(Some(proofs))
    }

    /// Whether the guesses read only the game's variables, and so many slots after them.
    fn admits<'e>(&self, guesses: impl IntoIterator<Item = &'e Expr>, more: usize) -> bool {
        let count = self.game.variables().len();
        let is_within = |expr: &Expr, end: usize| expr.free_slots().iter().all(|free| free.0 < end);
        is_within(self.condition, count)
            && guesses
                .into_iter()
                .all(|guess| is_within(guess, count + more))
    }

    fn conclude(
        &self,
        workspace: &mut Workspace<'_>,
        conditions: Vec<Expr>,
        argument: CellArgument,
        right: Expr,
        assumes: &[Assumption],
    ) -> Attempt<Option<Equation>> {
        let claims = [vec![self.game.is_defined_and_ends()], conditions].concat();
        let Some(premises) = self.prove_all(workspace, &claims)? else {
            return Ok(None);
        };
        let (equality, rule) = (self.equality(right), Rule::Cells(Box::new(argument)));
        Equation::new(workspace, equality, rule, premises, assumes, self.samples).map(Some)
    }
}

/// That some move from the start removes just these cells.
fn is_first_move(game: &CellGame, taken: &Expr) -> Expr {
    game.some_move(game.start(), &|first| {
        game.every_cell(game.start(), &|cell| {
            first.removes(cell).equals(game.holds(taken, cell))
        })
    })
}

/// That the start is N, by stealing the reply to the move that takes these cells.
pub fn prove_by_stealing(
    workspace: &mut Workspace<'_>,
    cases: Cases<'_>,
    taken: &[Cell],
) -> Attempt<Option<Equation>> {
    let game = cases.game;
    let Some(taken) = game.set_of(taken).filter(|set| cases.admits([set], 0)) else {
        return Ok(None);
    };
    let rest = combined(game.start(), Arithmetic::Subtract, &taken);
    let swallows = game.every_move(&rest, &|reply| {
        game.every_cell(&taken, &|cell| reply.removes(cell))
    });
    let conditions = vec![is_first_move(game, &taken), swallows];
    let argument = CellArgument::Stealing { taken };
    let outcome = Expr::outcome_constant(N);
    cases.conclude(workspace, conditions, argument, outcome, &[])
}

/// That σ keeps the cells, and that each move among them has its answer.
fn mirror_conditions(game: &CellGame, cells: &Expr, symmetry: &Symmetry) -> [Expr; 2] {
    let image = |cell: &Cell| symmetry.of(game, cell);
    let is_involution = game.every_cell(cells, &|cell| {
        let comes_back = value_of(&image(&image(cell))).equals(value_of(cell));
        game.holds(cells, &image(cell)).and(comes_back)
    });
    let has_answer = game.every_move(cells, &|played| {
        game.some_move(cells, &|answer| {
            let is_still_allowed = answer.every_need(game, &|cell| {
                played.needs(game, &image(cell)).and(played.keeps(cell))
            });
            is_still_allowed.and(game.every_cell(cells, &|cell| {
                answer.keeps(cell).equals(played.keeps(&image(cell)))
            }))
        })
    });
    [is_involution, has_answer]
}

/// That the start is P by this symmetry. With cells to take first, that it is N.
pub fn prove_by_mirror(
    workspace: &mut Workspace<'_>,
    cases: Cases<'_>,
    taken: &[Cell],
    symmetry: &Symmetry,
) -> Attempt<Option<Equation>> {
    let game = cases.game;
    let is_map =
        symmetry.image.len() == game.dimension() && cases.admits(&symmetry.image, game.dimension());
    let first = game.set_of(taken);
    let Some(first) = first.filter(|set| is_map && cases.admits([set], 0)) else {
        return Ok(None);
    };
    let taken = (!taken.is_empty()).then_some(first);
    let (cells, outcome) = match &taken {
        Some(taken) => (combined(game.start(), Arithmetic::Subtract, taken), N),
        None => (game.start().clone(), P),
    };
    let mut conditions = Vec::from_iter(taken.iter().map(|taken| is_first_move(game, taken)));
    conditions.extend(mirror_conditions(game, &cells, symmetry));
    let symmetry = symmetry.clone();
    let argument = CellArgument::Mirror { taken, symmetry };
    let outcome = Expr::outcome_constant(outcome);
    cases.conclude(workspace, conditions, argument, outcome, &[])
}

/// That one small start, which no argument covers, has this value. The evaluator solves it.
pub fn prove_one_start(
    workspace: &mut Workspace<'_>,
    game: &CellGame,
    numbers: &[Word],
    value: Word,
) -> Attempt<Option<Equation>> {
    let constants: Vec<Expr> = numbers.iter().copied().map(Expr::from).collect();
    if constants.len() != game.variables().len() {
        return Ok(None);
    }
    let pairs = game.variables().iter().zip(&constants);
    let condition = Expr::all_of(pairs.map(|(variable, number)| variable.read().equals(number)));
    let start = game.position().applied(&constants);
    let claim = start.grundy(Convention::Normal).equals(value);
    let statement = Statement::new(workspace.program, &[], &true.into(), &claim);
    let assumes = match decide(workspace, &[], &statement, &[])? {
        Ok(proof) if matches!(proof.decision(), Decision::Holds { .. }) => {
            Vec::from_iter(proof.assumes().iter().copied())
        }
        Ok(_) | Err(_) => return Ok(None),
    };
    let cases = Cases {
        game,
        condition: &condition,
        samples: &[],
    };
    let (equality, rule) = (cases.equality(value.into()), Rule::Exhaustion { cases: 1 });
    Equation::new(workspace, equality, rule, Vec::new(), &assumes, &[]).map(Some)
}
