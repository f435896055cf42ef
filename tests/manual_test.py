"""The README and docs/ against the product: their examples, links, paths and options.

The blocks of a page run in order, in one folder that has `examples`. By its fence, a block is:

  console   commands after `$ `, and lines typed after a prompt of weft's, each with its output. `...` is any lines.
  lua, js   a file, if its first line is a comment with a file's name; else a program that must succeed.
  c         a file, if it is named in the same way.
  cpp       lines of the source.
  other     not run, since it installs something or needs another program. Its options must exist.

A comment on the line before a block changes that:

  <!-- figures vary -->   it is enough that each line of output has a like, with other figures and names
  <!-- a fragment -->     the Lua is only compiled
  <!-- from PATH -->      names the source
"""

import os
import re
import shlex
import subprocess
import tempfile
import textwrap
import unittest
from pathlib import Path

from pseudo_terminal import PATIENCE, Terminal

WEFT = os.environ["WEFT"]
ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")),
         *(ROOT / folder / "README.md" for folder in ("tests", "benchmarks", "third_party"))]
BLOCK = re.compile(r"^(?: *<!-- ([^\n]*) -->\n)? *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
PROMPTS = ("lua> ", "js> ", "(weft) ")
SOURCE_PATH = re.compile(r"`((?:gc|vm|jit|profiler|debugger|cli|tests|benchmarks|examples|editors|\.ci)/[\w./*-]+)")


def outline(line: str) -> str:
    """A row of figures is known by its start."""
    words = re.sub(r"\d+(\.\d+)?", "0", line).split()
    return " ".join(words[:3] if words[:1] == ["0"] else words)


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class ManualTest(unittest.TestCase):
    def check_output(self, output: str, expected: list[str], note: str) -> None:
        if note == "figures vary":
            lines = set(map(outline, output.splitlines()))
            self.assertEqual([line for line in expected if line != "..." and outline(line) not in lines], [], output)
        else:
            pattern = "".join("(.*\n)*" if line == "..." else re.escape(line) + "\n" for line in expected)
            self.assertRegex(output, rf"\A{pattern}\Z")

    def run_command(self, command: str) -> str:
        result = subprocess.run(["bash", "-c", f'weft() {{ {shlex.quote(WEFT)} "$@"; }}; {command}'], cwd=self.folder,
                                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                                timeout=PATIENCE)
        self.assertEqual(result.returncode, 0, result.stdout)
        return result.stdout

    def check_session(self, session: str, note: str) -> None:
        start, *turns = re.split(f"^(?:{'|'.join(map(re.escape, PROMPTS))})", session, flags=re.MULTILINE)
        command, *expected = start.splitlines()
        if not turns:
            return self.check_output(self.run_command(command), expected, note)
        terminal = Terminal(self, [WEFT, *shlex.split(command)[1:]], self.folder)
        for turn in [start, *turns]:
            typed, *expected = turn.splitlines()
            if turn is not start:
                terminal.type(typed + "\n", "\n")
            output = terminal.read_until(*PROMPTS, "with status 0.\r\n")
            self.check_output(output[:output.rfind("\n") + 1], expected, note)

    def check_program(self, language: str, text: str, note: str) -> None:
        name = re.match(r"(?:--|//) (\w+(?:\.\w+)+)\n", text)
        file = self.folder / (name[1] if name else "example." + language)
        file.write_text(text)
        if not name:
            self.run_command(f"weft -e 'assert(loadfile[[{file}]])'" if note == "a fragment" else f"weft {file.name}")

    def check_quotation(self, text: str, note: str) -> None:
        source = (ROOT / note.removeprefix("from ")).read_text()
        self.assertEqual([line for line in text.splitlines() if line.strip(" .") and line.strip() not in source], [])

    def test_the_examples_do_what_they_say(self) -> None:
        kinds = set()
        for page in PAGES:
            self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
            (self.folder / "examples").symlink_to(ROOT / "examples")
            for note, kind, indented in BLOCK.findall(page.read_text()):
                text = textwrap.dedent(indented)
                kinds.add(kind)
                with self.subTest(page=page.name, block=text.partition("\n")[0]):
                    if kind == "console":
                        for session in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                            self.check_session(session, note)
                    elif kind in ("lua", "js") or (kind == "c" and re.match(r"// \w+\.c\n", text)):
                        self.check_program(kind, text, note)
                    elif kind == "cpp":
                        self.check_quotation(text, note)
        self.assertLessEqual({"console", "lua", "js", "cpp"}, kinds)

    def test_links_and_paths_lead_somewhere(self) -> None:
        broken = []
        for page in PAGES:
            prose = re.sub(r"`[^`\n]*`", "code", BLOCK.sub("", page.read_text()))
            for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
                target = page.parent / path if path else page
                if not target.exists() or (anchor and anchor not in anchors_of(target)):
                    broken.append(f"{page.name}: {path}#{anchor}")
            broken += [f"{page.name}: {path}" for path in SOURCE_PATH.findall(page.read_text())
                       if not any(ROOT.glob(path)) and not any(page.parent.glob(path))]
        self.assertEqual(broken, [])

    def test_the_index_lists_each_page(self) -> None:
        docs = ROOT / "docs"
        index = (docs / "README.md").read_text()
        unlisted = [page.name for page in docs.glob("**/*.md") if f"({page.relative_to(docs)})" not in index]
        self.assertEqual(unlisted, ["README.md"])

    def test_options_are_real_and_described(self) -> None:
        tables = (ROOT / "cli/command_line.cpp").read_text() + (ROOT / "vm/embed/settings.cpp").read_text()
        real = set(re.findall(r'^    \{"(--[a-z-]+)"', tables, re.MULTILINE))
        text = "".join(page.read_text() for page in PAGES)
        commands = " ".join(re.findall(r"\bweft((?: --[^ `\n]+)+)", text))
        of_node = set(re.findall(r'"(--[a-z-]+)"', (ROOT / "cli/node_options.cpp").read_text()))
        self.assertEqual(set(re.findall(r"--[a-z-]+", commands)) - real - of_node, set())
        self.assertEqual(real - set(re.findall(r"--[a-z-]+", text)), {"--help", "--version"})


if __name__ == "__main__":
    unittest.main()
