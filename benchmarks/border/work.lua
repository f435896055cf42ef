-- Loops, and what each works on. work.js has the same.
local loops, subjects = {}, {}

function subjects.integers(sum, i) return (sum * 31 + i) % 1000003 end
function loops.integers(mix, turns)
  local sum = 0
  for i = 1, turns do sum = mix(sum, i) end
  return sum
end

function subjects.floats(x) return x * 0.999 + 0.25001 end
function loops.floats(damp, turns)
  local x = 0.5
  for _ = 1, turns do x = damp(x) end
  return x
end

function subjects.strings(word) return word == "warp" and "weft" or word == "weft" and "shuttle" or "warp" end
function loops.strings(follow, turns)
  local word, letters = "warp", 0
  for _ = 1, turns do
    word = follow(word)
    letters = (letters * 3 + #word) % 1000003
  end
  return letters
end

subjects.fields = { count = 0, step = 7 }
function loops.fields(counter, turns)
  for i = 1, turns do counter.count = (counter.count + counter.step + i) % 1000003 end
  return counter.count
end

subjects.elements = {}
for i = 1, 1000 do subjects.elements[i] = i end
function loops.elements(list, turns)
  local sum = 0
  for _ = 1, turns // 1000 do
    for i = 1, #list do sum = (sum + list[i]) % 1000003 end
  end
  return sum
end

local Counter = {}
Counter.__index = Counter
function Counter:add(amount) self.count = (self.count + amount) % 1000003 end
subjects.methods = setmetatable({ count = 0 }, Counter)
function loops.methods(counter, turns)
  for i = 1, turns do counter:add(i) end
  return counter.count
end

function subjects.callbacks(turns, visit)
  for i = 1, turns do visit(i) end
end
function loops.callbacks(each, turns)
  local sum = 0
  each(turns, function(i) sum = (sum + i) % 1000003 end)
  return sum
end

return { loops = loops, subjects = subjects }
