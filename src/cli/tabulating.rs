//! `table`.

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Duration;

use super::arguments::{Input, TableFlags};
use super::output::ending;
use super::terminal::warn;
use super::{Done, Failure};
use crate::base::words::{counted, joined};
use crate::base::{Diagnostic, Fallible, Limit, Limits, Meter, fault};
use crate::check::{Status, prepare};
use crate::eval::Machine;
use crate::explore::{Row, Sheet, Tabulator, machine_with_laws};
use crate::file::{Basis, Table, load_path};
use crate::render::table::{Cells, Columns, Emit, Format, caption, write_across};
use crate::render::{latex_table, plot};
use crate::suite::write_whole;
use crate::typing::Statement;
use crate::value::{Type, Word};

/// Rows that are held back to find the widths of the columns. The rest are streamed.
const ROWS_MEASURED: usize = 20_000;
const TIME_FOR_LAST_ROWS: Duration = Duration::from_millis(500);

pub fn table(input: &Input, flags: &TableFlags) -> Done {
    let format = flags.format;
    let plot = flags.plot.as_deref();
    let only = flags.only.as_deref();
    let environment = input.limits.environment();
    let path = Path::new(&input.expression);
    let mut tables: Vec<(Table, Statement)> =
        if path.is_file() || ["yaml", "yml"].contains(&ending(path).as_str()) {
            let prepared = prepare(load_path(path), &environment.library)?;
            prepared.file.warnings.iter().for_each(warn);
            let typed = (0..).map(|index| prepared.table(index));
            prepared.file.tables.iter().cloned().zip(typed).collect()
        } else {
            vec![input.query().columns()?]
        };
    let names = joined(tables.iter().map(|table| &table.0.name), ", ");
    tables.retain(|table| only.is_none_or(|only| table.0.name == only));
    let has_room_for_one = plot.is_some() || caption("", format).is_none();
    if tables.is_empty() || tables.len() > 1 && has_room_for_one {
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
        return Err(Diagnostic::new(format!(
            "a plot is SVG, but {} is not named so",
            plot.display()
        ))
        .help("end its name in .svg")
        .into());
    }
    for (table, statement) in &tables {
        refuse_misfit(&Sheet::outline(table, statement), flags)?;
    }
    let mut out = BufWriter::new(io::stdout().lock());
    let mut emit = |text: &str, _: &mut Meter| -> Done<()> { Ok(out.write_all(text.as_bytes())?) };
    let has_captions = tables.len() > 1;
    for (index, (table, mut statement)) in tables.into_iter().enumerate() {
        if input.basis() == Basis::Definition {
            statement.basis = Basis::Definition;
        }
        let machine = &mut machine_with_laws(&statement, &environment, input.limits.effort);
        if let Some(caption) = caption(&table.name, format).filter(|_| has_captions) {
            let gap = if index > 0 { "\n" } else { "" };
            emit(&format!("{gap}{caption}"), &mut machine.store.meter)?;
        }
        print_table(&table, &statement, flags, machine, &mut emit)?;
    }
    out.flush()?;
    Ok(Status::Met)
}

/// The indices of a b-file, which the OEIS needs to be consecutive.
struct TermIndices {
    next: Option<i128>,
    is_renumbered: bool,
}

impl TermIndices {
    fn row(&mut self, words: &[Word]) -> Fallible<Row> {
        let own_index = i128::from(words[0]);
        let index = self.next.unwrap_or(own_index);
        if !self.is_renumbered && index != own_index {
            let message = format!(
                "a b-file's indices are consecutive, but {} follows {}",
                words[0],
                index - 1
            );
            return fault(message, "number the values in turn with --terms-from 1");
        }
        self.next = Some(index + 1);
        Ok(vec![index.to_string(), words[words.len() - 1].to_string()])
    }
}

fn refuse_misfit(sheet: &Sheet, flags: &TableFlags) -> Result<(), Diagnostic> {
    let is_bfile = flags.format == Format::Bfile;
    let has_indices =
        flags.terms_from.is_some() || sheet.types[..sheet.variables] == [Type::Number];
    if flags.sample.is_some() && (is_bfile || flags.terms_from.is_some()) {
        let message =
            "a b-file holds a sequence's terms in order, but --sample draws rows at random";
        Err(Diagnostic::new(message)
            .help("leave out --sample, or use --format csv with no --terms-from"))
    } else if is_bfile
        && (!has_indices
            || sheet.types[sheet.variables..] != [Type::Number]
            || flags.across.is_some()
            || flags.plot.is_some())
    {
        let help =
            "tabulate a number over one range, with no --across or --plot, or use --format csv";
        Err(Diagnostic::new("a b-file holds one number for each value of one variable").help(help))
    } else if flags.terms_from.is_some() && !is_bfile {
        Err(
            Diagnostic::new("--terms-from numbers the values of a b-file")
                .help("add --format bfile"),
        )
    } else {
        Ok(())
    }
}

