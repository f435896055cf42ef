-- Queues, sets, varargs and protected calls, as everyday code has them.
local function sum(...)
  local total = 0
  for i = 1, select("#", ...) do total = total + select(i, ...) end
  return total
end

local function reachable(size)
  local queue, head, tail, seen, count = {1}, 1, 1, {true}, 0
  while head <= tail do
    local node = queue[head]
    queue[head], head, count = nil, head + 1, count + 1
    for _, step in ipairs({node * 2 % size, (node * 3 + 1) % size, (node + 7919) % size}) do
      if not seen[step] then
        seen[step], tail = true, tail + 1
        queue[tail] = step
      end
    end
  end
  return count
end

local function copy(original)
  local result = {}
  for key, value in pairs(original) do result[key] = value end
  return result
end

local total, stack, settings = 0, {}, {width = 1, height = 2, depth = 3, colour = 4}
for _ = 1, 8 do total = total + reachable(200003) end
for i = 1, 10000000 do
  local ok, value = pcall(sum, i % 3, 1, 2)
  table.insert(stack, ok and value)
  if #stack > 100 then total = total + table.remove(stack) + table.remove(stack) end
end
for _ = 1, 2000000 do total = total + copy(settings).depth end
print(total)
