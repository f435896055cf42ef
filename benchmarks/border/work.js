// Loops, and what each works on. work.lua has the same.
"use strict";

class Counter {
  count = 0;
  add(amount) {
    this.count = (this.count + amount) % 1000003;
  }
}

exports.subjects = {
  integers: (sum, i) => (sum * 31 + i) % 1000003,
  floats: (x) => x * 0.999 + 0.25001,
  strings: (word) => (word === "warp" ? "weft" : word === "weft" ? "shuttle" : "warp"),
  fields: { count: 0, step: 7 },
  elements: Array.from({ length: 1000 }, (_, i) => i + 1),
  methods: new Counter(),
  callbacks(turns, visit) {
    for (let i = 1; i <= turns; i++) visit(i);
  },
};

exports.loops = {
  integers(mix, turns) {
    let sum = 0;
    for (let i = 1; i <= turns; i++) sum = mix(sum, i);
    return sum;
  },
  floats(damp, turns) {
    let x = 0.5;
    for (let i = 0; i < turns; i++) x = damp(x);
    return x;
  },
  strings(follow, turns) {
    let word = "warp", letters = 0;
    for (let i = 0; i < turns; i++) {
      word = follow(word);
      letters = (letters * 3 + word.length) % 1000003;
    }
    return letters;
  },
  fields(counter, turns) {
    for (let i = 1; i <= turns; i++) counter.count = (counter.count + counter.step + i) % 1000003;
    return counter.count;
  },
  elements(list, turns) {
    let sum = 0;
    for (let round = 0; round < turns / 1000; round++) {
      for (let i = 0; i < list.length; i++) sum = (sum + list[i]) % 1000003;
    }
    return sum;
  },
  methods(counter, turns) {
    for (let i = 1; i <= turns; i++) counter.add(i);
    return counter.count;
  },
  callbacks(each, turns) {
    let sum = 0;
    each(turns, (i) => {
      sum = (sum + i) % 1000003;
    });
    return sum;
  },
};
