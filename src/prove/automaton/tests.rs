//! The operations on automata, against the sets that they stand for.

use std::cmp::Ordering;

use quickcheck::Gen;

use super::*;
use crate::base::Limits;

const X: Var = Var(0);
const Y: Var = Var(1);

fn meter() -> Meter {
    Meter::new(&Limits::default())
}

fn less(a: Var, b: Var) -> Automaton {
    let step = |so_far: &Ordering, letter: usize| (letter & 1).cmp(&(letter >> 1)).then(*so_far);
    Automaton::build(&[a, b], Ordering::Equal, step, |order| order.is_lt(), |_| 0, &mut meter()).unwrap()
}

fn among(var: Var, numbers: &[u128]) -> Automaton {
    let step =
        |left: &Vec<u128>, digit: usize| left.iter().filter(|&n| n % 2 == digit as u128).map(|n| n / 2).collect();
    Automaton::build(&[var], numbers.to_vec(), step, |left| left.contains(&0), |_| 0, &mut meter()).unwrap()
}

#[test]
fn there_is_no_largest_number() {
    assert_eq!(less(X, Y).exists(Y, &mut meter()).unwrap().as_constant(), Some(true));
    assert_eq!(less(X, Y).exists(X, &mut meter()).unwrap().least(Y, &mut meter()).unwrap(), Some(1));
}

#[test]
fn a_track_that_makes_no_difference_is_dropped() {
    assert!(less(X, Y).product(&less(Y, X), |a, b| a && b, &mut meter()).unwrap().is_empty());
    assert!(less(X, Y).renamed(|_| X, &mut meter()).unwrap().is_empty());
    assert_eq!(less(X, Y).product(&among(Y, &[5]), |_, b| b, &mut meter()).unwrap().tracks(), [Y]);
}

#[test]
fn the_least_member_is_least_by_value() {
    let least = |numbers: &[u128]| among(X, numbers).least(X, &mut meter());
    assert_eq!(least(&[12, 9, 10, 1 << 70]).unwrap(), Some(9));
    assert_eq!(least(&[(1 << 100) + 1, 1 << 101]).unwrap(), Some((1 << 100) + 1));
    assert_eq!(least(&[]).unwrap(), None);
    assert!(least(&[1 << 125]).is_err());
}

#[test]
fn too_many_variables_are_refused() {
    assert!(sorted_tracks((0..18).map(Var)).is_ok() && sorted_tracks((0..19).map(Var)).is_err());
}

/// `numbers[i]` is the value of `Var(i)`.
fn holds(automaton: &Automaton, numbers: &[usize]) -> bool {
    let letter = |digit: usize| {
        automaton.tracks.iter().enumerate().map(|(place, var)| (numbers[var.0 as usize] >> digit & 1) << place).sum()
    };
    automaton.accepting[(0..8).fold(0, |state, digit| automaton.step(state, letter(digit))) as usize]
}

/// A set of triples. In some states most letters stay, so that those are nearly dead.
fn random_set(source: &mut Gen) -> Automaton {
    let mut row = |state: usize| -> Vec<usize> {
        let stays = *source.choose(&[0, 12]).unwrap();
        (0..8).map(|_| *source.choose(&[vec![state; stays], vec![0, 1, 2, 3]].concat()).unwrap()).collect()
    };
    let (next, good): (Vec<Vec<usize>>, usize) = ((0..4).map(&mut row).collect(), *source.choose(&[0, 1]).unwrap());
    // Only a letter other than zero may change the verdict.
    let step = |&(state, verdict): &(usize, bool), letter: usize| {
        (next[state][letter], if letter == 0 { verdict } else { next[state][letter] == good })
    };
    Automaton::build(&[X, Y, Var(2)], (0, good == 0), step, |state| state.1, |_| 0, &mut meter()).unwrap()
}

#[test]
fn exists_agrees_with_a_search_for_the_witness() {
    let mut source = Gen::from_size_and_seed(1, 1);
    for round in 0..300 {
        let (set, place) = (random_set(&mut source), round % 3);
        let set = if round % 2 == 0 { set } else { set.not() };
        let projected = set.exists(Var(place as u32), &mut meter()).unwrap();
        for others in 0..16 {
            let triple = |witness: usize| {
                let mut numbers = vec![others / 4, others % 4];
                numbers.insert(place, witness);
                numbers
            };
            // Beyond the others' two digits, a witness needs one digit for each state at most.
            assert_eq!(holds(&projected, &triple(0)), (0..128).any(|witness| holds(&set, &triple(witness))), "{set:?}");
        }
    }
}

#[test]
fn a_machine_with_endless_states_is_given_up() {
    let vars: Vec<Var> = (0..12).map(Var).collect();
    let build = |meter: &mut Meter| Automaton::build(&vars, 0_u32, |count, _| count + 1, |_| true, |_| 0, meter);
    assert!(matches!(build(&mut meter()), Err(crate::prove::Obstacle::Outside(_))));
    let mut short = meter();
    short.allow(1_000_000);
    assert!(matches!(build(&mut short), Err(crate::prove::Obstacle::Stopped(_))));
}
