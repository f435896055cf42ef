-- A pipeline of generators, and a ring that passes a token.
local function count_to(limit)
  return coroutine.wrap(function()
    for i = 1, limit do coroutine.yield(i) end
  end)
end

local function doubled(source)
  return coroutine.wrap(function()
    for value in source do coroutine.yield(2 * value) end
  end)
end

local sum = 0
for value in doubled(doubled(count_to(4000000))) do sum = sum + value end

local ring, token = {}, 0
for i = 1, 503 do
  ring[i] = coroutine.create(function(value)
    while true do value = coroutine.yield(value + 1) end
  end)
end
for turn = 1, 10000000 do token = select(2, coroutine.resume(ring[turn % #ring + 1], token)) end
print(string.format("%d", sum), token)
