//! One case of a lemma as text, and the arguments that make `mexcheck check` repeat a refutation.

use std::sync::Arc;

use crate::base::{Diagnostic, Source, Span};
use crate::check::{Checked, Settings, check_case};
use crate::file::{Binding, Lemma, LemmaFile, Module};
use crate::syntax::{parse_expression, parse_header};
use crate::typing::{Request, Statement, type_statement};

/// Systems limit the length of a command.
const LONGEST_CASE: usize = 8_000;

fn binding(text: &str) -> Result<Binding, Diagnostic> {
    let source = |text: &str| Source::new("<command line>", text.to_owned());
    let Some((name, value)) = text.split_once('=') else {
        let error = Diagnostic::at(&Span::whole(&source(text)), "this is not a case");
        return Err(error.help("write NAME=VALUE, such as `n=4`"));
    };
    Ok(Binding {
        name: parse_header(&source(name))?.name,
        value: parse_expression(&source(value))?,
    })
}

/// The lemma with the case that `NAME=VALUE` texts give as its counterexample, and its typed form.
pub fn at_case(
    file: &LemmaFile,
    lemma: &Lemma,
    case: &[String],
    library: &Arc<Module>,
) -> Result<(Lemma, Statement), Diagnostics> {
    let bindings = case
        .iter()
        .map(|text| binding(text))
        .collect::<Result<_, _>>()
        .map_err(|error| vec![error])?;
    let lemma = Lemma {
        counterexample: bindings,
        ..lemma.clone()
    };
    let statement = type_statement(Request::lemma(&lemma), &file.module, library)?;
    Ok((lemma, statement))
}

pub fn run_case(
    file: &LemmaFile,
    lemma: &Lemma,
    case: &[String],
    settings: &Settings,
) -> Result<Checked, Diagnostics> {
    let (lemma, statement) = at_case(file, lemma, case, &settings.environment.library)?;
    Ok(check_case(&file.path, &lemma, &statement, settings))
}

type Diagnostics = Vec<Diagnostic>;

/// A printed value may not read back: it may be too deep, or use a name that the file has taken for itself. So the
/// case is tried, and if it does not give the same refutation, the arguments repeat the whole run instead.
pub fn arguments(
    file: &LemmaFile,
    lemma: &Lemma,
    checked: &mut Checked,
    settings: &Settings,
) -> Option<Vec<String>> {
    let found = checked
        .counterexample
        .as_ref()
        .filter(|found| found.was_evaluated)?;
    let case: Vec<String> = found
        .case
        .iter()
        .map(|(name, value)| format!("{name}={value}"))
        .collect();
    let is_plain = found
        .case
        .iter()
        .all(|(_, value)| value.parse::<u64>().is_ok());
    let fails_alike = |replayed: Checked| {
        replayed
            .counterexample
            .is_some_and(|again| again.case == found.case && again.sides == found.sides)
    };
    let is_short = case.iter().map(String::len).sum::<usize>() <= LONGEST_CASE;
    let replayed = (is_short && !is_plain).then(|| run_case(file, lemma, &case, settings));
    let mut replayed = replayed.and_then(Result::ok);
    if let Some(broken) = replayed.take_if(|replayed| replayed.has_internal_error()) {
        *checked = broken;
        return None;
    }
    let reads_back = is_plain || replayed.is_some_and(fails_alike);
    let mut arguments = Vec::new();
    if reads_back {
        arguments.extend(
            case.into_iter()
                .flat_map(|binding| ["--case".to_owned(), binding]),
        );
    } else {
        arguments.extend(["--seed".to_owned(), settings.seed.to_string()]);
    }
    if settings.effort > 1.0 || !reads_back && settings.effort < 1.0 {
        arguments.extend(["--effort".to_owned(), settings.effort.to_string()]);
    }
    Some(arguments)
}
