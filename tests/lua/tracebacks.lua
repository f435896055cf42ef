-- Tracebacks read as lua5.4's do.
local function trace(source)
  local co = coroutine.create(assert(load(source, "=s")))
  coroutine.resume(co)
  return debug.traceback(co)
end

assert(trace [[
local t = setmetatable({}, {__index = function() coroutine.yield() end})
local function inner() return t.x end
function t.field() inner() end
function t:method() t.field() end
local function target() t:method() end
local function tail() return target() end
for _ in function() tail() end do end
]] == [[
stack traceback:
	[C]: in function 'coroutine.yield'
	s:1: in metamethod 'index'
	s:2: in upvalue 'inner'
	s:3: in field 'field'
	s:4: in method 'method'
	s:5: in function <s:5>
	(...tail calls...)
	s:7: in for iterator 'for iterator'
	s:7: in main chunk]])

-- A coroutine that fails keeps its frames.
assert(trace "local function f() error('x') end\nf()" ==
  "stack traceback:\n\t[C]: in function 'error'\n\ts:1: in local 'f'\n\ts:2: in main chunk")

local function recursion(depth)
  return trace(("local function f(n) if n == 0 then coroutine.yield() else f(n - 1) end end f(%d)"):format(depth))
end
assert(select(2, recursion(19):gsub("\n", "")) == 22 and not recursion(19):find("skipping"))
assert(select(2, recursion(100):gsub("\n", "")) == 22 and recursion(100):find("\n\t...\t(skipping 81 levels)\n", 1, true))

local message = {}
assert(debug.traceback(message) == message and debug.traceback(12, 1000) == "12\nstack traceback:")
assert(debug.traceback("m", -1) == "m\nstack traceback:")
