//! Finds the move that a written answer means. The answer is only compared with legal moves, and never computed.

use super::choices::{Choice, choices, only_nim, state, winning_options};
use super::doubts::{advice, one_of};
use super::explain::{NamedMove, named};
use super::leavings::{
    bare_text, changes, count_heaps_across, game_names, has_arrows, is_alike, is_exactly,
    is_lowering, may_be_state, squeezed, text_forms, text_readings, without,
};
use super::nim_faults::{fault_in_nim_heaps, fault_in_nim_move};
use super::rewording::{
    as_arrows, as_lowering, halves, is_short_for, reworded, with_parts_for_game,
};
use super::spelling::{
    Phrase, Token, is_among, numbers_in, plain_words, says_none, tidied, tokens,
};
use crate::base::Fallible;
use crate::base::words::{joined, shortened};
use crate::eval::Machine;
use crate::typing::Convention;
use crate::value::{P, Position, Shape, Word};

const LONGEST_ANSWER: usize = 10_000;
/// A longer position is cut short in a reason.
const LONGEST_POSITION: usize = 200;
/// With no more moves than these, the reason against an illegal one lists them.
const MOST_MOVES_LISTED: usize = 6;
const BESIDE_A_POSITION: &str = "the my and is answer position winning heaps piles nim unordered";
const MOST_CUTS: usize = 4;
const LARGEST_BOARD: Word = 1_000;

/// Each string is a reason, which a student can read.
pub enum Reading {
    Blank,
    NoWinningMove,
    Move(Position),
    Illegal(String),
    /// No winning move fits it, and the other moves are too many to try.
    NotWinning(String),
    Unreadable(String),
}

/// A position, and the moves that one answer may mean there.
pub(super) struct Reader<'a> {
    pub position: Position,
    pub choices: Vec<Choice>,
    /// The names of the choices, once they are needed.
    names: Option<Vec<Option<String>>>,
    pub machine: &'a mut Machine,
}

pub fn shown(position: Position, machine: &Machine) -> String {
    shortened(&machine.store.show_position(position), LONGEST_POSITION)
}

/// `take 2 from heap 1, which leaves nim(1, 4, 5)`.
pub fn move_in_words(from: Position, option: Position, machine: &mut Machine) -> Fallible<String> {
    let NamedMove { name, option } = named(from, &[option], machine)?.remove(0);
    if name.strip_prefix("move to ") == Some(&option) {
        return Ok(name);
    }
    let option = shortened(&option, LONGEST_POSITION);
    Ok(format!("{name}, which leaves {option}"))
}

/// `chomp(2, 3)` is a rectangle, and with any other count of numbers it can only mean rows.
fn with_chomp_rows(written: Vec<Token>) -> Vec<Token> {
    let rows = match &written[..] {
        [
            Token::Call(name),
            Token::Number(rows @ 1..=LARGEST_BOARD),
            columns,
        ] if name == "chomp" => (0..*rows).map(|_| columns.clone()).collect(),
        [Token::Call(name), rows @ ..] if name == "chomp" => rows.to_vec(),
        _ => return written,
    };
    [vec![Token::Call("chomp_rows".to_owned())], rows].concat()
}

