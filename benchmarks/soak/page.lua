-- Each row refers to its page, so that a request leaves cyclic garbage.
local function render(items)
  local page, lines = {}, {}
  for index, item in ipairs(items) do page[index] = {page = page, name = item.name, price = item.price} end
  for index, row in ipairs(page) do lines[index] = ("%s: %d"):format(row.name, row.price) end
  return table.concat(lines, "\n")
end

return {render = render}
