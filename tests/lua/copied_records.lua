-- Tables that are filled by computed keys behave alike, whether those take slots or go to the hash part.
local function copy(source)
  local target = {}
  for key, value in pairs(source) do target[key] = value end
  return target
end

local function count(t)
  local n = 0
  for _ in pairs(t) do n = n + 1 end
  return n
end

local Base = copy { size = function(self) return self.width * self.height end, width = 1 }
local meta = copy { __index = Base }
for i = 1, 300 do
  local box = setmetatable(copy { width = i, height = 2, depth = 3, colour = 4, weight = 5 }, meta)
  assert(box:size() == 2 * i and box.weight == 5)
  for key in pairs(box) do box[key] = key ~= "width" and 7 or nil end
  assert(box:size() == 7 and count(box) == 4)
  box["un" .. i], box[("width"):lower()] = true, 3
  assert(box:size() == 21 and count(box) == 6)
end

-- A hook that arrives by a computed key is noticed in a metatable that is in use.
local late = {}
local object = setmetatable({}, late)
for i = 1, 300 do
  if i == 200 then late[("__INDEX"):lower()] = Base end
  assert(object.width == (i >= 200 and 1 or nil))
end

-- Spelled names in more orders than there may be shapes for.
local names = {}
for name in pairs(string) do names[#names + 1] = name end
for _ = 1, 1000 do
  local set, size = {}, 0
  for _ = 1, 8 do
    local name = names[math.random(#names)]
    size = size + (set[name] and 0 or 1)
    set[name] = name
  end
  assert(count(set) == size and (set.rep or "rep") == "rep")
end
