//! `eval`, `explain`, `graph`, `period` and `guess`.

use std::path::Path;
use std::time::Instant;

use super::arguments::{ExplainFlags, Input};
use super::output::{ending, unknown_format};
use super::terminal::{note, print, progress};
use super::{Done, Failure};
use crate::base::words::{counted, grouped};
use crate::base::{Diagnostic, Fallible, Meter, work_for_effort};
use crate::check::{Settings, Status};
use crate::eval::Machine;
use crate::explore::{self, Marking, machine_with_laws};
use crate::render::verdict::assignment;
use crate::render::{graph, json, key, period};
use crate::suite::write_whole;
use crate::typing::{Convention, Statement};
use crate::value::{Position, Type};

/// Times a lemma's effort. Some known periods begin only after millions of heaps.
const PERIOD_EFFORT: f64 = 20.0;

fn working<T>(
    input: &Input,
    statement: &Statement,
    work: impl FnOnce(&mut Machine) -> Fallible<T>,
) -> Done<T> {
    let environment = input.limits.environment();
    let _spinner = progress(None, &environment.limits);
    let mut machine = machine_with_laws(statement, &environment, input.limits.effort);
    Ok(work(&mut machine)?)
}

/// The position of the input, and after it the second one if there is one.
pub fn positions_in(input: &Input, second: Option<&str>) -> Done<Statement> {
    let statement = input.single(second)?;
    if let Some(expr) = statement
        .columns
        .iter()
        .find(|expr| !matches!(expr.ty, Type::Position | Type::Never))
    {
        let help = "write a position such as `nim(1, 4, 7)` or `kayles(5) + *3`";
        return Err(Diagnostic::at(
            &expr.span,
            format!("expected a position, found {}", expr.ty),
        )
        .help(help)
        .into());
    }
    Ok(statement)
}

pub fn on_positions<T>(
    input: &Input,
    second: Option<&str>,
    work: impl FnOnce(&[Position], &mut Machine) -> Fallible<T>,
) -> Done<T> {
    let statement = positions_in(input, second)?;
    working(input, &statement, |machine| {
        let mut positions = vec![Position(machine.evaluate(&statement.columns[0])?)];
        match statement
            .columns
            .get(1)
            .map(|answer| machine.evaluate(answer))
        {
            // An answer that is no position at all is an illegal move.
            Some(Err(stop)) if stop.limit().is_none() => {
                note(&format!("{}\n", stop.into_diagnostic().message))
            }
            answer => positions.extend(answer.transpose()?.map(Position)),
        }
        work(&positions, machine)
    })
}

pub fn convention(is_misere: bool) -> Convention {
    if is_misere {
        Convention::Misere
    } else {
        Convention::Normal
    }
}

pub fn eval(input: &Input) -> Done {
    let statement = input.single(None)?;
    let expr = &statement.columns[0];
    let text = working(input, &statement, |machine| {
        let value = machine.evaluate(expr)?;
        let is_false = expr.ty == Type::Truth && value == 0;
        if let Some(play) = machine.take_defeat()?
            && is_false
        {
            note(&format!("{play}\n"));
        }
        machine.store.show_whole(value, &expr.ty)
    })?;
    print(&text)?;
    print("\n")
}

