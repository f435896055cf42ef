"""JavaScript's command line, modules and reports of errors, through the executable that WEFT names."""

import json
import os
import subprocess
import tempfile
import termios
import unittest
from pathlib import Path

WEFT = os.environ["WEFT"]


class HostTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()

    def write(self, files: dict[str, str]) -> None:
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)

    def run_weft(self, *words: str, status: int = 0, text: str = "") -> subprocess.CompletedProcess[str]:
        result = subprocess.run([WEFT, *words], cwd=self.folder, input=text, capture_output=True, text=True, timeout=60)
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def test_typescript_is_found_in_every_form(self) -> None:
        self.write({"main.ts": "import { n } from './a.mts'; import b from './b.cts'; console.log(n as number, b)",
                    "a.mts": "\ufeffexport const n: number = 1\r\n", "b.cts": "import type A from 'a'; exports.x = 2!",
                    "node_modules/p/index.ts": ""})
        self.assertEqual(self.run_weft("main.ts").stdout, "1 { x: 2 }\n")
        self.assertEqual(self.run_weft("-p", "let n: number = 3; n").stdout, "3\n")
        self.assertEqual(self.run_weft("--input-type=module-typescript", text="console.log(await 4!)").stdout, "4\n")
        self.assertIn("NODE_MODULES_TYPE_STRIPPING", self.run_weft("-p", "require('p/index.ts')", status=1).stderr)

    def test_typescript_that_stands_for_code_is_refused(self) -> None:
        for text in ["enum A {}", "export const enum A {}", "namespace A { export const a = 1 }", "module A {}",
                     "class A { constructor(private a) {} }", "import a = require('a')", "export = 1", "<any>1"]:
            with self.subTest(text=text):
                self.write({"a.ts": f"console.log('ran');\n{text}"})
                result = self.run_weft("a.ts", status=1)
                self.assertRegex(result.stderr, r"(?s)a.ts:2\n.*ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX")
                self.assertEqual(result.stdout, "")
        self.write({"a.ts": "let a: " + "Array<" * 200_000})
        self.assertIn("RangeError", self.run_weft("a.ts", status=1).stderr)

    def test_the_language_is_chosen(self) -> None:
        self.write({"tool": "#!/usr/bin/env node\nconsole.log(process.argv.slice(2))", "first.js": "var x = 5"})
        self.assertEqual(self.run_weft("tool", "-a").stdout, "[ '-a' ]\n")
        self.assertEqual(self.run_weft("--preload=first.js", "-p", "[x]").stdout, "[ 5 ]\n")
        self.assertEqual(self.run_weft("--lang=js", text="console.log(typeof require)").stdout, "function\n")
        self.assertEqual(self.run_weft("--input-type=module", "-e", "console.log(await 1)").stdout, "1\n")
        self.assertIn("option for Lua", self.run_weft("--lang=js", "-l", "x", status=2).stderr)

    def test_the_repl_goes_on_after_an_error(self) -> None:
        result = self.run_weft("--lang=js", "-i", text="let a = [1,\n2]\nmissing\na\n")
        self.assertIn("[ 1, 2 ]", result.stdout)
        self.assertIn("Uncaught ReferenceError", result.stderr)

    def test_the_exit_status(self) -> None:
        self.run_weft("--lang=js", "-e", "process.exitCode = 4", status=4)
        result = self.run_weft("--lang=js", "-e", "process.on('exit', console.log); process.exit(3)", status=3)
        self.assertEqual(result.stdout, "3\n")

    def test_an_uncaught_error_shows_its_line_and_stack(self) -> None:
        self.write({"a.js": "function inner(o) {\n  return o.field;\n}\ninner();"})
        self.assertRegex(self.run_weft("a.js", status=1).stderr,
                         r"a\.js:2\n  return o\.field;\n +\^\n\nUncaught TypeError: .*\n    at inner \(.*a\.js:2:\d+\)")
        self.assertIn("Uncaught 42", self.run_weft("--lang=js", "-e", "throw 42", status=1).stderr)
        self.assertIn("\nUncaught SyntaxError: ", self.run_weft("--lang=js", "-e", "let let", status=1).stderr)
        result = self.run_weft("--lang=js", "-e", "Promise.reject(new RangeError('late'))", status=1)
        self.assertIn("\nUncaught RangeError: late", result.stderr)

    def test_one_traceback_runs_through_both_languages(self) -> None:
        self.write({"main.js": "require('./rules.lua')(function callback() { null.x })",
                    "rules.lua": "local function apply(f)\n  f()\nend\nreturn apply",
                    "main.lua": "require 'js:./fail.js'()",
                    "fail.js": "module.exports = function fail() {\n  throw new TypeError('no');\n}"})
        self.assertRegex(self.run_weft("main.js", status=1).stderr, r"at callback .*\n.*rules\.lua:2\)\n.*main\.js:1")
        self.assertRegex(self.run_weft("main.lua", status=1).stderr,
                         r"TypeError: no\n.*throw new.*\nstack traceback:\n.*fail\.js:2: .*'fail'\n.*main\.lua:1:")

    def test_a_module_that_fails_for_lua_shows_its_place(self) -> None:
        self.write({"throws.js": "function inner() {\n  null.x;\n}\ninner();", "broken.mjs": "\n\nlet let;"})
        self.assertRegex(self.run_weft("-e", "require 'js:./throws.js'", status=1).stderr,
                         r"TypeError: .*\n +at inner .*throws.js:2:.*\n +at .*throws.js:4:.*\n +2 \| null.x;\nstack")
        self.assertRegex(self.run_weft("-e", "require 'js:./broken.mjs'", status=1).stderr,
                         r"SyntaxError: .*\n +at .*broken.mjs:3:.*\n +3 \| let let;")

    def test_a_main_module_that_cannot_finish(self) -> None:
        self.write({"lost.mjs": "import './nope.js'", "stuck.mjs": "await new Promise(() => {})"})
        report = self.run_weft("lost.mjs", status=1).stderr
        self.assertIn(f"Uncaught Error: Cannot find module './nope.js' imported from {self.folder}/lost.mjs", report)
        self.assertNotIn("]", report)
        self.assertIn("never settled", self.run_weft("stuck.mjs", status=13).stderr)
        self.assertIn("cannot print a module", self.run_weft("--input-type=module", "-p", "1", status=1).stderr)

    def test_packages_are_found(self) -> None:
        exports = {".": {"import": "./a.mjs", "require": "./a.cjs"}, "./parts/*": "./lib/*.js"}
        self.write({"node_modules/dual/package.json": json.dumps({"exports": exports}),
                    "node_modules/dual/a.mjs": "export default 'esm'",
                    "node_modules/dual/a.cjs": "module.exports = 'cjs'",
                    "node_modules/dual/lib/x.js": "exports.x = require('@scope/old')",
                    "node_modules/@scope/old/package.json": json.dumps({"main": "source"}),
                    "node_modules/@scope/old/source/index.js": "module.exports = require('../data')",
                    "node_modules/@scope/old/data.json": "[7]",
                    "app/main.mjs": "import d from 'dual'; import {x} from 'dual/parts/x'; console.log(d, x)",
                    "app/main.js": "console.log(require('dual'), require.main === module)"})
        self.assertEqual(self.run_weft("app/main.mjs").stdout, "esm [ 7 ]\n")
        self.assertEqual(self.run_weft("app/main.js").stdout, "cjs true\n")
        self.assertIn("names no file for './a.cjs'", self.run_weft("-p", "require('dual/a.cjs')", status=1).stderr)

    def test_standard_input_is_a_stream(self) -> None:
        self.write({"ask.mjs": "import {createInterface} from 'readline/promises';"
                               "const lines = createInterface(process.stdin, process.stdout);"
                               "console.log([await lines.question('name? ')]); lines.close()"})
        self.assertEqual(self.run_weft("ask.mjs", text="Ada\nrest\n").stdout, "name? [ 'Ada' ]\n")
        text = "line\n" * 50000
        self.assertEqual(self.run_weft("--lang=js", "-e", "process.stdin.pipe(process.stdout)", text=text).stdout, text)

    def test_a_terminal_is_restored_after_raw_mode(self) -> None:
        keyboard, terminal = os.openpty()
        self.addCleanup(os.close, keyboard)
        self.addCleanup(os.close, terminal)
        before = termios.tcgetattr(terminal)
        script = "process.stdin.setRawMode(true).on('data', key => process.exit(key[0])); console.log('ready')"
        with subprocess.Popen([WEFT, "--lang=js", "-e", script], stdin=terminal, stdout=terminal) as process:
            os.read(keyboard, 100)
            os.write(keyboard, b"k")
            self.assertEqual(process.wait(timeout=60), ord("k"))
        self.assertEqual(termios.tcgetattr(terminal), before)

    def test_all_output_keeps_its_order(self) -> None:
        script = ("console.log(1); require('fs').writeSync(1, '2'); require('weft').eval('lua', 'io.write(3)');"
                  "const out = process.stdout, {write} = out; out.write = text => write.call(out, '>' + text);"
                  "console.log(4)")
        self.assertEqual(self.run_weft("--lang=js", "-e", script).stdout, "1\n23>4\n")

    def test_an_error_from_a_core_module_shows_the_callers_line(self) -> None:
        self.write({"a.js": "\nrequire('fs').readFileSync('absent');"})
        self.assertRegex(self.run_weft("a.js", status=1).stderr,
                         r"a\.js:2\nrequire.*\n.*\n\nUncaught Error: ENOENT: no such file or directory, open 'absent'")

    def test_a_script_imports_a_plain_file_as_a_module(self) -> None:
        self.write({"a.js": "import('./empty.js').then(module => console.log('default' in module))", "empty.js": ""})
        self.assertEqual(self.run_weft("--input-type=script", "a.js").stdout, "false\n")
        self.assertEqual(self.run_weft("a.js").stdout, "true\n")

    def test_a_cycle_sees_partial_exports(self) -> None:
        self.write({"a.js": "exports.early = 1; require('./b'); exports.late = 2",
                    "b.js": "console.log(require('./a'))"})
        self.assertEqual(self.run_weft("a.js").stdout, "{ early: 1 }\n")

    def test_a_missing_module_says_where_it_was_looked_for(self) -> None:
        for words in (["-p", "require('absent')"], ["-e", "require 'js:absent'"]):
            self.assertIn(f"{self.folder}/node_modules/absent", self.run_weft(*words, status=1).stderr)
        self.assertIn("Cannot find module", self.run_weft("--lang=js", "absent", status=1).stderr)


if __name__ == "__main__":
    unittest.main()
