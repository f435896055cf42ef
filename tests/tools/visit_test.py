"""Profiles and heap snapshots of a process that is running, and --no-attach."""

import json
import signal
import subprocess
import unittest

from tool_case import TIERS, WEFT, ToolCase, rows_of

PATIENCE = 60
# It works until a file appears.
WORKER = """
    local sessions = {}
    local Session = {}
    Session.__index = Session
    for i = 1, 10 do sessions[i] = setmetatable({}, Session) end
    local function crunch() local sum = 0 for i = 1, 1e4 do sum = sum + i % 7 end return sum end
    print "ready"
    repeat crunch() until io.open "stop"
    print(#sessions)"""


class AttachTest(ToolCase):
    def start(self, *words: str, folder: str = ".") -> subprocess.Popen[str]:
        (self.folder / folder).mkdir(exist_ok=True)
        process = subprocess.Popen([WEFT, *words], cwd=self.folder / folder, text=True, stdin=subprocess.PIPE,
                                   stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def program(self, *words: str) -> subprocess.Popen[str]:
        (self.folder / "theirs/stop").unlink(missing_ok=True)
        process = self.start(*words, folder="theirs")
        assert process.stdout
        self.assertEqual(process.stdout.readline(), "ready\n")
        return process

    def visitor(self, program: subprocess.Popen[str], *words: str) -> subprocess.Popen[str]:
        process = self.start(f"--attach={program.pid}", *words)
        assert process.stderr
        self.assertIn("Ctrl-C ends the profile", process.stderr.readline())
        return process

    def take(self, program: subprocess.Popen[str], *words: str, status: int = 0) -> str:
        return self.run_tool(WEFT, f"--attach={program.pid}", *words, status=status).stderr

    def assert_ends_undisturbed(self, worker: subprocess.Popen[str]) -> None:
        (self.folder / "theirs/stop").touch()
        self.assertEqual((*worker.communicate(timeout=PATIENCE), worker.returncode), ("10\n", "", 0))

    def test_each_is_taken_and_the_program_goes_on(self) -> None:
        for tier in TIERS:
            with self.subTest(tier=tier):
                worker = self.program(tier, "-e", WORKER)
                self.assertIn("crunch", rows_of(self.take(worker, "--sample", "--max-time=0.3")))
                self.take(worker, "--profile=a.txt", "--profile=a.json", "--max-time=0.2")
                self.assertGreater(rows_of(self.text_of("a.txt"))["crunch"].calls, 0)
                self.assertIn("crunch", [event["name"] for event in json.loads(self.text_of("a.json"))["traceEvents"]])
                self.assertEqual(self.take(worker, "--heap-snapshot=a.heapsnapshot"), "")
                self.assertEqual(self.read("a.heapsnapshot", "Session")["classes"]["Session"]["count"], 10)
                self.assertEqual(list((self.folder / "theirs").iterdir()), [])
                self.assert_ends_undisturbed(worker)

    def test_allocations_are_sampled_and_a_leak_is_seen_alive(self) -> None:
        leaking = """local sessions, log = 10, {}
            print "ready"
            repeat log[math.random(1000)] = ("x"):rep(4000) until io.open "stop"
            print(sessions)"""
        for tier in TIERS[:4]:
            with self.subTest(tier=tier):
                worker = self.program(tier, "-e", leaking)
                table = self.take(worker, "--sample-allocations", "--max-time=0.5")
                self.assertIn("sampling the allocations of process", table)
                self.assertRegex(table, r"Most still alive.*\n.*\n.*:3 +\(top level\) > string.rep")
                self.assert_ends_undisturbed(worker)

    def test_an_idle_program_answers(self) -> None:
        for words in (["-e", "Kept = {} print 'ready' io.read()"],
                      ["--eval", "globalThis.Kept = {}; process.stdin.resume(); console.log('ready')"]):
            program = self.program(*words)
            self.take(program, "--sample=a.folded", "--max-time=0.05", "--heap-snapshot=a.heapsnapshot")
            self.assertIn("Kept", json.loads(self.text_of("a.heapsnapshot"))["strings"])
            self.assertEqual((*program.communicate(timeout=PATIENCE), program.returncode), ("", "", 0))

    def test_a_profile_ends_with_ctrl_c_or_with_the_program(self) -> None:
        worker = self.program("-e", WORKER)
        visitor = self.visitor(worker, "--profile")
        self.assertIn("is being recorded already", self.take(worker, "--sample=b.txt", status=1))
        self.assertFalse((self.folder / "b.txt").exists())
        visitor.send_signal(signal.SIGINT)
        self.assertIn("Hottest paths", visitor.communicate(timeout=PATIENCE)[1])
        self.assertEqual(visitor.returncode, 0)
        visitor = self.visitor(worker, "--profile")
        self.assert_ends_undisturbed(worker)
        self.assertEqual(rows_of(visitor.communicate(timeout=PATIENCE)[1])["print"].calls, 1)
        self.assertEqual(visitor.returncode, 0)

    def test_the_visitors_troubles_are_its_own(self) -> None:
        worker = self.program("-e", WORKER)
        self.assertIn("no profile format", self.take(worker, "--sample=a.xyz", status=2))
        self.assertIn("cannot write /dev/full", self.take(worker, "--heap-snapshot=/dev/full", status=1))
        self.assertIn("cannot write missing/a", self.take(worker, "--heap-snapshot=missing/a", status=1))
        self.visitor(worker, "--profile").kill()
        self.assert_ends_undisturbed(worker)

    def test_a_program_that_is_killed_is_reported(self) -> None:
        worker = self.program("-e", WORKER)
        visitor = self.visitor(worker, "--sample")
        worker.kill()
        self.assertIn("has gone", visitor.communicate(timeout=PATIENCE)[1])
        self.assertEqual(visitor.returncode, 1)

    def test_no_attach_shuts_all_out(self) -> None:
        worker = self.program("--no-attach", "-e", WORKER)
        for option in "--log=error", "--sample", "--heap-snapshot=a.heapsnapshot":
            self.assertEqual(self.take(worker, option, status=1),
                             f"weft: process {worker.pid} was started with --no-attach\n")
        self.assert_ends_undisturbed(worker)


if __name__ == "__main__":
    unittest.main()
