//! `proof`: checks as `check` and `try` do, and prints each proof in full.

use std::path::{Path, PathBuf};

use super::arguments::{
    CheckMode, CheckOutput, From, Input, LimitFlags, ProofFlags, ProofFormat, RunFlags,
};
use super::terminal::{note, print, print_hanging};
use super::{Done, checking};
use crate::base::Diagnostic;
use crate::check::{Checked, Status};
use crate::render::proof;
use crate::render::prose::{self, LATEX_CLOSING, LATEX_OPENING, ProseBlock, ProseFormat};
use crate::solution::{Solution, lemma_file};
use crate::suite::{Finished, LoadedFiles, Results};

pub struct ProofPrinter<'a> {
    pub suite: &'a LoadedFiles,
    pub format: ProofFormat,
    /// Whether the lemmas come from files, and not from the command line.
    pub has_titles: bool,
    pub is_verbose: bool,
}

/// A list's later rows start under its text, and those of an indented line a little further in.
fn hanging_indent(line: &str) -> usize {
    match line.len() - line.trim_start().len() {
        0 if line.starts_with(|c: char| c.is_ascii_digit()) => "1. ".len(),
        0 => 0,
        indent => indent + 2,
    }
}

impl ProofPrinter<'_> {
    fn prose_format(&self) -> Option<ProseFormat> {
        match self.format {
            ProofFormat::Text => Some(ProseFormat::Text),
            ProofFormat::Markdown => Some(ProseFormat::Markdown),
            ProofFormat::Latex => Some(ProseFormat::Latex),
            ProofFormat::Yaml => None,
        }
    }

    /// What comes before a lemma: the start of the document, and its file's title if it is the file's first.
    fn opening(
        &self,
        finished: &Finished,
        previous: Option<&Finished>,
        format: ProseFormat,
    ) -> String {
        let mut text = match (previous, format) {
            (None, ProseFormat::Latex) => LATEX_OPENING.to_owned(),
            _ => String::new(),
        };
        let file = finished.job.file();
        if self.has_titles && previous.is_none_or(|previous| previous.job.file() != file) {
            let file = &self.suite.files[file].file;
            let title = file.title.as_ref().unwrap_or(&file.path).clone();
            text += if previous.is_some() { "\n" } else { "" };
            text += &prose::set(&[ProseBlock::Heading(1, title)], format);
        }
        text
    }

    /// Whatever is no part of the document goes to standard error.
    pub fn print(&self, finished: &Finished, previous: Option<&Finished>) -> Done {
        let is_shown = match finished.checked() {
            Some(checked) => self.format != ProofFormat::Yaml || checked.solution.is_some(),
            None => finished.status() == Status::Met,
        };
        if self.is_verbose || !is_shown {
            note(&finished.full_text(self.suite));
        }
        let Some(format) = self.prose_format() else {
            return Ok(Status::Met);
        };
        let mut text = self.opening(finished, previous, format);
        if let Some(mut blocks) = finished.proof(self.suite) {
            if self.has_titles {
                let name = self.suite.name(finished.job).to_owned();
                blocks.insert(0, ProseBlock::Heading(2, name));
                text.push('\n');
            }
            text += &prose::set(&blocks, format);
        }
        match format {
            ProseFormat::Text => print_hanging(&text, hanging_indent),
            _ => print(&text),
        }
    }

    /// The notation that the proofs use, if any, after a `separator`.
    fn legend(&self, results: &Results, separator: &str, format: ProseFormat) -> String {
        let proofs = results
            .finished
            .iter()
            .filter_map(|each| each.proof(self.suite));
        let document: String = proofs.map(|blocks| prose::set(&blocks, format)).collect();
        match proof::legend(Some(&document), format) {
            legend if legend.is_empty() => legend,
            legend => format!("{separator}{legend}"),
        }
    }

    pub fn finish(&self, results: &Results, summary: Option<String>) -> Done {
        match (self.format, &summary) {
            _ if results.finished.is_empty() => return Ok(Status::Met),
            (ProofFormat::Text, Some(summary)) => return print(&format!("\n{summary}\n")),
            (ProofFormat::Text, None) => return Ok(Status::Met),
            (ProofFormat::Markdown, _) => {
                print(&self.legend(results, "\n---\n\n", ProseFormat::Markdown))?
            }
            (ProofFormat::Latex, _) => {
                print(&(self.legend(results, "\n", ProseFormat::Latex) + LATEX_CLOSING))?
            }
            (ProofFormat::Yaml, _) => print_steps(&results.lemmas())?,
        };
        summary
            .iter()
            .for_each(|summary| note(&format!("{summary}\n")));
        Ok(Status::Met)
    }
}

fn print_steps(lemmas: &[&Checked]) -> Done {
    let solved = lemmas
        .iter()
        .filter_map(|checked| Some((checked.name.as_str(), checked.solution.as_ref()?)));
    let solved: Vec<(&str, &Solution)> = solved.collect();
    if solved.is_empty() {
        return Ok(Status::Met);
    }
    print(&lemma_file(&solved).map_err(Diagnostic::new)?)
}

/// The one argument, if it names no file and reads as a claim. A mistyped path still gets the error for paths.
fn as_claim(inputs: &[PathBuf]) -> Option<&str> {
    let [only] = inputs else { return None };
    let text = only.to_str()?;
    let is_lemma_file = Path::new(text)
        .extension()
        .is_some_and(|ending| ending == "yaml" || ending == "yml");
    let has_syntax = text.contains(['(', '=', '<', '>']) || text.contains(" in ");
    (has_syntax && !is_lemma_file && !only.exists()).then_some(text)
}

pub fn proof(
    flags: ProofFlags,
    mode: &CheckMode,
    run: &RunFlags,
    output: CheckOutput,
    limits: LimitFlags,
) -> Done {
    let output = CheckOutput {
        proofs: Some(flags.format),
        ..output
    };
    let Some(claim) = as_claim(&flags.inputs) else {
        if flags.with.is_some() || flags.from.is_some() {
            let error =
                Diagnostic::new("--with and --from go with a claim, and not with lemma files");
            return Err(error.help("in a file, write `import:` and `from:`").into());
        }
        return checking::check(&flags.inputs, mode, run, &output, &limits);
    };
    if mode.watch || mode.update_snapshots {
        let error = Diagnostic::new(
            "--watch and --update-snapshots go with lemma files, and not with a claim",
        );
        return Err(error
            .help("save the claim in a lemma file, and name that")
            .into());
    }
    let input = Input {
        expression: claim.to_owned(),
        with: flags.with.clone(),
        from: flags.from.unwrap_or(From::Theorems),
        limits,
    };
    checking::try_claim(&input, run, &output)
}
