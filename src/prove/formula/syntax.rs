//! What terms and formulas are, and what they mean.
//!
//! Variables are natural numbers, and terms are integers: subtraction is never cut off at 0. What is not linear,
//! such as `a xor b`, is a variable with a definition. A definition allows at most one value. Where it allows none,
//! every atomic formula that mentions the variable is false.

use std::collections::BTreeMap;
use std::ops::{Add, Mul, Neg, Not, Sub};
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

/// Leaves room in an `i128` for the sums that an automaton keeps.
const LARGEST_COEFFICIENT: u128 = 1 << 110;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(pub(super) u64);

impl Var {
    /// Only the order of variables has any effect, and that is the order in which one proof made them.
    pub fn fresh() -> Var {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        Var(COUNT.fetch_add(1, Ordering::Relaxed))
    }
}

#[derive(Clone, PartialEq)]
pub struct Atom {
    pub coefficient: i128,
    pub definition: Option<Formula>,
}

/// `constant + Σ coefficient * variable`
#[derive(Clone, Default, PartialEq)]
pub struct Term {
    pub constant: i128,
    pub atoms: BTreeMap<Var, Atom>,
    /// Some coefficient grew too large. The term then means nothing, and the decider refuses it.
    pub has_overflowed: bool,
}

/// Formulas are equal only if they are one and the same.
#[derive(Clone)]
pub struct Formula(Rc<FormulaKind>);

pub enum FormulaKind {
    Constant(bool),
    IsZero(Term),
    AtMostZero(Term),
    /// False where an argument is negative.
    Digits(Predicate, Vec<Term>),
    Not(Formula),
    And(Vec<Formula>),
    Or(Vec<Formula>),
    Iff(Formula, Formula),
    Exists(Vec<Var>, Formula),
    /// False where an argument is negative.
    Apply(Relation, Vec<Term>),
    /// True wherever some list has the totals, and perhaps elsewhere too. So only its being false proves anything.
    MayBeTotals(ListTotals),
}

/// A relation between natural numbers that an automaton can check digit by digit.
#[derive(Clone, Debug)]
pub enum Predicate {
    Equal,
    AtMost,
    /// The arguments are one of these tuples.
    Among(Vec<Vec<i128>>),
    /// `r == n % modulus`, of `(r, n)`
    Remainder(i128),
    /// `r == a xor b`, of `(r, a, b)`. The next two are alike.
    Xor,
    And,
    Or,
    /// `r == top_bit(n)`, of `(r, n)`
    TopBit,
    LowBit,
    OnesAtMost(u32),
    OnesModulo {
        modulus: u32,
        residue: u32,
    },
    /// The one argument is `2**k`, with `k % modulus == residue`.
    ExponentModulo {
        modulus: u32,
        residue: u32,
    },
    /// `r == a + b`, of `(r, a, b)`
    ZeckendorfSum,
    /// Of `(r, n)`: the digits of `r` are those of `n`, one place higher.
    ZeckendorfShift,
    /// Of `(t, n)`: `t` is one of the terms of `n`.
    ZeckendorfTerm,
}

/// A formula as a function of some of its variables. The others stay free.
#[derive(Clone)]
pub struct Relation {
    pub formals: Vec<Var>,
    pub body: Formula,
}

/// How the shares of a list's items make a total. Both ways can be undone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Totalling {
    Sum,
    Xor,
}

/// "Some list, whose items all meet `members`, has these totals."
pub struct ListTotals {
    /// Of `(index, item)`
    pub members: Relation,
    pub totals: Vec<TotalAt>,
    /// The totals whose variables matter to this formula are the ones worth keeping.
    pub focus: Formula,
}

pub struct TotalAt {
    pub totalling: Totalling,
    /// Of `(index, item, share)`
    pub share: Relation,
    pub value: Term,
    /// The variable that stands for this total of the whole list.
    pub var: Var,
    /// Whether it is worth keeping even if it is out of focus.
    pub is_wanted: bool,
}

impl From<i128> for Term {
    fn from(constant: i128) -> Term {
        Term {
            constant,
            atoms: BTreeMap::new(),
            has_overflowed: constant.unsigned_abs() > LARGEST_COEFFICIENT,
        }
    }
}

impl From<Var> for Term {
    fn from(var: Var) -> Term {
        Term::of_atom(var, None)
    }
}

impl Term {
    fn of_atom(var: Var, definition: Option<Formula>) -> Term {
        Term {
            atoms: BTreeMap::from([(
                var,
                Atom {
                    coefficient: 1,
                    definition,
                },
            )]),
            ..Term::default()
        }
    }

    /// The one natural number that meets a condition.
    pub fn such_that(condition: impl FnOnce(&Term) -> Formula) -> Term {
        let var = Var::fresh();
        Term::defined(var, condition(&var.into()))
    }

