//! `eval`, `table`, `explain`, `graph`, `period` and `guess`.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::arguments::Input;
use super::terminal::{note, print, progress};
use super::{Done, Failure};
use crate::base::words::{counted, grouped, joined};
use crate::base::{Diagnostic, Fallible, Meter, work_for_effort};
use crate::check::{Settings, Status, prepare};
use crate::eval::{Environment, Machine};
use crate::explore::{self, Sheet, Tabulator, machine_for};
use crate::file::{Basis, Table, load_path};
use crate::render::table::{Cells, Format, TableWriter, caption};
use crate::render::verdict::assignment;
use crate::render::{answer, graph, json, plot};
use crate::suite::write_whole;
use crate::typing::{Convention, Statement};
use crate::value::{Position, Type};

/// Rows that are held back to find the widths of the columns. The rest are streamed.
const ROWS_MEASURED: usize = 20_000;
/// Times a lemma's effort. Some known periods begin only after millions of heaps.
const PERIOD_EFFORT: f64 = 20.0;

fn working<T>(input: &Input, statement: &Statement, work: impl FnOnce(&mut Machine) -> Fallible<T>) -> Done<T> {
    let _spinner = progress(None);
    Ok(work(&mut machine_for(statement, &input.limits.environment()))?)
}

fn on_position<T>(input: &Input, work: impl FnOnce(Position, &mut Machine) -> Fallible<T>) -> Done<T> {
    let statement = input.single()?;
    let expr = &statement.columns[0];
    if !matches!(expr.ty, Type::Position | Type::Never) {
        let help = "write a position such as `nim(1, 4, 7)` or `kayles(5) + *3`";
        return Err(Diagnostic::at(&expr.span, format!("expected a position, found {}", expr.ty)).help(help).into());
    }
    working(input, &statement, |machine| work(Position(machine.evaluate(expr)?), machine))
}

fn convention(is_misere: bool) -> Convention {
    if is_misere { Convention::Misere } else { Convention::Normal }
}

pub fn eval(input: &Input) -> Done {
    let statement = input.single()?;
    let expr = &statement.columns[0];
    let text = working(input, &statement, |machine| {
        let value = machine.evaluate(expr)?;
        machine.store.show_whole(value, &expr.ty)
    })?;
    print(&text)?;
    print("\n")
}

pub fn explain(input: &Input, is_misere: bool, as_json: bool) -> Done {
    let work = work_for_effort(input.limits.effort);
    let key = on_position(input, |position, machine| explore::explain(position, convention(is_misere), work, machine))?;
    print(&if as_json { json::text(&json::answer_key(&key)) } else { answer::answer_key(&key) })?;
    Ok(if key.winning_moves.is_some() { Status::Met } else { Status::Limited })
}

fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn graph(input: &Input, output: &Path, is_misere: bool, most: usize) -> Done {
    let draw: fn(&explore::GameGraph, &Meter) -> Fallible<String> = match ending(output).as_str() {
        "svg" => graph::svg,
        "dot" | "gv" => |drawn, _| Ok(graph::dot(drawn)),
        "tex" => graph::tikz,
        _ => {
            return Err(Diagnostic::new(format!("cannot tell the format of {}", output.display()))
                .help("end its name in .svg, .dot or .tex")
                .into());
        }
    };
    let drawn = on_position(input, |position, machine| {
        Ok(match explore::game_graph(position, convention(is_misere), most, machine)? {
            Ok(drawn) => Ok((draw(&drawn, &machine.store.meter)?, drawn)),
            Err(too_many) => Err(too_many),
        })
    })?;
    let (picture, drawn) = drawn.map_err(|(count, is_exact)| {
        let message = format!(
            "this graph has {}{} positions, too many to read (the limit is {most})",
            if is_exact { "" } else { "more than " },
            grouped(count as u64)
        );
        let help = format!(
            "allow it with --max-positions {count}{}; `unordered(…)` merges positions that differ only in order",
            if is_exact { "" } else { " or more" }
        );
        Failure { errors: vec![Diagnostic::new(message).help(help)], status: Status::Limited }
    })?;
    write_whole(output, picture.as_bytes())?;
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
        || !matches!(statement.columns[0].ty, Type::Number | Type::Outcome | Type::Truth)
    {
        let help = "write it as in `grundy(kayles(n))`, or `grundy(kayles(k)) for k in 0..`";
        return Err(Diagnostic::at(&input.span(), "`period` takes a number or an outcome, in one variable")
            .help(help)
            .into());
    }
    let mut found = working(input, &statement, |machine| {
        explore::find_period(&statement, limit, work_for_effort(PERIOD_EFFORT * input.limits.effort), machine)
    })?;
    let settings = Settings { environment: input.limits.environment(), seed: 1, effort: input.limits.effort };
    if let Some(checked) = found.settle(&table, &input.module()?, &settings) {
        match (checked.status(), &checked.counterexample, checked.trouble) {
            (_, Some(failure), _) => {
                note(&format!("the pattern of the first values fails at {}\n", assignment(&failure.case)))
            }
            (status @ (Status::BadInput | Status::Interrupted), _, Some(trouble)) => {
                return Err(Failure { errors: vec![trouble.diagnostic], status });
            }
            _ => {}
        }
    }
    print(&if as_json { json::text(&json::period(&found)) } else { answer::period(&found) })?;
    Ok(if found.pattern.is_some() { Status::Met } else { Status::Limited })
}

