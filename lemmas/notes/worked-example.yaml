title: Nim with heaps of 8, 7, 6 and 10
order: 3
about: The example ends "reduce 9 to 0", but has no heap of 9. We read it as "reduce g to 0".

define:
  G: nim(8, 7, 6, 10)

lemmas:
  - name: value-is-3
    from: definition
    claim:
      - grundy(G) == 3
      - outcome(G) == N

  - name: winning-moves
    says: The moves to value 0 are 7 to 4, 6 to 5, and 10 to 9.
    from: definition
    claim: winning_moves(G) == {nim(8, 4, 6, 10), nim(8, 7, 5, 10), nim(8, 7, 6, 9)}

tables:
  - name: in-binary
    from: definition
    for:
      heap: state(G)
    columns:
      binary: binary(heap)
      nim-sum: binary(grundy(G))
      heap xor nim-sum: binary(heap xor grundy(G))
      wins: heap xor grundy(G) < heap
