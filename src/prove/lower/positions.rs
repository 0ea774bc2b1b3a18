//! Positions: their making, their parts and their options.
//!
//! A position is its summands, in order, as in the evaluator. Making one has a gap where a number in it may be
//! negative, at any depth, or its requirement may fail. Its options come from the game's own rules, and a game with
//! none, such as a graph, is refused. `loses` needs no care here: typing has made it a guard on every rule. Options are
//! kept as members only, so two moves may give one option.
//!
//! An option of an abstract game is a new abstract game, tied to it by the mex rule. An abstract game that is not a
//! tree may be a sum, and so may a sum of any length, so their parts are refused. `options` and `winning_moves` record
//! their gaps at once, since the evaluator lists them even if they are never used.

use std::rc::Rc;

use super::abstractions::AbstractGame;
use super::comprehensions::by_cases;
use super::condition::Condition;
use super::lowerer::{Lowerer, frame_of};
use super::scope::{Binder, BinderKind};
use super::symbolic::{Collection, Comprehension, Fidelity, Summand, Symbolic};
use crate::prove::obstacle::{Attempt, Obstacle, Unsupported, unsupported};
use crate::typing::{CollectionOp, GameOp, Rules};
use crate::value::{GameId, Native, Type};

const DEEPEST_RULE: usize = 6;

pub fn summands(position: &Symbolic) -> Attempt<&[Summand]> {
    if let Symbolic::Position(summands) = position {
        Ok(summands)
    } else {
        unsupported(Unsupported::GameStructure)
    }
}

impl Lowerer<'_, '_> {
    /// Runs a game's own expressions, which may ask about the same game again without end.
    fn in_rules<T>(&mut self, body: impl FnOnce(&mut Self) -> Attempt<T>) -> Attempt<T> {
        if self.rule_depth > DEEPEST_RULE {
            return unsupported(Unsupported::Recursion);
        }
        self.rule_depth += 1;
        let result = body(self);
        self.rule_depth -= 1;
        result
    }

    /// The arguments are first split into cases, until each has one form.
    pub fn make(&mut self, game: GameId, mut arguments: Vec<Symbolic>) -> Attempt<Symbolic> {
        for argument in &mut arguments {
            *argument = self.in_one_form(argument)?;
        }
        self.for_each_case(arguments, &mut |lowerer, arguments| {
            let types = &lowerer.workspace.program.signatures[game.0 as usize].parameters;
            for (argument, ty) in arguments.iter().zip(types) {
                let has_negative = lowerer.has_negative(argument, ty)?;
                lowerer.gap_where(&has_negative.possibly);
            }
            let is_allowed = lowerer.meets_requirement(game, &arguments)?;
            lowerer.gap_where(&!is_allowed.surely);
            Ok(Summand::Made(game, arguments).into())
        })
    }

    fn in_one_form(&mut self, argument: &Symbolic) -> Attempt<Symbolic> {
        if let Symbolic::Truth(holds) = argument
            && holds.as_constant().is_none()
        {
            let holds = self.exactly(holds);
            return self.cases(vec![
                (!&holds, Symbolic::truth(false)),
                (holds, Symbolic::truth(true)),
            ]);
        }
        if argument.range_ends().is_some() && argument.items().is_err() {
            return Ok(argument.clone());
        }
        match self.listed(argument) {
            // Its totals are enough for a law.
            Err(Obstacle::Unsupported {
                reason: Unsupported::ListOrder,
                ..
            }) if argument.as_collection().is_some_and(|list| !list.is_set()) => {
                Ok(argument.clone())
            }
            listed => listed,
        }
    }

    fn has_negative(&mut self, value: &Symbolic, ty: &Type) -> Attempt<Condition> {
        match ty.item() {
            Some(item) => {
                let members = self.members(value)?;
                self.any(&members, |lowerer, member| {
                    lowerer.has_negative(member, item)
                })
            }
            None if *ty == Type::Number => Ok(value.term()?.is_negative().into()),
            None => Ok(false.into()),
        }
    }

    pub fn meets_requirement(
        &mut self,
        game: GameId,
        arguments: &[Symbolic],
    ) -> Attempt<Condition> {
        let typed = &self.workspace.program.games[game.0 as usize];
        if !matches!(typed.rules, Rules::Moves(_)) {
            return unsupported(Unsupported::NoMoveRules);
        }
        let Some(requirement) = &typed.requires else {
            return Ok(true.into());
        };
        self.in_rules(|lowerer| {
            lowerer.condition(requirement, &mut frame_of(arguments.to_vec(), typed.frame))
        })
    }

    pub fn add(left: &Symbolic, right: &Symbolic) -> Attempt<Symbolic> {
        Ok(Symbolic::Position(
            [summands(left)?, summands(right)?].concat(),
        ))
    }

    /// A move in a sum is a move in one of its summands. Every item is one position, and never several cases.
    pub fn options(&mut self, sum: &[Summand]) -> Attempt<Vec<Comprehension>> {
        let mut options = Vec::new();
        for (place, summand) in sum.iter().enumerate() {
            let own = self.options_of_summand(summand)?;
            for option in self.flat_map(own, |_, option| Ok(by_cases(option)))? {
                let item = Symbolic::Position(
                    [&sum[..place], summands(&option.item)?, &sum[place + 1..]].concat(),
                );
                options.push(Comprehension { item, ..option });
            }
        }
        Ok(options)
    }

