//! Tables as text, Markdown, CSV and OEIS b-files. `latex_table.rs` sets them in LaTeX.

use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

use super::escape;
use super::mathematics::Math;
use crate::base::words::joined;
use crate::base::{Fallible, Meter, Stop};
use crate::explore::{Row, Sheet};
use crate::value::Type;

/// What a column takes beside its cells: its heading, its width, and its place in an index.
const COLUMN_BYTES: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_family = "wasm"), derive(clap::ValueEnum))]
pub enum Format {
    Text,
    Markdown,
    Csv,
    Latex,
    Bfile,
}

/// A table as it is laid out: a grid has a column for each value of its second variable.
pub struct Cells<'a> {
    pub headings: Row,
    pub is_numeric: Vec<bool>,
    pub rows: Vec<Vec<&'a str>>,
}

/// Sets rows as they come. Text columns are as wide as the widest cell so far.
pub struct Columns {
    format: Format,
    widths: Vec<usize>,
    is_numeric: Vec<bool>,
}

/// Takes each piece of a table's text.
pub type Emit<'a, E> = dyn FnMut(&str, &mut Meter) -> Result<(), E> + 'a;

/// The distinct values in a column: numbers ascending, and anything else as it first comes.
pub fn distinct(sheet: &Sheet, column: usize) -> (Vec<&str>, FxHashMap<&str, usize>) {
    let mut seen = rustc_hash::FxHashSet::default();
    let mut values: Vec<&str> = sheet
        .rows
        .iter()
        .map(|row| row[column].as_str())
        .filter(|value| seen.insert(*value))
        .collect();
    if sheet.types[column] == Type::Number {
        values.sort_by_key(|value| value.parse::<i64>().ok());
    }
    let places = values.iter().copied().zip(0..).collect();
    (values, places)
}

/// Claims the memory of a layout. A grid has a cell for every pair of values, however few of them it fills.
fn claim_cells(rows: usize, columns: usize, meter: &mut Meter) -> Fallible<()> {
    let row_bytes = size_of::<Vec<&str>>() + size_of::<&str>() * columns;
    meter.claim(rows.saturating_mul(row_bytes))?;
    meter.claim(columns.saturating_mul(COLUMN_BYTES))
}

impl<'a> Cells<'a> {
    pub fn of(sheet: &'a Sheet, meter: &mut Meter) -> Fallible<Cells<'a>> {
        // Binary numerals line up on the right, as numbers do.
        let is_numeric = |column: usize| {
            sheet.types[column] == Type::Number
                || !sheet.rows.is_empty()
                    && sheet
                        .rows
                        .iter()
                        .all(|row| row[column].bytes().all(|byte| byte.is_ascii_digit()))
        };
        if !sheet.is_grid {
            claim_cells(sheet.rows.len(), sheet.types.len(), meter)?;
            let rows = sheet.rows.iter();
            return Ok(Cells {
                headings: sheet.headings.clone(),
                is_numeric: (0..sheet.types.len()).map(is_numeric).collect(),
                rows: rows
                    .map(|row| row.iter().map(String::as_str).collect())
                    .collect(),
            });
        }
        let (downs, down_places) = distinct(sheet, 0);
        let (acrosses, across_places) = distinct(sheet, 1);
        claim_cells(downs.len(), 1 + acrosses.len(), meter)?;
        let mut rows: Vec<Vec<&str>> = Vec::with_capacity(downs.len());
        for down in downs {
            meter.check_clock()?;
            let mut row = vec![""; 1 + acrosses.len()];
            row[0] = down;
            rows.push(row);
        }
        for row in &sheet.rows {
            rows[down_places[row[0].as_str()]][1 + across_places[row[1].as_str()]] = &row[2];
        }
        let corner = format!("{} \\ {}", sheet.headings[0], sheet.headings[1]);
        Ok(Cells {
            headings: [corner]
                .into_iter()
                .chain(acrosses.iter().map(|value| value.to_string()))
                .collect(),
            is_numeric: [is_numeric(0)]
                .into_iter()
                .chain(vec![true; acrosses.len()])
                .collect(),
            rows,
        })
    }

    /// Writes the heading and the rows so far. More rows may follow.
    pub fn begin<E: From<Box<Stop>>>(
        &self,
        format: Format,
        meter: &mut Meter,
        emit: &mut Emit<'_, E>,
    ) -> Result<Columns, E> {
        let mut columns = Columns {
            format,
            widths: self.headings.iter().map(|cell| cell.width()).collect(),
            is_numeric: self.is_numeric.clone(),
        };
        for row in &self.rows {
            meter.check_clock()?;
            for (cell, width) in row.iter().zip(&mut columns.widths) {
                *width = cell.width().max(*width);
            }
        }
        emit(&columns.head(&self.headings), meter)?;
        for row in &self.rows {
            meter.check_clock()?;
            emit(&columns.line(row), meter)?;
        }
        Ok(columns)
    }

    pub fn write<E: From<Box<Stop>>>(
        &self,
        format: Format,
        meter: &mut Meter,
        emit: &mut Emit<'_, E>,
    ) -> Result<(), E> {
        self.begin(format, meter, emit).map(drop)
    }
}

impl Columns {
    fn head(&mut self, headings: &[String]) -> String {
        let names = self.line(headings);
        let by_kind = |numeric: &str, other: &str| -> String {
            let kinds = self.is_numeric.iter();
            kinds.map(|&is| if is { numeric } else { other }).collect()
        };
        match self.format {
            Format::Text | Format::Latex => {
                let rules: Row = self.widths.iter().map(|&width| "-".repeat(width)).collect();
                names + &self.line(&rules)
            }
            Format::Markdown => format!("{names}|{}\n", by_kind(" ---: |", " --- |")),
            Format::Csv => names,
            Format::Bfile => String::new(),
        }
    }

