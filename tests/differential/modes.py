"""The ways in which a batch of programs is run."""

import json
import socket
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from generate import Program

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "debugger"))

from client import Client  # noqa: E402

PEERS = {"lua": "lua5.4", "js": "node"}


@dataclass(frozen=True)
class Mode:
    """The driver optimizes only the chosen programs, with their helpers inlined, and gives the rest to the baseline
    compiler."""

    flags: tuple[str, ...]
    chooses_one_in: int = 1
    runs_the_rest: bool = True


def on_both_back_ends(name: str, *flags: str, quick: int, llvm: int, runs_the_rest: bool = False) -> dict[str, Mode]:
    """Each back end gets one program in so many. LLVM is far slower, so it gets fewer."""
    return {name: Mode(("--test-hooks", "--back-end=quick", *flags), quick, runs_the_rest),
            f"{name}-llvm": Mode(("--test-hooks", "--back-end=llvm", *flags), llvm, runs_the_rest=False)}


REFERENCE = "off"
MODES = {
    REFERENCE: Mode(("--jit=off",)),
    "baseline": Mode(("--jit=baseline", "--stress=jit")),
    **on_both_back_ends("optimized", "--verify", quick=1, llvm=23),
    **on_both_back_ends("stress", "--stress=deopt,gc", quick=11, llvm=101),
    # Each pass is off in one of these two, and the code must be right all the same.
    **on_both_back_ends("untyped", "--verify", "--disable-pass=infer-types,remove-dead-code,form-switches,use-ranges",
                        quick=23, llvm=211),
    **on_both_back_ends("redundant", "--verify",
                        "--disable-pass=eliminate-redundancy,eliminate-allocations,hoist-checks", quick=29, llvm=223),
    **on_both_back_ends("sampled", "--sample", quick=13, llvm=163, runs_the_rest=True),
    **on_both_back_ends("traced", "--profile", quick=17, llvm=173, runs_the_rest=True),
    **on_both_back_ends("debugged", "--debug-listen=0", "--debug-wait", quick=47, llvm=181, runs_the_rest=True),
    # Every helper is optimized alone too, and so are loops and regular expressions.
    "eager": Mode(("--stress=jit,deopt", "--back-end=quick"), chooses_one_in=31, runs_the_rest=False),
    # Quick code soon runs out of fuel here, and hands over to LLVM's.
    "handing-over": Mode(("--stress=jit,deopt",), chooses_one_in=127, runs_the_rest=False),
    "explained": Mode(("--test-hooks", "--explain", "--dump=graph,llvm,asm"), chooses_one_in=251, runs_the_rest=False),
    "peer": Mode(()),
}

# In functions that the programs inline. A condition that holds stops only in a chosen program, as a stop is slow.
BREAKPOINTS = {
    "lua": {"twice": "n == 3 and is_chosen", "risky": "n == 7 and is_chosen", "poke": "shared == 99"},
    "js": {"twice": "n === 3 && isChosen", "risky": "n === 7 && isChosen", "poke": "n === 0.125"},
}
STOPS_PER_BATCH = 200


def write_batch(file: Path, programs: list[Program], chosen: set[int]) -> Path:
    """Returns the driver that reads it."""
    if programs[0].language == "js":
        file.write_text(json.dumps([[each.seed, each.seed in chosen, each.source] for each in programs]))
        return HERE / "drivers/driver.js"
    file.write_text("".join(f"{each.seed} {each.seed in chosen}\n{each.source}\f" for each in programs))
    return HERE / "drivers/driver.lua"


def debug(port: int, language: str) -> None:
    """At each stop, looks at every frame's variables, and then steps or goes on."""
    with socket.create_connection(("127.0.0.1", port)) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        client = Client(connection.makefile("rb"), connection.makefile("wb"))
        client.ask("initialize")
        client.ask("attach")
        conditions = BREAKPOINTS["js" if language == "js" else "lua"]
        client.ask("setFunctionBreakpoints",
                   breakpoints=[{"name": name, "condition": condition} for name, condition in conditions.items()])
        client.ask("setExceptionBreakpoints", filters=[])
        client.ask("configurationDone")
        stops = 0
        while (event := client.wait("event", "stopped", "terminated", patience=None))["event"] == "stopped":
            client.thread = event["body"]["threadId"]
            for frame in client.frames()[:3]:
                for scope in client.ask("scopes", frameId=frame["id"])["scopes"][:1]:
                    client.children(scope)
            stops += 1
            if stops == STOPS_PER_BATCH:
                client.ask("setFunctionBreakpoints", breakpoints=[])
            client.ask(["continue", "stepOut", "next", "continue", "stepIn"][stops % 5], threadId=client.thread)


def run(weft: str, mode: str, programs: list[Program], chosen: set[int], folder: Path) -> tuple[int, str, str]:
    """One process takes them all. Gives its status, its output and its last words."""
    language, batch = programs[0].language, folder / "programs"
    driver = write_batch(batch, programs, chosen)
    time_limit = f"--max-time={60 + 5 * len(programs)}"
    command = [PEERS[language]] if mode == "peer" else [weft, time_limit, *MODES[mode].flags]
    with (folder / "output").open("w+", errors="replace") as output:
        with subprocess.Popen([*command, driver, batch], stdout=output, stderr=subprocess.PIPE) as process:
            assert process.stderr
            complaint = ""
            if "--debug-wait" in command:
                try:
                    debug(int(process.stderr.readline().split(b":")[-1]), language)
                except (AssertionError, OSError) as failure:
                    complaint = f"the debugger failed: {failure}"
            errors = process.stderr.read().decode(errors="replace").strip()[-500:]
        output.seek(0)
        return process.returncode or bool(complaint), output.read(), errors + complaint
