"""Many runtimes in one process: their cost, the system's limits, and the reports that cover them all.

WEFT names the executable, and C_MODULES the test module's folder.
"""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

PRELUDE = """local runtimes = require "runtimes"
local function kilobytes(name)
  local file <close> = io.open "/proc/self/status"
  return tonumber(file:read "a":match(name .. ":%s*(%d+)"))
end
"""
WORKER = """local function leaf(n) return n % 7 end
local function branch(n) local sum = 0 for i = 1, n do sum = sum + leaf(i) end return sum end
return branch
"""
HOT_LUA = "local n = 0 for i = 1, 3e7 do n = n + i % 3 end print(n)"
HOT_JAVASCRIPT = "let n = 0; for (let i = 1; i <= 3e7; i++) n += i % 3; console.log(n)"
LIMITS = ["-v 2000000", "-d 1000000", "-f 1000"]


class StatesTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "worker.lua").write_text(WORKER)

    def run_file(self, name: str, text: str, *options: str, limit: str = "-c 0") -> str:
        (self.folder / name).write_text(text)
        command = ["sh", "-c", f'ulimit {limit} && exec "$@"', "sh", os.environ["WEFT"], *options, name]
        result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, cwd=self.folder,
                                timeout=240, env={"LUA_CPATH": os.environ["C_MODULES"] + "/?.so"})
        self.assertEqual(result.returncode, 0, result.stdout)
        return result.stdout

    def run_lua(self, text: str, *options: str, limit: str = "-c 0") -> str:
        return self.run_file("main.lua", PRELUDE + text, *options, limit=limit)

    def compiled(self, key: str) -> int:
        return int(json.loads((self.folder / "stats.json").read_text())["jit"][key])

    def test_five_thousand_live_at_once(self) -> None:
        output = self.run_lua("""
            local states = {}
            for i = 1, 5000 do
              states[i] = runtimes.open()
              runtimes.run(states[i], ("function own() return %d end hooks.baseline(own)"):format(i))
            end
            for i, state in ipairs(states) do assert(runtimes.run(state, "return own()") == tostring(i)) end
            print(kilobytes "VmRSS" // #states)
            for _, state in ipairs(states) do runtimes.close(state) end
            """, "--test-hooks", "--stats=stats.json")
        self.assertLess(int(output), 300)
        self.assertGreaterEqual(self.compiled("baseline_functions"), 5000)

    def test_to_close_one_gives_everything_back(self) -> None:
        output = self.run_lua("""
            local function churn(count)
              for i = 1, count do
                local state = runtimes.open()
                runtimes.run(state, "local function f() coroutine.yield() end hooks.baseline(f) coroutine.wrap(f)()")
                if i % 100 == 0 then runtimes.run(state, "hooks.optimize(function(n) return n + 1 end, 1)") end
                runtimes.close(state)
              end
              collectgarbage()
              return kilobytes "RssAnon", kilobytes "VmSize"
            end
            while require "weft".stats().jit.optimized_functions == 0 do end  -- The compiler's thread starts.
            local resident, mapped = churn(2000)
            local resident_after, mapped_after = churn(15000)
            print(resident_after - resident, mapped_after - mapped)
            """, "--test-hooks")
        for kilobytes in output.split():
            self.assertLess(int(kilobytes), 750, output)

    def test_both_languages_are_optimized_under_each_limit(self) -> None:
        for limit in LIMITS:
            for name, text in [("hot.lua", HOT_LUA), ("hot.js", HOT_JAVASCRIPT)]:
                with self.subTest(limit=limit, name=name):
                    output = self.run_file(name, text, "--stats=stats.json", "--stress=jit", limit=limit)
                    self.assertEqual(output, "30000000\n")
                    self.assertGreater(self.compiled("optimized_functions"), 0)

    def test_a_limit_leaves_room_for_coroutines_and_threads(self) -> None:
        for limit in LIMITS:
            with self.subTest(limit=limit):
                self.run_lua("""
                    local threads, waiting = {}, {}
                    for i = 1, 4 do threads[i] = runtimes.spawn "return dofile 'worker.lua'(700000)" end
                    for i = 1, 4 do assert(runtimes.join(threads[i]) == "2100000") end
                    for i = 1, 40 do waiting[i] = coroutine.wrap(coroutine.yield) waiting[i]() end
                    """, limit=limit)

    def test_to_pass_a_limit_is_an_error_that_can_be_caught(self) -> None:
        for limit in ["-v 1000000", "-d 400000"]:
            with self.subTest(limit=limit):
                output = self.run_lua("""
                    print(pcall(function() local list while true do list = { list } end end))
                    collectgarbage()
                    local states = {}
                    for state in runtimes.open do states[#states + 1] = state end
                    print(pcall(function() local list while true do list = { list } end end))
                    for _, state in ipairs(states) do runtimes.close(state) end
                    print(#states > 0, #("x"):rep(1e7))
                    """, limit=limit)
                self.assertEqual(output, "false\tnot enough memory\n" * 2 + "true\t10000000\n")

    def test_the_heap_limit_holds_for_each(self) -> None:
        output = self.run_lua("print(runtimes.join(runtimes.spawn 'local t = {} while true do t = { t } end'))",
                              "--max-heap=20M")
        self.assertEqual(output, "not enough memory\n")

    def test_a_trace_counts_the_calls_of_every_runtime(self) -> None:
        program = """
            local threads, left_open = {}, runtimes.open()
            for i = 1, 3 do threads[i] = runtimes.spawn "return dofile 'worker.lua'(1000)" end
            runtimes.run(left_open, "return dofile 'worker.lua'(500)")
            for i = 1, 3 do runtimes.join(threads[i]) end
            """
        for tier in ["--jit=off", "--stress=jit"]:
            table = self.run_lua(program, tier, "--profile", "--profile=trace.json")
            self.assertRegex(table, r" 3500  leaf +worker.lua:1 +lua " + ("interpreted" if "off" in tier else "optim"))
            self.assertRegex(table, r" 4  branch +worker.lua:2 +lua")
            events = json.loads((self.folder / "trace.json").read_text())["traceEvents"]
            names = {event["args"]["name"] for event in events if event["name"] == "thread_name"}
            self.assertEqual(names, {"main", "runtime 2", "runtime 3", "runtime 4", "runtime 5"})
            self.assertEqual(sum(event["name"] == "leaf" for event in events), 3500)

    def test_the_sampler_sees_another_thread_and_this_one(self) -> None:
        busy = "local f, stop = dofile 'worker.lua', os.clock() + 0.2 while os.clock() < stop do f(1e4) end"
        for program in [f'runtimes.join(runtimes.spawn "{busy}")', f'runtimes.run(runtimes.open(), "{busy}")']:
            self.assertRegex(self.run_lua(program, "--sample"), r"branch +worker.lua:2 +lua")

    def test_a_profile_may_begin_and_end_while_another_runtime_runs(self) -> None:
        output = self.run_lua("""
            local weft = require "weft"
            local thread = runtimes.spawn [[
              local branch = dofile "worker.lua"
              while not io.open "done" do branch(100) end
              return "went on"]]
            local calls
            for _ = 1, 1000 do
              weft.profile.start { file = "part.txt" }
              os.execute "sleep 0.01"
              weft.profile.stop()
              local file <close> = io.open "part.txt"
              calls = file:read "a":match "(%d+)  leaf"
              if calls then break end
            end
            io.open("done", "w"):close()
            print(calls ~= nil, runtimes.join(thread))
            """)
        self.assertEqual(output, "true\twent on\n")

    def test_explain_covers_a_runtime_that_has_ended(self) -> None:
        (self.folder / "mixed.lua").write_text(
            "local function add(a, b) return a + b end hooks.optimize(add, 1, 2) add(0.5, 1)")
        output = self.run_lua("runtimes.join(runtimes.spawn 'dofile \"mixed.lua\"')", "--explain", "--test-hooks")
        self.assertRegex(output, r"(?s)in another runtime:.*mixed.lua:1")


if __name__ == "__main__":
    unittest.main()
