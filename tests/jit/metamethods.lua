-- A metamethod is called, and inlined, like any function.
local tiers = dofile "support/tiers.lua"
local weft = require "weft"

local Money, inlined = {}, nil
local function money(cents) return setmetatable({ cents = cents }, Money) end
local function watch(value)
  if value == 7 then inlined = weft.backtrace()[2].kind end
  return value
end
function Money.__add(a, b) return money(watch(a.cents) + b.cents) end
function Money.__mul(factor, a) return money(factor * watch(a.cents)) end
function Money.__unm(a) return money(-watch(a.cents)) end
function Money.__len(a) return watch(a.cents) + 1 end
function Money.__eq(a, b) return watch(a.cents) + 0 == b.cents and "yes" end
function Money.__lt(a, b) return watch(a.cents) + 0 < b.cents and 0 end
function Money.__le(a, b) return watch(a.cents) + 0 <= b.cents or nil end
function Money.__index(a, key) return watch(a.cents) * key end
function Money.__newindex(a, key, value) a.cents = watch(a.cents) + key + value end

-- Each with its result for 7 cents, and for 0.5, which makes the metamethod's own frame leave optimized code.
local cases = {
  { function(a, b) return (a + b).cents end, 10, 3.5 },
  { function(a) return (2 * a).cents end, 14, 1.0 },
  { function(a) return (-a).cents end, -7, -0.5 },
  { function(a) return #a end, 8, 1.5 },
  { function(a, b) return a ~= b and a == a end, true, true },
  { function(a, b) return a < b end, false, true },
  { function(a, b) return not (a <= b) end, true, false },
  { function(a) return a[3] end, 21, 1.5 },
  { function(a) local copy = money(a.cents) copy[1] = 2 return copy.cents end, 10, 3.5 },
}
for number, case in ipairs(cases) do
  local f = case[1]
  f(money(7), money(3))
  tiers.optimize(f, money(7), money(3))
  inlined = nil
  assert(f(money(7), money(3)) == case[2], number)
  assert(not tiers.exact or inlined == "inlined", number)
end
for number, case in ipairs(cases) do assert(case[1](money(0.5), money(3)) == case[3], number) end

local function add(a, b) return a + b end
tiers.optimize(add, money(1), money(2))
Money.__add = function() return "replaced" end
assert(add(money(1), money(2)) == "replaced")
tiers.optimize(add, money(1), money(2))
assert(add(setmetatable({}, { __add = function() return "other" end }), money(2)) == "other")
assert(select(2, pcall(add, {}, {})):find("arithmetic on a table value %(local 'a'%)"))

-- The left operand is asked first, even if it is a number.
local function double(a) return 2 * a end
tiers.optimize(double, money(1))
debug.setmetatable(0, { __mul = function() return "number's" end })
assert(double(money(1)) == "number's")
debug.setmetatable(0, nil)

-- What one path of a call learns about the callee does not hold where the paths meet.
local function call_and_keep(callee, n)
  local result = callee()
  return result + n, callee
end
local callable = setmetatable({}, { __call = function() return 2 end })
local function plain() return 1 end
call_and_keep(plain, 1)
call_and_keep(callable, 1)
tiers.optimize(call_and_keep, plain, 1)
local total, kept = call_and_keep(callable, 1)
assert(total == 3 and kept == callable)
total, kept = call_and_keep(callable, 0.5)
assert(total == 2.5 and kept == callable)
