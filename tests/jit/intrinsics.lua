-- Built-ins, varargs and float keys that optimized code handles itself, within and beyond what it expects.
local tiers = dofile "support/tiers.lua"

local function stays(f, arguments, expected)
  tiers.optimize(f, table.unpack(arguments))
  assert(f(table.unpack(arguments)) == expected)
  tiers.expect_optimized(f, 0)
  return f
end

local sum = stays(function(...)
  local total = 0
  for i = 1, select("#", ...) do total = total + select(i, ...) end
  return total
end, { 1, 2, 3 }, 6)
assert(sum() == 0 and sum(("x"):rep(100):byte(1, -1)) == 12000)
local pick = stays(function(i, ...) return (select(i, ...)) end, { 2, "a", "b" }, "b")
assert(pick(3, "a", "b") == nil and pick(-1, "a", "b") == "b" and not pcall(pick, 0))
local among = stays(function(i) return (select(i, "a", "b")) end, { 2 }, "b")
assert(among(1) == "a" and among(3) == nil and among("#") == 2)
local third = stays(function(_, ...) local _, last = ... return last end, { 1, 2, 3 }, 3)
assert(third(1, 2) == nil and third() == nil)

local drain = stays(function(n)
  local stack, digits = {}, 0
  for i = 1, n do stack[i] = i end
  repeat
    local top = table.remove(stack)
    digits = digits * 10 + (top or #stack)
  until not top
  return digits
end, { 3 }, 3210)
assert(drain(0) == 0)
local pop = stays(function(list) return (table.remove(list)) end, { {} }, nil)
assert(pop { [0] = "zero" } == "zero" and pop(setmetatable({ 1, 2 }, { __len = function() return 1 end })) == 1)

local class = {}
local class_of = stays(function(t) return (getmetatable(t)) end, { setmetatable({}, class) }, class)
assert(class_of {} == nil and class_of(setmetatable({}, { __metatable = 1 })) == 1 and class_of("").__index == string)
local count = stays(function(t) local n = 0 for _ in pairs(t) do n = n + 1 end return n end, { setmetatable({ 1, 2 }, class) }, 2)
class.__pairs = function() return next, { 1 } end
assert(count(setmetatable({ 1, 2 }, class)) == 1)

local letter = stays(function(byte) return (string.char(byte)) end, { 97 }, "a")
assert(letter(255) == "\255" and not pcall(letter, 256) and not pcall(letter, -1))

local function draw(limit)
  math.randomseed(42)
  return math.random() + math.random(limit) + math.random(-limit, limit)
end
local drawn = draw(1000)
stays(draw, { 1000 }, drawn)
assert(not pcall(draw, -1))

local middle = stays(function(list) list[#list / 2 + 1] = 5 return list[#list / 2] end, { { 1, 2, 3, 4 } }, 2)
local odd = { 1, 2, 3, [1.5] = "between" }
assert(middle(odd) == "between" and odd[2.5] == 5)

local turns = stays(function(limit, step)
  local n = 0
  for _ = 1, limit, step do n = n + 1 if n == 99 then break end end
  return n
end, { 3.5, 1 }, 3)
assert(turns(-2.5, -1) == 4 and turns(math.huge, 1) == 99 and turns(math.huge, -1) == 0 and turns(4, 2) == 2)
assert(turns(0 / 0, 1) == 0 and turns(-math.huge, -1) == 99)

-- A remainder of floats is computed inline only where that is exact.
local function remainder(a, b) return a % b end
local operands = { 0.0, -0.0, 0.3, 1.0, 3.0, -3.0, 7.5, 1e7, 6 - 2 ^ -50, 2 ^ 52 - 0.5, 2 ^ 53 + 2, 1e300, 1 / 0 }
local expected = {}
for _, a in ipairs(operands) do
  for _, b in ipairs(operands) do expected[#expected + 1] = { a, b, ("%a"):format(a % b) } end
end
tiers.optimize(remainder, 5.5, 2.0)
for _, case in ipairs(expected) do assert(("%a"):format(remainder(case[1], case[2])) == case[3], case[3]) end
tiers.expect_optimized(remainder, 0)
