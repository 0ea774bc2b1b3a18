//! A pattern of values, as an expression of the language.

use crate::base::words::joined;
use crate::solve::Pattern;

/// A formula in `name` for the values from `offset` on, of which `values` are the first.
pub fn pattern_formula(values: &[i64], pattern: &Pattern, name: &str, offset: i64) -> String {
    let period = pattern.period as i64;
    let start = offset + pattern.preperiod as i64;
    // For each residue of n, the value is `base + step * (n // period)`.
    let line = |residue: i64| {
        let index = (residue - start).rem_euclid(period);
        let step = pattern.steps[index as usize];
        (
            values[pattern.preperiod + index as usize]
                .wrapping_sub(step.wrapping_mul((start + index).div_euclid(period))),
            step,
        )
    };
    let (bases, steps): (Vec<i64>, Vec<i64>) = (0..period).map(line).unzip();
    let by_residue = |table: &[i64]| match table.iter().all(|entry| *entry == table[0]) {
        true => table[0].to_string(),
        false if table.iter().copied().eq(0..period) => format!("{name} % {period}"),
        false => format!("[{}][{name} % {period}]", joined(table, ", ")),
    };
    let plus = |head: String, table: &[i64]| match by_residue(table) {
        zero if zero == "0" => head,
        rest => rest.strip_prefix('-').map_or_else(
            || format!("{head} + {rest}"),
            |size| format!("{head} - {size}"),
        ),
    };
    let tail = match pattern.saltus() {
        Some(0) => by_residue(&bases),
        Some(step) if step % period == 0 => {
            let slope = step / period;
            let rests: Vec<i64> = (0..)
                .zip(&bases)
                .map(|(residue, base)| base.wrapping_sub(slope.wrapping_mul(residue)))
                .collect();
            plus(
                if slope == 1 {
                    name.to_owned()
                } else {
                    format!("{slope}*{name}")
                },
                &rests,
            )
        }
        Some(1) => plus(format!("{name} // {period}"), &bases),
        _ => plus(
            format!("({}) * ({name} // {period})", by_residue(&steps))
                .replace(&format!("({})", steps[0]), &steps[0].to_string()),
            &bases,
        ),
    };
    let regular = |n: i64| {
        bases[n.rem_euclid(period) as usize]
            .wrapping_add(steps[n.rem_euclid(period) as usize].wrapping_mul(n.div_euclid(period)))
    };
    let mut exceptions = std::collections::BTreeMap::<i64, Vec<i64>>::new();
    for (n, &value) in (offset..start)
        .zip(values)
        .filter(|&(n, &value)| regular(n) != value)
    {
        exceptions.entry(value).or_default().push(n);
    }
    if exceptions.len() > 12 {
        let index = if offset == 0 {
            name.to_owned()
        } else {
            plus(name.to_owned(), &[-offset])
        };
        return format!(
            "[{}][{index}] if {name} < {start} else {tail}",
            joined(&values[..pattern.preperiod], ", ")
        );
    }
    let test = |places: &[i64]| {
        if let [only] = places {
            format!("{name} == {only}")
        } else {
            format!("{name} in {{{}}}", joined(places, ", "))
        }
    };
    exceptions
        .iter()
        .map(|(value, places)| format!("{value} if {} else ", test(places)))
        .chain([tail])
        .collect()
}
