-- The string library, but for patterns.
local checks = require "support.checks"
local fails, list = checks.fails, checks.list

local s = "hello"
assert(list(s:sub(2, 3), s:sub(-2), s:sub(0), s:sub(math.mininteger, math.maxinteger)) == "el lo hello hello")
assert(s:sub(4, 2) == "" and s:sub(6) == "" and s:sub(1, -6) == "" and string.sub(12345, 2, 3) == "23")
assert(list(s:byte(), s:byte(-1), s:byte(2, 3)) == "104 111 101 108" and select("#", s:byte(0)) == 0)
assert(string.char() == "" and string.char(0, 255) == "\0\255")
fails("bad argument #2 to 'string.char' (value out of range)", string.char, 1, 256)
assert(("aZ@[`{\200"):upper() == "AZ@[`{\200" and ("aZ@[`{\200"):lower() == "az@[`{\200" and s:reverse() == "olleh")
fails("number has no integer representation", string.sub, s, 1.5)

for count = 0, 50 do
  local parts = {}
  for i = 1, count do parts[i] = "ab" end
  assert(("ab"):rep(count, ",") == table.concat(parts, ",") and ("ab"):rep(count) == table.concat(parts))
end
assert((""):rep(3, "-") == "--" and (""):rep(math.maxinteger) == "")
fails("resulting string too large", string.rep, "x", 1 << 40)
fails("resulting string too large", string.rep, "xyz", math.maxinteger)
fails("string slice too long", string.byte, ("x"):rep(2e6), 1, -1)

assert(list("10" + 1, "0x10" * "2", "1.5" // 1, -"2", "2" ^ 2) == "11 32 1.0 -2 4.0")
assert("x" + setmetatable({}, { __add = function() return "theirs" end }) == "theirs")
fails("attempt to add a 'string' with a 'number'", function() return "x" + 1 end)

for _, case in ipairs {
  { "%d", math.mininteger, "-9223372036854775808" }, { "%5d|", 42, "   42|" }, { "%-5d|", 42, "42   |" },
  { "%+05d", 42, "+0042" }, { "%05d", -42, "-0042" }, { "%06.3d", 7, "   007" }, { "%.0d", 0, "" }, { "%d", 3.0, "3" },
  { "%x", -1, "ffffffffffffffff" }, { "%#06X", 255, "0X00FF" }, { "%#x", 0, "0" }, { "%#o", 8, "010" },
  { "%.2f", 2.675, "2.67" }, { "%.0f", 0.5, "0" }, { "%08.2f", -1.5, "-0001.50" }, { "% .1f", 1, " 1.0" },
  { "%e", 12345.678, "1.234568e+04" }, { "%g", 1e-5, "1e-05" }, { "%.0g", 15, "2e+01" }, { "%#.3g", 1, "1.00" },
  { "%05f", 1 / 0, "  inf" }, { "%a", 1, "0x1p+0" }, { "%G", 1e20, "1E+20" }, { "%3c", 65, "  A" },
  { "%-4.2s|", "abc", "ab  |" }, { "%s", "a\0b", "a\0b" }, { "%p", 1, "(null)" }, { "100%%%s", true, "100%true" },
  { "%q", 'a"\n\0001\r', '"a\\"\\\n\\0001\\13"' },
} do
  assert(case[1]:format(case[2]) == case[3], case[1])
end
assert(#("%.99f"):format(-1e308) == 410)
for _, value in ipairs { math.mininteger, 0.1, 1 / 0, -1 / 0, 3.0, false, "\0\1\127\255\\" } do
  assert(list(load(("return %q"):format(value))()) == list(value))
end
fails("invalid conversion '%y' to 'format'", string.format, "%y", 1)
fails("invalid conversion '%' to 'format'", string.format, "%", 1)
fails("invalid conversion specification: '%100d'", string.format, "%100d", 1)
fails("invalid conversion specification: '%#d'", string.format, "%#d", 1)
fails("bad argument #3 to 'string.format' (no value)", string.format, "%d%d", 1)
fails("value has no literal form", string.format, "%q", {})

assert(string.pack(">i2<I3z", -2, 0x010203, "a") == "\255\254\3\2\1a\0")
assert(string.pack("!4bi4bXi2s1c3", 1, 2, 3, "xy", "z") == "\1\0\0\0\2\0\0\0\3\0\2xyz\0\0")
assert(list(string.unpack(">i16fds2", string.pack(">i16fds2", -5, 0.5, 0.1, "text"))) == "-5 0.5 0.1 text 35")
assert(string.packsize "!bd" == 16)
fails("integer overflow", string.pack, "i1", 128)
fails("data string too short", string.unpack, "s8", ("\255"):rep(9))
fails("9-byte integer does not fit", string.unpack, "<i9", ("\1"):rep(9))
fails("variable-length format", string.packsize, "z")
fails("unable to dump given function", string.dump, print)
