//! A lemma's verdict in words.

use std::collections::BTreeSet;
use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::escape::shell;
use crate::base::Limit;
use crate::base::words::{counted, grouped, joined, shortened};
use crate::check::{
    Assignment, Checked, Counterexample, Coverage, Origin, Skipped, Status, Trouble, Verdict,
};
use crate::eval::Assumption;
use crate::file::{Basis, Expect};

pub const GREEN: &str = "\x1b[32m";
pub const RED: &str = "\x1b[1;31m";
pub const YELLOW: &str = "\x1b[33m";
pub const BOLD: &str = "\x1b[1m";
pub const DIM: &str = "\x1b[2m";
pub const RESET: &str = "\x1b[0m";

const MOST_PROOF_LINES: usize = 16;
const LONGEST_SKIPPED_CASE: usize = 40;
const LONGEST_BRIEF_HEADLINE: usize = 64;

pub fn assignment(case: &Assignment) -> String {
    joined(
        case.iter().map(|(name, value)| format!("{name} = {value}")),
        ", ",
    )
}

fn trouble(trouble: &Trouble) -> String {
    let message = &trouble.diagnostic.message;
    if trouble.case.is_empty() {
        message.clone()
    } else {
        format!(
            "at {}: {message}",
            shortened(&assignment(&trouble.case), 200)
        )
    }
}

fn skipped(skipped: &Skipped, names_first: bool) -> Option<String> {
    let first = skipped.first.as_ref()?;
    let reason = match first.limit {
        None => "overflow",
        Some(Limit::CallDepth | Limit::PlayDepth) => "too deep",
        Some(_) => "too costly",
    };
    let case = assignment(&first.case);
    let first = if names_first && case.len() <= LONGEST_SKIPPED_CASE {
        format!(", first {case}")
    } else {
        String::new()
    };
    Some(format!(
        "{} skipped{first} ({reason})",
        grouped(skipped.count)
    ))
}

fn coverage(coverage: &Coverage) -> String {
    match (coverage.range.as_str(), coverage.beyond) {
        ("", beyond) => counted(coverage.cases + beyond, "case"),
        (range, 0) => format!("{} with {range}", counted(coverage.cases, "case")),
        (range, beyond) => format!(
            "{} with {range}, and {} more",
            counted(coverage.cases, "case"),
            grouped(beyond)
        ),
    }
}

/// What ran: the exhaustive range, the samples, and what was skipped.
pub fn tests(checked: &Checked, names_skipped: bool) -> String {
    let random = &checked.random;
    let samples = random.has_run.then(|| match random.cases {
        0 => "no random case finished".to_owned(),
        cases => format!("{} (seed {})", counted(cases, "random case"), random.seed),
    });
    joined(
        [
            Some(coverage(&checked.exhaustive)),
            skipped(&checked.exhaustive.skipped, names_skipped),
            samples,
            skipped(&random.skipped, names_skipped),
        ]
        .into_iter()
        .flatten(),
        "; ",
    )
}

/// What the verdict rests on: a proof's own assumptions, or else those of the tests.
pub fn assumptions(checked: &Checked) -> Option<String> {
    let shortcuts = match checked
        .argument()
        .filter(|_| checked.verdict == Verdict::Proved)
    {
        Some(proof) => {
            (!proof.assumes.is_empty()).then(|| format!("assumes {}", joined(&proof.assumes, ", ")))
        }
        None => shortcuts_of_tests(checked, &checked.assumes()),
    };
    shortcuts
        .or_else(|| (checked.basis == Basis::Definition).then(|| "from the definition".to_owned()))
}

fn shortcuts_of_tests(checked: &Checked, assumes: &BTreeSet<Assumption>) -> Option<String> {
    if assumes.is_empty() {
        return None;
    }
    let reach = checked
        .from_definition
        .as_ref()
        .map(|reached| match reached {
            Coverage {
                cases: 0,
                beyond: 0,
                ..
            } => "; no case finished from the definition".to_owned(),
            Coverage { range, .. } if range.is_empty() => {
                format!("; {} from the definition", coverage(reached))
            }
            Coverage { range, .. } => format!("; from the definition for {range}"),
        });
    Some(format!(
        "assumes {}{}",
        joined(assumes, ", "),
        reach.unwrap_or_default()
    ))
}

