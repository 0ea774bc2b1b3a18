//! A match against the computer: a line of text in, and lines of text out.

use super::answers::{Reading, move_in_words, read_answer, shown};
use super::choices::{choices, only_nim, or_out_of_effort};
use super::class::TURN_EFFORT;
use super::opponent::best_move;
use super::spelling::{tidied, without_full_stop};
use crate::base::words::grouped;
use crate::base::{Fallible, Limit, work_for_effort};
use crate::eval::Machine;
use crate::typing::Convention;
use crate::value::{D, N, P, Position};

const MOST_MOVES_SHOWN: usize = 60;
const LISTING_WORK: u64 = 5_000_000;
const HELP: &str =
    "Type a move, or the position that it leaves. The commands are moves, hint, undo and quit.";

#[derive(Clone)]
pub struct Match {
    convention: Convention,
    work: u64,
    /// Where play stands. Unless the match is over, the user is to move.
    pub position: Position,
    /// The user's moves so far, each from a position to an option.
    history: Vec<(Position, Position)>,
    pub is_over: bool,
}

impl Match {
    /// The match, and its first lines.
    pub fn start(
        position: Position,
        convention: Convention,
        is_user_first: bool,
        effort: f64,
        machine: &mut Machine,
    ) -> Fallible<(Match, Vec<String>)> {
        let mut game = Match {
            convention,
            work: work_for_effort(TURN_EFFORT * effort),
            position,
            history: Vec::new(),
            is_over: false,
        };
        // A position that cannot be solved is refused before the user has thought about it.
        machine.outcome(position, convention)?;
        let rule = match convention {
            Convention::Misere => " The last player to move loses.",
            Convention::Normal if machine.keeps_normal_ending(position) => {
                " The last player to move wins."
            }
            Convention::Normal => "",
        };
        let mut lines = vec![
            format!("We play {}.{rule}", shown(position, machine)),
            HELP.to_owned(),
        ];
        let opening = machine.within(game.work, |machine| game.go_on(is_user_first, machine))?;
        lines.extend(or_out_of_effort(opening)?);
        Ok((game, lines))
    }

    /// What to say to a line that the user has typed. A turn that meets a limit changes nothing.
    pub fn respond(&mut self, line: &str, machine: &mut Machine) -> Fallible<Vec<String>> {
        let mut next = self.clone();
        let turn = machine.within(self.work, |machine| next.turn(line, machine));
        match turn.and_then(or_out_of_effort) {
            Ok(lines) => {
                *self = next;
                Ok(lines)
            }
            Err(stop) if stop.limit().is_some_and(|limit| limit != Limit::Interrupt) => {
                let why = stop.into_diagnostic().message;
                Ok(vec![
                    format!("I cannot work that out: {why}."),
                    self.prompt(machine),
                ])
            }
            Err(stop) => Err(stop),
        }
    }

    fn prompt(&self, machine: &Machine) -> String {
        format!(
            "Your move in {}.",
            machine.store.show_position(self.position)
        )
    }

    fn turn(&mut self, line: &str, machine: &mut Machine) -> Fallible<Vec<String>> {
        match without_full_stop(&tidied(line)).to_lowercase().as_str() {
            "moves" => self.moves(machine),
            "hint" => Ok(vec![self.hint(machine)?]),
            "undo" => Ok(self.undo(machine)),
            "help" => Ok(vec![HELP.to_owned()]),
            "quit" | "exit" => {
                self.is_over = true;
                Ok(self.turning_point(machine)?.into_iter().collect())
            }
            _ => self.answer(line, machine),
        }
    }

    fn answer(&mut self, line: &str, machine: &mut Machine) -> Fallible<Vec<String>> {
        let refusal = match read_answer(self.position, line, self.convention, machine)? {
            Reading::Move(option) => {
                let played = format!("You: {}.", move_in_words(self.position, option, machine)?);
                self.history.push((self.position, option));
                self.position = option;
                return Ok([vec![played], self.go_on(false, machine)?].concat());
            }
            Reading::Blank => return Ok(Vec::new()),
            Reading::NoWinningMove if machine.outcome(self.position, self.convention)? == N => {
                "There is a winning move. Look again, or ask for a hint.".to_owned()
            }
            Reading::NoWinningMove => {
                "True, no move wins. You must still move, or quit.".to_owned()
            }
            Reading::Illegal(reason) => format!("That is illegal: {reason}."),
            Reading::NotWinning(_) => "No legal move was found that fits that.".to_owned(),
            Reading::Unreadable(reason) => format!("Try again: {reason}."),
        };
        Ok(vec![refusal, self.prompt(machine)])
    }

