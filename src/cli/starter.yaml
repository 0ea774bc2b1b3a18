# Change anything here, and run `mexcheck check`.
title: Take one, two or three

# A game is its moves. `mexcheck games` lists the ones that are built in.
games:
  take(n):
    moves: take(n - k) for k in 1..3 if k <= n

# Short names for what you use often.
define:
  g(n): grundy(take(n))

lemmas:
  - name: values
    says: A heap of n chips has value n mod 4.
    for:
      n: 0.. # every number from 0 up; `0..100` has both ends
    claim: g(n) == n % 4

  # A false claim can stay, with its counterexample.
  - name: even-heaps-lose
    for:
      n: 0..
    given: n % 2 == 0
    claim: outcome(take(n)) == P
    expect: refuted
    counterexample:
      n: 2
