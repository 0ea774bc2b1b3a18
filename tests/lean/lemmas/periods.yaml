title: Periods

games:
  crosses(n):
    moves:
      - crosses(max(n - 2, 0)) if n >= 1
      - crosses(i - 2) + crosses(n - i - 1) for i in 2..n-1

define:
  TAKES: '{2, 4, 7}'

lemmas:
  - name: a-subtraction-game
    for: {n: 0..}
    claim: outcome(subtraction({4, 1, 3}, n)) == P iff n % 7 in {0, 2}
  - name: with-a-preperiod
    for: {n: 8..}
    claim: grundy(subtraction(TAKES, n + 3)) == grundy(subtraction(TAKES, n))
  - name: a-range-of-takes
    for: {n: 0..}
    claim: grundy(subtraction(1..10, n)) == n % 11
  - name: kayles
    for: {n: 71..}
    claim: grundy(kayles(n + 12)) == grundy(kayles(n))
  - name: an-octal-code
    for: {n: 1..}
    claim: outcome(octal(".77", n)) == N
  - name: ones-own-game
    for: {n: 52..}
    claim: grundy(crosses(n + 34)) == grundy(crosses(n))
