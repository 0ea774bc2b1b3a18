//! From a typed expression to its mathematics: the sign of each operator, and the parentheses.

use super::setting::as_letter;
use super::{Math, Notation, row};
use crate::base::with_stack;
use crate::typing::{
    Arithmetic, CollectionOp, Comparison, Convention, DomainOp, Expr, Fold, FractionOp, GameOp,
    Kind, Measure, Op, Slot,
};
use crate::value::{GameId, Native, Type};

/// The outermost operator of a term.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    Atom,
    Power,
    Negation,
    Product,
    Quotient,
    Sum,
    /// One with no agreed precedence: `mod`, and those on bits, sets and lists.
    Other(&'static str),
    Range,
    Relation,
    Not,
    Connective(&'static str),
    /// It ends in an `else` or a quantifier, which would seem to cover what follows.
    Loose,
}

pub(super) struct Term {
    pub math: Math,
    pub shape: Shape,
}

const MOD: Shape = Shape::Other("mod");

/// A relation between two sides. The type is that of the right side.
type Link<'e> = (&'e Expr, Comparison, &'e Expr, &'e Type);

impl Shape {
    fn is_logical(self) -> bool {
        matches!(self, Shape::Not | Shape::Connective(_) | Shape::Loose)
    }

    /// Whether every reader takes it as a whole, on this side of an operator.
    fn binds_plainly(self, outer: Shape, is_left: bool) -> bool {
        use Shape::*;
        match (self, outer) {
            (Atom | Power, _) => true,
            (Connective(inner), Connective(outer)) => {
                inner == outer && matches!(inner, " and " | " or ")
            }
            (_, Connective(_)) => !self.is_logical(),
            // `a = b mod m` would be a congruence.
            (MOD, Relation) => is_left,
            (Range, Relation) => !is_left,
            (_, Relation) => self != Relation && !self.is_logical(),
            (Negation | Product | Quotient | Sum, Range) => true,
            (Product | Quotient, Sum) => true,
            (Negation, _) => is_left && outer != MOD,
            (Sum, Sum) | (Product, Product | Quotient) => is_left,
            (Other(_), _) => is_left && self == outer && self != MOD,
            _ => false,
        }
    }
}

impl Term {
    pub fn new(math: Math, shape: Shape) -> Term {
        Term { math, shape }
    }

    pub fn atom(math: Math) -> Term {
        Term::new(math, Shape::Atom)
    }

    fn bare_if(self, is_plain: impl FnOnce(Shape) -> bool) -> Math {
        if is_plain(self.shape) {
            self.math
        } else {
            self.math.in_parentheses()
        }
    }

    fn beside(self, outer: Shape, is_left: bool) -> Math {
        self.bare_if(|shape| shape.binds_plainly(outer, is_left))
    }

    fn into_atom(self) -> Math {
        self.bare_if(|shape| shape == Shape::Atom)
    }

    /// Where a comma, a colon or a bracket ends it.
    pub fn into_item(self) -> Math {
        self.bare_if(|shape| shape != Shape::Loose)
    }

    /// Where words follow it.
    pub fn into_clause(self) -> Math {
        self.bare_if(|shape| !shape.is_logical())
    }

    fn infix(self, operator: Math, shape: Shape, right: Term) -> Term {
        let [left, right] = [self.beside(shape, true), right.beside(shape, false)];
        Term::new(row![left, operator, right], shape)
    }

    fn other(self, symbol: &'static str, right: Term) -> Term {
        self.infix(Math::infix(symbol), Shape::Other(symbol), right)
    }

    fn over(self, divisor: Term) -> Term {
        self.infix(Math::infix("/"), Shape::Quotient, divisor)
    }

    fn floor(self) -> Term {
        Term::atom(self.into_item().between("⌊", "⌋"))
    }

    fn raised_to(self, exponent: Term) -> Term {
        let exponent = Math::Raised(Box::new(exponent.math));
        Term::new(row![self.into_atom(), exponent], Shape::Power)
    }

