-- A heap sort of its own, and the library's with and without a comparator.
local state = 1
local function numbers(count)
  local list = {}
  for i = 1, count do
    state = state * 16807 % 2147483647
    list[i] = state
  end
  return list
end

local function sink(heap, parent, last)
  local value = heap[parent]
  while 2 * parent <= last do
    local child = 2 * parent
    if child < last and heap[child] < heap[child + 1] then child = child + 1 end
    if value >= heap[child] then break end
    heap[parent], parent = heap[child], child
  end
  heap[parent] = value
end

local function heap_sort(list)
  for parent = math.floor(#list / 2), 1, -1 do sink(list, parent, #list) end
  for last = #list, 2, -1 do
    list[1], list[last] = list[last], list[1]
    sink(list, 1, last - 1)
  end
end

local sum = 0
for _ = 1, 4 do
  local own, plain, records = numbers(500000), numbers(200000), {}
  for i, key in ipairs(numbers(100000)) do records[i] = {key = key} end
  heap_sort(own)
  table.sort(plain)
  table.sort(records, function(a, b) return a.key > b.key end)
  sum = sum + own[1000] + plain[1000] + records[1000].key
end
print(string.format("%d", sum))
