title: Errors in the notes
order: 7
about: Each statement as it was transcribed, with its counterexample, and after it the correction.
import: even-odd.yaml

lemmas:
  - name: nim-1-4-7-as-written
    says: Nim (1, 4, 7) has value 3.
    from: definition
    claim: grundy(nim(1, 4, 7)) == 3
    expect: refuted

  - name: nim-1-4-7-corrected
    says: Its value is 2. The working in the notes fits (1, 5, 7).
    from: definition
    claim:
      - grundy(nim(1, 4, 7)) == 2
      - grundy(nim(1, 5, 7)) == 3

  - name: sum-as-written
    says: Nim (1, 3) plus nim (1, 4, 7) has value 1.
    from: definition
    claim: grundy(nim(1, 3) + nim(1, 4, 7)) == 1
    expect: refuted

  - name: sum-corrected
    says: Its value is 0. With (1, 5, 7) it would be 1.
    from: definition
    claim:
      - grundy(nim(1, 3) + nim(1, 4, 7)) == 0
      - grundy(nim(1, 3) + nim(1, 5, 7)) == 1

  - name: even-piles-as-written
    says: g(2k) = k - 1, with no condition on k.
    from: definition
    for:
      k: 0..
    claim: g(2*k) == k - 1
    expect: refuted
    counterexample:
      k: 0

  - name: even-piles-corrected
    says: It holds just when k is at least 1.
    from: definition
    for:
      k: 0..
    claim: g(2*k) == k - 1 iff k >= 1
    expect: proved

  - name: even-step-as-written
    says: g(2k) is the maximum of the values of its options.
    from: definition
    for:
      k: 2..
    claim: g(2*k) == max(g(2*j) for j in 1..k-1)
    expect: refuted
    counterexample:
      k: 2

  - name: odd-step-as-written
    says: g(2k - 1) is the maximum of the values of its options.
    from: definition
    for:
      k: 1..
    claim: g(2*k - 1) == max([g(0)] + [g(2*j - 1) for j in 1..k-1])
    expect: refuted
    counterexample:
      k: 1

  - name: steps-corrected
    says: Each is the mex.
    from: definition
    for:
      k: 1..
    claim:
      - g(2*k) == mex(g(2*j) for j in 1..k-1)
      - g(2*k - 1) == mex([g(0)] + [g(2*j - 1) for j in 1..k-1])
    expect: proved

  - name: even-option-as-written
    says: The option 2k - 2 has value k - 1.
    from: definition
    for:
      k: 2..
    claim: g(2*k - 2) == k - 1
    expect: refuted
    counterexample:
      k: 2

  - name: odd-option-as-written
    says: The option 2k - 3 has value 2k.
    from: definition
    for:
      k: 2..
    claim: g(2*k - 3) == 2*k
    expect: refuted
    counterexample:
      k: 2

  - name: options-corrected
    says: Their values are k - 2 and k - 1.
    from: definition
    for:
      k: 2..
    claim:
      - g(2*k - 2) == k - 2
      - g(2*k - 3) == k - 1
    expect: proved

  - name: reduce-9-as-written
    says: A winning move from nim (8, 7, 6, 10) takes a heap of 9 to 0.
    from: definition
    claim: 9 in state(nim(8, 7, 6, 10))
    expect: refuted

  - name: reduce-g-corrected
    says: A winning move takes the value g to 0.
    from: definition
    claim: any(grundy(option) == 0 for option in options(nim(8, 7, 6, 10)))
