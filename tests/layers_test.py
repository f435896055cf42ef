"""Checks that includes point one way, and that the common layers know no language."""

import re
import unittest
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

ROOT = Path(__file__).resolve().parent.parent
LAYERS = ["gc", "vm/support", "vm/object", "vm/bytecode", "vm/stack", "vm/ops", "vm/lua", "vm/js", "vm/interpreter",
          "vm/node", "vm/polyglot", "jit", "profiler", "debugger", "vm/embed", "cli"]
MAY_USE_LLVM = ("jit/lower/", "jit/orc/", "jit/x86_64/", "jit/js/lower_")
INCLUDE = re.compile(r'^\s*#\s*include\s*[<"]([^>"]+)[>"]', re.MULTILINE)


def is_in(path: str, *folders: str) -> bool:
    return any(path.startswith(folder + "/") for folder in folders)


def rank(path: str) -> int | None:
    return next((index for index, layer in enumerate(LAYERS) if is_in(path, layer)), None)


def may_know(path: str, language: str) -> bool:
    """A language's own instructions and their compilation live beside the common ones, as lua_* and js_*."""
    is_own_part = is_in(path, "vm/ops") and PurePosixPath(path).name.startswith(language + "_")
    is_own_part |= is_in(path, "jit/" + language, "jit/polyglot")
    is_host = language == "js" and is_in(path, "vm/node")
    return is_own_part or is_host or is_in(
        path, "vm/" + language, "vm/interpreter", "vm/polyglot", "profiler", "debugger", "vm/embed", "cli")


def violations(path: str, includes: list[str]) -> Iterator[str]:
    if path in ("vm/languages.h", "jit/front_ends.cpp"):
        return
    own_rank = rank(path)
    if own_rank is None:
        yield f"{path} is in no layer"
        return
    for header in includes:
        header_rank = rank(header)
        if is_in(header, "vm/lua", "vm/js") and not header.endswith("table.h"):
            if not may_know(path, header.split("/")[1]):
                yield f"{path} is no part of that language, but includes {header}"
        elif header_rank is not None and header_rank > own_rank:
            yield f"{path} includes {header}, which is above it"
        if is_in(header, "llvm", "llvm-c") and not path.startswith(MAY_USE_LLVM):
            yield f"{path} includes {header}, but LLVM belongs in jit/lower and jit/orc"
        if header == "vm/stack/frame_layout.h" and not is_in(path, "vm/stack", "vm/ops", "jit"):
            yield f"{path} includes {header}, but should use the walker"
        if is_in(path, "profiler", "debugger") and is_in(header, "jit"):
            yield f"{path} includes {header}, but should use the VM's interface to it"
        if header.startswith("../"):
            yield f"{path} includes {header}, which should be named from the root"


class LayersTest(unittest.TestCase):
    def setUp(self) -> None:
        self.sources = {file.relative_to(ROOT).as_posix(): file.read_text()
                        for top in ("gc", "vm", "jit", "profiler", "debugger", "cli")
                        for file in (ROOT / top).rglob("*") if file.suffix in (".h", ".cpp", ".inc", ".S")}
        self.assertTrue(self.sources)

    def test_the_sources_keep_the_rules(self) -> None:
        found = [found for path, text in self.sources.items() for found in violations(path, INCLUDE.findall(text))]
        self.assertFalse(found, "\n" + "\n".join(found))

    def test_no_language_or_tool_reads_a_frame_header(self) -> None:
        readers = [path for path, text in self.sources.items() if re.search(r"\b(FrameHeader|Link)::", text)]
        self.assertIn("vm/stack/walker.cpp", readers)
        self.assertEqual([path for path in readers if not is_in(path, "vm/stack", "vm/ops", "jit")], [])

    def test_each_rule_catches_its_breach(self) -> None:
        for path, header in [("gc/heap.cpp", "vm/object/value.h"), ("vm/lua/state.cpp", "jit/jit.h"),
                             ("vm/ops/calls.h", "vm/lua/state.h"), ("jit/jit.cpp", "vm/lua/state.h"),
                             ("vm/stack/lua_frames.h", "vm/lua/state.h"), ("jit/graph/node.h", "llvm/IR/Value.h"),
                             ("vm/lua/errors.cpp", "vm/stack/frame_layout.h"), ("gc/heap.cpp", "../cli/main.h"),
                             ("vm/node/host.h", "vm/lua/state.h"), ("vm/lua/state.h", "vm/node/host.h"),
                             ("vm/node/host.h", "vm/polyglot/relay.h"), ("vm/js/runtime/realm.h", "vm/node/host.h")]:
            with self.subTest(path=path, header=header):
                self.assertTrue(list(violations(path, [header])))


if __name__ == "__main__":
    unittest.main()
