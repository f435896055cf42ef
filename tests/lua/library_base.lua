-- The basic functions.
local checks = require "support.checks"
local fails, list = checks.fails, checks.list

assert(list(type(nil), type(true), type(1), type(1.5), type "", type {}, type(print), type(io.stdout),
  type(coroutine.create(print))) == "nil boolean number number string table function userdata thread")
fails("bad argument #1 to 'type' (value expected)", type)

assert(list(1e15, 1e14, 99999999999999.0, -0.0, 0.1, 1 / 3, 2 ^ 63, 1 / 0, -1 / 0, 5e-324, math.mininteger) ==
  "1e+15 1e+14 99999999999999.0 -0.0 0.1 0.33333333333333 9.2233720368548e+18 inf -inf 4.9406564584125e-324 " ..
  "-9223372036854775808")
assert(tostring(setmetatable({}, { __name = "Point" })):match "^Point: 0x%x+$")
assert(tostring(setmetatable({}, { __tostring = function() return "mine" end })) == "mine")
fails("'__tostring' must return a string", tostring, setmetatable({}, { __tostring = function() return {} end }))

for text, expected in pairs {
  [" 10 "] = 10, ["-0x10"] = -16, ["1e2"] = 100.0, [".5"] = 0.5, ["5."] = 5.0, ["0x.8p1"] = 1.0, ["1e999"] = math.huge,
  ["1e-999"] = 0.0, ["9223372036854775807"] = math.maxinteger, ["9223372036854775808"] = 2 ^ 63,
  ["-9223372036854775808"] = math.mininteger, ["0x1ffffffffffffffff"] = -1,
} do
  assert(tonumber(text) == expected and math.type(tonumber(text)) == math.type(expected), text)
end
for _, text in ipairs { "", " ", "-", ".", "0x", "1e", "1 2", "inf", "nan", "1\0", "- 1", "+-1", "0x1p", "1f" } do
  assert(tonumber(text) == nil, text)
end
assert(list(tonumber("zz", 36), tonumber(" -101 ", 2), tonumber("2", 2), tonumber("1.0", 10)) == "1295 -5 nil nil")
fails("base out of range", tonumber, "1", 37)

assert(list(select("#", nil, nil), select(-1, "a", "b"), select(2, "a", "b", "c")) == "2 b b c")
assert(select("#", select(math.maxinteger, 1)) == 0)
fails("index out of range", select, -3, "a", "b")

assert(list(assert(1, nil, 3)) == "1 nil 3")
assert(list(pcall(assert, false, 7)) == "false 7")
assert(list(pcall(error)) == "false nil")
assert(list(pcall(function(...) return ... end, 1, nil)) == "true 1 nil")
assert(list(xpcall(error, function(error) return error + 1 end, 1)) == "false 2")
assert(select(2, pcall(load "local function f() error('x', 2) end\nf()")):find(":2: x$"))

local guarded = setmetatable({}, { __metatable = "locked", __index = error, __newindex = error, __len = error })
assert(getmetatable(guarded) == "locked" and getmetatable("").__index == string and getmetatable(1) == nil)
fails("cannot change a protected metatable", setmetatable, guarded, nil)
fails("nil or table expected, got no value", setmetatable, {})
assert(rawget(guarded, 1) == nil and rawset(guarded, 1, "x") == guarded and rawlen(guarded) == 1)
assert(rawequal(1, 1.0) and not rawequal({}, {}))

assert(pairs {} == next and select("#", next {}) == 1)
assert(list(pairs(setmetatable({}, { __pairs = function() return 1, 2, 3, 4 end }))) == "1 2 3")
fails("invalid key to 'next'", next, {}, "missing")
local step, squares = ipairs(setmetatable({}, { __index = function(_, i) return i <= 3 and i * i or nil end }))
assert(list(step(squares, 2)) == "3 9" and step(squares, 3) == nil)

local pieces = { "return ", 4, "2 + x" }
assert(load(function() return table.remove(pieces, 1) end, "=pieces", "t", { x = 1 })() == 43)
assert(list(load(function() error("broken", 0) end)) == "nil broken")
assert(select(2, load("return 1", "=text", "b")) == "attempt to load a text chunk (mode is 'b')")

local path = os.tmpname()
assert(io.open(path, "w")):write("return coroutine.yield(1), 3"):close()
local resume = coroutine.wrap(dofile)
assert(resume(path) == 1 and list(resume(2)) == "2 3")
assert(loadfile(path, "t", { coroutine = { yield = tostring } })() == "1")
os.remove(path)
fails("cannot open " .. path, dofile, path)

collectgarbage "incremental"
assert(collectgarbage "generational" == "incremental" and collectgarbage "incremental" == "generational")
collectgarbage("setpause", 160)
assert(collectgarbage("setpause", 200) == 160)
collectgarbage "stop"
assert(not collectgarbage "isrunning")
local weak = setmetatable({ {} }, { __mode = "v" })
repeat until collectgarbage "step"
repeat until collectgarbage "step"
assert(weak[1] == nil)
collectgarbage "restart"
local inside = "unset"
setmetatable({}, { __gc = function() inside = collectgarbage() end })
collectgarbage()
assert(not inside and collectgarbage "count" > 0)
fails("invalid option 'everything'", collectgarbage, "everything")
