-- Spends its time in a function that the optimizer inlines, and then in a built-in.
local function inner(x)
  return ((x * 31 + 7) % 1009 * 17 + 3) % 1013 * (x % 7 + 1) % 1019
end
local function outer(x)
  for _ = 1, 10000 do x = inner(x) end
  return x
end
local text = ("ab"):rep(100000)
while os.clock() < 0.2 do outer(1) end
local start = os.clock()
while os.clock() < start + 0.1 do text:gsub("a", "c") end
