-- The io, os and package libraries.
local checks = require "support.checks"
local fails, list = checks.fails, checks.list

local path = os.tmpname()
local function put(text) assert(assert(io.open(path, "w")):write(text):close()) end

put("one\n\n 0x1F -2.5e1 x\na\0b\nrest")
do
  local file <close> = assert(io.open(path))
  assert(list(file:read("l", "L", "n", "n")) == "one \n 31 -25.0" and list(file:read("n", "l")) == "nil")
  assert(list(file:read(1, 0, "l", "*l", "a", "a", "l")) == "x   a\0b rest  nil" and file:read(0) == nil)
  assert(file:seek("set", 1) == 1 and file:read(2) == "ne" and file:seek() == 3 and #file:read(1 << 20) == 25)
  assert(list(file:write "x") == "nil Bad file descriptor 9")
  fails("invalid format", file.read, file, "x")
end

local long = ("0123456789"):rep(20000)
put(long .. "\n" .. long)
local step, _, _, file = io.lines(path, "l", 3)
assert(list(step()) == long .. " 012" and step() == long:sub(4) and step() == nil and io.type(file) == "closed file")
fails("file is already closed", step)
fails("attempt to use a closed file", file.read, file)
assert(tostring(file) == "file (closed)" and io.type(io.stdout) == "file" and io.type {} == nil)

io.output(path):write(1, " ", 2.5)
assert(io.write "!" == io.output() and io.close())
fails("default output file is closed", io.write, "x")
io.output(io.stdout)
io.input(path)
assert(io.read "a" == "1 2.5!" and io.input():close())
assert(list(io.stdout:close()) == "nil cannot close standard file")

assert(io.open(path, "w")):write "flushed by the collector"
collectgarbage()
assert(io.lines(path)() == "flushed by the collector")
fails("invalid mode", io.open, path, "rw")
fails("FILE* expected, got table", io.stdout.write, {})

local pipe = assert(io.popen "echo out; exit 3")
assert(pipe:read "a" == "out\n" and list(pipe:close()) == "nil exit 3")
assert(os.execute() and list(os.execute "true") == "true exit 0")
assert(os.getenv "PATH" and os.getenv "no such variable" == nil and os.setlocale() == "C")

assert(os.date("!%Y-%m-%d %H:%M:%S %%", 86400 * 365) == "1971-01-01 00:00:00 %" and os.date("!*t", 0).wday == 5)
local date = { year = 2024, month = 14, day = 0 }
assert(os.time(os.date("*t", os.time(date))) == os.time(date))
assert(list(date.year, date.month, date.day, date.hour, date.yday) == "2025 1 31 12 31")
assert(os.difftime(5, 3) == 2 and math.type(os.clock()) == "float")
fails("invalid conversion specifier '%Ez'", os.date, "%Ez")
fails("field 'day' missing in date table", os.time, { year = 2000, month = 1 })
fails("field 'year' is out-of-bound", os.time, { year = 1 << 40, month = 1, day = 1 })

local folder, name = path:match "^(.*)/(.*)$"
package.path, package.cpath = folder .. "/?", "/nowhere/?.so"
put("return { ... }")
local module, origin = require(name)
assert(module[1] == name and module[2] == path and origin == path and require(name) == module)
package.loaded[name] = nil
put("syntax error")
fails(("error loading module '%s' from file '%s':"):format(name, path), require, name)
package.preload.silent = function() end
assert(list(require "silent") == "true :preload:")
assert(list(package.searchpath("a.b", "/x/?;/y/?.lua")) == "nil no file '/x/a/b'\n\tno file '/y/a/b.lua'")
package.path = "/nowhere/?.lua"
fails("module 'a.b' not found:\n\tno field package.preload['a.b']\n\tno file '/nowhere/a/b.lua'\n" ..
  "\tno file '/nowhere/a/b.so'\n\tno file '/nowhere/a.so'", require, "a.b")
package.cpath = folder .. "/?"
fails(("error loading module '%s' from file '%s':\n\t%s: file too short"):format(name, path, path), require, name)

assert(os.rename(path, path .. ".moved") and os.remove(path .. ".moved"))
assert(list(io.open(path)) == "nil " .. path .. ": No such file or directory 2" and not os.remove(path))

-- The registry has the default files, and a script may put anything there.
local registry = debug.getregistry()
registry._IO_input, registry._IO_output = 1, {}
fails("default input file is closed", io.read)
fails("default output file is closed", io.write)
fails("default output file is closed", io.flush)
fails("attempt to use a closed file", io.close)
fails("attempt to use a closed file", io.lines)
