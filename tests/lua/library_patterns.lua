-- find, match, gmatch and gsub.
local checks = require "support.checks"
local fails, list = checks.fails, checks.list

assert(list(("a.b"):find(".", 1, true)) == "2 2" and list(("abc"):find("", 4)) == "4 3" and not ("abc"):find("", 5))
assert(list(("key = 12"):find "(%a+)%s*=%s*()(%d+)") == "1 8 key 7 12")

for _, case in ipairs {
  -- Repetitions that must give bytes back, beside ones that need not.
  { "aaab", "(a*)ab", "aa" }, { "aaab", "(a*)b", "aaa" }, { "aaa", "(a*)b*a", "aa" }, { "aaa", "(a*)b?c-(a)$", "aa a" },
  { "aa a", "(.*)%f[%a]", "aa " }, { "aaaa", "(a+)%1", "aa" }, { "a((b)", "(.*)%b()", "a(" }, { "aab", "^a*$", "nil" },
  { "  x y  ", "^%s*(.-)%s*$", "x y" }, { "ab", "a?ab", "ab" }, { "<a><b>", "<(.-)>", "a" },
  -- Sets, and magic characters where they are plain.
  { "a]-^", "[]^-]+", "]-^" }, { "ab-", "[^a-b]", "-" }, { "a1_ ", "[%w_]+", "a1_" }, { "a1", "[%D]", "a" },
  { "a$b", "a$b", "a$b" }, { "a^", "a^", "a^" }, { "*a", "*a", "*a" }, { "a\0b", "[\0]b", "\0b" }, { "z", "[z-a]", "nil" },
  { "\200\255", "[\128-\255]+", "\200\255" }, { "|a|b|", "%b||", "|a|" }, { "abc", "%f[^%a]()", "4" }, { "a", "()%1", "nil" },
} do
  assert(list(case[1]:match(case[2])) == case[3], case[2])
end

local function all(...)
  local found = {}
  for match in string.gmatch(...) do found[#found + 1] = match end
  return table.concat(found, "|")
end
assert(all("a,b,,c", "[^,]*") == "a|b||c" and all("abc", ".", -2) == "b|c" and all("abc", "", 9) == "")
assert(("^a"):match "^a" == nil and all("a^a^a", "^a") == "^a|^a" and ("a"):match "^a" == "a")

assert(list(("abc"):gsub("", "-")) == "-a-b-c- 4" and list(("aaa"):gsub("^a", "b")) == "baa 1")
assert(list(("a b c"):gsub("(%a)()", "%2%1%0%%", 2)) == "2aa% 4bb% c 2")
assert(("a b c"):gsub("%a", { a = 1.5, b = false }) == "1.5 b c")
assert(("a=1 b=2"):gsub("(%a)=(%d)", function(key, value) return key == "a" and value .. key end) == "1a b=2")

-- The pattern in use outlives its place in the cache.
assert(("x y"):gsub("%a" .. "+", function(word)
  for i = 1, 1000 do assert(tostring(i):match("^" .. i .. "$")) end
  collectgarbage()
  return word:upper()
end) == "X Y")

assert(("a"):match "b[" == nil, "a malformed part matters only once a match reaches it")
for pattern, message in pairs {
  ["a%"] = "ends with '%'", ["[a"] = "missing ']'", ["[]"] = "missing ']'", ["[%"] = "missing ']'",
  ["%b("] = "missing arguments to '%b'", ["%fa"] = "missing '[' after '%f'", ["(a%1)"] = "invalid capture index %1",
  ["a)"] = "invalid pattern capture", ["(a"] = "unfinished capture", [("()"):rep(33)] = "too many captures",
  [("a?"):rep(300)] = "pattern too complex",
} do
  fails(message, string.match, ("a"):rep(300), pattern)
end
fails("invalid capture index %2", string.gsub, "a", "a", "%2")
fails("invalid use of '%' in replacement string", string.gsub, "a", "a", "%")
fails("invalid replacement value (a table)", string.gsub, "a", "a", { a = {} })
