-- Patterns of switching among coroutines. arg[1] names one.
local create, resume, wrap, yield = coroutine.create, coroutine.resume, coroutine.wrap, coroutine.yield
local shapes = {}

local function count_to(limit)
  return wrap(function()
    for i = 1, limit do yield(i) end
  end)
end

local function sum_of(source)
  local sum = 0
  for value in source do sum = sum + value end
  return sum
end

local function ring(size, turns)
  local members, token = {}, 0
  for i = 1, size do
    members[i] = wrap(function(value)
      while true do value = yield(value + 1) end
    end)
  end
  for turn = 1, turns do token = members[turn % size + 1](token) end
  return token
end

-- A scheduler that runs batches of short tasks in turn.
function shapes.tasks()
  local sum = 0
  for _ = 1, 50 do
    local tasks = {}
    for i = 1, 5000 do
      tasks[i] = create(function()
        for step = 1, 5 do yield(i + step) end
        return 0
      end)
    end
    for _ = 1, 6 do
      for _, task in ipairs(tasks) do sum = sum + select(2, resume(task)) end
    end
  end
  return sum
end

function shapes.generators()
  local sum = 0
  for _ = 1, 500000 do sum = sum + sum_of(count_to(3)) end
  return sum
end

function shapes.pair() return sum_of(count_to(5000000)) end
function shapes.small_ring() return ring(503, 5000000) end
function shapes.large_ring() return ring(50000, 3000000) end

function shapes.pipeline()
  local last = count_to(80000)
  for _ = 1, 50 do
    local source = last
    last = wrap(function()
      for value in source do yield(value + 1) end
    end)
  end
  return sum_of(last)
end

-- A tree in which each node is a generator that draws on its children.
function shapes.nested()
  local function leaves(depth)
    return wrap(function()
      if depth == 0 then return yield(1) end
      for _ = 1, 2 do
        for leaf in leaves(depth - 1) do yield(leaf) end
      end
    end)
  end
  return sum_of(leaves(17))
end

print(shapes[arg[1]]())
