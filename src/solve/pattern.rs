//! Finds arithmetic-periodic patterns in computed values. They are evidence, and prove nothing.

/// From `preperiod` on, adding `period` to n adds a fixed step to the value.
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
        self.steps
            .iter()
            .all(|&step| step == self.steps[0])
            .then_some(self.steps[0])
    }

    /// The shortest pattern that covers at least the last half of the values, four times over.
    pub fn observe(values: &[i64]) -> Option<Pattern> {
        Pattern::periods_to_try(values).find_map(|period| Pattern::with_period(values, period))
    }

    pub fn periods_to_try(values: &[i64]) -> std::ops::RangeInclusive<usize> {
        1..=values.len() / 8
    }

    pub fn with_period(values: &[i64], period: usize) -> Option<Pattern> {
        let count = values.len();
        let step = |n: usize| values[n + period].wrapping_sub(values[n]);
        let preperiod = (0..count - 2 * period)
            .rfind(|&n| step(n) != step(n + period))
            .map_or(0, |last| last + 1);
        (preperiod <= count / 2).then(|| Pattern {
            preperiod,
            period,
            steps: (preperiod..preperiod + period).map(step).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn observe(count: i64, value: impl Fn(i64) -> i64) -> Option<Pattern> {
        Pattern::observe(&(0..count).map(value).collect::<Vec<_>>())
    }

    #[test]
    fn each_residue_has_its_own_step() {
        let uneven = observe(40, |n| {
            if n < 5 {
                99
            } else {
                [n, 7, 2 * n][usize::try_from(n % 3).unwrap()]
            }
        })
        .unwrap();
        assert_eq!(
            (uneven.saltus(), uneven),
            (
                None,
                Pattern {
                    preperiod: 5,
                    period: 3,
                    steps: vec![6, 3, 0]
                }
            )
        );
        let even = observe(40, |n| n ^ 1).unwrap();
        assert_eq!(
            (even.preperiod, even.period, even.saltus()),
            (0, 2, Some(2))
        );
    }

    #[test]
    fn a_pattern_must_fill_half_of_the_values_four_times() {
        assert_eq!(
            [40, 39].map(|count| observe(count, |n| n % 5).is_some()),
            [true, false]
        );
        assert_eq!(
            [20, 21].map(|start| observe(40, |n| n.min(start).pow(2)).is_some()),
            [true, false]
        );
    }
}
