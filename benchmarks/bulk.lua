-- bulk.lua integers | strings: holds ten million keys in one table.
local KEYS = 10000000
local has_strings = arg[1] == "strings"
local map = {}
for i = 1, KEYS do map[has_strings and "key" .. i or i * 7919] = i end
print(next(map) ~= nil)
