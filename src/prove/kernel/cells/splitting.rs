//! Splitting: a run of cells has the value of a heap of an octal game.
//!
//! Let the start be a run, and suppose of every run within it that
//!
//! 1. each move removes one block of it, in a way that the code allows;
//! 2. for each way that the code allows, some move removes that block, or the block as far from the other end;
//! 3. where two runs are left, each move in their union needs cells of only one, and removes none of the other.
//!
//! By 3 the union is the sum of the two runs. By induction and the law of the sum, it has the nim-sum of the values of
//! two heaps. By 1 and 2 the run and the heap of its length then have options of the same values.

use super::form::{Cell, CellGame, CellMove, value_of};
use super::{Cases, CellArgument, combined};
use crate::eval::Assumption;
use crate::file::Basis;
use crate::prove::kernel::equation::Equation;
use crate::prove::kernel::window::{LONGEST_TABLE, periodic_rule, value_by_table};
use crate::prove::lower::Workspace;
use crate::prove::obstacle::Attempt;
use crate::solve::period::Period;
use crate::solve::{HeapRule, OctalCode};
use crate::typing::{Arithmetic, Clause, CollectionOp, Convention, Expr, Fold, Op, Target};
use crate::value::{Type, Word};

/// Enough for the theorem of Guy and Smith to prove any period whose table is short enough.
const MOST_HEAPS: usize = 3 * LONGEST_TABLE;

/// The cells from `first` on, along one axis, up to the coordinate `last`.
#[derive(Clone)]
pub struct Run {
    pub first: Cell,
    pub axis: usize,
    pub last: Expr,
    pub length: Expr,
}

#[derive(Clone)]
pub struct Splitting {
    pub code: OctalCode,
    pub length: Expr,
    /// `None` if the conclusion names a heap of the library's game with that code.
    pub period: Option<Period>,
}

fn over(variable: &Target, low: impl Into<Expr>, high: Expr) -> Clause {
    Clause::For(vec![variable.clone()], Expr::range(low, Some(high)))
}

struct Conditions<'a> {
    game: &'a CellGame,
    run: &'a Run,
    code: &'a OctalCode,
    /// The ends of a run within the start.
    a: Expr,
    b: Expr,
}

impl Conditions<'_> {
    fn cells(&self, low: &Expr, high: &Expr) -> Expr {
        let ty = Type::set(self.game.cell_type());
        if self.game.dimension() == 1 {
            let numbers = Expr::range(low, Some(high.clone()));
            return Expr::of(Op::Collection(CollectionOp::ToSet), [numbers], ty);
        }
        let place = self.game.fresh("i", Type::Number);
        let mut cell = self.run.first.clone();
        cell[self.run.axis] = place.read();
        let clauses = vec![over(&place, low, high.clone())];
        Expr::fold(Fold::Set, clauses, value_of(&cell), ty)
    }

    fn whole(&self) -> Expr {
        self.cells(&self.a, &self.b)
    }

    fn is_start(&self) -> Expr {
        let (game, Run { last, length, .. }) = (self.game, self.run);
        let first = &self.run.first[self.run.axis];
        let run = self.cells(first, last);
        let is_within =
            |part: &Expr, whole: &Expr| game.every_cell(part, &|cell| game.holds(whole, cell));
        Expr::all_of([
            length.at_least(0),
            first.plus(length).equals(last.plus(1)),
            is_within(&run, game.start()),
            is_within(game.start(), &run),
        ])
    }

    /// For each number of cells that the code takes: the clauses over its blocks, and what `test` says of a block.
    fn blocks(&self, test: &dyn Fn(&Expr, &Expr) -> Expr) -> Vec<(Vec<Clause>, Expr)> {
        let of_size = |(size, &digit): (Word, &u8)| {
            let place = self.game.fresh("p", Type::Number);
            let (low, high) = (place.read(), place.read().plus(size - 1));
            let (has_left, has_right) = (self.a.is_below(&low), high.is_below(&self.b));
            let allows = |heaps: u8| digit >> heaps & 1 == 1;
            let is_allowed = has_left.select(
                has_right.select(allows(2), allows(1)),
                has_right.select(allows(1), allows(0)),
            );
            let mut clauses = vec![over(&place, &self.a, self.b.minus(size - 1))];
            clauses.extend((is_allowed.as_truth() != Some(true)).then_some(Clause::If(is_allowed)));
            (clauses, test(&low, &high))
        };
        let digits = (0..).zip(&self.code.digits);
        digits.filter(|each| *each.1 != 0).map(of_size).collect()
    }

    fn every_block(&self, test: &dyn Fn(&Expr, &Expr) -> Expr) -> Expr {
        let blocks = self.blocks(test).into_iter();
        Expr::all_of(blocks.map(|(clauses, holds)| Expr::for_all(&clauses, holds)))
    }

    fn takes_just(&self, played: &CellMove, low: &Expr, high: &Expr) -> Expr {
        self.game.every_cell(&self.whole(), &|cell| {
            let place = &cell[self.run.axis];
            let is_outside = place.is_below(low).or(high.is_below(place));
            played.keeps(cell).equals(is_outside)
        })
    }

    fn moves_follow_code(&self) -> Expr {
        self.game.every_move(&self.whole(), &|played| {
            let blocks = self.blocks(&|low, high| self.takes_just(played, low, high));
            Expr::any_of(
                blocks
                    .into_iter()
                    .map(|(clauses, holds)| Expr::for_some(&clauses, holds)),
            )
        })
    }

    fn code_has_moves(&self) -> Expr {
        let reflected = |place: &Expr| self.a.plus(&self.b).minus(place);
        self.every_block(&|low, high| {
            self.game.some_move(&self.whole(), &|played| {
                let from_other_end = self.takes_just(played, &reflected(high), &reflected(low));
                self.takes_just(played, low, high).or(from_other_end)
            })
        })
    }

    fn parts_are_independent(&self) -> Expr {
        let game = self.game;
        self.every_block(&|low, high| {
            let left = self.cells(&self.a, &low.minus(1));
            let right = self.cells(&high.plus(1), &self.b);
            game.every_move(&combined(&left, Arithmetic::Or, &right), &|played| {
                let stays_in = |own: &Expr, other: &Expr| {
                    let needs_only_own = played.every_need(game, &|cell| game.holds(own, cell));
                    needs_only_own.and(game.every_cell(other, &|cell| played.keeps(cell)))
                };
                stays_in(&left, &right).or(stays_in(&right, &left))
            })
        })
    }
}

