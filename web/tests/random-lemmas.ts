/** Expressions whose values change if a number is cut to 32 bits. Each is a natural number, or an error. */

export const GAMES = `games:
  pair(a, b):
    moves:
      - pair(a - 1, b) if a % 8 > 0
      - pair(a, b - k) for k in 1..2 if b % 8 >= k
      - pair(a - 1, b - 1) if a % 8 > 0 and b % 8 > 0 and (a // 8 + b // 8) % 3 == 0
  halve(n):
    moves: halve(n // k) for k in 2..3 if n > 0
`;

export function randomExpressions(seed: number): string[] {
  let state = BigInt(seed);
  // Knuth's MMIX generator.
  const below = (bound: number): number => {
    state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
    return Number(state >> 33n) % bound;
  };
  const small = (): number => below(8);
  // Cut to 32 bits this is small, so a wrong answer comes quickly and looks plausible.
  const big = (): bigint => (BigInt(1 + below(5)) << BigInt(32 + below(3) * below(12))) + BigInt(small());
  // Two of these have a product that wraps.
  const middling = (): number => 2 ** (16 + below(15)) + small();

  return [
    `grundy(nim(${big()}, ${big()}, ${small()}))`,
    `misere_grundy(nim(${big()}, 1))`,
    `grundy(kayles(${big()}))`,
    `grundy(dawsons_chess(${big()}) + kayles(${big()}))`,
    `grundy(octal("0.07", ${big()}))`,
    `grundy(subtraction({1, ${2 + small()}, ${10 + small()}}, ${big()}))`,
    `grundy(subtraction({1, ${big()}}, ${small()}))`,
    `grundy(laskers_nim(${big()}))`,
    `grundy(euclid(${1 + small()}, ${big()}))`,
    `grundy(mock_turtles({${1 + small()}, ${big()}}))`,
    `grundy(welter({${small()}, ${big()}}))`,
    `grundy(staircase_nim([${big()}, ${small()}, ${big()}]))`,
    `count([outcome(wythoff(floor_phi(n), floor_phi(n) + n)) == P for n in [${big()}]])`,
    `grundy(halve(${big()}))`,
    `grundy(pair(${big()}, ${small()}))`,
    `grundy(pair(${big()}, ${big()}))`,
    `sum(grundy(pair(a, b)) * (a % 7 + 1) for a in [${small()}, ${middling()}] for b in [${small()}, ${middling()}])`,
    `fib(${big()})`,
    `len(zeckendorf(${big()}))`,
    `(1 << ${big()})`,
    `(${big()} >> ${big()})`,
    `(${big()} >> ${28 + small()})`,
    `bit(255, ${big()})`,
    `2 ** ${big()}`,
    `nim_product(${big()}, ${small()})`,
    `isqrt(${big()})`,
    `sum(digits(${big()}, ${big()}))`,
    `mex({0, 1, ${big()}, ${big()}})`,
    `len([1, 2, 3, 4, 5, 6, 7, 8][:${big()}])`,
    `len([1, 2, 3, 4, 5, 6, 7, 8][-${big()}:])`,
    `len("abcdefgh"[${big()}:])`,
    `len([1, 2, 3, 4, 5, 6, 7, 8][::${big()}])`,
    `[1, 2, 3, 4, 5, 6, 7, 8][${big()}]`,
    `sum(replace([1, 2, 3, 4, 5, 6, 7, 8], ${big()}, 0))`,
    `len([0] * ${big()})`,
    `len(0..${big()})`,
  ];
}
