-- Functions and files whose names would break a careless format.
local weft = require "weft"
local names = {
  "</script><img src=x>", "a\"b'c\\", "semi;colon 12", "two\nlines\ttab\27[31m", "bad\xff\xc0bytes", "(7)",
}
local named = weft.eval("js", [[(name) => {
  const key = JSON.stringify(name);
  return eval(`({ ${key}() { for (var i = 0; i < 20000; i++); return i; } })[${key}]`);
}]])
HELD = {}
for _, name in ipairs(names) do
  HELD[name] = { name, named(name) }
  load("local f = ... f()", "@" .. name)(HELD[name][2])
end
