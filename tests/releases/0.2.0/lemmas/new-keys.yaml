order: 1
games:
  loop:
    endless: draw
    graph: {a: [b], b: [a, c], c: [d], d: null}
  word(s):
    moves:
      - move: word(s + c) for c in "ab"
        name: write {c}
    wins: s[-2:] == "aa"
    loses: s[-2:] == "ab"
    draws: len(s) == 3
lemmas:
  - name: heap
    for: {n: 0..}
    claim: grundy(*n) == n
    expect: proved
  - name: twice
    uses: heap
    for: {n: 0..}
    claim: outcome(*n + *n) == P
  - name: no-draw
    claim: outcome(loop("a")) != D
    expect: refuted
tables:
  - name: words
    for:
      s: '["", "a", "b"]'
    columns:
      outcome: outcome(word(s))
