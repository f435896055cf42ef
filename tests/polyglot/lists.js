// Which tables are lists, and that all others keep their keys.
"use strict";
const weft = require("weft");
const { same, throws } = require("../js/support/check.js");
const lua = (source) => weft.eval("lua", source);
const json = (source) => JSON.stringify(lua(source));
const keys = lua(`function(t)
  local all = {}
  for key in pairs(t) do all[#all + 1] = ("%q"):format(key) end
  table.sort(all)
  return table.concat(all, " ")
end`);

same(json("{ 'a', 'b' }"), '["a","b"]');
same(json("{ [2] = 'b', [1] = 'a' }"), '["a","b"]');
same(json("{}"), "{}");
same(json("{ [0] = 'z', 'a' }"), '{"0":"z","1":"a"}');
same(json("{ 'a', nil, 'c' }"), '{"1":"a","3":"c"}');
same(json("{ 'a', [1001] = 'b' }"), '{"1":"a","1001":"b"}');
same(json("{ 'a', n = 1 }"), '{"1":"a","n":1}');
same(["-1", "0.5", "9007199254740993"].map((key) => json(`{ [${key}] = true }`)),
     ['{"-1":true}', '{"0.5":true}', '{"9007199254740993":true}']);
same([lua("{ [7] = 'x' }")[7], lua("{ ['7'] = 'x' }")[7], lua("{ a = 1 }").length, lua("{}").length],
     ["x", "x", undefined, 0]);
same(keys(Object.assign(lua("{}"), { 0: "a", 5: "b", "-2": "c" })), "-2 0 5");

// A record stays one, whatever keys JavaScript leaves it with.
for (const ids of [[1, 2, 3], [3, 2, 1]]) {
  const users = lua("{}");
  for (const id of ids) users[id] = `u${id}`;
  same([users[1], keys(users), JSON.stringify(users)], ["u1", "1 2 3", '{"1":"u1","2":"u2","3":"u3"}']);
}
for (const key of [9, "n"]) {
  const table = lua(`{ 'a', 'b', [${JSON.stringify(key)}] = 'c' }`);
  delete table[key];
  same(table[1], "a");
}

// Only Lua can make a list something else.
const changing = lua("{ 'a', 'b', 'c' }"), put = lua("rawset");
same(changing[0], "a");
put(changing, 1001, "far");
same([changing[0], changing[1], changing[1001]], [undefined, "a", "far"]);
put(changing, 1001, undefined);
same(changing[0], "a");
put(changing, 2, undefined);
same(JSON.stringify(changing), '{"1":"a","3":"c"}');

const methods = [
  (list) => list.unshift("x", "y", "z"), (list) => list.splice(1, 0, "x", "y"), (list) => list.splice(0, 2),
  (list) => list.reverse(), (list) => [list.pop(), list.pop(), list.pop(), list.push("x")], (list) => list.shift(),
  (list) => (list[6] = "far"), (list) => delete list[1], (list) => (list[0] = null), (list) => (list.label = "x"),
  (list) => [list.push(null), list.push(undefined), list.push(4)], (list) => list.fill(null), (list) => list.fill(),
  (list) => (list.length = 1), (list) => list.copyWithin(1, 0), (list) => list.sort((a, b) => (a < b ? 1 : -1)),
];
for (const method of methods) {
  const table = lua("{ 'a', 'b', 'c' }"), array = ["a", "b", "c"];
  method(table);
  method(array);
  same(JSON.stringify(table), JSON.stringify(array));
}

const empty = weft.list(lua("{}"));
same([Array.isArray(empty), JSON.stringify(empty), empty.push("a"), keys(empty)], [true, "[]", 1, "1"]);
same(json("require('weft').record { 'a', 'b' }"), '{"1":"a","2":"b"}');
same(json("require('weft').list { 'a', nil, 'c', [9] = 'i' }"), '["a",null,"c",null,null,null,null,null,"i"]');
same(json("setmetatable(require('weft').list {}, { __index = {} })"), "[]");
throws(TypeError, () => weft.record(empty), "already a list");
throws(TypeError, () => weft.list(lua("{ [0] = 1 }")), "the key 0");
throws(TypeError, () => weft.list(5), "not a Lua table");

const marker = lua("{}");
same(JSON.stringify(weft.copy(lua("function(null) return { null, {} } end")(marker), marker)), "[null,{}]");

same([[...lua("{}")], [...lua("table.pack('a', 'b')")]], [[], ["a", "b"]]);
throws(TypeError, () => [...lua("{ a = 1 }")], "not iterable");
