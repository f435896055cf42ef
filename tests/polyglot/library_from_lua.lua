-- Lua's metamethods and library, given JavaScript's functions, objects and errors.
local weft = require "weft"
local function js(source) return weft.eval("js", source) end
local function failure(...) return tostring(select(2, pcall(...))) end

local stored = js "({})"
local hooked = setmetatable({}, {
  __index = js "(t, k) => k + '!'",
  __newindex = js "stored => (t, k, v) => { stored[k] = v }"(stored),
})
local function use_hooks(n)
  hooked.x = n
  return hooked.name
end
hooks.optimize(use_hooks, 1)
assert(use_hooks(2) == "name!" and stored.x == 2 and rawget(hooked, "x") == nil)
assert(setmetatable({}, { __index = js "({ q: 5 })" }).q == 5)

assert(load(js "(parts => () => parts.shift())(['return ', '7'])")() == 7)
assert(debug.getinfo(js "() => 1").what == "JavaScript")
assert(failure(string.dump, js "() => 1"):find "unable to dump a JavaScript function")
assert(failure(debug.sethook, js "() => 1", "l"):find "Lua function expected, got JavaScript function")
assert(("abc"):gsub(".", js "({ a: 'x', c: 3 })") == "xb3")

assert(next(js "({})") == nil and next(js "({ a: null })") == nil)
local object, seen = js "({ a: 1, b: null, c: 3 })", {}
for key, value in next, object do
  for index in next, js "['x', 'y']" do seen[#seen + 1] = key .. value .. index end
end
assert(table.concat(seen, " ") == "a11 a12 c31 c32")
assert(failure(next, object, "absent"):find "invalid key to 'next'")

local fail = js "(function fail() { throw new TypeError('no') })"
local _, trace = xpcall(fail, debug.traceback)
assert(trace:find "^TypeError: no\nstack traceback:\n.*'fail'")
local _, problem = pcall(fail)
assert("failed: " .. problem .. 1 == "failed: TypeError: no1")
assert(debug.traceback(problem):find "^TypeError: no\n    at fail ")
assert(debug.traceback(object) == object)
assert(failure(function() return "x" .. object end):find "attempt to concatenate a JavaScript object")

local wide = js "new BigInt64Array(2)"
wide[1] = math.mininteger
weft.set(wide, 1, 5)
assert(wide[1] == math.mininteger and wide[2] == 5)
local huge = js "2n ** 64n"
assert(failure(function() return 1 & huge end):find "BigInt %(upvalue 'huge'%) does not fit in a 64%-bit integer")

js "process.env.WEFT_PROBE = 1"
assert(os.getenv "WEFT_PROBE" == "1" and js "process.env.WEFT_PROBE" == "1")
js "delete process.env.WEFT_PROBE"
assert(os.getenv "WEFT_PROBE" == nil)
