-- scaling.lua SHAPE SCALE: builds a live heap and churns cycles that point into it, both in proportion to SCALE.
local shape, scale = arg[1], tonumber(arg[2])
local OBJECTS, COROUTINES, CYCLES = 500000 * scale, 10000 * scale, 2000000 * scale
local shapes = {}

function shapes.list()
  local last = {}
  for _ = 1, OBJECTS do
    last.next = { previous = last }
    last = last.next
  end
  return last
end

function shapes.tree(parent, size)
  size = size or OBJECTS
  if size < 1 then return nil end
  local node = { parent = parent }
  node.left, node.right = shapes.tree(node, (size - 1) // 2), shapes.tree(node, size // 2)
  return node
end

function shapes.table()
  local all = {}
  for i = 1, OBJECTS do all[i] = { owner = all } end
  return all
end

function shapes.coroutines()
  local all = {}
  for i = 1, COROUTINES do
    all[i] = coroutine.create(function(owner) coroutine.yield() return owner end)
    coroutine.resume(all[i], all)
  end
  return all
end

local live, recent = shapes[shape](), {}
for i = 1, CYCLES do
  local first = { owner = live }
  first.other = { other = first }
  recent[i % 20000 + 1] = first
end