pub fn guess(input: &Input) -> Done {
    let (table, statement) = input.sequence()?;
    match working(input, &statement, |machine| {
        explore::guess(&statement, &table.scope, &table.columns[0].1, work_for_effort(input.limits.effort), machine)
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

pub fn table(input: &Input, format: Format, plot: Option<&Path>, only: Option<&str>) -> Done {
    let environment = input.limits.environment();
    let path = Path::new(&input.expression);
    let mut tables: Vec<(Table, Statement)> = if path.is_file() || ["yaml", "yml"].contains(&ending(path).as_str()) {
        let prepared = prepare(load_path(path), &environment.library)?;
        prepared.file.tables.into_iter().zip(prepared.tables).collect()
    } else {
        vec![input.table(input.generator()?)?]
    };
    let names = joined(tables.iter().map(|table| &table.0.name), ", ");
    tables.retain(|table| only.is_none_or(|only| table.0.name == only));
    if tables.is_empty() || tables.len() > 1 && plot.is_some() {
        let help = if names.is_empty() {
            "add one under `tables`".to_owned()
        } else {
            format!("pick one with --only: {names}")
        };
        return Err(Diagnostic::new(format!(
            "{} has {} to print here",
            path.display(),
            counted(tables.len() as u64, "table")
        ))
        .help(help)
        .into());
    } else if let Some(plot) = plot.filter(|plot| ending(plot) != "svg") {
        return Err(Diagnostic::new(format!("a plot is SVG, but {} is not named so", plot.display()))
            .help("end its name in .svg")
            .into());
    }
    let mut out = BufWriter::new(io::stdout().lock());
    let has_captions = tables.len() > 1;
    for (index, (table, mut statement)) in tables.into_iter().enumerate() {
        if input.basis() == Basis::Definition {
            statement.basis = Basis::Definition;
        }
        if has_captions {
            write!(out, "{}{}", if index > 0 { "\n" } else { "" }, caption(&table.name, format))?;
        }
        print_table(&table, &statement, format, plot, &environment, &mut out)?;
    }
    out.flush()?;
    Ok(Status::Met)
}

fn print_table(
    table: &Table,
    statement: &Statement,
    format: Format,
    plot: Option<&Path>,
    environment: &Environment,
    out: &mut dyn Write,
) -> Done<()> {
    let mut sheet = Sheet::outline(table, statement);
    if format == Format::Bfile && sheet.types != [Type::Number, Type::Number] {
        return Err(Diagnostic::new("a b-file holds one number for each value of one variable")
            .help("tabulate a number over one range, or use --format csv")
            .into());
    }
    let mut machine = machine_for(statement, environment);
    if sheet.is_grid || plot.is_some() {
        let sheet = Sheet::compute(table, statement, &mut machine)?;
        if let Some(path) = plot {
            machine.store.meter.claim(plot::bytes_needed(&sheet))?;
            let unfit = || {
                Diagnostic::new("this table cannot be plotted").help(
                    "a plot needs one or two variables that are numbers, and a number, outcome or truth for each case",
                )
            };
            write_whole(path, plot::render(&sheet).ok_or_else(unfit)?.as_bytes())?;
        }
        return Ok(TableWriter::begin(&Cells::of(&sheet), format, out)?.end()?);
    }
    let (mut unused, mut writer, mut written) = (Some(out), None::<TableWriter<'_>>, Ok(()));
    let mut begin =
        |sheet: &Sheet| unused.take().map(|out| TableWriter::begin(&Cells::of(sheet), format, out)).transpose();
    let computed = Tabulator::new(statement, &mut machine).each(&mut machine, &mut |machine, words| {
        let row = Sheet::row(&sheet.types, words, machine)?;
        match &mut writer {
            Some(writer) => written = writer.row(&row),
            None => sheet.keep(row, machine)?,
        }
        if writer.is_none() && sheet.rows.len() == ROWS_MEASURED {
            written = begin(&sheet).map(|begun| writer = begun);
        }
        Ok(written.is_ok())
    });
    written?;
    // The rows before a failure are still worth having.
    if computed.is_ok() || !sheet.rows.is_empty() {
        begin(&sheet)?.or(writer).map_or(Ok(()), TableWriter::end)?;
    }
    Ok(computed?)
}
