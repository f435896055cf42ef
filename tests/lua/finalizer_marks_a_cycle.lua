-- Scripts wait for a finalizer to know that a whole collection has passed. By then a chain of weak keys must be gone.
collectgarbage "incremental"

local function wait_for_collection()
  local has_passed = false
  local holder = { setmetatable({}, { __gc = function() has_passed = true end }) }
  repeat holder = { #holder } until has_passed
end

local function chain_in(links)
  local last
  for _ = 1, 100 do
    local key = {}
    links[key], last = { last }, key
  end
  return last
end

local links = setmetatable({}, { __mode = "k" })
for _ = 1, 5 do
  local root = { chain_in(links) }
  wait_for_collection()
  root[1] = nil
  wait_for_collection()
  wait_for_collection()
  assert(#root == 0 and next(links) == nil)
end