    /// The one value of a variable for which a formula holds.
    pub fn defined(var: Var, definition: Formula) -> Term {
        Term::of_atom(var, Some(definition))
    }

    pub fn as_constant(&self) -> Option<i128> {
        (self.atoms.is_empty() && !self.has_overflowed).then_some(self.constant)
    }

    /// The variable, if the term is nothing else. It may have a definition.
    pub fn as_var(&self) -> Option<Var> {
        let (&var, atom) = self.atoms.first_key_value()?;
        (self.atoms.len() == 1
            && atom.coefficient == 1
            && self.constant == 0
            && !self.has_overflowed)
            .then_some(var)
    }

    pub fn is_plainly_natural(&self) -> bool {
        self.constant >= 0
            && !self.has_overflowed
            && self.atoms.values().all(|atom| atom.coefficient > 0)
    }

    pub fn plus_times(&self, other: &Term, factor: i128) -> Term {
        let mut has_overflowed = self.has_overflowed || other.has_overflowed;
        let mut add = |own: i128, theirs: i128| {
            let sum = theirs
                .checked_mul(factor)
                .and_then(|product| product.checked_add(own));
            let sum = sum.filter(|sum| sum.unsigned_abs() <= LARGEST_COEFFICIENT);
            has_overflowed |= sum.is_none();
            sum.unwrap_or(0)
        };
        let constant = add(self.constant, other.constant);
        let mut atoms = self.atoms.clone();
        for (&var, atom) in &other.atoms {
            let own = atoms.entry(var).or_insert(Atom {
                coefficient: 0,
                ..atom.clone()
            });
            own.coefficient = add(own.coefficient, atom.coefficient);
        }
        atoms.retain(|_, atom| atom.coefficient != 0);
        Term {
            constant,
            atoms,
            has_overflowed,
        }
    }

    /// Changes the constant and each coefficient. `change` must not enlarge them beyond another coefficient.
    pub fn map_coefficients(&self, change: impl Fn(i128) -> i128) -> Term {
        let mut term = Term {
            constant: change(self.constant),
            ..self.clone()
        };
        for atom in term.atoms.values_mut() {
            atom.coefficient = change(atom.coefficient);
        }
        term.atoms.retain(|_, atom| atom.coefficient != 0);
        term
    }

    /// The term with other terms for its variables. `None` if one has a definition, or is given no replacement.
    pub fn substituted(&self, replacement: impl Fn(Var) -> Option<Term>) -> Option<Term> {
        let mut term = Term {
            atoms: BTreeMap::new(),
            ..self.clone()
        };
        for (&var, atom) in &self.atoms {
            term = term.plus_times(
                &replacement(var).filter(|_| atom.definition.is_none())?,
                atom.coefficient,
            );
        }
        Some(term)
    }

    pub fn equals(&self, other: impl Into<Term>) -> Formula {
        let difference = self - other;
        difference.as_constant().map_or_else(
            || FormulaKind::IsZero(difference).into(),
            |rest| (rest == 0).into(),
        )
    }

    pub fn at_most(&self, other: impl Into<Term>) -> Formula {
        let difference = self - other;
        difference.as_constant().map_or_else(
            || FormulaKind::AtMostZero(difference).into(),
            |rest| (rest <= 0).into(),
        )
    }

    pub fn at_least(&self, other: impl Into<Term>) -> Formula {
        other.into().at_most(self)
    }

    pub fn is_below(&self, other: impl Into<Term>) -> Formula {
        (self + 1).at_most(other)
    }

    pub fn is_negative(&self) -> Formula {
        if self.is_plainly_natural() {
            false.into()
        } else {
            self.is_below(0)
        }
    }
}

impl From<&Term> for Term {
    fn from(term: &Term) -> Term {
        term.clone()
    }
}

impl<T: Into<Term>> Add<T> for &Term {
    type Output = Term;

    fn add(self, other: T) -> Term {
        self.plus_times(&other.into(), 1)
    }
}

impl<T: Into<Term>> Sub<T> for &Term {
    type Output = Term;

    fn sub(self, other: T) -> Term {
        self.plus_times(&other.into(), -1)
    }
}

impl Mul<i128> for &Term {
    type Output = Term;

    fn mul(self, factor: i128) -> Term {
        Term::default().plus_times(self, factor)
    }
}

impl Neg for &Term {
    type Output = Term;

    fn neg(self) -> Term {
        self * -1
    }
}

impl From<FormulaKind> for Formula {
    fn from(kind: FormulaKind) -> Formula {
        Formula(Rc::new(kind))
    }
}

impl From<bool> for Formula {
    fn from(truth: bool) -> Formula {
        FormulaKind::Constant(truth).into()
    }
}

impl PartialEq for Formula {
    fn eq(&self, other: &Formula) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
            || self
                .as_constant()
                .is_some_and(|truth| other.as_constant() == Some(truth))
    }
}

