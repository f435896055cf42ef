-- Looking at and changing frames, upvalues and metatables.
local function locals_of_caller()
  local found = {}
  for n = 1, math.huge do
    local name, value = debug.getlocal(2, n)
    if not name or name == "(temporary)" then return table.concat(found, " ") end
    found[n] = name == "(for state)" and "_" or name .. "=" .. tostring(value)
  end
end

local function sample(a, ...)
  local folded <const> = 1
  local captured = 2
  local function get() return captured end
  get = "f"
  do local gone = 3 end
  for i = 4, 4 do
    for k, v in ipairs { 5 } do
      assert(locals_of_caller() == "a=1 captured=2 get=f _ _ _ i=4 _ _ _ _ k=1 v=5")
      assert(debug.setlocal(1, 13, "v") == "v" and v == "v")
    end
  end
  assert(debug.setlocal(1, 2, "changed") == "captured" and captured == "changed")
  assert(select(2, debug.getlocal(1, -2)) == "y" and debug.getlocal(1, -3) == nil)
  assert(debug.setlocal(1, -1, "z") == "(vararg)" and ... == "z")
end
for _ = 1, 20 do sample(1, "x", "y") end
assert(debug.getlocal(sample, 1) == "a" and debug.getlocal(sample, 2) == nil and debug.getlocal(print, 1) == nil)

for _, number in ipairs { 0, 1000, math.maxinteger, math.mininteger } do
  assert(debug.getupvalue(sample, number) == nil and debug.upvalueid(sample, number) == nil)
  assert(debug.getlocal(sample, number) == nil and debug.getuservalue(io.stdout, number) == nil)
end
assert(debug.getlocal(1, 1000) == nil and debug.setlocal(1, 1000, 0) == nil)
assert(select(2, pcall(debug.getlocal, 1000, 1)):find("level out of range"))
assert(select(2, pcall(debug.getinfo, 1, "X")):find("invalid option") and debug.getinfo(1000) == nil)

do
  local info = debug.getinfo(load("\nreturn function(a, b, ...)\n  return print\n\nend", "@some/file.lua")(), "SuL")
  assert(info.source == "@some/file.lua" and info.short_src == "some/file.lua" and info.what == "Lua")
  assert(info.linedefined == 2 and info.lastlinedefined == 5 and info.nparams == 2 and info.isvararg and info.nups == 1)
  assert(info.activelines[3] and info.activelines[5] and not info.activelines[4])
  info = debug.getinfo(print)
  assert(info.what == "C" and info.short_src == "[C]" and info.currentline == -1 and info.func == print)
  assert(debug.getinfo(load("", "line one\nline two")).short_src == '[string "line one..."]')
  assert(debug.getinfo(load("", "@" .. ("d/"):rep(50))).short_src == "..." .. ("d/"):rep(28))

  local function named() return debug.getinfo(1, "nt") end
  info = named()
  assert(info.name == "named" and info.namewhat == "local" and not info.istailcall)
  info = (function() return named() end)()
  assert(info.name == nil and info.namewhat == "" and info.istailcall)
end

do -- A suspended coroutine.
  local co = coroutine.create(function(x) coroutine.yield() return x end)
  assert(debug.getinfo(co, 0) == nil)
  coroutine.resume(co, "old")
  assert(debug.getinfo(co, 0, "f").func == coroutine.yield and debug.setlocal(co, 1, 1, { "new" }) == "x")
  collectgarbage()
  assert(select(2, coroutine.resume(co))[1] == "new" and debug.getinfo(co, 0) == nil)
end

do
  local a, b = 1, 2
  local function get_a() return a end
  local function get_b() return b end
  for _ = 1, 100 do assert(get_a() == 1) end
  assert(debug.setupvalue(get_a, 1, 10) == "a" and a == 10 and get_a() == 10)
  assert(debug.upvalueid(get_a, 1) ~= debug.upvalueid(get_b, 1))
  debug.upvaluejoin(get_a, 1, get_b, 1)
  assert(get_a() == 2 and debug.upvalueid(get_a, 1) == debug.upvalueid(get_b, 1))
  assert(not pcall(debug.upvaluejoin, get_a, 2, get_b, 1) and not pcall(debug.upvaluejoin, print, 1, get_b, 1))
end

do
  local protected = setmetatable({}, { __metatable = false })
  assert(debug.getmetatable(protected).__metatable == false)
  assert(debug.setmetatable(1, { __index = math }) == 1 and (2.5):floor() == 2)
  debug.setmetatable(1, nil)
  assert(not pcall(function() return (2.5):floor() end) and debug.getregistry()._LOADED == package.loaded)
end
