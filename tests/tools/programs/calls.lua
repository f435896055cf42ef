-- Every way to enter and leave a function. calls.js makes the same calls.
local function leaf(n) return n + 1 end
local function recursive(n) return n < 2 and 1 or recursive(n - 1) + recursive(n - 2) end
local function tail(n) return leaf(n) end
local function thrower() error("failed") end
local function middle() thrower() end
local function producer() for i = 1, 3 do coroutine.yield(leaf(i)) end end
local point = setmetatable({}, { __index = function() return 1 end })

local function round(n)
  local sum = tail(n) + recursive(5) + point.x + math.abs(-n)
  if n % 10 == 0 then pcall(middle) end
  return sum
end

local sum = 0
for n = 1, 1000 do sum = sum + round(n) end
for _ in coroutine.wrap(producer) do sum = sum + 1 end
table.sort({ 2, 1 },
  function(a, b) return a < b end)
print(sum)
