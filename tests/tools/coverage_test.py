"""--coverage. Forks and further states are in c_api/tools_test.py."""

import base64
import json
import os
import re
import signal
import subprocess
import unittest
from dataclasses import dataclass, field

from tool_case import TIERS, WEFT, ToolCase

MODES = [[tier] for tier in TIERS] + [["--stress=jit,deopt", "--verify", f"--back-end={end}"]
                                      for end in ("quick", "llvm")]

# After each `>` come the line's count, the calls of its functions, and the ways of its choices.
LUA = """\
local function sign(n)                              --> 1 sign=300
  if n < 0 then                                     --> 300 100|200
    return -1                                       --> 100
  elseif n == 0 then                                --> 200 1|199
    return 0                                        --> 1
  else
    return 1                                        --> 199
  end
end
local function unused(a)                            --> 1 unused=0
  return function() return a or 1 end               --> 0 (anonymous):11=0 -|-
end
local function fails(n)                             --> 1 fails=300
  local half = n // 2                               --> 300
  assert(n % 3 ~= 0)                                --> 300
  return half + 0.5                                 --> 200
end
local sum = 0                                       --> 1
for i = -100, 199 do                                --> 1
  sum = sum + sign(i) + (i > 150 and 0.5 or 1)      --> 300 251|49 49|251
  pcall(fails, i)                                   --> 300
end
while true do                                       --> 1
  sum = sum - 1                                     --> 375
  if sum < 0 then break end                         --> 375 1|374
end
local turn = 0                                      --> 1
repeat                                              --> 1
  turn = turn + 1                                   --> 50
until turn == 50                                    --> 50
::again::
turn = turn - 1                                     --> 50
if turn > 0 then goto again end                     --> 50 49|1
local waits = coroutine.wrap(function()             --> 1 (anonymous):34=1
  coroutine.yield()                                 --> 1
  print "never"                                     --> 0
end)
waits()                                             --> 1
"""

JAVASCRIPT = """\
function kind(n, unit = "px") {                     //> 300 kind=300 200|100
  switch (n % 4) {                                  //> 300 75|75|75|75
    case 0:
    case 1:
      return unit;                                  //> 150
    case 2:
      n++;                                          //> 75
  }
  return n > 200                                    //> 150
    ? "large"                                       //> 150 50|100
    : "small";
}
function unused() {                                 //> 0 unused=0
  return [1].map(x => x ?? 0);                      //> 0 (anonymous):14=0 -|-
}
class Box {                                         //> 1
  size = 1;                                         //> 300
  constructor(inner) {                              //> 300 Box=300
    if (inner) this.inner = inner;                  //> 300 150|150
  }
  get depth() {                                     //> 300 get depth=300
    return this.inner?.size || 0;                   //> 300 150|150 150|150
  }
}
function* numbers() {                               //> 1 numbers=1
  for (let i = 0; ; i++) yield i;                   //> 301
}
for (const i of numbers()) {                        //> 1
  if (i === 300) break;                             //> 301 1|300
  i % 3 ? kind(i) : kind(i, "em");                  //> 300 200|100
  try {                                             //> 300
    new Box(i % 2 && { size: 1.5 }).depth;          //> 300 150|150
    (i < 290 ? "" : null).length;                   //> 300 290|10
    continue;                                       //> 290
  } catch {
    Math.abs(i);                                    //> 10
  } finally {
    Math.abs(i);                                    //> 300
  }
}
let left = 40;                                      //> 1
do {                                                //> 1
  left--;                                           //> 40
} while (left > 0);                                 //> 40
(async function waits() {                           //> 1 waits=1
  await 0;                                          //> 1
  await new Promise(Object);                        //> 1
  left ||= 1;                                       //> 0 -|-
})();
"""

TWICE = "module.exports = function twice(n) {\n  return n * 2;\n};\n"
LUA_TWICE = "return function(n)\n  return n * 2\nend\n"


@dataclass
class Record:
    lines: dict[int, int] = field(default_factory=dict)
    functions: dict[str, tuple[int, int]] = field(default_factory=dict)  # The line and the calls.
    choices: dict[tuple[int, int], list[str]] = field(default_factory=dict)

    def annotations(self) -> dict[int, str]:
        return {line: " ".join([str(count),
                                *(f"{name}={calls}" for name, (at, calls) in self.functions.items() if at == line),
                                *("|".join(ways) for (at, _), ways in self.choices.items() if at == line)])
                for line, count in self.lines.items()}


def annotations_in(text: str) -> dict[int, str]:
    return {number: found[1] for number, line in enumerate(text.splitlines(), 1)
            if (found := re.search(r"(?:--|//)> (.*)", line))}


