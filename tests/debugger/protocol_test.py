"""The Debug Adapter Protocol, as clients really speak it."""

import os
import unittest

from client import PATIENCE, framed
from support import DebuggerTest


class ProtocolTest(DebuggerTest):
    def test_messages_may_be_split_joined_or_bare(self) -> None:
        client = self.adapter()
        data = framed({"seq": 1, "type": "request", "command": "initialize"})
        data += framed({"seq": 2, "type": "request", "command": "größe"})
        for byte in data[:30]:
            client.write(bytes([byte]))
        client.write(data[30:])
        self.assertTrue(client.wait("request_seq", 1)["body"]["supportsRestartFrame"])
        unknown = client.wait("request_seq", 2)
        self.assertEqual((unknown["success"], unknown["command"]), (False, "größe"))

    def test_nonsense_gets_an_error_and_the_session_goes_on(self) -> None:
        client = self.launch(self.script("a.lua", "print(1) -- @here"), "here")
        for body in b"{", b"[]", b"\xff", b"[" * 100000 + b"]" * 100000:
            client.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            self.assertFalse(client.wait("request_seq", 0)["success"])
        names = ["threadId", "frameId", "source", "breakpoints", "filters", "variablesReference", "start", "count",
                 "expression", "name", "value", "text", "column", "levels", "startFrame", "sourceReference"]
        for command in ("setBreakpoints setFunctionBreakpoints setExceptionBreakpoints source stackTrace scopes "
                        "variables setVariable evaluate completions restartFrame exceptionInfo launch").split():
            for value in None, -1, 1e300, "x", [[], 1], {"path": 1}:
                client.wait("request_seq", client.send(command, **dict.fromkeys(names, value)))
        self.assertEqual(client.finish(), "1\n")

    def test_launch_may_come_last_and_has_its_settings(self) -> None:
        (self.folder / "in here").mkdir()
        script = self.script("in here/é.lua", """
            print(arg[1], os.getenv("GREETING"), io.read(), io.open("é.lua") ~= nil) -- @here
            io.stderr:write("caf\\xc3") io.stderr:write("\\xa9 \\xff\\n")
            os.execute("echo child")
            os.exit(7)""")
        client = self.adapter()
        client.ask("initialize")
        client.ask("configurationDone")
        self.assertIn("missing.lua", client.refusal("launch", program="missing.lua"))
        client.ask("launch", program="é.lua", cwd=str(self.folder / "in here"), args=["a b"], env={"GREETING": "hi"},
                   stopOnEntry=True)
        self.assertEqual(client.stopped()["reason"], "entry")
        self.assert_at(client, script, "here")
        request = client.send("next", threadId=1)
        client.stopped()
        self.assertEqual([message.get("request_seq") for message in client.log if message.get("event") != "output"
                          ][-2:], [request, None])
        self.assertEqual(client.output, "a b\thi\tnil\ttrue\n")
        client.ask("continue")
        self.assertEqual(client.ended(), 7)
        self.assertEqual([message["event"] for message in client.log[-2:]], ["exited", "terminated"])
        errors = [event["body"]["output"] for event in client.log if event.get("body", {}).get("category") == "stderr"]
        self.assertEqual("".join(errors), "café \ufffd\n")
        self.assertIn("child\n", client.output)
        client.ask("disconnect")
        self.assertEqual(self.process.wait(PATIENCE), 7)

    def test_files_match_by_real_path_and_keep_the_clients_spelling(self) -> None:
        script = self.script("real.js", "\ufefflet a = 1;\r\nlet b = 2; // @here\r\n")
        os.symlink(self.folder, self.folder / "link")
        spelled = str(self.folder / "link" / "real.js")
        client = self.adapter()
        client.ask("initialize", linesStartAt1=False)
        client.ask("setBreakpoints", source={"path": spelled}, breakpoints=[{"line": 1}])
        client.ask("launch", program=script.path)
        client.ask("configurationDone")
        client.stopped()
        frame = client.frames()[0]
        self.assertEqual((frame["source"]["path"], frame["line"], client.evaluate("a")), (spelled, 1, "1"))

    def test_code_with_no_file_has_a_reference(self) -> None:
        for name, text in {"a.lua": "local f = load('local a = 1\\nreturn a')\nf() -- @here",
                           "a.js": "const f = () => 0;\n(0, eval)('let a = 1;\\na'); // @here"}.items():
            client = self.launch(self.script(name, text), "here")
            client.go("stepIn")
            source = client.frames()[0]["source"]
            self.assertIn("a = 1", client.ask("source", sourceReference=source["sourceReference"])["content"])
            client.ask("setBreakpoints", source=source, breakpoints=[{"line": 2}])
            client.go()
            self.assertEqual((client.line(), client.evaluate("a")), (2, "1"))

    def test_a_launched_program_ends_with_its_session(self) -> None:
        for text in "print() while true do end", "print() os.execute('sleep 5 >/dev/null 2>&1') print('late')":
            for says_so in True, False:
                client = self.prepare(self.script("a.lua", text))
                client.ask("configurationDone")
                client.wait("event", "output")
                client.ask("disconnect") if says_so else client.writer.close()
                self.assertEqual(self.process.wait(PATIENCE), 0)
                self.assertNotIn("late", client.output)

    def test_requests_are_answered_while_the_event_loop_waits(self) -> None:
        script = self.script("wait.js", """
            globalThis.timer = setTimeout(() => {}, 1e9);
            console.log("waiting");""")
        client = self.prepare(script)
        client.ask("configurationDone")
        client.wait("event", "output")
        client.go("pause")
        client.ask("evaluate", expression="clearTimeout(timer)")
        client.finish()

    def test_no_debug_never_stops(self) -> None:
        script = self.script("a.js", "debugger; // @here\nthrow 1;")
        client = self.prepare(script, noDebug=True, stopOnEntry=True)
        client.set_breakpoints(script, "here")
        client.ask("configurationDone")
        self.assertEqual(client.ended(), 1)

    def test_a_program_can_be_profiled_meanwhile(self) -> None:
        script = self.script("a.lua", "local function f()\n return 1 -- @here\nend f()")
        client = self.adapter("--profile=out.json")
        client.ask("launch", program=script.path)
        client.set_breakpoints(script, "here")
        client.ask("configurationDone")
        client.stopped()
        client.finish()
        self.assertIn('"name":"f"', (self.folder / "out.json").read_text())


if __name__ == "__main__":
    unittest.main()
