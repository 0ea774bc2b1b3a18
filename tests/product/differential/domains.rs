//! Random nested and dependent domains, against a count that shares no code with mexcheck.

use std::collections::BTreeSet;

use super::generate::Generator;
use super::{check, repeat, verdict};
use crate::support::gist;

/// Infinite ranges are cut off here, which is beyond every finite one.
const HORIZON: i128 = 9;

#[derive(Clone)]
enum Space {
    /// An end is a constant, plus the first variable if the flag is set.
    Range([(i128, bool); 2]),
    Endless(i128),
    Lists(Box<Space>, [usize; 2]),
    Subsets(Box<Space>, [usize; 2]),
}

/// A number is a list of one, so that all members have one type.
type Member = Vec<i128>;

impl Space {
    fn range(generator: &mut Generator, may_depend: bool) -> Space {
        Space::Range([(0, 2), (0, 4)].map(|(low, high)| {
            (
                generator.between(low, high) - 1,
                may_depend && generator.one_in(3),
            )
        }))
    }

    fn of_kind(generator: &mut Generator, kind: i128, may_depend: bool) -> Space {
        let items = Space::range(generator, may_depend);
        let lengths = [
            generator.between(0, 2) as usize,
            generator.between(0, 2) as usize,
        ];
        match kind {
            0..=2 => items,
            3 => Space::Lists(Box::new(items), lengths),
            _ => Space::Subsets(Box::new(items), lengths),
        }
    }

    fn text(&self) -> String {
        match self {
            Space::Range(ends) => ends
                .map(|(end, depends)| format!("({end}{})", if depends { " + v0" } else { "" }))
                .join(".."),
            Space::Endless(low) => format!("{low}.."),
            Space::Lists(items, [least, most]) => {
                format!("lists({}, {least}..{most})", items.text())
            }
            Space::Subsets(items, [least, most]) => {
                format!("subsets({}, {least}..{most})", items.text())
            }
        }
    }

    fn members(&self, first: i128) -> BTreeSet<Member> {
        match self {
            Space::Range(ends) => {
                let [low, high] = ends.map(|(end, depends)| end + first * i128::from(depends));
                (low..=high).map(|number| vec![number]).collect()
            }
            Space::Endless(low) => (*low..=HORIZON).map(|number| vec![number]).collect(),
            Space::Lists(items, [least, most]) | Space::Subsets(items, [least, most]) => {
                let items = items.members(first);
                let mut lists = BTreeSet::from([Vec::new()]);
                for _ in 0..*most {
                    lists.extend(
                        lists.clone().iter().flat_map(|list| {
                            items.iter().map(move |item| [&list[..], item].concat())
                        }),
                    );
                }
                let is_shaped = |list: &Member| {
                    matches!(self, Space::Lists(..)) || list.is_sorted_by(|one, next| one < next)
                };
                lists
                    .into_iter()
                    .filter(|list| list.len() >= *least && is_shaped(list))
                    .collect()
            }
        }
    }
}

/// Each variable's domain, and its `exhaustive` one.
type Variables = Vec<(Space, Option<Space>)>;

/// The cases of `for`, or only those inside `exhaustive`.
fn cases(variables: &Variables, is_narrowed: bool) -> Vec<Vec<Member>> {
    let mut cases = vec![Vec::<Member>::new()];
    for (space, narrower) in variables {
        let extended = |case: &Vec<Member>| -> Vec<Vec<Member>> {
            let first = case.first().map_or(0, |first| first[0]);
            let inside = narrower
                .as_ref()
                .filter(|_| is_narrowed)
                .unwrap_or(space)
                .members(first);
            space
                .members(first)
                .intersection(&inside)
                .map(|member| [&case[..], std::slice::from_ref(member)].concat())
                .collect()
        };
        cases = cases.iter().flat_map(extended).collect();
    }
    cases
}

fn nested_domains(generator: &mut Generator) -> String {
    let mut variables = Variables::new();
    for slot in 0..generator.between(2, 3) {
        let kind = if slot == 0 {
            0
        } else {
            generator.between(0, 4)
        };
        let is_endless = kind == 1 && generator.one_in(2);
        let space = if is_endless {
            Space::Endless(generator.between(0, 2))
        } else {
            Space::of_kind(generator, kind, slot > 0)
        };
        variables.push((
            space,
            (is_endless || generator.one_in(3)).then(|| Space::of_kind(generator, kind, slot > 0)),
        ));
    }
    let section = |key: &str, pick: fn(&(Space, Option<Space>)) -> Option<&Space>| {
        let lines: String = (0..)
            .zip(&variables)
            .filter_map(|(slot, each)| Some(format!("  v{slot}: '{}'\n", pick(each)?.text())))
            .collect();
        if lines.is_empty() {
            lines
        } else {
            format!("{key}:\n{lines}")
        }
    };
    let yaml = format!(
        "{}{}samples: 0\nclaim: isqrt(abs(v0)) >= 0",
        section("for", |each| Some(&each.0)),
        section("exhaustive", |each| each.1.as_ref())
    );
    let (lemma, context) = check(&yaml, 0.01);
    let all = cases(&variables, false).len();
    let inside = cases(&variables, true).len();
    let ran = lemma["exhaustive"]["cases"].as_u64().unwrap()
        + lemma["exhaustive"]["beyond"].as_u64().unwrap();
    assert_eq!(ran, inside as u64, "{context}");
    if gist(&lemma) == "proved exhaustion" {
        assert!(all == inside && all > 0, "{all} cases in\n{context}");
        return "exhausted".to_owned();
    }
    assert!(
        all == 0 || variables.iter().any(|each| each.1.is_some()),
        "{context}"
    );
    verdict(&lemma)
}

#[test]
fn a_domain_is_exhausted_only_if_every_case_ran() {
    repeat(
        1_500,
        nested_domains,
        &[("exhausted", 10), ("inconclusive", 5), ("error", 5)],
    );
}
