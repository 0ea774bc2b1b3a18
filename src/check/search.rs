//! The exhaustive phase: one stream of cases, in order of size.
//!
//! A case's level is the greatest size of its variables. So the cases up to a level fill a box that can be named.
//!
//! It keeps the tally from which the kernel tells whether `for` is exhausted.

use std::borrow::Cow;

use super::cases::{Cases, DomainSource, Ending, shares_no_case};
use super::report::{Coverage, Skipped, Trouble};
use crate::base::words::joined;
use crate::base::{Budget, Fallible, Limit, Span, Stop, UNLIMITED, cost, fault};
use crate::domain::{Domain, Extent, Numbers, Walk};
use crate::eval::{Judgement, Machine};
use crate::file::Basis;
use crate::prove::Tally;
use crate::value::Word;

const MOST_SKIPPED: u64 = 1_000;
/// A case that takes this fraction of the work is reported as too costly, and not just as the last.
const COSTLY_FRACTION: u64 = 10;

pub struct SearchPlan {
    pub obeys_exhaustive: bool,
    pub work: u64,
    /// The part of the work that goes first, to the smallest cases without shortcuts.
    pub definition_work: u64,
    /// Where an earlier search of all of `for` had got to, with nothing skipped.
    pub after: Option<Milestone>,
}

impl SearchPlan {
    /// From the first case of `for`, whatever `exhaustive` says.
    pub fn of_all_cases(work: u64) -> SearchPlan {
        SearchPlan {
            obeys_exhaustive: false,
            work,
            definition_work: 0,
            after: None,
        }
    }
}

pub struct Searched {
    pub coverage: Coverage,
    pub from_definition: Option<Coverage>,
    /// The cases that ran, whether they met the premises or not.
    pub visited: u64,
    pub tally: Tally,
    /// Whether the cases that ran are the very first of `for`, with none left out.
    pub is_from_the_start: bool,
    /// The last level that ran with nothing skipped.
    pub last_clean: Option<Milestone>,
    pub ending: Option<Ending>,
}

/// A set of the lemma's variables, by slot.
#[derive(Clone, Copy, Default, PartialEq)]
struct Variables(u64);

impl Variables {
    const NONE: Variables = Variables(0);

    fn of(slots: impl Iterator<Item = usize>) -> Variables {
        Variables(slots.fold(0, |bits, slot| bits | 1 << slot))
    }

    fn insert(&mut self, slot: usize) {
        self.0 |= 1 << slot;
    }

    fn has(self, slot: usize) -> bool {
        self.0 >> slot & 1 == 1
    }

    fn has_any_after(self, slot: usize) -> bool {
        self.0 >> slot > 1
    }
}

/// The state at the end of a level.
#[derive(Clone, Copy)]
pub struct Milestone {
    pub level: u64,
    counted: u64,
    visited: u64,
    unfinished: Variables,
}

/// What pays for a level.
#[derive(Clone, Copy, PartialEq)]
enum Funding {
    /// The share for values from the definition. When that ends, the level runs again with shortcuts.
    Definition,
    Effort,
    /// The file asked for the level, so it runs whatever it costs, and nothing in it may be skipped.
    Required,
}

struct Search<'a> {
    cases: &'a Cases<'a>,
    /// The variables that keep to their `exhaustive` domains.
    narrowed: Variables,
    /// Those of them that run through the whole domain at every level, while the others grow.
    pinned: Variables,
    level: u64,
    funding: Funding,
    /// The variables that have values beyond the level before this one, and beyond this one.
    was_unfinished: Variables,
    unfinished: Variables,
    counted: u64,
    visited: u64,
    has_met_scope: bool,
    has_left_out_scope: bool,
    has_run_last_level: bool,
    last_clean: Option<Milestone>,
    from_definition: Option<Coverage>,
    case_started: u64,
    costly: u64,
    skipped: Skipped,
    ending: Option<Ending>,
}

fn as_range(source: &DomainSource) -> Option<&Numbers> {
    match source {
        DomainSource::Fixed(Domain::Numbers(numbers)) => Some(numbers),
        _ => None,
    }
}

