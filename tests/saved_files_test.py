"""Scripts and modules as people save them run like clean ones, with the same line numbers."""

import json
import unittest
from collections.abc import Iterator

from command_line_test import CommandTest

LUA = "-- the first line\nlocal text = [[\na\nb]]\nlocal function fail()\n  error('' .. #text)\nend\nfail()\n"
JAVASCRIPT = "// the first line\nconst text = `\na\n`;\nfunction fail() {\n  throw Error(text.length);\n}\nfail();\n"
SOURCES = {".lua": LUA, ".js": JAVASCRIPT, ".mjs": JAVASCRIPT, ".cjs": JAVASCRIPT}
MARK = "\ufeff"


def variants(extension: str) -> Iterator[tuple[str, str]]:
    clean = SOURCES[extension]
    with_interpreter = "#!/usr/bin/env weft" + clean[clean.index("\n"):]
    yield "clean" + extension, clean
    yield "mark" + extension, MARK + clean
    yield "crlf" + extension, clean.replace("\n", "\r\n")
    yield "interpreter" + extension, with_interpreter
    yield "unended" + extension, clean.rstrip()
    yield "LOUD" + extension.upper(), clean
    yield "mon café 100%" + extension, clean
    yield "tout à la fois" + extension.upper(), MARK + with_interpreter.rstrip().replace("\n", "\r\n")


class SavedFilesTest(CommandTest):
    def assert_same_report(self, extension: str, *words: str) -> None:
        """Runs each variant, whose name takes the place of NAME in the words."""
        reports = {}
        for name, text in variants(extension):
            self.write(name, text)
            result = self.run_weft(*(word.replace("NAME", name) for word in words))
            reports[name] = (result.returncode, result.stderr.replace(name, "NAME"))
        clean = reports["clean" + extension]
        self.assertRegex(clean[1], r"NAME:6\b")
        for name, report in reports.items():
            self.assertEqual(report, clean, name)

    def test_scripts(self) -> None:
        for extension in SOURCES:
            self.assert_same_report(extension, "NAME")

    def test_modules(self) -> None:
        self.assert_same_report(".lua", "-e", "package.path = 'NAME' require 'it'")
        self.assert_same_report(".js", "-e", "require 'js:./NAME'")
        for extension in SOURCES:
            self.assert_same_report(extension, "--lang=js", "-e", "require('./NAME')")

    def test_profiles(self) -> None:
        for extension in [".lua", ".js"]:
            for name, text in variants(extension):
                self.run_weft("--profile=calls.cpuprofile", self.write(name, text))
                nodes = json.loads((self.folder / "calls.cpuprofile").read_text())["nodes"]
                lines = {node["callFrame"]["functionName"]: node["callFrame"]["lineNumber"] for node in nodes}
                self.assertEqual(lines["fail"], 4, name)

    def test_the_interpreter_line_gives_the_language_after_a_mark(self) -> None:
        text = MARK + "#!/usr/bin/env node\r\nconsole.log(1)"
        self.assertEqual(self.output_of(self.write("tool", text)), "1\n")
        self.assertEqual(self.output_of("--lang=js", "-", text=text), "1\n")

    def test_utf_16_is_named(self) -> None:
        for encoding in ["UTF-16", "UTF-16-LE", "UTF-16-BE", "UTF-32"]:
            for file, words in [("wide.lua", ["wide.lua"]), ("wide.lua", ["-l", "wide"]), ("wide.js", ["wide.js"]),
                                ("wide.json", ["-p", "require('./wide.json')"])]:
                self.write(file, "print(1)".encode(encoding))
                self.assert_fails(words, f"{file}: it is saved as {encoding[:6]}; save it as UTF-8")


if __name__ == "__main__":
    unittest.main()
