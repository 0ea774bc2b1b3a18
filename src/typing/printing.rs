//! Writes a typed expression in the language. Read back where its variables are bound, the text has the same value.

#![deny(clippy::wildcard_enum_match_arm)]

use super::form::*;
use super::spelling::{Binding, spelling};
use crate::base::literal::string_literal;
use crate::base::with_stack;
use crate::base::words::joined;
use crate::value::{GameId, Native, Type};

#[derive(Clone)]
struct Text {
    text: String,
    binding: Binding,
    /// Whether it reads as a set, or as a range. Typing drops `set(…)` and `list(…)` where they change no item.
    reads_as: Type,
}

struct Printer<'a> {
    program: &'a Program,
    /// What each slot is written as, innermost last.
    slots: Vec<(Slot, Text)>,
    /// The names that a new variable must not hide.
    taken: Vec<String>,
}

impl Program {
    /// `variables` name the slots that it reads.
    pub fn print(&self, expr: &Expr, variables: &[Target]) -> String {
        let named = |target: &Target| (target.slot, Text::named(&target.name, &target.ty));
        let mut printer = Printer {
            program: self,
            slots: variables.iter().map(named).collect(),
            taken: variables.iter().map(|target| target.name.clone()).collect(),
        };
        printer.expr(expr).text
    }

    /// `wanted` if a variable of that name would hide nothing, and otherwise a name like it.
    pub fn free_name(&self, wanted: &str, taken: &[String]) -> String {
        let is_constant = |name: &str| {
            let is_it =
                |function: &Function| function.parameters.is_empty() && function.name == name;
            let is_game = self
                .signatures
                .iter()
                .any(|game| game.parameters.is_empty() && game.name == name);
            ["N", "P", "D"].contains(&name) || is_game || self.functions.iter().any(is_it)
        };
        let numbered = (2..).map(|number| format!("{wanted}{number}"));
        let mut names = [wanted.to_owned()].into_iter().chain(numbered);
        let found = names.find(|name| !taken.contains(name) && !is_constant(name));
        found.expect("there is no end of names")
    }
}

impl Text {
    fn new(text: String, binding: Binding) -> Text {
        Text {
            text,
            binding,
            reads_as: Type::Never,
        }
    }

    fn named(name: &str, ty: &Type) -> Text {
        Text {
            reads_as: ty.clone(),
            ..Text::new(name.to_owned(), Binding::Atom)
        }
    }

    fn call(name: &str, arguments: impl IntoIterator<Item = String>) -> Text {
        Text::new(
            format!("{name}({})", joined(arguments, ", ")),
            Binding::Atom,
        )
    }

    /// In parentheses, unless it holds together at least this tightly.
    fn at_least(self, binding: Binding) -> String {
        if self.binding >= binding {
            self.text
        } else {
            format!("({})", self.text)
        }
    }

    fn above(self, binding: Binding) -> String {
        if self.binding > binding {
            self.text
        } else {
            format!("({})", self.text)
        }
    }
}

/// The type that an expression has before typing reads it as another.
fn own_type(expr: &Expr, program: &Program) -> Type {
    let set = || Type::set(Type::Never);
    match &expr.kind {
        Kind::Call(id, _) => program.functions[id.0].body.ty.clone(),
        Kind::Fold(Fold::Set, _)
        | Kind::Op(
            Op::Collection(
                CollectionOp::ToSet | CollectionOp::ToSetExactly | CollectionOp::SetAlgebra(_),
            ),
            _,
        )
        | Kind::Op(
            Op::Game(
                GameOp::Options
                | GameOp::WinningMoves
                | GameOp::MisereWinningMoves
                | GameOp::DrawingMoves
                | GameOp::Followers,
            ),
            _,
        ) => set(),
        Kind::Op(
            Op::Domain(DomainOp::Range | DomainOp::Stepped)
            | Op::Collection(CollectionOp::Divisors),
            _,
        ) => Type::Range,
        Kind::Constant(_)
        | Kind::Text(_)
        | Kind::Slot(_)
        | Kind::Let(..)
        | Kind::If(_)
        | Kind::Op(..)
        | Kind::Fold(..)
        | Kind::Make(..)
        | Kind::Fail(..) => Type::Never,
    }
}

