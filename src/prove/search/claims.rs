//! Reads what a lemma says of one family of positions, or of one definition, in that subject's own variables.
//!
//! A claim about `g(2*k + 1)` becomes one about `g(n)`, with `(n - 1) // 2` for k, in the cases where n is odd.

use super::oracle::evaluate_constant;
use crate::fit::{Linear, tidy};
use crate::prove::lower::{Laws, Subject, Typical, Witness, Workspace, read_condition};
use crate::prove::obstacle::Attempt;
use crate::typing::{
    Arithmetic, Clause, CollectionOp, DomainOp, Expr, Function, GameOp, Kind, Measure, Op, Slot,
    Statement, Target,
};
use crate::value::{Type, Word};

const MOST_MENTIONS: usize = 64;
/// A variable that the position does not fix is taken value by value, if it has no more than these.
const MOST_VALUES: usize = 65;
const LITERAL: Op = Op::Collection(CollectionOp::Literal);

/// One place where a lemma speaks of the subject.
#[derive(Clone, PartialEq)]
pub struct Mention {
    /// The positions that it speaks of.
    pub cases: Expr,
    /// What it says of them. That may make sense in other cases too.
    pub says: Expr,
    /// Whether it says that of all values of some variables that the position does not fix.
    pub is_roundabout: bool,
}

/// A part of the typical position, and the same part of a position in the lemma.
type Equation = [Expr; 2];

/// One part of a lemma. The typical position's variables take the first slots, and the lemma's the next.
#[derive(Clone)]
struct Sentence {
    /// Those of the lemma's variables that have no value yet, with their domains.
    open: Vec<(Target, Expr)>,
    equations: Vec<Equation>,
    /// That each variable with a value is in its domain, and then the premises.
    conditions: Vec<Expr>,
    solved: usize,
    says: Expr,
}

/// Without the conversions between lists and sets, and the standard spelling of a code.
fn unconverted(expr: &Expr) -> &Expr {
    match &expr.kind {
        Kind::Op(Op::Collection(CollectionOp::ToSet | CollectionOp::ToSetExactly), inner) => {
            unconverted(&inner[0])
        }
        _ => expr,
    }
}

/// `None` if the two cannot be positions of one family.
fn equations(own: &Expr, asked: &Expr) -> Option<Vec<Equation>> {
    let each = |own: &[Expr], asked: &[Expr]| {
        let pairs = own
            .iter()
            .zip(asked)
            .map(|(own, asked)| equations(own, asked));
        let found: Vec<_> = pairs.collect::<Option<_>>()?;
        (own.len() == asked.len()).then(|| found.concat())
    };
    let is_open = !own.free_slots().is_empty();
    match (&unconverted(own).kind, &unconverted(asked).kind) {
        (Kind::Make(game, own), Kind::Make(same, asked)) if game == same => each(own, asked),
        (Kind::Call(id, own), Kind::Call(same, asked)) if id == same => each(own, asked),
        (Kind::Op(Op::Game(GameOp::Add), own), Kind::Op(Op::Game(GameOp::Add), asked)) => {
            each(own, asked)
        }
        (Kind::Make(..) | Kind::Call(..) | Kind::Op(Op::Game(_), _), _) => None,
        (Kind::Op(LITERAL, members), Kind::Op(LITERAL, asked))
            if is_open && matches!(own.ty, Type::Set(_)) =>
        {
            // Constants are likely to be the least, and the last members may coincide.
            let mut asked = asked.clone();
            asked.sort_by_key(|member| member.constant().unwrap_or(Word::MAX));
            let mut members = members.clone();
            members.resize(asked.len().max(members.len()), members.last()?.clone());
            each(&members, &asked)
        }
        (Kind::Op(op @ (LITERAL | Op::Domain(_)), own), Kind::Op(same, asked))
            if is_open && op == same =>
        {
            each(own, asked)
        }
        (Kind::Slot(_), other) if own.ty.item().is_some() && !matches!(other, Kind::Slot(_)) => {
            None
        }
        _ => Some(vec![[own.clone(), asked.clone()]]),
    }
}

