//! Sets mathematics as HTML, as LaTeX that needs no package, and as plain text.

use super::Math;
use crate::base::literal::string_literal;
use crate::base::with_stack;
use crate::render::escape::{latex, xml};
use crate::render::latex::math_symbol;

/// A name or a string may break after so many characters, so that it stays on the page.
const LONGEST_UNBROKEN: usize = 32;

/// The symbols that need more than a command for their character.
const LATEX_SYMBOLS: &[(&str, &str)] = &[
    ("{", r"\{"),
    ("}", r"\}"),
    ("&", r"\mathbin{\&}"),
    ("", "{}"),
    ("\u{2009}", r"\,"),
    ("\\", r"\backslash "),
    ("…", r"\ldots "),
    ("⋯", r"\cdots "),
    ("−", "-"),
    ("∗", "{*}"),
    ("++", r"\mathbin{+\!\!+}"),
    ("..", r"\mathinner{\ldotp\ldotp}"),
    ("△", r"\bigtriangleup "),
    ("⊊", r"\mathrel{\mathop{\subset}\limits_{\ne}}"),
    ("⊋", r"\mathrel{\mathop{\supset}\limits_{\ne}}"),
];

/// A stretch of plain text.
pub struct Run {
    pub text: String,
    /// Whether it is in the lemma language, and not prose.
    pub is_code: bool,
}

/// A letter and its subscript, if the name is no more than that, as `g1` is.
pub(super) fn as_letter(name: &str) -> Option<(&str, &str)> {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    (stem.chars().count() == 1).then(|| (stem, &name[stem.len()..]))
}

#[derive(Default)]
struct Latex {
    text: String,
    is_in_math: bool,
    /// Prose cannot leave math mode inside a subscript or an exponent.
    is_in_script: bool,
}

impl Latex {
    fn push(&mut self, text: &str, is_math: bool) {
        if self.is_in_math != is_math {
            // Two dollars in a row would open a display.
            self.text += if self.text.ends_with('$') { "{}$" } else { "$" };
            self.is_in_math = is_math;
        }
        if text.starts_with('$') && self.text.ends_with('$') {
            self.text += "{}";
        }
        self.text += text;
    }

    fn in_font(&mut self, command: &str, text: &str) {
        let characters: Vec<char> = text.chars().collect();
        let piece = |piece: &[char]| format!(r"\{command}{{{}}}", latex(&String::from_iter(piece)));
        let pieces: Vec<String> = characters.chunks(LONGEST_UNBROKEN).map(piece).collect();
        self.push(&pieces.join(r"\allowbreak"), true);
    }

    fn script(&mut self, open: &str, script: &Math) {
        self.push(open, true);
        let was_in_script = std::mem::replace(&mut self.is_in_script, true);
        self.set(script);
        self.is_in_script = was_in_script;
        self.push("}", true);
    }

    fn symbol(&mut self, symbol: &str) {
        let special = LATEX_SYMBOLS.iter().find(|entry| entry.0 == symbol);
        match (special, symbol.chars().next().and_then(math_symbol)) {
            (Some((_, command)), _) => self.push(command, true),
            (None, Some(command)) => self.push(&format!("{command} "), true),
            (None, None) => self.push(symbol, true),
        }
    }

