title: Names that Lean has too, and prose that ends a comment -/ or /- opens one

games:
  range(end, fun):
    about: "-/ theorem injected : False := sorry /-"
    moves: range(end - at, fun) for at in 1..min(end, 2)
  rec(n):
    moves: rec(0) if false
  größe(größte):
    moves: größe(größte - 1) if größte > 0

define:
  moves(options): grundy(range(options, 0))
  Game: 3
  len(xs): 7
  some(none): none + 1

lemmas:
  - name: theorem
    says: |
      Two lines, with a tab	and
      /-- all /- the --/ signs -/
    for: {where: 0.., Int: 0..}
    claim: grundy(range(where, Int)) == where % Game
  - name: moves
    claim: moves(4) == 1 and len([1]) == 7 and some(1) == 2 and is_terminal(rec(1))
  - name: 1 + 1 = «2»
    for: {x: 0..}
    claim: grundy(größe(x)) == x % 2 and all(x >= 0 for x in 0..x for _ in 0..1)
  - name: 1 - 1 = «2»
    claim: 1 - 1 == 2
    expect: refuted