pub fn search(cases: &Cases<'_>, plan: &SearchPlan, machine: &mut Machine) -> Searched {
    let is_narrowed =
        |&slot: &usize| plan.obeys_exhaustive && cases.sources[slot].exhaustive.is_some();
    let narrowed = Variables::of((0..cases.count()).filter(is_narrowed));
    let is_all_narrowed = narrowed == Variables::of(0..cases.count());
    let mut search = Search {
        cases,
        narrowed,
        pinned: if is_all_narrowed {
            Variables::NONE
        } else {
            narrowed
        },
        level: 0,
        funding: Funding::Effort,
        was_unfinished: Variables::NONE,
        unfinished: Variables::NONE,
        counted: 0,
        visited: 0,
        has_met_scope: false,
        has_left_out_scope: false,
        has_run_last_level: false,
        last_clean: None,
        from_definition: None,
        case_started: 0,
        costly: plan.work / COSTLY_FRACTION,
        skipped: Skipped::default(),
        ending: None,
    };
    if let Some(milestone) = plan.after {
        search.level = milestone.level + 1;
        search.counted = milestone.counted;
        search.visited = milestone.visited;
        search.was_unfinished = milestone.unfinished;
        search.last_clean = Some(milestone);
    }
    let mut budget = Budget::new(plan.work);
    if plan.definition_work > 0 {
        search.run_from_definition(&mut budget, plan.definition_work, machine);
    }
    while !search.has_run_last_level && search.ending.is_none() {
        let goes_on = if is_all_narrowed {
            search.run_level(Funding::Required, machine)
        } else if search.owes_pinned_ranges() {
            search.run_level_with_ranges_owed(&mut budget, machine)
        } else {
            search.run_level_on_budget(&mut budget, machine)
        };
        if !goes_on {
            break;
        }
    }
    search.finish(machine)
}

