"""Heap snapshots, the limit on the heap, and what the collector reports."""

import itertools
import json
import re
import subprocess
import unittest

from tool_case import TIERS, WEFT, ToolCase, program

# Each fills `kept`, or asks for too much at once.
LUA_HOGS = ["while true do kept[#kept + 1] = {} end", "for i = 1, 1e9 do kept[i] = i end",
            "for i = 1, 1e9 do kept['k' .. i] = i end", "kept[1] = 'x' while true do kept[1] = kept[1] .. kept[1] end",
            "for i = 1, 1e9 do kept[i] = coroutine.wrap(coroutine.yield) kept[i]() end",
            "local function deep() return 1 + deep() end coroutine.wrap(deep)()", "kept[1] = ('x'):rep(1 << 30)",
            "kept[1] = ('x'):rep(1e5):gsub('.', ('y'):rep(1e4))",
            "io.open('/dev/zero'):read 'l'", "io.open('/dev/zero'):read 'a'", "for _ in io.lines '/dev/zero' do end",
            "local s = ('x'):rep(1e6) local function f() return (s:gsub('.$', f)) end f()",
            "for i = 1, 1e9 do kept[i] = assert(load(('x = x.y '):rep(500))) end",
            "for i = 1, 1e9 do kept[i] = assert(load('--' .. ('x'):rep(1e5))) end",
            "assert(load(('x = x.y '):rep(1e6)))", "assert(load(('x = function() end '):rep(5e5)))",
            "package.searchpath(('x'):rep(1e5), ('?;'):rep(1e4))"]
JS_HOGS = ["for (;;) kept.push({})", "for (let i = 0; ; i++) kept[i] = i", "for (let i = 0; ; i++) kept['k' + i] = i",
           "for (let i = 0; ; i++) kept[i * 5000] = i", "kept[0] = new Map(); for (let i = 0; ; i++) kept[0].set(i, i)",
           "for (let s = 'x'; ; s += s) kept[0] = s.charCodeAt(s.length - 2)", "kept[0] = 'x'.repeat(5e8)",
           "kept[0] = ''.padEnd(5e8)", "kept[0] = Array(5000).fill('x'.repeat(1e5)).join()",
           "kept[0] = JSON.stringify(Array(5000).fill('x'.repeat(1e5)))", "kept[0] = new Uint8Array(1e9)",
           "for (;;) kept.push(new ArrayBuffer(1e5))", "kept[0] = Array(1e9).fill(0)",
           "kept[0] = Array.from({ length: 1e9 })", "for (kept = [1]; ; ) kept = kept.concat(kept)",
           "for (kept = [1]; ; ) kept = [...kept, ...kept]", "kept[0] = 'x'.repeat(1e7).split('')",
           "kept[0] = Object.keys(new Uint8Array(1e7))", "kept[0] = 'x'.repeat(1e7).match(/x/g)",
           "for (;;) kept[kept.push(new Function('x', 'x.y;'.repeat(500))) - 1](kept)",
           "for (;;) kept.push(new Function('//' + 'x'.repeat(1e5)))", "eval('kept.x;'.repeat(1e6))",
           "eval('() => {};'.repeat(8e5))", "for (let i = 0; ; i++) kept.push(RegExp('(a|b)'.repeat(500) + i))",
           "RegExp('(?:a|bc)'.repeat(1e6))", "/(?:(a)|b)*$/.test('ab'.repeat(4e6))",
           "const big = 'x'.repeat(4e6), deep = { toString: () => [big, deep].join() }; `${deep}`",
           "Error.stackTraceLimit = 999; (function f(n) { if (n) f(n - 1); else for (;;) kept.push(Error()) })(999)",
           "JSON.parse(`[${'0,'.repeat(7e6)}0]`)", "'\\ufdfa'.repeat(5e6).normalize('NFKD')",
           "Function(...Array(999).fill('x'.repeat(1e6)))", "console.log(...Array(999).fill('x'.repeat(1e6)))",
           "require('util').inspect(Array(999).fill('x'.repeat(1e6)), { maxArrayLength: 999, maxStringLength: 1e6 })"]
PEAK = "io.open('/proc/self/status'):read('a'):match('VmHWM:%s*(%d+)')"


