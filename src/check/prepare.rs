//! Types everything in a file, before any case runs.

use std::sync::Arc;

use crate::base::Diagnostic;
use crate::file::{LemmaFile, Loaded, Module};
use crate::typing::{Request, Statement, check_declarations, type_statement};

/// A file with no errors, and a statement for each of its lemmas and tables.
pub struct Prepared {
    pub file: LemmaFile,
    pub lemmas: Vec<Statement>,
    pub tables: Vec<Statement>,
}

/// Returns all of the file's errors at once.
pub fn prepare(
    Loaded {
        file,
        mut errors,
        has_all_imports,
    }: Loaded,
    library: &Arc<Module>,
) -> Result<Prepared, Vec<Diagnostic>> {
    let mut lemmas = Vec::new();
    let mut tables = Vec::new();
    if has_all_imports {
        errors.extend(check_declarations(&file.module, library));
        let mut typed = |request: Request<'_>| {
            type_statement(request, &file.module, library)
                .map_err(|found| errors.extend(found))
                .ok()
        };
        lemmas.extend(
            file.lemmas
                .iter()
                .map(Request::lemma)
                .filter_map(&mut typed),
        );
        tables.extend(
            file.tables
                .iter()
                .map(Request::table)
                .filter_map(&mut typed),
        );
    }
    Diagnostic::tidy(&mut errors);
    if errors.is_empty() {
        Ok(Prepared {
            file,
            lemmas,
            tables,
        })
    } else {
        Err(errors)
    }
}
