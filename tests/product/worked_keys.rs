//! The working in answer keys. Its arithmetic is done again here, by a calculator that shares no code with mexcheck.

use serde_json::{Value, json};

use crate::support::{Folder, assert_has, run};

/// A number or a truth is a list of one. The numbers here are small enough to be exact.
type Numbers = Vec<f64>;

struct Calculator<'a>(&'a str);

/// Loosest first.
const LEVELS: [&[&str]; 4] = [
    &["==", "!=", "<=", ">=", "<", ">"],
    &["xor "],
    &["+", "-"],
    &["*", "//", "/", "%"],
];

fn zeckendorf(mut rest: i64) -> Vec<i64> {
    let fibonacci = std::iter::successors(Some((1, 2)), |&(a, b)| Some((b, a + b)));
    let candidates: Vec<i64> = fibonacci.map(|pair| pair.0).take(60).collect();
    let mut terms = Vec::new();
    for term in candidates.into_iter().rev() {
        if term <= rest {
            rest -= term;
            terms.push(term);
        }
    }
    terms
}

fn function(name: &str, of: &[i64]) -> Vec<i64> {
    vec![match name {
        "zeckendorf" => return zeckendorf(of[0]),
        "range" => return (0..of[0]).collect(),
        "min" => *of.iter().min().unwrap(),
        "max" => *of.iter().max().unwrap(),
        "xor" => of.iter().fold(0, |sum, each| sum ^ each),
        "abs" => of[0].abs(),
        "bit" => (of[0] >> of[1]) & 1,
        "popcount" => of[0].count_ones().into(),
        "low_bit" => of[0] & -of[0],
        "floor_phi" => (of[0] + (5 * of[0] * of[0]).isqrt()) / 2,
        _ => panic!("the calculator has no {name}"),
    }]
}

fn operation(sign: &str, a: f64, b: f64) -> f64 {
    match sign {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" => a / b,
        "//" => (a / b).floor(),
        "%" => a.rem_euclid(b),
        "xor " => (a as i64 ^ b as i64) as f64,
        "==" => (a == b).into(),
        "!=" => (a != b).into(),
        "<=" => (a <= b).into(),
        ">=" => (a >= b).into(),
        "<" => (a < b).into(),
        _ => (a > b).into(),
    }
}

impl Calculator<'_> {
    fn takes(&mut self, sign: &str) -> bool {
        let rest = self.0.trim_start().strip_prefix(sign);
        self.0 = rest.unwrap_or(self.0);
        rest.is_some()
    }

    fn items(&mut self, closing: &str) -> Numbers {
        let mut items = Vec::new();
        while !self.takes(closing) {
            items.extend(self.level(0));
            self.takes(",");
        }
        items
    }

    fn atom(&mut self) -> Numbers {
        for [opening, closing] in [["(", ")"], ["[", "]"], ["{", "}"]] {
            if self.takes(opening) {
                let items = self.items(closing);
                if !self.takes("[") {
                    return items;
                } else if self.takes("::2]") {
                    return items.into_iter().step_by(2).collect();
                }
                return vec![items[self.items("]")[0] as usize]];
            }
        }
        if self.takes("-") {
            return vec![-self.atom()[0]];
        }
        let text = self.0.trim_start();
        let end = text.find(|c: char| !c.is_alphanumeric() && c != '_');
        let (word, rest) = text.split_at(end.unwrap_or(text.len()));
        self.0 = rest;
        match word {
            "true" => vec![1.0],
            "false" => vec![0.0],
            _ if self.takes("(") => {
                let arguments = Vec::from_iter(self.items(")").iter().map(|&each| each as i64));
                Vec::from_iter(function(word, &arguments).iter().map(|&each| each as f64))
            }
            _ => vec![
                word.parse()
                    .unwrap_or_else(|_| panic!("cannot read {text}")),
            ],
        }
    }

    fn level(&mut self, level: usize) -> Numbers {
        let Some(signs) = LEVELS.get(level) else {
            return self.atom();
        };
        let mut left = self.level(level + 1);
        while let Some(sign) = signs.iter().find(|sign| self.takes(sign)) {
            left = vec![operation(sign, left[0], self.level(level + 1)[0])];
        }
        left
    }
}

fn calculate(text: &str) -> Numbers {
    let mut calculator = Calculator(text);
    let mut numbers = calculator.level(0);
    assert_eq!(calculator.0, "", "in {text}");
    numbers.sort_by(f64::total_cmp);
    numbers
}

/// Checks every step in a piece of JSON, and counts them.
fn checked_steps(working: &Value) -> usize {
    let own = working["steps"].as_array().map_or(&[][..], Vec::as_slice);
    for step in own {
        let forms = step.as_array().unwrap().iter();
        let values = Vec::from_iter(forms.map(|form| calculate(form.as_str().unwrap())));
        assert!(
            values.len() > 1 && values.iter().all(|value| *value == values[0]),
            "{step}"
        );
    }
    let inner: usize = match working {
        Value::Array(items) => items.iter().map(checked_steps).sum(),
        Value::Object(fields) => fields.values().map(checked_steps).sum(),
        _ => 0,
    };
    own.len() + inner
}

fn text(position: &str) -> String {
    run(&["explain", position]).output()
}

