//! Says what share of a finite `for` ran.

use super::cases::Cases;
use crate::base::words::grouped;
use crate::base::{Fallible, Metered};
use crate::domain::{Extent, Walk};
use crate::eval::Machine;

const COUNTING_WORK: u64 = 2_000_000;
/// More effort is advised only if this many times as much would do.
const LARGEST_ADVISED_FACTOR: u64 = 1_000;

/// The cases that extend the first `slot` variables, premises aside. `None` if they are too many to count.
fn count_cases(cases: &Cases<'_>, slot: usize, machine: &mut Machine) -> Fallible<Option<u64>> {
    let Some(sources) = cases.sources.get(slot) else {
        return Ok(Some(1));
    };
    let domain = sources.scope.domain(machine)?;
    let mut later_domains = cases.statement.variables[slot + 1..]
        .iter()
        .map(|variable| &variable.domain);
    if !later_domains.any(|later| later.free_slots().iter().any(|free| free.0 == slot)) {
        return Ok(domain
            .count()
            .zip(count_cases(cases, slot + 1, machine)?)
            .and_then(|(own, later)| own.checked_mul(later)));
    }
    let mut total = (domain.extent() != Extent::Infinite).then_some(0_u64);
    Walk::freeing().all(&domain, machine, &mut |machine, value| {
        machine.set(slot, value);
        total = total
            .zip(count_cases(cases, slot + 1, machine)?)
            .and_then(|(total, more)| total.checked_add(more));
        Ok(total.is_some())
    })?;
    Ok(total)
}

/// The number of cases of `for`, if it is finite and can be counted.
pub fn case_count(cases: &Cases<'_>, machine: &mut Machine) -> Option<u64> {
    let counted = machine.with_budget(COUNTING_WORK, |machine| {
        machine.with_scratch(|machine| count_cases(cases, 0, machine))
    });
    counted.ok().flatten()
}

pub fn share_that_ran(total: u64, visited: u64) -> Option<String> {
    if total <= visited {
        return None;
    }
    let share = match u128::from(visited) * 100 / u128::from(total) {
        0 => "under 1%".to_owned(),
        percent => format!("{percent}%"),
    };
    let factor = total.div_ceil(visited.max(1));
    let advice = if factor <= LARGEST_ADVISED_FACTOR {
        format!(", so the rest need at least {factor} times the --effort")
    } else {
        String::new()
    };
    Some(format!(
        "{share} of the {} cases of `for` ran{advice}",
        grouped(total)
    ))
}
