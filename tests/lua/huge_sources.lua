-- modes: off
-- Nesting has a limit and says so. Length has none, and must not become depth on the machine stack.
local million = 1000000

for _, opener in ipairs { "(", "{", "- ", "not ", "f(", "a[", "a..", "a^", "function() return " } do
  local f, message = load("return " .. opener:rep(million))
  assert(f == nil and message:find("too many syntax levels"), opener)
end
for _, opener in ipairs { "do ", "if a then ", "while a do ", "repeat ", "a, " } do
  local f, message = load(opener:rep(million))
  assert(f == nil and message:find("too many syntax levels"), opener)
end

local function run(...) return assert(load(table.concat { ... }))() end

-- In a coroutine, which has the smaller stack.
coroutine.wrap(function()
  local n = 200000
  assert(run("local a = 1 return a", ("+a"):rep(million)) == million + 1)
  assert(run("local t = {v = 7} t.t = t return t", (".t"):rep(n), ".v") == 7)
  assert(run("local t = {} function t:m() return self end return t", (":m()"):rep(n), " == t") == true)
  assert(run("local a = false return a", (" or a"):rep(n), " or 3") == 3)
  assert(run("local a = true if a", (" and a"):rep(n), " then return 4 end") == 4)
  assert(run("local a = true return a", ("==a"):rep(n)) == true)
  assert(run("local a = 0 if a == 1 then", (" a = 2 elseif a == 1 then"):rep(n), " else return 5 end") == 5)
  assert(run("return #{", ("1,"):rep(n), "}") == n)
  assert(run("return ", ("("):rep(190), "6", (")"):rep(190)) == 6)
  assert(run("local function f(x) return x end return ", ("f("):rep(190), "8", (")"):rep(190)) == 8)
  assert(type(run(("return function() "):rep(90), ("end "):rep(90))) == "function")

  local ok, message = pcall(run, "local t = {} t.t = t return t", (".t"):rep(n), ".missing.x")
  assert(not ok and message:find("field 'missing'"))
end)()

-- More constants than a branch can name.
local numbers = {}
for i = 1, 70000 do numbers[i] = i + 0.5 end
assert(run("local t = {", table.concat(numbers, ","), "} return t[1] < 1.75 and t[2] ~= 'x' and 0.25 < t[3]"))