/// That a value lies in a domain, in words that the prover can read.
fn membership(value: &Expr, domain: &Expr) -> Expr {
    match &domain.kind {
        Kind::Op(Op::Domain(DomainOp::Lists | DomainOp::Subsets), parts) => {
            let item = Target::new(
                "x",
                value.frame().max(domain.frame()),
                value.ty.item().cloned().unwrap_or(Type::Never),
            );
            let is_any_item = parts[0] == Expr::every(&item.ty);
            let is_member = membership(&item.read(), &parts[0]);
            let has_members = if is_any_item {
                true.into()
            } else {
                Expr::for_all(&[Clause::For(vec![item], value.clone())], is_member)
            };
            let length = Expr::of(
                Op::Collection(CollectionOp::Len),
                [value.clone()],
                Type::Number,
            );
            length.is_in(parts[1].clone()).and(has_members)
        }
        Kind::Op(Op::Domain(DomainOp::Games), _) => true.into(),
        _ => value.is_in(domain.clone()),
    }
}

impl Sentence {
    fn open_in(&self, expr: &Expr) -> Vec<Slot> {
        let slots = self.open.iter().map(|(target, _)| target.slot);
        slots.filter(|&slot| expr.reads(slot)).collect()
    }

    fn with_value(mut self, slot: Slot, value: &Expr) -> Sentence {
        let place = self.open.iter().position(|(target, _)| target.slot == slot);
        let (_, domain) = self
            .open
            .remove(place.expect("only an open variable gets a value"));
        self.conditions
            .insert(self.solved, membership(value, &domain));
        self.solved += 1;
        let domains = self.open.iter_mut().map(|(_, domain)| domain);
        let sides = self.equations.iter_mut().flatten();
        for expr in domains
            .chain(sides)
            .chain(&mut self.conditions)
            .chain([&mut self.says])
        {
            *expr = tidy(&expr.with_value(slot, value));
        }
        self
    }

    /// The value of the one open variable in an equation, if the equation holds.
    fn solution(&self, [own, asked]: &Equation) -> Option<(Slot, Expr)> {
        let [slot] = self.open_in(asked)[..] else {
            return None;
        };
        if asked.kind == Kind::Slot(slot) {
            return Some((slot, own.clone()));
        }
        let mut rest = Linear::of(asked).filter(|_| asked.ty == Type::Number)?;
        let (weight, term) = rest
            .terms
            .remove(rest.terms.iter().position(|(_, term)| term.reads(slot))?);
        let rest = rest.to_expr();
        let multiple = if weight > 0 {
            own.minus(&rest)
        } else {
            rest.minus(own)
        };
        let value = tidy(&multiple.with(Arithmetic::Divide, weight.checked_abs()?));
        let variable = Expr::slot(slot, Type::Number);
        if rest.reads(slot) {
            None
        } else if term == variable {
            Some((slot, value))
        } else {
            let is_power = term == Expr::from(2).with(Arithmetic::Power, variable);
            is_power.then(|| (slot, value.measured(Measure::BitLength).minus(1)))
        }
    }

    /// Two equations may fix a variable that neither does alone.
    fn next_solution(&self) -> Option<(Slot, Expr)> {
        let of_numbers: Vec<&Equation> = self
            .equations
            .iter()
            .filter(|sides| sides[0].ty == Type::Number)
            .collect();
        let mut combined = Vec::new();
        for (place, one) in of_numbers.iter().enumerate() {
            for other in &of_numbers[..place] {
                for operator in [Arithmetic::Subtract, Arithmetic::Add] {
                    let side = |side: usize| {
                        Some(Linear::of(&one[side].with(operator, &other[side]))?.to_expr())
                    };
                    combined.extend(side(0).zip(side(1)).map(Equation::from));
                }
            }
        }
        let is_plain = |sides: &&Equation| matches!(sides[1].kind, Kind::Slot(_));
        let plain = self.equations.iter().filter(is_plain);
        plain
            .chain(&self.equations)
            .chain(&combined)
            .find_map(|equation| self.solution(equation))
    }

