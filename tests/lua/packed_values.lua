-- Every kind of value comes out of a field, an element, a key and an upvalue as it went in, in every tier.
local edges = { 0, 1, -1, math.maxinteger, math.mininteger, 0.0, -0.0, 0.5, 1e308, 5e-324, math.huge, -math.huge }
for bits = 45, 49 do
  for _, near in ipairs { -1, 0, 1 } do
    edges[#edges + 1] = (1 << bits) + near
    edges[#edges + 1] = -(1 << bits) + near
  end
end
for _, value in ipairs { true, false, "text", edges, print, io.stdout, coroutine.create(print) } do
  edges[#edges + 1] = value
end

local function is_same(a, b)
  if math.type(a) == "float" then return math.type(b) == "float" and string.pack("d", a) == string.pack("d", b) end
  return rawequal(a, b) and math.type(a) == math.type(b)
end
local function number_type(x) return type(x) == "number" and math.type(x) end

local record, list, large, captured = { field = 0 }, { 0 }, {}, 0
for i = 1, 100 do large[i] = i end
local function pass_through(value)
  record.field = value
  list[1] = record.field
  large[50] = list[1]
  captured = large[50]
  return captured
end
for round = 1, 40 do
  for _, value in ipairs(edges) do assert(is_same(pass_through(value), value)) end
  if round % 10 == 0 then collectgarbage() end
end

do -- Wide integers are keys by their values.
  local keys = {}
  for i = 1, 50 do keys[math.maxinteger - i] = i end
  for i = 1, 50 do assert(keys[math.maxinteger - i] == i) end
  local seen = 0
  for key in pairs(keys) do
    keys[key] = nil
    seen = seen + 1
  end
  assert(seen == 50 and next(keys) == nil)
end

do -- A generator whose state is wide most of the time agrees with one that keeps it in a local.
  local generator, state = { state = 1 }, 1
  local function step(self)
    self.state = self.state * 6364136223846793005 + 1442695040888963407
    return self.state >> (self.state & 63)
  end
  for _ = 1, 20000 do
    state = state * 6364136223846793005 + 1442695040888963407
    assert(step(generator) == state >> (state & 63))
    record.field = generator.state
    assert(record.field == generator.state)
  end
end

do -- No NaN, whatever its bits, turns into another kind of value, even after arithmetic. Its sign is kept.
  local function store(x)
    record.field = x
    list[1] = record.field + 1.0
    large[7] = -x
  end
  for _ = 1, 20 do
    for top = 0, 31 do
      for _, sign in ipairs { 0, math.mininteger } do
        local nan = string.unpack("d", string.pack("i8", sign | 0x7ff << 52 | top << 47 | 0x1238))
        store(nan)
        for _, value in ipairs { record.field, list[1], large[7] } do
          assert(number_type(value) == "float" and value ~= value)
        end
        assert((string.unpack("i8", string.pack("d", record.field)) < 0) == (sign < 0))
      end
    end
  end
end

do -- A metatable is no entry, wherever the table has room for it.
  local meta = { __index = function() return "missing" end }
  for fields = 0, 140, 7 do
    local object = load("local t = {} for _ = 1, 1 do " .. ("t.f%d = 1 "):rep(fields):gsub("%%d", (function()
      local n = 0
      return function() n = n + 1 return n end
    end)()) .. " end return t")()
    setmetatable(object, meta)
    object.last = 1
    local count = 0
    for _ in pairs(object) do count = count + 1 end
    assert(count == fields + 1 and getmetatable(object) == meta and object["(metatable)"] == "missing")
    assert(getmetatable(setmetatable(object, nil)) == nil and object.absent == nil)
  end
end
