-- Promises, coroutines and iterators across languages.
local weft = require "weft"
local function js(source) return weft.eval("js", source) end
local later = js "(value, delay) => new Promise(resolve => setTimeout(resolve, delay, value))"

assert(weft.await(later("main", 1)) == "main" and weft.await(7) == 7)
assert(select(2, pcall(weft.await, js "Promise.reject('refused')")) == "refused")
assert(tostring(select(2, pcall(weft.await, js "new Promise(() => {})"))):find "nothing is left")

local gate, order = js "Promise.withResolvers()", {}
coroutine.wrap(function() table.insert(order, weft.await(gate.promise) .. " second") end)()
coroutine.wrap(function()
  local value = weft.await(later("first", 1))
  table.insert(order, value)
  gate.resolve("then")
end)()
assert(#order == 0)
weft.await(gate.promise)
weft.await(later(nil, 1))
assert(table.concat(order, " ") == "first then second")

local closed = false
local function numbers()
  return coroutine.create(function()
    local _ <close> = setmetatable({}, { __close = function() closed = true end })
    for i = 1, 3 do coroutine.yield(i) end
  end)
end
assert(js "c => { for (const n of c) return n }"(numbers()) == 1 and closed)
assert(js "c => [...c].join()"(numbers()) == "1,2,3")
assert(js "c => { try { [...c] } catch (e) { return e.message } }"(coroutine.create(function() error("x", 0) end)) == "x")

local seen = {}
for value in weft.iterate(js "new Set(['a', null, 'b'])") do seen[#seen + 1] = value end
assert(#seen == 3 and seen[2] == weft.null and seen[3] == "b")
for _ in weft.iterate(js "function* f(done) { try { yield 1; yield 2 } finally { done() } }; f"(function() seen = nil end)) do
  break
end
assert(seen == nil)
