-- What optimized code takes for a constant may change at any moment, while that code is on a stack too.
local tiers = dofile "support/tiers.lua"

do
  SCALE = 2
  local function scaled(x) return x * SCALE end
  tiers.optimize(scaled, 1)
  SCALE = 2
  tiers.expect_optimized(scaled, 0)
  SCALE = 3
  assert(scaled(1) == 3)
end

do
  local offset = 1
  local function shifted(x) return x + offset end
  tiers.optimize(shifted, 1)
  offset = 10
  tiers.expect_dropped(shifted, 0)
  assert(shifted(1) == 11)
  tiers.optimize(shifted, 1)
  offset = 20
  assert(shifted(1) == 21)
  tiers.expect_optimized(shifted, 0)
end

local Base = {}
function Base:size() return 1 end
local Derived = setmetatable({}, { __index = Base })
local instance_metatable = { __index = Derived }
local instance = setmetatable({}, instance_metatable)

-- `interfere` is no script function, so it is not inlined, and the change comes while `measure` waits for it.
local function measure(interfere) return instance:size() + (interfere() or 0) + instance:size() end
local function during_call(change)
  local calls = 0
  local interfere = coroutine.wrap(function()
    while true do
      calls = calls + 1
      if calls == 6 then change() end
      coroutine.yield()
    end
  end)
  tiers.optimize(measure, interfere)
  local result = measure(interfere)
  tiers.expect_dropped(measure, 0)
  return result
end
assert(during_call(function() function Derived:size() return 10 end end) == 11)
assert(during_call(function() instance_metatable.__index = { size = function() return 100 end } end) == 110)

-- A suspended coroutine goes on in the interpreter, with its locals and its inlined frames.
do
  local step = 1
  local function pause(x) return x + coroutine.yield(x) + step end
  local function body(x) return pause(x) * 2 + step end
  for _ = 1, 5 do
    local warm = coroutine.wrap(body)
    warm(1)
    assert(warm(1) == 7)
  end
  hooks.compile(body)
  local suspended = coroutine.create(body)
  coroutine.resume(suspended, 5)
  step = 100
  collectgarbage()
  assert(select(2, coroutine.resume(suspended, 1)) == 312)
end

-- Code keeps none of its constants alive.
do
  local weak = setmetatable({}, { __mode = "v" })
  local function make()
    local data = { size = function() return 3 end }
    weak[1] = data
    return function() return (data.size()) end
  end
  local f = make()
  tiers.optimize(f)
  assert(f() == 3)
  f = nil
  collectgarbage()
  assert(weak[1] == nil)
end

do
  local a, b = 1, 2
  local function first() return a end
  local function second() return b end
  tiers.optimize(first)
  debug.upvaluejoin(first, 1, second, 1)
  assert(first() == 2)
  tiers.optimize(first)
  debug.setupvalue(first, 1, 3)
  assert(first() == 3 and second() == 3)
end
