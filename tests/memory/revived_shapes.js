// modes: on
"use strict";
// A shape that a full run finds dead can be taken up again before it is freed. Its list of names must still be whole.
const { same } = require("../js/support/check.js");

const KINDS = 3000;
let kept = [];
for (let round = 0; round < 60; round++) {
  for (let index = 0; index < KINDS; index++) {
    const name = `name${(round % 3) * KINDS + index}`;
    const record = { [name]: new Array(200).fill(round) };
    record.self = record;
    same(Object.keys(record), [name, "self"]);
    kept.push(record);
  }
  kept = kept.slice(-KINDS);
}
