"""Options, exit statuses, messages and bad input. WEFT names the executable."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

WEFT = os.environ["WEFT"]
EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
TIERS = ["--jit=off", "--jit=baseline", "--jit=on", "--stress=jit"]
HOT_LOOP = "local function f(n) return n % 7 end local s = 0 for i = 1, 200 do s = s + f(i) end print(s)"


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_weft(self, *words: str, text: str = "", program: str = WEFT,
                 environment: dict[str, str] | None = None) -> subprocess.CompletedProcess[str]:
        return subprocess.run([program, *words], input=text, capture_output=True, text=True, errors="replace",
                              cwd=self.folder, env=environment or {}, timeout=120)

    def output_of(self, *words: str, text: str = "", environment: dict[str, str] | None = None) -> str:
        result = self.run_weft(*words, text=text, environment=environment)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return result.stdout

    def assert_fails(self, words: list[str], message: str, status: int = 1) -> subprocess.CompletedProcess[str]:
        result = self.run_weft(*words)
        self.assertEqual(result.returncode, status, result.stderr[:500])
        self.assertIn(message, result.stderr)
        return result

    def write(self, name: str, content: str | bytes) -> str:
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name


class OptionsTest(CommandTest):
    def test_options_that_cannot_work_together_are_refused(self) -> None:
        for option in "--stats", "--jit=off", "--max-heap=1G", "--max-time=1", "-i":
            self.assert_fails(["--attach=1", option], f"--attach cannot be combined with {option.split('=')[0]}", 2)
        for words, message in [(["--jit=baseline", "--explain"], "--explain cannot be combined with --jit=baseline"),
                               (["--jit=off", "--stress=gc,jit"], "--stress=jit cannot be combined with --jit=off"),
                               (["--jit=off", "--perf"], "--perf cannot"), (["--compare", "--perf"], "with --perf"),
                               (["--inspect=0", "--no-attach"], "--no-attach cannot"),
                               (["--inspect=0", "--compare"], "with --inspect"),
                               (["--inspect=0", "--debug"], "only one of"),
                               (["--inspect=65536"], "comes a port"), (["--inspect=elsewhere:1"], "comes a port"),
                               (["--stats=a.json", "--stats=b.json"], "--stats can be given only once"),
                               (["--input-type=module", "--lang=lua"], "--input-type is an option for JavaScript")]:
            with self.subTest(words=words):
                self.assertEqual(self.assert_fails([*words, "-e", "print(1)"], message, 2).stdout, "")

    def test_options_end_at_the_script(self) -> None:
        script = self.write("arguments.lua", "print(arg[-1], arg[0], ...)")
        self.assertEqual(self.output_of("-E", script, "-e", "--jit=x"), "-E\targuments.lua\t-e\t--jit=x\n")

    def test_statements_and_libraries_run_in_order(self) -> None:
        self.write("greeting.lua", "return {word = WORD}")
        self.assertEqual(self.output_of("-e", "WORD = 'hi'", "-l", "g=greeting", "-eprint(g.word)"), "hi\n")

    def test_standard_input_is_a_script(self) -> None:
        self.assertEqual(self.output_of("-", "x", text="print(...)"), "x\n")
        self.assertEqual(self.output_of(text="print(2)"), "2\n")

    def test_the_environment_can_be_ignored(self) -> None:
        environment = {"LUA_INIT": "X = 1", "LUA_PATH": "here/?.lua"}
        words = ["-e", "print(X, package.path == 'here/?.lua')"]
        self.assertEqual(self.output_of(*words, environment=environment), "1\ttrue\n")
        self.assertEqual(self.output_of("-E", *words, environment=environment), "nil\tfalse\n")

    def test_versioned_variables_come_first(self) -> None:
        self.write("init.lua", "X = arg[1]")
        environment = {"LUA_INIT": "X = 1", "LUA_INIT_5_4": "@init.lua", "LUA_CPATH": "a", "LUA_CPATH_5_4": "b;;c"}
        script = "print(X, package.cpath:match '^b;/usr/.*%.so;c$' ~= nil)"
        self.assertEqual(self.output_of("-", "x", text=script, environment=environment), "x\ttrue\n")

    def test_what_a_finalizer_marks_at_the_end_is_not_finalized(self) -> None:
        script = """local function mark(action) return setmetatable({}, {__gc = action}) end
            first = mark(function() print 'first' end)
            second = mark(function() mark(function() print 'late' end) os.exit(0, true) end)"""
        self.assertEqual(self.output_of("-e", script), "first\n")

    def test_warnings_are_off_until_asked_for(self) -> None:
        self.assertEqual(self.output_of("-e", "warn('careful')"), "")
        self.assertEqual(self.run_weft("-W", "-e", "warn('careful')").stderr, "Lua warning: careful\n")

    def test_the_repl_evaluates_and_continues_lines(self) -> None:
        result = self.run_weft("-i", text="1 + 1\nif true then\nprint('x') end\nerror('e')\n3\n")
        self.assertTrue(result.stdout.endswith("> 2\n> >> x\n> > 3\n> \n"), result.stdout)
        self.assertIn("stdin:1: e", result.stderr)

    def test_help_names_the_options(self) -> None:
        self.assertIn("--jit=on|baseline|off", self.output_of("--help"))
        self.assertIn("--stress=jit,deopt,gc", self.output_of("--help-dev"))

    def test_help_fits_one_screen(self) -> None:
        for option in ("--help", "--help-dev"):
            lines = self.output_of(option).splitlines()
            self.assertLess(len(lines), 24)
            self.assertLessEqual(max(map(len, lines)), 80)
        self.assertRegex(self.output_of("-h"), r"(?s)\nRun .*\nCompare .*\nProfile .*\nDebug ")

    def test_a_mistyped_option_gets_a_suggestion(self) -> None:
        for typed, meant in [("--porfile=a.html", "'--profile'"), ("-jit=off", "'--jit'"), ("--JIT=on", "'--jit'"),
                             ("--comp", "'--compare' or '--compile-only' or '--list-compiled'"),
                             ("--max_heap=1G", "'--max-heap'"), ("--language=js", "'--lang'"),
                             ("-explain", "'--explain'"), ("-profile=a.html", "'--profile'"), ("-lang=js", "'--lang'"),
                             ("--timeout=1", "'--max-time'"), ("-joff", "'--jit=off'")]:
            self.assert_fails([typed], f"unrecognized option '{typed}'; did you mean {meant}?\n", 2)
        self.assert_fails(["--nonsense"], "'--nonsense'\n", 2)
        self.assert_fails(["--explain=yes"], "'--explain' takes no value", 2)

    def test_print_may_be_joined_to_eval_as_in_node(self) -> None:
        self.assertEqual(self.output_of("-pe", "1 + 1"), "2\n")

    def test_no_report_overwrites_a_script(self) -> None:
        script = self.write("app.lua", "print(1)")
        for words in (["--stats=app.lua", script], ["--compare", "--stats=./app.lua", script],
                      ["--list-compiled=app.lua", script], ["--preload=app.lua", "--stats=app.lua", "-e", ""]):
            self.assert_fails(words, "would be overwritten", 2)
            self.assertEqual((self.folder / script).read_text(), "print(1)")

    def test_one_line_needs_little_memory(self) -> None:
        # Starting LLVM would add over 10 MB. The page cache moves the figure by 3 MB.
        # The checked build is position-independent, so it writes its libraries' tables as it starts.
        most = 20_000_000 if os.environ.get("IS_CHECKED") == "ON" else 15_000_000
        for words in (["-e", "print(1)"], ["-p", "1"]):
            self.output_of("--stats=figures.json", *words)
            figures = json.loads((self.folder / "figures.json").read_text())
            self.assertLess(figures["process"]["peak_resident_bytes"], most)

    def test_wrong_usage_is_status_2(self) -> None:
        self.assert_fails(["--nonsense"], "unrecognized option '--nonsense'", 2)
        self.assert_fails(["--jit=maybe"], "on, baseline or off", 2)
        self.assert_fails(["-e"], "'-e' needs argument", 2)
        self.assert_fails(["--stats=no/such/folder", "-e", "print(1)"], "cannot open no/such/folder", 2)
        self.assert_fails([self.write("view.tsx", "export default <a/>")], "compile its JSX", 2)
        self.assert_fails([self.write("empty.wat", "(module)")], "wat2wasm", 2)

    def test_a_link_named_lua_has_lua_s_messages(self) -> None:
        link = self.folder / "lua5.4"
        link.symlink_to(WEFT)
        self.assertEqual(self.run_weft("-x", program=str(link)).returncode, 1)
        self.assertEqual(self.run_weft("-e", "error('e')", program=str(link)).stderr,
                         f"{link}: (command line):1: e\nstack traceback:\n\t[C]: in function 'error'\n"
                         "\t(command line):1: in main chunk\n\t[C]: in ?\n")
        self.assertNotIn("\0", self.run_weft("-e", "error('a\\0b')", program=str(link)).stderr)
        self.assertIn("> print(1)\n1\n", self.run_weft("-i", program=str(link), text="print(1)\n").stdout)

    def test_statistics_are_written_however_the_script_ends(self) -> None:
        for ending in ["", "os.exit(3)", "error('e')"]:
            self.run_weft("--stress=jit", "--stats=figures.json", "-e", f"{HOT_LOOP} {ending}")
            figures = json.loads((self.folder / "figures.json").read_text())
            self.assertGreater(figures["jit"]["optimized_functions"], 0)
            self.assertLessEqual({"baseline_functions", "osr_entries", "deopts", "compile_ms"}, set(figures["jit"]))
            self.assertLessEqual({"epochs", "cycle_runs", "cycle_collected", "roots", "threshold", "total_ms",
                                  "max_pause_ms", "peak_bytes"}, set(figures["gc"]))
        self.assertIn("jit.deopts", self.run_weft("--stats", "-e", "").stderr)

    def test_only_a_hot_script_starts_llvm(self) -> None:
        self.assertNotIn("LLVM", self.run_weft("--log=trace", "-e", "print(1)").stderr)
        self.assertIn("starting LLVM", self.run_weft("--log=info", "-e", "for i = 1, 1e6 do end").stderr)

    def test_each_form_can_be_dumped(self) -> None:
        for form, mark in [("bytecode", "LuaModulo"), ("graph", "IntModulo"), ("llvm", "srem"), ("asm", "retq")]:
            result = self.run_weft("--stress=jit", f"--dump={form}", "-e", HOT_LOOP)
            self.assertIn("598\n", result.stdout)
            self.assertIn(mark, result.stderr)

    def test_a_pass_can_be_disabled(self) -> None:
        def steps(*options: str) -> set[str]:
            result = self.run_weft("--stress=jit", "--verify", "--dump=passes", *options, "-e", HOT_LOOP)
            self.assertIn("598\n", result.stdout)
            return set(re.findall(r"^after (\S+): graph", result.stderr, re.MULTILINE))

        passes = steps() - {"building"}
        left = steps("--disable-pass=infer-types,remove-dead-code", "--disable-pass=form-switches")
        self.assertEqual(passes - left, {"infer-types", "remove-dead-code", "form-switches"})
        for wrong in ("inline", "", "infer-types,"):
            message = self.assert_fails([f"--disable-pass={wrong}", "-e", "x = 1"], "no pass is called", 2).stderr
            self.assertEqual([name for name in passes if name not in message], [])

    def test_the_examples_run(self) -> None:
        examples = sorted(EXAMPLES.rglob("*.out"))
        self.assertTrue(examples)
        for expected in examples:
            script = next(file for file in expected.parent.glob(f"{expected.stem}.*") if file != expected)
            self.assertEqual(self.output_of(str(script)), expected.read_text())


class BadInputTest(CommandTest):
    def test_javascript_given_as_lua_gets_a_hint(self) -> None:
        for text in "console.log(1)", "const f = x => x":
            self.assert_fails(["-e", text], "add --lang=js", 1)
        self.assertNotIn("--lang", self.assert_fails(["-e", "outlet = nil + 1"], "arithmetic", 1).stderr)

    def test_a_syntax_error_shows_its_line(self) -> None:
        result = self.assert_fails([self.write("bad.lua", "print(1)\nx = = 2\n")], "bad.lua:2: unexpected symbol near")
        self.assertIn("2 | x = = 2", result.stderr)

    def test_a_missing_file_is_named(self) -> None:
        for words in (["missing.lua"], ["missing.js"], ["--compare", "missing.lua"], ["--sample=a.txt", "missing.mjs"]):
            self.assertEqual(self.assert_fails(words, "").stderr,
                             f"weft: cannot open {words[-1]}: No such file or directory\n")
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_value_that_is_taken_for_the_script(self) -> None:
        for option, value in [("--profile", "out.html"), ("--compare", "3")]:
            self.assert_fails([option, value, self.write("app.lua", "")], f"did you mean '{option}={value}'?")

    def test_output_is_flushed_before_an_uncaught_error(self) -> None:
        result = self.assert_fails(["-e", "io.write('so far') local t = {} return t.a.b"], "(field 'a')")
        self.assertEqual(result.stdout, "so far")

    def test_limits_end_in_a_message_and_can_be_caught(self) -> None:
        self.write("deep.lua", "return " + "(" * 1_000_000 + "1" + ")" * 1_000_000)
        for body, message in [("local function f() return 1 + f() end f()", "stack overflow"),
                              ("local t = setmetatable({}, {__index = function(t, k) return t[k] .. '' end}) t.x()",
                               "stack overflow"),
                              ("dofile('deep.lua')", "deep.lua:1:"),
                              ("local s = ('x'):rep(1 << 40)", "too large")]:
            for tier in TIERS:
                with self.subTest(body=body, tier=tier):
                    self.assert_fails([tier, "-e", body], message)
                    self.assertEqual(self.output_of(tier, "-e", f"print((pcall(function() {body} end)))"), "false\n")

    def test_a_damaged_chunk_is_refused(self) -> None:
        self.output_of("-e", "io.open('whole', 'wb'):write(string.dump(load('print(12345)'))):close()")
        chunk = (self.folder / "whole").read_bytes()
        self.assertEqual(self.output_of("whole"), "12345\n")
        self.assert_fails([self.write("cut", chunk[:-5])], "truncated")
        self.assert_fails([self.write("changed", chunk.replace(b"12345", b"12346"))], "bad binary format")


if __name__ == "__main__":
    unittest.main()
