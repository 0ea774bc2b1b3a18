//! Reads a file from disk, with everything that it imports.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::decode::{Change, Decoded, decode};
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

/// The imported files that had no errors, so that the files of one run share one copy of each.
#[derive(Default)]
pub struct ImportCache(FxHashMap<PathBuf, Arc<Imported>>);

impl ImportCache {
    /// A file's module and lemmas. If another file imports it, they are that copy's, so that both mean the same games.
    pub fn shared(&self, file: LemmaFile) -> (Arc<Module>, Vec<Arc<UsedLemma>>) {
        let identity = Path::new(&file.path).canonicalize().ok();
        if let Some(imported) = identity.and_then(|path| self.0.get(&path)) {
            return (imported.module.clone(), imported.lemmas.clone());
        }
        let usable = |lemma| {
            let module = file.module.clone();
            Arc::new(UsedLemma { lemma, module })
        };
        let lemmas = file.lemmas.into_iter().map(usable).collect();
        (file.module, lemmas)
    }

    pub fn load_path(&mut self, path: &Path) -> Loaded {
        let mut loader = Loader::new(self);
        match read_source(path, &mut loader.warnings) {
            Ok((source, changes)) => loader.load(&source, &changes),
            Err(error) => Loaded {
                file: LemmaFile::default(),
                errors: vec![error],
                has_all_imports: false,
            },
        }
    }
}

pub fn load_path(path: &Path) -> Loaded {
    ImportCache::default().load_path(path)
}

/// Imports are relative to the source's name.
pub fn load_source(source: &Arc<Source>) -> Loaded {
    Loader::new(&mut ImportCache::default()).load(source, &[])
}

/// The file and all that it imports or tries to, even if it has errors.
pub fn paths_read_by(path: &Path) -> Vec<PathBuf> {
    let mut cache = ImportCache::default();
    let mut loader = Loader::new(&mut cache);
    loader.paths.push(path.to_owned());
    if let Ok((source, changes)) = read_source(path, &mut loader.warnings) {
        loader.file(&source, &changes);
    }
    loader.paths
}

fn read_source(
    path: &Path,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(Arc<Source>, Vec<Change>), Diagnostic> {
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
    let Decoded {
        text,
        first_stray,
        changes,
        ..
    } = decode(&bytes).ok_or_else(not_text)?;
    let source = Source::new(&name, text);
    warnings.extend(first_stray.map(|offset| warn_of_encoding(&source, offset)));
    Ok((source, changes))
}

fn warn_of_encoding(source: &Arc<Source>, offset: usize) -> Diagnostic {
    let end = source.text.ceil_char_boundary(offset + 1);
    let message = "this byte is not UTF-8, so the whole file was read as Windows-1252";
    Diagnostic::at(&Span::new(source, offset..end), message)
        .help("type this character again, and save the file as UTF-8")
}

struct Imported {
    module: Arc<Module>,
    lemmas: Vec<Arc<UsedLemma>>,
}

struct Loader<'a> {
    cache: &'a mut ImportCache,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    has_all_imports: bool,
    paths: Vec<PathBuf>,
    /// The files being read, each imported by the one before.
    chain: Vec<PathBuf>,
    /// A file that is imported by two routes is one module.
    files: FxHashMap<PathBuf, Arc<Imported>>,
}

impl<'a> Loader<'a> {
    fn new(cache: &'a mut ImportCache) -> Loader<'a> {
        Loader {
            cache,
            errors: Vec::new(),
            warnings: Vec::new(),
            has_all_imports: true,
            paths: Vec::new(),
            chain: Vec::new(),
            files: FxHashMap::default(),
        }
    }

    fn load(mut self, source: &Arc<Source>, changes: &[Change]) -> Loaded {
        self.chain.extend(Path::new(&source.name).canonicalize());
        let (mut file, _) = self.file(source, changes);
        Diagnostic::tidy(&mut self.warnings);
        file.warnings = self.warnings;
        Loaded {
            file,
            errors: self.errors,
            has_all_imports: self.has_all_imports,
        }
    }

    /// The file, and its lemmas as others may use them.
    fn file(
        &mut self,
        source: &Arc<Source>,
        changes: &[Change],
    ) -> (LemmaFile, Vec<Arc<UsedLemma>>) {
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
            changes,
            errors: &mut self.errors,
            warnings: &mut self.warnings,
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
        if let Some(known) = self.files.get(&identity).or(self.cache.0.get(&identity)) {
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
        let (source, changes) = read_source(&path, &mut self.warnings)?;
        self.chain.push(identity.clone());
        let (file, lemmas) = self.file(&source, &changes);
        self.chain.pop();
        let imported = Arc::new(Imported {
            module: file.module,
            lemmas,
        });
        if self.errors.is_empty() {
            self.cache.0.insert(identity.clone(), imported.clone());
        }
        self.files.insert(identity, imported.clone());
        Ok(imported)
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
