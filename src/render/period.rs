//! A period, in words.

use super::derivation;
use crate::base::words::{grouped, joined, shortened};
use crate::explore::FoundPeriod;
use crate::prove::Rule;

pub fn describe(found: &FoundPeriod) -> String {
    let count = grouped(found.values.len() as u64);
    let Some(pattern) = &found.pattern else {
        return format!("no period in the first {count} values (--limit looks further)\n");
    };
    let period = pattern.period;
    let start = found.first + pattern.preperiod as i64;
    let steps = match pattern.saltus() {
        Some(0) => String::new(),
        Some(saltus) => format!(", saltus {saltus}"),
        None => format!(
            ", with the steps [{}] by residue",
            shortened(&joined(&pattern.steps, ", "), 100)
        ),
    };
    let status = match &found.proof {
        Some(proof) => {
            let steps = &match proof.rule() {
                Rule::Window { window, .. } => vec![window.found.describe_window()],
                _ => derivation::summary(proof),
            };
            let assumes = (!found.assumes.is_empty())
                .then(|| format!("assumes {}", joined(&found.assumes, ", ")));
            let steps = if steps.is_empty() {
                &["by automata".to_owned()][..]
            } else {
                steps
            };
            format!("proved: {}", joined(steps.iter().chain(&assumes), "; "))
        }
        None => format!("only observed, in the first {count} values"),
    };
    let show = |&value: &i64| {
        found
            .ty
            .word_for(value)
            .map_or_else(|| value.to_string(), str::to_owned)
    };
    let first_period = joined(
        found.values[pattern.preperiod..]
            .iter()
            .take(period.min(200))
            .map(show),
        " ",
    );
    format!(
        "period {period}, preperiod {start}{steps}\n{status}\nfrom {start}: {}\n",
        shortened(&first_period, 200)
    )
}
