-- modes: off baseline on
-- When runs happen, and what `collectgarbage` can say about it.
local weft = require "weft"
local function gc() return weft.stats().gc end

local function make_cycles(count, size)
  for _ = 1, count do
    local cycle = { size and ("x"):rep(size) }
    cycle.self, LAST = cycle, cycle
  end
  LAST = nil
end

for _ = 1, 6 do -- A few large strings in a small heap bring no full run, however long the collector has been idle.
  collectgarbage()
  local weak = setmetatable({}, { __mode = "v" })
  weak[("a"):rep(1 << 22)] = 1
  weak[("b"):rep(1 << 22)] = {}
  assert(weak[next(weak)] and next(weak, (next(weak))))
  weak = nil
  collectgarbage()
end

do -- While stopped, nothing goes until it is asked for.
  local cycles = {}
  for i = 1, 1100000 do cycles[i] = {} cycles[i][1] = cycles[i] end
  collectgarbage()
  local full = collectgarbage "count"
  assert(collectgarbage "stop" == 0 and not collectgarbage "isrunning")
  local before = gc()
  cycles = nil
  make_cycles(100000)
  assert(gc().epochs == before.epochs and collectgarbage "count" > full)
  collectgarbage()
  assert(gc().cycle_collected - before.cycle_collected >= 1100000 and collectgarbage "count" < full / 10)
  assert(not collectgarbage "isrunning" and collectgarbage "restart" == 0 and collectgarbage "isrunning")
end

do -- A few huge cycles are not left to pile up.
  local before = gc().peak_bytes
  make_cycles(400, 1 << 20)
  assert(gc().peak_bytes == before and collectgarbage "count" < 32 * 1024)
end

do -- Routine runs free cycles that have survived an epoch.
  local before, recent = gc(), {}
  for i = 1, 4000000 do
    local cycle = {}
    cycle.self, recent[i % 1000 + 1] = cycle, cycle
  end
  local after = gc()
  assert(after.cycle_runs - after.full_runs > before.cycle_runs - before.full_runs)
  assert(after.cycle_collected > before.cycle_collected)
end

collectgarbage "incremental"
assert(collectgarbage("generational", 20, 100) == "incremental")
assert(collectgarbage("incremental", 200, 100, 13) == "generational")
assert(collectgarbage("setpause", 150) == 200 and collectgarbage("setstepmul", 300) == 100)
assert(type(collectgarbage("step", 0)) == "boolean" and collectgarbage("step", 1 << 20) == true)
assert(collectgarbage "collect" == 0 and not pcall(collectgarbage, "sweep"))