class SnapshotTest(ToolCase):
    def test_retainers_cross_both_languages(self) -> None:
        for tier in TIERS:
            with self.subTest(tier=tier):
                self.weft(tier, program("leak.lua"))
                seen = self.read("leak.heapsnapshot", "Session")
                self.assertEqual([seen["classes"][name]["count"] for name in ("Session", "Holder")], [100, 100])
                self.assertGreater(seen["classes"]["table sessions"]["retained"], 1_000_000)
                for retainer in (["Holder", "Property"], ["table sessions", "Element"], ["lookup", "Context"],
                                 ["(Stack roots)", "Context"]):
                    self.assertIn(retainer, seen["retainers"])
                strings = json.loads(self.text_of("leak.heapsnapshot"))["strings"]
                self.assertLessEqual({"buffer", "item", "sessions"}, set(strings))
                self.assertTrue(any(name.startswith("find in (top level)") for name in strings))

    def test_the_option_writes_what_is_left_at_the_end(self) -> None:
        source = "class Item {}; globalThis.kept = new Map([[1, new Item()]]); new Item();"
        for ending in ("", "process.exit()"):
            self.weft("--heap-snapshot=a.heapsnapshot", "--lang=js", "-e", source + ending)
            seen = self.read("a.heapsnapshot", "Map")
            self.assertEqual(seen["classes"]["Map"]["count"], 1)
            self.assertIn("Map", [name for name, _ in self.read("a.heapsnapshot", "Item")["retainers"]])

    def test_the_top_levels_are_kept_for_the_end(self) -> None:
        files = {"module.lua": "local in_lua_module = {{}} return true",
                 "common.cjs": "class Common {}; const inCommon = new Common(); { const inBlock = new Common(); }",
                 "module.mjs": "class Modern {}; let inModule = null; inModule = new Modern();"}
        for name, text in files.items():
            (self.folder / name).write_text(text)
        main = """require "module" require "js:./common.cjs" require "js:./module.mjs"
                  local closing <close>, folded <const> = nil, 1
                  local function again() return again end
                  local in_main
                  for i = 1, 3000 do in_main = {i} end
                  do local in_block = {} end """
        for tier, (ending, status) in itertools.product(TIERS, [("", 0), ("os.exit(0)", 0), ("error 'x'", 1)]):
            with self.subTest(tier=tier, ending=ending):
                (self.folder / "main.lua").write_text(main + ending)
                self.weft(tier, "--verify", "--heap-snapshot=a.heapsnapshot", "main.lua", status=status)
                seen = self.read("a.heapsnapshot", "table in_lua_module")
                self.assertIn(["(variables in ./module.lua)", "Context"], seen["retainers"])
                self.assertIn("(GC roots)", [name for name, _ in seen["retainers"]])
                self.assertEqual([seen["classes"][name]["count"] for name in ("Common", "Modern", "table in_main")],
                                 [1, 1, 1])
                strings = set(json.loads(self.text_of("a.heapsnapshot"))["strings"])
                self.assertEqual(strings & {"inCommon", "inModule", "inBlock", "in_block"}, {"inCommon", "inModule"})

    def test_names_stay_text(self) -> None:
        self.weft("--heap-snapshot=a.heapsnapshot", program("hostile.lua"))
        self.assertIn("table HELD", self.read("a.heapsnapshot", "table HELD")["classes"])
        self.assertIn("</script><img src=x>", json.loads(self.text_of("a.heapsnapshot"))["strings"])

    def test_a_script_hears_of_a_file_that_cannot_be_written(self) -> None:
        for language, file in itertools.product(["lua", "js"], ["no/a", "/dev/full"]):
            result = self.weft(f"--lang={language}", "-e", f"require('weft').heap_snapshot('{file}')", status=1)
            self.assertIn(f"cannot write {file}", result.stderr)


