"""The runner of test262 tells passes from failures, on a little suite of its own."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

RUNNER = Path(__file__).resolve().parent / "test262.py"
HARNESS = {"assert.js": "function assert(holds) { if (!holds) throw new Test262Error(); }",
           "sta.js": "class Test262Error extends Error {}", "more.js": "var more = 1;",
           "doneprintHandle.js": "function $DONE() { print('Test262:AsyncTestComplete'); }"}
NEGATIVE = "negative:\n  phase: parse\n  type: SyntaxError"
IS_STRICT = "(function () { return !this; })()"
PASSING = {"plain": ("", "assert(true)"), "includes": ("includes:\n  - more.js", "assert(more)"),
           "negative": (NEGATIVE, "var var"), "sloppy": ("flags: [noStrict]", f"assert(!{IS_STRICT})"),
           "strict": ("flags: [onlyStrict]", f"assert({IS_STRICT})"), "module": ("flags: [module]", "export {}"),
           "async": ("flags: [async]", "import('./one_FIXTURE.js').then(() => $DONE())")}
FAILING = {"throws": ("", "assert(false)"), "when-strict": ("", f"assert(!{IS_STRICT})"),
           "other-error": (NEGATIVE, "null.x"), "no-error": (NEGATIVE, ""), "never-done": ("flags: [async]", "")}
LEFT_OUT = {"later": ("features: [Temporal]", "assert(false)")}


class RunnerTest(unittest.TestCase):
    def test_it_reports_the_failures_and_no_others(self) -> None:
        suite = Path(self.enterContext(tempfile.TemporaryDirectory()))
        tests = suite / "test/language"
        for folder in suite / "harness", tests:
            folder.mkdir(parents=True)
        for name, text in HARNESS.items():
            (suite / "harness" / name).write_text(text)
        for name, (matter, text) in (PASSING | FAILING | LEFT_OUT).items():
            (tests / f"{name}.js").write_text(f"/*---\ndescription: a test\n{matter}\n---*/\n{text}\n")
        (tests / "one_FIXTURE.js").write_text("export default 1")
        run = subprocess.run([sys.executable, RUNNER, suite], capture_output=True, text=True)
        *failures, summary = run.stdout.splitlines()
        self.assertEqual([line.split(":")[0] for line in failures],
                         [f"FAILS language/{name}.js" for name in sorted(FAILING)])
        self.assertEqual((summary.split(";")[0], run.returncode), ("test262: 7 of 12 pass", 1))


if __name__ == "__main__":
    unittest.main()
