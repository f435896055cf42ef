// modes: off baseline on quick gc all
// A DataView's accessors are loads and stores, in either order of bytes.
"use strict";
const { same, throws } = require("../js/support/check.js");
const { idiom } = require("./support/idioms.js");
const tiers = require("./support/tiers.js");

const bytes = new Uint8Array(24), view = new DataView(bytes.buffer, 3, 16);
const NUMBERS = [0, -0, -1, 0x81, 0x8182, 0x81828384, -(2 ** 31), 2 ** 53 - 1, 1.5, -1e300, 1e-40, NaN, Infinity];

// A typed array says what each should do.
for (const kind of ["Int8", "Uint8", "Int16", "Uint16", "Int32", "Uint32", "Float32", "Float64"]) {
  const model = new globalThis[`${kind}Array`](1), size = model.BYTES_PER_ELEMENT;
  const access = new Function("view", "at", "x", "isLittle",
    `view.set${kind}(at, x, isLittle); return view.get${kind}(at, isLittle)`);
  access(view, 1, 0.5, false);
  tiers.optimize(access, view, 1, 1, true);
  for (const x of NUMBERS) {
    model[0] = x;
    const little = new Uint8Array(model.buffer);
    for (const isLittle of [true, false]) {
      same(access(view, 16 - size, x, isLittle), model[0]);
      if (x === x) same(bytes.subarray(19 - size, 20), [...(isLittle ? little : little.toReversed()), 0]);
    }
  }
  tiers.expectOptimized(access, 0);
  throws(RangeError, () => access(view, 17 - size, 1, true));
}

function overlap(at, x, isLittle) {
  bytes[3] = 1;
  view.setUint16(at, x, isLittle);
  const first = bytes[3];
  bytes[4] = 9;
  return [first, view.getUint16(0)];
}
idiom(overlap, [0, 0x203, false, [2, 0x209]], [0, 0x203, "yes", [3, 0x309]], [0.5, "515", 0, [2, 0x209]],
  [-1, 0, false, RangeError], [2 ** 53 - 1, 0, false, RangeError]);

// No NaN that is read may pass for a value of another type once it is stored.
function readInto(list, fill) {
  bytes.fill(fill);
  list[0] = view.getFloat64(0);
  list[1] = view.getFloat64(0, true);
  list[2] = view.getFloat32(0);
  return list;
}
idiom(readInto, [[0, 0, 0], 0, [0, 0, 0]], [[0, 0, 0], 0xff, [NaN, NaN, NaN]]);

const buffer = new ArrayBuffer(8, { maxByteLength: 16 }), tracking = new DataView(buffer);
const fixed = new DataView(buffer, 0, 8);
function afterResize(size, from) {
  buffer.resize(8);
  const before = from.getInt32(4);
  buffer.resize(size);
  return before + from.getInt32(size - 4);
}
idiom(afterResize, [8, tracking, 0], [16, tracking, 0], [4, fixed, TypeError], [8, new Int32Array(2), TypeError]);
