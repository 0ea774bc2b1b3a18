//! Reads a file from disk, with everything that it imports.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::decode::decode;
use super::read::{Reader, Unlinked};
use super::uses::resolve_uses;
use super::{LemmaFile, Module, UsedLemma, document};
use crate::base::{Diagnostic, Source, Span, limits};
use crate::syntax::Name;

/// What could be read of a file, and the errors in the rest.
pub struct Loaded {
    pub file: LemmaFile,
    pub errors: Vec<Diagnostic>,
    /// False if an import failed, so that unknown names are not worth reporting.
    pub has_all_imports: bool,
}

pub fn load_path(path: &Path) -> Loaded {
    match read_source(path) {
        Ok(source) => load_source(&source),
        Err(error) => Loaded {
            file: LemmaFile::default(),
            errors: vec![error],
            has_all_imports: false,
        },
    }
}

/// Imports are relative to the source's name.
pub fn load_source(source: &Arc<Source>) -> Loaded {
    let mut loader = Loader {
        has_all_imports: true,
        ..Loader::default()
    };
    loader.chain.extend(Path::new(&source.name).canonicalize());
    let (mut file, _) = loader.file(source);
    if !loader.errors.is_empty() {
        // What was dropped may be the cause.
        loader.errors.append(&mut file.warnings);
    }
    Loaded {
        file,
        errors: loader.errors,
        has_all_imports: loader.has_all_imports,
    }
}

/// The file and all that it imports or tries to, even if it has errors.
pub fn paths_read_by(path: &Path) -> Vec<PathBuf> {
    let mut loader = Loader {
        paths: vec![path.to_owned()],
        ..Loader::default()
    };
    if let Ok(source) = read_source(path) {
        loader.file(&source);
    }
    loader.paths
}

fn read_source(path: &Path) -> Result<Arc<Source>, Diagnostic> {
    let name = path.display().to_string();
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| {
            Diagnostic::new(format!("cannot read {name}: {error}")).help("check the path")
        })?;
    if bytes.len() as u64 > limits::FILE_BYTES {
        let message = format!(
            "{name} is over the file size limit of {} MiB",
            limits::FILE_BYTES >> 20
        );
        return Err(Diagnostic::new(message).help("split it into several files"));
    }
    let not_text = || {
        Diagnostic::new(format!("{name} is a binary file, not text"))
            .help("save it as plain UTF-8 text")
    };
    Ok(Source::new(&name, decode(&bytes).ok_or_else(not_text)?))
}

struct Imported {
    module: Arc<Module>,
    lemmas: Vec<Arc<UsedLemma>>,
}

#[derive(Default)]
struct Loader {
    errors: Vec<Diagnostic>,
    has_all_imports: bool,
    paths: Vec<PathBuf>,
    /// The files being read, each imported by the one before.
    chain: Vec<PathBuf>,
    /// A file that is imported by two routes is one module.
    files: FxHashMap<PathBuf, Arc<Imported>>,
}

impl Loader {
    /// The file, and its lemmas as others may use them.
    fn file(&mut self, source: &Arc<Source>) -> (LemmaFile, Vec<Arc<UsedLemma>>) {
        let path = Path::new(&source.name);
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let root = document::parse(source, &mut self.errors);
        self.has_all_imports &= root.is_some();
        if root.as_ref().is_some_and(|root| root.bytes.is_empty()) {
            let help = "write a `claim:` in it; `mexcheck new NAME` makes a starter";
            self.errors
                .push(Diagnostic::at(&Span::new(source, 0..0), "this file is empty").help(help));
        }
        let mut reader = Reader {
            source,
            errors: &mut self.errors,
        };
        let mut imported_lemmas = Vec::new();
        let Unlinked {
            mut file,
            mut module,
            imports,
        } = root
            .map(|root| reader.file(&root, &stem))
            .unwrap_or_default();
        for import in imports {
            match self.import(path.parent().unwrap_or(Path::new("")), &import) {
                Ok(imported) => {
                    self.link(&mut module, imported.module.clone(), &import);
                    imported_lemmas.extend_from_slice(&imported.lemmas);
                }
                Err(error) => {
                    self.errors.push(Diagnostic {
                        span: Some(import.span),
                        ..error
                    });
                    self.has_all_imports = false;
                }
            }
        }
        let module = Arc::new(module);
        let mut errors = Vec::new();
        let usable = resolve_uses(&mut file.lemmas, &module, &imported_lemmas, &mut errors);
        // A lemma that failed to load would be reported as unknown too.
        if self.errors.is_empty() {
            self.errors = errors;
        }
        (
            LemmaFile {
                path: source.name.clone(),
                module,
                ..file
            },
            usable,
        )
    }

    fn import(&mut self, folder: &Path, import: &Name) -> Result<Arc<Imported>, Diagnostic> {
        let path = folder.join(import.text.replace('\\', "/"));
        self.paths.push(path.clone());
        let Some(identity) = path.canonicalize().ok().filter(|path| path.is_file()) else {
            let message = format!("cannot import {}: there is no such file", path.display());
            return Err(Diagnostic::new(message).help("give the path relative to this file"));
        };
        if let Some(known) = self.files.get(&identity) {
            return Ok(known.clone());
        }
        if self.chain.contains(&identity) {
            return Err(Diagnostic::new(format!(
                "import cycle: {} imports itself",
                path.display()
            ))
            .help("remove this import, or move what the files share into a file of its own"));
        }
        if self.chain.len() > limits::IMPORT_DEPTH || self.files.len() >= limits::IMPORTED_FILES {
            let depth = limits::IMPORT_DEPTH;
            let files = limits::IMPORTED_FILES;
            return Err(Diagnostic::new(format!(
                "imports pass the limit of {depth} levels or {files} files"
            ))
            .help("merge some files"));
        }
        let source = read_source(&path)?;
        self.chain.push(identity.clone());
        let (file, lemmas) = self.file(&source);
        self.chain.pop();
        Ok(self
            .files
            .entry(identity)
            .or_insert(Arc::new(Imported {
                module: file.module,
                lemmas,
            }))
            .clone())
    }

    fn link(&mut self, module: &mut Module, imported: Arc<Module>, import: &Name) {
        if module
            .imports
            .iter()
            .any(|earlier| Arc::ptr_eq(earlier, &imported))
        {
            return;
        }
        for declaration in &imported.declarations {
            let name = declaration.name();
            let own = module.own(name).map(|own| own.span());
            if let Some(span) = own.or(module
                .imports
                .iter()
                .find_map(|earlier| earlier.own(name))
                .map(|_| &import.span))
            {
                let message = format!("name clash: `{name}` is also defined in {}", import.text);
                self.errors
                    .push(Diagnostic::at(span, message).help("rename one of the two"));
            }
        }
        module.imports.push(imported);
    }
}
