//! A proof to read: the claim, a part for each law that it rests on, and how the claim follows.
//!
//! Every sentence says only what the rule of a derivation, or a proved step of its solution, has checked.

mod cells;
mod coins;
mod induction;
mod periods;
mod preliminaries;

use std::sync::Arc;

use super::mathematics::{Math, row, sentence};
use super::prose::{self, ListItem, Piece, ProseBlock, ProseFormat, words};
use super::verdict::{self, Detail};
use crate::base::words::{counted, with_article};
use crate::check::{Checked, Verdict};
use crate::eval::Assumption;
use crate::file::Lemma;
use crate::prove::{Derivation, Forgotten, Method, Rule};
use crate::solution::Section;
use crate::typing::Statement;

/// What the signs and the marks of a proof mean: those that a `document` uses, or with none given, all of them.
pub fn legend(document: Option<&str>, format: ProseFormat) -> String {
    let has_signs = matches!(format, ProseFormat::Latex | ProseFormat::Html);
    let says = |words: &str| document.is_none_or(|text| text.contains(words));
    let shows = |sign: Math| has_signs && says(sign.latex().trim_matches(['$', ' ']));
    let game = || Math::Variable("G".to_owned());
    let of_game = |name: Math| row![name, Math::Symbol("("), game(), Math::Symbol(")")];
    let (value, nim_sum) = (|| Math::Symbol("𝒢"), || Math::Symbol("⊕"));
    let outcome = || Math::Variable("o".to_owned());
    let minus = || Math::Raised(Box::new(Math::Symbol("−")));
    let shows_outcome =
        shows(row![outcome(), Math::Symbol("(")]) || shows(row![outcome(), minus()]);
    let speaks_of_outcomes = shows_outcome
        || ["-position", "-{}position", "outcome("]
            .into_iter()
            .any(says);
    let entries: [(bool, Math); 6] = [
        (shows(value()), row![of_game(value()), " is the Grundy value of ", game(), "."]),
        (shows_outcome, row![of_game(outcome()), " is the outcome of ", game(), "."]),
        (shows(minus()), "A raised minus marks misère play.".into()),
        (shows(nim_sum()), row![nim_sum(), " is the nim-sum."]),
        (speaks_of_outcomes, "The player to move loses from a P-position, and wins from an N-position.".into()),
        (says("(automata"), "A step marked “automata” is arithmetic that finite automata decided, for all cases at once.".into()),
    ];
    let used = Vec::from_iter(
        entries
            .into_iter()
            .filter(|entry| entry.0)
            .map(|entry| entry.1),
    );
    if used.is_empty() {
        return String::new();
    }
    prose::set(&[labelled("Notation.", Math::joined(used, " "))], format)
}

/// The numbered parts of a proof. The claim's own step is not among them.
struct Parts<'a> {
    sections: Vec<&'a Section>,
    /// The lemmas that it uses, each with the step that proves it.
    names: Vec<(&'a str, &'a Arc<Derivation>)>,
}

fn paragraph(text: Math) -> ProseBlock {
    ProseBlock::Paragraph(vec![Piece::Math(text)])
}

fn labelled(label: &str, text: Math) -> ProseBlock {
    ProseBlock::Paragraph(vec![
        Piece::Strong(label.to_owned()),
        Piece::Math(row![" ", text]),
    ])
}

/// How a step was checked, to follow its last word.
fn mark(method: Method) -> &'static str {
    match method {
        Method::Automata => " (automata)",
        Method::Induction => " (automata, with proved laws)",
        Method::Period => " (by a period)",
        Method::Exhaustion => " (computed)",
    }
}

fn item(text: Math) -> ListItem {
    ListItem {
        text,
        lines: Vec::new(),
    }
}

/// The premises of a step that get no part of their own. What equations leave of a claim may be mere arithmetic.
fn told_within(step: &Derivation) -> &[Arc<Derivation>] {
    let is_arithmetic = |rest: &Derivation| {
        matches!(rest.rule(), Rule::Automata { .. }) && rest.premises().is_empty()
    };
    match (step.rule(), step.premises()) {
        (Rule::Cells(_), conditions) => conditions,
        (Rule::Substitution, [.., rest]) if is_arithmetic(rest) => std::slice::from_ref(rest),
        _ => coins::side_conditions(step),
    }
}

