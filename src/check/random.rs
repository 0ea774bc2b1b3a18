//! The random phase: samples over every scale that the effort allows, and shrinking.

#![deny(clippy::cast_possible_truncation, clippy::wildcard_enum_match_arm)]

use rustc_hash::FxHashSet;

use super::cases::{Cases, DomainSource, Ending, Values, shares_no_case};
use super::report::{Sampling, Trouble};
use crate::base::width::{narrow, saturated};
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
    plan: &'a SamplePlan,
    budget: Budget,
    dice: Dice,
    /// For a lone variable over a range: the numbers that the search did not reach.
    unsearched: Option<Domain>,
    bound: usize,
    has_met_scope: bool,
    /// A case that is drawn again does not count again.
    drawn: FxHashSet<Values>,
    tally: Sampling,
}

/// Whether the file chose a finite `random` domain for every variable. Its samples are then owed whatever they cost.
fn are_samples_owed(cases: &Cases<'_>) -> bool {
    cases.sources.iter().all(|sources| match &sources.random {
        Some(DomainSource::Fixed(domain)) => domain.extent() != Extent::Infinite,
        other => other.is_some(),
    })
}

fn unsearched_numbers(cases: &Cases<'_>, searched_level: Option<u64>) -> Option<Domain> {
    let [only] = &cases.sources[..] else {
        return None;
    };
    let DomainSource::Fixed(Domain::Numbers(numbers)) = &only.scope else {
        return None;
    };
    let low = numbers.nth(searched_level? + 1)?;
    Some(Domain::Numbers(Numbers { low, ..*numbers }))
}

fn ends_the_sampling(trouble: &Trouble) -> bool {
    trouble.is_fault || trouble.limit.is_some_and(Limit::ends_the_run)
}

pub fn sample(
    cases: &Cases<'_>,
    plan: &SamplePlan,
    machine: &mut Machine,
) -> (Sampling, Option<Ending>) {
    let mut sampler = Sampler {
        cases,
        plan,
        budget: Budget::new(plan.work),
        dice: Dice::new(plan.seed),
        unsearched: unsearched_numbers(cases, plan.searched_level),
        bound: 0,
        has_met_scope: false,
        drawn: FxHashSet::default(),
        tally: Sampling {
            has_run: true,
            seed: plan.seed,
            ..Sampling::default()
        },
    };
    let is_owed = are_samples_owed(cases);
    let at_landmark = if is_owed {
        None
    } else {
        sampler.try_landmarks(machine)
    };
    let ending = at_landmark.or_else(|| sampler.try_scales(is_owed, machine));
    (sampler.tally, ending)
}

