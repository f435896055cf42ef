-- The table library, on plain tables and through metamethods.
local checks = require "support.checks"
local fails, list = checks.fails, checks.list

local function proxy(store)
  return setmetatable({}, { __index = store, __newindex = store, __len = function() return #store end })
end

for _, wrap in ipairs { function(t) return t end, proxy } do
  local t = wrap {}
  for i = 1, 4 do table.insert(t, i) end
  table.insert(t, 1, "first")
  table.insert(t, 6, "last")
  assert(table.concat(t, " ") == "first 1 2 3 4 last" and table.concat(t, "", 2, 3) == "12")
  assert(list(table.remove(t, 1), table.remove(t), table.remove(t, 5), #t) == "first last nil 4")
  assert(list(table.unpack(table.move(t, 1, 4, 2))) == "1 1 2 3 4")
  assert(list(table.unpack(table.move(t, 3, 5, 1))) == "2 3 4 3 4")
  assert(list(table.unpack(table.move(t, 2, 3, 1, {}), 0, 3)) == "nil 3 4 nil")
  table.sort(t)
  assert(table.concat(t) == "23344")
  table.sort(t, function(a, b) return a > b end)
  assert(table.concat(t) == "44332")
  fails("position out of bounds", table.insert, t, 7, 0)
  fails("position out of bounds", table.remove, t, 0)
end

assert(table.remove {} == nil and table.pack().n == 0 and table.pack(nil, 2, nil).n == 3)
assert(table.concat({ [math.maxinteger] = "z" }, ",", math.maxinteger, math.maxinteger) == "z")
fails("wrong number of arguments to 'insert'", table.insert, {})
fails("table expected, got string", table.insert, "text", 1)
fails("invalid value (boolean) at index 2 in table for 'concat'", table.concat, { 1, true })
fails("too many results to unpack", table.unpack, {}, math.mininteger, math.maxinteger)
fails("destination wrap around", table.move, {}, 1, 2, math.maxinteger)
fails("object length is not an integer", table.insert, setmetatable({}, { __len = function() return "x" end }), 1)

for _, make in ipairs {
  function(n) return n end, function(n) return n / 4 end, function(n) return n % 2 == 0 and n or n + 0.5 end,
  function(n) return "\0" .. n .. "\200" end,
} do
  local t = {}
  for i = 1, 300 do t[i] = make(i * 7919 % 101 - 50) end
  table.sort(t)
  for i = 2, 300 do assert(t[i - 1] <= t[i]) end
end

-- Equal elements end up in the order that lua5.4 gives them.
local numbers = {}
for i = 1, 12 do numbers[i] = i end
table.sort(numbers, function(a, b) return a % 3 < b % 3 end)
assert(table.concat(numbers, " ") == "12 9 3 6 1 4 7 10 2 8 11 5")
fails("invalid order function for sorting", table.sort, numbers, function() return true end)
fails("attempt to compare", table.sort, { 1, "2", 3 })
