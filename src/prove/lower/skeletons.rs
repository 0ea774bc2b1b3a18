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
use super::families::{Family, FamilyId, Skeleton};
use super::lowerer::Lowerer;
use super::scope::{Binder, BinderKind};
use super::symbolic::{Collection, LONGEST_CONSTANT, Progression, Symbolic};
use super::witness::Witness;
use super::workspace::{MoveTarget, Workspace};
use crate::base::words::joined;
use crate::prove::formula::{Formula, Relation, Term, Var};
use crate::prove::obstacle::{Attempt, Obstacle, Unsupported, unsupported};
use crate::typing::{Expr, Kind, Program, Rules};
use crate::value::{GameId, Native, Type};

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

/// Gives names to the open numbers of a new family.
struct Namer<'n, 'a> {
    workspace: &'n mut Workspace<'a>,
    names: Vec<String>,
    taken: &'n [String],
}

impl Namer<'_, '_> {
    fn name(&mut self, own: Option<&str>) -> String {
        let is_free = |name: &String| !self.names.contains(name) && !self.taken.contains(name);
        let letter = ('a'..='z')
            .map(String::from)
            .find(is_free)
            .unwrap_or_else(|| format!("x{}", self.names.len()));
        let name = own.map_or(letter, str::to_owned);
        self.names.push(name.clone());
        name
    }

    fn text(&mut self, skeleton: &Skeleton, ty: &Type, own: Option<&str>) -> String {
        let item = ty.item().unwrap_or(ty);
        match skeleton {
            Skeleton::Number => self.name(own),
            Skeleton::Fixed(witness) => witness.text(ty, &mut self.workspace.machine),
            Skeleton::List(items) => {
                format!(
                    "[{}]",
                    joined(items.iter().map(|each| self.text(each, item, None)), ", ")
                )
            }
            Skeleton::Set(size) => {
                format!("{{{}}}", joined((0..*size).map(|_| self.name(None)), ", "))
            }
            Skeleton::Range(ends) => {
                joined(ends.iter().map(|end| self.text(end, item, None)), "..")
            }
            Skeleton::AnyList => {
                let list = own.unwrap_or("xs");
                self.names.push(format!("len({list})"));
                self.names.extend(
                    self.workspace
                        .features
                        .shares
                        .iter()
                        .map(|_| format!("a total of {list}")),
                );
                list.to_owned()
            }
        }
    }
}

impl Workspace<'_> {
    fn add_family(&mut self, game: GameId, skeletons: Vec<Skeleton>) -> Attempt<FamilyId> {
        if self.families.len() >= MOST_FAMILIES {
            return Err(TOO_MANY_FORMS);
        }
        let program = self.program;
        let signature = &program.signatures[game.0 as usize];
        let taken = &program.games[game.0 as usize].parameter_names;
        let mut namer = Namer {
            workspace: self,
            names: Vec::new(),
            taken,
        };
        let mut texts = Vec::new();
        let mut formals = Vec::new();
        let mut parameters = Vec::new();
        for (place, (skeleton, ty)) in skeletons.iter().zip(&signature.parameters).enumerate() {
            texts.push(namer.text(skeleton, ty, taken.get(place).map(String::as_str)));
            let opened: Vec<Var> = (formals.len()..namer.names.len())
                .map(|_| Var::fresh())
                .collect();
            if is_parameter(program, game, place) {
                parameters.extend_from_slice(&opened);
            }
            formals.extend(opened);
        }
        let names = namer.names;
        let mut shown = texts.join(", ");
        if matches!(signature.native, Some(Native::Nim | Native::Chomp)) {
            shown = shown.replace(['[', ']'], "");
        }
        let mut remainders = Vec::new();
        for modulus in &self.features.moduli {
            let source = self.family(modulus.family);
            let own = |var: Var| {
                source.formals[..source.names.len()]
                    .iter()
                    .position(|&formal| formal == var)
                    .map(|at| formals[at].into())
            };
            if (source.game, &source.skeletons) == (game, &skeletons)
                && let [Some(dividend), Some(divisor)] = modulus
                    .dividend_and_divisor
                    .each_ref()
                    .map(|term| term.substituted(own))
            {
                remainders.push([dividend, divisor]);
            }
        }
        formals.extend(remainders.iter().map(|_| Var::fresh()));
        let title = format!("{}({shown})", signature.name);
        self.families.push(Family {
            game,
            skeletons,
            formals,
            names,
            parameters,
            remainders,
            title,
        });
        Ok(FamilyId(self.families.len() - 1))
    }

    /// The position of a family with these numbers in its open places. `None` if they do not fix it.
    pub fn member_of(&self, family: FamilyId, numbers: &[i128]) -> Option<Witness> {
        let family = self.family(family);
        let mut numbers = numbers.iter().copied();
        let arguments = family
            .skeletons
            .iter()
            .map(|each| each.filled(&mut numbers));
        Some(Witness::Made(
            family.game,
            arguments.collect::<Option<_>>()?,
        ))
    }
}

