//! Writes lemmas as theorems of a Lake project, so that Lean can check them. `library/` is the part that is Lean.
//!
//! Statements and guesses are exported, and never automata or lowered formulas. So Lean's verdict rests on nothing in
//! `prove/`, `eval/` or `solve/`. Each part uses only those above it:
//!
//! | Part | Job |
//! |---|---|
//! | `names.rs`, `term.rs` | Lean's spelling |
//! | `sugar.rs`, `needs.rs` | Operators by means of others, and what an expression needs to be defined |
//! | `writer.rs`, `operators.rs`, `declarations.rs`, `statement.rs` | The translation, which a reader checks by reading its result |
//! | `computing.rs`, `fragment.rs`, `laws.rs`, `theorem.rs` | Which script will prove it, if any |
//! | `module.rs`, `project.rs` | The files |

mod computing;
mod declarations;
mod fragment;
mod laws;
mod module;
mod names;
mod needs;
mod operators;
mod project;
mod statement;
mod sugar;
mod term;
mod theorem;
mod writer;

use std::path::Path;

pub use self::project::Project;

use self::declarations::Declarations;
use self::module::{Named, ROOT, module_text};
use self::names::ModuleNames;
use crate::base::with_stack;
use crate::check::{Checked, Prepared};
use crate::eval::Environment;
use crate::file::Lemma;
use crate::render::verdict::assignment;
use crate::suite::{Finished, Job, LoadedFiles};

/// A lemma's theorem, by its full name in Lean, or why it has none.
pub type Fate = Result<String, String>;

pub struct Export {
    pub project: Project,
    /// In the order of the lemmas.
    pub fates: Vec<Fate>,
}

/// A lemma's name, and the name and the doc comment for its theorem.
struct Title<'a> {
    lemma: &'a str,
    wanted: String,
    says: Option<String>,
}

/// The theorem of a refuted lemma must not pass for the lemma itself.
fn title_of<'a>(lemma: &'a Lemma, checked: &Checked) -> Title<'a> {
    let (mut wanted, mut says) = (lemma.name.clone(), lemma.says.clone());
    if let Some(found) = &checked.counterexample {
        wanted += "_is_false";
        let case = assignment(&found.case);
        let place = if case.is_empty() { "" } else { " at " };
        let ending = says.map_or(".".to_owned(), |says| format!(": {says}"));
        says = Some(format!("Refuted{place}{case}{ending}"));
    }
    Title {
        lemma: &lemma.name,
        wanted,
        says,
    }
}

fn export_file(
    module: &str,
    prepared: &Prepared,
    lemmas: &[Finished],
    environment: &Environment,
) -> (String, Vec<Fate>) {
    let mut declarations = Declarations::default();
    let mut attempts = Vec::new();
    for finished in lemmas {
        let (Job::Lemma(_, index), Some(checked)) = (finished.job, finished.checked()) else {
            unreachable!("only lemmas are exported");
        };
        let attempt = with_stack(|| {
            theorem::theorem(prepared, index, checked, &mut declarations, environment)
        });
        attempts.push((title_of(&prepared.file.lemmas[index], checked), attempt));
    }
    // Theorems are named last, so that games and definitions keep their own names.
    let (mut theorems, mut left_out, mut fates) = (Vec::new(), Vec::new(), Vec::new());
    for (title, attempt) in &attempts {
        fates.push(match attempt {
            Ok(theorem) => {
                let name = declarations.claim_name(&title.wanted);
                let full_name = format!("{ROOT}.{module}.{name}");
                let says = title.says.as_deref();
                theorems.push(Named {
                    name,
                    says,
                    theorem,
                });
                Ok(full_name)
            }
            Err(reason) => {
                left_out.push((title.lemma, reason.as_str()));
                Err(reason.clone())
            }
        });
    }
    let text = module_text(module, &prepared.file, &declarations, &theorems, &left_out);
    (text, fates)
}

/// `lemmas` are checked, have kept their derivations, and stand file by file.
pub fn export(suite: &LoadedFiles, lemmas: &[Finished], environment: &Environment) -> Export {
    let mut names = ModuleNames::default();
    let (mut modules, mut fates) = (Vec::new(), Vec::new());
    for of_one_file in lemmas.chunk_by(|one, next| one.job.file() == next.job.file()) {
        let prepared = &suite.files[of_one_file[0].job.file()];
        let stem = Path::new(&prepared.file.path)
            .file_stem()
            .unwrap_or_default();
        let module = names.next(&stem.to_string_lossy());
        let (text, own_fates) = export_file(&module, prepared, of_one_file, environment);
        modules.push((module, text));
        fates.extend(own_fates);
    }
    Export {
        project: Project::new(&modules),
        fates,
    }
}
