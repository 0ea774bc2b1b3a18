title: Games as course staff would type them

define:
  in_line(a, b, n): a // n == b // n or a % n == b % n or abs(a // n - b // n) == abs(a % n - b % n)
  queens(n): '{[a, b] for a in 0..n*n-1 for b in a+1..n*n-1 if in_line(a, b, n)}'

games:
  even_odd(n):
    moves:
      - even_odd(n - k) for k in 1..n-1 if k % 2 == 0
      - even_odd(0) if n % 2 == 1
  splitting(n):
    moves: splitting(a) + splitting(n - a) for a in 1..n-1 if 2*a < n
  queen(a, b):
    moves:
      - queen(a - k, b) for k in 1..a
      - queen(a, b - k) for k in 1..b
      - queen(a - k, b - k) for k in 1..min(a, b)
  stairs(steps):
    moves:
      - stairs(replace(steps, 0, steps[0] - k)) for k in 1..steps[0]
      - stairs(replace(replace(steps, i, steps[i] - k), i - 1, steps[i - 1] + k))
        for i in 1..len(steps)-1 for k in 1..steps[i]
  trominoes(free, columns):
    moves:
      - trominoes(free - {x, x + 1, x + 2}, columns) for x in free if x % columns < columns - 2 and x + 1 in free and x + 2 in free
      - trominoes(free - {x, x + columns, x + 2*columns}, columns) for x in free if x + columns in free and x + 2*columns in free
  flip(xs):
    moves: flip(xs[:i] + [0, 0] + xs[i+2:]) for i in 0..len(xs)-2 if xs[i] == 1 and xs[i + 1] == 1
  flip_again(xs):
    moves: flip_again([0 if j in {i, i + 1} else xs[j] for j in indices(xs)]) for i in 0..len(xs)-2 if xs[i:i+2] == [1, 1]
  flip_letters(s):
    moves: flip_letters(s[:i] + ".." + s[i+2:]) for i in 0..len(s)-2 if s[i:i+2] == "xx"
  thirds(n):
    moves: thirds(n - k) for k in 1..n if k % 3 != 0
  thirds_again(n):
    moves: thirds_again(n - k) for k in 1..n if k % 3 in {1, 2}
  sos(row):
    moves: sos(replace(row, i, letter)) for i in indices(row) if row[i] == "." for letter in "SO"
    loses: '"SOS" in row'
    draws: '"." not in row'
  up(n):
    endless: draw
    moves: down(m) for m in n..n*n
    loses: n == 1
  down(n):
    endless: draw
    moves: up(n // p**e) for p in set(prime_factors(n)) for e in 1..valuation(n, p)
    loses: n == 1990
  countdown(n):
    endless: draw
    moves: countdown(n - k) for k in 1..min(2, n)
  take_digit(n):
    moves: take_digit(n - d) for d in digits(n, 10) if d > 0
  guarded(n):
    moves: guarded(n - k) for k in 1..n if (k * n) % 7 < 4
  half(n):
    moves: half(n - k) for k in 1..n // 2
  drift(n, size):
    endless: draw
    moves: drift(m % size, size) for m in [n + 1, 2*n, 3*n + 1] if n > 0

lemmas:
  - name: pairs
    from: definition
    for:
      G: games(4)
      H: games(3)
    claim: grundy(G + H) == grundy(G) xor grundy(H)
    exhaustive:
      G: games(4)
      H: games(3)
