title: Games as course staff would type them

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
