-- Fills a cache with weak values that nothing else keeps, and prints the most megabytes in use once it is warm.
local COUNT = 5000000
local cache = setmetatable({}, { __mode = "v" })
local most = 0
for i = 1, COUNT do
  cache["key" .. i] = { id = i }
  if i > COUNT / 2 and i % 1000 == 0 then most = math.max(most, collectgarbage "count") end
end
print(most / 1024)
