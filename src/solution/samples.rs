//! Positions at which a move is owed, and the evaluation of expressions there.

use indexmap::IndexSet;

use super::cover::{MOST_SAMPLES, Places};
use super::plain::RANGE;
use super::strategy::Aim;
use crate::base::width::narrow;
use crate::base::{Fallible, Metered, cost};
use crate::domain::Dice;
use crate::eval::{Code, Machine};
use crate::typing::Expr;
use crate::value::Word;

const FIRST_SAMPLES: usize = 224;
const MOST_DRAWS: usize = 6_000;
const MOST_POSITIONS: usize = 1_500;
/// Each position's numbers go up to one of these.
const SIDES: [u64; 7] = [3, 8, 16, 30, 60, 150, 600];
/// One number in this many is near a constant of the game.
const LANDMARK_ODDS: u64 = 8;
const SEED: u64 = 1;

pub struct Samples {
    pub machine: Machine,
    /// A value for each of the aim's variables. Strategies are fitted to these.
    pub points: Vec<Vec<Word>>,
    /// A strategy is tried on these before the kernel sees it.
    pub reserve: Vec<Vec<Word>>,
}

/// An expression, ready to run.
pub struct Formula {
    code: Code,
    frame: usize,
}

impl Formula {
    pub fn new(machine: &mut Machine, expr: &Expr) -> Formula {
        Formula {
            code: machine.compile(expr),
            frame: expr.frame(),
        }
    }

    /// `None` where it has no value.
    pub fn at(&self, machine: &mut Machine, arguments: &[Word]) -> Fallible<Option<Word>> {
        machine.meter().spend(cost::CALL)?;
        let frame = self.frame.max(arguments.len());
        match machine.with_scratch(|machine| machine.run_on(&self.code, frame, arguments)) {
            Err(stop) if stop.limit().is_none() => Ok(None),
            result => result.map(Some),
        }
    }
}

impl Samples {
    pub fn draw(&mut self, aim: &Aim<'_>, landmarks: &[Word]) -> Fallible<()> {
        let machine = &mut self.machine;
        let is_owed = Formula::new(machine, &aim.premise);
        let count = aim.game.own().typical.variables.len();
        let smaller = aim
            .variables
            .get(count)
            .and_then(|(_, domain)| domain.operands_of(RANGE));
        let highest = smaller.map(|ends| Formula::new(machine, &ends[1]));
        let mut dice = Dice::new(SEED);
        let mut found: IndexSet<Vec<Word>> = IndexSet::new();
        for &side in SIDES.iter().cycle().take(MOST_DRAWS) {
            let mut number = || {
                if landmarks.is_empty() || !dice.one_in(LANDMARK_ODDS) {
                    return narrow::<Word>(dice.up_to(side));
                }
                let landmark = landmarks[narrow::<usize>(dice.up_to(landmarks.len() as u64 - 1))];
                let offset = narrow::<Word>(dice.up_to(2)) - 1;
                landmark.saturating_add(offset).max(0)
            };
            let mut point: Vec<Word> = (0..count).map(|_| number()).collect();
            if is_owed.at(machine, &point)? != Some(1) {
                continue;
            }
            if let Some(highest) = &highest {
                let Some(highest @ 0..) = highest.at(machine, &point)? else {
                    continue;
                };
                point.push(narrow(dice.up_to(highest.unsigned_abs())));
            }
            found.insert(point);
            if found.len() == MOST_POSITIONS {
                break;
            }
        }
        self.points = found.into_iter().collect();
        self.reserve = self.points.split_off(FIRST_SAMPLES.min(self.points.len()));
        Ok(())
    }

    /// `None` if there is no room, or if it is a sample already.
    pub fn add(&mut self, point: Vec<Word>) -> Option<()> {
        let is_welcome = self.points.len() < MOST_SAMPLES && !self.points.contains(&point);
        is_welcome.then(|| self.points.push(point))
    }

    pub fn all(&self) -> Places {
        (0..self.points.len()).collect()
    }

    /// `None` unless it has a value at every sample.
    pub fn values_of(&mut self, expr: &Expr) -> Fallible<Option<Vec<Word>>> {
        let formula = Formula::new(&mut self.machine, expr);
        let values = self
            .points
            .iter()
            .map(|point| formula.at(&mut self.machine, point));
        values.collect()
    }

    /// Those of some samples at which a condition holds. `None` unless it has a value at each.
    pub fn meeting(&mut self, condition: &Expr, among: Places) -> Fallible<Option<Places>> {
        let formula = Formula::new(&mut self.machine, condition);
        let mut found = Places::default();
        for place in among.iter() {
            match formula.at(&mut self.machine, &self.points[place])? {
                Some(0) => {}
                Some(_) => found.insert(place),
                None => return Ok(None),
            }
        }
        Ok(Some(found))
    }

    /// The first positions of the reserve at which a condition fails, or has no value.
    pub fn failures(&mut self, condition: &Expr, most: usize) -> Fallible<Vec<Vec<Word>>> {
        let formula = Formula::new(&mut self.machine, condition);
        let mut found = Vec::new();
        for point in &self.reserve {
            if found.len() < most && formula.at(&mut self.machine, point)? != Some(1) {
                found.push(point.clone());
            }
        }
        Ok(found)
    }
}
