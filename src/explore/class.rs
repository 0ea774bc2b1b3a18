//! Marks the answers of a class, and says what each student can learn.

use rustc_hash::FxHashMap;

use super::answers::{Reading, is_placeholder, move_in_words, read_answer, shown};
use super::choices::{Coach, or_out_of_effort};
use super::gradebook::{Gradebook, filled_length};
use super::questions::{Course, Desk, POSITION, Question, Questions, cell, number_of};
use super::spelling::{Token, plain_words, tidied, tokens, without_full_stop};
use crate::base::words::{joined, one_line};
use crate::base::{Diagnostic, Fallible, Limit, Stop, work_for_effort};
use crate::eval::Machine;
use crate::typing::Convention;
use crate::value::{D, N, P, Position, Type, Word};

/// Times a lemma's effort, for one row or one turn. A law is sought only after a search has had its share.
pub const TURN_EFFORT: f64 = 10.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Right,
    Wrong,
    Missing,
    Unreadable,
}

#[derive(Clone)]
pub struct Mark {
    pub verdict: Verdict,
    pub reason: String,
}

/// What the class was asked, as the flags of `mark` give it.
pub struct Assignment<'a> {
    pub answers: &'a str,
    pub position: Option<&'a str>,
    pub value: Option<&'a str>,
    pub convention: Convention,
}

/// A gradebook that is ready to be marked.
pub struct Class<'a> {
    book: &'a Gradebook,
    course: &'a Course,
    questions: Questions,
    answers: usize,
    convention: Convention,
}

impl Assignment<'_> {
    /// All the text in which games are named.
    pub fn expressions(&self, book: &Gradebook) -> String {
        let column = book.find_column(POSITION).ok().flatten();
        let cells = book.rows.iter().filter_map(|row| Some(cell(row, column?)));
        joined(cells.chain(self.position).chain(self.value), " ")
    }
}

impl Verdict {
    pub const ALL: [Verdict; 4] = [
        Verdict::Right,
        Verdict::Wrong,
        Verdict::Missing,
        Verdict::Unreadable,
    ];

    pub fn name(self) -> &'static str {
        ["right", "wrong", "missing", "unreadable"][self as usize]
    }

    fn because(self, reason: impl Into<String>) -> Mark {
        Mark {
            verdict: self,
            reason: reason.into(),
        }
    }
}

fn missing() -> Mark {
    Verdict::Missing.because("no answer was given")
}

/// What the answer should have been.
fn lesson(
    position: Position,
    convention: Convention,
    coach: &mut Coach,
    machine: &mut Machine,
) -> Fallible<String> {
    let here = shown(position, machine);
    Ok(match machine.outcome(position, convention)? {
        P => format!("{here} is a P-position, so there is no winning move"),
        D => {
            format!("{here} is a draw with best play, so the answer is a move that keeps the draw")
        }
        _ => match coach.winning_option(position, convention, machine)? {
            Some(option) => format!(
                "a winning move: {}",
                move_in_words(position, option, machine)?
            ),
            None => format!("{here} is an N-position, so the player to move wins"),
        },
    })
}

fn mark_option(
    position: Position,
    option: Position,
    convention: Convention,
    coach: &mut Coach,
    machine: &mut Machine,
) -> Fallible<Mark> {
    let left = shown(option, machine);
    let fault = match (
        machine.outcome(position, convention)?,
        machine.outcome(option, convention)?,
    ) {
        (_, P) => return Ok(Verdict::Right.because(format!("it leaves {left}, a P-position"))),
        (D, D) => {
            return Ok(Verdict::Right
                .because(format!("it leaves {left} and keeps the draw; no move wins")));
        }
        (_, D) => format!("it leaves {left}, which only draws"),
        _ => match coach.winning_option(option, convention, machine)? {
            Some(reply) => {
                let reply = move_in_words(option, reply, machine)?;
                format!("it leaves {left}, and loses to the reply: {reply}")
            }
            None => format!("it leaves {left}, where the opponent wins"),
        },
    };
    Ok(Verdict::Wrong.because(format!(
        "{fault}; {}",
        lesson(position, convention, coach, machine)?
    )))
}

fn mark_move(
    position: Position,
    answer: &str,
    convention: Convention,
    coach: &mut Coach,
    machine: &mut Machine,
) -> Fallible<Mark> {
    let is_lost = machine.outcome(position, convention)? == P;
    let fault = match read_answer(position, answer, convention, machine)? {
        Reading::Blank => return Ok(missing()),
        Reading::Unreadable(reason) => return Ok(Verdict::Unreadable.because(reason)),
        Reading::Move(option) => return mark_option(position, option, convention, coach, machine),
        Reading::NoWinningMove if is_lost => {
            return Ok(Verdict::Right.because(lesson(position, convention, coach, machine)?));
        }
        Reading::NoWinningMove => "this is no P-position".to_owned(),
        Reading::Illegal(reason) => format!("illegal: {reason}"),
        Reading::NotWinning(reason) => reason,
    };
    Ok(Verdict::Wrong.because(format!(
        "{fault}; {}",
        lesson(position, convention, coach, machine)?
    )))
}

/// `3`, `*3`, or `g(7) = 3`.
fn written_number(text: &str) -> Option<Word> {
    let result = text.rsplit('=').next()?.trim();
    number_of(result.strip_prefix('*').unwrap_or(result))
}

