//! Plots as SVG: a scatter plot for one variable, a heat map for two.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::escape::xml;
use crate::base::words::shortened;
use crate::explore::Sheet;
use crate::value::{D, Type};

const LEFT: f64 = 64.0;
const TOP: f64 = 44.0;
const SERIES_COLOURS: [&str; 5] = ["#1f5fa8", "#d1495b", "#2a9d6f", "#8c5fb3", "#b8860b"];
const ZERO_COLOUR: &str = "#111111";
/// From small values to large. All are far lighter than the colour of 0.
const RAMP: [&str; 8] = [
    "#fff7e0", "#feeab8", "#fdd98e", "#fcc46a", "#f9aa52", "#f38d46", "#e8703f", "#d9553b",
];
const DRAW_SHADE: usize = RAMP.len();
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

fn is_plottable(ty: &Type) -> bool {
    matches!(ty, Type::Number | Type::Outcome | Type::Truth)
}

struct Axis {
    low: f64,
    high: f64,
    length: f64,
}

impl Axis {
    /// It has half a unit to spare at each end, so that a cell is centred on its number.
    fn over(values: impl Iterator<Item = i64>, length: f64) -> Axis {
        let (low, high) = values.fold((i64::MAX, i64::MIN), |(low, high), value| {
            (low.min(value), high.max(value))
        });
        let spare = (low as f64)
            .abs()
            .max((high as f64).abs())
            .mul_add(1e-15, 0.5);
        Axis {
            low: low as f64 - spare,
            high: high as f64 + spare,
            length,
        }
    }

    fn at(&self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low) * self.length
    }

    fn ticks(&self) -> impl Iterator<Item = f64> {
        let rough = ((self.high - self.low) / 7.0).max(1.0);
        let power = 10_f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .into_iter()
            .find(|factor| factor * power >= rough)
            .unwrap_or(10.0)
            * power;
        let (first, high) = ((self.low / step).ceil(), self.high);
        (0..12)
            .map(move |index| (first + f64::from(index)) * step + 0.0)
            .filter(move |&tick| tick <= high)
    }
}

fn tick_label(tick: f64) -> String {
    if tick.abs() < 1e7 {
        format!("{tick}")
    } else {
        format!("{tick:.2e}")
    }
}

/// Everything round the marks. `words` replace the numbers 0 to 2 on the upright axis.
fn frame(
    title: &str,
    names: [&str; 2],
    [across, up]: [&Axis; 2],
    words: Option<[&str; 3]>,
    right: f64,
    marks: &str,
) -> String {
    let (width, height, bottom) = (
        LEFT + across.length + right,
        TOP + up.length + 48.0,
        TOP + up.length,
    );
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{width}\" height=\"{height}\" role=\"img\" \
         font-family=\"sans-serif\" font-size=\"12\" fill=\"#222\">\n<title>{}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n\
         <text x=\"{LEFT}\" y=\"24\" font-size=\"15\" font-weight=\"bold\">{}</text>\n{marks}\
         <rect x=\"{LEFT}\" y=\"{TOP}\" width=\"{}\" height=\"{}\" fill=\"none\" stroke=\"#888\"/>\n",
        xml(title),
        xml(&shortened(title, 60)),
        across.length,
        up.length
    );
    for (x, label) in across
        .ticks()
        .map(|tick| (LEFT + across.at(tick), tick_label(tick)))
    {
        let _ = writeln!(
            svg,
            "<path d=\"M{x:.1} {bottom}v5\" stroke=\"#888\"/><text x=\"{x:.1}\" y=\"{}\" text-anchor=\"middle\">{label}</text>",
            bottom + 19.0
        );
    }
    for tick in up.ticks() {
        let (y, label) = (
            bottom - up.at(tick),
            words.map_or_else(
                || tick_label(tick),
                |words| words[tick.round().clamp(0.0, 2.0) as usize].to_owned(),
            ),
        );
        let _ = writeln!(
            svg,
            "<path d=\"M{LEFT} {y:.1}h-5\" stroke=\"#888\"/><text x=\"{}\" y=\"{:.1}\" text-anchor=\"end\">{label}</text>",
            LEFT - 8.0,
            y + 4.0
        );
    }
    let [across_name, up_name] = names.map(|name| xml(&shortened(name, 40)));
    let _ = writeln!(
        svg,
        "<text x=\"{}\" y=\"{}\" text-anchor=\"middle\" font-style=\"italic\">{across_name}</text>",
        LEFT + across.length / 2.0,
        height - 10.0
    );
    let _ = writeln!(
        svg,
        "<text transform=\"translate(14 {}) rotate(-90)\" text-anchor=\"middle\" font-style=\"italic\">{up_name}</text>",
        TOP + up.length / 2.0
    );
    svg + "</svg>\n"
}

