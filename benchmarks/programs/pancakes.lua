-- Small integer arrays, shuffled in place.
local function most_flips(n)
  local order, copy, counts, most = {}, {}, {}, 0
  for i = 1, n do order[i], counts[i] = i, i end
  while true do
    for i = 1, n do copy[i] = order[i] end
    local flips, top = 0, copy[1]
    while top ~= 1 do
      local i, j = 1, top
      while i < j do
        copy[i], copy[j] = copy[j], copy[i]
        i, j = i + 1, j - 1
      end
      flips, top = flips + 1, copy[1]
    end
    if flips > most then most = flips end

    local level = 2
    repeat
      if level > n then return most end
      local first = order[1]
      for i = 1, level - 1 do order[i] = order[i + 1] end
      order[level] = first
      counts[level] = counts[level] - 1
      local has_wrapped = counts[level] == 0
      if has_wrapped then counts[level], level = level, level + 1 end
    until not has_wrapped
  end
end
print(most_flips(10), most_flips(10), most_flips(10))
