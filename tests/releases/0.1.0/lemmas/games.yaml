format: 1
title: Games
about: Every key of a game.
source: A course
games:
  take(n):
    about: Take one or two.
    example: take(3)
    requires: n < 10**6
    moves:
      - take(n - 1) if n > 0
      - take(n - 2) if n > 1
  pair(n): {start: take(n) + take(n)}
  drawn:
    graph: {a: [b, c], b: c, c: []}
define:
  g(n): grundy(take(n))
  D: '{1, 3, 4}'
  first(xs): xs[0]
claim: grundy(drawn("a")) == 2 and first(sorted(D)) == 1
