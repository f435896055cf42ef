-- Starts arg[1] coroutines, leaves them suspended, and prints the peak of resident memory plus the page tables, in MB.
local live = {}
for i = 1, tonumber(arg[1]) do
  live[i] = coroutine.create(function(first) return first + coroutine.yield(first) end)
  assert(coroutine.resume(live[i], i))
end
local file <close> = assert(io.open "/proc/self/status")
local status = file:read "a"
print((status:match "VmHWM:%s*(%d+)" + status:match "VmPTE:%s*(%d+)") / 1024)
for i, each in ipairs(live) do assert(select(2, coroutine.resume(each, 1)) == i + 1) end
