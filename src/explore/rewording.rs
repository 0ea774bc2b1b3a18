//! Ways that students put a move, in the words that the readers of names, positions and heaps know.

use super::choices::state;
use super::spelling::{Phrase, Token, is_among, numbers_in, plain_words, tokens};
use crate::base::Fallible;
use crate::eval::Machine;
use crate::value::{Position, Shape, Word};

fn is_in(token: &Token, list: &str) -> bool {
    token.word().is_some_and(|word| is_among(word, list))
}

/// The answer as a phrase about one heap, such as `from heap 1 to 0` for `take all from heap 1`.
pub fn as_lowering(answer: &[Token]) -> Phrase {
    let is_reduced = |token: &Token| is_in(token, "reduce lower decrease");
    let has_amount = answer.iter().any(is_reduced) && answer.iter().any(|each| is_in(each, "by"));
    let mut spelt = Vec::new();
    for (place, token) in answer.iter().enumerate() {
        spelt.push(match &answer[place..] {
            // `the 3` is a heap of 3, and `the 3rd` is not.
            [the, Token::Number(_), rest @ ..]
                if is_in(the, "the")
                    && !rest.first().is_some_and(|end| is_in(end, "st nd rd th"))
                    && answer[..place]
                        .last()
                        .is_some_and(|last| is_in(last, "from") || is_reduced(last)) =>
            {
                Token::plain("of")
            }
            [verb, Token::Number(_), ..] if has_amount && is_reduced(verb) => Token::plain("of"),
            [by, ..] if has_amount && is_in(by, "by") => Token::plain("take"),
            _ => token.clone(),
        });
    }
    let mut words = plain_words(&spelt);
    // In `heap 1: 3 -> 1`, the second number is a size.
    let has_size = |run: &[Token]| matches!(run, [place, Token::Number(_), Token::Number(_), to] if is_in(place, "heap part") && is_in(to, "to"));
    if let Some(start) = words.windows(4).position(has_size) {
        words.insert(start + 2, Token::plain("from"));
    }
    match words.strip_prefix(&[Token::plain("take"), Token::plain("all")]) {
        Some(rest) if rest.first().is_some_and(|next| next.word().is_some()) => {
            Phrase::of(&[rest, &[Token::plain("to"), Token::Number(0)]].concat())
        }
        _ => Phrase::of(&words),
    }
}

/// What stands before and after the last arrow, or word that does for one.
pub fn halves(answer: &[Token]) -> Option<(&[Token], &[Token])> {
    let is_word = |token: &Token, word: &str| {
        plain_words(std::slice::from_ref(token))
            .first()
            .and_then(Token::word)
            == Some(word)
    };
    let arrow = answer.iter().rposition(|token| is_word(token, "to"))?;
    let is_link = |token: &Token| is_word(token, "to") || is_word(token, "which");
    let end = answer[..arrow].iter().rposition(|token| !is_link(token));
    Some((
        &answer[..end.map_or(0, |end| end + 1)],
        &answer[arrow + 1..],
    ))
}

/// The old and new sizes in `9 -> 3, 11 -> 5`, if there are several.
pub fn as_arrows(answer: &[Token]) -> Option<Vec<(Word, Word)>> {
    let arrow = |run: &[Token]| match run {
        [Token::Number(old), to, Token::Number(new)] if is_in(to, "to") => Some((*old, *new)),
        _ => None,
    };
    let arrows: Option<Vec<(Word, Word)>> = plain_words(answer).chunks(3).map(arrow).collect();
    arrows.filter(|arrows| arrows.len() > 1)
}

/// Whether a move's name counts heaps or parts. No custom says if that number is written first or last.
pub fn has_place(name: &[Token]) -> bool {
    let is_place = |pair: &[Token]| is_in(&pair[0], "heap part") && pair[1].number().is_some();
    name.windows(2).any(is_place)
}

/// Whether plain words are a name's verb and then just its numbers, as `bite 2 3` is.
pub fn is_short_for(words: &[Token], name: &[Token]) -> bool {
    let [verb @ Token::Plain(_), rest @ ..] = words else {
        return false;
    };
    let belongs = |token: &Token| token.number().is_some() || is_in(token, "at cell square");
    let numbers = numbers_in(rest);
    name.first() == Some(verb)
        && rest.iter().all(belongs)
        && numbers.len() > 1
        && numbers == numbers_in(name)
        && !has_place(name)
}

