//! Remainders, products and quotients of two variables. No automaton computes them, so each is an unknown.
//!
//! An unknown keeps a few facts that are true of its real value, and forgets the rest. A claim is proved only if it
//! holds of every value that meets the facts, and refuted only if it fails for every one. Unknowns of one kind with
//! equal operands are equal. Where an operation has no value there is a gap, and the facts then mean nothing.
//!
//! For 1 ≤ d and 1 ≤ n, d *surely* divides n if d = n, or d is a power of two up to `low_bit(n)`. It *possibly* does
//! only if `low_bit(d) <= low_bit(n)`, and d = n or 2d ≤ n.

use super::condition::Condition;
use super::lowerer::Lowerer;
use super::scope::Meaning;
use crate::prove::automata::Numeration;
use crate::prove::formula::{Formula, Predicate, Term, Var};
use crate::prove::obstacle::{Attempt, Forgotten, Obstacle, Unsupported, unsupported};

/// A factor or a quotient up to this is known exactly.
const LARGEST_EXACT: i128 = 3;

/// Whether a positive number divides another.
pub fn divides(divisor: &Term, number: &Term) -> Condition {
    let [own, of_number] = [divisor, number].map(|each| Term::by(Predicate::LowBit, &[each]));
    let has_few_twos = own.at_most(&of_number);
    let is_whole = divisor.equals(number);
    Condition {
        surely: is_whole.or(&divisor.is_power_of_two().and(&has_few_twos)),
        possibly: is_whole.or(&(divisor * 2).at_most(number).and(&has_few_twos)),
    }
}

/// Of two natural numbers: the small multiples, and the remainders by the `moduli`.
fn facts_of_product(product: &Term, [a, b]: &[Term; 2], moduli: &[i128]) -> Formula {
    let by_first = |a: &Term, b: &Term| {
        let exact =
            (0..=LARGEST_EXACT).map(|small| a.equals(small).implies(&product.equals(b * small)));
        Formula::all(exact).and(
            &a.at_least(LARGEST_EXACT + 1)
                .implies(&product.at_least(b * (LARGEST_EXACT + 1))),
        )
    };
    let by_residue = |&modulus: &i128| {
        let agrees = |residue: i128| {
            let is_congruent = product
                .remainder(modulus)
                .equals((b * residue).remainder(modulus));
            a.remainder(modulus).equals(residue).implies(&is_congruent)
        };
        Formula::all((0..modulus).map(agrees))
    };
    Formula::all(
        [by_first(a, b), by_first(b, a)]
            .into_iter()
            .chain(moduli.iter().map(by_residue)),
    )
}

/// Of a natural number by a positive one.
fn facts_of_quotient(quotient: &Term, [dividend, divisor]: &[Term; 2], is_binary: bool) -> Formula {
    let reaches = |small: i128| {
        quotient
            .at_least(small)
            .iff(&dividend.at_least(divisor * small))
    };
    let mut facts: Vec<Formula> = (1..=LARGEST_EXACT).map(reaches).collect();
    facts.push(divisor.equals(1).select(
        &quotient.equals(dividend),
        &(quotient * 2).at_most(dividend),
    ));
    if is_binary {
        let has_digit = Term::by(Predicate::And, &[dividend, divisor]).at_least(1);
        facts.push(
            divisor
                .is_power_of_two()
                .implies(&quotient.remainder(2).equals(1).iff(&has_digit)),
        );
    }
    Formula::all(facts)
}

impl Lowerer<'_, '_> {
    fn is_binary(&mut self) -> bool {
        self.workspace.decider().decisions.numeration == Numeration::Binary
    }

    /// The unknown with this meaning: an earlier one, or a new one with these facts.
    fn unknown_of(
        &mut self,
        meaning: Meaning,
        facts: impl FnOnce(&Term) -> Formula,
    ) -> Attempt<Term> {
        let operands = meaning
            .operands()
            .expect("it is an operation on two numbers");
        let home = self.home_of(operands)?;
        let var = Var::fresh();
        let mut facts = vec![facts(&var.into())];
        for earlier in self.scope.unknowns_within(home + 1) {
            let is_alike =
                std::mem::discriminant(&earlier.meaning) == std::mem::discriminant(&meaning);
            let Some(theirs) = earlier.meaning.operands().filter(|_| is_alike) else {
                continue;
            };
            if theirs == operands {
                return Ok(earlier.vars[0].into());
            }
            let mut are_equal = operands[0]
                .equals(&theirs[0])
                .and(&operands[1].equals(&theirs[1]));
            if let Meaning::Product(_) = meaning {
                are_equal = are_equal.or(&operands[0]
                    .equals(&theirs[1])
                    .and(&operands[1].equals(&theirs[0])));
            }
            facts.push(are_equal.implies(&Term::from(var).equals(earlier.vars[0])));
        }
        self.add_unknown(home, vec![var], &Formula::all(facts), meaning);
        Ok(var.into())
    }

