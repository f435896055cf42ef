-- Prints the bytes that a table with two fields takes, and those of a number in a list that has grown by appending.
local COUNT = 3000000

local function bytes_each(fill)
  collectgarbage()
  local before = collectgarbage "count"
  local kept = fill()
  collectgarbage()
  return (collectgarbage "count" - before) * 1024 / COUNT, kept
end

local pair = bytes_each(function()
  local last = false
  for i = 1, COUNT do last = { value = i, next = last } end
  return last
end)
local number = bytes_each(function()
  local list = {}
  for i = 1, COUNT do list[i] = i + 0.5 end
  return list
end)
print(pair, number)
