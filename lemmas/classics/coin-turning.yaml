title: Coin turning
order: 11
about: The value of a row of coins is the nim-sum of the values of its heads, each taken alone.
source: Berlekamp, Conway and Guy, Winning Ways, chapter 14

define:
  odious(n): 2*n + (1 - popcount(n) % 2)

lemmas:
  - name: turning-turtles
    says: A head at place n is a nim heap of n.
    for:
      heads: subsets(1..)
    claim: grundy(turning_turtles(heads)) == xor(heads)
    expect: proved

  - name: mock-turtles
    says: A head at place n is worth the nth number with an odd count of 1 bits.
    for:
      heads: subsets(1..)
    claim: grundy(mock_turtles(heads)) == xor(odious(head - 1) for head in heads)
    expect: proved

  - name: ruler
    says: A head at place n is worth the largest power of two that divides n.
    for:
      heads: subsets(1..)
    claim: grundy(ruler(heads)) == xor(low_bit(head) for head in heads)
    expect: proved

tables:
  - name: lone-heads
    for:
      n: 1..12
    columns:
      Turning Turtles: grundy(turning_turtles({n}))
      Mock Turtles: grundy(mock_turtles({n}))
      Ruler: grundy(ruler({n}))
