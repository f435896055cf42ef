local c = dofile "support/prelude.lua"

try(c.shuffle, "a", "b", "c", "d", "e")
print(select("#", c.count_up(100000)))
try(c.count_up, 2000000)
try(c.count_up, 1.5)
try(c.count_up, "x")
try(c.inspect)
try(c.inspect, nil)
for _, value in ipairs { false, 3, 2.0, 2.5, "0x10", "text", { 1, 2 }, print, c.inspect, try, c.new_cell(1),
  c.pointer(print), coroutine.create(print) } do
  try(c.inspect, value)
end
try(c.constants)

for operation = 0, 13 do try(c.arith, operation, 7, 2) end
try(c.arith, 0, "1", 2)
try(c.arith, 0, {}, 2)
local meta = { __name = "thing" }
for _, name in ipairs { "add", "eq", "lt", "le", "concat", "len" } do meta["__" .. name] = function() return #name end end
local thing, other = setmetatable({}, meta), setmetatable({}, meta)
try(c.arith, 0, thing, 2)
try(c.compare, 1, 1.0)
try(c.compare, "a", "b")
try(c.compare, thing, other)
try(c.compare, 1)
try(c.compare, 1, "b")
try(c.concat)
try(c.concat, "a", 1, 2.5, thing, "b")
try(c.concat, "a", nil)
try(c.measure, "four")
try(c.measure, thing)

try(c.fill, {})
try(c.fill, setmetatable({}, { __index = function(_, key) return key .. "?" end, __newindex = print and function() end }))
try(c.fill, true)
local inverted = c.invert { "a", "b", key = "c" }
print(inverted.a, inverted.b, inverted.c)
try(c.invert, { 0 / 0 })
try(c.invert, io.stdout)
print(c.swap_global("some_global", 1), c.swap_global("some_global", 2), some_global)
local counter = c.counter(10)
print(counter(), counter())
print(c.type == c.inspect, c.counter(1) == c.counter(1))

local cell = c.new_cell(2.5)
try(c.swap_user_value, cell, "first")
try(c.swap_user_value, cell, "second")
try(c.swap_user_value, cell, "beyond", 3)
try(c.swap_user_value, io.stdout)
print(("%p"):format(cell) == ("%p"):format(c.pointer(cell)))
local finalized = 0
for _ = 1, 10 do c.swap_metatable(c.new_cell(0), { __gc = function() finalized = finalized + 1 end }) end
collectgarbage()
print(finalized, c.swap_metatable(cell, nil).__name, getmetatable(cell))

try(c.check)
try(c.check, nil)
try(c.check, "red", "2", 3)
try(c.check, "blue")
try(c.check, nil, nil, nil, c.pointer(c))
try(function() c.check(nil, nil, nil, nil, nil) end)
try(function() c:check() end)
try(c.references)
try(c.outcomes)
local built, crosses, replaced = c.build(("piece"):rep(10), 3000)
print(#built, built:sub(-70), #crosses, replaced)

local stream = c.new_stream()
print(io.type(stream), stream:write("text"):seek("set"), stream:read("a"), stream:close(), io.type(stream))
try(c.write_and_close, io.stdout, "through the FILE\n")
try(c.write_and_close, io.tmpfile(), "text")
try(c.write_and_close, io.popen("cat >/dev/null; exit 2", "w"), "text")

-- The optimizer must not take a C function for the built-in of the same name.
local length = 0
for i = 1, 3000 do length = length + #c.type(i) end
print(length)