fn legend(entries: &[(&str, String)], x: f64) -> String {
    let entry = |(index, (colour, label)): (usize, &(&str, String))| {
        let y = TOP + 20.0 * index as f64;
        format!(
            "<rect x=\"{x}\" y=\"{y}\" width=\"14\" height=\"14\" fill=\"{colour}\" stroke=\"#888\"/><text x=\"{}\" y=\"{}\">{}</text>\n",
            x + 20.0,
            y + 12.0,
            xml(&shortened(label, 18))
        )
    };
    entries.iter().enumerate().map(entry).collect()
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

fn scatter(sheet: &Sheet, columns: &[usize], words: Option<[&str; 3]>) -> String {
    let values = |column: usize| sheet.rows.iter().map(move |row| number(&row[column]));
    let (across, up) = (
        Axis::over(values(0), 600.0),
        Axis::over(
            columns.iter().flat_map(|&column| values(column)),
            if words.is_some() { 100.0 } else { 320.0 },
        ),
    );
    let size = (60.0 / (sheet.rows.len() as f64).sqrt()).clamp(1.5, 7.0);
    let (mut marks, mut entries) = (String::new(), Vec::new());
    for (index, (&column, colour)) in columns.iter().zip(SERIES_COLOURS).enumerate() {
        // Points that fall on one pixel are drawn once, which bounds the file's size.
        let place = |(x, y): (i64, i64)| {
            (
                (LEFT + across.at(x as f64)).round() as i32,
                (TOP + up.length - up.at(y as f64)).round() as i32,
            )
        };
        let mut points = std::collections::BTreeSet::new();
        points.extend(values(0).zip(values(column)).map(place));
        let path: String = points.iter().map(|(x, y)| format!("M{x} {y}h0")).collect();
        // Later series are smaller, so that equal values hide none.
        let size = size * (1.0 + 0.6 * (columns.len() - 1 - index) as f64);
        let _ = writeln!(
            marks,
            "<path d=\"{path}\" stroke=\"{colour}\" stroke-width=\"{size:.1}\" stroke-linecap=\"round\"/>"
        );
        entries.push((colour, sheet.headings[column].clone()));
    }
    // Words on the axis need no name, and the title may give it already.
    let (name, right) = if let [only] = columns {
        (sheet.headings[*only].as_str(), 36.0)
    } else {
        ("", 170.0)
    };
    let up_name = if words.is_some() || name == sheet.name {
        ""
    } else {
        name
    };
    marks += &if columns.len() > 1 {
        legend(&entries, LEFT + across.length + 14.0)
    } else {
        String::new()
    };
    frame(
        &sheet.name,
        [&sheet.headings[0], up_name],
        [&across, &up],
        words,
        right,
        &marks,
    )
}

fn heat_map(sheet: &Sheet, column: usize, words: Option<[&str; 3]>) -> String {
    let values = |column: usize| sheet.rows.iter().map(move |row| number(&row[column]));
    let (across, up) = (Axis::over(values(0), 480.0), Axis::over(values(1), 480.0));
    let (low, high) = values(column)
        .filter(|&value| value != 0)
        .fold((i64::MAX, i64::MIN), |(low, high), value| {
            (low.min(value), high.max(value))
        });
    let band = (high.abs_diff(low.min(high)) / RAMP.len() as u64 + 1) as i64;
    // Shade 0 marks P-positions, or where a condition holds.
    let is_truth = sheet.types[column] == Type::Truth;
    let shade = |value: i64| {
        if (value == 0) != is_truth {
            0
        } else if words.is_some() {
            if value == D { DRAW_SHADE } else { 2 }
        } else {
            1 + (value.abs_diff(low) / band as u64) as usize
        }
    };
    let counts =
        [&across, &up].map(|axis| ((axis.high - axis.low).round() as i64).clamp(1, MOST_SQUARES));
    let mut squares: BTreeMap<(i64, i64), usize> = BTreeMap::new();
    for ((x, y), value) in values(0).zip(values(1)).zip(values(column)) {
        let square = |axis: &Axis, count: i64, value: i64| {
            (axis.at(value as f64) / axis.length * count as f64) as i64
        };
        let entry = squares
            .entry((
                counts[1] - 1 - square(&up, counts[1], y),
                square(&across, counts[0], x),
            ))
            .or_insert(usize::MAX);
        *entry = shade(value).min(*entry);
    }
    let squares: Vec<((i64, i64), usize)> = squares.into_iter().collect();
    let mut paths = vec![String::new(); 1 + RAMP.len()];
    for run in squares.chunk_by(|(one, shade), (next, next_shade)| {
        shade == next_shade && (one.0, one.1 + 1) == *next
    }) {
        let ((y, x), shade) = run[0];
        let _ = write!(paths[shade], "M{x} {y}h{0}v1h-{0}z", run.len());
    }
    let (x_scale, y_scale) = (
        across.length / counts[0] as f64,
        up.length / counts[1] as f64,
    );
    let mut marks = format!(
        "<g transform=\"translate({LEFT} {TOP}) scale({x_scale:.5} {y_scale:.5})\" shape-rendering=\"crispEdges\">\n"
    );
    let mut entries = Vec::new();
    for (index, (path, colour)) in paths
        .iter()
        .zip([ZERO_COLOUR].into_iter().chain(RAMP))
        .enumerate()
        .filter(|(_, (path, _))| !path.is_empty())
    {
        let _ = writeln!(marks, "<path d=\"{path}\" fill=\"{colour}\"/>");
        let from = low.saturating_add((index as i64 - 1).saturating_mul(band));
        entries.push((
            colour,
            match (words, index) {
                (Some(words), DRAW_SHADE) => words[D as usize].to_owned(),
                (Some(words), _) => words[usize::from((index > 0) != is_truth)].to_owned(),
                (None, 0) => "0".to_owned(),
                _ if band == 1 || from == high => from.to_string(),
                _ => format!("{from} to {}", from.saturating_add(band - 1).min(high)),
            },
        ));
    }
    marks += &format!("</g>\n{}", legend(&entries, LEFT + across.length + 14.0));
    let title = if sheet.name == sheet.headings[column] {
        sheet.name.clone()
    } else {
        format!("{}: {}", sheet.name, sheet.headings[column])
    };
    frame(
        &title,
        [&sheet.headings[0], &sheet.headings[1]],
        [&across, &up],
        None,
        140.0,
        &marks,
    )
}
