-- Numerals, strings and comments.
local function value(source) return assert(load("return " .. source))() end

assert(math.type(123456789012345678) == "integer" and 9223372036854775807 == math.maxinteger)
assert(math.type(9223372036854775808) == "float" and 0xffffffffffffffff == -1 and 0x10000000000000001 == 1)
assert(1e2 == 100 and .5 == 0.5 and 3. == 3 and 25E-2 == 0.25 and 0xA.8p1 == 21 and 0Xe+1 == 15 and 007 == 7)
assert(2147483648 - 1 == 2147483647 and 1 / -0.0 == -math.huge and 1 / 0.0 == math.huge)

assert("\a\b\f\n\r\t\v\\\"\'" == string.char(7, 8, 12, 10, 13, 9, 11, 92, 34, 39))
assert("\0\65\0659\x41\xfF" == string.char(0, 65, 65, 57, 65, 255))
assert("a\z
        b" == "ab")
for _, code in ipairs { 0, 0x7f, 0x80, 0x7ff, 0x800, 0xffff, 0x10000, 0x1fffff, 0x200000, 0x3ffffff, 0x7fffffff } do
  assert(value(("'\\u{%x}'"):format(code)) == utf8.char(code))
end
assert(value("'a\0b'") == "a\0b" and value("[[a\0b]]") == "a\0b" and value("--\0\n1") == 1)

assert([[
a]] == "a" and [==[]]]=]]==] == "]]]=]" and [[\n]] == "\\n")
for _, newline in ipairs { "\n", "\r", "\r\n", "\n\r" } do
  assert(value("[[" .. newline .. "a" .. newline .. "]]") == "a\n")
  assert(value("'\\" .. newline .. "'") == "\n")
  assert(value(newline:rep(3) .. "debug.getinfo(1, 'l').currentline") == 4)
end
assert(value("--[==[ ]] ]==] 1 --[ not long") == 1 and value("--[=x\n2") == 2)
