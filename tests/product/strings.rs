//! Characters are found by their place, whatever their bytes, and with no pass through the string.

use crate::support::*;

/// Characters of one to four bytes.
const MIXED: &str = "aé€𝄞b";

/// A comprehension lists the characters, so the right sides take the path of lists.
#[test]
fn a_string_agrees_with_the_list_of_its_characters() {
    for piece in ["abcde", MIXED] {
        for claim in [
            "len(s) == n and all(s[i] == cs[i] for i in -n..n-1)",
            "all(s[i:i + k] == join(cs[i:i + k]) for i in -n-1..n+1 for k in {0, 1, 33})",
            "all(s[i::k] == join(cs[i::k]) for i in -n-1..n+1 for k in {-33, -1, 2})",
            "all(replace(s, i, t) == join(replace(cs, i, t)) for i in -n..n-1 for t in ['', 'ü', 'xy'])",
            "all((t in chars(s)) == (t in cs) for t in ['', 'a', 'ab', 'ba', '€', 'z'])",
        ] {
            let strings = format!(
                "for s in [join([c for c in '{piece}' * 14][:n])] for cs in [[c for c in s]]"
            );
            let yaml = format!("for: {{n: 0..70}}\nclaim: >-\n  all({claim} {strings})");
            let lemma = check_with_effort(&yaml, 1.0);
            assert_eq!(lemma["verdict"], "proved", "{yaml}\n{lemma:#}");
        }
    }
}

/// One pass through the string in each round would be ten times the work that this effort allows.
#[test]
fn a_loop_over_a_string_takes_linear_work() {
    for piece in ["abcde", MIXED] {
        for test in [
            "s[i] == 'a'",
            "chars(s)[i] == 'a'",
            "s[i:i + 1] == 'a'",
            "(len(s) + i) % 5 == 0",
            "s[i] in s and i % 5 == 0",
            "s[i] in chars(s) and i % 5 == 0",
        ] {
            let count = format!("sum(1 for s in ['{piece}' * k] for i in indices(s) if {test})");
            let yaml = format!("for: {{k: 4000..}}\nclaim: >-\n  {count} != 4000");
            assert_gist(&yaml, "refuted k=4000");
        }
    }
}
