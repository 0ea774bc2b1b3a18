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
