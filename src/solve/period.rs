//! Finds periods in a heap game's values, and says when a window of them proves the period for ever.

use crate::base::width::narrow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub preperiod: usize,
    pub period: usize,
    /// The proof compared g(n + period) with g(n) for every n from the preperiod up to, but not at, this.
    pub window_end: usize,
}

impl Period {
    pub fn describe_window(self) -> String {
        format!(
            "g(n + {}) == g(n) on the window {}..{}",
            self.period,
            self.preperiod,
            self.window_end - 1
        )
    }
}

/// The periodicity theorem that a game obeys.
#[derive(Clone, Copy, Debug)]
pub enum Window {
    /// A subtraction set with this largest member: each value depends on that many before it.
    Subtraction(usize),
    /// An octal code whose last nonzero digit has this index (Guy and Smith).
    Octal(usize),
}

impl Window {
    pub fn end(self, preperiod: usize, period: usize) -> usize {
        match self {
            Window::Subtraction(largest) => preperiod.saturating_add(largest),
            // The theorem shortens the larger part of a split by a period, and that part must stay nonempty.
            Window::Octal(last) => 2 * preperiod.max(1) + period + last,
        }
    }
}

/// The least period and preperiod of the whole sequence, if `values` is long enough to prove them.
///
/// Every eventual period is a multiple of the least, with the same preperiod. So the least has the shortest
/// window, and is the first that is proved.
pub fn prove(values: &[u32], window: Window) -> Option<Period> {
    let count = values.len();
    let from_end = |back: usize| values[count - 1 - back];
    // The Z-algorithm, run backwards: `matched[p]` values at the end equal those `p` places before them.
    let mut matched = vec![0_u32; count];
    let mut best_shift = 0;
    let mut best_end = 0_usize;
    for period in 1..count {
        if window.end(0, period) > count - period {
            break;
        }
        let mut length = best_end
            .saturating_sub(period)
            .min(matched[period - best_shift] as usize);
        while period + length < count && from_end(length) == from_end(period + length) {
            length += 1;
        }
        matched[period] = narrow(length);
        if period + length > best_end {
            (best_shift, best_end) = (period, period + length);
        }
        let preperiod = count - period - length;
        let window_end = window.end(preperiod, period);
        if window_end <= count - period {
            return Some(Period {
                preperiod,
                period,
                window_end,
            });
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_is_as_long_as_its_theorem_asks() {
        assert_eq!(
            [
                Window::Subtraction(7).end(3, 22),
                Window::Octal(2).end(71, 12)
            ],
            [10, 156]
        );
        assert_eq!(Window::Octal(3).end(0, 4), 9);
        let kayles = Period {
            preperiod: 71,
            period: 12,
            window_end: 156,
        };
        assert_eq!(
            kayles.describe_window(),
            "g(n + 12) == g(n) on the window 71..155"
        );
    }

    #[test]
    fn the_search_agrees_with_trying_every_period_and_preperiod() {
        for (count, bits) in
            (0..=13).flat_map(|count| (0..1_u32 << count).map(move |bits| (count, bits)))
        {
            let values: Vec<u32> = (0..count).map(|place| bits >> place & 1).collect();
            for window in [
                Window::Subtraction(1),
                Window::Subtraction(3),
                Window::Octal(1),
            ] {
                let repeats = |period: usize| {
                    let preperiod = (0..).find(|&from| {
                        (from..count - period).all(|n| values[n] == values[n + period])
                    })?;
                    let window_end = window.end(preperiod, period);
                    (window_end + period <= count).then_some(Period {
                        preperiod,
                        period,
                        window_end,
                    })
                };
                assert_eq!(
                    prove(&values, window),
                    (1..count).find_map(repeats),
                    "{values:?} {window:?}"
                );
            }
        }
    }
}
