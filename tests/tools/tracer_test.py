"""The method tracer and the sampler, in both languages and every tier."""

import itertools
import json
import os
import re
import signal
import subprocess
import time
import unittest
from pathlib import Path

from tool_case import LANGUAGES, TIERS, WEFT, ToolCase, program, rows_of

SETTINGS = list(itertools.product(LANGUAGES, TIERS))


class TracerTest(ToolCase):
    def test_counts_are_exact_in_every_tier(self) -> None:
        counts = {"round": 1000, "tail": 1000, "leaf": 1003, "recursive": 15000, "middle": 100, "thrower": 100,
                  "producer": 1}
        own_counts = {"lua": {"math.abs": 1000, "table.sort callback": 1},
                      "js": {"Math.abs": 1000, "get x": 1000, "sort callback": 1}}
        for language, tier in SETTINGS:
            with self.subTest(language=language, tier=tier):
                rows = self.table(tier, program(f"calls.{language}"))
                expected = counts | own_counts[language]
                self.assertEqual({name: rows[name].calls for name in expected}, expected)
                self.assertTrue(rows["leaf"].place.endswith(f"calls.{language}:2"))
                self.assertEqual(rows["leaf"].language, language)
                if known := {"--jit=off": "interpreted", "--stress=jit": "optimized"}.get(tier):
                    self.assertEqual(rows["leaf"].tier, known)

                enters, total, exits, unwinds = map(float, re.findall(r"[\d.]+", self.text_of("table.txt"))[:4])
                self.assertEqual((enters, unwinds), (exits + unwinds, 300 if language == "lua" else 200))
                self.assertAlmostEqual(sum(row.self_ms for row in rows.values()), total, delta=0.06 * len(rows))
                self.assertAlmostEqual(rows["recursive"].total_ms, rows["recursive"].self_ms, delta=0.11)

    def test_a_tail_call_is_an_exit_and_an_enter(self) -> None:
        for tier in TIERS:
            self.weft(tier, "--profile=a.folded", program("calls.lua"))
            paths = re.sub(r" \(\S+:\d+\)", "", self.text_of("a.folded"))
            self.assertIn("round;leaf ", paths)
            self.assertNotIn("tail;leaf", paths)
            rows = self.table(tier, "-e", "local function f(n) if n > 0 then return f(n - 1) end end f(3e6)")
            self.assertEqual(rows["f"].calls, 3_000_001)

    def test_calls_are_followed_across_languages(self) -> None:
        self.weft("--profile=a.folded", "-e", "local function inner() end "
                  "require('weft').eval('js', '(function outer(f) { [1].forEach(f) })')(inner)")
        self.assertRegex(self.text_of("a.folded"), r"top level.*;outer .*;Array.prototype.forEach;inner ")

    def test_suspension_collection_and_compilation_are_not_charged(self) -> None:
        for language, tier in itertools.product(LANGUAGES, TIERS[:4]):
            with self.subTest(language=language, tier=tier):
                rows = self.table(tier, "--profile=a.json", program(f"suspension.{language}"))
                events = json.loads(self.text_of("a.json"))["traceEvents"]
                [work] = (event for event in events if event["name"] == "work")
                waits = [event for event in events if event["name"] == "waiter"]
                self.assertEqual(rows["waiter"].calls, 1)
                self.assertLess(waits[0]["ts"], work["ts"])
                self.assertLessEqual(sum(event["tdur"] for event in waits) + work["dur"],
                                     waits[-1]["ts"] + waits[-1]["dur"] - waits[0]["ts"])
                self.assertGreater(rows["(garbage collector)"].calls, 0)
                self.assertEqual("(compiler)" in rows, tier != "--jit=off")
                self.assertEqual(rows["work"].total_ms, rows["work"].self_ms)

    def test_time_in_the_debugger_is_skipped(self) -> None:
        for language, option in itertools.product(LANGUAGES, ["--profile", "--sample"]):
            start, held = time.monotonic(), 0.3
            with subprocess.Popen([WEFT, "--debug", f"{option}=a.txt", program(f"calls.{language}")], cwd=self.folder,
                                  stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
                assert process.stdout
                process.stdout.readline()
                time.sleep(held)
                process.communicate(b"continue\n")
            total = float(re.findall(r"([\d.]+) ms", self.text_of("a.txt"))[0])
            self.assertLess(total / 1000, time.monotonic() - start - held)

    def test_a_script_profiles_a_part_of_its_run(self) -> None:
        for language, tier in SETTINGS:
            with self.subTest(language=language, tier=tier):
                self.weft(tier, program(f"part.{language}"))
                rows = rows_of(self.text_of("part.txt"))
                self.assertEqual((rows["during"].calls, rows["stops"].calls, rows["outer"].calls), (502, 1, 0))
                self.assertFalse({"before", "after"} & rows.keys())
                self.assertIn("during", self.run_tool("dmtracedump", "part.trace").stdout)

    def test_wrong_use_from_a_script_is_an_error(self) -> None:
        for call, message in [("stop()", "no profile is being recorded"), ("start(7)", "the options are"),
                              ("start('a.xyz')", "*.cpuprofile"), ("start('no/a.json')", "cannot write no/a.json"),
                              ("start(); require('weft').profile.start()", "is being recorded already")]:
            for language in LANGUAGES:
                result = self.weft(f"--lang={language}", "-e", f"require('weft').profile.{call}", status=1)
                self.assertIn(message, result.stderr)

    def assert_is_whole(self, option: str) -> None:
        names = [event["name"] for event in json.loads(self.text_of("a.json"))["traceEvents"]]
        self.assertIn("last" if option == "--profile" else "process_name", names)

    def test_the_file_is_whole_after_an_exit_or_an_error(self) -> None:
        endings = [("lua", "local function last() os.exit(7) end coroutine.wrap(last)()", 7),
                   ("lua", "local function last() os.exit(7, true) end last()", 7),
                   ("lua", "local function last() error('x') end last()", 1),
                   ("js", "function last() { process.exit(7) } last()", 7),
                   ("js", "setTimeout(function last() { throw 1 })", 1)]
        for (language, source, status), option in itertools.product(endings, ["--profile", "--sample"]):
            with self.subTest(source=source, option=option):
                self.weft(f"{option}=a.json", f"--lang={language}", "-e", source, status=status)
                self.assert_is_whole(option)

    def test_the_file_is_whole_after_a_closed_pipe(self) -> None:
        script = "local t = {['on-click'] = function() end} t['on-click']() while true do print(1) end"
        self.run_tool("sh", "-c", '"$0" --profile=table.txt -e "$1" | head -1', WEFT, script)
        self.assertEqual(rows_of(self.text_of("table.txt"))["on-click"].calls, 1)

    def test_no_file_is_written_twice_or_over_the_script(self) -> None:
        (self.folder / "app.lua").write_text("print(1)")
        self.assertIn("would be overwritten", self.weft("--stats=./app.lua", "app.lua", status=2).stderr)
        self.assertIn("two options", self.weft("--stats=./a.json", "--profile=a.json", "app.lua", status=2).stderr)
        self.assertEqual(self.text_of("app.lua"), "print(1)")

    def test_a_stack_overflow_unwinds_every_frame(self) -> None:
        for language, source in [("lua", "local function f() f() end pcall(f)"),
                                 ("js", "function f() { f() } try { f() } catch {}")]:
            calls = self.table(f"--lang={language}", "-e", source)["f"].calls
            self.assertIn(f" {calls} ended by errors", self.text_of("table.txt"))

    def test_the_file_is_whole_after_an_interrupt(self) -> None:
        for language, source in [("lua", "local function last() print() io.flush() while true do end end last()"),
                                 ("js", "function last() { console.error(); for (;;); } last()"),
                                 ("js", "setTimeout(function last() { console.error() }); setTimeout(Date, 1e6)")]:
            with self.subTest(source=source), subprocess.Popen(
                    [WEFT, "--profile=a.json", f"--lang={language}", "-e", source], cwd=self.folder,
                    stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                    preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
                assert process.stdout
                process.stdout.readline()
                process.send_signal(signal.SIGINT)
                try:
                    self.assertNotEqual(process.wait(30), 0)
                finally:
                    process.kill()
                self.assert_is_whole("--profile")

    def test_memory_follows_neither_calls_nor_coroutines(self) -> None:
        loop = "local function f() end for i = 1, {} do f() if i % 50 == 0 then coroutine.wrap(f)() end end"
        few, many = (self.peak_megabytes("--jit=baseline", "--profile", "-e", loop.format(calls))
                     for calls in ("1e6", "1e7"))
        self.assertLess(many, few + 2)

    def test_one_caller_may_have_very_many_callees(self) -> None:
        source = """local all = {}
            for i = 1, 40000 do all[i] = load(("local function f%d() end return f%d"):format(i, i))() end
            for round = 1, 3 do for i = 1, #all do all[i]() end end
            for _ = 1, 50000 do all[25000]() all[7]() end"""
        self.weft("--jit=off", "--profile=callgrind.out", "-e", source)
        counts = re.findall(r"(?m)^calls=(\d+) ", self.text_of("callgrind.out"))
        self.assertEqual((counts.count("50003"), counts.count("3")), (2, 39998))

    def test_a_timeline_stops_at_its_size(self) -> None:
        result = self.weft("--profile=a.trace", "-e", "local function f() end for i = 1, 6e6 do f() end print 'done'")
        self.assertEqual((result.stdout, result.stderr.count("a timeline stops at 128 MB")), ("done\n", 1))
        self.assertLess((self.folder / "a.trace").stat().st_size, 129 << 20)

    def test_an_inlined_builtin_is_counted_and_its_time_is_its_callers(self) -> None:
        source = """local function sum(n) local s = 0 for i = 1, n do s = s + math.sqrt(i) end return s end
            hooks.optimize(sum, 3)
            require("weft").profile.start "table.txt"
            sum(5000000)"""
        self.weft("--test-hooks", "-e", source)
        rows = rows_of(self.text_of("table.txt"))
        self.assertEqual(rows["math.sqrt"].calls, 5_000_000)
        self.assertLess(rows["math.sqrt"].total_ms, rows["sum"].self_ms / 2)  # Only the first calls are not inlined.

    def test_only_tiny_calls_are_marked_as_mostly_overhead(self) -> None:
        source = """local function tiny() end
            local function heavy(x) for i = 1, 2e6 do x = (x * 31 + 7) % 1009 end return x end
            for _ = 1, 1e7 do tiny() end
            heavy(1)"""
        rows = self.table("-e", source)
        marked = {name for name, row in rows.items() if row.is_mostly_overhead}
        self.assertLessEqual(marked, {"(top level)", "tiny"})  # Either may be left with too little time for a mark.
        self.assertEqual("* mostly the cost of measuring" in self.text_of("table.txt"), bool(marked))

    def test_totals_that_lack_the_other_paths_are_said_to(self) -> None:
        source = """local left, right
            function left(n) if n > 0 then left(n - 1) right(n - 1) end end
            function right(n) if n > 0 then right(n - 1) left(n - 1) end end
            left(%d)
            local function late() end
            late()"""
        self.assertIn("missing from its callers' totals", self.weft("--profile", "-e", source % 18).stderr)
        self.assertNotIn("missing", self.weft("--profile", "-e", source % 8).stderr)

    def test_the_table_names_files_from_the_current_directory(self) -> None:
        (self.folder / "a.js").write_text("(function work() {})();")
        self.assertEqual(rows_of(self.weft("--profile", "a.js").stderr)["work"].place, "a.js:1")

    def test_the_table_fits_the_terminal(self) -> None:
        table = self.weft("--profile", program("calls.js"), COLUMNS="72").stderr
        self.assertLessEqual(max(map(len, table.splitlines())), 72)
        self.assertRegex(table, r"(?s)self ms.*Hottest paths.*Collector: .*Compilers: .*Tracing: ")
        times = [float(own) for own in re.findall(r"^ *([\d.]+) +[\d.]+% ", table, re.MULTILINE)]
        self.assertEqual(times, sorted(times, reverse=True))
        self.assertGreater(len(times), 9)


class SamplerTest(ToolCase):
    def test_it_sees_lines_tiers_inlined_frames_and_builtins(self) -> None:
        tiers = {"--jit=off": "interpreted", "--jit=baseline": "baseline", "--stress=jit": "optimized"}
        for language, (flag, tier) in itertools.product(LANGUAGES, tiers.items()):
            with self.subTest(language=language, tier=tier):
                rows = self.table(flag, program(f"sampled.{language}"), option="--sample")
                self.assertEqual((rows["inner"].tier, rows["inner"].place[-2:]), (tier, ":3"))
                self.assertGreaterEqual(rows["outer"].total_ms, rows["inner"].total_ms)
                self.assertIn("string.gsub" if language == "lua" else "String.prototype.replaceAll", rows)

    def test_a_loop_without_a_poll_is_seen_after_it_has_returned(self) -> None:
        source = """const data = new Float64Array(1 << 16).fill(1), other = () => 0;
            function scale(a) { for (let i = 0; i < a.length; i++) a[i] = Math.sqrt(a[i]); }
            for (let i = 0; i < 1500; i++) scale(data), other();"""
        rows = self.table("--stress=jit", "--back-end=llvm", "--lang=js", "-e", source, option="--sample")
        self.assertEqual(next(name for name, row in rows.items() if row.language == "js"), "scale")

    def test_the_coroutine_of_the_last_sample_may_be_collected(self) -> None:
        source = """local sum = 0
            for _ = 1, 200000 do sum = sum + coroutine.wrap(function() coroutine.yield(1) end)() end
            print(sum)"""
        for tier in TIERS[:3]:
            self.assertEqual(self.weft("--sample", tier, "-e", source).stdout, "200000\n")

    def test_it_leaves_compiled_code_alone(self) -> None:
        source = """local weft = require "weft"
            local function spin(x) for i = 1, 1e5 do x = (x + i) % 7 end return x end
            hooks.optimize(spin, 1)
            weft.profile.start { sample = true }
            for _ = 1, 200 do spin(1) end
            weft.profile.stop()
            print(hooks.tier(spin), hooks.deopts(spin))"""
        result = self.weft("--test-hooks", "-e", source)
        self.assertEqual(result.stdout, "optimized\t0\n")
        self.assertRegex(result.stderr, r"spin .* lua optimized")

    def test_the_perf_map_names_compiled_code(self) -> None:
        with subprocess.Popen([WEFT, "--perf", "--stress=jit", program("calls.js")], stdout=subprocess.PIPE) as process:
            path = Path(f"/tmp/perf-{process.pid}.map")
        self.addCleanup(os.remove, path)
        for tier in ("baseline", "optimized"):
            self.assertRegex(path.read_text(), rf"(?m)^[0-9a-f]+ [0-9a-f]+ .*recursive.* \[{tier}\]$")


if __name__ == "__main__":
    unittest.main()
