title: Take one, three or four

# A game is its moves. Change anything, and press Check.
games:
  take(n):
    moves:
      - move: take(n - k) for k in {1, 3, 4} if k <= n
        name: take {k}
    example: take(12)

lemmas:
  - name: losing-heaps
    for:
      n: 0.. # every number from 0 up
    claim: outcome(take(n)) == P iff n % 7 in {0, 2}

  - name: a-hasty-guess
    says: The first few values suggest that none is above 2.
    for:
      n: 0..
    claim: grundy(take(n)) <= 2
    expect: refuted
