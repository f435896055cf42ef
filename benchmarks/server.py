"""The servers of benchmarks/servers under wrk, beside node. It fails if a target is missed.

For express, NODE_PATH must name a node_modules that has it. All traffic stays on loopback.
"""

import argparse
import os
import re
import resource
import select
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

PATH = "/users/42?fields=name"
PATIENCE = 30  # Seconds.
MOST_SECONDS = 300  # For all of the requests under which memory is watched.
# Garbage makes memory rise and fall, so the peak of a whole run is compared with the peak of its first half.
FLAT = 1.1
MILLISECONDS = {"us": 0.001, "ms": 1, "s": 1000}


class Sizes(NamedTuple):
    warm_up_seconds: int
    rounds: int
    round_seconds: int
    requests: int
    connections: int
    connection_rounds: int  # Each opens all of them, and closes them again.


FULL = Sizes(warm_up_seconds=10, rounds=5, round_seconds=3, requests=1_000_000, connections=10_000,
             connection_rounds=16)
SHORT = Sizes(warm_up_seconds=1, rounds=1, round_seconds=1, requests=20_000, connections=500, connection_rounds=4)


class Load(NamedTuple):
    requests: int
    rate: float
    slow_milliseconds: float  # The 99th percentile.
    cpu_microseconds: float  # That the server spent on each request.


class Server:
    def __init__(self, pid: int, port: int) -> None:
        self.folder, self.port = Path(f"/proc/{pid}"), port
        self.load(1)  # The first requests open descriptors that are kept.
        time.sleep(0.5)
        self.usual_descriptors = self.descriptors()

    def descriptors(self) -> int:
        return len(os.listdir(self.folder / "fd"))

    def descriptors_left(self) -> int:
        deadline = time.monotonic() + PATIENCE
        while self.descriptors() > self.usual_descriptors and time.monotonic() < deadline:
            time.sleep(0.05)
        return self.descriptors() - self.usual_descriptors

    def megabytes(self) -> float:
        return int((self.folder / "statm").read_text().split()[1]) * resource.getpagesize() / 2**20

    def cpu_seconds(self) -> float:
        user, system = (self.folder / "stat").read_text().rsplit(")")[-1].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def load(self, seconds: int) -> Load:
        start = self.cpu_seconds()
        command = ["wrk", "-t1", "-c50", f"-d{seconds}s", "--latency", f"http://127.0.0.1:{self.port}{PATH}"]
        report = subprocess.run(command, stdout=subprocess.PIPE, text=True, timeout=seconds + PATIENCE).stdout
        found = re.search(r"99%\s+([\d.]+)(\w+)\s+(\d+) requests.*Requests/sec:\s+([\d.]+)", report, re.S)
        if not found or "Non-2xx" in report or "Socket errors" in report:
            sys.exit(f"some requests failed:\n{report}")
        count = int(found[3])
        return Load(count, float(found[4]), float(found[1]) * MILLISECONDS[found[2]],
                    (self.cpu_seconds() - start) * 1e6 / count)


@contextmanager
def serving(engine: str, name: str) -> Iterator[Server]:
    script = Path(__file__).parent / "servers" / f"{name}.js"
    with subprocess.Popen([engine, script], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            port = process.stdout.readline() if select.select([process.stdout], [], [], PATIENCE)[0] else ""
            if not port:
                sys.exit(f"{engine} did not start {script}")
            yield Server(process.pid, int(port))
        finally:
            process.kill()


def show(label: str, figures: list[float], target: str = "", is_met: bool = True) -> bool:
    print(f"{label:<44}{figures[0]:10.1f}{figures[1]:10.1f}  {target}{'' if is_met else ': MISSED'}", flush=True)
    return is_met


def measure_speed(engines: list[str], name: str, sizes: Sizes) -> bool:
    """Medians of rounds that alternate, so that a busy machine slows both alike."""
    with serving(engines[0], name) as ours, serving(engines[1], name) as theirs:
        for server in ours, theirs:
            server.load(sizes.warm_up_seconds)
        rounds = [(ours.load(sizes.round_seconds), theirs.load(sizes.round_seconds)) for _ in range(sizes.rounds)]
    rates, slow, cpu = ([statistics.median(getattr(load, field) for load in loads) for loads in zip(*rounds)]
                        for field in ("rate", "slow_milliseconds", "cpu_microseconds"))
    return all([show(f"{name}: requests a second", rates, "at least node's", rates[0] >= rates[1]),
                show(f"{name}: 99th percentile, ms", slow, "at most 1.5 times node's", slow[0] <= 1.5 * slow[1]),
                show(f"{name}: CPU time for a request, us", cpu)])


def memory_under_requests(server: Server, sizes: Sizes) -> Iterator[float]:
    """Yields it each second."""
    count = 0
    for _ in range(MOST_SECONDS):
        count += server.load(1).requests
        yield server.megabytes()
        if count >= sizes.requests:
            return
    sys.exit(f"only {count} requests were answered in {MOST_SECONDS} seconds")


def ask(peer: socket.socket, connection: str) -> None:
    peer.sendall(f"GET {PATH} HTTP/1.1\r\nHost: a\r\nConnection: {connection}\r\n\r\n".encode())
    if not peer.recv(4096).startswith(b"HTTP/1.1 200"):
        sys.exit("a request failed")


def memory_under_connections(server: Server, sizes: Sizes) -> Iterator[float]:
    """Yields it while all are open, in each round."""
    for _ in range(sizes.connection_rounds):
        with ExitStack() as stack:
            peers = []
            for _ in range(sizes.connections):
                peers.append(stack.enter_context(socket.create_connection(("127.0.0.1", server.port), PATIENCE)))
                ask(peers[-1], "keep-alive")
            yield server.megabytes()
            for peer in peers:  # The side that closes first cannot use its port again for a minute.
                ask(peer, "close")
                peer.recv(1)
        server.descriptors_left()


def measure_memory(engines: list[str], name: str, sizes: Sizes) -> bool:
    readings = memory_under_requests if name == "requests" else memory_under_connections
    first: list[float] = []
    most: list[float] = []
    left: list[float] = []
    for engine in engines:
        with serving(engine, "http") as server:
            megabytes = list(readings(server, sizes))
            first.append(max(megabytes[:(len(megabytes) + 1) // 2]))
            most.append(max(megabytes))
            left.append(server.descriptors_left())
    return all([show(f"{name}: most MB in the first half", first, f"grows at most {FLAT} times",
                     most[0] <= FLAT * first[0]),
                show(f"{name}: most resident MB", most, "at most node's", most[0] <= most[1]),
                show(f"{name}: descriptors left open", left, "none", left[0] <= 0)])


BENCHMARKS = {"http": measure_speed, "express": measure_speed, "requests": measure_memory,
              "connections": measure_memory}


def main() -> None:
    names = list(BENCHMARKS)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weft")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(names)}; by default, all")
    parser.add_argument("--short", action="store_true", help="only show that it runs; the figures mean little")
    options = parser.parse_args()
    if unknown := set(options.names) - set(names):
        parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    engines = [options.weft, os.environ.get("NODE", "node")]
    print(f"{'':<44}{'weft':>10}{'node':>10}")
    outcomes = [BENCHMARKS[name](engines, name, SHORT if options.short else FULL) for name in options.names or names]
    sys.exit(not all(outcomes))


if __name__ == "__main__":
    main()
