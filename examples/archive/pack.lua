-- Lua that uses Node's modules: it reads JSON, groups it in Lua's own tables, compresses it and signs it.
local weft = require "weft"
local crypto, util, zlib = require "js:crypto", require "js:util", require "js:zlib"
local JSON = weft.eval("js", "JSON")

-- A copy is made of plain tables, which any Lua library takes.
local orders = weft.copy(JSON.parse [[
  [{"id": 1001, "customer": 7, "items": ["tea"]}, {"id": 1002, "customer": 42, "items": []},
   {"id": 1003, "customer": 7, "items": ["pot", "cup"]}]
]])

-- This table is keyed by ids. As a record it keeps them, even if they should happen to be 1, 2, 3.
local by_customer = weft.record {}
for _, order in ipairs(orders) do
  by_customer[order.customer] = by_customer[order.customer] or weft.list {}
  table.move(order.items, 1, #order.items, #by_customer[order.customer] + 1, by_customer[order.customer])
end
local text = JSON.stringify(by_customer)
print(text)

-- weft.await waits for a promise, and weft.bytes gives a Buffer's bytes as a Lua string.
local packed = weft.bytes(weft.await(util.promisify(zlib.gzip)(text)))
print(("gzip's mark: %02x %02x"):format(packed:byte(1, 2)))
print("sha256: " .. crypto.createHash("sha256"):update(zlib.gunzipSync(packed)):digest("hex"):sub(1, 16))
