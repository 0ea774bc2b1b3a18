//! What the text at the end of a move names. Any new word makes a vertex, so a slip would change the game unseen.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use super::bullets::{is_dash, leading_bullet};
use super::format::{NameEntry, OneOrMany};
use crate::base::literal::is_invisible;

/// What format 1 reads as no move, in any case.
const WORDS_FOR_NOTHING: [&str; 5] = ["null", "~", "none", "nil", "∅"];
/// These, and dashes, say "no move" at least as often as they name a vertex.
const SIGNS_FOR_NOTHING: [&str; 7] = ["ø", "⌀", "()", "[]", "{}", "\\emptyset", "\\varnothing"];
/// These are vertices, as they may well be meant to be.
const DOUBTFUL_WORDS: [&str; 8] = [
    "nothing",
    "empty",
    "n/a",
    "nan",
    "no moves",
    "no move",
    "set()",
    "undefined",
];
const QUOTES: &str = "“”„‟‘’‚‛«»‹›「」`´\"'";
const FOREIGN_COMMAS: [char; 7] = ['，', '、', '､', '﹐', '،', '‚', '；'];
const ARROWS: [&str; 7] = ["-->", "->", "=>", "→", "⟶", "⇒", "↦"];
/// What clings to a name that was copied from a sentence or a program.
pub const PUNCTUATION: &str = ";.,:。()[]{}";
/// What may join several names, but is common within one too.
pub const JOINERS: [char; 4] = ['|', '/', '&', '+'];
/// Longer marks come before their prefixes.
const RANGE_MARKS: [&str; 5] = ["...", "..", "…", "–", "-"];
/// A word this short is taken for a vertex's name, even if it stands nowhere else.
const SHORT_NAME: usize = 2;

pub type VertexMoves = IndexMap<String, OneOrMany<NameEntry>>;

/// The end of a move, as it was typed.
pub struct Target<'a> {
    pub name: &'a str,
    pub is_quoted: bool,
    pub is_in_list: bool,
}

pub struct Doubt {
    pub message: String,
    pub help: String,
}

pub enum Reading {
    Vertex,
    /// A vertex, and a warning.
    Doubtful(Doubt),
    NoMove,
    Refused(Doubt),
}

/// The vertices that have a line of their own.
pub struct Declared<'a> {
    moves: &'a VertexMoves,
    by_look: FxHashMap<String, &'a str>,
    by_loose_look: FxHashMap<String, &'a str>,
    /// Whether one of them has a name such as `2,1`.
    has_comma_names: bool,
    /// A mark that their names use, such as the `.` of a board, is no stray punctuation.
    alphabet: FxHashSet<char>,
}

impl<'a> Declared<'a> {
    pub fn new(moves: &'a VertexMoves) -> Declared<'a> {
        Declared {
            moves,
            by_look: moves.keys().map(|name| (look(name), &**name)).collect(),
            by_loose_look: moves
                .keys()
                .map(|name| (loose_look(name), &**name))
                .collect(),
            has_comma_names: moves.keys().any(|name| has_bare_comma(name)),
            alphabet: moves.keys().flat_map(|name| name.chars()).collect(),
        }
    }

    fn has(&self, name: &str) -> bool {
        self.moves.contains_key(name)
    }

    pub fn read(&self, target: &Target<'_>) -> Reading {
        let name = target.name;
        if !target.is_quoted && WORDS_FOR_NOTHING.contains(&name.to_lowercase().as_str()) {
            return match (target.is_in_list, self.has(name)) {
                (false, false) => Reading::NoMove,
                (true, true) => Reading::Vertex,
                _ => Reading::Refused(vertex_or_nothing(name)),
            };
        }
        if self.has(name) {
            return Reading::Vertex;
        }
        if let Some(twin) = self.by_look.get(&look(name)) {
            return Reading::Refused(new_vertex_or(name, twin));
        }
        if target.is_quoted {
            return Reading::Vertex;
        }
        let refusal = self.refusal(target).map(Reading::Refused);
        let warning = || self.warning(target).map(Reading::Doubtful);
        refusal.or_else(warning).unwrap_or(Reading::Vertex)
    }

    fn refusal(&self, target: &Target<'_>) -> Option<Doubt> {
        let name = target.name;
        let is_spelt_alike = name.chars().all(|c| self.alphabet.contains(&c));
        if is_sign_for_nothing(name) && !(target.is_in_list && is_spelt_alike) {
            return Some(vertex_or_nothing(name));
        }
        if name.starts_with(|c| QUOTES.contains(c)) {
            return Some(Doubt {
                message: format!("YAML reads the quotes of `{name}` as part of the name"),
                help: "remove them, or use straight quotes: `\"…\"`".to_owned(),
            });
        }
        let bare = self.without_punctuation(target);
        if let Some(twin) = self.by_look.get(&bare) {
            return Some(new_vertex_or(name, twin));
        }
        let word = bare.trim_matches(|c| PUNCTUATION.contains(c));
        if WORDS_FOR_NOTHING.contains(&word.to_lowercase().as_str()) {
            return Some(vertex_or_nothing(name));
        }
        if let Some(ends) = self.range(name)
            && !name.contains(is_dash)
            && ends.iter().any(|end| self.has(end))
        {
            return Some(one_or_range(name));
        }
        if self.has_comma_names && has_bare_comma(name) {
            return None;
        }
        let words = words(name);
        let is_several = words.len() > 1 && self.are_several(name, &words);
        is_several.then(|| one_or_several(name, &words))
    }

    /// The ends of a range, unless the names of vertices use its mark too.
    fn range<'n>(&self, name: &'n str) -> Option<[&'n str; 2]> {
        let is_usual_mark =
            |c: char| !c.is_alphanumeric() && c != '_' && self.alphabet.contains(&c);
        range_ends(name).filter(|_| !name.contains(is_usual_mark))
    }