    fn negative(self) -> Term {
        let operand = self.bare_if(|shape| matches!(shape, Shape::Atom | Shape::Power));
        Term::new(row![Math::Symbol("−"), operand], Shape::Negation)
    }
}

/// Whether it is set with an `else` or a quantifier at its end.
pub(super) fn is_loose(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::If(parts) => parts[1].as_truth().is_none() && parts[2].as_truth().is_none(),
        Kind::Fold(fold, _) => matches!(fold, Fold::All | Fold::Any),
        _ => false,
    }
}

/// The name of a user's function or game. One letter is set as a variable is.
pub(super) fn function_name(name: &str) -> Math {
    match as_letter(name) {
        Some(_) => Math::Variable(name.to_owned()),
        None => Math::Name(name.to_owned()),
    }
}

/// Without the conversions that typing puts in.
fn unconverted(expr: &Expr) -> &Expr {
    match &expr.kind {
        Kind::Op(Op::Fraction(FractionOp::FromNumber | FractionOp::Whole), inner)
        | Kind::Op(Op::Collection(CollectionOp::StandardCode), inner) => unconverted(&inner[0]),
        Kind::Op(Op::Collection(CollectionOp::Chars | CollectionOp::Join), inner)
            if inner[0].span.identity() == expr.span.identity() && literal(&inner[0]).is_none() =>
        {
            unconverted(&inner[0])
        }
        _ => expr,
    }
}

pub(super) fn literal(expr: &Expr) -> Option<&[Expr]> {
    expr.operands_of(Op::Collection(CollectionOp::Literal))
}

/// The two sides of an `and`.
fn both(expr: &Expr) -> Option<[&Expr; 2]> {
    let Kind::If(parts) = &expr.kind else {
        return None;
    };
    (parts[2].as_truth() == Some(false)).then(|| [&parts[0], &parts[1]])
}

fn relation_sign(comparison: Comparison, right: &Type) -> Math {
    use Comparison::*;
    let symbol = match (comparison, right) {
        (In, Type::Text) => return " occurs in ".into(),
        (NotIn, Type::Text) => return " does not occur in ".into(),
        (In, _) => "∈",
        (NotIn, _) => "∉",
        (Equal, _) => "=",
        (NotEqual, _) => "≠",
        (Less, Type::Set(_)) => "⊊",
        (LessOrEqual, Type::Set(_)) => "⊆",
        (Greater, Type::Set(_)) => "⊋",
        (GreaterOrEqual, Type::Set(_)) => "⊇",
        (Less, _) => "<",
        (LessOrEqual, _) => "≤",
        (Greater, _) => ">",
        (GreaterOrEqual, _) => "≥",
    };
    let is_order = matches!(comparison, Less | LessOrEqual | Greater | GreaterOrEqual);
    let is_lexical = is_order && matches!(right, Type::List(_) | Type::Text);
    let mark = is_lexical.then(|| Math::Lowered(Box::new(Math::Name("lex".to_owned()))));
    Math::Infix(Box::new(row![Math::Symbol(symbol), mark]))
}

/// Typing writes `S < T` as `S <= T and S != T`, with a name for each side.
fn as_proper_subset(expr: &Expr) -> Option<Link<'_>> {
    let Kind::Let(upper_slot, outer) = &expr.kind else {
        return None;
    };
    let Kind::Let(lower_slot, inner) = &outer[1].kind else {
        return None;
    };
    let [subset, differ] = both(&inner[1])?;
    let sides = subset.operands_of(Op::Collection(CollectionOp::Subset))?;
    let is_it = differ.operands_of(Op::Compare(Comparison::NotEqual)) == Some(sides)
        && sides[0].kind == Kind::Slot(*lower_slot)
        && sides[1].kind == Kind::Slot(*upper_slot);
    is_it.then(|| (&inner[0], Comparison::Less, &outer[0], &outer[0].ty))
}

