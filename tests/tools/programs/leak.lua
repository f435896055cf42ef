-- A local holds a closure, whose upvalue holds JavaScript objects, which hold Lua objects.
local weft = require "weft"
local Session = {}
Session.__index = Session
local Holder = weft.eval("js", "(class Holder { constructor(item) { this.item = item } })")
local cache, recent = {}, setmetatable({}, { __mode = "v" })
for i = 1, 100 do
  recent[i] = setmetatable({ buffer = ("x"):rep(10000) .. i }, Session)
  cache[i] = weft.new(Holder, recent[i])
end
local function keep(sessions)
  local function lookup(index) return sessions[index] end
  return lookup
end
local find = keep(cache)
cache = nil
weft.heap_snapshot "leak.heapsnapshot"
return find, recent
