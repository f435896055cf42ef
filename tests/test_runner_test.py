"""node:test and --test."""

import re
import unittest
from xml.etree import ElementTree

from command_line_test import CommandTest

PRELUDE = "const { test, describe, it, before, after, beforeEach, afterEach } = require('node:test');\n"
MIXED = PRELUDE + """
describe('outer', () => {
  it('passes', t => t.diagnostic('a note'));
  it('fails', () => require('assert').strictEqual(1, 2));
  it.skip('is skipped');
  it.todo('is to do', () => { throw new Error('not yet'); });
});
"""


def verdicts(tap: str) -> list[str]:
    return re.findall(r"^ *((?:not )?ok .*)", tap, re.M)


class TestRunnerTest(CommandTest):
    def run_tests(self, code: str, *options: str) -> tuple[int, str]:
        result = self.run_weft("--test", *options, self.write("é a.test.js", PRELUDE + code.removeprefix(PRELUDE)))
        self.assertEqual(result.stderr, "")
        return result.returncode, result.stdout

    def test_tap_is_the_same_with_the_runner_and_without(self) -> None:
        status, output = self.run_tests(MIXED)
        self.assertEqual((status, verdicts(output)), (1, [
            "ok 1 - passes", "not ok 2 - fails", "ok 3 - is skipped # SKIP", "not ok 4 - is to do # TODO",
            "not ok 1 - outer"]))
        for line in ["# a note", "expected: 2", "a.test.js:5:3'", "# tests 4", "# pass 1", "# fail 1", "# todo 1"]:
            self.assertIn(line, output)
        alone = self.run_weft("é a.test.js")
        self.assertEqual((alone.returncode, verdicts(alone.stdout)), (status, verdicts(output)))

    def test_several_reporters_at_once(self) -> None:
        self.write("own.mjs", "export default async function* (all) { for await (const e of all) yield e.type + ' ' }")
        options = []
        for name, destination in [("spec", "stdout"), ("junit", "report.xml"), ("./own.mjs", "own.txt")]:
            options += [f"--test-reporter={name}", f"--test-reporter-destination={destination}"]
        output = re.sub(r" \(.*ms\)", "", self.run_tests(MIXED, *options)[1])
        self.assertTrue(output.startswith("▶ outer\n  ✔ passes\n  ℹ a note\n  ✖ fails\n    AssertionError"), output)
        suite = ElementTree.parse(self.folder / "report.xml").getroot()[0]
        self.assertEqual((suite.get("tests"), suite[1][0].tag), ("4", "failure"))
        self.assertEqual((self.folder / "own.txt").read_text().split().count("test:pass"), 2)

    def test_hooks_run_in_order(self) -> None:
        status, output = self.run_tests("""
            const say = word => () => console.log(word);
            before(say('before')), after(say('after')), beforeEach(say('each')), afterEach(say('/each'));
            describe('suite', () => { beforeEach(say('inner')), afterEach(say('/inner')), it('a', say('a')); });
            test('b', (t, done) => { t.after(say('/b')); setImmediate(done); });""")
        said = re.findall(r"^# (/?[a-z]+)$", output, re.M)
        self.assertEqual((status, " ".join(said)), (0, "before each inner a /inner /each each /each /b after"))

    def test_each_way_to_fail(self) -> None:
        status, output = self.run_tests("""
            test('throws later', () => new Promise(() => setImmediate(() => { throw new Error('x'); })));
            test('rejects aside', () => new Promise(() => Promise.reject(1)));
            test('never ends', () => new Promise(() => {}));
            test('is slow', { timeout: 1 }, t => require('timers/promises').setTimeout(1e6, 0, t).catch(() => {}));
            test('misses its plan', t => t.plan(1));
            describe('unprepared', () => { before(() => { throw 1; }); it('waits', () => console.log('RAN')); });
            test('goes on', () => {});""")
        self.assertEqual(re.findall(r"failureType: '(\w+)'", output), [
            "uncaughtException", "unhandledRejection", "cancelledByParent", "testTimeoutFailure", "testCodeFailure",
            "cancelledByParent", "hookFailed"])
        self.assertEqual((status, verdicts(output)[-1], "RAN" in output), (1, "ok 7 - goes on", False))

    def test_no_failure_passes_in_silence(self) -> None:
        for code in ["test('a', () => { setImmediate(() => { throw 1; }); })", "test('a'); throw new Error('x')",
                     "test('a'); after(() => { throw 1; })", "test('a', () => process.exit(0))", "let let",
                     "test('a', () => process.kill(process.pid, 'SIGKILL'))"]:
            with self.subTest(code):
                status, output = self.run_tests(code)
                self.assertEqual((status, "# fail 1" in output), (1, True))

    def test_choosing_tests(self) -> None:
        code = "describe('s', () => { it('one'); it.only('two'); }); test('three');"
        for option, chosen in [("--test-only", ["two", "s"]),
                               ("--test-name-pattern=/ONE|three/i", ["one", "s", "three"])]:
            passed = [line.split()[-1] for line in verdicts(self.run_tests(code, option)[1]) if "SKIP" not in line]
            self.assertEqual(passed, chosen)

    def test_finding_files(self) -> None:
        for name in ["a.test.js", "lib/test-b.mjs", "test/deep/c.cjs", "lib/other.js", "node_modules/d.test.js"]:
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            self.write(name, "")

        def found(*words: str) -> list[str]:
            return [line.rsplit("/", 1)[1] for line in verdicts(self.output_of("--test", *words))]
        self.assertEqual(found(), ["a.test.js", "test-b.mjs", "c.cjs"])
        self.assertEqual(found("--test-shard=2/3"), ["test-b.mjs"])
        self.assertEqual(found("**/o*.js", "test"), ["other.js", "c.cjs"])
        self.assert_fails(["--test", "absent.js"], "Could not find")

    def test_a_busy_file_is_stopped(self) -> None:
        status, output = self.run_tests("for (;;);", "--test-timeout=100")
        self.assertEqual((status, "# cancelled 1" in output), (1, True))

    def test_mocks_end_with_their_test(self) -> None:
        status, output = self.run_tests("""
            const { deepStrictEqual: same } = require('assert');
            const [realMax, realTimeout, realDate] = [Math.max, setTimeout, Date];
            test('mocks', async t => {
              const { mock } = t.mock.method(Math, 'max', () => 7, { times: 1 });
              same([Math.max(1), Math.max(1), mock.calls[0].arguments], [7, 1, [1]]);
              t.mock.timers.enable({ now: 1000 });
              const tick = t.mock.fn(Date.now);
              setInterval(tick, 40);
              const slept = require('timers/promises').setTimeout(100, 'woke');
              t.mock.timers.tick(100);
              same([tick.mock.calls.map(call => call.result), await slept, +new Date()], [[1040, 1080], 'woke', 1100]);
            });
            test('are gone', () => same([Math.max, setTimeout, Date], [realMax, realTimeout, realDate]));""")
        self.assertEqual((status, "# pass 2" in output), (0, True), output)

    def test_v8_options_are_listed_as_gulp_reads_them(self) -> None:
        self.assertIn("\nOptions:\n  --expose-gc ", self.output_of("--v8-options"))


if __name__ == "__main__":
    unittest.main()
