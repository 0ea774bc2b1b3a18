//! What expressions mean. Where Python has the same expression, the expected value is Python's.

use crate::support::{assert_refusals, assert_tries, assert_values, eval};

#[test]
fn operators_bind_as_documented() {
    assert_values(
        "1 + 2 * 3 ==> 7
         2 ** 3 ** 2 ==> 512
         -2 ** 2 ==> -4
         10 - 3 - 2 ==> 5
         1 | 6 xor 3 & 2 ==> 5
         1 << 2 + 1 ==> 8
         5 xor 3 == 6 ==> true
         0..4-1 ==> [0, 1, 2, 3]
         not 1 == 2 ==> true
         true or false and false ==> true
         false implies false implies false ==> true
         false implies true iff false ==> false
         1 if false else 2 if true else 3 ==> 2
         0 <= 1 < 1 ==> false
         3 not in 1..2 ==> true
         false and 1 // 0 == 0 ==> false
         false implies 1 // 0 == 0 ==> true
         1 xor xor(2, 4) ==> 7",
    );
}

#[test]
fn numbers_are_exact() {
    assert_values(
        "[7 // 2, -7 // 2, 7 // -2, -7 // -2] ==> [3, -4, -4, 3]
         [7 % 3, -7 % 3, 7 % -3, -7 % -3] ==> [1, 2, -2, -1]
         1_000 + 0b1010 ==> 1010
         2**62 - 1 + 2**62 ==> 9223372036854775807
         1/3 + 1/6 == 1/2 ==> true
         [floor(-7/2), ceil(-7/2), floor(7/2), ceil(7/2)] ==> [-4, -3, 3, 4]
         abs(1/3 - 1/2) == min(1/6, 1) ==> true
         grundy(nim(6/2)) ==> 3
         1 >> 70 ==> 0
         0 ** 0 ==> 1",
    );
    assert_refusals(
        "2**63 ==> overflow
         2**62 + 2**62 ==> overflow
         1 << 63 ==> overflow
         (-2**62 * 2) // -1 ==> overflow
         abs(-2**62 * 2) ==> overflow
         product(1..21) ==> overflow
         fib(93) ==> overflow
         9223372036854775808 ==> 64
         1 // 0 ==> zero
         1 % 0 ==> zero
         1 / 0 ==> zero
         2 ** -1 ==> negative
         -1 xor 2 ==> negative
         nim(7/2) ==> //
         1.5 ==> help",
    );
}

#[test]
fn number_functions() {
    assert_values(
        r#"[gcd(12, 18), lcm(4, 6, 10), isqrt(24), isqrt(25), isqrt(2**62 - 1)] ==> [6, 60, 4, 5, 2147483647]
         [bit(5, 0), bit(5, 1), bit(5, 99), bit_length(8), bit_length(0), popcount(255)] ==> [1, 0, 0, 4, 0, 8]
         [top_bit(12), low_bit(12), top_bit(0), low_bit(0)] ==> [8, 4, 0, 0]
         binary(10) ==> "1010"
         digits(1234, 10) ==> [1, 2, 3, 4]
         code_digits("4.3F") ==> [4, 3, 15]
         divisors(36) ==> [1, 2, 3, 4, 6, 9, 12, 18, 36]
         prime_factors(360) ==> [2, 2, 2, 3, 3, 5]
         [n for n in 0..20 if is_prime(n)] ==> [2, 3, 5, 7, 11, 13, 17, 19]
         [is_prime(2**61 - 1), is_prime(3215031751)] ==> [true, false]
         [n for n in 0..20 if is_square(n)] ==> [0, 1, 4, 9, 16]
         valuation(48, 2) ==> 4
         [n for n in 1..30 if is_fibonacci(n)] ==> [1, 2, 3, 5, 8, 13, 21]
         [fib(1), fib(2), fib(10), fib(92)] ==> [1, 1, 55, 7540113804746346429]
         zeckendorf(100) ==> [3, 8, 89]
         [floor_phi(n) for n in 1..6] ==> [1, 3, 4, 6, 8, 9]
         floor_phi(10**18) ==> 1618033988749894848
         [nim_product(2, 2), nim_product(4, 4), nim_product(2, 4), nim_product(8, 8)] ==> [3, 6, 8, 13]
         nim_product(2**32, 2**32) == 3 * 2**31 ==> true"#,
    );
}

