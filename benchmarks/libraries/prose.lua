-- Debian's lua-markdown renders a made-up article.
package.path = package.path .. ";/usr/share/lua/5.1/?.lua"
local markdown = require "markdown"

local section = "## Part %d\n\nSome *emphasis*, **weight** and `code`, with [a link](/page/%d).\n\n- one\n- two\n\n> quoted\n\n"
local parts = {}
for n = 1, 150 do parts[n] = section:format(n, n) end
local length = 0
for _ = 1, 12 do length = length + #markdown(table.concat(parts)) end
print(length)