fn write_plot(sheet: &Sheet, path: &Path, machine: &mut Machine) -> Done<()> {
    machine.store.meter.claim(plot::bytes_needed(sheet))?;
    let help = "a plot needs one or two variables that are numbers, and a number, outcome or truth for each case";
    let picture = plot::render(sheet)
        .ok_or_else(|| Diagnostic::new("this table cannot be plotted").help(help))?;
    machine.store.meter.check_clock()?;
    Ok(write_whole(path, picture.as_bytes())?)
}

fn print_table(
    table: &Table,
    statement: &Statement,
    flags: &TableFlags,
    machine: &mut Machine,
    emit: &mut Emit<'_, Failure>,
) -> Done<()> {
    let mut sheet = Sheet::outline(table, statement);
    sheet.is_grid &= flags.sample.is_none() && flags.format != Format::Bfile;
    let mut tabulator = Tabulator::new(statement, machine);
    if let Some(count) = flags.sample {
        tabulator.keep_sample(count as usize, flags.seed.number(), machine)?;
    }
    let is_latex = flags.format == Format::Latex;
    if !sheet.is_grid && !is_latex && flags.across.is_none() && flags.plot.is_none() {
        return stream_rows(sheet, &tabulator, flags, machine, emit);
    }
    sheet.fill(&tabulator, machine)?;
    flags
        .plot
        .iter()
        .try_for_each(|path| write_plot(&sheet, path, machine))?;
    let meter = &mut machine.store.meter;
    let across = flags.across.map(|width| width.map(usize::from));
    if is_latex {
        return latex_table::write(&sheet, (table, statement), across, meter, emit);
    } else if let Some(width) = across {
        return write_across(&sheet, width, flags.format, meter, emit);
    }
    Cells::of(&sheet, meter)?.write(flags.format, meter, emit)
}

fn begin(
    sheet: &Sheet,
    format: Format,
    meter: &mut Meter,
    emit: &mut Emit<'_, Failure>,
) -> Done<Columns> {
    Cells::of(sheet, meter)?.begin(format, meter, emit)
}

fn stream_rows(
    mut sheet: Sheet,
    tabulator: &Tabulator<'_>,
    flags: &TableFlags,
    machine: &mut Machine,
    emit: &mut Emit<'_, Failure>,
) -> Done<()> {
    let mut indices = TermIndices {
        next: flags.terms_from.map(i128::from),
        is_renumbered: flags.terms_from.is_some(),
    };
    let is_bfile = flags.format == Format::Bfile;
    if is_bfile {
        (sheet.headings, sheet.types) = (vec![String::new(); 2], vec![Type::Number; 2]);
    }
    let mut columns = None::<Columns>;
    let mut written: Done<()> = Ok(());
    let computed = tabulator.each(machine, &mut |machine, words| {
        let row = if is_bfile {
            indices.row(words).inspect_err(|_| sheet.rows.clear())?
        } else {
            Sheet::row(&sheet.types, words, machine)?
        };
        match &mut columns {
            Some(columns) => written = emit(&columns.line(&row), &mut machine.store.meter),
            None => sheet.keep(row, machine)?,
        }
        if columns.is_none() && sheet.rows.len() == ROWS_MEASURED {
            written = begin(&sheet, flags.format, &mut machine.store.meter, emit)
                .map(|begun| columns = Some(begun));
        }
        Ok(written.is_ok())
    });
    written?;
    let Err(stop) = computed else {
        if columns.is_none() {
            begin(&sheet, flags.format, &mut machine.store.meter, emit)?;
        }
        return Ok(());
    };
    // The rows before a failure are still worth having, but it is the result whether or not they can be printed.
    let mut limits = Limits::default();
    if stop.limit().is_some_and(Limit::ends_the_run) {
        limits.timeout = TIME_FOR_LAST_ROWS;
    }
    let meter = &mut Meter::new(&limits);
    if columns.is_none() && !sheet.rows.is_empty() {
        let _ = begin(&sheet, flags.format, meter, emit);
    }
    Err(stop.into())
}
