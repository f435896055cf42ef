"""Variables that a function does not use, async callers, and what the prompt adds."""

from client import Client, Script
from support import DebuggerTest

PROGRAMS = {
    "main.lua": """
        local unused, LIMIT <const> = "top", 7
        local function make(name)
          local count, lonely = 0, name .. "!"
          local function bump() count = count + 1 return name end
          local function look()
            return name -- @look
          end
          return bump, look
        end
        local _, other = make "first"
        local bump, look = make "second"
        bump() bump()
        io.stdout:write("ready\\n"):flush() io.read()
        look()
        print(unused, other ~= bump)""",
    "main.js": """
        let unused = "top";
        function make(name) {
          let count = 0, lonely = name + "!";
          const bump = () => (count++, name);
          function look() {
            return name; // @look
          }
          return [bump, look];
        }
        const other = make("first"), [bump, look] = make("second");
        bump(); bump();
        console.log("ready");
        process.stdin.on("end", () => { look(); console.log(unused, other[0] !== bump); }).resume();""",
}
PROGRAMS["main.mjs"] = PROGRAMS["main.js"]


class SurroundingsTest(DebuggerTest):
    def attach_at(self, script: Script, name: str) -> Client:
        program = self.start(script.path)
        assert program.stdout and program.stdin
        program.stdout.readline()
        client = self.adapter()
        client.ask("initialize")
        client.ask("attach", pid=program.pid)
        client.set_breakpoints(script, name)
        client.ask("configurationDone")
        program.stdin.close()
        client.stopped()
        return client

    def test_a_launched_program_keeps_every_variable(self) -> None:
        for name, text in PROGRAMS.items():
            with self.subTest(name):
                client = self.launch(self.script(name, text), "look")
                self.assertEqual([client.evaluate(word) for word in ("count", "lonely", "unused")],
                                 ["2", '"second!"', '"top"'])
                self.assertEqual(client.children(client.scope("Enclosing"))["lonely"], '"second!"')
                client.assign(client.scope("Enclosing"), "count", "9")
                self.assertEqual(client.evaluate("count"), "9")
                client.evaluate("unused = 'changed'")
                self.assertIn("changed", client.finish())

    def test_an_attached_one_finds_those_that_are_alive(self) -> None:
        for name, text in PROGRAMS.items():
            with self.subTest(name):
                client = self.attach_at(self.script(name, text), "look")
                self.assertEqual([client.evaluate("count"), client.evaluate("unused")], ["2", '"top"'])
                self.assertIn("'lonely' belongs to an enclosing function, and is gone",
                              client.refusal("evaluate", expression="lonely"))

    def test_each_turn_of_a_loop_has_its_own(self) -> None:
        for name, text in (("loop.js", """
                const all = [];
                for (let i = 0; i < 3; i++) { const twice = i * 2; all.push(() => {
                  return 0; // @body
                }); }
                all[1]();"""), ("loop.lua", """
                local all = {}
                for i = 0, 2 do local twice = i * 2 all[i] = function()
                  return 0 -- @body
                end end
                all[1]()""")):
            client = self.launch(self.script(name, text), "body")
            self.assertEqual(client.evaluate("i + twice"), "3")

    def test_a_keeper_is_no_upvalue(self) -> None:
        client = self.prepare(self.script("main.lua", """
            local a, b = 1, 2
            local function f() return a end
            print(debug.getinfo(f).nups, debug.getupvalue(f, 2), debug.getinfo(load(string.dump(f))).nups, b)"""))
        client.ask("configurationDone")
        self.assertEqual((client.ended(), client.output), (0, "1\tnil\t1\t2\n"))

    def test_require_and_await_at_the_prompt(self) -> None:
        self.script("data.json", '{"answer": 42}')
        client = self.launch(self.script("main.mjs", """
            let total = 1;
            console.log(total); // @stop"""), "stop")
        self.assertEqual(client.evaluate("require('./data.json').answer"), "42")
        self.assertEqual(client.evaluate("total += await require('timers/promises').setTimeout(1, 5)"), "6")
        self.assertEqual(client.evaluate("'await'"), '"await"')
        self.assertIn("no", client.refusal("evaluate", expression="await Promise.reject(new Error('no'))"))
        self.assertEqual(client.finish(), "6\n")

    def test_a_mistyped_name_makes_no_global(self) -> None:
        for name, text in ("main.lua", "local total = 1\nprint(total) -- @stop"), \
                          ("main.js", "let total = 1;\nconsole.log(total); // @stop"):
            client = self.launch(self.script(name, text), "stop")
            self.assertIn("no variable 'totl'", client.refusal("setExpression", expression="totl", value="2"))
            self.assertEqual(client.ask("setExpression", expression="total", value="2")["value"], "2")
            self.assertEqual(client.finish(), "2\n")

    def test_async_callers(self) -> None:
        script = self.script("main.js", """
            async function query() {
              await null;
              return 1; // @stop
            }
            async function service(id) {
              const rows = await Promise.all([query()]); // @service
              return rows[0] + id;
            }
            async function handler() { await service(7); }
            handler();""")
        client = self.launch(script, "stop")
        frames = client.frames()
        self.assertEqual([frame["name"] for frame in frames], ["query", "async service", "async handler"])
        self.assertEqual(frames[1]["line"], script.lines["service"])
        self.assertEqual((client.children(client.scope("Local", 1))["id"], client.evaluate("id + 1", 1)), ("7", "8"))

    def test_a_function_by_the_field_that_holds_it(self) -> None:
        script = self.script("main.lua", """
            local function helper()
              return 1 -- @body
            end
            local M = { update = helper }
            M.update()""")
        client = self.prepare(script)
        client.ask("setFunctionBreakpoints", breakpoints=[{"name": "M.update"}])
        client.ask("configurationDone")
        client.stopped()
        self.assert_at(client, script, "body")