    fn options_of_summand(&mut self, summand: &Summand) -> Attempt<Vec<Comprehension>> {
        let (game, arguments) = match summand {
            Summand::Made(game, arguments) => (game, arguments),
            Summand::Abstract(game) => return Ok(self.options_of_abstract(game)),
            Summand::Listed(options) => return self.members(options),
            Summand::Several(_) => return unsupported(Unsupported::ListOrder),
        };
        let typed = &self.workspace.program.games[game.0 as usize];
        let Rules::Moves(rules) = &typed.rules else {
            return unsupported(Unsupported::NoMoveRules);
        };
        let mut options = Vec::new();
        for (rule, _) in rules {
            let frame = &mut frame_of(arguments.clone(), typed.frame);
            options.extend(self.in_rules(|lowerer| {
                lowerer.loop_comprehensions(&rule.clauses, &rule.element, frame, Fidelity::Members)
            })?);
        }
        Ok(options)
    }

    /// An option that an enclosing quantifier has named is listed again, since it is a sure witness.
    fn options_of_abstract(&self, game: &Rc<AbstractGame>) -> Vec<Comprehension> {
        let option = AbstractGame::new(game.is_tree, Some(game.clone()));
        let binders = vec![Binder::new(BinderKind::Option(option.clone()))];
        let mut options = vec![Comprehension {
            binders,
            item: option.into(),
            fidelity: Fidelity::Members,
        }];
        for binder in &self.scope.binders {
            if let BinderKind::Option(named) = &binder.kind
                && named
                    .parent
                    .as_ref()
                    .is_some_and(|parent| Rc::ptr_eq(parent, game))
            {
                options.push(
                    Comprehension::single(named.clone().into()).limited_to(Fidelity::Members),
                );
            }
        }
        options
    }

    pub fn is_terminal(&mut self, sum: &[Summand]) -> Attempt<Condition> {
        let mut each = Vec::new();
        for summand in sum {
            each.push(match summand {
                Summand::Abstract(game) => game.is_terminal().into(),
                Summand::Made(..) | Summand::Listed(_) | Summand::Several(_) => {
                    let options = self.options_of_summand(summand)?;
                    self.all(&options, |_, _| Ok(false.into()))?
                }
            });
        }
        Ok(Condition::all(each))
    }

    pub fn game_operation(&mut self, op: GameOp, operands: &[Symbolic]) -> Attempt<Symbolic> {
        let position = &operands[0];
        Ok(match op {
            GameOp::Add => Self::add(position, &operands[1])?,
            GameOp::FromOptions => Summand::Listed(Box::new(position.clone())).into(),
            GameOp::Grundy(convention) => Symbolic::Number(self.grundy(position, convention)?),
            GameOp::Outcome(convention) => {
                Symbolic::Truth(self.is_n_position(position, convention)?)
            }
            GameOp::IsTerminal => Symbolic::Truth(self.is_terminal(summands(position)?)?),
            GameOp::Parts => Symbolic::Items(
                summands(position)?
                    .iter()
                    .map(as_part)
                    .collect::<Attempt<_>>()?,
            ),
            GameOp::State => self.state(summands(position)?)?,
            GameOp::Options | GameOp::WinningMoves => {
                let sum = summands(position)?.to_vec();
                let mut set = Collection::Options(sum.clone());
                if op == GameOp::WinningMoves {
                    // The evaluator solves the whole position first.
                    self.is_p_position(position)?;
                    set = Collection::WinningMoves(sum);
                }
                // It also lists the options here, so their gaps belong here, even if they are never used.
                let set = set.into();
                self.members(&set)?;
                set
            }
            GameOp::Followers | GameOp::Birthday | GameOp::Unordered => {
                return unsupported(Unsupported::GameStructure);
            }
            GameOp::Period
            | GameOp::Preperiod
            | GameOp::MisereWinningMoves
            | GameOp::DrawingMoves
            | GameOp::Remoteness => return unsupported(Unsupported::Function),
        })
    }

    fn state(&mut self, sum: &[Summand]) -> Attempt<Symbolic> {
        let mut state = Symbolic::Items(Vec::new());
        for summand in sum {
            let Summand::Made(game, arguments) = summand else {
                return unsupported(Unsupported::GameStructure);
            };
            let signature = &self.workspace.program.signatures[game.0 as usize];
            let first = usize::from(signature.native.is_some_and(Native::has_rule_argument));
            for argument in &arguments[first..] {
                state = self.with_numbers_of(state, argument)?;
            }
        }
        Ok(state)
    }

    fn with_numbers_of(&mut self, list: Symbolic, value: &Symbolic) -> Attempt<Symbolic> {
        let numbers = match value {
            Symbolic::Number(_) => Symbolic::Items(vec![value.clone()]),
            Symbolic::AnyLength(_) => value.clone(),
            Symbolic::Items(items) => {
                return items
                    .iter()
                    .try_fold(list, |list, item| self.with_numbers_of(list, item));
            }
            Symbolic::Exponent(_)
            | Symbolic::Ones(_)
            | Symbolic::Extreme { .. }
            | Symbolic::Count(_)
            | Symbolic::Fraction(..)
            | Symbolic::Truth(_)
            | Symbolic::Text(_)
            | Symbolic::Collection(_)
            | Symbolic::Position(_)
            | Symbolic::Cases(_) => return unsupported(Unsupported::Argument),
        };
        self.collection(
            CollectionOp::Concatenate,
            vec![list, numbers],
            &Type::Number,
        )
    }
}

/// What may be a sum itself has unknown parts.
fn as_part(summand: &Summand) -> Attempt<Symbolic> {
    match summand {
        Summand::Several(_) => unsupported(Unsupported::ListOrder),
        Summand::Abstract(game) if !game.is_tree => unsupported(Unsupported::GameStructure),
        Summand::Made(..) | Summand::Abstract(_) | Summand::Listed(_) => Ok(summand.clone().into()),
    }
}