impl Printer<'_> {
    /// Where only the items matter, and not whether they make a list or a set.
    fn bare(&mut self, expr: &Expr) -> Text {
        let mut text = with_stack(|| self.node(expr));
        if text.reads_as == Type::Never {
            text.reads_as = own_type(expr, self.program);
        }
        text
    }

    fn expr(&mut self, expr: &Expr) -> Text {
        let text = self.bare(expr);
        match (&text.reads_as, &expr.ty) {
            (Type::Set(_), Type::List(_)) => Text::call("list", [text.text]),
            (Type::Range, Type::Set(_)) => Text::call("set", [text.text]),
            _ => text,
        }
    }

    fn call(&mut self, name: &str, operands: &[Expr]) -> Text {
        let arguments: Vec<String> = operands.iter().map(|each| self.expr(each).text).collect();
        Text::call(name, arguments)
    }

    /// A bare range among items would be spliced in.
    fn items(&mut self, items: &[Expr]) -> String {
        let mut item = |item: &Expr| match self.expr(item) {
            range if range.binding == Binding::Range => range.above(Binding::Range),
            other => other.text,
        };
        joined(items.iter().map(&mut item).collect::<Vec<_>>(), ", ")
    }

    fn node(&mut self, expr: &Expr) -> Text {
        match &expr.kind {
            Kind::Constant(word) => match expr.ty.word_for(*word) {
                Some(name) => Text::named(name, &expr.ty),
                // The least number has no positive twin to negate.
                None if *word == i64::MIN => Text::new(format!("{} - 1", word + 1), Binding::Sum),
                None if *word < 0 => Text::new(word.to_string(), Binding::Prefix),
                None => Text::new(word.to_string(), Binding::Atom),
            },
            Kind::Text(text) => Text::new(string_literal(text), Binding::Atom),
            Kind::Slot(slot) => {
                let found = self.slots.iter().rfind(|own| own.0 == *slot);
                found.expect("every variable has a name").1.clone()
            }
            Kind::Let(slot, parts) => {
                let value = self.expr(&parts[0]);
                self.slots.push((*slot, value));
                let body = self.expr(&parts[1]);
                self.slots.pop();
                body
            }
            Kind::If(parts) => self.conditional(parts),
            Kind::Op(op, operands) => self.operation(*op, operands),
            Kind::Fold(fold, looped) => self.fold(*fold, looped),
            Kind::Call(id, arguments) => self.definition(&self.program.functions[id.0], arguments),
            Kind::Make(game, arguments) => self.position(*game, arguments),
            Kind::Fail(..) => Text::new("[][0]".to_owned(), Binding::Atom),
        }
    }

    /// A definition that the reader cannot call is written out.
    fn definition(&mut self, function: &Function, arguments: &[Expr]) -> Text {
        if function.is_hidden && !function.is_recursive {
            let slots = arguments
                .iter()
                .map(|each| self.expr(each))
                .enumerate()
                .collect();
            let outer = std::mem::replace(&mut self.slots, slots);
            let body = self.expr(&function.body);
            self.slots = outer;
            body
        } else if arguments.is_empty() {
            Text::new(function.name.clone(), Binding::Atom)
        } else {
            self.call(&function.name, arguments)
        }
    }

    fn position(&mut self, game: GameId, arguments: &[Expr]) -> Text {
        let games = &self.program.signatures;
        let own = &games[game.0 as usize];
        let is_spread = own.native.is_some_and(Native::is_spread);
        let items = arguments
            .first()
            .and_then(|list| list.operands_of(Op::Collection(CollectionOp::Literal)));
        let has_namesake = games.iter().filter(|other| other.name == own.name).count() > 1;
        match items.filter(|_| is_spread) {
            Some([heap]) if has_namesake && own.native == Some(Native::Nim) => Text::new(
                format!("(*{})", self.expr(heap).at_least(Binding::Atom)),
                Binding::Atom,
            ),
            Some(items) => self.call(&own.name, items),
            None if arguments.is_empty() => Text::new(own.name.clone(), Binding::Atom),
            None => {
                let argument = |each: &Expr| if own.native.is_some() { self.bare(each) } else { self.expr(each) }.text;
                Text::call(
                    &own.name,
                    arguments.iter().map(argument).collect::<Vec<_>>(),
                )
            }
        }
    }

    fn conditional(&mut self, [condition, then, otherwise]: &[Expr; 3]) -> Text {
        let mut connective = |word: &str, right: &Expr, binding: Binding| {
            let [left, right] = [condition, right].map(|side| self.expr(side));
            let left = if binding == Binding::Implies {
                left.above(binding)
            } else {
                left.at_least(binding)
            };
            Text::new(
                format!("{left} {word} {}", right.at_least(binding)),
                binding,
            )
        };
        match (then.as_truth(), otherwise.as_truth()) {
            (Some(false), Some(true)) => match condition.operands_of(Op::In) {
                Some(sides) => self.membership("not in", sides),
                None => Text::new(
                    format!("not {}", self.expr(condition).above(Binding::Comparison)),
                    Binding::Not,
                ),
            },
            (_, Some(false)) => connective("and", then, Binding::And),
            (Some(true), _) => connective("or", otherwise, Binding::Or),
            (_, Some(true)) => connective("implies", then, Binding::Implies),
            // It only checks that a position exists.
            _ if matches!(otherwise.kind, Kind::Fail(..)) => self.expr(then),
            _ => {
                let [then, condition] =
                    [then, condition].map(|part| self.expr(part).at_least(Binding::Or));
                let otherwise = self.expr(otherwise).text;
                Text::new(
                    format!("{then} if {condition} else {otherwise}"),
                    Binding::Conditional,
                )
            }
        }
    }

    fn membership(&mut self, word: &str, sides: &[Expr]) -> Text {
        let item = self.expr(&sides[0]).above(Binding::Range);
        let collection = self.bare(&sides[1]);
        // An open range would take what follows it for its end.
        let is_open = collection.text.ends_with("..");
        let collection = collection.above(if is_open {
            Binding::Range
        } else {
            Binding::Comparison
        });
        Text::new(format!("{item} {word} {collection}"), Binding::Comparison)
    }

    fn infix(&mut self, symbol: &str, binding: Binding, sides: &[Expr]) -> Text {
        let [left, right] = [&sides[0], &sides[1]].map(|side| self.expr(side));
        let is_alike = |side: &Expr| matches!(&side.kind, Kind::Op(Op::Arithmetic(own), _) if spelling(*own).0 == symbol);
        let (left, right) = match binding {
            Binding::Bits if is_alike(&sides[0]) => (left.text, right.above(Binding::Sum)),
            Binding::Bits => (left.above(Binding::Sum), right.above(Binding::Sum)),
            Binding::Power => (left.above(binding), right.above(binding)),
            Binding::Iff | Binding::Comparison => (left.above(binding), right.above(binding)),
            // `a % 2 * c` would make a reader think.
            Binding::Product if symbol == "*" && !is_alike(&sides[0]) => {
                (left.above(binding), right.above(binding))
            }
            Binding::Conditional
            | Binding::Implies
            | Binding::Or
            | Binding::And
            | Binding::Not
            | Binding::Range
            | Binding::Sum
            | Binding::Product
            | Binding::Prefix
            | Binding::Atom => (left.at_least(binding), right.above(binding)),
        };
        let space = if symbol == "*" || symbol == "**" {
            ""
        } else {
            " "
        };
        Text::new(format!("{left}{space}{symbol}{space}{right}"), binding)
    }

    fn arithmetic(&mut self, operator: Arithmetic, sides: &[Expr]) -> Text {
        match spelling(operator) {
            ("-", _) if sides[0].constant() == Some(0) => Text::new(
                format!("-{}", self.expr(&sides[1]).above(Binding::Prefix)),
                Binding::Prefix,
            ),
            ("+", binding)
                if let Some(size @ 1..) = sides[1].constant().and_then(i64::checked_neg) =>
            {
                self.infix("-", binding, &[sides[0].clone(), size.into()])
            }
            (name, Binding::Atom) => self.call(name, sides),
            (symbol, binding) => self.infix(symbol, binding, sides),
        }
    }

    fn operation(&mut self, op: Op, operands: &[Expr]) -> Text {
        match op {
            Op::Fraction(FractionOp::Exact(Arithmetic::Divide)) => {
                self.infix("/", Binding::Product, operands)
            }
            Op::Arithmetic(operator) | Op::Fraction(FractionOp::Exact(operator)) => {
                self.arithmetic(operator, operands)
            }
            Op::Measure(measure) => self.call(measure.name(), operands),
            Op::Fraction(FractionOp::FromNumber | FractionOp::Whole) => self.expr(&operands[0]),
            Op::Fraction(FractionOp::Abs) => self.call("abs", operands),
            Op::Fraction(FractionOp::Floor) => self.call("floor", operands),
            Op::Fraction(FractionOp::Ceil) => self.call("ceil", operands),
            Op::Compare(comparison) => match (comparison, &operands[0].ty) {
                (Comparison::Equal, Type::Truth) => self.infix("iff", Binding::Iff, operands),
                (Comparison::Equal, Type::Position) => self.call("same", operands),
                (_, Type::Position) => Text::new(
                    format!("not {}", self.call("same", operands).text),
                    Binding::Not,
                ),
                _ => self.infix(comparison.symbol(), Binding::Comparison, operands),
            },
            Op::In => self.membership("in", operands),
            Op::Collection(op) => self.collection(op, operands),
            Op::Domain(op) => self.domain(op, operands),
            Op::Game(GameOp::Add) => self.infix("+", Binding::Sum, operands),
            Op::Game(op) => self.call(op.name(), operands),
        }
    }

    fn collection(&mut self, op: CollectionOp, operands: &[Expr]) -> Text {
        let atom = |text: String| Text::new(text, Binding::Atom);
        let name = match op {
            CollectionOp::Literal => return atom(format!("[{}]", self.items(operands))),
            CollectionOp::ToSet | CollectionOp::ToSetExactly => {
                match operands[0].operands_of(Op::Collection(CollectionOp::Literal)) {
                    Some(members) => return atom(format!("{{{}}}", self.items(members))),
                    None => "set",
                }
            }
            CollectionOp::Concatenate => return self.infix("+", Binding::Sum, operands),
            CollectionOp::Repeat => return self.infix("*", Binding::Product, operands),
            CollectionOp::SetAlgebra(operator) => return self.arithmetic(operator, operands),
            CollectionOp::Subset => return self.infix("<=", Binding::Comparison, operands),
            CollectionOp::Substring => return self.membership("in", operands),
            CollectionOp::StandardCode => return self.expr(&operands[0]),
            CollectionOp::Index => {
                let list = self.expr(&operands[0]).at_least(Binding::Atom);
                return atom(format!("{list}[{}]", self.expr(&operands[1]).text));
            }
            CollectionOp::Slice(written) => {
                let list = self.expr(&operands[0]).at_least(Binding::Atom);
                let bound = |place: usize| {
                    if written[place] {
                        self.expr(&operands[place + 1]).text
                    } else {
                        String::new()
                    }
                };
                let bounds = [0, 1, 2].map(bound);
                return atom(format!(
                    "{list}[{}]",
                    bounds[..2 + usize::from(written[2])].join(":")
                ));
            }
            CollectionOp::Replace
            | CollectionOp::Len
            | CollectionOp::Sorted
            | CollectionOp::Reversed
            | CollectionOp::Components
            | CollectionOp::Chars
            | CollectionOp::Join
            | CollectionOp::Binary
            | CollectionOp::Digits
            | CollectionOp::Divisors
            | CollectionOp::PrimeFactors
            | CollectionOp::Zeckendorf
            | CollectionOp::CodeDigits => op.name(),
        };
        self.call(name, operands)
    }

    fn domain(&mut self, op: DomainOp, operands: &[Expr]) -> Text {
        if op != DomainOp::Range {
            let shown = op.written(operands).iter().map(|each| self.bare(each).text);
            return Text::call(op.name(), shown.collect::<Vec<_>>());
        }
        let mut ends = operands
            .iter()
            .map(|end| self.expr(end).above(Binding::Bits));
        let (low, high) = (
            ends.next().unwrap_or_default(),
            ends.next().unwrap_or_default(),
        );
        Text::new(format!("{low}..{high}"), Binding::Range)
    }

    fn bind(&mut self, target: &Target) -> String {
        let wanted = if target.name.is_empty() {
            "x"
        } else {
            &target.name
        };
        let name = self.program.free_name(wanted, &self.taken);
        self.slots
            .push((target.slot, Text::named(&name, &target.ty)));
        self.taken.push(name.clone());
        name
    }

    fn clause(&mut self, clause: &Clause) -> String {
        let source = match clause {
            Clause::If(condition) => {
                return format!("if {}", self.expr(condition).at_least(Binding::Or));
            }
            Clause::Let(_, value) => format!("[{}]", self.items(std::slice::from_ref(value))),
            Clause::For(_, source) => self.bare(source).at_least(Binding::Or),
        };
        let names: Vec<String> = clause
            .targets()
            .iter()
            .map(|target| self.bind(target))
            .collect();
        format!("for {} in {source}", names.join(", "))
    }

    fn generator(&mut self, Loop { clauses, element }: &Loop) -> String {
        let (slots, taken) = (self.slots.len(), self.taken.len());
        let mut written: Vec<String> = clauses.iter().map(|clause| self.clause(clause)).collect();
        if matches!(clauses.first(), None | Some(Clause::If(_))) {
            written.insert(0, "for _ in [0]".to_owned());
        }
        let element = self.expr(element).above(Binding::Conditional);
        self.slots.truncate(slots);
        self.taken.truncate(taken);
        format!("{element} {}", written.join(" "))
    }

    fn fold(&mut self, fold: Fold, looped: &Loop) -> Text {
        let name = match fold {
            Fold::List => return Text::new(format!("[{}]", self.generator(looped)), Binding::Atom),
            Fold::Set => {
                return Text::new(format!("{{{}}}", self.generator(looped)), Binding::Atom);
            }
            Fold::WinsBy => return self.wins_by(looped),
            Fold::All => "all",
            Fold::Any => "any",
            Fold::Sum if looped.element.ty == Type::Truth => "count",
            Fold::Sum => "sum",
            Fold::Min => "min",
            Fold::Max => "max",
            Fold::Mex => "mex",
            Fold::First => "first",
            Fold::Combine(Arithmetic::Multiply, _) => "product",
            Fold::Combine(operator, _) => spelling(operator).0,
        };
        let Some(source) = looped.source() else {
            return Text::call(name, [self.generator(looped)]);
        };
        let takes_spread_items = !matches!(name, "all" | "any" | "count" | "first");
        match source.operands_of(Op::Collection(CollectionOp::Literal)) {
            Some(items @ [_, _, ..]) if takes_spread_items => Text::call(name, [self.items(items)]),
            Some(_) | None => Text::call(name, [self.bare(source).text]),
        }
    }

    fn wins_by(&mut self, looped: &Loop) -> Text {
        let strategy = match &looped.element.kind {
            Kind::Call(id, _) => self.program.functions[id.0].name.clone(),
            Kind::Constant(_)
            | Kind::Text(_)
            | Kind::Slot(_)
            | Kind::Let(..)
            | Kind::If(_)
            | Kind::Op(..)
            | Kind::Fold(..)
            | Kind::Make(..)
            | Kind::Fail(..) => looped.element.span.text(),
        };
        Text::call(
            "wins_by",
            [self.expr(looped.clauses[0].expr()).text, strategy],
        )
    }
}

impl Loop {
    /// The collection, if the loop only runs through its items.
    pub fn source(&self) -> Option<&Expr> {
        let [Clause::For(targets, source)] = &self.clauses[..] else {
            return None;
        };
        matches!(&targets[..], [only] if self.element.kind == Kind::Slot(only.slot))
            .then_some(source)
    }
}
