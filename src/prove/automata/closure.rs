//! The totals that a list can have, if its items come from a given set.
//!
//! Start from the totals of the empty list. Each round adds one run: an item, or many copies of one. If a round adds
//! nothing, the set is closed under adding an item, so by induction on the list it holds the totals of every list.
//! An unfinished set is never used. In its place stands the set for fewer totals, or else everything.

use super::automaton::Automaton;
use super::decider::Decider;
use crate::base::Metered;
use crate::prove::formula::{Formula, ListTotals, Relation, Term, TotalAt, Var};
use crate::prove::obstacle::Attempt;

const MOST_ROUNDS: usize = 8;
const MOST_STATES: usize = 3_000;
/// One closure may take this fraction of the work that is left.
const WORK_FRACTION: u64 = 3;

impl Decider<'_> {
    pub(super) fn may_be_totals(&mut self, list: &ListTotals) -> Attempt<Automaton> {
        let focus = self.support(&list.focus)?;
        let is_in_focus = |total: &&TotalAt| focus.contains(&total.var);
        let is_of_use = |total: &&TotalAt| total.is_wanted || is_in_focus(total);
        let mut choices: Vec<Vec<&TotalAt>> = vec![
            list.totals.iter().filter(is_of_use).collect(),
            list.totals.iter().filter(is_in_focus).collect(),
        ];
        choices.dedup_by_key(|totals| totals.len());
        for totals in choices.iter().filter(|totals| !totals.is_empty()) {
            let work = self.meter.work_left() / WORK_FRACTION;
            match self.with_budget(work, |decider| decider.closure(&list.members, totals)) {
                Ok(Some(closed)) => {
                    return self.automaton(&closed.at(totals.iter().map(|total| &total.value)));
                }
                Err(obstacle) if !obstacle.is_lack_of_effort() => return Err(obstacle),
                Err(_) => self.decisions.has_cut_closure_short = true,
                Ok(None) => {}
            }
        }
        Ok(Automaton::constant(true))
    }

    fn closure(&mut self, members: &Relation, totals: &[&TotalAt]) -> Attempt<Option<Relation>> {
        let [mut sums, mut added] = [Vec::new(), Vec::new()];
        for _ in totals {
            // A total and what a run adds to it are neighbours, which keeps their diagrams small.
            sums.push(Var::fresh());
            added.push(Var::fresh());
        }
        let [index, item, copies] = std::array::from_fn(|_| Var::fresh());
        let (mut run, mut before_run) = (Vec::new(), Vec::new());
        for (place, total) in totals.iter().enumerate() {
            let [sum, added] = [sums[place], added[place]].map(Term::from);
            let share = total.share.value_at(&[index.into(), item.into()]);
            run.push(total.totalling.of_copies(&share, &copies.into(), &added));
            before_run.push(total.totalling.without(&sum, &added));
        }
        let run = Formula::all(run).and(&members.at([index, item]));
        let is_run = Formula::exists(&[copies, item, index], run);

        let of_empty_list = Formula::all(sums.iter().map(|&sum| Term::from(sum).equals(0)));
        let mut reached = Relation::new(sums, of_empty_list);
        for _ in 0..MOST_ROUNDS {
            let after_run = Formula::exists(&added, is_run.and(&reached.at(&before_run)));
            if !self.is_satisfiable(&after_run.and(&!&reached.body))? {
                return Ok(Some(reached));
            }
            reached.body = reached.body.or(&after_run);
            if self.automaton(&reached.body)?.state_count() > MOST_STATES {
                break;
            }
        }
        Ok(None)
    }
}
