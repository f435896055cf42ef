"use strict";
const { same, throws } = require("./support/check.js");

const text = '{"1":[-0.5,1e+21,null],"a":{"\u03a9":"\\n\\u0001\\ud800\u{1F600}"},"__proto__":true}';
same(JSON.stringify(JSON.parse(text)), text);
same(JSON.parse(" [-0, 9007199254740993] "), [-0, 2 ** 53]);
same(JSON.stringify(JSON.parse('{"a":1,"b":2,"a":3}', (key, value) => (key === "b" ? undefined : value))), '{"a":3}');
same(JSON.stringify({ a: [], b: [1, undefined], c() {} }, null, 1), '{\n "a": [],\n "b": [\n  1,\n  null\n ]\n}');
same(JSON.stringify({ b: Object(1), a: new Date(0), c: 3 }, ["a", "b", "a"]), '{"a":"1970-01-01T00:00:00.000Z","b":1}');

// Keys are listed before any getter runs, and each value is read when its turn comes.
same(JSON.stringify({ get a() { delete this.b; this.c = 4; this.d = 5; return 1; }, b: 2, c: 3 }), '{"a":1,"c":4}');
same(JSON.stringify({ a: { toJSON: (key) => key }, b: 2 }), '{"a":"a","b":2}');

for (const bad of ["", "01", "[1,]", "{'a':1}", '"\t"', '"\\x"', "1 1", "tru", "-"]) throws(SyntaxError, () => JSON.parse(bad));
throws(SyntaxError, () => JSON.parse("[1,\n 2 3]"), "position 7");
const cycle = [];
cycle.push({ cycle });
throws(TypeError, () => JSON.stringify(cycle), "circular");
throws(RangeError, () => JSON.parse("[".repeat(5e6)));
let deep = [];
for (let depth = 0; depth < 20000; depth++) deep = [deep];
throws(RangeError, () => JSON.stringify(deep));
