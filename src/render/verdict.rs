//! A lemma's verdict in words.

use std::collections::BTreeSet;
use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::derivation;
use super::escape::shell;
use crate::base::Limit;
use crate::base::words::{counted, grouped, joined, shortened};
use crate::check::{
    Assignment, Checked, Counterexample, Coverage, Origin, Skipped, Status, Trouble, Verdict,
};
use crate::eval::Assumption;
use crate::file::{Basis, Expect};
use crate::prove::{Comparisons, Derivation};

pub const GREEN: &str = "\x1b[32m";
pub const RED: &str = "\x1b[1;31m";
pub const YELLOW: &str = "\x1b[33m";
pub const BOLD: &str = "\x1b[1m";
pub const DIM: &str = "\x1b[2m";
pub const RESET: &str = "\x1b[0m";

const LONGEST_SKIPPED_CASE: usize = 40;
const LONGEST_CALM_LINE: usize = 160;
/// Skipped cases weaken a test if there is one for every so many that ran.
const CASES_FOR_EACH_SKIP: u64 = 10;

/// How much is said of a lemma that is as expected. Any other gets the full account.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// What is known, and whatever weakens that.
    Brief,
    /// Also a line on how.
    Calm,
    Full,
}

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

/// The range and the samples, with the skipped cases only if they are many.
fn calm_tests(checked: &Checked) -> String {
    let (exhaustive, random) = (&checked.exhaustive, &checked.random);
    let searched = exhaustive.cases + exhaustive.beyond;
    let if_many = |skips: &Skipped, cases: u64| {
        skipped(skips, false).filter(|_| skips.count * CASES_FOR_EACH_SKIP >= cases)
    };
    let samples = random.has_run.then(|| match random.cases {
        0 => "no random case finished".to_owned(),
        cases => counted(cases, "random case"),
    });
    let range = match exhaustive.range.as_str() {
        "" => counted(searched, "case"),
        range => format!("{} with {range}", counted(exhaustive.cases, "case")),
    };
    let facts = [
        Some(range),
        if_many(&exhaustive.skipped, searched),
        samples,
        if_many(&random.skipped, random.cases),
    ];
    joined(facts.into_iter().flatten(), "; ")
}

/// What the verdict rests on: a proof's own assumptions, or else those of the tests.
pub fn assumptions(checked: &Checked) -> Option<String> {
    let shortcuts = match checked
        .argument()
        .filter(|_| checked.verdict == Verdict::Proved)
    {
        Some(proof) => (!proof.assumes().is_empty())
            .then(|| format!("assumes {}", joined(proof.assumes(), ", "))),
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
        format!("by {}", proof.method())
    } else if checked.verdict != Verdict::Proved {
        tests(checked, true)
    } else if checked.exhaustive.range.is_empty() {
        "by computation".to_owned()
    } else {
        format!("by exhaustion: {}", coverage(&checked.exhaustive))
    }
}

/// "grundy(G) is 2", for each side of the failing claim whose value is not plain already.
fn values_of_sides(found: &Counterexample) -> Vec<String> {
    let is_news = |side: &&(String, String)| {
        side.0 != side.1 && !found.case.contains(side) && !found.abbreviations.contains(side)
    };
    let mut sides: Vec<_> = found.sides.iter().filter(is_news).collect();
    sides.dedup();
    sides
        .iter()
        .map(|(text, value)| format!("{text} is {value}"))
        .collect()
}

/// The claim that fails, and the values that make it fail.
fn lines_of_counterexample(found: &Counterexample) -> Vec<String> {
    let mut lines = Vec::new();
    if !found.claim.is_empty() {
        lines.push(format!("claim: {}", found.claim));
    }
    lines.extend(
        values_of_sides(found)
            .iter()
            .map(|side| format!("  {side}")),
    );
    for (name, value) in &found.abbreviations {
        lines.push(format!("  where {name} is {value}"));
    }
    lines.extend_from_slice(&found.remarks);
    lines
}

fn comparisons(proof: &Derivation) -> Option<String> {
    let Comparisons { made, out_of_reach } = proof.compared();
    let missed = (out_of_reach > 0)
        .then(|| format!("; {} out of reach", counted(out_of_reach, "expression")));
    let text = format!(
        "the translation was compared with the evaluator {}",
        counted(made, "time")
    );
    (made + out_of_reach > 0).then(|| text + &missed.unwrap_or_default())
}

/// Why there is no proof, and the warnings. Every account has these.
pub fn caveats(checked: &Checked) -> Vec<String> {
    let obstacle = checked
        .obstacle
        .iter()
        .map(|obstacle| format!("no proof: {obstacle}"));
    let warnings = checked
        .warnings
        .iter()
        .map(|warning| format!("warning: {warning}"));
    obstacle.chain(warnings).collect()
}

/// One line on how a proof goes, or on what fails in a counterexample.
fn how(checked: &Checked) -> Option<String> {
    let Some(found) = &checked.counterexample else {
        return derivation::gist(checked.argument()?);
    };
    let sides = Some(values_of_sides(found).join(", and ")).filter(|sides| !sides.is_empty());
    sides.map(|sides| shortened(&sides, LONGEST_CALM_LINE))
}

/// The lines under the headline, in the full account.
pub fn details(checked: &Checked) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(found) = &checked.counterexample {
        lines.extend(lines_of_counterexample(found));
    }
    if let Some(proof) = checked.argument() {
        lines.extend(derivation::summary(proof));
        if checked.verdict == Verdict::Proved {
            let mut line = format!("also tested: {}", tests(checked, true));
            if let Some(shortcuts) = shortcuts_of_tests(checked, &checked.tests_assume) {
                line += &format!("; testing {shortcuts}");
            }
            lines.push(line);
            lines.extend(comparisons(proof));
        }
    }
    let has_searched = checked.exhaustive.cases + checked.exhaustive.beyond > 0;
    if checked.verdict == Verdict::Inconclusive && has_searched {
        lines.push(format!(
            "no counterexample so far: {}",
            tests(checked, true)
        ));
    }
    lines.extend(caveats(checked));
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

/// What follows the verdict's word: the finding, what it assumes, and whether it was expected.
pub fn headline(checked: &Checked, detail: Detail) -> String {
    let finding = match (detail, checked.verdict) {
        (Detail::Full, _) => finding(checked),
        (_, Verdict::Tested) => calm_tests(checked),
        _ => shortened(&finding(checked), LONGEST_CALM_LINE),
    };
    let expected = expectation(checked).map(str::to_owned);
    let facts = [Some(finding), assumptions(checked), expected];
    joined(facts.into_iter().flatten(), "; ")
}

/// `command` reproduces a refutation. Names are padded to `width`.
pub fn render(
    checked: &Checked,
    width: usize,
    detail: Detail,
    command: Option<&[String]>,
) -> String {
    let detail = if checked.is_ok() {
        detail
    } else {
        Detail::Full
    };
    let mut text = first_line(checked, width, &headline(checked, detail));
    let reproduce = |words: &[String]| {
        format!(
            "reproduce: {}",
            joined(words.iter().map(|word| shell(word)), " ")
        )
    };
    let lines: Vec<String> = match detail {
        Detail::Brief => caveats(checked),
        Detail::Calm => how(checked).into_iter().chain(caveats(checked)).collect(),
        Detail::Full => details(checked)
            .into_iter()
            .chain(command.map(reproduce))
            .collect(),
    };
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
