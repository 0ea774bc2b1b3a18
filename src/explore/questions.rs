//! What each row of a class was asked. All the rows are typed as one program, so that one machine serves them.

use std::sync::Arc;

use indexmap::IndexSet;

use super::gradebook::Gradebook;
use super::lemma_laws::with_lemmas;
use super::machine_with_laws;
use super::spelling::{Token, numbers_in, tidied, tokens};
use crate::base::{Diagnostic, Fallible, Source, fault};
use crate::eval::{Code, Environment, Machine};
use crate::file::{Basis, Binding, Module, Scope, UsedLemma};
use crate::syntax::{Name, Node, Tree, parse_expression};
use crate::typing::{Request, Statement, type_statement};
use crate::value::{Position, Type, Word};

/// The default column of positions, and the name by which `--value` reads the row's position.
pub const POSITION: &str = "position";

/// The games that may be named, and how hard to work on them.
pub struct Course {
    pub module: Arc<Module>,
    pub lemmas: Vec<Arc<UsedLemma>>,
    pub basis: Basis,
    pub environment: Environment,
    pub effort: f64,
}

/// What most cells of a column hold.
#[derive(Clone, Copy)]
enum Holds {
    Number,
    Numbers,
    Text,
}

/// A column that an expression names.
struct Input {
    name: Name,
    column: usize,
    holds: Holds,
}

/// Where a row's position comes from.
enum Positions {
    Unused,
    Expression,
    /// The column, its different cells, and for each its place among the statement's expressions, or its error.
    Column(usize, IndexSet<String>, Vec<Result<usize, String>>),
}

pub struct Questions {
    inputs: Vec<Input>,
    positions: Positions,
    has_value: bool,
    /// Its expressions are the positions, and last the value.
    statement: Statement,
}

/// A machine, with the expressions that have been compiled for it.
pub struct Desk {
    pub machine: Machine,
    compiled: Vec<Option<Code>>,
}

pub enum Question {
    Move(Position),
    Value(Word, Type),
}

pub fn cell(row: &[String], column: usize) -> &str {
    row.get(column).map_or("", |cell| cell.trim())
}

fn parsed(source: &str, text: &str) -> Result<Tree, Vec<Diagnostic>> {
    parse_expression(&Source::new(source, text.to_owned())).map_err(|error| vec![error])
}

fn add_names(tree: &Tree, names: &mut Vec<Name>) {
    if let Node::Name(text) = &tree.node
        && names.iter().all(|name| name.text != *text)
    {
        names.push(Name {
            text: text.clone(),
            span: tree.span.clone(),
        });
    }
    for child in tree.node.children() {
        add_names(child, names);
    }
}

fn numbers_of(cell: &str) -> Option<Vec<Word>> {
    let written = tokens(&tidied(cell), false);
    let numbers = numbers_in(&written);
    (numbers.len() == written.len() && !cell.is_empty()).then_some(numbers)
}

/// `1,200` is one number, but `1.200` reads two ways.
pub fn number_of(cell: &str) -> Option<Word> {
    let text = tidied(cell);
    let whole = text
        .strip_suffix(",0")
        .or(text.strip_suffix(",00"))
        .unwrap_or(&text);
    match (&tokens(whole, false)[..], &tokens(whole, true)[..]) {
        ([Token::Number(plain)], [Token::Number(grouped)]) => (plain == grouped).then_some(*plain),
        (_, [Token::Number(grouped)]) => Some(*grouped),
        _ => None,
    }
}

impl Holds {
    fn of(book: &Gradebook, column: usize) -> Holds {
        let cells = book.rows.iter().map(|row| cell(row, column));
        let cells = Vec::from_iter(cells.filter(|cell| !cell.is_empty()));
        let count = |fits: fn(&str) -> bool| cells.iter().filter(|cell| fits(cell)).count();
        // `1.23E+14` is meant as a number, though a spreadsheet has rounded it.
        let numbers = count(|cell| number_of(cell).is_some() || cell.parse::<f64>().is_ok());
        let lists = count(|cell| numbers_of(cell).is_some());
        if numbers * 2 >= cells.len() {
            Holds::Number
        } else if lists * 2 >= cells.len() {
            Holds::Numbers
        } else {
            Holds::Text
        }
    }

