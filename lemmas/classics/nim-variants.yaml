title: Nim and its relatives
order: 9
about: Games on several heaps whose solutions come down to binary digits.

define:
  misere_rule(heaps): xor(heaps) == (0 if any(heap > 1 for heap in heaps) else 1)
  # The columns in which at least two of the four heaps have a 1.
  shared(a, b, c, d): (a & b) | (c & d) | ((a | b) & (c | d))
  mate(a, b): 2 * low_bit(a xor b) - 1

lemmas:
  - name: misere-nim
    says: Play as in nim, unless every heap is 0 or 1; then leave an odd number of heaps.
    source: Bouton, 1901
    for:
      heaps: lists(0..)
    claim: misere_outcome(nim(heaps)) == P iff misere_rule(heaps)
    expect: proved

  - name: laskers-nim
    says: The values are those of nim, with 4k + 3 and 4k + 4 swapped.
    source: Sprague, 1937
    for:
      n: 1..
    claim: grundy(laskers_nim(n)) == n + [-1, 0, 0, 1][n % 4]
    expect: proved

  - name: moores-nim
    says: If a move may lower k heaps, P means that each binary column adds up to a multiple of k + 1.
    source: Moore, 1910
    for:
      k: 1..
      heaps: lists(0.., 1..)
    claim: |
      outcome(moore_nim(k, heaps)) == P iff
        all(sum(bit(heap, i) for heap in heaps) % (k + 1) == 0 for i in 0..bit_length(max(heaps)))

  - name: moores-nim-on-4-heaps
    says: With k = 2, each column has no 1s or exactly three.
    for:
      a: 0..
      b: 0..
      c: 0..
      d: 0..
    where:
      used: a | b | c | d
    claim: outcome(moore_nim(2, [a, b, c, d])) == P iff xor(a, b, c, d) == used and shared(a, b, c, d) == used
    expect: proved

  - name: staircase-nim
    says: It is nim on every other step, starting from the lowest.
    for:
      steps: lists(0..)
    claim: grundy(staircase_nim(steps)) == xor(steps[::2])
    expect: proved

  - name: welters-game
    says: The value is the nim-sum of the squares, and of 2**(j + 1) - 1 for each pair that agrees in just j low bits.
    source: Welter, 1954
    for:
      coins: subsets(0..)
    claim: grundy(welter(coins)) == xor(coins) xor xor(mate(a, b) for a, b in subsets(coins, 2))

tables:
  - name: misere-nim-table
    for:
      a: 0..7
      b: 0..7
    cell: misere_grundy(nim(a, b))
  - name: laskers-nim-table
    for:
      n: 0..16
    columns:
      value: grundy(laskers_nim(n))
  - name: moores-nim-table
    for:
      a: 0..7
      b: 0..7
    cell: grundy(moore_nim(2, [a, b, 3]))
  - name: staircase-nim-table
    for:
      a: 0..7
      c: 0..7
    cell: grundy(staircase_nim([a, 2, c]))
  - name: welters-game-table
    for:
      a: 0..8
      b: a+1..9
    cell: grundy(welter({a, b}))
