"""The memory and address space that coroutines take. WEFT names the executable."""

import unittest

from command_line_test import WEFT, CommandTest

PRELUDE = """
local function kilobytes(name)
  local file <close> = io.open "/proc/self/status"
  return tonumber(file:read "a":match(name .. ":%s*(%d+)"))
end
local function start(count, body)
  local live = {}
  for i = 1, count do
    live[i] = coroutine.wrap(body or function(first) return first + coroutine.yield() end)
    live[i](i)
  end
  return live
end
local function deep(n, f) return n == 0 and (f and f() or 0) or deep(n - 1, f) + 1 end
"""
MODES = [["--jit=off"], ["--jit=baseline"], ["--jit=on"]]
BYTES_IN_LUA = 1175  # What lua5.4 takes for each coroutine of `start`.


class StacksTest(CommandTest):
    def numbers(self, source: str, *options: str, limit: str = "-c 0") -> list[float]:
        script = self.write("main.lua", PRELUDE + source)
        result = self.run_weft("-c", f'ulimit {limit} && exec "$@"', "sh", WEFT, *options, script, program="/bin/sh")
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return [float(word) for word in result.stdout.split()]

    def test_many_take_little_more_than_in_lua(self) -> None:
        for mode in MODES:
            with self.subTest(mode=mode):
                [taken] = self.numbers("""
                    local live = start(200000)
                    print(kilobytes "VmHWM" + kilobytes "VmPTE")
                    for i, each in ipairs(live) do assert(each(1) == i + 1) end""", *mode)
                self.assertLess(taken * 1024 / 200_000, 1.25 * BYTES_IN_LUA)

    def test_the_compilers_threads_fit_under_any_limit_that_the_script_does(self) -> None:
        for limit in "-v 400000", "-v 500000", "-s 2000000 && ulimit -v 2000000":
            with self.subTest(limit=limit):
                self.assertEqual(self.numbers("""
                    local list, sum = {}, 0
                    for i = 1, 200000 do list[i] = { i } end
                    for _ = 1, 50 do for _, each in ipairs(list) do sum = sum + each[1] end end
                    print(sum)""", limit=limit), [50 * 100000 * 200001])

    def test_ten_thousand_run_under_a_limit_and_can_go_deep(self) -> None:
        for limit in "-v 2000000", "-d 1000000":
            with self.subTest(limit=limit):
                self.assertEqual(self.numbers("""
                    local live = start(10000, function(i) return i + deep(coroutine.yield()) end)
                    local function nest(n) return n == 0 and live[1](0) or coroutine.wrap(nest)(n - 1) end
                    for i = 2, 9999 do assert(live[i](10) == i + 10) end
                    print(live[10000](300000), nest(50))""", limit=limit), [310_000, 1])

    def test_the_limits_of_depth_hold_on_shared_stacks(self) -> None:
        self.assertEqual(self.numbers("""
            local live = start(5000, function() return coroutine.yield()() end)
            local function nest(n)
              return n == 0 and 0 or live[5000 - 16 * (n % 60) - n // 60](function() return nest(n - 1) + 1 end)
            end
            print(nest(190), live[1100](function() return deep(300000) end))
            assert(select(2, pcall(live[1101], function() return deep(-1) end)):find "stack overflow")
            """), [190, 300_000])

    def test_a_suspended_one_gives_back_the_stack_that_it_has_returned_from(self) -> None:
        for others in 0, 2000:
            with self.subTest(others=others):
                resident, counted = self.numbers(f"""
                    local others = start({others})
                    collectgarbage()
                    local resident, counted = kilobytes "RssAnon", collectgarbage "count"
                    local live = start(20, function() deep(100000) coroutine.yield() return deep(100000) end)
                    collectgarbage()
                    print(kilobytes "RssAnon" - resident, collectgarbage "count" - counted)
                    for _, each in ipairs(live) do assert(each() == 100000) end""", "--jit=off")
                self.assertLess(resident, 4000)  # Each has used over 10 MB.
                self.assertLess(counted, 200)

    def test_that_needs_no_call_of_the_collector(self) -> None:
        [peak] = self.numbers("""
            local live = start(100, function() deep(100000) coroutine.yield() end)
            print(kilobytes "VmHWM")""", "--jit=off", "--max-heap=100M")
        self.assertLess(peak, 100_000)

    def test_the_heap_limit_counts_displaced_frames(self) -> None:
        [peak] = self.numbers("""
            local is_done, message = pcall(start, 1e6, function() deep(200, coroutine.yield) end)
            assert(not is_done and message:find "not enough memory")
            print(kilobytes "VmHWM")""", "--jit=off", "--max-heap=32M")
        self.assertLess(peak, 80_000)

    def test_no_stack_may_have_huge_pages(self) -> None:
        [without] = self.numbers("""
            local live, megabytes = start(100), 0
            for size, flags in io.open "/proc/self/smaps":read "a":gmatch "\\nSize:%s*(%d+).-VmFlags:([^\\n]*)" do
              if flags:find " nh" then megabytes = megabytes + size / 1024 end
            end
            print(megabytes)""")
        self.assertGreater(without, 100 * 96)


if __name__ == "__main__":
    unittest.main()
