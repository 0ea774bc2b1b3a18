//! Tokens to tree, by precedence climbing.

use std::sync::Arc;

use super::ambiguity::refuse_two_readings;
use super::lexer::{Token, tokenize};
use super::{Binary, ClauseTree, Comparison, Generator, Header, Name, Node, Tree};
use crate::base::words::shortened;
use crate::base::{Diagnostic, Source, Span, limits, with_stack};

type Parsed<T> = Result<T, Diagnostic>;

pub fn parse_expression(source: &Arc<Source>) -> Parsed<Tree> {
    parse_all(source, Parser::expression)
}

/// An expression followed by any number of `for` and `if` clauses.
pub fn parse_generator(source: &Arc<Source>) -> Parsed<Generator> {
    parse_all(source, Parser::generator)
}

/// Expressions with commas between them, and then their clauses.
pub fn parse_columns(source: &Arc<Source>) -> Parsed<(Vec<Tree>, Vec<ClauseTree>)> {
    parse_all(source, |parser| {
        let mut columns = Vec::new();
        loop {
            let Generator {
                element, clauses, ..
            } = parser.generator()?;
            columns.push(element);
            if !clauses.is_empty() || !parser.eat(",") {
                return Ok((columns, clauses));
            }
        }
    })
}

pub fn parse_header(source: &Arc<Source>) -> Parsed<Header> {
    parse_all(source, |parser| {
        let name = parser.name()?;
        let parameters = if parser.eat("(") {
            parser.separated(")", Parser::name)?
        } else {
            Vec::new()
        };
        refuse_repeats(&parameters)?;
        Ok(Header { name, parameters })
    })
}

fn parse_all<T>(source: &Arc<Source>, part: impl FnOnce(&mut Parser) -> Parsed<T>) -> Parsed<T> {
    let mut parser = Parser {
        tokens: tokenize(source)?,
        next: 0,
        brackets: 0,
        depth: 0,
    };
    let parsed = part(&mut parser)?;
    if *parser.peek() == Token::End {
        Ok(parsed)
    } else {
        Err(parser.unexpected("an operator or the end"))
    }
}

fn refuse_repeats(names: &[Name]) -> Parsed<()> {
    if let Some(extra) = names.get(limits::VARIABLES) {
        return Err(too_deep(&extra.span, "names", limits::VARIABLES));
    }
    for (index, name) in names.iter().enumerate() {
        if name.text != "_"
            && names[..index]
                .iter()
                .any(|earlier| earlier.text == name.text)
        {
            return Err(
                Diagnostic::at(&name.span, format!("`{}` is named twice", name.text))
                    .help("rename one of them"),
            );
        }
    }
    Ok(())
}

fn too_deep(span: &Span, what: &str, limit: usize) -> Diagnostic {
    Diagnostic::at(span, format!("this passes the limit of {limit} {what}"))
        .help("split it up, with `define` or `where`")
}

/// How tightly operators bind, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Iff,
    Implies,
    Or,
    And,
    Not,
    Comparison,
    Range,
    BitOr,
    Xor,
    BitAnd,
    Shift,
    Sum,
    Product,
    Prefix,
    Power,
}

/// An operator, its level, and the loosest level that its right operand may use.
fn binary_operator(token: &Token) -> Option<(Binary, Level, Level)> {
    let spelling = match token {
        Token::Symbol(symbol) => symbol,
        Token::Name(word) => word.as_str(),
        _ => return None,
    };
    Some(match spelling {
        "iff" => (Binary::Iff, Level::Iff, Level::Implies),
        "implies" => (Binary::Implies, Level::Implies, Level::Implies),
        "or" => (Binary::Or, Level::Or, Level::And),
        "and" => (Binary::And, Level::And, Level::Not),
        "|" => (Binary::BitOr, Level::BitOr, Level::Xor),
        "xor" | "XOR" => (Binary::Xor, Level::Xor, Level::BitAnd),
        "&" => (Binary::BitAnd, Level::BitAnd, Level::Shift),
        "<<" => (Binary::ShiftLeft, Level::Shift, Level::Sum),
        ">>" => (Binary::ShiftRight, Level::Shift, Level::Sum),
        "+" => (Binary::Add, Level::Sum, Level::Product),
        "-" => (Binary::Subtract, Level::Sum, Level::Product),
        "*" => (Binary::Multiply, Level::Product, Level::Prefix),
        "/" => (Binary::Divide, Level::Product, Level::Prefix),
        "//" => (Binary::FloorDivide, Level::Product, Level::Prefix),
        "%" => (Binary::Remainder, Level::Product, Level::Prefix),
        "mod" => (Binary::Mod, Level::Product, Level::Prefix),
        "**" => (Binary::Power, Level::Power, Level::Prefix),
        _ => return None,
    })
}

