-- A table whose methods are defined at the top of a file is taken for a constant where no other has come.
local tiers = dofile "support/tiers.lua"

local counter = { total = 0 }
function counter:step() return 1 end
function counter:add()
  self.total = self.total + self:step()
  return self.total
end
local add = counter.add
tiers.optimize(add, counter)
counter.total = 10
assert(add(counter) == 11)
tiers.expect_optimized(add, 0)

counter.step = function() return 5 end
assert(add(counter) == 16)

tiers.optimize(add, counter)
counter.total = nil
setmetatable(counter, { __index = { total = 100 }, __newindex = function(_, _, value) counter.step = value end })
assert(add(counter) == 100 and counter.step == 105)

local gauge = { level = 1 }
function gauge:read() return self.level end
local read = gauge.read
tiers.optimize(read, gauge)
assert(read { level = 2 } == 2 and read(gauge) == 1)
tiers.expect_dropped(read, 1)

-- Compiled code does not keep it alive.
local weak = setmetatable({}, { __mode = "v" })
do
  local brief = { level = 3 }
  function brief:read() return self.level end
  weak[1], read = brief, brief.read
  tiers.optimize(read, brief)
end
collectgarbage()
assert(weak[1] == nil)
hooks.compile(read)
assert(read { level = 4 } == 4)
