// modes: off on gc
// Operands are made of the digits that make long division guess wrongly, at the lengths where the method changes.
let seed = 19;
const below = limit => (seed = (seed * 48271) % 2147483647) % limit;

function digit(bits) {
  const top = 1n << bits, any = (BigInt(below(2 ** 30)) << 34n | BigInt(below(2 ** 30))) % top;
  return [0n, 1n, top - 1n, top - 1n, top - 2n, top / 2n, top / 2n - 1n, any][below(8)];
}

function operand(length, bits) {
  let value = 0n;
  for (let place = 0; place < length; place++) value = value << bits | digit(bits);
  value = value >> BigInt(below(2) * below(60)) || 1n;
  return below(4) === 0 ? -value : value;
}

const abs = value => (value < 0n ? -value : value);
const LENGTHS = [[1, 1], [2, 1], [2, 2], [3, 2], [1, 3], [4, 3], [6, 3], [45, 45], [46, 45], [89, 1], [90, 1], [88, 3], [95, 47], [97, 48], [200, 60]];
for (const [left, right] of LENGTHS) {
  let hash = 0;
  for (let round = 0; round < (left < 10 ? 150 : 8); round++) {
    const bits = round % 4 === 0 ? 64n : 60n, b = operand(right, bits);
    const a = round % 3 === 0 ? b * operand(Math.max(left - right, 1), bits) - BigInt(below(2)) : operand(left, bits);
    const quotient = a / b, remainder = a % b, shift = BigInt(below(130) - 65);
    if (quotient * b + remainder !== a || abs(remainder) >= abs(b)) console.log("wrong:", a, b);
    const text = [quotient, remainder, a * b, a * a, a + b, a - b, a & b, a | b, a ^ b, a << shift, a >> shift].map(value => value.toString(32)).join();
    for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
  }
  console.log(left, right, hash);
}

const EDGES = [0n, -1n, 2n ** 60n, -(2n ** 63n), 2n ** 64n - 1n, -(2n ** 120n)];
for (const a of EDGES) console.log(EDGES.slice(1).map(b => `${a / b} ${a % b} ${a * b}`).join(", "));