struct Parser {
    tokens: Vec<(Token, Span)>,
    next: usize,
    brackets: usize,
    depth: usize,
}

impl Parser {
    fn peek(&self) -> &Token {
        &self.tokens[self.next].0
    }

    fn here(&self) -> Span {
        self.tokens[self.next].1.clone()
    }

    fn sees(&self, symbol: &'static str) -> bool {
        *self.peek() == Token::Symbol(symbol)
    }

    fn eat(&mut self, symbol: &'static str) -> bool {
        let found = self.sees(symbol);
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, symbol: &'static str) -> Parsed<()> {
        if self.eat(symbol) {
            Ok(())
        } else {
            Err(self.unexpected(&format!("`{symbol}`")))
        }
    }

    fn since(&self, start: &Span) -> Span {
        start.to(&self.tokens[self.next.saturating_sub(1)].1)
    }

    fn unexpected(&self, wanted: &str) -> Diagnostic {
        let typed = shortened(&self.here().text(), 30);
        let help = match self.peek() {
            Token::End => format!("add {wanted}"),
            Token::Symbol("else") => {
                "inside a `for` or `if` clause, put a conditional in parentheses".to_owned()
            }
            Token::Symbol("for") if self.next == 0 => {
                "put the claim first, as in `n >= 0 for n in 0..`".to_owned()
            }
            Token::Symbol("for") => {
                "put a generator in brackets or in a call, as in `all(… for x in D)`".to_owned()
            }
            Token::Symbol(",") => {
                "put a list in brackets, and give each variable its own `for`".to_owned()
            }
            Token::Name(word) if word == "is" => "write `==`".to_owned(),
            Token::Name(word)
                if ["AND", "OR", "NOT", "IFF", "IMPLIES", "MOD"].contains(&word.as_str()) =>
            {
                format!("write `{}`", word.to_lowercase())
            }
            Token::Name(_) | Token::Number(_) | Token::Text(_) => {
                format!("put an operator or a comma before `{typed}`")
            }
            Token::Symbol(_) => format!("put {wanted} here, or remove `{typed}`"),
        };
        let found = if *self.peek() == Token::End {
            "the end".to_owned()
        } else {
            format!("`{typed}`")
        };
        Diagnostic::at(&self.here(), format!("expected {wanted}, found {found}")).help(help)
    }

    fn finish(&self, start: &Span, node: Node) -> Parsed<Tree> {
        let own_height = match &node {
            Node::ListOf(generator) | Node::SetOf(generator) => generator.clauses.len(),
            Node::Chain(_, links) => links.len(),
            _ => 1,
        };
        let height = own_height
            + node
                .children()
                .iter()
                .map(|child| child.height)
                .max()
                .unwrap_or(0);
        let tree = Tree {
            node,
            span: self.since(start),
            height,
        };
        if height > limits::EXPRESSION_DEPTH {
            return Err(too_deep(
                &self.here(),
                "nested operators",
                limits::EXPRESSION_DEPTH,
            ));
        }
        refuse_two_readings(&tree)?;
        Ok(tree)
    }

