-- Hooks see the same events as in lua5.4.
local function lines(source, expected)
  local f, seen = assert(load(source)), {}
  debug.sethook(function(_, line)
    if debug.getinfo(2, "S").source == source then seen[#seen + 1] = line end
  end, "l")
  f()
  debug.sethook()
  assert(table.concat(seen, " ") == expected, table.concat(seen, " "))
end

lines("local a = 1\nif a == 2 then\n a = 3\nelse\n a = 4\nend", "1 2 5 6")
lines("local a = 0\nwhile a < 2 do\n a = a + 1\n if a == 5 then\n  a = 6\n end\nend", "1 2 3 4 2 3 4 2 7")
lines("local a = 0\nrepeat\n a = a + 1\nuntil a == 2", "1 3 4 3 4")
lines("for i = 1, 2 do\n local f = function() return i end\nend", "1 2 1 2 1 3")
lines("for k in pairs{1, 2} do\n if k == 5 then\n  k = 6\n end\nend", "1 2 1 2 1 5")
lines("for k in pairs{1, 2} do local x end", "1 1 1")
lines("local function f(n)\n return function() return n, f end\nend\nf(1)", "3 4 2")
lines("local t = {\n 1,\n x = 2,\n}\nreturn t", "1 2 3 4 5")
lines("local n = 0\n::top::\nn = n + 1\nif n < 2 then\n goto top\nend", "1 3 4 5 3 4 6")

do -- Calls, returns, and what they pass.
  local events = {}
  local function callee(a, b) return b, a end
  local function caller(x) return callee(x, 2) end
  debug.sethook(function(event)
    local info = debug.getinfo(2, "r")
    for n = info.ftransfer, info.ftransfer + info.ntransfer - 1 do
      event = event .. " " .. select(2, debug.getlocal(2, n))
    end
    events[#events + 1] = event
  end, "cr")
  math.max(caller(1))
  debug.sethook()
  assert(table.concat(events, "; ") == "return; call 1; tail call 1 2; return 2 1; call 2 1; return 2; call")
end

do -- A count hook can stop a loop, even one that is already hot.
  local function spin(limit) for i = 1, limit do if i == 5000 then debug.sethook(error, "", 100) end end end
  local ok, message = pcall(spin, math.maxinteger)
  local hook, mask, count = debug.gethook()
  debug.sethook()
  assert(not ok and message:find("count$") and hook == error and mask == "" and count == 100 and debug.gethook() == nil)
end

do -- Each thread has its own.
  local calls = 0
  local co = coroutine.create(function() coroutine.yield() end)
  debug.sethook(co, function() calls = calls + 1; assert(debug.getinfo(1, "n").namewhat == "hook") end, "c")
  assert(coroutine.resume(co) and calls == 2 and debug.gethook() == nil and select(2, debug.gethook(co)) == "c")
end

do -- A hook cannot yield.
  local co = coroutine.create(function() return 1 end)
  debug.sethook(co, coroutine.yield, "l")
  assert(select(2, coroutine.resume(co)):find("attempt to yield across a C%-call boundary"))
end
