//! Looks for the period of a user's game on one heap.

use super::oracle::{MANY, observe};
use crate::base::width::index;
use crate::prove::kernel::{ProvedLaw, Termination, prove_by_window};
use crate::prove::lower::Workspace;
use crate::prove::obstacle::Attempt;
use crate::solve::Pattern;
use crate::solve::period::Period;
use crate::typing::Convention;
use crate::value::{GameId, Word};

/// How many heaps are computed, in turn.
const COUNTS: [Word; 3] = [400, 1_500, 4_500];
/// A reader prefers a short window. This allows for moves that take up to so many chips.
const LIKELY_TAKE: usize = 8;

/// The least pattern of the values that could be computed, if it is a period; and how many those are.
fn observed_period(
    workspace: &mut Workspace<'_>,
    termination: &Termination,
    count: Word,
) -> Attempt<(Option<Pattern>, usize)> {
    let region = &termination.regions()[0];
    let typical = workspace.family(region.family).typical.clone();
    let value = typical.position.grundy(Convention::Normal);
    let mut values = Vec::new();
    for (heap, value) in observe(
        workspace,
        &typical,
        &region.condition,
        &value,
        MANY.map(|_| count),
    )? {
        values.resize(index(heap[0]).unwrap_or(0), 0);
        values.push(value);
    }
    Ok((Pattern::observe(&values), values.len()))
}

pub fn law_by_window(
    workspace: &mut Workspace<'_>,
    known: &[ProvedLaw],
    termination: &Termination,
) -> Attempt<Option<ProvedLaw>> {
    let [region] = termination.regions() else {
        return Ok(None);
    };
    let family = workspace.family(region.family);
    let is_own_game = |game: GameId| {
        workspace.program.signatures[game.0 as usize]
            .native
            .is_none()
    };
    if !family.is_one_heap() || !family.parts.iter().all(|part| is_own_game(part.game)) {
        return Ok(None);
    }
    for count in COUNTS {
        let (pattern, computed) = observed_period(workspace, termination, count)?;
        if let Some(
            pattern @ Pattern {
                preperiod, period, ..
            },
        ) = &pattern
        {
            if pattern.saltus() != Some(0) {
                break;
            }
            let (preperiod, period) = (*preperiod, *period);
            let longest = computed - period;
            for window_end in [longest.min(2 * preperiod + period + LIKELY_TAKE), longest] {
                let proved = prove_by_window(
                    workspace,
                    known,
                    termination,
                    Period {
                        preperiod,
                        period,
                        window_end,
                    },
                )?;
                if proved.is_some() {
                    return Ok(proved);
                }
            }
        }
        if index(count).is_some_and(|count| computed < count) {
            break;
        }
    }
    Ok(None)
}