    fn nested<T>(&mut self, part: impl FnOnce(&mut Parser) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= limits::EXPRESSION_DEPTH {
            return Err(too_deep(
                &self.here(),
                "nested operators",
                limits::EXPRESSION_DEPTH,
            ));
        }
        self.depth += 1;
        let parsed = with_stack(|| part(self));
        self.depth -= 1;
        parsed
    }

    fn bracketed<T>(&mut self, inside: impl FnOnce(&mut Parser) -> Parsed<T>) -> Parsed<T> {
        if self.brackets >= limits::BRACKET_DEPTH {
            return Err(too_deep(
                &self.here(),
                "nested brackets",
                limits::BRACKET_DEPTH,
            ));
        }
        self.next += 1;
        self.brackets += 1;
        let parsed = inside(self);
        self.brackets -= 1;
        parsed
    }

    fn name(&mut self) -> Parsed<Name> {
        let Token::Name(text) = self.peek().clone() else {
            return Err(self.unexpected("a name"));
        };
        let span = self.here();
        self.next += 1;
        Ok(Name { text, span })
    }

    fn separated<T>(
        &mut self,
        closing: &'static str,
        item: fn(&mut Parser) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(closing) {
            items.push(item(self)?);
            if !self.eat(",") {
                self.expect(closing)?;
                break;
            }
        }
        Ok(items)
    }

    fn expression(&mut self) -> Parsed<Tree> {
        match self.expression_or_guarded()? {
            (tree, None) => Ok(tree),
            (_, Some(condition)) => Err(missing_else(&condition)),
        }
    }

    /// An expression, and the condition of an `if` after it that turned out to have no `else`.
    fn expression_or_guarded(&mut self) -> Parsed<(Tree, Option<Tree>)> {
        let then = self.operation(Level::Iff)?;
        if !self.eat("if") {
            return Ok((then, None));
        }
        let condition = self.operation(Level::Iff)?;
        if !self.eat("else") {
            return Ok((then, Some(condition)));
        }
        let (otherwise, guard) = self.nested(Parser::expression_or_guarded)?;
        let span = then.span.to(&otherwise.span);
        let tree = self.finish(
            &span,
            Node::Conditional(Box::new([condition, then, otherwise])),
        )?;
        Ok((Tree { span, ..tree }, guard))
    }

    fn generator(&mut self) -> Parsed<Generator> {
        let (element, guard) = self.expression_or_guarded()?;
        let mut clauses: Vec<ClauseTree> = guard.into_iter().map(ClauseTree::If).collect();
        loop {
            if clauses.len() > limits::EXPRESSION_DEPTH {
                return Err(too_deep(&self.here(), "clauses", limits::EXPRESSION_DEPTH));
            } else if self.eat("if") {
                clauses.push(ClauseTree::If(self.operation(Level::Iff)?));
            } else if self.eat("for") {
                let names = self.pattern()?;
                self.expect("in").map_err(|error| {
                    error.help("write `for n in 1..`, with the name and then its domain")
                })?;
                clauses.push(ClauseTree::For(names, self.operation(Level::Iff)?));
            } else {
                return Ok(Generator {
                    span: self.since(&element.span),
                    element,
                    clauses,
                });
            }
        }
    }

    fn pattern(&mut self) -> Parsed<Vec<Name>> {
        let closing = [("(", ")"), ("[", "]")]
            .into_iter()
            .find(|(opening, _)| self.eat(opening))
            .map(|pair| pair.1);
        let mut names = vec![self.name()?];
        if closing == Some("]") && !self.sees(",") {
            return Err(self.unexpected("`,`"));
        }
        while self.eat(",") {
            names.push(self.name()?);
        }
        closing.map_or(Ok(()), |closing| self.expect(closing))?;
        refuse_repeats(&names)?;
        Ok(names)
    }

    fn operation(&mut self, loosest: Level) -> Parsed<Tree> {
        self.nested(|parser| {
            let start = parser.here();
            let mut left = parser.prefixed(loosest)?;
            while let Some(node) = parser.continuation(&mut left, loosest)? {
                left = parser.finish(&start, node)?;
            }
            Ok(left)
        })
    }

