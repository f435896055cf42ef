-- A cycle through both languages is collected, and lives while either holds it.
local weft = require "weft"
local link = weft.eval("js", "table => { const object = { table }; return globalThis.kept = () => object }")

local finalized = false
local function make_cycle()
  local own = setmetatable({}, { __gc = function() finalized = true end })
  own.closure = link(own)
end
make_cycle()
weft.collect()
assert(not finalized)
weft.eval("js", "delete globalThis.kept")
weft.collect()
assert(finalized)
