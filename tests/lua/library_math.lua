-- The math and utf8 libraries.
local checks = require "support.checks"
local fails, list = checks.fails, checks.list

assert(list(math.floor(-0.5), math.ceil(-0.5), math.ceil(0.5), math.floor "2.5", math.floor(2 ^ 62), math.ceil(1e100)) ==
  "-1 0 1 2 4611686018427387904 1e+100")
assert(list(math.abs(-3), math.abs(-0.0), math.abs(math.mininteger)) == "3 0.0 -9223372036854775808")
assert(list(math.fmod(-7, 2), math.fmod(7.5, -2), math.fmod(math.mininteger, -1)) == "-1 1.5 0")
fails("bad argument #2 to 'math.fmod' (zero)", math.fmod, 1, 0)
assert(list(math.modf(-2.5)) == "-2 -0.5" and list(math.modf(1 / 0)) == "inf 0.0")
assert(list(math.max(1, 2.5, 2), math.min(1, 1.0), math.max(2 ^ 53, (1 << 53) + 1)) == "2.5 1 9007199254740993")
assert(list(math.tointeger(3.0), math.tointeger(3.5), math.tointeger(2 ^ 63), math.type(1), math.type "1") ==
  "3 nil nil integer nil")
assert(list(math.log(8, 2), math.log(1000, 10), math.exp(0), math.sqrt(16), math.deg(math.pi)) == "3.0 3.0 1.0 4.0 180.0")
assert(math.atan(1, -1) == 0.75 * math.pi and math.ult(1, -1))
assert(list(math.pow(2, 10), math.ldexp(0.5, 4), math.cosh(0), math.log10(100), math.frexp(8)) == "1024.0 8.0 1.0 2.0 0.5 4")

-- A seed gives lua5.4's numbers.
math.randomseed(42)
assert(list(math.random(0), math.random(100), math.random(-5, 5), math.random()) == "-1276290044721465627 50 0 0.61731763595847")
local first, second = math.randomseed()
local drawn = math.random(math.mininteger, math.maxinteger)
math.randomseed(first, second)
assert(math.random(math.mininteger, math.maxinteger) == drawn and math.random(7, 7) == 7)
fails("interval is empty", math.random, 2, 1)

for length, code in ipairs { 0x7f, 0x7ff, 0xffff, 0x1fffff, 0x3ffffff, 0x7fffffff } do
  assert(#utf8.char(code) == length and utf8.codepoint(utf8.char(code), 1, 1, true) == code)
  assert(length == 6 or #utf8.char(code + 1) == length + 1)
end
local text = "aé€😀"
assert(utf8.char(97, 233, 0x20ac, 0x1f600) == text and list(utf8.codepoint(text, 2, 4)) == "233 8364")
assert(list(utf8.len(text), utf8.offset(text, 3), utf8.offset(text, -1), utf8.offset(text, 0, 6), utf8.offset(text, 6)) ==
  "4 4 7 4 nil")
local positions = {}
for position in utf8.codes(text) do positions[#positions + 1] = position end
assert(table.concat(positions, " ") == "1 2 4 7" and select(2, text:gsub(utf8.charpattern, "")) == 4)
for _, invalid in ipairs { "\x80", "\xc0\x80", "\xe2\x82", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xfe" } do
  assert(list(utf8.len("a" .. invalid)) == "nil 2")
  fails("invalid UTF-8 code", utf8.codepoint, invalid)
end
fails("initial position is a continuation byte", utf8.offset, text, 1, 3)
fails("value out of range", utf8.char, -1)
