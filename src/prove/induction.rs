//! Proves that a formula gives a game's values, by showing that it obeys the defining rule.
//!
//! A formula is only ever a candidate, wherever it came from. Where it first fails, in the order of the
//! termination measure, the true value follows from the smaller positions, and the formula is mended there.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::automaton::{Automaton, Var};
use super::families::Family;
use super::logic::{Logic, Term};
use super::symbolic::Prover;
use super::termination::Measure;
use super::{Attempt, Obstacle, outside};
use crate::base::words::joined;
use crate::typing::Convention;

const MOST_MENDS: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Question {
    pub convention: Convention,
    /// Whether it is enough to know if the value is 0. A formula for that gives 0 or 1.
    pub is_outcome: bool,
}

#[derive(Clone)]
pub struct Law {
    pub formals: Vec<Var>,
    pub result: Var,
    /// Relates the formals to at most one result.
    pub relation: Automaton,
    /// Where the relation is proved to give the true value.
    pub known: Automaton,
    /// The formula, for a reader.
    pub text: String,
    /// Where the claim itself states the formula. A failure there refutes the claim, so mending can stop.
    pub claimed: Automaton,
}

#[derive(Default)]
pub struct Laws {
    pub families: Vec<Family>,
    proved: FxHashMap<(usize, Question), Rc<Law>>,
    /// What a reader can check of each proof.
    pub details: Vec<String>,
    pub has_induction: bool,
    /// Why a law is proved only up to some position.
    pub gap: Option<String>,
}

impl Law {
    pub fn value_at(&self, terms: &[Term], logic: &mut Logic) -> Attempt<Term> {
        let formals = [&self.formals[..], &[self.result]].concat();
        logic.derive(|logic, result| logic.substitute(&self.relation, &formals, &[terms, &[result.into()]].concat()))
    }
}

/// The result of checking a group of candidates.
struct Outcome {
    laws: Vec<Law>,
    gap: Option<String>,
    /// With a gap, the measure up to which the laws are proved.
    reach: Vec<i128>,
}

/// A least position at which a candidate fails.
struct Failure {
    measure: Vec<i128>,
    member: usize,
    position: Automaton,
    numbers: Vec<i128>,
    /// The true value there, unless a move leads to a position that has none.
    truth: Automaton,
}

