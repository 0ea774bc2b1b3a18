//! A match, replayed from the user's answers. The computer's moves depend on nothing else.

use serde_json::{Value, json};

use super::project::Project;
use crate::base::{Fallible, fault};
use crate::commands::{Done, convention};
use crate::eval::Machine;
use crate::explore::Match;
use crate::explore::picture::Picture;
use crate::render::scene;
use crate::value::{D, N, Position};

/// With more options, a move is typed.
const MOST_LISTED: usize = 2_000;
const LISTING_WORK: u64 = 20_000_000;

/// Each move so far, with whether it was the user's.
fn line_of_play(
    start: Position,
    game: &Match,
    replies: &[bool],
) -> Vec<(bool, Position, Position)> {
    let turns = game
        .history()
        .iter()
        .map(|&(from, _)| from)
        .chain([game.position]);
    let reached = [start]
        .into_iter()
        .chain(game.history().iter().map(|&(_, option)| option));
    let mut line = Vec::new();
    for (number, (before, after)) in reached.zip(turns).enumerate() {
        line.extend(replies[number].then_some((false, before, after)));
        line.extend(
            game.history()
                .get(number)
                .map(|&(from, option)| (true, from, option)),
        );
    }
    line
}

fn listed_moves(game: &Match, machine: &mut Machine) -> Fallible<Vec<Value>> {
    let options = machine.if_in_reach(LISTING_WORK, |machine| machine.options(game.position))?;
    let options = options
        .filter(|all| all.len() <= MOST_LISTED)
        .unwrap_or_default();
    let names = machine.describe_moves(game.position, &options)?;
    let as_json =
        |(name, option)| json!({"name": name, "position": machine.store.show_position(option)});
    Ok(names.into_iter().zip(options).map(as_json).collect())
}

impl Project {
    pub fn play(
        &self,
        position: &str,
        is_misere: bool,
        computer_starts: bool,
        answers: &[String],
    ) -> Done<Value> {
        let (query, convention) = (self.query(position), convention(is_misere));
        query.on_positions(None, |positions, machine| {
            let start = positions[0];
            let (mut game, _) =
                Match::start(start, convention, !computer_starts, query.effort, machine)?;
            // Whether the computer moved at the start, and after each answer.
            let mut replies = vec![computer_starts && !machine.is_terminal(start)?];
            for answer in answers {
                let lines = game.respond(answer, machine)?;
                let Some(&(_, option)) = game.history().get(replies.len() - 1) else {
                    let refusal = lines.first().map_or("That is no move.", String::as_str);
                    return fault(
                        refusal,
                        "choose one of the moves, or write the position that yours leaves",
                    );
                };
                replies.push(!machine.is_terminal(option)?);
            }

            let line = line_of_play(start, &game, &replies);
            let is_users_turn = line
                .last()
                .map_or(!computer_starts, |&(is_users, ..)| !is_users);
            let outcome = machine.outcome(game.position, convention)?;
            let result = game.is_over.then_some(match outcome {
                D => "drawn",
                _ if (outcome == N) == is_users_turn => "won",
                _ => "lost",
            });
            let mut played = Vec::new();
            for (is_users, from, option) in line {
                played.push(json!({
                    "by": if is_users { "you" } else { "computer" },
                    "name": machine.describe_moves(from, &[option])?.concat(),
                    "position": machine.store.show_position(option),
                }));
            }
            let moves = listed_moves(&game, machine)?;
            let mut picture = Picture::new(game.position, None, machine);
            if !moves.is_empty() {
                picture.tie_to_moves(machine)?;
            }
            let (message, hint) = match game.is_over {
                true => (game.end(is_users_turn, machine)?.join(" "), String::new()),
                false => ("Your move.".to_owned(), game.hint(machine)?),
            };
            Ok(json!({
                "position": machine.store.show_position(game.position),
                "svg": scene::svg(&picture.into_scene(&machine.store)),
                "moves": moves,
                "played": played,
                "result": result,
                "message": message,
                "hint": hint,
            }))
        })
    }
}
