-- The optimizer inlines across languages in both directions, and converts as a real call would.
local tiers = dofile "support/tiers.lua"
local weft = require "weft"

local seen
local js = weft.eval("js", [[({
  scale(n, observe) { observe?.(); return n * 2; },
  same(value) { return value; },
  size(text) { return text.length + this.bonus; },
  bonus: 10,
  fail(n) { if (n > 5) throw "too large"; return n; },
  callers: (f) => (n, observe) => f(n, observe) + 1,
  catcher: (f) => (n) => { try { return f(n); } catch (error) { return error.message; } },
})]])
local observe = setmetatable({}, { __index = function() seen = weft.backtrace() end })
local function kinds_from(name)
  for i, frame in ipairs(seen) do
    if frame.name == name then return ("%s %s, %s %s"):format(frame.lang, frame.kind, seen[i + 1].lang, seen[i + 1].kind) end
  end
end

local look = weft.eval("js", "(table) => (() => table.field).bind()")(observe)
local scale = js.scale
local function from_lua(n) return scale(n, look) + 1 end
tiers.optimize(from_lua, 1)
assert(from_lua(4) == 9)
tiers.expect_optimized(from_lua, 0)
assert(not tiers.exact or kinds_from("scale") == "js inlined, lua optimized")
assert(math.type(from_lua(1.5)) == "integer" and from_lua(0.25) == 1.5)

local function lua_scale(n, table) return n * 2, table.field end
local from_js = js.callers(lua_scale)
for _ = 1, 5 do from_js(1, observe) end
hooks.compile(from_js)
assert(from_js(4, observe) == 9)
assert(not tiers.exact or kinds_from("lua_scale") == "lua inlined, js optimized")
assert(from_js(0.25, observe) == 1.5)

local same = js.same
local function round_trip(value) return same(value) end
for _, value in ipairs { 1, 1.5, "plain", "caf\u{e9}", "\xff", math.maxinteger, true, round_trip } do
  tiers.optimize(round_trip, 1)
  assert(round_trip(value) == value and round_trip(nil) == nil and round_trip(weft.null) == nil)
end

local function method(text) return (js:size(text)) end
tiers.optimize(method, "ab")
assert(method("\u{e9}") == 11)

local fail = js.fail
local function passes_on(n) return fail(n) + 1 end
pcall(passes_on, 9)
tiers.optimize(passes_on, 1)
assert(select(2, pcall(passes_on, 9)) == "too large")

local closed = 0
local resource = setmetatable({}, { __close = function() closed = closed + 1 end })
local catches = js.catcher(function(n)
  local guard <close> = resource
  if n > 5 then error("from Lua", 0) end
  return n
end)
for n = 1, 9 do catches(n) end
hooks.compile(catches)
assert(catches(1) == 1 and catches(9) == "from Lua" and closed == 11)
