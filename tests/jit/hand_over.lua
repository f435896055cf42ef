-- modes: on
-- A loop that stays hot goes from quick code to LLVM's while it runs, with all its values.
local weft = require "weft"

-- The compilers have their own threads, so this waits for them; the test's time limit is the only bound.
-- It has no branch that is first taken late, since that would leave optimized code for another reason.
local function spin()
  local turns, total, half, odd, even, record = 0, 0, 0.0, 1, 2, { count = 0 }
  local rounds_in_llvm = 0
  local kind
  repeat
    for _ = 1, 1000 do
      turns = turns + 1
      total, half = total + turns, half + 0.5
      odd, even = even, odd
      record.count = record.count + 3
    end
    rounds_in_llvm = rounds_in_llvm + math.min(weft.stats().jit.llvm_functions, 1)
    kind = weft.backtrace()[1].kind
  until rounds_in_llvm == 2000
  return turns, total, half, odd, even, record, kind
end

local turns, total, half, odd, even, record, kind = spin()
assert(total == turns // 2 * (turns + 1) and half == turns / 2 and record.count == 3 * turns)
assert(odd == 1 and even == 2 and kind == "optimized")
local jit = weft.stats().jit
assert(jit.deopts == 0 and jit.osr_entries >= 2, "only handing over should have made it enter the loop again")