    /// The node that takes `left` as its first operand, if the next operator binds tightly enough.
    fn continuation(&mut self, left: &mut Tree, loosest: Level) -> Parsed<Option<Node>> {
        let take = |left: &mut Tree| {
            let placeholder = Tree {
                node: Node::Number(0),
                span: left.span.clone(),
                height: 1,
            };
            Box::new(std::mem::replace(left, placeholder))
        };
        if let Some((operator, level, right_level)) = binary_operator(self.peek())
            && level >= loosest
        {
            if operator == Binary::Iff && matches!(left.node, Node::Binary(Binary::Iff, ..)) {
                let help = "add parentheses, or write `(a iff b) and (b iff c)`";
                return Err(Diagnostic::at(&self.here(), "`iff` does not chain").help(help));
            }
            self.next += 1;
            return Ok(Some(Node::Binary(
                operator,
                take(left),
                Box::new(self.operation(right_level)?),
            )));
        }
        if Level::Range >= loosest && self.eat("..") {
            let high = if self.sees_operand() {
                Some(Box::new(self.operation(Level::BitOr)?))
            } else {
                None
            };
            return Ok(Some(Node::Range(take(left), high)));
        }
        let mut links = Vec::new();
        while Level::Comparison >= loosest
            && let Some(comparison) = self.comparison()
        {
            links.push((comparison, self.operation(Level::Range)?));
        }
        Ok((!links.is_empty()).then(|| Node::Chain(take(left), links)))
    }

    fn sees_operand(&self) -> bool {
        match self.peek() {
            Token::Symbol(symbol) => ["(", "[", "{", "-", "+", "*", "xor"].contains(symbol),
            Token::Name(word) => !["implies", "iff"].contains(&word.as_str()),
            token => *token != Token::End,
        }
    }

    fn comparison(&mut self) -> Option<Comparison> {
        let Token::Symbol(symbol) = *self.peek() else {
            return None;
        };
        let comparison = match symbol {
            "==" => Comparison::Equal,
            "!=" => Comparison::NotEqual,
            "<" => Comparison::Less,
            "<=" => Comparison::LessOrEqual,
            ">" => Comparison::Greater,
            ">=" => Comparison::GreaterOrEqual,
            "in" => Comparison::In,
            "not in" => Comparison::NotIn,
            "not" if self.tokens[self.next + 1].0 == Token::Symbol("in") => Comparison::NotIn,
            _ => return None,
        };
        self.next += if symbol == "not" { 2 } else { 1 };
        Some(comparison)
    }

    fn prefixed(&mut self, loosest: Level) -> Parsed<Tree> {
        let start = self.here();
        let node = if loosest <= Level::Not && self.eat("not") {
            Node::Not(Box::new(self.operation(Level::Not)?))
        } else if self.eat("-") {
            Node::Negate(Box::new(self.operation(Level::Prefix)?))
        } else if self.eat("*") {
            let heap = self.operation(Level::Power)?;
            if !matches!(heap.node, Node::Name(_) | Node::Number(_) | Node::Group(_)) {
                let help = format!("write `*({})`", heap.span.text());
                return Err(Diagnostic::at(
                    &heap.span,
                    "a leading `*` takes one name, number or parenthesis",
                )
                .help(help));
            }
            Node::Star(Box::new(heap))
        } else {
            return self.suffixed();
        };
        self.finish(&start, node)
    }

    fn suffixed(&mut self) -> Parsed<Tree> {
        let start = self.here();
        let mut tree = self.atom()?;
        while self.sees("[") {
            let node = self.bracketed(|parser| parser.subscript(tree))?;
            tree = self.finish(&start, node)?;
        }
        if self.sees("(") {
            self.refuse_bracketed_mod()?;
            let factor = self
                .bracketed(Parser::expression)
                .map_or("…".to_owned(), |inner| inner.span.text());
            let help = format!("write `{}*({factor})`", tree.span.text());
            return Err(Diagnostic::at(&tree.span, "a product needs its `*`").help(help));
        }
        Ok(tree)
    }

