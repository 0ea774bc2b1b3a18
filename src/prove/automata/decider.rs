//! From a formula to its automaton, by recursion on the formula.
//!
//! In the Zeckendorf numeration, an automaton may answer anything on a word with adjacent ones. Such words are ruled
//! out wherever a variable is quantified, and so also in the test for emptiness.

use rustc_hash::FxHashMap;

use super::automaton::Automaton;
use super::numeration::Numeration;
use super::predicates::{TOO_LARGE, binary_linear, no_adjacent_ones, of_predicate};
use super::product::Connective;
use crate::base::{Meter, Metered, with_stack};
use crate::prove::formula::{Formula, FormulaKind, Predicate, Term, Var};
use crate::prove::obstacle::Attempt;

/// Of a formula and its entry among the decisions.
const BYTES_PER_FORMULA: usize = 400;

/// The automata that have been built.
pub struct Decisions {
    pub numeration: Numeration,
    /// Whether more effort might have made a closure smaller.
    pub has_cut_closure_short: bool,
    /// By address. The formula is kept, so that no other can get that address.
    automata: FxHashMap<usize, (Formula, Automaton)>,
    zeckendorf_sum: Option<(Vec<Var>, Automaton)>,
}

pub struct Decider<'a> {
    pub decisions: &'a mut Decisions,
    pub meter: &'a mut Meter,
}

impl Decisions {
    pub fn new(numeration: Numeration) -> Decisions {
        Decisions {
            numeration,
            has_cut_closure_short: false,
            automata: FxHashMap::default(),
            zeckendorf_sum: None,
        }
    }
}

impl Metered for Decider<'_> {
    fn meter(&mut self) -> &mut Meter {
        self.meter
    }
}

/// A natural term, as a variable that is defined by Zeckendorf sums of two variables.
fn by_zeckendorf_sums(term: &Term) -> Term {
    let add = |sum: Option<Term>, next: &Term| {
        Some(sum.map_or(next.clone(), |sum| {
            Term::by(Predicate::ZeckendorfSum, &[&sum, next])
        }))
    };
    let constant = Term::by(Predicate::Among(vec![vec![term.constant]]), &[]);
    let mut sum = (term.constant > 0).then(|| constant.clone());
    for (&var, atom) in &term.atoms {
        let mut doubled = Term::from(var);
        for place in 0..=atom.coefficient.ilog2() {
            if atom.coefficient >> place & 1 == 1 {
                sum = add(sum, &doubled);
            }
            doubled = Term::by(Predicate::ZeckendorfSum, &[&doubled, &doubled]);
        }
    }
    sum.unwrap_or(constant)
}

