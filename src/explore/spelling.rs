//! An answer as numbers and words, whatever a student or a spreadsheet has done to its spelling.

use unicode_normalization::UnicodeNormalization;

use crate::base::literal::is_invisible;
use crate::value::Word;

/// Words that change nothing in what a move means.
const FILLERS: &str = "the and then in is it its there so would will should we my move moves moving play go \
    winning answer position away chip chips stone stones counter counters token tokens stick sticks match matches \
    object objects pin pins size number with by reduce lower decrease change make nim unordered";
/// Each word, and after it those that stand for it.
const SYNONYMS: [&str; 7] = [
    "take takes taking took remove removes removing subtract",
    "heap heaps pile piles stack",
    "to leave leaves leaving giving gives get becomes",
    "row rows r",
    "column columns col c",
    "bite eat",
    "both each",
];
const ORDINALS: [&str; 9] = [
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth",
];
const CARDINALS: &str = "one two three four five six seven eight nine ten";
const ARROWS: [&str; 8] = ["-->", "->", "=>", "→", "⟶", "⇒", "↦", "➔"];
const SEPARATORS: &str = "()[]{}<>,;:+&\"'`$#";
const THOUSANDS_MARKS: [char; 4] = [',', '.', ' ', '\''];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Token {
    Number(Word),
    /// A word in small letters, or a sign.
    Plain(String),
    /// A word before a parenthesis, which may name a game.
    Call(String),
}

impl Token {
    pub fn number(&self) -> Option<Word> {
        match self {
            Token::Number(number) => Some(*number),
            Token::Plain(_) | Token::Call(_) => None,
        }
    }

    pub fn word(&self) -> Option<&str> {
        match self {
            Token::Number(_) => None,
            Token::Plain(word) | Token::Call(word) => Some(word),
        }
    }

    pub fn plain(word: &str) -> Token {
        Token::Plain(word.to_owned())
    }
}

pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|each| each == word)
}

pub fn numbers_in(tokens: &[Token]) -> Vec<Word> {
    tokens.iter().filter_map(Token::number).collect()
}

/// With plain quotes, dashes, digits and spaces, and without what makes a spreadsheet keep a cell as text.
pub fn tidied(text: &str) -> String {
    let plain = |c: char| match c {
        '“' | '”' | '„' | '«' | '»' => '"',
        '‘' | '’' | '‚' => '\'',
        '‐' | '‑' | '–' | '—' | '−' => '-',
        '∗' => '*',
        '×' => 'x',
        '。' => '.',
        _ => c,
    };
    // A raised digit is a power, and must not join the number before it.
    let is_raised = |c: char| matches!(c, '²' | '³' | '¹' | '⁰'..='⁹');
    let text = text.replace(is_raised, "^");
    let visible = text.nfkc().filter(|&c| !is_invisible(c));
    let text: String = visible.map(plain).collect();
    let text = text.trim().trim_start_matches('\'');
    let formula = text.strip_prefix('=').filter(|rest| !rest.starts_with('>'));
    formula.unwrap_or(text).trim().to_owned()
}

pub fn without_full_stop(text: &str) -> &str {
    text.trim_end_matches(['.', '!', '?', ' '])
}

fn leading(text: &str, belongs: impl Fn(char) -> bool) -> &str {
    &text[..text.find(|c| !belongs(c)).unwrap_or(text.len())]
}

fn leading_digits(text: &str) -> &str {
    leading(text, |c| c.is_ascii_digit())
}

/// The number that `text` starts with, and its length. `8.0` is 8, but `8.5` is only a word.
fn leading_number(text: &str, has_thousands: bool) -> (Token, usize) {
    let first = leading(text, |c| c.is_ascii_digit() || c == '_');
    let (mut digits, mut length) = (first.replace('_', ""), first.len());
    while has_thousands
        && first.len() <= 3
        && let Some(rest) = text[length..].strip_prefix(THOUSANDS_MARKS)
        && leading_digits(rest).len() == 3
    {
        digits += leading_digits(rest);
        length += 4;
    }
    let decimals = text[length..].strip_prefix('.').map_or("", leading_digits);
    if !decimals.is_empty() {
        length += 1 + decimals.len();
    }
    let is_whole = decimals.bytes().all(|digit| digit == b'0');
    // The end of `1,000` is no empty heap.
    let is_later_group = digits.len() == 3 && digits.starts_with('0');
    match digits.parse() {
        Ok(number) if is_whole && !is_later_group => (Token::Number(number), length),
        _ => (Token::plain(&text[..length]), length),
    }
}

fn leading_word(text: &str) -> (Token, usize) {
    let name = leading(text, |c| c.is_alphanumeric() || c == '_');
    if text[name.len()..].trim_start().starts_with('(') {
        return (Token::Call(name.to_owned()), name.len());
    }
    let word = leading(text, char::is_alphabetic);
    let token = match word {
        "true" => Token::Number(1),
        "false" | "zero" => Token::Number(0),
        _ => Token::plain(word),
    };
    (token, word.len())
}

