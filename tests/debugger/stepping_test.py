"""Steps, returned values, restarts and pauses."""

import unittest

from client import Script
from support import DebuggerTest

CALLS = {"calls.lua": """
    local function factorial(n)
      if n <= 1 then                       -- @test
        return 1                           -- @base
      end
      local rest = factorial(n - 1)        -- @recurse
      return n * rest                      -- @multiply
    end
    local function fails() error("no") end -- @fails
    local function main(round)
      local a = factorial(3)               -- @first
      local b = factorial(2)               -- @second
      pcall(fails)                         -- @catches
      return a + b                         -- @last
    end
    local total = 0
    for round = 1, 50 do                   -- @header
      total = total + main(round)          -- @loop
    end
    print(total)                           -- @end
    """, "calls.js": """
    function factorial(n) {
      if (n <= 1) {                        // @test
        return 1;                          // @base
      }
      const rest = factorial(n - 1);       // @recurse
      return n * rest;                     // @multiply
    }
    function fails() { throw 1; }          // @fails
    function main(round) {
      const a = factorial(3);              // @first
      const b = factorial(2);              // @second
      try { fails(); } catch { round++; }  // @catches
      return a + b;                        // @last
    }
    let total = 0;
    for (let round = 1; round <= 50; round++) {  // @header
      total = total + main(round);         // @loop
    }
    console.log(total);                    // @end
    """}


