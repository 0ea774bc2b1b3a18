//! From flags and command-line expressions to typed statements.

use std::sync::Arc;

use super::Done;
use super::arguments::{From, Input, LimitFlags};
use super::terminal::{interrupt_flag, warn};
use crate::base::words::joined;
use crate::base::{Diagnostic, Limits, Source, Span};
use crate::check::prepare;
use crate::eval::Environment;
use crate::explore::{Course, with_lemmas};
use crate::file::{Basis, ImportCache, Module, Scope, Table, UsedLemma};
use crate::library::library;
use crate::suite::discover;
use crate::syntax::{
    ClauseTree, Generator, Tree, parse_columns, parse_expression, parse_generator,
};
use crate::typing::{Request, Statement, type_statement};

/// The names that `--with` gives, and its lemmas.
pub type Games = (Arc<Module>, Vec<Arc<UsedLemma>>);

impl LimitFlags {
    pub fn environment(&self) -> Environment {
        let mut environment = self.environment_without_interrupt();
        environment.limits.interrupted = interrupt_flag();
        environment
    }

    pub fn environment_without_interrupt(&self) -> Environment {
        let mut limits = Limits::default();
        (limits.memory_bytes, limits.timeout) = (self.max_memory, self.timeout);
        limits.threads = self.jobs.map_or(limits.threads, usize::from);
        Environment {
            library: library(),
            foreign: Vec::new(),
            limits,
        }
    }
}

pub fn argument(text: &str) -> Arc<Source> {
    Source::new("<command line>", text.to_owned())
}

impl Input {
    pub fn basis(&self) -> Basis {
        if self.from == From::Definition {
            Basis::Definition
        } else {
            Basis::Theorems
        }
    }

    pub fn module(&self) -> Done<Arc<Module>> {
        Ok(self.module_and_lemmas()?.0)
    }

    pub fn course(&self) -> Done<Course> {
        let (module, lemmas) = self.module_and_lemmas()?;
        Ok(Course {
            module,
            lemmas,
            basis: self.basis(),
            environment: self.limits.environment(),
            effort: self.limits.effort,
        })
    }

    fn module_and_lemmas(&self) -> Done<Games> {
        if let Some(games) = self.loaded.get() {
            return Ok(games.clone());
        }
        let games = self.load()?;
        Ok(self.loaded.get_or_init(|| games).clone())
    }

    fn load(&self) -> Done<Games> {
        let Some(path) = &self.with else {
            return Ok(Default::default());
        };
        let mut cache = ImportCache::default();
        let mut files = Vec::new();
        for found in discover(std::slice::from_ref(path)) {
            let loaded = cache.load_path(&found.map_err(|(_, error)| error)?);
            files.push(prepare(loaded, &library())?.file);
        }
        files.iter().flat_map(|file| &file.warnings).for_each(warn);
        if !path.is_dir() {
            return Ok(cache.shared(files.remove(0)));
        }
        // Two files may well use one name, which matters only if the expression does too.
        for word in self
            .expression
            .split(|c: char| !c.is_alphanumeric() && c != '_')
        {
            let owners: Vec<&str> = files
                .iter()
                .filter(|file| file.module.own(word).is_some())
                .map(|file| &*file.path)
                .collect();
            if let [one, other, ..] = owners[..] {
                return Err(Diagnostic::new(format!(
                    "`{word}` is defined in both {one} and {other}"
                ))
                .help("give --with one of them")
                .into());
            }
        }
        let (mut all, mut all_lemmas) = (Module::default(), Vec::new());
        for file in files {
            let (module, lemmas) = cache.shared(file);
            all.imports.push(module);
            all_lemmas.extend(lemmas);
        }
        Ok((Arc::new(all), all_lemmas))
    }

    /// `A, B for …` as a table.
    pub fn columns(&self) -> Done<(Table, Statement)> {
        let (columns, clauses) = parse_columns(&argument(&self.expression))?;
        self.table(columns, clauses, true)
    }

    pub fn generator(&self) -> Done<Generator> {
        Ok(parse_generator(&argument(&self.expression))?)
    }

    /// If it `uses_laws`, the statement holds the lemmas that `machine_with_laws` may prove.
    fn table(
        &self,
        columns: Vec<Tree>,
        clauses: Vec<ClauseTree>,
        uses_laws: bool,
    ) -> Done<(Table, Statement)> {
        let scope = Scope::from_clauses(clauses, self.basis())?;
        let columns: Vec<(String, Tree)> = columns
            .into_iter()
            .map(|column| (column.span.text(), column))
            .collect();
        let name = joined(columns.iter().map(|(heading, _)| heading), ", ");
        let table = Table {
            is_grid: scope.variables.len() == 2 && columns.len() == 1,
            scope,
            columns,
            name,
        };
        let (module, lemmas) = self.module_and_lemmas()?;
        let request = Request::table(&table);
        let mut statement = type_statement(request, &module, &library())?;
        if uses_laws && self.basis() == Basis::Theorems {
            statement = with_lemmas(statement, request, &lemmas, &module, &library());
        }
        Ok((table, statement))
    }

    /// An expression with no `for` after it, and beside it a second one if there is one.
    pub fn single(&self, second: Option<&str>) -> Done<Statement> {
        let generator = self.generator()?;
        if let Some(clause) = generator.clauses.first() {
            let help = if matches!(clause, ClauseTree::If(_)) {
                "write `a if c else b`"
            } else {
                "put it in brackets for a list, or use `mexcheck table`"
            };
            return Err(
                Diagnostic::at(&clause.tree().span, "this command takes one value")
                    .help(help)
                    .into(),
            );
        }
        let second = second
            .map(|text| parse_expression(&argument(text)))
            .transpose()?;
        Ok(self
            .table(
                [generator.element].into_iter().chain(second).collect(),
                Vec::new(),
                true,
            )?
            .1)
    }

    /// A table of one column, where `for n in 0..` may be left out.
    pub fn sequence(&self) -> Done<(Table, Statement)> {
        let mut generator = self.generator()?;
        if generator.clauses.is_empty() {
            generator.clauses = parse_generator(&argument("n for n in 0.."))?.clauses;
        }
        self.table(vec![generator.element], generator.clauses, false)
    }

    pub fn span(&self) -> Span {
        Span::whole(&argument(&self.expression))
    }
}
