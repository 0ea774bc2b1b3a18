//! Every kernel and vector path, and the period windows, against the mex rule written out.

use quickcheck::Gen;

use super::*;
use crate::base::Limits;

/// Continues `values` up to `heaps`, straight from the digits of a code.
fn by_definition(digits: &[u8], is_unequal: bool, mut values: Vec<u32>, heaps: usize) -> Vec<u32> {
    let bound = 2 * values
        .iter()
        .max()
        .map_or(heaps, |&largest| heaps.max(largest as usize))
        .next_power_of_two();
    let mut reached_from = vec![usize::MAX; 2 * bound];
    for heap in values.len()..heaps {
        let mut reach = |value: u32| reached_from[value as usize] = heap;
        for (take, digit) in digits.iter().enumerate().take(heap + 1) {
            let left = heap - take;
            if digit & 1 != 0 && left == 0 || digit & 2 != 0 && left > 0 {
                reach(if left == 0 { 0 } else { values[left] });
            }
            for a in (1..=left / 2).filter(|a| digit & 4 != 0 && !(is_unequal && 2 * a == left)) {
                reach(values[a] ^ values[left - a]);
            }
            for a in (1..=left / 3).filter(|_| digit & 8 != 0) {
                for b in a..=(left - a) / 2 {
                    reach(values[a] ^ values[b] ^ values[left - a - b]);
                }
            }
        }
        values.push(narrow(
            reached_from.iter().position(|&from| from != heap).unwrap(),
        ));
    }
    values
}

fn meter(threads: usize) -> Meter {
    let mut limits = Limits::default();
    limits.threads = threads;
    Meter::new(&limits)
}

/// Runs each vector path from the values `start`, in uneven steps. Returns the last, to show which kernel it used.
fn assert_exact(code: &str, start: &[u32], heaps: usize) -> HeapValues {
    let (digits, rule) = match code {
        "Grundy's game" => (vec![4], HeapRule::grundys_game()),
        _ => OctalCode::parse(code)
            .map(|code| (code.digits.clone(), HeapRule::octal(&code)))
            .unwrap(),
    };
    let expected = by_definition(&digits, rule.is_unequal, start.to_vec(), heaps);
    let run = |(vectors, (threads, step)): (Vectors, (usize, usize))| {
        let mut game = HeapValues {
            vectors,
            values: start.to_vec(),
            ..HeapValues::new(rule.clone())
        };
        let mut meter = meter(threads);
        for heaps in (start.len()..heaps).step_by(step).chain([heaps]) {
            game.extend(heaps, &mut meter).unwrap();
        }
        let wrong = (0..heaps).find(|&heap| game.values[heap] != expected[heap]);
        assert_eq!(wrong, None, "{code} with {vectors:?} and {threads} threads");
        game
    };
    Vectors::available()
        .flat_map(|vectors| [(vectors, (1, 1_017)), (vectors, (2, heaps))])
        .map(run)
        .reduce(|_, last| last)
        .unwrap()
}

fn random_code(source: &mut Gen, alphabet: &[u8]) -> String {
    let first = *source.choose(&[0, 0, 0, 4]).unwrap();
    let length = *source.choose(&[1, 2, 3, 4, 6]).unwrap();
    format!(
        "{first}.{}",
        (0..length)
            .map(|_| *source.choose(alphabet).unwrap() as char)
            .collect::<String>()
    )
}

#[test]
fn random_codes() {
    let mut source = Gen::from_size_and_seed(1, 1);
    let sparse = (0..80).filter(|_| {
        assert_exact(&random_code(&mut source, b"01234567"), &[], 3_300)
            .sparse
            .is_some()
    });
    assert!(
        (10..70).contains(&sparse.count()),
        "both kernels should be used"
    );
    for _ in 0..20 {
        assert_exact(&random_code(&mut source, b"0123456789ABCDEF"), &[], 150);
    }
}

#[test]
fn long_runs_in_which_rare_values_keep_turning_up() {
    for code in ["0.6", "Grundy's game", "0.16", "0.56", "0.354"] {
        assert!(assert_exact(code, &[], 21_000).sparse.is_some(), "{code}");
    }
}

#[test]
fn values_outgrow_8_bits() {
    let game = assert_exact("0.007", &[], 16_000);
    assert!(game.sparse.is_none() && game.values.iter().any(|&value| value > 255));
}

