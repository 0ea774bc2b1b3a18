//! Answer keys and periods, in words.

use std::collections::BTreeSet;

use unicode_width::UnicodeWidthStr;

use crate::base::words::{counted, grouped, joined, shortened};
use crate::explore::{AnswerKey, FoundPeriod};
use crate::typing::Convention;

const MOST_OPTIONS: usize = 32;
const MOST_WINNING_MOVES: usize = 64;

/// Two aligned columns, cut short with a count.
fn listing(rows: &[(String, String)], most: usize) -> String {
    let shown = &rows[..rows.len().min(most)];
    let width = shown.iter().map(|row| row.0.width()).max().unwrap_or(0);
    let mut text: String =
        shown.iter().map(|(left, right)| format!("  {left}{}   {right}\n", " ".repeat(width - left.width()))).collect();
    if rows.len() > most {
        text += &format!("  … and {} more\n", grouped((rows.len() - most) as u64));
    }
    text
}

/// `{0, 1, 2, 3, 7}` as `{0..3, 7}`.
fn value_set(values: BTreeSet<u64>) -> String {
    let values: Vec<u64> = values.into_iter().collect();
    let runs = values
        .chunk_by(|one, next| one + 1 == *next)
        .map(|run| if run.len() > 4 { format!("{}..{}", run[0], run[run.len() - 1]) } else { joined(run, ", ") });
    format!("{{{}}}", shortened(&joined(runs, ", "), 200))
}

fn column_addition(key: &AnswerKey) -> String {
    let largest = key.parts.iter().map(|part| part.1).max().unwrap_or(0);
    let (bits, digits) = (format!("{largest:b}").len(), largest.max(key.value).to_string().len());
    let line = |value: u64| format!("{value:>digits$} = {value:0bits$b}");
    let mut rows: Vec<(String, String)> = key.parts.iter().map(|(name, value)| (name.clone(), line(*value))).collect();
    rows.push((String::new(), "-".repeat(digits + 3 + bits)));
    rows.push(("nim-sum".to_owned(), line(key.value)));
    format!("\nAdd the values of the parts in binary, without carrying:\n{}", listing(&rows, usize::MAX))
}

fn options(key: &AnswerKey) -> String {
    let Some(options) = &key.options else {
        let count = key.option_count.map_or(String::new(), |count| {
            u64::try_from(count).map_or(format!("{count} "), |count| format!("{} ", grouped(count)))
        });
        return format!("\nIts {count}options are too many to list.\n");
    };
    if options.is_empty() {
        let rule = if key.convention == Convention::Misere {
            "In misère play that is a win, with value 1"
        } else {
            "The mex of nothing is 0"
        };
        return format!("\nIt has no options. {rule}.\n");
    }
    let rows: Vec<(String, String)> =
        options.iter().map(|(position, value)| (position.clone(), format!("value {value}"))).collect();
    let values = value_set(options.iter().map(|option| option.1).collect());
    format!(
        "\nIt has {}:\n{}  mex {values} = {}\n",
        counted(rows.len() as u64, "option"),
        listing(&rows, MOST_OPTIONS),
        key.value
    )
}

pub fn answer_key(key: &AnswerKey) -> String {
    let play = if key.convention == Convention::Misere { "misère value" } else { "value" };
    let outcome = if key.value == 0 {
        "a P-position: the player to move loses"
    } else {
        "an N-position: the player to move wins"
    };
    let mut text = format!("{} has {play} {}. It is {outcome}.\n", key.position, key.value);
    if !key.parts.is_empty() {
        text += &column_addition(key);
    }
    text += &options(key);
    text + &match key.winning_moves.as_deref() {
        None => "\nThe search for its winning moves did not finish (--effort searches longer).\n".to_owned(),
        Some([]) => "\nThere is no winning move.\n".to_owned(),
        Some(moves) => {
            format!("\nIt has {}:\n{}", counted(moves.len() as u64, "winning move"), listing(moves, MOST_WINNING_MOVES))
        }
    }
}

pub fn period(found: &FoundPeriod) -> String {
    let count = grouped(found.values.len() as u64);
    let Some(pattern) = &found.pattern else {
        return format!("no period in the first {count} values (--limit looks further)\n");
    };
    let (period, start) = (pattern.period, found.first + pattern.preperiod as i64);
    let steps = match pattern.saltus() {
        Some(0) => String::new(),
        Some(saltus) => format!(", saltus {saltus}"),
        None => format!(", with the steps [{}] by residue", shortened(&joined(&pattern.steps, ", "), 100)),
    };
    let status = match &found.proof {
        Some(steps) => {
            let assumes = (!found.assumes.is_empty()).then(|| format!("assumes {}", joined(&found.assumes, ", ")));
            let steps = if steps.is_empty() { &["by automata".to_owned()][..] } else { steps };
            format!("proved: {}", joined(steps.iter().chain(&assumes), "; "))
        }
        None => format!("only observed, in the first {count} values"),
    };
    let show = |&value: &i64| found.ty.word_for(value).map_or_else(|| value.to_string(), str::to_owned);
    let first_period = joined(found.values[pattern.preperiod..].iter().take(period.min(200)).map(show), " ");
    format!("period {period}, preperiod {start}{steps}\n{status}\nfrom {start}: {}\n", shortened(&first_period, 200))
}
