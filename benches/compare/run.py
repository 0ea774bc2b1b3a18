"""Times mexcheck beside other programs, checks that their values agree, and prints a Markdown table.

Usage: python3 benches/compare/run.py [--runs N] [WORD ...]
Only the rows whose names hold one of the words are run. With `scaling`, it measures growth instead.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release"
INSTALL = {"ogsolve": "cargo install ogsolve@0.0.7", "igsolve": "cargo install igsolve@0.1.2"}
VALUE = r"(\d+|\b[NPD]\b)"


@dataclass(frozen=True)
class Program:
    name: str
    command: tuple[str, ...]
    # Its groups are the result. A baseline that solves another game has none.
    result: str | None = VALUE


@dataclass
class Run:
    seconds: float
    megabytes: float
    result: tuple[str, ...] | None


def mexcheck(*arguments: str, result: str = VALUE) -> Program:
    return Program("mexcheck", (str(TARGET / "mexcheck"), *arguments), result)


def by_hand(game: str, size: int) -> Program:
    return Program("Rust by hand", (str(TARGET / "by_hand"), game, str(size)))


def ogsolve(code: str, last: int, result: str | None = r"nimber of \d+: (\d+)") -> Program:
    return Program("ogsolve", ("ogsolve", code, "-n", str(last), "-m", "rc"), result)


def typed_game(game: str, size: int) -> Program:
    expression = {
        "queen": f"sum(grundy(queen(a, b)) for a in 0..{size - 1} for b in 0..{size - 1})",
        "stairs": f"grundy(stairs([{size}] * 5))",
        "trominoes": f"grundy(trominoes(set(range(5 * {size})), {size}))",
        "drift": f"count(outcome(drift(n, {size})) == D for n in range({size}))",
        "flip": f"grundy(flip([1] * {size}))",
        "flip_again": f"grundy(flip_again([1] * {size}))",
        "flip_letters": f'grundy(flip_letters("x" * {size}))',
        "thirds": f"grundy(thirds({size}))",
        "thirds_again": f"grundy(thirds_again({size}))",
        "queens": f"grundy(node_kayles({size * size}, queens({size})))",
        "sos": f'outcome(sos("." * {size}))',
        "up": f"outcome(up({size}))",
    }.get(game, f"sum(grundy({game}(n)) for n in 0..{size})")
    basis = "definition" if game == "stairs" else "theorems"
    return mexcheck("eval", expression, "--with", str(HERE / "games.yaml"), "--from", basis, "--max-memory", "4G")


def script(game: str, size: int) -> Program:
    return Program("Python", (sys.executable, str(HERE / "scripts.py"), game, str(size)))


def own_game(game: str, size: int, *peers: Callable[[str, int], Program]) -> list[Program]:
    return [typed_game(game, size), *(peer(game, size) for peer in peers)]


def reworded(game: str, plain: str, size: int) -> list[Program]:
    return [typed_game(game, size), replace(typed_game(plain, size), name="the plain wording")]


def table_and_last_row(last: int) -> list[Program]:
    def table(first: int) -> Program:
        rows = f"grundy(countdown(n)) for n in {first}..{last}"
        return mexcheck("table", rows, "--with", str(HERE / "games.yaml"), result=r"(\d+)\s*\Z")

    return [table(0), replace(table(last), name="its last row")]


def cram(rows: int, columns: int) -> list[Program]:
    peer = ("igsolve", "-m", "lvb", "cram", "-r", str(rows), "-c", str(columns))
    return [mexcheck("eval", f"grundy(cram({rows}, {columns}))"), Program("igsolve", peer, r"initial position: (\d+)")]


def period(code: str, preperiod: int, length: int) -> list[Program]:
    """The peer is told to go just past the end of the proof's window."""
    found = r"period of length (\d+) and pre-period (\d+)"
    own = mexcheck("period", f'grundy(octal("{code}", n))', result=r"period (\d+), preperiod (\d+)\nproved")
    return [own, ogsolve(code, 2 * (preperiod + length) + 10, found)]


