-- Debian's lua-inspect writes nested tables as text.
package.path = package.path .. ";/usr/share/lua/5.1/?.lua"
local inspect = require "inspect"

local function tree(depth)
  if depth == 0 then return {1, 2, 3, name = "leaf\n"} end
  return {left = tree(depth - 1), right = tree(depth - 1), ["its depth"] = depth}
end
local root, length = tree(9), 0
for _ = 1, 60 do length = length + #inspect(root) end
print(length)
