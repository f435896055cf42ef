"""--stress=jit with a seed compiles only some functions, and the seed chooses which."""

import os
import re
import subprocess
import unittest

# Each function runs often enough for --stress=jit, but is never hot.
PROGRAM = """local sum = 0
for i = 1, 1000 do
  local f = load("local n = ... return n * " .. i .. " + n // 3", "=f" .. i)
  for n = 1, 100 do sum = sum + f(n) end
end
print(sum)"""


def run(*flags: str, program: str = PROGRAM) -> tuple[str, list[str]]:
    """The program's output, and the functions that were optimized, in order."""
    result = subprocess.run([os.environ["WEFT"], "--log=debug", *flags, "-e", program], capture_output=True, text=True,
                            check=True)
    return result.stdout, re.findall(r"optimized (f\d+):", result.stderr)


class RationTest(unittest.TestCase):
    def test_a_seed_picks_a_few_functions_and_always_the_same(self) -> None:
        expected, _ = run("--jit=off")
        first, again, other = (run("--stress=jit,deopt", "--verify", f"--seed={seed}") for seed in (1, 1, 2))
        self.assertEqual([first[0], other[0]], [expected, expected])
        self.assertEqual(first, again)
        self.assertNotEqual(first[1], other[1])
        self.assertLess(len(first[1]), 100)
        self.assertGreater(max(int(name[1:]) for name in first[1]), 100, "it spent all on the first functions")

    def test_a_short_script_is_optimized_with_any_seed(self) -> None:
        program = 'load("local sum = 0 for n = 1, 100 do sum = sum + n end", "=f1")()'
        for seed in range(1, 21):
            self.assertIn("f1", run("--stress=jit", f"--seed={seed}", program=program)[1], seed)


if __name__ == "__main__":
    unittest.main()
