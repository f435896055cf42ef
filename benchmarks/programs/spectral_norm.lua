-- A floating-point kernel over flat arrays, through a small function.
local function entry(i, j)
  local sum = i + j - 1
  return 1.0 / (sum * (sum - 1) * 0.5 + i)
end

local function multiply(from, to, n, is_transposed)
  for i = 1, n do
    local sum = 0
    for j = 1, n do
      sum = sum + from[j] * (is_transposed and entry(j, i) or entry(i, j))
    end
    to[i] = sum
  end
end

local n = 3000
local u, v, scratch = {}, {}, {}
for i = 1, n do u[i] = 1 end
for _ = 1, 10 do
  multiply(u, scratch, n, false) multiply(scratch, v, n, true)
  multiply(v, scratch, n, false) multiply(scratch, u, n, true)
end
local uv, vv = 0, 0
for i = 1, n do
  uv, vv = uv + u[i] * v[i], vv + v[i] * v[i]
end
print(string.format("%.9f", math.sqrt(uv / vv)))
