-- Makes the source of a chunk that returns a function of two numbers, and the table that holds its effects.
-- In a template, N is a numeric expression, V a variable, C a condition, T a table, B a block and L a new label.
local grammar = {
  V = { "a", "b", "c", "d", "shared" },
  T = { "p", "q", "state", "state.point" },
  N = {
    leaves = { "$V", "$V", "$V", "1", "2", "-3", "7", "0.5", "#list", "($T.x or 1)", "($T.y or 2)", "LIMIT" },
    "($N + $N)", "($N - $N)", "($N * $N)", "($N / 4)", "($N // 3)", "($N % 5)", "($N % (LIMIT - 9))", "(- $N)", "($V ^ 2)",
    "(whole($N) & whole($N))", "(whole($N) << whole($N))", "(whole($N) >> 1 ~ 5)", "($C and $N or $N)",
    "math.abs($N)", "math.max($N, $N)", "math.min($N, $N)", "math.floor($N)", "(list[$N] or 0)", "(list[whole($N) % 4] or 1)",
    "twice($N)", "(pair($N))", "sum($N, pair($N))", "sum(several($N))", "forward($N)", "Point.new($N, $N):norm()",
    "Point.new($N, 1):plus(Point.new(2, $N)).y", "(p:norm())", "apply(function(e) c = c + e return d end, $N)",
    "select(2, $N, $N)", "select('#', several($N))", "(('weft'):byte(whole($N) % 6) or 0)", "#('abcdef'):sub(2, whole($N))",
    "(hooked + $N)", "hooked[$N]", "({ $N, $N })[2]",
  },
  C = {
    leaves = { "$V < $V", "$V == $V", "$V <= 2", "$V > 0.5", "p == q", "$T.z", "math.type($V) == 'float'" },
    "$N < $N", "$N >= $N", "$N ~= $N", "not ($C)", "($C and $C)", "($C or $C)", "type($T.z) == 'number'",
  },
  S = {
    leaves = {
      "$V = $N", "$V = $N", "$T.x = $N", "$T.y = $N", "$T.z = $C and $N or nil", "$V, $V = pair($N)", "p, q = q, p",
      "p = Point.new($N, $N)", "q = { y = $N }", "q = p", "state.point = $C and p or state.point", "list[whole($N) % 3 + 1] = $N",
      "if #list < 9 then list[#list + 1] = $N end", "if #list < 9 then table.insert(list, $N) end",
      "if #list > 3 then list[#list] = nil end", "state.text = 'n' .. whole($N)", "if $C and $C then return $N, p end",
      "if $V == 5 then LIMIT = 7 end", "if $V == 1.5 then Point.norm = function() return 1 end end",
      "if $V == 1 then collectgarbage('step') end", "state.read = function() return c end", "d = state.read and state.read() or d",
    },
    "if $C then $B end", "if $C then $B else $B end", "for i = 1, 3 do a = a + i $B end", "for i = 4, 1, -2 do $B b = i end",
    "for i = 0.5, 1.5 do c = i $B end", "for _, e in ipairs { $N, $N } do d = e $B if $C then break end end",
    "for k, e in pairs { $N, 2 } do c = c + k * e $B end", "for i in upto(2) do $B a = a - i end",
    "do local n = 0 while n < 3 and $C do n = n + 1 $B end end", "do local n = 0 repeat n = n + 1 $B until n > 2 or $C end",
    "do local n = 0 ::$L:: n = n + 1 $B if n < 3 then goto $L end end", "do local c = $N $B d = c end",
    "state.ok = pcall(function() $B end)", "do local p = Point.new($N, $N) $B a = p.x end",
  },
  B = { leaves = { "$S" }, "$S; $S", "$S; $S; $S" },
}

local prelude = [[
local _ENV = setmetatable({ LIMIT = 6 }, { __index = _G })
local Point, shared, list = {}, 1, { 1, 2, 3 }
Point.__index = Point
function Point.new(x, y) return setmetatable({ x = x, y = y }, Point) end
function Point:norm() return self.x * self.y end
function Point:plus(other) return Point.new(self.x + other.x, self.y + other.y) end
local state = { list = list, point = Point.new(1, 2) }
local hooked = setmetatable({}, { __add = function(_, n) return n + 1 end, __index = function(_, n) return n * 2 end })
local function whole(n) return math.tointeger(n) or 3 end
local function twice(n) return n + n end
local function pair(n) return n, n + 1 end
local function several(n) if n > 3 then return n, 1, 2 elseif n > 0 then return n end end
local function sum(...) local total = 0 for _, n in ipairs { ... } do total = total + n end return total end
local function forward(...) return twice(...) end
local function apply(f, n) return f(n) end
local function upto(n) local i = 0 return function() i = i + 1 if i <= n then return i end end end
]]

local labels = 0

local function expand(template, depth)
  labels = labels + 1
  local label = "again" .. labels
  return (template:gsub("%$(%u)", function(symbol)
    if symbol == "L" then return label end
    local rule = grammar[symbol]
    local choices = rule.leaves and (depth <= 0 or math.random(3) == 1) and rule.leaves or rule
    return expand(choices[math.random(#choices)], depth - 1)
  end))
end

return function(seed)
  math.randomseed(seed)
  local body = expand("$S;\n$S;\n$S;\n$S;\n$S;\nreturn a, b, c, d, p, q, shared", 3)
  return prelude .. "return function(a, b)\nlocal c, d, p, q = 1, 2.5, Point.new(a, b), { x = b }\n" .. body .. "\nend, state"
end
