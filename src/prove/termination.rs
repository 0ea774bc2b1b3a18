//! Finds a measure that every move makes smaller. Without one, a formula that obeys the mex rule proves nothing.

use super::automaton::Automaton;
use super::logic::Term;
use super::symbolic::{Context, Prover};
use super::{Attempt, outside};
use crate::base::words::joined;
use crate::typing::{Comparison, Expr, Kind, Rules};
use crate::value::Type;

#[derive(Clone)]
enum Component {
    /// `max(constant + Σ weight * number, 0)`. Weights beyond a family's numbers are ignored.
    Linear { constant: i128, weights: Vec<i128> },
    /// The greatest of the numbers.
    Greatest,
}

/// Natural numbers that are compared in order. After them comes the family's rank.
#[derive(Clone)]
pub struct Measure {
    components: Vec<Component>,
    ranks: Vec<usize>,
}

impl Measure {
    pub fn describe(&self, names: &[String]) -> String {
        let component = |component: &Component| {
            let Component::Linear { constant, weights } = component else {
                return format!("max({})", names.join(", "));
            };
            let mut text = if *constant == 0 { String::new() } else { constant.to_string() };
            let mut terms: Vec<(&i128, &String)> = weights.iter().zip(names).filter(|term| *term.0 != 0).collect();
            terms.sort_by_key(|term| *term.0 < 0);
            for (&weight, name) in terms {
                text += if weight < 0 {
                    " - "
                } else if text.is_empty() {
                    ""
                } else {
                    " + "
                };
                text += &if weight.abs() == 1 { name.clone() } else { format!("{}*{name}", weight.abs()) };
            }
            if text.is_empty() { "0".to_owned() } else { text }
        };
        let text = joined(self.components.iter().map(component), ", ");
        let text = if self.components.len() > 1 { format!("({text}), in dictionary order") } else { text };
        if self.ranks.len() > 1 {
            format!("{text}, or keeps it and leads to an earlier form of position")
        } else {
            text
        }
    }
}

fn largest_constant(expr: &Expr, prover: &mut Prover<'_>) -> i128 {
    let is_constant = expr.ty == Type::Number
        && expr.free_slots().is_empty()
        && !expr.contains(&|inner| matches!(inner.kind, Kind::Let(..) | Kind::Fold(..)));
    let own = is_constant.then(|| prover.value(expr, &mut Vec::new()).ok()?.term().ok()?.as_constant()).flatten();
    own.unwrap_or_else(|| expr.children().into_iter().map(|child| largest_constant(child, prover)).max().unwrap_or(0))
}

impl Prover<'_> {
    fn candidates(&mut self, group: &[usize]) -> Vec<Vec<Component>> {
        let arity = group.iter().map(|&family| self.laws.families[family].formals.len()).max().unwrap_or(0);
        let linear = |constant: i128, weight: &dyn Fn(usize) -> i128| Component::Linear {
            constant,
            weights: (0..arity).map(weight).collect(),
        };
        let weighted = |weight: &dyn Fn(usize) -> i128| linear(0, weight);
        let single = |place: usize| weighted(&|other| (other == place).into());
        let sum = weighted(&|_| 1);
        let mut candidates = vec![
            vec![sum.clone()],
            vec![weighted(&|place| place as i128 + 1)],
            vec![weighted(&|place| (arity - place) as i128)],
        ];
        candidates.extend((0..arity).map(|place| vec![single(place)]));
        candidates.extend([(0..arity).map(single).collect(), (0..arity).rev().map(single).collect()]);
        candidates.extend((0..arity).map(|place| vec![single(place), sum.clone()]));
        candidates.push(vec![Component::Greatest, sum]);
        // Games that count upwards: to another argument, or to a constant in their rules.
        let pairs = (0..arity).flat_map(|high| (0..arity).filter(move |&low| low != high).map(move |low| (high, low)));
        candidates.extend(
            pairs.map(|(high, low)| vec![linear(1, &|place| i128::from(place == high) - i128::from(place == low))]),
        );
        let family = &self.laws.families[group[0]];
        let fixed = family
            .position
            .arguments
            .iter()
            .filter_map(|argument| argument.term().ok()?.as_constant())
            .max()
            .unwrap_or(0);
        if let Rules::Moves(rules) = &self.program.games[family.game.0 as usize].rules {
            let written = rules
                .iter()
                .flat_map(|(rule, _)| rule.exprs())
                .map(|expr| largest_constant(expr, self))
                .max()
                .unwrap_or(0);
            candidates.push(vec![linear((written.max(fixed) + 1) * arity as i128, &|_| -1)]);
        }
        candidates
    }

    /// The measure of a position of `family`.
    pub fn measured(&mut self, measure: &Measure, family: usize, numbers: &[Term]) -> Attempt<Vec<Term>> {
        let mut terms = Vec::new();
        for component in &measure.components {
            let Component::Linear { constant, weights } = component else {
                terms.push(numbers.iter().try_fold(Term::default(), |most, number| self.logic.greater(&most, number))?);
                continue;
            };
            let sum = numbers
                .iter()
                .zip(weights)
                .try_fold(Term::from(*constant), |sum, (number, &weight)| sum.plus_times(number, weight))?;
            // The numbers of a position are natural, so only a negative weight can take the sum below 0.
            let is_negative = if weights.iter().any(|&weight| weight < 0) {
                self.logic.is_negative(&sum)?
            } else {
                Automaton::constant(false)
            };
            terms.push(self.logic.choose(&is_negative, &0.into(), &sum)?);
        }
        terms.push((measure.ranks.iter().position(|&ranked| ranked == family).unwrap_or(0) as i128).into());
        Ok(terms)
    }

    /// Where `a` comes before `b` in dictionary order.
    pub fn precedes(&mut self, a: &[Term], b: &[Term]) -> Attempt<Automaton> {
        a.iter().zip(b).rev().try_fold(Automaton::constant(false), |by_the_rest, (a, b)| {
            let (is_less, is_equal) = (self.logic.compare(Comparison::Less, a, b)?, self.logic.equal(a, b)?);
            self.logic.select(&is_equal, &by_the_rest, &is_less)
        })
    }

    fn always_falls(&mut self, measure: &Measure, group: &[usize]) -> Attempt<bool> {
        for &family in group {
            let own: Vec<Term> = self.laws.families[family].formals.iter().map(|&var| var.into()).collect();
            let before = self.measured(measure, family, &own)?;
            for edge in &self.moves(family)?.edges {
                for (target, numbers) in edge.parts.iter().filter(|part| group.contains(&part.0)) {
                    let after = self.measured(measure, *target, numbers)?;
                    let falls = self.precedes(&after, &before)?;
                    if !self.logic.and(&edge.guard, &falls.not())?.is_empty() {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }

    /// `group` holds families that can all reach each other. Moves out of it never come back.
    pub fn termination(&mut self, group: &[usize]) -> Attempt<Measure> {
        let (candidates, _) =
            self.within(Context::new(Vec::new(), Vec::new()), |prover| Ok(prover.candidates(group)))?;
        let orders = [group.to_vec(), group.iter().rev().copied().collect()];
        for components in candidates {
            for ranks in &orders[..group.len().min(2)] {
                let measure = Measure { components: components.clone(), ranks: ranks.clone() };
                if self.always_falls(&measure, group)? {
                    return Ok(measure);
                }
            }
        }
        outside(format!("no measure was found that shows every play of {} to end", self.laws.families[group[0]].title))
    }
}
