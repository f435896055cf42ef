"""Each format of a profile, as its real reader sees it, with ordinary and with hostile names."""

import html
import json
import os
import re
import unittest
from typing import Any
from xml.etree import ElementTree

from tool_case import HERE, LANGUAGES, ToolCase, program

FILES = ["a.json", "a.cpuprofile", "a.folded", "a.trace", "a.html", "a.txt", "callgrind.out.1"]
HOSTILE = ["</script><img src=x>", "a\"b'c\\", "semi;colon 12", "two lines tab [31m", "bad\ufffd\ufffdbytes", "(7)"]


def flattened(calls: list[Any], caller: str = "") -> list[tuple[str, Any]]:
    return [pair for call in calls for pair in [(caller, call), *flattened(call["children"], call["name"])]]


class FormatsTest(ToolCase):
    def recorded(self, file: str) -> list[tuple[list[str], str]]:
        """Commands that write the file, each with the name of a function that must be in it."""
        return [([f"--profile={file}", program(f"calls.{language}")], "recursive") for language in LANGUAGES] + [
            ([f"--sample={file}", program("sampled.lua")], "outer")]

    def write_hostile(self, file: str) -> str:
        self.weft(f"--profile={file}", program("hostile.lua"))
        return file

    def test_chrome_trace(self) -> None:
        self.weft("--profile=a.json", program("calls.lua"))
        threads = self.read("a.json")
        self.assertEqual([call["name"] for call in threads["coroutine 1"]], ["producer"])
        calls = flattened(threads["main"])
        self.assertEqual([(caller, call["args"]["error"]) for caller, call in calls if call["name"] == "thrower"],
                         [("middle", True)] * 100)
        for words, name in self.recorded("a.json")[1:]:
            self.weft(*words)
            self.assertIn(name, {call["name"] for _, call in flattened(self.read("a.json")["main"])})
        calls = flattened(self.read(self.write_hostile("a.json"))["main"])
        self.assertLessEqual(set(HOSTILE), {call["name"] for _, call in calls})
        self.assertLessEqual({f"{name}:1" for name in HOSTILE}, {call["args"]["at"] for _, call in calls})

    def test_cpu_profile(self) -> None:
        for words, name in self.recorded("a.cpuprofile"):
            rows = self.table(*words, option=words[0].split("=")[0])
            node = next(node for node in self.read("a.cpuprofile") if node["functionName"] == name)
            self.assertEqual(node["url"], words[1])
            self.assertEqual(node["lineNumber"], 2 if name == "recursive" else 4)
            self.assertAlmostEqual(node["total"], rows[name].total_ms, delta=0.1)
        nodes = self.read(self.write_hostile("a.cpuprofile"))
        self.assertLessEqual(set(HOSTILE), {node["functionName"] for node in nodes} & {node["url"] for node in nodes})

    def flame_graph_titles(self) -> str:
        result = self.run_tool("perl", "/usr/share/perl5/Devel/NYTProf/flamegraph.pl", "--minwidth=0", "a.folded")
        self.assertEqual(result.stderr, "")
        return "\n".join(title.text or "" for title in ElementTree.fromstring(result.stdout).findall(".//{*}title"))

    def test_folded_stacks(self) -> None:
        for words, name in self.recorded("a.folded"):
            self.weft(*words)
            self.assertIn(f"{name} ({words[1]}:", self.flame_graph_titles())
        self.write_hostile("a.folded")
        titles = self.flame_graph_titles()
        for name in HOSTILE:
            # The reader itself turns angle brackets into round ones.
            self.assertIn(f"({name.translate(str.maketrans(';<>', ',()'))}:1)", titles)

    def test_android_trace(self) -> None:
        for words, name in self.recorded("a.trace"):
            self.weft(*words)
            result = self.run_tool("dmtracedump", "a.trace")
            self.assertEqual(result.stderr, "")
            self.assertRegex(result.stdout, rf"\d+\+\d+ +\d+ +\w+\.{name} ")
        report = self.run_tool("dmtracedump", self.write_hostile("a.trace")).stdout
        for name in HOSTILE:
            self.assertIn(f"js.{name} ", report)

    def test_android_trace_reuses_thread_ids(self) -> None:
        self.weft("--profile=a.trace", "-e", "local function body() end for i = 1, 33000 do coroutine.wrap(body)() end")
        events = re.findall(r"(\d+) ent .*lua.body", self.run_tool("dmtracedump", "-o", "a.trace").stdout)
        self.assertEqual((len(events), max(map(int, events))), (33000, 32767))

    def test_callgrind(self) -> None:
        def annotate() -> str:
            result = self.run_tool("callgrind_annotate", "--auto=no", "--threshold=100", "--tree=calling",
                                   "callgrind.out")
            self.assertEqual(result.stderr, "")
            return result.stdout

        for words, name in self.recorded("callgrind.out"):
            self.weft(*words)
            self.assertRegex(annotate(), r"recursive:3 \(14,000x\)" if name == "recursive" else "outer:5")
        self.write_hostile("callgrind.out")
        report = annotate()
        for name in HOSTILE:
            self.assertIn(f":{name}:1", report)

    def use_page(self) -> Any:
        page = self.folder / "a.html"
        self.assertNotRegex(self.text_of("a.html"), r"https?:")
        script = (HERE / "use_flame_graph.js").read_text()
        page.write_text(f"{self.text_of('a.html')}<script>{script}</script>", "utf-8")
        flags = ["--headless", "--disable-gpu", "--disable-background-networking", f"--user-data-dir={self.folder}/c"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        document = self.run_tool("chromium", *flags, "--dump-dom", page.as_uri()).stdout
        return json.loads(html.unescape(re.findall(r"<output>(.*)</output>", document)[-1]))

    def test_flame_graph_page(self) -> None:
        self.write_hostile("a.html")
        seen = self.use_page()
        self.assertLessEqual(set(HOSTILE), set(seen["table"]))
        self.assertEqual(seen["images"], 0)
        found = ["(top level)", HOSTILE[0]]
        self.assertEqual(seen["searched"], {"table": found, "frames": found})
        self.assertEqual(seen["zoomed"], ["(root)", "(top level)", "(top level)", HOSTILE[0]])
        self.assertEqual(seen["reset"], seen["frames"])
        self.assertNotEqual(seen["colours"]["language"], seen["colours"]["tier"])

    def test_the_table_has_no_control_characters(self) -> None:
        table = self.text_of(self.write_hostile("a.txt"))
        self.assertNotRegex(table, r"[\x00-\x09\x0b-\x1f]")
        for name in HOSTILE:
            self.assertIn(name, table)

    def test_a_bad_name_is_reported_before_the_program_runs(self) -> None:
        for option, message in [("--profile=a.xyz", "*.html, *.json"), ("--sample=no/a.json", "cannot write no/a.json"),
                                ("--heap-snapshot=no/a", "cannot write no/a")]:
            result = self.weft(option, "-e", "print 'ran'", status=2)
            self.assertEqual(result.stdout, "")
            self.assertIn(message, result.stderr)

    def test_a_full_disk_is_reported_once_and_fails_the_run_when_the_program_has_ended(self) -> None:
        for option in [f"--profile={file}" for file in FILES] + ["--heap-snapshot=a.heapsnapshot", "--stats=b.json"]:
            with self.subTest(option=option):
                (self.folder / option.split("=")[1]).symlink_to("/dev/full")
                result = self.weft(option, program("calls.lua"), status=1)
                self.assertEqual((result.stdout, result.stderr.count("No space left on device")), ("1011003\n", 1))

    def test_a_lost_report_fails_the_run_however_it_ends(self) -> None:
        (self.folder / "a.html").symlink_to("/dev/full")
        for words, status in [(["-e", "os.exit(0)"], 1), (["-e", "os.exit(256)"], 1), (["-e", "os.exit(7)"], 7),
                              (["--lang=js", "-e", "process.exit()"], 1), (["--lang=js", "-e", "0"], 1)]:
            with self.subTest(words=words):
                self.assertIn("cannot write a.html", self.weft("--sample=a.html", *words, status=status).stderr)
        self.weft("--compare=1", "--stats=/dev/full", "-e", "", status=1)
        self.weft("--list-compiled=/dev/full", "--stress=jit", program("calls.lua"), status=1)

    def test_a_script_hears_of_a_profile_that_cannot_be_written(self) -> None:
        (self.folder / "a.html").symlink_to("/dev/full")
        source = "local profile = require('weft').profile profile.start { file = 'a.html' } print(pcall(profile.stop))"
        self.assertRegex(self.weft("-e", source).stdout, "false.*cannot write a.html: No space")


if __name__ == "__main__":
    unittest.main()
