#!/usr/bin/env python3
"""Measures the collector and the profiler against their targets. README.md here lists the benchmarks."""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
WEFT = os.path.abspath(os.environ.get("WEFT", HERE.parent / "build" / "weft"))
AWFY_SIZES = {"DeltaBlue": 12000, "Richards": 100, "Json": 100, "CD": 250, "Havlak": 1500, "Bounce": 1500,
              "List": 1500, "Mandelbrot": 500, "NBody": 250000, "Permute": 1000, "Queens": 1000, "Sieve": 3000,
              "Storage": 1000, "Towers": 600}


@dataclass
class Figure:
    name: str
    value: float
    at_most: float | None = None


@dataclass
class Run:
    output: str
    errors: str
    wall_ms: float
    cpu_ms: float
    peak_megabytes: float

    def numbers(self) -> list[float]:
        return [float(word) for word in self.output.split()]


def run(*words: object, folder: Path = HERE) -> Run:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.monotonic()
        process = subprocess.Popen([str(word) for word in words], cwd=folder, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        output.seek(0)
        errors.seek(0)
        if status != 0:
            sys.exit(f"{words} failed:\n{errors.read()}")
        return Run(output.read(), errors.read(), 1000 * (time.monotonic() - start),
                   1000 * (usage.ru_utime + usage.ru_stime), usage.ru_maxrss / 1024)


def collector_ms(result: Run) -> float:
    """Less its share of the time for which other processes had the processor."""
    return float(re.findall(r"gc.total_ms +([\d.]+)", result.errors)[0]) * min(result.cpu_ms / result.wall_ms, 1)


def awfy_programs(options: argparse.Namespace, language: str) -> Iterator[tuple[str, Callable[..., Run]]]:
    if not options.awfy:
        sys.exit("this benchmark needs --awfy, a checkout of smarr/are-we-fast-yet")
    folder = options.awfy / "benchmarks" / {"lua": "Lua", "js": "JavaScript"}[language]
    for name, size in AWFY_SIZES.items():
        yield name, lambda *command: run(*command, f"harness.{language}", name, 1, size, folder=folder)


def flat(options: argparse.Namespace) -> Iterator[Figure]:
    live, *resident, peak = run(WEFT, "flat.lua", options.seconds or 600).numbers()
    yield Figure("live heap, MB", live)
    yield Figure("peak resident, MB", peak, 3 * live + 32)
    yield Figure("most resident in the second half, over the first", max(resident[5:]) / max(resident[:5]), 1.05)


def pauses(options: argparse.Namespace) -> Iterator[Figure]:
    program = ("churn.js", 5_000_000, options.seconds or 60)
    node = json.loads(run("node", "--expose-gc", *program).output)
    result = run(WEFT, "--log=trace", *program)
    _, steady, last = re.split(r"(?m)^(?:steady|done)$", result.errors)

    def pauses_in(log: str, kind: str) -> list[float]:
        return [float(pause) for pause in re.findall(rf"gc (?:{kind}).*pause ([\d.]+)", log)]

    full, routine = pauses_in(last, "full")[0], pauses_in(steady, "epoch|routine")
    yield Figure("a full collection, ms", full)
    yield Figure("node's longest turn, ms", node["longest"])
    yield Figure("median routine pause, ms", statistics.median(routine))
    yield Figure("longest routine pause, ms", max(routine), min(full / 10, node["longest"]))
    yield Figure("full runs a minute", len(pauses_in(steady, "full")) * 60 / program[2], 1)
    yield Figure("longest of those, ms", max(pauses_in(steady, "full"), default=0))


def sizes(_: argparse.Namespace) -> Iterator[Figure]:
    for language in ("js", "lua"):
        pair, number = run(WEFT, f"sizes.{language}").numbers()
        yield Figure(f"{language}: an object with two fields, bytes", round(pair), 40)
        yield Figure(f"{language}: a number in an array, bytes", round(number), 8)


def stall(options: argparse.Namespace) -> Iterator[Figure]:
    own, peer = ([json.loads(run(*command, "records.js", 5_000_000).output) for _ in range(options.rounds)]
                 for command in ([WEFT], ["node", "--max-old-space-size=8192"]))
    longest, peers_longest = (statistics.median(result["longest"] for result in results) for results in (own, peer))
    yield Figure("node's longest stall, ms", peers_longest)
    yield Figure("longest stall, ms", longest, peers_longest / 20)
    yield Figure("peak heap over live heap", max(result["peak"] / result["live"] for result in own), 1.6)
    yield Figure("gc.peak_bytes over live heap", max(result["charged"] / result["live"] for result in own))


def bulk(_: argparse.Namespace) -> Iterator[Figure]:
    with tempfile.NamedTemporaryFile(suffix=".json") as file:
        run("node", "bulk.js", "write", file.name)
        for name, peer, *program in (("100 MB of JSON", "node", "bulk.js", "parse", file.name),
                                     ("ten million integers in a Map", "node", "bulk.js", "integers"),
                                     ("ten million strings in a Map", "node", "bulk.js", "strings"),
                                     ("ten million integers in a table", "lua5.4", "bulk.lua", "integers"),
                                     ("ten million strings in a table", "lua5.4", "bulk.lua", "strings")):
            own, other = (run(command, *program).peak_megabytes for command in (WEFT, peer))
            yield Figure(f"{name}: memory, over {peer}'s", own / other, 1.1)


def weak(_: argparse.Namespace) -> Iterator[Figure]:
    for command in (WEFT, "lua5.4"):
        yield Figure(f"most that a weak cache holds in {Path(command).name}, MB", run(command, "weak.lua").numbers()[0])


def scaling(options: argparse.Namespace) -> Iterator[Figure]:
    for shape in ("list", "tree", "table", "coroutines"):
        small, large = (statistics.median(collector_ms(run(WEFT, "--stats", "scaling.lua", shape, scale))
                                          for _ in range(options.rounds)) for scale in (1, 10))
        yield Figure(f"{shape}: collector's time at ten times the size", large / small, 12)


def ring(_: argparse.Namespace) -> Iterator[Figure]:
    before, after = run(WEFT, "ring.lua").numbers()
    yield Figure("resident with the ring, MB", before)
    yield Figure("resident after it, MB", after, before / 5)


def coroutines(options: argparse.Namespace) -> Iterator[Figure]:
    own, peer = (run(command, "live_coroutines.lua", 200_000).numbers()[0] for command in (WEFT, "lua5.4"))
    yield Figure("200,000 live, with page tables, MB", own)
    yield Figure("that, over lua5.4's", own / peer, 1.25)
    limited = run("sh", "-c", 'ulimit -v 2000000 && exec "$@"', "sh", WEFT, "live_coroutines.lua", 10_000)
    yield Figure("10,000 live under ulimit -v 2000000, MB", limited.numbers()[0])
    for shape in ("tasks", "generators", "pair", "pipeline", "small_ring", "large_ring", "nested"):
        own, peer = (min(run(command, "switching.lua", shape).cpu_ms for _ in range(options.rounds))
                     for command in (WEFT, "lua5.4"))
        yield Figure(f"{shape}: time, over lua5.4's", own / peer, 1)


def share(options: argparse.Namespace) -> Iterator[Figure]:
    for language in ("lua", "js"):
        shares = {}
        for name, start in awfy_programs(options, language):
            summary = start(WEFT, "--sample").errors
            shares[name] = float(re.findall(r"Collector: .*\(([\d.]+)%", summary)[0])
        worst = max(shares, key=shares.__getitem__)
        yield Figure(f"{language}: collector's mean share, %", statistics.mean(shares.values()), 10)
        yield Figure(f"{language}: its greatest, in {worst}, %", shares[worst], 30)


def cost_ratio(options: argparse.Namespace, command: list[str], reference: list[str]) -> float:
    ratios = []
    for _, start in awfy_programs(options, "lua"):
        pairs = [(start(*command).cpu_ms, start(*reference).cpu_ms) for _ in range(options.rounds)]
        ratios.append(min(own for own, _ in pairs) / min(other for _, other in pairs))
    return statistics.geometric_mean(ratios)


def tracing(options: argparse.Namespace) -> Iterator[Figure]:
    yield Figure("time with --profile, over lua5.4's", cost_ratio(options, [WEFT, "--profile"], ["lua5.4"]), 1)


def sampling(options: argparse.Namespace) -> Iterator[Figure]:
    yield Figure("time with --sample, over that without", cost_ratio(options, [WEFT, "--sample"], [WEFT]), 1.02)
    yield Figure("with --sample-allocations", cost_ratio(options, [WEFT, "--sample-allocations"], [WEFT]), 1.1)


def accuracy(_: argparse.Namespace) -> Iterator[Figure]:
    table = run(WEFT, "--sample", "shares.lua").errors
    for name, expected in (("sixty", 60), ("thirty", 30), ("ten", 10)):
        found = float(re.findall(rf"([\d.]+)% +[\d.]+ +{name} ", table)[0])
        yield Figure(f"{name} is sampled at {found}%: points off", abs(found - expected), 5)


def calls(_: argparse.Namespace) -> Iterator[Figure]:
    # The compilers' memory is no part of the question, so both runs wait until the loop has been optimized.
    loop = "local function f() end local function loop(n) for i = 1, n do f() end end hooks.optimize(loop, 9) loop({})"
    few, many = (run(WEFT, "--test-hooks", "--profile", "-e", loop.format(count)).peak_megabytes
                 for count in (10**6, 10**9))
    yield Figure("peak for a million traced calls, MB", few)
    yield Figure("peak for a thousand million, MB", many, few + 0.5)


BENCHMARKS = {benchmark.__name__: benchmark
              for benchmark in (flat, pauses, sizes, stall, bulk, weak, scaling, ring, coroutines, share, tracing,
                                sampling, accuracy, calls)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", choices=BENCHMARKS)
    parser.add_argument("--awfy", type=Path, help="a checkout of smarr/are-we-fast-yet")
    parser.add_argument("--seconds", type=int, help="how long flat and pauses run")
    parser.add_argument("--rounds", type=int, default=3, help="how often a timed program is repeated")
    options = parser.parse_args()
    missed = False
    for name in options.names:
        for figure in BENCHMARKS[name](options):
            misses = figure.at_most is not None and figure.value > figure.at_most
            target = "" if figure.at_most is None else f"  at most {figure.at_most:.2f}{': MISSED' if misses else ''}"
            print(f"{name:11}{figure.name:54}{figure.value:9.2f}{target}", flush=True)
            missed |= misses
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
