//! Whether a move leaves what an answer says: a position, a list of numbers, a string, or one heap lowered.

use super::choices::{Choice, state};
use super::spelling::{Phrase, Token, is_among, numbers_in, tidied, tokens, without_full_stop};
use crate::base::Fallible;
use crate::base::words::joined;
use crate::eval::Machine;
use crate::value::{Heaps, Method, Native, Position, Shape, Signature, Type, Word};

/// How freely the numbers of one game's position may be written.
#[derive(Clone, Copy, PartialEq)]
enum Order {
    Fixed,
    Set,
    /// In any order, and with or without zeros.
    Heaps,
}

fn order_in(signature: &Signature) -> Order {
    match (
        signature.native.map(Native::method),
        &signature.parameters[..],
    ) {
        (Some(Method::Cells(_)), _) => Order::Fixed,
        (Some(_), _) | (None, [Type::Number]) => Order::Heaps,
        (None, [Type::Set(item)]) if **item == Type::Number => Order::Set,
        (None, _) => Order::Fixed,
    }
}

fn signature_of(part: Position, machine: &Machine) -> Option<&Signature> {
    match machine.store.shape(part) {
        Shape::Game(game) => Some(machine.store.signature(game)),
        Shape::Sum | Shape::Options | Shape::Unordered => None,
    }
}

fn order_of(part: Position, machine: &Machine) -> Order {
    signature_of(part, machine).map_or(Order::Fixed, order_in)
}

/// The game of each summand, in small letters.
pub fn game_names(position: Position, machine: &Machine) -> Vec<String> {
    let parts = machine.store.parts(position).into_iter();
    let signatures = parts.filter_map(|part| signature_of(part, machine));
    signatures.map(|each| each.name.to_lowercase()).collect()
}

fn sorted(numbers: &[Word]) -> Vec<Word> {
    let mut numbers = numbers.to_vec();
    numbers.sort_unstable();
    numbers
}

fn without_zeros(numbers: &[Word]) -> Vec<Word> {
    numbers.iter().copied().filter(|&each| each != 0).collect()
}

/// What is left of `numbers` when each of `others` is struck out once.
pub fn without(numbers: &[Word], others: &[Word]) -> Vec<Word> {
    let mut left = without_zeros(numbers);
    for other in others {
        if let Some(place) = left.iter().position(|each| each == other) {
            left.remove(place);
        }
    }
    left
}

/// The summands of a written position, in one order, with nim as single heaps and no empty heap.
fn summands(written: &[Token], machine: &Machine) -> Vec<Vec<Token>> {
    let program = machine.program();
    let mut found = Vec::new();
    for call in written.chunk_by(|_, next| !matches!(next, Token::Call(_))) {
        let is_named = |each: &&Signature| call[0].word() == Some(&each.name.to_lowercase());
        let Some(signature) = program.signatures.iter().find(is_named) else {
            continue;
        };
        let with_rule = signature.native.filter(|game| game.has_rule_argument());
        let rule_length = match with_rule.map(Native::heaps) {
            Some(Heaps::One) => call.len().saturating_sub(2),
            Some(_) => 1,
            None => 0,
        };
        let (game, rest) = call.split_at(call.len().min(1 + rule_length));
        let with = |numbers: &[Word]| {
            let numbers = sorted(numbers).into_iter().map(Token::Number);
            Vec::from_iter(game.iter().cloned().chain(numbers))
        };
        let heaps = without_zeros(&numbers_in(rest));
        match order_in(signature) {
            Order::Fixed => found.push(call.to_vec()),
            Order::Set => found.push(with(&numbers_in(rest))),
            Order::Heaps if signature.native == Some(Native::Nim) => {
                found.extend(heaps.chunks(1).map(with))
            }
            Order::Heaps if heaps.is_empty() => {}
            Order::Heaps => found.push(with(&heaps)),
        }
    }
    found.sort();
    found
}

/// Whether the numbers are the position's, but for empty heaps and the order among heaps of one game.
fn has_numbers(position: Position, numbers: &[Word], machine: &mut Machine) -> Fallible<bool> {
    if is_no_chomp_board(position, numbers, machine) {
        return Ok(false);
    }
    let mut runs: Vec<(Option<String>, Order, Vec<Word>)> = Vec::new();
    for part in machine.store.parts(position) {
        let own = state(part, machine)?.unwrap_or_default();
        let order = match order_of(part, machine) {
            Order::Heaps if own == [0] && !machine.is_terminal(part)? => Order::Fixed,
            order => order,
        };
        let is_single = order == Order::Heaps && own.len() == 1;
        let rules = (is_single || machine.nim_heaps(part).is_some()).then(|| {
            let text = machine.store.show_position(part);
            let end = if is_single { text.rfind(',') } else { None };
            text[..end.or(text.find('(')).unwrap_or(0)].to_owned()
        });
        match runs.last_mut() {
            Some(last) if rules.is_some() && last.0 == rules => last.2.extend(own),
            _ => runs.push((rules, order, own)),
        }
    }
    let count: usize = runs.iter().map(|run| run.2.len()).sum();
    let is_heaps = runs.iter().all(|run| run.1 == Order::Heaps);
    // Where every number is written, its place tells its game.
    let drops_zeros = is_heaps && (runs.len() == 1 || numbers.len() != count);
    let kept = |numbers: &[Word]| {
        if drops_zeros {
            without_zeros(numbers)
        } else {
            numbers.to_vec()
        }
    };
    let numbers = kept(numbers);
    let mut rest = &numbers[..];
    for (_, order, own) in runs {
        let own = kept(&own);
        let Some((written, later)) = rest.split_at_checked(own.len()) else {
            return Ok(false);
        };
        if written != own && (order == Order::Fixed || sorted(written) != sorted(&own)) {
            return Ok(false);
        }
        rest = later;
    }
    Ok(rest.is_empty())
}

