"""Node's options, the standard streams and terminals, and how a JavaScript program ends."""

import os
import pty
import signal
import subprocess
import termios
import unittest

from command_line_test import WEFT, CommandTest


class NodeOptionsTest(CommandTest):
    def test_modules_are_loaded_first_and_in_order(self) -> None:
        for name in ["a b.js", "c.js"]:
            self.write(name, f"console.log('{name}', module.isPreloading)")
        self.write("d.mjs", "await new Promise(go => setTimeout(go)); console.log('d')")
        output = self.output_of("--import", "./d.mjs", "-r", "./c.js", "-p", "process.execArgv.length",
                                environment={"NODE_OPTIONS": '--require "./a b.js"'})
        self.assertEqual(output, "a b.js true\nc.js true\nd\n6\n")

    def test_a_hook_that_is_loaded_first_compiles_the_script(self) -> None:
        self.write("hook.js", "require.extensions['.x'] = (m, f) => m._compile('console.log(module.id)', f)")
        self.assertEqual(self.output_of("--require=./hook.js", self.write("main.x", "not JavaScript")), ".\n")

    def test_check_runs_nothing(self) -> None:
        self.assertEqual(self.output_of("--check", self.write("good.mjs", "import 'absent'; console.log(1)")), "")
        self.assert_fails(["-c", self.write("bad.js", "let let")], "SyntaxError")

    def test_eval_and_print(self) -> None:
        self.assertEqual(self.output_of("--eval", "console.log(path.basename('/a/b'))"), "b\n")
        self.assertEqual(self.output_of("--print=1 + 1"), "2\n")
        self.assertEqual(self.output_of("--expose-gc", "-p", "-e", "typeof gc"), "function\n")

    def test_code_that_can_only_be_a_module_is_one(self) -> None:
        self.assertEqual(self.output_of("--eval", "import { sep } from 'path'; console.log(await sep)"), "/\n")

    def test_env_file(self) -> None:
        self.write("a.env", "# note\nexport A = 'x # y'\nB=\"1\\n2\" # note\nC=file\nD=first\n")
        self.write("b.env", "D=second\r\n")
        output = self.output_of("--env-file=a.env", "--env-file", "b.env", "-p", "JSON.stringify(process.env)",
                                environment={"C": "outer"})
        self.assertEqual(output, '{"C":"outer","D":"second","A":"x # y","B":"1\\n2"}\n')
        self.assert_fails(["--env-file=absent", "-p", "1"], "cannot open absent", status=2)

    def test_the_limit_on_memory(self) -> None:
        for action in ["all.push({})", "process.nextTick(Date)", "queueMicrotask(Date)", "setTimeout(Date)"]:
            self.assert_fails(["--max_old_space_size=20", "--eval", f"for (const all = []; ; ) {action}"], "RangeError")

    def test_warnings(self) -> None:
        code = ["--eval", "process.emitWarning('old', 'DeprecationWarning', 'D1')"]
        self.assertRegex(self.run_weft(*code).stderr, r"^\(node:\d+\) \[D1\] DeprecationWarning: old\n")
        for option in ["--no-warnings", "--no-deprecation", "--disable-warning=D1", "--redirect-warnings=log"]:
            self.assertEqual(self.output_of(option, *code), "")
        self.assertIn("old", (self.folder / "log").read_text())
        self.assert_fails(["--throw-deprecation", *code], "DeprecationWarning: old")

    def test_unhandled_rejections(self) -> None:
        code = "Promise.reject(1); setTimeout(console.log, 1, 'on')"
        for mode, status, output in [("throw", 1, ""), ("strict", 1, ""), ("warn", 0, "on\n"), ("none", 0, "on\n"),
                                     ("warn-with-error-code", 1, "on\n")]:
            result = self.run_weft(f"--unhandled-rejections={mode}", "-e", code)
            self.assertEqual((result.returncode, result.stdout, result.stderr == ""), (status, output, mode == "none"))

    def test_conditions(self) -> None:
        self.write("package.json", '{"imports": {"#x": {"mine": "./mine.json", "default": "./absent.json"}}}')
        self.write("mine.json", "7")
        self.assertEqual(self.output_of("-C", "mine", "-p", "require('#x')"), "7\n")

    def test_no_option_is_ignored(self) -> None:
        self.assert_fails(["--test", "-p", "1"], "--test cannot be combined with -p", status=2)
        self.assert_fails(["-r", "./a.js", self.write("a.lua", "")], "an option for JavaScript", status=2)
        for text in ["--test", "--check", "--jit=off", '"open']:
            result = self.run_weft("-p", "1", environment={"NODE_OPTIONS": text})
            self.assertEqual((result.returncode, "NODE_OPTIONS" in result.stderr), (2, True))
        self.assertEqual(self.output_of("-e", "print(1)", environment={"NODE_OPTIONS": "--check"}), "1\n")

    def test_what_cannot_be_honoured_is_refused(self) -> None:
        self.assertEqual(self.output_of("--stack-size=65500", "-p", "1"), "1\n")
        for size in ["100", "1000000"]:
            self.assert_fails([f"--stack-size={size}", "-p", "1"], "stack is fixed", status=2)

    def test_a_link_named_node(self) -> None:
        (self.folder / "node").symlink_to(WEFT)
        version = self.run_weft("-v", program="./node").stdout
        self.assertRegex(version, r"^v20\.\d+\.\d+\n$")
        self.assertEqual(self.run_weft("-p", text="'v' + process.versions.node", program="./node").stdout, version)
        self.assertEqual(self.run_weft("--absent", program="./node").returncode, 9)

    def test_the_link_is_the_path_that_scripts_see(self) -> None:
        link = self.folder.resolve() / "node"
        link.symlink_to(WEFT)
        for command in ["./node", "PATH=$PWD node"]:
            result = self.run_weft("-c", f"{command} -p process.execPath", program="/bin/sh")
            self.assertEqual(result.stdout, f"{link}\n")


