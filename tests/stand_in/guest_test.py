"""The stand-in as a guest in its host: what it exports and starts, and WEFT_OPTIONS.

STAND_IN and DEBIAN_LUA name the two libraries, HOSTS the folder of the built hosts, and WEFT the executable.
"""

import json
import os
import re
import shutil
import socket
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from client import Client

STAND_IN = Path(os.environ["STAND_IN"])
HOST = Path(os.environ["HOSTS"], "requests")
WORK = """local function leaf(n)
  local rest = n % 7
  return rest
end
local sum = 0
for i = 1, ... do sum = sum + leaf(i) end
return sum
"""
PATIENCE = 120


def work(count: str) -> str:
    return f"return loadfile 'work.lua' ({count})\n"


def exports(library: str | Path) -> set[str]:
    listing = subprocess.run(["nm", "--dynamic", "--defined-only", library], capture_output=True, text=True, check=True)
    return {line.split()[2] for line in listing.stdout.splitlines()}


class GuestTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "work.lua").write_text(WORK)

    def start(self, options: str) -> "subprocess.Popen[str]":
        host = subprocess.Popen([HOST], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                                text=True, cwd=self.folder,
                                env={"LD_LIBRARY_PATH": str(STAND_IN.parent), "WEFT_OPTIONS": options})
        self.enterContext(host)
        self.addCleanup(host.kill)
        return host

    def send(self, host: "subprocess.Popen[str]", line: str) -> None:
        assert host.stdin
        host.stdin.write(line)
        host.stdin.flush()

    def ask(self, host: "subprocess.Popen[str]", line: str) -> str:
        self.send(host, line)
        assert host.stdout
        return host.stdout.readline()

    def messages(self, options: str, lines: str = work("10")) -> str:
        host = self.start(options)
        output, errors = host.communicate(lines, timeout=PATIENCE)
        self.assertEqual((host.returncode, output.count("answer: 0 ")), (0, lines.count("\n")))
        return errors

    def visit(self, host: "subprocess.Popen[str]", *options: str) -> "subprocess.Popen[str]":
        client = subprocess.Popen([os.environ["WEFT"], f"--attach={host.pid}", *options], stdin=subprocess.PIPE,
                                  stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, cwd=self.folder)
        self.enterContext(client)
        self.addCleanup(client.kill)
        return client

    def test_it_exports_what_debians_does(self) -> None:
        self.assertEqual(exports(STAND_IN), exports(os.environ["DEBIAN_LUA"]))

    def test_a_short_script_starts_no_thread_and_handles_no_signal(self) -> None:
        host = self.start("")
        self.assertEqual(self.ask(host, work("10")), "answer: 0 27\n")
        status = Path(f"/proc/{host.pid}/status").read_text()
        self.assertRegex(status, r"Threads:\s1\n")
        self.assertRegex(status, r"SigCgt:\s0+\n")

    def test_it_runs_under_a_limit_on_addresses(self) -> None:
        lines = work("3e6") + "local t = {} for i = 1, 1e9 do t[i] = ('x'):rep(1e4) .. i end\n" + work("10")
        for kilobytes in 200_000, 500_000, 1_000_000:
            result = subprocess.run(["sh", "-c", f"ulimit -v {kilobytes} && exec {HOST}"], input=lines, text=True,
                                    capture_output=True, cwd=self.folder, env={"LD_LIBRARY_PATH": str(STAND_IN.parent)})
            self.assertEqual(result.stdout, "answer: 0 8999997\nanswer: 4 not enough memory\nanswer: 0 27\n")

    def test_statistics_cover_all_states_and_obey_the_tier(self) -> None:
        for setting, compiles in ("on", True), ("off", False):
            self.assertEqual(self.messages(f'--jit={setting} "--stats=all figures.json"', work("3e6") * 2), "")
            figures = json.loads((self.folder / "all figures.json").read_text())
            self.assertEqual(figures["jit"]["baseline_functions"] >= 2, compiles)
            self.assertGreater(figures["gc"]["peak_bytes"], 0)

    def test_profiles_cover_all_states(self) -> None:
        self.assertRegex(self.messages("--profile", work("100") * 3), r" 300  leaf +work.lua:1 ")
        self.assertEqual(self.messages("--jit=off --sample=out.folded", work("3e6") * 2), "")
        self.assertIn("leaf", (self.folder / "out.folded").read_text())

    def test_the_sampler_sees_short_calls_and_lets_the_host_sleep(self) -> None:
        self.assertEqual(self.messages("--jit=off --sample=out.folded", ("#" + work("5000")) * 150), "")
        self.assertIn("work.lua", (self.folder / "out.folded").read_text())

    def test_a_wrong_option_is_reported_and_the_host_goes_on(self) -> None:
        for options, complaint in (("--jti=off", "'--jti=off' is no option"), ("--jit=fast", "on, baseline or off"),
                                   ("--sample=out.xyz", "no profile format"), ('"--stats', "quote is not closed"),
                                   ("--debug-wait", "needs --debug-listen"),
                                   ("--stats=no/such", "cannot open no/such")):
            self.assertRegex(self.messages(options), rf"\Aweft: WEFT_OPTIONS: .*{complaint}.*\n\Z")

    def test_a_host_with_privileges_ignores_the_options(self) -> None:
        other_groups = [1] if os.geteuid() == 0 else [group for group in os.getgroups() if group != os.getgid()]
        if not other_groups or os.statvfs(self.folder).f_flag & os.ST_NOSUID:
            self.skipTest("no program can be given privileges here")
        host = self.folder / "privileged"
        subprocess.run(["clang-19", Path(__file__).with_name("requests.c"), STAND_IN, f"-Wl,-rpath,{STAND_IN.parent}",
                        "-o", host], check=True)
        shutil.chown(host, group=other_groups[0])
        for mode, obeys in (0o755, True), (0o2755, False):
            host.chmod(mode)
            errors = subprocess.run([host], input="return 1\n", capture_output=True, text=True, check=True,
                                    env={"WEFT_OPTIONS": "--stats"}).stderr
            self.assertEqual("gc.peak_bytes" in errors, obeys)

    def test_nobody_attaches_without_the_word(self) -> None:
        for options in "", "--debug-listen=0":
            host = self.start(options)
            self.ask(host, work("1"))
            client = self.visit(host)
            self.assertIn("no --attach in WEFT_OPTIONS", client.communicate("", timeout=PATIENCE)[0])
            self.assertEqual(self.ask(host, work("10")), "answer: 0 27\n")

    def test_a_breakpoint_that_is_set_while_the_host_is_idle_stops_a_later_state(self) -> None:
        host = self.start("--attach")
        self.ask(host, work("1"))
        client = self.visit(host)
        self.send(client, "break work.lua:3 if n == 9\ncontinue\nprint rest * 111\ndetach\n")
        deadline = time.monotonic() + PATIENCE
        as_lighttpd_loads = "return load(io.open 'work.lua':read 'a', 'work.lua')(10)\n"
        while client.poll() is None and time.monotonic() < deadline:
            self.assertEqual(self.ask(host, as_lighttpd_loads), "answer: 0 27\n")
            time.sleep(0.2)
        self.assertRegex(client.communicate(timeout=PATIENCE)[0], r"(?s)leaf at work.lua:3.*222")

    def test_a_visitor_takes_a_profile(self) -> None:
        host = self.start("--attach")
        self.ask(host, work("1"))
        client = self.visit(host, "--profile", "--max-time=1")
        deadline = time.monotonic() + PATIENCE
        while client.poll() is None and time.monotonic() < deadline:
            self.ask(host, work("1000"))
        self.assertRegex(client.communicate(timeout=PATIENCE)[0], r" leaf +work.lua:1 ")

    def test_the_port_waits_for_a_client(self) -> None:
        host = self.start("--debug-listen=0 --debug-wait")
        self.send(host, work("10"))
        assert host.stderr and host.stdout
        port = re.fullmatch(r"weft: waiting for a debugger on 127.0.0.1:(\d+)\n", host.stderr.readline())
        assert port
        connection = self.enterContext(socket.create_connection(("127.0.0.1", int(port[1]))))
        client = Client(connection.makefile("rb"), connection.makefile("wb"))
        client.ask("initialize", adapterID="weft")
        client.ask("attach")
        client.ask("setBreakpoints", source={"path": str(self.folder / "work.lua")}, breakpoints=[{"line": 7}])
        client.ask("configurationDone")
        client.stopped()
        self.assertEqual(client.evaluate("sum"), "27")
        client.ask("continue", threadId=client.thread)
        self.assertEqual(host.communicate(timeout=PATIENCE)[0], "answer: 0 27\n")
        self.assertEqual(client.ended(), 0)


if __name__ == "__main__":
    unittest.main()
