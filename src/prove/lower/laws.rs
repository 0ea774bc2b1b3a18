//! Laws: what is known of the values of a game, as relations between a position's numbers and a result.
//!
//! A law keeps the results that a position may have. It may allow just one, as a formula does, or many, as a bound
//! does. Where it allows none, it is silent. Where it allows any, play ends without a fault, and the true result is
//! among them. So where several laws speak, the true result meets them all. A law in one scale gives a law in another
//! only through whether the value is 0.

use super::families::Subject;
use crate::prove::formula::{Formula, Relation, Term, Var};
use crate::typing::Convention;

/// How a result stands for a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// 0 for P, 1 for N and 2 for D. A definition's truth is an outcome, and true is N.
    Outcome,
    /// Also the number that a definition gives.
    Value,
    /// Two to the value, which is how automata hold an exponent.
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Question {
    pub convention: Convention,
    pub scale: Scale,
}

impl Scale {
    /// The result for the value 0, and the one for the value 1.
    pub fn zero_and_one(self) -> [i128; 2] {
        match self {
            Scale::Outcome | Scale::Value => [0, 1],
            Scale::Power => [1, 2],
        }
    }

    /// Whether a natural number stands for any value.
    pub fn holds(self, result: &Term, may_draw: bool) -> Formula {
        match self {
            Scale::Outcome => result.at_most(1 + i128::from(may_draw)),
            Scale::Value => true.into(),
            Scale::Power => result.is_power_of_two(),
        }
    }

    fn is_zero(self, result: &Term) -> Formula {
        result.equals(self.zero_and_one()[0])
    }
}

impl Question {
    pub const NORMAL_VALUE: Question = Question {
        convention: Convention::Normal,
        scale: Scale::Value,
    };

    pub fn in_scale(self, scale: Scale) -> Question {
        Question { scale, ..self }
    }

    pub fn value(self) -> Question {
        self.in_scale(Scale::Value)
    }

    pub fn outcome(self) -> Question {
        self.in_scale(Scale::Outcome)
    }

    pub fn is_outcome(self) -> bool {
        self.scale == Scale::Outcome
    }
}

/// The results that a subject may have.
#[derive(Clone)]
pub struct Knowledge {
    /// Of the subject's arguments, and then the result.
    pub relation: Relation,
    /// Whether it never allows two results.
    pub is_function: bool,
}

impl Knowledge {
    pub fn allows(&self, arguments: &[Term], result: &Term) -> Formula {
        self.relation.at(arguments.iter().chain([result]))
    }

    pub fn speaks_at(&self, arguments: &[Term]) -> Formula {
        Formula::for_some(|result| self.allows(arguments, result))
    }

    /// Another relation of the same arguments.
    fn derived(
        &self,
        is_function: bool,
        allows: impl FnOnce(&[Term], &Term) -> Formula,
    ) -> Knowledge {
        let formals: Vec<Var> = self.relation.formals.iter().map(|_| Var::fresh()).collect();
        let terms: Vec<Term> = formals.iter().copied().map(Term::from).collect();
        let (result, arguments) = terms.split_last().expect("a law has a result");
        Knowledge {
            relation: Relation::new(formals, allows(arguments, result)),
            is_function,
        }
    }

    fn rescaled(&self, from: Scale, to: Scale) -> Knowledge {
        self.derived(
            self.is_function && to == Scale::Outcome,
            |arguments, result| {
                let agrees = |own: &Term| {
                    let are_both_zero = from.is_zero(own).iff(&to.is_zero(result));
                    self.allows(arguments, own).and(&are_both_zero)
                };
                to.holds(result, false).and(&Formula::for_some(agrees))
            },
        )
    }

    fn together(mut parts: Vec<Knowledge>) -> Option<Knowledge> {
        if parts.len() < 2 {
            return parts.pop();
        }
        let is_function = parts.iter().all(|part| part.is_function);
        Some(parts[0].derived(is_function, |arguments, result| {
            let allowed = |part: &Knowledge| part.allows(arguments, result);
            let is_met = |part: &Knowledge| part.speaks_at(arguments).implies(&allowed(part));
            Formula::any(parts.iter().map(allowed)).and(&Formula::all(parts.iter().map(is_met)))
        }))
    }
}

#[derive(Clone)]
pub struct Law {
    pub subject: Subject,
    pub question: Question,
    pub knowledge: Knowledge,
    /// It is asked for often, and so is made once.
    outcomes: Knowledge,
}

impl Law {
    pub fn new(subject: Subject, question: Question, knowledge: Knowledge) -> Law {
        let outcomes = match question.scale {
            Scale::Outcome => knowledge.clone(),
            scale @ (Scale::Value | Scale::Power) => knowledge.rescaled(scale, Scale::Outcome),
        };
        Law {
            subject,
            question,
            knowledge,
            outcomes,
        }
    }

    /// A game that may be drawn has no value, so nobody asks a law of three outcomes for one.
    fn in_scale(&self, scale: Scale) -> Knowledge {
        match scale {
            _ if scale == self.question.scale => self.knowledge.clone(),
            Scale::Outcome => self.outcomes.clone(),
            Scale::Value | Scale::Power => self.outcomes.rescaled(Scale::Outcome, scale),
        }
    }
}

/// The laws that a lowering takes for granted. The kernel passes only theorems and induction hypotheses.
#[derive(Clone, Default)]
pub struct Laws(pub Vec<Law>);

impl Laws {
    pub fn with(&self, hypotheses: &[Law]) -> Laws {
        Laws([&self.0[..], hypotheses].concat())
    }

    fn each_on(&self, subject: Subject, question: Question) -> impl Iterator<Item = Knowledge> {
        let answers = move |law: &&Law| {
            (law.subject, law.question.convention) == (subject, question.convention)
        };
        self.0
            .iter()
            .filter(answers)
            .map(move |law| law.in_scale(question.scale))
    }

    /// All that is known on a question.
    pub fn knowledge(&self, subject: Subject, question: Question) -> Option<Knowledge> {
        Knowledge::together(self.each_on(subject, question).collect())
    }

    /// What the laws that fix the result say.
    pub fn function(&self, subject: Subject, question: Question) -> Option<Knowledge> {
        Knowledge::together(
            self.each_on(subject, question)
                .filter(|each| each.is_function)
                .collect(),
        )
    }

    /// Where some law, on any question, shows that play from a position ends without a fault.
    pub fn covers(&self, subject: Subject, arguments: &[Term]) -> Formula {
        let own = self.0.iter().filter(|law| law.subject == subject);
        Formula::any(own.map(|law| law.knowledge.speaks_at(arguments)))
    }
}

/// Laws that a lowering would have used, had they been proved.
pub type WantedLaws = Vec<(Subject, Question)>;
