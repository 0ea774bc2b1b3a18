//! Properties over quickcheck's own inputs. A failure prints its shrunk arguments.

use mexcheck::Checker;
use quickcheck_macros::quickcheck;

use crate::seeded::Seeded;
use crate::support::{check, gist};

fn holds(claim: &str) -> bool {
    gist(&check(&format!("from: definition\nclaim: |\n  {claim}"))) == "proved exhaustion"
}

#[quickcheck]
fn arithmetic_is_exact_or_reports_overflow(case: Seeded<(i64, i64)>) -> bool {
    let Seeded((a, b)) = case;
    // The least number has no literal.
    let write = |number: i64| {
        if number < 0 {
            format!("({} - 1)", number + 1)
        } else {
            number.to_string()
        }
    };
    [
        ("+", a.checked_add(b)),
        ("-", a.checked_sub(b)),
        ("*", a.checked_mul(b)),
    ]
    .iter()
    .all(|(operator, exact)| {
        let left = format!("{} {operator} {}", write(a), write(b));
        exact.map_or_else(
            || gist(&check(&format!("claim: {left} > 0"))) == "error",
            |exact| holds(&format!("{left} == {}", write(exact))),
        )
    })
}

#[quickcheck]
fn mex_is_the_least_missing_number(case: Seeded<Vec<u8>>) -> bool {
    let Seeded(bytes) = case;
    let numbers: Vec<u8> = bytes.iter().map(|byte| byte % 16).collect();
    holds(&format!(
        "mex({numbers:?}) == {}",
        (0..).find(|number| !numbers.contains(number)).unwrap()
    ))
}

#[quickcheck]
fn the_plain_solver_gives_the_nim_sum(case: Seeded<(u8, u8, u8)>) -> bool {
    let Seeded((a, b, c)) = case;
    let [a, b, c] = [a % 20, b % 20, c % 20];
    holds(&format!("grundy(nim({a}, {b}) + *{c}) == {}", a ^ b ^ c))
}

#[quickcheck]
fn sets_are_sorted_and_distinct(case: Seeded<Vec<i16>>) -> bool {
    let Seeded(mut numbers) = case;
    let set = format!("set({numbers:?})");
    numbers.sort_unstable();
    numbers.dedup();
    holds(&format!("list({set}) == {numbers:?}"))
}

#[quickcheck]
fn any_text_is_loaded_or_refused_with_its_place(case: Seeded<String>) -> bool {
    let Seeded(text) = case;
    [format!("claim: {text}"), text].iter().all(|yaml| {
        Checker::new()
            .load_text("any.yaml", yaml)
            .errors()
            .iter()
            .all(|error| error.contains("any.yaml"))
    })
}
