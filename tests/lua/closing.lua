-- To-be-closed variables close once, innermost first, on every way out.
local log
local function resource(name)
  return setmetatable({}, { __close = function(_, error) log[#log + 1] = error and name .. ":" .. error or name end })
end
local function check(expected, f, ...)
  log = {}
  local results = table.pack(pcall(f, ...))
  assert(table.concat(log, " ") == expected, table.concat(log, " "))
  return table.unpack(results, 2, results.n)
end

check("c b a", function()
  local a <close> = resource "a"
  local nothing <close> = nil
  local b <close> = resource "b"
  do local c <close> = resource "c" end
end)

check("1 2 after", function()
  for i = 1, 5 do
    local r <close> = resource(i)
    if i == 2 then break end
  end
  log[#log + 1] = "after"
end)

check("1 2 3", function()
  local i = 0
  repeat i = i + 1; local r <close> = resource(i) until i == 3 and r
end)

check("1 2 out", function()
  local i = 0
  do
    ::top::
    i = i + 1
    local r <close> = resource(i)
    if i < 2 then goto top end
    goto out
  end
  ::out::
  log[#log + 1] = "out"
end)

check("1 3", function()
  for i = 1, 3 do
    if i == 2 then goto continue end
    local r <close> = resource(i)
    if i == 3 then goto continue end
    ::continue::
  end
end)

local function closing_loop(name) return next, { 1, 2 }, nil, resource(name) end
check("end break inner outer", function()
  for _ in closing_loop "end" do end
  for _ in closing_loop "break" do break end
  for _ in closing_loop "outer" do
    for _ in closing_loop "inner" do return end
  end
end)

check("b:boom a:boom", function()
  local a <close> = resource "a"
  local b <close> = resource "b"
  local function captures() return a, b end
  error("boom", 0)
end)

-- Results are computed first, and survive the closing.
local results = { check("call r", function(...)
  local r <close> = resource "r"
  return 0, (function(...) log[#log + 1] = "call"; return ... end)(...)
end, "x", "y", "z") }
assert(table.concat(results) == "0xyz")

assert(check("", function()
  local x = "before"
  local r <close> = setmetatable({}, { __close = function() x = "after" end })
  return x
end) == "before")

assert(check("", function() local wrong <close> = 1 end):find("variable 'wrong' got a non%-closable value"))
