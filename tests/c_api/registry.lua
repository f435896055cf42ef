-- What modules look for in the registry.
local registry = debug.getregistry()
print(registry._IO_input == io.stdin, registry._IO_output == io.stdout, registry.LUA_NOENV)
local file = io.tmpfile()
io.output(file)
print(registry._IO_output == file)
registry._IO_output = io.stdout
io.write(tostring(io.output() == io.stdout), "\n")
