//! Expressions as they were typed.

use crate::base::Span;

#[derive(Clone, Debug)]
pub struct Tree {
    pub node: Node,
    pub span: Span,
    /// The longest way down to a leaf. The parser bounds it, so later passes may recurse.
    pub height: usize,
}

#[derive(Clone, Debug)]
pub enum Node {
    Number(i64),
    Text(String),
    Name(String),
    /// Parentheses. They are kept because `[a..b]` splices and `[(a..b)]` does not.
    Group(Box<Tree>),
    List(Vec<Tree>),
    Set(Vec<Tree>),
    ListOf(Box<Generator>),
    SetOf(Box<Generator>),
    Range(Box<Tree>, Option<Box<Tree>>),
    Call(Name, Vec<Tree>),
    Index(Box<Tree>, Box<Tree>),
    Slice(Box<Tree>, Box<[Option<Tree>; 3]>),
    Negate(Box<Tree>),
    Star(Box<Tree>),
    Not(Box<Tree>),
    Binary(Binary, Box<Tree>, Box<Tree>),
    Chain(Box<Tree>, Vec<(Comparison, Tree)>),
    /// Condition, then, else.
    Conditional(Box<[Tree; 3]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Iff,
    Implies,
    Or,
    And,
    BitOr,
    Xor,
    BitAnd,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
    /// The word `mod`: a remainder, where it cannot be read as a congruence.
    Mod,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    NotIn,
}

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

/// An element and its clauses: a comprehension, a move rule, or a claim on the command line.
#[derive(Clone, Debug)]
pub struct Generator {
    pub element: Tree,
    pub clauses: Vec<ClauseTree>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ClauseTree {
    /// More than one name unpacks.
    For(Vec<Name>, Tree),
    If(Tree),
}

/// `name` or `name(parameters)`.
#[derive(Clone, Debug)]
pub struct Header {
    pub name: Name,
    pub parameters: Vec<Name>,
}

impl ClauseTree {
    pub fn tree(&self) -> &Tree {
        match self {
            ClauseTree::For(_, tree) | ClauseTree::If(tree) => tree,
        }
    }
}

impl Node {
    pub fn children(&self) -> Vec<&Tree> {
        match self {
            Node::Number(_) | Node::Text(_) | Node::Name(_) => Vec::new(),
            Node::Group(inner) | Node::Negate(inner) | Node::Star(inner) | Node::Not(inner) => {
                vec![inner]
            }
            Node::List(items) | Node::Set(items) | Node::Call(_, items) => items.iter().collect(),
            Node::ListOf(generator) | Node::SetOf(generator) => generator
                .clauses
                .iter()
                .map(ClauseTree::tree)
                .chain([&generator.element])
                .collect(),
            Node::Range(low, high) => [&**low].into_iter().chain(high.as_deref()).collect(),
            Node::Index(left, right) | Node::Binary(_, left, right) => vec![left, right],
            Node::Slice(list, bounds) => [&**list]
                .into_iter()
                .chain(bounds.iter().flatten())
                .collect(),
            Node::Chain(first, links) => [&**first]
                .into_iter()
                .chain(links.iter().map(|link| &link.1))
                .collect(),
            Node::Conditional(parts) => parts.iter().collect(),
        }
    }
}

impl Tree {
    pub fn ungrouped(&self) -> &Tree {
        match &self.node {
            Node::Group(inner) => inner.ungrouped(),
            _ => self,
        }
    }

    /// Adds every name that this tree uses or calls, bound here or not.
    pub fn collect_names<'a>(&'a self, names: &mut Vec<&'a str>) {
        match &self.node {
            Node::Name(name) => names.push(name),
            Node::Call(name, _) => names.push(&name.text),
            _ => {}
        }
        for child in self.node.children() {
            child.collect_names(names);
        }
    }
}
