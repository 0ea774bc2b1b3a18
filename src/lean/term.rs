//! A piece of Lean, with what must be known to put it inside another.

use crate::base::words::joined;
use crate::value::Type;

/// Why a lemma has no theorem.
pub type Reason = String;
pub type Exported<T> = Result<T, Reason>;

/// How tightly a term holds together, in Lean's order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binding {
    /// It runs on to the right, as `∀` and `if` do.
    Open,
    Iff,
    Implies,
    Or,
    And,
    Not,
    Comparison,
    Range,
    Bits,
    Sum,
    Product,
    Prefix,
    Application,
    Atom,
}

#[derive(Clone)]
pub struct Term {
    pub text: String,
    pub binding: Binding,
    /// False for numerals and lists of them. Left to itself Lean reads those as naturals, where 1 - 2 is 0.
    pub is_typed: bool,
    /// Whether it is a set whose list has some other order, and perhaps repeats.
    pub is_unordered: bool,
}

pub fn lean_type(ty: &Type) -> Exported<Term> {
    Ok(match ty {
        Type::Never | Type::Number => Term::atom("Int"),
        Type::Truth => Term::atom("Bool"),
        Type::Outcome => Term::atom("Outcome"),
        Type::Text => Term::atom("String"),
        Type::Position => Term::call("Position", [Term::atom("Game")]),
        Type::Range => Term::call("List", [Term::atom("Int")]),
        Type::List(item) | Type::Set(item) => Term::call("List", [lean_type(item)?]),
        Type::Fraction => {
            return Err("it has a fraction that is stored, or whose denominator varies".to_owned());
        }
    })
}

impl Term {
    pub fn new(text: String, binding: Binding) -> Term {
        Term {
            text,
            binding,
            is_typed: true,
            is_unordered: false,
        }
    }

    pub fn atom(text: &str) -> Term {
        Term::new(text.to_owned(), Binding::Atom)
    }

    pub fn number(number: i64) -> Term {
        let binding = if number < 0 {
            Binding::Prefix
        } else {
            Binding::Atom
        };
        Term::new(number.to_string(), binding).typed_if(false)
    }

    pub fn list(items: &[Term]) -> Term {
        let text = joined(items.iter().map(|item| &item.text), ", ");
        let is_typed = items.iter().any(|item| item.is_typed);
        Term::new(format!("[{text}]"), Binding::Atom).typed_if(is_typed)
    }

    pub fn call(function: &str, arguments: impl IntoIterator<Item = Term>) -> Term {
        let apply = |so_far: Term, argument: Term| {
            let text = format!("{} {}", so_far.text, argument.at_least(Binding::Atom));
            Term::new(text, Binding::Application)
        };
        arguments.into_iter().fold(Term::atom(function), apply)
    }

    pub fn typed_if(self, is_typed: bool) -> Term {
        Term { is_typed, ..self }
    }

    pub fn unordered_if(self, is_unordered: bool) -> Term {
        Term {
            is_unordered,
            ..self
        }
    }

    /// With its type written out, if Lean could not tell it.
    pub fn typed(self, ty: &Type) -> Exported<Term> {
        if self.is_typed {
            return Ok(self);
        }
        let text = format!("({} : {})", self.text, lean_type(ty)?.text);
        Ok(Term::new(text, Binding::Atom).unordered_if(self.is_unordered))
    }

    /// In parentheses, unless it holds together at least this tightly.
    pub fn at_least(&self, binding: Binding) -> String {
        if self.binding >= binding {
            self.text.clone()
        } else {
            format!("({})", self.text)
        }
    }

    pub fn above(&self, binding: Binding) -> String {
        if self.binding > binding {
            self.text.clone()
        } else {
            format!("({})", self.text)
        }
    }

    /// `self symbol right`. The symbol brings its own spaces.
    pub fn infix(&self, symbol: &str, binding: Binding, right: &Term) -> Term {
        let (left_text, right_text) = match binding {
            Binding::Implies if right.binding == Binding::Open => {
                let text = format!("{}{symbol}{}", self.above(binding), right.text);
                return Term::new(text, Binding::Open);
            }
            Binding::Implies | Binding::Or | Binding::And => {
                (self.above(binding), right.at_least(binding))
            }
            Binding::Sum | Binding::Product => (self.at_least(binding), right.above(binding)),
            // Nobody should have to remember how these bind.
            Binding::Bits => (self.above(Binding::Sum), right.above(Binding::Sum)),
            _ => (self.above(binding), right.above(binding)),
        };
        let is_typed = binding <= Binding::Range || self.is_typed || right.is_typed;
        Term::new(format!("{left_text}{symbol}{right_text}"), binding).typed_if(is_typed)
    }

    pub fn and(&self, right: &Term) -> Term {
        self.infix(" ∧ ", Binding::And, right)
    }

    pub fn implies(&self, right: &Term) -> Term {
        self.infix(" → ", Binding::Implies, right)
    }

    pub fn negated(&self) -> Term {
        let text = format!("¬ {}", self.above(Binding::Comparison));
        Term::new(text, Binding::Not)
    }

    /// The conditions joined by `∧`, with this after each sign.
    pub fn all_of(conditions: &[Term], gap: &str) -> Term {
        let symbol = format!(" ∧{gap}");
        let both = |rest: Term, first: Term| first.infix(&symbol, Binding::And, &rest);
        let joined = conditions.iter().rev().cloned().reduce(both);
        joined.unwrap_or(Term::atom("True"))
    }

    /// A condition that is to be run. Lean finds no way to decide one that has a numeral under a binder, unless it
    /// has read all of it first.
    pub fn decided(&self) -> Term {
        if ["∀", "∃", " | "]
            .iter()
            .any(|binder| self.text.contains(binder))
        {
            Term::new(format!("(by exact {})", self.text), Binding::Atom)
        } else {
            self.clone()
        }
    }

    /// `∀ name : ty, guard → self`, with this after the arrow.
    pub fn for_all(&self, name: &str, ty: &Term, guard: &Term, gap: &str) -> Term {
        let guarded = guard.infix(&format!(" →{gap}"), Binding::Implies, self);
        guarded.under(&format!("∀ {name} : {}, ", ty.text))
    }

    /// After a binder, such as `∀ x ∈ xs, `.
    pub fn under(&self, binder: &str) -> Term {
        Term::new(format!("{binder}{}", self.text), Binding::Open)
    }
}
