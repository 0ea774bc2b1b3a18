//! Counts work and memory, and watches the clock.
//!
//! Work is charged in units of roughly a nanosecond, but never read from a clock, so a run stops at the same
//! case on every machine. Memory is claimed before it is allocated.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::width::room;
use super::{Fallible, Limit, STACK_RESERVE, STACK_SEGMENT, limits};

/// The work that `--effort 1` buys: about a second.
const WORK_PER_EFFORT: u64 = 800_000_000;
pub const UNLIMITED: u64 = u64::MAX / 4;
const WORK_BETWEEN_CLOCK_READINGS: u64 = 2_000_000;

pub fn work_for_effort(effort: f64) -> u64 {
    ((WORK_PER_EFFORT as f64 * effort) as u64).clamp(10_000, UNLIMITED / 1_000)
}

/// The limits on one job. Clones share their interrupt flag and their turn at large memory.
#[derive(Clone, Debug)]
pub struct Limits {
    pub memory_bytes: usize,
    pub timeout: Duration,
    pub threads: usize,
    pub interrupted: Arc<AtomicBool>,
    /// The work of all jobs so far, roughly, for a progress bar.
    pub progress: Arc<AtomicU64>,
    /// Held by the one job that may use over a quarter of the memory limit. Others wait, so that the
    /// process stays near the limit, yet no verdict depends on the number of threads.
    large_memory_in_use: Arc<AtomicBool>,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            memory_bytes: 2 << 30,
            timeout: Duration::from_secs(300),
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            interrupted: Arc::default(),
            progress: Arc::default(),
            large_memory_in_use: Arc::default(),
        }
    }
}

impl Limits {
    /// For a job that runs inside another, which may hold the turn at large memory while it waits.
    pub fn with_own_turn(&self) -> Limits {
        Limits {
            large_memory_in_use: Arc::default(),
            ..self.clone()
        }
    }
}

pub struct Meter {
    work: u64,
    /// Work that was done where the meter could not be charged. The next checkpoint charges it.
    work_owed: Cell<u64>,
    work_reported: u64,
    work_limit: u64,
    next_checkpoint: u64,
    bytes: usize,
    call_depth: usize,
    started: Instant,
    limits: Limits,
    has_large_memory: bool,
}

impl Meter {
    pub fn new(limits: &Limits) -> Meter {
        Meter::started_at(limits, Instant::now())
    }

    /// A meter for a later stage of a job whose clock is already running.
    pub fn started_at(limits: &Limits, started: Instant) -> Meter {
        Meter {
            work: 0,
            work_owed: Cell::new(0),
            work_reported: 0,
            work_limit: UNLIMITED,
            next_checkpoint: 0,
            bytes: 0,
            call_depth: 0,
            started,
            limits: limits.clone(),
            has_large_memory: false,
        }
    }

    /// For a job that has waited for its user.
    pub fn restart_clock(&mut self, timeout: Duration) {
        (self.started, self.limits.timeout) = (Instant::now(), timeout);
    }

    pub fn work(&self) -> u64 {
        self.work
    }

    pub fn work_left(&self) -> u64 {
        self.work_limit.saturating_sub(self.work)
    }

    #[inline]
    fn set_work_limit(&mut self, limit: u64) {
        self.work_limit = limit;
        self.next_checkpoint = self.next_checkpoint.min(limit);
    }

    #[inline]
    pub fn spend(&mut self, work: u64) -> Fallible<()> {
        self.work += work;
        if self.work > self.next_checkpoint {
            self.checkpoint()
        } else {
            Ok(())
        }
    }

    #[inline]
    pub fn owe(&self, work: u64) {
        self.work_owed.set(self.work_owed.get() + work);
    }

    #[inline]
    pub fn spend_owed(&mut self) -> Fallible<()> {
        let owed = self.work_owed.take();
        self.spend(owed)
    }

    /// Fails after Ctrl-C, or once the time is up. Output, which costs no effort, calls it as it goes.
    pub fn check_clock(&self) -> Fallible<()> {
        if self.limits.interrupted.load(Ordering::Relaxed) {
            return Err(Limit::Interrupt.into());
        }
        if self.started.elapsed() > self.limits.timeout {
            return Err(Limit::Time.into());
        }
        Ok(())
    }

    #[cold]
    fn checkpoint(&mut self) -> Fallible<()> {
        self.check_clock()?;
        self.work += self.work_owed.take();
        if self.work > self.work_limit {
            return Err(Limit::Effort.into());
        }
        let unreported = self.work - self.work_reported;
        self.limits
            .progress
            .fetch_add(unreported, Ordering::Relaxed);
        self.work_reported = self.work;
        self.next_checkpoint = self.work_limit.min(self.work + WORK_BETWEEN_CLOCK_READINGS);
        Ok(())
    }

    pub fn claim(&mut self, bytes: usize) -> Fallible<()> {
        let total = self.bytes.saturating_add(bytes);
        if total > self.limits.memory_bytes {
            return Err(Limit::Memory.into());
        }
        if total > self.limits.memory_bytes / 4 && !self.has_large_memory {
            self.wait_for_large_memory()?;
        }
        self.bytes = total;
        Ok(())
    }

    pub fn bytes_left(&self) -> usize {
        self.limits.memory_bytes - self.bytes
    }

    pub fn release(&mut self, bytes: usize) {
        self.bytes = self.bytes.saturating_sub(bytes);
    }

