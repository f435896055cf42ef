"use strict";
const { same, throws } = require("./support/check.js");

same([1e21, 1e-7, 123.456, -0].map(String), ["1e+21", "1e-7", "123.456", "0"]);
same([(2.5).toFixed(0), (1.45).toPrecision(2), (1234.5).toExponential(2)], ["3", "1.4", "1.23e+3"]);
same([(255.5).toString(16), (1234567.8912).toLocaleString()], ["ff.8", "1,234,567.891"]);
same(["\u2003 12 ", "", "0b11", "1e", "1\u0131"].map(Number), [12, 0, 3, NaN, NaN]);
same([parseInt("-0"), parseInt("0x1Fz"), parseInt("11", 37), parseFloat("1.5e3\u4e00")], [-0, 31, NaN, 1500]);
throws(RangeError, () => (1).toFixed(101));

same([0.49999999999999994, -0.5, 2.5, -2.5, 2 ** 52 + 1].map(Math.round), [0, -0, 3, -2, 2 ** 52 + 1]);
same([Math.max(-0, 0), Math.min(0, -0), Math.max(NaN, 1), Math.max(), Math.ceil(-0.5)], [0, -0, NaN, -Infinity, -0]);
same([Math.hypot(NaN, Infinity), Math.hypot(3, 4), Math.pow(1, NaN), Math.cbrt(27)], [Infinity, 5, NaN, 3]);

// On both sides of the size at which arithmetic leaves machine words.
for (const bits of [62n, 63n, 64n, 127n, 200n]) {
  const power = 1n << bits;
  same([power, -power / -1n, (power * power) / power, BigInt(String(power))], Array(4).fill(2n ** bits));
  same([-power >> bits, (-power - 1n) >> bits, ~power & power, (1n - power) % 2n], [-1n, -2n, 0n, -1n]);
  same([BigInt.asIntN(Number(bits) + 1, power), BigInt.asUintN(Number(bits), -1n)], [-power, power - 1n]);
  same([power + 1n > Number(power), power == Number(power), BigInt(Number(power))], [true, true, power]);
}
same(Number(2n ** 153n + 2n ** 100n + 1n), 2 ** 153 + 2 ** 101);
same([(10n ** 40n).toString(), (-255n).toString(16), (-1n) ** (10n ** 30n + 1n)], ["1" + "0".repeat(40), "-ff", -1n]);
throws(RangeError, () => 2n ** (10n ** 12n));
throws(RangeError, () => 1n << (10n ** 12n));
throws(SyntaxError, () => BigInt("1.5"));

// Long enough for division and conversion to work in halves.
for (const divisor of [3n ** 2500n, (1n << 9000n) - 1n, 1n << 6000n]) {
  for (const quotient of [7n ** 1500n, (1n << 30000n) - 1n]) {
    for (const remainder of [0n, divisor - 1n]) {
      const dividend = quotient * divisor + remainder;
      same([-dividend / divisor, -dividend % divisor, BigInt(String(-dividend))], [-quotient, -remainder, -dividend]);
    }
  }
}
same([String(10n ** 5000n + 1n), (16n ** 999n - 1n).toString(16)], [`1${"0".repeat(4999)}1`, "f".repeat(999)]);

// The C library's `pow` rounds this square the other way.
for (const base of [-178990782758.30133]) same([base ** 2, Math.pow(base, 2)], [base * base, base * base]);

same(Math.sumPrecise([1e308, 1e308, 0.1, -1e308, -1e308]), 0.1);
same([Math.sumPrecise([]), Math.sumPrecise([5e-324, 5e-324]), Math.sumPrecise([Infinity, 1])], [-0, 1e-323, Infinity]);
