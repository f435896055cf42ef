-- An error that is nil passes through an exnref like any other, though nil is also the null reference.
local wasm = require "wasm"

local function sized(bytes) return string.char(#bytes) .. bytes end

-- In bytes, since wabt has no try_table:
--   (import "host" "fail" (func $fail))
--   (func (export "run")
--     (block $caught (result exnref) (try_table (catch_all_ref $caught) (call $fail)) (return))
--     <ending>)
local function run(ending, fail)
  local code = "\0\x02\x69\x1f\x40\1\3\0\x10\0\x0b\x0f\x0b" .. ending .. "\x0b"
  local bytes = "\0asm\1\0\0\0"
    .. "\1" .. sized "\1\x60\0\0"
    .. "\2" .. sized "\1\4host\4fail\0\0"
    .. "\3" .. sized "\1\0"
    .. "\7" .. sized "\1\3run\0\1"
    .. "\10" .. sized("\1" .. sized(code))
  return pcall(wasm.instantiate(bytes, {host = {fail = fail}}).run)
end

local THROW_REF = "\x0a"
local TRAP_IF_NULL = "\xd1\x04\x40\0\x0b" -- (if (ref.is_null) (then unreachable))
local THROW_NULL = "\x1a\xd0\x69\x0a" -- drop (throw_ref (ref.null exn))

local errors = table.pack(nil, false, 0, "text", {})
for i = 1, errors.n do
  local function fail() error(errors[i], 0) end
  local succeeded, caught = run(THROW_REF, fail)
  assert(not succeeded and caught == errors[i], caught)
  assert(run(TRAP_IF_NULL, fail))
  assert(select(2, run(THROW_NULL, fail)):find "rethrowing null value")
end
