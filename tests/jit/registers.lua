-- modes: off baseline on quick gc all
-- What a back end must get right about registers: more live values than there are, moves in a cycle, and the
-- instructions that need certain registers. The interpreter says what is right, on a second copy of each function.
local tiers = dofile "support/tiers.lua"

local function join(count, write, separator)
  local parts = {}
  for n = 1, count do parts[n] = write(n) end
  return table.concat(parts, separator or " ")
end

local function outcome(f, values)
  local results = table.pack(pcall(f, table.unpack(values)))
  return join(results.n, function(n) return ("%q"):format(results[n]) end)
end

-- Every copy is new code, which has had no time to become hot.
local function compare(parameters, body, usual, ...)
  local function copy() return assert(load(("return function(%s) %s end"):format(parameters, body), "=copy"))() end
  local hot = copy()
  tiers.optimize(hot, table.unpack(usual))
  for index, values in ipairs { usual, ... } do
    if tiers.exact and hooks.tier(hot) ~= tiers.top then hooks.compile(hot) end
    local actual, expected = outcome(hot, values), outcome(copy(), values)
    assert(actual == expected, ("expected %s, got %s"):format(expected, actual))
    if index == 1 then tiers.expect_optimized(hot, 0) end
  end
end

-- 32 integers and 32 floats live through a loop, a call, and an exit in the last turn.
local function update(n)
  return ("i%d = i%d * 31 + i%d ~ turn f%d = f%d * 0.75 + f%d"):format(n, n, n % 32 + 1, n, n, (n + 4) % 32 + 1)
end
compare("seed, call, last",
  join(32, function(n) return ("local i%d, f%d = seed + %d, seed + %d.5"):format(n, n, n, n) end)
    .. " for turn = 1, 2 do " .. join(32, update) .. " f3 = f3 + call(turn == 2 and last or 0) end"
    .. " return " .. join(32, function(n) return ("i%d, f%d"):format(n, n) end, ", "),
  { 1, tonumber, 0 }, { math.maxinteger, tonumber, 0 }, { 1, function(x) return x end, "0.25" })

-- Loop variables change places, in cycles of two and of many, so that some are in registers and some are not.
for _, kind in ipairs { { 2, "" }, { 3, ".5" }, { 20, "" }, { 20, ".5" } } do
  local count, fraction = table.unpack(kind)
  local names = join(count, function(n) return "v" .. n end, ", ")
  local firsts = join(count, function(n) return "seed + " .. n .. fraction end, ", ")
  local turned = join(count, function(n) return "v" .. n % count + 1 end, ", ")
  compare("seed, turns",
    ("local %s = %s for _ = 1, turns do %s = %s end return %s"):format(names, firsts, names, turned, names),
    { 1, 2 }, { 5, 0 }, { 5, 1 })
end

-- Each operand is used again afterwards, and some are both operands.
compare("a, b, c", [[
  local quotient, remainder, left, right = a // b, a % b, a << b, c >> a
  return quotient, remainder, left, right, c % (remainder | 1), a << a, b // b, left >> right,
    a // 8, a % -3, a, b, c]],
  { 17, 5, 3 }, { -17, 5, 33 }, { 17, -5, -1 }, { 63, 64, -1 }, { -63, -64, 1 }, { math.mininteger, -1, 1 },
  { math.maxinteger, math.mininteger, 7 }, { 5, 0, 0 })

-- A chain of comparisons with constants becomes a switch.
for _, stride in ipairs { 1, 37, 1 << 40 } do
  local function label(n) return (n - 9) * stride end
  local chain = join(60, function(n) return ("if key == %d then return %d"):format(label(n), n) end, " else")
  local choose = assert(load("return function(key) " .. chain .. " end return -1 end"))()
  for n = 0, 61 do choose(label(n)) end
  tiers.optimize(choose, label(1))
  for n = -1, 62 do assert(choose(label(n)) == (n >= 1 and n <= 60 and n or -1)) end
  assert(choose((1 << 32) + label(1)) == -1 and choose(math.mininteger) == -1)
  tiers.expect_optimized(choose, 0)
  assert(choose(label(2) + 0.0) == 2 and choose(0.5) == -1 and choose(tostring(label(2))) == -1)
end
