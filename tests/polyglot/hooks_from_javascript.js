// Lua's metamethods and iterators, used from JavaScript.
"use strict";
const weft = require("weft");
const { same, throws } = require("../js/support/check.js");
const lua = (source) => weft.eval("lua", source);

const Money = lua(`
  local Money = setmetatable({}, { __call = function(class, cents) return setmetatable({ cents = cents }, class) end })
  function Money.__add(a, b) return Money(a.cents + b.cents) end
  function Money.__mul(a, b) return type(a) == "number" and Money(a * b.cents) or Money(a.cents * b) end
  function Money.__unm(a) return Money(-a.cents) end
  function Money.__lt(a, b) return a.cents < b.cents end
  function Money.__eq(a, b) return a.cents == b.cents end
  function Money:__tostring() return self.cents .. "c" end
  return Money`);

function use(a, b) {
  const one = Money(a), two = new Money(...[b]);
  return [`${one + two * 2}`, `${3 * -one}`, one + "!", one < two, one >= two, one == two, one === two];
}
hooks.optimize(use, 1, 2);
same(use(1, 2), ["5c", "-3c", "1c!", true, false, false, false]);
same(use(2, 2), ["6c", "-6c", "2c!", false, true, true, false]);
same([[4].map(Money)[0].cents, Reflect.apply(Money, null, [5]).cents,
  JSON.stringify({ Money: lua("setmetatable({ a = 1 }, { __call = print })") })],
     [4, 5, '{"Money":{"a":1}}']);
throws(TypeError, () => Money(1) - Money(2), "Cannot apply '-'");
throws(TypeError, () => lua("{}") < 1, "Cannot apply '<'");
throws(TypeError, () => +lua("{}"), "not a number");
throws(TypeError, () => lua("{}")(), "not a function");

const { gmatch } = require("lua:string");
same([...weft.iterate(gmatch("a=1, b=2", "%a"))], ["a", "b"]);
same([...weft.iterate(gmatch, "a=1, b=2", "(%a)=(%d)")], [["a", "1"], ["b", "2"]]);
same([...weft.iterate(...weft.results(lua("ipairs"), lua("{ 'x' }")))], [[1, "x"]]);
const log = lua("{}");
const closing = lua(`function(log)
  return function() return 1 end, nil, nil, setmetatable({}, { __close = function() log.closed = true end })
end`);
for (const one of weft.iterate(closing, log)) {
  same([one, log.closed], [1, undefined]);
  break;
}
same(log.closed, true);
throws(Error, () => [...weft.iterate(lua("function() error 'broken' end"))], "broken");
throws(TypeError, () => weft.iterate([1]), "not a Lua function");
