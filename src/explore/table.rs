//! The rows of a table, one at a time.

use indexmap::IndexSet;

use crate::base::words::{counted, joined};
use crate::base::{Fallible, Stop, cost, fault, width};
use crate::domain::{Dice, Domain, Extent, TOP_SCALE, Walk};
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
    /// The cases to print, if not all.
    sample: Option<Vec<Vec<Word>>>,
}

/// Takes the machine and a row's words, and says whether to go on.
type Take<'a> = dyn FnMut(&mut Machine, &[Word]) -> Fallible<bool> + 'a;

impl<'a> Tabulator<'a> {
    pub fn new(statement: &'a Statement, machine: &mut Machine) -> Tabulator<'a> {
        Tabulator {
            statement,
            conditions: Conditions::compile(statement, machine),
            domains: statement
                .variables
                .iter()
                .map(|variable| machine.compile_domain(&variable.domain))
                .collect(),
            columns: statement
                .columns
                .iter()
                .map(|column| machine.compile(column))
                .collect(),
            sample: None,
        }
    }

    pub fn each(&self, machine: &mut Machine, take: &mut Take<'_>) -> Fallible<()> {
        let mut with_cells = |machine: &mut Machine, case: &[Word]| {
            let cells = self
                .columns
                .iter()
                .map(|column| column.run(machine))
                .collect::<Fallible<Vec<Word>>>();
            let cells = cells.map_err(|stop| self.in_row(case, machine, stop))?;
            take(machine, &[case, &cells].concat())
        };
        let Some(sample) = &self.sample else {
            return self
                .descend(&mut Vec::new(), machine, &mut with_cells)
                .map(drop);
        };
        for case in sample {
            for (slot, &value) in case.iter().enumerate() {
                machine.set(slot, value);
            }
            if !machine.with_scratch(|machine| with_cells(machine, case))? {
                break;
            }
        }
        Ok(())
    }

    fn persisted(&self, case: &[Word], machine: &mut Machine) -> Fallible<Vec<Word>> {
        case.iter()
            .zip(&self.statement.variables)
            .map(|(&value, variable)| machine.store.persist(value, &variable.ty))
            .collect()
    }

    /// Keeps only `count` different cases, in random order. Where the cases can be listed, each is as likely.
    pub fn keep_sample(&mut self, count: usize, seed: u64, machine: &mut Machine) -> Fallible<()> {
        const LISTING_WORK: u64 = 50_000_000;
        let mut dice = Dice::new(seed);
        let mut sample = Vec::new();
        let mut seen = 0;
        let mut take = |machine: &mut Machine, case: &[Word]| {
            machine.store.meter.spend(cost::CASE)?;
            // Reservoir sampling, which also shuffles.
            let place = width::saturated(dice.up_to(seen));
            seen += 1;
            if place < count {
                sample.push(self.persisted(case, machine)?);
                let last = sample.len() - 1;
                sample.swap(place, last);
                sample.truncate(count);
            }
            Ok(true)
        };
        if machine
            .within(LISTING_WORK, |machine| {
                self.descend(&mut Vec::new(), machine, &mut take)
            })?
            .is_none()
        {
            let mut drawn = IndexSet::new();
            while drawn.len() < count {
                drawn.extend(machine.with_scratch(|machine| self.draw(&mut dice, machine))?);
            }
            sample = drawn.into_iter().collect();
        } else if sample.len() < count {
            return fault(
                format!("the table has only {}", counted(seen, "row")),
                "ask for fewer with --sample, or widen a domain",
            );
        }
        self.sample = Some(sample);
        Ok(())
    }

    /// `None` if the case misses a premise.
    fn draw(&self, dice: &mut Dice, machine: &mut Machine) -> Fallible<Option<Vec<Word>>> {
        machine.store.meter.spend(cost::SAMPLE)?;
        let mut case = Vec::new();
        while self.conditions.admits(case.len(), machine)? {
            let Some(domain) = self.domains.get(case.len()) else {
                return self.persisted(&case, machine).map(Some);
            };
            let domain = domain.run_finite(machine, &self.statement.variables[case.len()].span)?;
            let value = match (&domain, domain.extent()) {
                (Domain::Numbers(numbers), Extent::UpTo(last)) => numbers.nth(dice.up_to(last)),
                _ => domain.sample(&mut machine.store, dice, TOP_SCALE)?,
            };
            let Some(value) = value else { break };
            machine.set(case.len(), value);
            case.push(value);
        }
        Ok(None)
    }

    fn descend(
        &self,
        row: &mut Vec<Word>,
        machine: &mut Machine,
        take: &mut Take<'_>,
    ) -> Fallible<bool> {
        let slot = row.len();
        if !self
            .conditions
            .admits(slot, machine)
            .map_err(|stop| self.in_row(row, machine, stop))?
        {
            return Ok(true);
        }
        machine.with_scratch(|machine| {
            let Some(domain) = self.domains.get(slot) else {
                return take(machine, row);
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
                .map(|(variable, &word)| {
                    format!(
                        "{} = {}",
                        variable.name,
                        machine.store.show(word, &variable.ty)
                    )
                });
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
        machine.store.meter.check_clock()?;
        let cell = |(&word, ty): (&Word, &Type)| match ty {
            Type::Text => Ok(machine.store.text(word).to_string()),
            _ => machine.store.show_whole(word, ty),
        };
        words.iter().zip(types).map(cell).collect()
    }

    /// Keeps a row, within the memory limit.
    pub fn keep(&mut self, row: Row, machine: &mut Machine) -> Fallible<()> {
        machine
            .store
            .meter
            .claim(row.iter().map(|cell| 48 + cell.capacity()).sum())?;
        machine.store.meter.push(&mut self.rows, row)
    }

    pub fn compute(table: &Table, statement: &Statement, machine: &mut Machine) -> Fallible<Sheet> {
        let mut sheet = Sheet::outline(table, statement);
        sheet.fill(&Tabulator::new(statement, machine), machine)?;
        Ok(sheet)
    }

    pub fn fill(&mut self, tabulator: &Tabulator<'_>, machine: &mut Machine) -> Fallible<()> {
        tabulator.each(machine, &mut |machine, words| {
            self.keep(Sheet::row(&self.types, words, machine)?, machine)
                .map(|()| true)
        })
    }
}
