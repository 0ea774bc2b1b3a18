import: ../games.yaml
lemmas:
  - name: every-key
    says: A heap plus itself is P.
    source: Page 1
    for: {n: 0..1000}
    where: {G: pair(n)}
    given: n % 2 == 0
    claim:
      - outcome(G) == P
      - g(n) == n % 3
    from: definition
    exhaustive: {n: 0..10}
    random: {n: 10..30}
    samples: 5
    expect: holds
  - name: too-bold
    for: {n: 0..9}
    claim: g(n) < 2
    expect: refuted
    counterexample: {n: 2}
tables:
  - name: values of take
    for: {n: 0..5}
    columns:
      value: g(n)
      outcome: outcome(take(n))
  - name: grid
    for: {a: 0..2, b: 0..2}
    cell: grundy(nim(a, b))
