"""What a debugger costs: python3 benchmarks/debugger.py WEFT [AWFY_BENCHMARKS]. Needs lua5.4."""

import json
import math
import os
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROUNDS = 5
PROGRAMS = {"DeltaBlue": 12000, "Richards": 100, "Json": 100, "CD": 250, "Havlak": 1500, "Bounce": 1500, "List": 1500,
            "Mandelbrot": 500, "NBody": 250000, "Permute": 1000, "Queens": 1000, "Sieve": 3000, "Storage": 1000,
            "Towers": 600}
PASSES = 100_000_000
LOOPS = {"loop.lua": f"local sum = 0\nfor i = 1, {PASSES} do\n  sum = sum + i\nend\nprint(sum)",
         "loop.js": f"let sum = 0;\nfor (let i = 1; i <= {PASSES}; i++)\n  sum = sum + i;\nconsole.log(sum);"}
# The harness calls these once an iteration at most.
COLD_FUNCTIONS = ["print_result", "printResult", "report_benchmark", "reportBenchmark"]


def seconds(command: list[str], folder: Path, requests: list[tuple[str, dict[str, Any]]] | None = None) -> float:
    """The processor time of a run, which has a client if there are requests."""
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        for name, arguments in requests or []:
            body = json.dumps({"seq": 1, "type": "request", "command": name, "arguments": arguments}).encode()
            process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        process.stdin.flush()
        seen = b""
        while b'"terminated"' not in seen and (more := os.read(process.stdout.fileno(), 1 << 16)):
            seen += more
            assert not re.search(rb'"stopped"|"success":false|"exitCode":[^0]', seen), seen
        assert not requests or b'"verified":true' in seen, "no breakpoint was bound"
        process.stdin.close()
        usage = os.wait4(process.pid, 0)[2]
        process.returncode = 0
    return float(usage.ru_utime + usage.ru_stime)


def debugged(weft: str, words: list[str], folder: Path, breakpoints: tuple[str, dict[str, Any]]) -> float:
    launch = {"program": words[0], "args": words[1:]}
    return seconds([weft, "--dap"], folder, [("launch", launch), breakpoints, ("configurationDone", {})])


def measure_conditions(weft: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, text in LOOPS.items():
            (folder / file).write_text(text)
        for file in LOOPS:
            point = {"source": {"path": str(folder / file)}, "breakpoints": [{"line": 3, "condition": "sum == i - 2"}]}
            pairs = [(debugged(weft, [file], folder, ("setBreakpoints", point)),
                      seconds(["lua5.4", "loop.lua"], folder))
                     for _ in range(ROUNDS)]
            ours, theirs = (PASSES / statistics.median(times) / 1e6 for times in zip(*pairs))
            print(f"{file}: {ours:.0f} million passes a second with a false condition; lua5.4 alone, {theirs:.0f}")


def measure_programs(weft: str, folder: Path, harness: str) -> None:
    points = {"breakpoints": [{"name": name, "hitCondition": "== 0"} for name in COLD_FUNCTIONS]}
    ratios = []
    for program, size in PROGRAMS.items():
        words = [harness, program, "2", str(size)]
        ratios.append(statistics.median(debugged(weft, words, folder, ("setFunctionBreakpoints", points)) /
                                        seconds([weft, *words], folder) for _ in range(ROUNDS)))
        print(f"{harness} {program:<11}{ratios[-1]:.2f}", flush=True)
    print(f"{harness}: with a client, {math.prod(ratios) ** (1 / len(ratios)):.2f} times as long")


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    weft = os.path.abspath(sys.argv[1])
    measure_conditions(weft)
    for suite in sys.argv[2:3]:
        measure_programs(weft, Path(suite, "Lua"), "harness.lua")
        measure_programs(weft, Path(suite, "JavaScript"), "harness.js")


if __name__ == "__main__":
    main()
