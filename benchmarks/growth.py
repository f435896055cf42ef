#!/usr/bin/env python3
"""Prints the table in docs/limits.md: the CPU time of each shape of program at some size, and at ten times it."""

import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

RUNS = 3
Source = Callable[[int], str]


def lines(line: str, before: str = "", after: str = "") -> Source:
    return lambda size: before + "".join(line.replace("#", str(index)) + "\n" for index in range(size)) + after


def sized(text: str) -> Source:
    return lambda size: text.replace("SIZE", str(size))


SHAPES: list[tuple[str, int, Source, Source]] = [
    ("a long function (statements)", 20_000,
     lines("if n > # then n = n - 1 else n = n + 2 end", "local n = 0\n"),
     lines("if (n > #) n--; else n += 2;", "let n = 0;\n")),
    ("a huge literal (records)", 20_000,
     lines("k# = { #, 's#' },", "return {", "}"), lines("k#: [#, 's#'],", "x = {", "}")),
    ("many functions, each called", 5_000,
     lines("function f#() return # end f#()"), lines("function f#() { return #; } f#();")),
    ("repeated concatenation (steps)", 10_000,
     sized("local s = '' for i = 1, SIZE do s = s .. 'x' end"),
     sized("let s = ''; for (let i = 0; i < SIZE; i++) s += 'x'; s.at(5);")),
    ("a queue with two indices (items)", 100_000,
     sized("local q, first = {}, 1 for i = 1, SIZE do q[i] = i "
           "if i % 3 > 0 then q[first], first = nil, first + 1 end end"),
     sized("const q = []; for (let i = 0, first = 0; i < SIZE; i++) { q[i] = i; if (i % 3) delete q[first++]; }")),
    ("a queue with `table.remove(q, 1)` or `shift` (items)", 3_000,
     sized("local q = {} for i = 1, SIZE do q[i] = i end while #q > 0 do table.remove(q, 1) end"),
     sized("const q = []; for (let i = 0; i < SIZE; i++) q.push(i); while (q.length) q.shift();")),
    ("integer keys that differ only in high bits", 100_000,
     sized("local t = {} for i = 1, SIZE do t[i << 40] = i end"),
     sized("const m = new Map(); for (let i = 0; i < SIZE; i++) m.set(i * 2 ** 32, i);")),
    ("long keys that differ only in their middle", 30_000,
     sized("local t, pad = {}, ('x'):rep(50) for i = 1, SIZE do t[pad .. i .. pad] = i end"),
     sized("const o = {}, pad = 'x'.repeat(50); for (let i = 0; i < SIZE; i++) o[pad + i + pad] = i;")),
]


def cpu_milliseconds(weft: str, script: Path) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([weft, "--max-time=60", str(script)], check=True)
    return 1000 * float(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)


def cell(weft: str, script: Path, source: Source, size: int) -> str:
    times = []
    for factor in (1, 10):
        script.write_text(source(size * factor))
        times.append(min(cpu_milliseconds(weft, script) for _ in range(RUNS)))
    return f"{times[0]:,.0f} and {times[1]:,.0f}"


def main(weft: str = "build/weft", only: str = "") -> None:
    print("| program | size | Lua, ms | JavaScript, ms |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name, size, lua, javascript in SHAPES:
            if only in name:
                cells = [cell(weft, Path(folder, "a.lua"), lua, size),
                         cell(weft, Path(folder, "a.js"), javascript, size)]
                print(f"| {name} | {size:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
