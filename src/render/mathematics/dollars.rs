//! Reads `$…$` in a user's prose.
//!
//! Nothing that the user wrote is passed on to LaTeX or HTML: it is read into the tree, and set from there. A formula
//! with anything in it that is not listed here stays text, dollars and all.

use super::{Math, row};
use crate::render::latex::{symbol_for_command, symbol_of};

const DEEPEST_NESTING: usize = 16;
const THIN_SPACE: Math = Math::Symbol("\u{2009}");
/// It ends a group, so that a script after the group never meets one inside it.
const GROUP_END: Math = Math::Symbol("");

const ASCII_SYMBOLS: &str = "+=<>()[]|/!.:;?";
const INFIXES: &str = "+−=<>≤≥≠≈≡≅∼∣∈∉⊂⊆⊃⊇∪∩∖∧∨⊕⊗×÷·±→←↔↦⇒⟹⇔⟺";
const FUNCTIONS: &[&str] = &[
    "mex", "min", "max", "gcd", "lcm", "log", "ln", "lg", "exp", "deg",
];
/// The commands that are not the usual ones for their symbols.
#[rustfmt::skip]
const OTHER_SPELLINGS: &[(&str, &str)] = &[
    ("{", "{"), ("}", "}"), ("&", "&"), ("leq", "≤"), ("geq", "≥"), ("neq", "≠"), ("leqslant", "≤"), ("geqslant", "≥"),
    ("lt", "<"), ("gt", ">"), ("rightarrow", "→"), ("leftarrow", "←"), ("implies", "⟹"), ("land", "∧"), ("lor", "∨"),
    ("lnot", "¬"), ("varnothing", "∅"), ("ast", "∗"), ("star", "⋆"), ("dots", "…"), ("ldots", "…"), ("cdots", "⋯"),
    ("colon", ":"), ("lvert", "|"), ("rvert", "|"), ("vert", "|"), ("triangle", "△"),
];

struct Reader<'a> {
    rest: &'a str,
    depth: usize,
}

fn sign(symbol: &'static str) -> Math {
    if INFIXES.contains(symbol) {
        Math::Infix(Box::new(Math::Symbol(symbol)))
    } else {
        Math::Symbol(symbol)
    }
}

impl<'a> Reader<'a> {
    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        self.rest.chars().next()
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    /// Up to a closing brace, or the end.
    fn row(&mut self) -> Option<Math> {
        let mut parts: Vec<Math> = Vec::new();
        // The scripts that the latest atom has. TeX allows one of each kind.
        let mut scripts = String::new();
        while let Some(next) = self.peek().filter(|&next| next != '}') {
            if !matches!(next, '^' | '_' | '\'') {
                let is_prefix = matches!(
                    parts.last(),
                    None | Some(Math::Infix(_) | Math::Comma | Math::Symbol("("))
                );
                parts.push(match self.atom()? {
                    Math::Infix(sign) if is_prefix && matches!(*sign, Math::Symbol(_)) => *sign,
                    atom => atom,
                });
                scripts.clear();
                continue;
            }
            let is_clash = match next {
                '_' => scripts.contains('_'),
                '\'' if scripts.ends_with('\'') => false,
                _ => scripts.contains(['^', '\'']),
            };
            if is_clash || parts.is_empty() {
                return None;
            }
            scripts += self.take(1);
            parts.push(match next {
                '^' => Math::Raised(Box::new(self.atom()?)),
                '_' => Math::Lowered(Box::new(self.atom()?)),
                _ => Math::Symbol("′"),
            });
        }
        Some(Math::Row(parts))
    }

    fn atom(&mut self) -> Option<Math> {
        let first = self.peek().filter(|_| self.depth < DEEPEST_NESTING)?;
        let text = self.take(first.len_utf8());
        self.depth += 1;
        let atom = match first {
            '{' => {
                let inside = self.row()?;
                self.rest = self.rest.strip_prefix('}')?;
                row![inside, GROUP_END]
            }
            '\\' => self.command()?,
            '0'..='9' => Math::Name(text.to_owned()),
            'a'..='z' | 'A'..='Z' => Math::Variable(text.to_owned()),
            ',' => Math::Comma,
            '-' | '−' => sign("−"),
            '*' | '∗' => Math::Symbol("∗"),
            '…' => Math::Symbol("…"),
            '~' => THIN_SPACE,
            _ => match ASCII_SYMBOLS.find(first) {
                Some(at) => sign(&ASCII_SYMBOLS[at..=at]),
                None => sign(symbol_of(first)?),
            },
        };
        self.depth -= 1;
        Some(atom)
    }

