"use strict";
const { same, throws } = require("./support/check.js");

same(new Uint8ClampedArray([-1, 0.5, 1.5, 300, NaN]), [0, 0, 2, 255, 0]);
same([new Int8Array([200])[0], new Uint32Array([-1])[0], new Float16Array([0.1])[0]], [-56, 2 ** 32 - 1, 0.0999755859375]);
same(new Float32Array([NaN, 1, 0, -0, -Infinity, -2]).sort(), [-Infinity, -2, -0, 0, 1, NaN]);
same(new BigInt64Array([2n ** 63n, 1n, -1n]).toSorted((a, b) => Number(b - a)), [1n, -1n, -(2n ** 63n)]);
same(new Int16Array(5).fill(-2, 1, 4).copyWithin(0, 3), [-2, 0, -2, -2, 0]);

const bytes = Uint8Array.of(1, 2, 3, 4);
new Uint16Array(bytes.buffer).set(bytes.subarray(0, 2));
same(bytes, [1, 0, 2, 0]);
bytes["1.5"] = bytes["-0"] = bytes[4] = 9;
same(Object.keys(bytes), ["0", "1", "2", "3"]);

// Views follow their buffer as it changes.
const buffer = new ArrayBuffer(8, { maxByteLength: 16 });
const tracking = new Uint16Array(buffer, 2), fixed = new Uint8Array(buffer, 4, 4), view = new DataView(buffer);
view.setUint32(3, 0x01020304);
same([fixed, view.getUint16(3, true)], [[2, 3, 4, 0], 0x0201]);
buffer.resize(5);
same([tracking.length, fixed.length, fixed[0], view.byteLength], [1, 0, undefined, 5]);
throws(TypeError, () => fixed.fill(0));
buffer.resize(16);
same([tracking.length, fixed], [7, [2, 0, 0, 0]]);
tracking.fill({ valueOf: () => (buffer.resize(4), 7) });
same(tracking, [7]);
same([buffer.transfer().byteLength, buffer.detached, tracking.length], [4, true, 0]);
throws(TypeError, () => view.getUint8(0), "detached");
throws(RangeError, () => new Float64Array(2 ** 50));
throws(RangeError, () => new SharedArrayBuffer(4, { maxByteLength: 8 }).grow(2));

// Views that have died are forgotten by a buffer that lives on.
const shared = new ArrayBuffer(8, { maxByteLength: 8 });
for (let round = 0; round < 2000; round++) {
  const passing = new Uint8Array(shared);
  shared.resize(round % 9);
  same(passing.length, round % 9);
}

same([Uint8Array.of(7, 0, 7).indexOf(7, 1), bytes.indexOf(257), bytes.indexOf(2, 9)], [2, -1, -1]);
// An array is read to its end before any element is converted.
const source = [{ valueOf: () => (source[1] = 9) }, 2];
same(new Int32Array(source), [9, 2]);
same(new Float64Array([1, , 3]), [1, NaN, 3]);
