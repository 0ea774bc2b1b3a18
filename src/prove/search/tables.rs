//! Fits a small table to the values of a game on two or three numbers, where they repeat along each coordinate.

use rustc_hash::FxHashMap;

use super::oracle::Observation;
use super::sequences::show_result;
use crate::base::width::narrow;
use crate::base::words::{joined, shortened};
use crate::prove::formula::Term;

/// Of a coordinate's preperiod and period together.
const MOST_CLASSES: i128 = 12;
const MOST_ENTRIES: i128 = 400;
const MOST_LINES: usize = 12;
const LONGEST_LINE: usize = 200;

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
struct Dimension {
    coordinate: Coordinate,
    preperiod: i128,
    period: i128,
}

pub struct FittedTable {
    dimensions: Vec<Dimension>,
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

    fn term(self, numbers: &[Term]) -> Term {
        match self {
            Coordinate::Number(place) => numbers[place].clone(),
            Coordinate::Common => numbers[0].lesser(&numbers[1]),
            Coordinate::Excess(place) => (&numbers[place] - &numbers[1 - place]).greater(&0.into()),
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

impl Dimension {
    fn classes(self) -> i128 {
        self.preperiod + self.period
    }

    fn class(self, numbers: &[i128]) -> i128 {
        let at = self.coordinate.of(numbers);
        if at < self.preperiod {
            at
        } else {
            self.preperiod + (at - self.preperiod) % self.period
        }
    }

    /// The first numbers of a class, such as `2, 5, …`.
    fn members(self, class: i128) -> String {
        if class < self.preperiod {
            class.to_string()
        } else {
            format!("{class}, {}, …", class + self.period)
        }
    }

    /// The shortest repeat of one coordinate, with the others held still.
    fn fit(
        coordinates: &[Coordinate],
        place: usize,
        observations: &[Observation],
    ) -> Option<Dimension> {
        let is_consistent = |dimension: &Dimension| {
            let mut seen = FxHashMap::default();
            observations.iter().all(|(numbers, value)| {
                let mut key = [0; 3];
                for (own, coordinate) in key.iter_mut().zip(coordinates) {
                    *own = coordinate.of(numbers);
                }
                key[place] = dimension.class(numbers);
                seen.entry(key).or_insert(value) == &value
            })
        };
        let coordinate = coordinates[place];
        let of_size = |classes: i128| {
            (0..classes).map(move |preperiod| Dimension {
                coordinate,
                preperiod,
                period: classes - preperiod,
            })
        };
        // A repeat that is seen less than twice is no evidence.
        let reach = observations
            .iter()
            .map(|(numbers, _)| coordinate.of(numbers))
            .max()?;
        (1..=MOST_CLASSES.min(reach / 2))
            .flat_map(of_size)
            .find(is_consistent)
    }
}

impl FittedTable {
    /// Along the numbers themselves or, for two, along the diagonal and away from it.
    pub fn fit(observations: &[Observation]) -> Option<FittedTable> {
        let plain: Vec<Coordinate> = (0..observations.first()?.0.len())
            .map(Coordinate::Number)
            .collect();
        let diagonal = [
            Coordinate::Common,
            Coordinate::Excess(0),
            Coordinate::Excess(1),
        ];
        let along_diagonal = || FittedTable::over(&diagonal, observations);
        FittedTable::over(&plain, observations)
            .or_else(|| (plain.len() == 2).then(along_diagonal)?)
    }

    fn over(coordinates: &[Coordinate], observations: &[Observation]) -> Option<FittedTable> {
        let is_used = |&place: &usize| {
            observations
                .iter()
                .any(|(numbers, _)| coordinates[place].of(numbers) > 0)
        };
        let fitted = (0..coordinates.len())
            .filter(is_used)
            .map(|place| Dimension::fit(coordinates, place, observations));
        let mut dimensions: Vec<Dimension> = fitted.collect::<Option<_>>()?;
        dimensions.retain(|dimension| dimension.classes() > 1);
        let size: i128 = dimensions
            .iter()
            .map(|dimension| dimension.classes())
            .product();
        let mut entries = vec![0; (size <= MOST_ENTRIES).then(|| narrow(size))?];
        for (numbers, value) in observations {
            let index = dimensions.iter().fold(0, |index, dimension| {
                index * dimension.classes() + dimension.class(numbers)
            });
            entries[narrow::<usize>(index)] = (*value).into();
        }
        Some(FittedTable {
            dimensions,
            entries,
        })
    }

    pub fn term(&self, numbers: &[Term]) -> Term {
        let mut index = Term::default();
        for dimension in &self.dimensions {
            let class = dimension
                .coordinate
                .term(numbers)
                .place_in_first_period(dimension.preperiod, dimension.period);
            index = &(&index * dimension.classes()) + class;
        }
        index.look_up(&self.entries)
    }

    /// The first dimension runs across, and there is a row for each class of the others.
    pub fn lines(&self, names: &[String], is_outcome: bool) -> Vec<String> {
        let Some((across, down)) = self.dimensions.split_first() else {
            return vec![format!(
                "always {}",
                show_result(self.entries[0], is_outcome)
            )];
        };
        let row_count = self.entries.len() / narrow::<usize>(across.classes());
        let heading = format!(
            "by {}, from 0 and with the last {} repeating:",
            across.coordinate.text(names),
            across.period
        );
        let mut lines = vec![heading];
        for row in 0..row_count.min(MOST_LINES) {
            let mut rest = row as i128;
            let mut labels = Vec::new();
            for dimension in down.iter().rev() {
                labels.insert(
                    0,
                    format!(
                        "{} = {}",
                        dimension.coordinate.text(names),
                        dimension.members(rest % dimension.classes())
                    ),
                );
                rest /= dimension.classes();
            }
            let results = joined(
                self.entries[row..]
                    .iter()
                    .step_by(row_count)
                    .map(|&value| show_result(value, is_outcome)),
                " ",
            );
            let label = if labels.is_empty() {
                String::new()
            } else {
                format!("   for {}", labels.join(" and "))
            };
            lines.push(shortened(&format!("{results}{label}"), LONGEST_LINE));
        }
        lines.extend(
            (row_count > MOST_LINES).then(|| format!("and {} more rows", row_count - MOST_LINES)),
        );
        lines
    }
}
