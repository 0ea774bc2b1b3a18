title: Take one, three or four

# A game is its moves. Change anything, and press Check.
games:
  take(n):
    about: Take 1, 3 or 4 chips from the heap.
    moves:
      - move: take(n - k) for k in {1, 3, 4} if k <= n
        name: take {k}
    example: take(12)

lemmas:
  - name: a-hasty-guess
    says: The first five values are at most 2. Are all?
    for:
      n: 0.. # every number from 0 up
    claim: grundy(take(n)) <= 2
    expect: refuted

  - name: losing-heaps
    for:
      n: 0..
    claim: outcome(take(n)) == P iff n % 7 in {0, 2}
