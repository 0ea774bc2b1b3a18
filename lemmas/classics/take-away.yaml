title: Take-away games
order: 8
about: Games in which a move takes chips from one heap, or from two.

games:
  at_most_half(n):
    moves: at_most_half(n - k) for k in 1..n//2

lemmas:
  - name: subtract-1-3-4
    for:
      n: 0..
    claim: grundy(subtraction({1, 3, 4}, n)) == [0, 1, 0, 1, 2, 3, 2][n % 7]
    expect: proved

  - name: subtract-2-5-7
    for:
      n: 0..
    claim:
      - grundy(subtraction({2, 5, 7}, n + 22)) == grundy(subtraction({2, 5, 7}, n))
      - period({2, 5, 7}) == 22
    expect: proved

  - name: fergusons-pairing
    says: With m the least of the set, heap n + m has value 1 just when heap n has value 0.
    source: Ferguson, 1974
    for:
      S: subsets(1.., 1..)
      n: 0..
    claim: grundy(subtraction(S, n + min(S))) == 1 iff grundy(subtraction(S, n)) == 0

  - name: take-at-most-half
    says: The P-positions are one less than the powers of two.
    from: definition
    for:
      n: 1..
    claim: outcome(at_most_half(n)) == P iff n + 1 == top_bit(n + 1)
    expect: proved

  - name: fibonacci-nim
    says: A position is P just when the quota is below the least term of the heap's Zeckendorf sum.
    source: Whinihan, 1963
    for:
      n: 1..
      q: 1..
    claim: outcome(fibonacci_nim(n, q)) == P iff q < zeckendorf(n)[0]
    expect: proved

  - name: wythoffs-game
    says: The P-positions are the pairs (⌊kφ⌋, ⌊kφ⌋ + k).
    source: Wythoff, 1907
    for:
      b: 0..
      a: 0..b
    claim: outcome(wythoff(a, b)) == P iff a == floor_phi(b - a)
    expect: proved

  - name: wythoffs-values
    says: The thirteenth antidiagonal of the table of values.
    source: OEIS A004481, by N. J. A. Sloane
    claim: '[grundy(wythoff(a, 12 - a)) for a in 0..12] == [12, 9, 9, 12, 1, 1, 3, 1, 1, 12, 9, 9, 12]'

  - name: euclid
    says: The value is the whole part of |a/b - b/a|.
    source: Nivasch, 2006
    for:
      a: 1..
      b: 1..
    claim: grundy(euclid(a, b)) == floor(abs(a/b - b/a))

tables:
  - name: subtraction-table
    for:
      n: 0..23
    columns:
      '{1, 3, 4}': grundy(subtraction({1, 3, 4}, n))
      '{2, 5, 7}': grundy(subtraction({2, 5, 7}, n))
  - name: fibonacci-nim-table
    for:
      n: 0..21
      q: 1..8
    cell: grundy(fibonacci_nim(n, q))
  - name: wythoff-table
    for:
      a: 0..12
      b: 0..12
    cell: grundy(wythoff(a, b))
  - name: euclid-table
    for:
      a: 1..12
      b: 1..12
    cell: grundy(euclid(a, b))