class LimitTest(ToolCase):
    def assert_recovers(self, language: str, source: str, message: str) -> None:
        for tier in ("--jit=off", "--jit=on"):
            with self.subTest(source=source[:90], tier=tier):
                error, peak = self.weft("--max-heap=16M", tier, f"--lang={language}", "-e", source).stdout.splitlines()
                self.assertIn(message, error)
                self.assertLess(int(peak), 160 << 10)

    def test_lua_catches_the_error_and_goes_on(self) -> None:
        for hog in LUA_HOGS:
            self.assert_recovers("lua", f"""print(select(2, pcall(function(kept) {hog} end, {{}})))
                for i = 1, 1e5 do LAST = {{ ('x'):rep(500) }} end print({PEAK})""", "not enough memory")

    def test_javascript_catches_the_error_and_goes_on(self) -> None:
        for hog in JS_HOGS:
            self.assert_recovers("js", f"""try {{ ((kept) => {{ {hog} }})([]) }} catch (e) {{ console.log(`${{e}}`) }}
                for (let i = 0; i < 1e5; i++) globalThis.last = ['x'.repeat(500)];
                console.log(require('weft').eval('lua', "return {PEAK}"))""", "RangeError")

    def test_optimized_code_that_joins_strings_stops_at_the_limit(self) -> None:
        source = """const twice = (text) => text + text; hooks.optimize(twice, "a");
            try { for (let text = "ab"; ; ) text = twice(text) } catch (error) { console.log(error.name) }"""
        self.assertEqual(self.weft("--max-heap=16M", "--test-hooks", "--lang=js", "-e", source).stdout, "RangeError\n")

    def test_parsing_json_stops_at_the_limit(self) -> None:
        source = 'try { JSON.parse(`[${"{},".repeat(2e6)}1]`) } catch (error) { console.log(error.name) }'
        self.assertEqual(self.weft("--max-heap=16M", "--lang=js", "-e", source).stdout, "RangeError\n")

    def test_the_count_has_all_that_the_limit_has(self) -> None:
        source = """local kept = {}
            pcall(function() for i = 1, 1e6 do kept[i] = coroutine.wrap(coroutine.yield) kept[i]() end end)
            print(collectgarbage("count") > 12 * 1024)"""
        self.assertEqual(self.weft("--max-heap=16M", "-e", source).stdout, "true\n")

    def test_compiled_code_counts_until_it_dies(self) -> None:
        source = """local function code_bytes() collectgarbage() return require("weft").stats().gc.code_bytes end
            local empty, f = code_bytes(), load("local t = ... " .. ("t.x = t.x + 1 "):rep(100))
            pcall(f, { x = 1 }) -- A call from here would remember it.
            local interpreted = code_bytes()
            hooks.optimize(f, { x = 1 })
            local compiled = code_bytes()
            f = nil
            print(interpreted - empty, compiled - interpreted, code_bytes() - empty)"""
        bytecode, machine_code, left = map(int, self.weft("--test-hooks", "-e", source).stdout.split())
        self.assertGreater(min(bytecode, machine_code), 10_000)
        self.assertLess(left, 2_000)

    def test_dead_code_does_not_count(self) -> None:
        self.weft("--max-heap=16M", "--lang=js", "-e", """for (let i = 0; i < 3000; i++) {
            new Function("x", "x.y;".repeat(500) + i)({});
            RegExp("(a|b)".repeat(200) + i).test("ab");
        }""")

    def test_a_source_counts_once_however_many_of_its_functions_run(self) -> None:
        self.weft("--max-heap=32M", "--lang=js", "-e", """
            const calls = Array.from({ length: 2000 }, (_, i) => `function f${i}() { return ${i}; } f${i}();`);
            new Function(calls.join("\\n") + " ".repeat(500000))();""")

    def test_a_profile_keeps_no_code_alive(self) -> None:
        source = """for i = 1, 3000 do
            load(("local t = ... t.x = t.x + 1 "):rep(100), "=chunk" .. i)({ x = 1 })
        end"""
        self.weft("--max-heap=16M", "--sample=samples.txt", "-e", source)
        self.weft("--max-heap=16M", "--profile=calls.folded", "-e", source)
        # New code takes the addresses of dead code, and must not take its name.
        self.assertEqual(len(set(re.findall(r"chunk\d+", self.text_of("calls.folded")))), 3000)

    def test_what_a_built_in_needs_for_a_while_is_in_proportion(self) -> None:
        for work in ["numbers.sort((a, b) => b - a)", "numbers.toSorted((a, b) => b - a)", "numbers.join()"]:
            self.weft("--max-heap=64M", "--lang=js", "-e", "const numbers = [];"
                      f"for (let i = 0; i < 5e5; i++) numbers.push(i + 0.5); {work}")

    def test_a_large_file_of_data_compiles_within_the_limit(self) -> None:
        records = "".join(f"{{ id = {i}, name = 'n{i}', size = {i}.5 }},\n" for i in range(100_000))
        (self.folder / "data.lua").write_text(f"print(#{{{records}}})")
        self.assertEqual(self.weft("--max-heap=80M", "data.lua").stdout, "100000\n")

    def test_old_values_of_the_environment_are_freed(self) -> None:
        source = "require('weft').eval('js', [[for (let i = 0; i < 3000; i++) process.env.A = 'x'.repeat(1e5) + i]])"
        self.assertLess(self.peak_megabytes("--max-heap=16M", "-e", source), 100)

    def test_the_default_follows_the_container(self) -> None:
        """In a mount namespace of its own, with a made-up limit in the place of the real one."""
        limits = "/sys/fs/cgroup/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes"
        setup = f"mount -t tmpfs none /sys/fs/cgroup; mkdir /sys/fs/cgroup/memory; echo {256 << 20} | tee {limits}"
        contained = ["unshare", "--map-root-user", "--mount", "sh", "-ec", f'({setup}) >/dev/null; exec "$@"', "sh"]
        if subprocess.run([*contained, "true"], capture_output=True).returncode != 0:
            self.skipTest("this user may not make a mount namespace")
        for hog in LUA_HOGS[:4]:
            source = f"print(select(2, pcall(function(kept) {hog} end, {{}}))) print({PEAK})"
            error, peak = self.run_tool(*contained, WEFT, "-e", source).stdout.splitlines()
            self.assertEqual(error, "not enough memory")
            self.assertLess(int(peak), 256 << 10)
        self.run_tool(*contained, WEFT, "--max-heap=1G", "-e", "local s = ('x'):rep(300 << 20)")

    def test_garbage_does_not_count(self) -> None:
        self.weft("--max-heap=8M", "-e", "collectgarbage 'stop' for i = 1, 1e6 do T = {} T[1] = T end")

    def test_one_huge_request_touches_nothing(self) -> None:
        self.assertLess(self.peak_megabytes("--max-heap=200M", "-e", "assert(not pcall(string.rep, 'x', 3e8))"), 50)


