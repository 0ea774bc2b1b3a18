title: Finite facts, and refutations

games:
  squares(n):
    moves: squares(n - k*k) for k in 1..isqrt(n)
  divide(n):
    moves: divide(n - d) for d in divisors(n) if d < n
  maze:
    graph: {gate: [yard, well], yard: [well], "a \"b\"": [gate]}
  race(n):
    moves: race(n - k) for k in 1..2 if k <= n
    draws: n == 0
    wins: n == 1
  loses_at_five(n):
    moves: loses_at_five(n - k) for k in 1..2 if k <= n
    loses: n == 5
  coprime(n):
    moves: coprime(m) for m in 1..n-1 if all(m % p != 0 for p in 2..n - 1 if n % p == 0)

lemmas:
  - name: integers
    claim:
      - 1 - 2 < 0 and min(1 - 2, 3) == -1 and (1 if 3 - 5 < 0 else 2) - 4 == -3
      - -7 // 2 == -4 and -7 % 2 == 1 and 7 // -2 == -4 and 7 % -2 == -1 and (-2)**3 == -8
      - floor(-7/2) == -4 and ceil(-7/2) == -3 and 1/3 < 1/2
      - 5 << 2 == 20 and 21 >> 2 == 5 and bit(5, 2) == 1 and (12 | 3) & 6 == 6
      - bit_length(8) == 4 and popcount(11) == 3 and low_bit(12) == 4 and top_bit(12) == 8 and gcd(12, -18) == 6
  - name: collections
    claim:
      - '[3, 1, 2][-1] == 2 and [3, 1, 2][1:] == [1, 2] and [3, 1, 2][:-1] == [3, 1] and [3, 1, 2, 5][-3:3] == [1, 2]'
      - sorted([3, 1, 3]) == [1, 3, 3] and reversed([1, 2]) == [2, 1] and [1, 2] * 2 == [1, 2, 1, 2]
      - '{1, 2} xor {2, 3} == {1, 3} and {1, 2} & {2} == {2} and {1} < {1, 2} and len({1 - 2, -1}) == 1'
      - list({[2], [1, 5], [1]}) == [[1], [1, 5], [2]] and [1, 5] < [2]
      - sum(1..4) == 10 and product(1..4) == 24 and count(n % 2 == 0 for n in 0..4) == 3 and mex(0, 1, 3) == 2
      - first(n for n in range(1, 20, 3) if n > 5) == 7 and [i * x for i, x in enumerate([4, 5])] == [0, 5]
  - name: squares-that-lose
    says: From OEIS A030193.
    claim: '[n for n in 0..40 if outcome(squares(n)) == P] == [0, 2, 5, 7, 10, 12, 15, 17, 20, 22, 34, 39]'
  - name: even-numbers-win
    for: {n: 1..60}
    where:
      is_even: n % 2 == 0
    claim: outcome(divide(n)) == (N if is_even else P)
  - name: a-graph
    claim: grundy(maze("gate")) == 2 and outcome(maze("a \"b\"")) == P
  - name: endings
    claim: '[outcome(race(n)) for n in 0..3] == [D, N, D, D]'
  - name: losing-early
    claim: is_terminal(loses_at_five(5)) and misere_outcome(loses_at_five(5)) == N
  - name: a-quantifier-in-a-rule
    for: {n: 2..30}
    claim: grundy(coprime(n)) == 1 iff n % 2 == 0
  - name: short-lists
    for:
      heaps: lists(0..2, 0..2)
    claim: misere_outcome(nim(heaps)) == P iff xor(heaps) == (0 if any(heap > 1 for heap in heaps) else 1)
  - name: one-winning-move
    claim: len(winning_moves(chomp(3, 3))) == 1
  - name: a-set-of-coins
    claim: grundy(welter({1, 4, 5})) == 7
  - name: not-every-list
    for:
      heaps: lists(1..)
    given: len(heaps) >= 2
    claim: outcome(nim(heaps)) == N
    expect: refuted
  - name: not-every-game
    for: {G: games(), H: games()}
    claim: outcome(G) == N and outcome(H) == N implies outcome(G + H) == P
    expect: refuted
  - name: not-every-set
    for:
      S: subsets(1.., 1..)
    claim: grundy(subtraction(S, 3)) <= 1
    expect: refuted
  - name: a-late-failure
    for: {n: 20..}
    claim: outcome(squares(n)) == N or n % 5 in {0, 2}
    expect: refuted
