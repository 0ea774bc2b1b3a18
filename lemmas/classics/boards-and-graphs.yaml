title: Games on boards and graphs
order: 13

define:
  # A tree in which vertex v + 1 hangs from the vertex parents[v].
  tree(parents): '[[parents[v], v + 1] for v in indices(parents)]'
  branch(parents, v): xor(1 + branch(parents, w + 1) for w in indices(parents) if parents[w] == v)
  is_bipartite(n, edges): any(all((a in side) != (b in side) for a, b in edges) for side in subsets(0..n-1))

lemmas:
  - name: cram-by-symmetry
    says: A board with both sides even is P, and one with just one side even is N.
    for:
      r: 1..
      c: 1..
    given: r * c % 2 == 0
    claim: outcome(cram(r, c)) == P iff r % 2 == c % 2
    expect: proved

  - name: cram-on-one-row
    says: It is Dawson's Kayles.
    for:
      n: 0..
    claim: grundy(cram(1, n)) == grundy(dawsons_kayles(n))
    expect: proved

  - name: cram-values
    source: MCGS, University of Alberta (MIT licence)
    claim: '[grundy(cram(3, c)) for c in 3..6] + [grundy(cram(4, 5))] == [0, 1, 1, 4, 2]'

  - name: node-kayles-on-a-path
    says: It is Dawson's chess.
    for:
      n: 0..
    claim: grundy(node_kayles(n, path(n))) == grundy(dawsons_chess(n))
    expect: proved

  - name: graph-chomp-on-bipartite-graphs
    says: Only the parities of the numbers of vertices and edges count.
    source: Khandhawit and Ye, 2011
    for:
      n: 0..
      edges: graphs(n)
    given: is_bipartite(n, edges)
    claim: grundy(graph_chomp(n, edges)) == n % 2 + 2 * (len(edges) % 2)

  - name: hackenbush-colon-principle
    says: The branches at a vertex are worth the nim-sum of their values.
    source: Berlekamp, Conway and Guy, Winning Ways, chapter 7
    for:
      parents: lists(0..)
    given: all(parents[v] <= v for v in indices(parents))
    claim: grundy(hackenbush(tree(parents))) == branch(parents, 0)

  - name: hackenbush-fusion-principle
    says: A cycle through the ground is worth the parity of its length.
    source: Berlekamp, Conway and Guy, Winning Ways, chapter 7
    for:
      n: 3..
    claim: grundy(hackenbush(cycle(n))) == n % 2

tables:
  - name: cram
    for:
      r: 1..3
      c: 1..6
    cell: grundy(cram(r, c))
  - name: paths-and-cycles
    for:
      n: 3..8
    columns:
      Node Kayles, path: grundy(node_kayles(n, path(n)))
      Node Kayles, cycle: grundy(node_kayles(n, cycle(n)))
      graph Chomp, cycle: grundy(graph_chomp(n, cycle(n)))
      Hackenbush, path: grundy(hackenbush(path(n)))
