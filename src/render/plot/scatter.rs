//! A plot of some columns against one variable.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::frame::{Axis, LEFT, PlotFrame, TOP};
use super::{Words, numbers_in};
use crate::explore::Sheet;

pub const SERIES_COLOURS: [&str; 5] = ["#1f5fa8", "#d1495b", "#2a9d6f", "#8c5fb3", "#b8860b"];
const WIDTH: f64 = 600.0;
const HEIGHT: f64 = 320.0;
const HEIGHT_FOR_WORDS: f64 = 100.0;
const MARGIN: f64 = 36.0;
const MARGIN_FOR_LEGEND: f64 = 170.0;
/// Each series is this much larger than the last one, so that equal values hide none.
const GROWTH_OF_DOTS: f64 = 0.6;

/// Points that fall on one pixel are drawn once, which bounds the file's size.
fn dots(sheet: &Sheet, column: usize, across: &Axis, up: &Axis) -> String {
    let mut pixels = BTreeSet::new();
    for (x, y) in numbers_in(sheet, 0).zip(numbers_in(sheet, column)) {
        let x = LEFT + across.at(x as f64);
        let y = TOP + up.length - up.at(y as f64);
        pixels.insert((x.round() as i32, y.round() as i32));
    }
    pixels.iter().map(|(x, y)| format!("M{x} {y}h0")).collect()
}

pub fn scatter(sheet: &Sheet, columns: &[usize], words: Words<'_>) -> String {
    let across = Axis::over(numbers_in(sheet, 0), WIDTH);
    let all_values = columns.iter().flat_map(|&column| numbers_in(sheet, column));
    let up = Axis::over(all_values, words.map_or(HEIGHT, |_| HEIGHT_FOR_WORDS));
    let smallest_dot = (60.0 / (sheet.rows.len() as f64).sqrt()).clamp(1.5, 7.0);
    let mut marks = String::new();
    let mut legend = Vec::new();
    for (index, (&column, colour)) in columns.iter().zip(SERIES_COLOURS).enumerate() {
        let path = dots(sheet, column, &across, &up);
        let later_series = columns.len() - 1 - index;
        let size = smallest_dot * (1.0 + GROWTH_OF_DOTS * later_series as f64);
        let _ = writeln!(
            marks,
            r#"<path d="{path}" stroke="{colour}" stroke-width="{size:.1}" stroke-linecap="round"/>"#
        );
        legend.push((colour, sheet.headings[column].clone()));
    }
    let mut frame = PlotFrame {
        title: &sheet.name,
        across: &across,
        across_name: &sheet.headings[0],
        up: &up,
        up_name: "",
        words,
        right_margin: MARGIN_FOR_LEGEND,
        legend: &legend,
    };
    if let [only] = *columns {
        frame.legend = &[];
        frame.right_margin = MARGIN;
        // Words on the axis need no name, and the title may give it already.
        if words.is_none() && sheet.headings[only] != sheet.name {
            frame.up_name = &sheet.headings[only];
        }
    }
    frame.round(&marks)
}