/// A kernel needs only the mex rule, so it may start from made-up values.
#[test]
fn values_outgrow_16_bits() {
    // The first heap after these has an option of every 16-bit value.
    let start: Vec<u32> = (0..=2 << 16)
        .map(|heap| if heap <= 1 << 16 { heap % (1 << 16) } else { 0 })
        .collect();
    assert!(
        assert_exact("4.0", &start, start.len() + 5)
            .values
            .iter()
            .any(|&value| value >= 1 << 16)
    );
}

#[test]
fn values_outgrow_the_sets_of_the_sparse_kernel() {
    // Odd values are common. A few even ones let the mex climb past 127, where the first sets end.
    let mut source = Gen::from_size_and_seed(1, 2);
    let halves: Vec<u32> = (0..63).collect();
    let start: Vec<u32> = (0..8_000)
        .map(|heap| 2 * source.choose(&halves).unwrap() + u32::from(heap % 16 != 0))
        .collect();
    assert!(
        SparseKernel::best_for(
            &HeapRule::grundys_game(),
            &start,
            Vectors::best(),
            &mut meter(1)
        )
        .unwrap()
        .is_some()
    );
    assert!(
        assert_exact("4.0", &start, 10_000)
            .values
            .iter()
            .any(|&value| value >= 128)
    );
}

/// The least period of the last half of `values`, and from where it holds.
fn seen_period(values: &[u32]) -> Option<(usize, usize)> {
    let start = |period: usize| {
        (0..values.len() - period)
            .rfind(|&n| values[n] != values[n + period])
            .map_or(0, |n| n + 1)
    };
    (1..values.len() / 4)
        .map(|period| (start(period), period))
        .find(|found| found.0 < values.len() / 2)
}

/// However few values a proof is given, it never names a wrong period.
fn assert_windows_are_sound(name: &str, rule: &HeapRule, values: &[u32]) -> bool {
    let truth = seen_period(values);
    let proofs = (0..values.len() / 4)
        .filter_map(|count| period::prove(&values[..count], rule.window().unwrap()));
    proofs
        .inspect(|proof| assert_eq!(Some((proof.preperiod, proof.period)), truth, "{name}"))
        .count()
        > 0
}

#[test]
fn octal_windows_are_sound() {
    let is_proved = |number: &u32| {
        let code =
            OctalCode::parse(&format!("{}.{:03o}", 4 * (number / 512), number % 512)).unwrap();
        assert_windows_are_sound(
            &code.to_string(),
            &HeapRule::octal(&code),
            &by_definition(&code.digits, false, Vec::new(), 800),
        )
    };
    assert!((0..1_024).filter(is_proved).count() > 400);
}

#[test]
fn subtraction_windows_are_sound() {
    for members in 0..512_usize {
        let digits: Vec<u8> = (0..10)
            .map(|take| 3 * u8::from(members << 1 >> take & 1 == 1))
            .collect();
        let rule = HeapRule::subtraction((1..10).filter(|&take| digits[take] != 0).collect());
        let values = by_definition(&digits, false, Vec::new(), 800);
        assert!(assert_windows_are_sound(
            &format!("{rule:?}"),
            &rule,
            &values
        ));
        let mut game = HeapValues::new(rule);
        let mut meter = meter(1);
        assert!(
            (0..800)
                .rev()
                .all(|heap| game.value(heap, &mut meter).unwrap().0 == values[heap])
        );
    }
}

#[test]
fn a_proof_needs_its_whole_window_and_no_more() {
    // Kayles has period 12 from 71, so Guy and Smith's window ends at 2 * 71 + 12 + 2, and reads 12 further.
    let rule = HeapRule::octal(&OctalCode::parse("0.77").unwrap());
    let values = by_definition(&[0, 7, 7], false, Vec::new(), 168);
    assert_eq!(period::prove(&values[..167], rule.window().unwrap()), None);
    assert_eq!(
        period::prove(&values, rule.window().unwrap()),
        Some(Period {
            preperiod: 71,
            period: 12,
            window_end: 156
        })
    );
    assert!(
        HeapRule::grundys_game().window().is_none()
            && HeapRule::octal(&OctalCode::parse("0.3F").unwrap())
                .window()
                .is_none()
    );
}
