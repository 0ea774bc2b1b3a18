//! Sorts a position into its family, and makes the typical position of a family.
//!
//! The two must be inverse: the typical position, with a position's open numbers for its formals, is that position. A
//! constant is fixed or opened, and either is sound, so `is_parameter` need only be a good guess. A list of fixed
//! length opens each item, a set its members in ascending order, and a range its ends. Any other form is refused.
//! Formals are natural, so no law speaks of a negative number.
//!
//! Only a list of any length is forgotten: it opens its length and the features' totals. The typical list is any list
//! of natural numbers with those, so it covers the real one. A position may hold just one such list, at any depth. The
//! remainders are functions of the open numbers, and add nothing that is not true of the position.

use std::rc::Rc;

use super::abstractions::{ListKind, ListVariable, Sequence};
use super::constants::from_word;
use super::families::{Family, FamilyId, Part, Skeleton, Typical};
use super::lowerer::Lowerer;
use super::scope::{Binder, BinderKind};
use super::symbolic::{Collection, Progression, Summand, Symbolic};
use super::workspace::{MoveTarget, Workspace};
use crate::prove::formula::{Formula, Relation, Term, Var};
use crate::prove::obstacle::{Attempt, Obstacle, Unsupported, unsupported};
use crate::typing::{Expr, Kind, Program, Rules, Slot, Target};
use crate::value::{GameId, Type};

const MOST_FAMILIES: usize = 1_024;

pub const TOO_MANY_FORMS: Obstacle =
    Obstacle::TooLarge("the positions of a game take too many forms");

/// Whether the game moves to itself, and always passes this argument on unchanged.
fn is_parameter(program: &Program, game: GameId, place: usize) -> bool {
    let Rules::Moves(rules) = &program.games[game.0 as usize].rules else {
        return false;
    };
    let makes_it = |expr: &Expr| matches!(&expr.kind, Kind::Make(id, _) if *id == game);
    let changes_it = |expr: &Expr| {
        let Kind::Make(_, arguments) = &expr.kind else {
            return false;
        };
        makes_it(expr) && !matches!(arguments[place].kind, Kind::Slot(slot) if slot == place)
    };
    let any_rule_has = |test: &dyn Fn(&Expr) -> bool| {
        rules
            .iter()
            .flat_map(|rule| rule.0.exprs())
            .any(|expr| expr.contains(&test))
    };
    any_rule_has(&makes_it) && !any_rule_has(&changes_it)
}

/// Gives a variable to each open place of a new family.
struct Namer<'n> {
    program: &'n Program,
    /// The games' own names, which a place inside an argument does not take.
    reserved: Vec<String>,
    variables: Vec<Target>,
    ordering: Vec<Expr>,
}

impl Namer<'_> {
    fn variable(&mut self, own: Option<&String>, ty: Type) -> Expr {
        let taken: Vec<String> = self
            .variables
            .iter()
            .map(|each| each.name.clone())
            .collect();
        let mut letters = ('a'..='z').map(String::from);
        let letter = letters.find(|name| !taken.contains(name) && !self.reserved.contains(name));
        let wanted = own
            .filter(|own| !taken.contains(own))
            .cloned()
            .or(letter)
            .unwrap_or_else(|| "x".to_owned());
        let target = Target::new(&self.program.free_name(&wanted, &taken), taken.len(), ty);
        self.variables.push(target.clone());
        target.read()
    }

    fn argument(&mut self, skeleton: &Skeleton, ty: &Type, own: Option<&String>) -> Option<Expr> {
        let item = ty.item().unwrap_or(ty);
        let argument = match skeleton {
            Skeleton::Number | Skeleton::AnyList => self.variable(own, ty.clone()),
            Skeleton::Fixed(witness) => witness.to_expr(ty)?,
            Skeleton::List(items) => {
                let items = items.iter().map(|each| self.argument(each, item, None));
                Expr::list(items.collect::<Option<Vec<_>>>()?, item.clone())
            }
            Skeleton::Set(size) => {
                let members: Vec<Expr> = (0..*size)
                    .map(|_| self.variable(None, Type::Number))
                    .collect();
                self.ordering
                    .extend(members.windows(2).map(|pair| pair[0].is_below(&pair[1])));
                Expr::set(members, Type::Number)
            }
            Skeleton::Range(ends) => {
                let low = self.argument(&ends[0], item, None)?;
                Expr::range(low, Some(self.argument(&ends[1], item, None)?))
            }
        };
        Some(Expr {
            ty: ty.clone(),
            ..argument
        })
    }
}

