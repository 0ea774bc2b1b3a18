//! Finds periods in a heap game's values, and says when a window of them proves the period for ever.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub preperiod: usize,
    pub period: usize,
    /// The proof compared g(n + period) with g(n) for every n from the preperiod up to, but not at, this.
    pub window_end: usize,
}

impl Period {
    pub fn describe_window(self) -> String {
        format!("g(n + {}) == g(n) on the window {}..{}", self.period, self.preperiod, self.window_end - 1)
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
            Window::Subtraction(largest) => preperiod + largest,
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
    let (mut best_shift, mut best_end) = (0, 0_usize);
    for period in 1..count {
        if window.end(0, period) + period > count {
            break;
        }
        let mut length = best_end.saturating_sub(period).min(matched[period - best_shift] as usize);
        while period + length < count && from_end(length) == from_end(period + length) {
            length += 1;
        }
        matched[period] = length as u32;
        if period + length > best_end {
            (best_shift, best_end) = (period, period + length);
        }
        let preperiod = count - period - length;
        let window_end = window.end(preperiod, period);
        if window_end + period <= count {
            return Some(Period { preperiod, period, window_end });
        }
    }
    None
}

/// A pattern that is seen, not proved: from `preperiod` on, adding `period` to n adds a fixed step to the value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    pub preperiod: usize,
    pub period: usize,
    /// The step at n = `preperiod`, and at each later n of the first period.
    pub steps: Vec<i64>,
}

impl Pattern {
    /// The step, if every residue has the same.
    pub fn saltus(&self) -> Option<i64> {
        self.steps.iter().all(|&step| step == self.steps[0]).then_some(self.steps[0])
    }

    /// The shortest pattern that covers at least the last half of the values, four times over.
    pub fn observe(values: &[i64]) -> Option<Pattern> {
        let count = values.len();
        (1..=count / 8).find_map(|period| {
            let step = |n: usize| values[n + period].wrapping_sub(values[n]);
            let preperiod = (0..count - 2 * period).rfind(|&n| step(n) != step(n + period)).map_or(0, |last| last + 1);
            (preperiod <= count / 2).then(|| Pattern {
                preperiod,
                period,
                steps: (preperiod..preperiod + period).map(step).collect(),
            })
        })
    }
}
