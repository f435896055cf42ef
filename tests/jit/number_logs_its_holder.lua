-- The first store to an old object logs it for those that follow, even if what it stores turns out to be a number.
local function refill(holder, first, second)
  holder.first = first
  holder.second = second
end
local function fresh() return {first = 0.5, second = {0}} end
for _, first in ipairs {"text", 1, 1.5, {}} do refill(fresh(), first, {}) end
hooks.optimize(refill, fresh(), {}, {})

local holders = {}
for index = 1, 50 do holders[index] = fresh() end
collectgarbage()
for index, holder in ipairs(holders) do refill(holder, 2.5, {index}) end
collectgarbage()
for _ = 1, 1000 do fresh() end
for index, holder in ipairs(holders) do assert(holder.second[1] == index) end
