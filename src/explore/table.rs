//! The rows of a table, one at a time.

use crate::base::words::joined;
use crate::base::{Fallible, Stop};
use crate::domain::Walk;
use crate::eval::{Code, Conditions, DomainCode, Machine};
use crate::file::Table;
use crate::typing::Statement;
use crate::value::{Type, Word};

/// The variables' values and then the columns', as the language writes them, but strings bare.
pub type Row = Vec<String>;

/// A whole table in memory.
pub struct Sheet {
    pub name: String,
    pub headings: Vec<String>,
    pub types: Vec<Type>,
    pub variables: usize,
    pub is_grid: bool,
    pub rows: Vec<Row>,
}

pub struct Tabulator<'a> {
    statement: &'a Statement,
    conditions: Conditions,
    domains: Vec<DomainCode>,
    columns: Vec<Code>,
}

/// Takes the machine and a row's words, and says whether to go on.
type Take<'a> = dyn FnMut(&mut Machine, &[Word]) -> Fallible<bool> + 'a;

impl<'a> Tabulator<'a> {
    pub fn new(statement: &'a Statement, machine: &mut Machine) -> Tabulator<'a> {
        Tabulator {
            statement,
            conditions: Conditions::compile(statement, machine),
            domains: statement.variables.iter().map(|variable| machine.compile_domain(&variable.domain)).collect(),
            columns: statement.columns.iter().map(|column| machine.compile(column)).collect(),
        }
    }

    pub fn each(&self, machine: &mut Machine, take: &mut Take<'_>) -> Fallible<()> {
        self.descend(&mut Vec::new(), machine, take).map(drop)
    }

    fn descend(&self, row: &mut Vec<Word>, machine: &mut Machine, take: &mut Take<'_>) -> Fallible<bool> {
        let slot = row.len();
        if !self.conditions.admits(slot, machine).map_err(|stop| self.in_row(row, machine, stop))? {
            return Ok(true);
        }
        machine.with_scratch(|machine| {
            let Some(domain) = self.domains.get(slot) else {
                let cells = self.columns.iter().map(|column| column.run(machine)).collect::<Fallible<Vec<Word>>>();
                let cells = cells.map_err(|stop| self.in_row(row, machine, stop))?;
                return take(machine, &[&row[..], &cells].concat());
            };
            let domain = domain.run_finite(machine, &self.statement.variables[slot].span)?;
            Walk::freeing().all(&domain, machine, &mut |machine, value| {
                machine.set(slot, value);
                row.push(value);
                let goes_on = self.descend(row, machine, take);
                row.pop();
                goes_on
            })
        })
    }

    fn in_row(&self, row: &[Word], machine: &Machine, mut stop: Box<Stop>) -> Box<Stop> {
        if let Stop::Fault(diagnostic) | Stop::Overflow(diagnostic) = &mut *stop
            && !row.is_empty()
        {
            let values = self
                .statement
                .variables
                .iter()
                .zip(row)
                .map(|(variable, &word)| format!("{} = {}", variable.name, machine.store.show(word, &variable.ty)));
            diagnostic.message += &format!(", at {}", joined(values, ", "));
        }
        stop
    }
}

impl Sheet {
    /// The table with no rows yet.
    pub fn outline(table: &Table, statement: &Statement) -> Sheet {
        let variables = statement.variables.iter();
        Sheet {
            name: table.name.clone(),
            headings: variables
                .clone()
                .map(|variable| variable.name.clone())
                .chain(table.columns.iter().map(|column| column.0.clone()))
                .collect(),
            types: variables
                .map(|variable| variable.ty.clone())
                .chain(statement.columns.iter().map(|column| column.ty.clone()))
                .collect(),
            variables: statement.variables.len(),
            is_grid: table.is_grid,
            rows: Vec::new(),
        }
    }

    pub fn row(types: &[Type], words: &[Word], machine: &Machine) -> Fallible<Row> {
        let cell = |(&word, ty): (&Word, &Type)| match ty {
            Type::Text => Ok(machine.store.text(word).to_string()),
            _ => machine.store.show_whole(word, ty),
        };
        words.iter().zip(types).map(cell).collect()
    }

    /// Keeps a row, within the memory limit.
    pub fn keep(&mut self, row: Row, machine: &mut Machine) -> Fallible<()> {
        machine.store.meter.claim(row.iter().map(|cell| 48 + cell.capacity()).sum())?;
        machine.store.meter.push(&mut self.rows, row)
    }

    pub fn compute(table: &Table, statement: &Statement, machine: &mut Machine) -> Fallible<Sheet> {
        let mut sheet = Sheet::outline(table, statement);
        Tabulator::new(statement, machine).each(machine, &mut |machine, words| {
            sheet.keep(Sheet::row(&sheet.types, words, machine)?, machine).map(|()| true)
        })?;
        Ok(sheet)
    }
}
