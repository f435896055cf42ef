local c = dofile "support/prelude.lua"

shared = "outer"
try(c.run_apart, "return tostring(shared)")
try(c.run_apart, "error('inside', 0)")
try(c.run_apart, "keep = setmetatable({}, { __gc = function() print 'finalized at close' end }) return 1")
try(c.run_apart, "return coroutine.wrap(function() return parent 'collectgarbage() return shared' end)()")
try(c.run_apart, "local function f() return 1 + f() end return select(2, pcall(f)):match 'stack overflow'")
local job = "local n = 0 for i = 1, %d do n = n + #table.concat { i, ('x'):rep(i %% 50) } end return n"
try(c.run_on_threads, job:format(50000), job:format(70000))
try(c.panic)
try(c.settings)
try(c.warnings)
try(c.drop_userdata)
try(c.drop_numerals)

local library = package.searchpath("probe", package.cpath)
try(require, "probe.part")
try(require, "probe.old")
try(require, "unlinkable")
print(select(2, pcall(require, "probe.absent")):match "no module '.-' in file")
try(package.loadlib, library, "luaopen_absent")
try(package.loadlib, "/nowhere.so", "luaopen_probe")
try(package.loadlib, library, "*")
package.cpath = library
try(require, "probe.part-v2")
try(require, "other")
