-- Lua calls JavaScript, which calls C.
--   clang-19 --target=wasm32 -O2 -g -nostdlib -Wl,--no-entry -o escape.wasm escape.c
--   weft --sample draw.lua escape.wasm
local shade = require("js:./shade.js").using(arg[1] or "escape.wasm")

local COLUMNS, ROWS = 66, 21
local width, height = 2.8 / COLUMNS, 2.2 / ROWS

local function draw_row(row)
  local cells = {}
  for column = 0, COLUMNS - 1 do cells[column + 1] = shade(column * width - 2.1, row * height - 1.1, width, height) end
  print(table.concat(cells))
end

for row = 0, ROWS - 1 do draw_row(row) end
