// JavaScript that uses Lua's libraries. It needs Debian's lua-argparse and lua-dkjson.
// Try: weft examples/greeter/greet.js --times 2 Ada Grace
"use strict";
const weft = require("weft");
const Parser = require("lua:argparse");
const dkjson = require("lua:dkjson");
const { gmatch } = require("lua:string");

// A class with __call is constructed like any other, and a method is given its `self`.
const parser = new Parser("greet", "Greets people.");
parser.argument("names").args("*");
parser.option("--times").default("1").convert(Number);

// An Array counts from 1 in Lua, so argparse can read this one as it is. The copy is a plain object.
const words = process.argv.length > 2 ? process.argv.slice(2) : ["Ada Lovelace"];
const { names, times } = weft.copy(parser.parse(require("lua:weft").copy(words)));

const greetings = names.map((name) => {
  const initials = [...weft.iterate(gmatch(name, "%f[%a]%a"))].join("");
  return { initials, text: `Hello, ${name}!`.repeat(times) };
});
console.log(dkjson.encode(greetings));
