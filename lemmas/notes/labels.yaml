title: Grundy labels and the nim-sum
order: 1
about: >
  A position's value is the least number that is not the value of one of its options. The nim-sum, or xor, adds
  binary numerals column by column and drops every carry.

define:
  is_p(G): all(not is_p(option) for option in options(G))
  column(n, i): n // 2**i % 2

lemmas:
  - name: zero-is-p
    says: The value is 0 exactly at the P-positions, those from which no move leads to a P-position.
    from: definition
    for:
      G: games()
    claim: grundy(G) == 0 iff is_p(G)
    expect: proved

  - name: value-is-mex
    says: No option has the position's value, and every smaller value is some option's.
    from: definition
    for:
      G: games()
    where:
      values: '{grundy(option) for option in options(G)}'
    claim:
      - grundy(G) not in values
      - set(0..grundy(G)-1) <= values
    expect: proved

  - name: xor-adds-without-carry
    says: Each binary digit of a xor b is the sum of the two digits in its column, modulo 2.
    from: definition
    for:
      a: 0..
      b: 0..
      i: 0..
    claim: column(a xor b, i) == (column(a, i) + column(b, i)) % 2
    expect: proved

tables:
  - name: xor
    for:
      a: 0..15
      b: 0..15
    cell: a xor b
