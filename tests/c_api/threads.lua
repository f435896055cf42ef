-- Every state has all the tiers, on whichever thread it runs, and many compile at once.
package.cpath = os.getenv "C_MODULES" .. "/?.so"
local runtimes = require "runtimes"

local tiers = [[
  local function add(a, b) return math.floor(a + b) end
  hooks.optimize(add, 1, 2)
  assert(add(3, 4) == 7 and hooks.tier(add) == hooks.highest_tier())
  assert(add(0.5, 2) == 2)
  return hooks.highest_tier()
]]
local state = runtimes.open()
assert(runtimes.run(state, tiers) == hooks.highest_tier())
assert(runtimes.join(runtimes.spawn(tiers)) == hooks.highest_tier())

-- Code that was compiled on one thread runs on another.
runtimes.run(state, "function double(x) return 2 * x end hooks.optimize(double, 1)")
assert(runtimes.join(runtimes.spawn("return double(21) .. hooks.tier(double)", state)) == "42" .. hooks.highest_tier())
runtimes.close(state)

local turns = hooks.is_stressed() and 300 or 200000
local job = [[
  local function step(list, i) list[i %% 100 + 1] = { i * %d } return list[i %% 100 + 1][1] end
  local list, sum = {}, 0
  for i = 1, %d do sum = sum + step(list, i) end
  return sum
]]
local threads = {}
for n = 1, 64 do threads[n] = runtimes.spawn(job:format(n, turns)) end
for n = 1, 64 do assert(runtimes.join(threads[n]) == tostring(n * turns * (turns + 1) // 2)) end
