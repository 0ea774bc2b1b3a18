//! The exhaustive phase: one stream of cases, in order of size.
//!
//! A case's level is the greatest size of its variables. So the cases up to a level fill a box that can be named.

use std::borrow::Cow;

use super::cases::{Cases, Ending, Source, shares_no_case};
use super::{Coverage, Skipped, Trouble};
use crate::base::words::joined;
use crate::base::{Fallible, Limit, Stop, UNLIMITED, fault};
use crate::domain::{Domain, Extent, Walk};
use crate::eval::{Judgement, Machine};
use crate::file::Basis;

const MOST_SKIPPED: u64 = 1_000;
const CASE_WORK: u64 = 60;

pub struct Searched {
    pub coverage: Coverage,
    pub from_definition: Option<Coverage>,
    /// Whether every case of `for` ran.
    pub is_complete: bool,
    /// Whether the cases that ran are the very first of `for`, with none left out.
    pub is_from_the_start: bool,
    /// The last level that ran with nothing skipped.
    pub level: Option<u64>,
    pub ending: Option<Ending>,
}

/// The state at the end of a level.
#[derive(Clone, Copy)]
struct Milestone {
    level: u64,
    counted: u64,
    /// A bit for each variable that has values beyond the level.
    unfinished: u64,
}

struct Search<'a> {
    cases: &'a Cases<'a>,
    /// A bit for each variable that keeps to its `exhaustive` domain.
    listed: u64,
    /// A bit for each that runs through all of it at every level, while the others grow.
    pinned: u64,
    level: u64,
    was_unfinished: u64,
    unfinished: u64,
    counted: u64,
    has_met_scope: bool,
    covers_scope: bool,
    /// Whether the file asked for this level, so that nothing in it may be skipped.
    is_required: bool,
    is_trying_definition: bool,
    case_started: u64,
    costly: u64,
    skipped: Skipped,
    ending: Option<Ending>,
}

/// `definition_work` goes first, to the smallest cases without shortcuts. With `uses_ranges`, `exhaustive` is obeyed.
pub fn search(
    cases: &Cases<'_>,
    uses_ranges: bool,
    definition_work: u64,
    work: u64,
    machine: &mut Machine,
) -> Searched {
    let bits = |slots: &mut dyn Iterator<Item = usize>| slots.fold(0, |bits, slot| bits | 1_u64 << slot);
    let listed = bits(&mut (0..cases.count()).filter(|&slot| uses_ranges && cases.sources[slot].exhaustive.is_some()));
    let is_all_listed = listed == bits(&mut (0..cases.count()));
    let mut search = Search {
        cases,
        listed,
        pinned: if is_all_listed { 0 } else { listed },
        level: 0,
        was_unfinished: 0,
        unfinished: 0,
        counted: 0,
        has_met_scope: false,
        covers_scope: true,
        is_required: false,
        is_trying_definition: definition_work > 0,
        case_started: 0,
        costly: work / 10,
        skipped: Skipped::default(),
        ending: None,
    };
    let (mut clean, mut from_definition): (Option<Milestone>, Option<Coverage>) = (None, None);
    let last_work = machine.store.meter.work() + work;
    if search.is_trying_definition {
        machine.set_basis(Basis::Definition);
        machine.store.meter.allow(definition_work);
    }
    let is_finished = loop {
        search.is_required = is_all_listed || (listed != 0 && search.level == 0);
        if !search.is_trying_definition {
            let meter = &mut machine.store.meter;
            meter.allow(if search.is_required { UNLIMITED } else { last_work.saturating_sub(meter.work()) });
        }
        let counted = search.counted;
        search.unfinished = 0;
        if !search.descend(0, search.level == 0, machine) {
            if !search.is_trying_definition || search.ending.is_some() {
                break false;
            }
            from_definition = Some(search.coverage(clean, machine));
            (search.is_trying_definition, search.counted) = (false, counted);
            machine.set_basis(Basis::Theorems);
            continue;
        }
        if search.skipped.count == 0 {
            clean = Some(Milestone { level: search.level, counted: search.counted, unfinished: search.unfinished });
        }
        if search.unfinished == 0 {
            break true;
        }
        (search.level, search.was_unfinished) = (search.level + 1, search.unfinished);
    };
    search.finish(is_finished, clean, from_definition, machine)
}

