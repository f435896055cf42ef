-- states.lua churn | live COUNT: what a further Lua state costs. C_MODULES names the folder of the tests' C modules.
package.cpath = assert(os.getenv "C_MODULES", "C_MODULES is not set") .. "/?.so"
local runtimes = require "runtimes"
local task, count = arg[1], math.tointeger(tonumber(arg[2] or ""))
assert((task == "churn" or task == "live") and count and count > 0, "usage: states.lua churn | live COUNT")

local function kilobytes(field)
  local status <close> = assert(io.open "/proc/self/status")
  return tonumber(status:read("a"):match(field .. ":%s*(%d+)"))
end

local function open()
  local state = runtimes.open()
  assert(not state or runtimes.run(state, "return 1 + 1") == "2")
  return state
end

if task == "churn" then
  for made = 1, count do
    runtimes.close(assert(open()))
    if made == 1000 or made % 20000 == 0 or made == count then
      collectgarbage()
      print(("%d KB resident after %d"):format(kilobytes "VmRSS", made))
    end
  end
else
  local resident, page_tables, states = kilobytes "VmRSS", kilobytes "VmPTE", {}
  for state in open do
    states[#states + 1] = state
    if #states == count then break end
  end
  print(("%d live, each with %.0f KB resident and %.0f KB of page tables"):format(
    #states, (kilobytes "VmRSS" - resident) / #states, (kilobytes "VmPTE" - page_tables) / #states))
end
