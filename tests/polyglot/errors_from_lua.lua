-- Errors that pass through JavaScript, and the traceback through both.
local weft = require "weft"
local function js(source) return weft.eval("js", source) end
local function caught(...) return select(2, pcall(...)) end
local throw, relay = js "x => { throw x }", js "(function relay(f) { return f() })"

local object, own = js "new TypeError('bad')", {}
assert(rawequal(caught(throw, object), object) and rawequal(caught(throw, own), own))
assert(tostring(object) == "TypeError: bad" and caught(throw, "é") == "é" and caught(throw) == nil)
assert(caught(relay, function() error("mine", 0) end) == "mine")
assert(caught(function() return js "({ get x() { throw 'from a getter' } })".x end) == "from a getter")
assert(caught(object):find "not a function" and caught(rawget, object, 1):find "table expected, got JavaScript object")
assert(select(2, xpcall(throw, function(e) return e .. "!" end, "é")) == "é!")

-- A nearer catch keeps the message handler from running.
local catch = js "f => { try { f() } catch (e) { return e.message } }"
assert(select(2, xpcall(catch, error, function() error("inner", 0) end)) == "inner")

local order = {}
local function note(what) order[#order + 1] = what end
local function closing(name) return setmetatable({}, { __close = function() note(name) end }) end
local function outer()
  local _ <close> = closing "outer"
  js "(f, note) => { try { f() } finally { note('finally') } }"(function()
    local _ <close> = closing "inner"
    error(own)
  end, note)
end
assert(caught(outer) == own and table.concat(order, " ") == "inner finally outer")

local thread = coroutine.create(function() relay(function() coroutine.yield(1); throw(own) end) end)
assert(select(2, coroutine.resume(thread)) == 1 and select(2, coroutine.resume(thread)) == own)
weft.collect()

local function inner()
  local frames = weft.backtrace()
  assert(frames[1].lang == "lua" and frames[2].lang == "js" and frames[2].name == "relay" and frames[3].lang == "lua")
  return debug.traceback() .. ""
end
assert(relay(inner):find "errors_from_lua.lua:%d+: in function <.-: in JavaScript function 'relay'.-: in main chunk")

-- The debug library knows a frame of JavaScript, but does not look inside it.
relay(function()
  local info = debug.getinfo(2, "Sf")
  assert(info.what == "JavaScript" and info.func == relay and debug.getlocal(2, 1) == nil)
end)
assert(debug.getinfo(relay, "S").what == "JavaScript")