impl Search<'_> {
    fn finish(
        mut self,
        is_finished: bool,
        mut clean: Option<Milestone>,
        from_definition: Option<Coverage>,
        machine: &mut Machine,
    ) -> Searched {
        let only_numbers =
            |source: &Source| if let Source::Fixed(Domain::Numbers(numbers)) = source { Some(*numbers) } else { None };
        let mut is_from_the_start = self.listed == 0;
        if let [sources] = &self.cases.sources[..]
            && let Some(scope) = only_numbers(&sources.scope)
        {
            let narrower = sources.exhaustive.as_ref().filter(|_| self.listed != 0);
            is_from_the_start |=
                narrower.and_then(only_numbers).is_some_and(|own| own.low <= scope.low && own.step == 1);
            // Each level is one case, so a counterexample completes its level.
            if matches!(self.ending, Some(Ending::Fails(_)))
                && self.skipped.count == 0
                && (narrower.is_none() || is_from_the_start)
            {
                clean = Some(Milestone { level: self.level, counted: self.counted, unfinished: 1 });
            }
        }
        if let Some((_, span)) = self.cases.statement.variables.iter().find_map(|variable| variable.exhaustive.as_ref())
            && self.listed != 0
            && !self.has_met_scope
        {
            self.ending.get_or_insert(Ending::Trouble(Trouble::new(shares_no_case("exhaustive", span))));
        }
        Searched {
            coverage: self.coverage(clean, machine),
            from_definition,
            is_complete: is_finished && self.covers_scope && self.skipped.count == 0,
            is_from_the_start: is_from_the_start && self.skipped.count == 0,
            level: clean.map(|milestone| milestone.level),
            ending: self.ending,
        }
    }

    fn coverage(&self, clean: Option<Milestone>, machine: &Machine) -> Coverage {
        let describe = |slot: usize, Milestone { level, unfinished, .. }: Milestone| {
            let (variable, sources) = (&self.cases.statement.variables[slot], &self.cases.sources[slot]);
            let narrower =
                sources.exhaustive.as_ref().zip(variable.exhaustive.as_ref()).filter(|_| self.listed >> slot & 1 == 1);
            let (source, span) =
                narrower.map_or((&sources.scope, &variable.span), |(source, (_, span))| (source, span));
            let level = if self.pinned >> slot & 1 == 1 { u64::MAX } else { level };
            let domain = match (source, &sources.scope) {
                (Source::Fixed(own), Source::Fixed(scope)) => {
                    own.clone().narrowed(scope).describe(level, &machine.store)
                }
                (Source::Fixed(own), _) if unfinished >> slot & 1 == 0 => own.describe(u64::MAX, &machine.store),
                _ if unfinished >> slot & 1 == 0 => span.text(),
                _ => format!("{} (up to size {level})", span.text()),
            };
            format!("{} in {domain}", variable.name)
        };
        let cases = if self.cases.count() == 0 { self.counted } else { clean.map_or(0, |milestone| milestone.counted) };
        let range = clean.map(|milestone| joined((0..self.cases.count()).map(|slot| describe(slot, milestone)), ", "));
        Coverage {
            cases,
            range: range.unwrap_or_default(),
            beyond: self.counted - cases,
            skipped: self.skipped.clone(),
        }
    }

    /// Runs this level's cases that extend the first `slot` variables. False if the search must stop.
    fn descend(&mut self, slot: usize, has_level: bool, machine: &mut Machine) -> bool {
        let mark = machine.store.scratch_mark();
        let result = if slot == self.cases.count() { self.judge(machine) } else { self.bind(slot, has_level, machine) };
        machine.store.free_scratch(mark);
        result.unwrap_or_else(|stop| self.survive(*stop, slot, machine))
    }

    fn judge(&mut self, machine: &mut Machine) -> Fallible<bool> {
        self.has_met_scope = true;
        self.case_started = machine.store.meter.work();
        machine.store.meter.spend(CASE_WORK)?;
        let judgement = self.cases.conditions.judge(self.cases.count(), machine)?;
        self.counted += u64::from(judgement != Judgement::NotCounted);
        if let Judgement::Fails(_) = judgement {
            self.ending = Some(Ending::Fails(self.cases.keep(machine)?));
        }
        Ok(self.ending.is_none())
    }

    fn bind(&mut self, slot: usize, has_level: bool, machine: &mut Machine) -> Fallible<bool> {
        self.case_started = machine.store.meter.work();
        machine.store.meter.spend(20)?;
        if !self.cases.conditions.admits(slot, machine)? {
            return Ok(true);
        }
        let sources = &self.cases.sources[slot];
        let scope = sources.scope.domain(machine)?;
        let narrower = sources.exhaustive.as_ref().filter(|_| self.listed >> slot & 1 == 1);
        let domain = match narrower.zip(self.cases.statement.variables[slot].exhaustive.as_ref()) {
            Some((source, (_, span))) => {
                let own = source.domain(machine)?;
                if own.extent() == Extent::Infinite {
                    return fault("an `exhaustive` domain must be finite", "bound it, or leave the variable out")
                        .map_err(|stop| stop.at(span));
                }
                let is_settled =
                    self.level > 0 && matches!((source, &sources.scope), (Source::Fixed(_), Source::Fixed(_)));
                self.covers_scope = self.covers_scope && (is_settled || scope.is_within(&own, &mut machine.store)?);
                Cow::Owned(own.into_owned().narrowed(&scope))
            }
            None => Cow::Borrowed(&*scope),
        };
        let (level, is_pinned) = (self.level, self.pinned >> slot & 1 == 1);
        self.unfinished |= u64::from(!is_pinned && domain.extent() > Extent::UpTo(level)) << slot;
        let may_leave_scope = narrower.is_some() && !sources.is_exhaustive_inside;
        let visit = |search: &mut Self, has_level: bool, machine: &mut Machine, value: i64| {
            machine.set(slot, value);
            Ok((may_leave_scope && !scope.contains(&mut machine.store, value)?)
                || search.descend(slot + 1, has_level, machine))
        };
        let walk = Walk::freeing();
        // Smaller values are new only if this case gets its level from another variable.
        let takes_smaller = has_level || self.was_unfinished >> slot >> 1 != 0;
        if is_pinned {
            return Ok(!takes_smaller
                || walk.all(&domain, machine, &mut |machine, value| visit(self, has_level, machine, value))?);
        }
        if takes_smaller
            && level > 0
            && !walk.up_to(&domain, level - 1, machine, &mut |machine, value| visit(self, has_level, machine, value))?
        {
            return Ok(false);
        }
        walk.of_size(&domain, level, machine, &mut |machine, value| visit(self, true, machine, value))
    }

    /// Records why a case has no result, and says whether the search goes on.
    #[cold]
    fn survive(&mut self, stop: Stop, bound: usize, machine: &mut Machine) -> bool {
        let (limit, is_fault) = (stop.limit(), matches!(stop, Stop::Fault(_)));
        let is_final = is_fault || limit.is_some_and(Limit::ends_the_run);
        if self.is_trying_definition && limit.is_some() && !is_final {
            return false;
        }
        if limit == Some(Limit::Effort) && machine.store.meter.work() - self.case_started < self.costly {
            return false;
        }
        let trouble = self.cases.trouble(stop, bound, machine);
        if is_final || self.is_required {
            self.ending = Some(Ending::Trouble(trouble));
            return false;
        }
        self.skipped.add(trouble);
        // After one of these, every later case is likely to cost as much, and to end the same way.
        let is_dear = matches!(limit, Some(Limit::Effort | Limit::Memory | Limit::CallDepth | Limit::PlayDepth));
        self.skipped.count < MOST_SKIPPED && !is_dear
    }
}