    /// An open variable with few values, and those.
    fn short_variable(&self, workspace: &mut Workspace<'_>) -> Option<(Slot, Vec<Expr>)> {
        self.open.iter().find_map(|(target, domain)| {
            let Witness::Items(values) = evaluate_constant(workspace, domain)? else {
                return None;
            };
            let values = (values.len() <= MOST_VALUES).then_some(values)?;
            let values: Option<Vec<Expr>> = values
                .iter()
                .map(|value| value.to_expr(&target.ty))
                .collect();
            Some((target.slot, values?))
        })
    }

    fn solve(self, workspace: &mut Workspace<'_>, typical: &Typical, found: &mut Vec<Mention>) {
        let is_false =
            |condition: &Expr| evaluate_constant(workspace, condition) == Some(Witness::Number(0));
        if found.len() >= MOST_MENTIONS || self.all_conditions().iter().any(is_false) {
            return;
        }
        if let Some((slot, value)) = self.next_solution() {
            self.with_value(slot, &value)
                .solve(workspace, typical, found);
        } else if let Some((slot, values)) = self.short_variable(workspace) {
            for value in values {
                self.clone()
                    .with_value(slot, &value)
                    .solve(workspace, typical, found);
            }
        } else {
            found.extend(self.quantified(typical));
        }
    }

    fn all_conditions(&self) -> Vec<Expr> {
        let equations = self
            .equations
            .iter()
            .map(|[own, asked]| equation(own, asked));
        equations.chain(self.conditions.iter().cloned()).collect()
    }

    /// The variables that are still open run over their domains, and no further than the position's numbers.
    fn quantified(self, typical: &Typical) -> Option<Mention> {
        let numbers = typical
            .variables
            .iter()
            .filter(|variable| variable.ty == Type::Number);
        let bound = tidy(&numbers.fold(Expr::from(1), |sum, number| sum.plus(number.read())));
        let (mut inner, mut outer): (Vec<Expr>, Vec<Expr>) = self
            .all_conditions()
            .into_iter()
            .partition(|each| !self.open_in(each).is_empty());
        let mut clauses = Vec::new();
        for (target, domain) in self.open.iter().rev() {
            let readers = inner.iter().chain([&self.says]);
            if readers
                .chain(clauses.iter().map(Clause::expr))
                .any(|reader| reader.reads(target.slot))
            {
                let bounded = match domain.operands_of(Op::Domain(DomainOp::Range))? {
                    [low] => Expr {
                        span: domain.span.clone(),
                        ..Expr::range(low, Some(bound.clone()))
                    },
                    _ => domain.clone(),
                };
                clauses.insert(0, Clause::For(vec![target.clone()], bounded));
            }
        }
        let inner = Expr::all_of(inner.drain(..));
        outer.push(Expr::for_some(&clauses, inner.clone()));
        let is_roundabout = !self.open_in(&self.says).is_empty();
        let says = if is_roundabout {
            Expr::for_all(&clauses, inner.implies(self.says))
        } else {
            self.says
        };
        Some(Mention {
            cases: Expr::all_of(outer),
            says,
            is_roundabout,
        })
    }
}

/// `n == 2*((n - 1) // 2) + 1` is better said as `n % 2 == 1`.
fn equation(own: &Expr, asked: &Expr) -> Expr {
    let as_residue = || {
        let Linear { terms, constant } = Linear::of(asked).filter(|_| asked.ty == Type::Number)?;
        let [(modulus @ 2.., quotient)] = &terms[..] else {
            return None;
        };
        let exact = tidy(&own.minus(constant).with(Arithmetic::Divide, *modulus));
        (*quotient == exact).then(|| {
            own.with(Arithmetic::Remainder, *modulus)
                .equals(constant.rem_euclid(*modulus))
        })
    };
    match own == asked {
        true => true.into(),
        false => as_residue().unwrap_or_else(|| tidy(&own.equals(asked))),
    }
}

