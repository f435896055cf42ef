-- The exit handlers and destructors of a library that a module links run too, while the compiler's thread is busy.
package.cpath = os.getenv "C_MODULES" .. "/?.so"
local add = require "journaling"
for _ = 1, 200000 do add() end
os.exit(0)
