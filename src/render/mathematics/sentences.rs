//! Statements as sentences, and simple conditions in words.

use super::loops::{clause_phrase, ranging};
use super::terms::{is_loose, literal};
use super::{Math, Notation, row};
use crate::typing::{
    Arithmetic, Clause, CollectionOp, Comparison, Expr, Kind, Op, Statement, Variable,
};
use crate::value::{Type, Word};

/// More remainders than this read better as a set.
const MOST_LISTED_REMAINDERS: usize = 6;

/// The conditions that `or` joins in it.
fn disjuncts(condition: &Expr) -> Vec<&Expr> {
    match &condition.kind {
        Kind::If(parts) if parts[1].as_truth() == Some(true) => {
            [disjuncts(&parts[0]), disjuncts(&parts[2])].concat()
        }
        _ => vec![condition],
    }
}

/// Of `x % m == r` or another comparison like it: x, m, the comparison and r.
fn as_congruence(condition: &Expr) -> Option<(&Expr, &Expr, Comparison, Word)> {
    let Kind::Op(Op::Compare(comparison), sides) = &condition.kind else {
        return None;
    };
    let division = sides[0].operands_of(Op::Arithmetic(Arithmetic::Remainder))?;
    Some((
        &division[0],
        &division[1],
        *comparison,
        sides[1].constant()?,
    ))
}

/// A number, and `even` or `odd`.
fn as_parity(condition: &Expr) -> Option<(&Expr, &'static str)> {
    let (number, modulus, comparison, remainder) = as_congruence(condition)?;
    match (modulus.constant()?, comparison, remainder) {
        (2, Comparison::Equal, 0) | (2, Comparison::NotEqual, 1) => Some((number, "even")),
        (2, Comparison::Equal, 1) | (2, Comparison::NotEqual, 0) => Some((number, "odd")),
        _ => None,
    }
}

/// An expression, and the constants of which the condition says that it is one.
fn as_alternatives(condition: &Expr) -> Option<(&Expr, Vec<&Expr>)> {
    let (subject, values): (&Expr, Vec<&Expr>) = match condition.operands_of(Op::In) {
        Some(sides) => {
            let members = sides[1].operands_of(Op::Collection(CollectionOp::ToSet));
            let items = literal(members.map_or(&sides[1], |members| &members[0]))?;
            (&sides[0], items.iter().collect())
        }
        None => {
            let equations = disjuncts(condition).into_iter();
            let equations = equations.map(|each| each.operands_of(Op::Compare(Comparison::Equal)));
            let equations: Vec<&[Expr]> = equations.collect::<Option<_>>()?;
            let subject = &equations[0][0];

            if equations.iter().any(|sides| sides[0] != *subject) {
                return None;
            }
            (
                subject,
                equations.into_iter().map(|sides| &sides[1]).collect(),
            )
        }
    };
    let is_short = (2..=MOST_LISTED_REMAINDERS).contains(&values.len());
    let are_numbers =
        subject.ty == Type::Number && values.iter().all(|each| each.constant().is_some());
    (is_short && are_numbers).then_some((subject, values))
}

/// Whether it joins or negates conditions.
fn is_compound(condition: &Expr) -> bool {
    let is_iff = |sides: &[Expr]| sides[0].ty == Type::Truth;
    let equation = condition.operands_of(Op::Compare(Comparison::Equal));
    matches!(condition.kind, Kind::If(_)) || equation.is_some_and(is_iff)
}

