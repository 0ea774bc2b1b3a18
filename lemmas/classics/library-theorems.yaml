title: The theorems that the library uses
order: 17
about: >
  `mexcheck games` shows each of these formulas beside its game. Here each is checked against the mex rule alone.

lemmas:
  - name: misere-nim-formula
    from: definition
    for:
      heaps: lists(0..)
    claim: misere_grundy(nim(heaps)) == misere_nim_value(heaps)
    expect: proved

  - name: laskers-formula
    from: definition
    for:
      n: 0..
    claim: grundy(laskers_nim(n)) == laskers_nim_value(n)
    expect: proved

  - name: wythoffs-formula
    from: definition
    for:
      a: 0..
      b: 0..
    claim: outcome(wythoff(a, b)) == P iff wythoff_is_p(a, b)
    expect: proved

  - name: euclids-formula
    from: definition
    for:
      a: 1..
      b: 1..
    claim: grundy(euclid(a, b)) == euclid_value(a, b)

  - name: fibonacci-nim-formula
    from: definition
    for:
      n: 0..
      q: 0..
    claim: outcome(fibonacci_nim(n, q)) == P iff fibonacci_nim_is_p(n, q)
    expect: proved

  - name: moores-formula
    from: definition
    for:
      k: 1..3
      heaps: lists(0..)
    claim: outcome(moore_nim(k, heaps)) == P iff moore_nim_is_p(k, heaps)

  - name: staircase-formula
    from: definition
    for:
      steps: lists(0..)
    claim: grundy(staircase_nim(steps)) == staircase_nim_value(steps)
    expect: proved

  - name: welters-formula
    from: definition
    for:
      coins: subsets(0..)
    claim: grundy(welter(coins)) == welter_value(coins)

  - name: turning-turtles-formula
    from: definition
    for:
      heads: subsets(1..)
    claim: grundy(turning_turtles(heads)) == turning_turtles_value(heads)
    expect: proved

  - name: mock-turtles-formula
    from: definition
    for:
      heads: subsets(1..)
    claim: grundy(mock_turtles(heads)) == mock_turtles_value(heads)
    expect: proved

  - name: ruler-formula
    from: definition
    for:
      heads: subsets(1..)
    claim: grundy(ruler(heads)) == ruler_value(heads)
    expect: proved

  - name: cram-splits
    from: definition
    for:
      columns: 1..
      free: subsets(0..)
    claim: grundy(cram_on(columns, free)) == grundy(cram_parts(columns, free))

  - name: node-kayles-splits
    from: definition
    for:
      n: 0..5
      edges: graphs(n)
    claim: grundy(node_kayles(n, edges)) == grundy(node_kayles_parts(set(range(n)), edges))
    expect: proved

  - name: graph-chomp-splits
    from: definition
    for:
      n: 0..5
      edges: graphs(n)
    claim: grundy(graph_chomp(n, edges)) == grundy(graph_chomp_parts(set(range(n)), edges))
    expect: proved

  - name: colon-and-fusion
    from: definition
    for:
      edges: lists(lists(0..4, 2))
    claim: grundy(hackenbush(edges)) == hackenbush_value(edges)
