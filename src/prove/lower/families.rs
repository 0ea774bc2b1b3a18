//! What laws are about: families of positions, the sum of two games, and recursive definitions.
//!
//! A family's formals are the open numbers of a position, and then some remainders of those. If no skeleton, at any
//! depth, is a list of any length, they fix the position. If one is, the list is known only by its totals, and many
//! positions share the same numbers. A law then speaks of every one of them, and nothing else may take two of them for
//! one. Likewise a law of a definition speaks of all games with the given three numbers.
//!
//! Where a law is silent it says nothing, so laws on one question may be joined by `or`: each is true, so they agree
//! where they overlap. A law for the value also gives the outcome, and never the reverse.

use super::abstractions::Share;
use super::witness::Witness;
use crate::prove::formula::{Formula, Relation, Term, Var};
use crate::typing::{Convention, FunctionId};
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

/// The positions of one game that differ only in their numbers.
pub struct Family {
    pub game: GameId,
    pub skeletons: Vec<Skeleton>,
    /// A variable for each open number, and then one for each remainder.
    pub formals: Vec<Var>,
    /// The names of the open numbers in messages.
    pub names: Vec<String>,
    /// The formals that the game's own rules seem to pass on unchanged. Only the search reads them.
    pub parameters: Vec<Var>,
    /// Dividends and divisors, as terms in the open numbers.
    pub remainders: Vec<[Term; 2]>,
    pub title: String,
}

impl Family {
    pub fn has_list(&self) -> bool {
        self.skeletons.iter().any(Skeleton::has_list)
    }

    /// Whether its one open number is its last argument.
    pub fn is_one_heap(&self) -> bool {
        self.formals.len() == 1 && self.skeletons.last() == Some(&Skeleton::Number)
    }

    /// Whether each of its formals is one of the position's own numbers.
    pub fn is_numeric(&self) -> bool {
        !self.has_list() && self.remainders.is_empty()
    }

    /// The arguments that are constant numbers.
    pub fn fixed_numbers(&self) -> Vec<i128> {
        let number = |skeleton: &Skeleton| {
            let Skeleton::Fixed(Witness::Number(number)) = skeleton else {
                return None;
            };
            Some(*number)
        };
        self.skeletons.iter().filter_map(number).collect()
    }

    pub fn terms(&self) -> Vec<Term> {
        self.formals.iter().copied().map(Term::from).collect()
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
    /// A recursive definition, as a function of its numbers and of the three numbers of each of its games.
    Definition(FunctionId),
}

/// For a definition that gives a number, the "value" is that number. A truth is an "outcome", and true is N.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Question {
    pub convention: Convention,
    /// Whether it is enough to know if the value is 0. A law for that gives 0 or 1.
    pub is_outcome: bool,
}

impl Question {
    pub const NORMAL_VALUE: Question = Question {
        convention: Convention::Normal,
        is_outcome: false,
    };

    pub fn value(self) -> Question {
        Question {
            is_outcome: false,
            ..self
        }
    }

    pub fn outcome(self) -> Question {
        Question {
            is_outcome: true,
            ..self
        }
    }
}

/// Wherever the relation gives a result, the subject is defined, and the result is its true value or outcome.
#[derive(Clone)]
pub struct Law {
    pub subject: Subject,
    pub question: Question,
    /// Of the subject's arguments, and then the result.
    pub relation: Relation,
}

/// The laws that a lowering takes for granted. The kernel passes only theorems and induction hypotheses.
#[derive(Clone, Default)]
pub struct Laws(pub Vec<Law>);

impl Laws {
    pub fn with(&self, hypotheses: &[Law]) -> Laws {
        Laws([&self.0[..], hypotheses].concat())
    }

    /// All that is known on a question. For an outcome, only whether the result is 0 has a meaning.
    pub fn relation(&self, subject: Subject, question: Question) -> Option<Relation> {
        let answers = |law: &&Law| {
            law.subject == subject && [question, question.value()].contains(&law.question)
        };
        let laws: Vec<&Law> = self.0.iter().filter(answers).collect();
        let first = laws.first()?;
        if laws.len() == 1 {
            return Some(first.relation.clone());
        }
        let formals: Vec<Var> = first
            .relation
            .formals
            .iter()
            .map(|_| Var::fresh())
            .collect();
        let terms: Vec<Term> = formals.iter().copied().map(Term::from).collect();
        let (result, arguments) = terms.split_last()?;
        let gives_result = |law: &Law| match law.question == question {
            true => law.relation.at(&terms),
            false => law
                .relation
                .value_at(arguments)
                .lesser(&1.into())
                .equals(result)
                .and(&law.is_known_at(arguments)),
        };
        Some(Relation::new(
            formals,
            Formula::any(laws.into_iter().map(gives_result)),
        ))
    }
}

impl Law {
    pub fn is_known_at(&self, arguments: &[Term]) -> Formula {
        Formula::for_some(|result| self.relation.at(arguments.iter().chain([result])))
    }
}

/// Laws that a lowering would have used, had they been proved.
pub type WantedLaws = Vec<(Subject, Question)>;
