"""Workers at their limits and in the tools, through the executable that WEFT names."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

WEFT = os.environ["WEFT"]
PARENT = """
    const { Worker } = require("worker_threads");
    const worker = new Worker(process.argv[2], JSON.parse(process.argv[3] ?? "{}"));
    worker.on("error", error => console.log(error.code)).on("exit", status => console.log(status));
    """


class ThreadsTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "parent.js").write_text(PARENT)

    def run_worker(self, name: str, text: str, *flags: str, **options: object) -> subprocess.CompletedProcess[str]:
        (self.folder / name).write_text(text)
        result = subprocess.run([WEFT, *flags, "parent.js", f"./{name}", json.dumps(options)], cwd=self.folder,
                                capture_output=True, text=True, timeout=60)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result

    def test_a_full_heap_ends_only_the_worker(self) -> None:
        hoarders = {"a.js": "globalThis.all = []; for (;;) all.push({})", "a.lua": "while 1 do all = {all} end"}
        for name, text in hoarders.items():
            for megabytes in 0, 1, 8:
                with self.subTest(name=name, megabytes=megabytes):
                    result = self.run_worker(name, text, resourceLimits={"maxOldGenerationSizeMb": megabytes})
                    self.assertEqual(result.stdout, "ERR_WORKER_OUT_OF_MEMORY\n1\n")

    def test_lua_workers_share_the_standard_streams_and_lose_nothing(self) -> None:
        (self.folder / "echo.lua").write_text('for byte in io.stdin:lines(1) do io.write(byte) print "line" end')
        script = 'for (let n = 0; n < 3; n++) new (require("worker_threads").Worker)("./echo.lua")'
        output = subprocess.check_output([WEFT, "--lang=js", "-e", script], cwd=self.folder, input="x" * 30000,
                                         text=True, timeout=60)
        self.assertEqual((output.count("x"), output.count("line\n"), len(output)), (30000, 30000, 180000))

    def test_lua_path_is_the_worker_s_own_unless_it_is_to_be_ignored(self) -> None:
        for flag, expected in ("--jit=on", "true\n0\n"), ("-E", "false\n0\n"):
            result = self.run_worker("a.lua", "print(package.path == '/own/?')", flag, env={"LUA_PATH": "/own/?"})
            self.assertEqual(result.stdout, expected)

    def test_a_lua_worker_has_its_arguments_and_can_close_as_it_exits(self) -> None:
        text = "local _ <close> = setmetatable({}, {__close = function() print(#arg) end}) print(...) os.exit(7, true)"
        self.assertEqual(self.run_worker("a.lua", text, argv=["b", "c"]).stdout, "b\tc\n2\n7\n")

    def test_a_worker_reaches_the_highest_tier(self) -> None:
        text = "const f = x => x + 1; hooks.optimize(f, 1); console.log(hooks.tier(f))"
        self.assertEqual(self.run_worker("a.js", text, "--test-hooks").stdout, "optimized\n0\n")

    def test_a_profile_has_a_thread_for_the_worker(self) -> None:
        self.run_worker("a.ts", "function leaf(n: number) {}\nleaf(1); leaf(2)", "--profile=trace.json")
        events = json.loads((self.folder / "trace.json").read_text())["traceEvents"]
        threads = {event["args"]["name"]: event["tid"] for event in events if event["name"] == "thread_name"}
        self.assertEqual([event["tid"] for event in events if event["name"] == "leaf"], [threads["runtime 2"]] * 2)

    def test_the_sampler_sees_the_worker(self) -> None:
        text = "local function spin() for _ = 1, 1e5 do end end\nlocal stop = os.clock() + 0.2\n"
        result = self.run_worker("a.lua", text + "while os.clock() < stop do spin() end", "--sample")
        self.assertRegex(result.stderr, r"spin +\S*a.lua:1 +lua")

    def test_a_worker_says_when_it_has_no_descriptors(self) -> None:
        text = 'new worker_threads.Worker("", { eval: true }).on("error", error => console.log(error.code))'
        outcomes = set()
        for limit in range(8, 32):
            command = ["prlimit", f"--nofile={limit}", WEFT, "--lang=js", "-e", text]
            outcomes.add(subprocess.run(command, capture_output=True, text=True, timeout=60).stdout)
        self.assertEqual(outcomes, {"", "ERR_WORKER_INIT_FAILED\n"})

    def test_the_program_ends_while_a_worker_is_busy(self) -> None:
        text = "new worker_threads.Worker('for (;;);', { eval: true }).on('online', () => process.exit(3))"
        for flag in "--jit=on", "--sample", "--coverage":
            result = subprocess.run([WEFT, flag, "--lang=js", "-e", text], capture_output=True, timeout=60)
            self.assertEqual(result.returncode, 3)


if __name__ == "__main__":
    unittest.main()
