//! The clock, the stack and threads. WebAssembly has no threads, cannot grow its stack, and is told the time.

#[cfg(not(target_family = "wasm"))]
pub use native::*;
#[cfg(target_family = "wasm")]
pub use wasm::*;

#[cfg(not(target_family = "wasm"))]
mod native {
    pub use std::time::Instant;

    pub use stacker::grow as on_new_stack;

    /// Of definitions that call each other.
    pub const CALL_DEPTH: usize = 200_000;
    pub const MEMORY_BYTES: usize = 2 << 30;

    pub fn has_stack(bytes: usize) -> bool {
        stacker::remaining_stack().is_some_and(|left| left >= bytes)
    }

    pub fn at_once<A: Send, B>(
        one: impl FnOnce() -> A + Send,
        other: impl FnOnce() -> B,
    ) -> (A, B) {
        // A new thread stays on its parent's core for too long, so a lasting pool does the work.
        let mut first = None;
        let second = rayon_core::in_place_scope(|scope| {
            scope.spawn(|_| first = Some(one()));
            other()
        });
        (first.expect("the scope waits for its work"), second)
    }
}

#[cfg(target_family = "wasm")]
mod wasm {
    use std::sync::OnceLock;
    use std::time::Duration;

    /// A browser's own stack ends after 300 to 900 calls.
    pub const CALL_DEPTH: usize = 200;
    /// Its memory never shrinks, and a phone has little.
    pub const MEMORY_BYTES: usize = 512 << 20;

    /// The time since some fixed moment.
    pub static CLOCK: OnceLock<fn() -> Duration> = OnceLock::new();

    #[derive(Clone, Copy)]
    pub struct Instant(Duration);

    impl Instant {
        pub fn now() -> Instant {
            Instant(CLOCK.get().map_or(Duration::ZERO, |read| read()))
        }

        pub fn elapsed(&self) -> Duration {
            Instant::now().0.saturating_sub(self.0)
        }
    }

    impl std::ops::AddAssign<Duration> for Instant {
        fn add_assign(&mut self, later: Duration) {
            self.0 += later;
        }
    }

    pub fn has_stack(_bytes: usize) -> bool {
        true
    }

    pub fn on_new_stack<T>(_bytes: usize, step: impl FnOnce() -> T) -> T {
        step()
    }

    pub fn at_once<A, B>(one: impl FnOnce() -> A, other: impl FnOnce() -> B) -> (A, B) {
        (one(), other())
    }
}
