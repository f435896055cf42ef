-- Checks that ranges remove, or that are made once before a loop, must still catch all that they did.
local tiers = require "support.tiers"

local function sum(list, from, to, offset)
  local total = 0
  for i = from, to do total = total + (list[i + offset] or 100) end
  return total
end
local list = { 1, 2, 3, 4, 5, 6, 7 }
tiers.optimize(sum, list, 1, 7, 0)
assert(sum(list, 1, 7, 0) == 28 and sum(list, 9, 1, 0) == 0)
tiers.expect_optimized(sum, 0)
assert(sum(list, math.maxinteger - 2, math.maxinteger, math.mininteger + 4) == 6)
hooks.compile(sum)
assert(sum(list, 5, 40, 0) == 18 + 3300)

local function last_positive(numbers)
  for i = 1, math.maxinteger do
    if numbers[i] < 0 then return i - 1 end
  end
end
for _ = 1, 2 do
  hooks.compile(last_positive)
  for _ = 1, 5 do assert(last_positive { 1, 2, 3, -1 } == 3) end
end

local function count_wraps(i, limit)
  local turns = 0
  while i + 1 <= limit and turns < 5 do
    turns = turns + (i < 0 and 2 or 1)
    i = i + 1
  end
  return turns
end
tiers.optimize(count_wraps, -2, 3)
assert(count_wraps(math.maxinteger - 1, math.maxinteger) == 6)

local function widen(box, n) box.value = (n & 0xffffffffffff) + 1 end
local box = { value = 0 }
tiers.optimize(widen, box, 1)
widen(box, -1)
assert(box.value == 1 << 48)
