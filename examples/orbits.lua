-- A planet around its star, written with small immutable vectors. Try it with --stats, and with --jit=off.
local Vector = {}
Vector.__index = Vector

local function vector(x, y) return setmetatable({ x = x, y = y }, Vector) end
function Vector:plus(other) return vector(self.x + other.x, self.y + other.y) end
function Vector:times(factor) return vector(self.x * factor, self.y * factor) end
function Vector:length() return math.sqrt(self.x * self.x + self.y * self.y) end

local function orbit(position, velocity, steps, interval)
  local nearest, farthest = math.huge, 0
  for _ = 1, steps do
    local distance = position:length()
    nearest, farthest = math.min(nearest, distance), math.max(farthest, distance)
    velocity = velocity:plus(position:times(-interval / (distance * distance * distance)))
    position = position:plus(velocity:times(interval))
  end
  return nearest, farthest
end

for _, speed in ipairs { 0.8, 1.0, 1.2 } do
  local nearest, farthest = orbit(vector(1.0, 0.0), vector(0.0, speed), 1000000, 0.0001)
  print(("speed %.1f: between %.3f and %.3f from the star"):format(speed, nearest, farthest))
end