fn written_value(text: &str, ty: &Type) -> Option<Word> {
    if *ty == Type::Number {
        return written_number(text);
    }
    let words = plain_words(&tokens(text, false));
    let spelt = |token: &Token| {
        token
            .word()
            .map_or(joined(token.number(), ""), str::to_owned)
    };
    let words = joined(
        words
            .iter()
            .map(spelt)
            .filter(|word| word != "a" && word != "an"),
        " ",
    );
    match (ty, words.trim_end_matches(" wins").trim_end_matches(" win")) {
        (Type::Outcome, "p" | "previous" | "previous player" | "second player" | "losing") => {
            Some(P)
        }
        (Type::Outcome, "n" | "next" | "next player" | "first player") => Some(N),
        (Type::Outcome, "d" | "draw" | "drawn") => Some(D),
        // `winning` is one of the words that a move's name may do without.
        (Type::Outcome, "") if text.to_lowercase().contains("winning") => Some(N),
        (Type::Truth, "1" | "yes" | "y" | "t") => Some(1),
        (Type::Truth, "0" | "no" | "n" | "f") => Some(0),
        _ => None,
    }
}

fn mark_value(value: Word, ty: &Type, answer: &str, machine: &Machine) -> Mark {
    let (text, expected) = (tidied(answer), machine.store.show(value, ty));
    let is_right = if *ty == Type::Text {
        let plain = |text: &str| without_full_stop(text).trim_matches('"').to_lowercase();
        Some(plain(&text) == plain(machine.store.text(value)))
    } else {
        written_value(&text, ty).map(|written| written == value)
    };
    match (is_right, ty) {
        (Some(true), _) => Verdict::Right.because(format!("the answer is {expected}")),
        _ if is_placeholder(&text) => missing(),
        (Some(false), _) => Verdict::Wrong.because(format!("the answer is {expected}")),
        (None, Type::Outcome) => Verdict::Unreadable.because("write an outcome: P, N or D"),
        (None, Type::Truth) => Verdict::Unreadable.because("write true or false"),
        (None, _) => Verdict::Unreadable.because("write one whole number"),
    }
}

impl<'a> Class<'a> {
    pub fn new(
        book: &'a Gradebook,
        assignment: &Assignment<'_>,
        course: &'a Course,
    ) -> Result<Class<'a>, Vec<Diagnostic>> {
        let answers = book.column(
            assignment.answers,
            "name the column of answers with --answers",
        );
        Ok(Class {
            answers: answers.map_err(|error| vec![error])?,
            questions: Questions::new(book, assignment.position, assignment.value, course)?,
            convention: assignment.convention,
            book,
            course,
        })
    }

    fn mark_row(&self, row: &[String], coach: &mut Coach, desk: &mut Desk) -> Fallible<Mark> {
        let work = work_for_effort(TURN_EFFORT * self.course.effort);
        let answer = cell(row, self.answers);
        match or_out_of_effort(self.questions.ask(row, work, desk)?)? {
            Question::Value(value, ty) => Ok(mark_value(value, &ty, answer, &desk.machine)),
            Question::Move(position) => {
                let mark = |machine: &mut Machine| {
                    mark_move(position, answer, self.convention, coach, machine)
                };
                or_out_of_effort(desk.machine.within(work, mark)?)
            }
        }
    }

    /// A mark for each row that is a student's. Only the end of the run stops it.
    pub fn marks(&self) -> Fallible<Vec<Option<Mark>>> {
        let unanswerable = |stop: Box<Stop>| {
            let message = one_line(&stop.into_diagnostic().message);
            Verdict::Unreadable
                .because(format!("this row's question cannot be answered: {message}"))
        };
        let mut desk = self.questions.desk(self.course);
        // By the question and the answer. A question that is out of reach is so for every answer.
        let mut known: FxHashMap<(Vec<&str>, Option<&str>), Mark> = FxHashMap::default();
        let (mut coach, mut marks) = (Coach::default(), Vec::new());
        for row in &self.book.rows {
            let (question, answer) = (self.questions.key(row), cell(row, self.answers));
            let (whole, key) = ((question.clone(), None), (question, Some(answer)));
            let mark = if !self.book.is_entry(row) {
                None
            } else if filled_length(row) > self.book.headings.len() {
                let reason = "this row has more cells than there are headings: put quotes round a cell that has commas";
                Some(Verdict::Unreadable.because(reason))
            } else if tidied(answer).is_empty() {
                Some(missing())
            } else if let Some(mark) = known.get(&key).or(known.get(&whole)) {
                Some(mark.clone())
            } else {
                let (key, mark) = match self.mark_row(row, &mut coach, &mut desk) {
                    Ok(mark) => (key, mark),
                    Err(stop) if stop.limit().is_some_and(Limit::ends_the_run) => return Err(stop),
                    Err(stop) if stop.limit().is_some() => {
                        // The search may have filled the memory, which the other rows need.
                        desk = self.questions.desk(self.course);
                        (whole, unanswerable(stop))
                    }
                    Err(stop) => (key, unanswerable(stop)),
                };
                known.insert(key, mark.clone());
                Some(mark)
            };
            marks.push(mark);
        }
        Ok(marks)
    }
}
