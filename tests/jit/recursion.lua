-- A recursion's base case is inlined one level deeper than the rest of it.
local tiers = dofile "support/tiers.lua"

local function fib(n) if n < 2 then return n end return fib(n - 1) + fib(n - 2) end
tiers.optimize(fib, 6)
assert(fib(20) == 6765 and fib(21) == 10946)
tiers.expect_optimized(fib, 0)
assert(fib(4.5) == 5.5)

local function ackermann(m, n)
  if m == 0 then return n + 1 end
  if n == 0 then return ackermann(m - 1, 1) end
  return ackermann(m - 1, ackermann(m, n - 1))
end
tiers.optimize(ackermann, 2, 2)
assert(ackermann(3, 4) == 125)
tiers.expect_optimized(ackermann, 0)

-- What comes before the test happens once, and a failure in the base case has all its frames.
local counter = { calls = 0 }
local function descend(node, depth)
  counter.calls = counter.calls + 1
  if node == nil then return depth + counter.bonus end
  return descend(node.next, depth + 1) + 0
end
local list = { next = { next = { next = {} } } }
counter.bonus = 1
tiers.optimize(descend, list, 0)
counter.calls = 0
assert(descend(list, 0) == 5 and counter.calls == 5)
counter.bonus = nil
local _, traceback = xpcall(descend, debug.traceback, list, 0)
assert(select(2, traceback:gsub("recursion.lua:%d+: in", "")) == 6 and counter.calls == 10, traceback)
