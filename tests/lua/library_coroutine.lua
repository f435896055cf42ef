-- The coroutine library.
local checks = require "support.checks"
local fails, list = checks.fails, checks.list

local main, is_main = coroutine.running()
assert(is_main and not coroutine.isyieldable())
fails("attempt to yield from outside a coroutine", coroutine.yield)

local co
co = coroutine.create(function(...)
  assert(list(coroutine.status(co), coroutine.status(main), coroutine.isyieldable()) == "running normal true")
  assert(list(coroutine.resume(co)) == "false cannot resume non-suspended coroutine")
  fails("cannot close a normal coroutine", coroutine.close, main)
  fails("attempt to yield across a C-call boundary", table.sort, { 1, 2 }, coroutine.yield)
  return pcall(coroutine.yield, ...)
end)
assert(list(coroutine.resume(co, 1, nil)) == "true 1 nil" and coroutine.status(co) == "suspended")
assert(list(coroutine.resume(co, "back")) == "true true back" and coroutine.status(co) == "dead")
assert(list(coroutine.resume(co)) == "false cannot resume dead coroutine")

local closed = {}
local function guarded(body)
  return function()
    local _ <close> = setmetatable({}, { __close = function(_, error) closed[#closed + 1] = tostring(error) end })
    body()
  end
end
co = coroutine.create(guarded(function() pcall(coroutine.yield) end))
assert(coroutine.resume(co) and coroutine.close(co) and coroutine.status(co) == "dead")
co = coroutine.create(guarded(function() error(7) end))
assert(list(coroutine.resume(co)) == "false 7" and #closed == 1 and list(coroutine.close(co)) == "false 7")
local wrapped = coroutine.wrap(guarded(function() error(8) end))
assert(list(pcall(wrapped)) == "false 8" and table.concat(closed, " ") == "nil 7 8")
fails("cannot resume dead coroutine", wrapped)

assert(select("#", coroutine.wrap(coroutine.yield)(table.unpack({}, 1, 5000))) == 5000)
local function nest() return coroutine.wrap(nest)() end
fails("C stack overflow", nest)
