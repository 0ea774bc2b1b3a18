title: Winning moves

games:
  take(n):
    moves: take(n - k) for k in 1..min(n, 3)
  rook(x, y):
    moves:
      - rook(m, y) for m in 0..x-1
      - rook(x, m) for m in 0..y-1

lemmas:
  - name: none-from-a-multiple
    for: {k: 0..}
    claim: winning_moves(take(4*k)) == {}
  - name: just-one
    for: {n: 0..}
    given: n % 4 != 0
    claim: winning_moves(take(n)) == {take(n - n % 4)}
  - name: to-the-diagonal
    for: {x: 0.., y: 0..}
    given: x != y
    claim: (rook(y, y) if y < x else rook(x, x)) in winning_moves(rook(x, y))
  - name: two-heaps-of-nim
    for: {x: 0.., y: 0..x-1}
    claim: nim(y, y) in winning_moves(nim(x, y))
  - name: another-game
    for: {n: 0..}
    claim: rook(n, 0) not in options(take(n))
