//! The random phase: samples over every scale that the effort allows, and shrinking.

use rustc_hash::FxHashSet;

use super::cases::{Cases, DomainSource, Ending, Values, shares_no_case};
use super::{Sampling, Trouble};
use crate::base::{Fallible, Limit, UNLIMITED};
use crate::domain::{Dice, Domain, Extent, Numbers, TOP_SCALE};
use crate::eval::{Judgement, Machine};

/// Draws that miss `for` or a premise are tried again, up to this many times the samples in all.
const DRAWS_PER_SAMPLE: u64 = 30;
/// No sample may take more than this share of the phase's work.
const SAMPLE_SHARE: u64 = 10;

/// With this many samples skipped at the smallest scale, and none finished, no other will finish.
const HOPELESS_SKIPS: u64 = 3;

pub struct SamplePlan {
    pub samples: u64,
    pub seed: u64,
    pub work: u64,
    /// The last level that the exhaustive phase finished, if it began at the start of `for`.
    pub searched_level: Option<u64>,
}

struct Sampler<'a> {
    cases: &'a Cases<'a>,
    dice: Dice,
    /// For a lone variable over a range: the numbers that the search did not reach.
    unsearched: Option<Domain>,
    bound: usize,
    has_met_scope: bool,
    /// A case that is drawn again does not count again.
    drawn: FxHashSet<Values>,
}

pub fn sample(cases: &Cases<'_>, plan: &SamplePlan, machine: &mut Machine) -> (Sampling, Option<Ending>) {
    let is_finite =
        |source: &DomainSource| !matches!(source, DomainSource::Fixed(domain) if domain.extent() == Extent::Infinite);
    // The file chose every domain, so its samples are owed whatever they cost.
    let is_required = cases.sources.iter().all(|sources| sources.random.as_ref().is_some_and(is_finite));
    let unsearched = match (&cases.sources[..], plan.searched_level) {
        ([only], Some(level)) if let DomainSource::Fixed(Domain::Numbers(numbers)) = &only.scope => {
            numbers.nth(level + 1).map(|low| Numbers { low, ..*numbers })
        }
        _ => None,
    };
    let mut sampler = Sampler {
        cases,
        dice: Dice::new(plan.seed),
        unsearched: unsearched.map(Domain::Numbers),
        bound: 0,
        has_met_scope: false,
        drawn: FxHashSet::default(),
    };
    let mut sampling = Sampling { has_run: true, seed: plan.seed, ..Sampling::default() };
    let last_work = machine.store.meter.work() + plan.work;
    let (mut ceiling, mut climb, mut draws) = (TOP_SCALE, 0, 0);
    while sampling.cases + sampling.skipped.count < plan.samples
        && draws < plan.samples.saturating_mul(DRAWS_PER_SAMPLE)
    {
        let left = last_work.saturating_sub(machine.store.meter.work());
        if left < plan.work / SAMPLE_SHARE / 4 && !is_required {
            break;
        }
        machine.store.meter.allow(if is_required { UNLIMITED } else { left.min(plan.work / SAMPLE_SHARE) });
        // The scale climbs first, so that the ceiling is found with few costly samples.
        let climbing = (climb * u64::from(TOP_SCALE) * 2 / plan.samples.min(240)).min(u64::from(TOP_SCALE) + 1) as u32;
        let scale = match sampler.dice.up_to(u64::from(ceiling) * 3 / 2) as u32 {
            _ if is_required => TOP_SCALE,
            _ if climbing <= ceiling => climbing,
            drawn => drawn.min(ceiling),
        };
        (climb, draws) = (climb + 1, draws + 1);
        let started = machine.store.meter.work();
        let mark = machine.store.scratch_mark();
        let result = sampler.draw(scale, machine).and_then(|judgement| sampler.settle(judgement, machine));
        let result = result.map_err(|stop| cases.trouble(*stop, sampler.bound, machine));
        machine.store.free_scratch(mark);
        match result {
            Ok((is_counted, None)) => sampling.cases += u64::from(is_counted),
            Ok((_, Some(values))) => {
                return (Sampling { cases: sampling.cases + 1, ..sampling }, Some(Ending::Fails(values)));
            }
            Err(trouble) if trouble.is_fault || is_required || trouble.limit.is_some_and(Limit::ends_the_run) => {
                return (sampling, Some(Ending::Trouble(trouble)));
            }
            Err(trouble) => {
                sampling.skipped.add(trouble);
                ceiling = ceiling.min(scale).saturating_sub(1);
                if scale == 0 && sampling.cases == 0 && sampling.skipped.count >= HOPELESS_SKIPS {
                    break;
                }
            }
        }
        if machine.store.meter.work() - started > plan.work / SAMPLE_SHARE / 2 {
            ceiling = ceiling.min(scale);
        }
    }
    let given = cases.statement.variables.iter().find_map(|variable| variable.random.as_ref());
    let unmet = given.filter(|_| !sampler.has_met_scope && sampling.skipped.count == 0 && draws >= 1_000);
    (sampling, unmet.map(|(_, span)| Ending::Trouble(Trouble::new(shares_no_case("random", span)))))
}

