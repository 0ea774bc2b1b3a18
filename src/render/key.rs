//! Answer keys and marked answers. The answer comes first, and then the working.

use std::collections::BTreeSet;

use super::mathematics::{Math, row};
pub use super::prose::ProseFormat;
use super::prose::{Piece, ProseBlock, code, set, words};
use super::ranges::with_ranges;
use super::scene::key_pictures;
use super::working;
use crate::base::words::{counted, grouped, shortened, with_article};
use crate::explore::{AnswerKey, Marking, Method, MoveVerdict, NamedMove, Worth};
use crate::typing::Convention;
use crate::value::{D, N, P, outcome_name};

const MOST_OPTIONS: usize = 32;
/// On a printed key that has other working.
const MOST_PRINTED_OPTIONS: usize = 8;
const MOST_MOVES: usize = 64;

fn sentence(text: impl Into<String>) -> ProseBlock {
    ProseBlock::Paragraph(vec![words(text)])
}

fn position(text: &str) -> Piece {
    Piece::Math(working::position(text))
}

/// At most `most` rows, and then a count of the rest.
fn listing(
    headings: &'static [&'static str],
    rows: impl ExactSizeIterator<Item = Vec<Piece>>,
    most: usize,
) -> ProseBlock {
    let hidden = rows.len().saturating_sub(most) as u64;
    let mut rows: Vec<Vec<Piece>> = rows.take(most).collect();
    if hidden > 0 {
        let mut last = vec![words(format!("… and {} more", grouped(hidden)))];
        last.resize(headings.len(), words(""));
        rows.push(last);
    }
    ProseBlock::Listing(headings, rows)
}

fn is_unnamed(each: &NamedMove) -> bool {
    each.name.strip_prefix("move to ") == Some(&each.option)
}

fn move_cells(each: &NamedMove) -> Vec<Piece> {
    vec![
        words(if is_unnamed(each) {
            "move to"
        } else {
            &each.name
        }),
        position(&each.option),
    ]
}

fn moves(noun: &str, moves: &[NamedMove]) -> Vec<ProseBlock> {
    let heading = sentence(format!("It has {}:", counted(moves.len() as u64, noun)));
    vec![
        heading,
        listing(
            &["Move", "Leaves"],
            moves.iter().map(move_cells),
            MOST_MOVES,
        ),
    ]
}

fn answer(key: &AnswerKey) -> Vec<ProseBlock> {
    let is_misere = key.convention == Convention::Misere;
    let outcome = match key.worth.outcome {
        P => "a P-position: the player to move loses",
        N => "an N-position: the player to move wins",
        _ => "a D-position: neither player can force a win",
    };
    let mut text = format!(
        " is {outcome}{}.",
        if is_misere { " in misère play" } else { "" }
    );
    text.extend(key.worth.value.map(|value| {
        format!(
            " It has {}value {value}.",
            if is_misere { "misère " } else { "" }
        )
    }));
    text.extend(key.remoteness.map(|length| {
        format!(
            " With best play the game lasts {}.",
            counted(length.into(), "move")
        )
    }));
    let mut blocks = vec![ProseBlock::Paragraph(vec![
        position(&key.position),
        words(text),
    ])];
    blocks.extend(match key.winning_moves.as_deref() {
        None => vec![sentence(
            "The search for its winning moves did not finish (--effort searches longer).",
        )],
        Some([]) if key.worth.outcome == N => {
            vec![sentence("The play is over, and no move is needed.")]
        }
        Some([]) if !key.drawing_moves.is_empty() => moves("drawing move", &key.drawing_moves),
        Some([]) => vec![sentence("There is no winning move.")],
        Some(winning) if key.may_miss_moves => moves("known winning move", winning),
        Some(winning) => moves("winning move", winning),
    });
    if key.may_miss_moves && key.winning_moves.is_some() {
        blocks.push(sentence(
            "There may be more: not every option could be tried.",
        ));
    }
    blocks.extend(lemmas(&key.uses));
    if key.unsettled_options > 0 {
        let count = counted(key.unsettled_options, "other option");
        blocks.push(sentence(format!(
            "{count} could not be settled, and may win too."
        )));
    }
    blocks
}

fn lemmas(names: &[String]) -> Option<ProseBlock> {
    let (first, others) = names.split_first()?;
    let noun = if others.is_empty() { "lemma" } else { "lemmas" };
    let mut pieces = vec![
        words(format!("This follows from the proved {noun} ")),
        code(first),
    ];
    for (place, name) in others.iter().enumerate() {
        let is_last = place + 1 == others.len();
        pieces.extend([words(if is_last { " and " } else { ", " }), code(name)]);
    }
    pieces.push(words("."));
    Some(ProseBlock::Paragraph(pieces))
}

/// For a formula that is too long to work through.
fn theorem(key: &AnswerKey) -> Option<ProseBlock> {
    let name = key.theorem.filter(|_| key.working.parts.is_empty())?;
    Some(sentence(format!(
        "This follows from {}.",
        with_article(name)
    )))
}

