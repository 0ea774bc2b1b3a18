//! A plot of one column against two variables.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::frame::{Axis, LEFT, PlotFrame, TOP};
use super::{MOST_SQUARES, Words, numbers_in, span_of};
use crate::explore::Sheet;
use crate::value::{D, Type};

const SIDE: f64 = 480.0;
const MARGIN_FOR_LEGEND: f64 = 140.0;
/// First the colour of P-positions, or of where a condition holds. Then far lighter ones, from small values to large.
const SHADES: [&str; 9] = [
    "#111111", "#fff7e0", "#feeab8", "#fdd98e", "#fcc46a", "#f9aa52", "#f38d46", "#e8703f",
    "#d9553b",
];
const MARKED_SHADE: usize = 0;
const UNMARKED_SHADE: usize = 2;
const DRAW_SHADE: usize = SHADES.len() - 1;

/// Which values get which shade.
struct Shading<'a> {
    words: Words<'a>,
    /// The value that gets the marked shade: 0 or P, but true rather than false.
    marked: i64,
    /// The least and the greatest value that is not 0.
    low: i64,
    high: i64,
    values_in_a_shade: i64,
}

impl<'a> Shading<'a> {
    fn new(sheet: &Sheet, column: usize, words: Words<'a>) -> Shading<'a> {
        let (low, high) = span_of(numbers_in(sheet, column).filter(|&value| value != 0));
        let light_shades = SHADES.len() as u64 - 1;
        Shading {
            words,
            marked: (sheet.types[column] == Type::Truth).into(),
            low,
            high,
            values_in_a_shade: (high.abs_diff(low.min(high)) / light_shades + 1) as i64,
        }
    }

    fn shade(&self, value: i64) -> usize {
        match self.words {
            _ if value == self.marked => MARKED_SHADE,
            Some(_) if value == D => DRAW_SHADE,
            Some(_) => UNMARKED_SHADE,
            None => 1 + (value.abs_diff(self.low) / self.values_in_a_shade as u64) as usize,
        }
    }

    fn label(&self, shade: usize) -> String {
        match (self.words, shade) {
            (Some(words), MARKED_SHADE) => words[self.marked as usize].to_owned(),
            (Some(words), DRAW_SHADE) => words[D as usize].to_owned(),
            (Some(words), _) => words[1 - self.marked as usize].to_owned(),
            (None, MARKED_SHADE) => "0".to_owned(),
            (None, _) => {
                let skipped = (shade as i64 - 1).saturating_mul(self.values_in_a_shade);
                let from = self.low.saturating_add(skipped);
                let to = from
                    .saturating_add(self.values_in_a_shade - 1)
                    .min(self.high);
                if from == to {
                    from.to_string()
                } else {
                    format!("{from} to {to}")
                }
            }
        }
    }
}

fn square_count(axis: &Axis) -> i64 {
    ((axis.high - axis.low).round() as i64).clamp(1, MOST_SQUARES)
}

fn square_of(axis: &Axis, value: i64) -> i64 {
    (axis.at(value as f64) / axis.length * square_count(axis) as f64) as i64
}

/// For each shade, the outline of its squares. Neighbours in a row are drawn as one.
fn outlines(shades_by_row_and_column: BTreeMap<(i64, i64), usize>) -> Vec<String> {
    let squares: Vec<((i64, i64), usize)> = shades_by_row_and_column.into_iter().collect();
    let runs =
        squares.chunk_by(|&((row, column), shade), next| *next == ((row, column + 1), shade));
    let mut outlines = vec![String::new(); SHADES.len()];
    for run in runs {
        let ((row, column), shade) = run[0];
        let length = run.len();
        let _ = write!(outlines[shade], "M{column} {row}h{length}v1h-{length}z");
    }
    outlines
}

pub fn heat_map(sheet: &Sheet, column: usize, words: Words<'_>) -> String {
    let across = Axis::over(numbers_in(sheet, 0), SIDE);
    let up = Axis::over(numbers_in(sheet, 1), SIDE);
    let shading = Shading::new(sheet, column, words);
    let mut squares = BTreeMap::new();
    let points = numbers_in(sheet, 0).zip(numbers_in(sheet, 1));
    for ((x, y), value) in points.zip(numbers_in(sheet, column)) {
        let row = square_count(&up) - 1 - square_of(&up, y);
        // Cells that share a square show the first shade of any, so that no P-position is hidden.
        let shade = squares
            .entry((row, square_of(&across, x)))
            .or_insert(usize::MAX);
        *shade = shading.shade(value).min(*shade);
    }

    let [x_scale, y_scale] = [&across, &up].map(|axis| axis.length / square_count(axis) as f64);
    let transform = format!("translate({LEFT} {TOP}) scale({x_scale:.5} {y_scale:.5})");
    let mut marks = format!("<g transform=\"{transform}\" shape-rendering=\"crispEdges\">\n");
    let mut legend = Vec::new();
    for (shade, (outline, colour)) in outlines(squares).iter().zip(SHADES).enumerate() {
        if !outline.is_empty() {
            let _ = writeln!(marks, r#"<path d="{outline}" fill="{colour}"/>"#);
            legend.push((colour, shading.label(shade)));
        }
    }
    marks += "</g>\n";

    let mut title = sheet.name.clone();
    if title != sheet.headings[column] {
        title += &format!(": {}", sheet.headings[column]);
    }
    let frame = PlotFrame {
        title: &title,
        across: &across,
        across_name: &sheet.headings[0],
        up: &up,
        up_name: &sheet.headings[1],
        words: None,
        right_margin: MARGIN_FOR_LEGEND,
        legend: &legend,
    };
    frame.round(&marks)
}
