//! Answers that may mean more than one thing: several moves fit, or they give numbers that are no option.

use super::answers::{Reader, Reading, move_in_words};
use super::choices::state;
use super::leavings::is_alike;
use super::rewording::has_place;
use super::spelling::{Token, numbers_in, plain_words, tidied, tokens};
use crate::base::Fallible;
use crate::base::words::joined;
use crate::eval::Machine;
use crate::typing::Convention;
use crate::value::{P, Position, Shape, Word};

/// One of the options that an answer fits, unless it matters which.
pub fn one_of(
    position: Position,
    options: &[Position],
    convention: Convention,
    machine: &mut Machine,
) -> Fallible<Reading> {
    let first = options[0];
    for &other in options.iter().filter(|&&other| other != first) {
        if machine.outcome(other, convention)? != machine.outcome(first, convention)? {
            let one = move_in_words(position, first, machine)?;
            let another = move_in_words(position, other, machine)?;
            let reason = format!("it fits more than one move: {one}; or {another}");
            return Ok(Reading::Unreadable(reason));
        }
    }
    Ok(Reading::Move(first))
}

/// It shows only the shape of a position, and so gives no move away.
pub fn advice(position: Position, machine: &Machine) -> String {
    let shape = |part: Position| match machine.store.shape(part) {
        Shape::Game(game) => format!("{}(…)", machine.store.signature(game).name),
        Shape::Unordered => "unordered(…)".to_owned(),
        Shape::Sum | Shape::Options => "game([…])".to_owned(),
    };
    format!(
        "it is not clear what move this is: write the name of one move, the position that it leaves in the form {}, or `none`",
        joined(machine.store.parts(position).into_iter().map(shape), " + ")
    )
}

fn either(one: &str, another: &str) -> Option<Reading> {
    Some(Reading::Unreadable(format!(
        "it may mean {one}; or {another}"
    )))
}

const NO_OPTION: &str = "a whole position, which no move leaves";

impl Reader<'_> {
    /// Bare numbers as those in a move's name, such as the bite `(2, 2)`.
    fn by_numbers_of_name(
        &mut self,
        numbers: &[Word],
        is_complete: bool,
        convention: Convention,
    ) -> Fallible<Option<Reading>> {
        let own = state(self.position, self.machine)?.unwrap_or_default();
        let names = self.names()?.to_vec();
        let (mut meant, mut possible) = (Vec::new(), Vec::new());
        for (choice, name) in self.choices.iter().zip(names) {
            let name = plain_words(&tokens(&tidied(&name.unwrap_or_default()), false));
            let its = numbers_in(&name);
            if has_place(&name) {
                // With a number for every heap, it is a position.
                let fits = its == numbers || its.iter().rev().eq(numbers);
                possible.extend((fits && numbers.len() < own.len()).then_some(choice.option));
            } else if its == numbers && is_complete {
                meant.push(choice.option);
            } else if its == numbers {
                possible.push(choice.option);
            }
        }
        if !meant.is_empty() {
            // A lone number may also be what is left of the first of several.
            if numbers.len() == 1 && own.len() > 1 {
                meant.extend(self.options_where(|choice, machine| {
                    let left = state(choice.option, machine)?.unwrap_or_default();
                    Ok(left.starts_with(numbers) && !own.starts_with(numbers))
                })?);
            }
            return one_of(self.position, &meant, convention, self.machine).map(Some);
        }
        for option in possible {
            if self.machine.outcome(option, convention)? == P {
                let named = move_in_words(self.position, option, self.machine)?;
                return Ok(either(&named, NO_OPTION));
            }
        }
        Ok(None)
    }

    /// Bare numbers that are hardly meant as a whole position.
    fn as_other_numbers(
        &mut self,
        numbers: &[Word],
        convention: Convention,
    ) -> Fallible<Option<Reading>> {
        let own = state(self.position, self.machine)?.unwrap_or_default();
        if numbers == [0] && self.machine.outcome(self.position, convention)? == P {
            return Ok(either("that there is no winning move", NO_OPTION));
        }
        if numbers.iter().all(|&each| each <= 0) && numbers.iter().any(|&each| each < 0) {
            return Ok(either("what is taken", NO_OPTION));
        }
        let heaps = own.iter().filter(|&&size| size != 0).count();
        let is_run_together = |number: &Word| *number >= 10 && own.iter().all(|size| size < number);
        Ok(
            if numbers.len() < heaps && numbers.iter().any(is_run_together) {
                either("several numbers with no space between them", NO_OPTION)
            } else if numbers.len() == 1 && heaps > 1 {
                either("a value, or one number of a move", NO_OPTION)
            } else {
                None
            },
        )
    }

    /// What an answer in the form of a position may mean, given that it is no option. `None` if nothing else.
    pub fn other_meaning(
        &mut self,
        text: &str,
        answer: &[Token],
        is_complete: bool,
        convention: Convention,
    ) -> Fallible<Option<Reading>> {
        let Some(written) = self.as_position(answer) else {
            return Ok(None);
        };
        let numbers = numbers_in(&written);
        let is_bare = numbers.len() == written.len();
        if is_bare
            && let Some(reading) = self.by_numbers_of_name(&numbers, is_complete, convention)?
        {
            return Ok(Some(reading));
        }
        if self.position.is_sum() {
            let in_one_part = self.options_where(|choice, machine| {
                Ok(state(choice.after, machine)?.is_some()
                    && is_alike(choice.after, &written, machine)?)
            })?;
            if let Some(&option) = in_one_part.first() {
                let named = move_in_words(self.position, option, self.machine)?;
                return Ok(either(&named, NO_OPTION));
            }
        }
        // Braces mark a set, which may well have one member.
        if is_bare && !text.contains('{') {
            return self.as_other_numbers(&numbers, convention);
        }
        Ok(None)
    }
}