    fn wait_for_large_memory(&mut self) -> Fallible<()> {
        let waiting_since = Instant::now();
        while self
            .limits
            .large_memory_in_use
            .swap(true, Ordering::Acquire)
        {
            if self.limits.interrupted.load(Ordering::Relaxed) {
                return Err(Limit::Interrupt.into());
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        self.started += waiting_since.elapsed();
        self.has_large_memory = true;
        Ok(())
    }

    /// Makes room in `vector` for `more` items, within the memory limit.
    #[inline]
    pub fn reserve<T>(&mut self, vector: &mut Vec<T>, more: usize) -> Fallible<()> {
        if vector.capacity() - vector.len() < more {
            self.grow(vector, more)
        } else {
            Ok(())
        }
    }

    #[inline]
    pub fn push<T>(&mut self, vector: &mut Vec<T>, item: T) -> Fallible<()> {
        self.reserve(vector, 1)?;
        vector.push(item);
        Ok(())
    }

    #[cold]
    fn grow<T>(&mut self, vector: &mut Vec<T>, more: usize) -> Fallible<()> {
        let capacity = vector
            .len()
            .saturating_add(more)
            .max(vector.capacity() / 2 * 3)
            .max(16);
        self.claim((capacity - vector.capacity()).saturating_mul(size_of::<T>()))?;
        vector
            .try_reserve_exact(capacity - vector.len())
            .map_err(|_| Limit::Memory.into())
    }

    /// Gives back the memory of a vector that grew through this meter.
    pub fn discard<T>(&mut self, vector: Vec<T>) {
        self.release(vector.capacity() * size_of::<T>());
    }

    /// Claims what a hash table will allocate if one more entry makes it double.
    #[inline]
    pub fn before_insert(
        &mut self,
        len: usize,
        capacity: usize,
        entry_bytes: usize,
    ) -> Fallible<()> {
        // The old table lives on while the new one fills, so it is never released.
        if len == capacity {
            self.claim(room(capacity as u64 * (entry_bytes as u64 + 1) * 16 / 7)?)
        } else {
            Ok(())
        }
    }

    /// Runs two steps, at the same time if they are long and the limits allow a second thread.
    pub fn both<A: Send, B>(
        &self,
        is_long: bool,
        one: impl FnOnce() -> A + Send,
        other: impl FnOnce() -> B,
    ) -> (A, B) {
        if !is_long || self.limits.threads < 2 {
            return (one(), other());
        }
        // A new thread stays on its parent's core for too long, so a lasting pool does the work.
        let mut first = None;
        let second = rayon_core::in_place_scope(|scope| {
            scope.spawn(|_| first = Some(one()));
            other()
        });
        (first.expect("the scope waits for its work"), second)
    }
}

/// Whatever holds a meter.
pub trait Metered: Sized {
    fn meter(&mut self) -> &mut Meter;

    /// Runs a step that may do this much work, and no more than the enclosing budget has left.
    #[inline]
    fn with_budget<T>(&mut self, work: u64, step: impl FnOnce(&mut Self) -> T) -> T {
        let limit = self.meter().work + work.min(self.meter().work_left());
        with_work_limit(self, limit, step)
    }

    /// Runs a short step whose result must not be lost to the last unit of a budget.
    fn beyond_budget<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        with_work_limit(self, UNLIMITED, step)
    }

    /// Runs a step that has `work` of its own, which no budget pays for. Returns how much of that it used.
    fn off_the_meter<T>(&mut self, work: u64, step: impl FnOnce(&mut Self) -> T) -> (T, u64) {
        let meter = self.meter();
        let before = (meter.work, meter.work_reported, meter.next_checkpoint);
        let owed = meter.work_owed.take();
        let result = with_work_limit(self, before.0 + work, step);
        let meter = self.meter();
        let used = meter.work - before.0 + meter.work_owed.replace(owed);
        (meter.work, meter.work_reported, meter.next_checkpoint) = before;
        (result, used.min(work))
    }

    /// Runs one level of a recursion that users control, within the limits on depth and memory.
    #[inline]
    fn deeper<T>(&mut self, level: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        if self.meter().call_depth >= limits::CALL_DEPTH {
            return Err(Limit::CallDepth.into());
        }
        let stack_is_low = stacker::remaining_stack().is_none_or(|bytes| bytes < STACK_RESERVE);
        if stack_is_low {
            self.meter().claim(STACK_SEGMENT)?;
        }
        self.meter().call_depth += 1;
        let result = if stack_is_low {
            stacker::grow(STACK_SEGMENT, || level(self))
        } else {
            level(self)
        };
        self.meter().call_depth -= 1;
        if stack_is_low {
            self.meter().release(STACK_SEGMENT);
        }
        result
    }
}

#[inline]
fn with_work_limit<C: Metered, T>(
    context: &mut C,
    limit: u64,
    step: impl FnOnce(&mut C) -> T,
) -> T {
    let outer = context.meter().work_limit;
    context.meter().set_work_limit(limit);
    let result = step(context);
    context.meter().set_work_limit(outer);
    result
}

impl Metered for Meter {
    fn meter(&mut self) -> &mut Meter {
        self
    }
}

/// An amount of work that several steps share.
pub struct Budget {
    left: u64,
}

impl Budget {
    pub fn new(work: u64) -> Budget {
        Budget { left: work }
    }

    pub fn left(&self) -> u64 {
        self.left
    }

    /// Runs a step that may do up to `most` work, and takes what it did off the budget.
    #[inline]
    pub fn charge<C: Metered, T>(
        &mut self,
        context: &mut C,
        most: u64,
        step: impl FnOnce(&mut C) -> T,
    ) -> T {
        let before = context.meter().work;
        let result = context.with_budget(most, step);
        self.left = self.left.saturating_sub(context.meter().work - before);
        result
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        if self.has_large_memory {
            self.limits
                .large_memory_in_use
                .store(false, Ordering::Release);
        }
    }
}