#[test]
fn collections() {
    assert_values(
        r#"(1, 4, 7) ==> [1, 4, 7]
         [0, 2..5] ==> [0, 2, 3, 4, 5]
         {3..1} ==> {}
         [list(range(3)), list(range(1, 3)), list(range(7, 0, -3))] ==> [[0, 1, 2], [1, 2], [7, 4, 1]]
         [[5, 6, 7][-1], [5, 6, 7][0]] ==> [7, 5]
         [(0..5)[1:], (0..5)[::2], (0..5)[::-1], (0..5)[-2:99]] ==> [[1, 2, 3, 4, 5], [0, 2, 4], [5, 4, 3, 2, 1, 0], [4, 5]]
         [1, 2] + [3] * 2 ==> [1, 2, 3, 3]
         [[1, 2] < [1, 2, 0], [2] < [1, 9]] ==> [true, false]
         {3, 1, 3} ==> {1, 3}
         [{1, 2} | {3}, {1, 2} & {2, 3}, {1, 2} xor {2, 3}, {1, 2} - {2}] ==> [{1, 2, 3}, {2}, {1, 3}, {1}]
         [{1} <= {1, 2}, {1, 3} <= {1, 2}, {1} < {1}] ==> [true, false, false]
         [a * b for a, b in [(1, 2), (3, 4)] if a > 1] ==> [12]
         [[x, y] for x in 1..2 for y in x..2] ==> [[1, 1], [1, 2], [2, 2]]
         [all(x > 0 for x in []), any(x > 0 for x in [])] ==> [true, false]
         [count(n % 2 == 0 for n in 0..4), len({1, 1}), sum(1..4), product(1..4)] ==> [3, 1, 10, 24]
         [mex(0, 1, 3), mex([]), mex({1}), xor(1, 4, 7), min(3, 2), max([3, 2])] ==> [2, 0, 0, 2, 2, 3]
         [sorted([2, 1, 2]), reversed([1, 2]), indices([7, 7]), replace([7, 7], 1, 0)] ==> [[1, 2, 2], [2, 1], [0, 1], [7, 0]]
         chars("añb") ==> ["a", "ñ", "b"]
         [path(3), cycle(3), complete(2)] == [{[0, 1], [1, 2]}, {[0, 1], [0, 2], [1, 2]}, {[0, 1]}] ==> true
         [is_connected(3, path(3)), is_connected(4, path(3))] ==> [true, false]"#,
    );
    assert_refusals(
        r#"[1, 2][2] ==> index
         min([]) ==> min
         [1, 2] == {1, 2} ==> set
         [1, "a"] ==> string
         [a for a, b in [[1, 2, 3]]] ==> 3
         range(0, 5, 0) ==> step"#,
    );
}

#[test]
fn finite_domains_have_the_counts_that_mathematics_gives() {
    assert_values(
        "[len([G for G in games(d)]) for d in 0..4] ==> [1, 2, 4, 16, 65536]
         len({xs for xs in lists(0..2, 0..3)}) ==> 40
         len({S for S in subsets(1..6)}) ==> 64
         len({S for S in subsets(1..6, 3)}) ==> 20
         len({p for p in partitions(4, 3)}) ==> 35
         len({e for e in graphs(4)}) ==> 64
         count(is_connected(4, e) for e in graphs(4)) ==> 38
         len({x for x in lists(subsets(0..1), 2)}) ==> 16",
    );
}

#[test]
fn habits_are_understood() {
    assert_values(
        "1 = 1 ==> true
         [5 ⊕ 3, 5 XOR 3] ==> [6, 6]
         [1 ≤ 1, 1 ≥ 2, 1 ≠ 1, 1 ∈ {1}] ==> [true, false, false, true]
         7 − 2 × 3 ==> 1
         grundy(∗3) ==> 3
         [true => false, false <=> false, true && false, true || false, True, False] ==> [false, true, false, true, true, false]
         9 mod 7 ==> 2
         1\u{a0}+\u{a0}1 ==> 2",
    );
}

#[test]
fn what_reads_two_ways_is_refused_with_the_fix() {
    assert_refusals(
        "1 + 9 mod 7 ==> %
         2 == 9 mod 7 ==> %
         1 == 1 xor 2 == 2 ==> parenthes
         1 != 2 != 1 ==> parenthes
         true iff true iff true ==> parenthes
         count(n for n in 0..3 if n > 1) ==> `count` counts truths
         2^3 ==> write `**` for a power or `xor` for the nim-sum
         [2k for k in 0..1] ==> 2*k
         [2(k + 1) for k in 0..1] ==> 2*
         *1 == *1 ==> `grundy(*1) == grundy(*1)` or `same(*1, *1)`
         octal(.77, 3) ==> in quotes",
    );
}

#[test]
fn printed_values_read_back() {
    let values = [
        r#"["a\"b", "c\\d"]"#,
        "{[1, 2], []}",
        "[N, P]",
        "game([*1, game([])]) + chomp(2, 2)",
        "-2**62 * 2",
        "unordered(nim(2, 1) + *0)",
    ];
    for expression in values {
        let printed = eval(expression);
        assert_eq!(
            eval(&format!("{printed} in [{expression}]")),
            "true",
            "{printed}"
        );
    }
}

#[test]
fn variables_hide_built_in_names() {
    assert_tries(
        &[],
        "max + sum > P for max in 1..2 for sum in 1..2 for P in 0..1 ==> proved exhaustion",
    );
}
