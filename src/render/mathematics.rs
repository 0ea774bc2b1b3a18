//! A lemma's statement as a sentence of mathematics, in HTML. The parentheses are those that were typed.

use super::escape::xml;
use crate::base::words::joined;
use crate::file::{Binding, Lemma, Module};
use crate::syntax::{Binary, ClauseTree, Comparison, Generator, Name, Node, Tree};

struct Typesetter<'a> {
    /// A file's own function is not the built-in one of the same name.
    module: &'a std::sync::Arc<Module>,
}

fn variable(name: &str) -> String {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    match (stem.chars().count(), &name[stem.len()..]) {
        (1, "") => format!("<i>{}</i>", xml(name)),
        (1, digits) => format!("<i>{}</i><sub>{digits}</sub>", xml(stem)),
        _ => xml(name),
    }
}

fn listed_in_words(items: Vec<String>) -> String {
    match &items[..] {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}

fn is_set(tree: &Tree) -> bool {
    matches!(tree.ungrouped().node, Node::Set(_) | Node::SetOf(_))
}

fn operator(operator: Binary) -> &'static str {
    match operator {
        Binary::Iff => " if and only if ",
        Binary::Implies => " ⇒ ",
        Binary::Or => " or ",
        Binary::And => " and ",
        Binary::BitOr => " | ",
        Binary::Xor => " ⊕ ",
        Binary::BitAnd => " &amp; ",
        Binary::ShiftLeft => " ≪ ",
        Binary::ShiftRight => " ≫ ",
        Binary::Add => " + ",
        Binary::Subtract => " − ",
        Binary::Multiply => " · ",
        Binary::Divide | Binary::FloorDivide => " / ",
        Binary::Remainder | Binary::Mod => " mod ",
        Binary::Power => " ^ ",
    }
}

fn relation(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Equal => "=",
        Comparison::NotEqual => "≠",
        Comparison::Less => "&lt;",
        Comparison::LessOrEqual => "≤",
        Comparison::Greater => "&gt;",
        Comparison::GreaterOrEqual => "≥",
        Comparison::In => "∈",
        Comparison::NotIn => "∉",
    }
}