/// The typical position of a family, and those of its variables that seem to be parameters.
fn typical_of(program: &Program, parts: &[Part]) -> Option<(Typical, Vec<Slot>)> {
    let typed = |part: &Part| &program.games[part.game.0 as usize];
    let mut namer = Namer {
        program,
        reserved: parts
            .iter()
            .flat_map(|part| typed(part).parameter_names.clone())
            .collect(),
        variables: Vec::new(),
        ordering: Vec::new(),
    };
    let (mut summands, mut requirements, mut parameters) = (Vec::new(), Vec::new(), Vec::new());
    for part in parts {
        let types = &program.signatures[part.game.0 as usize].parameters;
        let mut arguments = Vec::new();
        for (place, (skeleton, ty)) in part.skeletons.iter().zip(types).enumerate() {
            let first = namer.variables.len();
            arguments.push(namer.argument(skeleton, ty, typed(part).parameter_names.get(place))?);
            if is_parameter(program, part.game, place) {
                parameters.extend(first..namer.variables.len());
            }
        }
        requirements.extend(
            typed(part)
                .requires
                .iter()
                .map(|each| each.applied(&arguments)),
        );
        summands.push(Expr::position(part.game, arguments));
    }
    let typical = Typical {
        position: summands.into_iter().reduce(|sum, next| sum.beside(next))?,
        requires: Expr::all_of(requirements),
        ordering: Expr::all_of(namer.ordering),
        variables: namer.variables,
    };
    Some((typical, parameters))
}

impl Workspace<'_> {
    pub fn family_with(&mut self, parts: &[Part]) -> Attempt<FamilyId> {
        let first = self.first_current_family;
        match self.families[first..]
            .iter()
            .position(|family| family.parts == parts)
        {
            Some(place) => Ok(FamilyId(first + place)),
            None => self.add_family(parts),
        }
    }

    fn add_family(&mut self, parts: &[Part]) -> Attempt<FamilyId> {
        if self.families.len() >= MOST_FAMILIES {
            return Err(TOO_MANY_FORMS);
        }
        let Some((typical, parameters)) = typical_of(self.program, parts) else {
            return unsupported(Unsupported::Argument);
        };
        let number_count = |variable: &Target| match variable.ty.item() {
            Some(_) => 1 + self.features.shares.len(),
            None => 1,
        };
        let opened: usize = typical.variables.iter().map(number_count).sum();
        let mut formals: Vec<Var> = (0..opened).map(|_| Var::fresh()).collect();
        let mut remainders = Vec::new();
        for modulus in &self.features.moduli {
            let source = self.family(modulus.family);
            let own = |var: Var| {
                let place = source.numbers()?.iter().position(|&formal| formal == var)?;
                Some(formals[place].into())
            };
            if source.parts == parts
                && let [Some(dividend), Some(divisor)] = modulus
                    .dividend_and_divisor
                    .each_ref()
                    .map(|term| term.substituted(own))
            {
                remainders.push([dividend, divisor]);
            }
        }
        formals.extend(remainders.iter().map(|_| Var::fresh()));
        self.families.push(Family {
            parts: parts.to_vec(),
            title: self.program.print(&typical.position, &typical.variables),
            typical,
            formals,
            parameters,
            remainders,
        });
        Ok(FamilyId(self.families.len() - 1))
    }
}

/// What the skeletons of a position leave open.
#[derive(Default)]
struct Opened {
    numbers: Vec<Term>,
    /// Whether there is a list of any length, and that list if its order is known.
    has_list: bool,
    list: Option<Rc<Sequence>>,
}

impl Lowerer<'_, '_> {
    /// The family of a sum of named games.
    pub fn family_of(&mut self, sum: &[Summand]) -> Attempt<MoveTarget> {
        let program = self.workspace.program;
        let mut opened = Opened::default();
        let mut parts = Vec::new();
        for summand in sum {
            let &Summand::Made(game, ref arguments) = summand else {
                return unsupported(Unsupported::GameStructure);
            };
            let types = &program.signatures[game.0 as usize].parameters;
            let mut skeletons = Vec::new();
            for (place, (argument, ty)) in arguments.iter().zip(types).enumerate() {
                let is_parameter = is_parameter(program, game, place);
                skeletons.push(self.skeleton(argument, ty, is_parameter, &mut opened)?);
            }
            parts.push(Part { game, skeletons });
        }
        let id = self.workspace.family_with(&parts)?;
        let family = self.workspace.family(id);
        let argument = |var: Var| {
            family
                .formals
                .iter()
                .position(|&formal| formal == var)
                .map(|at| opened.numbers[at].clone())
        };
        let at_arguments = |term: &Term| {
            term.substituted(argument)
                .expect("a remainder is of the open numbers")
        };
        let remainders: Vec<[Term; 2]> = family
            .remainders
            .iter()
            .map(|operands| operands.each_ref().map(at_arguments))
            .collect();
        for operands in remainders {
            opened.numbers.push(self.partly_known_remainder(&operands)?);
        }
        Ok(MoveTarget {
            family: id,
            arguments: opened.numbers,
            list: opened.list,
        })
    }

