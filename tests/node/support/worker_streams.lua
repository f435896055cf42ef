-- The workers of worker_lua_streams.js.
local threads, process = require "js:worker_threads", require "js:process"
local tasks = {}

function tasks.write()
  print("a", 1)
  io.write("b", 2)
  process.stdout:write(" js ")
  io.stdout:write("c\n"):flush()
  io.stderr:write("d\n")
  warn("@on")
  warn("e")
  package.loaded.last = setmetatable({}, {__gc = function() print "finalized" end})
end

function tasks.read()
  local line = io.read()
  threads.parentPort:postMessage("reading")
  local number, three, rest = io.read("n", 3, "a")
  print(line, number, three, #rest, io.read())
end

function tasks.load()
  threads.parentPort:postMessage("loading")
  print(dofile())
end

function tasks.variables()
  process.env.LATER = "set"
  print(os.getenv "OWN", os.getenv "PARENTS", os.getenv "LATER")
  local from = io.popen('printf %s "$OWN,$PARENTS,$LATER"')
  local to = io.popen('read line; [ $line = $LATER ] && exit 3', "w")
  to:write("set\n")
  print(from:read("a"), select(3, to:close()), (select(3, os.execute('[ "$LATER" = set ] && exit 4'))))
  assert(from:close())
end

tasks[threads.workerData]()
