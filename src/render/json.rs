//! The `--json` forms. Keys may be added, but never removed or changed.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use crate::base::Diagnostic;
use crate::check::{Assignment, Checked};
use crate::eval::Assumption;
use crate::explore::{AnswerKey, FoundPeriod};
use crate::typing::Convention;

fn object(pairs: &Assignment) -> Value {
    Value::Object(pairs.iter().map(|(name, value)| (name.clone(), value.as_str().into())).collect::<Map<_, _>>())
}

fn names(assumptions: &BTreeSet<Assumption>) -> Vec<String> {
    assumptions.iter().map(ToString::to_string).collect()
}

pub fn diagnostic(diagnostic: &Diagnostic) -> Value {
    let place = diagnostic.span.as_ref().map(|span| span.location());
    json!({
        "message": diagnostic.message,
        "help": diagnostic.help,
        "file": place.as_ref().map(|place| place.file),
        "line": place.as_ref().map(|place| place.line),
        "column": place.as_ref().map(|place| place.column),
    })
}

pub fn lemma(checked: &Checked) -> Value {
    let (exhaustive, random, found) = (&checked.exhaustive, &checked.random, checked.counterexample.as_ref());
    json!({
        "file": checked.file,
        "name": checked.name,
        "verdict": checked.verdict.as_str(),
        "ok": checked.is_ok(),
        "assumes": names(&checked.assumes()),
        "proof": checked.proof.as_ref().map(|proof| json!({"method": proof.method.to_string(), "details": proof.steps, "assumes": names(&proof.assumes)})),
        "obstacle": checked.obstacle,
        "exhaustive": {"cases": exhaustive.cases, "range": exhaustive.range, "beyond": exhaustive.beyond, "skipped": exhaustive.skipped.count},
        "definition": checked.from_definition.as_ref().map(|reached| json!({"cases": reached.cases, "range": reached.range})),
        "random": {"cases": random.cases, "skipped": random.skipped.count, "seed": random.seed},
        "counterexample": found.map(|found| object(&found.case)),
        "failure": found.map(|found| json!({
            "claim": found.claim,
            "values": object(&found.sides),
            "where": object(&found.abbreviations),
            "smallest": found.is_smallest,
            "replayed": found.was_evaluated,
        })),
        "trouble": checked.trouble.as_ref().map(|trouble| json!({"case": object(&trouble.case), "error": diagnostic(&trouble.diagnostic)})),
        "warnings": checked.warnings,
    })
}

pub fn answer_key(key: &AnswerKey) -> Value {
    let valued = |entries: &Vec<(String, u64)>| {
        entries.iter().map(|(position, value)| json!({"position": position, "grundy": value})).collect::<Vec<_>>()
    };
    json!({
        "position": key.position,
        "misere": key.convention == Convention::Misere,
        "grundy": key.value,
        "outcome": if key.value == 0 { "P" } else { "N" },
        "winning_moves": key.winning_moves.as_ref().map(|moves| moves.iter().map(|each| &each.0).collect::<Vec<_>>()),
        "options": key.options.as_ref().map(valued),
        "parts": valued(&key.parts),
    })
}

pub fn period(found: &FoundPeriod) -> Value {
    let pattern = found.pattern.as_ref();
    json!({
        "preperiod": pattern.map(|pattern| found.first + pattern.preperiod as i64),
        "period": pattern.map(|pattern| pattern.period),
        "saltus": pattern.and_then(|pattern| pattern.saltus()),
        "proved": found.proof.is_some(),
        "values": found.values.len(),
    })
}

pub fn text(value: &Value) -> String {
    format!("{value:#}\n")
}
