title: Chomp
order: 12
about: Take an element of an order, and everything above it.

define:
  # The cells of a board but the poisoned one, and which cell lies just before which.
  cells(r, c): set(1..r*c-1)
  steps(r, c): '{[x, x + 1] for x in 1..r*c-2 if (x + 1) % c != 0} | {[x, x + c] for x in 1..r*c-1-c}'

lemmas:
  - name: rectangles-are-n
    says: By strategy stealing, the first player wins on every rectangle but 1×1.
    source: Gale, 1974
    for:
      r: 1..
      c: 1..
    given: r + c > 2
    claim: outcome(chomp(r, c)) == N
    expect: proved

  - name: two-rows
    says: Two rows are P just when the first is longer by one.
    from: definition
    for:
      a: 1..
      b: 1..a
    claim: outcome(chomp_rows(a, b)) == P iff a == b + 1
    expect: proved

  - name: divisor-chomp-is-n
    source: Schuh, 1952
    for:
      n: 2..
    claim: outcome(divisor_chomp(n)) == N
    expect: proved

  - name: chomp-is-a-poset-game
    says: Chomp is divisor Chomp on 2**a * 3**b, and poset Chomp on its grid.
    for:
      r: 1..4
      c: 1..5
    claim: |
      grundy(chomp(r, c)) == grundy(divisor_chomp(2**(r - 1) * 3**(c - 1))) == grundy(poset_chomp(cells(r, c), steps(r, c)))
    expect: proved

tables:
  - name: rectangles
    for:
      r: 1..8
      c: 1..8
    cell: grundy(chomp(r, c))
  - name: divisors
    for:
      n: 1..36
    columns:
      divisor Chomp: grundy(divisor_chomp(n))
  - name: fences
    for:
      n: 1..12
    columns:
      poset Chomp on a zigzag: grundy(poset_chomp(1..n, {[i, i + 1] if i % 2 == 1 else [i + 1, i] for i in 1..n-1}))