impl Skeleton {
    fn filled(&self, numbers: &mut dyn Iterator<Item = i128>) -> Option<Witness> {
        let items = match self {
            Skeleton::Number => return numbers.next().map(Witness::Number),
            Skeleton::Fixed(witness) => return Some(witness.clone()),
            Skeleton::AnyList => return None,
            Skeleton::List(items) => items.iter().map(|item| item.filled(numbers)).collect(),
            Skeleton::Set(size) => (0..*size)
                .map(|_| Skeleton::Number.filled(numbers))
                .collect(),
            Skeleton::Range(ends) => {
                let [Some(Witness::Number(low)), Some(Witness::Number(high))] =
                    ends.each_ref().map(|end| end.filled(numbers))
                else {
                    return None;
                };
                (high - low < LONGEST_CONSTANT as i128)
                    .then(|| (low..=high).map(Witness::Number).collect())
            }
        };
        items.map(Witness::Items)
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
    pub fn family_of(&mut self, game: GameId, arguments: &[Symbolic]) -> Attempt<MoveTarget> {
        let program = self.workspace.program;
        let mut opened = Opened::default();
        let mut skeletons = Vec::new();
        for (place, (argument, ty)) in arguments
            .iter()
            .zip(&program.signatures[game.0 as usize].parameters)
            .enumerate()
        {
            skeletons.push(self.skeleton(
                argument,
                ty,
                is_parameter(program, game, place),
                &mut opened,
            )?);
        }
        let first = self.workspace.first_current_family;
        let is_it = |family: &Family| family.game == game && family.skeletons == skeletons;
        let id = match self.workspace.families[first..].iter().position(is_it) {
            Some(place) => FamilyId(first + place),
            None => self.workspace.add_family(game, skeletons)?,
        };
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

    /// Makes the case one position of a family, and returns its arguments.
    pub fn enter_family(&mut self, id: FamilyId) -> Attempt<Vec<Symbolic>> {
        assert!(
            id.0 >= self.workspace.first_current_family,
            "the family was made with other features"
        );
        let family = self.workspace.family(id);
        let skeletons = family.skeletons.clone();
        let remainders = family.remainders.clone();
        let types = &self.workspace.program.signatures[family.game.0 as usize].parameters;
        let mut formals = family.formals.clone().into_iter();
        let arguments = skeletons
            .iter()
            .zip(types)
            .map(|(skeleton, ty)| self.typical(skeleton, ty, &mut formals))
            .collect();
        for (operands, var) in remainders.iter().zip(formals) {
            self.add_remainder(self.scope.innermost_variable(), var, operands);
        }
        arguments
    }

    fn typical(
        &mut self,
        skeleton: &Skeleton,
        ty: &Type,
        formals: &mut dyn Iterator<Item = Var>,
    ) -> Attempt<Symbolic> {
        let item = ty.item().unwrap_or(ty);
        let mut next = || formals.next().expect("each open number has a formal");
        Ok(match skeleton {
            Skeleton::Number => {
                let var = next();
                self.extend_case([Binder::new(BinderKind::Number(var))]);
                Symbolic::number(var)
            }
            Skeleton::Fixed(witness) => {
                let word = witness.to_word(ty, &mut self.workspace.machine)?;
                from_word(&self.workspace.machine.store, word, ty)?
            }
            Skeleton::List(items) => Symbolic::Items(
                items
                    .iter()
                    .map(|each| self.typical(each, item, formals))
                    .collect::<Attempt<_>>()?,
            ),
            Skeleton::Set(size) => {
                let members: Vec<Term> = (0..*size)
                    .map(|_| self.typical(&Skeleton::Number, item, formals)?.term())
                    .collect::<Attempt<_>>()?;
                self.extend_case([Binder::filter(Formula::all(
                    members.windows(2).map(|pair| pair[0].is_below(&pair[1])),
                ))]);
                Symbolic::Items(members.into_iter().map(Symbolic::Number).collect())
            }
            Skeleton::Range(ends) => {
                let low = self.typical(&ends[0], item, formals)?;
                let high = self.typical(&ends[1], item, formals)?;
                Collection::Range(Progression::between(low.term()?, high.term()?, 1)).into()
            }
            Skeleton::AnyList => {
                let every_number = Relation::new([Var::fresh()], true.into());
                let list = ListVariable::new(every_number, ListKind::default(), next());
                list.add_totals(&self.workspace.features.shares, next);
                self.extend_case([Binder::new(BinderKind::AnyList(list.clone()))]);
                list.into()
            }
        })
    }
}