impl Reader<'_> {
    pub fn names(&mut self) -> Fallible<&[Option<String>]> {
        if self.names.is_none() {
            let options = Vec::from_iter(self.choices.iter().map(|choice| choice.option));
            // In a sum, even a move with no name is told by its part.
            self.names = Some(if self.position.is_sum() {
                let names = self.machine.describe_moves(self.position, &options)?;
                names.into_iter().map(Some).collect()
            } else {
                self.machine.move_names(self.position, &options)?
            });
        }
        Ok(self.names.as_deref().unwrap_or_default())
    }

    pub fn options_where(
        &mut self,
        mut fits: impl FnMut(Choice, &mut Machine) -> Fallible<bool>,
    ) -> Fallible<Vec<Position>> {
        let mut found = Vec::new();
        for &choice in &self.choices {
            if fits(choice, self.machine)? {
                found.push(choice.option);
            }
        }
        Ok(found)
    }

    fn is_game(&self, name: &str) -> bool {
        let options = self.choices.iter().map(|choice| choice.after);
        let mut all = [self.position].into_iter().chain(options);
        all.any(|each| game_names(each, self.machine).iter().any(|own| own == name))
    }

    /// The answer as games and numbers, if it has nothing else.
    pub fn as_position(&self, answer: &[Token]) -> Option<Vec<Token>> {
        let mut answer = answer.to_vec();
        if !self.is_game("chomp") {
            answer = with_chomp_rows(answer);
        }
        // Without `winning`, `move 2` may be a move's name.
        let is_announced = answer.iter().any(|token| token.word() == Some("winning"));
        let is_filler =
            |word: &str| is_among(word, BESIDE_A_POSITION) || is_announced && word == "move";
        let mut written = Vec::new();
        for token in answer {
            match &token {
                Token::Number(_) => written.push(token),
                Token::Call(name) if self.is_game(name) => written.push(token),
                Token::Plain(code) if code.contains('.') && code.len() > 1 => {
                    written.last().filter(|last| last.word() == Some("octal"))?;
                    written.push(token)
                }
                Token::Call(name) if name == "nim" => return None,
                Token::Plain(word) | Token::Call(word) if is_filler(word) => {}
                Token::Plain(_) | Token::Call(_) => return None,
            }
        }
        let has_games = written.iter().any(|token| token.word().is_some());
        let starts_well = written.first()?.word().is_some() || !has_games;
        starts_well.then_some(written)
    }

    /// For positions that hold strings, and for the empty set.
    fn by_text(&mut self, answer: &str) -> Fallible<Vec<Position>> {
        let names = self.names()?.to_vec();
        let mut spellings: Vec<(Position, [String; 3])> = Vec::new();
        for (choice, name) in self.choices.iter().zip(names) {
            let whole = self.machine.store.show_position(choice.option);
            let bare = bare_text(choice.option, self.machine);
            let here = bare_text(self.position, self.machine);
            let told = [
                "move to ",
                "to ",
                "->",
                &format!("{here}->"),
                &format!("{here} to "),
            ]
            .map(|lead| format!("{lead}{bare}"));
            let all = [format!("move to {whole}"), whole, bare]
                .into_iter()
                .chain(told)
                .chain(name);
            spellings.extend(all.map(|text| (choice.option, text_forms(&text))));
        }
        let answer = answer.replace('→', "->");
        for reading in text_readings(&answer)
            .into_iter()
            .filter(|text| !text.is_empty())
        {
            for (strictness, form) in text_forms(reading).iter().enumerate() {
                let fitting = spellings.iter().filter(|each| each.1[strictness] == *form);
                let found = Vec::from_iter(fitting.map(|each| each.0));
                if !found.is_empty() {
                    return Ok(found);
                }
            }
        }
        Ok(Vec::new())
    }

    fn by_position(&mut self, answer: &[Token]) -> Fallible<Vec<Position>> {
        let Some(written) = self.as_position(answer) else {
            return Ok(Vec::new());
        };
        let numbers = numbers_in(&written);
        let mut likely = self.options_where(|choice, machine| {
            let is_written = |own: &Word| *own == 0 || numbers.contains(own);
            Ok(state(choice.after, machine)?.is_some_and(|own| own.iter().all(is_written)))
        })?;
        likely.dedup();
        for fits in [is_exactly, is_alike] {
            let mut found = Vec::new();
            for &option in &likely {
                if fits(option, &written, self.machine)? {
                    found.push(option);
                }
            }
            if !found.is_empty() {
                return Ok(found);
            }
        }
        Ok(Vec::new())
    }

    fn by_name(&mut self, answer: &[Token]) -> Fallible<Vec<Position>> {
        let digits = Vec::from_iter(numbers_in(answer).iter().map(Word::to_string));
        // A name may spell a small number as a word.
        let may_fit = |name: &str| {
            digits
                .iter()
                .all(|each| each.len() == 1 || name.contains(each.as_str()))
        };
        let spelt = |name: &Option<String>| {
            let name = name.as_deref().filter(|name| may_fit(name))?;
            Some(tokens(&tidied(name), false))
        };
        let names = Vec::from_iter(self.names()?.iter().map(spelt));
        let words = plain_words(answer);
        let mut plain_names = Vec::new();
        for (choice, name) in self.choices.iter().zip(&names) {
            let mut name = name.as_deref().map(plain_words);
            if let Some(name) = &mut name
                && !words.contains(&Token::plain("part"))
            {
                count_heaps_across(name, self.position, choice.part, self.machine)?;
            }
            plain_names.push(name);
        }
        let among = |names: &[Option<Vec<Token>>], fits: &dyn Fn(&[Token]) -> bool| {
            let pairs = self.choices.iter().zip(names);
            let fitting = pairs.filter(|(_, name)| name.as_deref().is_some_and(fits));
            Vec::from_iter(fitting.map(|(choice, _)| choice.option))
        };
        let mut found = among(&names, &|name| name == answer);
        let has_words = answer.iter().any(|token| token.word().is_some());
        if found.is_empty() && has_words && !words.is_empty() {
            found = among(&plain_names, &|name| name == words);
        }
        if found.is_empty() && has_words {
            let phrase = Phrase::of(&words);
            found = among(&plain_names, &|name| phrase.fits(&Phrase::of(name)));
        }
        if found.is_empty() {
            found = among(&plain_names, &|name| is_short_for(&words, name));
        }
        Ok(found)
    }

    fn by_lowering(&mut self, answer: &[Token]) -> Fallible<Vec<Position>> {
        let (phrase, position) = (as_lowering(answer), self.position);
        if let Some(arrows) = as_arrows(answer) {
            return self
                .options_where(|choice, machine| has_arrows(position, choice, &arrows, machine));
        }
        if !is_lowering(&phrase) {
            return Ok(Vec::new());
        }
        let heaps = state(position, self.machine)?.unwrap_or_default().len();
        // What a move takes is for its name to say, if it does more than lower one heap.
        let may_do_more = phrase.after("to").is_some();
        let mut found = Vec::new();
        for is_sole in [true, false] {
            if found.is_empty() && (is_sole || may_do_more) {
                found = self.options_where(|choice, machine| {
                    let mut all = changes(position, choice, machine)?.into_iter();
                    Ok(all.any(|each| each.is_sole == is_sole && each.fits(&phrase, heaps)))
                })?;
            }
        }
        Ok(found)
    }

    fn by_one_part(&mut self, answer: &[Token]) -> Fallible<Vec<Position>> {
        let mut found = self.by_position(answer)?;
        if found.is_empty() {
            found = self.by_name(answer)?;
        }
        if found.is_empty() {
            found = self.by_lowering(answer)?;
        }
        Ok(found)
    }

    /// `(3, 4, 5) -> (1, 4, 5)`, `move to 14`, or a move and then what it leaves.
    fn by_two_parts(&mut self, answer: &[Token]) -> Fallible<Vec<Position>> {
        // With no arrow, the position may stand anywhere after the move's last word.
        let last_word = answer
            .iter()
            .rposition(|token| matches!(token, Token::Plain(_)));
        let cuts = last_word
            .into_iter()
            .flat_map(|last| last + 1..answer.len());
        let cuts = cuts.take(MOST_CUTS).map(|cut| answer.split_at(cut));
        let arrow = halves(answer);
        for (before, after) in arrow.into_iter().chain(cuts) {
            let mut found = self.by_position(after)?;
            let is_whole = arrow == Some((before, after)) && self.is_start(before)?;
            if !found.is_empty() && !is_whole {
                let moves = self.by_one_part(before)?;
                found.retain(|option| moves.contains(option));
            }
            if !found.is_empty() {
                return Ok(found);
            }
        }
        Ok(Vec::new())
    }

    /// Whether the words before an arrow say nothing, or only where play stands.
    fn is_start(&mut self, before: &[Token]) -> Fallible<bool> {
        match self.as_position(before) {
            Some(written) => is_alike(self.position, &written, self.machine),
            None => Ok(plain_words(before)
                .iter()
                .all(|each| each.word() == Some("which"))),
        }
    }

    fn fitting(&mut self, answer: &[Token]) -> Fallible<Vec<Position>> {
        let mut found = self.by_one_part(answer)?;
        if found.is_empty() {
            found = self.by_two_parts(answer)?;
        }
        Ok(found)
    }

    /// The readings, with a summand that is called by its game told by its place.
    fn with_parts(&mut self, readings: Vec<Vec<Token>>) -> Fallible<Vec<Vec<Token>>> {
        if !self.position.is_sum() || only_nim(self.position, self.machine).is_some() {
            return Ok(readings);
        }
        let mut games = Vec::new();
        for part in self.machine.store.parts(self.position) {
            let mut game = game_names(part, self.machine).pop();
            // A game may be called after its move, as `flip` is.
            if let Some(word) = game.as_deref().map(Token::plain) {
                let has_word = |name: &String| tokens(name, false).contains(&word);
                let is_said = readings.iter().any(|reading| reading.contains(&word));
                if !is_said || self.names()?.iter().flatten().any(has_word) {
                    game = None;
                }
            }
            games.push(game);
        }
        let each = readings.iter();
        Ok(each
            .flat_map(|reading| with_parts_for_game(reading, &games))
            .collect())
    }

    /// The position that an answer gives, if it has the form of one of this game.
    fn position_given(&mut self, answer: &[Token]) -> Fallible<Option<Vec<Token>>> {
        let given = match halves(answer) {
            Some((before, after)) if self.is_start(before)? => after,
            _ => answer,
        };
        let Some(written) = self.as_position(given) else {
            return Ok(None);
        };
        let is_named = written[0].word().is_some();
        let is_whole =
            is_named || may_be_state(self.position, &numbers_in(&written), self.machine)?;
        Ok(is_whole.then_some(written))
    }

    /// Why an answer that fits no move is illegal. `None` if it is not clear what it means.
    fn fault_in(&mut self, text: &str, answer: &[Token]) -> Fallible<Option<String>> {
        let (here, heaps) = (
            shown(self.position, self.machine),
            only_nim(self.position, self.machine),
        );
        let leads_nowhere = format!("no move leads there from {here}");
        let has_state = state(self.position, self.machine)?.is_some();
        if has_state && let Some(written) = self.position_given(answer)? {
            return Ok(Some(if is_alike(self.position, &written, self.machine)? {
                format!("it leaves {here} as it is")
            } else {
                let fault = heaps.map(|heaps| fault_in_nim_heaps(&heaps, &numbers_in(&written)));
                fault.unwrap_or(leads_nowhere)
            }));
        }
        if let Some(arrows) = as_arrows(answer) {
            let own = state(self.position, self.machine)?.unwrap_or_default();
            let olds = Vec::from_iter(arrows.iter().map(|arrow| arrow.0));
            return Ok(without(&olds, &own).is_empty().then_some(leads_nowhere));
        }
        // A legal move, and a position that it does not leave, are two answers.
        if let Some((before, _)) = halves(answer)
            && before.iter().any(|token| matches!(token, Token::Plain(_)))
            && !self.by_one_part(before)?.is_empty()
        {
            return Ok(None);
        }
        let phrase = Phrase::of(&plain_words(answer));
        let has_form =
            |name: &String| phrase.has_form_of(&Phrase::of(&plain_words(&tokens(name, false))));
        let lowering = as_lowering(answer);
        if has_state && is_lowering(&lowering) || self.names()?.iter().flatten().any(has_form) {
            let fault = heaps.and_then(|heaps| fault_in_nim_move(&heaps, &lowering));
            return Ok(Some(
                fault.unwrap_or(format!("there is no such move in {here}")),
            ));
        }
        Ok((!has_state && self.is_like_a_string(text, answer)).then_some(leads_nowhere))
    }

    /// Whether the answer is a position of the same game that is not P. That spares a search for the winning moves.
    fn leaves_no_p_position(&mut self, answer: &[Token], convention: Convention) -> Fallible<bool> {
        let (Shape::Game(game), Some(written)) = (
            self.machine.store.shape(self.position),
            self.position_given(answer)?,
        ) else {
            return Ok(false);
        };
        let (signature, numbers) = (self.machine.store.signature(game), numbers_in(&written));
        let is_own = |name: &str| name.eq_ignore_ascii_case(&signature.name);
        let has_own_form = written[1..].iter().all(|token| token.number().is_some())
            && written[0].word().is_none_or(is_own);
        if !has_own_form || !signature.is_numeric() || signature.parameters.len() != numbers.len() {
            return Ok(false);
        }
        match self.machine.make(game, &numbers) {
            Ok(left) => Ok(self.machine.outcome(left, convention)? != P),
            Err(stop) => Ok(stop.limit().is_none()),
        }
    }

    fn is_like_a_string(&self, text: &str, answer: &[Token]) -> bool {
        let options = self.choices.iter().map(|choice| choice.option);
        let all = options.chain([self.position]);
        let letters = joined(all.map(|each| bare_text(each, self.machine)), "").to_lowercase();
        let text = squeezed(text).to_lowercase();
        let is_vertex = text.chars().count() == 1 && text.starts_with(char::is_alphanumeric);
        matches!(answer.first(), Some(Token::Call(name)) if self.is_game(name))
            || is_vertex
            || !text.is_empty() && text.chars().all(|c| letters.contains(c))
    }

    /// Only nim's choices depend on the answer, and it needs no list.
    fn few_moves(&mut self) -> Fallible<Option<String>> {
        let parts = self.machine.store.parts(self.position);
        let has_nim = parts
            .iter()
            .any(|&part| self.machine.nim_heaps(part).is_some());
        if has_nim || !(1..=MOST_MOVES_LISTED).contains(&self.choices.len()) {
            return Ok(None);
        }
        let options = Vec::from_iter(self.choices.iter().map(|choice| choice.option));
        Ok(Some(
            self.machine
                .describe_moves(self.position, &options)?
                .join(" / "),
        ))
    }
}

