//! The random phase: samples over every scale that the effort allows, and shrinking.

use rustc_hash::FxHashSet;

use super::cases::{Cases, DomainSource, Ending, Values, shares_no_case};
use super::report::{Sampling, Trouble};
use crate::base::{Budget, Fallible, Limit, UNLIMITED};
use crate::domain::{Dice, Domain, Extent, Numbers, TOP_SCALE};
use crate::eval::{Judgement, Machine};

/// Draws that miss `for` or a premise are tried again, up to this many times the samples in all.
const DRAWS_PER_SAMPLE: u64 = 30;
/// No sample may take more than this share of the phase's work.
const SAMPLE_SHARE: u64 = 10;

/// With this many samples skipped at the smallest scale, and none finished, no other will finish.
const HOPELESS_SKIPS: u64 = 3;
/// Of the samples, and of their work, this fraction goes to the constants of the claim and the rules.
const LANDMARK_FRACTION: u64 = 4;
/// The search reaches smaller constants anyway.
const LEAST_LANDMARK: u64 = 16;
/// The scale climbs to the top within half of this many draws.
const MOST_CLIMBING_DRAWS: u64 = 240;
const DRAWS_THAT_SHOW_NO_CASE: u64 = 1_000;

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

pub fn sample(
    cases: &Cases<'_>,
    plan: &SamplePlan,
    machine: &mut Machine,
) -> (Sampling, Option<Ending>) {
    let is_finite = |source: &DomainSource| match source {
        DomainSource::Fixed(domain) => domain.extent() != Extent::Infinite,
        _ => true,
    };
    // The file chose every domain, so its samples are owed whatever they cost.
    let is_required = cases
        .sources
        .iter()
        .all(|sources| sources.random.as_ref().is_some_and(is_finite));
    let unsearched = match (&cases.sources[..], plan.searched_level) {
        ([only], Some(level))
            if let DomainSource::Fixed(Domain::Numbers(numbers)) = &only.scope =>
        {
            numbers
                .nth(level + 1)
                .map(|low| Numbers { low, ..*numbers })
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
    let mut sampling = Sampling {
        has_run: true,
        seed: plan.seed,
        ..Sampling::default()
    };
    let mut budget = Budget::new(plan.work);
    if !is_required
        && let Some(ending) = sampler.try_landmarks(plan, &mut sampling, &mut budget, machine)
    {
        return (sampling, Some(ending));
    }
    let mut ceiling = TOP_SCALE;
    let mut climb = 0;
    let mut draws = 0;
    while sampling.cases + sampling.skipped.count < plan.samples
        && draws < plan.samples.saturating_mul(DRAWS_PER_SAMPLE)
    {
        let left = budget.left();
        if left < plan.work / SAMPLE_SHARE / 4 && !is_required {
            break;
        }
        let allowed = if is_required {
            UNLIMITED
        } else {
            left.min(plan.work / SAMPLE_SHARE)
        };
        // The scale climbs first, so that the ceiling is found with few costly samples.
        let climbing = (climb * u64::from(TOP_SCALE) * 2 / plan.samples.min(MOST_CLIMBING_DRAWS))
            .min(u64::from(TOP_SCALE) + 1) as u32;
        let scale = match sampler.dice.up_to(u64::from(ceiling) * 3 / 2) as u32 {
            _ if is_required => TOP_SCALE,
            _ if climbing <= ceiling => climbing,
            drawn => drawn.min(ceiling),
        };
        (climb, draws) = (climb + 1, draws + 1);
        let started = machine.store.meter.work();
        match budget.charge(machine, allowed, |machine| sampler.run_one(scale, machine)) {
            Ok((is_counted, None)) => sampling.cases += u64::from(is_counted),
            Ok((_, Some(values))) => {
                return (
                    Sampling {
                        cases: sampling.cases + 1,
                        ..sampling
                    },
                    Some(Ending::Fails(values)),
                );
            }
            Err(trouble)
                if trouble.is_fault
                    || is_required
                    || trouble.limit.is_some_and(Limit::ends_the_run) =>
            {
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
    let given = cases
        .statement
        .variables
        .iter()
        .find_map(|variable| variable.random.as_ref());
    let unmet = given.filter(|_| {
        !sampler.has_met_scope && sampling.skipped.count == 0 && draws >= DRAWS_THAT_SHOW_NO_CASE
    });
    (
        sampling,
        unmet.map(|(_, span)| Ending::Trouble(Trouble::new(shares_no_case("random", span)))),
    )
}

impl Sampler<'_> {
    /// Whether the case counts, and its values if it fails.
    fn run_one(
        &mut self,
        scale: u32,
        machine: &mut Machine,
    ) -> Result<(bool, Option<Values>), Trouble> {
        let mark = machine.store.scratch_mark();
        let result = self.draw(scale, machine).and_then(|judgement| {
            let values = matches!(judgement, Judgement::Fails(_))
                .then(|| self.cases.keep(machine))
                .transpose()?;
            Ok((judgement != Judgement::NotCounted, values))
        });
        let result = result.map_err(|stop| self.cases.trouble(*stop, self.bound, machine));
        machine.store.free_scratch(mark);
        result
    }

    /// Cases whose numbers are the lemma's constants and their neighbours: each alone, and then mixed.
    /// One that is out of reach says nothing of the scale that suits the rest, and is passed over.
    fn try_landmarks(
        &mut self,
        plan: &SamplePlan,
        sampling: &mut Sampling,
        budget: &mut Budget,
        machine: &mut Machine,
    ) -> Option<Ending> {
        let constants = machine
            .constants_in(self.cases.statement.exprs())
            .into_iter()
            .rev();
        let large = constants.filter(|constant| constant.unsigned_abs() >= LEAST_LANDMARK);
        let landmarks: Vec<i64> = large
            .flat_map(|constant| [0, 1, -1].map(|offset| constant.saturating_add(offset)))
            .collect();
        let mixed = [&landmarks[..], &[0, 1]].concat();
        let draws = landmarks.iter().map(|&alone| vec![alone]).chain(
            landmarks
                .iter()
                .flat_map(|_| [mixed.clone(), mixed.clone()]),
        );
        let reserved = plan.work - plan.work / LANDMARK_FRACTION;
        let mut ending = None;
        for choices in draws.take((plan.samples / LANDMARK_FRACTION) as usize) {
            let allowed = budget.left().saturating_sub(reserved) / LANDMARK_FRACTION;
            self.dice.landmarks = choices;
            match budget.charge(machine, allowed, |machine| self.run_one(1, machine)) {
                Ok((is_counted, failure)) => {
                    sampling.cases += u64::from(is_counted);
                    ending = failure.map(Ending::Fails);
                }
                Err(trouble)
                    if trouble.is_fault || trouble.limit.is_some_and(Limit::ends_the_run) =>
                {
                    ending = Some(Ending::Trouble(trouble))
                }
                Err(_) => {}
            }
            if ending.is_some() {
                break;
            }
        }
        self.dice.landmarks.clear();
        ending
    }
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
            let is_chosen = own
                .as_ref()
                .is_some_and(|own| own.extent() != Extent::Infinite);
            match domain.sample(
                &mut machine.store,
                &mut self.dice,
                if is_chosen { TOP_SCALE } else { scale },
            )? {
                Some(value) if own.is_none() || scope.contains(&mut machine.store, value)? => {
                    machine.set(slot, value)
                }
                _ => return Ok(Judgement::NotCounted),
            }
        }
        (self.bound, self.has_met_scope) = (self.cases.count(), true);
        if !self.drawn.insert(self.cases.persist(machine)?) {
            return Ok(Judgement::NotCounted);
        }
        self.cases.conditions.judge(self.cases.count(), machine)
    }
}

/// Replaces one variable at a time by a simpler value that still fails, until none does or `work` is spent.
pub fn shrink(cases: &Cases<'_>, mut values: Values, work: u64, machine: &mut Machine) -> Values {
    const STEP_FRACTION: u64 = 4;
    let mut budget = Budget::new(work);
    let step_work = work / STEP_FRACTION;
    let (mut slot, mut unchanged) = (0, 0);
    while unchanged < cases.count() && budget.left() > 0 {
        let simpler = machine.with_scratch(|machine| {
            for (slot, &value) in values.iter().enumerate() {
                machine.set(slot, value);
            }
            let shrinks = |machine: &mut Machine| {
                cases.sources[slot]
                    .scope
                    .domain(machine)?
                    .shrinks(&mut machine.store, values[slot])
            };
            for candidate in budget.charge(machine, step_work, shrinks)? {
                let mut changed = values.clone();
                changed[slot] = candidate;
                let judgement = budget.charge(machine, step_work.min(budget.left()), |machine| {
                    cases.run(&changed, true, machine)
                });
                if let Ok(Some(Judgement::Fails(_))) = judgement {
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
