-- A module's exit handlers run after every finalizer, and not when a second state closes.
early = setmetatable({}, { __gc = function() print "finalizer" end })
local c = dofile "support/prelude.lua"
c.expect_exit()
try(c.run_apart, ("package.cpath = %q return type(require 'probe')"):format(package.cpath))
