-- A worker that counts the words of each message.
local port = require("js:worker_threads").parentPort

port:on("message", function(text) port:postMessage((select(2, text:gsub("%a+", "")))) end)
