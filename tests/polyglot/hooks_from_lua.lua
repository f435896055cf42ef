-- JavaScript's objects under Lua's operators and `tostring`, and the hints for the usual slips.
local weft = require "weft"
local function js(source) return weft.eval("js", source) end
local function fails(expected, action)
  local message = tostring(select(2, pcall(action)))
  assert(message:find(expected, 1, true), message)
  return message
end

local early, late = js "new Date(1000)", js "new Date(3500)"
assert(late - early == 2500 and early < late and early <= early and (late <= early) == false and -early == -1000)
assert(js "({ valueOf: () => 1.5 })" * 2 == 3 and tostring(js "2n ** 64n" + 1) == "18446744073709551617")
assert(js "2n ** 70n" / 2 ^ 71 == 0.5 and js "2n ** 70n" / 3 == 2 ^ 70 / 3)
assert(js "-(2n ** 70n)" % 5 == 1 and -late % 1000 == 500)
fails("stands for no number", function() return js "({})" + 1 end)
fails("stands for no number", function() return js "[1]" < 2 end)

assert(tostring(js "({ a: 1, b: [{ c: 'x' }] })") == "{ a: 1, b: [ { c: 'x' } ] }")
assert(tostring(js "new Map([[1, 2]])") == "Map(1) { 1 => 2 }" and tostring(js "[{}]") == "[ {} ]")
assert(tostring(js "({ toString: () => 'own' })") == "own" and tostring(js "new RangeError('r')") == "RangeError: r")
assert(require("js:util").inspect { 1, { x = 2 }, { [7] = 1 } } == "[ 1, { x: 2 }, { '7': 1 } ]")

local Point, Map = js "(class Point { x = 1; size() { return this.x; } static of(o) { return o.x; } })", js "Map"
local point, map = weft.new(Point), weft.new(Map)
fails("call a method as ':size()'", function() return point.size() + 1 end)
fails("call a method as ':get()'", function() return map.get(1) end)
fails("weft.new(Point, ...)", function() return Point().x end)
fails("weft.new(Map, ...)", function() return Map() end)
assert(not fails("Cannot read", function() return Point.of(nil) + 1 end):find "in Lua")
