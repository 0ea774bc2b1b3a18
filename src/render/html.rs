//! The report: one HTML page, with no scripts and nothing to fetch.

use std::fmt::Write;
use std::sync::atomic::Ordering;

use super::escape::xml;
use super::mathematics::Math;
use super::prose::{self, ProseFormat};
use super::table::Cells;
use super::{plot, proof, verdict};
use crate::base::words::{grouped, joined};
use crate::base::{Fallible, Limit, Limits, Meter};
use crate::check::{Checked, Verdict};
use crate::explore::Sheet;
use crate::file::{Body, Lemma, LemmaFile};

const MOST_ROWS: usize = 500;
const MOST_COLUMNS: usize = 64;

pub struct Section<'a> {
    pub file: &'a LemmaFile,
    /// Each with its statement, as HTML.
    pub lemmas: Vec<(&'a Lemma, &'a Checked, String)>,
    pub sheets: Vec<&'a Sheet>,
}

/// What a user wrote for people to read, with its `$…$` as mathematics.
fn with_mathematics(text: &str) -> String {
    Math::prose(text).html()
}

fn heading(file: &LemmaFile) -> String {
    file.title
        .as_deref()
        .map_or_else(|| xml(&file.path), with_mathematics)
}

/// Text, with what stands between backticks set as code, and the rest by `prose`.
fn with_code(text: &str, prose: fn(&str) -> String) -> String {
    let pieces: Vec<&str> = text.split('`').collect();
    let is_code = |index: usize| index % 2 == 1 && index + 1 < pieces.len();
    let piece = |(index, piece): (usize, &&str)| {
        if is_code(index) {
            format!("<code>{}</code>", xml(piece))
        } else {
            prose(piece)
        }
    };
    pieces.iter().enumerate().map(piece).collect()
}

/// A line of a verdict. Its ranges of games are put in words.
fn finding(text: &str) -> String {
    with_code(
        &text
            .replace(" in the first ", " among the simplest ")
            .replace(" of games()", " games"),
        xml,
    )
}

fn paragraph(class: &str, text: Option<&String>) -> String {
    text.map_or(String::new(), |text| {
        format!(
            "<p class=\"{class}\">{}</p>\n",
            with_code(text, with_mathematics)
        )
    })
}

/// `problems` are errors in the input, as plain text.
pub fn page(sections: &[Section<'_>], problems: &[String], limits: &Limits) -> Fallible<String> {
    let name = match sections {
        [only] => only.file.title.as_ref().unwrap_or(&only.file.path),
        _ => "Checked claims",
    };
    let (title, headline) = (xml(name), with_mathematics(name));
    let mut html = format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{}</style>\n</head>\n<body>\n<h1>{headline}</h1>\n{}",
        include_str!("report.css"),
        summary(sections, problems)
    );
    for (index, section) in sections.iter().enumerate() {
        let file = section.file;
        let _ = write!(
            html,
            "<h2 id=\"f{index}\">{}</h2>\n{}{}",
            heading(file),
            paragraph("about", file.about.as_ref()),
            paragraph("note", file.source.as_ref())
        );
        html += &declarations(file);
        html.extend(section.lemmas.iter().enumerate().map(
            |(place, (written, checked, sentence))| {
                lemma(&format!("f{index}-{place}"), written, sentence, checked)
            },
        ));
    }
    if sections.iter().any(|section| !section.sheets.is_empty()) {
        html += "<h2>Tables</h2>\n";
    }
    for section in sections {
        for sheet in &section.sheets {
            html += &table(section.file, sheet, &mut Meter::new(limits))?;
        }
    }
    // A page that was interrupted must not replace the old one.
    if limits.interrupted.load(Ordering::Relaxed) {
        return Err(Limit::Interrupt.into());
    }
    Ok(html + "</body>\n</html>\n")
}