pub fn read_answer(
    position: Position,
    answer: &str,
    convention: Convention,
    machine: &mut Machine,
) -> Fallible<Reading> {
    let text = tidied(answer);
    if text.is_empty() {
        return Ok(Reading::Blank);
    } else if text.len() > LONGEST_ANSWER {
        return Ok(Reading::Unreadable(
            "it is too long to be one move".to_owned(),
        ));
    }
    let mut readings = vec![tokens(&text, false), tokens(&text, true)];
    readings.dedup();
    let is_none = says_none(&plain_words(&readings[0]));
    // A string or a vertex may itself be called `P`.
    if is_none && state(position, machine)?.is_some() {
        return Ok(Reading::NoWinningMove);
    }
    let mut numbers = numbers_in(&plain_words(&readings.concat()));
    numbers.sort_unstable();
    numbers.dedup();
    let found = choices(position, &numbers, machine)?;
    let mut needs_text = numbers.is_empty() && text.contains(['{', '[', '(']);
    for each in [position]
        .into_iter()
        .chain(found.list.iter().map(|choice| choice.after))
    {
        needs_text = needs_text || state(each, machine)?.is_none();
    }
    let mut reader = Reader {
        position,
        choices: found.list,
        names: None,
        machine,
    };
    let mut fitting = if needs_text {
        reader.by_text(&text)?
    } else {
        Vec::new()
    };
    if fitting.is_empty() {
        readings = reader.with_parts(readings)?;
        for reading in &readings {
            fitting.extend(reader.fitting(reading)?);
        }
    }
    if fitting.is_empty() {
        for reading in &mut readings {
            let other = reworded(position, reading, reader.machine)?;
            if other != *reading && !other.is_empty() {
                fitting.extend(reader.fitting(&other)?);
                *reading = other;
            }
        }
    }
    if !fitting.is_empty() {
        return one_of(position, &fitting, convention, reader.machine);
    } else if is_none {
        return Ok(Reading::NoWinningMove);
    } else if is_placeholder(&text) {
        return Ok(Reading::Blank);
    }
    if let Some(meaning) =
        reader.other_meaning(&text, &readings[0], found.is_complete, convention)?
    {
        return Ok(meaning);
    }
    let mut fault = None;
    for reading in &readings {
        fault = fault.or(reader.fault_in(&text, reading)?);
    }
    match fault {
        None => Ok(Reading::Unreadable(advice(position, reader.machine))),
        Some(fault) if found.is_complete => Ok(Reading::Illegal(match reader.few_moves()? {
            Some(moves) => format!("{fault} (the moves are: {moves})"),
            None => fault,
        })),
        Some(_) => among_winning_moves(reader, &readings, convention),
    }
}