fn provenance(found: &Counterexample) -> &'static str {
    match (found.origin, found.is_smallest, found.was_evaluated) {
        (_, true, false) => "the smallest; by proof, and too large to replay",
        (_, false, false) => "by proof, and too large to replay",
        (Origin::Prover, true, _) => "the smallest; by proof, and replayed",
        (_, true, _) => "the smallest",
        (Origin::Random, ..) => "found at random, and shrunk",
        (Origin::Stated, ..) => "as stated",
        (Origin::Prover, ..) => "named by the prover, and replayed",
        (Origin::Search, ..) => "a smaller one may exist",
    }
}

/// What follows the verdict's word.
pub fn finding(checked: &Checked) -> String {
    if let Some(found) = &checked.counterexample {
        if found.case.is_empty() {
            return "the claim is false".to_owned();
        }
        format!("at {} ({})", assignment(&found.case), provenance(found))
    } else if let Some(why) = &checked.trouble {
        trouble(why)
    } else if let Some(proof) = checked.argument() {
        format!("by {}", proof.method)
    } else if checked.verdict != Verdict::Proved {
        tests(checked, true)
    } else if checked.exhaustive.range.is_empty() {
        "by computation".to_owned()
    } else {
        format!("by exhaustion: {}", coverage(&checked.exhaustive))
    }
}

/// The claim that fails, and the values that make it fail.
fn lines_of_counterexample(found: &Counterexample) -> Vec<String> {
    let mut lines = Vec::new();
    if !found.claim.is_empty() {
        lines.push(format!("claim: {}", found.claim));
    }
    let is_news = |side: &&(String, String)| {
        side.0 != side.1 && !found.case.contains(side) && !found.abbreviations.contains(side)
    };
    let mut sides: Vec<_> = found.sides.iter().filter(is_news).collect();
    sides.dedup();
    for (text, value) in sides {
        lines.push(format!("  {text} is {value}"));
    }
    for (name, value) in &found.abbreviations {
        lines.push(format!("  where {name} is {value}"));
    }
    lines.extend_from_slice(&found.remarks);
    lines
}

/// The lines under the headline.
pub fn details(checked: &Checked) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(found) = &checked.counterexample {
        lines.extend(lines_of_counterexample(found));
    }
    if let Some(proof) = checked.argument() {
        lines.extend_from_slice(&proof.steps);
        if checked.verdict == Verdict::Proved {
            let mut line = format!("also tested: {}", tests(checked, true));
            if let Some(shortcuts) = shortcuts_of_tests(checked, &checked.tests_assume) {
                line += &format!("; testing {shortcuts}");
            }
            lines.push(line);
        }
    }
    let has_searched = checked.exhaustive.cases + checked.exhaustive.beyond > 0;
    if checked.verdict == Verdict::Inconclusive && has_searched {
        lines.push(format!(
            "no counterexample so far: {}",
            tests(checked, true)
        ));
    }
    if let Some(obstacle) = &checked.obstacle {
        lines.push(format!("no proof: {obstacle}"));
    }
    for warning in &checked.warnings {
        lines.push(format!("warning: {warning}"));
    }
    if checked.has_false_witness {
        lines.push("the stated counterexample is none: the claim holds there".to_owned());
    }
    lines
}

pub fn expectation(checked: &Checked) -> Option<&'static str> {
    match (checked.status(), checked.expect) {
        (Status::Met, Expect::Refuted) => Some("as expected"),
        (Status::Unmet, Expect::Proved) => Some("expected a proof"),
        (Status::Unmet, Expect::Refuted) if checked.verdict != Verdict::Refuted => {
            Some("expected a counterexample")
        }
        _ => None,
    }
}

