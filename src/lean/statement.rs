//! A lemma as a Lean statement: its variables, premises and claims in their order, with what each needs to be defined.

use super::needs::{Need, Needs, domain_behind, is_all_games, item_type, length_of};
use super::term::{Binding, Exported, Term, lean_type};
use super::writer::Writer;
use crate::typing::{
    Clause, CollectionOp, DomainOp, Expr, FunctionId, Kind, Op, Program, Slot, Statement, Target,
};
use crate::value::Type;

const NEXT_LINE: &str = "\n    ";

#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    /// In every case it is defined, and true.
    Proof,
    /// It is not true in every case in which it is defined.
    Refutation,
}

enum Stage {
    Defined(Vec<Need>),
    Premise(Expr),
    Variable(Target, Expr),
}

/// A lemma, in the order in which it is read.
pub struct Reading<'a> {
    statement: &'a Statement,
    aim: Aim,
    stages: Vec<Stage>,
    claims: Vec<Expr>,
}

/// What a proof of the written statement must be given, to reach its claims.
pub enum Argument {
    Variable(Slot),
    Hypothesis,
}

pub struct Written {
    pub text: String,
    pub arguments: Vec<Argument>,
}

enum Line {
    Binder(String),
    /// A variable of a type, for which the guard holds.
    Guarded {
        name: String,
        ty: Term,
        guard: Term,
    },
    Premise(Term),
    Conjunct(Term),
}

/// Whether Lean's side has a list of its members.
fn is_listed(program: &Program, domain: &Expr) -> bool {
    match &domain_behind(program, domain).kind {
        Kind::Op(Op::Domain(DomainOp::Range), ends) => ends.len() == 2,
        Kind::Op(Op::Domain(DomainOp::Lists), parts) => {
            parts.iter().all(|part| is_listed(program, part))
        }
        Kind::Op(Op::Domain(op), _) => *op == DomainOp::Stepped,
        _ => true,
    }
}

pub fn has_finite_domains(statement: &Statement) -> bool {
    let mut variables = statement.variables.iter();
    variables.all(|variable| is_listed(&statement.program, &variable.domain))
}

/// That the value lies in the domain.
fn membership(program: &Program, value: &Expr, domain: &Expr) -> Expr {
    let domain = domain_behind(program, domain);
    let Kind::Op(Op::Domain(op @ (DomainOp::Lists | DomainOp::Subsets)), parts) = &domain.kind
    else {
        return value.is_in(domain);
    };
    // The item needs a slot that the domain does not read.
    let slot = value.frame().max(domain.frame());
    let item = Target::new("x", slot, item_type(value));
    let is_member = membership(program, &item.read(), &parts[0]);
    let mut conditions = vec![Expr::for_all(
        &[Clause::For(vec![item], value.clone())],
        is_member,
    )];
    if parts[1] != Expr::range(0, None) {
        conditions.push(membership(program, &length_of(value), &parts[1]));
    }
    if *op == DomainOp::Subsets {
        let list = Expr {
            ty: Type::list(item_type(value)),
            ..value.clone()
        };
        let to_set = Op::Collection(CollectionOp::ToSet);
        conditions.push(Expr::of(to_set, [list.clone()], list.ty.clone()).equals(list));
    }
    Expr::all_of(conditions)
}