    /// A constant stays fixed, unless it is a number or a list that moves may change.
    fn skeleton(
        &mut self,
        value: &Symbolic,
        ty: &Type,
        is_parameter: bool,
        opened: &mut Opened,
    ) -> Attempt<Skeleton> {
        if (is_parameter || !matches!(ty, Type::Number | Type::List(_)))
            && let Some(witness) = self.workspace.witness(value, None)?
        {
            return Ok(Skeleton::Fixed(witness));
        }
        match (value, ty) {
            (_, Type::Number) => {
                opened.numbers.push(value.term()?);
                Ok(Skeleton::Number)
            }
            (Symbolic::Items(items), Type::List(item)) => items
                .iter()
                .map(|each| self.skeleton(each, item, false, opened))
                .collect::<Attempt<_>>()
                .map(Skeleton::List),
            (Symbolic::Items(members), _) if ty.item() == Some(&Type::Number) => {
                opened.numbers.extend(
                    members
                        .iter()
                        .map(Symbolic::term)
                        .collect::<Attempt<Vec<_>>>()?,
                );
                Ok(Skeleton::Set(members.len()))
            }
            (Symbolic::AnyLength(list), Type::List(_)) if !opened.has_list => {
                opened.numbers.push(list.length());
                for share in self.workspace.features.shares.clone() {
                    opened.numbers.push(self.total_over(list, &share)?);
                }
                opened.has_list = true;
                opened.list = Some(list.clone());
                Ok(Skeleton::AnyList)
            }
            _ if let Some([low, high]) = value.range_ends() => {
                let mut end = |end: &Term| {
                    self.skeleton(&Symbolic::number(end), &Type::Number, is_parameter, opened)
                };
                Ok(Skeleton::Range(Box::new([end(low)?, end(high)?])))
            }
            (Symbolic::Collection(_), Type::List(item))
                if **item == Type::Number && !opened.has_list =>
            {
                opened.numbers.push(self.length(value)?);
                for share in self.workspace.features.shares.clone() {
                    opened.numbers.push(self.total_in_any_order(value, &share)?);
                }
                opened.has_list = true;
                Ok(Skeleton::AnyList)
            }
            _ => unsupported(Unsupported::Argument),
        }
    }

    /// Makes the case one position of a family. Returns its summands, and the value of each of its variables.
    pub fn enter_family(&mut self, id: FamilyId) -> Attempt<(Vec<Summand>, Vec<Symbolic>)> {
        assert!(
            id.0 >= self.workspace.first_current_family,
            "the family was made with other features"
        );
        let family = self.workspace.family(id);
        let parts = family.parts.clone();
        let remainders = family.remainders.clone();
        let mut formals = family.formals.clone().into_iter();
        let (mut sum, mut variables) = (Vec::new(), Vec::new());
        for Part { game, skeletons } in parts {
            let types = &self.workspace.program.signatures[game.0 as usize].parameters;
            let argument =
                |(skeleton, ty)| self.typical(skeleton, ty, &mut formals, &mut variables);
            let arguments = skeletons
                .iter()
                .zip(types)
                .map(argument)
                .collect::<Attempt<_>>()?;
            sum.push(Summand::Made(game, arguments));
        }
        for (operands, var) in remainders.iter().zip(formals) {
            self.add_remainder(self.scope.innermost_variable(), var, operands);
        }
        Ok((sum, variables))
    }

    fn typical(
        &mut self,
        skeleton: &Skeleton,
        ty: &Type,
        formals: &mut dyn Iterator<Item = Var>,
        variables: &mut Vec<Symbolic>,
    ) -> Attempt<Symbolic> {
        let item = ty.item().unwrap_or(ty);
        let mut next = || formals.next().expect("each open number has a formal");
        Ok(match skeleton {
            Skeleton::Number => {
                let var = next();
                self.extend_case([Binder::new(BinderKind::Number(var))]);
                variables.push(Symbolic::number(var));
                Symbolic::number(var)
            }
            Skeleton::Fixed(witness) => {
                let word = witness.to_word(ty, &mut self.workspace.machine)?;
                from_word(&self.workspace.machine.store, word, ty)?
            }
            Skeleton::List(items) => Symbolic::Items(
                items
                    .iter()
                    .map(|each| self.typical(each, item, formals, variables))
                    .collect::<Attempt<_>>()?,
            ),
            Skeleton::Set(size) => {
                let members: Vec<Term> = (0..*size)
                    .map(|_| {
                        self.typical(&Skeleton::Number, item, formals, variables)?
                            .term()
                    })
                    .collect::<Attempt<_>>()?;
                self.extend_case([Binder::filter(Formula::all(
                    members.windows(2).map(|pair| pair[0].is_below(&pair[1])),
                ))]);
                Symbolic::Items(members.into_iter().map(Symbolic::Number).collect())
            }
            Skeleton::Range(ends) => {
                let low = self.typical(&ends[0], item, formals, variables)?;
                let high = self.typical(&ends[1], item, formals, variables)?;
                Collection::Range(Progression::between(low.term()?, high.term()?, 1)).into()
            }
            Skeleton::AnyList => {
                let every_number = Relation::new([Var::fresh()], true.into());
                let list = ListVariable::new(every_number, ListKind::default(), next());
                list.add_totals(&self.workspace.features.shares, next);
                self.extend_case([Binder::new(BinderKind::AnyList(list.clone()))]);
                variables.push(list.clone().into());
                list.into()
            }
        })
    }
}
