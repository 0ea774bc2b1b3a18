//! `table`.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::Done;
use super::arguments::{Input, TableFlags};
use super::exploring::ending;
use super::terminal::warn;
use crate::base::words::{counted, joined};
use crate::base::{Diagnostic, Fallible, fault};
use crate::check::{Status, prepare};
use crate::eval::{Environment, Machine};
use crate::explore::{Row, Sheet, Tabulator, machine_for};
use crate::file::{Basis, Table, load_path};
use crate::render::plot;
use crate::render::table::{Cells, Format, TableWriter, caption, write_across};
use crate::suite::write_whole;
use crate::typing::Statement;
use crate::value::{Type, Word};

/// Rows that are held back to find the widths of the columns. The rest are streamed.
const ROWS_MEASURED: usize = 20_000;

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
            vec![input.columns()?]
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
        return Err(Diagnostic::new(format!(
            "a plot is SVG, but {} is not named so",
            plot.display()
        ))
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
            write!(
                out,
                "{}{}",
                if index > 0 { "\n" } else { "" },
                caption(&table.name, format)
            )?;
        }
        print_table(&table, &statement, flags, &environment, &mut out)?;
    }
    out.flush()?;
    Ok(Status::Met)
}

/// The indices of a b-file, which the OEIS needs to be consecutive.
struct TermIndices {
    next: Option<Word>,
    is_renumbered: bool,
}

impl TermIndices {
    fn row(&mut self, words: &[Word]) -> Fallible<Row> {
        let index = self.next.unwrap_or(words[0]);
        if !self.is_renumbered && index != words[0] {
            let message = format!(
                "a b-file's indices are consecutive, but {} follows {}",
                words[0],
                index - 1
            );
            return fault(message, "number the values in turn with --terms-from 1");
        }
        self.next = Some(index.saturating_add(1));
        Ok(vec![index.to_string(), words[words.len() - 1].to_string()])
    }
}

fn refuse_misfit(sheet: &Sheet, flags: &TableFlags) -> Result<(), Diagnostic> {
    let is_bfile = flags.format == Format::Bfile;
    let has_indices =
        flags.terms_from.is_some() || sheet.types[..sheet.variables] == [Type::Number];
    if is_bfile
        && (!has_indices
            || sheet.types[sheet.variables..] != [Type::Number]
            || flags.across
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
    Ok(write_whole(path, picture.as_bytes())?)
}

fn print_table(
    table: &Table,
    statement: &Statement,
    flags: &TableFlags,
    environment: &Environment,
    out: &mut dyn Write,
) -> Done<()> {
    let mut sheet = Sheet::outline(table, statement);
    refuse_misfit(&sheet, flags)?;
    sheet.is_grid &= flags.sample.is_none() && flags.format != Format::Bfile;
    let machine = &mut machine_for(statement, environment);
    let mut tabulator = Tabulator::new(statement, machine);
    if let Some(count) = flags.sample {
        tabulator.keep_sample(count as usize, flags.seed.number(), machine)?;
    }
    if !sheet.is_grid && !flags.across && flags.plot.is_none() {
        return stream_rows(sheet, &tabulator, flags, machine, out);
    }
    sheet.fill(&tabulator, machine)?;
    flags
        .plot
        .iter()
        .try_for_each(|path| write_plot(&sheet, path, machine))?;
    if flags.across {
        return Ok(write_across(&sheet, flags.format, out)?);
    }
    Ok(TableWriter::begin(&Cells::of(&sheet), flags.format, out)?.end()?)
}

fn stream_rows(
    mut sheet: Sheet,
    tabulator: &Tabulator<'_>,
    flags: &TableFlags,
    machine: &mut Machine,
    out: &mut dyn Write,
) -> Done<()> {
    let mut indices = TermIndices {
        next: flags.terms_from,
        is_renumbered: flags.terms_from.is_some(),
    };
    let is_bfile = flags.format == Format::Bfile;
    if is_bfile {
        (sheet.headings, sheet.types) = (vec![String::new(); 2], vec![Type::Number; 2]);
    }
    let mut unused = Some(out);
    let mut writer = None::<TableWriter<'_>>;
    let mut written = Ok(());
    let mut begin = |sheet: &Sheet| {
        unused
            .take()
            .map(|out| TableWriter::begin(&Cells::of(sheet), flags.format, out))
            .transpose()
    };
    let computed = tabulator.each(machine, &mut |machine, words| {
        let row = if is_bfile {
            indices.row(words).inspect_err(|_| sheet.rows.clear())?
        } else {
            Sheet::row(&sheet.types, words, machine)?
        };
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
