"""C frames in profiles and in the debugger. WEFT names the executable, and C_MODULES the test module's folder."""

import os
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

PROGRAM = """local c = require "probe"
local function callback(n)
  return n + 1
end
for i = 1, 300 do c.call(callback, i) end
pcall(c.raise_text)
"""
TIERS = ["--jit=off", "--stress=jit"]


def output_of(*words: str, commands: str = "") -> str:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "program.lua").write_text(PROGRAM)
        return subprocess.run([os.environ["WEFT"], *words, "program.lua"], input=commands, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True, cwd=folder, timeout=120, check=True,
                              env={"LUA_CPATH": os.environ["C_MODULES"] + "/?.so"}).stdout


class ForeignFramesTest(unittest.TestCase):
    def test_a_profile_counts_calls_into_c_and_back(self) -> None:
        for tier in TIERS:
            table = output_of(tier, "--profile")
            self.assertRegex(table, r"(?m) 300  call +c *$")
            self.assertRegex(table, r"(?m) 1  raise_text +c *$")
            self.assertRegex(table, r" 300  callback +program.lua:2 +lua")
            self.assertIn("1 ended by errors", table)

    def test_a_function_that_was_stored_raw_has_its_name(self) -> None:
        self.assertRegex(output_of("--profile", "-e", "require 'waiting'.read()"), r"(?m) 1  read +c *$")

    def test_the_sampler_neither_interrupts_a_wait_nor_keeps_it_from_ending(self) -> None:
        for tier in TIERS:
            table = output_of(tier, "--sample", "-e", """for _ = 1, 3 do assert(require 'waiting'.nap() == 0) end
                local function after() local stop = os.clock() + 0.05 repeat until os.clock() > stop end
                after()""")
            self.assertRegex(table, r"(?m)  nap +c *$")
            self.assertRegex(table, r" after ")

    def test_a_profile_that_begins_in_a_wait_charges_the_function_that_waits(self) -> None:
        weft = os.environ["WEFT"]
        for option in "--profile", "--sample":
            with subprocess.Popen([weft, "-e", "require 'waiting'.poll(print 'ready', io.flush())"], text=True,
                                  stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                  env={"LUA_CPATH": os.environ["C_MODULES"] + "/?.so"}) as program:
                assert program.stdout
                self.assertEqual(program.stdout.readline(), "ready\n")
                deadline = time.monotonic() + 60
                while Path(f"/proc/{program.pid}/stat").read_text().rpartition(") ")[2][0] != "S":
                    self.assertLess(time.monotonic(), deadline)
                    time.sleep(0.01)
                table = subprocess.run([weft, f"--attach={program.pid}", option, "--max-time=0.2"], text=True,
                                       stderr=subprocess.PIPE, timeout=120, check=True).stderr
            self.assertRegex(table, r"language, tier\n.*  poll +c *\n")

    def test_reports_are_written_when_a_module_exits(self) -> None:
        leave = ["-e", "require 'probe'.leave(0)"]
        self.assertRegex(output_of("--profile", *leave), r"(?m) 1  leave +c *$")
        with self.assertRaises(subprocess.CalledProcessError) as failure:
            output_of("--stats=/dev/full", *leave)
        self.assertEqual(failure.exception.returncode, 1)

    def test_the_debugger_shows_a_c_frame_between_two_of_lua(self) -> None:
        for tier in TIERS:
            session = output_of(tier, "--debug", commands="break 3 if n == 200\ncontinue\nbacktrace\ncontinue\n")
            self.assertRegex(session, r"callback at program.lua:3\n +#1 +call \[C\]\n +#2 +\(top level\) at program")


class CoverageTest(unittest.TestCase):
    def lines_of(self, tier: str, text: str) -> list[int]:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "sum.lua").write_text("local sum = 0\nfor i = 1, ... do\n  sum = sum + i\nend\n")
            subprocess.run([os.environ["WEFT"], tier, "--coverage=out.lcov", "-l", "c=probe", "-e", text], cwd=folder,
                           timeout=120, check=True, env={"LUA_CPATH": os.environ["C_MODULES"] + "/?.so"})
            report = Path(folder, "out.lcov").read_text().splitlines()
        return [int(line.split(",")[1]) for line in report if line.startswith("DA:")]

    def test_a_fork_adds_only_what_it_ran_itself(self) -> None:
        for tier in TIERS:
            for ending in "os.exit()", "c.leave(0)", "return":
                self.assertEqual(self.lines_of(tier, f"""local sum = loadfile 'sum.lua' sum(100)
                    loadfile 'sum.lua' (1000) collectgarbage()
                    if c.fork_process() == 0 then sum(10) {ending} end
                    c.wait_for_child() sum(1)"""), [4, 4, 1111])

    def test_states_on_several_threads_lose_no_count(self) -> None:
        for tier in TIERS:
            self.assertEqual(self.lines_of(tier, "local job = 'loadfile [[sum.lua]] (2e6)' c.run_on_threads(job, job)"),
                             [2, 2, 4_000_000])


if __name__ == "__main__":
    unittest.main()
