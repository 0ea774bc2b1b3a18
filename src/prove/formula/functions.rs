//! The functions that first-order formulas can define. Where an argument must be natural and is not, the result
//! has no value.

use super::syntax::{Formula, Predicate, Relation, Term, Var};

impl Term {
    pub fn has_value(&self) -> Formula {
        Formula::for_some(|value| self.equals(value).or(&self.equals(-value)))
    }

    /// The integer that `equals` singles out, as its positive part less its negative part.
    pub fn signed(is_negative: &Formula, equals: impl Fn(&Term) -> Formula) -> Term {
        let positive = Term::such_that(|size| is_negative.select(&size.equals(0), &equals(size)));
        if is_negative.as_constant() == Some(false) {
            return positive;
        }
        let negative = Term::such_that(|size| is_negative.select(&equals(&-size), &size.equals(0)));
        &positive - negative
    }

    pub fn choose(condition: &Formula, then: &Term, otherwise: &Term) -> Term {
        match condition.as_constant() {
            _ if then == otherwise => then.clone(),
            Some(true) => then.clone(),
            Some(false) => otherwise.clone(),
            None => {
                let is_negative = condition.select(&then.is_negative(), &otherwise.is_negative());
                Term::signed(&is_negative, |value| {
                    condition.select(&value.equals(then), &value.equals(otherwise))
                })
            }
        }
    }

    /// 1 where the condition holds, and elsewhere 0.
    pub fn indicator(condition: &Formula) -> Term {
        Term::choose(condition, &1.into(), &0.into())
    }

    pub fn lesser(&self, other: &Term) -> Term {
        Term::choose(&self.at_most(other), self, other)
    }

    pub fn greater(&self, other: &Term) -> Term {
        Term::choose(&self.at_least(other), self, other)
    }

    pub fn abs(&self) -> Term {
        if self.is_plainly_natural() {
            return self.clone();
        }
        Term::such_that(|size| self.equals(size).or(&self.equals(-size)))
    }

    /// The first argument of a predicate, which the others fix.
    pub fn by(predicate: Predicate, arguments: &[&Term]) -> Term {
        Term::such_that(|result| predicate.of(&[&[result], arguments].concat()))
    }

    pub fn xor(&self, other: &Term) -> Term {
        match (self.as_constant(), other.as_constant()) {
            (Some(0), _) if other.is_plainly_natural() => other.clone(),
            (_, Some(0)) if self.is_plainly_natural() => self.clone(),
            _ => Term::by(Predicate::Xor, &[self, other]),
        }
    }

    /// The remainder for a positive divisor, from 0 up.
    pub fn remainder(&self, divisor: i128) -> Term {
        let reduced = self.map_coefficients(|coefficient| coefficient.rem_euclid(divisor));
        let of_natural = |term: &Term| Term::by(Predicate::Remainder(divisor), &[term]);
        if reduced.as_constant().is_some() {
            return reduced;
        }
        if divisor.count_ones() > 1 {
            return of_natural(&reduced);
        }
        // Automata handle large powers of two, but not the huge coefficient that -1 would be reduced to.
        let added = self.map_coefficients(|coefficient| coefficient.max(0));
        let taken = &added - self;
        if taken.as_constant() == Some(0) {
            return of_natural(&added);
        }
        of_natural(&(&(&of_natural(&added) + divisor) - of_natural(&taken)))
    }

    /// The floor of the quotient by a positive divisor. Whole multiples are split off, and the rest is natural.
    pub fn quotient(&self, divisor: i128) -> Term {
        let whole = self.map_coefficients(|coefficient| coefficient.div_euclid(divisor));
        let rest = self.map_coefficients(|coefficient| coefficient.rem_euclid(divisor));
        if rest.as_constant().is_some() {
            return whole;
        }
        let is_floor = |floor: &Term| {
            rest.at_least(floor * divisor)
                .and(&rest.is_below(&(floor + 1) * divisor))
        };
        &whole + Term::such_that(is_floor)
    }

    /// Of a natural number: the least that a sequence with this preperiod and period cannot tell from it.
    pub fn place_in_first_period(&self, preperiod: i128, period: i128) -> Term {
        let repeated = &(self - preperiod).remainder(period) + preperiod;
        Term::choose(&self.is_below(preperiod), self, &repeated)
    }

    /// `table[self]`
    pub fn look_up(&self, table: &[i128]) -> Term {
        let least = table.iter().min().copied().unwrap_or(0).min(0);
        let rows = (0..)
            .zip(table)
            .map(|(index, entry)| vec![entry - least, index]);
        &Term::by(Predicate::Among(rows.collect()), &[self]) + least
    }

    /// ⌊nφ⌋. For n > 0 it is n - 1 with its Zeckendorf digits one place higher, plus 1.
    pub fn floor_phi(&self) -> Term {
        let of_size = &Term::by(Predicate::ZeckendorfShift, &[&(&self.abs() - 1).abs()]) + 1;
        // nφ is never whole, so below 0 the floor is one further out.
        let signed = Term::choose(&self.is_negative(), &(&-&of_size - 1), &of_size);
        Term::choose(&self.equals(0), &0.into(), &signed)
    }

    pub fn is_power_of_two(&self) -> Formula {
        Predicate::ExponentModulo {
            modulus: 1,
            residue: 0,
        }
        .of(&[self])
    }

    /// The least natural number in a set.
    pub fn least_in(set: &Relation) -> Term {
        Term::such_that(|least| {
            set.at([least]).and(&!Formula::for_some(|less| {
                set.at([less]).and(&less.is_below(least))
            }))
        })
    }
}

impl Formula {
    /// The set of the values of a variable for which this holds.
    pub fn as_set_of(&self, var: Var) -> Relation {
        Relation::new([var], self.clone())
    }

    /// Each pair is "less" and "equal" for one place of two tuples. This is "less" in dictionary order.
    pub fn in_dictionary_order(places: Vec<(Formula, Formula)>) -> Formula {
        let by_place = |by_later: Formula, (is_less, is_equal): (Formula, Formula)| {
            is_less.or(&is_equal.and(&by_later))
        };
        places.into_iter().rev().fold(false.into(), by_place)
    }
}
