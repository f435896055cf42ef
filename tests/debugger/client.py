"""A small client of the Debug Adapter Protocol, and scripts whose lines are named by comments such as `-- @call`."""

import json
import os
import queue
import re
import textwrap
import threading
from pathlib import Path
from typing import IO, Any

PATIENCE = int(os.environ.get("WEFT_PATIENCE", 60))
Json = dict[str, Any]


def framed(message: Json) -> bytes:
    body = json.dumps(message, ensure_ascii=False).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


class Script:
    def __init__(self, path: Path, text: str) -> None:
        self.path = str(path)
        text = textwrap.dedent(text).lstrip("\n")
        path.write_text(text)
        self.lines = {name: number for number, line in enumerate(text.split("\n"), 1)
                      for name in re.findall(r"@(\w+)", line)}


class Client:
    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self.writer = writer
        self.sequence = 0
        self.output = ""
        self.log: list[Json] = []
        self.unread: list[Json] = []
        self.thread = 1
        self.incoming: queue.Queue[Json | None] = queue.Queue()
        threading.Thread(target=self.read, args=[reader], daemon=True).start()

    def read(self, reader: IO[bytes]) -> None:
        try:
            while header := reader.readline():
                reader.readline()
                self.incoming.put(json.loads(reader.read(int(header.split(b":")[1])).decode()))
        except (OSError, ValueError):
            pass
        self.incoming.put(None)

    def write(self, data: bytes) -> None:
        self.writer.write(data)
        self.writer.flush()

    def send(self, command: str, **arguments: Any) -> int:
        self.sequence += 1
        self.write(framed({"seq": self.sequence, "type": "request", "command": command, "arguments": arguments}))
        return self.sequence

    def wait(self, key: str, *values: Any, patience: int | None = PATIENCE) -> Json:
        while not any(message.get(key) in values for message in self.unread):
            message = self.incoming.get(timeout=patience)
            assert message is not None, f"the connection ended before {values}; output: {self.output}"
            self.log.append(message)
            if message.get("event") == "output":
                self.output += message["body"]["output"]
            self.unread.append(message)
        found = next(message for message in self.unread if message.get(key) in values)
        self.unread.remove(found)
        return found

    def ask(self, command: str, **arguments: Any) -> Json:
        response = self.wait("request_seq", self.send(command, **arguments))
        assert response["success"], f"{command}: {response['message']}"
        return dict(response["body"])

    def refusal(self, command: str, **arguments: Any) -> str:
        response = self.wait("request_seq", self.send(command, **arguments))
        assert not response["success"], f"{command} succeeded: {response}"
        return str(response["message"])

    def set_breakpoints(self, script: Script, *names: str, **rules: str) -> list[Json]:
        wanted: list[Json] = [{"line": script.lines[name], **rules} for name in names]
        return list(self.ask("setBreakpoints", source={"path": script.path}, breakpoints=wanted)["breakpoints"])

    def stopped(self) -> Json:
        event = self.wait("event", "stopped", "terminated")
        assert event["event"] == "stopped", f"the program ended; output: {self.output}"
        assert event["body"]["allThreadsStopped"]
        self.thread = event["body"]["threadId"]
        return dict(event["body"])

    def go(self, command: str = "continue") -> Json:
        self.ask(command, threadId=self.thread)
        return self.stopped()

    def ended(self) -> int:
        event = self.wait("event", "stopped", "exited")
        assert event["event"] == "exited", f"it stopped: {event}, {self.frames()[:1]}"
        self.wait("event", "terminated")
        return int(event["body"]["exitCode"])

    def finish(self) -> str:
        self.ask("continue", threadId=self.thread)
        assert self.ended() == 0, self.output
        return self.output

    def frames(self, thread: int | None = None) -> list[Json]:
        return list(self.ask("stackTrace", threadId=thread or self.thread)["stackFrames"])

    def line(self) -> int:
        return int(self.frames()[0]["line"])

    def evaluate(self, text: str, level: int = 0) -> str:
        return str(self.ask("evaluate", expression=text, frameId=self.frames()[level]["id"])["result"])

    def scopes(self, level: int = 0) -> list[Json]:
        return list(self.ask("scopes", frameId=self.frames()[level]["id"])["scopes"])

    def children(self, holder: Json, **page: Any) -> dict[str, str]:
        listed = self.ask("variables", variablesReference=holder["variablesReference"], **page)["variables"]
        return {variable["name"]: variable["value"] for variable in listed}

    def scope(self, name: str, level: int = 0) -> Json:
        return next(scope for scope in self.scopes(level) if scope["name"] == name)

    def assign(self, holder: Json, name: str, value: str) -> str:
        answer = self.ask("setVariable", variablesReference=holder["variablesReference"], name=name, value=value)
        return str(answer["value"])
