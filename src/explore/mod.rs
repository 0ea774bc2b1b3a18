//! Tables, answer keys, graphs, periods and guesses, as data.

mod explain;
mod graph;
mod guess;
mod marking;
mod period;
mod table;

pub use explain::{AnswerKey, NamedMove, Worth, explain};
pub use graph::{GameGraph, game_graph};
pub use guess::guess;
pub use marking::{Marking, MoveVerdict, mark};
pub use period::{FoundPeriod, find_period};
pub use table::{Row, Sheet, Tabulator};

use crate::base::Meter;
use crate::eval::{Environment, Machine};
use crate::typing::Statement;

/// A machine that uses its shortcuts at once, and runs up to the limits on time and memory.
pub fn machine_for(statement: &Statement, environment: &Environment) -> Machine {
    Machine::new(statement, environment, Meter::new(&environment.limits))
}
