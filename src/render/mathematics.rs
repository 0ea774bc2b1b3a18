//! A lemma's statement as a sentence of mathematics, in HTML.
//!
//! An operator is written for the types of its operands. The parentheses are those that were typed, and more
//! wherever the language has a rule of precedence that mathematics lacks.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::escape::xml;
use crate::base::words::joined;
use crate::file::{Binding, Lemma, Module};
use crate::syntax::{Binary, ClauseTree, Comparison, Generator, Name, Node, Tree};
use crate::typing::{Expr, Statement};
use crate::value::Type;

/// By the identity of an expression's span.
type Types<'a> = FxHashMap<(usize, Range<usize>), &'a Type>;

struct Typesetter<'a> {
    /// A file's own function is not the built-in one of the same name.
    module: &'a Arc<Module>,
    types: Types<'a>,
}

/// Where several expressions share a span, the outermost is the one that was written.
fn types_in(statement: &Statement) -> Types<'_> {
    let abbreviations = statement.abbreviations.iter().map(|each| &each.1);
    let mut waiting: Vec<&Expr> = statement.exprs().chain(abbreviations).collect();
    let mut types = Types::default();
    while let Some(expr) = waiting.pop() {
        types.entry(expr.span.identity()).or_insert(&expr.ty);
        waiting.extend(expr.children());
    }
    types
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

fn is_connective(operator: Binary) -> bool {
    matches!(
        operator,
        Binary::Iff | Binary::Implies | Binary::Or | Binary::And
    )
}

/// Whether it joins or negates conditions.
fn is_compound(tree: &Tree) -> bool {
    match tree.node {
        Node::Binary(operator, ..) => is_connective(operator),
        Node::Not(_) => true,
        _ => false,
    }
}

/// Whether every reader takes `operand` as a whole, beside an operator on numbers or conditions.
fn binds_plainly(operand: &Tree, outer: Binary) -> bool {
    use Binary::*;
    let inner = match operand.node {
        Node::Binary(inner, ..) => inner,
        Node::Not(_) => return false,
        Node::Negate(_) => return !matches!(outer, Remainder | Mod),
        _ => return true,
    };
    match (inner, outer) {
        // These are written with a raised exponent, or between floor brackets.
        (Power | FloorDivide | ShiftRight, _) => true,
        (Add | Subtract | Multiply | Divide, Add | Subtract) => true,
        (Multiply, Multiply | Divide | FloorDivide | ShiftLeft | ShiftRight) => true,
        (Or | And | BitOr | Xor | BitAnd, _) => inner == outer,
        _ => false,
    }
}

fn operator(operator: Binary) -> &'static str {
    match operator {
        Binary::Iff => "if and only if",
        Binary::Implies => "⇒",
        Binary::Or => "or",
        Binary::And => "and",
        // A bar would say "divides".
        Binary::BitOr => "bitor",
        Binary::Xor => "⊕",
        Binary::BitAnd => "&amp;",
        Binary::Add => "+",
        Binary::Subtract => "−",
        Binary::Multiply | Binary::ShiftLeft => "·",
        Binary::Divide | Binary::FloorDivide | Binary::ShiftRight => "/",
        Binary::Remainder | Binary::Mod => "mod",
        Binary::Power => "^",
    }
}

/// What an operator is between sets, or between lists or strings. `None` if it keeps its usual sign.
fn collection_operator(operator: Binary) -> Option<&'static str> {
    match operator {
        Binary::BitOr => Some("∪"),
        Binary::BitAnd => Some("∩"),
        Binary::Xor => Some("△"),
        Binary::Subtract => Some("∖"),
        Binary::Add => Some("++"),
        _ => None,
    }
}

