title: Statements that Lean could take for others

games:
  take(n):
    moves: take(n - k) for k in 1..min(n, 3)
  opening(n):
    moves: closing(1..n) if n > 0
  closing(S):
    moves: opening(0) if len(S) > 0
  coprime(n):
    moves: coprime(m) for m in 1..n-1 if not any(m % p == 0 and n % p == 0 for p in 2..m)
  flag(isTrue, isFalse):
    moves: flag(isTrue - 1, isFalse) if isTrue > 0

define:
  before: 3

lemmas:
  - name: iff-after-a-guard
    for: {n: 0..}
    claim: n >= 1 iff n != 0
  - name: iff-refuted
    for: {n: 1..}
    claim: n > 2 iff n > 3
    expect: refuted
  - name: a-game-with-a-range
    claim: grundy(opening(2)) == 0
  - name: that-game-with-a-set
    claim: closing({1, 2}) in options(opening(2))
  - name: subscripts
    for: {before₂: 0..2}
    claim: before₂ < before
  - name: no-list-has-a-negative-length
    for: {xs: "lists(0..1, [-1, 1])"}
    claim: len(xs) == 1
  - name: shifts-need-naturals
    for: {n: 1..}
    claim: (n - 1) >> 1 < n and bit(n - 1, 0) != n % 2
  - name: a-position-must-exist
    for: {n: 1..}
    claim: state(take(n - 1)) == [n - 1]
  - name: a-loop-that-stops-early
    claim: grundy(coprime(9)) == 2
  - name: nested-ranges
    for: {n: 0..}
    claim: all(j * n >= 0 for k in 0..2 for j in 0..k)
  - name: _root_
    claim: grundy(flag(3, 0)) == 1
