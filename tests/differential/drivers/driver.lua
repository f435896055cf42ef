-- Runs the programs in a file, and prints what each call returned and changed. It runs on lua5.4 too.
-- A program returns a function of two numbers, the table that holds its effects, and a function of bare arithmetic.
local has_weft, weft = pcall(require, "weft")

local function show(value, depth)
  local kind = type(value)
  if kind == "string" then
    -- Lua 5.4.4 may give a division by zero the line of an earlier instruction.
    value = value:gsub(":%d+: (attempt to divide)", ": %1"):gsub(":%d+: (attempt to perform 'n)", ": %1")
    return ("%q"):format(value:gsub("0x%x+", ""):gsub("\n.*", ""))
  end
  if kind == "number" then return value ~= value and "nan" or ("%q"):format(value) end
  if kind == "nil" or kind == "boolean" then return tostring(value) end
  if kind ~= "table" or depth == 0 or not pcall(next, value) then return kind end
  local parts = {}
  for key, field in next, value do parts[#parts + 1] = key .. "=" .. show(field, depth - 1) end
  table.sort(parts)
  return "{" .. table.concat(parts, ",") .. "}"
end

local usual = { { 3, 4 }, { 5, 1 }, { -2, 7 }, { 0, 2 } }
local unusual = {
  { 1.5, 2 }, { 2, -0.0 }, { math.maxinteger, 1 }, { math.mininteger, -1 }, { "3", 2 }, { 1 / 0, 0 / 0 }, { 0, 0 },
  { (1 << 53) + 1, 2.0 ^ 53 }, { -1, math.mininteger }, { 0 / 0, 1 }, { 2.0 ^ 63, math.maxinteger },
}

-- Each third yield is answered with a float, which the suspended frames were not compiled for.
local function call(f, state, input)
  local thread = coroutine.create(f)
  local results, yields = table.pack(coroutine.resume(thread, input[1], input[2])), 0
  while coroutine.status(thread) == "suspended" do
    yields = yields + 1
    results = table.pack(coroutine.resume(thread, yields % 3 == 0 and 0.25 or nil))
  end
  print(yields, show(results, 3), show(state, 2))
end

local function optimize(f)
  if hooks and hooks.tier(f) ~= "optimized" then hooks.compile(f) end
end

-- Each list is met by code that was compiled for the milder ones before it.
local edges = {
  { 6, 2 }, { 0, -1, 3, -6 }, { math.maxinteger, math.mininteger, -1, 64, (1 << 53) + 1 },
  { 0.5, -0.0, -2.5, 0 / 0, 2.0 ^ 63, -1 / 0, math.maxinteger },
}

local function try_edges(f)
  for stage, values in ipairs(edges) do
    if stage > 1 then optimize(f) end
    for _, a in ipairs(values) do
      for _, b in ipairs(values) do print(show(a), show(b), show({ pcall(f, a, b) }, 1)) end
    end
  end
end

local function run(seed, source)
  local f, state, arithmetic = assert(load(source, "=program"))()
  try_edges(arithmetic)
  for round = 0, 2 do
    if round > 0 then optimize(f) end
    for _, input in ipairs(usual) do call(f, state, input) end
    for index = 1, 2 * round do call(f, state, unusual[(seed // 3 + index) % #unusual + 1]) end
  end
end

for seed, source in assert(io.open(arg[1])):read("a"):gmatch("(%d+)\n([^\f]*)\f") do
  run(tonumber(seed), source)
  local jit = has_weft and weft.stats().jit or { optimized_functions = 0, deopts = 0 }
  print(("end %d %d"):format(jit.optimized_functions, jit.deopts))
  io.stdout:flush()
end
