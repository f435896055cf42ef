-- Shared by the tests of the library.
local function fails(message, f, ...)
  local ok, error = pcall(f, ...)
  assert(not ok and error:find(message, 1, true), error)
end
local function list(...)
  local texts = table.pack(...)
  for i = 1, texts.n do texts[i] = tostring(texts[i]) end
  return table.concat(texts, " ")
end
return { fails = fails, list = list }
