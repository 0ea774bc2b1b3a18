"""The memoised scripts that course staff would write. Usage: scripts.py GAME SIZE"""

import sys
from functools import cache


def mex(values):
    least = 0
    while least in values:
        least += 1
    return least


@cache
def even_odd(n):
    return mex({even_odd(n - k) for k in range(2, n, 2)} | ({even_odd(0)} if n % 2 else set()))


@cache
def splitting(n):
    return mex({splitting(a) ^ splitting(n - a) for a in range(1, (n + 1) // 2)})


@cache
def queen(a, b):
    return mex(
        {queen(a - k, b) for k in range(1, a + 1)}
        | {queen(a, b - k) for k in range(1, b + 1)}
        | {queen(a - k, b - k) for k in range(1, min(a, b) + 1)}
    )


@cache
def stairs(steps):
    values = set()
    for i, coins in enumerate(steps):
        for k in range(1, coins + 1):
            after = list(steps)
            after[i] -= k
            if i > 0:
                after[i - 1] += k
            values.add(stairs(tuple(after)))
    return mex(values)


@cache
def trominoes(free, columns):
    lying = ({x, x + 1, x + 2} for x in free if x % columns < columns - 2 and x + 1 in free and x + 2 in free)
    standing = ({x, x + columns, x + 2 * columns} for x in free if x + columns in free and x + 2 * columns in free)
    return mex({trominoes(free - cells, columns) for pieces in (lying, standing) for cells in pieces})


@cache
def flip(xs):
    return mex({flip(xs[:i] + (0, 0) + xs[i + 2 :]) for i in range(len(xs) - 1) if xs[i] == 1 and xs[i + 1] == 1})


@cache
def take_digit(n):
    return mex({take_digit(n - int(d)) for d in str(n) if d != "0"})


@cache
def guarded(n):
    return mex({guarded(n - k) for k in range(1, n + 1) if (k * n) % 7 < 4})


def queens(side):
    """Node Kayles, on bit masks."""
    squares = [divmod(square, side) for square in range(side * side)]
    attacked = [
        sum(1 << place for place, (x, y) in enumerate(squares) if x == a or y == b or abs(x - a) == abs(y - b))
        for a, b in squares
    ]

    @cache
    def value(free):
        values, left = set(), free
        while left:
            square = left & -left
            left ^= square
            values.add(value(free & ~attacked[square.bit_length() - 1]))
        return mex(values)

    return value((1 << side * side) - 1)


@cache
def sos(row):
    """1 for a win, 0 for a draw and -1 for a loss. It stops at the first winning move."""
    if "SOS" in row:
        return -1
    if "." not in row:
        return 0
    best = -1
    for i, cell in enumerate(row):
        if cell == ".":
            for letter in "SO":
                best = max(best, -sos(row[:i] + letter + row[i + 1 :]))
                if best == 1:
                    return 1
    return best


game, size = sys.argv[1], int(sys.argv[2])
if game == "queen":
    print(sum(queen(a, b) for a in range(size) for b in range(size)))
elif game == "stairs":
    print(stairs((size,) * 5))
elif game == "trominoes":
    print(trominoes(frozenset(range(5 * size)), size))
elif game == "queens":
    print(queens(size))
elif game == "sos":
    print("DNP"[sos("." * size)])
elif game == "flip":
    print(flip((1,) * size))
else:
    print(sum(map(globals()[game], range(size + 1))))
