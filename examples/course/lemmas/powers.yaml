says: No power of two is a multiple of 3, so the game plays like taking one or two.
for:
  n: 0..
claim: grundy(powers(n)) == n % 3
