//! Proofs by a period: the window, and why it is long enough.

use super::{induction, item, mark, paragraph};
use crate::base::words::counted;
use crate::prove::{Derivation, GameLaw, Method, Repetition, Window, WindowTheorem};
use crate::render::mathematics::{Math, Notation, quantifier, row};
use crate::render::prose::ProseBlock;
use crate::solution::Section;
use crate::solve::period::Period;
use crate::value::Word;

/// A period up to this long is one row of the table of values.
const WIDEST_ROW: usize = 14;
const COLUMNS: usize = 10;

fn why_enough(window: &Window, heap: &Math) -> Math {
    let Period {
        preperiod,
        period,
        window_end,
    } = window.found;
    let later = row![heap.clone(), Math::infix("+"), Math::number(period)];
    let beyond = row![heap.clone(), Math::infix("≥"), Math::number(window_end)];
    let chips = |count: usize| counted(count as u64, "chip");
    match window.theorem {
        WindowTheorem::Subtraction => {
            let most = window_end - preperiod;
            format!(
                "No move takes more than {}, so each later value is fixed by the {most} before it. The window holds \
                 {most} in a row, so by induction all later values repeat too.",
                chips(most)
            )
            .into()
        }
        WindowTheorem::GuyAndSmith => {
            let start = preperiod.max(1);
            let most = window_end.saturating_sub(2 * start + period);
            let bound = row![Math::number(2), Math::infix("·"), Math::number(start)];
            let terms = [bound, Math::number(period), Math::number(most)];
            row![
                format!(
                    "No move takes more than {}, or leaves more than two heaps. ",
                    chips(most)
                ),
                "So by the theorem of Guy and Smith it is enough to look below ",
                Math::joined(terms, Math::infix("+")),
                Math::infix("="),
                Math::number(window_end),
                ". From there on, each option of heap ",
                later,
                " has a part so large that it keeps its value when it is a period shorter. That gives an option of heap ",
                heap.clone(),
                ", and each of those arises so. By induction the two heaps have the same mex."
            ]
        }
        WindowTheorem::MatchingOptions => row![
            "For ",
            beyond,
            ", the options of the heaps ",
            heap.clone(),
            " and ",
            later,
            format!(
                " match: their parts are equal, or are {period} apart and at least {preperiod}"
            ),
            mark(Method::Automata),
            ". The parts of an option of heap ",
            heap.clone(),
            " are smaller than it. So by induction matching options have equal values, and the two heaps have the same mex."
        ],
    }
}

/// Each row starts with the heap of its first value.
fn table(heap: &str, first: usize, values: &[Word]) -> ProseBlock {
    let width = if values.len() <= WIDEST_ROW {
        values.len()
    } else {
        COLUMNS
    };
    let line = |label: String, cells: Vec<String>| [vec![label], cells].concat();
    let cells = |values: &[Word]| Vec::from_iter(values.iter().map(Word::to_string));
    if width == values.len() {
        let heaps = (first..first + width)
            .map(|each| each.to_string())
            .collect();
        return ProseBlock::Grid(vec![
            line(heap.to_owned(), heaps),
            line("value".to_owned(), cells(values)),
        ]);
    }
    let heading = line(
        heap.to_owned(),
        (0..width).map(|step| format!("+{step}")).collect(),
    );
    let starts = (first..).step_by(width);
    let rows = values
        .chunks(width)
        .zip(starts)
        .map(|(row, start)| line(start.to_string(), cells(row)));
    ProseBlock::Grid([heading].into_iter().chain(rows).collect())
}

fn values(step: &Derivation, window: &Window, law: Option<&GameLaw>) -> Vec<ProseBlock> {
    let Some(values) = &window.values else {
        return vec![paragraph("The values are too many to list here.".into())];
    };
    let statement = step.statement();
    let (heap, preperiod) = (&statement.variables[0].name, window.found.preperiod);
    let position = Notation::of(statement).formula(&window.position);
    let partial = law.filter(|law| law.cases().as_truth() != Some(true));
    let region = partial.and_then(|law| quantifier(&law.statement(&statement.program)));
    let region = region.map(|cases| {
        row![
            " The tables hold for all ",
            cases,
            ", and say nothing of other heaps."
        ]
    });
    let (early, repeating) = values.split_at(preperiod);
    let mut blocks = vec![
        paragraph(row!["These values of ", position, " repeat for ever:"]),
        table(heap, preperiod, repeating),
    ];
    if !early.is_empty() {
        blocks.push(paragraph(row!["Before them come these:"]));
        blocks.push(table(heap, 0, early));
    }
    blocks.extend(region.map(paragraph));
    blocks
}

pub fn window(
    section: &Section,
    window: &Window,
    law: Option<&GameLaw>,
    basis: Option<Math>,
) -> Vec<ProseBlock> {
    let step = &section.derivation;
    let heap = Math::Variable(step.statement().variables[0].name.clone());
    let Period {
        preperiod,
        window_end,
        ..
    } = window.found;
    let range = [
        Math::number(preperiod),
        heap.clone(),
        Math::number(window_end - 1),
    ];
    let computed = row![
        "It holds in the window ",
        Math::joined(range, Math::infix("≤")),
        mark(Method::Exhaustion),
        "."
    ];
    let uses = basis.map(|basis| row![" This uses ", basis, "."]);
    let steps = vec![item(computed), item(row![why_enough(window, &heap), uses])];
    let mut blocks = vec![ProseBlock::Steps(steps)];
    blocks.extend(values(step, window, law));
    let strategy = induction::explained_steps(section, true).into_iter();
    blocks.extend(strategy.map(|moves| ProseBlock::Remark("Strategy.", moves)));
    blocks
}

pub fn repetition(step: &Derivation, repetition: &Repetition, basis: Option<Math>) -> ProseBlock {
    let variable = Math::Variable(step.statement().variables[repetition.variable].name.clone());
    let opening = match basis {
        Some(basis) => row!["By ", basis, ", the truth of the statement repeats in "],
        None => "The truth of the statement repeats in ".into(),
    };
    let rest = match repetition.runs[..] {
        [run] => format!(
            ", with period {} from {} on. So the cases up to {} stand for all, and each of them holds",
            run.period, run.start, run.last
        ),
        _ => format!(
            ", for each of the {} of the other variables. So the cases up to the end of each first period stand for \
             all, and each of them holds",
            counted(repetition.runs.len() as u64, "choice")
        ),
    };
    paragraph(row![opening, variable, rest, mark(Method::Exhaustion), "."])
}
