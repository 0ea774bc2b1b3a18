//! Text to tree. What could be read in two ways is refused here, before it has a meaning.

mod ambiguity;
mod lexer;
mod parser;
mod strings;
mod tree;

pub use lexer::{string_places, with_sturdy_strings};
pub use parser::{parse_columns, parse_expression, parse_generator, parse_header};
pub use strings::closing_quote;
pub use tree::{Binary, ClauseTree, Comparison, Generator, Header, Name, Node, Tree};
