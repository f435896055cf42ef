-- flat.lua SECONDS: makes cyclic garbage of several kinds beside a live heap. Prints the live megabytes, and then the
-- resident ones ten times, and last their peak.
local function megabytes(field)
  local status <close> = io.open "/proc/self/status"
  return status:read("a"):match(field .. ":%s*(%d+)") / 1024
end

local function cycle(n)
  local node = { name = "node " .. n }
  function node.get() return node end
  node.child = setmetatable({}, { __index = node })
  if n % 100 == 0 then
    node.task = coroutine.wrap(function() coroutine.yield(node) end)
    node.task()
  end
  return node
end

-- Most die young, and the others replace a part of the live heap.
local LIVE, live, made = 100000, {}, 0
local function churn()
  for _ = 1, LIVE do
    made = made + 1
    live[made % 7 == 0 and math.random(LIVE) or made % 1000 + 1] = cycle(made)
  end
end

for n = 1, LIVE do live[n] = cycle(n) end
collectgarbage()
print(collectgarbage "count" / 1024)
local start = os.time()
for tenth = 1, 10 do
  repeat churn() until os.time() - start >= arg[1] * tenth / 10
  print(megabytes "VmRSS")
end
print(megabytes "VmHWM")