def map_comment(mappings: str, sources: dict[str, str]) -> str:
    text = json.dumps({"version": 3, "mappings": mappings, "sources": [*sources],
                       "sourcesContent": [*sources.values()]})
    return "# sourceMappingURL=data:application/json;base64," + base64.b64encode(text.encode()).decode()


class CoverageCase(ToolCase):
    def write(self, name: str, text: str) -> str:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)
        return name

    def records(self) -> dict[str, Record]:
        records: dict[str, Record] = {}
        record = Record()
        for line in self.text_of("out.lcov").splitlines():
            key, _, value = line.partition(":")
            fields = value.split(",")
            if key == "SF":
                record = records[os.path.relpath(value, self.folder.resolve())] = Record()
            elif key == "DA":
                record.lines[int(fields[0])] = int(fields[1])
            elif key == "FN":
                record.functions[fields[1]] = int(fields[0]), 0
            elif key == "FNDA":
                record.functions[fields[1]] = record.functions[fields[1]][0], int(fields[0])
            elif key == "BRDA":
                record.choices.setdefault((int(fields[0]), int(fields[1])), []).append(fields[3])
        return records

    def cover(self, *words: str, status: int = 0) -> dict[str, Record]:
        self.weft("--coverage=out.lcov", *words, status=status)
        return self.records()


class CountsTest(CoverageCase):
    maxDiff = None

    def test_counts_are_exact_in_every_tier(self) -> None:
        for name, text in ("a.lua", LUA), ("a.js", JAVASCRIPT), ("a.mjs", JAVASCRIPT):
            for mode in MODES:
                with self.subTest(name=name, mode=mode):
                    self.assertEqual(self.cover(*mode, self.write(name, text))[name].annotations(),
                                     annotations_in(text))

    def test_optimized_code_counts_and_stays_optimized(self) -> None:
        self.write("hot.lua", "local function add(a, b)\n  if a > 0 then return a + b end\nend\n"
                              "add(1, 2) add(0, 0) hooks.compile(add)\nfor i = 1, 10 do add(i, 1) end\n"
                              "assert(hooks.tier(add) == 'optimized' and hooks.deopts(add) == 0)\n"
                              "add(1, 0.5)\nassert(hooks.deopts(add) == 1)")
        for end in "quick", "llvm":
            record = self.cover("--test-hooks", f"--back-end={end}", "hot.lua")["hot.lua"]
            self.assertEqual(record.annotations()[2], "13 12|1")

    def test_without_the_option_nothing_counts(self) -> None:
        for name, text in ("a.lua", LUA), ("a.js", JAVASCRIPT):
            self.assertNotRegex(self.weft("--dump=bytecode", self.write(name, text)).stderr, r"\bCount\b")
            self.assertRegex(self.weft("--dump=bytecode", "--coverage", name).stderr, r"\bCount\b")

    def test_both_languages_are_in_one_report_and_libraries_are_not(self) -> None:
        self.write("twice.lua", LUA_TWICE)
        self.write("node_modules/other/index.js", TWICE)
        self.write("lua_modules/other.lua", LUA_TWICE)
        self.write("main.js", "require('node:events'); require('./lua_modules/other.lua');\n"
                              "require('./twice.lua')(require('other')(1));\n"
                              "eval('1;\\n2;\\n3;\\n4'); Function('5')();")
        self.assertEqual({name: record.lines for name, record in self.cover("main.js").items()},
                         {"main.js": {1: 1, 2: 1, 3: 1}, "twice.lua": {1: 1, 2: 1}})

    def test_code_that_was_freed_still_counts(self) -> None:
        self.write("twice.lua", LUA_TWICE)
        self.write("twice.js", TWICE + "function unused() {\n  return 1;\n}\n")
        self.write("main.js", "for (let i = 0; i < 20; i++) {\n  delete require.cache[require.resolve('./twice.js')];\n"
                              "  require('./twice.js')(1); module.children.length = 0; gc();\n}")
        for mode in MODES:
            records = self.cover(*mode, "-e", "for i = 1, 20 do dofile 'twice.lua' (1) collectgarbage() end")
            self.assertEqual(records["twice.lua"].lines, {1: 20, 2: 20})
            self.assertEqual(self.cover(*mode, "--expose-gc", "main.js")["twice.js"].lines, {1: 20, 2: 20, 4: 0, 5: 0})

    def test_a_file_that_a_loader_wraps_is_summed_without_its_wrapper(self) -> None:
        self.write("twice.js", TWICE)
        self.write("main.js", """const vm = require("vm"), filename = require.resolve("./twice.js");
const text = require("fs").readFileSync(filename, "utf8"), made = {};
for (const [before, after] of [["(function wrapper(module) {", "\\n})"], ["(\\nmodule => {\\n", "})"]]) {
  new vm.Script(before + text + after, { filename }).runInNewContext()(made);
  made.exports(1);
}
vm.compileFunction(text, ["module"], { filename })(made);
require(filename)(1);""")
        self.assertEqual(self.cover("main.js")["twice.js"].annotations(), {1: "4 twice=3", 2: "3"})