/// The value of the heap in the first slot: as that of one of these games, or else from a proved period.
fn value_of_heap(
    workspace: &mut Workspace<'_>,
    code: &OctalCode,
    heaps: &[Expr],
) -> Attempt<Option<(Expr, Option<Period>)>> {
    let rule = HeapRule::octal(code);
    for heap in heaps {
        if periodic_rule(&mut workspace.machine, heap)?.as_ref() == Some(&rule) {
            return Ok(Some((heap.grundy(Convention::Normal), None)));
        }
    }
    let (found, values) = workspace.machine.period(rule, MOST_HEAPS)?;
    let found = found.filter(|found| found.preperiod + found.period <= LONGEST_TABLE);
    Ok(found.map(|found| {
        let first = values[..found.preperiod + found.period].iter();
        let values: Vec<Word> = first.copied().map(Word::from).collect();
        (value_by_table(&values, found), Some(found))
    }))
}

/// That the start has the value of a heap under this code. `heaps` are library games that may have it.
pub fn prove_by_splitting(
    workspace: &mut Workspace<'_>,
    cases: Cases<'_>,
    run: &Run,
    code: &OctalCode,
    heaps: &[Expr],
) -> Attempt<Option<Equation>> {
    let game = cases.game;
    let applies = workspace.machine.basis() != Basis::Definition
        && code.digits.first() == Some(&0)
        && code.digits.iter().all(|&digit| digit < 8)
        && run.first.len() == game.dimension()
        && run.axis < game.dimension()
        && cases.admits(run.first.iter().chain([&run.last, &run.length]), 0);
    if !applies {
        return Ok(None);
    }
    let Some((value, period)) = value_of_heap(workspace, code, heaps)? else {
        return Ok(None);
    };
    let [a, b] = ["a", "b"].map(|name| game.fresh(name, Type::Number));
    let each_run = [
        over(&a, &run.first[run.axis], run.last.clone()),
        over(&b, a.read(), run.last.clone()),
    ];
    let (a, b) = (a.read(), b.read());
    let stated = Conditions {
        game,
        run,
        code,
        a,
        b,
    };
    let conditions = vec![
        stated.is_start(),
        Expr::for_all(&each_run, stated.moves_follow_code()),
        Expr::for_all(&each_run, stated.code_has_moves()),
        Expr::for_all(&each_run, stated.parts_are_independent()),
    ];
    let argument = CellArgument::Splitting(Splitting {
        code: code.clone(),
        length: run.length.clone(),
        period,
    });
    let value = value.applied(std::slice::from_ref(&run.length));
    cases.conclude(
        workspace,
        conditions,
        argument,
        value,
        &[Assumption::SumTheorem],
    )
}
