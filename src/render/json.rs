//! The `--json` forms. Keys may be added, but never removed or changed.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::{Map, Value, json};

use crate::base::Diagnostic;
use crate::check::{Assignment, Checked};
use crate::eval::Assumption;
use crate::explore::{AnswerKey, FoundPeriod, Marking, MoveVerdict, NamedMove, Worth};
use crate::prove::{Derivation, GameLaw, Rule};
use crate::solution::Move;
use crate::typing::{Convention, Expr};
use crate::value::outcome_name;

fn object(pairs: &Assignment) -> Value {
    Value::Object(
        pairs
            .iter()
            .map(|(name, value)| (name.clone(), value.as_str().into()))
            .collect::<Map<_, _>>(),
    )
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

fn law(step: &Derivation, law: &GameLaw, moves: Option<&[Move]>) -> Value {
    let print = |expr: &Expr| step.statement().program.print(expr, &law.typical.variables);
    let case = |case: &Move| json!({"when": print(&case.when), "to": print(&case.to)});
    json!({
        "position": print(&law.typical.position),
        "region": print(&law.region),
        "measure": Vec::from_iter(law.measure.iter().map(print)),
        "law": print(&law.law),
        "moves": moves.map(|moves| Vec::from_iter(moves.iter().map(case))),
    })
}

/// The laws of games on numbers. One that was proved only as the partner of another has no moves.
fn laws(checked: &Checked, proof: &Arc<Derivation>) -> Vec<Value> {
    let moves_of = |step: &Arc<Derivation>| {
        let mut sections = checked.solution.as_ref()?.sections.iter();
        sections
            .find(|section| Arc::ptr_eq(&section.derivation, step))?
            .moves
            .as_deref()
    };
    let is_on_numbers = |law: &&GameLaw| law.is_of_positions() && law.typical.is_numeric();
    let (mut own, mut partners) = (Vec::new(), Vec::new());
    for step in proof.steps() {
        own.extend(
            step.law()
                .filter(is_on_numbers)
                .map(|each| law(step, each, moves_of(step))),
        );
        if let Rule::Induction {
            partners: others, ..
        } = step.rule()
        {
            partners.extend(
                others
                    .iter()
                    .filter(is_on_numbers)
                    .map(|each| law(step, each, None)),
            );
        }
    }
    let mut laws: Vec<Value> = Vec::new();
    for law in own.into_iter().chain(partners) {
        let is_same = |other: &Value| {
            ["position", "region", "law"]
                .iter()
                .all(|key| other[*key] == law[*key])
        };
        if !laws.iter().any(is_same) {
            laws.push(law);
        }
    }
    laws
}

/// Null if the lemma has no proof.
pub fn proof(checked: &Checked) -> Value {
    json!(checked.proof.as_ref().map(|proof| json!({
        "method": proof.method().to_string(),
        "details": super::derivation::summary(proof),
        "assumes": names(proof.assumes()),
        "compared": proof.compared().made,
        "laws": laws(checked, proof),
    })))
}

pub fn lemma(checked: &Checked) -> Value {
    let exhaustive = &checked.exhaustive;
    let random = &checked.random;
    let found = checked.counterexample.as_ref();
    json!({
        "file": checked.file,
        "name": checked.name,
        "remarks": found.map_or(&[][..], |found| &found.remarks),
        "verdict": checked.verdict.as_str(),
        "ok": checked.is_ok(),
        "assumes": names(&checked.assumes()),
        "proof": proof(checked),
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

pub fn answer_key(key: &AnswerKey, marking: Option<&Marking>) -> Value {
    let options =
        |moves: &Vec<NamedMove>| json!(Vec::from_iter(moves.iter().map(|each| &each.option)));
    let names = |moves: &Vec<NamedMove>| json!(Vec::from_iter(moves.iter().map(|each| &each.name)));
    let option = |(each, worth): &(NamedMove, Worth)| json!({"position": each.option, "grundy": worth.value, "outcome": outcome_name(worth.outcome), "name": each.name});
    let parts = key
        .parts
        .iter()
        .map(|(position, value)| json!({"position": position, "grundy": value}));
    let mut object = json!({
        "position": key.position,
        "misere": key.convention == Convention::Misere,
        "grundy": key.worth.value,
        "outcome": outcome_name(key.worth.outcome),
        "remoteness": key.remoteness,
        "winning_moves": key.winning_moves.as_ref().map(options),
        "winning_move_names": key.winning_moves.as_ref().map(names),
        "winning_moves_complete": key.winning_moves.is_some() && !key.may_miss_moves && key.unsettled_options == 0,
        "uses": key.uses,
        "unsettled_options": key.unsettled_options,
        "drawing_moves": options(&key.drawing_moves),
        "options": key.options.as_ref().map(|options| Vec::from_iter(options.iter().map(option))),
        "parts": Vec::from_iter(parts),
        "working": super::working::json(key),
    });
    if let Some(marking) = marking {
        object["move"] = marked(marking);
    }
    object
}

fn marked(marking: &Marking) -> Value {
    let verdict = match marking.verdict {
        MoveVerdict::Winning => "winning",
        MoveVerdict::Drawing => "drawing",
        MoveVerdict::Losing => "losing",
        MoveVerdict::Illegal => "illegal",
        MoveVerdict::RightlyNone => "right",
        MoveVerdict::WronglyNone => "wrong",
    };
    json!({
        "position": marking.answer,
        "verdict": verdict,
        "name": marking.meant.as_ref().map(|meant| &meant.name),
        "reply": marking.reply.as_ref().map(|reply| &reply.option),
        "reply_name": marking.reply.as_ref().map(|reply| &reply.name),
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