    fn without_punctuation(&self, target: &Target<'_>) -> String {
        let look = look(target.name);
        if look.parse::<i64>().is_ok() {
            return look;
        }
        let after_arrow = ARROWS.iter().find_map(|arrow| look.strip_prefix(arrow));
        let is_stray = |c: char| {
            // Outside a list, `-b` is an item that lacks its space.
            let is_punctuation = PUNCTUATION.contains(c) || c == '-' && !target.is_in_list;
            is_punctuation && !self.alphabet.contains(&c)
        };
        let bare = after_arrow.unwrap_or(&look).trim_matches(is_stray);
        bare.to_owned()
    }

    fn are_several(&self, name: &str, words: &[&str]) -> bool {
        if name.contains('(') {
            let is_vertex = |word: &&str| self.has(word) || word.starts_with('(');
            return words.iter().all(is_vertex);
        }
        name.contains(FOREIGN_COMMAS)
            || words.iter().any(|word| self.has(word))
            || words.iter().all(|word| word.chars().count() <= SHORT_NAME)
    }

    fn warning(&self, target: &Target<'_>) -> Option<Doubt> {
        let name = target.name;
        let small = name.to_lowercase();
        let is_lone_mark = !target.is_in_list && !name.contains(char::is_alphanumeric);
        if is_lone_mark || is_sign_for_nothing(name) || DOUBTFUL_WORDS.contains(&small.as_str()) {
            return Some(Doubt {
                message: format!("`{name}` is read as a vertex, so this is a move"),
                ..vertex_or_nothing(name)
            });
        }
        if let Some(twin) = self.by_loose_look.get(&loose_look(name)) {
            return Some(new_vertex_or(name, twin));
        }
        if let Some(ends) = self.range(name)
            && (!name.contains(is_dash) || ends.iter().all(|end| self.has(end)))
        {
            return Some(one_or_range(name));
        }
        if has_bare_comma(name) {
            let words = words(name);
            let is_odd = !self.has_comma_names || words.iter().all(|word| self.has(word));
            return is_odd.then(|| one_or_several(name, &words));
        }
        let words: Vec<&str> = name.split(JOINERS).collect();
        let is_several = words.len() > 1 && words.iter().all(|word| self.has(word));
        is_several.then(|| one_or_several(name, &words))
    }
}

fn vertex_or_nothing(name: &str) -> Doubt {
    Doubt {
        message: format!("`{name}` may be a vertex, or mean that there is no move"),
        help: format!("write `[]` for no move, or `[\"{name}\"]` for the vertex"),
    }
}

fn one_or_several(name: &str, words: &[&str]) -> Doubt {
    let list = words.join(", ");
    Doubt {
        message: format!("`{name}` may be one vertex or several"),
        help: format!("write `[{list}]` for several, or `[\"{name}\"]` for one"),
    }
}

fn one_or_range(name: &str) -> Doubt {
    Doubt {
        message: format!("`{name}` may be one vertex or a range of them"),
        help: format!("list every vertex of the range, or write `[\"{name}\"]` for one"),
    }
}

