//! One tree of mathematics, made from typed expressions, and set as HTML, LaTeX or the lemma language.
//!
//! An operator is written for the types of its operands. There are parentheses wherever the language has a rule of
//! precedence that mathematics lacks.

mod dollars;
mod loops;
mod sentences;
mod setting;
mod terms;
mod values;

use crate::typing::{Expr, Kind, Program, Statement, Target};

pub use sentences::{quantifier, sentence};
pub use setting::Run;

/// A formula, or a sentence with formulas in it.
#[derive(Clone, PartialEq)]
pub enum Math {
    /// Prose, with its own spaces.
    Words(String),
    /// A number, a constant or the name of a function, set upright.
    Name(String),
    Variable(String),
    /// A string of the language.
    Text(String),
    /// Source text, set as it is.
    Code(String),
    Symbol(&'static str),
    /// An operator or a relation. It has room on both sides, and a line may break after it.
    Infix(Box<Math>),
    /// A line may break after it too.
    Comma,
    Raised(Box<Math>),
    Lowered(Box<Math>),
    Row(Vec<Math>),
    /// An expression in the language, for plain text, and as mathematics.
    Written(String, Box<Math>),
    /// A formula in a user's prose: as it was typed, and as mathematics.
    Quoted(String, Box<Math>),
    Fraction(Box<[Math; 2]>),
    Root(Box<Math>),
}

/// Mathematics and strings in a row. The strings are prose.
macro_rules! row {
    ($($part:expr),* $(,)?) => {
        $crate::render::mathematics::Math::Row(vec![$($crate::render::mathematics::Math::from($part)),*])
    };
}
pub(crate) use row;

impl From<&str> for Math {
    fn from(words: &str) -> Math {
        Math::Words(words.to_owned())
    }
}

impl From<String> for Math {
    fn from(words: String) -> Math {
        Math::Words(words)
    }
}

/// An optional part of a row.
impl From<Option<Math>> for Math {
    fn from(part: Option<Math>) -> Math {
        Math::Row(Vec::from_iter(part))
    }
}

impl Math {
    pub fn number(number: impl std::fmt::Display) -> Math {
        Math::Name(number.to_string())
    }

    pub fn infix(symbol: &'static str) -> Math {
        let is_word = symbol.starts_with(char::is_alphabetic);
        Math::Infix(Box::new(if is_word {
            Math::Name(symbol.to_owned())
        } else {
            Math::Symbol(symbol)
        }))
    }

    pub fn joined(items: impl IntoIterator<Item = Math>, separator: impl Into<Math>) -> Math {
        let separator = separator.into();
        let separated = items.into_iter().flat_map(|item| [separator.clone(), item]);
        Math::Row(separated.skip(1).collect())
    }

    /// `a, b and c`, with this word for `and`.
    pub fn listed(items: impl IntoIterator<Item = Math>, word: &str) -> Math {
        let mut items = Vec::from_iter(items);
        match items.pop() {
            Some(last) if !items.is_empty() => {
                row![Math::joined(items, ", "), format!(" {word} "), last]
            }
            only => only.into(),
        }
    }

    fn between(self, open: &'static str, close: &'static str) -> Math {
        row![Math::Symbol(open), self, Math::Symbol(close)]
    }

    fn in_parentheses(self) -> Math {
        self.between("(", ")")
    }
}

/// The names in which expressions are written.
#[derive(Clone)]
pub struct Notation<'a> {
    program: &'a Program,
    /// Innermost last.
    variables: Vec<Target>,
    /// The names of a lemma's `where`. They are among the variables too.
    abbreviations: Vec<Target>,
}

impl<'a> Notation<'a> {
    /// `variables` name the slots that the expressions read.
    pub fn new(program: &'a Program, variables: &[Target]) -> Notation<'a> {
        Notation {
            program,
            variables: variables.to_vec(),
            abbreviations: Vec::new(),
        }
    }

    /// A statement's variables, and the names of its `where`.
    pub fn of(statement: &'a Statement) -> Notation<'a> {
        // No frame is this large, so no variable has such a slot.
        const FIRST_SLOT: usize = 1 << 24;
        let named = statement.abbreviations.iter().zip(FIRST_SLOT..);
        let target = |((name, call), slot): (&(String, Expr), usize)| {
            Target::new(name, slot, call.ty.clone())
        };
        let abbreviations: Vec<Target> = named.map(target).collect();
        Notation {
            program: &statement.program,
            variables: [statement.targets(), abbreviations.clone()].concat(),
            abbreviations,
        }
    }

    /// The same names, and these too.
    pub fn with(&self, variables: &[Target]) -> Notation<'a> {
        let mut wider = self.clone();
        wider.variables.extend_from_slice(variables);
        wider
    }

    /// An expression that stands alone.
    pub fn formula(&self, expr: &Expr) -> Math {
        let expr = self.abbreviated(expr);
        let written = self.program.print(&expr, &self.variables);
        let open = self.program.inlined(&expr, &|function| function.is_hidden);
        Math::Written(written, Box::new(self.term(&open).math))
    }

    /// An expression among others, where an `if` or a quantifier needs parentheses.
    pub fn part(&self, expr: &Expr) -> Math {
        if terms::is_loose(expr) {
            self.formula(expr).in_parentheses()
        } else {
            self.formula(expr)
        }
    }

    fn abbreviated(&self, expr: &Expr) -> Expr {
        let name_of = |call: &Expr| {
            let Kind::Call(id, _) = call.kind else {
                return None;
            };
            let function = &self.program.functions[id.0];
            let mut names = self.abbreviations.iter();
            let name = names.find(|each| function.is_hidden && each.name == function.name)?;
            Some(Expr::slot(name.slot, call.ty.clone()))
        };
        expr.rewritten(&mut |inner| name_of(&inner).unwrap_or(inner))
    }
}
