title: Take-and-break games
order: 10
about: Games in which a move may split a heap, so that their values rest on the sum theorem.

lemmas:
  - name: kayles-period
    source: Guy and Smith, 1956
    for:
      n: 71..
    claim:
      - grundy(kayles(n + 12)) == grundy(kayles(n))
      - period("0.77") == 12 and preperiod("0.77") == 71
    expect: proved

  - name: kayles-is-n
    says: Every nonempty row is a win for the first player.
    for:
      n: 1..
    claim: outcome(kayles(n)) == N
    expect: proved

  - name: dawsons-chess-period
    source: Guy and Smith, 1956
    for:
      n: 52..
    claim:
      - grundy(dawsons_chess(n + 34)) == grundy(dawsons_chess(n))
      - period("0.137") == 34 and preperiod("0.137") == 52
    expect: proved

  - name: dawsons-kayles-is-a-cousin
    says: Dawson's Kayles on n + 1 has the value of Dawson's chess on n.
    for:
      n: 0..
    claim: grundy(dawsons_kayles(n + 1)) == grundy(dawsons_chess(n))
    expect: proved

  - name: late-periods
    source: Tomek Czajka's octal-games (MIT licence); first solved by Kenyon, Austin, and Gangolli and Plambeck
    claim:
      - preperiod("0.45") == 498 and period("0.45") == 20
      - preperiod("0.156") == 3479 and period("0.156") == 349
      - preperiod("0.356") == 7315 and period("0.356") == 142
      - preperiod("0.127") == 46578 and period("0.127") == 4
      - preperiod("0.16") == 105351 and period("0.16") == 149459

  - name: grundys-game-values
    source: OEIS A002188, by N. J. A. Sloane and Pab Ter
    claim:
      - '[grundy(grundys_game(n)) for n in 0..20] == [0, 0, 0, 1, 0, 2, 1, 0, 2, 1, 0, 2, 1, 3, 2, 1, 3, 2, 4, 3, 0]'
      - grundy(grundys_game(87)) == 7

tables:
  - name: values
    for:
      n: 0..90
    columns:
      Kayles: grundy(kayles(n))
      Dawson's chess: grundy(dawsons_chess(n))
      Dawson's Kayles: grundy(dawsons_kayles(n))
      Grundy's game: grundy(grundys_game(n))
      Officers: grundy(octal("0.6", n))