fn as_link(expr: &Expr) -> Option<Link<'_>> {
    let (comparison, sides) = match &expr.kind {
        Kind::Op(Op::Compare(_), sides) if matches!(sides[0].ty, Type::Position) => return None,
        Kind::Op(Op::Compare(Comparison::Equal), sides) if sides[0].ty == Type::Truth => {
            return None;
        }
        Kind::Op(Op::Compare(comparison), sides) => (*comparison, sides),
        Kind::Op(Op::In | Op::Collection(CollectionOp::Substring), sides) => {
            (Comparison::In, sides)
        }
        Kind::Op(Op::Collection(CollectionOp::Subset), sides) => (Comparison::LessOrEqual, sides),
        Kind::If(parts)
            if parts[1].as_truth() == Some(false) && parts[2].as_truth() == Some(true) =>
        {
            let (item, comparison, collection, ty) = as_link(&parts[0])?;
            return (comparison == Comparison::In).then_some((
                item,
                Comparison::NotIn,
                collection,
                ty,
            ));
        }
        _ => return as_proper_subset(expr),
    };
    Some((&sides[0], comparison, &sides[1], &sides[1].ty))
}

/// The link with these slots on its left and its right. Typing turns `S >= T` round, and this turns it back.
fn oriented(link: Link<'_>, slots: [Option<Slot>; 2]) -> Option<Link<'_>> {
    let fits = |link: &Link<'_>| {
        let is_at = |(side, slot): (&Expr, Option<Slot>)| {
            slot.is_none_or(|slot| unconverted(side).kind == Kind::Slot(slot))
        };
        [link.0, link.2].into_iter().zip(slots).all(is_at)
    };
    let turned = match link.1 {
        Comparison::Less => Some((link.2, Comparison::Greater, link.0, link.3)),
        Comparison::LessOrEqual => Some((link.2, Comparison::GreaterOrEqual, link.0, link.3)),
        _ => None,
    };
    [link].into_iter().chain(turned).find(fits)
}

/// The links of `a < b <= c`, in which typing gave each middle term a slot. `left` is the slot of the first side.
fn as_chain(expr: &Expr, left: Option<Slot>) -> Option<Vec<Link<'_>>> {
    if let Some(only) = as_link(expr) {
        return Some(vec![oriented(only, [left, None])?]);
    }
    let Kind::Let(slot, parts) = &expr.kind else {
        return None;
    };
    let [first, rest] = both(&parts[1])?;
    let (start, comparison, _, ty) = oriented(as_link(first)?, [left, Some(*slot)])?;
    let mut links = with_stack(|| as_chain(rest, Some(*slot)))?;
    let is_read_elsewhere = start.reads(*slot) || links.iter().any(|link| link.2.reads(*slot));
    links.insert(0, (start, comparison, &parts[0], ty));
    (!is_read_elsewhere).then_some(links)
}

