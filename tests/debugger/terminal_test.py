"""The terminal debugger, through a pseudo-terminal."""

import unittest

from pseudo_terminal import Terminal
from client import PATIENCE
from support import FLAGS, WEFT, DebuggerTest

PROMPT = "(weft) "


class TerminalTest(DebuggerTest):
    def open(self, *arguments: str) -> str:
        flags = [] if arguments[0].startswith("--attach") else FLAGS
        self.terminal = Terminal(self, [WEFT, *flags, *arguments], self.folder)
        self.process = self.terminal.process
        return self.terminal.read_until(PROMPT)

    def type(self, keys: str, ending: str = PROMPT) -> str:
        return self.terminal.type(keys, ending)

    def converse(self, *turns: tuple[str, str]) -> None:
        for line, expected in turns:
            self.assertIn(expected, self.type(line + "\n").partition("\n")[2], line)

    def test_watch_display_and_until(self) -> None:
        self.script("main.lua", """
            local total = 0
            for i = 1, 3 do
              total = total + i
            end
            total = -total
            print(total)
            print "end" """)
        self.open("--debug", "main.lua")
        self.converse(("until 3", "main.lua:3"),
                      ("display total * 10", "1: total * 10 = 0"),
                      ("until", "1: total * 10 = 60"),
                      ("undisplay 1", ""),
                      ("set totl = 1", "error: there is no variable 'totl' here"),
                      ("watch total", "Watchpoint 1 on total"),
                      ("c", "total has changed from 6 to -6\nWatchpoint 1, (top level) at main.lua:6"),
                      ("info breakpoints", "1   total"),
                      ("skip lib/*", "Steps skip */node_modules/* node:* */lib/*"),
                      ("skip none", "Steps skip no file"))

    def test_a_session_in_two_languages(self) -> None:
        self.script("tax.js", """
            module.exports = function tax(amount) {
              const rate = 2;
              return amount * rate;
            };""")
        self.script("main.lua", """
            local tax = require "js:./tax.js"
            local total = 0
            for i = 1, 100 do
              total = total + tax(i)
            end
            print("total " .. total)""")
        self.assertIn('(top level) at main.lua:1\n=>    1  local tax = require "js:./tax.js"',
                      self.open("--debug", "main.lua"))
        self.converse(("b tax.js:3 if amount == 50", "Breakpoint 1 at tax.js:3 if amount == 50 (pending"),
                      ("c", "Breakpoint 1, tax at tax.js:3"),
                      ("bt", "* #0   tax at tax.js:3\n  #1   (top level) at main.lua:4"),
                      ("locals", "amount = 50\n  rate = 2"),
                      ("up", "=>    4    total = total + tax(i)"),
                      ("p total .. '!'", '"2450!"'),
                      ("set total = 0", ""),
                      ("down", "#0  tax"),
                      ("restart", "tax at tax.js:2"),
                      ("delete 1", ""),
                      ("finish", "Returned value = 100"),
                      ("return 1000000", "Returned value = 1000000"),
                      ("s", "main.lua:3"),
                      ("s", "main.lua:4"),
                      ("", "tax.js:2"),
                      ("n", "tax.js:3"),
                      ("tbreak main.lua:4", "Breakpoint 2"),
                      ("ignore 2 9", ""),
                      ("info b", "2   main.lua:4, on hits > 9, once"),
                      ("disable 2", ""),
                      ("info b", "once, disabled"),
                      ("enable", ""),
                      ("c", "Breakpoint 2, "),
                      ("p i", "61"),
                      ("list", '6  print("total " .. total)'),
                      ("threads", "* 1   main"),
                      ("p nil + 1", "error: (debugger):1: attempt to perform arithmetic"),
                      ("re", "error: 're' could be return, restart"),
                      ("b nowhere.lua:1", "error: there is no file 'nowhere.lua'"),
                      ("help", "backtrace, bt [COUNT]"))
        self.assertIn("total 1007550\n", self.type("c\n", "The program has ended, with status 0."))
        self.assertEqual(self.process.wait(PATIENCE), 0)

    def test_history_and_completion(self) -> None:
        self.open("--debug", "-e", "local size, account = 'é', {balance = 42}\nprint()")
        self.type("n\n")
        self.assertIn("\n42\n", self.type("pri\tacc\t.bal\t\n"))
        self.assertIn("\n43\n", self.type("\x1b[A + 1\n"))

    def test_control_c_pauses_and_detach_runs_on(self) -> None:
        self.open("--debug", "-e", "local on = true print('spinning') while on do end print('done')")
        self.type("c\n", "spinning")
        self.assertIn("Paused, (top level)", self.type("\x03"))
        self.type("nonsense\x03")
        self.converse(("set on = false", ""))
        self.type("detach\n", "done")
        self.assertEqual(self.process.wait(PATIENCE), 0)

    def test_an_uncaught_error_stops_where_it_is_thrown(self) -> None:
        self.script("a.js", """
            try { throw 1; } catch {}
            function fail(why) { throw new Error(why); }
            fail("\\x1b[2J");""")
        self.open("--debug", "a.js")
        self.converse(("catch", "all errors"), ("c", "Caught error: 1"), ("catch uncaught", "uncaught errors"),
                      ("c", "Uncaught error: Error: \\x1b[2J\nfail at a.js:2"), ("p why.length", "4"))
        self.type("c\n", "with status 1.")

    def test_attach(self) -> None:
        program = self.start("-e", "local on = true print() io.stdout:flush() while on do end print('done')")
        assert program.stdout
        program.stdout.readline()
        self.assertIn("Paused", self.open(f"--attach={program.pid}"))
        self.converse(("set on = false", ""))
        self.type("quit\n", "Detached.")
        self.assertEqual(program.communicate(timeout=PATIENCE)[0], b"done\n")

    def test_commands_from_a_pipe_leave_the_rest_to_the_program(self) -> None:
        output, _ = self.start("--debug", "-e", "print(io.read())").communicate(b"c\nfor the program\n", PATIENCE)
        self.assertIn(b"for the program\n", output)


if __name__ == "__main__":
    unittest.main()
