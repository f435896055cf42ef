-- A guard that fails gives the right result, and teaches the optimizer not to fail there again.
local tiers = dofile "support/tiers.lua"

local function learns(f, usual, unusual, expected)
  tiers.optimize(f, table.unpack(usual))
  tiers.expect_optimized(f, 0)
  assert(f(table.unpack(unusual)) == expected)
  tiers.expect_dropped(f, 1)
  tiers.optimize(f, table.unpack(usual))
  assert(f(table.unpack(unusual)) == expected)
  tiers.expect_optimized(f, 1)
end

local adds = { __add = function() return "sum" end, __lt = function() return true end, __len = function() return 9 end }
local special = setmetatable({}, adds)

learns(function(a, b) return a + b end, { 1, 2 }, { 0.5, 1 }, 1.5)
learns(function(a, b) return a + b end, { 1, 2 }, { "1", 2 }, 3)
learns(function(a, b) return a + b end, { 1, 2 }, { special, 2 }, "sum")
learns(function(a, b) return a & b end, { 3, 1 }, { 3.0, 2 }, 2)
learns(function(a, b) return a < b and 1 or 2 end, { 1.5, 2.5 }, { "a", "b" }, 1)
learns(function(a, b) return (a < b and 1 or 1) + 1 end, { 1, 2 }, { math.maxinteger, 2.0 ^ 63 }, 2)
learns(function(a) return #a end, { { 1 } }, { special }, 9)
learns(function(t, k) return t[k] end, { { 7 }, 1 }, { { [1000] = 8 }, 1000 }, 8)
learns(function(t, k) return t[k] end, { { 7 }, 1 }, { { name = 8 }, "name" }, 8)
learns(function(p) return p.x end, { { x = 1 } }, { { y = 0, x = 2 } }, 2)
learns(function(p) p.x = 5 return p.x end, { { x = 1 } }, { { y = 0, x = 0 } }, 5)
learns(function(f) return (f()) end, { function() return 1 end }, { function() return 2 end }, 2)
learns(function(x) return (math.floor(x)) end, { 1.5 }, { 1e300 }, 1e300)
learns(function(s, i) return (s:byte(i)) end, { "abc", 1 }, { "abc", -1 }, 99)
learns(function(n) if n > 0 then return n * 2 end return n - 1 end, { 1 }, { -1 }, -2)

-- Integers wrap without leaving the tier.
local function add(a, b) return a + b end
tiers.optimize(add, 1, 2)
assert(add(math.maxinteger, 1) == math.mininteger)
tiers.expect_optimized(add, 0)

local function divide(a, b) return a // b, a % b end
tiers.optimize(divide, 7, 2)
for _, case in ipairs { { -7, 2, -4, 1 }, { 7, -2, -4, -1 }, { math.mininteger, -1, math.mininteger, 0 } } do
  local quotient, remainder = divide(case[1], case[2])
  assert(quotient == case[3] and remainder == case[4])
end
tiers.expect_optimized(divide, 0)
assert(select(2, pcall(divide, 1, 0)):find("attempt to divide by zero"))

-- An error in optimized code names its variable and its line.
local function field_of(holder) return holder.inner.value end
tiers.optimize(field_of, { inner = { value = 1 } })
local line = debug.getinfo(field_of).linedefined
assert(select(2, pcall(field_of, {})):find(":" .. line .. ": attempt to index a nil value %(field 'inner'%)"))

-- A store that has only replaced numbers by numbers has no barrier, so any other must leave the code.
local function swap(list, i, j) list[i], list[j] = list[j], list[i] end
tiers.optimize(swap, { 1, 2 }, 1, 2)
local mixed = { 1, 2, { "kept" }, 0.5 }
collectgarbage()
swap(mixed, 1, 2)
tiers.expect_optimized(swap, 0)
swap(mixed, 2, 3)
tiers.expect_dropped(swap, 1)
tiers.optimize(swap, { 1, 2 }, 1, 2)
swap(mixed, 2, 4)
tiers.expect_optimized(swap, 1)
collectgarbage()
assert(mixed[1] == 2 and mixed[2] == 0.5 and mixed[3] == 1 and mixed[4][1] == "kept")