class CollectorTest(ToolCase):
    def test_each_run_is_logged(self) -> None:
        log = self.weft("--log=debug", "--jit=off", "-e",
                        "local r = {} for i = 1, 3e5 do local t = {} t[1], r[i % 999] = t, t end").stderr
        self.assertRegex(log, r"gc routine run: candidates \d+, visited \d+, freed [1-9]\d*, pause [\d.]+ ms, "
                              r"next threshold \d+")

    def test_an_error_in_a_finalizer_is_a_warning(self) -> None:
        result = self.weft("-W", "-e", "setmetatable({}, {__gc = function() error('x') end}) collectgarbage() print(1)")
        self.assertEqual(result.stdout, "1\n")
        self.assertRegex(result.stderr, r"Lua warning: error in __gc.*: x")

    def test_a_huge_ring_is_freed_and_its_memory_returned(self) -> None:
        resident = "io.open('/proc/self/status'):read('a'):match('VmRSS:%s*(%d+)')"
        ring = {"lua": "local first = {} RING = first for i = 1, 1e7 do RING = { next = RING } end first.next = RING",
                "js": "weft.eval('js', 'let r = {}, f = r; for (let i = 0; i < 1e7; i++) r = { r }; f.r = r; "
                      "globalThis.ring = r; r = f = null')"}
        drop = {"lua": "RING = nil", "js": "weft.eval('js', 'ring = null')"}
        for language in ring:
            output = self.weft("-l", "weft", "-e", ring[language], "-e",
                               f"print({resident}) {drop[language]} collectgarbage() print({resident})").stdout
            full, emptied = map(int, output.split())
            self.assertLess(emptied, full / 5)


if __name__ == "__main__":
    unittest.main()