/// The move in `N, take 2 from heap 1`.
fn without_outcome(answer: &[Token]) -> &[Token] {
    const CLAIMS: &str = "n yes win wins";
    const BESIDE_THEM: &str = "it this s is a an the position first next player - .";
    let belongs = |token: &&Token| is_in(token, CLAIMS) || is_in(token, BESIDE_THEM);
    let opening = &answer[..answer.iter().take_while(belongs).count()];
    let Some(claim) = opening.iter().rposition(|token| is_in(token, CLAIMS)) else {
        return answer;
    };
    let rest = &answer[claim + 1..];
    let is_link = |token: &&Token| is_in(token, "position - .");
    &rest[rest.iter().take_while(is_link).count()..]
}

/// The position that `x = 4, y = 4` gives. A parameter that is left out stays as it is.
fn by_parameters(
    position: Position,
    answer: &[Token],
    machine: &mut Machine,
) -> Fallible<Option<Vec<Token>>> {
    let Shape::Game(game) = machine.store.shape(position) else {
        return Ok(None);
    };
    let signature = machine.store.signature(game);
    if answer.is_empty() || !signature.is_numeric() {
        return Ok(None);
    }
    let call = Token::Call(signature.name.to_lowercase());
    let program = machine.program();
    let names = program.games[game.0 as usize].parameter_names.iter();
    let leads = Vec::from_iter(names.map(|name| tokens(&format!("{name} ="), false)));
    let mut numbers = state(position, machine)?.unwrap_or_default();
    if leads.len() != numbers.len() {
        return Ok(None);
    }
    let mut unset = Vec::from_iter(0..leads.len());
    let mut rest = answer;
    while !rest.is_empty() {
        rest = rest.strip_prefix(&[Token::plain("and")]).unwrap_or(rest);
        let named = Vec::from_iter(
            unset
                .iter()
                .copied()
                .filter(|&place| rest.starts_with(&leads[place])),
        );
        let [place] = named[..] else {
            return Ok(None);
        };
        let [Token::Number(number), later @ ..] = &rest[leads[place].len()..] else {
            return Ok(None);
        };
        numbers[place] = *number;
        unset.retain(|&other| other != place);
        rest = later;
    }
    let numbers = numbers.into_iter().map(Token::Number);
    Ok(Some([call].into_iter().chain(numbers).collect()))
}

/// For an answer that fits no move as it stands.
pub fn reworded(
    position: Position,
    answer: &[Token],
    machine: &mut Machine,
) -> Fallible<Vec<Token>> {
    for said in [answer, without_outcome(answer)] {
        if let Some(written) = by_parameters(position, said, machine)? {
            return Ok(written);
        }
    }
    Ok(without_outcome(answer).to_vec())
}

/// `take 4 from the nim heap` as `part 3, take 4 from the heap`, for each part of that game.
///
/// `games` has the word for each part of a sum, if one can stand for it.
pub fn with_parts_for_game(answer: &[Token], games: &[Option<String>]) -> Vec<Vec<Token>> {
    let is_game = |token: &Token| matches!(token, Token::Plain(word) if games.iter().flatten().any(|game| game == word));
    let (named, mut rest): (Vec<Token>, Vec<Token>) =
        without_outcome(answer).iter().cloned().partition(is_game);
    rest.retain(|token| !is_in(token, "game"));
    let words = plain_words(&rest);
    let has_words = words.iter().any(|token| token.word().is_some());
    if named.len() != 1 || !has_words || words.contains(&Token::plain("part")) {
        return vec![answer.to_vec()];
    }
    if words[0].number().is_some() {
        rest.insert(0, Token::plain("from"));
    }
    let parts = (1..)
        .zip(games)
        .filter(|(_, game)| game.as_deref() == named[0].word());
    parts
        .map(|(part, _)| [&[Token::plain("part"), Token::Number(part)][..], &rest[..]].concat())
        .collect()
}
