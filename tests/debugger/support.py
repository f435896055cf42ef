"""What the debugger's tests share: a folder of scripts, and weft as the adapter."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from client import Client, Script

WEFT = os.path.abspath(os.environ["WEFT"])
FLAGS = os.environ.get("WEFT_FLAGS", "").split()
OPTIMIZES_AT_ONCE = "--stress=jit" in FLAGS


class DebuggerTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()

    def script(self, name: str, text: str) -> Script:
        return Script(self.folder / name, text)

    def start(self, *arguments: str) -> subprocess.Popen[bytes]:
        process = subprocess.Popen([WEFT, *FLAGS, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                   stderr=subprocess.PIPE, cwd=self.folder)
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def adapter(self, *flags: str) -> Client:
        self.process = self.start(*flags, "--dap")
        assert self.process.stdout and self.process.stdin
        return Client(self.process.stdout, self.process.stdin)

    def prepare(self, script: Script, **options: Any) -> Client:
        client = self.adapter()
        client.ask("initialize")
        client.ask("launch", program=script.path, **options)
        return client

    def launch(self, script: Script, *names: str, **rules: str) -> Client:
        """Runs to the first stop."""
        client = self.prepare(script)
        client.set_breakpoints(script, *names, **rules)
        client.ask("configurationDone")
        client.stopped()
        return client

    def assert_at(self, client: Client, script: Script, name: str) -> None:
        frame = client.frames()[0]
        self.assertEqual((frame["source"]["path"], frame["line"]), (script.path, script.lines[name]), name)

    def assert_steps(self, client: Client, script: Script, command: str, names: str) -> None:
        for name in names.split():
            client.go(command)
            self.assert_at(client, script, name)
