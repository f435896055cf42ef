-- Lua starts workers that are Lua files.
local weft = require "weft"
local threads, events = require "js:worker_threads", require "js:events"

local function start(task)
  return weft.new(threads.Worker, "./support/worker.lua", {workerData = task})
end

local function next_value(worker, event)
  return weft.get(weft.await(events.once(worker, event)), 0)
end

local adder = start("add")
adder:postMessage({20, 22})
assert(next_value(adder, "message").sum == 42)

local spinner = start("spin")
assert(next_value(spinner, "message") == "spinning")
assert(weft.await(spinner:terminate()) == 1)

assert(next_value(start("exit"), "exit") == 5)
assert(tostring(next_value(start("fail"), "error")):find("only the worker ends"))
