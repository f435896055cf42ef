"""Workers beside node's: python3 benchmarks/threads.py WEFT

It times one busy worker and two, the whole life of an idle worker, and a small message's way to a worker and back.
Two cores may share caches or execution units, so it also shows what two separate processes gain on the same work.
"""

import os
import statistics
import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).with_suffix(".js")
ROUNDS = 7
LEAST_SCALING = 1.8


def run(engine: str, name: str, copies: int = 1) -> float:
    """Gives the seconds that the slowest copy took."""
    processes = [subprocess.Popen([engine, SCRIPT, name], stdout=subprocess.PIPE) for _ in range(copies)]
    return max(float(process.communicate(timeout=120)[0]) for process in processes)


def medians(*runs: tuple[str, str, int]) -> list[float]:
    return [statistics.median(times) for times in zip(*([run(*each) for each in runs] for _ in range(ROUNDS)))]


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    weft, node = sys.argv[1], os.environ.get("NODE", "node")
    missed = []
    for name in "start", "round_trip":
        ours, theirs = medians((weft, name, 1), (node, name, 1))
        print(f"{name}: {ours * 1e3:.3f} ms, and {theirs * 1e3:.3f} in node", flush=True)
        if ours > theirs:
            missed.append(f"{name} is slower than node's")
    for job in "counting", "allocating":
        one, two, apart, nodes_one, nodes_two = medians(
            (weft, f"one_{job}", 1), (weft, f"two_{job}", 1), (weft, f"one_{job}", 2),
            (node, f"one_{job}", 1), (node, f"two_{job}", 1))
        print(f"{job}: two workers do {2 * one / two:.2f} times the work of one, two processes {2 * one / apart:.2f},",
              f"and node's workers {2 * nodes_one / nodes_two:.2f}", flush=True)
        if 2 * one / two < LEAST_SCALING:
            missed.append(f"two {job} workers do less than {LEAST_SCALING} times the work of one")
    if missed:
        sys.exit("; ".join(missed))


if __name__ == "__main__":
    main()
