"""Lua, JavaScript and C in one profile."""

import unittest

from tool_case import HERE, ToolCase

EXAMPLE = HERE.parent.parent / "examples/fractal"


class WebAssemblyTest(ToolCase):
    def setUp(self) -> None:
        super().setUp()
        self.run_tool("clang-19", "--target=wasm32", "-O2", "-g", "-nostdlib", "-Wl,--no-entry", "-o", "escape.wasm",
                      str(EXAMPLE / "escape.c"))

    def test_the_sampler_finds_the_line_of_c(self) -> None:
        rows = self.table(str(EXAMPLE / "draw.lua"), option="--sample")
        self.assertEqual([rows[name].language for name in ("shade", "escape")], ["js", "wasm"])
        self.assertRegex(rows["escape"].place, r"escape\.c:[5-8]$")

    def test_the_tracer_counts_calls_in_every_tier(self) -> None:
        program = "local escape = require('wasm:./escape.wasm').escape for _ = 1, 20000 do escape(0, 0, 3) end"
        for tier in "--jit=off", "--jit=baseline", "--stress=jit":
            self.assertEqual(self.table(tier, "-e", program)["escape"].calls, 20000)


if __name__ == "__main__":
    unittest.main()
