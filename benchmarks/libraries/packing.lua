-- Debian's lua-messagepack packs records and unpacks them.
package.path = package.path .. (";/usr/share/lua/%s/?.lua"):format(_VERSION == "Lua 5.1" and "5.1" or "5.3")
local messages = require "MessagePack"

local records = {}
for n = 1, 2000 do records[n] = {id = n * 1000, name = "user" .. n, score = n + 0.5, tags = {"a", "b", n % 2 == 0}} end
local sum = 0
for round = 1, 60 do sum = sum + messages.unpack(messages.pack(records))[round].id end
print(sum)
