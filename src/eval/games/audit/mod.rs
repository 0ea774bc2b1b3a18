//! Audits each fast path and solver in the run that uses it.
//!
//! At a sample of the positions that a path solved, the rules are interpreted one option at a time, and must give what
//! the path gave. This file picks the positions and pays for them. `checks.rs` says what must hold at one.
//!
//! An audit only reads what is solved. It charges no budget of the run, and adds no assumption. A mismatch unwinds to
//! the start of the job, so nothing that handles faults or limits can see it, or hide it.

mod cells;
mod checks;
#[cfg(test)]
mod tests;

use crate::base::words::shortened;
use crate::base::{Fallible, Limit, Metered, internal_error};
use crate::eval::runtime::{Account, Machine, Path};
use crate::value::{Position, Shape};

/// Checks one position, and returns the positions that a walk may go on to.
pub type Check<'a> = &'a dyn Fn(&mut Machine, Position) -> Fallible<Vec<Position>>;

impl Machine {
    /// Credits a path with the work since the meter stood at `start`, and says whether an audit is due.
    #[inline]
    pub(in crate::eval::games) fn credit(
        &mut self,
        path: Path,
        start: u64,
        account: Account,
    ) -> bool {
        let work = self.store.meter.work() - start;
        let allowance = self.auditing.allowance(path);
        allowance.earn(work);
        allowance.is_due(account)
    }

    /// Runs an audit, if one is due. `None` if none is, or if it was beyond the allowance.
    #[cold]
    fn audit<T>(
        &mut self,
        path: Path,
        account: Account,
        audit: impl FnOnce(&mut Machine) -> Fallible<T>,
    ) -> Fallible<Option<T>> {
        if self.auditing.is_running() || !self.auditing.allowance(path).is_due(account) {
            return Ok(None);
        }
        let budget = self.auditing.allowance(path).budget(account);
        let assumptions = std::mem::take(&mut self.assumptions);
        self.auditing.path = Some(path);
        let (result, work) = self.off_the_meter(budget, |machine| machine.with_scratch(audit));
        self.auditing.path = None;
        self.assumptions = assumptions;
        let options = std::mem::take(&mut self.auditing.options);
        self.store.meter.discard(options);
        self.auditing.allowance(path).pay(account, work);
        match result {
            Err(stop) if stop.limit().is_some_and(Limit::ends_the_run) => Err(stop),
            result => Ok(result.ok()),
        }
    }

    /// Checks the position that was asked for, and then those on some plays from it, which go from large to small.
    #[cold]
    pub(in crate::eval::games) fn audit_plays(
        &mut self,
        path: Path,
        asked: Position,
        check: Check<'_>,
    ) -> Fallible<()> {
        let first_moves = self.audit(path, Account::Asked, |machine| check(machine, asked))?;
        let Some(first_moves) = first_moves.filter(|moves| !moves.is_empty()) else {
            return Ok(());
        };
        let samples = self.auditing.allowance(path).samples();
        let walk = |machine: &mut Machine| {
            let mut moves = Vec::new();
            for _ in 0..samples {
                let choices = if moves.is_empty() {
                    &first_moves
                } else {
                    &moves
                };
                let position = choices[machine.auditing.pick_below(choices.len())];
                moves = machine.with_scratch(|machine| check(machine, position))?;
            }
            Ok(())
        };
        self.audit(path, Account::Samples, walk).map(drop)
    }

    /// Checks some of the sizes below `end`, a few from each doubling. The small go first, as they cost the least.
    #[cold]
    fn audit_sizes(
        &mut self,
        path: Path,
        end: usize,
        check: impl Fn(&mut Machine, usize) -> Fallible<()>,
    ) -> Fallible<()> {
        const RUNG_FRACTION: usize = 3;
        let climb = |machine: &mut Machine| {
            let mut rung = 0;
            while rung < end {
                let height = (1 + rung / RUNG_FRACTION).min(end - rung);
                let size = rung + machine.auditing.pick_below(height);
                machine.with_scratch(|machine| check(machine, size))?;
                rung += height;
            }
            Ok(())
        };
        self.audit(path, Account::Samples, climb).map(drop)
    }

    /// Ends the job. `what` says how the path and the rules differ at the position.
    #[cold]
    pub(in crate::eval::games) fn mismatch(&self, position: Position, what: &str) -> ! {
        if let [one, other] = self.named_by(position)[..] {
            let [one, other] = [one, other].map(|part| self.store.show_position(part));
            let place = shortened(&format!("{one} + {other}"), 200);
            self.mismatch_at(&format!("{place} (sums)"), what);
        }
        let shortcuts = match self.store.shape(position) {
            Shape::Game(game) => self.compiled.games[game.0 as usize].shortcuts.join(", "),
            Shape::Sum => "sums".to_owned(),
            Shape::Options | Shape::Unordered => String::new(),
        };
        let names_shortcuts = matches!(
            self.auditing.path,
            Some(Path::Rules | Path::Solver | Path::Theorems)
        );
        let mut place = shortened(&self.store.show_position(position), 200);
        if names_shortcuts && !shortcuts.is_empty() {
            place += &format!(" ({shortcuts})");
        }
        self.mismatch_at(&place, what)
    }

    fn mismatch_at(&self, place: &str, what: &str) -> ! {
        let path = self.auditing.path.map_or("a solver", Path::name);
        internal_error(format!(
            "{path} disagrees with the rules at {place}: {what}"
        ))
    }
}
