//! `eval`, `explain`, `graph`, `period` and `guess`.

use std::path::Path;

use super::Done;
use super::arguments::{ExplainFlags, Input};
use super::output::{ending, unknown_format};
use super::terminal::{note, print};
use crate::base::words::counted;
use crate::check::Status;
use crate::commands::{GraphFormat, convention};
use crate::render::{graph, json, key, period};
use crate::suite::write_whole;

pub fn eval(input: &Input) -> Done {
    print(&input.query().eval()?)?;
    print("\n")
}

pub fn explain(input: &Input, flags: &ExplainFlags) -> Done {
    let answer = flags.answer.as_deref();
    let (key, marking) = input.query().explain(convention(flags.misere), answer)?;
    if flags.json {
        print(&json::text(&json::answer_key(&key, marking.as_ref())))?;
    } else {
        print(&key::answer_key(
            &key,
            marking.as_ref(),
            flags.brief,
            flags.format,
        ))?;
    }
    Ok(match marking {
        Some(marking) if !marking.is_right() => Status::Unmet,
        None if key.winning_moves.is_none() => Status::Limited,
        _ => Status::Met,
    })
}

pub fn graph(input: &Input, output: &Path, is_misere: bool, is_blank: bool, most: usize) -> Done {
    let format = match ending(output).as_str() {
        "svg" => GraphFormat::Svg,
        "dot" | "gv" => GraphFormat::Dot,
        "tex" => GraphFormat::Tikz,
        _ => return Err(unknown_format(output, ".svg, .dot or .tex").into()),
    };
    let (picture, drawn) = input
        .query()
        .graph(convention(is_misere), format, is_blank, most)?;
    write_whole(output, picture.as_bytes())?;
    if format == GraphFormat::Tikz && graph::is_wider_than_a_page(&drawn) {
        note(
            "The picture is scaled down to the text width. `unordered(…)` merges positions that differ only in order.\n",
        );
    }
    print(&format!(
        "Wrote {}: {}, {}\n",
        output.display(),
        counted(drawn.nodes.len() as u64, "position"),
        counted(drawn.arrows().count() as u64, "arrow")
    ))
}

pub fn period(input: &Input, limit: Option<usize>, as_json: bool) -> Done {
    let found = input.query().period(limit)?;
    print(&if as_json {
        json::text(&json::period(&found))
    } else {
        period::describe(&found)
    })?;
    Ok(if found.pattern.is_some() {
        Status::Met
    } else {
        Status::Limited
    })
}

pub fn guess(input: &Input) -> Done {
    match input.query().guess()? {
        Some(file) => print(&file),
        None => Ok(Status::Limited),
    }
}
