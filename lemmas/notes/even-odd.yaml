title: The even/odd game
order: 4
about: >
  Take an even number of chips but not the whole pile, or take the whole of an odd pile. The first rule can also
  be read as allowing any whole even pile except 2.

games:
  even_odd(n):
    moves:
      - even_odd(n - k) for k in 1..n-1 if k % 2 == 0
      - even_odd(0) if n % 2 == 1
  even_odd_lenient(n):
    moves:
      - even_odd_lenient(n - k) for k in 1..n if k % 2 == 0 and n != 2
      - even_odd_lenient(0) if n % 2 == 1

define:
  g(n): grundy(even_odd(n))
  formula(n): 0 if n == 0 else n // 2 - 1 if n % 2 == 0 else (n + 1) // 2

lemmas:
  - name: terminal-piles
    says: Only the piles 0 and 2 have no move.
    from: definition
    for:
      n: 0..
    claim: is_terminal(even_odd(n)) iff n in {0, 2}
    expect: proved

  - name: first-values
    says: The table of the notes, for the piles 0 to 9.
    from: definition
    claim: '[g(n) for n in 0..9] == [0, 1, 0, 2, 1, 3, 2, 4, 3, 5]'

  - name: even-piles
    says: A pile of 2k chips has value k - 1.
    from: definition
    for:
      k: 1..
    claim: g(2*k) == k - 1
    expect: proved

  - name: odd-piles
    says: A pile of 2k - 1 chips has value k.
    from: definition
    for:
      k: 1..
    claim: g(2*k - 1) == k
    expect: proved

  - name: step-for-even-piles
    says: From 2k the moves lead to 2, 4, …, 2k - 2. By the formula those have the values 0 to k - 2, whose mex is k - 1.
    from: definition
    for:
      k: 1..
    where:
      piles: '{state(option)[0] for option in options(even_odd(2*k))}'
    claim:
      - piles == {2*j for j in 1..k-1}
      - mex(formula(pile) for pile in piles) == k - 1
    expect: proved

  - name: step-for-odd-piles
    says: From 2k - 1 the moves lead to 0 and 1, 3, …, 2k - 3. By the formula those have the values 0 to k - 1, whose mex is k.
    from: definition
    for:
      k: 1..
    where:
      piles: '{state(option)[0] for option in options(even_odd(2*k - 1))}'
    claim:
      - piles == {0} | {2*j - 1 for j in 1..k-1}
      - mex(formula(pile) for pile in piles) == k
    expect: proved

  - name: both-readings-agree
    says: The two readings of the first rule give the same values.
    from: definition
    for:
      n: 0..
    claim: grundy(even_odd_lenient(n)) == g(n)
    expect: proved

tables:
  - name: values
    from: definition
    for:
      n: 0..20
    columns:
      g(n): g(n)
      outcome: outcome(even_odd(n))