impl Typesetter<'_> {
    /// The name and the arguments, if it is a call of a function that the file does not define.
    fn built_in<'t>(&self, tree: &'t Tree) -> Option<(&'t str, &'t [Tree])> {
        let Node::Call(name, arguments) = &tree.node else {
            return None;
        };
        self.module
            .find(&name.text)
            .is_none()
            .then_some((&name.text, arguments))
    }

    fn each(&self, trees: &[Tree]) -> String {
        joined(trees.iter().map(|tree| self.term(tree)), ", ")
    }

    fn ranging(&self, names: &[&Name], domain: &Tree) -> String {
        let names: Vec<String> = names.iter().map(|name| variable(&name.text)).collect();
        let in_words = listed_in_words(names.clone());
        let with_commas = names.join(", ");
        match (&domain.node, self.built_in(domain)) {
            (Node::Range(low, None), _) => format!("{with_commas} ≥ {}", self.term(low)),
            (Node::Range(low, Some(high)), _) => {
                format!("{} ≤ {with_commas} ≤ {}", self.term(low), self.term(high))
            }
            (_, Some(("games", []))) => format!("games {in_words}"),
            (_, Some(("games", [day]))) => {
                format!("games {in_words} born by day {}", self.term(day))
            }
            (_, Some((kind @ ("lists" | "subsets"), [items, sizes @ ..]))) => {
                let (noun, measure) = if kind == "lists" {
                    ("lists", "length")
                } else {
                    ("finite sets", "size")
                };
                let size = sizes
                    .first()
                    .map(|size| format!(" with {measure} {}", self.sizes(size)));
                format!(
                    "{noun} {in_words} of {}{}",
                    self.members(items),
                    size.unwrap_or_default()
                )
            }
            _ => format!("{with_commas} ∈ {}", self.term(domain)),
        }
    }

    fn sizes(&self, sizes: &Tree) -> String {
        match &sizes.node {
            Node::Range(low, None) => format!("at least {}", self.term(low)),
            Node::Range(low, Some(high)) => {
                format!("from {} to {}", self.term(low), self.term(high))
            }
            _ => self.term(sizes),
        }
    }

    fn members(&self, domain: &Tree) -> String {
        match (&domain.node, self.built_in(domain)) {
            (Node::Range(low, None), _) => format!("numbers ≥ {}", self.term(low)),
            (Node::Range(..), _) => format!("numbers {}", self.sizes(domain)),
            (_, Some(("games", []))) => "games".to_owned(),
            _ => format!("members of {}", self.term(domain)),
        }
    }

    fn clauses(&self, generator: &Generator) -> String {
        let clause = |clause: &ClauseTree| match clause {
            ClauseTree::For(names, domain) if names.len() == 1 => {
                self.ranging(&[&names[0]], domain)
            }
            ClauseTree::For(names, domain) => {
                format!(
                    "({}) ∈ {}",
                    joined(names.iter().map(|name| variable(&name.text)), ", "),
                    self.term(domain)
                )
            }
            ClauseTree::If(condition) => self.term(condition),
        };
        joined(generator.clauses.iter().map(clause), ", ")
    }

    fn call(&self, tree: &Tree, name: &str, arguments: &[Tree]) -> String {
        let inside = self.each(arguments);
        let generator = if let [
            Tree {
                node: Node::ListOf(generator),
                ..
            },
        ] = arguments
        {
            Some(generator)
        } else {
            None
        };
        match (self.built_in(tree).map_or("", |(name, _)| name), generator) {
            ("all" | "any", Some(_)) => format!("({})", self.statement(tree)),
            (_, Some(generator)) => {
                let symbol = [("xor", "⨁"), ("sum", "∑"), ("product", "∏")]
                    .iter()
                    .find(|pair| pair.0 == name)
                    .map_or(xml(name), |pair| pair.1.to_owned());
                format!(
                    "{symbol}({} : {})",
                    self.term(&generator.element),
                    self.clauses(generator)
                )
            }
            ("grundy", _) => format!("𝒢({inside})"),
            ("misere_grundy", _) => format!("𝒢<sup>−</sup>({inside})"),
            ("outcome", _) => format!("<i>o</i>({inside})"),
            ("misere_outcome", _) => format!("<i>o</i><sup>−</sup>({inside})"),
            ("len" | "abs", _) => format!("|{inside}|"),
            ("floor", _) => format!("⌊{inside}⌋"),
            ("ceil", _) => format!("⌈{inside}⌉"),
            ("floor_phi", _)
                if matches!(
                    arguments,
                    [Tree {
                        node: Node::Name(_),
                        ..
                    }]
                ) =>
            {
                format!("⌊φ{inside}⌋")
            }
            ("floor_phi", _) => format!("⌊φ({inside})⌋"),
            ("xor", _) => format!("⨁({inside})"),
            ("sum", _) => format!("∑({inside})"),
            _ => format!("{}({inside})", variable(name)),
        }
    }

    fn term(&self, tree: &Tree) -> String {
        let of = |generator: &Generator| {
            format!(
                "{} : {}",
                self.term(&generator.element),
                self.clauses(generator)
            )
        };
        match &tree.node {
            Node::Number(number) => number.to_string(),
            Node::Text(text) => format!("“{}”", xml(text)),
            Node::Name(name) if ["P", "N", "D"].contains(&name.as_str()) => name.clone(),
            Node::Name(name) => variable(name),
            Node::Group(inner) => format!("({})", self.statement(inner)),
            Node::List(items) => format!("[{}]", self.each(items)),
            Node::Set(items) if items.is_empty() => "∅".to_owned(),
            Node::Set(items) => format!("{{{}}}", self.each(items)),
            Node::ListOf(generator) => format!("[{}]", of(generator)),
            Node::SetOf(generator) => format!("{{{}}}", of(generator)),
            Node::Range(low, high) => {
                format!(
                    "{}…{}",
                    self.term(low),
                    high.as_ref()
                        .map(|high| self.term(high))
                        .unwrap_or_default()
                )
            }
            Node::Call(name, arguments) => self.call(tree, &name.text, arguments),
            Node::Index(list, index) => {
                format!("{}<sub>{}</sub>", self.term(list), self.term(index))
            }
            Node::Slice(list, bounds) => {
                let bounds = bounds.iter().map(|bound| {
                    bound
                        .as_ref()
                        .map(|bound| self.term(bound))
                        .unwrap_or_default()
                });
                let bounds = joined(bounds, ":");
                format!(
                    "{}[{}]",
                    self.term(list),
                    bounds.strip_suffix(':').unwrap_or(&bounds)
                )
            }
            Node::Negate(operand) => format!("−{}", self.term(operand)),
            Node::Star(heap) => format!("∗{}", self.term(heap)),
            Node::Not(operand) => format!("not {}", self.term(operand)),
            Node::Binary(Binary::Power, base, exponent) => {
                format!(
                    "{}<sup>{}</sup>",
                    self.term(base),
                    self.term(exponent.ungrouped())
                )
            }
            Node::Binary(Binary::FloorDivide, left, right) => {
                format!("⌊{} / {}⌋", self.term(left), self.term(right))
            }
            Node::Binary(kind @ (Binary::BitOr | Binary::BitAnd), left, right)
                if is_set(left) || is_set(right) =>
            {
                let symbol = if *kind == Binary::BitOr { '∪' } else { '∩' };
                format!("{} {symbol} {}", self.term(left), self.term(right))
            }
            Node::Binary(kind, left, right) => {
                format!("{}{}{}", self.term(left), operator(*kind), self.term(right))
            }
            Node::Chain(first, links) => {
                let links = links.iter().map(|(comparison, side)| {
                    format!(" {} {}", relation(*comparison), self.term(side))
                });
                self.term(first) + &links.collect::<String>()
            }
            Node::Conditional(parts) => {
                format!(
                    "{} if {}, else {}",
                    self.term(&parts[1]),
                    self.term(&parts[0]),
                    self.term(&parts[2])
                )
            }
        }
    }

    /// A condition that stands alone, where a quantifier needs no parentheses.
    fn statement(&self, tree: &Tree) -> String {
        match self.built_in(tree) {
            Some((
                kind @ ("all" | "any"),
                [
                    Tree {
                        node: Node::ListOf(generator),
                        ..
                    },
                ],
            )) => {
                let quantifier = if kind == "all" { "for all" } else { "for some" };
                format!(
                    "{} {quantifier} {}",
                    self.term(&generator.element),
                    self.clauses(generator)
                )
            }
            _ => self.term(tree),
        }
    }
}

