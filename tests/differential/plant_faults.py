"""Shows that the generated programs can fail, by building weft with one fault at a time."""

import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
# The file, what it has, what it is to have instead, and the mode that is to catch that.
FAULTS = {
    "two objects are never the same": (
        "jit/graph/effects.cpp", "return !is_newer(first, second) && !is_newer(second, first);",
        "return is_newer(first, second) && is_newer(second, first);", "optimized"),
    "an integer result may lose the sign of zero": (
        "jit/js/operators.cpp", "integer(0), sign}", "integer(INT64_MIN), sign}", "optimized"),
    "an exit forgets the stores to an eliminated object": (
        "jit/passes/eliminate_allocations.cpp", "node.virtual_cells.push_back({value, {begin, begin +",
        "node.virtual_cells.push_back({value, value->op == Op::NewBox ? std::vector{value->inputs[0]} "
        ": std::vector<Node*>{begin, begin +", "optimized"),
    "a constant callee that has never run is taken for the site's usual one": (
        "jit/graph/build_calls.cpp", "function->is_constant() && !executable->is_constant()", "false", "optimized"),
    "a collection is charged to a coroutine that may die in it": (
        "profiler/sampler.cpp", "select_track(*runtime_.current_thread);", "", "sampled"),
}


def build() -> None:
    subprocess.run([ROOT / "do", "build"], check=True, stdout=subprocess.DEVNULL)


def first_catch(path: Path, right: str, wrong: str, mode: str) -> str:
    original = path.read_text()
    if right not in original:
        sys.exit(f"{path} no longer has: {right}")
    try:
        path.write_text(original.replace(right, wrong))
        build()
    finally:
        path.write_text(original)
    run = subprocess.run([sys.executable, "-B", HERE / "differential.py", "1", "600", "--modes", mode],
                         stdout=subprocess.PIPE, text=True)
    return run.stdout.partition("\n")[0] if " differs " in run.stdout else ""


def main() -> int:
    missed = 0
    for fault, (file, right, wrong, mode) in FAULTS.items():
        catch = first_catch(ROOT / file, right, wrong, mode)
        print(f"{fault}: {catch or 'MISSED'}", flush=True)
        missed += not catch
    build()
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
