-- Each object has a prototype of its own.
local function new(i)
  local methods = {}
  function methods:get() return self.v + i end
  function methods:add(x) self.v = self.v + x end
  return setmetatable({v = i}, {__index = methods})
end
local s = 0
for i = 1, 1500000 do local o = new(i); o:add(1); s = s + o:get() end
print(s)
