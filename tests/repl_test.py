"""The REPL, through a pseudo-terminal."""

import termios
import unittest

from command_line_test import WEFT, CommandTest
from pseudo_terminal import PATIENCE, Terminal

PROMPTS = ("lua> ", "js> ", "...> ", "\n... ")
CTRL_C, CTRL_D, CTRL_U, CTRL_Z, UP, CTRL_LEFT = "\x03", "\x04", "\x15", "\x1a", "\x10", "\x1b[1;5D"


class ReplTest(CommandTest):
    def open(self, *words: str, **variables: str) -> str:
        self.terminal = Terminal(self, [WEFT, *words], self.folder, **variables)
        return self.terminal.read_until(*PROMPTS)

    def enter(self, line: str) -> str:
        """What is printed between the line and the next prompt."""
        self.terminal.type(line + "\n", "\n")
        return self.terminal.read_until(*PROMPTS).rpartition("\n")[0]

    def converse(self, *turns: tuple[str, str]) -> None:
        for line, expected in turns:
            self.assertEqual(self.enter(line), expected, line)

    def enter_lines(self, *lines: str) -> str:
        for line in lines[:-1]:
            self.terminal.type(line + "\n", "\n...> ", "\n... ")
        return self.enter(lines[-1])

    def leave(self, keys: str = CTRL_D) -> int:
        self.terminal.type(keys)
        return self.terminal.process.wait(PATIENCE)

    def test_tables_are_readable(self) -> None:
        self.open()
        self.converse(("{1, 2, name = 'x', [true] = {}}", '{ 1, 2, name = "x", [true] = {} }'),
                      ("1, nil, 'é\\27'", '1\tnil\t"é\\x1b"'),
                      ("t = {} t.self = t", ""),
                      ("t", "{ self = <cycle> }"),
                      ("{setmetatable({}, {__tostring = function() return 'mine' end})}", "{ mine }"),
                      ("{{{{{1}}}}}", "{ { { { {...} } } } }"),
                      ("require('weft').eval('js', '[new Map([[1, 2]])]')", "[ Map(1) { 1 => 2 } ]"))
        self.assertLess(len(self.enter("big = {} for i = 1, 1e6 do big[i] = i end return big")), 1000)
        self.assertIn("stdin:1: no", self.enter("setmetatable({}, {__tostring = function() error('no') end})"))
        self.assertIn("leave out `local`", self.enter("local x = 1"))
        self.assertEqual(self.leave(), 0)

    def test_interactive_is_as_in_node(self) -> None:
        self.assertTrue(self.open("--interactive").endswith("js> "))
        self.converse(("path.basename('/a/b')", "'b'"), ("let os = 6", "undefined"), ("os", "6"))
        self.assertEqual(self.leave(), 0)

    def test_printing_keeps_its_values_alive(self) -> None:
        self.open("--stress=gc", "--verify")
        self.enter("function clear() t[2] = nil collectgarbage() return 'first' end")
        self.converse(("t = {setmetatable({}, {__tostring = clear}), {'second'}}", ""),
                      ("t", '{ first, { "second" } }'))
        self.assertEqual(self.leave(), 0)

    def test_an_entry_takes_several_lines(self) -> None:
        self.open()
        self.enter_lines("function double(n)", "\treturn 2 * n", "end")
        self.assertEqual(self.enter_lines("{double(1),", "double(2)}"), "{ 2, 4 }")
        self.enter(".js")
        self.assertEqual(self.enter_lines("{a: 1, b: `x", "y`, /* and", "*/ c: [", "]}"), "{ a: 1, b: 'x\\ny', c: [] }")
        self.assertIn("SyntaxError", self.enter("eval('[')"))
        self.assertIn("SyntaxError", self.enter("1 2"))
        self.terminal.type("[1,\n", "\n... ")
        self.terminal.type(CTRL_C, "js> ")
        self.converse(("{ let a = 2; a }", "2"))

    def test_the_last_value_crosses(self) -> None:
        self.open()
        self.converse(("list = {10, 20}", ""), ("list", "{ 10, 20 }"), (".js", ""),
                      ("_[0] + _.length", "12"), ("n => n + 1", "[Function (anonymous)]"), ("let other", "undefined"),
                      (".lua", ""), ("_(list[2])", "21"), (".jss", "There is no command '.jss'; did you mean '.js'?"))
        self.assertEqual(self.leave(".exit\n"), 0)

    def test_await_at_the_top_level(self) -> None:
        self.write("answer.mjs", "export default 42")
        self.open("--lang=js")
        self.converse(("const { default: answer } = await import('./answer.mjs')", "undefined"),
                      ("await require('timers/promises').setTimeout(1, answer)", "42"),
                      ("for await (var last of [1, answer]) last", "42"),
                      ("Promise.resolve(last)", "Promise { 42 }"))
        self.assertIn("Uncaught Error: no", self.enter("await Promise.reject(new Error('no'))"))
        self.assertIn("nothing is left that could settle it", self.enter("await new Promise(() => {})"))

    def test_ctrl_c_stops_the_line_and_keeps_its_variables(self) -> None:
        self.open()
        for language, line in [
                (".lua", "n = 1 print(6 * 7) while true do end"),
                (".lua", "n = 1 while true do pcall(function() print(6 * 7) while true do end end) end"),
                (".js", "n = 1; for (;;) try { console.log(6 * 7); for (;;); } catch {}"),
                (".js", "n = 1; console.log(6 * 7); await new Promise(done => setTimeout(done, 1e8))"),
                # Often, since Ctrl-C may come at any point of a turn.
                *[(".js", "n = 1; console.log(6 * 7); for (;;) await 0")] * 20]:
            with self.subTest(line):
                self.enter(language)
                self.enter("n = 0")
                self.terminal.type(line + "\n", "42")
                self.assertIn("interrupted!", self.terminal.type(CTRL_C, *PROMPTS))
                self.converse(("n", "1"))
        self.assertEqual(self.leave(), 0)  # Although a timer is waiting.

    def test_timers_run_at_the_prompt(self) -> None:
        self.open("--lang=js")
        self.enter("const wait = () => require('fs').existsSync('go') ? console.log(6 * 7) : setTimeout(wait, 5)")
        self.terminal.type("void wait()\n", "undefined")
        self.terminal.type("100 + ", "100 + ")
        self.write("go", "")
        self.terminal.read_until("42")
        self.terminal.type("11\n", "111")
        self.terminal.type("void setTimeout(() => process.exit(5), 20)\n")
        self.assertEqual(self.terminal.process.wait(PATIENCE), 5)
        self.assertTrue(termios.tcgetattr(self.terminal.descriptor)[3] & termios.ECHO)

    def test_completion(self) -> None:
        self.open()
        self.converse(("word, Class = 'abc', {method = function() return 7 end}", ""),
                      ("object = setmetatable({}, {__index = Class})", ""),
                      ("mat\t.maxi\t", "9223372036854775807"), ("obj\t:me\t()", "7"), ("#wor\t..word:up\t()", '"3ABC"'),
                      (".j\t", ""), ("const numbers = [3, 4]", "undefined"),
                      ("numb\t.inclu\t(4)", "true"), ("Mat\t.hyp\t(...numb\t)", "5"), ("process.platf\t", "'linux'"))
        self.assertRegex(self.terminal.type("Math.sin\t", "js> "), r"\nsin +sinh")

    def test_keys_are_those_of_readline(self) -> None:
        self.open()
        self.converse((f"10 + 2{CTRL_LEFT}3", "42"), (f"wrong 7{CTRL_LEFT}{CTRL_U}", "7"))

    def test_the_line_comes_back_after_ctrl_z(self) -> None:
        self.terminal = Terminal(self, ["bash", "-mc", '"$0"; echo suspended; fg', WEFT], self.folder)
        self.terminal.read_until("lua> ")
        self.terminal.type("40 +" + CTRL_Z, "suspended")
        self.terminal.read_until("lua> 40 +")
        self.converse((" 2", "42"))
        self.assertEqual(self.leave(), 0)

    def test_a_command_without_its_dot(self) -> None:
        self.open()
        self.assertIn("did you mean '.exit'?", self.enter("exit"))
        self.converse(("exit = 1", ""), ("exit", "1"))

    def test_history_lasts(self) -> None:
        self.open()
        self.enter("'é' .. 1")
        self.leave()
        self.open()
        self.assertEqual(self.enter(UP), '"é1"')
        self.assertEqual((self.folder / ".weft_history").stat().st_mode & 0o077, 0)
        self.open(WEFT_HISTORY=str(self.folder / "no/such/file"))
        self.converse(("2", "2"), (UP, "2"))

    def test_colour_needs_a_terminal_and_consent(self) -> None:
        for language in ("--lang=lua", "--lang=js"):
            for variables, expected in [({"NO_COLOR": ""}, "\x1b[33m1\x1b[39m"), ({"NO_COLOR": "1"}, "1"),
                                        ({"NO_COLOR": "", "TERM": "dumb"}, "1")]:
                self.open(language, **variables)
                self.converse(("1", expected))
            self.assertNotIn("\x1b", self.output_of(language, "-i", text="1\n", environment={"TERM": "xterm"}))

    def test_with_no_terminal_it_is_plain(self) -> None:
        output = self.output_of("-i", text="{}\n_\n_ = 5\n.js\nawait _ + 1\n")
        self.assertRegex(output, r"\n> table: 0x\w+\n> nil\n> > > 6\n> \n$")
        self.assertEqual(list(self.folder.iterdir()), [])


if __name__ == "__main__":
    unittest.main()
