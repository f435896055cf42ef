-- Objects, boxes and closures that do not escape are never made, unless an exit needs them.
local tiers = dofile "support/tiers.lua"

local Point = {}
Point.__index = Point
function Point.new(x, y) return setmetatable({ x = x, y = y }, Point) end
function Point:plus(other) return Point.new(self.x + other.x, self.y + other.y) end
local function each(list, visit) for i = 1, #list do visit(list[i]) end end

local function bytes_taken_by(f, ...)
  collectgarbage("stop")
  local before = collectgarbage("count")
  for _ = 1, 2000 do f(...) end
  local taken = (collectgarbage("count") - before) * 1024
  collectgarbage("restart")
  return taken
end

local function distance(a, b)
  local sum = Point.new(a, b):plus(Point.new(1, 2))
  return sum.x * sum.y
end
local function total(list)
  local sum = 0
  each(list, function(n) sum = sum + n end)
  return sum
end
for f, arguments in pairs { [distance] = { 1, 2 }, [total] = { { 1, 2, 3 } } } do
  tiers.optimize(f, table.unpack(arguments))
  tiers.optimize(f, table.unpack(arguments))
  assert(not tiers.exact or bytes_taken_by(f, table.unpack(arguments)) < 2000)
end
assert(distance(2, 3) == 15 and total { 4, 5 } == 9)
assert(distance(0.5, 2) == 6 and total { 1, 0.5, 2 } == 3.5)

-- An exit makes each once, with its identity, its cycle and its metatable.
local function linked(n, escapes)
  local a, count = Point.new(n, 0), n
  local b = { other = a, bump = function() count = count + 1 end }
  a.y = 7
  b.bump()
  if escapes then
    b.bump()
    return a, b, count
  end
  return count
end
tiers.optimize(linked, 1, false)
local a, b, count = linked(5, true)
tiers.expect_dropped(linked, 1)
assert(b.other == a and a.x == 5 and a.y == 7 and getmetatable(a) == Point and count == 7)

-- A loop that waits for a finalizer ends, even once its allocation is gone.
local finalized = false
local function wait() repeat local garbage = {} until finalized end
setmetatable({}, { __gc = function() finalized = true end })
wait()

-- Old objects keep the young ones that optimized code stores in them.
local function fill(list, round) for i = 1, 100 do list[i] = { value = round + i } end end
local list = {}
tiers.optimize(fill, list, 0)
for round = 1, 20 do
  fill(list, round)
  collectgarbage("step")
  assert(list[1].value == round + 1 and list[100].value == round + 100)
end

-- A list is made with its elements, which may be eliminated cells themselves.
local function listed(n, escapes)
  local list = { n, { n + 1 }, name = "list" }
  for _ = 1, 3 do list[1] = list[1] + list[2][1] end
  if escapes then return list end
  return list[1]
end
tiers.optimize(listed, 1, false)
assert(listed(2, false) == 11)
local list = listed(2, true)
assert(#list == 2 and list[1] == 11 and #list[2] == 1 and list[2][1] == 3 and list.name == "list")
