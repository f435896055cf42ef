-- os.exit runs no finalizer, but it does run a module's exit handlers.
early = setmetatable({}, { __gc = function() print "finalizer" end })
dofile "support/prelude.lua".expect_exit()
os.exit(0)
