-- Binary chunks: docs/internals/dump-format.md describes them.
local function copy(f, strip) return assert(load(string.dump(f, strip))) end
local function complaint(bytes)
  local f, message = load(bytes, "=c")
  assert(f == nil)
  return message:match("^c: bad binary format %((.*)%)$")
end

do -- Constants go with the function; upvalues start afresh, the first as the globals.
  local count <const> = 3
  local ratio <const> = 0.5
  local text <const> = "a\0b"
  local nothing <const> = nil
  local first, second = 1, 2
  local function f() return first, second, function() return count * ratio, text, nothing end end
  local globals, fresh, inner = copy(f)()
  assert(globals == _G and fresh == nil and inner() == 1.5 and select(2, inner()) == "a\0b")
  assert(select(2, copy(inner)()) == "a\0b" and debug.getupvalue(copy(f), 2) == "second")

  local object = { x = 4 }
  function object:get(extra, ...) return self.x + extra + select("#", ...) end
  assert(copy(object.get)(object, 1, nil, nil) == 7)
end

do -- Lines and names survive, unless they are stripped.
  local f = load("\n\nreturn function(t)\n  return t.x\nend", "@origin.lua")()
  assert(select(2, pcall(copy(f))) == "origin.lua:4: attempt to index a nil value (local 't')")
  assert(debug.getinfo(copy(f)).linedefined == 3 and debug.getinfo(copy(f)).lastlinedefined == 5)
  assert(select(2, pcall(copy(f, true))) == "?:-1: attempt to index a nil value")
  assert(debug.getinfo(copy(copy(f, true))).source == "=?" and debug.getlocal(copy(f, true), 1) == nil)
  assert(string.dump(copy(f)) == string.dump(f))
end

do -- A stripped chunk holds no comment, and no name of a variable or a label. It means what it meant.
  local make = load([==[
    local secret_limit <const>, secret_shared = 3, 0 -- a secret comment
    local secret_folded <const> = 10
    local function secret_function(secret_argument, ...) --[[ a secret
      comment ]]
      local text = [[two
lines]] .. "\z
        x" .. 1 .. 2
      for secret_index = 1, 2 do
        for secret_key, secret_value in pairs { 5 } do
          if secret_index == 1 then goto secret_label end
          secret_argument = secret_argument - -secret_key * secret_value + secret_folded
          ::secret_label::
        end
      end
      local object = { text = text, _1 = 1 }
      function object:get() return self._1 end
      do local _ENV = { _2 = 2 }; secret_argument = secret_argument + _2 end
      do local math <const> = math.pi; secret_argument = secret_argument + math // 1 end
      return secret_argument + object:get() + (_1 or 0) + math.max(...), object.text, function() end
    end
    return secret_function, secret_limit, secret_shared]==], "@secret.lua")
  local original = make()
  for _, stripped in ipairs { copy(original, true), copy(make, true)(), copy(copy(original, true)) } do
    local sum, text, inner = stripped(1, 4, 2)
    assert(sum == original(1, 4, 2) and sum == 26 and text == "two\nlinesx12")
    assert(debug.getinfo(inner).linedefined == 19 and debug.getinfo(stripped).lastlinedefined == 20)
    assert(not string.dump(stripped):find("secret"))
  end
  assert(not string.dump(make, true):find("secret") and string.dump(make):find("a secret comment"))
end

local chunk = string.dump(function() return 1 end)
assert(select(2, load(chunk, "=c", "t")) == "attempt to load a binary chunk (mode is 't')")
assert(select(2, load("return", "=c", "b")) == "attempt to load a text chunk (mode is 'b')")

local header_size, body_start = 31, 53
local function with_byte_changed(i) return chunk:sub(1, i - 1) .. string.char(chunk:byte(i) ~ 0x40) .. chunk:sub(i + 1) end
for i = 1, #chunk - 1 do assert(complaint(chunk:sub(1, i)) == "truncated chunk") end
for i = 2, body_start - 1 do assert(complaint(with_byte_changed(i))) end
for i = body_start, #chunk do assert(complaint(with_byte_changed(i)) == "damaged chunk") end
assert(complaint(chunk:sub(1, header_size) .. "\1\x80\x80\x80\0\1\2\x81"):find("luac"))

do -- A checksum is no proof of sense.
  local function sealed(body)
    local hash = 0xcbf29ce484222325
    for i = 1, #body do hash = (hash ~ body:byte(i)) * 0x100000001b3 end
    return chunk:sub(1, header_size + 5) .. string.pack("<I8i8", #body, hash) .. body
  end
  local function body(form, text, upvalues) return string.pack("<BBI4I4s4s4s4I4I4", 0, form, 1, 1, "=b", "", text, upvalues, 0) end
  assert(load(sealed(body(1, "() return 2 end", 0)))() == 2)
  assert(complaint(sealed(body(9, "() end", 0))) == "damaged chunk")
  assert(complaint(sealed(body(1, "() end", 1000000))) == "damaged chunk")
  assert(select(2, load(sealed(body(1, "() return x end", 0)))):find("no _ENV"))
  assert(select(2, load(sealed(body(1, "end", 0)))) == "b:1: '(' expected near 'end'")
end

do -- Written by the first release, from:
  --   local n <const> = 40; local r <const> = 0.5; local s <const> = "text"; local yes <const> = true
  --   local t = {}
  --   function t:m(x) return type(self), n + x, r, s, yes end
  local f = assert(loadfile("dump_version_1.bin"))
  local kind, sum, ratio, text, yes = f({}, 2)
  assert(kind == "table" and sum == 42 and ratio == 0.5 and text == "text" and yes == true)
  assert(debug.getinfo(f).linedefined == 3)
end
