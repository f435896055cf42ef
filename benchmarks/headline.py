"""Times whole processes beside lua5.4, LuaJIT and each Node.js, on two cores and on one, for a table and a chart."""

import argparse
import math
import os
import re
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

from run import AWFY_SIZES

HERE = Path(__file__).resolve().parent
CORES = {"two cores": 2, "one core": 1}


@dataclass
class Workload:
    title: str
    folder: Path
    programs: dict[str, list[str]]  # The arguments for each name.
    peers: dict[str, str]  # The command for each name.


@dataclass
class Comparison:
    title: str
    peer: str
    ratios: dict[str, dict[str, float]]  # By the cores, and then by the program.

    def mean(self, cores: str) -> float:
        return statistics.geometric_mean(self.ratios[cores].values())


def name_of_node(command: str) -> str:
    return "Node " + subprocess.check_output([command, "-p", "parseInt(process.versions.node)"], text=True).strip()


def workloads(awfy: Path, node_commands: list[str]) -> list[Workload]:
    luas = {"lua5.4": "lua5.4", "LuaJIT": "luajit"}
    nodes = {name_of_node(command): command for command in node_commands}

    def harness(extension: str) -> dict[str, list[str]]:
        return {name: [f"harness.{extension}", name, "1", str(size)] for name, size in AWFY_SIZES.items()}

    def scripts(title: str, folder: str, extension: str, peers: dict[str, str]) -> Workload:
        files = sorted((HERE / folder).glob(f"*.{extension}"))
        return Workload(title, HERE / folder, {file.stem: [file.name] for file in files}, peers)

    return [Workload("Are We Fast Yet, Lua", awfy / "benchmarks/Lua", harness("lua"), luas),
            scripts("Small Lua programs", "programs", "lua", luas),
            scripts("Lua libraries, not tuned on", "libraries", "lua", luas),
            Workload("Are We Fast Yet, JavaScript", awfy / "benchmarks/JavaScript", harness("js"), nodes),
            scripts("npm libraries, not tuned on", "libraries", "js", nodes)]


def run(command: list[str], folder: Path) -> tuple[float, str]:
    start = time.perf_counter()
    # A variable such as NODE_EXTRA_CA_CERTS would slow the start of a peer.
    output = subprocess.check_output(command, cwd=folder, env={"PATH": os.environ["PATH"]}, text=True, timeout=300)
    return time.perf_counter() - start, re.sub(r"\d+us", "", output)


def ratios_to_peers(weft: str, work: Workload, program: str, rounds: int) -> dict[str, float]:
    engines = {"weft": weft, **work.peers}
    best, outputs = dict.fromkeys(engines, math.inf), {}
    for turn in range(rounds):
        for name, command in engines.items():
            if turn and name == "lua5.4":
                continue  # It is slow, and with no compiler it is steady.
            seconds, outputs[name] = run([command, *work.programs[program]], work.folder)
            best[name] = min(best[name], seconds)
    reference = next(iter(work.peers))
    if outputs["weft"] != outputs[reference]:
        raise SystemExit(f"{program}: weft printed {outputs['weft']!r}, and {reference} {outputs[reference]!r}")
    return {peer: best["weft"] / best[peer] for peer in work.peers}


def compare(weft: str, work: Workload, rounds: int) -> list[Comparison]:
    comparisons = [Comparison(work.title, peer, {cores: {} for cores in CORES}) for peer in work.peers]
    available = sorted(os.sched_getaffinity(0))
    for cores, count in CORES.items():
        os.sched_setaffinity(0, available[:count])
        for program in work.programs:
            ratios = ratios_to_peers(weft, work, program, rounds)
            for comparison in comparisons:
                comparison.ratios[cores][program] = ratios[comparison.peer]
    os.sched_setaffinity(0, available)
    return comparisons


def table_row(comparison: Comparison) -> str:
    ratios = comparison.ratios["two cores"]
    lost = sorted((name for name in ratios if ratios[name] > 1), key=lambda name: -ratios[name])
    cells = [comparison.title, comparison.peer, *(f"{comparison.mean(cores):.2f}" for cores in CORES),
             f"{len(lost)} of {len(ratios)}", ", ".join(f"{name} {ratios[name]:.2f}" for name in lost[:3])]
    return f"| {' | '.join(cells)} |"


def chart(comparisons: list[Comparison]) -> str:
    """Bars start from 1, on a logarithmic scale, so that half the time looks as far from it as twice the time."""
    top, row_height, colours = 48, 28, ("#1f5fa8", "#9cc0e7")
    bottom = top + row_height * len(comparisons)

    def x_of(ratio: float) -> float:
        return round(600 + 68 * math.log2(ratio), 1)

    def text(x: float, y: float, words: str, anchor: str = "start") -> str:
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'

    def bar(left: float, right: float, y: float, colour: str) -> str:
        return f'<rect x="{left}" y="{y}" width="{right - left:.1f}" height="11" fill="{colour}"/>'

    parts = ['<rect width="100%" height="100%" fill="white"/>',
             text(10, 20, "weft's time / the peer's, for whole processes. To the left of 1, weft is faster.")]
    for index, (cores, colour) in enumerate(zip(CORES, colours)):
        parts += [bar(580 + 95 * index, 592 + 95 * index, 10, colour), text(597 + 95 * index, 20, cores)]
    for tick in (0.125, 0.25, 0.5, 1, 2, 4):
        parts += [f'<path d="M{x_of(tick)} {top - 6}V{bottom}" stroke="{"black" if tick == 1 else "#ddd"}"/>',
                  text(x_of(tick), bottom + 15, f"{tick:g}", "middle")]
    for row, comparison in enumerate(comparisons):
        y = top + row * row_height
        parts += [text(10, y + 15, comparison.title), text(215, y + 15, f"/ {comparison.peer}")]
        for index, (cores, colour) in enumerate(zip(CORES, colours)):
            mean = comparison.mean(cores)
            left, right = sorted((x_of(1), x_of(mean)))
            label_x, anchor = (left - 4, "end") if mean < 1 else (right + 4, "start")
            parts += [bar(left, right, y + 12 * index, colour),
                      text(label_x, y + 12 * index + 10, f"{mean:.2f}", anchor)]
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" width="780" height="{bottom + 24}" '
                      'font-family="sans-serif" font-size="12">', *parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weft", type=Path)
    parser.add_argument("--awfy", type=Path, required=True, help="a checkout of smarr/are-we-fast-yet")
    parser.add_argument("--node", action="append", required=True, help="a Node.js to compare with; may be repeated")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--chart", type=Path, help="the SVG file to write")
    options = parser.parse_args()
    subprocess.run(["npm", "ci", "--ignore-scripts", "--silent"], cwd=HERE / "libraries", check=True)
    print("| Programs | Peer | Two cores | One core | Lost | The worst |\n|---|---|--:|--:|--:|---|")
    comparisons = []
    for work in workloads(options.awfy, options.node):
        for comparison in compare(str(options.weft.resolve()), work, options.rounds):
            comparisons.append(comparison)
            print(table_row(comparison), flush=True)
    if options.chart:
        options.chart.write_text(chart(comparisons))


if __name__ == "__main__":
    main()
