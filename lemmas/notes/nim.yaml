title: The nim theorem
order: 2
about: >
  The value of a nim position is the nim-sum s of its heaps. One move can reach every smaller nim-sum t, and none
  reaches s again, so s is the mex of the options' nim-sums, and induction does the rest.

define:
  sums_after_a_move(heaps): '{xor(state(option)) for option in options(nim(heaps))}'
  # Two numbers agree to the left of a column if they are equal once it and all to its right are filled with 1s.
  is_first_difference(a, b, column): (a & column) != (b & column) and (a | 2*column - 1) == (b | 2*column - 1)
  is_column(c): c > 0 and c == top_bit(c)
  lowers_to(heaps, i, t): |
    all(lower < heaps[i] and xor(replace(heaps, i, lower)) == t for lower in [heaps[i] xor xor(heaps) xor t])

lemmas:
  - name: value-is-nim-sum
    says: The value of a nim position is the nim-sum of its heaps.
    from: definition
    for:
      heaps: lists(0..)
    claim: grundy(nim(heaps)) == xor(heaps)
    exhaustive:
      heaps: lists(0..15, 0..4)
    expect: proved

  - name: smaller-sums-are-reached
    says: Every t below s is the nim-sum of some option. This searches the options.
    from: definition
    for:
      heaps: lists(0..)
    claim: set(0..xor(heaps)-1) <= sums_after_a_move(heaps)
    exhaustive:
      heaps: lists(0..15, 0..4)
    expect: proved

  - name: the-construction-reaches-them
    says: >
      Take a heap with a 1 in the first column where s and t differ, and xor it with s and with t. That is a legal
      move, and the new nim-sum is t.
    from: definition
    for:
      heaps: lists(0..)
      t: 0..s-1
    where:
      s: xor(heaps)
      chosen: '[i for i in indices(heaps) if heaps[i] & top_bit(s xor t) != 0]'
    claim:
      - len(chosen) > 0
      - all(lowers_to(heaps, i, t) for i in chosen)
    exhaustive:
      heaps: lists(0..15, 0..4)
      t: 0..15
    random:
      heaps: lists(0..2**60-1, 1..64)
    expect: proved

  - name: step-first-difference-is-in-s
    says: If t < s, then in the first column where they differ s has the 1.
    from: definition
    for:
      s: 1..
      t: 0..s-1
    claim:
      - any(is_first_difference(s, t, c) for c in [top_bit(s xor t)])
      - s & top_bit(s xor t) != 0
      - t & top_bit(s xor t) == 0
    expect: proved

  - name: step-xor-starts-there
    says: The first column where s and t differ is where s xor t begins.
    from: definition
    for:
      s: 1..
      t: 0..s-1
      c: 1..s
    given: is_column(c)
    claim: is_first_difference(s, t, c) iff c == top_bit(s xor t)
    expect: proved

  - name: step-some-heap-has-the-1
    says: Some heap has a 1 in that column.
    from: definition
    for:
      heaps: lists(0..)
      t: 0..s-1
    where:
      s: xor(heaps)
    claim: any(heap & top_bit(s xor t) != 0 for heap in heaps)
    expect: proved

  - name: step-that-heap-gets-smaller
    says: A heap with a 1 in that column gets smaller when it is xored with s and t.
    from: definition
    for:
      s: 1..
      t: 0..s-1
      heap: 0..
    given: heap & top_bit(s xor t) != 0
    claim: heap xor s xor t < heap
    expect: proved

  - name: step-new-sum-is-t
    says: After that move the nim-sum is t. The other heaps count only by their nim-sum.
    from: definition
    for:
      heap: 0..
      others: 0..
      t: 0..
    where:
      s: heap xor others
    claim: (heap xor s xor t) xor others == t
    expect: proved

  - name: own-sum-is-not-reached
    says: No option has the nim-sum s.
    from: definition
    for:
      heaps: lists(0..)
    claim: xor(heaps) not in sums_after_a_move(heaps)
    exhaustive:
      heaps: lists(0..15, 0..4)
    expect: proved

  - name: step-cancellation
    says: If changing one heap keeps the nim-sum, then the heap did not change.
    from: definition
    for:
      heap: 0..
      changed: 0..
      others: 0..
    claim: heap xor others == changed xor others implies heap == changed
    expect: proved

  - name: nim-sum-is-the-mex
    says: So s is the mex of the options' nim-sums.
    from: definition
    for:
      heaps: lists(0..)
    claim: mex(sums_after_a_move(heaps)) == xor(heaps)
    exhaustive:
      heaps: lists(0..15, 0..4)
    expect: proved

  - name: worked-7-and-3
    says: 111 and 011 first differ in the column of 4, and their xor is 100.
    from: definition
    claim:
      - is_first_difference(7, 3, 4)
      - 7 xor 3 == 0b100

  - name: worked-7-and-4
    says: 111 and 100 first differ in the column of 2, and their xor is 011.
    from: definition
    claim:
      - is_first_difference(7, 4, 2)
      - 7 xor 4 == 0b011

tables:
  - name: outcomes
    from: definition
    for:
      a: 0..4
      b: a..5
      c: b..6
    columns:
      value: grundy(nim(a, b, c))
      outcome: outcome(nim(a, b, c))

  - name: sums-reached
    from: definition
    for:
      a: 0..3
      b: a..4
      c: b..5
    where:
      s: xor(a, b, c)
      reached: sums_after_a_move([a, b, c])
    columns:
      nim-sum: s
      reached by a move: reached
      all smaller ones: set(0..s-1) <= reached
      its own: s in reached

  - name: worked-in-binary
    for:
      s: [7]
      t: [3, 4]
    columns:
      s in binary: binary(s)
      t in binary: binary(t)
      s xor t: binary(s xor t)
      first difference: binary(top_bit(s xor t))
