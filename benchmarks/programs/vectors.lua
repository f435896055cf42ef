-- Small short-lived objects, through operators.
local Vector = {}
Vector.__index = Vector

local function vector(x, y, z) return setmetatable({x = x, y = y, z = z}, Vector) end
function Vector.__add(a, b) return vector(a.x + b.x, a.y + b.y, a.z + b.z) end
function Vector.__sub(a, b) return vector(a.x - b.x, a.y - b.y, a.z - b.z) end
function Vector.__mul(a, factor) return vector(a.x * factor, a.y * factor, a.z * factor) end
function Vector:dot(other) return self.x * other.x + self.y * other.y + self.z * other.z end
function Vector:unit() return self * (1 / math.sqrt(self:dot(self))) end

local function distance_to(sphere, origin, direction)
  local to_centre = sphere.centre - origin
  local along = to_centre:dot(direction)
  local gap = sphere.radius ^ 2 - (to_centre:dot(to_centre) - along * along)
  return gap >= 0 and along - math.sqrt(gap) or math.huge
end

local spheres, eye, light = {}, vector(0.0, 0.0, -9.0), vector(1.0, 2.0, -3.0):unit()
for i = 1, 12 do spheres[i] = {centre = vector(3 * math.sin(i), 3 * math.cos(i), i / 4), radius = 0.9} end

local size, brightness = 2500, 0
for row = 1, size do
  for column = 1, size do
    local direction = vector(column / size - 0.5, row / size - 0.5, 1.0):unit()
    local nearest, hit = math.huge, nil
    for _, sphere in ipairs(spheres) do
      local distance = distance_to(sphere, eye, direction)
      if distance < nearest then nearest, hit = distance, sphere end
    end
    if hit then brightness = brightness + math.max((eye + direction * nearest - hit.centre):unit():dot(light), 0) end
  end
end
print(string.format("%.3f", brightness))
