"""--compare and --explain."""

import json
import os
import pty
import subprocess
import time
import unittest
from pathlib import Path
from typing import Any

from command_line_test import HOT_LOOP, WEFT, CommandTest
from pseudo_terminal import Terminal

CASES = Path(__file__).resolve().parent / "cases"

# What it prints depends on the tier of one function, as the result of a miscompiled one would.
KNOWS_ITS_TIER = """local weft = require "weft"
local function before(n) return n + 1 end
local function culprit() local frames = weft.backtrace() return frames[frames[1].kind == "builtin" and 2 or 1].kind end
local function after(n) return n * 2 end
local kind
for i = 1, 20 do before(i) kind = culprit() after(i) end
print "the same"
"""


class CompareTest(CommandTest):
    def test_output_is_shown_once_and_the_status_is_the_programs(self) -> None:
        result = self.run_weft("--compare=2", "-e", "print 'out' io.stderr:write 'err\\n' os.exit(7)")
        self.assertEqual((result.returncode, result.stdout, result.stderr.count("err\n")), (7, "out\n", 1))
        self.assertRegex(result.stderr, r"(?s)\noff .* 1.00x .*\nbaseline .*\non .*Medians of 2 runs.* are the same")

    def test_output_that_is_lost_is_a_failure(self) -> None:
        for redirection in (">/dev/full", "2>/dev/full"):
            command = ["sh", "-c", f'"$0" --compare=1 -e "print(1)" {redirection}', WEFT]
            self.assertEqual(subprocess.run(command, capture_output=True).returncode, 1)

    def test_each_run_has_the_same_arguments_input_and_seed(self) -> None:
        self.write("echo.lua", "local log = io.open('log', 'a')\n"
                               "log:write(#io.read 'a', ' ', table.concat(arg, ' '), ' ', math.random(0), ' ',\n"
                               "  require 'weft'.eval('js', 'Math.random()'), '\\n')")
        self.assertEqual(self.run_weft("--compare=2", "echo.lua", "--stats", "b", text="x" * 300_000).returncode, 0)
        lines = (self.folder / "log").read_text().splitlines()
        self.assertIn(lines, [lines[:1] * 6, lines[:1] * 7])  # One more if the input was slow to come.
        self.assertTrue(lines[0].startswith("300000 --stats b "))

    def test_input_need_not_end(self) -> None:
        with subprocess.Popen([WEFT, "--compare=1", "-e", "print(io.read())"], stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0) as process:
            assert process.stdin is not None and process.stdout is not None
            process.stdin.write(b"one line\n")
            self.assertEqual((process.wait(timeout=60), process.stdout.read()), (0, b"one line\n"))

    def test_a_wait_for_input_is_not_timed(self) -> None:
        terminal = Terminal(self, [WEFT, "--compare=1", "--stats=table.json", "-e", "print 'ready' io.read()"],
                            self.folder)
        terminal.read_until("ready")
        time.sleep(2)
        terminal.type("at last\n")
        self.assertLess(json.loads((self.folder / "table.json").read_text())["jit"]["off"]["seconds"], 2)

    def test_the_table_as_json(self) -> None:
        self.run_weft("--compare=1", "--stress=jit", "--stats=table.json", "-e", HOT_LOOP)
        table = json.loads((self.folder / "table.json").read_text())
        self.assertIsNone(table["difference"])
        compiled = [(row["baseline_functions"] > 0, row["optimized_functions"] > 0) for row in table["jit"].values()]
        self.assertEqual(compiled, [(False, False), (True, False), (True, True)])
        self.assertGreater(table["jit"]["off"]["peak_bytes"], 1 << 20)

    def test_a_difference_is_narrowed_down_to_its_function(self) -> None:
        script = self.write("tier.lua", KNOWS_ITS_TIER + "print(tostring({}))\nprint('\\27[2J' .. kind)")
        result = self.assert_fails(["--compare=1", "--stress=jit", "--stats=table.json", script], "DIFFER", 3)
        self.assertNotIn("\x1b", result.stderr)
        self.assertIn("alone causes it:\n  tier.lua:3 culprit\n", result.stderr)
        self.assertEqual(json.loads((self.folder / "table.json").read_text())["difference"], {
            "jit": "baseline", "place": "line 3 of standard output", "expected": "\\x1b[2Jinterpreted",
            "actual": "\\x1b[2Jbaseline", "functions": ["tier.lua:3 culprit"]})

    def test_a_difference_in_the_status_alone(self) -> None:
        script = self.write("status.lua", KNOWS_ITS_TIER + "os.exit(kind == 'interpreted')")
        self.assert_fails(["--compare=1", "--stress=jit", script], "first in the exit status", 3)

    def test_unsteady_lines_are_not_blamed_on_the_jit(self) -> None:
        count = "local log = io.open('log', 'a+') log:write 'x' print 'steady' print(log:seek 'end')"
        result = self.run_weft("--compare=1", "-e", count)
        self.assertEqual(result.returncode, 0)
        self.assertIn("with the JIT off: line 2 of standard output", result.stderr)

    def test_a_rounded_time_is_not_blamed_on_the_jit(self) -> None:
        # It sees slow motion by the leaps of its clock, which unlike a total time do not depend on the machine's load.
        script = self.write("clock.lua", """local leaps, last = 0, os.clock()
while last < 0.3 do
  local now = os.clock()
  if now - last > 0.002 then leaps = leaps + now - last end
  last = now
end
print(require "weft".stats().jit.baseline_functions > 0 and "quick" or leaps > 0.15 and "slow" or "as usual")""")
        result = self.run_weft("--compare=1", script)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("with the JIT off: line 1 of standard output", result.stderr)

    def test_it_says_when_nothing_was_compiled(self) -> None:
        self.assertIn("No function ran for long enough", self.run_weft("--compare=1", "-e", "").stderr)
        self.assertNotIn("No function ran", self.run_weft("--compare=1", "--stress=jit", "-e", HOT_LOOP).stderr)

    def test_in_the_background_it_leaves_the_terminal_alone(self) -> None:
        self.write("wait.lua", "print 'ready' repeat until io.open 'go'")
        terminal = Terminal(self, ["bash", "-mc", '"$0" --compare=1 wait.lua & wait $!; echo "ended $?."', WEFT],
                            self.folder)
        terminal.read_until("ready")
        terminal.type("for the shell\n", "shell")
        self.write("go", "")
        terminal.read_until("ended ")
        self.assertEqual(terminal.read_until("."), "0.")

    def test_progress_is_only_for_a_terminal(self) -> None:
        self.assertNotIn("round", self.run_weft("--compare=1", "-e", "").stderr)
        ours, theirs = pty.openpty()
        for end in (ours, theirs):
            self.addCleanup(os.close, end)
        subprocess.run([WEFT, "--compare=1", "-e", ""], stdin=subprocess.DEVNULL, stderr=theirs, check=True, timeout=60)
        self.assertIn(b"round 1 of 1", os.read(ours, 4096))

    def test_wrong_usage(self) -> None:
        self.assert_fails(["--compare=0", "-e", ""], "a number of runs", 2)
        self.assert_fails(["--compare", "--jit=off", "-e", ""], "cannot be combined with --jit", 2)
        self.assert_fails(["--compare"], "needs a script", 2)
        self.assert_fails(["--compare", "--max-time=0.05", "-e", "while true do end"], "nothing is compared")

    def test_a_recorded_case_of_each_language_agrees(self) -> None:
        for name in ["metamethod-change-in-hot-loop.lua", "negative-zero-in-hot-multiply.js"]:
            result = self.run_weft("--compare=1", str(CASES / name))
            self.assertEqual((result.returncode, result.stdout), (0, (CASES / name).with_suffix(".out").read_text()))