fn new_vertex_or(name: &str, twin: &str) -> Doubt {
    let [name, twin] = [name, twin].map(visibly);
    Doubt {
        message: format!("`{name}` may be a new vertex, or another spelling of `{twin}`"),
        help: format!("spell the two alike, or give it a line of its own: `\"{name}\": []`"),
    }
}

/// With an escape for each character that could not be seen in a message.
pub fn visibly(name: &str) -> String {
    let show = |c: char| {
        if is_invisible(c) || matches!(c, '\u{300}'..='\u{36f}') {
            format!("\\u{:04x}", u32::from(c))
        } else {
            c.to_string()
        }
    };
    name.chars().map(show).collect()
}

fn is_sign_for_nothing(name: &str) -> bool {
    let look = look(name).to_lowercase();
    look.chars().all(|c| c == '-') || SIGNS_FOR_NOTHING.contains(&look.as_str())
}

/// The same for two names that a reader would take for one.
pub fn look(name: &str) -> String {
    let plain = |c: char| match c {
        '’' | '′' | 'ʼ' => '\'',
        _ if is_dash(c) => '-',
        _ => c,
    };
    let name = without_quotes(without_bullet(name.trim()));
    let seen: String = name.nfkc().filter(|&c| !is_invisible(c)).collect();
    let mut look = String::new();
    for word in seen.split_whitespace() {
        // A space counts only between two words, so `(1, 2)` looks like `(1,2)`.
        if look.ends_with(char::is_alphanumeric) && word.starts_with(char::is_alphanumeric) {
            look.push(' ');
        }
        look.extend(word.chars().map(plain));
    }
    look
}

/// The same for names that differ only in letter case or in leading zeros, and so may or may not be one.
fn loose_look(name: &str) -> String {
    let small: Vec<char> = look(name).to_lowercase().chars().collect();
    let runs = small.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    runs.flat_map(|run| {
        let zeros = run.iter().take_while(|&&c| c == '0').count();
        &run[zeros.min(run.len() - 1)..]
    })
    .collect()
}

/// The ends of `1..3`, `v1-v3` or `a…c`.
pub fn range_ends(name: &str) -> Option<[&str; 2]> {
    let (first, last) = RANGE_MARKS.iter().find_map(|&mark| name.split_once(mark))?;
    let ends = [first.trim(), last.trim()];
    let [first_stem, last_stem] =
        ends.map(|end| end.trim_end_matches(|c: char| c.is_ascii_digit()));
    let is_letter = |end: &&str| end.len() == 1 && end.contains(char::is_alphabetic);
    let are_numbered = first_stem == last_stem && !ends.contains(&first_stem);
    let is_range = ends[0] != ends[1] && (are_numbered || ends.iter().all(is_letter));
    is_range.then_some(ends)
}

/// The marks of `● ○`, `●x` and `−1` are no bullets.
fn without_bullet(name: &str) -> &str {
    let Some(bullet) = leading_bullet(name) else {
        return name;
    };
    let rest = &name[bullet.len_utf8()..];
    let is_spaced = rest.starts_with(char::is_whitespace)
        && rest.trim_start().starts_with(char::is_alphanumeric);
    let is_tight = "•‣◦⁃–—".contains(bullet) && rest.starts_with(char::is_alphabetic);
    if is_spaced || is_tight {
        rest.trim_start()
    } else {
        name
    }
}

/// The prime of `b’` is no quote.
fn without_quotes(name: &str) -> &str {
    let is_quote = |c: char| QUOTES.contains(c);
    name.strip_prefix(is_quote)
        .and_then(|rest| rest.strip_suffix(is_quote))
        .unwrap_or(name)
}

fn split_outside_brackets(name: &str, is_separator: fn(char) -> bool) -> Vec<&str> {
    let mut open_brackets = 0;
    let splits = |c: char| {
        open_brackets += i64::from("([{".contains(c)) - i64::from(")]}".contains(c));
        open_brackets <= 0 && is_separator(c)
    };
    name.split(splits).collect()
}

fn has_bare_comma(name: &str) -> bool {
    split_outside_brackets(name, |c| c == ',').len() > 1
}

/// The pieces between spaces, semicolons, commas and arrows, outside brackets.
pub fn words(name: &str) -> Vec<&str> {
    let is_separator =
        |c: char| c.is_whitespace() || ",;".contains(c) || FOREIGN_COMMAS.contains(&c);
    let mut words = split_outside_brackets(name, is_separator);
    for arrow in ARROWS {
        words = words
            .into_iter()
            .flat_map(|word| word.split(arrow))
            .collect();
    }
    words.retain(|word| !word.is_empty());
    words
}