class SourceMapTest(CoverageCase):
    def test_counts_go_to_the_original_files(self) -> None:
        sources = {"src/a.ts": "// a\n" * 6, "node_modules/b/b.js": "// b\n"}
        for name, text in sources.items():
            self.write(name, text)
        # A helper with no origin; then one line from lines 2, 3 and 6 of a.ts; then a line of b.js.
        self.write("out.js", "function helper() {}\nfunction f(){return 1}f();f();\nhelper();\n//"
                   + map_comment(";AACA,aACA,SAGA;ACLA", sources))
        self.write("out.lua", "local function helper() end\nlocal function f()\nreturn 1 end\nf() f()\nhelper()\n--"
                   + map_comment(";AACA;AACA;AAGA;ACLA", sources))
        for tier in TIERS:
            for name, first in ("out.js", "2 f=2"), ("out.lua", "1 f=2"):
                self.assertEqual({name: record.annotations() for name, record in self.cover(tier, name).items()},
                                 {"src/a.ts": {2: first, 3: "2", 6: "1"}})

    def test_a_broken_map_gives_one_message_and_the_generated_lines(self) -> None:
        self.write("out.js", TWICE + "//" + map_comment("!", {}))
        self.assertEqual(self.weft("--coverage=out.lcov", "out.js").stderr.count("is not used"), 1)
        self.assertEqual(self.records()["out.js"].lines, {1: 1, 2: 0})

    def test_an_original_that_only_the_map_has_is_not_for_lcov(self) -> None:
        self.write("out.js", "1;\n//" + map_comment("AAAA", {"gone.ts": "one\n"}))
        report = self.weft("--coverage", "--coverage=out.lcov", "out.js").stderr
        self.assertRegex(report, r"(?s)\ngone.ts +1/1 .*leaves out gone.ts")
        self.assertEqual(self.records(), {})


