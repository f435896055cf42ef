-- modes: off baseline on stress
-- After a fork, each process compiles code of its own.
local c = dofile "support/prelude.lua"
io.stdout:setvbuf "no"

local function last_of(f)
  local result
  for i = 1, 300000 do result = f(i) end
  return result
end
local function double(n) return n * 2 end
print(last_of(double))

local signal = os.tmpname()
local is_child = c.fork_process() == 0
if is_child then
  repeat local file <close> = io.open(signal) until not file
  print(last_of(function(n) return "child" .. n % 7 end), last_of(double))
  os.exit(3)
end
local function successor(n) return n + 1 end
print(last_of(successor))
os.remove(signal)
print(c.wait_for_child() >> 8, last_of(successor), last_of(double))
