"""Times each C program of wasm/ as WebAssembly under weft, beside the same built for the processor with -O2."""

import argparse
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
# clang takes WebAssembly's shuffles to be free, and would make mixing.c into vectors that are slow on any engine.
FOR_WASM = ["--target=wasm32-wasi", "-msimd128", "-fno-slp-vectorize", "-mbulk-memory", "-mnontrapping-fptoint"]


def run(*command: str | Path) -> tuple[float, bytes]:
    start = time.perf_counter()
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    return time.perf_counter() - start, output


def compare(weft: str, source: Path, rounds: int, folder: Path) -> float:
    native, module = folder / source.stem, folder / f"{source.stem}.wasm"
    run("clang-19", "-O2", "-fno-math-errno", source, "-o", native, "-lm")
    run("clang-19", "-O2", *FOR_WASM, source, "-o", module)
    pairs = [(run(weft, module), run(native)) for _ in range(rounds)]
    if any(ours[1] != theirs[1] for ours, theirs in pairs):
        raise SystemExit(f"{source.name} gives another result as WebAssembly")
    our_time, their_time = (statistics.median(seconds for seconds, _ in side) for side in zip(*pairs))
    print(f"{source.stem:14} {our_time:5.2f} s / {their_time:5.2f} s = {our_time / their_time:.2f}", flush=True)
    return float(our_time / their_time)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weft")
    parser.add_argument("--only", default="*", help="a glob for the names")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        ratios = [compare(options.weft, source, options.rounds, Path(folder))
                  for source in sorted(HERE.glob(f"wasm/{options.only}.c"))]
    print(f"weft / native: mean {statistics.geometric_mean(ratios):.2f}, worst {max(ratios):.2f}")


if __name__ == "__main__":
    main()
