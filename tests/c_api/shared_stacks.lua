-- A seeded random test of coroutines that share stacks. They resume, inspect, change and close each other, from script,
-- built-ins, C and JavaScript, while their code is invalidated and the collector runs. `arg[1]` picks another seed.
local c = dofile "support/prelude.lua"
local weft = require "weft"
math.randomseed(tonumber(arg[1]) or 18)
local random, yield = math.random, coroutine.yield

-- Under stress all coroutines share. Otherwise those do that start after a crowd has taken the unshared stacks.
local is_stressed = hooks.is_stressed()
local crowd = {}
for i = 1, is_stressed and 0 or 1100 do
  crowd[i] = coroutine.wrap(yield)
  crowd[i]()
end
local WORKERS, STEPS = is_stressed and 12 or 100, is_stressed and 1500 or 30000

local loans = {}
local function pass(f, ...) return f(...) end
local proxy = setmetatable({}, { __index = function(_, f) return f() end })
local call_in_javascript = weft.eval("js", "f => { const kept = [7], result = f(); return kept[0] === 7 && result }")
local map_in_javascript = weft.eval("js", "f => [{ n: 7 }].map(kept => [f(), kept]).find(p => p[1].n === 7)[0]")
local next_in_javascript = weft.eval("js", "(c, n) => c[Symbol.iterator]().next(n).value")

-- Each calls `f` and gives its result. The first ones can be yielded across.
local ways = {
  pass,
  function(f) return select(2, assert(pcall(f))) end,
  function(f) return proxy[f] end,
  function(f) return (c.callk(f)) end,
  function(f) return call_in_javascript(f) end,
  function(f)
    local function descend(n) return n == 0 and f() or descend(n - 1) + 0 end
    return descend(random(random(40) == 1 and 600 or 20))
  end,
}
local YIELDABLE = #ways
for _, way in ipairs {
  function(f) return tonumber((("x"):gsub("x", function() return f() end))) end,
  function(f) return map_in_javascript(f) end,
  function(f) return c.call(f) end,
  function(f) return (c.call_on(nil, f)) end,
  function(f)
    local secret = random(1 << 40)
    return c.lend(secret, function(address)
      loans[address] = secret
      local result = f()
      loans[address] = nil
      return result
    end)
  end,
} do ways[#ways + 1] = way end

local function check_loans()
  for address, secret in pairs(loans) do assert(c.peek(address) == secret, "a C function's local has moved") end
end

local workers, act, depth = {}, nil, 0
local settings = { step = 1 }
local yields = { yield, c.yield, function(n) return (c.yieldk(n)) end }

local function turn(worker, total)
  local token = { total }
  local sent = ways[random(YIELDABLE)](function()
    if depth < 6 and random(3) > 1 then ways[random(#ways)](act) end
    return yields[random(#yields)](total)
  end)
  assert(token[1] == worker.total, "a frame has changed")
  return token[1] + sent * settings.step
end

local function work(worker)
  local _ <close> = setmetatable({}, { __close = function() worker.is_closed = true end })
  local total = yield(0)
  while total >= 0 do
    worker.total = total
    total = turn(worker, total)
  end
  error(worker)
end

local function hire(index)
  local worker = { total = 0, coroutine = coroutine.create(work) }
  workers[index] = worker
  assert(coroutine.resume(worker.coroutine, worker))
  assert(coroutine.resume(worker.coroutine, 0))
end

local resumes = {
  function(target, n) return select(2, assert(coroutine.resume(target, n))) end,
  function(target, n) return select(3, c.resume(target, n)) end,
  function(target, n) return next_in_javascript(target, n) end,
}

-- The level of its `turn`, and the number of that frame's `token`.
local function find_token(target)
  for level = 0, math.huge do
    if assert(debug.getinfo(target, level, "f")).func == turn then return level, 3 end
  end
end

local function inspect(worker)
  local level, number = find_token(worker.coroutine)
  local name, token = debug.getlocal(worker.coroutine, level, number)
  assert(name == "token" and token[1] == worker.total)
  assert(debug.traceback(worker.coroutine):find "shared_stacks.lua")
  local text, length, digits = c.operate_on(worker.coroutine, 5, 6)
  assert(text == "5611" and length == 4 and digits == "4")
  if random(2) == 1 then
    worker.total = worker.total + 1000
    debug.setlocal(worker.coroutine, level, number, { worker.total })
  end
end

local function dismiss(index, worker)
  local choice = random(4)
  if choice == 1 then return hire(index) end -- Left to the collector.
  if choice == 2 then
    assert(select(2, coroutine.resume(worker.coroutine, -worker.total - 1)) == worker)
    assert(debug.traceback(worker.coroutine):find "'error'")
  end
  workers[index] = { coroutine = coroutine.running() }
  if choice == 3 then c.reset(worker.coroutine) else coroutine.close(worker.coroutine) end
  assert(worker.is_closed and coroutine.status(worker.coroutine) == "dead")
  hire(index)
end

function act()
  depth = depth + 1
  check_loans()
  local index = random(#workers)
  local worker, choice = workers[index], random(100)
  if coroutine.status(worker.coroutine) ~= "suspended" then
    if worker.total and worker.coroutine ~= coroutine.running() then
      assert(debug.getinfo(worker.coroutine, 0, "S") and debug.traceback(worker.coroutine):find "shared_stacks.lua")
    end
  elseif choice <= 75 then
    local sent = random(9)
    local expected = worker.total + sent
    assert(resumes[random(#resumes)](worker.coroutine, sent) == expected)
  elseif choice <= 90 then
    inspect(worker)
  elseif choice <= 96 then
    dismiss(index, worker)
  elseif choice <= 99 then
    for n in coroutine.wrap(function() yield(index) end) do assert(n == index) end
  elseif random(is_stressed and 2 or 20) == 1 then
    -- A hook moves its frames to the interpreter.
    debug.sethook(worker.coroutine, print, "", 1 << 30)
    debug.sethook(worker.coroutine)
    collectgarbage()
    hooks.compile(turn)
  end
  depth = depth - 1
  return 0
end

depth = math.huge
for index = 1, WORKERS do hire(index) end
depth = 0
for step = 1, STEPS do
  if step == STEPS // 4 then hooks.compile(turn) end
  if step == STEPS // 2 then settings = { step = 1 } end -- Invalidates the code that took it for a constant.
  act()
end
