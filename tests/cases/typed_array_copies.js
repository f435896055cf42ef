// Integers of one size are copied as bytes, which is right unless they are clamped or the two arrays overlap.
const signed = new Int8Array([-128, -1, 0, 127]);
for (const Kind of [Uint8Array, Uint8ClampedArray, Int16Array]) {
  const target = new Kind(5);
  target.set(signed, 1);
  console.log(new Kind(signed).join(), target.join(), new Int8Array(target).join());
}
console.log(new Uint32Array(new Int32Array([-1, 2])).join(), new Float32Array(new Int32Array([-1, 2])).join());
console.log(new BigUint64Array(new BigInt64Array([-1n])).join());

const bytes = new Uint8Array([1, 2, 3, 250, 5, 6]);
bytes.set(new Int8Array(bytes.buffer, 0, 4), 2);
console.log(bytes.join());
