-- modes: on
-- Seeded random functions give the same results, errors and effects when optimized as when interpreted.
-- To search further: weft --test-hooks --verify random_programs.lua FIRST_SEED LAST_SEED
local generate = dofile "support/generate.lua"

local function show(value, depth)
  if type(value) == "function" then return "function" end
  if type(value) == "string" then return (value:gsub("0x%x+", "")) end
  if type(value) ~= "table" then return value ~= value and "nan" or ("%q"):format(value) end
  if depth == 0 then return "table" end
  local parts = {}
  for key, field in next, value do parts[#parts + 1] = show(key, 0) .. "=" .. show(field, depth - 1) end
  table.sort(parts)
  return "{" .. table.concat(parts, ",") .. "}"
end

local usual = { { 3, 4 }, { 5, 1 }, { -2, 7 }, { 0, 2 } }
local unusual = { { 1.5, 2 }, { 2, -0.0 }, { math.maxinteger, 1 }, { math.mininteger, -1 }, { "3", 2 }, { 1 / 0, 0 / 0 } }

local function transcript(source, prepare)
  local f, state = assert(load(source, "=random"))()
  local lines = {}
  for _, inputs in ipairs { usual, usual, usual, unusual, usual, unusual } do
    for _, input in ipairs(inputs) do
      lines[#lines + 1] = show({ state, pcall(f, input[1], input[2]) }, 3)
    end
    prepare(f)
  end
  return lines
end

local function interpreted(source)
  debug.sethook(function() end, "", 1 << 30) -- A probe keeps every function in the interpreter.
  local lines = transcript(source, function() end)
  debug.sethook()
  return lines
end

local function optimize(f)
  if hooks.tier(f) ~= "optimized" then hooks.compile(f) end
  assert(hooks.tier(f) == "optimized")
end

for seed = tonumber(arg[1] or 1), tonumber(arg[2] or arg[1] or 25) do
  local source = generate(seed)
  local expected, actual = interpreted(source), transcript(source, optimize)
  for i, line in ipairs(expected) do
    if actual[i] ~= line then error(("seed %d, call %d\n%s\nexpected %s\nbut got  %s"):format(seed, i, source, line, actual[i])) end
  end
end
