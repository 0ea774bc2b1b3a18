title: The sum theorem
order: 5
about: >
  In G + H a player moves in just one of the two games. Its value b is the nim-sum of their values: one move
  reaches every smaller value a (A1), and none reaches b (A2).
import: even-odd.yaml

define:
  nim_sum_of_parts(G): xor(grundy(part) for part in parts(G))
  mixed: |
    [chomp(r, c) for r in 1..3 for c in r..4] + [grundys_game(n) for n in 3..9] +
    [nim(a, b) for a in 0..2 for b in a+1..4] + [even_odd(n) for n in 0..9]

lemmas:
  - name: options-of-a-sum
    says: A move in G + H is a move in G or a move in H.
    from: definition
    for:
      G: games()
      H: games()
    claim: options(G + H) == {g + H for g in options(G)} | {G + h for h in options(H)}
    expect: proved

  - name: a-sum-ends-when-both-end
    from: definition
    for:
      G: games()
      H: games()
    claim: is_terminal(G + H) iff is_terminal(G) and is_terminal(H)
    expect: proved

  - name: nim-is-a-sum-of-heaps
    says: >
      A nim position is the sum of its single heaps: a move is a move in one of them, which leaves the others as
      they are. So the two have the same value.
    from: definition
    for:
      heaps: lists(0.., 1..)
    where:
      singles: sum(*heap for heap in heaps)
    claim:
      - |
        options(nim(heaps)) ==
          {nim(replace(heaps, i, state(option)[0])) for i in indices(heaps) for option in options(*(heaps[i]))}
      - grundy(singles) == grundy(nim(heaps))
    expect: proved

  - name: two-nims-make-a-longer-nim
    from: definition
    for:
      xs: lists(0..)
      ys: lists(0..)
    claim:
      - '{state(option) for option in options(nim(xs) + nim(ys))} == {state(option) for option in options(nim(xs + ys))}'
      - grundy(nim(xs) + nim(ys)) == grundy(nim(xs + ys))
    expect: proved

  - name: sum-theorem
    says: The value of G + H is the nim-sum of the values of G and H.
    from: definition
    for:
      G: games()
      H: games()
    claim: grundy(G + H) == grundy(G) xor grundy(H)
    exhaustive:
      G: games(4)
      H: games(3)
    expect: proved

  - name: sum-theorem-on-mixed-games
    says: The same, on sums of Chomp, Grundy's game, nim and the even/odd game.
    from: definition
    for:
      G: mixed
      H: mixed
    claim: grundy(G + H) == grundy(G) xor grundy(H)
    expect: proved

  - name: sum-theorem-for-a-list
    from: definition
    for:
      Gs: lists(games())
    claim: grundy(sum(Gs)) == xor(grundy(G) for G in Gs)
    expect: proved

  - name: step-sums-associate
    says: >
      The induction brackets a sum of three as (G + H) + K. Sums are flat here, so a bracket is made by giving
      G + H as one game, by its options.
    from: definition
    for:
      G: games()
      H: games()
      K: games()
    claim: grundy(game(options(G + H)) + K) == grundy(G + game(options(H + K))) == grundy(G + H + K)
    expect: proved

  - name: step-xor-associates
    from: definition
    for:
      a: 0..
      b: 0..
      c: 0..
    claim: (a xor b) xor c == a xor (b xor c)
    expect: proved

  - name: a1-smaller-values-are-reached
    says: For each a below b, some option of G + H has parts whose values have the nim-sum a.
    from: definition
    for:
      G: games()
      H: games()
      a: 0..b-1
    where:
      b: grundy(G) xor grundy(H)
    claim: any(nim_sum_of_parts(option) == a for option in options(G + H))
    expect: proved

  - name: a2-own-value-is-not-reached
    says: No option of G + H has parts whose values have the nim-sum b.
    from: definition
    for:
      G: games()
      H: games()
    claim: all(nim_sum_of_parts(option) != grundy(G) xor grundy(H) for option in options(G + H))
    expect: proved

  - name: a1-step-a-from-d
    says: With d = a xor b, the target a is d xor g1 xor g2.
    from: definition
    for:
      g1: 0..
      g2: 0..
      a: 0..b-1
    where:
      b: g1 xor g2
      d: a xor b
    claim: a == d xor g1 xor g2
    expect: proved

  - name: a1-step-leading-digit-of-d
    says: Since a < b, at the leading digit of d, a has a 0 and b has a 1.
    from: definition
    for:
      b: 1..
      a: 0..b-1
    where:
      d: a xor b
    claim:
      - top_bit(d) <= d < 2 * top_bit(d)
      - a & top_bit(d) == 0
      - b & top_bit(d) != 0
    expect: proved

  - name: a1-step-one-part-has-the-digit
    says: So one of g1 and g2 has a 1 there.
    from: definition
    for:
      g1: 0..
      g2: 0..
      a: 0..b-1
    where:
      b: g1 xor g2
      d: a xor b
    claim: g1 & top_bit(d) != 0 or g2 & top_bit(d) != 0
    expect: proved

  - name: a1-step-that-part-gets-smaller
    says: A value with a 1 at the leading digit of d gets smaller when it is xored with d.
    from: definition
    for:
      g1: 0..
      d: 1..
    given: g1 & top_bit(d) != 0
    claim: d xor g1 < g1
    expect: proved

  - name: a1-step-one-of-two-gets-smaller
    from: definition
    for:
      g1: 0..
      g2: 0..
      a: 0..b-1
    where:
      b: g1 xor g2
      d: a xor b
    claim: d xor g1 < g1 or d xor g2 < g2
    expect: proved

  - name: chomp-plus-grundys-game
    says: 3×4 Chomp plus Grundy's game on 6 has value 8.
    from: definition
    claim: grundy(chomp(3, 4) + grundys_game(6)) == 8

tables:
  - name: chomp
    from: definition
    for:
      r: 1..5
      c: 1..7
    cell: grundy(chomp(r, c))

  - name: grundys-game
    from: definition
    for:
      n: 1..24
    columns:
      value: grundy(grundys_game(n))

  - name: values-of-sums
    from: definition
    for:
      G: '[*0, *1, *3, nim(1, 4), even_odd(7), grundys_game(8), chomp(2, 3)]'
      H: '[*1, *2, nim(2, 4), grundys_game(5), chomp(2, 2)]'
    columns:
      g(G): grundy(G)
      g(H): grundy(H)
      g(G) xor g(H): grundy(G) xor grundy(H)
      g(G + H): grundy(G + H)

  - name: outcomes-of-sums
    from: definition
    for:
      G: '[*0, *1, *2, nim(1, 3), even_odd(3), grundys_game(6), chomp(2, 2)]'
      H: '[*0, *1, *2, nim(1, 3), grundys_game(6)]'
    cell: outcome(G + H)