    /// The argument of a command such as `\text`: plain words in braces, or one letter.
    fn words(&mut self) -> Option<&'a str> {
        let first = self.peek()?;
        if first.is_ascii_alphabetic() {
            return Some(self.take(1));
        }
        let (words, rest) = self.rest.strip_prefix('{')?.split_once('}')?;
        self.rest = rest;
        let is_plain = |c: char| c.is_alphanumeric() || " -.,:;'()".contains(c);
        words.chars().all(is_plain).then_some(words)
    }

    fn command(&mut self) -> Option<Math> {
        let letters = self.rest.find(|c: char| !c.is_ascii_alphabetic());
        let first = self.rest.chars().next()?;
        let name = self.take(letters.unwrap_or(self.rest.len()).max(first.len_utf8()));
        let upright = |name: &str| Math::Name(name.to_owned());
        Some(match name {
            "," | ";" | ":" | " " | "quad" => THIN_SPACE,
            "left" | "right" | "big" | "bigl" | "bigr" => self.atom()?,
            "frac" | "tfrac" | "dfrac" => Math::Fraction(Box::new([self.atom()?, self.atom()?])),
            "sqrt" if self.peek()? != '[' => Math::Root(Box::new(self.atom()?)),
            "bmod" | "mod" => Math::infix("mod"),
            "pmod" => {
                let modulus = row![upright("mod"), THIN_SPACE, self.atom()?];
                row![THIN_SPACE, modulus.in_parentheses()]
            }
            "text" | "textrm" | "mathrm" | "operatorname" => upright(self.words()?),
            "mathcal" => Math::Symbol(symbol_for_command(&format!(
                "mathcal{{{}}}",
                self.words()?
            ))?),
            "mathbb" | "mathbf" => {
                Math::Symbol(symbol_for_command(&format!("mathbf{{{}}}", self.words()?))?)
            }
            _ if FUNCTIONS.contains(&name) => {
                let has_bare_operand = self.peek().is_some_and(|next| next.is_alphanumeric());
                row![upright(name), has_bare_operand.then_some(THIN_SPACE)]
            }
            _ => match OTHER_SPELLINGS.iter().find(|own| own.0 == name) {
                Some(own) => sign(own.1),
                None => sign(symbol_for_command(name)?),
            },
        })
    }
}

/// The formula that the text begins with, and its length with its dollars. As in Pandoc, a formula neither begins nor
/// ends with a space, and no digit follows it. So prices stay prices.
fn formula(text: &str) -> Option<(Math, usize)> {
    let dollars = if text.starts_with("$$") { "$$" } else { "$" };
    let (source, after) = text.strip_prefix(dollars)?.split_once(dollars)?;
    let is_price = source.trim() != source || after.starts_with(|c: char| c.is_ascii_digit());
    if source.is_empty() || is_price {
        return None;
    }
    let mut reader = Reader {
        rest: source,
        depth: 0,
    };
    let math = reader.row().filter(|_| reader.rest.is_empty())?;
    Some((math, text.len() - after.len()))
}

impl Math {
    /// A user's prose. In plain text and Markdown it reads as it was written.
    pub fn prose(text: &str) -> Math {
        let mut parts: Vec<Math> = Vec::new();
        let mut start = 0;
        for (at, _) in text.match_indices('$') {
            if at >= start
                && !text[..at].ends_with('\\')
                && let Some((math, length)) = formula(&text[at..])
            {
                parts.push(text[start..at].into());
                start = at + length;
                parts.push(Math::Quoted(text[at..start].to_owned(), Box::new(math)));
            }
        }
        parts.push(text[start..].into());
        Math::Row(parts)
    }
}
