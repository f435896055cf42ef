"""Runs generated programs in every tier and stress mode, and on lua5.4 or node, and shrinks those that disagree."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from generate import LANGUAGES, Program, generate

HERE = Path(__file__).resolve().parent
REFERENCE = "off"
MODES = {
    REFERENCE: ["--jit=off"],
    "baseline": ["--jit=baseline", "--stress=jit"],
    "optimized": ["--test-hooks", "--verify"],  # The driver compiles the function, with its helpers inlined.
    "stress": ["--test-hooks", "--stress=deopt,gc"],
    "eager": ["--stress=jit,deopt"],  # Every helper is optimized alone too, which takes six times as long.
}
EAGER_EVERY = 10  # Of a language's programs, unless the modes are named.
PEERS = {"lua": "lua5.4", "js": "node"}
BATCH = 1000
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
    for line in output.splitlines():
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
    def __init__(self, weft: str, modes: list[str], eager_every: int, folder: Path) -> None:
        self.weft, self.modes, self.eager_every, self.folder = weft, modes, eager_every, folder
        self.counts: Counter[str] = Counter()

    def run_process(self, programs: list[Program], mode: str) -> list[Outcome]:
        """One process takes them all. If it dies, the last outcome says how."""
        language = programs[0].language
        batch = self.folder / "programs.json"
        if language == "js":
            batch.write_text(json.dumps([[program.seed, program.source()] for program in programs]))
        else:
            batch.write_text("".join(f"{program.seed}\n{program.source()}\f" for program in programs))
        time_limit = f"--max-time={30 + 10 * len(programs)}"
        command = [PEERS[language]] if mode == "peer" else [self.weft, time_limit, *MODES[mode]]
        driver = HERE / "drivers" / ("driver.js" if language == "js" else "driver.lua")
        result = subprocess.run([*command, str(driver), str(batch)], capture_output=True, text=True, errors="replace")
        outcomes = parse(result.stdout)
        if result.returncode != 0:
            # A failure in the reference must not be excused by the same one elsewhere, so it names its mode.
            death = Outcome([f"{mode} ended with status {result.returncode}: {result.stderr.strip()[:500]}"])
            outcomes = outcomes[:len(programs) - 1] + [death]
        return outcomes

    def run(self, programs: list[Program], mode: str) -> list[Outcome]:
        outcomes: list[Outcome] = []
        while len(outcomes) < len(programs):
            outcomes += self.run_process(programs[len(outcomes):], mode)
        return outcomes

    def difference_alone(self, program: Program, mode: str) -> str:
        return first_difference(self.run([program], REFERENCE)[0], self.run([program], mode)[0])

    def shrink(self, program: Program, mode: str) -> Program:
        tried: set[str] = set()
        candidates = program.simpler()
        while len(tried) < MAX_SHRINKING_TRIALS and (candidate := next(candidates, None)):
            if candidate.source() not in tried:
                tried.add(candidate.source())
                if self.difference_alone(candidate, mode):
                    program, candidates = candidate, candidate.simpler()
        return program

    def report(self, program: Program, mode: str, difference: str) -> None:
        self.counts["differences"] += 1
        print(f"seed {program.seed} ({program.language}) differs between {REFERENCE} and {mode}", flush=True)
        if self.difference_alone(program, mode):
            program = self.shrink(program, mode)
            print(f"Shrunk:\n{program.source()}\n{self.difference_alone(program, mode)}", flush=True)
        else:
            print(f"It does so only after the programs before it in its batch, at {difference}", flush=True)

    def check(self, programs: list[Program]) -> None:
        """They are of one language. Only the first difference is reported."""
        expected = self.run(programs, REFERENCE)
        for mode in self.modes:
            if mode == "peer" and not shutil.which(PEERS.get(programs[0].language, "")):
                continue
            step = self.eager_every if mode == "eager" else 1
            actual = self.run(programs[::step], mode)
            for program, left, right in zip(programs[::step], expected[::step], actual):
                if difference := first_difference(left, right):
                    return self.report(program, mode, difference)
            if mode == "peer":
                self.counts["checked on a peer"] += len(programs)
            if mode == "optimized":
                self.counts["optimized"] += sum(outcome.was_optimized for outcome in actual)
                self.counts["deoptimized"] += sum(outcome.has_deoptimized for outcome in actual)
        self.counts["agree"] += len(programs)


def main() -> int:
    choices = [mode for mode in MODES if mode != REFERENCE] + ["peer"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("last", type=int, help="the last seed")
    parser.add_argument("--weft", default=os.environ.get("WEFT", str(HERE.parent.parent / "build/weft")))
    parser.add_argument("--modes", nargs="+", choices=choices, help="to compare with --jit=off")
    parser.add_argument("--show", action="store_true", help="print the programs, and run nothing")
    arguments = parser.parse_args()
    seeds = range(arguments.first, arguments.last + 1)
    if arguments.show:
        print(*(generate(seed).source() for seed in seeds), sep="\n\n")
        return 0

    with tempfile.TemporaryDirectory() as folder:
        tester = Tester(arguments.weft, arguments.modes or choices, 1 if arguments.modes else EAGER_EVERY, Path(folder))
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
    if "optimized" in tester.modes and len(seeds) >= 100 and not is_telling:
        print("Too few programs were optimized or deoptimized for their agreement to mean much.")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
