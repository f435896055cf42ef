-- A Lua program that renders Markdown with npm's `marked`. Run `npm install` in this folder first.
-- Usage: weft render.lua [file.md]
local marked = require "js:marked"

local source = arg[1] and assert(io.open(arg[1])):read "a" or "# Hello\n\nFrom **Lua**, by way of [npm](https://npmjs.com).\n"

local links = 0
local html = marked.parse(source, {
  walkTokens = function(token)
    if token.type == "link" then links = links + 1 end
  end,
})
io.write(html, ("<!-- links: %d -->\n"):format(links))
