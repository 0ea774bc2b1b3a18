title: Draws and other endings
order: 14
about: >
  Where play can go round in a cycle, a position may be D: neither player can force a win.
  Other games end when something has been achieved, and not when the moves run out.

games:
  loop:
    about: A cycle of three vertices, with a way out at c.
    endless: draw
    graph: {a: [b], b: [c], c: [a, d], d: [e]}

  trap:
    about: The only way out of the cycle between x and y is a losing move, or a winning one at z.
    endless: draw
    graph: {z: [y, end], y: [z], x: [z, y], end: []}

  poker_nim(a, b, mine, yours):
    about: Nim on two heaps, but a player may put back chips from their own reserve, and adds to it what they take.
    endless: draw
    moves:
      - move: poker_nim(a - k, b, yours, mine + k) for k in -mine..a if k != 0
        name: "{'take' if k > 0 else 'put back'} {abs(k)} on heap 1"
      - move: poker_nim(a, b - k, yours, mine + k) for k in -mine..b if k != 0
        name: "{'take' if k > 0 else 'put back'} {abs(k)} on heap 2"

  epstein(n):
    about: Put on or take off the largest square that is at most the heap.
    endless: draw
    moves: epstein(n + sign * isqrt(n)**2) if n > 0 for sign in [-1, 1]

  sos(row):
    about: Write S or O in an empty cell. Whoever completes SOS wins.
    moves:
      - move: sos(replace(row, i, c)) for i, cell in enumerate(row) if cell == "." for c in "SO"
        name: write {c} in cell {i + 1}
    loses: '"SOS" in row'
    draws: '"." not in row'

  noughts(board):
    about: Noughts and crosses, with the nine cells row by row. X starts.
    moves:
      - move: noughts(replace(board, i, "XO"[count(c != "." for c in board) % 2])) for i in 0..8 if board[i] == "."
        name: play in cell {i + 1}
    loses: any(join(board[i] for i in line) in ["XXX", "OOO"] for line in LINES)
    draws: '"." not in board'

  even_total(n, mine, yours):
    about: Take one to four chips. When none is left, whoever holds an even number wins.
    moves: even_total(n - k, yours, (mine + k) % 2) for k in 1..min(4, n)
    wins: n == 0 and mine == 0

  pluses(row):
    about: Turn two adjacent pluses into minuses.
    moves: pluses(row[:i] + "--" + row[i+2:]) for i in indices(row) if row[i:i+2] == "++"

define:
  LINES: '[[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]]'

lemmas:
  - name: a-cycle-is-drawn
    says: Nobody leaves the cycle, since the move from c to d loses.
    claim: '[outcome(loop(v)) for v in "abcde"] == [D, D, D, N, P]'
    expect: proved

  - name: a-cycle-need-not-be-drawn
    says: Positions on a cycle can have a winner, a remoteness and a finite value.
    claim:
      - '[outcome(trap(v)) for v in "zyx"] == [N, P, N]'
      - '[remoteness(trap(v)) for v in "zyx"] == [1, 2, 3]'
      - '[grundy(trap(v)) for v in "zyx"] == [1, 0, 2]'
    expect: proved

  - name: poker-nim-is-nim
    says: Putting chips back never helps, and no position is drawn.
    source: Berlekamp, Conway and Guy, Winning Ways, chapter 3
    for: {a: 0..5, b: 0..5, mine: 0..3, yours: 0..3}
    claim: outcome(poker_nim(a, b, mine, yours)) == (P if a == b else N)
    expect: proved

  - name: epsteins-game
    says: From 2 and 3 the players go to and fro, although infinitely many heaps can be reached.
    source: Berlekamp, Conway and Guy, Winning Ways, chapter 15
    claim: '[outcome(epstein(n)) for n in [5, 20, 2, 3]] == [P, P, D, D]'
    expect: proved

  - name: sos-needs-seven-cells
    says: The first player wins on seven cells, and shorter rows are drawn.
    source: USA Mathematical Olympiad 1999, problem 5
    for: {n: 0..7}
    claim: outcome(sos("." * n)) == (N if n == 7 else D)
    expect: proved

  - name: noughts-and-crosses-is-drawn
    says: With best play nobody wins, and only the centre answers a corner.
    claim:
      - outcome(noughts("." * 9)) == D
      - drawing_moves(noughts("X........")) == {noughts("X...O....")}
    expect: proved

  - name: even-total
    says: From an odd number of chips, the first player loses just when it is 1 more than a multiple of 6.
    for:
      n: range(1, 60, 2)
    claim: outcome(even_total(n, 0, 0)) == P iff n % 6 == 1
    expect: proved

  - name: pluses-are-dawsons-kayles
    says: A row of n pluses is a row of n pins in Dawson's Kayles.
    for: {n: 0..14}
    claim: grundy(pluses("+" * n)) == grundy(dawsons_kayles(n))
    expect: proved

tables:
  - name: sos
    for: {n: 0..7}
    columns:
      outcome: outcome(sos("." * n))

  - name: loop
    for:
      v: '"abcde"'
    columns:
      outcome: outcome(loop(v))
      drawing moves: drawing_moves(loop(v))
