"""WebAssembly in the debugger: by lines of C where it has DWARF, and otherwise by instructions."""

import subprocess
import unittest

from support import DebuggerTest

SUM = """
    __attribute__((noinline)) static int square(int n) {
      return n * n;                        // @square
    }
    __attribute__((export_name("sum"))) int sum(int count) {
      int total = 0;                       // @start
      for (int i = 1; i <= count; i++)     // @header
        total += square(i);                // @add
      return total;                        // @end
    }
    """

SCALE = """
    static inline int share(int parts) {
      return 100 / parts;                  // @share
    }
    struct Scale {
      __attribute__((noinline)) static float half(int n) { return n / 2.0f; }
    };
    __attribute__((export_name("scale"))) float scale(int parts) {
      return Scale::half(share(parts)) + 1;
    }
    """

STORE = """
    (module
      (memory 1)
      (func $store (export "store") (param $at i32) (param $wide i64) (result i32) (local $half f32)
        (local.set $half (f32.const 0.5))
        (i64.store (local.get $at) (local.get $wide))
        (local.get $at)))
    """


class WebAssemblyTest(DebuggerTest):
    def build(self, *command: str) -> None:
        subprocess.run(command, cwd=self.folder, check=True)

    def test_lines_of_c(self) -> None:
        source = self.script("sum.c", SUM)
        self.build("clang-19", "--target=wasm32", "-g", "-nostdlib", "-Wl,--no-entry", "sum.c", "-o", "sum.wasm")
        main = self.script("main.js", """
            const { sum } = require("./sum.wasm");
            for (let round = 0; round < 50; round++) sum(0);
            const total = sum(2);              // @call
            console.log(total);                // @after
            """)
        client = self.prepare(main)
        client.set_breakpoints(source, "square")
        client.ask("configurationDone")
        client.stopped()
        self.assertEqual([(frame["name"], frame["line"]) for frame in client.frames()[:2]],
                         [("square", source.lines["square"]), ("sum", source.lines["add"])])
        client.set_breakpoints(source)
        self.assert_steps(client, source, "stepOut", "add")
        self.assert_steps(client, source, "next", "header add header end")
        self.assert_steps(client, main, "stepOut", "call")
        self.assertEqual(client.finish(), "5\n")

    def test_optimized_cpp(self) -> None:
        source = self.script("scale.cpp", SCALE)
        self.build("clang-19", "--target=wasm32", "-O1", "-g", "-nostdlib", "-Wl,--no-entry", "scale.cpp", "-oa.wasm")
        client = self.prepare(self.script("main.lua", 'print(require("wasm:./a.wasm").scale(20))'))
        client.set_breakpoints(source, "share")
        client.ask("setFunctionBreakpoints", breakpoints=[{"name": "Scale::half"}])
        client.ask("configurationDone")
        client.stopped()
        self.assert_at(client, source, "share")
        client.go("continue")
        self.assertEqual(client.frames()[0]["name"], "Scale::half(int)")
        client.go("stepOut")
        self.assertEqual(client.children(client.scope("Returned")), {"value": "2.5"})
        returned = client.scope("Returned")["variablesReference"]
        refusal = client.refusal("setVariable", variablesReference=returned, name="value", value="'text'")
        self.assertIn("cannot be assigned", refusal)
        client.assign(client.scope("Returned"), "value", "7.5")
        self.assertEqual(client.finish(), "8.5\n")

    def test_locals_and_memory_in_a_listing(self) -> None:
        self.script("store.wat", STORE)
        self.build("wat2wasm", "--debug-names", "store.wat")
        main = self.script("main.lua", """
            local store = require("wasm:./store.wasm").store
            for _ = 1, 50 do store(0, 1) end
            print(store(8, 1 << 40))
            """)
        client = self.prepare(main)
        client.ask("setFunctionBreakpoints", breakpoints=[{"name": "store", "condition": "at == 8"}])
        client.ask("configurationDone")
        client.stopped()
        listing = client.ask("source", sourceReference=client.frames()[0]["source"]["sourceReference"])["content"]
        while "i64.store" not in listing.splitlines()[client.line() - 1]:
            client.go("next")
        self.assertEqual(client.children(client.scope("Local")), {"at": "8", "wide": str(1 << 40), "half": "0.5"})
        client.go("next")
        self.assertEqual(client.evaluate("memory:get('i64', at) // 2"), str(1 << 39))
        refusal = client.refusal("evaluate", expression="at = 1.5", frameId=client.frames()[0]["id"])
        self.assertIn("cannot hold", refusal)
        client.assign(client.scope("Local"), "at", "77")
        self.assertEqual(client.finish(), "77\n")


if __name__ == "__main__":
    unittest.main()
