-- Nested arrays: a matrix product, and relaxation over a grid.
local function matrix(n, value)
  local rows = {}
  for i = 1, n do
    local row = {}
    for j = 1, n do row[j] = value(i, j) end
    rows[i] = row
  end
  return rows
end

local function product(a, b, n)
  local c = matrix(n, function() return 0.0 end)
  for i = 1, n do
    local ai, ci = a[i], c[i]
    for k = 1, n do
      local factor, bk = ai[k], b[k]
      for j = 1, n do ci[j] = ci[j] + factor * bk[j] end
    end
  end
  return c
end

local function relax(grid, n)
  for i = 2, n - 1 do
    for j = 2, n - 1 do
      grid[i][j] = 0.3 * (grid[i - 1][j] + grid[i + 1][j] + grid[i][j - 1] + grid[i][j + 1]) - 0.2 * grid[i][j]
    end
  end
end

local n = 400
local a = matrix(n, function(i, j) return (i - j) / n end)
local c
for _ = 1, 10 do c = product(a, a, n) end
for _ = 1, 400 do relax(c, n) end
print(string.format("%.6f", c[n / 2][n / 2]))