/// The claim's conjuncts, each with the premises that lead to it. A premise about games is part of what is said.
fn conjuncts(
    claim: &Expr,
    premises: &[Expr],
    is_about_games: &dyn Fn(&Expr) -> bool,
) -> Vec<(Vec<Expr>, Expr)> {
    let mut found = Vec::new();
    for part in claim.conjuncts() {
        if let Kind::If(parts) = &part.kind
            && parts[2].as_truth() == Some(true)
            && parts[1].as_truth().is_none()
        {
            let own = parts[0].conjuncts().into_iter().cloned();
            found.extend(conjuncts(
                &parts[1],
                &Vec::from_iter(premises.iter().cloned().chain(own)),
                is_about_games,
            ));
        } else {
            let (about_games, plain): (Vec<Expr>, Vec<Expr>) =
                premises.iter().cloned().partition(is_about_games);
            found.push((plain, Expr::all_of(about_games).implies(part)));
        }
    }
    found
}

/// Leaves out the conjuncts that every position meets, and those that the prover cannot read.
fn telling_cases(
    workspace: &mut Workspace<'_>,
    subject: Subject,
    typical: &Typical,
    cases: &Expr,
) -> Attempt<Expr> {
    let mut kept: Vec<Expr> = Vec::new();
    for part in cases.conjuncts() {
        let given = typical.ordering.and(Expr::all_of(kept.clone()));
        match read_condition(workspace, &Laws::default(), subject, &given.implies(part)) {
            Ok(reading) if workspace.is_satisfiable(&reading.may_fail.body)? => {
                kept.push(part.clone())
            }
            Err(obstacle) if obstacle.is_final() => return Err(obstacle),
            Ok(_) | Err(_) => {}
        }
    }
    Ok(Expr::all_of(kept))
}

pub fn mentions(
    workspace: &mut Workspace<'_>,
    statement: &Statement,
    subject: Subject,
) -> Attempt<Vec<Mention>> {
    let program = workspace.program;
    let typical = workspace.typical(subject);
    let first = typical.variables.len();
    let shifted = |target: Target| Target {
        slot: first + target.slot,
        ..target
    };
    let variables: Vec<Target> = statement.targets().into_iter().map(shifted).collect();
    let slots: Vec<Expr> = variables.iter().map(Target::read).collect();
    let needs_law = |expr: &Expr| match expr.kind {
        Kind::Call(id, _) => program.functions[id.0].is_recursive,
        _ => expr.ty == Type::Position,
    };
    let is_about_games = |expr: &Expr| program.leads_to(expr, &needs_law);
    let is_opened = |function: &Function| function.is_hidden || is_about_games(&function.body);
    let without_checks = &mut |expr: Expr| match &expr.kind {
        Kind::If(parts) if matches!(parts[2].kind, Kind::Fail(..)) => parts[1].clone(),
        _ => expr,
    };
    let mut flat = |expr: &Expr| {
        tidy(
            &program
                .inlined(expr, &is_opened)
                .rewritten(without_checks)
                .applied(&slots),
        )
    };

    let domains = statement
        .variables
        .iter()
        .map(|variable| flat(&variable.domain));
    let open: Vec<(Target, Expr)> = variables.iter().cloned().zip(domains).collect();
    let premises: Vec<Expr> = statement
        .premises
        .iter()
        .map(|(_, premise)| flat(premise))
        .collect();
    let mut found = Vec::new();
    for claim in statement.claims.iter().take(MOST_MENTIONS) {
        for (conditions, says) in conjuncts(&flat(&claim.whole()), &premises, &is_about_games) {
            let is_of_the_case = |asked: &&Expr| {
                asked
                    .free_slots()
                    .iter()
                    .all(|(slot, _)| *slot < first + slots.len())
            };
            for asked in says.descendants() {
                let Some(equations) =
                    equations(&typical.position, asked).filter(|_| is_of_the_case(&asked))
                else {
                    continue;
                };
                let says = says.replaced(asked, &typical.position);
                Sentence {
                    open: open.clone(),
                    equations,
                    conditions: conditions.clone(),
                    solved: 0,
                    says,
                }
                .solve(workspace, &typical, &mut found);
            }
        }
    }
    let mut distinct = Vec::new();
    for mut mention in found {
        mention.cases = telling_cases(workspace, subject, &typical, &mention.cases)?;
        if !distinct.contains(&mention) {
            distinct.push(mention);
        }
    }
    Ok(distinct)
}
