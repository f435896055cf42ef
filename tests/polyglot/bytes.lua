-- A Lua string keeps its bytes wherever the host takes bytes, and JavaScript's own strings encode as in Node.
local weft = require "weft"
local function js(source) return weft.eval("js", source) end
local Buffer = js "Buffer"

local every_byte = ("x"):rep(256):gsub("()x", function(at) return string.char(at - 1) end)
for _, data in ipairs { "", "é", "\255\0\128", "\xed\xa0\x80é\xc3", every_byte:rep(50) } do
  assert(weft.bytes(weft.bytes(data)) == data and #weft.bytes(data) == #data)
  assert(weft.bytes(Buffer:from(data)) == data and Buffer:byteLength(data) == #data)
  for _, change in ipairs { "'<' + s", "`<${s}`", "['<', s].join('')", "('<' + s + '>').slice(0, -1)" } do
    assert(weft.bytes(js("s => Buffer.from(" .. change .. ")")(data)) == "<" .. data, change)
  end
end
assert(js [[Buffer.from("own \udcff").toString("hex")]] == "6f776e20efbfbd")
assert(weft.bytes(js "new Uint16Array([1, 2, 3]).subarray(1)") == "\2\0\3\0")
assert(weft.bytes(js "new ArrayBuffer(1)") == "\0")
assert(js "require('weft').bytes(Buffer.from([255, 65]))" == "\255A" and not pcall(weft.bytes, {}))
local written = js [[s => {
  const chunks = [];
  new console.Console(new (require("stream").Writable)({ write: chunk => chunks.push(chunk) })).log("%s!", s);
  return chunks[0];
}]]
assert(weft.bytes(written "\255é") == "\255é!\n")