/// What Moodle writes where nothing was answered.
pub fn is_placeholder(text: &str) -> bool {
    text == "-"
}

/// The last resort, where the moves could only be guessed.
fn among_winning_moves(
    mut reader: Reader<'_>,
    readings: &[Vec<Token>],
    convention: Convention,
) -> Fallible<Reading> {
    let not_winning =
        Reading::NotWinning("it is no winning move, and seems to be illegal".to_owned());
    if let [only] = readings
        && reader.leaves_no_p_position(only, convention)?
    {
        return Ok(not_winning);
    }
    let winning = winning_options(reader.position, convention, reader.machine)?;
    let old = reader.machine.store.parts(reader.position);
    (reader.choices, reader.names) = (Vec::new(), None);
    for option in winning.options {
        let mut new = reader.machine.store.parts(option);
        let same = old.iter().zip(&new).take_while(|(old, new)| old == new);
        let part = same.count().min(old.len() - 1);
        new.truncate(new.len().saturating_sub(old.len() - 1 - part));
        let mut after = new.get(part).copied().unwrap_or(option);
        for &piece in new.iter().skip(part + 1) {
            after = reader.machine.store.add(after, piece)?;
        }
        reader.choices.push(Choice {
            option,
            part,
            after,
        });
    }
    for reading in readings {
        if let Some(&option) = reader.fitting(reading)?.first() {
            return Ok(Reading::Move(option));
        }
    }
    Ok(if winning.is_complete {
        not_winning
    } else {
        Reading::Unreadable(
            "no move was found that fits it, but there are too many to try".to_owned(),
        )
    })
}
