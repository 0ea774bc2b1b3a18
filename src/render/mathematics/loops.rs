//! Variables and what they range over, in quantifiers, sums and comprehensions.

use super::terms::{Shape, Term, function_name, literal};
use super::{Math, Notation, row};
use crate::typing::{Arithmetic, Clause, DomainOp, Expr, Fold, Kind, Loop, Op, Target};
use crate::value::Type;

/// Writes one expression of a phrase.
type Writer<'w> = &'w dyn Fn(&Expr) -> Math;

fn as_domain(expr: &Expr) -> Option<(DomainOp, &[Expr])> {
    match &expr.kind {
        Kind::Op(Op::Domain(op), operands) => Some((*op, op.written(operands))),
        _ => None,
    }
}

/// `n`, of `n - 1`.
fn successor(expr: &Expr) -> Option<&Expr> {
    let sides = expr.operands_of(Op::Arithmetic(Arithmetic::Subtract))?;
    (sides[1].constant() == Some(1)).then_some(&sides[0])
}

fn sizes(domain: &Expr, write: Writer<'_>) -> Math {
    match (as_domain(domain), literal(domain)) {
        (Some((DomainOp::Range, [low])), _) => row!["at least ", write(low)],
        (Some((DomainOp::Range, [low, high])), _) => row!["from ", write(low), " to ", write(high)],
        (_, Some([only])) => write(only),
        _ => row!["in ", write(domain)],
    }
}

fn members(domain: &Expr, write: Writer<'_>) -> Math {
    match as_domain(domain) {
        Some((DomainOp::Range, [low])) if low.constant() == Some(0) => "natural numbers".into(),
        Some((DomainOp::Range, [low])) => row!["numbers from ", write(low), " up"],
        Some((DomainOp::Range, _)) => row!["numbers ", sizes(domain, write)],
        Some((DomainOp::Games, [])) => "games".into(),
        _ => row!["members of ", write(domain)],
    }
}

/// `0 ≤ a, b ≤ 5`, or `games G and H`.
pub(super) fn ranging(names: &[&str], domain: &Expr, write: Writer<'_>) -> Math {
    let names = || names.iter().map(|&name| Math::Variable(name.to_owned()));
    let (in_words, with_commas) = (
        Math::listed(names(), "and"),
        Math::joined(names(), Math::Comma),
    );
    match as_domain(domain) {
        Some((DomainOp::Range, [low])) => row![with_commas, Math::infix("≥"), write(low)],
        Some((DomainOp::Range, [low, high])) if let Some(end) = successor(high) => {
            row![
                write(low),
                Math::infix("≤"),
                with_commas,
                Math::infix("<"),
                write(end)
            ]
        }
        Some((DomainOp::Range, [low, high])) => {
            Math::joined([write(low), with_commas, write(high)], Math::infix("≤"))
        }
        Some((DomainOp::Games, [])) => row!["games ", in_words],
        Some((DomainOp::Games, [day])) => row!["games ", in_words, " born by day ", write(day)],
        Some((op @ (DomainOp::Lists | DomainOp::Subsets), [items, lengths @ ..])) => {
            let (noun, measure) = match op {
                DomainOp::Lists => ("lists ", " with length "),
                _ => ("finite sets ", " with size "),
            };
            let size = lengths
                .first()
                .map(|size| row![measure, sizes(size, write)]);
            row![noun, in_words, " of ", members(items, write), size]
        }
        _ => row![with_commas, Math::infix("∈"), write(domain)],
    }
}

/// `targets` are the clause's own, under the names that they are given.
pub(super) fn clause_phrase(clause: &Clause, targets: &[Target], write: Writer<'_>) -> Math {
    let names = targets.iter().map(|each| Math::Variable(each.name.clone()));
    let names = Math::joined(names, Math::Comma);
    match (clause, targets) {
        (Clause::For(_, domain), [only]) => ranging(&[&only.name], domain, write),
        (Clause::For(_, domain), _) => {
            row![names.in_parentheses(), Math::infix("∈"), write(domain)]
        }
        (Clause::Let(_, value), _) if value.ty == Type::Truth => {
            row![names, Math::infix("="), write(value).in_parentheses()]
        }
        (Clause::Let(_, value), _) => row![names, Math::infix("="), write(value)],
        (Clause::If(condition), _) => write(condition),
    }
}

impl Notation<'_> {
    /// Adds a variable under a name that hides no other.
    fn bind(&mut self, target: &Target) -> Target {
        let taken: Vec<String> = self.variables.iter().map(|own| own.name.clone()).collect();
        let wanted = if target.name.is_empty() {
            "x"
        } else {
            &target.name
        };
        let name = self.program.free_name(wanted, &taken);
        let bound = Target::new(&name, target.slot, target.ty.clone());
        self.variables.push(bound.clone());
        bound
    }

    /// The element, and the clauses.
    fn generator(&self, looped: &Loop) -> (Term, Math) {
        let mut inner = self.clone();
        let mut clauses = Vec::new();
        for clause in &looped.clauses {
            let outer = inner.clone();
            let targets = Vec::from_iter(clause.targets().iter().map(|each| inner.bind(each)));
            let write = |expr: &Expr| outer.term(expr).into_item();
            clauses.push(clause_phrase(clause, &targets, &write));
        }
        (inner.term(&looped.element), Math::joined(clauses, ", "))
    }

    fn comprehension(&self, looped: &Loop) -> Math {
        let (element, clauses) = self.generator(looped);
        row![element.into_item(), Math::infix(":"), clauses]
    }

    fn quantified(&self, quantifier: &str, looped: &Loop) -> Term {
        let (element, clauses) = self.generator(looped);
        Term::new(
            row![element.into_clause(), quantifier, clauses],
            Shape::Loose,
        )
    }

    pub(super) fn fold(&self, fold: Fold, looped: &Loop) -> Term {
        let name = |name: &str| Math::Name(name.to_owned());
        let operator = match fold {
            Fold::List => return Term::atom(self.comprehension(looped).between("[", "]")),
            Fold::Set => return Term::atom(self.comprehension(looped).between("{", "}")),
            Fold::All => return self.quantified(" for all ", looped),
            Fold::Any => return self.quantified(" for some ", looped),
            Fold::WinsBy => return self.wins_by(looped),
            Fold::Sum if looped.element.ty == Type::Truth => name("count"),
            Fold::Sum => Math::Symbol("∑"),
            Fold::Min => name("min"),
            Fold::Max => name("max"),
            Fold::Mex => name("mex"),
            Fold::First => name("first"),
            Fold::Combine(Arithmetic::Multiply, _) => Math::Symbol("∏"),
            Fold::Combine(Arithmetic::Xor, _) => Math::Symbol("⨁"),
            Fold::Combine(operator, _) => name(operator.name()),
        };
        let inside = match looped.source() {
            Some(source) if let Some(items @ [_, _, ..]) = literal(source) => self.each(items),
            Some(source) => self.term(source).into_item(),
            None => self.comprehension(looped),
        };
        Term::atom(row![operator, inside.in_parentheses()])
    }

    fn wins_by(&self, looped: &Loop) -> Term {
        let strategy = match looped.element.kind {
            Kind::Call(id, _) => self.program.functions[id.0].name.clone(),
            _ => looped.element.span.text(),
        };
        let start = self.term(looped.clauses[0].expr()).into_item();
        Term::new(
            row![function_name(&strategy), " wins from ", start],
            Shape::Relation,
        )
    }
}
