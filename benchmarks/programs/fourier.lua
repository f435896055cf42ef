-- Butterflies over one array, with computed indices.
local function transform(data, n, sign)
  local j = 0
  for i = 0, n - 2 do
    if i < j then
      data[2 * i + 1], data[2 * j + 1] = data[2 * j + 1], data[2 * i + 1]
      data[2 * i + 2], data[2 * j + 2] = data[2 * j + 2], data[2 * i + 2]
    end
    local bit = n / 2
    while bit <= j do
      j = j - bit
      bit = bit / 2
    end
    j = j + bit
  end
  local half = 1
  while half < n do
    for offset = 0, half - 1 do
      local angle = sign * math.pi * offset / half
      local cos, sin = math.cos(angle), math.sin(angle)
      for first = offset, n - 1, 2 * half do
        local a, b = 2 * first + 1, 2 * (first + half) + 1
        local real, imaginary = cos * data[b] - sin * data[b + 1], cos * data[b + 1] + sin * data[b]
        data[b], data[b + 1] = data[a] - real, data[a + 1] - imaginary
        data[a], data[a + 1] = data[a] + real, data[a + 1] + imaginary
      end
    end
    half = half * 2
  end
end

local n, data = 1024, {}
for i = 1, 2 * n do data[i] = i % 7 + 0.5 end
for _ = 1, 10000 do
  transform(data, n, -1)
  transform(data, n, 1)
  for i = 1, 2 * n do data[i] = data[i] / n end
end
print(string.format("%.4f", data[3]))
