"""The limits in docs/limits.md: a program just within one runs, and one past it gets a clear error."""

import unittest

from command_line_test import CommandTest


def numbered(template: str, count: int) -> str:
    return "".join(template.replace("#", str(number)) for number in range(count))


def lua_upvalues(count: int) -> str:
    return (f"{numbered('local a# ', 150)} return function() {numbered('local b# ', count - 150)} return function() "
            f"{numbered('a# = 1 ', 150)} {numbered('b# = 1 ', count - 150)} end end")


def lua_nesting(step: str, depth: int) -> str:
    return f"local function f(n) if n > 0 then {step} end end f({depth})"


class LimitsTest(CommandTest):
    def check(self, name: str, cases: list[tuple[str, str, str]]) -> None:
        for within, past, message in cases:
            with self.subTest(past=past[:60]):
                self.output_of(self.write(name, within))
                self.assert_fails([self.write(name, past)], message)

    def test_lua(self) -> None:
        resume, callback = "coroutine.wrap(f)(n - 1)", "string.gsub('x', 'x', function() f(n - 1) end)"
        self.check("limit.lua", [
            ("return " + "{" * 190 + "}" * 190, "return " + "{" * 100_000, "overflow"),
            (numbered("local a# ", 200), numbered("local a# ", 201), "too many local variables"),
            (lua_upvalues(255), lua_upvalues(256), "too many upvalues"),
            (f"select(1{', 1' * 240})", f"select(1{', 1' * 260})", "too many registers"),
            (lua_nesting("f(n - 1)", 1_000_000), lua_nesting("f(n - 1)", 10_000_000), "stack overflow"),
            (lua_nesting(resume, 190), lua_nesting(resume, 210), "stack overflow"),
            (lua_nesting(callback, 190), lua_nesting(callback, 210), "stack overflow"),
            ("table.unpack({}, 1, 999990)", "table.unpack({}, 1, 1e6)", "too many results"),
            ("string.find('', ('()'):rep(32))", "string.find('', ('()'):rep(33))", "too many captures"),
            ("string.find(('a'):rep(190), ('a?'):rep(190))", "string.find(('a'):rep(210), ('a?'):rep(210))",
             "too complex"),
            ("string.rep('x', 1 << 20)", "string.rep('x', 1 << 31)", "too large"),
        ])

    def test_javascript(self) -> None:
        recursion = "function f(n) { if (n) f(n - 1); } f(%d)"
        groups = "new RegExp('('.repeat(%d) + ')'.repeat(%d))"
        nested = "let a = []; for (let i = 1; i < %d; i++) a = [a]; JSON.stringify(a)"
        self.check("limit.js", [
            ("[" * 1000 + "]" * 1000, "[" * 1_000_000, "RangeError"),
            (numbered("let a#;", 60_000), numbered("let a#;", 66_000), "too many variables"),
            (recursion % 500_000, recursion % 10_000_000, "Maximum call stack size exceeded"),
            ("Math.max.apply(null, Array(1e5))", "Math.max.apply(null, { length: 2 ** 22 + 1 })", "RangeError"),
            (groups % (250, 250), groups % (260, 260), "SyntaxError"),
            (nested % 10_000, nested % 10_002, "RangeError"),
            ("'x'.repeat(2 ** 20)", "'x'.repeat(2 ** 29)", "Invalid string length"),
            ("Array(2 ** 32 - 1)", "Array(2 ** 32)", "Invalid array length"),
            ("1n << 16777000n", "1n << 16777300n", "RangeError"),
            ("new ArrayBuffer(2 ** 20)", "new ArrayBuffer(2 ** 36 + 1)", "RangeError"),
        ])


if __name__ == "__main__":
    unittest.main()
