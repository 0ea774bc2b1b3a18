//! Fits a small table to the values of a game on two or three numbers, where they repeat along each coordinate.

use super::Attempt;
use super::logic::{Logic, Term};
use crate::base::words::joined;

/// Of a coordinate's preperiod and period together.
const MOST_CLASSES: i128 = 12;
const MOST_ENTRIES: i128 = 400;

/// A position's numbers, and its value.
pub type Sample = (Vec<i128>, i64);

#[derive(Clone, Copy)]
enum Coordinate {
    Number(usize),
    /// The smaller of two numbers.
    Common,
    /// By how much this one of two numbers exceeds the other, or 0.
    Excess(usize),
}

/// A coordinate, along which the values repeat.
#[derive(Clone, Copy)]
struct Axis {
    coordinate: Coordinate,
    preperiod: i128,
    period: i128,
}

pub struct Table {
    axes: Vec<Axis>,
    entries: Vec<i128>,
}

impl Coordinate {
    fn of(self, numbers: &[i128]) -> i128 {
        match self {
            Coordinate::Number(place) => numbers[place],
            Coordinate::Common => numbers[0].min(numbers[1]),
            Coordinate::Excess(place) => numbers[place] - Coordinate::Common.of(numbers),
        }
    }

    fn term(self, numbers: &[Term], logic: &mut Logic) -> Attempt<Term> {
        match self {
            Coordinate::Number(place) => Ok(numbers[place].clone()),
            Coordinate::Common => logic.lesser(&numbers[0], &numbers[1]),
            Coordinate::Excess(place) => numbers[place].minus(&Coordinate::Common.term(numbers, logic)?),
        }
    }

    fn text(self, names: &[String]) -> String {
        match self {
            Coordinate::Number(place) => names[place].clone(),
            Coordinate::Common => format!("min({}, {})", names[0], names[1]),
            Coordinate::Excess(place) => format!("max({} - {}, 0)", names[place], names[1 - place]),
        }
    }
}

impl Axis {
    fn classes(self) -> i128 {
        self.preperiod + self.period
    }

    fn class(self, numbers: &[i128]) -> i128 {
        let at = self.coordinate.of(numbers);
        if at < self.preperiod { at } else { self.preperiod + at % self.period }
    }

    fn term(self, numbers: &[Term], logic: &mut Logic) -> Attempt<Term> {
        let at = self.coordinate.term(numbers, logic)?;
        let (is_early, residue) =
            (logic.is_negative(&at.minus(&self.preperiod.into())?)?, logic.remainder(&at, self.period)?);
        logic.choose(&is_early, &at, &residue.plus(&self.preperiod.into())?)
    }

    fn text(self, names: &[String]) -> String {
        match (self.coordinate.text(names), self.preperiod, self.period) {
            (at, 0, period) => format!("({at} % {period})"),
            (at, preperiod, 1) => format!("min({at}, {preperiod})"),
            (at, preperiod, period) => format!("({at} if {at} < {preperiod} else {preperiod} + {at} % {period})"),
        }
    }
}

/// The shortest repeat of one coordinate, with the others held still.
fn axis(coordinates: &[Coordinate], coordinate: usize, samples: &[Sample]) -> Option<Axis> {
    let is_consistent = |axis: &Axis| {
        let mut seen = rustc_hash::FxHashMap::default();
        samples.iter().all(|(numbers, value)| {
            let mut key: Vec<i128> = coordinates.iter().map(|each| each.of(numbers)).collect();
            key[coordinate] = axis.class(numbers);
            seen.entry(key).or_insert(value) == &value
        })
    };
    let of_size = |classes: i128| {
        (0..classes).map(move |preperiod| Axis {
            coordinate: coordinates[coordinate],
            preperiod,
            period: classes - preperiod,
        })
    };
    // A repeat that is seen less than twice is no evidence.
    let reach = samples.iter().map(|sample| coordinates[coordinate].of(&sample.0)).max()?;
    (1..=MOST_CLASSES.min(reach / 2)).flat_map(of_size).find(is_consistent)
}

impl Table {
    /// Along the numbers themselves or, for two, along the diagonal and away from it.
    pub fn fit(samples: &[Sample]) -> Option<Table> {
        let plain: Vec<Coordinate> = (0..samples.first()?.0.len()).map(Coordinate::Number).collect();
        let diagonal = [Coordinate::Common, Coordinate::Excess(0), Coordinate::Excess(1)];
        Table::over(&plain, samples).or_else(|| (plain.len() == 2).then(|| Table::over(&diagonal, samples))?)
    }

    fn over(coordinates: &[Coordinate], samples: &[Sample]) -> Option<Table> {
        let is_used = |&at: &usize| samples.iter().any(|sample| coordinates[at].of(&sample.0) > 0);
        let mut axes: Vec<Axis> =
            (0..coordinates.len()).filter(is_used).map(|at| axis(coordinates, at, samples)).collect::<Option<_>>()?;
        axes.retain(|axis| axis.classes() > 1);
        let size =
            Some(axes.iter().map(|axis| axis.classes()).product::<i128>()).filter(|&size| size <= MOST_ENTRIES)?;
        let mut entries = vec![0; size as usize];
        for (numbers, value) in samples {
            entries[axes.iter().fold(0, |index, axis| index * axis.classes() + axis.class(numbers)) as usize] =
                (*value).into();
        }
        Some(Table { axes, entries })
    }

    pub fn term(&self, numbers: &[Term], logic: &mut Logic) -> Attempt<Term> {
        let mut index = Term::default();
        for axis in &self.axes {
            index = index.times(axis.classes())?.plus(&axis.term(numbers, logic)?)?;
        }
        logic.look_up(&self.entries, &index)
    }

    pub fn text(&self, names: &[String]) -> String {
        let summand =
            |(at, axis): (usize, &Axis)| match self.axes[at + 1..].iter().map(|later| later.classes()).product() {
                1_i128 => axis.text(names),
                stride => format!("{stride}*{}", axis.text(names)),
            };
        match self.entries[..] {
            [constant] => constant.to_string(),
            _ => format!(
                "[{}][{}]",
                joined(&self.entries, ", "),
                joined(self.axes.iter().enumerate().map(summand), " + ")
            ),
        }
    }
}
