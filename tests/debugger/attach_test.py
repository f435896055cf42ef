"""Programs that were started with no client: by process id, and on a port."""

import os
import socket
import subprocess
import unittest
from pathlib import Path

from client import PATIENCE, Client, framed
from support import FLAGS, WEFT, DebuggerTest

NOBODY = 65534


def read_line(process: subprocess.Popen[bytes]) -> str:
    assert process.stdout
    return process.stdout.readline().decode()


class AttachTest(DebuggerTest):
    def attach(self, **target: int) -> Client:
        client = self.adapter()
        client.ask("initialize")
        client.ask("attach", **target)
        client.ask("configurationDone")
        return client

    def listen(self, *arguments: str) -> tuple[subprocess.Popen[bytes], int]:
        program = self.start("--debug-listen=0", *arguments)
        assert program.stderr
        return program, int(program.stderr.readline().split(b":")[-1])

    def connect(self, port: int) -> tuple[socket.socket, Client]:
        connection = self.enterContext(socket.create_connection(("127.0.0.1", port), PATIENCE))
        return connection, Client(connection.makefile("rb"), connection.makefile("wb"))

    @unittest.skipIf(FLAGS, "it is about the usual tiers")
    def test_change_an_inlined_function_and_see_it_optimized_again(self) -> None:
        price = self.script("price.js", """
            const weft = require("weft");
            exports.price = function (amount, report) {
              let rate = 2;
              if (report) return weft.backtrace().find((frame) => frame.lang === "js" && frame.line).kind;
              return amount * rate;  // @result
            };""")
        self.script("main.lua", """
            local price = require("js:./price.js").price
            local function order(round, report)
              local label = "order"
              local result = price(round % 1000, report)
              return result
            end
            local function run_until(wanted)
              for round = 1, math.huge do
                local result = order(round, round % 1009 == 0)
                if result == wanted then return end
              end
            end
            run_until("inlined") print("hot") io.stdout:flush()
            run_until(777000) print("changed") io.stdout:flush()
            io.read()
            run_until("inlined") print("optimized again")""")
        program = self.start("main.lua")
        self.assertEqual(read_line(program), "hot\n")
        client = self.attach(pid=program.pid)
        client.set_breakpoints(price, "result", condition="amount === 777")
        client.stopped()
        self.assertEqual([client.evaluate("label", 1), client.evaluate("round % 1000", 1)], ['"order"', "777"])
        client.assign(client.scope("Local"), "rate", "1000")
        client.ask("disconnect")
        self.assertEqual(program.communicate(b"\n", PATIENCE)[0], b"changed\noptimized again\n")

    def test_it_has_no_socket_until_then_and_a_read_loses_nothing(self) -> None:
        for reading, expected in ("'l'", "abc"), ("'a'", "abc\n"), ("3", "abc"):
            program = self.start("-e", f"local secret = 5 print() io.stdout:flush() io.write((io.read({reading})))")
            read_line(program)
            process = Path(f"/proc/{program.pid}")
            self.assertEqual(len(list((process / "task").iterdir())), 1)
            self.assertNotIn("socket", " ".join(os.readlink(link) for link in (process / "fd").iterdir()))
            for _ in range(2):
                client = self.attach(pid=program.pid)
                client.go("pause")
                self.assertEqual(client.ask("evaluate", expression="secret")["result"], "5")
                client.ask("disconnect")
            self.assertEqual(program.communicate(b"abc\n", PATIENCE)[0].decode(), expected)

    def test_in_the_event_loop_and_a_client_that_vanishes(self) -> None:
        program = self.start("--lang=js", "-e", """globalThis.timer = setTimeout(() => console.log("late"), 1e9);
                                                   console.log("waiting");""")
        read_line(program)
        client = self.attach(pid=program.pid)
        client.go("pause")
        client.ask("evaluate", expression="clearTimeout(timer); setTimeout(() => { debugger; console.log('on'); })")
        client.go()
        self.process.kill()
        self.assertEqual(program.communicate(timeout=PATIENCE)[0], b"on\n")

    def test_an_older_frame_restarts_with_its_present_values(self) -> None:
        program = self.start("-e", "local function f(n) print(n) io.stdout:flush() n = n + 1 io.read() end f(1)")
        read_line(program)
        client = self.attach(pid=program.pid)
        while True:
            client.go("pause")
            if client.ask("evaluate", expression="n")["result"] == "2":
                break
            client.ask("continue")
        client.ask("restartFrame", frameId=next(frame["id"] for frame in client.frames() if frame["name"] == "f"))
        client.stopped()
        self.assertIn("present values", client.output)
        client.ask("disconnect")
        self.assertEqual(program.communicate(timeout=PATIENCE)[0], b"2\n")

    def test_another_program_is_refused_and_unharmed(self) -> None:
        with subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
            result = subprocess.run([WEFT, f"--attach={other.pid}"], capture_output=True, text=True)
            self.assertEqual(result.returncode, 1)
            self.assertEqual(result.stderr, f"weft: process {other.pid} is not running weft\n")
            self.assertIn("not running weft", self.adapter().refusal("attach", pid=other.pid))
            self.assertEqual(other.communicate(b"alive")[0], b"alive")

    def test_a_port_waits_for_its_client(self) -> None:
        script = self.script("a.lua", "local x = 1\nprint(x) -- @here")
        program, port = self.listen("--debug-wait", "a.lua")
        client = self.adapter()
        client.ask("initialize")
        client.set_breakpoints(script, "here")
        client.ask("attach", port=port)
        client.ask("configurationDone")
        client.stopped()
        client.evaluate("x = 2")
        client.finish()
        self.assertEqual(program.communicate(timeout=PATIENCE)[0], b"2\n")

    def test_a_function_is_asked_for_before_any_language_is_loaded(self) -> None:
        self.script("a.lua", "local M = {}\nfunction M.update()\n  print(1)\nend\nM.update()")
        program, port = self.listen("--debug-wait", "a.lua")
        client = self.adapter()
        client.ask("initialize")
        client.ask("attach", port=port)
        client.ask("setFunctionBreakpoints", breakpoints=[{"name": "M.update"}])
        client.ask("configurationDone")
        client.stopped()
        self.assertEqual(client.frames()[0]["line"], 3)
        client.finish()
        self.assertEqual(program.communicate(timeout=PATIENCE)[0], b"1\n")

    def test_a_port_hangs_up_on_all_but_one_client_of_the_protocol(self) -> None:
        program, port = self.listen("-e", "print(io.read())")
        request = framed({"seq": 1, "type": "request", "command": "terminate"})
        _, client = self.connect(port)
        for data in [b"POST / HTTP/1.1\r\n" + request, b"Content-Length: 99999999999\r\n\r\n", b"Content-Length: x\r\n",
                     b"Content-Type: " + b"x" * 2000, None, request]:
            if data is None:
                client.ask("initialize")
                continue
            _, other = self.connect(port)
            other.write(data)
            self.assertIsNone(other.incoming.get(timeout=PATIENCE))
        client.ask("disconnect")
        self.assertEqual(program.communicate(b"on\n", PATIENCE)[0], b"on\n")

    @unittest.skipUnless(os.geteuid() == 0, "only root can act as another user")
    def test_another_user_is_refused(self) -> None:
        program, port = self.listen("-e", "io.read()")
        os.seteuid(NOBODY)
        try:
            _, client = self.connect(port)
        finally:
            os.seteuid(0)
        self.assertIsNone(client.incoming.get(timeout=PATIENCE))
        with subprocess.Popen(["cat"], stdin=subprocess.PIPE, user=NOBODY) as other:
            self.assertIn("another user", self.adapter().refusal("attach", pid=other.pid))
        self.assertIsNone(program.poll())

    def test_attach_at_the_prompt(self) -> None:
        for language in ("lua", "js"):
            program = self.start(f"--lang={language}", "-i")
            assert program.stdout
            while program.stdout.read(1) not in (b">", b""):
                pass
            client = self.attach(pid=program.pid)
            client.ask("pause")
            client.stopped()
            self.assertEqual(client.ask("evaluate", expression="6 * 7")["result"], "42")


if __name__ == "__main__":
    unittest.main()
