-- A stack reads the same whatever tiers its frames run in.
local tiers = dofile "support/tiers.lua"
local weft = require "weft"

local function locals_at(level)
  local parts = {}
  for index = 1, math.huge do
    local name, value = debug.getlocal(level + 1, index)
    if not name or name:find("^%(") then return table.concat(parts, " ") end
    parts[index] = name .. "=" .. (type(value) == "table" and "{" .. tostring(value.x) .. "}" or tostring(value))
  end
end

-- A callable table is never inlined, so observing disturbs nothing.
local action = function() end
local observe = setmetatable({}, { __call = function() return (action()) end })

local function inner(point, ...)
  local half = point.x / 2
  return observe() or half + select("#", ...)
end
local function middle(n)
  local point = { x = n }
  local unused = n * 3
  local result = inner(point, "a", n)
  return result, point.x
end
local function outer(n)
  local sum, x = middle(n + 1)
  return sum, x
end

local function view()
  local seen
  action = function()
    local frames = weft.backtrace()
    seen = {
      kinds = tiers.describe({ table.unpack(frames, 3, 5) }, "kind"),
      names = tiers.describe({ table.unpack(frames, 3, 5) }, "name"),
      lines = tiers.describe({ table.unpack(frames, 3, 5) }, "line"),
      traceback = debug.traceback("", 3):match("^(.-)upvalue 'outer'"),
      vararg = select(2, debug.getlocal(3, -2)),
      locals = locals_at(3) .. "; " .. locals_at(4) .. "; " .. locals_at(5),
    }
  end
  assert(outer(3) == 4.0)
  action = function() end
  return seen
end

local interpreted = view()
assert(interpreted.names == "inner middle outer" and interpreted.lines == "20 25 29" and interpreted.vararg == 4)
assert(interpreted.locals == "point={4} half=2.0; n=4 point={4} unused=12; n=3")
local function expect_same(kinds)
  local seen = view()
  for _, key in ipairs { "names", "lines", "traceback", "vararg", "locals" } do
    assert(seen[key] and seen[key] == interpreted[key], key)
  end
  assert(not tiers.exact or seen.kinds == kinds, seen.kinds)
end
assert(not tiers.exact or interpreted.kinds == "interpreted interpreted interpreted")
hooks.baseline(middle)
expect_same("interpreted baseline interpreted")
tiers.optimize(outer, 1)
expect_same("inlined inlined optimized")

-- A write to a local of an inlined frame, or to an object that was never allocated, is seen by the code that follows.
tiers.optimize(outer, 1)
action = function()
  assert(debug.setlocal(3, 2, 100) == "half")
  select(2, debug.getlocal(4, 2)).x = "changed"
  assert(select(2, debug.getlocal(3, 1)) == select(2, debug.getlocal(4, 2)))
end
local sum, x = outer(1)
assert(sum == 102 and x == "changed")
action = function() end

-- A tail call leaves its mark, inlined or not.
local function callee() return debug.getinfo(1, "t").istailcall, debug.traceback():match("tail calls") end
local function forwards() return callee() end
local function caller() local is_tail, mark = forwards() return is_tail and mark end
assert(caller() == "tail calls")
tiers.optimize(caller)
assert(caller() == "tail calls")

-- Suspended and failed coroutines can be walked.
local function leaf(n, fails) if fails then error("stop") end return n + coroutine.yield() end
local function body(n, fails) local doubled = n * 2 return leaf(doubled, fails) + 1 end
for round = 1, 10 do
  local warm = coroutine.create(body)
  coroutine.resume(warm, 1, round % 2 == 0)
  coroutine.resume(warm, 1)
end
hooks.compile(body)
for _, fails in ipairs { false, true } do
  local stopped = coroutine.create(body)
  assert(coroutine.resume(stopped, 21, fails) ~= fails)
  collectgarbage()
  assert(debug.getinfo(stopped, 1, "f").func == leaf and debug.getinfo(stopped, 2, "f").func == body)
  assert(select(2, debug.getlocal(stopped, 2, 3)) == 42 and debug.getinfo(stopped, 3) == nil)
end

-- A frame that overflows in its prologue is walked by the handler.
local function runaway(n) return 1 + runaway(n + 1) end
for _ = 1, 2 do
  local ok, traceback = xpcall(runaway, debug.traceback, 1)
  assert(not ok and traceback:find("stack overflow") and traceback:find("in upvalue 'runaway'"))
  hooks.compile(runaway)
end

-- A hook that is set from inside optimized code sees the rest of that code's lines.
local lines = {}
local function traced(starts)
  if starts then debug.sethook(function(_, line) lines[#lines + 1] = line end, "l") end
  local a = 1
  local b = a + 1
  debug.sethook()
  return b
end
tiers.optimize(traced, true)
lines = {}
traced(true)
local first = debug.getinfo(traced).linedefined
assert(table.concat(lines, " ") == ("%d %d %d"):format(first + 2, first + 3, first + 4))
