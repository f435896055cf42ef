"use strict";
const { same, throws } = require("./support/check.js");

// Integers give way to floats wherever they must.
const apply = (operator) => new Function("a", "b", `return a ${operator} b`);
const limit = 2 ** 53;
same([apply("+")(limit, 1), apply("*")(limit, limit), apply("*")(0, -1), apply("%")(-4, 2)], [limit, 2 ** 106, -0, -0]);
same([apply("/")(0, -1), apply("/")(1, 2), apply("/")(1, 0), apply("%")(1, 0), apply("**")(-1, Infinity)], [-0, 0.5, Infinity, NaN, NaN]);
same([apply("|")(2 ** 32 + 5, 0), apply(">>>")(-1, 0), apply("<<")(1, 63), apply("&")(-1.5, 1e21)], [5, 2 ** 32 - 1, -(2 ** 31), -559939584]);
same([apply("+")("1", 2), apply("-")("3", true), apply("+")([], {}), apply("*")(2n, 3n)], ["12", 2, "[object Object]", 6n]);
same([apply("<")(NaN, 1), apply(">=")(NaN, 1), apply("<")("a", "b"), apply("==")("1", 1), apply("===")(0.5 + 0.5, 1)], [false, false, true, true, true]);
throws(TypeError, () => 1n + 1, "Cannot mix BigInt");

let text = "5";
same([text++, text, -text, +"", ~text], [5, 6, -6, 0, -7]);
same([null, undefined, () => {}, 1n, Symbol()].map((value) => [typeof value === "object", typeof value == "function", value == null]),
  [[true, false, true], [false, false, true], [false, true, false], [false, false, false], [false, false, false]]);

const holder = { value: 0, self() { return this; }, nothing: null };
same([holder.nothing?.a.b.c, holder.missing?.(), holder?.self(), (holder?.self)(), delete holder.nothing?.a], [undefined, undefined, holder, holder, true]);
same([(holder.value ??= 1), (holder.value ||= 2), (holder.value &&= 3), (holder.named ??= () => {}).name], [0, 2, 3, ""]);

const tag = (strings, ...values) => [strings, values];
const site = () => tag`a${1}\u{${2}`;
same([site()[0], site()[0].raw, site()[1], site()[0] === site()[0]], [["a", undefined, ""], ["a", "\\u{", ""], [1, 2], true]);
let order = "";
same(`${{ toString: () => (order += "a") }}${(order += "b")}`, "aab");

const key = Symbol("key");
const literal = { a: 1, 2: 2, a: 3, [key]() {}, get b() { return this.a; }, ...{ c: 4 }, __proto__: holder };
same([Object.keys(literal), literal.b, literal[key].name, literal.self()], [["2", "a", "b", "c"], 3, "[key]", literal]);

// A cached access follows the changes that concern it.
const read = (object) => object.field;
const prototype = { field: 1 };
const instance = Object.create(prototype);
const seen = [read(instance), read(instance)];
prototype.field = 2;
seen.push(read(instance));
Object.defineProperty(prototype, "field", { get: () => 3 });
seen.push(read(instance));
Object.setPrototypeOf(instance, null);
same([...seen, read(instance)], [1, 1, 2, 3, undefined]);

throws(TypeError, () => holder.value.missing(), "holder.value.missing is not a function");
throws(TypeError, () => new holder.self(), "holder.self is not a constructor");
throws(TypeError, () => holder.nothing.field, "Cannot read properties of null (reading 'field')");
throws(TypeError, () => { Object.freeze(holder).value = 1; }, "'value'");
