//! Sentences and listings that can be set as plain text, Markdown or LaTeX.

use unicode_width::UnicodeWidthStr;

use super::escape::{latex, markdown};
use crate::base::words::joined;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum ProseFormat {
    Text,
    Markdown,
    Latex,
}

#[derive(Clone)]
pub enum Piece {
    Words(String),
    /// Text in the lemma language.
    Code(String),
}

pub fn words(text: impl Into<String>) -> Piece {
    Piece::Words(text.into())
}

pub fn code(text: impl Into<String>) -> Piece {
    Piece::Code(text.into())
}

pub enum ProseBlock {
    Paragraph(Vec<Piece>),
    /// The headings of the columns, which plain text does without, and the rows.
    Listing(&'static [&'static str], Vec<Vec<Piece>>),
}

/// A LaTeX listing with a longer row is set as a list, whose lines can break.
const WIDEST_LATEX_ROW: usize = 62;
/// A longer cell sticks out, and does not push the other rows aside.
const WIDEST_COLUMN: usize = 64;

impl Piece {
    fn text(&self) -> &str {
        let (Piece::Words(text) | Piece::Code(text)) = self;
        text
    }

    fn set(&self, format: ProseFormat) -> String {
        match (self, format) {
            (_, ProseFormat::Text) => self.text().to_owned(),
            _ if self.text().is_empty() => String::new(),
            // Inside a code span nothing can be escaped.
            (Piece::Code(text), ProseFormat::Markdown) if !text.contains(['`', '|', '\n']) => {
                format!("`{text}`")
            }
            (_, ProseFormat::Markdown) => markdown(self.text()),
            (Piece::Code(text), ProseFormat::Latex) => {
                format!("\\texttt{{{}}}", latex(text).replace("  ", "~~"))
            }
            (Piece::Words(text), ProseFormat::Latex) => latex(text),
        }
    }
}

fn listing(headings: &[&str], rows: &[Vec<Piece>], format: ProseFormat) -> String {
    let width = |column: usize| {
        rows.iter()
            .map(|row| row[column].text().width().min(WIDEST_COLUMN))
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<usize> = (0..headings.len()).map(width).collect();
    let lines = |before: &str, between: &str, after: &str| -> String {
        rows.iter()
            .map(|row| {
                format!(
                    "{before}{}{after}\n",
                    joined(row.iter().map(|cell| cell.set(format)), between)
                )
            })
            .collect()
    };
    match format {
        ProseFormat::Text => {
            let padded = |(cell, width): (&Piece, &usize)| {
                format!(
                    "{}{}",
                    cell.text(),
                    " ".repeat(width.saturating_sub(cell.text().width()))
                )
            };
            rows.iter()
                .map(|row| {
                    format!(
                        "  {}\n",
                        joined(row.iter().zip(&widths).map(padded), "   ").trim_end()
                    )
                })
                .collect()
        }
        ProseFormat::Markdown => format!(
            "\n| {} |\n|{}\n{}",
            headings.join(" | "),
            " --- |".repeat(headings.len()),
            lines("| ", " | ", " |")
        ),
        ProseFormat::Latex if widths.iter().sum::<usize>() > WIDEST_LATEX_ROW => {
            format!(
                "\\begin{{itemize}}\\raggedright\n{}\\end{{itemize}}\n",
                lines("\\item ", "\\quad ", "")
            )
        }
        ProseFormat::Latex => format!(
            "\\begin{{center}}\n\\begin{{tabular}}{{{}}}\n{} \\\\\n\\hline\n{}\\end{{tabular}}\n\\end{{center}}\n",
            "l".repeat(headings.len()),
            headings.join(" & "),
            lines("", " & ", " \\\\")
        ),
    }
}

pub fn set(blocks: &[ProseBlock], format: ProseFormat) -> String {
    let mut text = String::new();
    for block in blocks {
        match block {
            ProseBlock::Paragraph(pieces) => {
                if !text.is_empty() {
                    text.push('\n');
                }
                text.extend(pieces.iter().map(|piece| piece.set(format)));
                text.push('\n');
            }
            ProseBlock::Listing(headings, rows) => text += &listing(headings, rows, format),
        }
    }
    // Typewriter text is never hyphenated, so its lines cannot be justified.
    if format == ProseFormat::Latex {
        format!("\\begin{{flushleft}}\n{text}\\end{{flushleft}}\n")
    } else {
        text
    }
}
