//! Types everything in a file, before any case runs.

use std::sync::Arc;

use crate::base::{Diagnostic, with_stack};
use crate::file::{LemmaFile, Loaded, Module};
use crate::typing::{Request, Statement, check_declarations, type_statement};

/// A file with no errors.
///
/// A statement holds its own copy of every definition that it uses. So none is kept: each is typed again when it runs.
pub struct Prepared {
    pub file: LemmaFile,
    library: Arc<Module>,
}

impl Prepared {
    pub fn lemma(&self, index: usize) -> Statement {
        self.statement(Request::lemma(&self.file.lemmas[index]))
    }

    pub fn table(&self, index: usize) -> Statement {
        self.statement(Request::table(&self.file.tables[index]))
    }

    fn statement(&self, request: Request<'_>) -> Statement {
        with_stack(|| type_statement(request, &self.file.module, &self.library))
            .expect("`prepare` typed it with no errors")
    }
}

/// Returns all of the file's errors at once.
pub fn prepare(
    Loaded {
        mut file,
        mut errors,
        has_all_imports,
    }: Loaded,
    library: &Arc<Module>,
) -> Result<Prepared, Vec<Diagnostic>> {
    if has_all_imports {
        errors.extend(check_declarations(&file.module, library));
        let lemmas = file.lemmas.iter().map(Request::lemma);
        let tables = file.tables.iter().map(Request::table);
        for request in lemmas.chain(tables) {
            let found = type_statement(request, &file.module, library).err();
            errors.extend(found.unwrap_or_default());
        }
    }
    if errors.is_empty() {
        let library = library.clone();
        return Ok(Prepared { file, library });
    }
    // What was misread may be the cause.
    errors.append(&mut file.warnings);
    Diagnostic::tidy(&mut errors);
    Err(errors)
}
