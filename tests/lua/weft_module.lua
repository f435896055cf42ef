-- The module `weft`, and the hooks that tests use.
local weft = require "weft"

local function summary(frames)
  local parts = {}
  for i, frame in ipairs(frames) do
    assert(frame.lang == "lua" and (frame.kind == "builtin") == (frame.file == "[C]"))
    parts[i] = frame.name .. "@" .. (frame.line or "")
  end
  return table.concat(parts, " ")
end

local outer = load([[
local weft, Account = ..., {}
local function leaf() return (weft.backtrace()) end
function Account:deposit() return (leaf()) end
return function() return (select(2, pcall(Account.deposit))) end
]], "=s")(weft)

local expected = "^leaf@2 Account:deposit@3 pcall@ %?@4 "
assert(summary(outer()):find(expected .. "main chunk@%d+$") and outer()[1].file == "s")
hooks.baseline(outer)
assert(summary(outer()):find(expected))
hooks.optimize(outer)
assert(summary(outer()):find(expected))
assert(summary(select(2, coroutine.resume(coroutine.create(outer)))):find(expected .. "coroutine.resume@ main chunk"))

local function add(a, b) return a + b end
hooks.optimize(add, 1, 2)
assert(hooks.tier(add) == hooks.highest_tier() and hooks.deopts(add) == 0 and not pcall(hooks.tier, print))

local weak = setmetatable({}, { __mode = "v" })
weak[1] = {}
weak[1].cycle = weak[1]
local before = weft.stats()
weft.collect()
local after = weft.stats()
assert(weak[1] == nil and after.gc.epochs > before.gc.epochs and after.gc.cycle_runs > before.gc.cycle_runs)
assert(math.type(after.jit.deopts) == "integer" and math.type(after.jit.compile_ms) == "float")
