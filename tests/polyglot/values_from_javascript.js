// What Lua's values and tables are to JavaScript.
"use strict";
const weft = require("weft");
const { same, throws } = require("../js/support/check.js");
const lua = (source) => weft.eval("lua", source);
const typeOf = lua("function(x) return math.type(x) or type(x) end");
const identity = lua("function(x) return x end");

same([undefined, null, 1, 0.5 + 0.5, -0, 1.5, 2 ** 54, 5n, 2n ** 63n].map((value) => typeOf(value)),
     ["nil", "nil", "integer", "integer", "float", "float", "float", "integer", "userdata"]);
same([lua("nil"), lua("require('weft').null"), lua("1 << 53"), lua("math.maxinteger")], [undefined, null, 2 ** 53, 2n ** 63n - 1n]);
same([lua("string.len")("é😀"), lua("'\\xff'"), lua("string.byte")("\udcff")], [6, "\udcff", 255]);
for (const value of [{}, [], identity, () => {}, Symbol(), "é😀\udc80", 2n ** 70n]) same(identity(value), value);

const list = lua("{ 'a', 'b' }");
same([list.length, list[0], list[2], weft.get(list, 1), [...list]], [2, "a", undefined, "a", ["a", "b"]]);
same([list, lua("{}"), lua("{ 1, x = 2 }"), lua("{ [2] = 1 }")].map(Array.isArray), [true, false, false, false]);
list.push("c", "d");
same([list.pop(), list.map((item) => item + item), lua("table.concat")(list)], ["d", ["aa", "bb", "cc"], "abc"]);
weft.set(list, 0, "zero");
same(lua("function(t) return t[0] end")(list), "zero");

const record = lua("{ name = 'box', sizes = { 1, 2.5 } }");
record.length = 7;
delete record.name;
same([Object.keys(record), "sizes" in record, "name" in record, { ...record }.length], [["sizes", "length"], true, false, 7]);
same(JSON.stringify(record), '{"sizes":[1,2.5],"length":7}');
same(lua("setmetatable({}, { __index = function(_, key) return key .. '!' end })").hello, "hello!");
throws(TypeError, () => Object.create(record), "A Lua value cannot be a prototype");
throws(TypeError, () => Object.defineProperty(record, "x", { get() {} }), "only plain fields");

const Account = require("./support/account.lua");
const account = Account.open(10);
same([account.deposit(5), Account.deposit.call(account, 1), `${account}`], [15, 16, "account of 16"]);
same(require("lua:support.account").open(1).balance, 1);

const file = require("lua:io").tmpfile();
file.write("through a userdata");
file.seek("set");
same([file.read("a"), file.close()], ["through a userdata", true]);

const find = lua("string.find");
same([find("hello", "ll"), weft.results(find, "hello", "ll"), weft.results(lua("function() end"))], [3, [3, 4], []]);