impl Not for &Formula {
    type Output = Formula;

    fn not(self) -> Formula {
        match self.kind() {
            FormulaKind::Constant(truth) => (!truth).into(),
            FormulaKind::Not(inner) => inner.clone(),
            FormulaKind::IsZero(_)
            | FormulaKind::AtMostZero(_)
            | FormulaKind::Digits(..)
            | FormulaKind::And(_)
            | FormulaKind::Or(_)
            | FormulaKind::Iff(..)
            | FormulaKind::Exists(..)
            | FormulaKind::Apply(..)
            | FormulaKind::MayBeTotals(_) => FormulaKind::Not(self.clone()).into(),
        }
    }
}

impl Not for Formula {
    type Output = Formula;

    fn not(self) -> Formula {
        !&self
    }
}

impl Formula {
    pub fn kind(&self) -> &FormulaKind {
        &self.0
    }

    /// The same for two formulas only while both are alive and one.
    pub fn address(&self) -> usize {
        Rc::as_ptr(&self.0) as usize
    }

    pub fn as_constant(&self) -> Option<bool> {
        if let FormulaKind::Constant(truth) = self.kind() {
            Some(*truth)
        } else {
            None
        }
    }

    fn joined(
        parts: impl IntoIterator<Item = Formula>,
        neutral: bool,
        join: fn(Vec<Formula>) -> FormulaKind,
    ) -> Formula {
        let mut parts: Vec<Formula> = parts
            .into_iter()
            .filter(|part| part.as_constant() != Some(neutral))
            .collect();
        match parts.len() {
            _ if parts.iter().any(|part| part.as_constant().is_some()) => (!neutral).into(),
            0 => neutral.into(),
            1 => parts.remove(0),
            _ => join(parts).into(),
        }
    }

    /// The parts are decided in order, and no further than need be. So the costly ones go last.
    pub fn all(parts: impl IntoIterator<Item = Formula>) -> Formula {
        Formula::joined(parts, true, FormulaKind::And)
    }

    pub fn any(parts: impl IntoIterator<Item = Formula>) -> Formula {
        Formula::joined(parts, false, FormulaKind::Or)
    }

    pub fn and(&self, other: &Formula) -> Formula {
        Formula::all([self.clone(), other.clone()])
    }

    pub fn or(&self, other: &Formula) -> Formula {
        Formula::any([self.clone(), other.clone()])
    }

    pub fn implies(&self, other: &Formula) -> Formula {
        (!self).or(other)
    }

    pub fn iff(&self, other: &Formula) -> Formula {
        match (self.as_constant(), other.as_constant()) {
            (Some(true), _) => other.clone(),
            (Some(false), _) => !other,
            (_, Some(_)) => other.iff(self),
            _ => FormulaKind::Iff(self.clone(), other.clone()).into(),
        }
    }

    pub fn select(&self, then: &Formula, otherwise: &Formula) -> Formula {
        match (then.as_constant(), otherwise.as_constant()) {
            (Some(true), _) => self.or(otherwise),
            (_, Some(true)) => self.implies(then),
            _ => self.and(then).or(&(!self).and(otherwise)),
        }
    }

    pub fn exists(vars: &[Var], body: Formula) -> Formula {
        if vars.is_empty() || body.as_constant().is_some() {
            body
        } else {
            FormulaKind::Exists(vars.to_vec(), body).into()
        }
    }

    pub fn for_all(vars: &[Var], body: Formula) -> Formula {
        !Formula::exists(vars, !body)
    }

    /// Some natural number meets the condition.
    pub fn for_some(condition: impl FnOnce(&Term) -> Formula) -> Formula {
        let var = Var::fresh();
        Formula::exists(&[var], condition(&var.into()))
    }
}

impl Predicate {
    pub fn of(self, arguments: &[&Term]) -> Formula {
        FormulaKind::Digits(self, arguments.iter().copied().cloned().collect()).into()
    }
}

impl Relation {
    pub fn new(formals: impl Into<Vec<Var>>, body: Formula) -> Relation {
        Relation {
            formals: formals.into(),
            body,
        }
    }

    pub fn at(&self, arguments: impl IntoIterator<Item = impl Into<Term>>) -> Formula {
        let arguments: Vec<Term> = arguments.into_iter().map(Into::into).collect();
        assert_eq!(
            arguments.len(),
            self.formals.len(),
            "a relation takes one argument for each formal"
        );
        if self.body.as_constant() == Some(false) {
            false.into()
        } else {
            FormulaKind::Apply(self.clone(), arguments).into()
        }
    }

    /// Of a relation that allows at most one value of its last formal: that value.
    pub fn value_at(&self, arguments: &[Term]) -> Term {
        Term::such_that(|value| self.at(arguments.iter().chain([value])))
    }
}
