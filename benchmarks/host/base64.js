// There and back, for a large buffer and for a small one.
let length = 0;
for (const [size, rounds] of [
  [1 << 20, 500],
  [60, 500_000],
]) {
  const bytes = Buffer.from(Array.from({ length: size }, (_, index) => (index * 31) ^ (index >> 8)));
  for (let round = 0; round < rounds; round++) length += Buffer.from(bytes.toString("base64"), "base64").length;
}
console.log(length);