fn first_line(checked: &Checked, width: usize, headline: &str) -> String {
    let (colour, mark) = match checked.status() {
        Status::Met => (GREEN, "ok  "),
        Status::Limited | Status::Interrupted => (YELLOW, "??  "),
        _ => (RED, "FAIL"),
    };
    let name = &checked.name;
    let verdict = checked.verdict.as_str();
    let padding = " ".repeat(width.saturating_sub(name.width()));
    format!("{colour}{mark}{RESET} {name}{padding}  {colour}{verdict:<7}{RESET} {headline}\n")
}

/// One line, for a lemma that is as expected.
pub fn render_briefly(checked: &Checked, width: usize) -> String {
    let cases = checked.exhaustive.cases + checked.exhaustive.beyond + checked.random.cases;
    let (finding, assumes) = match (checked.verdict, checked.argument(), &checked.counterexample) {
        (_, _, Some(found)) if found.case.is_empty() => ("as expected".to_owned(), BTreeSet::new()),
        (_, _, Some(found)) => (
            format!("as expected, at {}", assignment(&found.case)),
            BTreeSet::new(),
        ),
        (_, Some(proof), _) => (format!("by {}", proof.method), proof.assumes.clone()),
        (Verdict::Proved, ..) if checked.exhaustive.range.is_empty() => {
            (finding(checked), checked.assumes())
        }
        (Verdict::Proved, ..) => ("by exhaustion".to_owned(), checked.assumes()),
        _ => (counted(cases, "case"), checked.assumes()),
    };
    let assumes = (!assumes.is_empty()).then(|| format!("; assumes {}", joined(&assumes, ", ")));
    first_line(
        checked,
        width,
        &shortened(
            &(finding + &assumes.unwrap_or_default()),
            LONGEST_BRIEF_HEADLINE,
        ),
    )
}

/// `command` reproduces a refutation. Names are padded to `width`.
pub fn render(checked: &Checked, width: usize, command: Option<&[String]>) -> String {
    let headline = [
        Some(finding(checked)),
        assumptions(checked),
        expectation(checked).map(str::to_owned),
    ];
    let mut text = first_line(
        checked,
        width,
        &joined(headline.into_iter().flatten(), "; "),
    );
    let mut lines = details(checked);
    if checked.verdict == Verdict::Proved
        && lines.len() > MOST_PROOF_LINES + 2
        && checked.warnings.is_empty()
    {
        let hidden = lines.len() - MOST_PROOF_LINES;
        lines.splice(
            MOST_PROOF_LINES - 1..lines.len() - 1,
            [format!("and {hidden} more steps, which --json lists")],
        );
    }
    lines.extend(command.map(|words| {
        format!(
            "reproduce: {}",
            joined(words.iter().map(|word| shell(word)), " ")
        )
    }));
    for line in lines {
        let style = if line.starts_with("warning") {
            YELLOW
        } else if checked.is_ok() {
            DIM
        } else {
            ""
        };
        let _ = writeln!(text, "       {style}{line}{RESET}");
    }
    text
}

pub fn summary(lemmas: &[&Checked]) -> String {
    let verdicts = [
        Verdict::Proved,
        Verdict::Tested,
        Verdict::Refuted,
        Verdict::Inconclusive,
        Verdict::Error,
    ];
    let mut counts = Vec::new();
    for verdict in verdicts {
        let count = lemmas
            .iter()
            .filter(|checked| checked.verdict == verdict)
            .count();
        if count > 0 {
            counts.push(format!("{} {}", grouped(count as u64), verdict.as_str()));
        }
    }
    let counts = counts.join(", ");
    let ending = match lemmas.iter().filter(|checked| !checked.is_ok()).count() {
        0 => "All as expected.".to_owned(),
        unmet => format!("{} not as expected.", grouped(unmet as u64)),
    };
    if lemmas.is_empty() {
        return "No lemma was checked.".to_owned();
    }
    format!(
        "{}: {counts}. {ending}",
        counted(lemmas.len() as u64, "lemma")
    )
}
