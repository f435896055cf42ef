-- Operators, their order, and assignment.
local function id(...) return ... end
local two, three = id(2, 3)

assert(two + three * two ^ three ^ two / 512 == 5 and -two ^ two == -4 and two ^ -1 == 0.5)
assert(1 | two ~ three & 6 << 1 == 3 and two .. three + 1 == "24" and not two == false)
assert(10 - two - three == 5 and 7 // two == 3 and -7 % three == 2 and ~two == -3 and #"abc" == three)
assert(1 < two and 2 <= two and 3 > two and 2 >= two and not (2 < two) and not (two > 2) and two ~= "2")
local nan = id(0 / 0)
assert(not (nan < 1) and not (nan >= 1) and not (1 <= nan) and not (1 > nan) and nan ~= nan)

-- Folding leaves errors to the run.
assert(not pcall(function() return 1 // 0 end) and not pcall(function() return 1.5 | 0 end))
assert(math.type(2 ^ 2) == "float" and math.type(6 // 2) == "integer" and math.mininteger // -1 == math.mininteger)

-- Every mix of `and`, `or` and `not`, as a value, as a condition, and into one of its own operands.
local atoms = { { "t", 1 }, { "f", false }, { "nil" }, { "2", 2 }, { "t < 2", true }, { "not t", false }, { "id(f)", false } }
local function check(text, expected)
  local source = ("local id, t, f = ... local v, c = %s, false if %s then c = true end t = %s return v, c, t")
  local value, condition, assigned = assert(load(source:format(text, text, text)))(id, 1, false)
  assert(value == expected and assigned == expected and condition == not not expected, text)
end
local function both(a, b) if a then return b end return a end
local function either(a, b) if a then return a end return b end
for i, a in ipairs(atoms) do
  for j, b in ipairs(atoms) do
    local c = atoms[(i + 2 * j) % #atoms + 1]
    check(("%s and %s or %s"):format(a[1], b[1], c[1]), either(both(a[2], b[2]), c[2]))
    check(("(%s or %s) and %s"):format(a[1], b[1], c[1]), both(either(a[2], b[2]), c[2]))
    check(("not (%s and %s) or %s"):format(a[1], b[1], c[1]), either(not both(a[2], b[2]), c[2]))
  end
end

do -- A target keeps its old value until the whole expression is done.
  local x = 1
  x = { x, x }
  x = x[1] + id(x)[2] .. x[1]
  assert(x == "21")
end

do -- Operands of targets are evaluated before any store.
  local t, i = {}, 1
  local old = t
  t[i], i, t.x, t = "a", 2, "b", nil
  assert(old[1] == "a" and old.x == "b" and i == 2 and t == nil)
  local a, b, c = 1, 2, 3
  a, b, c = c, a, b
  assert(a == 3 and b == 1 and c == 2)
  a, b, c = id(9)
  assert(a == 9 and b == nil and c == nil)
  a, b = 1, 2, id(3)
  assert(a == 1 and b == 2)
  local up = {}
  old = up;
  (function() up.x, up = 1, 2 end)()
  assert(old.x == 1 and up == 2)
end

do -- As in lua5.4, a local is read when its operator runs, and an upvalue at once.
  local n = 1
  local function bump() n = n + 10; return 0 end
  assert(n + bump() == 11)
  assert((function() return n + bump() end)() == 11)
end

do -- Constructors.
  local key = "k"
  local t = { 1, x = 1, [key] = 2, x = 3, nothing = nil, [10] = 4; id(2, 3), id(3, 4) }
  assert(t.x == 3 and t.k == 2 and t[10] == 4 and t[2] == 2 and t[3] == 3 and t[4] == 4 and t.nothing == nil)
  assert(#{ (id(1, 2)) } == 1 and #{ id() } == 0 and next({ a = nil }) == nil)
  local entries = {}
  for i = 1, 120 do entries[i] = ("f%d = %d, %d"):format(i, i, -i) end
  t = load("return {" .. table.concat(entries, ", ") .. ", ...}")(-121)
  for i = 1, 120 do assert(t["f" .. i] == i and t[i] == -i) end
  assert(#t == 121)
end

do -- Names too long to be interned.
  local t = { a_name_that_is_well_over_forty_bytes_in_length = 5 }
  function t:a_method_that_is_well_over_forty_bytes_in_length(n)
    return self.a_name_that_is_well_over_forty_bytes_in_length + n
  end
  local a_local_that_is_well_over_forty_bytes_in_length = 1
  assert(t:a_method_that_is_well_over_forty_bytes_in_length(a_local_that_is_well_over_forty_bytes_in_length) == 6)
end
