-- modes: off baseline on
-- Weak entries vanish and finalizers run with no full run, and a number takes one word.
local weft = require "weft"
local function full_runs() return weft.stats().gc.full_runs end

local ballast = {}
for i = 1, 4000000 do ballast[i] = i + 0.5 end
collectgarbage()
assert(collectgarbage "count" * 1024 < #ballast * 10)

do
  local before, finalized = full_runs(), 0
  local meta = { __gc = function() finalized = finalized + 1 end }
  for _ = 1, 100 do setmetatable({}, meta) end
  for i = 1, 100000 do meta.last = { i } end
  assert(finalized == 100 and full_runs() == before)
end

do
  local cache, kept = setmetatable({}, { __mode = "v" }), {}
  for i = 1, 300000 do cache[i + 0.5] = { i } end
  local before, size = full_runs(), collectgarbage "count"
  cache.kept = kept
  for i = 1, 1000000 do cache[-i] = { i } end
  assert(collectgarbage "count" < size + 16 * 1024 and full_runs() == before and cache.kept == kept)
end