impl Sampler<'_> {
    /// The scale climbs first, so that the ceiling is found with few costly samples. Then a third of the draws are at
    /// the ceiling.
    fn scale_of_draw(&mut self, draw: u64, ceiling: u32) -> u32 {
        let ceiling = u64::from(ceiling);
        let random = self.dice.up_to(ceiling * 3 / 2).min(ceiling);
        let climbing = draw * u64::from(TOP_SCALE) * 2 / self.plan.samples.min(MOST_CLIMBING_DRAWS);
        narrow(if climbing <= ceiling {
            climbing
        } else {
            random
        })
    }

    fn try_scales(&mut self, is_owed: bool, machine: &mut Machine) -> Option<Ending> {
        let most_draws = self.plan.samples.saturating_mul(DRAWS_PER_SAMPLE);
        let work_of_a_sample = self.plan.work / SAMPLE_SHARE;
        let mut ceiling = TOP_SCALE;
        let mut draws = 0;
        while self.tally.cases + self.tally.skipped.count < self.plan.samples && draws < most_draws
        {
            let mut scale = self.scale_of_draw(draws, ceiling);
            let mut allowed = self.budget.left().min(work_of_a_sample);
            if is_owed {
                (scale, allowed) = (TOP_SCALE, UNLIMITED);
            } else if allowed < work_of_a_sample / 4 {
                break;
            }
            draws += 1;
            let started = machine.store.meter.work();
            match self.run_within(allowed, scale, machine) {
                Ok(None) => {}
                Ok(Some(values)) => return Some(Ending::Fails(values)),
                Err(trouble) if is_owed || ends_the_sampling(&trouble) => {
                    return Some(Ending::Trouble(trouble));
                }
                Err(trouble) => {
                    self.tally.skipped.add(trouble);
                    ceiling = ceiling.min(scale).saturating_sub(1);
                    let has_only_skipped =
                        self.tally.cases == 0 && self.tally.skipped.count >= HOPELESS_SKIPS;
                    if scale == 0 && has_only_skipped {
                        break;
                    }
                }
            }
            if machine.store.meter.work() - started > work_of_a_sample / 2 {
                ceiling = ceiling.min(scale);
            }
        }
        self.complaint_if_no_case(draws)
    }

    /// A `random` domain that never met `for` is a mistake in the file.
    fn complaint_if_no_case(&self, draws: u64) -> Option<Ending> {
        if self.has_met_scope || self.tally.skipped.count > 0 || draws < DRAWS_THAT_SHOW_NO_CASE {
            return None;
        }
        let mut variables = self.cases.statement.variables.iter();
        let (_, span) = variables.find_map(|variable| variable.random.as_ref())?;
        Some(Ending::Trouble(Trouble::new(shares_no_case(
            "random", span,
        ))))
    }

    /// Draws a case, runs it and counts it. Returns its values if it fails.
    fn run_within(
        &mut self,
        work: u64,
        scale: u32,
        machine: &mut Machine,
    ) -> Result<Option<Values>, Trouble> {
        let mut budget = Budget::new(self.budget.left());
        let mark = machine.store.scratch_mark();
        let result = budget.charge(machine, work, |machine| {
            let judgement = self.draw(scale, machine)?;
            let failure = match judgement {
                Judgement::Fails(_) => Some(self.cases.keep(machine)?),
                Judgement::Holds | Judgement::NotCounted => None,
            };
            self.tally.cases += u64::from(judgement != Judgement::NotCounted);
            Fallible::Ok(failure)
        });
        self.budget = budget;
        let result = result.map_err(|stop| self.cases.trouble(*stop, self.bound, machine));
        machine.store.free_scratch(mark);
        result
    }

    /// Cases whose numbers are the lemma's constants and their neighbours: each alone, and then mixed.
    /// One that is out of reach says nothing of the scale that suits the rest, and is passed over.
    fn try_landmarks(&mut self, machine: &mut Machine) -> Option<Ending> {
        let mut landmarks = Vec::new();
        for constant in machine
            .constants_in(self.cases.statement.exprs())
            .into_iter()
            .rev()
        {
            if constant.unsigned_abs() >= LEAST_LANDMARK {
                landmarks.extend([0, 1, -1].map(|offset| constant.saturating_add(offset)));
            }
        }
        let alone = landmarks.iter().map(|&landmark| vec![landmark]);
        let mixed = std::iter::repeat_n([&landmarks[..], &[0, 1]].concat(), 2 * landmarks.len());
        let most_draws = saturated(self.plan.samples / LANDMARK_FRACTION);
        let reserved = self.plan.work - self.plan.work / LANDMARK_FRACTION;
        for choices in alone.chain(mixed).take(most_draws) {
            let allowed = self.budget.left().saturating_sub(reserved) / LANDMARK_FRACTION;
            self.dice.landmarks = choices;
            match self.run_within(allowed, 1, machine) {
                Ok(Some(values)) => return Some(Ending::Fails(values)),
                Err(trouble) if ends_the_sampling(&trouble) => {
                    return Some(Ending::Trouble(trouble));
                }
                Ok(None) | Err(_) => {}
            }
        }
        self.dice.landmarks.clear();
        None
    }

    fn draw(&mut self, scale: u32, machine: &mut Machine) -> Fallible<Judgement> {
        for (slot, sources) in self.cases.sources.iter().enumerate() {
            self.bound = slot;
            if !self.cases.conditions.admits(slot, machine)? {
                return Ok(Judgement::NotCounted);
            }
            let scope = sources.scope.domain(machine)?;
            let own = match &sources.random {
                Some(source) => Some(source.domain(machine)?.into_owned().narrowed(&scope)),
                None => None,
            };
            let domain = own.as_ref().or(self.unsearched.as_ref()).unwrap_or(&scope);
            let is_chosen = own.is_some() && domain.extent() != Extent::Infinite;
            let scale = if is_chosen { TOP_SCALE } else { scale };
            let Some(value) = domain.sample(&mut machine.store, &mut self.dice, scale)? else {
                return Ok(Judgement::NotCounted);
            };
            if own.is_some() && !scope.contains(&mut machine.store, value)? {
                return Ok(Judgement::NotCounted);
            }
            machine.set(slot, value);
        }
        self.bound = self.cases.count();
        self.has_met_scope = true;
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