class WrittenFilesTest(CommandTest):
    def compare(self, name: str, source: str, status: int = 0) -> Any:
        result = self.run_weft("--compare=2", "--stress=jit", "--stats=table.json", self.write(name, source))
        self.assertEqual(result.returncode, status, result.stderr)
        self.report = result.stderr
        return json.loads((self.folder / "table.json").read_text())

    def test_it_says_what_was_and_was_not_compared(self) -> None:
        self.compare("a.lua", "io.open 'a.lua' io.open('/dev/null', 'w') os.execute 'echo $$ > other'")
        self.assertIn("Files compared: none. What C modules and child processes write is not compared.", self.report)
        self.assertIn("\nOutput and exit status are the same", self.report)
        table = self.compare("a.lua", """io.output 'first' io.write 'x'
io.open('log', 'a'):write('a line\\n'):close()
local name = os.tmpname() io.open(name, 'w'):write(name):close() os.remove(name)""")
        self.assertEqual((table["files"], table["unsteady"]), (["first", "log"], []))
        self.assertRegex(self.report, "(?s)Files compared: first, log. .*\nFiles, output and exit status are the same")

    def test_each_way_to_write_through_fs(self) -> None:
        table = self.compare("a.js", """const fs = require("fs");
fs.rmSync("done", { recursive: true, force: true });
const folder = fs.mkdtempSync("work");
fs.writeFileSync(`${folder}/plain`, "x");
fs.copyFileSync(`${folder}/plain`, `${folder}/copy`);
fs.linkSync(`${folder}/plain`, `${folder}/link`);
fs.renameSync(folder, "done");
fs.promises.writeFile(`t${process.pid}`, "y").then(() => fs.promises.rename(`t${process.pid}`, "renamed"))
  .then(() => fs.createWriteStream("stream").end("z"));""")
        self.assertEqual((table["files"], table["unsteady"]),
                         (["done/plain", "done/copy", "done/link", "renamed", "stream"], []))

    def test_a_difference_in_a_file_is_narrowed_down(self) -> None:
        for mode in "w", "a":
            table = self.compare("tier.lua",
                                 KNOWS_ITS_TIER + f"io.open('out', '{mode}'):write('same\\n', kind, '\\n')", 3)
            self.assertEqual(table["difference"], {
                "jit": "baseline", "place": "line 2 of the file out", "expected": "interpreted", "actual": "baseline",
                "functions": ["tier.lua:3 culprit"]})

    def test_a_difference_in_which_files_are_written(self) -> None:
        for ending, expected, actual in [("io.open(kind, 'w')", "interpreted", "baseline"),
                                         ("if kind == 'interpreted' then io.open('x', 'w') end", "x", "(no such file)"),
                                         ("if kind ~= 'interpreted' then io.open('x', 'w') end",
                                          "(no such file)", "x")]:
            found = self.compare("tier.lua", KNOWS_ITS_TIER + ending, 3)["difference"]
            self.assertEqual((found["place"], found["expected"], found["actual"]),
                             ("which files are written", expected, actual))

    def test_a_large_file_is_compared_by_its_hash(self) -> None:
        table = self.compare("tier.lua",
                             KNOWS_ITS_TIER + "io.open('out', 'w'):write(('x'):rep(17 << 20), #kind % 10)", 3)
        self.assertRegex(table["difference"]["actual"], r"^\(17825793 bytes, whose hash is ")

    def test_caches_and_random_names_are_not_blamed_on_the_jit(self) -> None:
        unsteady = """local process = io.open '/proc/self/stat':read 'n'
io.open('named' .. process, 'w'):write(process, '\\n', kind or '', '\\n')
if not io.open 'cache' then io.open('cache', 'w') end"""
        table = self.compare("a.lua", unsteady)
        name = table["files"][0]
        self.assertEqual(table["unsteady"], [f"the name of the file {name}", f"line 1 of the file {name}",
                                             "the file cache, which not every run writes"])
        self.assertIn("line 2 of the file named",
                      self.compare("a.lua", KNOWS_ITS_TIER + unsteady, 3)["difference"]["place"])


