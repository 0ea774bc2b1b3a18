//! What laws are about: families of positions, the sum of two games, and recursive definitions.
//!
//! A family's formals are the open numbers of a position, and then some remainders of those. If no skeleton, at any
//! depth, is a list of any length, they fix the position. If one is, the list is known only by its totals, and many
//! positions share the same numbers. A law then speaks of every one of them, and nothing else may take two of them for
//! one. Likewise a law of a definition speaks of all games with the given three numbers.

use super::abstractions::Share;
use super::witness::Witness;
use crate::prove::formula::{Term, Var};
use crate::typing::{Expr, FunctionId, Slot, Target};
use crate::value::GameId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FamilyId(pub(super) usize);

/// An argument with its numbers left open.
#[derive(Clone, PartialEq)]
pub enum Skeleton {
    Number,
    Fixed(Witness),
    List(Vec<Skeleton>),
    /// A set of this many numbers, in ascending order.
    Set(usize),
    Range(Box<[Skeleton; 2]>),
    /// A list of any length. It opens its length, and one total for each of the features' shares.
    AnyList,
}

impl Skeleton {
    fn has_list(&self) -> bool {
        match self {
            Skeleton::AnyList => true,
            Skeleton::List(items) => items.iter().any(Skeleton::has_list),
            Skeleton::Range(ends) => ends.iter().any(Skeleton::has_list),
            Skeleton::Number | Skeleton::Fixed(_) | Skeleton::Set(_) => false,
        }
    }
}

/// One summand of a family's positions.
#[derive(Clone, PartialEq)]
pub struct Part {
    pub game: GameId,
    pub skeletons: Vec<Skeleton>,
}

/// Any one of the things that a law is about, in the user's names.
#[derive(Clone)]
pub struct Typical {
    /// In the first slots. A number is natural, and so is each item of a list.
    pub variables: Vec<Target>,
    /// The position, or the call of a definition.
    pub position: Expr,
    /// What its games require of the variables.
    pub requires: Expr,
    /// That the members of each set are named in ascending order.
    pub ordering: Expr,
}

/// The positions that differ only in their numbers.
pub struct Family {
    /// There is just one, unless the family is of misère sums, whose values do not follow from their parts.
    pub parts: Vec<Part>,
    pub typical: Typical,
    /// A variable for each open number, and then one for each remainder.
    pub formals: Vec<Var>,
    /// The variables that the game's own rules seem to pass on unchanged. Only the search reads them.
    pub parameters: Vec<Slot>,
    /// Dividends and divisors, as terms in the open numbers.
    pub remainders: Vec<[Term; 2]>,
    pub title: String,
}

impl Family {
    pub fn has_list(&self) -> bool {
        let mut skeletons = self.parts.iter().flat_map(|part| &part.skeletons);
        skeletons.any(Skeleton::has_list)
    }

    pub fn only_part(&self) -> Option<&Part> {
        let [only] = &self.parts[..] else { return None };
        Some(only)
    }

    /// Whether its one open number is its last argument.
    pub fn is_one_heap(&self) -> bool {
        let last = self.only_part().and_then(|part| part.skeletons.last());
        self.formals.len() == 1 && last == Some(&Skeleton::Number)
    }

    /// The formals that stand for its variables, if those are all numbers.
    pub fn numbers(&self) -> Option<&[Var]> {
        (!self.has_list()).then(|| &self.formals[..self.typical.variables.len()])
    }
}

/// What a law may know of a position beside its numbers. Any choice is sound, since each is a function of the position.
#[derive(Clone, Default)]
pub struct Features {
    pub shares: Vec<Share>,
    pub moduli: Vec<Modulus>,
}

/// A remainder by a variable, as terms in the formals of the family that it was read from.
#[derive(Clone, PartialEq)]
pub struct Modulus {
    pub family: FamilyId,
    pub dividend_and_divisor: [Term; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Family(FamilyId),
    /// `G + H`, as a function of the values of G and H.
    Sum,
    /// `G + *1` in misère play, as a function of the misère value of G. The game is nim.
    SumWithStar(GameId),
    /// A recursive definition, as a function of its numbers and of the three numbers of each of its games.
    Definition(FunctionId),
    /// Whether following this definition wins, from the positions of a family.
    Strategy(FunctionId, FamilyId),
}