impl Search<'_> {
    fn tally(&self) -> Tally {
        Tally {
            held: self.counted,
            others: self.skipped.count + u64::from(self.ending.is_some()),
            has_run_last_level: self.has_run_last_level,
            has_left_out_cases: self.has_left_out_scope,
        }
    }

    /// Runs the next level. False if the search stopped inside it.
    fn run_level(&mut self, funding: Funding, machine: &mut Machine) -> bool {
        (self.funding, self.unfinished) = (funding, Variables::NONE);
        if !self.descend(0, self.level == 0, machine) {
            return false;
        }
        if self.skipped.count == 0 {
            self.last_clean = Some(Milestone {
                level: self.level,
                counted: self.counted,
                visited: self.visited,
                unfinished: self.unfinished,
            });
        }
        self.has_run_last_level = self.unfinished == Variables::NONE;
        self.was_unfinished = self.unfinished;
        self.level += 1;
        true
    }

    fn run_level_on_budget(&mut self, budget: &mut Budget, machine: &mut Machine) -> bool {
        budget.charge(machine, budget.left(), |machine| {
            self.run_level(Funding::Effort, machine)
        })
    }

    fn run_from_definition(&mut self, budget: &mut Budget, work: u64, machine: &mut Machine) {
        machine.set_basis(Basis::Definition);
        budget.charge(machine, work, |machine| {
            while !self.has_run_last_level {
                let before = (self.counted, self.visited, self.skipped.clone());
                if self.run_level(Funding::Definition, machine) {
                    continue;
                }
                if self.ending.is_none() {
                    self.from_definition = Some(self.coverage(machine));
                    (self.counted, self.visited, self.skipped) = before;
                }
                break;
            }
        });
        machine.set_basis(Basis::Theorems);
    }

    /// The `exhaustive` ranges must run through once, for the first values of the other variables that give a case.
    fn owes_pinned_ranges(&self) -> bool {
        self.pinned != Variables::NONE && self.counted == 0
    }

    /// Levels with no case may go on for ever, so after the first they are bounded by the effort.
    fn run_level_with_ranges_owed(&mut self, budget: &mut Budget, machine: &mut Machine) -> bool {
        if self.level > 0 {
            if self.run_level_on_budget(budget, machine) {
                return true;
            }
            if self.ending.is_some() || !self.has_met_scope {
                return false;
            }
            if self.counted + self.skipped.count == 0 {
                self.ending = Some(Ending::Trouble(Trouble::of(
                    Stop::Limit(Limit::Effort),
                    Vec::new(),
                )));
                return false;
            }
            (self.counted, self.skipped) = (0, Skipped::default());
        }
        let mut after = Budget::new(budget.left());
        let goes_on = after.charge(machine, UNLIMITED, |machine| {
            self.run_level(Funding::Required, machine)
        });
        if self.counted > 0 {
            *budget = after;
        }
        goes_on
    }

    /// The `exhaustive` domain that a variable keeps to, and where it is written.
    fn narrower(&self, slot: usize) -> Option<(&DomainSource, &Span)> {
        if !self.narrowed.has(slot) {
            return None;
        }
        let source = self.cases.sources[slot].exhaustive.as_ref()?;
        let (_, span) = self.cases.statement.variables[slot].exhaustive.as_ref()?;
        Some((source, span))
    }

    /// The domain of the lemma's variable, if it has just one, and that runs over a range.
    fn only_range(&self) -> Option<&Numbers> {
        let [only] = &self.cases.sources[..] else {
            return None;
        };
        as_range(&only.scope)
    }

    fn is_from_the_start(&self) -> bool {
        if self.skipped.count > 0 {
            return false;
        } else if self.narrowed == Variables::NONE {
            return true;
        }
        let searched = self.narrower(0).and_then(|(source, _)| as_range(source));
        match (self.only_range(), searched) {
            (Some(scope), Some(searched)) => searched.step == 1 && searched.low <= scope.low,
            _ => false,
        }
    }

    fn finish(mut self, machine: &Machine) -> Searched {
        let is_from_the_start = self.is_from_the_start();
        // With one number, each level is one case, so a counterexample completes its level.
        let has_failed = matches!(self.ending, Some(Ending::Fails(_)));
        if has_failed && is_from_the_start && self.only_range().is_some() {
            self.last_clean = Some(Milestone {
                level: self.level,
                counted: self.counted,
                visited: self.visited,
                unfinished: Variables::of(0..1),
            });
        }
        let first_narrower = (0..self.cases.count()).find_map(|slot| self.narrower(slot));
        if let Some((_, span)) = first_narrower
            && !self.has_met_scope
            && self.ending.is_none()
        {
            let trouble = Trouble::new(shares_no_case("exhaustive", span));
            self.ending = Some(Ending::Trouble(trouble));
        }
        Searched {
            coverage: self.coverage(machine),
            visited: self.visited,
            tally: self.tally(),
            is_from_the_start,
            last_clean: self.last_clean,
            from_definition: self.from_definition,
            ending: self.ending,
        }
    }

    /// The values that a variable has taken by a milestone.
    fn describe(&self, slot: usize, milestone: Milestone, machine: &Machine) -> String {
        let variable = &self.cases.statement.variables[slot];
        let scope = &self.cases.sources[slot].scope;
        let (source, span) = self.narrower(slot).unwrap_or((scope, &variable.span));
        let level = if self.pinned.has(slot) {
            u64::MAX
        } else {
            milestone.level
        };
        let domain = match (source, scope) {
            (DomainSource::Fixed(own), DomainSource::Fixed(scope)) => {
                own.clone().narrowed(scope).describe(level, &machine.store)
            }
            _ if milestone.unfinished.has(slot) => format!("{} (up to size {level})", span.text()),
            (DomainSource::Fixed(own), _) => own.describe(u64::MAX, &machine.store),
            _ => span.text(),
        };
        format!("{} in {domain}", variable.name)
    }

    fn coverage(&self, machine: &Machine) -> Coverage {
        let slots = 0..self.cases.count();
        let (cases, range) = match self.last_clean {
            _ if slots.is_empty() => (self.counted, String::new()),
            Some(milestone) => (
                milestone.counted,
                joined(
                    slots.map(|slot| self.describe(slot, milestone, machine)),
                    ", ",
                ),
            ),
            None => (0, String::new()),
        };
        Coverage {
            cases,
            range,
            beyond: self.counted - cases,
            skipped: self.skipped.clone(),
        }
    }

    /// Runs this level's cases that extend the first `slot` variables. False if the search must stop.
    fn descend(&mut self, slot: usize, has_level: bool, machine: &mut Machine) -> bool {
        let mark = machine.store.scratch_mark();
        self.case_started = machine.store.meter.work();
        let result = if slot == self.cases.count() {
            self.judge(machine)
        } else {
            self.bind(slot, has_level, machine)
        };
        machine.store.free_scratch(mark);
        result.unwrap_or_else(|stop| self.survive(*stop, slot, machine))
    }

    fn judge(&mut self, machine: &mut Machine) -> Fallible<bool> {
        self.has_met_scope = true;
        machine.store.meter.spend(cost::CASE)?;
        let judgement = self.cases.conditions.judge(self.cases.count(), machine)?;
        self.visited += 1;
        self.counted += u64::from(judgement != Judgement::NotCounted);
        if let Judgement::Fails(_) = judgement {
            self.ending = Some(Ending::Fails(self.cases.keep(machine)?));
        }
        Ok(self.ending.is_none())
    }

    /// The domain that a variable runs over: its own, or its `exhaustive` one.
    fn searched_domain<'d>(
        &mut self,
        slot: usize,
        scope: &'d Domain,
        machine: &mut Machine,
    ) -> Fallible<Cow<'d, Domain>> {
        let Some((source, span)) = self.narrower(slot) else {
            return Ok(Cow::Borrowed(scope));
        };
        let own = source.domain(machine)?.into_owned();
        if own.extent() == Extent::Infinite {
            return fault(
                "an `exhaustive` domain must be finite",
                "bound it, or leave the variable out",
            )
            .map_err(|stop| stop.at(span));
        }
        if !self.has_left_out_scope {
            self.has_left_out_scope = !match self.cases.sources[slot].is_scope_inside {
                Some(is_inside) => is_inside,
                None => scope.is_within(&own, &mut machine.store)?,
            };
        }
        Ok(Cow::Owned(own.narrowed(scope)))
    }

    /// `has_level` says whether an earlier variable has the size of this level already.
    fn bind(&mut self, slot: usize, has_level: bool, machine: &mut Machine) -> Fallible<bool> {
        machine.store.meter.spend(cost::BIND)?;
        if !self.cases.conditions.admits(slot, machine)? {
            return Ok(true);
        }
        let sources = &self.cases.sources[slot];
        let scope = sources.scope.domain(machine)?;
        let domain = self.searched_domain(slot, &scope, machine)?;
        let level = self.level;
        let is_pinned = self.pinned.has(slot);
        if !is_pinned && domain.extent() > Extent::UpTo(level) {
            self.unfinished.insert(slot);
        }
        let may_leave_scope = self.narrowed.has(slot) && !sources.is_exhaustive_inside;
        // Smaller values are new only if this case gets its level from another variable.
        let takes_smaller = has_level || self.was_unfinished.has_any_after(slot);
        let mut visit = |has_level: bool, machine: &mut Machine, value: Word| {
            machine.set(slot, value);
            if may_leave_scope && !scope.contains(&mut machine.store, value)? {
                return Ok(true);
            }
            Ok(self.descend(slot + 1, has_level, machine))
        };
        let walk = Walk::freeing();
        if is_pinned {
            return Ok(!takes_smaller
                || walk.all(&domain, machine, &mut |machine, value| {
                    visit(has_level, machine, value)
                })?);
        }
        if takes_smaller && level > 0 {
            let goes_on = walk.up_to(&domain, level - 1, machine, &mut |machine, value| {
                visit(has_level, machine, value)
            })?;
            if !goes_on {
                return Ok(false);
            }
        }
        walk.of_size(&domain, level, machine, &mut |machine, value| {
            visit(true, machine, value)
        })
    }

    /// Records why a case has no result, and says whether the search goes on.
    #[cold]
    fn survive(&mut self, stop: Stop, bound: usize, machine: &mut Machine) -> bool {
        let limit = stop.limit();
        let is_final = matches!(stop, Stop::Fault(_)) || limit.is_some_and(Limit::ends_the_run);
        // In a level that is owed, nothing may be skipped: it will run again, as required.
        if !is_final
            && self.funding == Funding::Definition
            && (limit.is_some() || self.narrowed != Variables::NONE)
        {
            return false;
        }
        let was_costly = machine.store.meter.work() - self.case_started >= self.costly;
        if limit == Some(Limit::Effort) && !was_costly {
            return false;
        }
        let trouble = self.cases.trouble(stop, bound, machine);
        if is_final || self.funding == Funding::Required {
            self.ending = Some(Ending::Trouble(trouble));
            return false;
        }
        self.skipped.add(trouble);
        let is_owed =
            self.pinned != Variables::NONE && self.last_clean.is_none_or(|last| last.counted == 0);
        // After one of these, every later case is likely to cost as much, and to end the same way.
        let is_dear = matches!(
            limit,
            Some(Limit::Effort | Limit::Memory | Limit::CallDepth | Limit::PlayDepth)
        );
        self.skipped.count < MOST_SKIPPED && !is_dear && !is_owed
    }
}