/// `right` is the type of the right side.
fn relation(comparison: Comparison, right: &Type) -> &'static str {
    use Comparison::*;
    match (comparison, right) {
        (Equal, _) => "=",
        (NotEqual, _) => "≠",
        (Less, Type::Set(_)) => "⊊",
        (LessOrEqual, Type::Set(_)) => "⊆",
        (Greater, Type::Set(_)) => "⊋",
        (GreaterOrEqual, Type::Set(_)) => "⊇",
        (Less, Type::List(_) | Type::Text) => "&lt;<sub>lex</sub>",
        (LessOrEqual, Type::List(_) | Type::Text) => "≤<sub>lex</sub>",
        (Greater, Type::List(_) | Type::Text) => "&gt;<sub>lex</sub>",
        (GreaterOrEqual, Type::List(_) | Type::Text) => "≥<sub>lex</sub>",
        (Less, _) => "&lt;",
        (LessOrEqual, _) => "≤",
        (Greater, _) => "&gt;",
        (GreaterOrEqual, _) => "≥",
        (In, Type::Text) => "occurs in",
        (NotIn, Type::Text) => "does not occur in",
        (In, _) => "∈",
        (NotIn, _) => "∉",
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

    fn type_of(&self, tree: &Tree) -> &Type {
        let found = self.types.get(&tree.ungrouped().span.identity());
        found.copied().unwrap_or(&Type::Never)
    }

    fn is_collection(&self, tree: &Tree) -> bool {
        let ty = self.type_of(tree);
        ty.item().is_some() || *ty == Type::Text
    }

    /// In parentheses, unless it is plain without them.
    fn operand(&self, tree: &Tree, is_plain: bool) -> String {
        if is_plain {
            self.term(tree)
        } else {
            format!("({})", self.term(tree))
        }
    }

    fn binary(&self, kind: Binary, left: &Tree, right: &Tree) -> String {
        let on_collections = self.is_collection(left) || self.is_collection(right);
        if on_collections && let Some(symbol) = collection_operator(kind) {
            let [left, right] = [left, right].map(|side| match side.node {
                Node::Binary(inner, ..) => {
                    self.operand(side, inner == kind || inner == Binary::Multiply)
                }
                _ => self.term(side),
            });
            return format!("{left} {symbol} {right}");
        }
        let symbol = operator(kind);
        let side = |side: &Tree| match side.node {
            Node::Binary(inner, ..) if is_connective(kind) && !is_connective(inner) => {
                self.term(side)
            }
            _ => self.operand(side, binds_plainly(side, kind)),
        };
        let exponent = || format!("<sup>{}</sup>", self.statement(right.ungrouped()));
        match kind {
            Binary::Multiply if on_collections => {
                let mut sides = [left, right];
                sides.sort_by_key(|side| !self.is_collection(side));
                format!("repeat({}, {})", self.term(sides[0]), self.term(sides[1]))
            }
            Binary::Power => self.term(left) + &exponent(),
            Binary::ShiftLeft => format!("{} {symbol} 2{}", side(left), exponent()),
            Binary::ShiftRight => format!("⌊{} {symbol} 2{}⌋", side(left), exponent()),
            Binary::FloorDivide => format!("⌊{} {symbol} {}⌋", side(left), side(right)),
            _ => format!("{} {symbol} {}", side(left), side(right)),
        }
    }

    fn link(&self, comparison: Comparison, side: &Tree) -> String {
        // `a = b mod m` would be a congruence.
        let is_plain = !matches!(side.node, Node::Binary(Binary::Remainder | Binary::Mod, ..));
        let symbol = relation(comparison, self.type_of(side));
        format!(" {symbol} {}", self.operand(side, is_plain))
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
            (built_in, Some(generator)) => {
                let symbol = [("xor", "⨁"), ("sum", "∑"), ("product", "∏")]
                    .iter()
                    .find(|pair| pair.0 == built_in)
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
            // With an ellipsis, `{0, 2…8}` would be the even numbers.
            Node::Range(low, high) => {
                format!(
                    "{}..{}",
                    self.term(low),
                    high.as_ref()
                        .map(|high| self.term(high))
                        .unwrap_or_default()
                )
            }
            Node::Call(name, arguments) => self.call(tree, &name.text, arguments),
            Node::Index(list, index) => {
                format!("{}[{}]", self.term(list), self.term(index))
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
            Node::Not(operand) => {
                let is_plain = !matches!(operand.node, Node::Binary(..) | Node::Chain(..));
                format!("not {}", self.operand(operand, is_plain))
            }
            Node::Binary(kind, left, right) => self.binary(*kind, left, right),
            Node::Chain(first, links) => {
                let links = links
                    .iter()
                    .map(|(comparison, side)| self.link(*comparison, side));
                self.term(first) + &links.collect::<String>()
            }
            Node::Conditional(_) => format!("({})", self.statement(tree)),
        }
    }

    /// A condition that stands alone, where a quantifier or an `if` needs no parentheses.
    fn statement(&self, tree: &Tree) -> String {
        if let Node::Conditional(parts) = &tree.node {
            let [condition, then, otherwise] = &**parts;
            // A quantifier at the end would seem to cover the whole.
            let otherwise = match otherwise.node {
                Node::Conditional(_) => self.statement(otherwise),
                _ => self.operand(otherwise, !is_compound(otherwise)),
            };
            let then = self.operand(then, !is_compound(then));
            return format!("{then} if {}, else {otherwise}", self.term(condition));
        }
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
                    self.operand(&generator.element, !is_compound(&generator.element)),
                    self.clauses(generator)
                )
            }
            _ => self.term(tree),
        }
    }
}

pub fn sentence(lemma: &Lemma, typed: &Statement, module: &Arc<Module>) -> String {
    let types = types_in(typed);
    let setter = Typesetter { module, types };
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
        scope.premises.iter().map(|(_, premise)| {
            setter.operand(premise, scope.premises.len() == 1 || !is_compound(premise))
        }),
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
            let is_condition =
                is_compound(&each.value) || matches!(each.value.node, Node::Chain(..));
            let link = if is_condition {
                format!(" = ({})", setter.term(&each.value))
            } else {
                setter.link(Comparison::Equal, &each.value)
            };
            variable(&each.name.text) + &link
        });
        text += &format!(", where {}", listed_in_words(each.collect()));
    }
    text + "."
}
