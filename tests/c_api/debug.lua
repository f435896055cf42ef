local c = dofile "support/prelude.lua"

local function subject(first, second, ...)
  print(c.describe(0))
  print(c.describe(1))
  print(c.swap_local(2, "replaced"))
  print(c.swap_local(-1, "vararg"))
  print(first, second, ...)
end
subject(1, 2, 3)
print(c.describe(subject), c.describe(c.counter(1)), c.describe(50))
print(c.parameter(subject))

local left, right = 1, 2
local function get_left() return left end
local function get_right() return right end
print(c.swap_upvalue(get_left, 10))
print(c.swap_upvalue(c.counter(5), 10))
print(left, c.join(get_left, get_right))
print(get_left())
print(c.traceback(coroutine.create(print)))
print(select(2, xpcall(c.call, debug.traceback, c.raise_text)):match "^.-xpcall'")

local events = {}
function on_event(event) events[#events + 1] = event end
local setting = c.trace(7)
get_left()
local hook, mask = debug.gethook()
c.trace(0)
print(setting, hook, mask, debug.gethook())
print(table.concat(events, " "))

local worker = coroutine.create(function()
  local sum = 0
  for i = 1, 1000 do sum = sum + i end
  return sum
end)
print(c.slice(worker))
local slices, status, sum = 0
repeat
  slices = slices + 1
  collectgarbage()
  status, _, sum = c.resume(worker)
until status ~= 1
print(slices > 5, status, sum)

print(select(2, pcall(function()
  c.stop_soon()
  while true do end
end)))
