"""Scopes, values, evaluation and assignment."""

import unittest

from client import Script
from support import OPTIMIZES_AT_ONCE, DebuggerTest

NESTED = {"nested.lua": """
    local captured = 1
    local function stop(flag)
      if flag then
        local inside = 0                    -- @stop
      end
    end
    local function middle(parameter)
      local LIMIT <const> = 9
      local point = {x = parameter}
      do local gone = 0 end
      for index = 1, 1 do
        do
          local parameter = 5
          stop(point.x == 200)
          point.x = point.x + parameter
        end
      end
      local later = point.x + captured + parameter
      return later
    end
    local result
    for i = 1, 200 do result = middle(i) end
    print(result)
    """, "nested.js": """
    let captured = 1;
    function stop(flag) {
      if (flag) {
        let inside = 0;                     // @stop
      }
    }
    function middle(parameter) {
      const LIMIT = 9;
      const point = {x: parameter};
      { let gone = 0; }
      for (let index = 1; index <= 1; index++) {
        {
          let parameter = 5;
          stop(point.x == 200);
          point.x = point.x + parameter;
        }
      }
      let later = point.x + captured + parameter;
      return later;
    }
    let result;
    for (let i = 1; i <= 200; i++) result = middle(i);
    console.log(result);
    """}


class InspectionTest(DebuggerTest):
    def nested(self) -> list[Script]:
        return [self.script(name, text) for name, text in NESTED.items()]

    def test_scopes_nest(self) -> None:
        for script in self.nested():
            client = self.launch(script, "stop")
            scopes = client.scopes(1)
            self.assertEqual([scope["name"] for scope in scopes],
                             ["Block", "Block", "Local", "Closure", "Enclosing", "Globals"])
            self.assertEqual([scope["expensive"] for scope in scopes], [False] * 4 + [True] * 2)
            inner, loop, local, closure = (client.children(scope) for scope in scopes[:4])
            self.assertEqual((inner, loop), ({"parameter": "5"}, {"index": "1"}))
            self.assertIn(local.pop("point"), ["{x = 200}", "{x: 200}"])
            self.assertEqual(local, {"parameter": "200", "LIMIT": "9"})
            self.assertEqual(closure["captured"], "1")

    def test_assignments_persist_in_any_frame(self) -> None:
        for script in self.nested():
            client = self.launch(script, "stop")
            client.evaluate("parameter = 10000", 1)
            client.evaluate("point.x = 1000", 1)
            client.assign(client.scope("Closure", 1), "captured", "LIMIT + 1")
            client.assign(client.scope("Local", 1), "parameter", "100")
            self.assertIn("constant", client.refusal("evaluate", expression="LIMIT = 1",
                                                     frameId=client.frames()[1]["id"]))
            self.assertEqual(client.finish(), "11110\n")

    def test_a_parameter_and_its_argument_are_one_variable(self) -> None:
        script = self.script("sloppy.js", """
            function largest(a, b) {
              return Math.max.apply(null, arguments) + b; // @stop
            }
            console.log(largest(1, 2));""")
        client = self.launch(script, "stop")
        client.evaluate("a = 50, arguments[1] = 7")
        self.assertEqual(client.finish(), "57\n")

    @unittest.skipUnless(OPTIMIZES_AT_ONCE, "it needs optimized frames")
    def test_optimized_and_inlined_frames(self) -> None:
        for name, text in {"hot.lua": """
            local function stop(flag)
              if flag then
                local x = 0 -- @stop
              end
            end
            local function inlined(n) local pair = {n, n} pcall(stop, n == 500) return pair[1] + n end
            local function outer(n) local kept = n * 2 return (inlined(n)) + kept end
            local result
            for i = 1, 500 do result = outer(i) end
            print(result)""", "hot.js": """
            function stop(flag) {
              if (flag) {
                let x = 0; // @stop
              }
            }
            function inlined(n) { const pair = [0, n]; Reflect.apply(stop, null, [n == 500]); return pair[1] + n; }
            function outer(n) { let kept = n * 2; return inlined(n) + kept; }
            let result;
            for (let i = 1; i <= 500; i++) result = outer(i);
            console.log(result);
                """}.items():
            client = self.launch(self.script(name, text), "stop")
            frames = client.frames()
            self.assertEqual((frames[2]["name"], frames[2]["tier"]), ("inlined", "inlined"))
            self.assertIn(frames[3]["tier"], ["optimized", "inlined"])
            self.assertEqual(client.evaluate("kept", 3), "1000")
            for expression, level in ("kept = 1", 3), ("n = 20", 2), ("pair[1] = 300", 2):
                client.evaluate(expression, level)
            self.assertEqual(client.finish(), "321\n")

    def test_listing_runs_no_script(self) -> None:
        for name, text in {"quiet.lua": """
            local function loud() print("ran") end
            local value = setmetatable({a = 1}, {__index = loud, __pairs = loud, __tostring = loud, __len = loud})
            local x = 1 -- @here""", "quiet.js": """
            const loud = () => console.log("ran");
            const proxy = new Proxy({}, {get: loud, ownKeys: loud, getPrototypeOf: loud});
            const value = {a: 1, get b() { loud(); }, toString: loud, proxy};
            let x = 1; // @here
                """}.items():
            client = self.launch(self.script(name, text), "here")
            client.children(client.scope("Local"))
            self.assertEqual(client.children(client.ask("evaluate", expression="value"))["a"], "1")
            self.assertEqual(client.finish(), "")

    def test_values_read_as_in_their_language(self) -> None:
        for name, text, shown in [
            ("values.lua", "local function f(...)\n return -- @here\nend f(1, 2)",
             {"1.0": "1.0", "'a\\0\\255é\\27'": '"a\\x00\\xffé\\x1b"', "...": "1, 2", "nil": "nil",
              "{1, {2}, [true] = 'x'}": '{1, {...}, [true] = "x"}', "print": "built-in print"}),
            ("values.js", "class A { #p = 3; m() {\n return this.#p; // @here\n} } new A().m();",
             {"-0": "-0", "2n": "2n", "'é\\ud800'": '"é\\ud800"', "this": "A {#p: 3}", "this.#p": "3",
              "[1, , 3]": "Array(3) [1, <empty>, 3]", "new Map([['k', 1]])": 'Map(1) {["k"]: 1}', "{a: null}":
              "{a: null}", "new Uint8Array(2)": "Uint8Array(2) [0, 0]", "/a/g": "/a/g"})]:
            client = self.launch(self.script(name, text), "here")
            self.assertEqual({text: client.evaluate(text) for text in shown}, shown)

    def test_large_tables_come_in_pages(self) -> None:
        for name, text, first in [
                ("big.lua", "local t = {name = 1}\nfor i = 1, 30000 do t[i] = i end\nreturn -- @here", 1),
                ("big.js", "const t = Array.from({length: 30000}, (_, i) => i);\nt.name = 1;\nt.x; // @here", 0)]:
            client = self.launch(self.script(name, text), "here")
            table = client.ask("evaluate", expression="t")
            self.assertEqual(table["indexedVariables"], 30000)
            self.assertEqual(client.children(table, filter="indexed", start=20000, count=2),
                             {f"[{i}]": str(i) for i in (20000 + first, 20001 + first)})
            self.assertEqual(client.children(table, filter="named")["name"], "1")
            client.assign(table, "[25000]", "-1")
            self.assertEqual(client.evaluate("t[25000]"), "-1")

    def test_a_suspended_coroutine_is_a_thread(self) -> None:
        client = self.launch(self.script("thread.lua", """
            local worker = coroutine.wrap(function(n) coroutine.yield() print(n) end)
            worker(1)
            worker() -- @here"""), "here")
        frames = client.frames(client.ask("threads")["threads"][1]["id"])
        self.assertEqual([frame["name"] for frame in frames], ["coroutine.yield", "(anonymous)"])
        client.ask("evaluate", expression="n = n + 1", frameId=frames[1]["id"])
        self.assertEqual(client.finish(), "2\n")

    def test_a_stopped_coroutine_can_resume_those_that_share_its_stack(self) -> None:
        client = self.launch(self.script("shared.lua", """
            local workers = {}
            for i = 1, 1200 do
              workers[i] = coroutine.wrap(function() while true do i = coroutine.yield(i) + i end end)
              workers[i]()
            end
            function wake_all()
              local sum = 0
              for _, worker in ipairs(workers) do sum = sum + worker(1) end
              return sum
            end
            coroutine.wrap(function(n)
              print(n) -- @here
            end)(1)"""), "here")
        client.ask("evaluate", expression="n = n + wake_all()", frameId=client.frames()[0]["id"])
        self.assertEqual(client.finish(), f"{sum(range(1, 1202))}\n")

    def test_frames_and_references_die_on_resume(self) -> None:
        for script in self.nested():
            client = self.launch(script, "stop")
            frame, scope = client.frames()[0], client.scope("Local")
            client.go("next")
            client.frames()
            self.assertIn("no frame", client.refusal("scopes", frameId=frame["id"]))
            self.assertIn("no frame", client.refusal("evaluate", expression="1", frameId=frame["id"]))
            self.assertIn("no variable", client.refusal("variables", variablesReference=scope["variablesReference"]))

    def test_pause_ends_an_endless_evaluation(self) -> None:
        for script, loop in zip(self.nested(), ["while true do end", "for (;;);"]):
            client = self.launch(script, "stop")
            request = client.send("evaluate", expression=loop)
            client.ask("pause")
            self.assertIn("interrupted", client.wait("request_seq", request)["message"])
            self.assertEqual(client.finish(), "406\n")

    def test_variables_that_a_function_has_not_captured(self) -> None:
        for name, text in (("outer.lua", """
            local limit = 10
            local function make(hidden)
              return function(point)
                return point.hidden         -- @stop
              end
            end
            make(1)({hidden = 2})
            print(limit)
            """), ("outer.js", """
            let limit = 10;
            function make(hidden) {
              return (point) => {
                return point.hidden;        // @stop
              };
            }
            make(1)({hidden: 2});
            console.log(limit);
                """)):
            client = self.launch(self.script(name, text), "stop", condition="point.hidden < limit")
            self.assertEqual(client.evaluate("limit + point.hidden"), "12")
            self.assertEqual(client.evaluate("hidden"), "1")
            client.evaluate("limit = 3")
            self.assertEqual(client.finish(), "3\n")

    def test_a_namespace_and_a_converted_element(self) -> None:
        self.script("library.mjs", "export let answer = 42;")
        client = self.launch(self.script("main.mjs", """
            import * as library from "./library.mjs";
            const bytes = new Uint8Array(1);
            console.log(library.answer, bytes[0]);    // @stop
            """), "stop")
        self.assertIn("answer: 42", client.evaluate("library"))
        self.assertEqual(client.assign(client.ask("evaluate", expression="bytes"), "[0]", "300"), "44")
        self.assertEqual(client.finish(), "42 44\n")

    def test_variables_have_expressions(self) -> None:
        client = self.launch(self.nested()[0], "stop")
        listed = client.ask("variables", variablesReference=client.scope("Local", 1)["variablesReference"])["variables"]
        point = next(variable for variable in listed if variable["name"] == "point")
        fields = client.ask("variables", variablesReference=point["variablesReference"])["variables"]
        self.assertEqual([field["evaluateName"] for field in fields], ["point.x"])


if __name__ == "__main__":
    unittest.main()
