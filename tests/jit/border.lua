-- Fields and elements of the other language's objects stay in optimized code, and are right when they change.
local tiers = require "support.tiers"
local weft = require "weft"
local function js(source) return weft.eval("js", source) end
local function on_usual(f, ...)
  tiers.optimize(f, ...)
  local result = f(...)
  tiers.expect_optimized(f, 0)
  return result
end
-- Each case meets code that has learned from those before it.
local function then_on(f, cases)
  for index, case in ipairs(cases) do
    hooks.compile(f)
    local result = f(case[1], case[2])
    assert(result == case.gives and math.type(result) == math.type(case.gives), index .. ": " .. tostring(result))
  end
end

local function field(object) return object.x end
assert(on_usual(field, js "({ x: 1.5 })") == 1.5)
then_on(field, {
  { js "({ x: 0.5 + 1.5 })", gives = 2 }, { js "({ x: 'é' })", gives = "é" }, { js "({ x: null })" },
  { js "({ get x() { return 3n; } })", gives = 3 }, { { x = 4.0 }, gives = 4.0 },
})

local function element(list, index) return list[index] end
assert(on_usual(element, js "[10, 20]", 2) == 20)
then_on(element, {
  { js "['a']", 1, gives = "a" }, { js "[1]", 0 }, { js "[1]", 2 }, { js "({ 1: 5 })", 1, gives = 5 },
})

local show = js "x => typeof x.x + x.x + typeof x[0] + x[0]"
local function store(object, value) object.x = value return show(object) end
local function put(list, value) list[1] = value return #list end
assert(on_usual(put, js "[1, 2]", 5) == 2)
then_on(put, { { js "[1]", nil, gives = 0 }, { js "[]", 1, gives = 1 } })
tiers.optimize(store, js "({ x: 1 })", 2)
then_on(store, {
  { js "({ x: 1 })", 1 << 60, gives = "bigint1152921504606846976undefinedundefined" },
  { js "({ x: 1 })", "é", gives = "stringéundefinedundefined" },
})

local js_field = js "t => t.x"
assert(on_usual(js_field, { x = 7 }) == 7)
then_on(js_field, { { { x = "é" }, gives = "é" }, { { x = 1 << 60 }, gives = 1 << 60 }, { { x = nil } } })

local js_element = js "(t, i) => t[i]"
local list = { 10, 20, 30 }
assert(on_usual(js_element, list, 0) == 10)
list[0] = 5
then_on(js_element, { { list, 0, gives = 5 }, { { 1, 2 }, -1 }, { { [7] = 1 }, 7, gives = 1 },
  { { 1, 2 }, 1, gives = 2 } })

local js_sum = js "t => { let s = 0; for (let i = 0; i < t.length; i++) s += t[i] = t[i] / 2; return s; }"
tiers.optimize(js_sum, { 1.1, 3.1 })
local halves = { 4, 1 }
assert(js_sum(halves) == 2.5 and math.type(halves[1]) == "integer" and halves[2] == 0.5)

local halve = js "x => x / 2"
local function call(x) return (halve(x)) end
assert(on_usual(call, 0.5) == 0.25)
then_on(call, { { 4.0, gives = 2 }, { 0.5, gives = 0.25 }, { 4.0, gives = 2 } })
tiers.expect_optimized(call, 1)