/// If it `has_thousands`, then `1,200` is one number.
pub fn tokens(text: &str, has_thousands: bool) -> Vec<Token> {
    let text = without_full_stop(text).to_lowercase();
    let is_sign_an_arrow = !text.contains('<');
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(c) = text[at..].chars().next() {
        let (before, rest) = text.split_at(at);
        let after = &rest[c.len_utf8()..];
        let is_joined = before.ends_with(char::is_alphanumeric);
        let is_hyphen = c == '-' && is_joined && after.starts_with(char::is_alphanumeric);
        let mut arrows = ARROWS.into_iter().chain(is_sign_an_arrow.then_some(">"));
        if let Some(arrow) = arrows.find(|arrow| rest.starts_with(*arrow)) {
            found.push(Token::plain("to"));
            at += arrow.len();
            continue;
        } else if c.is_whitespace() || is_hyphen || SEPARATORS.contains(c) {
            at += c.len_utf8();
            continue;
        }
        let (token, length) = match c {
            '0'..='9' => leading_number(rest, has_thousands),
            '-' if !leading_digits(after).is_empty() => {
                let (token, length) = leading_number(after, has_thousands);
                let negative = token.number().map(|number| Token::Number(-number));
                (negative.unwrap_or(token), length + 1)
            }
            '*' if !is_joined && after.starts_with(char::is_numeric) => {
                (Token::Call("nim".to_owned()), 1)
            }
            _ if c.is_alphabetic() => leading_word(rest),
            _ => (Token::Plain(c.to_string()), c.len_utf8()),
        };
        found.push(token);
        at += length;
    }
    found
}

/// One spelling of a sentence: `I remove 2 chips from the 1st pile` as `take 2 from heap 1`.
pub fn plain_words(tokens: &[Token]) -> Vec<Token> {
    let mut words: Vec<Token> = Vec::new();
    for (place, token) in tokens.iter().enumerate() {
        let Some(word) = token.word() else {
            words.push(token.clone());
            continue;
        };
        let is_subject = word == "i" && place == 0 && tokens.len() > 1;
        if is_among(word, FILLERS) || is_subject {
            continue;
        } else if let Some((number, _)) =
            (1..).zip(CARDINALS.split(' ')).find(|each| each.1 == word)
        {
            words.push(Token::Number(number));
            continue;
        }
        let synonyms = SYNONYMS.iter().find(|list| is_among(word, list));
        let word = synonyms
            .and_then(|list| list.split(' ').next())
            .unwrap_or(word);
        let ordinal = match &words[..] {
            [.., Token::Number(number), Token::Plain(end)] if is_among(end, "st nd rd th") => {
                Some((*number, 2))
            }
            [.., Token::Plain(last)] => (1..)
                .zip(ORDINALS)
                .find_map(|(number, ordinal)| (ordinal == last).then_some((number, 1))),
            _ => None,
        };
        match ordinal.filter(|_| is_among(word, "heap part row column step")) {
            Some((number, length)) => {
                words.truncate(words.len() - length);
                words.extend([Token::plain(word), Token::Number(number)]);
            }
            None => words.push(Token::plain(word)),
        }
    }
    words
}

/// Whether plain words say that there is no winning move.
pub fn says_none(words: &[Token]) -> bool {
    const DENIALS: &str = "none no p losing lose loses lost nothing impossible";
    const BESIDE_THEM: &str = "a i s are exist exists possible available because as this - .";
    let is_in = |token: &Token, list: &str| token.word().is_some_and(|word| is_among(word, list));
    let belongs = |token: &Token| is_in(token, DENIALS) || is_in(token, BESIDE_THEM);
    words.iter().all(belongs) && words.iter().any(|token| is_in(token, DENIALS))
}

/// A word, and the numbers after it.
type Clause = (String, Vec<Word>);

/// Plain words, as each run of numbers with the word before it, and the other words.
pub struct Phrase {
    /// In the order of their words, so that `heap 1: take 2` is `take 2 from heap 1`.
    pub clauses: Vec<Clause>,
    pub others: Vec<String>,
}

impl Phrase {
    pub fn of(words: &[Token]) -> Phrase {
        /// The numbers after these words are a set, as in `split 6 into 4 and 2`.
        const BEFORE_SETS: &str = "into of turn row column edge";
        let mut clauses: Vec<Clause> = Vec::new();
        let mut others: Vec<String> = Vec::new();
        for run in words.chunk_by(|one, next| one.number().is_some() && next.number().is_some()) {
            if let Some(word) = run[0].word() {
                others.push(word.to_owned());
                continue;
            }
            let (label, mut numbers) = (others.pop().unwrap_or_default(), numbers_in(run));
            if is_among(&label, BEFORE_SETS) {
                numbers.sort_unstable();
            }
            clauses.push((label, numbers));
        }
        clauses.sort_by(|one, other| one.0.cmp(&other.0));
        Phrase { clauses, others }
    }

    pub fn after(&self, label: &str) -> Option<&[Word]> {
        let clause = self.clauses.iter().find(|clause| clause.0 == label)?;
        Some(&clause.1)
    }

    /// The clauses of a move's name that this phrase must have. It need not say where the move is made.
    fn needed_of<'a>(&self, name: &'a Phrase) -> Vec<&'a Clause> {
        let is_needed = |label: &str| !is_among(label, "heap part") || self.after(label).is_some();
        let clauses = name.clauses.iter();
        clauses.filter(|clause| is_needed(&clause.0)).collect()
    }

    /// Whether it is this name, or would be with other numbers.
    pub fn has_form_of(&self, name: &Phrase) -> bool {
        let mut others = name.others.iter();
        let needed = self.needed_of(name);
        let is_like =
            |(own, its): (&Clause, &&Clause)| own.0 == its.0 && own.1.len() == its.1.len();
        !self.clauses.is_empty()
            && needed.len() == self.clauses.len()
            && self.clauses.iter().zip(&needed).all(is_like)
            && self.others.iter().all(|own| others.any(|word| word == own))
    }

    pub fn fits(&self, name: &Phrase) -> bool {
        self.has_form_of(name) && self.needed_of(name).into_iter().eq(&self.clauses)
    }
}
