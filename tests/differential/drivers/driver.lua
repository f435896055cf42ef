-- Runs the programs in a file, and prints what each call returned and changed. It runs on lua5.4 too.
-- A program returns a function of two numbers, the table that holds its effects, and perhaps a function of bare
-- arithmetic.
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

-- Each third yield is answered with a float, which the suspended frames were not compiled for. For one input, the
-- thread is left suspended.
local function call(f, state, input)
  local thread = coroutine.create(f)
  local results, yields = table.pack(coroutine.resume(thread, input[1], input[2])), 0
  while coroutine.status(thread) == "suspended" and (input[1] ~= 0 or yields < 2) do
    yields = yields + 1
    results = table.pack(coroutine.resume(thread, yields % 3 == 0 and 0.25 or nil))
  end
  io.write(yields, "\t", show(results, 3), "\t", show(state, 2), "\n")
end

local function compile(f)
  if hooks and hooks.tier(f) ~= "optimized" then (_G.is_chosen and hooks.compile or hooks.baseline)(f) end
end

-- Each list is met by code that was compiled for the milder ones before it.
local edges = {
  { 6, 2 }, { 0, -1, 3, -6 }, { math.maxinteger, math.mininteger, -1, 64, (1 << 53) + 1 },
  { 0.5, -0.0, -2.5, 0 / 0, 2.0 ^ 63, -1 / 0, math.maxinteger },
}

local function try_edges(f)
  for stage, values in ipairs(edges) do
    if stage > 1 then compile(f) end
    for _, a in ipairs(values) do
      for _, b in ipairs(values) do io.write(show({ a, b, pcall(f, a, b) }, 1), "\n") end
    end
  end
end

local function run(seed, source)
  local f, state, arithmetic = assert(load(source, "=program"))()
  math.randomseed(seed)
  if arithmetic then try_edges(arithmetic) end
  state.is_late = false
  for round = 0, 2 do
    if round == 1 or round == 2 and seed % 5 == 0 then compile(f) end -- Some again, with what they have learned.
    for _, input in ipairs(usual) do call(f, state, input) end
    if round > 0 then
      state.is_late = true
      if state.age_javascript then state.age_javascript() end
      call(f, state, usual[seed % #usual + 1])
    end
    for index = 1, round do call(f, state, unusual[(seed // 3 + index) % #unusual + 1]) end
  end
end

for seed, is_chosen, source in assert(io.open(arg[1])):read("a"):gmatch("(%d+) (%a+)\n([^\f]*)\f") do
  _G.is_chosen = is_chosen == "True"
  run(tonumber(seed), source)
  local jit = has_weft and weft.stats().jit or { optimized_functions = 0, deopts = 0 }
  print(("end %d %d"):format(jit.optimized_functions, jit.deopts))
  io.stdout:flush()
end
