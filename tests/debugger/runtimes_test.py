"""Further Lua states, on other threads and on the same one."""

import os

from client import Client, Script
from support import DebuggerTest

PRELUDE = f'package.cpath = "{os.environ["C_MODULES"]}/?.so" local runtimes = require "runtimes"'
WORKER = """
    local function square(n)
      local result = n * n -- @square
      return result -- @result
    end
    local sum = 0
    for i = 1, 3 do sum = sum + square(i) end
    return sum
    """
SPINNER = """
    local name = ...
    local function spin()
      while not io.open "done" do name = name end
    end
    io.open(name, "w"):close()
    spin()
    """


class RuntimesTest(DebuggerTest):
    def run_to_breakpoint(self, text: str, script: Script, name: str, **rules: str) -> Client:
        client = self.prepare(self.script("main.lua", PRELUDE + text))
        client.set_breakpoints(script, name, **rules)
        client.ask("configurationDone")
        client.stopped()
        return client

    def threads(self, client: Client) -> dict[str, int]:
        return {thread["name"]: thread["id"] for thread in client.ask("threads")["threads"]}

    def test_a_breakpoint_stops_another_state(self) -> None:
        worker = self.script("worker.lua", WORKER)
        for way in ["runtimes.spawn_and_join(text)", "runtimes.run(runtimes.open(), text)"]:
            with self.subTest(way=way):
                client = self.run_to_breakpoint(f" local text = 'return dofile \"worker.lua\"' print({way})",
                                                worker, "square", condition="n == 2")
                self.assertEqual(self.threads(client), {"main": 1, "runtime 2": client.thread})
                self.assert_at(client, worker, "square")
                self.assertIn("waits in foreign code", client.refusal("stackTrace", threadId=1))
                self.assert_steps(client, worker, "next", "result")
                self.assertEqual(client.assign(client.scope("Local"), "result", "100"), "100")
                self.assertEqual(client.finish(), "110\n")
                changes = [message["body"]["breakpoint"] for message in client.log
                           if message.get("event") == "breakpoint"]
                self.assertEqual([(change["id"], change["verified"]) for change in changes], [(1, True)])

    def test_a_worker_is_a_thread(self) -> None:
        worker = self.script("worker.ts", """
            function square(n: number): number {
              const result: number = n * n; // @square
              return result; // @result
            }
            console.log(square(3));
            """)
        client = self.prepare(self.script("main.js", 'new (require("worker_threads").Worker)("./worker.ts");'))
        client.set_breakpoints(worker, "square")
        client.ask("configurationDone")
        client.stopped()
        self.assertEqual(self.threads(client), {"main": 1, "runtime 2": client.thread})
        self.assert_steps(client, worker, "next", "result")
        self.assertEqual(client.evaluate("result"), "9")
        self.assertEqual(client.finish(), "9\n")

    def test_each_of_several_threads_has_its_stops(self) -> None:
        worker = self.script("worker.lua", WORKER)
        client = self.run_to_breakpoint("""
            local threads = {}
            for i = 1, 4 do threads[i] = runtimes.spawn 'return dofile "worker.lua"' end
            for i = 1, 4 do io.write(runtimes.join(threads[i]), " ") end
            """, worker, "result")
        seen = [(client.thread, client.evaluate("result"))]
        for _ in range(11):
            client.go()
            seen.append((client.thread, client.evaluate("result")))
        for thread in {thread for thread, _ in seen}:
            self.assertEqual([result for each, result in seen if each == thread], ["1", "4", "9"])
        self.assertEqual(client.finish(), "14 14 14 14 ")

    def test_a_stop_holds_the_others_and_shows_their_frames(self) -> None:
        self.script("spinner.lua", SPINNER)
        main = self.script("main.lua", PRELUDE + """
            local thread = runtimes.spawn 'loadfile "spinner.lua" "other"'
            while not io.open "other" do end
            io.open("done", "w"):close() -- @end
            runtimes.join(thread)
            """)
        client = self.launch(main, "end")
        other = self.threads(client)["runtime 2"]
        while not client.wait("request_seq", client.send("stackTrace", threadId=other))["success"]:
            pass
        frame = next(frame for frame in client.frames(other) if frame["name"] == "(top level)")
        self.assertEqual(client.ask("evaluate", expression="name", frameId=frame["id"])["result"], '"other"')
        self.assertEqual(client.evaluate("type(thread)"), '"userdata"')
        client.finish()

    def test_a_pause_stops_the_state_that_is_running(self) -> None:
        self.script("spinner.lua", SPINNER)
        client = self.prepare(self.script("main.lua", PRELUDE + """
            runtimes.join(runtimes.spawn 'print "began" loadfile "spinner.lua" "other"')
            """))
        client.ask("configurationDone")
        client.wait("event", "output")
        client.ask("pause", threadId=1)
        self.assertEqual(client.stopped()["reason"], "pause")
        client.ask("disconnect", terminateDebuggee=True)
        self.assertEqual(client.ended(), 0)
