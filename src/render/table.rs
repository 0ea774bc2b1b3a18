//! Tables as text, Markdown, CSV, LaTeX and OEIS b-files.

use std::io::{self, Write};

use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

use super::escape;
use crate::explore::{Row, Sheet};
use crate::value::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Markdown,
    Csv,
    Latex,
    Bfile,
}

/// A table as it is laid out: a grid has a column for each value of its second variable.
pub struct Cells {
    pub headings: Row,
    pub is_numeric: Vec<bool>,
    pub rows: Vec<Row>,
}

/// Writes rows as they come. Text columns are as wide as the widest cell so far.
pub struct TableWriter<'a> {
    out: &'a mut dyn Write,
    format: Format,
    widths: Vec<usize>,
    is_numeric: Vec<bool>,
}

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

impl Cells {
    pub fn of(sheet: &Sheet) -> Cells {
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
            return Cells {
                headings: sheet.headings.clone(),
                is_numeric: (0..sheet.types.len()).map(is_numeric).collect(),
                rows: sheet.rows.clone(),
            };
        }
        let (downs, down_places) = distinct(sheet, 0);
        let (acrosses, across_places) = distinct(sheet, 1);
        let blank = |first: &&str| {
            [first.to_string()]
                .into_iter()
                .chain(vec![String::new(); acrosses.len()])
                .collect::<Row>()
        };
        let mut rows: Vec<Row> = downs.iter().map(blank).collect();
        for row in &sheet.rows {
            rows[down_places[row[0].as_str()]][1 + across_places[row[1].as_str()]]
                .clone_from(&row[2]);
        }
        let corner = format!("{} \\ {}", sheet.headings[0], sheet.headings[1]);
        Cells {
            headings: [corner]
                .into_iter()
                .chain(acrosses.iter().map(|value| value.to_string()))
                .collect(),
            is_numeric: [is_numeric(0)]
                .into_iter()
                .chain(vec![true; acrosses.len()])
                .collect(),
            rows,
        }
    }
}

impl<'a> TableWriter<'a> {
    /// Writes the heading and the rows so far.
    pub fn begin(
        cells: &Cells,
        format: Format,
        out: &'a mut dyn Write,
    ) -> io::Result<TableWriter<'a>> {
        let width = |column: usize| {
            cells
                .rows
                .iter()
                .chain([&cells.headings])
                .map(|row| row[column].width())
                .max()
                .unwrap_or(0)
        };
        let mut writer = TableWriter {
            out,
            format,
            widths: (0..cells.headings.len()).map(width).collect(),
            is_numeric: cells.is_numeric.clone(),
        };
        let by_kind = |numeric: &str, other: &str| {
            cells
                .is_numeric
                .iter()
                .map(|&is| if is { numeric } else { other })
                .collect::<String>()
        };
        if format == Format::Latex {
            writeln!(
                writer.out,
                "\\begin{{tabular}}{{{}}}\n\\hline",
                by_kind("r", "l")
            )?;
        }
        if format != Format::Bfile {
            writer.row(&cells.headings)?;
        }
        match format {
            Format::Text => writer.row(
                &writer
                    .widths
                    .iter()
                    .map(|&width| "-".repeat(width))
                    .collect::<Row>(),
            )?,
            Format::Markdown => writeln!(writer.out, "|{}", by_kind(" ---: |", " --- |"))?,
            Format::Latex => writeln!(writer.out, "\\hline")?,
            Format::Csv | Format::Bfile => {}
        }
        cells.rows.iter().try_for_each(|row| writer.row(row))?;
        Ok(writer)
    }

    pub fn row(&mut self, row: &[String]) -> io::Result<()> {
        let escaped = |escape: fn(&str) -> String, separator: &str| {
            row.iter()
                .map(|cell| escape(cell))
                .collect::<Vec<_>>()
                .join(separator)
        };
        match self.format {
            Format::Markdown => writeln!(self.out, "| {} |", escaped(escape::markdown, " | ")),
            Format::Csv => writeln!(self.out, "{}", escaped(escape::csv, ",")),
            Format::Latex => writeln!(self.out, "{} \\\\", escaped(escape::latex, " & ")),
            Format::Bfile => writeln!(self.out, "{}", row.join(" ")),
            Format::Text => {
                let mut line = String::new();
                for ((cell, width), &is_numeric) in
                    row.iter().zip(&mut self.widths).zip(&self.is_numeric)
                {
                    *width = cell.width().max(*width);
                    let padding = " ".repeat(*width - cell.width());
                    line.extend(if is_numeric {
                        [&padding, cell.as_str(), "  "]
                    } else {
                        [cell.as_str(), &padding, "  "]
                    });
                }
                writeln!(self.out, "{}", line.trim_end())
            }
        }
    }

    pub fn end(self) -> io::Result<()> {
        if self.format == Format::Latex {
            writeln!(self.out, "\\hline\n\\end{{tabular}}")
        } else {
            Ok(())
        }
    }
}

/// The textbook layout, with rows and columns exchanged. LaTeX gets it in bands that fit a page.
pub fn write_across(sheet: &Sheet, format: Format, out: &mut dyn Write) -> io::Result<()> {
    /// In characters, of which the space between two columns takes about three.
    const PAGE_WIDTH: usize = 64;
    let mut cells = Cells::of(sheet);
    if sheet.is_grid {
        cells.headings[0] = format!("{} \\ {}", sheet.headings[1], sheet.headings[0]);
    }
    let width = |row: &Row| 3 + row.iter().map(|cell| cell.width()).max().unwrap_or(0);
    let per_band = match (format, cells.rows.iter().map(width).max()) {
        (Format::Latex, Some(widest)) => {
            (PAGE_WIDTH.saturating_sub(width(&cells.headings)) / widest).max(1)
        }
        _ => usize::MAX,
    };
    for (index, band) in cells.rows.chunks(per_band).enumerate() {
        let line = |column: usize| {
            [&cells.headings]
                .into_iter()
                .chain(band)
                .map(|row| row[column].clone())
                .collect::<Row>()
        };
        let is_numeric = (0..=band.len()).map(|place| place > 0).collect();
        let turned = Cells {
            headings: line(0),
            is_numeric,
            rows: (1..cells.headings.len()).map(line).collect(),
        };
        if index > 0 {
            writeln!(out, "\n\\medskip")?;
        }
        TableWriter::begin(&turned, format, out)?.end()?;
    }
    Ok(())
}

/// A table's name as its format writes a caption or a comment.
pub fn caption(name: &str, format: Format) -> String {
    match format {
        Format::Text => format!("{name}\n\n"),
        Format::Markdown => format!("### {}\n\n", escape::markdown(name)),
        Format::Csv => format!("{}\n", escape::csv(name)),
        Format::Latex => format!("\\paragraph{{{}}}\n", escape::latex(name)),
        Format::Bfile => format!("# {}\n", name.replace('\n', " ")),
    }
}

/// The text of a table's snapshot.
pub fn snapshot(sheet: &Sheet) -> String {
    let title = if sheet.is_grid {
        format!("{}: {}", sheet.name, sheet.headings[2])
    } else {
        sheet.name.clone()
    };
    let mut text = caption(&title, Format::Text).into_bytes();
    let _ = TableWriter::begin(&Cells::of(sheet), Format::Text, &mut text);
    String::from_utf8_lossy(&text).into_owned()
}
