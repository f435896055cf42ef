-- Scripts wait for a finalizer to know that a whole collection has passed. By then a chain of weak keys must be gone.
local function wait_for_collection()
  local has_passed = false
  setmetatable({}, { __gc = function() has_passed = true end })
  repeat local _ = { {} } until has_passed
end

local links = setmetatable({}, { __mode = "k" })
local function add_chain()
  local last
  for _ = 1, 100 do
    local key = {}
    links[key], last = { last }, key
  end
end
add_chain()
for _ = 1, 3 do wait_for_collection() end
assert(next(links) == nil)
