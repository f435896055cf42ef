"""Runs generated programs in every tier, under each stress and tool, and on lua5.4 or node.

It shrinks the first that disagrees.
"""

import argparse
import os
import shutil
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

import modes
from generate import LANGUAGES, Program, generate
from modes import MODES, PEERS, REFERENCE

HERE = Path(__file__).resolve().parent
BATCH = 1500
MAX_SHRINKING_TRIALS = 400


@dataclass
class Outcome:
    lines: list[str]
    was_optimized: bool = False
    has_deoptimized: bool = False


def parse(output: str) -> list[Outcome]:
    """The driver ends each program's lines with the counts, so far, of optimized functions and of deoptimizations."""
    outcomes = []
    lines: list[str] = []
    before = [0, 0]
    for line in output.split("\n"):
        if line.startswith("end "):
            counts = [int(word) for word in line.split()[1:]]
            outcomes.append(Outcome(lines, counts[0] > before[0], counts[1] > before[1]))
            lines, before = [], counts
        else:
            lines.append(line)
    return outcomes


def first_difference(expected: Outcome, actual: Outcome) -> str:
    for number, (left, right) in enumerate(zip_longest(expected.lines, actual.lines), 1):
        if left != right:
            return f"call {number}\n  expected {left}\n  but got  {right}"
    return ""


class Tester:
    def __init__(self, weft: str, mode_names: list[str], thoroughness: int, folder: Path) -> None:
        self.weft, self.mode_names, self.thoroughness, self.folder = weft, mode_names, thoroughness, folder
        self.counts: Counter[str] = Counter()

    def run(self, programs: list[Program], mode: str, chosen: set[int]) -> list[Outcome]:
        """If the process dies, the last outcome says how."""
        status, output, last_words = modes.run(self.weft, mode, programs, chosen, self.folder)
        outcomes = parse(output)
        if status == 0 and len(outcomes) == len(programs):
            return outcomes
        # A failure in the reference must not be excused by the same one elsewhere, so it names its mode.
        return outcomes[:len(programs) - 1] + [Outcome([f"{mode} ended with status {status}: {last_words}"])]

    def difference_alone(self, program: Program, mode: str) -> str:
        expected, actual = (self.run([program], name, {program.seed})[0] for name in (REFERENCE, mode))
        return first_difference(expected, actual)

    def shrink(self, program: Program, mode: str) -> Program:
        tried: set[str] = set()
        candidates = program.simpler()
        while len(tried) < MAX_SHRINKING_TRIALS and (candidate := next(candidates, None)):
            if candidate.source not in tried:
                tried.add(candidate.source)
                if self.difference_alone(candidate, mode):
                    program, candidates = candidate, candidate.simpler()
        return program

    def report(self, program: Program, mode: str, difference: str) -> None:
        self.counts["differences"] += 1
        print(f"seed {program.seed} ({program.language}) differs between {REFERENCE} and {mode}", flush=True)
        if self.difference_alone(program, mode):
            program = self.shrink(program, mode)
            print(f"Shrunk:\n{program.source}\n{self.difference_alone(program, mode)}", flush=True)
        else:
            print(f"It does so only after the programs before it in its batch, at {difference}", flush=True)

    def check(self, programs: list[Program]) -> None:
        """They are of one language. Only the first difference is reported."""
        expected = dict(zip((program.seed for program in programs), self.run(programs, REFERENCE, set())))
        for name in self.mode_names:
            if name == "peer" and not shutil.which(PEERS.get(programs[0].language, "")):
                continue
            chosen = programs[::max(1, MODES[name].chooses_one_in // self.thoroughness)]
            running = programs if MODES[name].runs_the_rest else chosen
            actual = self.run(running, name, {program.seed for program in chosen})
            for program, outcome in zip(running, actual):
                if difference := first_difference(expected[program.seed], outcome):
                    return self.report(program, name, difference)
            if name == "peer":
                self.counts["checked on a peer"] += len(programs)
            if name == "optimized":
                self.counts["optimized"] += sum(outcome.was_optimized for outcome in actual)
                self.counts["deoptimized"] += sum(outcome.has_deoptimized for outcome in actual)
        self.counts["agree"] += len(programs)


def main() -> int:
    choices = [name for name in MODES if name != REFERENCE]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("last", type=int, help="the last seed")
    parser.add_argument("--weft", default=os.environ.get("WEFT", str(HERE.parent.parent / "build/weft")))
    parser.add_argument("--modes", nargs="+", choices=choices, default=choices, help="to compare with --jit=off")
    parser.add_argument("--thoroughness", type=int, default=1,
                        help="under the stresses and tools, optimize so many times as many programs; 251 is all")
    parser.add_argument("--show", action="store_true", help="print the programs, and run nothing")
    arguments = parser.parse_args()
    seeds = range(arguments.first, arguments.last + 1)
    if arguments.show:
        print(*(generate(seed).source for seed in seeds), sep="\n\n")
        return 0

    with tempfile.TemporaryDirectory() as folder:
        tester = Tester(arguments.weft, arguments.modes, arguments.thoroughness, Path(folder))
        for start in range(0, len(seeds), BATCH):
            batch = [generate(seed) for seed in seeds[start:start + BATCH]]
            for language in LANGUAGES:
                if programs := [program for program in batch if program.language == language]:
                    tester.check(programs)
                if tester.counts["differences"]:
                    print(f"Once it is fixed, go on from seed {batch[0].seed}.")
                    return 1
            figures = ", ".join(f"{count} {what}" for what, count in sorted(tester.counts.items()))
            print(f"seeds {seeds[0]} to {batch[-1].seed}: {figures}", flush=True)
    is_telling = tester.counts["optimized"] >= 0.9 * len(seeds) and tester.counts["deoptimized"] >= len(seeds) / 3
    if "optimized" in arguments.modes and len(seeds) >= 100 and not is_telling:
        print("Too few programs were optimized or deoptimized for their agreement to mean much.")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
