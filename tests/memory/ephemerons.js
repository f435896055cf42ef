"use strict";
// A WeakMap keeps a value only while something else keeps its key. In quadratic time, this chain would not end.
const { same } = require("../js/support/check.js");
const { collect } = require("weft");

const links = new WeakMap();
const link = (key, value) => (links.set(key, value ?? key), key);
let head = {};
const tail = new WeakRef(head), ownValue = new WeakRef(link({}));
for (let left = hooks.is_stressed() ? 1000 : 400000; left > 0; left--) head = link({}, head);

setTimeout(() => {
  collect();
  same([links.has(head), tail.deref() !== undefined, ownValue.deref()], [true, true, undefined]);
  head = null;
  setTimeout(() => {
    collect();
    same([links.has(link({})), tail.deref()], [true, undefined]);
  });
});