impl<'a> Parts<'a> {
    fn new(earlier: &'a [Section], last: &'a Section) -> Parts<'a> {
        let mut parts = Parts {
            sections: Vec::new(),
            names: Vec::new(),
        };
        let listed = earlier
            .iter()
            .chain([last])
            .flat_map(|each| told_within(&each.derivation));
        let listed: Vec<&Arc<Derivation>> = listed.collect();
        for section in earlier {
            match section.derivation.rule() {
                _ if listed
                    .iter()
                    .any(|step| Arc::ptr_eq(step, &section.derivation)) => {}
                Rule::Lemma { name } => parts
                    .names
                    .push((name.as_str(), &section.derivation.premises()[0])),
                _ => parts.sections.push(section),
            }
        }
        parts
    }

    fn number(&self, step: &Arc<Derivation>) -> Option<usize> {
        if let Rule::Lemma { .. } = step.rule() {
            return self.number(&step.premises()[0]);
        }
        let is_it = |section: &&Section| Arc::ptr_eq(&section.derivation, step);
        Some(self.sections.iter().position(is_it)? + 1)
    }

    fn label(&self, step: &Arc<Derivation>) -> String {
        let named = self.names.iter().find(|each| Arc::ptr_eq(each.1, step));
        let name = named.map(|(name, _)| format!(" (the lemma {name})"));
        let number = self.number(step).unwrap_or_default();
        format!("Part {number}{}.", name.unwrap_or_default())
    }

    /// "parts 1 and 3", for the premises of a step. `None` if it has none.
    fn behind(&self, step: &Derivation) -> Option<Math> {
        let premises = step.premises().iter();
        let mut numbers: Vec<usize> = premises.filter_map(|each| self.number(each)).collect();
        numbers.sort_unstable();
        numbers.dedup();
        let noun = match numbers.len() {
            0 => return None,
            1 => "part ",
            _ => "parts ",
        };
        let numbers = numbers.iter().map(|number| number.to_string().into());
        Some(row![noun, Math::listed(numbers, "and")])
    }

    /// What a part proves.
    fn statement(section: &Section) -> Math {
        match section.derivation.rule() {
            Rule::Induction { law, .. } | Rule::Structure { law } => {
                induction::statement(section, law)
            }
            Rule::Window { .. }
            | Rule::Cells(_)
            | Rule::Coins(_)
            | Rule::Substitution
            | Rule::Exhaustion { .. }
            | Rule::Automata { .. }
            | Rule::Repetition(_)
            | Rule::Strategy
            | Rule::Lemma { .. } => sentence(section.derivation.statement()),
        }
    }

    /// Why it holds. `subject` is what the statement is called, and `basis` names the premises.
    fn argument(section: &Section, subject: &str, basis: Option<Math>) -> Vec<ProseBlock> {
        let step = &section.derivation;
        match step.rule() {
            Rule::Induction { law, partners } => induction::on_play(section, law, partners, basis),
            Rule::Structure { law } => induction::on_structure(section, law, basis),
            Rule::Cells(argument) => cells::argument(step, argument),
            Rule::Coins(turning) => coins::argument(step, turning, basis),
            Rule::Substitution => vec![paragraph(row![
                subject,
                " follows from ",
                basis,
                ", with the proved value or outcome in place of each position",
                told_within(step)
                    .first()
                    .map(|rest| Math::from(mark(rest.method()))),
                "."
            ])],
            Rule::Window { window, law } => periods::window(section, window, law.as_ref(), basis),
            Rule::Repetition(repetition) => vec![periods::repetition(step, repetition, basis)],
            Rule::Automata { forgets } => vec![decided(subject, basis, *forgets)],
            Rule::Exhaustion { cases } => vec![exhausted(step.statement(), *cases)],
            Rule::Strategy => vec![paragraph(row![
                "By ",
                basis,
                ", the strategy moves from each such position, if it has a move, to a P-position. Every reply leads to \
                 an N-position again, and play ends. So the strategy wins."
            ])],
            Rule::Lemma { .. } => vec![paragraph(row!["This is ", basis, "."])],
        }
    }
}

fn decided(subject: &str, basis: Option<Math>, forgets: Option<Forgotten>) -> ProseBlock {
    let reason = match basis {
        Some(basis) => row![" follows from ", basis, " by arithmetic"],
        None => " comes down to arithmetic".into(),
    };
    let means = forgets.map(|what| match what {
        Forgotten::Games => {
            " Of a game, this uses only its values and the mex rule: it has an option of each smaller value, and none \
             of its own."
        }
        Forgotten::Lists => {
            " It holds for lists of any length, by induction on the totals that a list can have."
        }
        Forgotten::Remainder | Forgotten::Exponent | Forgotten::Values => "",
    });
    paragraph(row![
        subject,
        reason,
        mark(Method::Automata),
        ".",
        means.unwrap_or_default()
    ])
}

