-- The calls that a coroutine can yield across, with a collection while it is suspended.
local weft = require "weft"

for _, call in ipairs {
  "f(box)", "f(...[box])", "f.call(null, box)", "f.apply(null, [box])", "f.bind(null, box)()",
  "Reflect.apply(f, null, [box])",
  "[box].map(b => f(b))[0]", "[box].flatMap(b => [f(b)])[0]", "[1].reduce(f, box)", "[1].reduceRight(f, box)",
  "([{ n: 1 }].filter(() => f(box))[0])", "([{ n: 1 }].findLast(() => f(box)))",
  "({ n: new Int8Array(1).map(() => f(box).n)[0] })", "({ n: Int8Array.of(1).filter(() => f(box))[0] })",
  "(r => (new Set([box]).forEach((b, _, all) => { all.clear(); r = f(b); }), r))()",
  "((...all) => f(...all)).bind(null).call(null, box)", "new (class { constructor(b) { this.r = f(b) } })(...[box]).r",
} do
  local run = weft.eval("js", "(f, n) => { const box = { n }; return " .. call .. ".n + box.n }")
  local function round(n)
    local resume = coroutine.wrap(function() return run(coroutine.yield, n) end)
    assert(resume().n == n, call)
    weft.collect()
    assert(resume { n = 1 } == n + 1, call)
  end
  round(1)
  hooks.optimize(run, function(box) return box end, 1)
  round(2)
end

local each = weft.eval("js", "f => [1, 2].sort(f)")
assert(tostring(select(2, pcall(coroutine.wrap(function() each(coroutine.yield) end)))):find "attempt to yield across")
