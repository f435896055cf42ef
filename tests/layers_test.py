"""Checks the structure in docs/internals/architecture.md: the order of the layers, and what each may know."""

import graphlib
import re
import unittest
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LAYERS = ["gc", "vm/support", "vm/object", "vm/bytecode", "vm/stack", "vm/ops", "vm/lua", "vm/js", "vm/wasm",
          "vm/interpreter", "vm/node", "vm/polyglot", "jit", "profiler", "debugger", "vm/embed", "cli"]

# The folders that belong to each language, and those that bring languages together. All others are common.
LANGUAGES = {"lua": ["vm/lua", "jit/lua"], "js": ["vm/js", "vm/node", "jit/js"], "wasm": ["vm/wasm", "jit/wasm"]}
FOR_ALL_LANGUAGES = ["vm/interpreter", "vm/polyglot", "jit/polyglot", "vm/embed", "cli"]
LANGUAGE_WORDS = {"lua", "js", "javascript", "wasm"}
# The lists of languages. Common code may include them.
TABLE_LIST = "vm/languages.h"
LISTS = [TABLE_LIST, "vm/interpreter/instructions.h", "jit/front_ends.cpp"]

MAY_USE_LLVM = ("jit/lower/", "jit/orc/", "jit/quick/select", "jit/x86_64/", "jit/js/lower_", "jit/wasm/lower_",
                "jit/wasm/dwarf")
MAY_KNOW_FRAMES = ["vm/stack", "jit"]

