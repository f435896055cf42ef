"""A server under load: the tools that attach to it, and peers that stall, reset or flood."""

import http.client
import os
import resource
import socket
import ssl
import struct
import subprocess
import threading
import time
import unittest
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from tool_case import HERE, WEFT, ToolCase, program, rows_of

PATIENCE = 60
REQUEST = b"GET /%s HTTP/1.1\r\nHost: a\r\n\r\n"
MOST_FLOODED = 200 << 20  # Far more than the system's buffers hold.


class ServerTest(ToolCase):
    def start(self, *words: str) -> None:
        self.server = self.enterContext(subprocess.Popen([WEFT, "-E", *words], text=True, stdout=subprocess.PIPE))
        self.addCleanup(self.server.kill)
        assert self.server.stdout
        self.port = int(self.server.stdout.readline().rsplit(":")[-1])

    def ask(self, path: str, body: bytes | None = None) -> tuple[int, str]:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        try:
            connection.request("POST" if body else "GET", path, body)
            response = connection.getresponse()
            return response.status, response.read().decode()
        finally:
            connection.close()

    def connect(self) -> socket.socket:
        return self.enterContext(socket.create_connection(("127.0.0.1", self.port), PATIENCE))

    def descriptor_count(self) -> int:
        return len(os.listdir(f"/proc/{self.server.pid}/fd"))

    def wait_until(self, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def test_the_tools_attach_under_load_and_no_request_fails(self) -> None:
        self.start(program("server.js"))
        is_over = threading.Event()

        def load() -> set[tuple[int, str]]:
            deadline = time.monotonic() + 2 * PATIENCE
            answers = set()
            while not is_over.is_set() and time.monotonic() < deadline:
                answers.add(self.ask("/work"))
            return answers

        with ThreadPoolExecutor(2) as pool:
            clients = [pool.submit(load) for _ in range(2)]
            try:
                attach = [WEFT, f"--attach={self.server.pid}"]
                sample = [*attach, "--sample", "--max-time=0.3"]
                self.wait_until(lambda: "crunch" in rows_of(self.run_tool(*sample).stderr))
                session = subprocess.run(attach, input="break crunch\ncontinue\nprint request.url\ndetach\n", text=True,
                                         capture_output=True, timeout=PATIENCE)
                self.assertRegex(session.stdout, "['\"]/work['\"]")
            finally:
                is_over.set()
        self.assertEqual({answer for client in clients for answer in client.result()}, {(200, "599994")})
        self.assertEqual(self.ask("/"), (200, "hello"))

    def test_a_flood_is_made_to_wait(self) -> None:
        self.start("--max-heap=48M", program("server.js"))
        upload = b"POST /never HTTP/1.1\r\nHost: a\r\nContent-Length: 9999999999\r\n\r\n"
        for start, block in (b"", REQUEST % b"" * 2000), (b"", REQUEST % b"never" * 2000), (upload, b"x" * 65536):
            with self.subTest(block=block[:20]):
                peer = self.connect()
                peer.sendall(start)
                peer.settimeout(0.5)
                with self.assertRaises(TimeoutError):
                    for _ in range(MOST_FLOODED // len(block)):
                        peer.sendall(block)
                self.assertEqual(self.ask("/"), (200, "hello"))

    def test_a_flood_waits_for_a_handshake_that_is_suspended(self) -> None:
        self.start(program("stalled_handshake.js"))
        hello = ssl.MemoryBIO()
        with self.assertRaises(ssl.SSLWantReadError):
            ssl.create_default_context().wrap_bio(ssl.MemoryBIO(), hello, server_hostname="a.test").do_handshake()
        peer = self.connect()
        peer.sendall(hello.read())
        peer.settimeout(0.5)
        with self.assertRaises(TimeoutError):
            for _ in range(MOST_FLOODED >> 16):
                peer.sendall(bytes(1 << 16))

    def test_peers_that_stall_or_reset_leave_no_descriptor(self) -> None:
        self.start(program("server.js"))
        self.connect().sendall(REQUEST % b"never")
        self.wait_until(lambda: self.ask("/connections") == (200, "2"))
        before = self.descriptor_count()
        count = min(300, resource.getrlimit(resource.RLIMIT_NOFILE)[0] // 2)
        peers = [self.connect() for _ in range(count)]
        for index, peer in enumerate(peers):
            peer.sendall([b"", b"GET / HT", REQUEST % b"never", REQUEST % b"large"][index % 4])
        self.wait_until(lambda: self.ask("/connections") == (200, str(count + 2)))
        for index, peer in enumerate(peers):
            peer.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", index % 3 > 0, 0))
            peer.close()
        self.wait_until(lambda: self.ask("/connections") == (200, "2") and self.descriptor_count() <= before)

    def test_the_example_in_lua_serves_others_while_one_waits(self) -> None:
        self.start(str(HERE.parent.parent / "examples" / "server.lua"))
        waiting = self.connect()
        waiting.sendall(b"POST /shout HTTP/1.0\r\nContent-Length: 4\r\n\r\nha")
        self.assertEqual([self.ask("/"), self.ask("/absent")], [(200, "Hello from Lua\n"), (404, "Not found\n")])
        self.assertEqual(self.ask("/slow"), (200, "Worth the wait\n"))
        waiting.sendall(b"lf")
        with waiting.makefile("rb") as answer:
            self.assertTrue(answer.read().endswith(b"\r\n\r\nHALF\n"))


if __name__ == "__main__":
    unittest.main()
