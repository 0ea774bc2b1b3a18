title: Strategies
order: 15
about: A strategy is a definition from a position to one of its options. It is played against every reply.

define:
  chips(G): state(G)[0]
  take_the_most(G): first(g for g in options(G) if chips(g) == min(chips(h) for h in options(G)))
  to_a_multiple_of_4(G): first(g for g in options(G) if chips(g) % 4 == 0)
  level_the_heaps(G): nim([min(state(G))] * 2)

lemmas:
  - name: greed-fails
    says: Always taking the most chips, of 1, 3 or 4, loses a position that could be won.
    for: {n: 0..}
    where:
      G: subtraction({1, 3, 4}, n)
    claim: outcome(G) == N implies wins_by(G, take_the_most)
    expect: refuted
    counterexample: {n: 5}

  - name: multiples-of-four-win
    says: When 1, 2 or 3 chips may be taken, moving to a multiple of 4 wins whenever there is a win.
    for: {n: 0..200}
    where:
      G: subtraction({1, 2, 3}, n)
    claim: outcome(G) == N implies wins_by(G, to_a_multiple_of_4)
    expect: proved

  - name: the-second-player-copies
    says: From two equal heaps, the second player wins by levelling them after each move.
    for: {n: 1..12}
    claim: all(wins_by(g, level_the_heaps) for g in options(nim(n, n)))
    expect: proved

tables:
  - name: greed
    for: {n: 1..14}
    where:
      G: subtraction({1, 3, 4}, n)
    columns:
      outcome: outcome(G)
      greed wins: wins_by(G, take_the_most)