#[test]
fn every_step_is_right_and_ends_in_what_the_definition_gives() {
    for (a, b, c) in [(1, 2, 4), (3, 5, 6), (2, 7, 8), (4, 6, 9)] {
        for position in [
            format!("wythoff({a}, {b})"),
            format!("euclid({b}, {})", 3 * c + a),
            format!("fibonacci_nim({}, {a})", b * c),
            format!("laskers_nim({})", a + c),
            format!("moore_nim(2, [{a}, {b}, {c}])"),
            format!("staircase_nim([{b}, {a}, {a}])"),
            format!("welter({{{a}, {b}, {c}}})"),
            format!("turning_turtles({{{a}, {b}, {c}}})"),
            format!("mock_turtles({{{a}, {b}, {c}}})"),
            format!("ruler({{{a}, {b}, {c}}})"),
            format!("nim({a}, {b}, {c}) --misere"),
        ] {
            let (position, flag) = position.split_at(position.rfind(')').unwrap() + 1);
            let mut arguments = vec!["explain", position, "--json"];
            arguments.extend(flag.split_whitespace());
            let working = &run(&arguments).json()["working"];
            assert!(checked_steps(working) > 0, "{position}");
            let parts = working["parts"].as_array().unwrap();
            assert_eq!(parts.len(), 1, "{position}");
            for worked in parts
                .iter()
                .chain(working["after_move"].as_array().unwrap())
            {
                let conclusion = worked["conclusion"].as_str().unwrap();
                let truth = run(&["eval", conclusion, "--from", "definition"]).output();
                assert_eq!(truth, "true\n", "{conclusion}");
            }
        }
    }
}

#[test]
fn a_theorem_is_worked_with_the_numbers_of_the_position() {
    let key = text("fibonacci_nim(43, 42)");
    assert_has(&key, "43 = 34 + 8 + 1");
    assert_has(&key, "42 < 1 is false");
    assert_has(&key, "So fibonacci_nim(34, 18) is a P-position.");
    assert!(
        !run(&["explain", "fibonacci_nim(43, 42)", "--brief"])
            .output()
            .contains("34 + 8")
    );
}

#[test]
fn a_nim_sum_is_brought_to_zero() {
    let key = text("nim(12, 19, 27)");
    assert_has(&key, "12 xor 19 xor 27 = 4");
    assert_has(&key, "12 xor 4 = 8, so lower 12 to 8");
    assert_has(&key, "19 xor 4 = 23, which is more than 19");
    // Kayles has the values 0 1 2 3 1 4, so a row of 4 can move up to the value 3.
    let sum = run(&["explain", "kayles(4) + *3", "--json"]).json();
    assert_eq!(checked_steps(&sum["working"]), 3);
    let changes = &sum["working"]["nim_sum"]["changes"];
    assert_eq!(
        [&changes[0]["target"], &changes[1]["target"]],
        [&json!(3), &json!(1)]
    );
    let option = changes[0]["option"].as_str().unwrap();
    assert!(
        ["kayles(3)", "kayles(1) + kayles(2)"].contains(&option),
        "{option}"
    );
    assert_eq!(sum["working"]["parts"][0]["values"], json!([0, 1, 2, 3, 1]));
}

#[test]
fn a_periodic_game_gives_one_period_and_the_remainder() {
    let key = text("subtraction({1, 3, 4}, 100)");
    assert_has(&key, "have period 7");
    assert_has(&key, "100 % 7 = 2");
    let worked = &run(&["explain", "kayles(1001)", "--json"]).json()["working"]["parts"][0];
    // Guy and Smith's last row, from the heap 72.
    assert_eq!(
        worked["values"],
        json!([4, 1, 2, 8, 1, 4, 7, 2, 1, 8, 2, 7])
    );
    assert_eq!(worked["steps"], json!([["1001 % 12", "5"]]));
    // The last exception is not read from the period.
    assert!(!text("kayles(70)").contains("period"));
}

#[test]
fn hackenbush_is_fused_and_then_climbed() {
    let house = "hackenbush([[0, 1], [1, 2], [2, 3], [3, 1], [3, 4], [4, 5], [0, 6]])";
    assert_has(
        &text(house),
        "fuse 1, 2 and 3 into vertex 1, which gets 3 loops",
    );
    for position in [
        house,
        "hackenbush([[0, 0], [0, 1], [1, 1], [1, 2], [1, 2], [7, 8]])",
        "hackenbush([[0, 1], [1, 2], [2, 0], [2, 3], [3, 4], [3, 5], [5, 6]])",
    ] {
        let worked = &run(&["explain", position, "--json"]).json()["working"]["parts"][0];
        assert!(checked_steps(worked) > 1);
        let last = |list: &Value| list.as_array().unwrap().last().unwrap().clone();
        let value = run(&[
            "eval",
            &format!("grundy({position})"),
            "--from",
            "definition",
        ])
        .output();
        assert_eq!(last(&last(&worked["steps"])), value.trim());
    }
}

#[test]
fn a_proved_law_is_worked_as_a_theorem_is() {
    let file = "games:\n  take(n):\n    moves: take(n - k) for k in 1..4 if k <= n\nlemmas:\n  \
        - name: fives\n    for: {n: 0..}\n    claim: grundy(take(n)) == n % 5";
    let folder = Folder::with("a.yaml", file);
    let arguments = ["explain", "take(1000000000003)", "--with", "a.yaml"];
    let key = folder.run(&arguments).output();
    assert_has(&key, "By the proved lemma fives, take(n) has value n % 5.");
    assert_has(&key, "1000000000003 % 5 = 3");
    let key = folder.run(&[&arguments[..], &["--json"]].concat()).json();
    assert_eq!(checked_steps(&key["working"]), 2);
}

#[test]
fn working_that_is_too_long_is_left_out_and_the_answer_stands() {
    let key = text("turning_turtles(set(1..300))");
    assert_has(&key, "It has value 300.");
    assert_has(&key, "This follows from the coin-turning theorem.");
}
