//! Families: the positions of one game that differ only in their numbers, and the moves between families.

use std::rc::Rc;

use super::automaton::{Automaton, Var};
use super::logic::Term;
use super::symbolic::{Context, Prover};
use super::values::{Part, Value, from_word};
use super::{Attempt, outside};
use crate::base::words::joined;
use crate::typing::{Expr, Kind, Rules};
use crate::value::{GameId, Native, Type, Word};

const MOST_FAMILIES: usize = 64;

/// An argument with its numbers left open.
#[derive(Clone, PartialEq)]
pub enum Skeleton {
    Number,
    Fixed(Word),
    List(Vec<Skeleton>),
}

pub struct Family {
    pub game: GameId,
    pub skeletons: Vec<Skeleton>,
    /// A variable for each open number, and its name in messages.
    pub formals: Vec<Var>,
    pub names: Vec<String>,
    pub title: String,
    pub position: Part,
    pub moves: Option<Rc<Moves>>,
}

pub struct Moves {
    /// The positions that meet `requires`, and whose rules run without a fault.
    pub sound: Automaton,
    pub edges: Vec<Edge>,
}

/// An option for every value of `vars` that meets `guard`.
pub struct Edge {
    pub vars: Vec<Var>,
    pub guard: Automaton,
    /// Each summand's family, and its open numbers.
    pub parts: Vec<(usize, Vec<Term>)>,
}