pub fn explain(input: &Input, flags: &ExplainFlags) -> Done {
    let work = work_for_effort(input.limits.effort);
    let convention = convention(flags.misere);
    positions_in(input, None)?;
    let is_expression = |answer: &&str| positions_in(input, Some(answer)).is_ok();
    let expression = flags.answer.as_deref().filter(is_expression);
    let (key, marking) = on_positions(input, expression, |positions, machine| {
        let key = explore::explain(positions[0], convention, work, machine)?;
        let marking = match (positions.get(1), &flags.answer) {
            (Some(&answer), _) => Some(explore::mark(positions[0], answer, convention, machine)?),
            (None, Some(answer)) if expression.is_none() => Some(explore::mark_written(
                positions[0],
                answer,
                convention,
                machine,
            )?),
            (None, answer) => answer.clone().map(Marking::illegal),
        };
        Ok((key, marking))
    })?;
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

fn too_many_positions(count: usize, is_exact: bool, most: usize) -> Diagnostic {
    let message = format!(
        "this graph has {}{} positions, too many to read (the limit is {most})",
        if is_exact { "" } else { "more than " },
        grouped(count as u64)
    );
    let help = format!(
        "allow it with --max-positions {count}{}; `unordered(…)` merges positions that differ only in order",
        if is_exact { "" } else { " or more" }
    );
    Diagnostic::new(message).help(help)
}

pub fn graph(input: &Input, output: &Path, is_misere: bool, is_blank: bool, most: usize) -> Done {
    let draw: fn(&explore::GameGraph, &mut Meter) -> Fallible<String> =
        match ending(output).as_str() {
            "svg" => graph::svg,
            "dot" | "gv" => graph::dot,
            "tex" => graph::tikz,
            _ => return Err(unknown_format(output, ".svg, .dot or .tex").into()),
        };
    let is_tex = ending(output) == "tex";
    let drawn = on_positions(input, None, |positions, machine| {
        let mut drawn =
            match explore::game_graph(positions[0], convention(is_misere), most, machine)? {
                Ok(drawn) => drawn,
                Err((count, is_exact)) => {
                    return Ok(Err(too_many_positions(count, is_exact, most)));
                }
            };
        if is_blank && let Err(refusal) = drawn.erase_answers() {
            return Ok(Err(refusal));
        }
        if is_tex && let Some(refusal) = graph::tex_refusal(&drawn) {
            return Ok(Err(refusal));
        }
        Ok(Ok((draw(&drawn, &mut machine.store.meter)?, drawn)))
    })?;
    let (picture, drawn) = drawn.map_err(|refusal| Failure {
        errors: vec![refusal],
        status: Status::Limited,
    })?;
    write_whole(output, picture.as_bytes())?;
    if is_tex && graph::is_wider_than_a_page(&drawn) {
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
    let (table, statement) = input.sequence()?;
    if statement.variables.len() != 1
        || !statement.premises.is_empty()
        || !matches!(
            statement.columns[0].ty,
            Type::Number | Type::Outcome | Type::Truth
        )
    {
        let help = "write it as in `grundy(kayles(n))`, or `grundy(kayles(k)) for k in 0..`";
        return Err(Diagnostic::at(
            &input.span(),
            "`period` takes a number or an outcome, in one variable",
        )
        .help(help)
        .into());
    }
    let started = Instant::now();
    let mut found = working(input, &statement, |machine| {
        explore::find_period(
            &statement,
            limit,
            work_for_effort(PERIOD_EFFORT * input.limits.effort),
            machine,
        )
    })?;
    let mut environment = input.limits.environment();
    environment.limits.timeout = input.limits.timeout.saturating_sub(started.elapsed());
    let settings = Settings {
        environment,
        seed: 1,
        effort: input.limits.effort,
        explains: false,
    };
    if let Some(checked) = found.settle(&table, &input.module()?, &settings) {
        match (checked.status(), &checked.counterexample, checked.trouble) {
            (_, Some(failure), _) => note(&format!(
                "the pattern of the first values fails at {}\n",
                assignment(&failure.case)
            )),
            (status @ (Status::BadInput | Status::Interrupted), _, Some(trouble)) => {
                return Err(Failure {
                    errors: vec![trouble.diagnostic],
                    status,
                });
            }
            (_, _, Some(trouble)) => note(&format!(
                "the pattern was not checked further: {}\n",
                trouble.diagnostic.message
            )),
            _ => {}
        }
    }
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
    let (table, statement) = input.sequence()?;
    match working(input, &statement, |machine| {
        explore::guess(
            &statement,
            &table.scope,
            &table.columns[0].1,
            work_for_effort(input.limits.effort),
            machine,
        )
    })? {
        Ok(file) => print(&file),
        Err(count) => {
            note(&format!(
                "found nothing: no pattern that mexcheck knows fits the first {} (--effort tries more formulas)\n",
                counted(count as u64, "value")
            ));
            Ok(Status::Limited)
        }
    }
}