class ExplainTest(CommandTest):
    def explain(self, name: str, source: str) -> str:
        result = self.run_weft("--explain", "--stress=jit", "--verify", self.write(name, source))
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stderr

    def test_shapes_are_counted_and_the_costliest_line_is_first(self) -> None:
        report = self.explain("shapes.lua", """local points, total = {}, 0
for i = 1, 9 do points[i] = load("return { k" .. i .. " = 0, x = 1 }")() end
local function sum(p) return p.x end
for i = 1, 3000000 do total = total + sum(points[i % 9 + 1]) end""")
        self.assertRegex(report, r"^What.*\nshapes.lua:3: local function sum\(p\) return p.x end\n(    .*\n)*"
                                 r"    stayed generic, [23],\d\d\d,\d\d\d times: `p.x` saw 9 different shapes\n"
                                 r"      cost: [\d.,]+ ms \([\d.]+%\)\n"
                                 r"      change: only some have `k1`, `k2`, `k3` and 6 more: ")

    def test_the_same_in_javascript(self) -> None:
        report = self.explain("shapes.js", """const all = Array.from({ length: 12 }, (_, x) => ({ ["k" + x]: 0, x }));
const reader = { read(i) { return this.all[i % 12].x; }, all };
for (let i = 0; i < 900000; i++) reader.read(i);""")
        self.assertRegex(report, r"`this.all\[.*\].x` saw 12 different shapes")

    def test_a_generic_site_inside_an_inlined_built_in(self) -> None:
        script = self.write("holes.js", """const gappy = [1, , 3], twice = n => n * 2;
const doubled = () => gappy.map(twice);
for (let round = 0; round < 3; round++) hooks.optimize(doubled);
console.log(doubled().join(), hooks.tier(doubled));""")
        result = self.run_weft("--explain", "--test-hooks", script)
        self.assertEqual((result.returncode, result.stdout), (0, "2,,6 optimized\n"), result.stderr)

    def test_a_deoptimization_names_its_line_and_its_operands(self) -> None:
        report = self.explain("types.lua", """local function scale(box, factor)
  local width = box.width
  return width * factor
end
for i = 1, 50 do scale({ width = i }, 2) end
scale({ width = 1 }, 0.5)""")
        self.assertIn("types.lua:3: return width * factor\n"
                      "    deoptimized, once: `width * factor` met an integer and a float", report)

    def test_a_broken_assumption(self) -> None:
        report = self.explain("global.lua", "function g() return 1 end\nlocal function f() return g() + 1 end\n"
                                            + "f() " * 50 + "function g() return 2 end")
        self.assertRegex(report, "global.lua:2: .*\n.*`f` took a global, a method or a captured variable for constant")

    def test_a_function_that_is_too_long(self) -> None:
        body = "n = n + 1\n" * 21000
        report = self.explain("long.lua", f"local function long(n)\n{body}end\nfor i = 1, 50 do long(i) end")
        self.assertRegex(report, r"not optimized, \d+ calls and loop turns: `long` has 2100\d instructions")

    def test_accesses_to_one_field_are_one_finding(self) -> None:
        report = self.explain("kinds.js", """const all = Array.from({ length: 9 }, (_, kind) => new (class {
  kind = kind;
})());
const isOne = (node) => node.kind === 1;
const isTwo = (node) => node.kind === 2;
const isSix = (node) => node.kind === 6;
for (let i = 0; i < 900000; i++) isOne(all[i % 9]), isTwo(all[i % 9]), isSix(all[i % 9]);""")
        self.assertEqual(report.count("different shapes"), 1)
        self.assertRegex(report, r"the rest at 2 more accesses to `.kind`\n +change: they are of more than 8 classes")

    def test_own_modules_and_small_findings_are_left_out(self) -> None:
        report = self.explain("own.js", """const { inspect } = require("util");
for (let i = 0; i < 9; i++) inspect({ ["k" + i]: [i, "text"] });
function rare(object) { return object.x; }
for (let i = 0; i < 12; i++) rare({ ["k" + i]: 0, x: 0 });""")
        self.assertNotRegex(report, "node:|different shapes")
        self.assertRegex(report, r"Left out: \d+ lesser findings?, with [\d.]+ ms of")

    def test_deoptimizations_do_not_crowd_out_the_rest(self) -> None:
        line = "do local function f(x) return x + 1 end " + "f(1) " * 50 + "f(0.5) end\n"
        report = self.explain("many.lua", line * 12)
        self.assertIn(report.count("    deoptimized, "), range(1, 6))
        self.assertRegex(report, r"Left out: \d+ lesser findings, .* of it compiling")

    def test_what_slows_the_whole_program_is_named_with_its_line(self) -> None:
        def wrapping(method: str) -> str:
            return f"const old = {method}; {method} = function (...all) {{ return old.apply(this, all); }};"

        uses = "\n[...[1]]; [1].map(String); /a/.test('a'); (async () => await Promise.resolve())();"
        for line, cause in [("Array.prototype[3] = 1;", "a prototype was given an index"),
                            ("Object.setPrototypeOf(Array.prototype, { 0: 1 });", "a prototype was given an index"),
                            (wrapping("Array.prototype[Symbol.iterator]"), "the iterator of arrays"),
                            ("Array.prototype.constructor = Object;", "the constructor or species of arrays"),
                            (wrapping("Promise.prototype.then"), "the `then`"),
                            (wrapping("RegExp.prototype.exec"), "`exec` or a flag"),
                            ("require('vm').createContext();", "a second context")]:
            with self.subTest(line=line):
                report = self.run_weft("--explain", self.write("switch.js", f"'use strict';\n{line}{uses}")).stderr
                self.assertRegex(report, rf"switch.js:2: .*\n    slowed the whole program: {cause}")
                self.assertEqual(report.count("slowed the whole"), 1)
        harmless = "Array.prototype.last = Promise.prototype.done = RegExp.prototype.all = () => 0;"
        self.assertNotIn("slowed", self.run_weft("--explain", self.write("switch.js", harmless + uses)).stderr)
        self.assertRegex(self.run_weft("--explain", "-e", "\ndebug.sethook(type, '', 1000)").stderr,
                         r":2: .*\n    slowed the whole program: a hook was set")

    def test_when_there_is_nothing_to_say(self) -> None:
        self.assertIn("Nothing ran for long enough", self.run_weft("--explain", "-e", "").stderr)


if __name__ == "__main__":
    unittest.main()
