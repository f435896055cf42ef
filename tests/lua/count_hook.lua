-- A hook that only counts goes on firing, at about its period, once the code that it watches is compiled.
local function ticks_during(period, work, ...)
  local ticks = 0
  debug.sethook(function() ticks = ticks + 1 end, "", period)
  local result = work(...)
  debug.sethook()
  return ticks, result
end

local function sum(turns)
  local total = 0
  for i = 1, turns do total = (total + i * 3) % 1000003 end
  return total
end

local function count_down(n)
  if n == 0 then return "done" end
  return count_down(n - 1)
end

local turns = 400000
local expected = sum(turns)
for _, period in ipairs({ 100, 10000 }) do
  -- A turn is about five instructions.
  local ticks, total = ticks_during(period, sum, turns)
  assert(total == expected)
  assert(ticks * period > 2 * turns and ticks * period < 40 * turns, ticks)
end
local ticks, word = ticks_during(1000, count_down, turns)
assert(word == "done" and ticks > turns / 1000, ticks)

-- A watchdog ends a loop that never would, and only in the coroutine that it watches.
local function run_limited(body)
  local thread, calls = coroutine.create(body), 0
  debug.sethook(thread, function()
    calls = calls + 1
    if calls == 1500 then error("too long", 0) end
  end, "", 1000)
  return select(2, coroutine.resume(thread))
end
local function spin(n) return spin(n + 1) end
assert(run_limited(function() while true do end end) == "too long")
assert(run_limited(function() spin(0) end) == "too long")
assert(run_limited(function() while true do sum(10) end end) == "too long")
assert(sum(turns) == expected)

-- A new hook counts exactly again.
assert(ticks_during(1000, sum, 100) == 0)
local exact = ticks_during(1, sum, 100)
assert(exact > 300 and exact < 1000, exact)
