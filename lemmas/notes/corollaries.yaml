title: What the sum theorem gives
order: 6
about: A P-position has value 0, so it changes no sum. Outcomes alone do not settle a sum of two N-positions.

lemmas:
  - name: p-plus-p-is-p
    from: definition
    for:
      G: games()
      H: games()
    given:
      - outcome(G) == P
      - outcome(H) == P
    claim: outcome(G + H) == P
    expect: proved

  - name: adding-p-keeps-the-value
    from: definition
    for:
      G: games()
      H: games()
    given: outcome(H) == P
    claim: grundy(G + H) == grundy(G)
    expect: proved

  - name: g-plus-g-is-p
    from: definition
    for:
      G: games()
    claim: outcome(G + G) == P
    exhaustive:
      G: games(4)
    expect: proved

  - name: the-mirror-reply-exists
    says: Whatever the first player does in G + G, the second can make the two games equal again.
    from: definition
    for:
      G: games()
    claim: |
      all(any(same(parts(reply)[0], parts(reply)[1]) for reply in options(move)) for move in options(G + G))
    exhaustive:
      G: games(4)
    expect: proved

  - name: n-plus-n-can-be-either
    from: definition
    claim:
      - outcome(nim(1, 3)) == N and outcome(nim(1, 5, 7)) == N
      - outcome(nim(1, 3) + nim(1, 5, 7)) == N
      - outcome(nim(1, 3) + nim(1, 3)) == P

tables:
  - name: a-game-plus-itself
    from: definition
    for:
      G: '[*0, *1, *2, *5, nim(1, 3), nim(1, 2, 3), kayles(5), grundys_game(8), chomp(2, 3), wythoff(2, 3)]'
    columns:
      g(G): grundy(G)
      outcome of G: outcome(G)
      g(G + G): grundy(G + G)
      outcome of G + G: outcome(G + G)