pub fn sentence(lemma: &Lemma, module: &std::sync::Arc<Module>) -> String {
    let setter = Typesetter { module };
    let scope = &lemma.scope;
    let alike = scope
        .variables
        .chunk_by(|one, next| one.value.span.text() == next.value.span.text());
    let ranging = |run: &[Binding]| {
        setter.ranging(
            &Vec::from_iter(run.iter().map(|each| &each.name)),
            &run[0].value,
        )
    };
    let premises = joined(
        scope
            .premises
            .iter()
            .map(|(_, premise)| setter.term(premise)),
        " and ",
    );
    let mut text = match (joined(alike.map(ranging), " and all "), premises) {
        (variables, premises) if variables.is_empty() && premises.is_empty() => String::new(),
        (variables, premises) if variables.is_empty() => format!("If {premises}, then "),
        (variables, premises) if premises.is_empty() => format!("For all {variables}, "),
        (variables, premises) => format!("For all {variables} such that {premises}, "),
    };
    text += &joined(
        lemma.claims.iter().map(|claim| setter.statement(claim)),
        "; and ",
    );
    if !scope.abbreviations.is_empty() {
        let each = scope.abbreviations.iter().map(|each| {
            format!(
                "{} = {}",
                variable(&each.name.text),
                setter.term(&each.value)
            )
        });
        text += &format!(", where {}", listed_in_words(each.collect()));
    }
    text + "."
}
