-- modes: off baseline on
-- With no hook to force it, hot code climbs to the highest tier, and a hot loop is entered while it runs.
local tiers = dofile "support/tiers.lua"
local weft = require "weft"

local function own_kind() return weft.backtrace()[2].kind end
assert(weft.stats().jit.baseline_functions == 0, "a short script compiles nothing")

-- The compiler has its own thread, so these wait for it; the test's time limit is the only bound.
local function spin()
  local sum, turns = 0.5, 0
  repeat
    for i = 1, 100 do sum = sum + i end
    turns = turns + 1
  until own_kind() == tiers.top
  return sum, turns
end
local sum, turns = spin()
assert(sum == 0.5 + 5050 * turns)
assert((weft.stats().jit.osr_entries > 0) == tiers.optimizes)

local function fibonacci(n) if n < 2 then return n end return fibonacci(n - 1) + fibonacci(n - 2) end
repeat assert(fibonacci(20) == 6765) until hooks.tier(fibonacci) == tiers.top

local statistics = weft.stats().jit
assert((statistics.optimized_functions > 0) == tiers.optimizes)
assert((statistics.baseline_functions > 0) == (tiers.top ~= "interpreted"))
