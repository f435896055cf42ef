-- The module `wasm`, and what crosses between Lua and WebAssembly.
local weft = require "weft"
local wasm = require "wasm"
local support = require "js:./support/assemble.js"

local function assemble(text) return weft.bytes(support.assemble(text)) end

local function fails(pattern, f, ...)
  local ok, message = pcall(f, ...)
  assert(not ok and tostring(message):find(pattern), message)
end

local module = wasm.compile(assemble [[(module
  (import "host" "call" (func $call (param externref i32) (result i32 i64)))
  (import "host" "memory" (memory 1))
  (import "host" "scale" (global $scale f64))
  (tag $oops (export "oops") (param i32 f64))
  (table (export "table") 1 funcref)
  (global (export "count") (mut i64) (i64.const -1))
  (data (i32.const 16) "woven\00")
  (func (export "add64") (param i64 i64) (result i64) (i64.add (local.get 0) (local.get 1)))
  (func (export "same32") (param i32) (result i32) (local.get 0))
  (func (export "scaled") (param f64) (result f64) (f64.mul (local.get 0) (global.get $scale)))
  (func $peek (export "peek") (param i32) (result i32) (i32.load8_u (local.get 0)))
  (func (export "back") (param externref i32) (result i32 i64) (call $call (local.get 0) (local.get 1)))
  (func (export "raise") (throw $oops (i32.const 3) (f64.const 0.5)))
  (func (export "guard") (param externref) (result i32)
    (try (result i32) (do (call $call (local.get 0) (i32.const 0)) drop) (catch_all (i32.const -1)))))]])
local memory = wasm.memory(1, 2)
local host = {call = function(f, n) return f(n) end, memory = memory, scale = 2.5}
local e = wasm.instantiate(module, {host = host})

assert(e.add64(math.maxinteger, 1) == math.mininteger and math.type(e.add64(1.0, 2)) == "integer")
assert(e.same32(0xffffffff) == -1 and e.same32(true) == 1 and math.type(e.scaled(2)) == "float" and e.scaled(2) == 5)
fails("i32 expected, got 4294967296", e.same32, 1 << 32)
fails("i32 expected, got 1.5", e.same32, 1.5)
fails("i64 expected, got nil", e.add64, 1)
fails('import "host" "call": a function is needed', wasm.instantiate, module, {})
fails("cannot compile", wasm.compile, "\0asm")

assert(#memory == 65536 and memory:string(16) == "woven" and memory:read(17, 3) == "ove")
memory:write(0, "\255\254")
memory:set("f32", 4, 0.5)
assert(e.peek(1) == 254 and memory:get("i16", 0) == -257 and memory:get("u16", 0) == 65279)
assert(memory:get("f32", 4) == 0.5 and memory:get("u32", 4) == 0x3f000000)
fails("beyond a memory of 65536", memory.read, memory, 65535, 2)
fails("beyond a memory", memory.read, memory, 0, -1)
fails("out of bounds", e.peek, 65536)
assert(memory:grow(1) == 1 and e.peek(65536) == 0)
fails("cannot grow", memory.grow, memory, 1)

e.count:set(e.count:get() << 40)
e.table:set(0, e.same32)
assert(e.count:get() == -(1 << 40) and e.table:get(0) == e.same32 and #e.table == 1)
fails("funcref", e.table.set, e.table, 0, print)

-- Errors keep their identity on the way through, and only a trap passes a handler.
local marker = {}
assert(select(2, pcall(e.back, function() error(marker) end, 0)) == marker)
assert(e.guard(error) == -1 and e.guard(e.raise) == -1)
fails("out of bounds", e.guard, function() return e.peek(-1) end)
local _, exception = pcall(e.raise)
assert(exception:tag() == e.oops and select(2, exception:values()) == 0.5)
assert(select(2, xpcall(e.peek, debug.traceback, -1)):find "in WebAssembly function 'peek'")

local endless = wasm.instantiate(assemble [[(module (func $deeper (call $deeper))
  (func (export "guarded") (try (do (call $deeper)) (catch_all))))]])
fails("stack overflow", endless.guarded)

-- What is meant for Lua's own functions refuses these.
fails("unable to dump", string.dump, e.peek)
assert(debug.getlocal(e.peek, 1) == nil)
e.back(function()
  assert(debug.getinfo(2, "S").what == "WebAssembly" and debug.getinfo(2, "f").func == nil)
  return 0, 0
end, 0)

local doubles = coroutine.wrap(function()
  for n = 1, 300 do assert(select(2, e.back(coroutine.yield, n)) == n * 2) end
  return "done"
end)
local given = doubles()
while given ~= "done" do given = doubles(0, given * 2) end

local function sum(count)
  local total = 0
  for address = 0, count - 1 do total = e.add64(total, e.peek(address)) end
  return total
end
hooks.optimize(sum, 2)
assert(sum(2) == 509 and hooks.tier(sum) == hooks.highest_tier())
assert(hooks.is_stressed() or hooks.deopts(sum) == 0)

-- An instance that nothing holds is collected.
local weak = setmetatable({}, {__mode = "v"})
for index = 1, 20 do
  weak[index] = wasm.memory(1)
  wasm.instantiate(module, {host = {call = print, memory = weak[index], scale = 1}}).peek(0)
end
collectgarbage()
collectgarbage()
local left = 0
for _ in pairs(weak) do left = left + 1 end
assert(left <= 2, left)
