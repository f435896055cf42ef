"""Breakpoints, their conditions, and stops at errors."""

import unittest

from client import Script
from support import DebuggerTest

LOOPS = {"loop.lua": """
    local function double(n)        -- @header
      -- @blank

      local twice =                 -- @statement
        n +                         -- @inside
        n
      return twice                  -- @result
    end
    local sum = 0
    for i = 1, 300 do
      sum = sum + double(i)         -- @call
    end
    for j = 1, 3 do sum = sum + j end -- @oneline
    while true do
      if sum > 0 then
        break                       -- @leave
      end
    end
    print(sum)
    """, "loop.js": """
    function double(n) {            // @header
      // @blank

      const twice =                 // @statement
        n +                         // @inside
        n;
      return twice;                 // @result
    }
    let sum = 0;
    for (let i = 1; i <= 300; i++) {
      sum = sum + double(i);        // @call
    }
    for (let j = 1; j <= 3; j++) sum = sum + j; // @oneline
    while (true) {
      if (sum > 0) {
        break;                      // @leave
      }
    }
    console.log(sum);
    """}
SUM = "90306\n"


class BreakpointTest(DebuggerTest):
    def loops(self) -> list[Script]:
        return [self.script(name, text) for name, text in LOOPS.items()]

    def test_one_that_is_on_no_statement_moves_when_its_file_loads(self) -> None:
        for script in self.loops():
            for name in "header", "blank", "inside":
                with self.subTest(script=script.path, line=name):
                    client = self.prepare(script)
                    self.assertFalse(client.set_breakpoints(script, name)[0]["verified"])
                    client.ask("configurationDone")
                    bound = client.wait("event", "breakpoint")["body"]["breakpoint"]
                    self.assertEqual((bound["verified"], bound["line"]), (True, script.lines["statement"]))
                    self.assertEqual(client.stopped()["hitBreakpointIds"], [bound["id"]])
                    self.assert_at(client, script, "statement")

    def test_a_loop_on_one_line_stops_at_each_pass(self) -> None:
        for script in self.loops():
            client = self.launch(script, "oneline", "leave")
            for expected in "123":
                self.assertEqual(client.evaluate("j"), expected)
                client.go()
            self.assert_at(client, script, "leave")
            self.assertEqual(client.finish(), SUM)

    def test_one_on_a_function(self) -> None:
        for script in self.loops():
            client = self.prepare(script)
            client.ask("setFunctionBreakpoints", breakpoints=[{"name": "double", "condition": "n == 7"}])
            client.ask("configurationDone")
            client.stopped()
            self.assert_at(client, script, "statement")
            self.assertEqual(client.evaluate("n"), "7")
            self.assertEqual(client.finish(), SUM)

    def test_one_takes_effect_in_code_that_is_hot_inlined_or_on_the_stack(self) -> None:
        for script in self.loops():
            client = self.launch(script, "call", condition="i == 250")
            client.set_breakpoints(script, "result")
            client.go()
            self.assertEqual(client.evaluate("twice"), "500")
            client.set_breakpoints(script, "call")
            client.go()
            self.assertEqual(client.evaluate("i"), "251")
            client.set_breakpoints(script)
            self.assertEqual(client.finish(), SUM)

    def test_hits_count_only_when_the_condition_holds(self) -> None:
        for script in self.loops():
            for hits, expected in ("3", ["150"]), ("> 4", ["250", "300"]), ("% 3", ["150", "300"]):
                client = self.launch(script, "result", condition="n % 50 == 0", hitCondition=hits)
                seen = [client.evaluate("n")]
                for _ in expected[1:]:
                    client.go()
                    seen.append(client.evaluate("n"))
                self.assertEqual(seen, expected)
                self.assertEqual(client.finish(), SUM)

    def test_a_bad_hit_condition_is_explained(self) -> None:
        script = self.loops()[0]
        self.assertIn("a number", self.prepare(script).set_breakpoints(script, "call", hitCondition="x")[0]["message"])

    def test_a_condition_uses_the_languages_own_truth(self) -> None:
        lua, javascript = self.loops()
        self.assertEqual(self.launch(lua, "result", condition="n - 1").evaluate("n"), "1")
        self.assertEqual(self.launch(javascript, "result", condition="n - 1").evaluate("n"), "2")

    def test_a_condition_that_fails_stops_and_says_why(self) -> None:
        lua, javascript = self.loops()
        for script, condition, complaint, n in [(lua, "n ==", "unexpected symbol", "1"),
                                                (lua, "n > 200 and missing.x", "global 'missing'", "201"),
                                                (javascript, "n ==", "SyntaxError", "1"),
                                                (javascript, "n > 200 && missing", "missing is not defined", "201")]:
            client = self.launch(script, "result", condition=condition)
            self.assertIn(complaint, client.output)
            self.assertEqual(client.evaluate("n"), n)

    def test_none_fires_during_a_condition_or_an_evaluation(self) -> None:
        for script in self.loops():
            client = self.prepare(script)
            client.ask("setBreakpoints", source={"path": script.path}, breakpoints=[
                {"line": script.lines["call"], "condition": "double(i) == 600"},
                {"line": script.lines["result"], "logMessage": "."}])
            client.ask("configurationDone")
            client.stopped()
            self.assertEqual(client.evaluate("double(4)"), "8")
            self.assertEqual(client.finish(), ".\n" * 300 + SUM)

    def test_a_condition_sees_a_metamethod_or_a_getter_that_comes_late(self) -> None:
        for name, text in {"late.lua": """
            local probe = {flag = false}
            for i = 1, 300 do
              if i == 280 then probe = setmetatable({}, {__index = function() return true end}) end
              local x = i -- @here
            end""", "late.js": """
            let probe = {flag: false};
            for (let i = 1; i <= 300; i++) {
              if (i == 280) probe = {get flag() { return true; }};
              let x = i; // @here
            }
                """}.items():
            self.assertEqual(self.launch(self.script(name, text), "here", condition="probe.flag").evaluate("i"), "280")

    def test_a_log_point_prints_and_goes_on(self) -> None:
        for script in self.loops():
            client = self.prepare(script)
            client.set_breakpoints(script, "result", condition="n > 298", logMessage="{n} gives {twice}")
            client.ask("configurationDone")
            self.assertEqual(client.ended(), 0)
            self.assertEqual(client.output, "299 gives 598\n300 gives 600\n" + SUM)

    def test_the_debugger_statement(self) -> None:
        script = self.script("statement.js", """
            function check(n) {
              if (n === 250) debugger; // @here
            }
            for (let i = 0; i < 300; i++) check(i);""")
        client = self.launch(script)
        self.assert_at(client, script, "here")
        self.assertEqual((client.evaluate("n"), client.finish()), ("250", ""))