impl Notation<'_> {
    pub(super) fn term(&self, expr: &Expr) -> Term {
        with_stack(|| self.node(unconverted(expr)))
    }

    fn node(&self, expr: &Expr) -> Term {
        if let Some(links) = as_chain(expr, None) {
            return self.chain(&links);
        }
        match &expr.kind {
            Kind::Constant(word) => match expr.ty.word_for(*word) {
                Some(name) => Term::atom(Math::Name(name.to_owned())),
                None if *word < 0 => Term::atom(Math::number(word.unsigned_abs())).negative(),
                None => Term::atom(Math::number(word)),
            },
            Kind::Text(text) => Term::atom(Math::Text(text.to_string())),
            Kind::Slot(slot) => {
                let found = self.variables.iter().rfind(|own| own.slot == *slot);
                let name = &found.expect("every variable has a name").name;
                Term::atom(Math::Variable(name.clone()))
            }
            Kind::Let(slot, parts) => {
                let named = Expr::slot(*slot, Type::Never);
                self.term(&parts[1].replaced(&named, &parts[0]))
            }
            Kind::If(parts) => self.conditional(parts),
            Kind::Op(op, operands) => self.operation(*op, operands),
            Kind::Fold(fold, looped) => self.fold(*fold, looped),
            Kind::Call(id, arguments) => {
                self.applied(&self.program.functions[id.0].name, arguments)
            }
            Kind::Make(game, arguments) => self.position(*game, arguments),
            Kind::Fail(..) => Term::atom(Math::Name("undefined".to_owned())),
        }
    }

    fn chain(&self, links: &[Link<'_>]) -> Term {
        let mut parts = vec![self.term(links[0].0).beside(Shape::Relation, true)];
        for (_, comparison, right, ty) in links {
            parts.push(relation_sign(*comparison, ty));
            parts.push(self.term(right).beside(Shape::Relation, false));
        }
        Term::new(Math::Row(parts), Shape::Relation)
    }

    pub(super) fn each(&self, items: &[Expr]) -> Math {
        let items = items.iter().map(|item| self.term(item).into_item());
        Math::joined(items, Math::Comma)
    }

    fn call(&self, name: Math, arguments: &[Expr]) -> Term {
        Term::atom(row![name, self.each(arguments).in_parentheses()])
    }

    fn built_in(&self, name: &str, arguments: &[Expr]) -> Term {
        self.call(Math::Name(name.to_owned()), arguments)
    }

    /// A user's definition or game, which has no parentheses if it has no arguments.
    fn applied(&self, name: &str, arguments: &[Expr]) -> Term {
        match arguments {
            [] => Term::atom(function_name(name)),
            _ => self.call(function_name(name), arguments),
        }
    }

    fn position(&self, game: GameId, arguments: &[Expr]) -> Term {
        let own = &self.program.signatures[game.0 as usize];
        match (own.native, arguments.first().and_then(literal)) {
            (Some(Native::Nim), Some([heap])) => {
                Term::atom(row![Math::Symbol("∗"), self.term(heap).into_atom()])
            }
            (Some(native), Some(items)) if native.is_spread() => self.built_in(&own.name, items),
            _ => self.applied(&own.name, arguments),
        }
    }

    fn connective(&self, left: &Expr, word: &'static str, right: &Expr) -> Term {
        let operator = match word {
            "⇒" => Math::infix(word),
            _ => word.into(),
        };
        let shape = Shape::Connective(word);
        self.term(left).infix(operator, shape, self.term(right))
    }

    fn conditional(&self, [condition, then, otherwise]: &[Expr; 3]) -> Term {
        match (then.as_truth(), otherwise.as_truth()) {
            (Some(false), Some(true)) => {
                Term::new(row!["not ", self.term(condition).into_atom()], Shape::Not)
            }
            (_, Some(false)) => self.connective(condition, " and ", then),
            (Some(true), _) => self.connective(condition, " or ", otherwise),
            (_, Some(true)) => self.connective(condition, "⇒", then),
            // It only checks that a position exists.
            _ if matches!(otherwise.kind, Kind::Fail(..)) => self.term(then),
            _ => {
                let [then, condition] = [
                    self.term(then).into_clause(),
                    self.term(condition).into_item(),
                ];
                let goes_on = is_loose(otherwise) && matches!(otherwise.kind, Kind::If(_));
                let otherwise = self.term(otherwise);
                let otherwise = otherwise.bare_if(|shape| goes_on || !shape.is_logical());
                Term::new(
                    row![then, " if ", condition, ", else ", otherwise],
                    Shape::Loose,
                )
            }
        }
    }

    fn arithmetic(&self, operator: Arithmetic, sides: &[Expr]) -> Term {
        let [first, second] = [&sides[0], &sides[1]].map(unconverted);
        let [left, right] = [first, second].map(|side| self.term(side));
        let two = || Term::atom(Math::number(2));
        let times = |left: Term, right: Term| left.infix(Math::infix("·"), Shape::Product, right);
        let is_letter = matches!(&right.math, Math::Variable(name) if as_letter(name).is_some());
        match operator {
            Arithmetic::Add => left.infix(Math::infix("+"), Shape::Sum, right),
            Arithmetic::Subtract if first.constant() == Some(0) => right.negative(),
            Arithmetic::Subtract => left.infix(Math::infix("−"), Shape::Sum, right),
            Arithmetic::Multiply if is_letter && first.constant().is_some() => {
                left.infix(Math::Row(Vec::new()), Shape::Product, right)
            }
            Arithmetic::Multiply => times(left, right),
            Arithmetic::Divide => left.over(right).floor(),
            Arithmetic::Remainder => left.other("mod", right),
            Arithmetic::Power => left.raised_to(right),
            // A bar would say "divides".
            Arithmetic::Or => left.other("bitor", right),
            Arithmetic::Xor => left.other("⊕", right),
            Arithmetic::And => left.other("&", right),
            Arithmetic::ShiftLeft if first.constant() == Some(1) => two().raised_to(right),
            Arithmetic::ShiftLeft => times(left, two().raised_to(right)),
            Arithmetic::ShiftRight => left.over(two().raised_to(right)).floor(),
            Arithmetic::Min
            | Arithmetic::Max
            | Arithmetic::Gcd
            | Arithmetic::Lcm
            | Arithmetic::Bit
            | Arithmetic::Valuation
            | Arithmetic::NimProduct => {
                let arguments = row![left.into_item(), Math::Comma, right.into_item()];
                let name = Math::Name(operator.name().to_owned());
                Term::atom(row![name, arguments.in_parentheses()])
            }
        }
    }

    fn operation(&self, op: Op, operands: &[Expr]) -> Term {
        let term = |place: usize| self.term(&operands[place]);
        let between = |open, close| Term::atom(term(0).into_item().between(open, close));
        match op {
            Op::Fraction(FractionOp::Exact(Arithmetic::Divide)) => term(0).over(term(1)),
            Op::Arithmetic(operator) | Op::Fraction(FractionOp::Exact(operator)) => {
                self.arithmetic(operator, operands)
            }
            Op::Measure(Measure::Abs)
            | Op::Fraction(FractionOp::Abs)
            | Op::Collection(CollectionOp::Len) => between("|", "|"),
            Op::Measure(Measure::FloorPhi) if operands[0].constant().is_some() => {
                Term::atom(row![term(0).into_atom(), Math::Symbol("φ")]).floor()
            }
            Op::Measure(Measure::FloorPhi) => {
                let factor = match operands[0].kind {
                    Kind::Slot(_) | Kind::Op(Op::Measure(Measure::Abs), _) => term(0).math,
                    _ => term(0).math.in_parentheses(),
                };
                Term::atom(row![Math::Symbol("φ"), factor]).floor()
            }
            Op::Measure(measure) => self.built_in(measure.name(), operands),
            Op::Fraction(FractionOp::FromNumber | FractionOp::Whole) => term(0),
            Op::Fraction(FractionOp::Floor) => term(0).floor(),
            Op::Fraction(FractionOp::Ceil) => between("⌈", "⌉"),
            // All other comparisons are links.
            Op::Compare(_) if operands[0].ty == Type::Truth => {
                self.connective(&operands[0], " if and only if ", &operands[1])
            }
            Op::Compare(Comparison::Equal) => self.built_in("same", operands),
            Op::Compare(_) => {
                let same = self.built_in("same", operands);
                Term::new(row!["not ", same.math], Shape::Not)
            }
            Op::In => term(0).infix(Math::infix("∈"), Shape::Relation, term(1)),
            Op::Collection(op) => self.collection(op, operands),
            Op::Domain(DomainOp::Range) => {
                // With an ellipsis, `{0, 2…8}` would be the even numbers.
                let [low, high] = [0, 1].map(|place| {
                    (place < operands.len()).then(|| term(place).beside(Shape::Range, true))
                });
                Term::new(row![low, Math::Symbol(".."), high], Shape::Range)
            }
            Op::Domain(op) => self.built_in(op.name(), op.written(operands)),
            Op::Game(GameOp::Add) => term(0).infix(Math::infix("+"), Shape::Sum, term(1)),
            Op::Game(op) => self.call(question(op), operands),
        }
    }

    /// The items of a list that is written out. A range among them stands for its members.
    fn spliced(&self, op: Op, operands: &[Expr]) -> Option<Math> {
        let part = |part: &Expr| match &part.kind {
            Kind::Op(Op::Domain(DomainOp::Range), _) => Some(self.term(part).math),
            Kind::Op(op, inner) if !inner.is_empty() => self.spliced(*op, inner),
            _ => None,
        };
        match op {
            Op::Collection(CollectionOp::Literal) => {
                let is_plain = |shape: Shape| !matches!(shape, Shape::Range | Shape::Loose);
                let items = operands
                    .iter()
                    .map(|item| self.term(item).bare_if(is_plain));
                Some(Math::joined(items, Math::Comma))
            }
            Op::Collection(CollectionOp::Concatenate) if operands.iter().all(is_written_out) => {
                Some(row![part(&operands[0])?, Math::Comma, part(&operands[1])?])
            }
            _ => None,
        }
    }

    fn collection(&self, op: CollectionOp, operands: &[Expr]) -> Term {
        if let Some(items) = self.spliced(Op::Collection(op), operands) {
            return Term::atom(items.between("[", "]"));
        }
        let term = |place: usize| self.term(&operands[place]);
        match (op, &operands[0].kind) {
            (CollectionOp::ToSet | CollectionOp::ToSetExactly, _)
                if literal(&operands[0]).is_some_and(<[Expr]>::is_empty) =>
            {
                Term::atom(Math::Symbol("∅"))
            }
            (CollectionOp::ToSet | CollectionOp::ToSetExactly, Kind::Op(inner, members))
                if let Some(members) = self.spliced(*inner, members) =>
            {
                Term::atom(members.between("{", "}"))
            }
            (CollectionOp::Concatenate, _) => term(0).other("++", term(1)),
            (CollectionOp::Join, _) if let Some([left, right]) = literal(&operands[0]) => {
                self.term(left).other("++", self.term(right))
            }
            (CollectionOp::SetAlgebra(operator), _) => {
                let symbol = match operator {
                    Arithmetic::Or => "∪",
                    Arithmetic::And => "∩",
                    Arithmetic::Xor => "△",
                    _ => "∖",
                };
                term(0).other(symbol, term(1))
            }
            (CollectionOp::Index, _) => {
                Term::atom(row![term(0).into_atom(), term(1).math.between("[", "]")])
            }
            (CollectionOp::Slice(written), _) => {
                let bound = |place: usize| written[place].then(|| term(place + 1).into_item());
                let bounds = (0..2 + usize::from(written[2])).map(|place| bound(place).into());
                let bounds = Math::joined(bounds, Math::Symbol(":"));
                Term::atom(row![term(0).into_atom(), bounds.between("[", "]")])
            }
            _ => self.built_in(op.name(), operands),
        }
    }
}

/// Whether it is a range, a list of items, or several of those in a row.
fn is_written_out(list: &Expr) -> bool {
    match &list.kind {
        Kind::Op(Op::Domain(DomainOp::Range), _) => true,
        Kind::Op(Op::Collection(CollectionOp::Literal), items) => !items.is_empty(),
        Kind::Op(Op::Collection(CollectionOp::Concatenate), parts) => {
            parts.iter().all(is_written_out)
        }
        _ => false,
    }
}

/// A raised minus marks misère play.
fn question(op: GameOp) -> Math {
    let (letter, convention) = match op {
        GameOp::Grundy(convention) => (Math::Symbol("𝒢"), convention),
        GameOp::Outcome(convention) => (Math::Variable("o".to_owned()), convention),
        _ => return Math::Name(op.name().to_owned()),
    };
    let minus = || Math::Raised(Box::new(Math::Symbol("−")));
    row![letter, (convention == Convention::Misere).then(minus)]
}
