local threads = require "js:worker_threads"
local task = threads.workerData

if task == "spin" then
  threads.parentPort:postMessage("spinning")
  while true do pcall(function() while true do end end) end
elseif task == "exit" then
  pcall(os.exit, 5)
elseif task == "fail" then
  error("only the worker ends", 0)
else
  threads.parentPort:once("message", function(list)
    threads.parentPort:postMessage({sum = list[1] + list[2]})
  end)
end
