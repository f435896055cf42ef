-- Mutates seeded random graphs in both languages beside a model of plain numbers. After a full collection, exactly the
-- nodes that the model reaches must be left, each with the edges that the model gives it.
local weft = require "weft"

local SEEDS, ROUNDS, ROOTS, SLOTS = hooks.is_stressed() and 2 or 10, 12, 6, 2
local CHANGES = hooks.is_stressed() and 150 or 600

-- Each kind of node makes a function that reads a slot, or writes one if it is given a third argument.
local function access(slots, index, writes, value)
  if writes then slots[index] = value end
  return slots[index]
end
local function table_node(mode)
  local slots = setmetatable({}, { __mode = mode })
  return function(...) return access(slots, ...) end
end
local in_javascript = weft.eval("js", [[({
  object: (slots = {}) => (index, writes, value) => (writes ? (slots["s" + index] = value) : slots["s" + index]),
  map: (slots = new Map()) => (key, writes, value) => (writes && slots.set(key, value), slots.get(key)),
  generator() {
    const steps = (function* (first, second) {
      for (let index; ; ) {
        const request = yield index === 1 ? first : second;
        index = request.shift();
        if (request.shift()) index === 1 ? (first = request.pop()) : (second = request.pop());
      }
    })();
    steps.next();
    return (...request) => steps.next(request).value;
  },
})]])
local KINDS = {
  { make = table_node },
  { make = function() return table_node "v" end, is_weak = true },
  { make = function() return table_node "k" end, is_keyed = true },
  { make = function()
    return coroutine.wrap(function(...)
      local slots = {}
      local function serve(...) return serve(coroutine.yield(access(slots, ...))) end
      return serve(...)
    end)
  end },
  { make = in_javascript.object },
  { make = in_javascript.map },
  { make = in_javascript.generator },
  { make = function() return in_javascript.map(weft.eval("js", "new WeakMap")) end, is_keyed = true },
}

local function reachable(model, root_ids)
  local reached = {}
  for _, id in pairs(root_ids) do reached[id] = true end
  repeat
    local found = {}
    for id in pairs(reached) do
      local kind = model[id].kind
      for key, target in pairs(model[id].edges) do
        local holds = not kind.is_weak and (not kind.is_keyed or reached[key])
        if holds and not reached[target] then found[target] = true end
      end
    end
    for id in pairs(found) do reached[id] = true end
  until next(found) == nil
  return reached
end

local function run(seed)
  math.randomseed(seed)
  local roots, root_ids, model, finalized = {}, {}, {}, {}
  local nodes = setmetatable({}, { __mode = "v" })
  local finalizing = { __gc = function(node) finalized[node.id] = (finalized[node.id] or 0) + 1 end }

  local function create()
    local id, kind, finalizes = #model + 1, KINDS[math.random(#KINDS)], math.random(6) == 1
    local node = setmetatable({ id = id, access = kind.make() }, finalizes and finalizing or nil)
    model[id], nodes[id] = { kind = kind, edges = {}, finalizes = finalizes }, node
    return node
  end

  -- A short walk from a root, along strong edges only, so that it never finds what the model has lost.
  local function pick()
    local node = roots[math.random(ROOTS)] or create()
    for _ = 1, math.random(0, 6) do
      local kind = model[node.id].kind
      node = not kind.is_weak and not kind.is_keyed and node.access(math.random(SLOTS)) or node
    end
    return node
  end

  local function change()
    local choice = math.random(40)
    local target = choice % 2 == 0 and create() or choice % 10 ~= 1 and pick() or nil
    if choice <= 3 then
      local root = math.random(ROOTS)
      roots[root], root_ids[root] = target, target and target.id
      return
    end
    local node = pick()
    local key = model[node.id].kind.is_keyed and pick() or math.random(SLOTS)
    node.access(key, true, target)
    model[node.id].edges[math.type(key) and key or key.id] = target and target.id
  end

  local function check()
    local reached = reachable(model, root_ids)
    for id, entry in ipairs(model) do
      local function expect(holds, what) assert(holds, ("seed %d, node %d: %s"):format(seed, id, what)) end
      expect((nodes[id] ~= nil) == (reached[id] or false), reached[id] and "freed while live" or "dead, but kept")
      expect(finalized[id] == (entry.finalizes and not reached[id] and 1 or nil), "finalized wrongly")
      for key, target in pairs(reached[id] and entry.edges or {}) do
        if entry.kind.is_keyed then key = nodes[key] end
        expect(not key or nodes[id].access(key) == nodes[target], "has a wrong edge")
      end
    end
  end

  for _ = 1, ROUNDS do
    coroutine.wrap(function() for _ = 1, CHANGES do change() end end)()
    collectgarbage()
    coroutine.wrap(check)()
  end
end

for seed = 1, SEEDS do run(seed) end