impl<'a> Reading<'a> {
    pub fn new(statement: &'a Statement, aim: Aim) -> Exported<Reading<'a>> {
        let mut finder = Needs::new(&statement.program);
        let mut stages = Vec::new();
        let targets = statement.targets();
        for bound in 0..=targets.len() {
            for (_, premise) in statement.premises.iter().filter(|due| due.0 == bound) {
                stages.push(Stage::Defined(finder.of(premise)?));
                stages.push(Stage::Premise(premise.clone()));
            }
            if let Some(target) = targets.get(bound) {
                let domain = &statement.variables[bound].domain;
                stages.push(Stage::Defined(finder.of(domain)?));
                stages.push(Stage::Variable(target.clone(), domain.clone()));
                finder.enter(&Clause::For(vec![target.clone()], domain.clone()));
            }
        }
        let mut claims: Vec<Expr> = statement.claims.iter().map(|claim| claim.whole()).collect();
        if let [only] = &statement.claims[..]
            && let Some(premise) = &only.premise
        {
            stages.push(Stage::Defined(finder.of(premise)?));
            stages.push(Stage::Premise(premise.clone()));
            claims = vec![only.conclusion.clone()];
        }
        let whole = Expr::all_of(claims.iter().cloned());
        // Where all of a conjunction holds, all of it is evaluated.
        let evaluated = match aim {
            Aim::Proof => whole.conjuncts(),
            Aim::Refutation => vec![&whole],
        };
        for part in evaluated {
            stages.push(Stage::Defined(finder.of(part)?));
        }
        Ok(Reading {
            statement,
            aim,
            stages,
            claims,
        })
    }

    /// The lemma as one condition, whose loops may be endless.
    pub fn condition(&self) -> Expr {
        let clause = |stage: &Stage| match stage {
            Stage::Defined(_) => None,
            Stage::Premise(premise) => Some(Clause::If(premise.clone())),
            Stage::Variable(target, domain) => {
                Some(Clause::For(vec![target.clone()], domain.clone()))
            }
        };
        let clauses: Vec<Clause> = self.stages.iter().filter_map(clause).collect();
        Expr::for_all(&clauses, Expr::all_of(self.claims.iter().cloned()))
    }

    /// All that it needs: in every case, or for a refutation in the one case that the statement gives.
    pub fn needs(&self) -> Vec<Need> {
        let before = |later: Vec<Need>, stage: &Stage| match stage {
            Stage::Defined(needs) => [needs.clone(), later].concat(),
            Stage::Premise(premise) => vec![Need::Under(Clause::If(premise.clone()), later)],
            Stage::Variable(target, domain) => {
                let witness = self.statement.variables[target.slot].witness.as_ref();
                match witness.filter(|_| self.aim == Aim::Refutation) {
                    Some(witness) => {
                        let clause = Clause::Let(target.clone(), witness.clone());
                        let is_game = is_all_games(&self.statement.program, domain);
                        let ends = is_game.then(|| Need::ends(witness));
                        Vec::from_iter(ends.into_iter().chain([Need::Under(clause, later)]))
                    }
                    None => vec![Need::Under(
                        Clause::For(vec![target.clone()], domain.clone()),
                        later,
                    )],
                }
            }
        };
        self.stages.iter().rfold(vec![Need::Round], before)
    }

    /// The `where` names that are used, each after those that it uses itself.
    fn abbreviations(&self) -> Vec<(&'a str, &'a Expr)> {
        fn add<'s>(statement: &'s Statement, user: &Expr, found: &mut Vec<(&'s str, &'s Expr)>) {
            for inner in user.descendants() {
                let mut all = statement.abbreviations.iter();
                let Some((name, call)) = all.find(|own| called(&own.1) == called(inner)) else {
                    continue;
                };
                if let Some(id) = called(call)
                    && found.iter().all(|own| own.0 != name)
                {
                    add(statement, &statement.program.functions[id.0].body, found);
                    found.push((name, call));
                }
            }
        }
        let mut found = Vec::new();
        for expr in self.statement.own_exprs() {
            add(self.statement, expr, &mut found);
        }
        found
    }

