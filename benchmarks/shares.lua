-- Spends 60, 30 and 10% of its time in three functions, by giving each that share of the same chain of arithmetic.
-- `sixty` and `ten` loop, and `thirty` is small enough to be inlined.
local function sixty(x, turns)
  for _ = 1, turns do x = ((x * x + 1) % 1000003 * x + 1) % 1000003 end
  return x
end

local function thirty(x)
  return ((x * x + 1) % 1000003 * x + 1) % 1000003
end

local function ten(x, turns)
  for _ = 1, turns do x = ((x * x + 1) % 1000003 * x + 1) % 1000003 end
  return x
end

local function round(x)
  x = sixty(x, 60000)
  for _ = 1, 30000 do x = thirty(x) end
  return ten(x, 10000)
end

local x = 1
for _ = 1, 3000 do x = round(x) end
print(x)