class ErrorTest(DebuggerTest):
    def errors_seen(self, script: Script, *filters: str) -> list[tuple[str, int]]:
        client = self.prepare(script)
        client.ask("setExceptionBreakpoints", filters=filters)
        client.ask("configurationDone")
        seen = []
        while (event := client.wait("event", "stopped", "exited"))["event"] == "stopped":
            client.thread = event["body"]["threadId"]
            frames = client.frames()
            seen.append((client.ask("exceptionInfo")["exceptionId"].split()[0], frames[0]["line"] if frames else 0))
            client.ask("continue")
        return seen

    def assert_errors(self, script: Script) -> None:
        marked = [(name.rstrip("0123456789"), line) for name, line in script.lines.items()]
        self.assertEqual(self.errors_seen(script, "caught", "uncaught"), marked)
        self.assertEqual(self.errors_seen(script, "uncaught"), [each for each in marked if each[0] == "uncaught"])
        self.assertEqual(self.errors_seen(script), [])

    def test_in_lua(self) -> None:
        self.assert_errors(self.script("errors.lua", """
            pcall(function() error("one") end)                                       -- @caught1
            xpcall(function() return nil + 1 end, tostring)                          -- @caught2
            coroutine.resume(coroutine.create(function() error("three") end))        -- @caught3
            pcall(coroutine.wrap(function() error("four") end))                      -- @caught4
            local fails = coroutine.wrap(function() string.rep() end)                -- @uncaught
            fails()"""))

    def test_in_javascript(self) -> None:
        self.assert_errors(self.script("errors.js", """
            try { null.x; } catch {}                                                 // @caught1
            try { try { throw 2; } finally { globalThis.a = 1; } } catch {}          // @caught2
            async function late() { await 0; throw new Error("three"); }             // @caught3
            async function waits() { try { await late(); } catch {} await last(); }
            async function last() { await 0; try { JSON.parse("{"); } finally { globalThis.b = 1; } } // @uncaught
            waits();"""))

    def test_in_promise_handlers_and_modules(self) -> None:
        self.assert_errors(self.script("errors.mjs", """
            await Promise.resolve().then(() => { throw 1; }).then(() => {}).catch(() => {}); // @caught
            for (const x of [1]) undefined.y;                                                // @uncaught
            """))

    def test_across_the_border(self) -> None:
        self.assert_errors(self.script("errors.js", """
            const weft = require("weft");
            const [protect, call] = [weft.eval("lua", "pcall"), weft.eval("lua", "function(f) f() end")];
            protect(() => { throw new Error("one"); });                              // @caught
            call(() => { throw new Error("two"); });                                 // @uncaught
            """))

    def test_the_frames_are_whole_at_a_stack_overflow(self) -> None:
        for name, text in {"deep.lua": "local function f(n) return 1 + f(n + 1) end f(1)",
                           "deep.js": "function f(n) { return 1 + f(n + 1); } f(1);"}.items():
            client = self.launch(self.script(name, text))
            answer = client.ask("stackTrace", threadId=1, levels=2)
            self.assertEqual([frame["name"] for frame in answer["stackFrames"]], ["f", "f"])
            self.assertEqual(client.ask("evaluate", expression="n > 1000")["result"], "true")
            client.ask("continue")
            self.assertEqual(client.ended(), 1)


if __name__ == "__main__":
    unittest.main()
