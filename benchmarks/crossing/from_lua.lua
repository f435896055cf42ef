-- A hot loop with a small function of its own language, and with the same in JavaScript.
local loop = [[
  local mix, sum = ..., 0
  local start = os.clock()
  for i = 1, 50000000 do sum = mix(sum, i) end
  return os.clock() - start, sum
]]
local own_mix, foreign_mix = dofile((arg[0]:gsub("from_lua.lua$", "mix.lua"))).mix, require("js:./mix.js").mix
local own, foreign = math.huge, math.huge
for _ = 1, 5 do
  local own_time, own_sum = load(loop)(own_mix)
  local foreign_time, foreign_sum = load(loop)(foreign_mix)
  assert(own_sum == foreign_sum)
  own, foreign = math.min(own, own_time), math.min(foreign, foreign_time)
end
print(("Lua calls Lua in %.3f s and JavaScript in %.3f s: %.2f"):format(own, foreign, foreign / own))