class EndingTest(CommandTest):
    def test_a_listener_that_throws(self) -> None:
        self.assert_fails(["--eval", "process.on('uncaughtException', () => missing); throw 1"], "missing", status=7)

    def test_a_listener_for_exit_that_throws(self) -> None:
        for code, status in [(0, 1), (3, 3)]:
            self.assert_fails(["--eval", f"process.exitCode = {code}; process.on('exit', () => missing)"], "missing",
                              status=status)

    def test_a_top_level_await_outlives_an_error_that_was_heard(self) -> None:
        script = self.write("a.mjs", """process.once('uncaughtException', () => {});
            setTimeout(() => missing);
            await new Promise(go => setTimeout(go, 5));
            throw new Error('late');""")
        self.assert_fails([script], "Error: late")

    def test_so_does_an_await_in_lua(self) -> None:
        script = self.write("a.lua", """local weft = require "weft"
            print(weft.await(weft.eval("js", [[process.on("uncaughtException", () => {});
              setTimeout(() => missing);
              new Promise(go => setTimeout(go, 5, "done"))]])))""")
        self.assertEqual(self.output_of(script), "done\n")


class StreamsTest(CommandTest):
    def shell(self, command: str, *words: str) -> subprocess.CompletedProcess[str]:
        return self.run_weft("-c", command, WEFT, *words, program="/bin/sh", environment=dict(os.environ))

    def test_the_languages_write_in_order(self) -> None:
        code = "io.write(1); require('weft').eval('js', 'process.stdout.write(`2`), console.log(3)'); io.write(4)"
        self.assertEqual(self.output_of("-e", code), "123\n4")

    def test_a_full_disk_is_reported(self) -> None:
        for code in ["console.log(1)", "console.log(1); process.exit()", "process.stdout.write('1'); process.exit(0)"]:
            result = self.shell('"$0" --eval "$1" >/dev/full', code)
            self.assertEqual((result.returncode, "space left" in result.stderr), (1, True), code)

    def test_a_closed_pipe_ends_either_language_after_the_listeners(self) -> None:
        listen = "process.on('exit', () => console.error('exit'));"
        for words, errors in [(["--eval", listen + "for (;;) process.stdout.write('1\\n')"], "exit\n"),
                              (["-e", "require('weft').eval('js', '1'); while true do print(1) end"], "")]:
            result = self.shell('{ "$0" "$@"; echo $? >&2; } | head -1', *words)
            self.assertEqual(result.stderr, f"{errors}{128 + signal.SIGPIPE}\n")

    def test_a_write_that_waits_can_be_stopped(self) -> None:
        with subprocess.Popen([WEFT, "--eval", "console.error('go'); console.log('x'.repeat(1e7))"],
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            assert process.stdout is not None
            process.stdout.read(1)
            process.send_signal(signal.SIGTERM)
            self.assertEqual(process.wait(timeout=60), -signal.SIGTERM)

    def test_a_script_may_close_them(self) -> None:
        code = """fs.closeSync(0); fs.closeSync(2);
            fs.stat('.', () => child_process.exec('cat', (error, text) => console.log(text)).stdin.end('x'))"""
        self.assertEqual(self.output_of("--eval", code), "x\n")

    def test_an_inherited_descriptor_reaches_only_a_child_that_is_given_it(self) -> None:
        code = """for (const stdio of ["pipe", [0, 1, 2, 7, 7, 7, 7, 7]])
            console.log(child_process.spawnSync("test", ["-e", "/dev/fd/7"], { stdio }).status)"""
        self.assertEqual(self.shell('"$0" --eval "$1" 7</dev/null', code).stdout, "1\n0\n")

    def test_standard_input_of_each_kind(self) -> None:
        code = "let size = 0; process.stdin.on('data', c => size += c.length).on('end', () => console.log(size))"
        self.write("input", "x" * 300000)
        for command, size in [('cat input | "$0" --eval "$1"', 300000), ('"$0" --eval "$1" <input', 300000),
                              ('"$0" --eval "$1" <&-', 0)]:
            self.assertEqual(self.shell(command, code).stdout, f"{size}\n")

    def test_a_terminal_is_raw_resized_and_restored(self) -> None:
        master, terminal = pty.openpty()
        self.addCleanup(os.close, master)
        self.addCleanup(os.close, terminal)
        before = termios.tcgetattr(terminal)
        code = """process.stdout.on('resize', () => console.error(process.stdout.columns));
            process.stdin.setRawMode(true).on('data', key => console.error(key[0]));
            console.error('ready');"""
        with subprocess.Popen([WEFT, "--eval", code], stdin=terminal, stdout=terminal, stderr=subprocess.PIPE) as child:
            assert child.stderr is not None
            self.addCleanup(child.kill)
            self.assertEqual(child.stderr.readline(), b"ready\n")
            os.write(master, b"\x03")
            self.assertEqual(child.stderr.readline(), b"3\n")
            termios.tcsetwinsize(master, (10, 33))
            child.send_signal(signal.SIGWINCH)
            self.assertEqual(child.stderr.readline(), b"33\n")
            child.terminate()
        self.assertEqual(termios.tcgetattr(terminal), before)


if __name__ == "__main__":
    unittest.main()
