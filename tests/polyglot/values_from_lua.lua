-- What JavaScript's values and objects are to Lua.
local weft = require "weft"
local function js(source) return weft.eval("js", source) end
local describe, same = js "x => typeof x + ' ' + x", js "x => x"

assert(describe(nil) == "undefined undefined" and describe(weft.null) == "object null")
assert(js "null" == nil and js "undefined" == nil and select("#", same()) == 1)

assert(describe(1 << 53) == "number 9007199254740992" and describe((1 << 53) + 1) == "bigint 9007199254740993")
assert(math.type(same(2.0)) == "integer" and math.type(js "0.5 * 3") == "float" and math.type(js "2 ** 54") == "float")
assert(1 / js "-0" == -math.huge and js "-(2n ** 63n)" == math.mininteger and same(math.maxinteger) == math.maxinteger)
assert(tostring(js "2n ** 64n") == "18446744073709551616")

local units = js "s => s.split('').map(c => c.charCodeAt(0).toString(16)).join(' ')"
assert(units "é😀" == "e9 d83d de00" and units "a\xff\xed\xa0\x80" == "61 dcff dced dca0 dc80")
for _, text in ipairs { "é😀", "a\xff\xc3", "\xed\xa0\x80\0" } do assert(same(text) == text) end
assert(js "'x'.repeat(30) + 'y'.repeat(30)" == ("x"):rep(30) .. ("y"):rep(30))

local own, object = {}, js "({})"
assert(rawequal(same(own), own) and rawequal(same(object), object) and rawequal(same(print), print))
assert(type(object) == "userdata" and type(same) == "function" and ({ [object] = true })[same(object)])

local list = js "['a', 'b', 'c']"
assert(#list == 3 and list[1] == "a" and list[0] == nil and weft.get(list, 0) == "a")
table.insert(list, 1, "z")
assert(table.remove(list) == "c" and list.length == 3 and table.concat(list) == "zab")
table.sort(list, js "(a, b) => a < b")
weft.set(list, 0, "A")
local seen = {}
for index, item in ipairs(list) do seen[#seen + 1] = index .. item end
for index, item in pairs(list) do seen[#seen + 1] = index .. item end
for key, item in pairs(js "({ x: 1, 0: 2 })") do seen[#seen + 1] = key .. item end
assert(table.concat(seen, " ") == "1A 2b 3z 1A 2b 3z 02 x1")
assert(js "new Uint8Array([7, 8])"[2] == 8 and js "new Proxy({}, { get: (_, key) => key + '!' })".hello == "hello!")

local module = require "js:./support/counter.mjs"
local counter = weft.new(module.Counter, 10)
counter.count = 20
assert(module.ready == "ready" and counter:add(1) == 21 and counter.doubled == 42)

local holder = js "'use strict'; ({ probe(...rest) { return `${typeof this} ${rest.length}`; } })"
local function tail_method() return holder:probe(1) end
local function tail_plain() return holder.probe(1) end
for _ = 1, 20 do
  assert(holder:probe(1) == "object 1" and holder.probe(1) == "undefined 1")
  assert(tail_method() == "object 1" and tail_plain() == "undefined 1")
end
assert(({ probe = holder.probe }):probe() == "object 0" and select(2, pcall(holder.probe, 1, 2)) == "undefined 2")
assert(("ab"):gsub(".", js "c => c.toUpperCase()") == "AB" and weft.eval("lua", "1 + 1") == 2)
assert(setmetatable({}, { __index = js "(_, key) => key + '?'" }).what == "what?")
