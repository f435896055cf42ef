-- Optimized frames on both sides of a C frame are found, collected from, and left.
local c = dofile "support/prelude.lua"
local weft = require "weft"

local function inner(n, disturbs)
  if disturbs then
    collectgarbage()
    assert(weft.backtrace()[2].kind == "foreign")
    assert(debug.setlocal(3, 3, { 1000 }) == "held")
  end
  return n + 1
end

local function outer(n, disturbs)
  local held = { n }
  local result = c.call(inner, n, disturbs)
  return result + held[1]
end

hooks.optimize(inner, 1, false)
hooks.optimize(outer, 1, false)
assert(hooks.is_stressed() or hooks.tier(outer) == hooks.highest_tier())
assert(outer(2, false) == 5 and outer(2, true) == 1003)
