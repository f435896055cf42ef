-- Arguments, results and tail calls through optimized code.
local tiers = dofile "support/tiers.lua"

local function list(...)
  local parts = table.pack(...)
  for i = 1, parts.n do parts[i] = tostring(parts[i]) end
  return table.concat(parts, ",")
end

local function repeated(n) if n > 0 then return n, repeated(n - 1) end end
local function second(_, b) return b end
local function count(...) return select("#", ...) end

local cases = {
  { function(n) return repeated(n) end, "2,1", "5,4,3,2,1" },
  { function(n) return count(0, repeated(n)) end, "3", "6" },
  { function(n) return second(n), second(n, n, n) end, "nil,2", "nil,5" },
  { function(n) return #{ repeated(n) }, (repeated(n)) end, "2,2", "5,5" },
  { function(n, ...) return n, ... end, "2", "5" },
  { function(...) local a, b = ... return b, count(...), a end, "nil,1,2", "nil,1,5" },
  { function(n) return select(2, pcall(repeated, n)) end, "2,1", "5,4,3,2,1" },
  { function(n) return math.max(repeated(n)) end, "2", "5" },
}
for _, case in ipairs(cases) do
  local f = case[1]
  for _ = 1, 2 do
    tiers.optimize(f, 2)
    assert(list(f(2)) == case[2] and list(f(5)) == case[3], case[2])
  end
end

local is_odd
local function is_even(n) if n == 0 then return true end return is_odd(n - 1) end
function is_odd(n, ...) if n == 0 then return false end return is_even(n - 1, ...) end
tiers.optimize(is_even, 10)
tiers.optimize(is_odd, 10)
assert(is_even(3000000) and is_odd(7))

local closed = {}
local function closing(fails)
  local resource <close> = setmetatable({}, { __close = function(_, problem) closed[#closed + 1] = problem or "ok" end })
  if fails then error("failed", 0) end
  return 1, 2
end
pcall(closing, true)
tiers.optimize(closing, false)
closed = {}
assert(list(closing(false)) == "1,2" and not pcall(closing, true) and list(table.unpack(closed)) == "ok,failed")
