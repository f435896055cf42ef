-- Cycles through every kind of link are collected, and collecting them runs none of their code.
local weft = require "weft"

local closed = 0
local shapes = {}

function shapes.tables(token)
  token.other = { token }
end

function shapes.closure(token)
  local function again() return again, token end
  token.again = again
end

function shapes.metatable(token)
  setmetatable(token, { __index = { owner = token } })
end

function shapes.inline_cache(token)
  local class = { get = function() return token end }
  class.__index = class
  local call = load "local object = ... return object:get()"
  token.call, token.object = call, setmetatable({}, class)
  hooks.optimize(call, token.object)
end

function shapes.coroutine(token)
  token.thread = coroutine.create(function(held)
    local guard <close> = setmetatable({}, { __close = function() closed = closed + 1 end })
    pcall(coroutine.yield)
    return held
  end)
  assert(coroutine.resume(token.thread, token))
end

function shapes.userdata(token)
  token.file = io.tmpfile()
  token.file:close()
  debug.setmetatable(token.file, { token })
end

local hold_in_javascript = weft.eval("js", "(token) => { const holder = { token, get: () => holder }; return holder }")
function shapes.both_languages(token)
  token.holder = hold_in_javascript(token)
end

for name, link in pairs(shapes) do
  local alive = setmetatable({}, { __mode = "k" })
  local function make()
    local token = {}
    alive[token] = true
    link(token)
    return token
  end
  local kept = make()
  for _ = 1, 5 do make() end
  collectgarbage()
  collectgarbage() -- What a finalizer has seen goes one run later.
  assert(next(alive) == kept and next(alive, kept) == nil, name)
end
assert(closed == 0)
