"""A language that weft has never heard of gets its tiers, its tools and its other languages. TOY names the command."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from client import PATIENCE, Client, Script

TOY = os.path.abspath(os.environ["TOY"])
MODES: list[list[str]] = [["--jit=off"], ["--jit=baseline"], [], ["--stress"]]
SUM = """
    (define (sum n)              ; @sum
      (let total 0)
      (while (< 0 n)
        (set total (+ total n))  ; @add
        (set n (- n 1)))         ; @count
      total)
    (print (sum 10))             ; @call
    (print (sum 1000))
    """


class ToyCase(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()

    def run_toy(self, text: str, *flags: str, status: int = 0) -> str:
        Script(self.folder / "main.toy", text)
        result = subprocess.run([TOY, *flags, "main.toy"], stdin=subprocess.DEVNULL, capture_output=True, text=True,
                                cwd=self.folder, timeout=PATIENCE)
        self.assertEqual(result.returncode, status, result.stderr)
        return result.stdout + result.stderr


class RunningTest(ToyCase):
    def test_every_mode_gives_the_same_answers(self) -> None:
        program = SUM + """
    (define (fib n) (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2)))))
    (print (fib 24) (if (< 2 1) "wrong") "done")
    """
        for flags in MODES:
            with self.subTest(flags=flags):
                self.assertEqual(self.run_toy(program, *flags), "55\n500500\n46368 nil done\n")

    def test_a_hot_loop_reaches_each_tier(self) -> None:
        program = """
            (let n 0)
            (let last ())
            (while (< n 200000)
              (set last (tier))
              (set n (+ n 1)))
            (print last n)
            """
        for flag, tier in [("--jit=off", "interpreted"), ("--jit=baseline", "baseline"), ("--stress", "optimized")]:
            with self.subTest(flag=flag):
                self.assertEqual(self.run_toy(program, flag), f"{tier} 200000\n")

    def test_optimized_code_sees_a_function_redefined(self) -> None:
        program = """
            (define (step) 1)
            (let total 0)
            (let n 0)
            (while (< n 2000)
              (if (< 999 n) (if (< n 1001) (define (step) 2)))
              (set total (+ total (step)))
              (set n (+ n 1)))
            (print total)
            """
        self.assertEqual(self.run_toy(program, "--stress"), "3000\n")

    def test_errors_say_where_they_are(self) -> None:
        for text, message in [("(print 1", "1: missing ')'"), ("\n)", "2: unexpected ')'"),
                              ("(let 1 2)", "1: a name is expected"), ("(if)", "1: a malformed or misplaced 'if'"),
                              ("()\n(missing)", "2: nil is no function"), ('(+ 1 "2")', "1: two integers are expected"),
                              ("(define (deep) (+ 1 (deep))) (deep)", "1: stack overflow")]:
            with self.subTest(text=text):
                self.assertEqual(self.run_toy("()" + text, status=1), f"toy: main.toy:{message}\n")


class CrossingTest(ToyCase):
    def test_it_calls_lua_and_is_called_back(self) -> None:
        program = """
            (let twice (lua "return function(f, x) return f(f(x)) end"))
            (define (next x) (+ x 1))
            (let n 0)
            (while (< n 10000) (set n (twice next n)))
            (print n ((lua "return string.upper") "woven"))
            """
        for flags in MODES:
            with self.subTest(flags=flags):
                self.assertEqual(self.run_toy(program, *flags), "10000 WOVEN\n")

    def test_errors_cross_both_ways(self) -> None:
        program = """
            (define (fail) (+ 1 ()))
            (print ((lua "return function(f) return select(2, pcall(f)) end") fail))
            (lua "error('from Lua')")
            """
        self.assertEqual(self.run_toy(program, status=1),
                         "main.toy:1: two integers are expected\ntoy: (lua):1: from Lua\n")


class ProfilingTest(ToyCase):
    def test_a_profile_counts_the_calls_of_both_languages(self) -> None:
        program = SUM + '(print ((lua "local function double(x) return 2 * x end return double") (sum 3)))'
        for flags in MODES:
            with self.subTest(flags=flags):
                self.assertEqual(self.run_toy(program, "--profile=table.txt", *flags), "55\n500500\n12\n")
                table = (self.folder / "table.txt").read_text()
                for row in [r"3  sum +main\.toy:1 +toy", r"1013  \+ +builtin", r"1  double +\(lua\):1 +lua"]:
                    self.assertRegex(table, re.compile(rf" {row}\b"))


class DebuggingTest(ToyCase):
    def launch(self, script: Script, flags: list[str], name: str, **rules: str) -> Client:
        process = self.enterContext(subprocess.Popen([TOY, *flags, "--dap"], stdin=subprocess.PIPE,
                                                     stdout=subprocess.PIPE))
        self.addCleanup(process.kill)
        assert process.stdout and process.stdin
        client = Client(process.stdout, process.stdin)
        client.ask("initialize")
        client.ask("launch", program=script.path)
        client.set_breakpoints(script, name, **rules)
        client.ask("configurationDone")
        self.assertEqual(client.stopped()["reason"], "breakpoint")
        return client

    def test_it_stops_at_a_breakpoint_and_steps(self) -> None:
        script = Script(self.folder / "main.toy", SUM)
        client = self.launch(script, [], "add")
        self.assertEqual([(frame["name"], frame["line"]) for frame in client.frames()],
                         [("sum", script.lines["add"]), ("(top level)", script.lines["call"])])
        self.assertEqual(client.children(client.scopes()[0]), {"n": "10", "total": "0"})
        self.assertEqual(client.children(client.scopes()[-1])["sum"], "function sum (main.toy:1)")
        client.go("next")
        self.assertEqual((client.line(), client.evaluate("(+ total n)")), (script.lines["count"], "20"))
        self.assertEqual(client.assign(client.scopes()[0], "n", "(- n 8)"), "2")
        client.set_breakpoints(script)
        self.assertEqual(client.finish(), "11\n500500\n")

    def test_a_condition_stops_it_in_a_hot_loop(self) -> None:
        script = Script(self.folder / "main.toy", SUM)
        for flags in MODES:
            with self.subTest(flags=flags):
                client = self.launch(script, flags, "add", condition="(< 500498 total)")
                self.assertEqual(client.children(client.scopes()[0]), {"n": "1", "total": "500499"})
                self.assertEqual(client.finish(), "55\n500500\n")


if __name__ == "__main__":
    unittest.main()