impl Prover<'_> {
    pub fn law(&mut self, family: usize, question: Question) -> Attempt<Rc<Law>> {
        let stronger = Question { is_outcome: false, ..question };
        if let Some(law) = [question, stronger].iter().find_map(|asked| self.laws.proved.get(&(family, *asked))) {
            return Ok(law.clone());
        }
        let has_hint =
            self.hints.iter().any(|hint| hint.family == family && hint.question.convention == question.convention);
        if let Some(law) = self.law_by_theorem(family, question.convention, has_hint)? {
            self.laws.details.push(law.text.clone());
            return Ok(self.laws.proved.entry((family, stronger)).or_insert(Rc::new(law)).clone());
        }
        let reachable = self.reachable(family)?;
        let (mut group, mut splits) = (Vec::new(), false);
        for other in reachable {
            splits |= self.moves(other)?.edges.iter().any(|edge| edge.parts.len() > 1);
            group.extend(self.reachable(other)?.contains(&family).then_some(other));
        }
        if splits {
            self.use_sum_theorem(question.convention)?;
        }
        let measure = self.termination(&group)?;
        let questions = if question.is_outcome && !splits { vec![question, stronger] } else { vec![stronger] };
        let mut best: Option<(Question, Outcome)> = None;
        let mut obstacle = format!("no formula was found for the values of {}", self.laws.families[family].title);
        for (uses_claim, asked) in
            [true, false].into_iter().flat_map(|uses_claim| questions.iter().map(move |asked| (uses_claim, *asked)))
        {
            let Some(candidates) = self.candidates_for(&group, asked, uses_claim)? else { continue };
            match self.verify(&group, candidates, asked, &measure) {
                Ok(outcome) if outcome.gap.is_none() => {
                    best = Some((asked, outcome));
                    break;
                }
                Ok(outcome) if best.as_ref().is_some_and(|(_, best)| best.reach >= outcome.reach) => {}
                Ok(outcome) => best = Some((asked, outcome)),
                Err(Obstacle::Outside(why)) => obstacle = why,
                Err(stopped) if best.is_none() => return Err(stopped),
                Err(_) => break,
            }
        }
        let Some((asked, Outcome { laws, gap, .. })) = best else { return outside(obstacle) };
        self.laws.has_induction = true;
        self.laws.gap = self.laws.gap.take().or(gap);
        for (&member, law) in group.iter().zip(laws) {
            let Family { title, names, .. } = &self.laws.families[member];
            self.laws.details.push(format!("{title}: {}; every move lowers {}", law.text, measure.describe(names)));
            self.laws.proved.insert((member, asked), Rc::new(law));
        }
        Ok(self.laws.proved[&(family, asked)].clone())
    }

    /// What the defining rule gives at each position, if the candidates are right at its options. It has no result
    /// where some option has no value.
    fn by_the_rule(
        &mut self,
        member: usize,
        group: &[usize],
        candidates: &[Law],
        question: Question,
    ) -> Attempt<Automaton> {
        let (moves, result) = (self.moves(group[member])?, candidates[member].result);
        let (mut reached, mut has_move, mut is_stuck) =
            (Automaton::constant(false), Automaton::constant(false), Automaton::constant(false));
        for edge in &moves.edges {
            let mut values = Vec::new();
            for (target, numbers) in &edge.parts {
                let law = match group.iter().position(|family| family == target) {
                    Some(other) => Law { known: self.moves(*target)?.sound.clone(), ..candidates[other].clone() },
                    None => Law::clone(&*self.law(*target, question)?),
                };
                let is_known = self.logic.substitute(&law.known, &law.formals, numbers)?;
                let leads_nowhere = self.logic.exists(&edge.vars, &edge.guard, &is_known.not())?;
                is_stuck = self.logic.or(&is_stuck, &leads_nowhere)?;
                values.push(law.value_at(numbers, &mut self.logic)?);
            }
            // For an outcome, only an option worth 0 counts. Then the mex is 1 if there is one, and otherwise 0.
            let value = self.nim_sum(&values)?;
            let has_value = self.logic.equal(&value, &if question.is_outcome { 0.into() } else { result.into() })?;
            let by_this_edge = self.logic.exists(&edge.vars, &edge.guard, &has_value)?;
            reached = self.logic.or(&reached, &by_this_edge)?;
            if question.convention == Convention::Misere {
                let applies = self.logic.exists(&edge.vars, &edge.guard, &Automaton::constant(true))?;
                has_move = self.logic.or(&has_move, &applies)?;
            }
        }
        let [is_zero, is_one] =
            [self.logic.equal(&result.into(), &0.into())?, self.logic.equal(&result.into(), &1.into())?];
        let mut rule = if question.is_outcome {
            self.logic.select(&reached, &is_one, &is_zero)?
        } else {
            self.mex_relation(&reached, result)?
        };
        if question.convention == Convention::Misere {
            rule = self.logic.select(&has_move, &rule, &is_one)?;
        }
        self.logic.and(&rule, &is_stuck.not())
    }

    fn verify(
        &mut self,
        group: &[usize],
        mut laws: Vec<Law>,
        question: Question,
        measure: &Measure,
    ) -> Attempt<Outcome> {
        let mut mended: Vec<(usize, String)> = Vec::new();
        let mut has_mended_claim = false;
        loop {
            let mut first: Option<Failure> = None;
            let mut measures = Vec::new();
            for (member, &family) in group.iter().enumerate() {
                let rule = self.by_the_rule(member, group, &laws, question)?;
                let obeys = self.logic.exists(&[laws[member].result], &laws[member].relation, &rule)?;
                let sound = self.moves(family)?.sound.clone();
                laws[member].known = self.logic.and(&sound, &obeys)?;
                let own: Vec<Term> = laws[member].formals.iter().map(|&var| var.into()).collect();
                let mut position = self.logic.and(&sound, &obeys.not())?;
                measures.push(self.measured(measure, family, &own)?);
                if !position.is_empty() {
                    let (measure, numbers) = (
                        self.logic.minimise(&mut position, &measures[member])?,
                        self.logic.minimise(&mut position, &own)?,
                    );
                    let failure =
                        Failure { measure, member, truth: self.logic.and(&position, &rule)?, position, numbers };
                    first = first.into_iter().chain([failure]).min_by(|a, b| a.measure.cmp(&b.measure));
                }
            }
            let place = |failure: &Failure| format!("({})", joined(&failure.numbers, ", "));
            let reach = first.as_ref().map_or_else(Vec::new, |failure| failure.measure.clone());
            let gap = match first {
                None => None,
                Some(failure) if !failure.truth.is_empty() && mended.len() < MOST_MENDS && !has_mended_claim => {
                    let law = &mut laws[failure.member];
                    has_mended_claim = !self.logic.and(&failure.position, &law.claimed)?.is_empty();
                    law.relation = self.logic.select(&failure.position, &failure.truth, &law.relation)?;
                    mended.push((failure.member, place(&failure)));
                    continue;
                }
                Some(failure) => {
                    // Up to this measure, a position that obeys the rule has only followers that do.
                    let bound: Vec<Term> = failure.measure.iter().map(|&part| part.into()).collect();
                    for (law, own) in laws.iter_mut().zip(&measures) {
                        let is_beyond = self.precedes(&bound, own)?;
                        law.known = self.logic.and(&law.known, &is_beyond.not())?;
                    }
                    Some(format!(
                        "the formula tried for {} fails at {}",
                        self.laws.families[group[failure.member]].title,
                        place(&failure)
                    ))
                }
            };
            for (member, law) in laws.iter_mut().enumerate() {
                let places = joined(mended.iter().filter(|mend| mend.0 == member).map(|mend| &mend.1), ", ");
                law.text.extend((!places.is_empty()).then(|| format!(" once it is mended at {places}")));
            }
            return Ok(Outcome { laws, gap, reach });
        }
    }
}
