//! The decision procedure, against brute force on the sets that formulas stand for.

use super::*;
use crate::base::{Limits, Meter, Metered};
use crate::domain::Dice;
use crate::prove::formula::{
    Formula, FormulaKind, ListTotals, Predicate, Relation, Term, TotalAt, Totalling, Var,
};
use crate::prove::obstacle::Obstacle;

const NUMERATIONS: [Numeration; 2] = [Numeration::Binary, Numeration::Zeckendorf];

fn with_decider<T>(numeration: Numeration, body: impl FnOnce(&mut Decider<'_>) -> T) -> T {
    body(&mut Decider {
        decisions: &mut Decisions::new(numeration),
        meter: &mut Meter::new(&Limits::default()),
    })
}

fn is_valid(numeration: Numeration, formula: Formula) -> bool {
    with_decider(numeration, |decider| {
        !decider.is_satisfiable(&!formula).unwrap()
    })
}

fn terms<const N: usize>() -> [Term; N] {
    std::array::from_fn(|_| Var::fresh().into())
}

#[test]
fn there_is_no_largest_number_and_every_two_have_a_sum() {
    for numeration in NUMERATIONS {
        let [x, y] = terms();
        assert!(is_valid(
            numeration,
            Formula::for_some(|larger| x.is_below(larger))
        ));
        assert!(!is_valid(
            numeration,
            Formula::for_some(|smaller| smaller.is_below(&x))
        ));
        assert!(is_valid(
            numeration,
            Formula::for_some(|sum| sum.equals(&x + &y))
        ));
    }
}

#[test]
fn a_track_that_makes_no_difference_is_dropped() {
    let [x, y] = terms();
    let only_y = x.is_below(&y).or(&y.at_most(&x)).and(&y.equals(5));
    assert_eq!(
        with_decider(Numeration::Binary, |decider| decider
            .support(&only_y)
            .unwrap()),
        [y.as_var().unwrap()]
    );
}

#[test]
fn the_least_member_is_least_by_value() {
    let least = |numeration: Numeration, numbers: &[i128]| {
        let [x] = terms();
        let mut set = Formula::any(numbers.iter().map(|&number| x.equals(number)));
        with_decider(numeration, |decider| decider.minimise(&mut set, &[x]).ok())
    };
    for numeration in NUMERATIONS {
        assert_eq!(least(numeration, &[12, 9, 10, 1 << 70]), Some(vec![9]));
        assert_eq!(
            least(numeration, &[(1 << 80) + 1, 1 << 81]),
            Some(vec![(1 << 80) + 1])
        );
        assert_eq!(least(numeration, &[]), None);
    }
}

/// A formula in three variables, and what it says. Its quantifiers are bounded, so that brute force can check it.
type Checked = (Formula, Box<dyn Fn([i128; 3]) -> bool>);

fn random_formula(vars: [Var; 3], depth: u32, dice: &mut Dice) -> Checked {
    const BOUND: i128 = 9;
    let mut small = || dice.up_to(6) as i128 - 3;
    let coefficients = [small(), small(), small()];
    let constant = small();
    let place = usize::try_from(small().rem_euclid(3)).unwrap();
    let term = (0..3).fold(Term::from(constant), |sum, at| {
        sum.plus_times(&vars[at].into(), coefficients[at])
    });
    let value = move |point: [i128; 3]| {
        constant + (0..3).map(|at| coefficients[at] * point[at]).sum::<i128>()
    };
    let kind = if depth == 0 {
        dice.up_to(2)
    } else {
        3 + dice.up_to(4)
    };
    let mut inner = || random_formula(vars, depth - 1, dice);
    match kind {
        0 => (term.equals(0), Box::new(move |point| value(point) == 0)),
        1 => (term.at_most(0), Box::new(move |point| value(point) <= 0)),
        2 => (
            term.remainder(3).equals(1),
            Box::new(move |point| value(point).rem_euclid(3) == 1),
        ),
        3 | 4 => {
            let (left, says_left) = inner();
            let (right, says_right) = inner();
            match kind {
                3 => (
                    left.and(&!right),
                    Box::new(move |point| says_left(point) && !says_right(point)),
                ),
                _ => (
                    left.iff(&right),
                    Box::new(move |point| says_left(point) == says_right(point)),
                ),
            }
        }
        5 => {
            let (body, says) = inner();
            let with = move |mut point: [i128; 3], witness: i128| {
                point[place] = witness;
                point
            };
            let bounded = body.and(&Term::from(vars[place]).is_below(BOUND));
            (
                Formula::exists(&[vars[place]], bounded),
                Box::new(move |point| (0..BOUND).any(|witness| says(with(point, witness)))),
            )
        }
        // The arguments come in another order, and two of them may be one.
        _ => {
            let (body, says) = inner();
            let applied = Relation::new(vars, body).at([
                vars[2].into(),
                vars[place].into(),
                &Term::from(vars[0]) - 1,
            ]);
            (
                applied,
                Box::new(move |point| point[0] > 0 && says([point[2], point[place], point[0] - 1])),
            )
        }
    }
}

#[test]
fn random_formulas_hold_just_where_brute_force_says() {
    let mut dice = Dice::new(1);
    for round in 0..120 {
        let vars = std::array::from_fn(|_| Var::fresh());
        let numeration = NUMERATIONS[usize::from(round % 12 == 0)];
        let (formula, says) = random_formula(
            vars,
            if numeration == Numeration::Binary {
                3
            } else {
                1
            },
            &mut dice,
        );
        with_decider(numeration, |decider| {
            for numbers in (0..6 * 6 * 6).map(|index| [index % 6, index / 6 % 6, index / 36 * 3]) {
                let point = decider.point(&vars, &numbers).unwrap();
                assert_eq!(
                    decider.holds_at(&formula, &point).unwrap(),
                    says(numbers),
                    "{formula} at {numbers:?}"
                );
            }
            for point in decider
                .sample(&formula, &vars, &[1, 4, 9], &mut dice)
                .unwrap()
            {
                assert!(
                    says(vars.map(|var| decider.value_at(&var.into(), &point).unwrap().unwrap())),
                    "{formula}"
                );
            }
        });
    }
}

#[test]
fn floor_phi_is_the_floor_of_n_times_phi() {
    let [n] = terms();
    let floor = (&n - 30).floor_phi();
    with_decider(Numeration::Zeckendorf, |decider| {
        for number in 0..200 {
            let point = decider.point(&[n.as_var().unwrap()], &[number]).unwrap();
            #[expect(clippy::cast_possible_truncation, reason = "a small whole number")]
            let expected = ((number - 30) as f64 * (1.0 + 5_f64.sqrt()) / 2.0).floor() as i128;
            assert_eq!(decider.value_at(&floor, &point).unwrap(), Some(expected));
        }
    });
}

/// That `total` may be the xor of a list of these members.
fn may_be_xor_of(members: impl Fn(&Term) -> Formula, total: &Term) -> Formula {
    let [index, item, share] = std::array::from_fn(|_| Var::fresh());
    let share = Relation::new([index, item, share], Term::from(item).equals(share));
    let totals = vec![TotalAt {
        totalling: Totalling::Xor,
        share,
        value: total.clone(),
        var: Var::fresh(),
        is_wanted: true,
    }];
    let members = Relation::new([index, item], members(&item.into()));
    FormulaKind::MayBeTotals(ListTotals {
        members,
        totals,
        focus: true.into(),
    })
    .into()
}

#[test]
fn a_closure_is_exact_if_it_ends_and_is_everything_if_not() {
    let [total] = terms();
    let of_5_and_6 = may_be_xor_of(|item| item.equals(5).or(&item.equals(6)), &total);
    assert!(is_valid(
        Numeration::Binary,
        of_5_and_6.iff(&Formula::any([0, 3, 5, 6].map(|sum| total.equals(sum))))
    ));
    assert!(is_valid(
        Numeration::Binary,
        may_be_xor_of(Term::is_power_of_two, &total)
    ));
}

#[test]
fn work_and_memory_are_bounded() {
    let [x] = terms();
    let huge = Predicate::Remainder(1_000_003).of(&[&7.into(), &x]);
    let stop = |limits: Limits, work: u64| {
        let mut decider = Decider {
            decisions: &mut Decisions::new(Numeration::Binary),
            meter: &mut Meter::new(&limits),
        };
        let Err(Obstacle::Stopped(stop)) =
            decider.with_budget(work, |decider| decider.automaton(&huge))
        else {
            panic!("it is too large")
        };
        stop.limit()
    };
    assert_eq!(
        stop(Limits::default(), 1_000_000),
        Some(crate::base::Limit::Effort)
    );
    let mut small = Limits::default();
    small.memory_bytes = 1 << 20;
    assert_eq!(stop(small, u64::MAX), Some(crate::base::Limit::Memory));
}
