-- Building, formatting, scanning and counting.
local function document(lines)
  local parts = {}
  for i = 1, lines do
    parts[#parts + 1] = "item" .. i % 977 .. " " .. string.format("%5d:%s", i, ("ab"):rep(i % 5))
    table.insert(parts, string.char(97 + i % 26, 97 + i % 7):upper())
  end
  return table.concat(parts, "\n")
end

local function hash(text)
  local sum = 0
  for i = 1, #text do sum = (sum * 31 + text:byte(i)) % 1000003 end
  return sum
end

local total = 0
for _ = 1, 12 do
  local text, counts, line = document(50000), {}, ""
  for word in text:gmatch("%a+%d*") do counts[word] = (counts[word] or 0) + 1 end
  for i = 1, #text - 3 do
    local piece = text:sub(i, i + 2)
    counts[piece] = (counts[piece] or 0) + 1
  end
  for i = 1, 200000 do line = #line > 60 and "" or line .. text:sub(i, i) end
  total = total + hash(text:gsub("%d", "#")) + counts.item7 + counts.ite + #line
end
print(total)