impl Decider<'_> {
    pub fn automaton(&mut self, formula: &Formula) -> Attempt<Automaton> {
        if let Some((_, known)) = self.decisions.automata.get(&formula.address()) {
            return Ok(known.clone());
        }
        let automaton = with_stack(|| self.build(formula.kind()))?;
        self.meter.claim(BYTES_PER_FORMULA + automaton.bytes())?;
        self.decisions
            .automata
            .insert(formula.address(), (formula.clone(), automaton.clone()));
        Ok(automaton)
    }

    pub fn is_satisfiable(&mut self, formula: &Formula) -> Attempt<bool> {
        let automaton = self.automaton(formula)?;
        let solutions = self.among_numbers(&automaton, automaton.tracks())?;
        Ok(solutions.as_constant() != Some(false))
    }

    /// The variables without definitions on which a formula really depends.
    pub fn support(&mut self, formula: &Formula) -> Attempt<Vec<Var>> {
        Ok(self.automaton(formula)?.tracks().to_vec())
    }

    pub fn support_of_term(&mut self, term: &Term) -> Attempt<Vec<Var>> {
        let mut support = Vec::new();
        for (&var, atom) in &term.atoms {
            match &atom.definition {
                Some(definition) => support.extend(
                    self.support(definition)?
                        .into_iter()
                        .filter(|&other| other != var),
                ),
                None => support.push(var),
            }
        }
        Ok(support)
    }

    /// Leaves out the words in which one of `vars` spells no number.
    pub(super) fn among_numbers(
        &mut self,
        automaton: &Automaton,
        vars: &[Var],
    ) -> Attempt<Automaton> {
        let mut automaton = automaton.clone();
        if self.decisions.numeration == Numeration::Zeckendorf {
            for &var in vars {
                automaton = automaton.and(&no_adjacent_ones(var, self.meter)?, self.meter)?;
            }
        }
        Ok(automaton)
    }

    pub(super) fn exists(&mut self, var: Var, automaton: &Automaton) -> Attempt<Automaton> {
        if !automaton.tracks().contains(&var) {
            return Ok(automaton.clone());
        }
        self.among_numbers(automaton, &[var])?
            .project(var, self.meter)
    }

    fn build(&mut self, kind: &FormulaKind) -> Attempt<Automaton> {
        match kind {
            FormulaKind::Constant(truth) => Ok(Automaton::constant(*truth)),
            FormulaKind::IsZero(term) => self.linear(term, true),
            FormulaKind::AtMostZero(term) => self.linear(term, false),
            FormulaKind::Digits(predicate, arguments) => self.predicate(predicate, arguments),
            FormulaKind::Not(inner) => Ok(self.automaton(inner)?.complement()),
            FormulaKind::And(parts) => self.join(parts, true, |left, right| left && right),
            FormulaKind::Or(parts) => self.join(parts, false, |left, right| left || right),
            FormulaKind::Iff(left, right) => {
                let left = self.automaton(left)?;
                let right = self.automaton(right)?;
                left.product(&right, |left, right| left == right, self.meter)
            }
            FormulaKind::Exists(vars, body) => {
                let body = self.automaton(body)?;
                vars.iter()
                    .rev()
                    .try_fold(body, |body, &var| self.exists(var, &body))
            }
            FormulaKind::Apply(relation, arguments) => {
                let body = self.automaton(&relation.body)?;
                self.substitute(&body, &relation.formals, arguments)
            }
            FormulaKind::MayBeTotals(list) => self.may_be_totals(list),
        }
    }

    fn join(
        &mut self,
        parts: &[Formula],
        neutral: bool,
        connective: Connective,
    ) -> Attempt<Automaton> {
        let mut joined = Automaton::constant(neutral);
        for part in parts {
            if joined.as_constant() == Some(!neutral) {
                break;
            }
            joined = joined.product(&self.automaton(part)?, connective, self.meter)?;
        }
        Ok(joined)
    }

    /// Joins in the definitions of the terms' variables, and quantifies those variables away.
    fn without_defined(&mut self, mut automaton: Automaton, terms: &[&Term]) -> Attempt<Automaton> {
        let atoms: std::collections::BTreeMap<_, _> =
            terms.iter().flat_map(|term| &term.atoms).collect();
        for (&var, atom) in atoms.into_iter().rev() {
            if let Some(definition) = &atom.definition {
                let defined = automaton.and(&self.automaton(definition)?, self.meter)?;
                automaton = self.exists(var, &defined)?;
            }
        }
        Ok(automaton)
    }

    fn linear(&mut self, term: &Term, is_equation: bool) -> Attempt<Automaton> {
        const MOST_SUMMANDS: usize = 1_000;
        if term.has_overflowed || term.atoms.len() > MOST_SUMMANDS {
            return Err(TOO_LARGE);
        }
        let automaton = match self.decisions.numeration {
            Numeration::Binary => binary_linear(term, is_equation, self.meter)?,
            Numeration::Zeckendorf => {
                let positive = term.map_coefficients(|coefficient| coefficient.max(0));
                let negative = term.map_coefficients(|coefficient| (-coefficient).max(0));
                let sides = [&positive, &negative].map(by_zeckendorf_sums);
                let relation = if is_equation {
                    Predicate::Equal
                } else {
                    Predicate::AtMost
                };
                self.predicate(&relation, &sides)?
            }
        };
        self.without_defined(automaton, &[term])
    }

    fn predicate(&mut self, predicate: &Predicate, arguments: &[Term]) -> Attempt<Automaton> {
        let numeration = self.decisions.numeration;
        if let (&Predicate::Remainder(divisor), [rest, number]) = (predicate, arguments) {
            let definition = if numeration == Numeration::Binary && divisor.count_ones() == 1 {
                Predicate::And.of(&[rest, number, &(divisor - 1).into()])
            } else {
                let is_exact = |quotient: &Term| {
                    number
                        .equals(rest + quotient * divisor)
                        .and(&rest.is_below(divisor))
                };
                Formula::for_some(is_exact).and(&!rest.is_negative())
            };
            return self.automaton(&definition);
        }
        let is_sum = matches!(predicate, Predicate::ZeckendorfSum);
        let (formals, automaton) = match &self.decisions.zeckendorf_sum {
            Some(known) if is_sum => known.clone(),
            _ => {
                let formals: Vec<Var> = arguments.iter().map(|_| Var::fresh()).collect();
                let automaton = of_predicate(predicate, &formals, numeration, self.meter)?;
                let automaton = self.among_numbers(&automaton, &formals)?;
                (formals, automaton)
            }
        };
        if is_sum {
            self.decisions.zeckendorf_sum = Some((formals.clone(), automaton.clone()));
        }
        self.substitute(&automaton, &formals, arguments)
    }

    /// The automaton with each of `formals` replaced by its term. It rejects where a term is negative.
    fn substitute(
        &mut self,
        automaton: &Automaton,
        formals: &[Var],
        terms: &[Term],
    ) -> Attempt<Automaton> {
        let stand_ins: Vec<Var> = terms
            .iter()
            .map(|term| term.as_var().unwrap_or_else(Var::fresh))
            .collect();
        let rename = |var: Var| {
            formals
                .iter()
                .position(|&formal| formal == var)
                .map_or(var, |place| stand_ins[place])
        };
        let mut automaton = automaton.renamed(rename, self.meter)?;
        let mut variables = Vec::new();
        for (term, stand_in) in terms.iter().zip(stand_ins) {
            if term.as_var().is_some() {
                variables.push(term);
                continue;
            }
            let equals_term = self.linear(&(term - stand_in), true)?;
            let bound = automaton.and(&equals_term, self.meter)?;
            automaton = self.exists(stand_in, &bound)?;
        }
        self.without_defined(automaton, &variables)
    }
}
