"""--sample-allocations."""

import itertools
import json
import re
import unittest
from typing import Any, NamedTuple

from tool_case import LANGUAGES, TIERS, ToolCase, program


class Line(NamedTuple):
    allocated: float
    alive: float
    function: str


def lines_of(table: str) -> dict[int, Line]:
    """By their numbers. A line with several rows has its largest."""
    rows = re.findall(r"(?m)^ *[\d.]+% +([\d.]+) +([\d.]+)  \S.*?:(\d+) +(.*)$", table.split("Most still alive")[0])
    return {int(number): Line(float(allocated), float(alive), name) for allocated, alive, number, name in rows[::-1]}


def nodes_under(node: Any) -> list[Any]:
    return [node] + [each for child in node["children"] for each in nodes_under(child)]


class AllocationsTest(ToolCase):
    def test_it_finds_the_lines_and_what_they_keep_in_every_tier(self) -> None:
        for language, tier in itertools.product(LANGUAGES, [*TIERS[:4], "--stress=jit,deopt"]):
            with self.subTest(language=language, tier=tier):
                self.weft(tier, "--sample-allocations=a.txt", program(f"allocating.{language}"))
                lines = lines_of(self.text_of("a.txt"))
                self.assertAlmostEqual(lines[5].allocated / lines[6].allocated, 1, delta=0.35)
                self.assertAlmostEqual(lines[6].alive / lines[6].allocated, 0.25, delta=0.13)
                self.assertAlmostEqual(lines[7].allocated, 11, delta=3.5)
                self.assertLess(lines[5].alive + lines[7].alive, 0.3)
                self.assertEqual([lines[5].function, lines[7].function],
                                 ["make", "make > string.rep" if language == "lua" else "make > alloc"])

    def test_the_total_is_what_the_heap_has_handed_out(self) -> None:
        source = """collectgarbage "stop"
            local before = collectgarbage "count"
            for i = 1, 2e5 do last = { i, tostring(i), function() return i end } end
            print((collectgarbage "count" - before) * 1024 / 1e6)"""
        result = self.weft("--sample-allocations", "-e", source)
        self.assertAlmostEqual(lines_of(result.stderr)[3].allocated / float(result.stdout), 0.9, delta=0.25)

    def test_it_survives_stress_and_leaves_the_heap_sound(self) -> None:
        for language in LANGUAGES:
            result = self.weft(TIERS[-1], "--verify", "--sample-allocations", program(f"calls.{language}"))
            self.assertEqual(result.stdout, self.weft(program(f"calls.{language}")).stdout)
            self.assertRegex(result.stderr, r"^\d+ samples of")

    def test_the_formats_agree(self) -> None:
        files = ["a.txt", "a.folded", "a.heapprofile", "a.cpuprofile", "callgrind.out", "a.json", "a.trace", "a.html"]
        self.weft(*(f"--sample-allocations={file}" for file in files), program("allocating.lua"))
        allocated, alive = map(float, re.findall(r"([\d.]+) MB", self.text_of("a.txt"))[:2])
        folded = sum(int(line.split()[-1]) for line in self.text_of("a.folded").splitlines())
        self.assertAlmostEqual(folded / 1e6, allocated, delta=0.06)
        self.assertAlmostEqual(max(node["total"] for node in self.read("a.cpuprofile")), allocated, delta=0.2)
        self.assertRegex(self.run_tool("callgrind_annotate", "--auto=no", "callgrind.out").stdout, r"(?s)Bytes.*make:3")
        self.assertIn("(top level)", [call["name"] for call in self.read("a.json")["main"]])
        self.assertIn("lua.make", self.run_tool("dmtracedump", "a.trace").stdout)
        heap = json.loads(self.text_of("a.heapprofile"))
        sizes = {node["id"]: node["selfSize"] for node in nodes_under(heap["head"]) if node["selfSize"]}
        self.assertEqual(sizes, {sample["nodeId"]: sample["size"] for sample in heap["samples"]})
        self.assertAlmostEqual(sum(sizes.values()) / 1e6, alive, delta=0.06)

    def test_a_script_samples_a_part_of_its_run(self) -> None:
        source = """local profile, kept = require("weft").profile, {}
            for i = 1, 1e5 do kept[i] = {} end
            profile.start { allocations = true }
            for i = 1, 1e5 do kept[i] = { i } end
            profile.stop()
            print(#kept)"""
        lines = lines_of(self.weft("-e", source).stderr)
        self.assertEqual(lines.keys(), {4})
        self.assertEqual(lines[4].alive, lines[4].allocated)

    def test_what_cannot_be_honoured_is_refused(self) -> None:
        for words, message in [(["--sample-allocations", "--sample"], "cannot be combined with --sample"),
                               (["--profile", "--sample-allocations"], "cannot be combined with --profile"),
                               (["--sample-allocations", "--compare"], "cannot be combined with --sample-allocations"),
                               (["--sample=a.heapprofile"], "only a profile of allocations"),
                               (["--sample-allocations=a.xyz"], "*.heapprofile")]:
            self.assertIn(message, self.weft(*words, "-e", "", status=2).stderr)
        source = "require('weft').profile.start { sample = true, allocations = true }"
        self.assertIn("not both", self.weft("-e", source, status=1).stderr)


if __name__ == "__main__":
    unittest.main()