class StepTest(DebuggerTest):
    def calls(self) -> list[Script]:
        return [self.script(name, text) for name, text in CALLS.items()]

    def test_into(self) -> None:
        for script in self.calls():
            client = self.launch(script, "first", condition="round == 50")
            self.assert_steps(client, script, "stepIn", "test recurse test recurse test base recurse multiply recurse")

    def test_over_goes_no_deeper(self) -> None:
        for script in self.calls():
            client = self.launch(script, "first", condition="round == 50")
            client.go("stepIn")
            self.assert_steps(client, script, "next", "recurse multiply")
            self.assertEqual(client.evaluate("n"), "3")
            self.assert_steps(client, script, "next", "first second catches last loop header end")
            client.ask("next")
            self.assertEqual((client.ended(), client.output), (0, "400\n"))

    def test_a_breakpoint_ends_a_step(self) -> None:
        for script in self.calls():
            client = self.launch(script, "first", "base")
            self.assertEqual(client.go("next")["reason"], "breakpoint")
            client.set_breakpoints(script)
            self.assertEqual(client.finish(), "400\n")

    def test_out_shows_a_value_that_can_be_replaced(self) -> None:
        for script in self.calls():
            client = self.launch(script, "first", condition="round == 50")
            client.go("stepIn")
            self.assert_steps(client, script, "stepOut", "first")
            self.assertEqual(client.children(client.scope("Returned")), {"value": "6"})
            self.assertEqual(client.assign(client.scope("Returned"), "value", "round * 20 + 6"), "1006")
            self.assertEqual(client.finish(), "1400\n")

    def test_out_by_an_error_stops_where_it_is_caught(self) -> None:
        for script in self.calls():
            self.assert_steps(self.launch(script, "fails"), script, "stepOut", "catches")

    def test_over_a_tail_call_and_out_of_a_callback(self) -> None:
        script = self.script("tail.lua", """
            local function inner() return 7, 8 end
            local function outer()
              return inner()                              -- @tail
            end
            local a, b = outer()                          -- @caller
            table.sort({3, 1, 2}, function(x, y)          -- @sort
              return x < y                                -- @compare
            end)
            print(a, b)                                   -- @end""")
        client = self.launch(script, "tail")
        self.assert_steps(client, script, "next", "caller")
        self.assertEqual(client.children(client.scope("Returned")), {"value": "7", "value 2": "8"})
        self.assert_steps(client, script, "stepIn", "sort compare compare")
        self.assert_steps(client, script, "stepOut", "sort")
        self.assert_steps(client, script, "next", "end")

    def test_across_languages(self) -> None:
        rules = self.script("rules.lua", """
            return function(amount, round)
              local taxed = round(amount * 1.5)   -- @lua
              return taxed                        -- @result
            end""")
        main = self.script("main.js", """
            const tax = require("./rules.lua");
            function round(x) {
              return Math.round(x);               // @round
            }
            let sum = 0;
            for (let i = 1; i <= 50; i++) {
              sum += tax(i, round);               // @call
            }""")
        client = self.launch(main, "call", condition="i == 49")
        self.assert_steps(client, rules, "stepIn", "lua")
        self.assert_steps(client, main, "stepIn", "round")
        self.assertEqual([client.evaluate("x"), client.evaluate("math.type(amount)", 1), client.evaluate("i", 2)],
                         ["73.5", '"integer"', "49"])
        self.assert_steps(client, rules, "stepOut", "lua")
        self.assert_steps(client, main, "stepOut", "call")
        self.assertEqual(client.children(client.scope("Returned")), {"value": "74"})

    def test_over_a_yield_waits_for_that_coroutine(self) -> None:
        script = self.script("yield.lua", """
            local function worker(name)
              local got = coroutine.yield()   -- @yield
              print(name)                     -- @after
            end                               -- @close
            local a, b = coroutine.wrap(worker), coroutine.wrap(worker)
            a("a") b("b")
            b()                               -- @other
            a()
            print("end")                      -- @end""")
        client = self.launch(script, "yield", condition="name == 'a'")
        self.assertEqual([thread["id"] for thread in client.ask("threads")["threads"]], [1, client.thread])
        self.assert_steps(client, script, "next", "after")
        self.assertEqual((client.evaluate("name"), client.output), ('"a"', "b\n"))
        self.assert_steps(client, script, "next", "close end")
        self.assert_steps(self.launch(script, "other"), script, "stepIn", "after")

    def test_over_an_await_or_a_yield_waits_for_that_call(self) -> None:
        script = self.script("await.js", """
            const sleep = (delay) => new Promise((wake) => setTimeout(wake, delay));
            async function worker(name, delay) {
              await sleep(delay);                                   // @await
              console.log(name);                                    // @after
            }
            function* numbers(name) {
              yield 1;                                              // @yield
              yield 2;                                              // @again
            }
            const [first, second] = [numbers("a"), numbers("b")];
            first.next(); [...second]; first.next();
            worker("a", 200);
            worker("b", 0);""")
        for start, end in ("await", "after"), ("yield", "again"):
            client = self.launch(script, start, condition="name == 'a'")
            self.assert_steps(client, script, "next", end)
            self.assertEqual(client.evaluate("name"), '"a"')

    def test_pause_stops_an_endless_loop(self) -> None:
        for name, text in {"spin.lua": "local n, on = 0, true print('go') while on do n = n + 1 end print(n > 0)",
                           "spin.js": "let n = 0, on = true; console.log('go'); while (on) n++; console.log(n > 0);"
                           }.items():
            client = self.prepare(self.script(name, text))
            client.ask("configurationDone")
            client.wait("event", "output")
            self.assertEqual(client.ask("threads"), {"threads": [{"id": 1, "name": "main"}]})
            while True:
                self.assertEqual(client.go("pause")["reason"], "pause")
                if client.evaluate("n > 1000000") == "true":
                    break
                client.ask("continue")
            client.evaluate("on = false")
            self.assertEqual(client.finish(), "go\ntrue\n")