/// Whether a written position, with or without its games' names, is this one in the same order.
pub fn is_exactly(position: Position, written: &[Token], machine: &mut Machine) -> Fallible<bool> {
    let names = Vec::from_iter(written.iter().filter_map(Token::word));
    let has_names = names.is_empty() || names == game_names(position, machine);
    Ok(
        has_names && state(position, machine)? == Some(numbers_in(written))
            || tokens(&machine.store.show_position(position), false) == written,
    )
}

/// The same, but for the order of heaps and summands, and for empty heaps.
pub fn is_alike(position: Position, written: &[Token], machine: &mut Machine) -> Fallible<bool> {
    if written.iter().all(|token| token.number().is_some()) {
        return has_numbers(position, &numbers_in(written), machine);
    }
    let own = tokens(&machine.store.show_position(position), false);
    Ok(summands(&own, machine) == summands(written, machine))
}

/// Rows of Chomp never grow, so `(2, 3)` is more likely a cell.
fn is_no_chomp_board(position: Position, numbers: &[Word], machine: &Machine) -> bool {
    machine.store.method(position) == Method::Chomp && !numbers.iter().rev().is_sorted()
}

/// Whether the numbers could be a position like this one.
pub fn may_be_state(position: Position, numbers: &[Word], machine: &mut Machine) -> Fallible<bool> {
    if is_no_chomp_board(position, numbers, machine) {
        return Ok(false);
    }
    let is_free = |part: Position| {
        let has_list = |signature: &Signature| !signature.is_numeric();
        order_of(part, machine) != Order::Fixed || signature_of(part, machine).is_some_and(has_list)
    };
    let is_free = machine.store.parts(position).into_iter().all(is_free);
    Ok(is_free || state(position, machine)?.is_some_and(|own| own.len() == numbers.len()))
}

/// A position that holds strings, without the names of its games.
pub fn bare_text(position: Position, machine: &Machine) -> String {
    let parts = machine.store.parts(position).into_iter();
    joined(parts.map(|part| machine.store.show_arguments(part)), " + ")
}

pub fn squeezed(text: &str) -> String {
    let is_layout = |c: char| c.is_whitespace() || "\"'`()[],/".contains(c);
    tidied(text).replace(is_layout, "")
}

/// Ways to compare two texts, from the strictest down. In a string, a capital or a full stop may well count.
pub fn text_forms(text: &str) -> [String; 3] {
    [
        text.to_owned(),
        squeezed(text),
        squeezed(text).to_lowercase(),
    ]
}

/// What may have been written after a string, from nothing up.
pub fn text_readings(text: &str) -> [&str; 3] {
    let shorter = text.strip_suffix('.').unwrap_or(text);
    [text, shorter, without_full_stop(text)]
}

/// One number of a position, and what a move makes of it.
pub struct Change {
    /// Counted from 1 across the whole position, if the number keeps its place.
    heap: Option<Word>,
    heap_in_part: Option<Word>,
    /// Whether its part has no other number.
    is_lone: bool,
    part: Word,
    old: Word,
    /// In ascending order, without zeros.
    new: Vec<Word>,
    /// Whether the move changes nothing else.
    pub is_sole: bool,
}

/// The numbers of a board, a set or a graph are no heaps.
fn has_heaps(part: Position, machine: &Machine) -> bool {
    let is_flat = |ty: &Type| match ty {
        Type::List(item) => **item == Type::Number,
        other => *other == Type::Number,
    };
    signature_of(part, machine).is_none_or(|signature| match signature.native {
        Some(native) => native.heaps() != Heaps::Absent,
        None => signature.parameters.iter().all(is_flat),
    })
}

fn heaps_before(position: Position, part: usize, machine: &mut Machine) -> Fallible<Word> {
    let mut count = 0;
    for earlier in machine.store.parts(position).into_iter().take(part) {
        if has_heaps(earlier, machine) {
            count += state(earlier, machine)?.unwrap_or_default().len() as Word;
        }
    }
    Ok(count)
}

