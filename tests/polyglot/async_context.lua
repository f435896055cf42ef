-- AsyncLocalStorage follows a coroutine through weft.await, and stays out of whoever resumed it.
local weft = require "weft"
local storage = weft.new(require("js:node:async_hooks").AsyncLocalStorage)
local timers = require "js:node:timers/promises"

local seen = {}
for _, name in ipairs { "first", "second" } do
  coroutine.wrap(function()
    storage:run(name, function()
      weft.await(timers.setTimeout(1))
      weft.await(timers.setImmediate())
      seen[name] = storage:getStore()
    end)
    seen[name .. " after"] = storage:getStore() or "none"
  end)()
  assert(storage:getStore() == nil)
end

storage:run("main", function()
  while not (seen["first after"] and seen["second after"]) do weft.await(timers.setTimeout(1)) end
  assert(storage:getStore() == "main")
end)
assert(seen.first == "first" and seen.second == "second")
assert(seen["first after"] == "none" and seen["second after"] == "none")