INCLUDE = re.compile(r'^\s*#\s*include\s*[<"]([^>"]+)[>"]', re.MULTILINE)
COMMENT_OR_LITERAL = re.compile(r"""//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|(?<!\w)'(?:\\.|[^'\\\n])+'""")
WORD = re.compile(r"JavaScript|[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
FRAME_LAYOUT = re.compile(r"\bFrameHeader\b|\bLink::|(?:\btop|\binnermost|\bfailure)\.(?:base|kind|position|site)\b")
PROCESSOR = re.compile(r"\w*intrin\.h|\bcpuid\.h|\b_mm\d*_\w+|\b__m(?:64|128|256|512)|\b__builtin_ia32_|\b__rdtsc"
                       r"|\bREG_R\w+|%[re](?:[a-d]x|[sb]p|[sd]i|ip|\d+)\b|\bInlineAsm\b"
                       # After a declarator, `asm("name")` only names a symbol.
                       r"|(?:^|[;{})])\s*(?:asm|__asm|__asm__)\b\s*(?:\(\s*\"\w*[^\w\"]|volatile|__volatile__|goto)"
                       r"|(?:^|[;{}])\s*(?:asm|__asm|__asm__)\b", re.MULTILINE)


def is_in(path: str, *folders: str) -> bool:
    return any(path.startswith(folder + "/") for folder in folders)


def rank(path: str) -> int | None:
    return next((index for index, layer in enumerate(LAYERS) if is_in(path, layer)), None)


def language_of(path: str) -> str | None:
    return next((language for language, folders in LANGUAGES.items() if is_in(path, *folders)), None)


def knows_all_languages(path: str) -> bool:
    return path in LISTS or is_in(path, *FOR_ALL_LANGUAGES)


def without_comments(text: str) -> str:
    return COMMENT_OR_LITERAL.sub(lambda match: " " if match[0].startswith("/") else match[0], text)


def wrong_includes(path: str, code: str) -> Iterator[str]:
    own_rank = rank(path)
    if path == TABLE_LIST:
        yield from (f"includes {header}, which is no table" for header in INCLUDE.findall(code)
                    if not header.endswith("/table.h"))
        return
    if own_rank is None:
        yield "is in no layer"
        return
    for header in INCLUDE.findall(code):
        if (rank(header) or 0) > own_rank:
            yield f"includes {header}, which is above it"
        is_foreign = knows_all_languages(header) or language_of(header) not in (None, language_of(path))
        if is_foreign and header not in LISTS and not knows_all_languages(path):
            yield f"includes {header}, but is no part of that language"
        if is_in(header, "llvm", "llvm-c") and not path.startswith(MAY_USE_LLVM):
            yield f"includes {header}, but LLVM belongs in jit/lower and jit/orc"
        if is_in(path, "profiler", "debugger") and is_in(header, "jit"):
            yield f"includes {header}, but should use the VM's interface to it"
        if header.startswith("../"):
            yield f"includes {header}, which should be named from the root"


def names_of_languages(path: str, code: str) -> Iterator[str]:
    """In identifiers and in strings alike. A comment may give a language as an example."""
    if language_of(path) is None and not knows_all_languages(path):
        for name in sorted(set(re.findall(r"\w+", code))):
            if LANGUAGE_WORDS & {word.lower() for word in WORD.findall(name)}:
                yield f"names a language in {name}, but should ask it"


def uses_of_frame_layout(path: str, code: str) -> Iterator[str]:
    if not is_in(path, *MAY_KNOW_FRAMES):
        headers = [header for header in INCLUDE.findall(code) if header == "vm/stack/frame_layout.h"]
        for found in headers + FRAME_LAYOUT.findall(code):
            yield f"reads a frame's layout by {found}, but should use the walker or an accessor of vm/stack"


def uses_of_processor(path: str, code: str) -> Iterator[str]:
    if "/x86_64/" not in path:
        for found in ["assembly"] if path.endswith(".S") else PROCESSOR.findall(code):
            yield f"knows the processor by {found.strip()}, which belongs in a folder named x86_64"


def find_cycle(sources: dict[str, str]) -> list[str]:
    try:
        graphlib.TopologicalSorter({path: INCLUDE.findall(code) for path, code in sources.items()}).prepare()
    except graphlib.CycleError as error:
        return list(reversed(error.args[1]))
    return []


def breaches(texts: dict[str, str]) -> list[str]:
    sources = {path: without_comments(text) for path, text in texts.items()}
    rules = [wrong_includes, names_of_languages, uses_of_frame_layout, uses_of_processor]
    found = [f"{path} {breach}" for path, code in sources.items() for rule in rules for breach in rule(path, code)]
    cycle = find_cycle(sources)
    return found + (["a cycle of includes: " + " -> ".join(cycle)] if cycle else [])


def including(header: str) -> str:
    return f'#include "{header}"\n'


class SourcesTest(unittest.TestCase):
    def test_the_sources_keep_the_rules(self) -> None:
        texts = {file.relative_to(ROOT).as_posix(): file.read_text()
                 for top in ("gc", "vm", "jit", "profiler", "debugger", "cli")
                 for file in (ROOT / top).rglob("*") if file.suffix in (".h", ".cpp", ".inc", ".S")}
        self.assertIn("vm/stack/walker.cpp", texts)
        found = breaches(texts)
        self.assertFalse(len(found), "\n" + "\n".join(found))

    def test_the_tools_link_only_the_core(self) -> None:
        for tool in ("profiler", "debugger"):
            libraries = set(re.findall(r"\bweft_(\w+)", (ROOT / tool / "CMakeLists.txt").read_text()))
            self.assertEqual(libraries - {"library", tool}, {"stack"})


class RulesTest(unittest.TestCase):
    def assert_caught(self, complaint: str, *cases: tuple[str, str]) -> None:
        for path, text in cases:
            with self.subTest(path=path, text=text):
                self.assertIn(complaint, "\n".join(breaches({path: text})))

    def test_includes_point_one_way(self) -> None:
        self.assert_caught("above it", ("gc/heap.cpp", including("vm/object/value.h")),
                           ("vm/support/files.h", including("vm/object/value.h")),
                           ("vm/lua/state.cpp", including("jit/jit.h")),
                           ("vm/js/runtime/realm.h", including("vm/node/host.h")),
                           ("vm/node/host.h", including("vm/polyglot/relay.h")))
        self.assert_caught("in no layer", ("vm/misc/helpers.h", ""))
        self.assert_caught("no table", (TABLE_LIST, including("vm/lua/state.h")))
        self.assert_caught("from the root", ("gc/heap.cpp", including("../cli/main.h")))
        self.assert_caught("LLVM belongs", ("jit/graph/node.h", "#include <llvm/IR/Value.h>"))
        self.assert_caught("interface to it", ("profiler/sampler.cpp", including("jit/compilers.h")))

    def test_only_a_language_includes_its_headers(self) -> None:
        self.assert_caught("no part of that language", ("vm/node/host.h", including("vm/lua/state.h")),
                           ("jit/js/builder.cpp", including("jit/lua/front_end.h")),
                           ("jit/explain/spelling.cpp", including("vm/js/instructions/table.h")),
                           ("debugger/service.cpp", including("vm/node/host.h")),
                           ("profiler/profiler.cpp", including("vm/polyglot/relay.h")))

    def test_common_code_names_no_language(self) -> None:
        self.assert_caught("names a language", ("gc/heap.cpp", "bool is_lua;"),
                           ("vm/ops/control.h", "case Opcode::JsCall:"), ("vm/stack/thread.h", "kJavaScript"),
                           ("vm/bytecode/dump.cpp", "WEFT_LUA_INSTRUCTIONS(X)"), ("jit/jit.cpp", "js::poll(thread);"),
                           ("profiler/functions.cpp", 'language.name() == "js"'),
                           ("debugger/service.cpp", """quote == '"' && url == "//" && name != "lua";"""))

    def test_includes_have_no_cycle(self) -> None:
        chain = {"gc/a.h": including("gc/b.h"), "gc/b.h": including("gc/c.h")}
        self.assertEqual(breaches(chain), [])
        self.assertEqual(breaches(chain | {"gc/c.h": including("gc/a.h")}),
                         ["a cycle of includes: gc/a.h -> gc/b.h -> gc/c.h -> gc/a.h"])

    def test_frames_are_read_only_by_their_owners(self) -> None:
        self.assert_caught("frame's layout", ("vm/lua/errors.cpp", including("vm/stack/frame_layout.h")),
                           ("vm/ops/control.h", "FrameHeader::of(base).function"),
                           ("vm/interpreter/handlers.cpp", "Link::site(kind, 0)"),
                           ("profiler/sampler.cpp", "thread.top.base"))

    def test_the_processor_is_known_only_in_its_folders(self) -> None:
        cases = ["#include <emmintrin.h>", "__m128i bytes;", "_mm_pause();", "context.gregs[REG_RIP]",
                 'asm volatile("pause");', 'if (spins) __asm__("rep nop");', "llvm::InlineAsm::get(type)"]
        self.assert_caught("knows the processor", ("vm/stack/stubs.S", ""), *(("gc/heap.cpp", case) for case in cases))
        for case in cases:
            self.assertEqual(breaches({"gc/x86_64/scan.h": case}), [])

    def test_what_only_looks_like_a_breach_passes(self) -> None:
        text = '''
            // As in Lua, FrameHeader and _mm_pause.
            Json evaluate(int value = 1'000); /* JavaScript's */
            extern const char kEnd[] asm("_end");
            '''
        self.assertEqual(breaches({"debugger/service.cpp": text}), [])


if __name__ == "__main__":
    unittest.main()
