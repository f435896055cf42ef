"""Workers beside node's: python3 benchmarks/threads.py WEFT

It times one busy worker and two, the whole life of an idle worker, and a small message's way to a worker and back.
The targets are for wall time, so it needs two idle cores.
"""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

SCRIPT = Path(__file__).with_suffix(".js")
ROUNDS = 3
LEAST_SCALING = 1.8


class Seconds(NamedTuple):
    wall: float
    processor: float


def run(engine: str, name: str) -> Seconds:
    output = subprocess.run([engine, SCRIPT, name], stdout=subprocess.PIPE, check=True, timeout=120).stdout
    return Seconds(*map(float, output.split()))


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    weft, node = sys.argv[1], os.environ.get("NODE", "node")
    ours: dict[str, Seconds] = {}
    theirs: dict[str, Seconds] = {}
    print(f"{'ms':<12}{'weft':>10}{'node':>10}{'weft, CPU':>12}{'node, CPU':>12}")
    for name in "one_busy", "two_busy", "start", "round_trip":
        rounds = [(run(weft, name), run(node, name)) for _ in range(ROUNDS)]
        our, their = ours[name], theirs[name] = min(pair[0] for pair in rounds), min(pair[1] for pair in rounds)
        print(f"{name:<12}{our.wall * 1e3:10.3f}{their.wall * 1e3:10.3f}"
              f"{our.processor * 1e3:12.3f}{their.processor * 1e3:12.3f}", flush=True)
    our_scaling, their_scaling = (2 * times["one_busy"].wall / times["two_busy"].wall for times in (ours, theirs))
    print(f"two workers do {our_scaling:.2f} times the work of one; node's do {their_scaling:.2f}")
    missed = [f"{name} is slower than node's" for name in ("start", "round_trip") if ours[name] > theirs[name]]
    if our_scaling < LEAST_SCALING:
        missed.append(f"two workers do less than {LEAST_SCALING} times the work of one")
    if missed:
        sys.exit("; ".join(missed))


if __name__ == "__main__":
    main()
