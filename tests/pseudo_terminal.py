"""A program at a terminal, and someone who types at it."""

import fcntl
import os
import pty
import select
import subprocess
import termios
import unittest
from pathlib import Path

PATIENCE = 120


class Terminal:
    """It lasts until the end of the test."""

    def __init__(self, test: unittest.TestCase, command: list[str], folder: Path | str, **variables: str) -> None:
        self.test = test
        self.descriptor, other_end = pty.openpty()
        test.addCleanup(os.close, self.descriptor)
        termios.tcsetwinsize(other_end, (24, 200))
        environment = {**os.environ, "TERM": "xterm", "HOME": str(folder), "NO_COLOR": "1", **variables}
        self.process = subprocess.Popen(command, stdin=other_end, stdout=other_end, stderr=other_end, cwd=folder,
                                        env=environment, start_new_session=True,
                                        preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0))
        test.enterContext(self.process)
        test.addCleanup(self.process.kill)
        os.close(other_end)

    def read_until(self, *endings: str) -> str:
        """With no ending, until the program has ended."""
        data = b""
        while not data.endswith(tuple(ending.encode() for ending in endings)):
            self.test.assertTrue(select.select([self.descriptor], [], [], PATIENCE)[0], data)
            try:
                data += os.read(self.descriptor, 1)
            except OSError:
                self.test.assertFalse(endings, f"it ended after {data!r}")
                break
        return data.decode().replace("\r", "")

    def type(self, keys: str, *endings: str) -> str:
        os.write(self.descriptor, keys.encode())
        return self.read_until(*endings)
