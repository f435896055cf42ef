-- Closures, loops, goto and constants.
local function values_of(functions)
  local values = {}
  for i, f in ipairs(functions) do values[i] = f() end
  return table.concat(values, " ")
end

do -- Each turn of each kind of loop has variables of its own.
  local made = {}
  for i = 1, 2 do made[#made + 1] = function() i = i * 10; return i end end
  for k, v in ipairs { "a", "b" } do made[#made + 1] = function() return k .. v end end
  local n = 0
  while n < 2 do n = n + 1; local copy = n; made[#made + 1] = function() return copy end end
  repeat local copy = n; n = n + 1; made[#made + 1] = function() return copy end until copy == 3
  ::again::
  local copy = n
  made[#made + 1] = function() return copy end
  n = n + 1
  if n < 6 then goto again end
  assert(values_of(made) == "10 20 1a 2b 1 2 2 3 4 5")
end

do -- Closures share a variable, a parameter too, through any depth.
  local function pair(count)
    return function() return function() count = count + 1 end end, function() return count end
  end
  local make_bump, get = pair(5)
  make_bump()()
  make_bump()()
  assert(get() == 7)
  local function factorial(n) return n < 2 and 1 or n * factorial(n - 1) end
  assert(factorial(5) == 120)
  local x = 1
  local x = x + 1
  assert(x == 2)
end

do -- Assigning to a loop's variable does not steer the loop.
  local turns = 0
  for i = 1, 3 do i = 100; turns = turns + 1 end
  for i = math.maxinteger - 1, math.maxinteger do turns = turns + 1 end
  for i = 1, 0 do turns = -1 end
  for i = 1, 0, -0.5 do turns = turns + 1 end
  assert(turns == 8)
end

do -- A label at the end of a block is outside the scope of its variables.
  local seen = {}
  for i = 1, 4 do
    if i % 2 == 0 then goto continue end
    local kept = { i }
    collectgarbage()
    seen[#seen + 1] = kept[1]
    ::continue::
  end
  for i = 1, 3 do
    for j = 1, 3 do
      if i * j == 4 then goto done elseif j == 3 then break end
      seen[#seen + 1] = i * 10 + j
    end
  end
  ::done::
  assert(table.concat(seen, " ") == "1 3 11 12 21")
end

do -- A compile-time constant is no upvalue.
  local size <const> = 4 * 8
  local first, name <const> = {}, "n"
  local function f() return size + 1, name end
  assert(f() == 33 and select(2, f()) == "n" and debug.getupvalue(f, 1) == nil and next(first) == nil)
end

do
  local assert, _ENV = assert, { x = 1 }
  y = x + 1
  assert(_ENV.y == 2 and (function() return y end)() == 2 and print == nil)
end

do -- Varargs.
  local function f(a, ...)
    local b, c = ...
    return select("#", ...), a, b, c, (...), ...
  end
  assert(select("#", f()) == 5 and f(1, nil, nil) == 2)
  assert(table.concat({ f(1, 2, 3) }, " ") == "2 1 2 3 2 2 3")
  local function countdown(n, ...) if n == 0 then return ... end return countdown(n - 1, ...) end
  assert(select(2, countdown(1000, "a", "b")) == "b")
end
