"""Node's modules beside node: python3 benchmarks/host.py WEFT [NAME...]

Each script of benchmarks/host runs as a whole process, and must print what node prints. The figures are CPU time. The
time that each takes for an empty script is left out, so that weft's faster start does not count.
"""

import os
import resource
import subprocess
import sys
from pathlib import Path

ROUNDS = 3
TARGET = 1.5


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(command: list[str]) -> tuple[float, bytes]:
    start = cpu_seconds()
    output = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=True).stdout
    return cpu_seconds() - start, output


def best(command: list[str]) -> tuple[float, bytes]:
    return min(run(command) for _ in range(ROUNDS))


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    weft, node, names = sys.argv[1], os.environ.get("NODE", "node"), sys.argv[2:]
    scripts = {script.stem: str(script) for script in sorted((Path(__file__).parent / "host").glob("*.js"))}
    if unknown := set(names) - set(scripts):
        sys.exit(f"no such benchmark: {', '.join(sorted(unknown))}")
    our_start, their_start = best([weft, "--lang=js", "-e", "0"])[0], best([node, "-e", "0"])[0]
    missed = []
    print(f"{'script':<20}{'weft, s':>8}{'node, s':>9}{'/ node':>8}")
    for name in names or scripts:
        (ours, output), (theirs, expected) = best([weft, scripts[name]]), best([node, scripts[name]])
        if output != expected:
            sys.exit(f"{name}: weft printed {output!r}, and node {expected!r}")
        ours, theirs = ours - our_start, theirs - their_start
        print(f"{name:<20}{ours:8.2f}{theirs:9.2f}{ours / theirs:8.2f}", flush=True)
        if ours / theirs > TARGET:
            missed.append(name)
    if missed:
        sys.exit(f"more than {TARGET} times node's time: {', '.join(missed)}")


if __name__ == "__main__":
    main()