    /// It only gives the variable its type.
    fn domain(self) -> &'static str {
        match self {
            Holds::Number => "0..",
            Holds::Numbers => "lists(0..)",
            Holds::Text => "[\"\"]",
        }
    }
}

impl Input {
    fn value(&self, row: &[String], machine: &mut Machine) -> Fallible<Word> {
        let text = cell(row, self.column);
        let (value, wanted) = match self.holds {
            Holds::Number => (number_of(text), "a whole number"),
            Holds::Numbers => {
                let list = numbers_of(text).map(|numbers| machine.store.list(numbers));
                (list.transpose()?, "a list of numbers")
            }
            Holds::Text => return machine.store.intern_text(&tidied(text)),
        };
        let message = || {
            format!(
                "column `{}` has `{text}`, not {wanted} in plain digits",
                self.name.text
            )
        };
        value.map_or_else(|| fault(message(), "correct that cell"), Ok)
    }
}

impl Course {
    fn typed(
        &self,
        scope: &Scope,
        trees: &[Tree],
        has_laws: bool,
    ) -> Result<Statement, Vec<Diagnostic>> {
        let columns = Vec::from_iter(trees.iter().map(|tree| (String::new(), tree.clone())));
        let request = Request {
            scope,
            lemma: None,
            columns: &columns,
        };
        let library = &self.environment.library;
        let statement = type_statement(request, &self.module, library)?;
        if has_laws && self.basis == Basis::Theorems {
            return Ok(with_lemmas(
                statement,
                request,
                &self.lemmas,
                &self.module,
                library,
            ));
        }
        Ok(statement)
    }

    /// A cell as a position, in small letters if it is none as it stands.
    fn position_in(&self, cell: &str) -> Result<Tree, String> {
        let text = tidied(cell);
        let text = text
            .strip_prefix('"')
            .and_then(|inner| inner.strip_suffix('"'))
            .unwrap_or(&text);
        let attempt = |text: &str| -> Result<Tree, Vec<Diagnostic>> {
            let tree = parsed(POSITION, text)?;
            let statement = self.typed(&Scope::default(), std::slice::from_ref(&tree), false)?;
            expect_position(&statement, 0)?;
            Ok(tree)
        };
        if text.is_empty() {
            return Err("its cell is empty".to_owned());
        }
        let (name, arguments) = text.split_at(text.find('(').unwrap_or(0));
        attempt(text)
            .or_else(|errors| attempt(&(name.to_lowercase() + arguments)).map_err(|_| errors))
            .or_else(|errors| attempt(&text.to_lowercase()).map_err(|_| errors))
            .map_err(|mut errors| errors.remove(0).message)
    }
}

fn expect_position(statement: &Statement, place: usize) -> Result<(), Vec<Diagnostic>> {
    let expr = &statement.columns[place];
    if matches!(expr.ty, Type::Position | Type::Never) {
        return Ok(());
    }
    let error = Diagnostic::at(
        &expr.span,
        format!("expected a position, found {}", expr.ty),
    );
    Err(vec![error.help("write a position such as `nim(a, b, c)`")])
}

fn inputs_named(names: Vec<Name>, book: &Gradebook) -> Result<Vec<Input>, Diagnostic> {
    let mut inputs = Vec::new();
    for name in names {
        // An outcome is not the column `n`.
        let is_outcome = ["N", "P", "D"].contains(&name.text.as_str());
        let is_meant = |column: &usize| !is_outcome || book.headings[*column].trim() == name.text;
        if let Some(column) = book.find_column(&name.text)?.filter(is_meant) {
            let holds = Holds::of(book, column);
            inputs.push(Input {
                name,
                column,
                holds,
            });
        }
    }
    Ok(inputs)
}

