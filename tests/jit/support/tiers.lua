-- What the tests of the compilers share. They pass in every mode, and assert all that the mode allows.
local tiers = {}

tiers.top = hooks.highest_tier()
tiers.optimizes = tiers.top == "optimized"

-- Stress compiles at other moments and leaves code at random, so exact counts hold only without it.
tiers.exact = tiers.optimizes and not hooks.is_stressed()

function tiers.optimize(f, ...)
  hooks.optimize(f, ...)
  assert(hooks.tier(f) == tiers.top, "the function did not reach the highest tier")
end

-- The function is still in the highest tier, and has left it `deopts` times.
function tiers.expect_optimized(f, deopts)
  if not tiers.exact then return end
  assert(hooks.tier(f) == "optimized", "the function has lost its optimized code")
  assert(hooks.deopts(f) == deopts, ("%d deoptimizations, not %d"):format(hooks.deopts(f), deopts))
end

function tiers.expect_dropped(f, deopts)
  if not tiers.exact then return end
  assert(hooks.tier(f) == "baseline", "the function has kept its optimized code")
  assert(hooks.deopts(f) == deopts, ("%d deoptimizations, not %d"):format(hooks.deopts(f), deopts))
end

function tiers.describe(frames, field)
  local parts = {}
  for i, frame in ipairs(frames) do
    if frame.name == "main chunk" then break end
    parts[i] = tostring(frame[field])
  end
  return table.concat(parts, " ")
end

return tiers