impl Prover<'_> {
    /// Whether every move to the same game passes a parameter on unchanged.
    fn is_static(&self, game: GameId, parameter: usize) -> bool {
        let Rules::Moves(rules) = &self.program.games[game.0 as usize].rules else { return false };
        let changes_it = |expr: &Expr| matches!(&expr.kind, Kind::Make(id, arguments) if *id == game && !matches!(arguments[parameter].kind, Kind::Slot(slot) if slot == parameter));
        let makes_it = |expr: &Expr| matches!(&expr.kind, Kind::Make(id, _) if *id == game);
        rules.iter().any(|(rule, _)| rule.element.contains(&makes_it))
            && !rules.iter().any(|(rule, _)| rule.exprs().any(|expr| expr.contains(&changes_it)))
    }

    fn skeleton(&mut self, value: &Value, ty: &Type, is_static: bool, terms: &mut Vec<Term>) -> Attempt<Skeleton> {
        if (is_static || !matches!(ty, Type::Number | Type::List(_)))
            && let Some(word) = self.constant_word(value, ty)?
        {
            return Ok(Skeleton::Fixed(word));
        }
        match ty {
            Type::Number => terms.push(value.term()?),
            Type::List(item) => {
                return value
                    .fixed_items()?
                    .iter()
                    .map(|each| self.skeleton(each, item, false, terms))
                    .collect::<Attempt<_>>()
                    .map(Skeleton::List);
            }
            _ => return outside(format!("a position holds {ty} that varies")),
        }
        Ok(Skeleton::Number)
    }

    /// A position's family, and its open numbers.
    pub fn family_of(&mut self, Part { game, arguments }: &Part) -> Attempt<(usize, Vec<Term>)> {
        let signature = &self.program.signatures[game.0 as usize];
        let (mut terms, mut skeletons) = (Vec::new(), Vec::new());
        for (index, (argument, ty)) in arguments.iter().zip(&signature.parameters).enumerate() {
            skeletons.push(self.skeleton(argument, ty, self.is_static(*game, index), &mut terms)?);
        }
        if let Some(index) =
            self.laws.families.iter().position(|family| family.game == *game && family.skeletons == skeletons)
        {
            return Ok((index, terms));
        } else if self.laws.families.len() >= MOST_FAMILIES {
            return outside(format!("the positions of `{}` take too many forms", signature.name));
        }
        let formals: Vec<Var> = terms.iter().map(|_| self.logic.fresh()).collect();
        let name = |index: usize| {
            if terms.len() == 1 { "n".to_owned() } else { char::from(b'a' + (index % 26) as u8).to_string() }
        };
        let names: Vec<String> = (0..terms.len()).map(name).collect();
        let position = self.instance(*game, &skeletons, formals.iter().map(|&var| var.into()))?;
        let mut open = names.iter();
        let mut shown = joined(
            skeletons.iter().zip(&signature.parameters).map(|(skeleton, ty)| self.show(skeleton, ty, &mut open)),
            ", ",
        );
        if matches!(signature.native, Some(Native::Nim | Native::Chomp)) {
            shown = shown.replace(['[', ']'], "");
        }
        self.laws.families.push(Family {
            game: *game,
            skeletons,
            formals,
            names,
            title: format!("{}({shown})", signature.name),
            position,
            moves: None,
        });
        Ok((self.laws.families.len() - 1, terms))
    }

    fn show(&self, skeleton: &Skeleton, ty: &Type, names: &mut std::slice::Iter<'_, String>) -> String {
        match skeleton {
            Skeleton::Number => names.next().cloned().unwrap_or_default(),
            Skeleton::Fixed(word) => self.logic.machine.store.show(*word, ty),
            Skeleton::List(items) => {
                format!("[{}]", joined(items.iter().map(|item| self.show(item, ty.item().unwrap_or(ty), names)), ", "))
            }
        }
    }

    /// The position with these numbers in its open places.
    pub fn instance(
        &self,
        game: GameId,
        skeletons: &[Skeleton],
        mut numbers: impl Iterator<Item = Term>,
    ) -> Attempt<Part> {
        let types = &self.program.signatures[game.0 as usize].parameters;
        Ok(Part {
            game,
            arguments: skeletons
                .iter()
                .zip(types)
                .map(|(skeleton, ty)| self.filled(skeleton, ty, &mut numbers))
                .collect::<Attempt<_>>()?,
        })
    }

    fn filled(&self, skeleton: &Skeleton, ty: &Type, numbers: &mut dyn Iterator<Item = Term>) -> Attempt<Value> {
        match skeleton {
            Skeleton::Number => Ok(Value::Number(numbers.next().unwrap_or_default())),
            Skeleton::Fixed(word) => from_word(&self.logic.machine.store, *word, ty),
            Skeleton::List(items) => items
                .iter()
                .map(|item| self.filled(item, ty.item().unwrap_or(ty), numbers))
                .collect::<Attempt<_>>()
                .map(Value::List),
        }
    }

    pub fn moves(&mut self, family: usize) -> Attempt<Rc<Moves>> {
        let Family { formals, position, moves, .. } = &self.laws.families[family];
        if let Some(moves) = moves {
            return Ok(moves.clone());
        }
        let position = position.clone();
        let ((allowed, strands), faults) = self.within(Context::new(formals.clone(), Vec::new()), |prover| {
            let allowed = prover.meets_requirement(&position)?;
            let strands = prover.under(&allowed, |prover| prover.option_strands(std::slice::from_ref(&position)))?;
            Ok((allowed, strands))
        })?;
        let sound = self.logic.and(&allowed, &faults.not())?;
        let mut edges = Vec::new();
        for strand in strands {
            let (Value::Position(parts), guard) = (&strand.item, self.logic.and(&strand.guard, &sound)?) else {
                unreachable!("options are positions")
            };
            if !guard.is_empty() {
                edges.push(Edge {
                    vars: strand.vars,
                    guard,
                    parts: parts.iter().map(|part| self.family_of(part)).collect::<Attempt<_>>()?,
                });
            }
        }
        Ok(self.laws.families[family].moves.insert(Rc::new(Moves { sound, edges })).clone())
    }

    /// The families that play can reach from this one, itself first.
    pub fn reachable(&mut self, root: usize) -> Attempt<Vec<usize>> {
        let mut found = vec![root];
        let mut next = 0;
        while let Some(&family) = found.get(next) {
            for (target, _) in self.moves(family)?.edges.iter().flat_map(|edge| &edge.parts) {
                if !found.contains(target) {
                    found.push(*target);
                }
            }
            next += 1;
        }
        Ok(found)
    }
}