impl Notation<'_> {
    /// A condition, in words where they are plainer: "a and b are both odd".
    pub fn condition(&self, condition: &Expr) -> Math {
        let (conjuncts, alternatives) = (condition.conjuncts(), disjuncts(condition));
        if let Some((subject, values)) = as_alternatives(condition) {
            let values = values.into_iter().map(|value| self.formula(value));
            row![self.part(subject), " is ", Math::listed(values, "or")]
        } else if let Some(shared) = self.shared_parity(&conjuncts) {
            shared
        } else if conjuncts.len() > 1 {
            Math::joined(conjuncts.iter().map(|each| self.operand(each)), " and ")
        } else if alternatives.len() > 1 {
            Math::joined(alternatives.iter().map(|each| self.operand(each)), " or ")
        } else {
            self.multiple(condition)
                .unwrap_or_else(|| self.part(condition))
        }
    }

    fn operand(&self, condition: &Expr) -> Math {
        if is_compound(condition) && !is_loose(condition) {
            row!["(", self.condition(condition), ")"]
        } else {
            self.condition(condition)
        }
    }

    fn shared_parity(&self, conjuncts: &[&Expr]) -> Option<Math> {
        let parities = conjuncts.iter().map(|each| as_parity(each));
        let parities: Vec<(&Expr, &str)> = parities.collect::<Option<_>>()?;
        let parity = parities.first()?.1;
        let verb = match parities.len() {
            1 => " is ",
            2 => " are both ",
            _ => " are all ",
        };
        let numbers = Math::listed(parities.iter().map(|each| self.part(each.0)), "and");
        let is_shared = parities.iter().all(|each| each.1 == parity);
        is_shared.then(|| row![numbers, verb, parity])
    }

    fn multiple(&self, condition: &Expr) -> Option<Math> {
        let (number, modulus, comparison, remainder) = as_congruence(condition)?;
        let verb = match (comparison, remainder) {
            (Comparison::Equal, 0) => " is a multiple of ",
            (Comparison::NotEqual, 0) => " is not a multiple of ",
            _ => return None,
        };
        Some(row![self.part(number), verb, self.part(modulus)])
    }

    /// The variables and conditions of a rule, such as "for 1 ≤ k ≤ 3, if k ≤ n". The variables must be named here.
    pub fn clauses(&self, clauses: &[Clause]) -> Math {
        let phrase = |clause: &Clause| match clause {
            Clause::If(condition) => row!["if ", self.condition(condition)],
            Clause::For(targets, _) => {
                row![
                    "for ",
                    clause_phrase(clause, targets, &|expr| self.part(expr))
                ]
            }
            Clause::Let(..) => {
                row![
                    "with ",
                    clause_phrase(clause, clause.targets(), &|expr| self.part(expr))
                ]
            }
        };
        Math::joined(clauses.iter().map(phrase), ", ")
    }
}

/// The cases of a statement, to follow "for all": "n ≥ 0 such that n is odd". `None` if it has no variables.
pub fn quantifier(statement: &Statement) -> Option<Math> {
    let notation = Notation::of(statement);
    let phrase = |run: &[Variable]| {
        let names: Vec<&str> = run.iter().map(|each| each.name.as_str()).collect();
        ranging(&names, &run[0].domain, &|expr| notation.part(expr))
    };
    let alike = statement
        .variables
        .chunk_by(|one, next| one.domain == next.domain);
    let variables = Math::joined(alike.map(phrase), " and all ");
    let premises = premises(statement).map(|premises| row![" such that ", premises]);
    (!statement.variables.is_empty()).then(|| row![variables, premises])
}

fn premises(statement: &Statement) -> Option<Math> {
    let all = Expr::all_of(statement.premises.iter().map(|premise| premise.1.clone()));
    (all.as_truth() != Some(true)).then(|| Notation::of(statement).condition(&all))
}

fn abbreviations(statement: &Statement) -> Option<Math> {
    let notation = Notation::of(statement);
    let defined = |(name, call): &(String, Expr)| {
        let value = match &call.kind {
            Kind::Call(id, arguments) => statement.program.functions[id.0].body.applied(arguments),
            _ => call.clone(),
        };
        // `a = b mod m` would be a congruence.
        let is_remainder = value
            .operands_of(Op::Arithmetic(Arithmetic::Remainder))
            .is_some();
        let value = if value.ty == Type::Truth || is_remainder {
            notation.formula(&value).in_parentheses()
        } else {
            notation.part(&value)
        };
        row![Math::Variable(name.clone()), Math::infix("="), value]
    };
    let each = Math::listed(statement.abbreviations.iter().map(defined), "and");
    (!statement.abbreviations.is_empty()).then(|| row![", where ", each])
}

/// "For all n ≥ 0, …", with its full stop.
pub fn sentence(statement: &Statement) -> Math {
    let notation = Notation::of(statement);
    let opening = match quantifier(statement) {
        Some(cases) => Some(row!["For all ", cases, ", "]),
        None => premises(statement).map(|premises| row!["If ", premises, ", then "]),
    };
    let claims = statement
        .claims
        .iter()
        .map(|claim| notation.formula(&claim.whole()));
    row![
        opening,
        Math::joined(claims, "; and "),
        abbreviations(statement),
        "."
    ]
}