impl Questions {
    pub fn new(
        book: &Gradebook,
        position: Option<&str>,
        value: Option<&str>,
        course: &Course,
    ) -> Result<Questions, Vec<Diagnostic>> {
        let position = position
            .map(|text| parsed("--position", text))
            .transpose()?;
        let value = value.map(|text| parsed("--value", text)).transpose()?;
        let mut names = Vec::new();
        for tree in position.iter().chain(&value) {
            add_names(tree, &mut names);
        }
        let own_name = names
            .iter()
            .position(|name| name.text.eq_ignore_ascii_case(POSITION));
        let own_name = own_name.map(|place| names.remove(place));
        // `--position question` names the column that holds whole positions.
        let (heading, position) = match position.as_ref().map(|tree| &tree.node) {
            Some(Node::Name(name)) if book.find_column(name).is_ok_and(|found| found.is_some()) => {
                names.retain(|each| each.text != *name);
                (name.clone(), None)
            }
            _ => (POSITION.to_owned(), position),
        };
        let inputs = inputs_named(names, book).map_err(|error| vec![error])?;
        let mut scope = Scope {
            basis: course.basis,
            ..Scope::default()
        };
        let variables = inputs
            .iter()
            .map(|input| (&input.name, input.holds.domain()));
        for (name, domain) in variables.chain(own_name.iter().map(|name| (name, "games()"))) {
            scope.variables.push(Binding {
                name: name.clone(),
                value: parsed(&name.text, domain)?,
            });
        }

        let mut trees = Vec::from_iter(position);
        let positions = if !trees.is_empty() {
            Positions::Expression
        } else if value.is_some() && own_name.is_none() {
            Positions::Unused
        } else {
            let help = "give the position with --position, as in `nim(a, b, c)`";
            let column = book.column(&heading, help).map_err(|error| vec![error])?;
            let cells =
                IndexSet::from_iter(book.rows.iter().map(|row| cell(row, column).to_owned()));
            let mut add = |tree: Tree| {
                trees.push(tree);
                trees.len() - 1
            };
            let places = cells
                .iter()
                .map(|cell| course.position_in(cell).map(&mut add))
                .collect();
            Positions::Column(column, cells, places)
        };
        let has_value = value.is_some();
        trees.extend(value);
        let statement = course.typed(&scope, &trees, true)?;
        if matches!(positions, Positions::Expression) {
            expect_position(&statement, 0)?;
        }
        if let Some(expr) = statement.columns.last().filter(|_| has_value)
            && !matches!(
                expr.ty,
                Type::Number | Type::Outcome | Type::Truth | Type::Text
            )
        {
            let message = format!("expected a number or an outcome, found {}", expr.ty);
            let help = "write a value such as `grundy(kayles(n))`, or mark moves with --position";
            return Err(vec![Diagnostic::at(&expr.span, message).help(help)]);
        }
        Ok(Questions {
            inputs,
            positions,
            has_value,
            statement,
        })
    }

    pub fn desk(&self, course: &Course) -> Desk {
        Desk {
            machine: machine_with_laws(&self.statement, &course.environment, course.effort),
            compiled: self.statement.columns.iter().map(|_| None).collect(),
        }
    }

    /// The cells that decide a row's question.
    pub fn key<'a>(&self, row: &'a [String]) -> Vec<&'a str> {
        let mut columns = Vec::from_iter(self.inputs.iter().map(|input| input.column));
        if let Positions::Column(column, ..) = self.positions {
            columns.push(column);
        }
        columns
            .into_iter()
            .map(|column| cell(row, column))
            .collect()
    }

    fn run(
        &self,
        place: usize,
        compiled: &mut [Option<Code>],
        machine: &mut Machine,
    ) -> Fallible<Word> {
        let code =
            compiled[place].get_or_insert_with(|| machine.compile(&self.statement.columns[place]));
        code.run(machine)
    }

    /// Runs within `work`.
    pub fn ask(&self, row: &[String], work: u64, desk: &mut Desk) -> Fallible<Option<Question>> {
        let Desk { machine, compiled } = desk;
        machine.within(work, |machine| {
            for (slot, input) in self.inputs.iter().enumerate() {
                let value = input.value(row, machine)?;
                machine.set(slot, value);
            }
            let position = match &self.positions {
                Positions::Unused => 0,
                Positions::Expression => self.run(0, compiled, machine)?,
                Positions::Column(column, cells, places) => {
                    let at = cells.get_index_of(cell(row, *column));
                    match &places[at.expect("every row's cell is listed")] {
                        Ok(place) => self.run(*place, compiled, machine)?,
                        Err(error) => return fault(error, "correct that cell"),
                    }
                }
            };
            if !self.has_value {
                return Ok(Question::Move(Position(position)));
            } else if self.statement.variables.len() > self.inputs.len() {
                machine.set(self.inputs.len(), position);
            }
            let last = self.statement.columns.len() - 1;
            let ty = self.statement.columns[last].ty.clone();
            Ok(Question::Value(self.run(last, compiled, machine)?, ty))
        })
    }
}
