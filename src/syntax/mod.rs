//! Text to tree. What could be read in two ways is refused here, before it has a meaning.

mod ambiguity;
mod lexer;
mod parser;
mod tree;

pub use parser::{parse_columns, parse_expression, parse_generator, parse_header};
pub use tree::{Binary, ClauseTree, Comparison, Generator, Header, Name, Node, Tree};