class RestartTest(DebuggerTest):
    def test_with_the_original_arguments_and_no_clean_up(self) -> None:
        for name, text in {"restart.lua": """
            local log = {}
            local function inner(n)
              local guard <close> = setmetatable({}, {__close = function() log.closed = log.closed + 1 end})
              return n                                 -- @inner
            end
            local function outer(n, list, ...)
              log.entries = log.entries + 1            -- @outer
              n = n * 2; list = nil
              return (select(2, pcall(inner, n + ...)))
            end
            for i = 1, 60 do
              log.entries, log.closed = 0, 0
              log.result = outer(i, {i}, 1)
            end
            print(log.entries .. " " .. log.closed .. " " .. log.result)""", "restart.js": """
            const log = {};
            function inner(n) {
              try {
                return n;                              // @inner
              } catch { log.closed += 100; } finally { log.closed++; }
            }
            function outer(n, list, ...more) {
              log.entries++;                           // @outer
              n = n * 2; list = null;
              return [n + more[0]].map(inner)[0];
            }
            for (let i = 1; i <= 60; i++) {
              log.entries = log.closed = 0;
              log.result = outer(i, {1: i}, 1);
            }
            console.log(log.entries, log.closed, log.result);
                """}.items():
            script = self.script(name, text)
            client = self.launch(script, "inner", condition="n == 121")
            for _ in range(3):
                client.ask("restartFrame", frameId=client.frames()[2]["id"])
                self.assertEqual(client.stopped()["reason"], "restart")
                self.assert_at(client, script, "outer")
                self.assertEqual([client.evaluate("n"), client.evaluate("list[1]")], ["60", "60"])
                client.go()
            self.assertEqual(client.finish(), "4 1 121\n")

    def test_a_constructor_after_its_uncaught_error(self) -> None:
        client = self.launch(self.script("class.js", """
            let isBroken = true;
            class Base { constructor(x) { this.x = x; } }
            class Point extends Base {
              constructor({x}) { super(x); if (isBroken && x == 50) throw new Error("broken"); }
            }
            let last;
            for (let i = 1; i <= 50; i++) last = new Point({x: i});
            console.log(last);"""))
        client.evaluate("isBroken = false")
        client.ask("restartFrame", frameId=client.frames()[0]["id"])
        client.stopped()
        self.assertEqual(client.finish(), "Point { x: 50 }\n")

    def test_a_refusal_has_its_reason(self) -> None:
        for name, text, level, reason in [
                ("a.lua", "coroutine.wrap(function()\n local x = 1 -- @here\n end)()", -1, "coroutine"),
                ("b.js", "new Promise(() => {\n let x = 1; // @here\n });", 2, "native code in Promise"),
                ("c.js", "(async () => {\n let x = 1; // @here\n })();", 0, "async")]:
            client = self.launch(self.script(name, text), "here")
            self.assertIn(reason, client.refusal("restartFrame", frameId=client.frames(1)[level]["id"]))
            client.finish()

    def test_a_loop_returns_to_its_header(self) -> None:
        for name, text in (("loop.lua", """
            local sum = 0
            for i = 1, 2 do                 -- @header
              sum = sum + i                 -- @body
            end
            print(sum)                      -- @after
            """), ("loop.js", """
            let sum = 0;
            for (const i of [1, 2]) {       // @header
              sum += i;                     // @body
            }
            console.log(sum);               // @after
                """)):
            script = self.script(name, text)
            self.assert_steps(self.launch(script, "header"), script, "next", "body header body header after")

    def test_fields_and_the_end_of_a_constructor(self) -> None:
        script = self.script("fields.js", """
            class Point {
              x = 1;                        // @first
              y = 2;                        // @second
              constructor() {
                this.z = 3;                 // @body
              }                             // @end
              norm() {
                return this.x;
              }
            }
            new Point().norm();
            """)
        client = self.launch(script, "first", "second", "body")
        self.assert_at(client, script, "first")
        self.assert_steps(client, script, "continue", "second body")
        self.assert_steps(client, script, "next", "end")

    def test_pause_in_an_endless_match(self) -> None:
        client = self.prepare(self.script("match.lua", 'print("ready") ;("a"):rep(500):find(("a-"):rep(20) .. "b")'))
        client.ask("configurationDone")
        client.wait("event", "output")
        client.ask("pause")
        self.assertEqual(client.stopped()["reason"], "pause")


if __name__ == "__main__":
    unittest.main()
