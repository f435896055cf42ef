"""What the tests of the profiler and the heap share. WEFT names the executable, and READERS npm's packages."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path
from typing import Any

WEFT = os.environ["WEFT"]
HERE = Path(__file__).resolve().parent
TIERS = ["--jit=off", "--jit=baseline", "--jit=on", "--stress=jit", "--stress=jit,deopt,gc"]
LANGUAGES = ["lua", "js"]
ROW = re.compile(r"^ *([\d.]+) +[\d.]+% +([\d.]+)(?: +(\d+))?  (\S+(?: \S+)*?) +((?:\(command )?\S+:\d+)? *"
                 r"(lua|js|wasm|c|builtin|runtime) ?(\w*)( \*)?$", re.MULTILINE)


@dataclass
class Row:
    self_ms: float
    total_ms: float
    calls: int
    place: str
    language: str
    tier: str
    is_mostly_overhead: bool


def rows_of(table: str) -> dict[str, Row]:
    return {name: Row(float(own), float(total), int(calls or 0), place, language, tier, bool(mark))
            for own, total, calls, name, place, language, tier, mark in ROW.findall(table)}


def program(name: str) -> str:
    return str(HERE / "programs" / name)


class ToolCase(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_tool(self, *words: str, status: int = 0, **environment: str) -> subprocess.CompletedProcess[str]:
        result = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace",
                                cwd=self.folder, env=os.environ | environment, timeout=120)
        self.assertEqual(result.returncode, status, result.stderr[-1000:])
        return result

    def weft(self, *words: str, status: int = 0, **environment: str) -> subprocess.CompletedProcess[str]:
        return self.run_tool(WEFT, "-E", *words, status=status, **environment)

    def text_of(self, name: str) -> str:
        return (self.folder / name).read_text(encoding="utf-8")

    def table(self, *words: str, option: str = "--profile", status: int = 0) -> dict[str, Row]:
        self.weft(f"{option}=table.txt", *words, status=status)
        return rows_of(self.text_of("table.txt"))

    def read(self, *words: str) -> Any:
        return json.loads(self.run_tool("node", str(HERE.parent / "readers" / "read.mjs"), *words).stdout)

    def peak_megabytes(self, *words: str) -> float:
        """Of a Lua program, which reads its own figure at its end."""
        report = "print(io.open('/proc/self/status'):read('a'):match('VmHWM:%s*(%d+)'))"
        return int(self.weft(*words, "-e", report).stdout) / 1024