impl Sampler<'_> {
    fn draw(&mut self, scale: u32, machine: &mut Machine) -> Fallible<Judgement> {
        for (slot, sources) in self.cases.sources.iter().enumerate() {
            self.bound = slot;
            if !self.cases.conditions.admits(slot, machine)? {
                return Ok(Judgement::NotCounted);
            }
            let scope = sources.scope.domain(machine)?;
            let own = sources
                .random
                .as_ref()
                .map(|source| source.domain(machine))
                .transpose()?
                .map(|own| own.into_owned().narrowed(&scope));
            let domain = own.as_ref().or(self.unsearched.as_ref()).unwrap_or(&scope);
            let is_chosen = own.as_ref().is_some_and(|own| own.extent() != Extent::Infinite);
            match domain.sample(&mut machine.store, &mut self.dice, if is_chosen { TOP_SCALE } else { scale })? {
                Some(value) if own.is_none() || scope.contains(&mut machine.store, value)? => machine.set(slot, value),
                _ => return Ok(Judgement::NotCounted),
            }
        }
        (self.bound, self.has_met_scope) = (self.cases.count(), true);
        if !self.drawn.insert(self.cases.persist(machine)?) {
            return Ok(Judgement::NotCounted);
        }
        self.cases.conditions.judge(self.cases.count(), machine)
    }

    /// Whether the case counts, and its values if it fails.
    fn settle(&self, judgement: Judgement, machine: &mut Machine) -> Fallible<(bool, Option<Values>)> {
        let values = matches!(judgement, Judgement::Fails(_)).then(|| self.cases.keep(machine)).transpose()?;
        Ok((judgement != Judgement::NotCounted, values))
    }
}

/// Replaces one variable at a time by a simpler value that still fails, until none does or `work` is spent.
pub fn shrink(cases: &Cases<'_>, mut values: Values, work: u64, machine: &mut Machine) -> Values {
    let last_work = machine.store.meter.work() + work;
    let (mut slot, mut unchanged) = (0, 0);
    while unchanged < cases.count() && machine.store.meter.work() < last_work {
        let simpler = machine.with_scratch(|machine| {
            machine.store.meter.allow(work / 4);
            values.iter().enumerate().for_each(|(slot, &value)| machine.set(slot, value));
            for candidate in cases.sources[slot].scope.domain(machine)?.shrinks(&mut machine.store, values[slot])? {
                let mut changed = values.clone();
                changed[slot] = candidate;
                machine.store.meter.allow(last_work.saturating_sub(machine.store.meter.work()).min(work / 4));
                if let Ok(Some(Judgement::Fails(_))) = cases.run(&changed, true, machine) {
                    return cases.keep(machine).map(Some);
                }
            }
            Ok(None)
        });
        match simpler {
            Ok(Some(simpler)) => (values, unchanged) = (simpler, 0),
            _ => (slot, unchanged) = ((slot + 1) % cases.count(), unchanged + 1),
        }
    }
    values
}
