"""Data breakpoints, steps that pass lines and files, programs that wait in C, and ending."""

import os
import time
from pathlib import Path
from typing import Any

from client import Client
from support import DebuggerTest


def watch(client: Client, target: str) -> None:
    offer = client.ask("dataBreakpointInfo", name=target, frameId=client.frames()[0]["id"])
    assert offer["dataId"], offer
    assert client.ask("setDataBreakpoints", breakpoints=[offer])["breakpoints"][0]["verified"]


class WatchingTest(DebuggerTest):
    def test_variables_fields_and_elements(self) -> None:
        for name, text in (("main.lua", """
                local cart, list, shared = { total = 0 }, { 5, 6 }, 0
                local function add(holder, key, n) holder[key] = n end
                local function work()
                  local own = 0
                  for i = 1, 3000 do own = own * i end -- @start
                  own = 1
                  shared = 2 -- @own
                  cart.total = 3 -- @shared
                  list[1] = 4 -- @field
                  own = own + 0 -- @element
                end
                work()
                add(cart, ("tot"):lower() .. "al", 8)
                add(list, 2, 0)"""), ("main.js", """
                let cart = { total: 0 }, list = [5, 6], shared = 0;
                function add(holder, key, n) { holder[key] = n; }
                function work() {
                  let own = 0;
                  for (let i = 0; i < 3000; i++) own *= i; // @start
                  own = 1;
                  shared = 2; // @own
                  cart.total = 3; // @shared
                  list[1] = 4; // @field
                  own += 0; // @element
                }
                work();
                add(cart, "tot".toLowerCase() + "al", 8);
                add(list, 0, 0);""")):
            script = self.script(name, text)
            for target, place, value in (("own", "own", 1), ("shared", "shared", 2), ("cart.total", "field", 3),
                                         ("list[1]", "element", 4)):
                with self.subTest(name=name, target=target):
                    client = self.launch(script, "start")
                    client.set_breakpoints(script)
                    watch(client, target)
                    stop = client.go()
                    self.assertEqual(stop["reason"], "data breakpoint")
                    self.assertRegex(stop["text"], f"has changed from . to {value}$")
                    self.assert_at(client, script, place)
                    if target == "cart.total":
                        self.assertIn("from 3 to 8", client.go()["text"])
                    self.assertEqual("has ended with its scope" in client.finish(), target == "own")

    def test_what_cannot_be_watched(self) -> None:
        client = self.launch(self.script("main.js", "const o = { get a() { return 1; } };\no.a; // @stop"), "stop")
        for target, reason in ("o", "constant"), ("o.a", "computed"), ("p", "no variable"), ("1 + 1", "only a var"):
            answer = client.ask("dataBreakpointInfo", name=target)
            self.assertIsNone(answer["dataId"])
            self.assertIn(reason, answer["description"])

    def test_steps_pass_through_packages(self) -> None:
        (self.folder / "node_modules").mkdir()
        package = self.script("node_modules/each.js", """
            module.exports = (list, f) => {
              for (const item of list) f(item); // @loop
            };""")
        script = self.script("main.js", """
            const each = require("each");
            each([1, 2], function (item) { // @call
              return item; // @body
            });
            console.log("done"); // @after""")
        cases: list[tuple[dict[str, Any], Any]] = [({}, (script, "body")), ({"skipFiles": []}, (package, "loop"))]
        for options, first in cases:
            client = self.prepare(script, **options)
            client.ask("setBreakpoints", source={"path": script.path}, breakpoints=[{"line": 1}])
            client.ask("configurationDone")
            client.stopped()
            client.go("next")
            client.go("stepIn")
            self.assert_at(client, *first)
            if not options:
                self.assert_steps(client, script, "next", "body call after")

    def test_a_program_that_waits_in_c(self) -> None:
        for call in "poll", "select", "read":
            script = self.script("main.lua", f"""
                package.cpath = "{os.environ["C_MODULES"]}/?.so"
                local function serve(port)
                  io.stdout:write("ready\\n"):flush()
                  local result = require("waiting").{call}() -- @wait
                  print(result, port) -- @after
                end
                coroutine.wrap(serve)(80)""")
            program = self.start(script.path)
            assert program.stdin and program.stdout
            program.stdout.readline()
            for _ in range(1000):
                if Path(f"/proc/{program.pid}/stat").read_text().rpartition(")")[2].split()[0] == "S":
                    break
                time.sleep(0.01)
            client = self.adapter()
            client.ask("initialize")
            client.ask("attach", pid=program.pid)
            client.ask("configurationDone")
            client.go("pause")
            self.assertEqual([frame["line"] for frame in client.frames()], [0, script.lines["wait"]])
            self.assertIn("in serve at main.lua:4", client.ask("threads")["threads"][1]["name"])
            client.evaluate("port = port + 1", 1)
            client.ask("continue", threadId=client.thread)
            self.assertTrue(client.set_breakpoints(script, "after")[0]["verified"])
            program.stdin.write(b"x")
            program.stdin.flush()
            client.stopped()
            client.ask("disconnect")
            self.assertEqual(program.stdout.read(), b"1\t81\n")

    def test_terminate_lets_the_program_clean_up(self) -> None:
        for name, text in (
                ("exit.js", "process.on('exit', () => console.log('clean'));\nlet a = 1; // @stop\nconsole.log(a);"),
                ("signal.js", "const timer = setInterval(() => {}, 1e5);\n"
                              "process.on('SIGTERM', () => (console.log('clean'), clearInterval(timer)));\n"
                              "0; // @stop"),
                ("main.lua", "local a = setmetatable({}, { __gc = function() print 'clean' end })\nprint(a) -- @stop")):
            client = self.launch(self.script(name, text), "stop")
            client.ask("terminate")
            self.assertEqual((client.ended(), client.output), (0, "clean\n"), name)

    def test_columns_count_utf16_units(self) -> None:
        client = self.launch(self.script("main.js", "let total = 1;\ntotal++; // @stop"), "stop")
        targets = client.ask("completions", text="'😀é' + totaxyz", column=13)["targets"]
        self.assertEqual([target["label"] for target in targets], ["total"])
