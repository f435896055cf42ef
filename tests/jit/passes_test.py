"""What the builder and all the passes together leave of small functions, read from --dump=graph.

Each pass alone is tested in tests/unit/jit/graphs.
"""

import os
import re
import subprocess
import unittest
from collections import Counter


def operations(source: str) -> Counter[str]:
    """Optimizes `f` for the arguments that the source returns, and counts the nodes of its graph."""
    script = f"local f local function set_up() {source} end local arguments = {{set_up()}} "
    script += "f(table.unpack(arguments)) hooks.optimize(f, table.unpack(arguments))"
    dump = subprocess.run([os.environ["WEFT"], "--test-hooks", "--dump=graph", "-e", script], capture_output=True,
                          text=True, check=True).stderr
    return Counter(re.findall(r"^  (?:v\d+: \S+ = )?([A-Z]\w+)", dump, re.MULTILINE))


class PassesTest(unittest.TestCase):
    def test_a_peeled_loop_does_not_repeat_a_load(self) -> None:
        nodes = operations("function f(p) local n = 0 for _ = 1, 9 do n = n + p.x end return n end return {x = 1}")
        self.assertEqual((nodes["LoadSlot"], nodes["Poll"]), (1, 1))

    def test_operators_leave_no_call_and_no_object(self) -> None:
        nodes = operations("""
            local Box = {}
            local function box(n) return setmetatable({n = n}, Box) end
            function Box.__add(a, b) return box(a.n + b.n) end
            function Box.__lt(a, b) return a.n < b.n end
            function f(n) return box(n) + box(1) < box(5) end
            return 2""")
        self.assertEqual([nodes[name] for name in ("IntAdd", "Call", "SlowPath", "NewObject")], [1, 0, 0, 0])

    def test_a_run_of_elseif_is_a_switch(self) -> None:
        nodes = operations("""
            function f(n) if n == 1 then return 5 elseif n == 2 then return 3 elseif n == 4 then return 9 end end
            return 7""")
        self.assertEqual((nodes["Switch"], nodes["Branch"]), (1, 0))

    def test_a_built_in_that_writes_nothing_keeps_what_is_known(self) -> None:
        nodes = operations("function f(p) return p.x + math.asin(p.x) + p.x end return {x = 0.5}")
        self.assertEqual((nodes["LoadSlot"], nodes["Call"]), (1, 0))

    def test_a_recursion_makes_no_call_for_its_base_case(self) -> None:
        nodes = operations("function f(n) if n == 0 then return 1 end return 3 * f(n - 1) end return 5")
        self.assertEqual([nodes[name] for name in ("Call", "Branch", "Guard")], [1, 3, 0])

    def test_built_ins_leave_no_call(self) -> None:
        for body in ("(select(n, ...))", "(select('#', ...))", "(table.remove({n, n}))", "(string.char(n))",
                     "(math.random(n))", "(getmetatable({}))", "({1, 2})[n / 1]"):
            nodes = operations(f"function f(n, ...) return {body} end return 1, 2, 3")
            self.assertEqual((nodes["Return"], nodes["Call"], nodes["SlowPath"]), (1, 0, 0), body)


if __name__ == "__main__":
    unittest.main()