    fn refuse_bracketed_mod(&self) -> Parsed<()> {
        match &self.tokens[self.next + 1..] {
            [
                (Token::Name(word), span),
                (Token::Name(_) | Token::Number(_), _),
                ..,
            ] if word == "mod" => Err(Diagnostic::at(span, "`(mod m)` is not an operator")
                .help("write a congruence as `a % m == b % m`")),
            _ => Ok(()),
        }
    }

    fn subscript(&mut self, list: Tree) -> Parsed<Node> {
        let bound = |parser: &mut Parser| {
            (!parser.sees(":") && !parser.sees("]"))
                .then(|| parser.expression())
                .transpose()
        };
        let start = bound(self)?;
        if !self.eat(":") {
            let index = start.ok_or_else(|| self.unexpected("an index"))?;
            self.expect("]")?;
            return Ok(Node::Index(Box::new(list), Box::new(index)));
        }
        let end = bound(self)?;
        let step = if self.eat(":") { bound(self)? } else { None };
        self.expect("]")?;
        Ok(Node::Slice(Box::new(list), Box::new([start, end, step])))
    }

    fn atom(&mut self) -> Parsed<Tree> {
        let start = self.here();
        let node = match self.peek().clone() {
            Token::Number(value) => self.literal(Node::Number(value)),
            Token::Text(text) => self.literal(Node::Text(text)),
            Token::Name(name) if name == "XOR" => self.name_or_call("xor".to_owned())?,
            Token::Symbol("xor") => self.name_or_call("xor".to_owned())?,
            Token::Name(name) => self.name_or_call(name)?,
            Token::Symbol("(") => self.bracketed(|parser| parser.contents(")"))?,
            Token::Symbol("[") => self.bracketed(|parser| parser.contents("]"))?,
            Token::Symbol("{") => match self.bracketed(|parser| parser.contents("}"))? {
                Node::List(items) => Node::Set(items),
                Node::ListOf(generator) => Node::SetOf(generator),
                other => other,
            },
            _ => return Err(self.unexpected("a value")),
        };
        self.finish(&start, node)
    }

    fn literal(&mut self, node: Node) -> Node {
        self.next += 1;
        node
    }

    fn name_or_call(&mut self, text: String) -> Parsed<Node> {
        let span = self.here();
        self.next += 1;
        if !self.sees("(") {
            return Ok(Node::Name(text));
        }
        self.refuse_bracketed_mod()?;
        let opening = self.here();
        let arguments = match self.bracketed(|parser| parser.contents(")"))? {
            Node::List(items) => items,
            Node::Group(only) => vec![*only],
            generator => vec![self.finish(&opening, generator)?],
        };
        Ok(Node::Call(Name { text, span }, arguments))
    }

    /// What stands between brackets: a list, a comprehension, or in parentheses a single grouped item.
    fn contents(&mut self, closing: &'static str) -> Parsed<Node> {
        if self.eat(closing) {
            return Ok(Node::List(Vec::new()));
        }
        let generator = self.generator()?;
        match generator.clauses.first() {
            Some(ClauseTree::If(condition)) => Err(missing_else(condition)),
            Some(ClauseTree::For(..)) => self
                .expect(closing)
                .map(|()| Node::ListOf(Box::new(generator))),
            None if self.eat(",") => {
                let rest = self.separated(closing, Parser::expression)?;
                Ok(Node::List(
                    [generator.element].into_iter().chain(rest).collect(),
                ))
            }
            None if closing == ")" => self
                .expect(closing)
                .map(|()| Node::Group(Box::new(generator.element))),
            None => self
                .expect(closing)
                .map(|()| Node::List(vec![generator.element])),
        }
    }
}

fn missing_else(condition: &Tree) -> Diagnostic {
    Diagnostic::at(&condition.span, "this `if` has no `else`")
        .help("write `a if c else b`; for a premise, use `implies` or `given`")
}
