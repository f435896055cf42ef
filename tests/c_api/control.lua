local c = dofile "support/prelude.lua"
local yield = coroutine.yield

try(c.call, function(...) return ... end, 1, 2, 3)
try(c.call, setmetatable({}, { __call = function(_, x) return x end }), 1)
try(c.call, nil)
try(c.call, c.call, c.raise_value, 42)
try(function() c.raise_text() end)
try(c.reject_last, 1, "two")
try(c.pcallk, nil, c.raise_text)
try(c.pcallk, function(message) return message .. "!" end, error, "handled")
try(c.pcallk, nil, string.rep, "x", -1)
local function recurse() c.call(recurse) end
print(select(2, pcall(recurse)):match "stack overflow")
try(c.yield)
print(c.where())

local function drive(...)
  local coroutine_ = coroutine.create((...))
  try(coroutine.resume, coroutine_, select(2, ...))
  while coroutine.status(coroutine_) == "suspended" do
    collectgarbage()
    try(coroutine.resume, coroutine_, "sent", "too")
  end
end
drive(c.where)
drive(c.yield, 1, 2)
drive(c.yieldk, "kept", "yielded")
drive(c.call, yield)
drive(c.callk, math.abs, -1)
drive(c.callk, c.callk, yield, "deep")
drive(c.callk, function() yield(1) return c.callk(math.abs, -2) end)
drive(c.pcallk, nil, yield, 1)
drive(c.pcallk, nil, error, "at once")
drive(c.pcallk, nil, function() yield() error "later" end)
drive(c.fill, setmetatable({}, { __newindex = yield }))

local function body(a, b)
  local x, y = yield(a + b, { "garbage" })
  x = c.yield(x .. y)
  return x, c.yieldk("kept", "last")
end
for _, thread in ipairs { c.push_on(nil, body), coroutine.create(body) } do
  print(coroutine.status(thread))
  for _ = 1, 5 do
    try(c.resume, thread, 1, 2)
    collectgarbage()
  end
  try(coroutine.resume, c.push_on(thread, math.abs), -5)
end
local failing = c.push_on(nil, function(x) return x.y end)
try(c.resume, failing)
collectgarbage()
print(c.traceback(failing))
try(c.resume, failing)
print((c.reset(failing)))
try(c.resume, c.push_on(failing, math.max), 1, 3)
try(coroutine.wrap(function() return c.resume((coroutine.running())) end))
try(c.call_on, nil, function(x) collectgarbage() return x[1] end, { "on a new thread" })
try(coroutine.wrap(c.call_on), coroutine.running(), error, "on the main thread")

local function closable(name)
  return setmetatable({}, { __close = function(_, why) print("closing", name, why) end })
end
try(c.close_in_turn, closable(1), closable(2), closable(3))
try(c.close_in_turn, closable(1), false, nil, function() error("failure", 0) end)
try(c.close_in_turn, 1)
drive(c.close_in_turn, setmetatable({}, { __close = function() yield "closing" end }))
local holder = c.push_on(nil, function() local _ <close> = closable "held" yield() end)
c.resume(holder)
try(c.reset, holder)

print(c.load_pieces(("return 1 + 2"):gmatch ".")())
try(c.load_pieces, function() error("no more", 0) end)
try(c.load_badly)
print(load((c.dump(function() return "dumped" end)))(), select(2, c.dump(print)))