/// A name that tells its part counts heaps within it. An answer that tells none counts them from the left of the sum.
pub fn count_heaps_across(
    name: &mut [Token],
    position: Position,
    part: usize,
    machine: &mut Machine,
) -> Fallible<()> {
    if !position.is_sum() || name.first() != Some(&Token::plain("part")) {
        return Ok(());
    }
    for place in 1..name.len() {
        if let (Some("heap"), Some(heap)) = (name[place - 1].word(), name[place].number()) {
            name[place] =
                Token::Number(heap.saturating_add(heaps_before(position, part, machine)?));
        }
    }
    Ok(())
}

/// Whether the arrows, each from a number of the position to its new size, are all that the move does.
pub fn has_arrows(
    position: Position,
    choice: Choice,
    arrows: &[(Word, Word)],
    machine: &mut Machine,
) -> Fallible<bool> {
    let olds = Vec::from_iter(arrows.iter().map(|arrow| arrow.0));
    let own = state(position, machine)?.unwrap_or_default();
    let said = arrows.iter().filter(|(old, new)| old != new);
    let mut said = Vec::from_iter(said.map(|&(old, new)| (old, without_zeros(&[new]))));
    let made = changes(position, choice, machine)?.into_iter();
    let mut made = Vec::from_iter(made.map(|change| (change.old, change.new)));
    said.sort();
    made.sort();
    Ok(!made.is_empty() && said == made && without(&olds, &own).is_empty())
}

pub fn changes(position: Position, choice: Choice, machine: &mut Machine) -> Fallible<Vec<Change>> {
    let parts = machine.store.parts(position);
    let summand = parts[choice.part];
    let (Some(old), Some(new)) = (state(summand, machine)?, state(choice.after, machine)?) else {
        return Ok(Vec::new());
    };
    let before = heaps_before(position, choice.part, machine)?;
    let is_counted = parts.len() == 1 || has_heaps(summand, machine);
    let is_lone = old.len() == 1;
    let change = |place: Option<Word>, old: Word, new: &[Word], is_sole: bool| Change {
        heap: place.filter(|_| is_counted).map(|place| before + place),
        heap_in_part: place,
        is_lone,
        part: choice.part as Word + 1,
        old,
        new: sorted(&without_zeros(new)),
        is_sole,
    };
    if old.len() != new.len() || order_of(summand, machine) == Order::Set {
        let heap = is_lone.then_some(1);
        return Ok(match without(&old, &new)[..] {
            [gone] => vec![change(heap, gone, &without(&new, &old), true)],
            _ => Vec::new(),
        });
    }
    let pairs = (1..).zip(old.into_iter().zip(new));
    let changed = Vec::from_iter(pairs.filter(|(_, (old, new))| old != new));
    let is_sole = changed.len() == 1;
    let each = changed.into_iter();
    Ok(each
        .map(|(heap, (old, new))| change(Some(heap), old, &[new], is_sole))
        .collect())
}

/// Whether a phrase is like `12 to 8` or `take 4 from 12`.
pub fn is_lowering(phrase: &Phrase) -> bool {
    let is_known = |word: &str| word.is_empty() || is_among(word, "take to from of heap part a");
    let has_repeat = phrase.clauses.windows(2).any(|pair| pair[0].0 == pair[1].0);
    let says_how_far = match (phrase.after("take"), phrase.after("to"), phrase.after("")) {
        (None, None, None) => false,
        (None, _, _) => phrase.clauses.len() > 1,
        (Some(_), _, _) => true,
    };
    let is_clause = |(label, numbers): &(String, Vec<Word>)| {
        is_known(label) && (numbers.len() == 1 || label == "to")
    };
    says_how_far
        && !has_repeat
        && phrase.clauses.iter().all(is_clause)
        && phrase.others.iter().all(|word| is_known(word))
}

impl Change {
    /// `heaps` is how many numbers the position has.
    pub fn fits(&self, lowering: &Phrase, heaps: usize) -> bool {
        let left = self
            .new
            .iter()
            .fold(0, |sum: Word, size| sum.saturating_add(*size));
        let says_result = lowering.after("to").is_some();
        let is_from_to = says_result && lowering.after("take").is_none();
        let is_taken = |number: Word| self.old.checked_sub(left) == Some(number);
        lowering.clauses.iter().all(|(label, numbers)| {
            let number = numbers[0];
            let (is_size, is_across) = (number == self.old, Some(number) == self.heap);
            let is_place = match lowering.after("part") {
                Some(_) => Some(number) == self.heap_in_part || self.is_lone && is_across,
                None => is_across,
            };
            match label.as_str() {
                "to" => sorted(&without_zeros(numbers)) == self.new,
                "part" => number == self.part,
                "heap" => is_place || is_size && (is_from_to || number > heaps as Word),
                "from" => is_size || is_place && !says_result,
                "take" => is_taken(number),
                "" if !is_from_to => is_taken(number),
                _ => is_size,
            }
        })
    }
}
