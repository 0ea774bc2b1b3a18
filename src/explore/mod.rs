//! Tables, answer keys, graphs, periods and guesses, as data.

mod answers;
mod choices;
mod class;
mod doubts;
mod explain;
mod gradebook;
mod graph;
mod guess;
mod hackenbush;
mod leavings;
mod lemma_laws;
mod marking;
mod nim_faults;
mod opponent;
mod period;
pub mod picture;
mod play;
mod questions;
mod rewording;
mod spelling;
mod steps;
mod table;
mod vast_moves;
mod working;

pub use class::{Assignment, Class, Mark, Verdict};
pub use explain::{AnswerKey, NamedMove, Worth, explain};
pub use gradebook::Gradebook;
pub use graph::{GameGraph, game_graph};
pub use guess::guess;
pub use hackenbush::Joint;
pub use lemma_laws::with_lemmas;
pub use marking::{Marking, MoveVerdict, mark, mark_written};
pub use period::{FoundPeriod, find_period};
pub use play::Match;
pub use questions::Course;
pub use steps::Step;
pub use table::{Row, Sheet, Tabulator};
pub use working::{AppliedLaw, Authority, Balance, Change, HeapTable, Method, Sought, Worked};

use std::rc::Rc;

use self::lemma_laws::LemmaLaws;
use crate::base::{Meter, work_for_effort};
use crate::eval::{Environment, Machine};
use crate::typing::Statement;

/// A machine that uses its shortcuts at once, and runs up to the limits on time and memory.
pub fn machine_for(statement: &Statement, environment: &Environment) -> Machine {
    Machine::new(statement, environment, Meter::new(&environment.limits))
}

/// The same, but it answers large positions by the laws of the lemmas that `with_lemmas` has typed with the statement.
pub fn machine_with_laws(statement: &Statement, environment: &Environment, effort: f64) -> Machine {
    let mut machine = machine_for(statement, environment);
    if !statement.used_lemmas.is_empty() {
        let laws = LemmaLaws::new(statement, environment, work_for_effort(effort));
        machine.use_laws_of(Rc::new(laws));
    }
    machine
}
