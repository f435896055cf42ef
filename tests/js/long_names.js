// A name of over 40 characters is interned in another way than a short one, but is the same key however it is made.
"use strict";
const { same } = require("./support/check.js");

function count(holder) {
  return ++holder.aPropertyWhoseNameHasMoreThanFortyCharactersInIt;
}

const holder = { aPropertyWhoseNameHasMoreThanFortyCharactersInIt: 0 };
for (let i = 0; i < 2000; i++) count(holder);
same(holder[["aPropertyWhoseNameHas", "MoreThanFortyCharactersInIt"].join("")], 2000);
