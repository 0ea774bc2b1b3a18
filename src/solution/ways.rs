//! A game's rules, in the numbers of one typical position.

use super::plain::{LITERAL, RANGE, branches, plain};
use super::{Move, MoveRule};
use crate::typing::{
    Arithmetic, Clause, CollectionOp, Expr, Fold, GameOp, Kind, Loop, Op, Program, Rules, Target,
};
use crate::value::Type;

const MOST_WAYS: usize = 24;

/// One way to move. Its variables take the slots after the position's.
#[derive(Clone)]
pub struct Way {
    pub rule: MoveRule,
    pub variables: Vec<Target>,
    /// What each variable of the rule, as it was typed, has come to.
    choices: Vec<(String, Expr)>,
    name: Vec<Expr>,
}

pub fn summands(position: &Expr) -> Vec<&Expr> {
    match position.operands_of(Op::Game(GameOp::Add)) {
        Some(halves) => halves.iter().flat_map(summands).collect(),
        None => vec![position],
    }
}

pub fn reads(variables: &[Target]) -> Vec<Expr> {
    variables.iter().map(Target::read).collect()
}

/// An amount, such as the k of `for k in 1..3`, stays a variable. A place in a list does not.
fn is_amount(variable: &Target, items: &[Expr], rest: &Loop) -> bool {
    use CollectionOp::{Index, Replace, Slice};
    let is_place = |expr: &Expr| match &expr.kind {
        Kind::Op(Op::Collection(Index | Replace), operands) => operands[1].reads(variable.slot),
        Kind::Op(Op::Collection(Slice(_)), _) => expr.reads(variable.slot),
        _ => false,
    };
    variable.ty == Type::Number
        && items.len() > 1
        && items.iter().all(|item| item.constant().is_some())
        && !rest.exprs().any(|expr| expr.contains(&is_place))
}

/// Whether it may have no value, unless a condition before it holds.
fn is_partial(expr: &Expr) -> bool {
    expr.contains(&|inner| match &inner.kind {
        Kind::Op(Op::Arithmetic(Arithmetic::Divide | Arithmetic::Remainder), sides) => {
            sides[1].constant().is_none()
        }
        Kind::Op(Op::Collection(CollectionOp::Index), _) | Kind::Fold(Fold::Min | Fold::Max, _) => {
            true
        }
        _ => false,
    })
}

/// `None` if a game has no rules to read, or if they come to too many.
pub fn ways_from(program: &Program, position: &Expr, variables: &[Target]) -> Option<Vec<Way>> {
    let parts = summands(position);
    let mut ways = Vec::new();
    for (place, part) in parts.iter().enumerate() {
        let Kind::Make(game, arguments) = &part.kind else {
            return None;
        };
        let game = &program.games[game.0 as usize];
        let Rules::Moves(rules) = &game.rules else {
            return None;
        };
        for (index, ((rule, _), name)) in rules.iter().zip(&game.move_names).enumerate() {
            let typed: Vec<Target> = (rule.clauses.iter().flat_map(Clause::targets))
                .cloned()
                .collect();
            // The option, the name and the variables travel together, so that each substitution reaches them all.
            let bundle = [vec![rule.element.clone()], name.clone(), reads(&typed)].concat();
            let bundle = Expr::list(bundle, Type::Never);
            let whole = Expr::fold(Fold::List, rule.clauses.clone(), bundle, Type::Never);
            let whole = whole.applied(arguments);
            let Kind::Fold(_, looped) = whole.applied(&reads(variables)).kind else {
                return None;
            };
            for branch in branches(program, &looped, &is_amount) {
                let (own, Loop { clauses, element }) = renumbered(program, &branch, variables)?;
                let (option, others) = element.operands_of(LITERAL)?.split_first()?;
                let (name, values) = others.split_at(name.len());
                let mut after = parts.clone();
                after[place] = option;
                let names = typed.iter().map(|target| target.name.clone());
                ways.push(Way {
                    rule: MoveRule {
                        index,
                        clauses,
                        option: after
                            .into_iter()
                            .cloned()
                            .reduce(|sum, next| sum.beside(next))?,
                    },
                    variables: own,
                    choices: names.zip(values.iter().cloned()).collect(),
                    name: name.to_vec(),
                });
            }
        }
    }
    (ways.len() <= MOST_WAYS).then_some(ways)
}

/// The loop's variables, with the next slots and with names of their own, and the loop in those.
fn renumbered(program: &Program, looped: &Loop, outer: &[Target]) -> Option<(Vec<Target>, Loop)> {
    let mut taken: Vec<String> = outer.iter().map(|target| target.name.clone()).collect();
    let mut arguments = reads(outer);
    let (mut own, mut clauses) = (Vec::new(), Vec::new());
    for clause in &looped.clauses {
        let expr = clause.expr().applied(&arguments);
        clauses.push(match (clause, clause.targets()) {
            (Clause::If(_), _) => Clause::If(expr),
            (Clause::For(..), [old]) => {
                let is_nameless = old.name.is_empty() || old.name == "_";
                let name = program.free_name(if is_nameless { "x" } else { &old.name }, &taken);
                let new = Target::new(&name, taken.len(), old.ty.clone());
                taken.push(name);
                arguments.resize(arguments.len().max(old.slot + 1), 0.into());
                arguments[old.slot] = new.read();
                own.push(new.clone());
                Clause::For(vec![new], expr)
            }
            _ => return None,
        });
    }
    let element = looped.element.applied(&arguments);
    Some((own, Loop { clauses, element }))
}

impl Way {
    /// That its variables make a move.
    pub fn is_legal(&self) -> Expr {
        Expr::all_of(self.rule.clauses.iter().map(|clause| match clause {
            Clause::For(targets, domain) => targets[0].read().is_in(domain.clone()),
            Clause::Let(..) | Clause::If(_) => clause.expr().clone(),
        }))
    }

    /// Its variables with their domains, and its conditions. A lemma lists its domains before it tries a premise,
    /// so an upper end that needs a condition becomes a condition too.
    pub fn scope(&self) -> (Vec<(Target, Expr)>, Expr) {
        let (mut variables, mut conditions) = (Vec::new(), Vec::new());
        for clause in &self.rule.clauses {
            let Clause::For(targets, domain) = clause else {
                conditions.push(clause.expr().clone());
                continue;
            };
            let domain = match domain.operands_of(RANGE) {
                Some([low, high]) if !conditions.is_empty() && is_partial(high) => {
                    conditions.push(targets[0].read().at_most(high));
                    Expr::range(low, None)
                }
                _ => domain.clone(),
            };
            variables.push((targets[0].clone(), domain));
        }
        (variables, Expr::all_of(conditions))
    }

    /// The move that it makes, with these values for the position's variables and then for its own.
    pub fn with(&self, program: &Program, arguments: &[Expr], when: Expr) -> Move {
        let put = |expr: &Expr| plain(program, &expr.applied(arguments));
        let choice = |(name, value): &(String, Expr)| (name.clone(), put(value));
        Move {
            when,
            to: put(&self.rule.option),
            choices: self.choices.iter().map(choice).collect(),
            name: self.name.iter().map(put).collect(),
        }
    }
}
