-- modes: on
-- After a fork, each process has an event loop of its own, and a thread pool.
local c = dofile "support/prelude.lua"
local weft = require "weft"
local timers, files = weft.eval("js", [[process.getBuiltinModule("timers/promises")]]),
                      weft.eval("js", [[process.getBuiltinModule("fs/promises")]])
io.stdout:setvbuf "no"

local function use_loop(name)
  weft.await(files:access("."))
  print(weft.await(timers:setTimeout(1, name)))
end

use_loop("before")
local earlier = timers:setTimeout(20, "earlier timer")
if c.fork_process() == 0 then
  use_loop("child")
  print(weft.await(earlier))
  os.exit(3)
end
print(c.wait_for_child() >> 8)
use_loop("parent")
print(weft.await(earlier))
