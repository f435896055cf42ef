"""Whole processes beside LuaJIT and lua5.4: python3 benchmarks/programs.py WEFT [NAME...]"""

import math
import subprocess
import sys
import time
from pathlib import Path

ROUNDS = 3


def run(command: str, program: Path) -> tuple[float, bytes]:
    start = time.perf_counter()
    output = subprocess.run([command, program], stdout=subprocess.PIPE, check=True).stdout
    return time.perf_counter() - start, output


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    weft, names = sys.argv[1], sys.argv[2:]
    ratios = []
    print(f"{'program':<16}{'weft, s':>8}{'/ luajit':>10}{'/ lua5.4':>10}")
    for program in sorted((Path(__file__).parent / "programs").glob("*.lua")):
        if names and program.stem not in names:
            continue
        reference, expected = run("lua5.4", program)
        rounds = [(run(weft, program), run("luajit", program)) for _ in range(ROUNDS)]
        (ours, output), (theirs, _) = (min(runs) for runs in zip(*rounds))
        if output != expected:
            sys.exit(f"{program.name}: weft printed {output!r}, and lua5.4 {expected!r}")
        ratios.append(ours / theirs)
        print(f"{program.stem:<16}{ours:8.2f}{ours / theirs:10.2f}{ours / reference:10.2f}", flush=True)
    print(f"{'geometric mean':<24}{math.prod(ratios) ** (1 / len(ratios)):10.2f}")


if __name__ == "__main__":
    main()
