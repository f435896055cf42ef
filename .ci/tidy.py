"""Runs clang-tidy on every C++ source. One that passed is skipped until it, a header of ours or the checks change.

Most of the time goes into the headers, so neighbours are checked together, as one file that includes them all.
A batch that fails, for a finding or for an unforeseen clash of names, is halved until its files pass or stand alone.
"""

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
CHECKS = ROOT / ".clang-tidy"
PASSED = BUILD / "tidy"
INCLUDE = re.compile(rb'^#include "([^"]+)"', re.MULTILINE)
DEFINITION = re.compile(r"^\w[^=(\n]* (\w+)(?:\(|\[\] =| =)", re.MULTILINE)
BATCH_SIZE = 16


@functools.cache
def fingerprint(path: Path) -> bytes:
    text = path.read_bytes()
    candidates = [folder / name.decode() for name in INCLUDE.findall(text) for folder in (ROOT, path.parent)]
    return hashlib.sha256(text + b"".join(fingerprint(header) for header in candidates if header.exists())).digest()


@dataclass(frozen=True, order=True)
class Source:
    path: Path
    flags: tuple[str, ...]

    def stamp(self) -> Path:
        inputs = fingerprint(self.path) + fingerprint(CHECKS) + repr(self).encode()
        return PASSED / hashlib.sha256(inputs).hexdigest()


def read_sources() -> list[Source]:
    sources = []
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        path, words = Path(entry["file"]), shlex.split(entry["command"])
        if path.suffix == ".cpp" and not path.is_relative_to(BUILD):
            sources.append(Source(path, tuple(words[1:words.index("-o")])))
    return sorted(sources)


def make_batches(sources: list[Source]) -> list[list[Source]]:
    """Groups files of one folder and the same flags, if they define no name twice."""
    batches: list[tuple[list[Source], set[str]]] = []
    for source in sources:
        names = set(DEFINITION.findall(source.path.read_text()))
        for batch, taken in batches:
            is_neighbour = batch[0].path.parent == source.path.parent and batch[0].flags == source.flags
            if is_neighbour and len(batch) < BATCH_SIZE and names.isdisjoint(taken):
                batch.append(source)
                taken |= names
                break
        else:
            batches.append(([source], names))
    return [batch for batch, _ in batches]


def run_tidy(batch: list[Source]) -> subprocess.CompletedProcess[str]:
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as unit:
        unit.writelines(f'#include "{source.path}"\n' for source in batch)
        unit.flush()
        command = ["clang-tidy-19", "--quiet", f"--config-file={CHECKS}", unit.name, "--", *batch[0].flags]
        return subprocess.run(command, cwd=BUILD, capture_output=True, text=True)


def count_faulty(batch: list[Source]) -> int:
    result = run_tidy(batch)
    if result.returncode == 0:
        for source in batch:
            source.stamp().touch()
        return 0
    if len(batch) == 1:
        print(result.stdout + result.stderr, flush=True)
        return 1
    middle = len(batch) // 2
    return count_faulty(batch[:middle]) + count_faulty(batch[middle:])


def main() -> int:
    PASSED.mkdir(exist_ok=True)
    sources = read_sources()
    batches = make_batches([source for source in sources if not source.stamp().exists()])
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        faulty = sum(pool.map(count_faulty, batches))
    print(f"clang-tidy: {len(sources) - faulty} of {len(sources)} files are clean")
    return 1 if faulty else 0


if __name__ == "__main__":
    sys.exit(main())
