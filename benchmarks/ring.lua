-- Prints the resident megabytes with a ring of ten million objects, and after it has been dropped and collected.
local function resident()
  local status <close> = io.open "/proc/self/status"
  return status:read("a"):match "VmRSS:%s*(%d+)" / 1024
end

local function ring(size)
  local first = {}
  local last = first
  for _ = 2, size do last = { next = last } end
  first.next = last
  return first
end

RING = ring(1e7)
print(resident())
RING = nil
collectgarbage()
print(resident())