class ProcessesTest(CoverageCase):
    def setUp(self) -> None:
        super().setUp()
        self.write("twice.js", TWICE)
        self.write("child.js", "require('./twice.js')(1);\n")

    def test_children_are_merged_however_they_are_started(self) -> None:
        self.write("shell.lua", f"os.execute '{WEFT} child.js' io.popen('{WEFT} child.js'):close()")
        self.write("main.js", """const { fork, execFileSync, execSync } = require("child_process");
require("./child.js");
fork("child.js");
execFileSync(process.execPath, ["child.js"], { env: {} });
execSync(`cd / && ${process.execPath} ${__dirname}/child.js`);
execFileSync(process.execPath, ["--coverage=inner.txt", "shell.lua"]);""")
        (self.folder / "scratch").mkdir()
        for tier in TIERS:
            result = self.weft("--coverage=out.lcov", tier, "main.js", TMPDIR=str(self.folder / "scratch"))
            self.assertEqual((result.stderr, self.records()["twice.js"].annotations()), ("", {1: "6 twice=6", 2: "6"}))
        self.assertEqual(list((self.folder / "scratch").iterdir()), [])
        self.assertRegex(self.text_of("inner.txt"), r"\nchild.js .*\nshell.lua .*\ntwice.js .*\nall ")

    def test_a_child_that_is_stopped_at_the_very_end(self) -> None:
        self.write("server.js", "require('./child.js'); setTimeout(Object, 60000); process.send('ready');")
        self.write("main.js", "const child = require('child_process').fork('server.js');\n"
                              "child.on('message', () => { child.kill(process.argv[2]); process.exit(); });")
        self.assertEqual(self.cover("main.js", "SIGTERM")["twice.js"].lines, {1: 1, 2: 1})
        self.assertIn("lacks the counts of 1 child process", self.weft("--coverage", "main.js", "SIGKILL").stderr)

    def test_a_child_that_starts_after_the_report_runs_as_usual(self) -> None:
        self.assertEqual(self.weft("child.js", WEFT_COVERAGE=str(self.folder / "gone")).stderr, "")

    def test_the_report_is_whole_however_the_program_ends(self) -> None:
        for name, ending, status in [("a.lua", "os.exit(4)", 4), ("a.lua", "error 'x'", 1),
                                     ("a.lua", "repeat until false", 1), ("a.js", "process.exit(5)", 5),
                                     ("a.js", "null.x", 1), ("a.js", "for (;;);", 1)]:
            self.write(name, f"x = 1\n{ending}\nx = 2\n")
            lines = self.cover("--max-time=0.5", name, status=status)[name].lines
            self.assertEqual((lines[1], lines[2] > 0, lines[3]), (1, True, 0))

    def test_the_report_is_whole_after_a_signal(self) -> None:
        self.write("a.lua", "print 'ready' io.flush() while true do end\nx = 2")
        self.write("a.js", "console.log('ready'); for (;;);\nx = 2")
        for name in "a.lua", "a.js":
            for number in signal.SIGINT, signal.SIGTERM:
                with subprocess.Popen([WEFT, "--coverage=out.lcov", "--max-time=60", name], cwd=self.folder,
                                      stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
                    assert process.stdout is not None
                    process.stdout.readline()
                    process.send_signal(number)
                self.assertEqual(self.records()[name].lines, {1: 1, 2: 0})


class FormatsTest(CoverageCase):
    def test_the_table(self) -> None:
        self.write("a.lua", LUA)
        self.write("a.js", JAVASCRIPT + "require('./a.lua');")
        rows = [row.split() for row in self.weft("--coverage", "a.js").stderr.splitlines()]
        self.assertEqual(rows, [row.split() for row in ["file lines branches functions not run",
                                                        "a.js 31/34 91.1% 22/26 84.6% 5/7 71.4% 13-14, 48",
                                                        "a.lua 27/29 93.1% 12/14 85.7% 3/5 60.0% 11, 36",
                                                        "all 58/63 92.0% 34/40 85.0% 8/12 66.6%"]])
        self.assertIn("No file was covered", self.weft("--coverage", "-e", "").stderr)

    def test_genhtml_finds_the_same_totals(self) -> None:
        self.write("a.lua", LUA)
        self.write("a b.js", JAVASCRIPT + "require('./a.lua'); x = [{ 'a,b'() {} }, { 'a,b'() {} }, () => 1, () => 2];")
        table = self.weft("--coverage=out.info", "--coverage", "a b.js").stderr
        lines, branches, functions = re.findall(r"(\d+)/(\d+)", table.splitlines()[-1])
        result = self.run_tool("genhtml", "--branch-coverage", "--output-directory=pages", "out.info")
        self.assertEqual(re.findall(r"\((\d+) of (\d+) ", result.stdout), [lines, functions, branches])
        self.assertEqual(result.stderr, "")

    def test_the_page_shows_counts_and_keeps_text_as_text(self) -> None:
        name = self.write("<i>\x1b.js", "x = { '<img src=x>'() {} };\t// </table>&lt;\nif (!x)\n  x = 1;\n")
        self.assertNotIn("\x1b", self.weft("--coverage", "--coverage=out.html", name).stderr)
        page = self.text_of("out.html")
        self.assertNotRegex(page, "<img|<i>|\x1b")
        self.assertIn("// &lt;/table>&amp;lt;", page)
        self.assertEqual(re.findall(r'<tr class="(\w+)"><td>(\d)<td>(\d)', page),
                         [("partly", "1", "1"), ("partly", "2", "1"), ("missed", "3", "0")])

    def test_wrong_usage(self) -> None:
        self.write("a.lua", "print 'ran'")
        for words, message in [(["--coverage=a.json"], "no coverage format has a name like 'a.json'"),
                               (["--coverage="], "the name of a file"),
                               (["--coverage=none/a.lcov"], "cannot write none/a.lcov"),
                               (["--coverage=a.html", "--sample=a.html"], "two options would write a.html"),
                               (["--coverage", "--compare"], "--compare cannot be combined with --coverage")]:
            result = self.weft(*words, "a.lua", status=2)
            self.assertEqual((result.stdout, message in result.stderr), ("", True), result.stderr)
        self.assertIn("cannot make a folder in /none",
                      self.weft("--coverage", "a.lua", status=2, TMPDIR="/none").stderr)

    def test_a_full_disk_is_a_failure(self) -> None:
        (self.folder / "full.lcov").symlink_to("/dev/full")
        self.assertIn("No space left", self.weft("--coverage=full.lcov", self.write("a.lua", "x = 1"), status=1).stderr)


if __name__ == "__main__":
    unittest.main()
