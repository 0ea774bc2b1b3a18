//! Users' names and prose, as Lean can read them.

use rustc_hash::FxHashSet;

/// Lean's keywords, and the names that an export uses itself. `tests/lean/` checks the keywords against Lean.
const RESERVED: &str = include_str!("reserved.txt");

const SUBSCRIPTS: [char; 10] = ['₀', '₁', '₂', '₃', '₄', '₅', '₆', '₇', '₈', '₉'];

fn is_reserved(name: &str) -> bool {
    RESERVED.split_whitespace().any(|word| word == name)
}

/// Lean takes few letters beyond ASCII, unless they are quoted.
fn identifier(stem: &str, suffix: &str) -> String {
    if stem.is_ascii() {
        format!("{stem}{suffix}")
    } else {
        format!("«{stem}{suffix}»")
    }
}

/// Any text, such as a lemma's name, as a name of the lemma language. It has no subscript, which a suffix could repeat.
fn stem_of(text: &str) -> String {
    let raised = |c: char| SUBSCRIPTS.into_iter().zip('0'..).find(|pair| pair.0 == c);
    let kept = |c: char| match raised(c) {
        Some((_, digit)) => digit,
        None if c.is_alphanumeric() => c,
        None => '_',
    };
    let stem: String = text.chars().map(kept).collect();
    let is_hole = stem.chars().all(|c| c == '_');
    if is_hole || stem.starts_with(|c: char| c.is_ascii_digit()) {
        format!("x{stem}")
    } else {
        stem
    }
}

/// A name for a declaration: the wanted one, or that with a subscript.
pub fn global(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let stem = stem_of(wanted);
    let subscript = |number: usize| -> String {
        let digits = number.to_string();
        let lowered = |digit: u8| SUBSCRIPTS[usize::from(digit - b'0')];
        digits.bytes().map(lowered).collect()
    };
    let suffixes = [String::new()].into_iter().chain((2..).map(subscript));
    first_free(&stem, suffixes, is_taken)
}

/// A name for a variable: the wanted one, or that with primes. So it is never the second choice of a declaration.
pub fn local(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let suffixes = (0..).map(|primes| "'".repeat(primes));
    first_free(&stem_of(wanted), suffixes, is_taken)
}

fn first_free(
    stem: &str,
    suffixes: impl Iterator<Item = String>,
    is_taken: impl Fn(&str) -> bool,
) -> String {
    let mut names = suffixes.map(|suffix| identifier(stem, &suffix));
    let found = names.find(|name| !is_reserved(name) && !is_taken(name));
    found.expect("there is no end of names")
}

/// The names of a project's Lean files. They differ in more than case, since some disks ignore that.
#[derive(Default)]
pub struct ModuleNames(FxHashSet<String>);

impl ModuleNames {
    /// `even-odd` becomes `EvenOdd`.
    pub fn next(&mut self, file_stem: &str) -> String {
        let capitalised = |word: &str| word[..1].to_ascii_uppercase() + &word[1..];
        let words = file_stem.split(|c: char| !c.is_ascii_alphanumeric());
        let words = words.filter(|word| !word.is_empty());
        let mut stem: String = words.map(capitalised).collect();
        if !stem.starts_with(|c: char| c.is_ascii_alphabetic()) || is_reserved(&stem) {
            stem.insert_str(0, "Lemmas");
        }
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        let mut names = [stem.clone()].into_iter().chain(numbered);
        let found = names.find(|name| self.0.insert(name.to_ascii_lowercase()));
        found.expect("there is no end of names")
    }
}

/// Text that can neither open nor close a comment, on one line.
pub fn comment_text(prose: &str) -> String {
    let words = prose.split(|c: char| c.is_whitespace() || c.is_control());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    words.join(" ").replace("-/", "- /").replace("/-", "/ -")
}

/// A doc comment with its line end, or nothing.
pub fn doc_comment(prose: Option<&str>) -> String {
    const WIDTH: usize = 112;
    let options = textwrap::Options::new(WIDTH)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    let wrapped = |prose: &str| textwrap::fill(&comment_text(prose), &options);
    prose.map_or_else(String::new, |prose| format!("/-- {} -/\n", wrapped(prose)))
}

pub fn string_literal(text: &str) -> String {
    let escaped = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() => format!("\\u{:04x}", u32::from(c)),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}
