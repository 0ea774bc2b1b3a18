//! Sentences and listings that can be set as plain text, Markdown, LaTeX or HTML.

use unicode_width::UnicodeWidthStr;

use super::escape::{latex, markdown, xml};
use super::mathematics::{Math, Run};
use super::verdict::{BOLD, RESET};
use crate::base::words::joined;

#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(target_family = "wasm"), derive(clap::ValueEnum))]
pub enum ProseFormat {
    Text,
    Markdown,
    Latex,
    #[cfg_attr(not(target_family = "wasm"), value(skip))]
    Html,
}

#[derive(Clone)]
pub enum Piece {
    Words(String),
    /// Text in the lemma language.
    Code(String),
    Strong(String),
    Math(Math),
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
    /// Level 1 is the highest.
    Heading(usize, String),
    /// A paragraph with a label, and lines under it.
    Remark(&'static str, ListItem),
    /// Indented lines, which belong to the paragraph before them.
    Lines(Vec<Math>),
    /// Such lines with no bullets.
    Calculation(Vec<Math>),
    /// A numbered list.
    Steps(Vec<ListItem>),
    /// A table of numbers. The first row and the first column are headings.
    Grid(Vec<Vec<String>>),
    /// Already set in the format that is asked for.
    Verbatim(String),
}

pub struct ListItem {
    pub text: Math,
    pub lines: Vec<Math>,
}

/// With these round it, LaTeX compiles alone and can also be read into a document by `\input`.
pub const LATEX_OPENING: &str = r"% Compile this file alone, or \input it. It needs no package.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\endofproofs{}
\else
  \documentclass{article}
  \begin{document}
  \def\endofproofs{\end{document}}
\fi
";
pub const LATEX_CLOSING: &str = "\\endofproofs\n";

/// LaTeX cannot break a table between pages, so a long one is cut in several.
const MOST_LATEX_ROWS: usize = 12;

/// A LaTeX listing with a longer row is set as a list, whose lines can break.
const WIDEST_LATEX_ROW: usize = 68;
/// A longer cell sticks out, and does not push the other rows aside.
const WIDEST_COLUMN: usize = 64;

impl Piece {
    fn text(&self) -> String {
        match self {
            Piece::Words(text) | Piece::Code(text) | Piece::Strong(text) => text.clone(),
            Piece::Math(math) => math.plain(),
        }
    }