    /// Rules are lowered exactly or not at all, since a search for their laws would be costly and in vain.
    fn may_forget_products(&self) -> bool {
        self.workspace.product_moduli.is_some() && self.rule_depth == 0
    }

    pub fn product_of_variables(&mut self, a: &Term, b: &Term) -> Attempt<Term> {
        if !self.may_forget_products() || self.may_be(&a.is_negative().or(&b.is_negative()))? {
            return unsupported(Unsupported::Product);
        }
        let operands = [a.clone(), b.clone()];
        let moduli = self.workspace.product_moduli.clone().unwrap_or_default();
        let are_natural = !a.is_negative().or(&b.is_negative());
        self.unknown_of(Meaning::Product(operands.clone()), |product| {
            are_natural.implies(&facts_of_product(product, &operands, &moduli))
        })
    }

    pub fn quotient_by_variable(&mut self, dividend: &Term, divisor: &Term) -> Attempt<Term> {
        if !self.may_forget_products() || self.may_be(&dividend.is_negative())? {
            return unsupported(Unsupported::Division);
        }
        self.gap_where(&divisor.at_most(0));
        let operands = [dividend.clone(), divisor.clone()];
        let is_binary = self.is_binary();
        let is_covered = (!dividend.is_negative()).and(&divisor.at_least(1));
        self.unknown_of(Meaning::Quotient(operands.clone()), |quotient| {
            is_covered.implies(&facts_of_quotient(quotient, &operands, is_binary))
        })
    }

    pub fn remainder_by_variable(&mut self, dividend: &Term, divisor: &Term) -> Attempt<Term> {
        self.gap_where(&divisor.at_most(0));
        let is_masking = divisor.is_power_of_two().and(&!dividend.is_negative());
        match self.may_be(&!is_masking) {
            Ok(false) => Ok(Term::by(Predicate::And, &[dividend, &(divisor - 1)])),
            Ok(true) | Err(Obstacle::WrongNumeration) => {
                self.partly_known_remainder(&[dividend.clone(), divisor.clone()])
            }
            Err(obstacle) => Err(obstacle),
        }
    }

    /// `dividend % divisor`, or 0 if the divisor is not positive. It follows from a remainder that is known, if their
    /// dividends differ by at most the divisor. Otherwise it is a new unknown.
    pub fn partly_known_remainder(&mut self, operands: &[Term; 2]) -> Attempt<Term> {
        let [dividend, divisor] = operands;
        self.forget(Forgotten::Remainder);
        for known in self.scope.unknowns() {
            let Meaning::Remainder([other_dividend, other_divisor]) = &known.meaning else {
                continue;
            };
            let shift = dividend - other_dividend;
            let is_positive = divisor.at_least(1);
            if shift.as_constant() == Some(0) && other_divisor == divisor {
                return Ok(known.vars[0].into());
            }
            let is_near = other_divisor
                .equals(divisor)
                .and(&is_positive.implies(&shift.abs().at_most(divisor)));
            if !self.may_be(&!is_near)? {
                let shifted = &shift + known.vars[0];
                let raised = Term::choose(&shifted.is_negative(), &(&shifted + divisor), &shifted);
                let lowered =
                    Term::choose(&shifted.at_least(divisor), &(&shifted - divisor), &raised);
                return Ok(Term::choose(&is_positive, &lowered, &0.into()));
            }
        }
        let is_binary = self.is_binary();
        self.unknown_of(Meaning::Remainder(operands.clone()), |rest| {
            let is_exact = Condition::from(rest.equals(0));
            let Condition { surely, possibly } = if is_binary {
                divides(divisor, dividend)
            } else {
                is_exact
            };
            let by_divisors = surely
                .implies(&rest.equals(0))
                .and(&rest.equals(0).implies(&possibly));
            let are_positive = dividend.at_least(1).and(&divisor.at_least(1));
            bounds_of_remainder(rest, operands).and(&are_positive.implies(&by_divisors))
        })
    }

    /// A remainder that is one of a family's formals.
    pub fn add_remainder(&mut self, home: usize, var: Var, operands: &[Term; 2]) {
        let facts = bounds_of_remainder(&var.into(), operands);
        self.add_unknown(
            home,
            vec![var],
            &facts,
            Meaning::Remainder(operands.clone()),
        );
    }
}

fn bounds_of_remainder(rest: &Term, [dividend, divisor]: &[Term; 2]) -> Formula {
    let of_small = (!dividend.is_negative()).implies(&rest.equals(dividend));
    let by_size = dividend
        .is_below(divisor)
        .select(&of_small, &dividend.at_least(divisor + rest));
    divisor
        .at_least(1)
        .select(&rest.is_below(divisor).and(&by_size), &rest.equals(0))
}
