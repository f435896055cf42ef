"""Runs clang-tidy on every C++ source. One that passed is skipped until it, a header of ours or the checks change."""

import functools
import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
PASSED = BUILD / "tidy"
INCLUDE = re.compile(rb'^#include "([^"]+)"', re.MULTILINE)


@functools.cache
def fingerprint(path: Path) -> bytes:
    text = path.read_bytes()
    candidates = [folder / name.decode() for name in INCLUDE.findall(text) for folder in (ROOT, path.parent)]
    return hashlib.sha256(text + b"".join(fingerprint(header) for header in candidates if header.exists())).digest()


def check(entry: dict[str, str]) -> bool:
    inputs = fingerprint(Path(entry["file"])) + fingerprint(ROOT / ".clang-tidy") + entry["command"].encode()
    stamp = PASSED / hashlib.sha256(inputs).hexdigest()
    if stamp.exists():
        return True
    result = subprocess.run(["clang-tidy-19", "--quiet", "-p", BUILD, entry["file"]], capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    PASSED.mkdir(exist_ok=True)
    entries = [entry for entry in json.loads((BUILD / "compile_commands.json").read_text())
               if entry["file"].endswith(".cpp") and not Path(entry["file"]).is_relative_to(BUILD)]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = sum(pool.map(check, entries))
    print(f"clang-tidy: {passed} of {len(entries)} files are clean")
    return 0 if passed == len(entries) else 1


if __name__ == "__main__":
    sys.exit(main())
