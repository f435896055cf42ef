-- Lua's rules for finalizers and weak tables.
local function drop(make) coroutine.wrap(make)() end -- Leaves nothing on this stack.

do -- In reverse order of marking, on intact objects, though they form a ring.
  local seen, ring = {}, {}
  local finalizing = { __gc = function(node) seen[#seen + 1] = node.name .. node.next.name end }
  drop(function()
    for i, name in ipairs { "a", "b", "c" } do ring[i] = { name = name } end
    for _, i in ipairs { 2, 1, 3 } do setmetatable(ring[i], finalizing).next = ring[i % 3 + 1] end
  end)
  ring = nil
  collectgarbage()
  assert(table.concat(seen, " ") == "ca ab bc")
end

do -- Once for each marking; the object may come back.
  local runs, revived = 0, nil
  local finalizing = { __gc = function(object) runs, revived = runs + 1, object end }
  drop(function() setmetatable({ data = { 42 } }, finalizing) end)
  collectgarbage()
  assert(runs == 1 and revived.data[1] == 42)
  drop(function() setmetatable(revived, finalizing) revived = nil end)
  collectgarbage()
  assert(runs == 2 and revived.data[1] == 42)
  revived = nil
  collectgarbage()
  assert(runs == 2 and revived == nil)
end

do -- Weak values are cleared before a finalizer, and weak keys after.
  local values, keys = setmetatable({}, { __mode = "v" }), setmetatable({}, { __mode = "k" })
  local value, property = false, false
  drop(function()
    local object = setmetatable({}, { __gc = function(self) value, property = values[1], keys[self] end })
    values[1], keys[object] = object, "kept"
  end)
  collectgarbage()
  assert(value == nil and property == "kept")
  collectgarbage()
  assert(next(keys) == nil)
end

do -- A finalizer may make cycles of its own.
  local count, alive = hooks.is_stressed() and 1000 or 100000, setmetatable({}, { __mode = "k" })
  local made = 0
  local function make_cycles()
    for _ = 1, count do
      local cycle = {}
      cycle[1], alive[cycle], made = cycle, true, made + 1
    end
  end
  drop(function() setmetatable({}, { __gc = make_cycles }) end)
  collectgarbage()
  collectgarbage()
  assert(made == count and next(alive) == nil)
end

do -- Weak keys are ephemerons. In quadratic time, this chain would outlast the test's limit.
  local length, links = hooks.is_stressed() and 1000 or 400000, setmetatable({}, { __mode = "k" })
  local head
  drop(function()
    local own = {}
    links[own], head = own, {}
    for _ = 1, length do
      local key = {}
      links[key], head = head, key
    end
  end)
  collectgarbage()
  local count = 0
  for _ in pairs(links) do count = count + 1 end
  assert(count == length)
  head = nil
  collectgarbage()
  assert(next(links) == nil)
end