fn exhausted(statement: &Statement, cases: u64) -> ProseBlock {
    paragraph(match (statement.variables.len(), cases) {
        (0, _) => "There is just one case. It was computed, and it holds.".into(),
        (_, 1) => "There is 1 case. It was computed, and it holds.".into(),
        _ => format!(
            "There are {}. Each was computed, and it holds.",
            counted(cases, "case")
        )
        .into(),
    })
}

fn assumptions(proof: &Derivation) -> Option<ProseBlock> {
    let named = |assumption: &Assumption| match assumption {
        Assumption::ProvedPeriod => "the periods of heap games, each proved by its window".into(),
        other => with_article(&other.to_string()).into(),
    };
    let all = Math::listed(proof.assumes().iter().map(named), "and");
    (!proof.assumes().is_empty()).then(|| paragraph(row!["The proof takes as given ", all, "."]))
}

/// The proof of a proved lemma, without its statement. `None` if it has no solution.
pub fn argument(checked: &Checked) -> Option<Vec<ProseBlock>> {
    let (last, earlier) = checked.solution.as_ref()?.sections.split_last()?;
    let parts = Parts::new(earlier, last);
    let mut blocks = Vec::new();
    if let [only] = parts.sections[..]
        && parts.names.is_empty()
    {
        let (stated, claim) = (
            Parts::statement(only),
            sentence(last.derivation.statement()),
        );
        let is_the_claim = sentence(only.derivation.statement()) == claim;
        blocks.push(paragraph(match is_the_claim {
            true if stated == claim => format!("By {}.", only.derivation.method()).into(),
            true => stated,
            false => row!["First we show this. ", stated],
        }));
        blocks.extend(Parts::argument(only, "That", None));
        if !is_the_claim {
            blocks.extend(Parts::argument(last, "The claim", Some("this".into())));
        }
    } else {
        for &section in &parts.sections {
            let step = &section.derivation;
            blocks.push(labelled(&parts.label(step), Parts::statement(section)));
            blocks.extend(Parts::argument(section, "That", parts.behind(step)));
        }
        blocks.extend(Parts::argument(
            last,
            "The claim",
            parts.behind(&last.derivation),
        ));
    }
    blocks.extend(assumptions(&last.derivation));
    Some(blocks)
}

/// Prose in which what stands between backticks is code.
fn with_code(text: &str, prose: fn(&str) -> Math) -> Math {
    let pieces: Vec<&str> = text.trim().split('`').collect();
    let piece = |(place, piece): (usize, &&str)| match place % 2 == 1 && place + 1 < pieces.len() {
        true => Math::Code((*piece).to_owned()),
        false => prose(piece),
    };
    Math::Row(pieces.iter().enumerate().map(piece).collect())
}

/// A dollar in what was found is no formula.
fn findings(text: &str) -> Math {
    with_code(text, |words| words.into())
}

fn why_not(checked: &Checked) -> ProseBlock {
    let (verdict, lines) = match checked.verdict {
        Verdict::Tested => ("only tested, on", verdict::caveats(checked)),
        other => (other.as_str(), verdict::details(checked)),
    };
    let item = ListItem {
        text: findings(&format!(
            "{verdict} {}.",
            verdict::headline(checked, Detail::Calm)
        )),
        lines: lines.iter().map(|line| findings(line)).collect(),
    };
    ProseBlock::Remark("Not proved:", item)
}

/// A lemma with its proof, or with why it has none. It has no heading.
pub fn lemma(lemma: &Lemma, statement: &Statement, checked: &Checked) -> Vec<ProseBlock> {
    let mut blocks = Vec::from_iter(
        lemma
            .says
            .iter()
            .map(|says| paragraph(with_code(says, Math::prose))),
    );
    let steps = checked.proof.iter().flat_map(|proof| proof.steps());
    let steps = steps.map(|step| step.statement());
    let statements: Vec<&Statement> = steps.chain([statement]).collect();
    blocks.extend(preliminaries::declarations(&statements));
    blocks.push(labelled("Claim.", sentence(statement)));
    let Some(mut argument) = argument(checked) else {
        blocks.push(why_not(checked));
        return blocks;
    };
    let opening = Piece::Strong("Proof.".to_owned());
    match argument.first_mut() {
        Some(ProseBlock::Paragraph(pieces)) => drop(pieces.splice(..0, [opening, words(" ")])),
        _ => blocks.push(ProseBlock::Paragraph(vec![opening])),
    }
    blocks.extend(argument);
    let warnings = checked
        .warnings
        .iter()
        .map(|warning| format!("Warning: {warning}."));
    let miss =
        verdict::expectation(checked).map(|miss| format!("Not as expected: its file {miss}."));
    blocks.extend(warnings.chain(miss).map(|line| paragraph(findings(&line))));
    blocks
}
