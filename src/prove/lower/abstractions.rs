//! What a proof keeps of an arbitrary game, and of a list of any length.
//!
//! Of a game it keeps the value, the misère value, and whether there is a move. The facts about them follow from the
//! mex rule: a game with no move has the values 0 and 1, and an option has neither of its parent's values. Of a list it
//! keeps the length, and some totals: each is the sum or the xor of a share that is a function of an index and an item.
//!
//! All else is forgotten. That is safe because every real game or list has such numbers, and they meet the facts, so
//! what holds of all such numbers holds of it. The converse is false: numbers that meet the facts may belong to
//! nothing, and two games or lists with the same numbers may differ. So these numbers never give a counterexample.

use std::cell::RefCell;
use std::rc::Rc;

use crate::prove::formula::{Formula, Relation, Term, Totalling, Var};
use crate::typing::Convention;

/// Any game that ends, known only by three numbers.
pub struct AbstractGame {
    pub value: Var,
    pub misere_value: Var,
    /// 0 just when it has no move.
    pub mobility: Var,
    /// The game that it is an option of.
    pub parent: Option<Rc<AbstractGame>>,
    /// Whether it is built from `game([…])` alone, as the members of `games()` are. If not, it may be a sum.
    pub is_tree: bool,
}

impl AbstractGame {
    pub fn new(is_tree: bool, parent: Option<Rc<AbstractGame>>) -> Rc<AbstractGame> {
        let [value, misere_value, mobility] = std::array::from_fn(|_| Var::fresh());
        Rc::new(AbstractGame {
            value,
            misere_value,
            mobility,
            parent,
            is_tree,
        })
    }

    pub fn vars(&self) -> [Var; 3] {
        [self.value, self.misere_value, self.mobility]
    }

    pub fn value_in(&self, convention: Convention) -> Var {
        if convention == Convention::Normal {
            self.value
        } else {
            self.misere_value
        }
    }

    pub fn is_terminal(&self) -> Formula {
        Term::from(self.mobility).equals(0)
    }

    /// What the mex rule says of the game itself and, if it is an option, of it and its parent.
    pub fn facts(&self) -> Formula {
        let value = Term::from(self.value);
        let misere_value = Term::from(self.misere_value);
        let own = self
            .is_terminal()
            .implies(&value.equals(0).and(&misere_value.equals(1)));
        let Some(parent) = &self.parent else {
            return own;
        };
        Formula::all([
            own,
            !parent.is_terminal(),
            !value.equals(parent.value),
            !misere_value.equals(parent.misere_value),
        ])
    }

    pub fn descends_from(&self, ancestor: &Rc<AbstractGame>) -> bool {
        self.parent
            .as_ref()
            .is_some_and(|parent| Rc::ptr_eq(parent, ancestor) || parent.descends_from(ancestor))
    }
}

/// What each item adds to one total of a list.
#[derive(Clone)]
pub struct Share {
    pub totalling: Totalling,
    /// Of `(index, item, share)`. It gives every index and item one share.
    pub relation: Relation,
}

impl Share {
    /// `share` is a term in the two variables. Where it is not a natural number, 0 stands in for it.
    pub fn new(totalling: Totalling, [index, item]: [Var; 2], share: &Term) -> Share {
        let result = Var::fresh();
        let is_natural = Formula::for_some(|natural| share.equals(natural));
        let body = is_natural.select(&share.equals(result), &Term::from(result).equals(0));
        Share {
            totalling,
            relation: Relation::new([index, item, result], body),
        }
    }

    pub fn of_items(totalling: Totalling, share: impl FnOnce(Term) -> Term) -> Share {
        let (index, item) = (Var::fresh(), Var::fresh());
        Share::new(totalling, [index, item], &share(item.into()))
    }

    pub fn of(&self, index: &Term, item: &Term) -> Term {
        self.relation.value_at(&[index.clone(), item.clone()])
    }
}

#[derive(Clone, Copy, Default)]
pub struct ListKind {
    pub holds_games: bool,
    /// Whether it stands for a set. No proof uses that.
    pub ascends: bool,
}

/// Any list of natural numbers, or of games, known only by some totals. A game counts as its value.
pub struct ListVariable {
    /// The items that it may hold.
    pub members: Relation,
    pub kind: ListKind,
    pub length: Var,
    /// The length is the first. Others join as the lowering meets them.
    pub totals: RefCell<Vec<(Var, Share)>>,
}

impl ListVariable {
    pub fn new(members: Relation, kind: ListKind, length: Var) -> Rc<ListVariable> {
        let totals = RefCell::new(vec![(
            length,
            Share::of_items(Totalling::Sum, |_| 1.into()),
        )]);
        Rc::new(ListVariable {
            members,
            kind,
            length,
            totals,
        })
    }

    pub fn add_totals(&self, shares: &[Share], mut next_var: impl FnMut() -> Var) {
        let added = shares.iter().map(|share| (next_var(), share.clone()));
        self.totals.borrow_mut().extend(added);
    }

    pub fn shares(&self) -> Vec<Share> {
        let totals = self.totals.borrow();
        totals.iter().map(|(_, share)| share.clone()).collect()
    }

    pub fn has_index(&self, index: &Term) -> Formula {
        (!index.is_negative()).and(&index.is_below(self.length))
    }
}

/// A list of any length, made from list variables.
pub enum Sequence {
    Variable(Rc<ListVariable>),
    Single(Term),
    /// The index is within the list.
    Replaced {
        base: Rc<Sequence>,
        index: Term,
        item: Term,
    },
    Joined([Rc<Sequence>; 2]),
}

impl Sequence {
    pub fn length(&self) -> Term {
        match self {
            Sequence::Variable(list) => list.length.into(),
            Sequence::Single(_) => 1.into(),
            Sequence::Replaced { base, .. } => base.length(),
            Sequence::Joined([left, right]) => &left.length() + right.length(),
        }
    }

    /// The indices that were replaced, if nothing else was done to this variable.
    pub fn changes_to(&self, list: &Rc<ListVariable>) -> Option<Vec<Term>> {
        match self {
            Sequence::Variable(own) => Rc::ptr_eq(own, list).then(Vec::new),
            Sequence::Replaced { base, index, .. } => {
                Some([base.changes_to(list)?, vec![index.clone()]].concat())
            }
            Sequence::Single(_) | Sequence::Joined(_) => None,
        }
    }
}
