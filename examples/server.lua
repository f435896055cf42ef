-- An HTTP server with a coroutine for each request. Run `weft examples/server.lua 8080`, and then try
--   curl 127.0.0.1:8080/slow & curl -d hello 127.0.0.1:8080/shout
local weft = require "weft"
local http = require "js:node:http"
local events = require "js:node:events"
local text = require("js:node:stream/consumers").text
local sleep = require("js:node:timers/promises").setTimeout

local routes = {}

routes["GET /"] = function() return "Hello from Lua\n" end

routes["GET /slow"] = function()
  weft.await(sleep(500)) -- Other requests are served meanwhile.
  return "Worth the wait\n"
end

routes["POST /shout"] = function(request) return weft.await(text(request)):upper() .. "\n" end

local function answer(request)
  local route = routes[request.method .. " " .. request.url]
  if not route then return 404, "Not found\n" end
  local succeeded, result = pcall(route, request)
  if succeeded then return 200, result end
  io.stderr:write(request.url, ": ", tostring(result), "\n")
  return 500, "Something went wrong\n"
end

local function serve(request, response)
  local status, body = answer(request)
  response:writeHead(status, { ["Content-Type"] = "text/plain; charset=utf-8" })
  response["end"]:call(response, body) -- `end` is a keyword of Lua's.
end

local server = http.createServer(function(request, response) coroutine.wrap(serve)(request, response) end)
server:listen(tonumber(arg[1]) or 0, "127.0.0.1")
weft.await(events.once(server, "listening"))
print(("Listening on http://127.0.0.1:%d"):format(server:address().port))
weft.await(events.once(server, "close"))
