"""The stand-in and Debian's liblua5.4 in one host: python3 benchmarks/embedding/beside_debian.py BUILD [AWFY]

BUILD is the folder of a release build, and AWFY a checkout of smarr/are-we-fast-yet. Each figure is the median of runs
that alternate between the two sides.
"""

import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

TARGETS = {"call-lua": 1.0, "call-c": 1.0, "fields": 1.0, "states": 1.5}
MOST_ADDED_MILLISECONDS = 5
AWFY_TARGET = 1.1
AWFY = {"Bounce": 1500, "CD": 250, "DeltaBlue": 12000, "Json": 100, "List": 1500, "Mandelbrot": 500, "NBody": 250000,
        "Permute": 1000, "Queens": 1000, "Richards": 100, "Sieve": 3000, "Storage": 1000, "Towers": 600}


def medians(ours: Callable[[], float], theirs: Callable[[], float], rounds: int = 5) -> tuple[float, float]:
    pairs = [(ours(), theirs()) for _ in range(rounds)]
    return statistics.median(pair[0] for pair in pairs), statistics.median(pair[1] for pair in pairs)


def output_of(command: list[str], library: Path | None = None, folder: Path | None = None) -> str:
    environment = {"LD_LIBRARY_PATH": str(library)} if library else {}
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, cwd=folder, env=environment).stdout


def whole_milliseconds(command: list[str], library: Path | None = None) -> float:
    start = time.perf_counter()
    output_of(command, library)
    return (time.perf_counter() - start) * 1000


def awfy_ratio(name: str, host: str, build: Path, checkout: Path) -> float:
    def microseconds(command: list[str]) -> float:
        output = output_of([*command, "harness.lua", name, "5", str(AWFY[name])], build / "lib/lua5.4",
                           checkout / "benchmarks/Lua")
        return float(re.findall(r"Total Runtime: (\d+)us", output)[0])

    hosted, alone = medians(lambda: microseconds([host, "run"]), lambda: microseconds([str(build / "weft")]))
    return hosted / alone


def main(host: str) -> None:
    build = Path(sys.argv[1]).resolve()
    library = build / "lib/lua5.4"
    subprocess.run(["clang-19", "-O2", Path(__file__).with_name("host.c"), "-llua5.4", "-o", host], check=True)
    missed = []
    print(f"{'work':<10}{'weft, ns':>10}{'Debian, ns':>12}{'ratio':>7}{'target':>8}")
    for name, target in TARGETS.items():
        ours, theirs = medians(lambda: float(output_of([host, name], library)), lambda: float(output_of([host, name])))
        print(f"{name:<10}{ours:10.1f}{theirs:12.1f}{ours / theirs:7.2f}{target:8.2f}", flush=True)
        missed += [name] * (ours / theirs > target)
    ours, theirs = medians(lambda: whole_milliseconds([host, "line"], library),
                           lambda: whole_milliseconds([host, "line"]), rounds=101)
    print(f"one line: {ours:.2f} ms, and {theirs:.2f} with Debian's; at most {MOST_ADDED_MILLISECONDS} more")
    missed += ["line"] * (ours - theirs > MOST_ADDED_MILLISECONDS)
    if len(sys.argv) > 2:
        ratios = {name: awfy_ratio(name, host, build, Path(sys.argv[2])) for name in AWFY}
        mean = statistics.geometric_mean(ratios.values())
        print(f"Are We Fast Yet, over weft's executable: {mean:.2f}, at worst {max(ratios.values()):.2f}")
        missed += ["awfy"] * (mean > AWFY_TARGET)
    if missed:
        sys.exit(f"missed: {', '.join(missed)}")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        main(f"{scratch}/host")