    pub fn write(&self, writer: &mut Writer<'_>) -> Exported<Written> {
        let mut page = Page {
            writer,
            lines: Vec::new(),
            arguments: Vec::new(),
            said: Vec::new(),
        };
        let abbreviations = self.abbreviations();
        page.abbreviate(&abbreviations, 0)?;
        for stage in &self.stages {
            match stage {
                Stage::Defined(needs) => page.defined(needs, self.aim)?,
                Stage::Premise(premise) => {
                    let premise = page.writer.term(premise)?;
                    page.premise(premise);
                }
                Stage::Variable(target, domain) => {
                    page.variable(target, domain)?;
                    page.abbreviate(&abbreviations, target.slot + 1)?;
                }
            }
        }
        let claims: Exported<Vec<Term>> = self
            .claims
            .iter()
            .map(|claim| page.writer.term(claim))
            .collect();
        // The claims read best before their own conditions.
        let (mut last_lines, after_the_claims) = (claims?, self.claims.len());
        while let Some(Line::Conjunct(condition)) = page.lines.last() {
            last_lines.insert(after_the_claims, condition.clone());
            page.lines.pop();
        }
        let before = |rest: Term, line: &Line| match line {
            Line::Binder(binder) => rest.under(&format!("{binder}{NEXT_LINE}")),
            Line::Guarded { name, ty, guard } => rest.for_all(name, ty, guard, NEXT_LINE),
            Line::Premise(premise) => {
                premise.infix(&format!(" →{NEXT_LINE}"), Binding::Implies, &rest)
            }
            Line::Conjunct(condition) => Term::all_of(&[condition.clone(), rest], NEXT_LINE),
        };
        let whole = page
            .lines
            .iter()
            .rfold(Term::all_of(&last_lines, NEXT_LINE), before);
        let text = match (self.aim, page.lines.first()) {
            (Aim::Proof, _) => whole.text,
            (Aim::Refutation, Some(Line::Binder(_) | Line::Guarded { .. })) => {
                format!("¬ {}", whole.text)
            }
            (Aim::Refutation, _) => whole.negated().text,
        };
        Ok(Written {
            text,
            arguments: page.arguments,
        })
    }
}

fn called(expr: &Expr) -> Option<FunctionId> {
    match expr.kind {
        Kind::Call(id, _) => Some(id),
        _ => None,
    }
}

/// The lines of a statement, so far.
struct Page<'w, 'a> {
    writer: &'w mut Writer<'a>,
    lines: Vec<Line>,
    arguments: Vec<Argument>,
    /// The conditions that stand already.
    said: Vec<String>,
}

impl Page<'_, '_> {
    fn premise(&mut self, premise: Term) {
        self.lines.push(Line::Premise(premise));
        self.arguments.push(Argument::Hypothesis);
    }

    fn defined(&mut self, needs: &[Need], aim: Aim) -> Exported<()> {
        for condition in self.writer.conditions(needs)? {
            if !self.said.contains(&condition.text) {
                self.said.push(condition.text.clone());
                match aim {
                    Aim::Proof => self.lines.push(Line::Conjunct(condition)),
                    Aim::Refutation => self.premise(condition),
                }
            }
        }
        Ok(())
    }

    fn variable(&mut self, target: &Target, domain: &Expr) -> Exported<()> {
        let program = self.writer.program;
        let line = if is_listed(program, domain) {
            let members = self.writer.items(domain)?;
            let name = self.writer.bind(target);
            Line::Binder(format!("∀ {name} ∈ {},", members.text))
        } else {
            let name = self.writer.bind(target);
            let guard = if is_all_games(program, domain) {
                self.writer.about_play("Ends", &target.read())?
            } else {
                self.writer
                    .term(&membership(program, &target.read(), domain))?
            };
            let ty = lean_type(&target.ty)?;
            Line::Guarded { name, ty, guard }
        };
        self.lines.push(line);
        self.arguments.push(Argument::Variable(target.slot));
        self.arguments.push(Argument::Hypothesis);
        Ok(())
    }

    /// Binds the abbreviations whose last variable is the last of the `bound` ones.
    fn abbreviate(&mut self, abbreviations: &[(&str, &Expr)], bound: usize) -> Exported<()> {
        for (wanted, call) in abbreviations.iter().filter(|own| own.1.frame() == bound) {
            let Some(id) = called(call) else { continue };
            let value = self.writer.member(call)?.typed(&call.ty)?;
            let name = self.writer.fresh_name(wanted);
            self.lines
                .push(Line::Binder(format!("let {name} := {};", value.text)));
            let named = Term::atom(&name).unordered_if(value.is_unordered);
            let read = Writer::read(named, &call.ty);
            self.writer.scope.abbreviations.push((id, read));
        }
        Ok(())
    }
}