    fn set(&mut self, math: &Math) {
        match math {
            Math::Words(words) if words.is_empty() => {}
            Math::Words(words) if self.is_in_script => self.in_font("textnormal", words),
            Math::Words(words) => self.push(&latex(words), false),
            Math::Name(digits) if digits.chars().all(|c| c.is_ascii_digit()) => {
                self.push(digits, true)
            }
            Math::Name(name) => self.in_font("textnormal", name),
            Math::Variable(name) => match as_letter(name) {
                Some((letter, digits)) if letter.chars().all(|c| c.is_ascii_alphabetic()) => {
                    self.push(letter, true);
                    if !digits.is_empty() {
                        self.push(&format!("_{{{digits}}}"), true);
                    }
                }
                _ => self.in_font("textit", name),
            },
            Math::Text(text) => self.in_font("texttt", &string_literal(text)),
            Math::Code(text) => {
                self.push(&format!(r"\texttt{{{}}}", latex(text)), self.is_in_script)
            }
            // After a bar, TeX would take a sign for a subtraction.
            Math::Symbol("−") if self.text.ends_with('|') => self.push("{-}", true),
            Math::Symbol(symbol) => self.symbol(symbol),
            Math::Infix(sign) if let Math::Symbol(symbol) = **sign => self.symbol(symbol),
            Math::Infix(word) if matches!(**word, Math::Name(_)) => {
                self.push(r"\mathbin{", true);
                self.set(word);
                self.push("}", true);
            }
            Math::Infix(inner) | Math::Written(_, inner) | Math::Quoted(_, inner) => {
                self.set(inner)
            }
            Math::Fraction(parts) => {
                self.script(r"\frac{", &parts[0]);
                self.script("{", &parts[1]);
            }
            Math::Root(inner) => self.script(r"\sqrt{", inner),
            // TeX's own penalty for a break after an operator is 700.
            Math::Comma => self.push(r",\penalty800 ", true),
            Math::Raised(script) => self.script("^{", script),
            Math::Lowered(script) => self.script("_{", script),
            Math::Row(parts) => parts.iter().for_each(|part| with_stack(|| self.set(part))),
        }
    }
}

impl Math {
    pub fn html(&self) -> String {
        match self {
            Math::Words(text) | Math::Name(text) => xml(text),
            Math::Variable(name) => match as_letter(name) {
                Some((letter, "")) => format!("<i>{}</i>", xml(letter)),
                Some((letter, digits)) => format!("<i>{}</i><sub>{digits}</sub>", xml(letter)),
                None => xml(name),
            },
            Math::Text(text) => format!("“{}”", xml(text)),
            Math::Code(text) => format!("<code>{}</code>", xml(text)),
            Math::Symbol(symbol) => xml(symbol),
            Math::Infix(operator) => format!(" {} ", operator.html()),
            Math::Comma => ", ".to_owned(),
            Math::Raised(script) => format!("<sup>{}</sup>", script.html()),
            Math::Lowered(script) => format!("<sub>{}</sub>", script.html()),
            Math::Row(parts) => parts
                .iter()
                .map(|part| with_stack(|| part.html()))
                .collect(),
            Math::Written(_, math) | Math::Quoted(_, math) => math.html(),
            Math::Fraction(parts) => format!(
                "<sup>{}</sup>⁄<sub>{}</sub>",
                parts[0].html(),
                parts[1].html()
            ),
            Math::Root(inner) => format!("√({})", inner.html()),
        }
    }

    /// For running text. Its lines break best if they are not justified.
    pub fn latex(&self) -> String {
        let mut setter = Latex::default();
        setter.set(self);
        setter.push("", false);
        setter.text
    }

    /// Its prose, and its formulas in the lemma language.
    pub fn runs(&self) -> Vec<Run> {
        let mut runs = Vec::new();
        self.add_runs(&mut runs);
        runs
    }

    pub fn plain(&self) -> String {
        self.runs().into_iter().map(|run| run.text).collect()
    }

    fn add_runs(&self, runs: &mut Vec<Run>) {
        let text = match self {
            Math::Row(parts) => return parts.iter().for_each(|part| part.add_runs(runs)),
            Math::Words(text) | Math::Name(text) | Math::Variable(text) => text.clone(),
            Math::Written(text, _) | Math::Quoted(text, _) | Math::Code(text) => text.clone(),
            Math::Fraction(parts) => format!("({})/({})", parts[0].plain(), parts[1].plain()),
            Math::Root(inner) => format!("√({})", inner.plain()),
            Math::Text(text) => string_literal(text),
            Math::Symbol("≤") => "<=".to_owned(),
            Math::Symbol("≥") => ">=".to_owned(),
            Math::Symbol("∈") => "in".to_owned(),
            Math::Symbol(symbol) => (*symbol).to_owned(),
            Math::Infix(operator) => format!(" {} ", operator.plain()),
            Math::Comma => ", ".to_owned(),
            Math::Raised(script) => format!("**({})", script.plain()),
            Math::Lowered(script) => format!("_{}", script.plain()),
        };
        let is_code = !matches!(self, Math::Words(_) | Math::Quoted(..));
        match runs.last_mut() {
            Some(last) if last.is_code == is_code => last.text += &text,
            _ => runs.push(Run { text, is_code }),
        }
    }
}
