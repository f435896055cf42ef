"""--max-time, Ctrl-C and a closed pipe."""

import signal
import subprocess
import unittest

from command_line_test import TIERS, WEFT, CommandTest

LIMIT = "--max-time=0.2"
STOPPED = "stopped, since --max-time=0.2 has run out"


class TimeLimitTest(CommandTest):
    def test_no_script_can_catch_it(self) -> None:
        lua = "io.write 'so far' while true do xpcall(function() while true do end end, print) end"
        javascript = "console.log('so far'); for (;;) try { for (;;); } catch {} finally { console.log(1) }"
        for tier in TIERS:
            for words, place in [(["-e", lua], "(command line):1:"), (["--lang=js", "-e", javascript], "[eval]:1")]:
                with self.subTest(tier=tier, words=words):
                    result = self.assert_fails([LIMIT, tier, *words], STOPPED)
                    self.assertEqual(result.stdout.rstrip(), "so far")
                    self.assertIn(place, result.stderr)

    def test_it_says_where_a_program_was(self) -> None:
        for language, source, place in [
            ("lua", "pcall(string.find, ('a'):rep(200), ('a*'):rep(20) .. 'b')", "string.find"),
            ("lua", "coroutine.wrap(function() while true do end end)()", "main chunk"),
            ("lua", "setmetatable({}, {__gc = function() while true do end end})", "__gc"),
            ("lua", "local function f() return f() end f()", "tail calls"),
            ("lua", "('a'):rep(4e6):find 'a*b'", "find"),
            ("lua", "('('):rep(4e6):gsub('%b()', '')", "gsub"),
            ("lua", "io.popen('yes \"\" 2>&-'):read 'n'", "read"),
            ("lua", "io.popen('while printf x; do :; done 2>&-'):read 'l'", "read"),
            ("js", "/[ab]*c|d/.test('a'.repeat(4e6))", "RegExp.test"),
            ("js", "let a = []; for (let i = 0; i < 60; i++) a = [a, a]; a.flat(99)", "Array.flat"),
            ("js", "try { /(a*)*b\\1/.test('a'.repeat(99) + 'cb') } catch {}", "RegExp.test"),
            ("js", "(function again() { Promise.resolve().then(again) })()", STOPPED),
            ("js", "process.on('SIGALRM', () => {}); for (;;);", "[eval]:1"),
            ("js", "setTimeout(() => {}, 1e9)", STOPPED),
        ]:
            with self.subTest(source=source):
                self.assertIn(place, self.assert_fails([LIMIT, f"--lang={language}", "-e", source], STOPPED).stderr)

    def test_it_ends_a_wait_that_never_polls(self) -> None:
        result = self.assert_fails([LIMIT, "-e", "print 'so far' "
                                                 "io.popen('exec sleep 3 2>&-'):read 'a' while true do end"], STOPPED)
        self.assertEqual(result.stdout, "so far\n")

    def test_reports_are_written(self) -> None:
        self.assertIn("jit.deopts", self.assert_fails([LIMIT, "--stats", "-e", "while true do end"], STOPPED).stderr)

    def test_a_quick_program_is_left_alone(self) -> None:
        self.assertEqual(self.output_of("--max-time=100", "-e", "print(1)"), "1\n")
        for value in ["", "0", "-1", "nan", "1s"]:
            self.assert_fails([f"--max-time={value}", "-e", ""], "a number of seconds", 2)


class SignalTest(unittest.TestCase):
    def interrupt(self, *words: str) -> tuple[int, str]:
        """Sends Ctrl-C once the program has written a line to standard error."""
        with subprocess.Popen([WEFT, *words], stderr=subprocess.PIPE, text=True,
                              preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
            assert process.stderr is not None
            process.stderr.readline()
            process.send_signal(signal.SIGINT)
            errors = process.communicate(timeout=60)[1]
        return process.returncode, errors

    def test_ctrl_c_prints_a_traceback_from_any_tier(self) -> None:
        lua = "function spin() for i = 1, math.huge do if i == 1e6 then io.stderr:write '\\n' end end end spin()"
        javascript = "function spin() { for (let i = 0; ; i++) if (i === 1e6) console.error() } spin()"
        for tier in TIERS:
            for words, status in [(["-e", lua], 1), (["--lang=js", "-e", javascript], -signal.SIGINT)]:
                with self.subTest(tier=tier, words=words):
                    actual_status, errors = self.interrupt(tier, *words)
                    self.assertEqual(actual_status, status)
                    self.assertRegex(errors, r"(?s)interrupted!.*spin")

    def test_ctrl_c_stops_a_long_library_call(self) -> None:
        for call in ["('a'):rep(200):find(('a*'):rep(20) .. 'b')", "table.move({}, 1, 1e15, 2)"]:
            with self.subTest(call=call):
                status, errors = self.interrupt("-e", f"io.stderr:write '\\n'; {call}")
                self.assertEqual(status, 1)
                self.assertIn("interrupted!", errors)

    def test_sigterm_ends_a_program_that_is_where_nothing_polls(self) -> None:
        source = "os.execute 'echo; read line'"
        with subprocess.Popen([WEFT, "--stats", "-e", source], stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE) as process:
            assert process.stdout is not None
            process.stdout.readline()
            process.terminate()
            self.assertEqual(process.wait(timeout=60), -signal.SIGTERM)

    def test_a_closed_pipe_ends_the_program_quietly_even_if_the_parent_ignores_it(self) -> None:
        for words in [["-e", "while true do print(1) end"], ["--lang=js", "-e", "for (;;) console.log(1)"]]:
            with self.subTest(words=words), subprocess.Popen([WEFT, *words], stdout=subprocess.PIPE,
                                                             stderr=subprocess.PIPE, restore_signals=False) as process:
                assert process.stdout is not None and process.stderr is not None
                process.stdout.readline()
                process.stdout.close()
                self.assertEqual((process.wait(timeout=60), process.stderr.read()), (-signal.SIGPIPE, b""))


if __name__ == "__main__":
    unittest.main()
