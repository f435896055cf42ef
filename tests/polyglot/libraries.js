// Debian's Lua libraries, given JavaScript's values.
"use strict";
const { same } = require("../js/support/check.js");
const dkjson = require("lua:dkjson");
const toLua = require("lua:weft").copy;

const order = { id: 7, tags: [], note: null, lines: [{ price: 2.5 }] };
same(dkjson.encode(order), JSON.stringify(order));
same(dkjson.encode(toLua(order.lines)), '[{"price":2.5}]');
same(dkjson.encode(toLua([1, null], dkjson.null)), "[1,null]");
same(JSON.stringify(dkjson.decode('{"a":[1,2]}')), '{"a":[1,2]}');

const parser = require("lua:argparse")("name");
parser.flag("-v").count("*");
same(parser.parse(toLua(["-vv"])).v, 2);
