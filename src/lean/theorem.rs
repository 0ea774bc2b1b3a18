//! One lemma as a theorem: its statement, and the tactic that Lean will prove it by.

use std::sync::Arc;

use super::computing::Computer;
use super::declarations::Declarations;
use super::laws::Laws;
use super::operators::makes_compound_position;
use super::statement::{Aim, Argument, Reading, Written, has_finite_domains};
use super::term::{Binding, Exported};
use super::writer::Writer;
use crate::check::{Checked, Prepared, Verdict};
use crate::eval::Environment;
use crate::prove::Derivation;
use crate::suite::replay;
use crate::typing::Statement;

pub struct Theorem {
    pub statement: String,
    /// What follows `:=`.
    pub proof: String,
}

fn writer_for<'a>(statement: &'a Statement, file: &'a mut Declarations) -> Writer<'a> {
    let witnesses = statement.variables.iter().flat_map(|each| &each.witness);
    let mut exprs = statement.exprs().chain(witnesses);
    file.has_compound_positions = exprs.any(|expr| expr.contains(&makes_compound_position));
    Writer::new(&statement.program, file)
}

/// The claim is taken at the statement's counterexample, and all that is left is computed.
fn at_the_counterexample(
    statement: &Statement,
    written: &Written,
    writer: &mut Writer<'_>,
) -> Exported<String> {
    let mut instance = "claim".to_owned();
    for argument in &written.arguments {
        instance += &match argument {
            Argument::Hypothesis => " (by compute)".to_owned(),
            Argument::Variable(slot) => {
                let witness = statement.variables[*slot].witness.as_ref();
                let witness = witness.expect("a case gives every variable a value");
                format!(" {}", writer.value(witness)?.at_least(Binding::Atom))
            }
        };
    }
    Ok(format!("\n  fun claim => absurd ({instance}) (by compute)"))
}

fn by_computing(
    statement: &Statement,
    aim: Aim,
    file: &mut Declarations,
    environment: &Environment,
) -> Exported<Theorem> {
    let reading = Reading::new(statement, aim)?;
    let mut writer = writer_for(statement, file);
    let written = writer.nested(|writer| reading.write(writer))?;
    Computer::new(statement, environment).afford(&reading.needs())?;
    let proof = match aim {
        Aim::Proof => "by\n  compute".to_owned(),
        Aim::Refutation => at_the_counterexample(statement, &written, &mut writer)?,
    };
    Ok(Theorem {
        statement: written.text,
        proof,
    })
}

fn by_arithmetic(
    proof: &Arc<Derivation>,
    aim: Aim,
    file: &mut Declarations,
    environment: &Environment,
) -> Exported<Theorem> {
    // Its laws name games by their places in its own program.
    let statement = proof.statement();
    let reading = Reading::new(statement, aim)?;
    let mut writer = writer_for(statement, file);
    let written = writer.nested(|writer| reading.write(writer))?;
    let mut computer = Computer::new(statement, environment);
    let script = Laws::new(&mut writer, &mut computer, proof).script_for(&reading.condition())?;
    Ok(Theorem {
        statement: written.text,
        proof: format!("by\n  {script}"),
    })
}

/// The lemma, typed with the case that refuted it.
fn with_counterexample(
    prepared: &Prepared,
    index: usize,
    checked: &Checked,
    environment: &Environment,
) -> Exported<Statement> {
    let case = checked.counterexample.iter().flat_map(|found| &found.case);
    let case: Vec<String> = case
        .map(|(name, value)| format!("{name}={value}"))
        .collect();
    let lemma = &prepared.file.lemmas[index];
    let typed = replay::at_case(&prepared.file, lemma, &case, &environment.library);
    typed
        .map(|(_, statement)| statement)
        .map_err(|_| "its counterexample cannot be written down".to_owned())
}

/// Computing comes first, since it rests on no guess. If neither way serves, the reason is the first one's.
pub fn theorem(
    prepared: &Prepared,
    index: usize,
    checked: &Checked,
    file: &mut Declarations,
    environment: &Environment,
) -> Exported<Theorem> {
    let (aim, statement) = match checked.verdict {
        Verdict::Proved => (Aim::Proof, Ok(prepared.lemma(index))),
        Verdict::Refuted => (
            Aim::Refutation,
            with_counterexample(prepared, index, checked, environment),
        ),
        Verdict::Tested => return Err("it is only tested".to_owned()),
        Verdict::Inconclusive => return Err("its check was inconclusive".to_owned()),
        Verdict::Error => return Err("its check ended in an error".to_owned()),
    };
    let is_finite = |statement: &Statement| aim == Aim::Refutation || has_finite_domains(statement);
    let mut reason = None;
    if statement.as_ref().map_or(true, is_finite) {
        match file.attempt(|file| by_computing(&statement?, aim, file, environment)) {
            Ok(theorem) => return Ok(theorem),
            Err(why_not) => reason = Some(why_not),
        }
    }
    let Some(proof) = &checked.proof else {
        return Err(reason.expect("only a refutation has no derivation"));
    };
    let attempt = file.attempt(|file| by_arithmetic(proof, aim, file, environment));
    attempt.map_err(|why_not| reason.unwrap_or(why_not))
}
