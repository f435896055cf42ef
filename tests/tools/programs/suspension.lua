-- `waiter` is suspended while `work` does nearly all that the program does.
local function waiter() coroutine.yield() end
local function work()
  local kept = {}
  for i = 1, 300000 do kept[i % 1000 + 1] = { i } end
end
local resume = coroutine.wrap(waiter)
resume()
work()
resume()
