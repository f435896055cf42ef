-- What the border costs: each loop with values of its own language, and with the same of the other.
-- usage: weft benchmarks/border/run.lua [NAME...]
local folder = arg[0]:match "^(.*/)" or "./"
local kTurns, kRounds, kBound = 50000000, 5, 1.15
local kNames = { "integers", "floats", "strings", "fields", "elements", "methods", "callbacks" }

-- Each loop is compiled anew, so that it meets only one kind of value.
local file = assert(io.open(folder .. "work.js"))
local javascript = file:read("a")
file:close()
local languages = {
  { name = "Lua", load = function() return dofile(folder .. "work.lua") end },
  { name = "JavaScript", load = function()
    return require("weft").eval("js", "(() => { const exports = {};" .. javascript .. " return exports; })()")
  end },
}

local function time(name, user, owner)
  local loop, subject = user.load().loops[name], owner.load().subjects[name]
  local start = os.clock()
  local result = loop(subject, kTurns)
  return os.clock() - start, result
end

local is_within_bound = true
for _, name in ipairs(#arg > 0 and arg or kNames) do
  for index, user in ipairs(languages) do
    local own, foreign = math.huge, math.huge
    for _ = 1, kRounds do
      local own_time, own_result = time(name, user, user)
      local foreign_time, foreign_result = time(name, user, languages[3 - index])
      assert(own_result == foreign_result, name)
      own, foreign = math.min(own, own_time), math.min(foreign, foreign_time)
    end
    print(("%-10s from %-11s %6.3f s, across %6.3f s: %.2f"):format(name, user.name, own, foreign, foreign / own))
    is_within_bound = is_within_bound and foreign / own <= kBound
  end
end
os.exit(is_within_bound)
