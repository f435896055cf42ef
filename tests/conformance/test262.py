"""Runs test262, ECMAScript's conformance suite, from a copy of github.com/tc39/test262.

A test passes when it does so in both sloppy and strict mode, or in the one that it asks for. The status is 1 if the
failures are not those of test262_failures.txt.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
PARTS = ["language", "built-ins", "annexB"]
SECONDS_FOR_A_TEST = 60


def read_list(name: str) -> list[str]:
    return [word for line in (HERE / name).read_text().splitlines() for word in line.partition("#")[0].split()]


LEFT_OUT = read_list("test262_left_out.txt")
FEATURES_LEFT_OUT = {word for word in LEFT_OUT if "/" not in word}
PATHS_LEFT_OUT = re.compile("|".join(word for word in LEFT_OUT if "/" in word))


@dataclass(frozen=True)
class Test:
    path: Path
    flags: list[str]
    features: list[str]
    includes: list[str]
    expected_error: str | None

    @staticmethod
    def read(path: Path) -> "Test":
        """The front matter is YAML, of which the suite uses only a little."""
        text = path.read_text(errors="replace")
        matter = text[text.index("/*---"):text.index("---*/")]

        def block(key: str) -> str:
            found = re.search(rf"^( *){key}:(.*(?:\n\1[ -].*)*)", matter, re.MULTILINE)
            return found[2] if found else ""

        flags, features, includes = (re.findall(r"\w[\w./-]*", block(key)) for key in ("flags", "features", "includes"))
        error = re.search(r"type: *(\w+)", block("negative"))
        return Test(path, flags, features, includes, error[1] if error else None)

    def is_in_scope(self) -> bool:
        return FEATURES_LEFT_OUT.isdisjoint(self.features) and "CanBlockIsFalse" not in self.flags

    def harness(self) -> list[str]:
        if "raw" in self.flags:
            return []
        return ["assert.js", "sta.js", *["doneprintHandle.js"] * ("async" in self.flags), *self.includes]


class Runner:
    def __init__(self, command: list[str], suite: Path) -> None:
        self.command, self.suite = command, suite

    def complaint_about(self, test: Test, file: Path) -> str:
        words = [*self.command, "--test-hooks", "--input-type=" + ("module" if "module" in test.flags else "script"),
                 *(f"--preload={self.suite / 'harness' / name}" for name in test.harness()), str(file)]
        try:
            run = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace",
                                 timeout=SECONDS_FOR_A_TEST)
        except subprocess.TimeoutExpired:
            return "it did not end"
        thrown = re.search(r"^Uncaught (.*)", run.stderr, re.MULTILINE)
        if test.expected_error:
            is_right = run.returncode == 1 and thrown and re.match(rf"{test.expected_error}\b", thrown[1])
            return "" if is_right else f"it threw no {test.expected_error}"
        if run.returncode != 0:
            return thrown[1] if thrown else f"status {run.returncode}"
        if "async" in test.flags and "Test262:AsyncTestComplete" not in run.stdout:
            return run.stdout.strip() or "it never called $DONE"
        return ""

    def complaint_in_strict_mode(self, test: Test) -> str:
        """The copy lies in a folder of links to the test's neighbours, which it may import."""
        text = test.path.read_bytes()
        with tempfile.TemporaryDirectory() as folder:
            if b"import" in text:
                for neighbour in test.path.parent.iterdir():
                    if neighbour != test.path and neighbour.name.encode() in text:
                        (Path(folder) / neighbour.name).symlink_to(neighbour)
            copy = Path(folder) / test.path.name
            copy.write_bytes(b'"use strict";' + text)
            return self.complaint_about(test, copy)

    def complaint(self, test: Test) -> str:
        if "onlyStrict" not in test.flags and (complaint := self.complaint_about(test, test.path)):
            return complaint
        return "" if {"noStrict", "module", "raw"} & set(test.flags) else self.complaint_in_strict_mode(test)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path, help="the folder that holds harness/ and test/")
    parser.add_argument("--only", default="", metavar="TEXT", help="the tests whose paths hold this")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="every Nth test")
    parser.add_argument("--weft", default=os.environ.get("WEFT", str(HERE.parent.parent / "build/weft")))
    parser.add_argument("--flags", default="", help="weft's options, as in --flags=--stress=jit")
    arguments = parser.parse_args()
    top = arguments.suite.resolve() / "test"
    names = sorted(str(path.relative_to(top)) for part in PARTS for path in (top / part).rglob("*.js"))
    names = [name for name in names if arguments.only in name and "_FIXTURE" not in name]
    tests = [Test.read(top / name) for name in names[::arguments.every] if not PATHS_LEFT_OUT.search(name)]
    tests = [test for test in tests if test.is_in_scope()]
    if not tests:
        parser.error(f"no such tests in {top}")

    runner = Runner([arguments.weft, *shlex.split(arguments.flags)], top.parent)
    known_failures = read_list("test262_failures.txt")
    passed = surprises = 0
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for test, complaint in zip(tests, pool.map(runner.complaint, tests)):
            name = str(test.path.relative_to(top))
            passed += not complaint
            if bool(complaint) != (name in known_failures):
                surprises += 1
                print(f"FAILS {name}: {complaint[:200]}" if complaint else f"NOW PASSES {name}", flush=True)
    print(f"test262: {passed} of {len(tests)} pass; {surprises} differ from test262_failures.txt")
    return 1 if surprises else 0


if __name__ == "__main__":
    sys.exit(main())