fn column_addition(parts: &[(String, u64)]) -> [ProseBlock; 2] {
    let sum = parts.iter().fold(0, |sum, part| sum ^ part.1);
    let largest = parts.iter().map(|part| part.1).max().unwrap_or(0);
    let bits = format!("{largest:b}").len();
    let digits = largest.max(sum).to_string().len();
    let row = |name: Piece, value: u64| {
        vec![
            name,
            Piece::Math(Math::value(&format!("{value:>digits$}"))),
            Piece::Math(Math::value(&format!("{value:0bits$b}"))),
        ]
    };
    let rows = parts
        .iter()
        .map(|(name, value)| row(position(name), *value))
        .chain([row(words("nim-sum"), sum)]);
    [
        sentence("Add the values of the parts in binary, without carrying:"),
        ProseBlock::Listing(&["Part", "Value", "Binary"], rows.collect()),
    ]
}

fn value_set(values: BTreeSet<u64>) -> String {
    let values: Vec<u64> = values.into_iter().collect();
    format!("{{{}}}", shortened(&with_ranges(&values), 200))
}

fn options(key: &AnswerKey) -> Vec<ProseBlock> {
    let Some(options) = &key.options else {
        let count = key.option_count.and_then(|count| u64::try_from(count).ok());
        return vec![sentence(format!(
            "Its {}options are too many to list.",
            count.map(|count| grouped(count) + " ").unwrap_or_default()
        ))];
    };
    if options.is_empty() {
        return vec![sentence(match key.worth.value {
            Some(0) => "It has no options. The mex of nothing is 0.",
            Some(_) => "It has no options. In misère play that is a win, with value 1.",
            None => "It has no options.",
        })];
    }
    let worth = |worth: &Worth| {
        worth
            .value
            .map_or(outcome_name(worth.outcome).to_owned(), |value| {
                format!("value {value}")
            })
    };
    let rows = options
        .iter()
        .map(|(each, its)| [move_cells(each), vec![words(worth(its))]].concat());
    let mut blocks = vec![
        sentence(format!(
            "It has {}:",
            counted(options.len() as u64, "option")
        )),
        listing(&["Move", "Leaves", "Worth"], rows, MOST_OPTIONS),
    ];
    let values: Option<BTreeSet<u64>> = options.iter().map(|(_, worth)| worth.value).collect();
    if let (Some(values), Some(value)) = (values, key.worth.value) {
        let mex = row![
            "mex ",
            Math::value(&value_set(values)),
            Math::infix("="),
            Math::number(value)
        ];
        let text = row!["So its value is ", mex, "."];
        blocks.push(ProseBlock::Paragraph(vec![Piece::Math(text)]));
    } else if key.worth.outcome == D {
        blocks.push(sentence("None of them is P, and not all of them are N."));
    }
    blocks
}

fn marked(key: &AnswerKey, marking: &Marking) -> Vec<ProseBlock> {
    let mut pieces = vec![position(&marking.answer)];
    if let Some(meant) = &marking.meant
        && !(is_unnamed(meant) && meant.option == marking.answer)
    {
        pieces.push(words(format!(" ({})", meant.name)));
    }
    match marking.verdict {
        MoveVerdict::Winning => pieces.push(words(" is a winning move.")),
        MoveVerdict::Drawing => pieces.push(words(" is a legal move that draws.")),
        MoveVerdict::Losing => pieces.push(words(" is a legal move, but it loses.")),
        MoveVerdict::RightlyNone => pieces.push(words(" is right.")),
        MoveVerdict::WronglyNone => pieces.push(words(" is wrong.")),
        MoveVerdict::Illegal if let Some(fault) = &marking.fault => {
            pieces.push(words(format!(" is illegal: {fault}.")))
        }
        MoveVerdict::Illegal => pieces.extend([
            words(" is illegal: no move leads there from "),
            position(&key.position),
            words("."),
        ]),
    }
    if let Some(reply) = &marking.reply {
        let lead = if is_unnamed(reply) {
            " A winning reply: move to ".to_owned()
        } else {
            format!(" A winning reply: {}, which leaves ", reply.name)
        };
        pieces.extend([words(lead), position(&reply.option), words(".")]);
    }
    vec![ProseBlock::Paragraph(pieces)]
}

pub fn answer_key(
    key: &AnswerKey,
    marking: Option<&Marking>,
    is_brief: bool,
    format: ProseFormat,
) -> String {
    let mut blocks = marking
        .map(|marking| marked(key, marking))
        .unwrap_or_default();
    blocks.extend(answer(key));
    if format == ProseFormat::Latex && !is_brief {
        blocks.push(ProseBlock::Verbatim(key_pictures(&key.pictures)));
    }
    if is_brief || marking.is_some() || key.unsettled_options > 0 {
        return set(&blocks, format);
    }
    blocks.extend(theorem(key));
    blocks.extend(working::of_parts(key));
    // The colon principle ends with the nim-sum at the ground.
    let is_added = matches!(&key.working.parts[..], [only] if only.position == key.position && matches!(only.method, Method::Hackenbush(_)));
    if !key.parts.is_empty() && !is_added {
        blocks.extend(column_addition(&key.parts));
    }
    blocks.extend(working::of_moves(key));
    // Where a theorem is the working, a long list of options adds nothing.
    let has_working = key.theorem.is_some()
        || !key.working.parts.is_empty()
        || !key.parts.is_empty()
        || !key.uses.is_empty();
    let most = match format {
        ProseFormat::Latex => MOST_PRINTED_OPTIONS,
        _ => MOST_OPTIONS,
    };
    if !has_working
        || key
            .options
            .as_ref()
            .is_some_and(|options| options.len() <= most)
    {
        blocks.extend(options(key));
    }
    set(&blocks, format)
}