fn summary(sections: &[Section<'_>], problems: &[String]) -> String {
    let all: Vec<&Checked> = sections
        .iter()
        .flat_map(|section| &section.lemmas)
        .map(|lemma| lemma.1)
        .collect();
    let mut html = format!("<p><strong>{}</strong></p>\n", xml(&verdict::summary(&all)));
    html += "<p class=\"note\">Proved means true in every case. Tested means no counterexample in the range and samples given, and is not a proof.</p>\n";
    let _ = writeln!(
        html,
        "<div class=\"note\">{}</div>",
        proof::legend(None, ProseFormat::Html)
    );
    html.extend(problems.iter().map(|text| problem(text)));
    html += "<table>\n<tr><th>Topic</th><th class=\"number\">Proved</th><th class=\"number\">Tested</th><th class=\"number\">Refuted</th></tr>\n";
    let mut misses = String::new();
    for (index, section) in sections.iter().enumerate() {
        let count = |verdict: Verdict| {
            format!(
                "<td class=\"number\">{}</td>",
                section
                    .lemmas
                    .iter()
                    .filter(|lemma| lemma.1.verdict == verdict)
                    .count()
            )
        };
        let _ = writeln!(
            html,
            "<tr><td><a href=\"#f{index}\">{}</a></td>{}</tr>",
            heading(section.file),
            [Verdict::Proved, Verdict::Tested, Verdict::Refuted]
                .map(count)
                .concat()
        );
        for (place, (_, checked, _)) in section
            .lemmas
            .iter()
            .enumerate()
            .filter(|(_, lemma)| !lemma.1.is_ok())
        {
            let _ = writeln!(
                misses,
                "<li><a href=\"#f{index}-{place}\">{}</a>: {}</li>",
                xml(&checked.name),
                checked.verdict.as_str()
            );
        }
    }
    html + "</table>\n"
        + &if misses.is_empty() {
            misses
        } else {
            format!("<p class=\"miss\">Not as expected:</p>\n<ul>\n{misses}</ul>\n")
        }
}

fn declarations(file: &LemmaFile) -> String {
    let modules = [&file.module].into_iter().chain(&file.module.imports);
    let lines = modules
        .flat_map(|module| &module.declarations)
        .filter_map(|declaration| match &declaration.body {
            Body::Definition(tree) | Body::Start(tree) => {
                Some(format!("{} = {}", declaration.heading(), tree.span.text()))
            }
            Body::Moves(rules) => Some(format!(
                "{}{} moves to\n  {}",
                declaration.heading(),
                String::from_iter(
                    declaration
                        .endings
                        .conditions()
                        .map(|(key, condition)| format!(" {key} if {};", condition.span.text()))
                ),
                joined(rules.iter().map(|rule| rule.span.text()), "\n  ")
            )),
            Body::Graph(graph) => {
                let moves = graph
                    .vertices
                    .iter()
                    .zip(&graph.successors)
                    .map(|(from, targets)| {
                        format!(
                            "{from} → [{}]",
                            joined(targets.iter().map(|&to| &graph.vertices[to]), ", ")
                        )
                    });
                Some(format!(
                    "{} is the graph\n  {}",
                    declaration.heading(),
                    joined(moves, "\n  ")
                ))
            }
            Body::Foreign(_) | Body::Broken => None,
        });
    Some(joined(lines, "\n"))
        .filter(|text| !text.is_empty())
        .map_or(String::new(), |text| format!("<pre>{}</pre>\n", xml(&text)))
}

pub fn lemma(id: &str, lemma: &Lemma, sentence: &str, checked: &Checked) -> String {
    let scope = &lemma.scope;
    let statement = (scope.variables.iter().map(|variable| {
        format!(
            "for {} in {}",
            variable.name.text,
            variable.value.span.text()
        )
    }))
    .chain(
        scope
            .abbreviations
            .iter()
            .map(|each| format!("where {} = {}", each.name.text, each.value.span.text())),
    )
    .chain(
        scope
            .premises
            .iter()
            .map(|premise| format!("given {}", premise.1.span.text())),
    )
    .chain(
        lemma
            .claims
            .iter()
            .map(|claim| format!("claim {}", claim.span.text())),
    );
    let argument = proof::argument(checked);
    let details = match argument {
        Some(_) => verdict::caveats(checked),
        None => verdict::details(checked),
    };
    let details = joined(details.iter().map(|line| finding(line.trim())), "<br>");
    let folded = argument.map_or(String::new(), |blocks| {
        let argument = prose::set(&blocks, ProseFormat::Html);
        format!("<details class=\"proof\">\n<summary>Proof</summary>\n{argument}</details>\n")
    });
    let word = checked.verdict.as_str();
    let note = verdict::expectation(checked)
        .or((!checked.is_ok()).then_some("not as expected"))
        .unwrap_or_default();
    let rows = [
        (
            "Result",
            if checked.verdict == Verdict::Tested {
                "no counterexample found".to_owned()
            } else {
                finding(&format!("{word} {}", verdict::finding(checked)))
            },
        ),
        (
            if checked.counterexample.is_some() {
                "Failure"
            } else {
                "Details"
            },
            details,
        ),
        (
            if checked.argument().is_some() {
                "Also run"
            } else {
                "Range"
            },
            if scope.variables.is_empty() {
                String::new()
            } else {
                finding(&verdict::tests(checked, false))
            },
        ),
        (
            "Basis",
            finding(&verdict::assumptions(checked).unwrap_or("assumes no theorem".to_owned())),
        ),
        ("Source", xml(lemma.source.as_deref().unwrap_or_default())),
    ];
    let rows: String = rows
        .iter()
        .filter(|row| !row.1.is_empty())
        .map(|(term, text)| format!("<dt>{term}</dt><dd>{text}</dd>\n"))
        .collect();
    format!(
        "<article id=\"{id}\" class=\"{}\">\n<h3>{} <span class=\"verdict {word}\">{word}</span> <small class=\"note\">{note}</small></h3>\n{}<p class=\"statement\">{}</p>\n<pre>{}</pre>\n<dl>\n{rows}</dl>\n{folded}</article>\n",
        if checked.is_ok() { "met" } else { "unmet" },
        xml(&lemma.name),
        paragraph("says", lemma.says.as_ref()),
        sentence,
        xml(&joined(statement, "\n"))
    )
}

/// A sheet's cells, cut short if they are too many for a page.
pub fn cells(sheet: &Sheet, meter: &mut Meter) -> Fallible<String> {
    let cells = Cells::of(sheet, meter)?;
    let headings: Vec<&str> = cells.headings.iter().map(String::as_str).collect();
    let row = |row: &[&str], tag: &str| {
        let cell = |(cell, &is_numeric): (&&str, &bool)| {
            format!(
                "<{tag}{}>{}</{tag}>",
                if is_numeric { " class=\"number\"" } else { "" },
                if tag == "th" && !sheet.is_grid {
                    with_mathematics(cell)
                } else {
                    xml(cell)
                }
            )
        };
        format!(
            "<tr>{}</tr>\n",
            row.iter()
                .zip(&cells.is_numeric)
                .take(MOST_COLUMNS)
                .map(cell)
                .collect::<String>()
        )
    };
    let body: String = cells
        .rows
        .iter()
        .take(MOST_ROWS)
        .map(|each| row(each, "td"))
        .collect();
    let cut = (cells.rows.len() > MOST_ROWS || cells.headings.len() > MOST_COLUMNS).then(|| {
        format!(
            "Cut short from {} rows and {} columns; mexcheck table prints it whole.",
            grouped(cells.rows.len() as u64),
            cells.headings.len()
        )
    });
    Ok(format!(
        "<div class=\"scroll\"><table>\n<thead>{}</thead>\n{body}</table></div>\n{}",
        row(&headings, "th"),
        paragraph("note", cut.as_ref())
    ))
}

pub fn table(file: &LemmaFile, sheet: &Sheet, meter: &mut Meter) -> Fallible<String> {
    let plot = plot::render(sheet).unwrap_or_default();
    Ok(format!(
        "<article class=\"table\">\n<h3>{} <small class=\"note\">{}</small></h3>\n{}{}</article>\n",
        with_mathematics(&sheet.name),
        heading(file),
        plot.replacen(" xmlns=\"http://www.w3.org/2000/svg\"", "", 1),
        cells(sheet, meter)?
    ))
}

/// Plain text, with its lines kept.
pub fn problem(text: &str) -> String {
    format!("<pre class=\"miss\">{}</pre>\n", xml(text))
}
