"""Keeps a server in all three languages busy under --sample, and fails if its memory or its descriptors grow."""

import argparse
import http.client
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
READINGS = 30
VISITS_FOR_A_CONNECTION = 50


def get(connection: http.client.HTTPConnection, path: str) -> object:
    connection.request("GET", path)
    return json.load(connection.getresponse())


def visit(connection: http.client.HTTPConnection, number: int) -> None:
    page, steps, words = (get(connection, f"/{route}/{number}") for route in ("page", "fractal", "words"))
    if not (str(page).endswith(f"item {number}: 19") and steps in range(1, 2001) and words == number % 100 * 3):
        raise SystemExit(f"wrong answers for {number}: {page!r}, {steps}, {words}")


def soak(process: int, port: int, seconds: float, rate: float) -> list[tuple[float, int]]:
    """Gives the resident megabytes and the count of descriptors at even times."""
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    start, visits, readings = time.monotonic(), 0, []
    for reading in range(1, READINGS + 1):
        while time.monotonic() - start < seconds * reading / READINGS:
            visit(connection, visits)
            visits += 1
            if visits % VISITS_FOR_A_CONNECTION == 0:
                connection.close()
                time.sleep(max(0, start + 3 * visits / rate - time.monotonic()))
        pages = int(Path(f"/proc/{process}/statm").read_text().split()[1])
        megabytes, descriptors = pages * os.sysconf("SC_PAGE_SIZE") / 2**20, len(os.listdir(f"/proc/{process}/fd"))
        readings.append((megabytes, descriptors))
        print(f"{time.monotonic() - start:5.0f} s {3 * visits:8} requests {megabytes:6.1f} MB",
              f"{descriptors:3} descriptors", flush=True)
    get(connection, "/stop")
    return readings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weft")
    parser.add_argument("--seconds", type=float, default=1800)
    parser.add_argument("--rate", type=float, default=600, help="requests a second")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        module = f"{folder}/escape.wasm"
        subprocess.run(["clang-19", "--target=wasm32", "-O2", "-nostdlib", "-Wl,--no-entry", "-o", module,
                        HERE.parent / "examples/fractal/escape.c"], check=True)
        command = [options.weft, "--sample", f"--max-time={options.seconds + 120}", f"{HERE}/soak/server.js", module]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
            assert server.stdout
            try:
                readings = soak(server.pid, int(server.stdout.readline()), options.seconds, options.rate)
                status = server.wait(60)
            finally:
                server.kill()
    # The first third is for warming up.
    middle, last = readings[READINGS // 3:-READINGS // 3], readings[-READINGS // 3:]
    growth = [max(late) / max(early) for early, late in zip(zip(*middle), zip(*last))]
    print(f"last third / middle third: memory {growth[0]:.2f}, descriptors {growth[1]:.2f}")
    raise SystemExit(status or growth[0] > 1.05 or growth[1] > 1.25)


if __name__ == "__main__":
    main()