    /// Plays on until the user is to move, or the play has ended.
    fn go_on(&mut self, is_users_turn: bool, machine: &mut Machine) -> Fallible<Vec<String>> {
        if machine.is_terminal(self.position)? {
            return self.end(is_users_turn, machine);
        } else if is_users_turn {
            return Ok(vec![self.prompt(machine)]);
        }
        let option = best_move(self.position, self.convention, machine)?;
        let played = format!(
            "Computer: {}.",
            move_in_words(self.position, option, machine)?
        );
        self.position = option;
        Ok([vec![played], self.go_on(true, machine)?].concat())
    }

    fn end(&mut self, is_users_turn: bool, machine: &mut Machine) -> Fallible<Vec<String>> {
        self.is_over = true;
        let outcome = machine.outcome(self.position, self.convention)?;
        if outcome != D && (outcome == N) == is_users_turn {
            return Ok(vec!["You win.".to_owned()]);
        }
        let mistake = self.turning_point(machine)?;
        if outcome == D {
            return Ok(["The game is a draw.".to_owned()]
                .into_iter()
                .chain(mistake)
                .collect());
        }
        let no_mistake = "You made no mistake: the game was lost from the start.";
        Ok(vec![
            "The computer wins.".to_owned(),
            mistake.unwrap_or(no_mistake.to_owned()),
        ])
    }

    /// The user's last move that made the result worse, and what would not have.
    fn turning_point(&self, machine: &mut Machine) -> Fallible<Option<String>> {
        for (earlier, &(from, option)) in self.history.iter().enumerate().rev() {
            let outcomes = (
                machine.outcome(from, self.convention)?,
                machine.outcome(option, self.convention)?,
            );
            let (loss, better) = match outcomes {
                (N, N) => ("game", "winning"),
                (N, D) => ("win", "winning"),
                (D, N) => ("game", "drawing"),
                _ => continue,
            };
            let best = best_move(from, self.convention, machine)?;
            return Ok(Some(format!(
                "The {loss} was lost at your move {}, in {}. A {better} move there: {}.",
                earlier + 1,
                shown(from, machine),
                move_in_words(from, best, machine)?
            )));
        }
        Ok(None)
    }

    fn hint(&self, machine: &mut Machine) -> Fallible<String> {
        let lead = match machine.outcome(self.position, self.convention)? {
            P => "There is no winning move. To hold out",
            D => "No move wins. To keep the draw",
            _ => "A winning move",
        };
        let best = best_move(self.position, self.convention, machine)?;
        Ok(format!(
            "{lead}: {}.",
            move_in_words(self.position, best, machine)?
        ))
    }

    fn undo(&mut self, machine: &Machine) -> Vec<String> {
        let Some((from, _)) = self.history.pop() else {
            return vec!["There is no move of yours to take back.".to_owned()];
        };
        (self.position, self.is_over) = (from, false);
        vec![
            "Your last move is taken back.".to_owned(),
            self.prompt(machine),
        ]
    }

    fn moves(&self, machine: &mut Machine) -> Fallible<Vec<String>> {
        let position = self.position;
        let is_large = only_nim(position, machine).is_some() && machine.is_vast(position);
        let work = if is_large { 0 } else { LISTING_WORK };
        let listed = machine.if_in_reach(work, |machine| machine.options(position))?;
        let rest = match &listed {
            Some(all) if all.len() <= MOST_MOVES_SHOWN => None,
            Some(all) => Some(grouped((all.len() - MOST_MOVES_SHOWN) as u64)),
            None => Some("many".to_owned()),
        };
        let options = match listed {
            Some(all) => all,
            None => Vec::from_iter(
                choices(position, &[1, 2], machine)?
                    .list
                    .iter()
                    .map(|choice| choice.option),
            ),
        };
        let mut lines = Vec::new();
        for &option in options.iter().take(MOST_MOVES_SHOWN) {
            lines.push(format!("  {}", move_in_words(position, option, machine)?));
        }
        lines.extend(rest.map(|count| format!("  … and {count} more")));
        Ok(lines)
    }
}
