-- Generated values go across and back, as they are, as copies and as JSON, and must come back unchanged.
local weft = require "weft"
local function js(source) return weft.eval("js", source) end
local JSON, pass, copy_there = js "JSON", js "x => [x][0]", js "require('weft').copy"
math.randomseed(21)
local random = math.random

local function pick(list) return list[random(#list)] end
local function text()
  local parts = {}
  for i = 1, random(0, 30) do parts[i] = pick { "a", " ", "é", "😀", "\0", "\"", "\255", "\xc3" } end
  return table.concat(parts)
end
local function atom()
  return pick { random(-9, 9), random(1 << 50), random() + 0.25, true, false, text(), weft.null }
end

local function generate(depth)
  if depth == 0 or random(4) == 1 then return atom() end
  local result, kind = {}, random(4)
  for i = 1, random(0, 6) do
    local key = kind == 1 and i or kind == 2 and "k" .. text() or kind == 3 and random(0, 5) or random(-3, 2000)
    result[key] = generate(depth - 1)
  end
  return kind == 1 and weft.list(result) or result
end

-- An object's names are strings, so a key that was a number may come back as its digits.
local function assert_same(sent, back)
  if type(sent) ~= "table" then return assert(sent == back and math.type(sent) == math.type(back), tostring(sent)) end
  local count = 0
  for key, value in pairs(sent) do
    count = count + 1
    if back[key] == nil then key = tostring(key) end
    assert_same(value, back[key])
  end
  for _ in pairs(back) do count = count - 1 end
  assert(count == 0)
end

for _ = 1, 150 do
  local value = { top = generate(3) }
  assert(pass(value) == value)
  local json = JSON.stringify(value)
  assert(JSON.stringify(copy_there(value)) == json and JSON.stringify(weft.copy(JSON.parse(json))) == json)
  assert_same(value, weft.copy(value))
  assert_same(value, weft.copy(copy_there(value)))
  assert_same(value, weft.copy(JSON.parse(json)))
end

local copy = weft.copy(js [=[(() => {
  const shared = [], all = { shared, again: shared, map: new Map([[shared, 1], [2, null]]), set: new Set(["a"]),
    date: new Date(0), holes: [1, , undefined], f: Math.max };
  return all.self = all;
})()]=], "none")
assert(copy.self == copy and copy.shared == copy.again and copy.map[copy.shared] == 1 and copy.map[2] == "none")
assert(copy.set.a == true and copy.date == "1970-01-01T00:00:00.000Z" and copy.f(1, 2) == 2)
assert(table.concat(copy.holes, " ") == "1 none none" and JSON.stringify(copy.shared) == "[]")
assert(js "x => x instanceof Map && x.get(true) === 1"(copy_there { [true] = 1 }))
assert(js [[c => {
  const d = new Date(5), s = c({ d, s: new Set([d]) });
  return s.d !== d && +s.d === 5 && s.s.has(s.d);
}]](copy_there))

local deep = {}
for _ = 1, 20000 do deep = { deep } end
assert(#weft.copy(copy_there(deep)) == 1)
