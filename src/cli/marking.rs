//! `mark`.

use std::fs::File;
use std::io::{IsTerminal, Read, Write};
use std::path::Path;

use super::Done;
use super::arguments::{Input, MarkFlags};
use super::exploring::convention;
use super::output::refuse_other_format;
use super::terminal::{note, print, progress, warn};
use crate::base::words::{counted, grouped, joined};
use crate::base::{Diagnostic, limits};
use crate::check::Status;
use crate::explore::{Assignment, Class, Gradebook, Mark, Verdict};
use crate::suite::write_whole;

fn read(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let (name, mut bytes) = (path.display(), Vec::new());
    File::open(path)
        .and_then(|file| {
            file.take(limits::GRADEBOOK_BYTES + 1)
                .read_to_end(&mut bytes)
        })
        .map_err(|error| {
            Diagnostic::new(format!("cannot read {name}: {error}")).help("check the path")
        })?;
    if bytes.len() as u64 > limits::GRADEBOOK_BYTES {
        let message = format!(
            "{name} is over the size limit of {} MiB",
            limits::GRADEBOOK_BYTES >> 20
        );
        return Err(Diagnostic::new(message).help("split it into several files"));
    }
    Ok(bytes)
}

fn check_output(output: &Path, input: &Path) -> Result<(), Diagnostic> {
    if output.is_file() && output.canonicalize().ok() == input.canonicalize().ok() {
        let message = format!(
            "{} is the file of answers, and would be replaced",
            output.display()
        );
        return Err(Diagnostic::new(message).help("give -o another name, such as marked.csv"));
    }
    refuse_other_format(output, "marks are written as CSV", &["csv", "tsv", "txt"])
}

fn summary(marks: &[Option<Mark>]) -> String {
    let marks = Vec::from_iter(marks.iter().flatten());
    let tally = |verdict: Verdict| {
        let count = marks.iter().filter(|mark| mark.verdict == verdict).count();
        format!("{} {}", grouped(count as u64), verdict.name())
    };
    format!(
        "{}: {}",
        counted(marks.len() as u64, "row"),
        joined(Verdict::ALL.map(tally), ", ")
    )
}

pub fn mark(flags: MarkFlags) -> Done {
    if let Some(output) = &flags.output {
        check_output(output, &flags.file)?;
    }
    if flags.misere
        && flags
            .value
            .as_ref()
            .is_some_and(|value| !value.contains("misere"))
    {
        let help = "write `misere_outcome(…)` or `misere_grundy(…)`";
        warn(&Diagnostic::new("--misere does not change the expression of --value").help(help));
    }
    let book = Gradebook::read(
        &flags.file.display().to_string(),
        &read(&flags.file)?,
        &flags.answers,
    )?;
    let assignment = Assignment {
        answers: &flags.answers,
        position: flags.position.as_deref(),
        value: flags.value.as_deref(),
        convention: convention(flags.misere),
    };
    let input = Input {
        expression: assignment.expressions(&book),
        with: flags.with,
        from: flags.from,
        limits: flags.limits,
        loaded: Default::default(),
    };
    let course = input.course()?;
    let spinner = progress(None, &course.environment.limits);
    let marks = Class::new(&book, &assignment, &course)?.marks()?;
    drop(spinner);

    let text = book.with_marks(&marks);
    if let Some(output) = &flags.output {
        write_whole(output, &book.encoded(&text))?;
        return print(&format!(
            "Wrote {}. {}\n",
            output.display(),
            summary(&marks)
        ));
    } else if std::io::stdout().is_terminal() {
        print(&text)?;
    } else {
        let mut out = std::io::stdout().lock();
        out.write_all(&book.encoded(&text))?;
        out.flush()?;
    }
    note(&format!("{}\n", summary(&marks)));
    Ok(Status::Met)
}
