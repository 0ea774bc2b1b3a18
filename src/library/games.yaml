title: The games that come with mexcheck

games:
  nim(heaps):
    about: Lower one heap. Heaps keep their places, empty ones too.
    example: nim([1, 4, 7])
    moves:
      - move: nim(replace(heaps, i, m)) for i in indices(heaps) for m in 0..heaps[i]-1
        name: take {heaps[i] - m} from heap {i + 1}
    theorem:
      name: misère nim theorem
      function: misere_nim_value
      misere_grundy: xor(heaps) xor (1 if all(h < 2 for h in heaps) else 0)
      tries: nim(replace(heaps, i, m))
        for s in [xor(heaps)] for i in indices(heaps) for m in {0, 1, heaps[i] xor s} if m < heaps[i]

  subtraction(S, n):
    about: Take s chips, for some s in the set S.
    example: subtraction({1, 3, 4}, 10)
    requires: _all_positive(S)
    moves:
      - move: subtraction(S, n - s) for s in S if s <= n
        name: take {s}

  octal(code, n):
    about: >
      Take k chips from a heap and leave j nonempty heaps, if bit j of the code's digit k is set.
      Hexadecimal digits allow three heaps.
    example: octal("0.77", 10)
    moves:
      - move: octal(code, 0) if n in _takes(code, 0)
        name: take all {n}
      - move: octal(code, n - k) for k in _takes(code, 1) if k < n
        name: take {k}
      - move: octal(code, a) + octal(code, n - k - a) for k in _takes(code, 2) for a in 1..(n - k) // 2
        name: take {k} and leave heaps of {a} and {n - k - a}
      - move: octal(code, a) + octal(code, b) + octal(code, n - k - a - b)
          for k in _takes(code, 3) for a in 1..(n - k) // 3 for b in a..(n - k - a) // 2
        name: take {k} and leave heaps of {a}, {b} and {n - k - a - b}

  kayles(n):
    about: Knock down one pin of a row, or two that stand together. The octal game 0.77.
    example: kayles(10)
    moves:
      - move: kayles(n - k) for k in 1..2 if k <= n
        name: knock down {k} at the end
      - move: kayles(a) + kayles(n - k - a) for k in 1..2 for a in 1..(n - k) // 2
        name: knock down {k} and leave rows of {a} and {n - k - a}

  dawsons_chess(n):
    about: Take a counter of a row, and its neighbours with it. The octal game 0.137.
    example: dawsons_chess(10)
    moves:
      - move: dawsons_chess(0) if n == 1
        name: take the only counter
      - move: dawsons_chess(n - k) for k in 2..3 if k <= n
        name: take {k} at the end
      - move: dawsons_chess(a) + dawsons_chess(n - 3 - a) for a in 1..(n - 3) // 2
        name: take 3 and leave rows of {a} and {n - 3 - a}

  dawsons_kayles(n):
    about: Knock down two pins that stand together. The octal game 0.07.
    example: dawsons_kayles(10)
    moves:
      - move: dawsons_kayles(n - 2) if n >= 2
        name: knock down 2 at the end
      - move: dawsons_kayles(a) + dawsons_kayles(n - 2 - a) for a in 1..(n - 2) // 2
        name: knock down 2 and leave rows of {a} and {n - 2 - a}

  grundys_game(n):
    about: Split a heap into two unequal nonempty heaps.
    example: grundys_game(6)
    moves:
      - move: grundys_game(a) + grundys_game(n - a) for a in 1..(n - 1) // 2
        name: split {n} into {a} and {n - a}

  laskers_nim(n):
    about: Lower a heap, or split it into two nonempty heaps.
    example: laskers_nim(7)
    moves:
      - move: laskers_nim(m) for m in 0..n-1
        name: take {n - m}
      - move: laskers_nim(a) + laskers_nim(n - a) for a in 1..n // 2
        name: split {n} into {a} and {n - a}
    theorem:
      name: Lasker's theorem
      function: laskers_nim_value
      grundy: n + 1 if n % 4 == 3 else n - 1 if n % 4 == 0 and n > 0 else n

  chomp_rows(rows):
    about: >
      Chomp, by its row lengths, longest first. Bite a cell, and all the cells to its right and below it.
      The first cell of the first row is poisoned, and never taken.
    example: chomp_rows([4, 4, 2])
    requires: len(rows) > 0 and rows[-1] > 0 and all(rows[i - 1] >= rows[i] for i in 1..len(rows)-1)
    moves:
      - move: chomp_rows(rows[:r]) for r in 1..len(rows)-1
        name: bite row {r + 1}, column 1
      - move: chomp_rows(rows[:r] + [min(row, c) for row in rows[r:]]) for r in indices(rows) for c in 1..rows[r]-1
        name: bite row {r + 1}, column {c + 1}

  chomp(r, c):
    about: Chomp on r rows of c cells.
    example: chomp(3, 4)
    requires: r >= 1 and c >= 1
    start: chomp_rows([c] * r)

  divisor_chomp(n):
    about: From the divisors of n other than 1, remove one and all its multiples.
    example: divisor_chomp(12)
    requires: n >= 1
    start: divisor_chomp_on(set(divisors(n)) - {1})

  divisor_chomp_on(numbers):
    about: Divisor Chomp on the numbers that are left.
    example: divisor_chomp_on({2, 3, 6})
    requires: 0 not in numbers
    moves:
      - move: divisor_chomp_on({m for m in numbers if m % d != 0}) for d in numbers
        name: remove {d} and its multiples

  poset_chomp(elements, below):
    about: Remove an element and all above it. The order is the closure of the pairs [lower, upper].
    example: poset_chomp({1, 2, 3}, {[1, 2], [1, 3]})
    requires: _is_acyclic(below)
    moves:
      - move: poset_chomp(elements - _upwards(below, {x}), below) for x in elements
        name: remove {x} and all above it

  wythoff(a, b):
    about: Lower one heap, or both by the same amount.
    example: wythoff(3, 5)
    moves:
      - move: wythoff(m, b) for m in 0..a-1
        name: take {a - m} from heap 1
      - move: wythoff(a, m) for m in 0..b-1
        name: take {b - m} from heap 2
      - move: wythoff(a - k, b - k) for k in 1..min(a, b)
        name: take {k} from both heaps
    theorem:
      name: Wythoff's theorem
      function: wythoff_is_p
      is_p: abs(a - b) <= min(a, b) and min(a, b) == floor_phi(abs(a - b))
      tries: wythoff(x, y)
        for d in {abs(a - b)} | {k for h in [a, b] for j in [floor_phi(h) - h, 2*h - floor_phi(h)] for k in j-1..j+1 if k >= 0}
        for x, y in [[floor_phi(d), floor_phi(d) + d], [floor_phi(d) + d, floor_phi(d)]]
        if x + y < a + b and (x == a or y == b or a - x == b - y)

  euclid(a, b):
    about: Take a positive multiple of the smaller number from the larger. Both stay positive.
    example: euclid(7, 19)
    requires: a > 0 and b > 0
    moves:
      - move: euclid(a - k*b, b) for k in 1..(a - 1) // b
        name: take {k} × {b} from {a}
      - move: euclid(a, b - k*a) for k in 1..(b - 1) // a
        name: take {k} × {a} from {b}
    theorem:
      name: Nivasch's theorem
      function: euclid_value
      # The floor of |a/b - b/a|, in a form that cannot overflow.
      grundy: max(a, b) // min(a, b) - (1 if (max(a, b) % min(a, b)) / min(a, b) < min(a, b) / max(a, b) else 0)
      tries: euclid(x, y) for low in [min(a, b)] for k in 0..1 if k < (max(a, b) - 1) // low
        for m in [(max(a, b) - 1) % low + 1 + k*low] for x, y in [[m, b] if a > b else [a, m]]

  fibonacci_nim(n, q):
    about: Take k chips, from 1 to the quota q. The next quota is 2k.
    example: fibonacci_nim(13, 12)
    moves:
      - move: fibonacci_nim(n - k, 2*k) for k in 1..min(n, q)
        name: take {k}
    theorem:
      name: Whinihan's theorem
      function: fibonacci_nim_is_p
      is_p: n == 0 or q < min(zeckendorf(n))
      tries: fibonacci_nim(n - k, 2*k) for terms in [zeckendorf(n)] for t in terms for k in [sum(u for u in terms if u <= t)] if k <= q

  moore_nim(k, heaps):
    about: Lower from 1 to k heaps.
    example: moore_nim(2, [3, 5, 6])
    requires: k >= 1
    moves:
      - move: moore_nim(k, heaps[:i] + [m] + rest)
          for i in indices(heaps) for m in 0..heaps[i]-1 for rest in _lowered(heaps[i+1:], k - 1)
        name: take {[h - left for h, left in zip(heaps, heaps[:i] + [m] + rest)]} from the heaps
    theorem:
      name: Moore's theorem
      function: moore_nim_is_p
      is_p: all(sum(bit(h, i) for h in heaps) % (k + 1) == 0 for i in range(bit_length(max([0] + heaps))))

  staircase_nim(steps):
    about: Move some coins from one step to the step below. The coins of steps[0], the lowest, leave play.
    example: staircase_nim([2, 0, 3])
    moves:
      - move: staircase_nim(replace(steps, 0, m)) if len(steps) > 0 for m in 0..steps[0]-1
        name: move {steps[0] - m} off step 1
      - move: staircase_nim(replace(replace(steps, i, steps[i] - k), i - 1, steps[i - 1] + k))
          for i in 1..len(steps)-1 for k in 1..steps[i]
        name: move {k} from step {i + 1} to step {i}
    theorem:
      name: staircase theorem
      function: staircase_nim_value
      grundy: xor(steps[::2])
      tries: staircase_nim([steps[j] - (k if j == source else 0) + (k if j == source - 1 else 0) for j in indices(steps)])
        for s in [xor(steps[::2])] for i in range(0, len(steps), 2) for gain in [(steps[i] xor s) - steps[i]]
        for source, k in [[i, -gain] if gain < 0 else [i + 1, gain]] if source < len(steps) and 0 < k <= steps[source]

  welter(coins):
    about: Move a coin to a lower empty square. Squares are numbered from 0.
    example: welter({1, 4, 7})
    moves:
      - move: welter(coins xor {c, m}) for c in coins for m in 0..c-1 if m not in coins
        name: move the coin on {c} to {m}
    theorem:
      name: Welter's theorem
      function: welter_value
      grundy: xor(coins) xor xor(2*(low_bit(a - b) - 1) + 1 for a in coins for b in coins if b < a)

  turning_turtles(heads):
    about: Turn a head to tails, and at most one coin to its left over. Places are numbered from 1.
    example: turning_turtles({2, 5})
    requires: 0 not in heads
    moves:
      - move: turning_turtles(heads xor {h} xor T) for h in heads for T in subsets(1..h-1, 0..1)
        name: turn {T | {h}}
    theorem:
      name: coin-turning theorem
      function: turning_turtles_value
      parts: turning_turtles({h}) for h in heads
      grundy: xor(heads)

  mock_turtles(heads):
    about: Turn a head to tails, and at most two coins to its left over. Places are numbered from 1.
    example: mock_turtles({2, 5})
    requires: 0 not in heads
    moves:
      - move: mock_turtles(heads xor {h} xor T) for h in heads for T in subsets(1..h-1, 0..2)
        name: turn {T | {h}}
    theorem:
      name: coin-turning theorem
      function: mock_turtles_value
      parts: mock_turtles({h}) for h in heads
      grundy: xor(2*(h - 1) + 1 - popcount(h - 1) % 2 for h in heads)

  ruler(heads):
    about: Turn over a run of coins whose rightmost is a head. Places are numbered from 1.
    example: ruler({2, 5})
    requires: 0 not in heads
    moves:
      - move: ruler(heads xor (a..h)) for h in heads for a in 1..h
        name: turn places {a} to {h}
    theorem:
      name: coin-turning theorem
      function: ruler_value
      parts: ruler({h}) for h in heads
      grundy: xor(low_bit(h) for h in heads)

  cram(r, c):
    about: Place a domino, either way round, on a board of r rows and c columns.
    example: cram(3, 4)
    requires: r >= 0 and c >= 0
    start: cram_on(c, set(0..r*c-1))

  cram_on(columns, free):
    about: Cram on the free cells of a board, numbered row by row from 0.
    example: cram_on(2, {0, 1, 2})
    requires: columns > 0 or len(free) == 0
    moves:
      - move: cram_on(columns, free - {x, x + 1}) for x in free if (x + 1) % columns != 0 and x + 1 in free
        name: cover row {x // columns + 1}, columns {x % columns + 1} and {x % columns + 2}
      - move: cram_on(columns, free - {x, x + columns}) for x in free if x + columns in free
        name: cover column {x % columns + 1}, rows {x // columns + 1} and {x // columns + 2}
    theorem:
      name: connected parts
      function: cram_parts
      worth: sum(dawsons_kayles(len(C)) if _is_strip(columns, C) else cram_on(columns, C)
        for C in components(free, [[x, x + 1] for x in free if (x + 1) % columns != 0] + [[x, x + columns] for x in free]))

  node_kayles(n, edges):
    about: Remove a vertex and its neighbours, from a graph on the vertices 0 to n - 1.
    example: node_kayles(3, {[0, 1], [1, 2]})
    requires: n >= 0
    start: node_kayles_on(set(0..n-1), edges)

  node_kayles_on(vertices, edges):
    about: Node Kayles on the vertices and edges that are left.
    example: node_kayles_on({0, 1}, {[0, 1]})
    requires: _is_graph(vertices, edges)
    moves:
      - move: node_kayles_on(left, {e for e in edges if e[0] in left and e[1] in left})
          for v in vertices for left in [vertices - {v} - {a + b - v for a, b in edges if a == v or b == v}]
        name: remove vertex {v} and its neighbours
    theorem:
      name: connected parts
      function: node_kayles_parts
      worth: sum(dawsons_chess(len(C)) if _is_path(C, E) else node_kayles_on(C, E)
        for C in components(vertices, edges) for E in [{e for e in edges if e[0] in C}])

  graph_chomp(n, edges):
    about: Remove an edge, or a vertex with its edges, from a graph on the vertices 0 to n - 1.
    example: graph_chomp(3, {[0, 1], [1, 2]})
    requires: n >= 0
    start: graph_chomp_on(set(0..n-1), edges)

  graph_chomp_on(vertices, edges):
    about: Graph Chomp on the vertices and edges that are left.
    example: graph_chomp_on({0, 1}, {[0, 1]})
    requires: _is_graph(vertices, edges)
    moves:
      - move: graph_chomp_on(vertices, edges - {e}) for e in edges
        name: remove the edge {e}
      - move: graph_chomp_on(vertices - {v}, {e for e in edges if v not in e}) for v in vertices
        name: remove vertex {v}
    theorem:
      name: graph Chomp on connected parts and trees
      function: graph_chomp_parts
      worth: sum(*(2 - len(C) % 2) if len(E) == len(C) - 1 else graph_chomp_on(C, E)
        for C in components(vertices, edges) for E in [{e for e in edges if e[0] in C}])

  hackenbush(edges):
    about: >
      Green Hackenbush. Cut an edge; whatever no longer touches the ground, vertex 0, falls.
      A list of edges may hold loops and repeats.
    example: hackenbush([[0, 1], [1, 2]])
    requires: all(len(e) == 2 for e in edges)
    moves:
      - move: hackenbush(_grounded(live[:i] + live[i+1:])) for live in [_grounded(edges)] for i in indices(live)
        name: cut the edge {live[i]}
    theorem:
      name: colon and fusion principles
      function: hackenbush_value
      parts: hackenbush(branch) for branch in _branches(edges)
      grundy: _stalk(0, -1, edges, _bridges(edges))

define:
  path(n): '{[i, i + 1] for i in 0..n-2}'
  cycle(n): path(n) | {[0, n - 1] for _ in [0] if n >= 3}
  complete(n): '{[a, b] for a in 0..n-1 for b in a+1..n-1}'
  is_connected(n, edges): n <= 0 or set(0..n-1) <= _reached(edges, {0})

  _all_positive(S): all(s > 0 for s in S)
  _takes(code, heaps): '[k for digits in [code_digits(code)] for k in indices(digits) if bit(digits[k], heaps) == 1]'
  _lowered(heaps, k): |
    [heaps] if k == 0 or len(heaps) == 0 else
      [heaps[:1] + rest for rest in _lowered(heaps[1:], k)] +
      [[m] + rest for m in 0..heaps[0]-1 for rest in _lowered(heaps[1:], k - 1)]
  _upwards(below, S): |
    [S if wider == S else _upwards(below, wider) for wider in [S | {b for a, b in below if a in S}]][0]
  _is_acyclic(below): all(a == b or a not in _upwards(below, {b}) for a, b in below)
  _is_graph(vertices, edges): all(len(e) == 2 and e[0] in vertices and e[1] in vertices for e in edges)
  _reached(edges, S): |
    [S if wider == S else _reached(edges, wider) for wider in [S | {v for e in edges if e[0] in S or e[1] in S for v in e}]][0]
  _grounded(edges): '[e for S in [_reached(edges, {0})] for e in edges if e[0] in S]'
  _is_strip(columns, C): len({x // columns for x in C}) == 1 or len({x % columns for x in C}) == 1
  _is_path(C, E): len(E) == len(C) - 1 and all(ends[i] != ends[i + 2] for ends in [sorted([v for e in E for v in e])] for i in 0..len(ends)-3)
  _ends(edges): '{0} | {v for e in edges for v in e}'
  _bridges(edges): |
    {edges[i] for V in [_ends(edges)] for i in indices(edges)
      if not any(edges[i][0] in C and edges[i][1] in C for C in components(V, edges[:i] + edges[i+1:]))}
  _fused(edges, bridges): components(_ends(edges), [e for e in edges if e not in bridges])
  _stalk(v, below, edges, bridges): |
    xor(count(e[0] in C and e not in bridges for e in edges) % 2 xor
          xor(1 + _stalk(a + b - near, near, edges, bridges)
            for a, b in bridges for near in [a, b] if near in C and a + b - near != below)
      for C in _fused(edges, bridges) if v in C)
  _branches(edges): |
    [[e for e in live if e[0] in C or e[1] in C] for live in [_grounded(edges)] for C in components(_ends(live) - {0}, live)]
      + [[e] for e in edges if e == [0, 0]]
