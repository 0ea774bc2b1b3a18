//! Plots as SVG: a scatter plot for one variable, a heat map for two.

mod frame;
mod heat_map;
mod scatter;

use self::heat_map::heat_map;
use self::scatter::{SERIES_COLOURS, scatter};
use crate::explore::Sheet;
use crate::value::Type;

/// The names of 0, 1 and 2, in a column of outcomes or truths.
type Words<'a> = Option<[&'a str; 3]>;

/// Beyond this many cells a side, neighbouring cells share a square.
const MOST_SQUARES: i64 = 480;

/// A number, or 0 for P and false, 1 for N and true, and 2 for D.
fn number(cell: &str) -> i64 {
    cell.parse().unwrap_or(match cell {
        "N" | "true" => 1,
        "D" => 2,
        _ => 0,
    })
}

fn numbers_in(sheet: &Sheet, column: usize) -> impl Iterator<Item = i64> + '_ {
    sheet.rows.iter().map(move |row| number(&row[column]))
}

/// The least and the greatest.
fn span_of(values: impl Iterator<Item = i64>) -> (i64, i64) {
    let widen = |(low, high): (i64, i64), value: i64| (low.min(value), high.max(value));
    values.fold((i64::MAX, i64::MIN), widen)
}

fn is_plottable(ty: &Type) -> bool {
    matches!(ty, Type::Number | Type::Outcome | Type::Truth)
}

/// The memory that a plot needs beside its sheet. Its time is linear in the rows, and less than computing them.
pub fn bytes_needed(sheet: &Sheet) -> usize {
    const MARK_BYTES: usize = 100;
    MARK_BYTES * sheet.rows.len().min(MOST_SQUARES.pow(2) as usize)
}

/// `None` unless there are one or two numeric variables, and a column of numbers, outcomes or truths.
pub fn render(sheet: &Sheet) -> Option<String> {
    let columns: Vec<usize> = (sheet.variables..sheet.types.len())
        .filter(|&column| is_plottable(&sheet.types[column]))
        .collect();
    if sheet.rows.is_empty()
        || sheet.types[..sheet.variables]
            .iter()
            .any(|ty| *ty != Type::Number)
    {
        return None;
    }
    // Outcomes and numbers do not share an axis.
    let first = *columns
        .iter()
        .find(|&&column| sheet.types[column] == Type::Number)
        .or(columns.first())?;
    let alike: Vec<usize> = columns
        .into_iter()
        .filter(|&column| sheet.types[column] == sheet.types[first])
        .take(SERIES_COLOURS.len())
        .collect();
    let words = sheet.types[first]
        .word_for(0)
        .map(|_| [0, 1, 2].map(|value| sheet.types[first].word_for(value).unwrap_or_default()));
    match sheet.variables {
        1 => Some(scatter(sheet, &alike, words)),
        2 => Some(heat_map(sheet, first, words)),
        _ => None,
    }
}