    fn set(&self, format: ProseFormat) -> String {
        use ProseFormat::*;
        match (self, format) {
            (Piece::Math(math), _) => set_math(math, format),
            _ if format == Text || self.text().is_empty() => self.text(),
            (Piece::Strong(text), Markdown) => format!("**{}**", markdown(text)),
            (Piece::Strong(text), Latex) => format!("\\textbf{{{}}}", latex(text)),
            (Piece::Strong(text), Html) => format!("<strong>{}</strong>", xml(text)),
            // Inside a code span nothing can be escaped.
            (Piece::Code(text), Markdown) if !text.contains(['`', '|', '\n']) => {
                format!("`{text}`")
            }
            (Piece::Code(text), Latex) => {
                format!("\\texttt{{{}}}", latex(text).replace("  ", "~~"))
            }
            (Piece::Code(text), Html) => format!("<code>{}</code>", xml(text)),
            (Piece::Words(text), Latex | Html) => set_math(&Math::prose(text), format),
            (_, Text | Markdown) => markdown(&self.text()),
        }
    }
}

fn set_math(math: &Math, format: ProseFormat) -> String {
    let piece = |run: Run| {
        if run.is_code {
            code(run.text)
        } else {
            words(run.text)
        }
    };
    match format {
        ProseFormat::Text => math.plain(),
        ProseFormat::Markdown => math
            .runs()
            .into_iter()
            .map(|run| piece(run).set(format))
            .collect(),
        ProseFormat::Latex => math.latex(),
        ProseFormat::Html => math.html(),
    }
}

fn heading(level: usize, text: &str, format: ProseFormat) -> String {
    match format {
        ProseFormat::Text => format!("{BOLD}{text}{RESET}\n"),
        ProseFormat::Markdown => format!("{} {}\n", "#".repeat(level), markdown(text)),
        ProseFormat::Latex => format!(
            "\\{}section*{{{}}}\n",
            "sub".repeat(level - 1),
            words(text).set(format)
        ),
        ProseFormat::Html => format!("<h{level}>{}</h{level}>\n", words(text).set(format)),
    }
}

/// `indent` is that of the text that they stand under.
fn lines_under(lines: &[Math], indent: &str, format: ProseFormat) -> String {
    let each = |before: &str, after: &str| -> String {
        let line = |line: &Math| format!("{before}{}{after}\n", set_math(line, format));
        lines.iter().map(line).collect()
    };
    match format {
        _ if lines.is_empty() => String::new(),
        ProseFormat::Text => each(&format!("{indent}  "), ""),
        ProseFormat::Markdown => each(&format!("{indent}- "), ""),
        ProseFormat::Latex => format!(
            "\\begin{{itemize}}\n{}\\end{{itemize}}\n",
            each("\\item ", "")
        ),
        ProseFormat::Html => format!("<ul>\n{}</ul>\n", each("<li>", "</li>")),
    }
}

fn calculation(lines: &[Math], format: ProseFormat) -> String {
    if format != ProseFormat::Latex {
        return lines_under(lines, "", format);
    }
    let items = lines
        .iter()
        .map(|line| format!("\\item {}\n", line.latex()));
    let shape = r"\leftmargin=3em \itemindent=-1.5em \topsep=2pt \itemsep=1pt \parsep=0pt";
    format!(
        "\\begin{{list}}{{}}{{{shape}}}\n{}\\end{{list}}\n",
        joined(items, "")
    )
}

/// An `\halign` breaks between pages, as a `tabular` does not. Its first column is the margin.
fn latex_listing(headings: &[&str], rows: &[Vec<Piece>]) -> String {
    let template = |column: usize| {
        let is_number = |row: &Vec<Piece>| {
            row[column]
                .text()
                .trim()
                .bytes()
                .all(|byte| byte.is_ascii_digit())
        };
        if rows.iter().all(is_number) {
            r"\hfil#"
        } else {
            r"#\hfil"
        }
    };
    let line = |row: &Vec<Piece>| {
        let cells = row.iter().map(|cell| cell.set(ProseFormat::Latex));
        format!("&{}\\cr\n", joined(cells, "&"))
    };
    let between = if rows.len() <= MOST_LATEX_ROWS {
        r"\noalign{\nobreak}"
    } else {
        ""
    };
    let margin = r"\hskip\csname @totalleftmargin\endcsname\hskip1.5em\relax#";
    let templates = joined((0..headings.len()).map(template), r"&\qquad");
    let rule = format!(
        r"\noalign{{\nobreak\vskip3pt\nointerlineskip}}&\multispan{{{}}}\hrulefill\cr\noalign{{\nobreak\vskip3pt\nointerlineskip}}",
        headings.len()
    );
    format!(
        "\\par\\nobreak\\smallskip\n\\halign{{{margin}&{templates}\\cr\n&{}\\cr\n{rule}\n{}}}\n\\smallskip\n",
        headings.join("&"),
        joined(rows.iter().map(line), between)
    )
}

fn steps(items: &[ListItem], format: ProseFormat) -> String {
    let item = |(item, number): (&ListItem, usize)| {
        let text = set_math(&item.text, format);
        let lines = lines_under(&item.lines, "   ", format);
        match format {
            ProseFormat::Text | ProseFormat::Markdown => format!("{number}. {text}\n{lines}"),
            ProseFormat::Latex => format!("\\item {text}\n{lines}"),
            ProseFormat::Html => format!("<li>{text}\n{lines}</li>\n"),
        }
    };
    let items: String = items.iter().zip(1..).map(item).collect();
    match format {
        ProseFormat::Text => items,
        ProseFormat::Markdown => format!("\n{items}"),
        ProseFormat::Latex => format!("\\begin{{enumerate}}\n{items}\\end{{enumerate}}\n"),
        ProseFormat::Html => format!("<ol>\n{items}</ol>\n"),
    }
}

fn grid(rows: &[Vec<String>], format: ProseFormat) -> String {
    let lines = |rows: &[Vec<String>], before: &str, between: &str, after: &str| -> String {
        let cells =
            |row: &Vec<String>| joined(row.iter().map(|cell| words(cell).set(format)), between);
        rows.iter()
            .map(|row| format!("{before}{}{after}\n", cells(row)))
            .collect()
    };
    let (headings, body) = rows.split_at(1);
    let columns = headings[0].len();
    match format {
        ProseFormat::Text => {
            let width = |column: usize| {
                rows.iter()
                    .filter_map(|row| Some(row.get(column)?.width()))
                    .max()
            };
            let widths: Vec<usize> = (0..columns).filter_map(width).collect();
            let padded = |(cell, &width): (&String, &usize)| format!("  {cell:>width$}");
            let line =
                |row: &Vec<String>| row.iter().zip(&widths).map(padded).collect::<String>() + "\n";
            rows.iter().map(line).collect()
        }
        ProseFormat::Markdown => {
            let [headings, body] = [headings, body].map(|rows| lines(rows, "| ", " | ", " |"));
            format!("\n{headings}|{}\n{body}", " ---: |".repeat(columns))
        }
        ProseFormat::Latex => {
            let table = |body: &[Vec<String>]| {
                let [headings, body] = [headings, body].map(|rows| lines(rows, "", " & ", " \\\\"));
                let layout = "r".repeat(columns - 1);
                format!(
                    "\\begin{{center}}\\small\\tabcolsep=4pt\n\\begin{{tabular}}{{r|{layout}}}\n{headings}\\hline\n{body}\\end{{tabular}}\n\\end{{center}}\n"
                )
            };
            body.chunks(MOST_LATEX_ROWS).map(table).collect()
        }
        ProseFormat::Html => format!(
            "<div class=\"scroll\"><table class=\"grid\">\n{}{}</table></div>\n",
            lines(headings, "<tr><th>", "</th><th>", "</th></tr>"),
            lines(body, "<tr><td>", "</td><td>", "</td></tr>")
        ),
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
        ProseFormat::Html => format!(
            "<table>\n<tr><th>{}</th></tr>\n{}</table>\n",
            headings.join("</th><th>"),
            lines("<tr><td>", "</td><td>", "</td></tr>")
        ),
        ProseFormat::Latex if widths.iter().sum::<usize>() > WIDEST_LATEX_ROW => {
            format!(
                "\\begin{{itemize}}\\raggedright\\itemsep=0pt\\parskip=0pt\n{}\\end{{itemize}}\n",
                lines("\\item ", "\\quad ", "")
            )
        }
        ProseFormat::Latex => latex_listing(headings, rows),
    }
}

fn paragraph(pieces: &[Piece], format: ProseFormat) -> String {
    let text: String = pieces.iter().map(|piece| piece.set(format)).collect();
    match format {
        ProseFormat::Html => format!("<p>{text}</p>\n"),
        _ => format!("{}\n", text.trim_end()),
    }
}

pub fn set(blocks: &[ProseBlock], format: ProseFormat) -> String {
    let mut text = String::new();
    for block in blocks {
        let stands_apart = matches!(
            block,
            ProseBlock::Paragraph(_) | ProseBlock::Remark(..) | ProseBlock::Heading(..)
        );
        if stands_apart && !text.is_empty() {
            text.push('\n');
        }
        text += &match block {
            ProseBlock::Paragraph(pieces) => paragraph(pieces, format),
            ProseBlock::Listing(headings, rows) => listing(headings, rows, format),
            ProseBlock::Heading(level, title) => heading(*level, title, format),
            ProseBlock::Remark(label, item) => {
                let pieces = [
                    Piece::Strong((*label).to_owned()),
                    words(" "),
                    Piece::Math(item.text.clone()),
                ];
                paragraph(&pieces, format) + &lines_under(&item.lines, "", format)
            }
            ProseBlock::Lines(lines) => lines_under(lines, "", format),
            ProseBlock::Calculation(lines) => calculation(lines, format),
            ProseBlock::Steps(items) => steps(items, format),
            ProseBlock::Grid(rows) => grid(rows, format),
            ProseBlock::Verbatim(set) => set.clone(),
        };
    }
    let is_labelled = |block: &ProseBlock| match block {
        ProseBlock::Paragraph(pieces) => matches!(pieces.first(), Some(Piece::Strong(_))),
        other => matches!(other, ProseBlock::Heading(..)),
    };
    let is_document = blocks.iter().any(is_labelled);
    // Formulas and typewriter text are never hyphenated, so their lines cannot be justified.
    match format {
        ProseFormat::Latex if is_document => {
            format!("\\begingroup\\raggedright\\parskip=\\medskipamount\n{text}\\par\\endgroup\n")
        }
        ProseFormat::Latex => {
            format!("\\begin{{flushleft}}\\parskip=\\medskipamount\n{text}\\end{{flushleft}}\n")
        }
        _ => text,
    }
}