ROWS = {
    "even/odd to 10,000": own_game("even_odd", 10_000, script, by_hand),
    "splitting to 10,000": own_game("splitting", 10_000, script, by_hand),
    "queen on 1000×1000": own_game("queen", 1_000, by_hand),
    "staircase, five steps of 7": own_game("stairs", 7, script, by_hand),
    "trominoes on 5×6": own_game("trominoes", 6, script),
    "flipping two of 26": own_game("flip", 26, script),
    "taking a digit, to 10^6": own_game("take_digit", 10**6, script),
    "a guard modulo 7, to 6,000": own_game("guarded", 6_000, script),
    "Node Kayles on the 9×9 queens graph": own_game("queens", 9, script),
    "SOS on 12 cells": own_game("sos", 12, script),
    "a win in one move, in an endless game": own_game("up", 45),
    "reworded: a guard by a set of remainders": reworded("thirds_again", "thirds", 60_000),
    "reworded: flipping by a comprehension": reworded("flip_again", "flip", 26),
    "reworded: flipping on a string": reworded("flip_letters", "flip", 26),
    "a table of an endless game, to 10^5": table_and_last_row(10**5),
    "Cram 5×5": cram(5, 5),
    "Cram 5×6": cram(5, 6),
    "Cram 5×7": cram(5, 7),
    "Officers, 2^20 heaps": [mexcheck("eval", 'grundy(octal("0.6", 2**20 - 1))'), ogsolve("0.6", 2**20 - 1)],
    "Grundy's game, 2^20 heaps": [mexcheck("eval", "grundy(grundys_game(2**20 - 1))"), ogsolve("0.6", 2**20 - 1, None)],
    "0.007, 2^16 heaps": [mexcheck("eval", 'grundy(octal("0.007", 2**16 - 1))'), ogsolve("0.007", 2**16 - 1)],
    "period of 0.16": period("0.16", 105_351, 149_459),
    "period of 0.56": period("0.56", 326_640, 144),
    "period of 0.127": period("0.127", 46_578, 4),
    "period of 0.376": period("0.376", 2_268_248, 4),
    "period of 0.354": period("0.354", 10_061_916, 1_180),
    "Chomp 12×12": [
        mexcheck("eval", "grundy(chomp(12, 12))"),
        Program("igsolve", ("igsolve", "-m", "def", "chomp", "-r", "12", "-c", "12"), r"initial position: (\d+)"),
    ],
    "sum theorem on games(4) × games(3)": [
        mexcheck("check", str(HERE / "games.yaml"), "--json", result=r'"proved"[\s\S]*?"cases": (\d+)'),
        by_hand("pairs", 0),
    ],
}

# Each second size has about ten times the positions of the first.
SCALING = {
    "even_odd": (10**5, 10**6),
    "half": (10**5, 10**6),
    "thirds": (10**5, 10**6),
    "queen": (1_000, 3_162),
    "stairs": (7, 11),
    "drift": (10**6, 10**7),
}


def run_once(program: Program) -> Run:
    started = time.perf_counter()
    process = subprocess.Popen(program.command, stdout=subprocess.PIPE, text=True)
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    found = re.search(program.result or "", output)
    if status != 0 or not found:
        sys.exit(f"{' '.join(program.command)} gave no result:\n{output}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Run(seconds, megabytes, found.groups() if program.result else None)


def best_runs(programs: list[Program], runs: int) -> list[Run]:
    """The programs take turns, so that a busy moment does not favour one."""
    rounds = [[run_once(program) for program in programs] for _ in range(runs)]
    return [min(own, key=lambda run: run.seconds) for own in zip(*rounds)]


def compare(name: str, programs: list[Program], runs: int) -> None:
    missing = [program for program in programs if not shutil.which(program.command[0])]
    for program in missing:
        print(f"{name}: skipping {program.name}; `{INSTALL[program.name]}` installs it", file=sys.stderr)
    programs = [program for program in programs if program not in missing]
    own, *others = best_runs(programs, runs)
    if any(other.result not in (None, own.result) for other in others):
        sys.exit(f"{name}: the values differ: {[run.result for run in (own, *others)]}")
    against = [
        f"{program.name} {run.seconds:.3f} s: **{run.seconds / own.seconds:.2f}×**"
        for program, run in zip(programs[1:], others)
    ]
    cells = [name, ", ".join(own.result), f"{own.seconds:.3f} s", f"{own.megabytes:.0f} MB", "; ".join(against)]
    print("|", " | ".join(cells), "|", flush=True)


def scaling(runs: int) -> None:
    print("| Game | Sizes | Time | Memory |\n|---|---|---|---|")
    for game, sizes in SCALING.items():
        small, large = best_runs([typed_game(game, size) for size in sizes], runs)
        print(
            f"| {game} | {sizes[0]:,} → {sizes[1]:,} | {small.seconds:.3f} s → {large.seconds:.3f} s",
            f"| {small.megabytes:.0f} MB → {large.megabytes:.0f} MB |",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help="the best of this many runs counts")
    parser.add_argument("words", nargs="*")
    arguments = parser.parse_args()
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)
    subprocess.run(["rustc", "--edition=2024", "-O", HERE / "by_hand.rs", "-o", TARGET / "by_hand"], check=True)
    if arguments.words == ["scaling"]:
        return scaling(arguments.runs)
    print("| Work | Result | mexcheck | Memory | The other's time, and its ratio to mexcheck's |\n|---|---|---|---|---|")
    for name, programs in ROWS.items():
        if not arguments.words or any(word in name for word in arguments.words):
            compare(name, programs, arguments.runs)


main()
