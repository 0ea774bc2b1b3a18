title: Taking $1$ to $3$
games:
  take(n):
    moves:
      - move: take(n - k) for k in 1..min(n, 3)
        name: take {k}
lemmas:
  - name: multiples-of-4
    says: A heap is lost just when $4 \mid n$.
    for: {n: 0..}
    claim: outcome(take(n)) == P iff n % 4 == 0
    expect: proved
  - name: escapes
    claim: len("\u25cb\t") == 2
  - name: even-heaps-lose
    for: {n: 0..}
    claim: outcome(take(2*n)) == P
    expect: refuted
tables:
  - name: values
    for: {n: 0..5}
    columns:
      value: grundy(take(n))
