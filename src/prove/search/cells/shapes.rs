//! The box around a start, as linear formulas, and the symmetries, landmarks and runs that it suggests.

use super::boards::{Board, Coordinates};
use crate::fit::{Linear, tidy};
use crate::prove::kernel::{Cell, CellGame, Run, Symmetry};
use crate::typing::{Arithmetic, Expr, Target};
use crate::value::{Type, Word};

/// Enough for three coordinates, whatever the three variables are called.
const NAMES: [&str; 6] = ["x", "y", "z", "u", "v", "w"];

/// The least and the greatest coordinate on each axis.
pub struct BoundingBox(Vec<[Expr; 2]>);

/// A sum with its like terms gathered.
pub fn gathered(sum: &Expr) -> Expr {
    Linear::of(sum).map_or_else(|| sum.clone(), |linear| linear.to_expr())
}

/// Rounded down.
fn half(sum: &Expr) -> Expr {
    match Linear::of(sum) {
        Some(mut linear) if linear.terms.iter().all(|term| term.0 % 2 == 0) => {
            linear.terms.iter_mut().for_each(|term| term.0 /= 2);
            linear.constant = linear.constant.div_euclid(2);
            linear.to_expr()
        }
        _ => gathered(sum).with(Arithmetic::Divide, 2),
    }
}

fn ends(board: &Board, axis: usize) -> Option<[Word; 2]> {
    let coordinates = || board.cells.iter().map(|cell| cell[axis]);
    Some([coordinates().min()?, coordinates().max()?])
}

impl BoundingBox {
    /// From the board at these numbers, and those at which one variable is larger by 1.
    pub fn fitted(
        game: &CellGame,
        numbers: &[Word],
        base: &Board,
        larger: &[&Board],
    ) -> Option<BoundingBox> {
        let end = |axis: usize, side: usize| {
            let at_base = ends(base, axis)?[side];
            let mut sum = Expr::from(at_base);
            for ((variable, &number), board) in game.variables().iter().zip(numbers).zip(larger) {
                let slope = ends(board, axis)?[side] - at_base;
                sum = sum.plus(
                    Expr::from(slope).with(Arithmetic::Multiply, variable.read().minus(number)),
                );
            }
            Some(gathered(&sum))
        };
        let axes = (0..game.dimension()).map(|axis| Some([end(axis, 0)?, end(axis, 1)?]));
        Some(BoundingBox(axes.collect::<Option<_>>()?))
    }

    /// The half turn, the other reflections, and those in a diagonal.
    pub fn symmetries(&self, game: &CellGame) -> Vec<Symmetry> {
        let is_taken = |name: &&str| game.variables().iter().any(|own| own.name == *name);
        let names: Vec<&str> = NAMES.into_iter().filter(|name| !is_taken(name)).collect();
        let first = game.variables().len();
        let coordinate = |axis: usize| Target::new(names[axis], first + axis, Type::Number);
        let coordinates: Vec<Target> = (0..self.0.len()).map(coordinate).collect();
        let reflection = |axes: usize| {
            let image = |(axis, [low, high]): (usize, &[Expr; 2])| match axes >> axis & 1 {
                1 => low.plus(high).minus(coordinates[axis].read()),
                _ => coordinates[axis].read(),
            };
            self.0.iter().enumerate().map(image).collect()
        };
        let mut images: Vec<Cell> = (1..1 << self.0.len()).rev().map(reflection).collect();
        if let ([[top, _], [left, right]], [x, y]) = (&self.0[..], &coordinates[..]) {
            let (x, y) = (x.read(), y.read());
            images.push(vec![y.minus(left).plus(top), x.minus(top).plus(left)]);
            images.push(vec![right.minus(&y).plus(top), right.minus(&x).plus(top)]);
        }
        let symmetry = |image: Cell| Symmetry {
            coordinates: coordinates.clone(),
            image: image.iter().map(gathered).collect(),
        };
        images.into_iter().map(symmetry).collect()
    }

    /// Formulas for some cells of one board. On each axis they are measured from the nearest end, or from the middle.
    pub fn located(
        &self,
        cells: &[&Coordinates],
        numbers: &[Word],
        prefers_middle: bool,
    ) -> Option<Vec<Cell>> {
        let constants = Vec::from_iter(numbers.iter().copied().map(Expr::from));
        let first = cells.first()?;
        let mut landmarks: Vec<(Expr, Word)> = Vec::new();
        for ([low, high], &coordinate) in self.0.iter().zip(*first) {
            let mut marks = vec![high.clone(), low.clone()];
            marks.insert(if prefers_middle { 0 } else { 2 }, half(&low.plus(high)));
            let valued = marks.into_iter().filter_map(|mark| {
                let value = tidy(&mark.applied(&constants)).constant()?;
                Some((mark, value))
            });
            landmarks.push(valued.min_by_key(|mark| mark.1.abs_diff(coordinate))?);
        }
        let formula = |(&coordinate, (mark, value)): (&Word, &(Expr, Word))| {
            gathered(&mark.plus(coordinate - value))
        };
        let formulas = |cell: &&Coordinates| cell.iter().zip(&landmarks).map(formula).collect();
        Some(cells.iter().map(formulas).collect())
    }

    pub fn run(&self, axis: usize) -> Run {
        let [low, high] = &self.0[axis];
        Run {
            first: self.0.iter().map(|[low, _]| low.clone()).collect(),
            axis,
            last: high.clone(),
            length: gathered(&high.minus(low).plus(1)),
        }
    }
}
