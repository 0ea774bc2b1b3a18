title: Patterns that fail late
order: 16
about: Each of these holds in every case that anyone would work by hand. None needs a bound or a hint to be refuted.

games:
  take_a_square(n):
    moves: take_a_square(n - k*k) for k in 1..isqrt(n)

lemmas:
  - name: no-p-position-ends-in-6
    says: In subtract-a-square, no P-position ends in the digit 6.
    for:
      n: 0..
    given: n % 10 == 6
    claim: outcome(take_a_square(n)) == N
    expect: refuted
    counterexample:
      n: 11356

  - name: grundys-game-is-n-above-932
    for:
      n: 933..
    claim: outcome(grundys_game(n)) == N
    expect: refuted
    counterexample:
      n: 1222

  - name: codes-161-and-36-agree
    for:
      n: 0..
    claim: grundy(octal("0.161", n)) == grundy(octal("0.36", n))
    expect: refuted
    counterexample:
      n: 519

  - name: chomp-has-one-winning-move
    says: Every rectangle but 1×1 has just one winning move.
    for:
      c: 2..
      r: 1..c
    claim: len(winning_moves(chomp(r, c))) == 1
    expect: refuted
    counterexample:
      c: 10
      r: 8

  - name: subtraction-is-purely-periodic
    for:
      S: subsets(1.., 1..)
    claim: preperiod(S) == 0
    expect: refuted
    counterexample:
      S: {2, 4, 7}
