-- modes: off
-- weft's own decimal digits, against those of the C library, which writes '%#f' and '%G'.
local function check(number)
  for _, precision in ipairs { 0, 1, 2, 3, 6, 14, 15, 17, 19, 20 } do
    local fixed = ("%#." .. precision .. "f"):format(number):gsub("%.$", "")
    assert(("%." .. precision .. "f"):format(number) == fixed, fixed)
    local general = ("%." .. precision .. "G"):format(number):lower()
    assert(("%." .. precision .. "g"):format(number) == general, general)
  end
  local shown = ("%.14G"):format(number):lower():gsub("^%-?%d+$", "%0.0")
  assert(tostring(number) == shown, shown)
end

for _, number in ipairs { 0.0, -0.0, 5e-324, 2.0 ^ 52, 2.0 ^ 64, 1 / 0, -1 / 0, 1.005, 2.675 } do check(number) end

-- Around the places where rounding adds a digit.
for exponent = -25, 21 do
  local power = tonumber("1e" .. exponent)
  for bits = 1, 54 do
    check(power * (1 - 2.0 ^ -bits))
    check(power * (1 + 2.0 ^ -bits))
  end
end

math.randomseed(1)
for _ = 1, 3000 do
  check(math.random(-99999, 99999) / 2 ^ math.random(20))  -- Many of these are ties.
  check(math.random(0) * 2.0 ^ math.random(-150, 5))
end
