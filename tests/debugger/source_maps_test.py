"""Generated programs are debugged in the files that they were made from."""

import base64
import json
import string
import subprocess

from client import Script
from support import FLAGS, WEFT, DebuggerTest

DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
ORIGINAL = """
    interface Item { price: number }

    function total(item: Item) { // @header
      const tax = 2; // @tax
      log(tax); // @log
      return item.price * tax; // @result
    }
    log(total({ price: 21 })); // @call
    fail(); // @fail"""
# Pieces of generated text, each with the line that it was made from.
JAVASCRIPT = [("function log(x){console.log(x)}", ""), ("function t(i){", "header"), ("const a=2;", "tax"),
              ("log(a);", "log"), ("return i.price*a}", "result"), ("log(t({price:21}));", "call")]
LUA = [("local log = print\n", ""), ("local function t(i)\n", "header"), ("local a = 2\n", "tax"), ("log(a)\n", "log"),
       ("return i.price * a end\n", "result"), ("log(t { price = 21 })\n", "call")]


def encoded(number: int) -> str:
    bits, digits = abs(number) << 1 | (number < 0), ""
    while bits >= 32:
        digits, bits = digits + DIGITS[bits & 31 | 32], bits >> 5
    return digits + DIGITS[bits]


def generate(original: Script, pieces: list[tuple[str, str]]) -> tuple[str, str]:
    mappings, step, last_line = "", 0, 0
    for text, name in pieces:
        line = original.lines[name] - 1 if name else last_line
        mappings += "".join(map(encoded, [step, 0, line - last_line, 0] if name else [step]))
        mappings += ";" if text.endswith("\n") else ","
        step, last_line = 0 if text.endswith("\n") else len(text), line
    return ("".join(text for text, _ in pieces),
            json.dumps({"version": 3, "sources": ["main.ts"], "mappings": mappings}))


class SourceMapsTest(DebuggerTest):
    def setUp(self) -> None:
        super().setUp()
        self.original = self.script("main.ts", ORIGINAL)

    def run_plainly(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([WEFT, *FLAGS, *arguments], capture_output=True, text=True, cwd=self.folder)

    def test_breakpoints_steps_and_frames(self) -> None:
        for name, pieces, comment in ("main.js", JAVASCRIPT, "//"), ("main.lua", LUA, "--"):
            text, source_map = generate(self.original, pieces)
            inline = "data:application/json;base64," + base64.b64encode(source_map.encode()).decode()
            for url in "", "other.map", inline:
                with self.subTest(name=name, url=url[:9]):
                    file = self.folder / ("other.map" if url else name + ".map")
                    file.write_text(source_map)
                    client = self.prepare(self.script(name, text + (url and f"\n{comment}# sourceMappingURL={url}\n")))
                    client.set_breakpoints(self.original, "header")
                    client.ask("configurationDone")
                    client.stopped()
                    self.assert_at(client, self.original, "tax")
                    self.assertEqual(client.frames()[1]["line"], self.original.lines["call"])
                    self.assert_steps(client, self.original, "next", "log result")
                    self.assertEqual(client.finish(), "2\n42\n")
                    file.unlink()

    def test_a_broken_map_is_reported_once(self) -> None:
        for content, reason in ("{", "no JSON"), ('{"sources": [], "mappings": "AAAA"}', "line 1"), (None, "be read"):
            script = self.script("main.js", "let a = 1;\na++; // @stop\na++;\n//# sourceMappingURL=bad.map")
            (self.folder / "bad.map").write_text(content) if content else (self.folder / "bad.map").unlink()
            client = self.launch(script, "stop")
            self.assert_at(client, script, "stop")
            output = client.finish()
            self.assertEqual(output.count("is not used"), 1)
            self.assertIn(reason, output)

    def test_stacks_are_mapped_on_request(self) -> None:
        text, source_map = generate(self.original, [*JAVASCRIPT, ("null.x;", "fail")])
        (self.folder / "main.map").write_text(source_map)
        self.script("main.js", text + "\n//# sourceMappingURL=main.map")
        self.assertNotIn("main.ts", self.run_plainly("main.js").stderr)
        mapped = self.run_plainly("--enable-source-maps", "main.js").stderr
        self.assertIn(f"at {self.original.path}:{self.original.lines['fail']}:1", mapped)
        self.assertIn("fail(); // @fail", mapped)