    pub fn line(&mut self, row: &[impl AsRef<str>]) -> String {
        let cells = || row.iter().map(|cell| -> &str { cell.as_ref() });
        match self.format {
            Format::Markdown => format!("| {} |\n", joined(cells().map(escape::markdown), " | ")),
            Format::Csv => joined(cells().map(escape::csv), ",") + "\n",
            Format::Bfile => joined(cells(), " ") + "\n",
            Format::Text | Format::Latex => {
                let mut line = String::new();
                for ((cell, width), &is_numeric) in
                    cells().zip(&mut self.widths).zip(&self.is_numeric)
                {
                    *width = cell.width().max(*width);
                    let padding = " ".repeat(*width - cell.width());
                    line.extend(if is_numeric {
                        [padding.as_str(), cell, "  "]
                    } else {
                        [cell, padding.as_str(), "  "]
                    });
                }
                line.truncate(line.trim_end().len());
                line + "\n"
            }
        }
    }
}

/// The textbook layout, with rows and columns exchanged. A `width` cuts it into bands of so many columns.
pub fn write_across<E: From<Box<Stop>>>(
    sheet: &Sheet,
    width: Option<usize>,
    format: Format,
    meter: &mut Meter,
    emit: &mut Emit<'_, E>,
) -> Result<(), E> {
    let cells = Cells::of(sheet, meter)?;
    claim_cells(cells.headings.len(), 1 + cells.rows.len(), meter)?;
    let corner = joined(sheet.headings.iter().take(2).rev(), " \\ ");
    let mut headings: Vec<&str> = cells.headings.iter().map(String::as_str).collect();
    if sheet.is_grid {
        headings[0] = &corner;
    }
    let per_band = width.unwrap_or(usize::MAX);
    let mut widest = 0;
    if format == Format::Text && width.is_some() {
        let widths = cells.rows.iter().flatten().map(|cell| cell.width());
        widest = widths.max().unwrap_or(0);
    }
    // A column of text is as wide as its heading, so the bands line up.
    let padded = |row: &Vec<&str>| " ".repeat(widest.saturating_sub(row[0].width())) + row[0];
    for (index, band) in cells.rows.chunks(per_band).enumerate() {
        let lines = || [&headings].into_iter().chain(band);
        let mut turned = Cells {
            headings: [headings[0].to_owned()]
                .into_iter()
                .chain(band.iter().map(padded))
                .collect(),
            is_numeric: (0..=band.len()).map(|place| place > 0).collect(),
            rows: Vec::new(),
        };
        for column in 1..headings.len() {
            meter.check_clock()?;
            turned.rows.push(lines().map(|row| row[column]).collect());
        }
        if index > 0 {
            emit("\n", meter)?;
        }
        turned.write(format, meter, emit)?;
    }
    Ok(())
}

/// A table's name, to stand above it among others. `None` where a file can hold only one table.
pub fn caption(name: &str, format: Format) -> Option<String> {
    match format {
        Format::Text => Some(format!("{name}\n\n")),
        Format::Markdown => Some(format!("### {}\n\n", escape::markdown(name))),
        Format::Latex => Some(format!("\\paragraph{{{}}}\n", Math::prose(name).latex())),
        Format::Csv | Format::Bfile => None,
    }
}

/// The text of a table's snapshot.
pub fn snapshot(sheet: &Sheet, meter: &mut Meter) -> Fallible<String> {
    /// The text, and the stored one or the file that is held beside it.
    const COPIES: usize = 3;
    let mut text = if sheet.is_grid {
        format!("{}: {}\n\n", sheet.name, sheet.headings[2])
    } else {
        format!("{}\n\n", sheet.name)
    };
    let mut keep = |piece: &str, meter: &mut Meter| -> Fallible<()> {
        meter.claim(COPIES * piece.len())?;
        text.push_str(piece);
        Ok(())
    };
    Cells::of(sheet, meter)?.write(Format::Text, meter, &mut keep)?;
    Ok(text)
}
