"""Profiles and --explain say what a person wrote: through source maps, and across `await`."""

import itertools
import json
import re
import string
import unittest

from tool_case import TIERS, ToolCase, program, rows_of

OPTIONS = ["--profile", "--sample", "--sample-allocations"]
DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
ORIGINAL = """// main.ts

class Basket {
  weigh(count: number) {
    for (let i = 0; i < count; i++)
      last = [items[i % 9].weight];
  }
}
function checkout() {
  new Basket().weigh(1e6);
}
"""
# In generated text, <LINE> or <LINE NAME> says where what follows came from.
GENERATED = {
    "js": "<1>const s=Array.from({length:9},(_,w)=>({['k'+w]:0,w}));<3>class <3 Basket>b{<4>weigh(n){"
          "<5>for(let i=0;i<n;i++)<6>globalThis.l=[s[i%9].w]<7>}}"
          "<9>function <9 checkout>c(){<10>(new b).weigh(1e6)}c()",
    "lua": "<1>local s, b = {}, {} for w = 0, 8 do s[w] = load('return { k' .. w .. ' = 0, w = 1 }')() end\n"
           "<4>function <3 Basket>b.weigh(n)\n<5>for i = 1, n do\n<6>l = { s[i % 9].w }\n<7>end end\n"
           "<9>local function <9 checkout>c()\n<10>b.weigh(1e6) end c()"}


def encoded(number: int) -> str:
    bits, digits = abs(number) << 1 | (number < 0), ""
    while bits >= 32:
        digits, bits = digits + DIGITS[bits & 31 | 32], bits >> 5
    return digits + DIGITS[bits]


class SourceMapTest(ToolCase):
    def generate(self, language: str) -> str:
        names: list[str] = []
        rows, mappings, last_line = [], [], 1
        for row in GENERATED[language].split("\n"):
            pieces = re.split(r"<(\d+) ?(\w*)>", row)
            segments = []
            for before, line, name in zip(pieces[::3], pieces[1::3], pieces[2::3]):
                fields = [len(before), 0, int(line) - last_line, 0] + ([len(names[:1])] if name else [])
                segments.append("".join(map(encoded, fields)))
                names += [name] if name else []
                last_line = int(line)
            rows.append("".join(pieces[::3]))
            mappings.append(",".join(segments))
        (self.folder / "main.ts").write_text(ORIGINAL)
        (self.folder / f"out.{language}").write_text("\n".join(rows))
        (self.folder / f"out.{language}.map").write_text(
            json.dumps({"version": 3, "sources": ["main.ts"], "names": names, "mappings": ";".join(mappings)}))
        return f"out.{language}"

    def test_functions_have_their_original_names_and_places(self) -> None:
        for language, option, tier in itertools.product(GENERATED, OPTIONS, TIERS[:4]):
            with self.subTest(language=language, option=option, tier=tier):
                self.weft(tier, f"{option}=a.folded", f"{option}=a.txt", self.generate(language))
                stacks = self.text_of("a.folded").replace(f"{self.folder.resolve()}/", "")
                self.assertIn("(top level) (main.ts:1);checkout (main.ts:9);Basket.weigh (main.ts:4)", stacks)
                if option == "--sample-allocations":
                    self.assertRegex(self.text_of("a.txt"), r"function\n.*main.ts:6 +Basket.weigh\n")
                else:
                    self.assertRegex(rows_of(self.text_of("a.txt"))["Basket.weigh"].place,
                                     "main.ts:4" if option == "--profile" else "main.ts:[56]")

    def test_no_format_shows_the_generated_file(self) -> None:
        files = ["a.json", "a.cpuprofile", "a.trace", "a.html", "callgrind.out"]
        for option in OPTIONS:
            self.weft(*(f"{option}={file}" for file in files), self.generate("js"))
            for file in files:
                content = (self.folder / file).read_bytes()
                self.assertEqual((b"main.ts" in content, b"out.js" in content), (True, False), (option, file))

    def test_an_explanation_quotes_the_original(self) -> None:
        for language in GENERATED:
            report = self.weft("--explain", "--stress=jit", self.generate(language)).stderr
            self.assertRegex(report, r"main.ts:6: last = \[items.*\n(    .*\n)*.* saw 9 different shapes")

    def test_a_broken_map_gives_one_message_and_the_generated_places(self) -> None:
        script = self.generate("js")
        (self.folder / "out.js.map").write_text("{")
        report = self.weft("--profile", script).stderr
        self.assertEqual(report.count("source map"), 1)
        self.assertRegex(rows_of(report)["b.weigh"].place, "out.js:1")


class AwaitTest(ToolCase):
    def test_work_after_an_await_is_under_the_functions_that_wait(self) -> None:
        for option, tier in itertools.product(OPTIONS, TIERS[:4]):
            with self.subTest(option=option, tier=tier):
                self.weft(tier, f"{option}=a.folded", program("awaiting.js"))
                stacks = re.sub(r" \(\S+:\d+\)", "", self.text_of("a.folded"))
                self.assertEqual(set(re.findall(r"(?m)^(.*;inner);work", stacks)),
                                 {"main;first;inner", "main;second;inner"})

    def test_waiting_is_no_call(self) -> None:
        for tier in TIERS:
            rows = self.table(tier, "--profile=a.json", program("awaiting.js"))
            self.assertEqual([rows[name].calls for name in ("main", "first", "inner", "work")], [1, 1, 2, 2])
            self.assertGreaterEqual(rows["main"].total_ms, rows["work"].total_ms)
            enters, _, exits, unwinds = re.findall(r"[\d.]+", self.text_of("table.txt"))[:4]
            self.assertEqual(int(enters), int(exits) + int(unwinds))
            self.assertIn("main", [call["name"] for call in self.read("a.json")["main"]])


if __name__ == "__main__":
    unittest.main()
