-- The first two lines of the loop take turns, and make cells of one size. The second keeps what it makes.
_G.kept = {}
local function make(count)
  for i = 1, count do
    _G.last = { a = i, b = i }
    _G.kept[i % 50000 + 1] = { a = i, b = i }
    if i % 1000 == 0 then _G.last = string.rep("x", 50000) end
  end
end
for i = 1, 50000 do _G.kept[i] = false end
make(200000)
