//! From flags and command-line expressions to typed statements.

use std::sync::Arc;

use super::Done;
use super::arguments::{From, Input, LimitFlags};
use super::terminal::interrupt_flag;
use crate::base::{Diagnostic, Limits, Source, Span};
use crate::check::prepare;
use crate::eval::Environment;
use crate::file::{Basis, Module, Scope, Table, load_path};
use crate::library::library;
use crate::syntax::{ClauseTree, Generator, parse_generator};
use crate::typing::{Request, Statement, type_statement};

impl LimitFlags {
    pub fn environment(&self) -> Environment {
        let mut limits = Limits::default();
        (limits.memory_bytes, limits.timeout) = (self.max_memory, self.timeout);
        limits.threads = self.jobs.map_or(limits.threads, usize::from);
        limits.interrupted = interrupt_flag();
        Environment { library: library(), foreign: Vec::new(), limits }
    }
}

pub fn argument(text: &str) -> Arc<Source> {
    Source::new("<command line>", text.to_owned())
}

impl Input {
    pub fn basis(&self) -> Basis {
        if self.from == From::Definition { Basis::Definition } else { Basis::Theorems }
    }

    pub fn module(&self) -> Done<Arc<Module>> {
        let Some(path) = &self.with else { return Ok(Arc::default()) };
        Ok(prepare(load_path(path), &library())?.file.module)
    }

    pub fn generator(&self) -> Done<Generator> {
        Ok(parse_generator(&argument(&self.expression))?)
    }

    /// `EXPR for …` as a table of one column.
    pub fn table(&self, Generator { element, clauses, .. }: Generator) -> Done<(Table, Statement)> {
        let (scope, name) = (Scope::from_clauses(clauses, self.basis())?, element.span.text());
        let table = Table { is_grid: scope.variables.len() == 2, scope, columns: vec![(name.clone(), element)], name };
        let statement = type_statement(Request::table(&table), &self.module()?, &library())?;
        Ok((table, statement))
    }

    /// An expression with no `for` after it.
    pub fn single(&self) -> Done<Statement> {
        let generator = self.generator()?;
        if let Some(clause) = generator.clauses.first() {
            let help = if matches!(clause, ClauseTree::If(_)) {
                "write `a if c else b`"
            } else {
                "put it in brackets for a list, or use `mexcheck table`"
            };
            return Err(Diagnostic::at(&clause.tree().span, "this command takes one value").help(help).into());
        }
        Ok(self.table(generator)?.1)
    }

    /// As `table`, but `for n in 0..` may be left out.
    pub fn sequence(&self) -> Done<(Table, Statement)> {
        let mut generator = self.generator()?;
        if generator.clauses.is_empty() {
            generator.clauses = parse_generator(&argument("n for n in 0.."))?.clauses;
        }
        self.table(generator)
    }

    pub fn span(&self) -> Span {
        Span::whole(&argument(&self.expression))
    }
}
