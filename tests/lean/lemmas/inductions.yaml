title: Games on a few numbers

games:
  one_three_four(n):
    about: Take 1, 3 or 4 chips.
    moves: one_three_four(n - k) for k in {1, 3, 4} if k <= n
  up_to_three(n):
    moves: up_to_three(n - k) for k in 1..min(3, n)
  halve(n):
    moves: halve(n - k) for k in 1..n // 2
  rook(x, y):
    moves:
      - rook(m, y) for m in 0..x-1
      - rook(x, m) for m in 0..y-1
  king(x, y):
    moves: king(x - a, y - b) for a, b in [[1, 0], [0, 1], [1, 1]] if a <= x and b <= y
  share(x, y):
    about: Take two chips or more from one heap, and put half of them on the other.
    moves:
      - share(x - 2*k, y + k) for k in 1..x // 2
      - share(x + k, y - 2*k) for k in 1..y // 2
  empty_and_divide(a, b):
    requires: a >= 1 and b >= 1
    moves: empty_and_divide(k, whole - k) for whole in [a, b] for k in 1..whole-1
  no_more(n, quota):
    moves: no_more(n - k, k) for k in 1..min(n, quota)
  even_total(n, mine):
    moves: even_total(n - k, (1 + n + mine) % 2) for k in 1..min(4, n)
    wins: n == 0 and mine == 0
  exactly_one(n):
    about: Take 1 or 2. Whoever is left one chip loses, and with none the game is drawn.
    moves: exactly_one(n - k) for k in 1..2 if k <= n
    loses: n == 1
    draws: n == 0
  climb(n):
    about: Add 1 to 3, and stay at most 100.
    moves: climb(n + k) for k in 1..3 if n + k <= 100
  down_to_one(n):
    about: From an empty heap it would run below 0.
    moves: down_to_one(n - 1) if n != 1
  ping(n):
    moves: pong(n - k) for k in 1..2 if k <= n
  pong(n):
    moves: ping(n - 1) if n >= 1
  one_pass(n, may_pass):
    moves:
      - one_pass(n - k, may_pass) for k in 1..min(2, n)
      - one_pass(n, false) if may_pass and n > 0
  steps(n):
    moves: (steps(n - 3) if n >= 10 else steps(n - 1)) if n > 0
  two_piles(piles):
    moves: two_piles(replace(piles, i, piles[i] - 1)) for i in indices(piles) if piles[i] > 0

define:
  LONGEST: 3

lemmas:
  - name: table-of-values
    for: {n: 0..}
    claim: grundy(one_three_four(n)) == [0, 1, 0, 1, 2, 3, 2][n % 7]
  - name: named-modulus
    says: The multiples of 4 lose.
    for: {n: 0..}
    claim: outcome(up_to_three(n)) == P iff n % (LONGEST + 1) == 0
  - name: misere-outcomes
    for: {n: 0..}
    claim: misere_outcome(up_to_three(n)) == (P if n % 4 == 1 else N)
  - name: misere-values
    for: {n: 0..}
    claim: misere_grundy(up_to_three(n)) == [1, 0, 2, 3][n % 4]
  - name: misere-sum
    for: {a: 0.., b: 0..}
    claim: misere_outcome(up_to_three(a) + up_to_three(b)) == misere_outcome(nim(a % 4, b % 4))
  - name: a-bound
    for: {n: 0..}
    claim: grundy(halve(n)) <= 2*n / 2
  - name: one-below-a-power
    for: {n: 1..}
    claim: outcome(halve(n)) == P iff n & (n + 1) == 0
  - name: rook-is-nim
    for: {x: 0.., y: 0..}
    claim: grundy(rook(x, y)) == x xor y
  - name: both-even
    for: {x: 0.., y: 0..}
    claim: outcome(king(x, y)) == P iff x % 2 == 0 and y % 2 == 0
  - name: near-the-diagonal
    for: {x: 0.., y: 0..}
    claim: outcome(share(x, y)) == P iff abs(x - y) <= 1
  - name: both-odd
    for: {a: 1.., b: 1..}
    claim: outcome(empty_and_divide(a, b)) == P iff a % 2 == 1 and b % 2 == 1
  - name: lowest-digit
    for: {n: 1.., q: 1..}
    claim: outcome(no_more(n, q)) == N iff q >= low_bit(n)
  - name: first-move
    uses: lowest-digit
    for: {n: 2..}
    claim: outcome(no_more(n, n - 1)) == P iff n == top_bit(n)
  - name: with-wins
    for: {n: 1..}
    given: n % 2 == 1
    claim: outcome(even_total(n, 0)) == N iff n % 6 != 1
  - name: with-draws
    for: {n: 0..}
    claim: outcome(exactly_one(n)) == (D if n == 0 else P if n % 3 == 1 else N)
  - name: upwards
    for: {n: 0..}
    claim: outcome(climb(n)) == P iff n >= 100 or n % 4 == 0
  - name: in-a-region
    for: {n: 1..}
    claim: grundy(down_to_one(n)) == (n + 1) % 2
  - name: partners
    for: {n: 6..}
    claim: outcome(ping(n)) == N and outcome(pong(n)) == P
  - name: a-truth-in-the-position
    for: {n: 0..}
    claim: grundy(one_pass(n, false)) == n % 3
  - name: with-the-pass
    for: {n: 4..}
    claim: outcome(one_pass(n, true)) == P iff n % 3 == 1
  - name: a-conditional-move
    for: {n: 1..}
    claim: grundy(steps(n)) == (0 if n % 2 == 0 else 1)
  - name: a-list-of-two
    for: {a: 0.., b: 0..}
    claim: grundy(two_piles([a, b])) == (a + b) % 2
  - name: splitting
    for: {n: 1..}
    claim: grundy(laskers_nim(n)) == n + [-1, 0, 0, 1][n % 4]
  - name: a-sum-of-three
    for: {a: 0.., b: 0.., c: 0..}
    claim: outcome(up_to_three(a) + *b + nim(c, 1)) == P iff a % 4 xor b == c xor 1
  - name: misere-nim
    for: {a: 0.., b: 0.., c: 0..}
    claim: misere_outcome(nim(a, b, c)) == P iff xor(a, b, c) == (0 if max(a, b, c) > 1 else 1)
  - name: a-winning-move
    for: {n: 0..}
    given: n % 4 != 0
    claim: '{state(G)[0] for G in winning_moves(up_to_three(n))} == {n - n % 4}'
  - name: fails-far-out
    for: {n: 0..}
    claim: grundy(up_to_three(n)) != 3 or n < 10**12
    expect: refuted
  - name: every-game-is-a-heap
    for: {G: games()}
    claim: outcome(G + *(grundy(G))) == P
  - name: counting-ones
    for: {n: 1..}
    claim: outcome(halve(n)) == P iff popcount(n + 1) == 1
  - name: parity-of-ones
    for: {a: 0.., b: 0..}
    claim: popcount(a xor b) % 2 == popcount(a) % 2 xor popcount(b) % 2
  - name: two-rows-of-chomp
    for: {a: 1.., b: 1..a}
    claim: outcome(chomp_rows(a, b)) == P iff a == b + 1
