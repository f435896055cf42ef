// Makes a function body that returns a function of two numbers, and the object that holds its effects.
// In a template, N is a numeric expression, V a variable, C a condition, T an object, and B a block of statements S.
"use strict";

const grammar = {
  V: { leaves: ["a", "b", "c", "d", "shared"] },
  T: { leaves: ["p", "q", "state", "state.point"] },
  N: {
    leaves: ["$V", "$V", "$V", "1", "2", "(-3)", "7", "0.5", "list.length", "$T.x", "($T.y ?? 2)", "limit", "65537"],
    branches: [
      "($N + $N)", "($N - $N)", "($N * $N)", "($N / 4)", "($N / $N)", "($N % 5)", "($N % $N)", "(- $N)", "($V ** 2)", "($V++)",
      "($N & $N)", "($N << $N)", "($N >> 1)", "($N >>> 0)", "(~$N)", "($C ? $N : $N)", "($N || $N)", "(+$N)",
      "Math.abs($N)", "Math.max($N, $N)", "Math.min($N, $N)", "Math.floor($N)", "Math.round($N)", "Math.trunc($N)",
      "Math.imul($N, $N)", "list[$N]", "list[$N & 3]", "bytes[$N & 7]", "reals[$N & 3]", "twice($N)", "sum($N, $N)",
      "sum(...list)", "second($N, $N)", "new Point($N, $N).norm", "new Point($N, 1).plus(new Spot(2, $N)).y", "p.norm",
      "new Old($N).x", "apply((e) => (c += e, d), $N)", "'weft'.charCodeAt($N & 3)", "'abcdef'.substring(1, $N).length",
      "[$N, $N][1]", "({ x: $N, y: $N }).y", "risky($N)", "new Array($N & 3).length",
    ],
  },
  C: {
    leaves: ["$V < $V", "$V === $V", "$V <= 2", "$V > 0.5", "p === q", "$T.z", "$V", "$V == $V", "$T instanceof Spot"],
    branches: ["$N < $N", "$N >= $N", "$N !== $N", "!($C)", "($C && $C)", "($C || $C)", "typeof $T.z === 'number'", "'weft'[$N & 3] < 'g'"],
  },
  S: {
    leaves: [
      "$V = $N;", "$V += $N;", "$T.x = $N;", "$T.y = $N;", "$T.z = $C ? $N : undefined;", "[$V, $V] = [$N, $N];", "[p, q] = [q, p];",
      "p = new Spot($N, $N);", "q = { y: $N };", "q = p;", "p.norm = $N;", "state.point = $C ? p : state.point;", "list[$N & 3] = $N;",
      "bytes[$N & 7] = $N;", "reals[$N & 3] = $N;", "if (list.length < 9) list.push($N);", "if (list.length < 9) list[list.length] = $N;",
      "if (list.length > 3) $V = list.pop();", "state.text = 'n' + typeof $V;", "if ($C && $C) return [$N, p];", "if ($V === 5) limit = 7;",
      "if ($V === 1.5) Point.prototype.plus = (other) => other;", "if ($V === -2) delete $T.y;", "state.read = () => c;",
      "d = state.read?.() ?? d;",
    ],
    branches: [
      "if ($C) { $B }", "if ($C) { $B } else { $B }", "for (let i = 0; i < 3; i++) { a += i; $B }",
      "for (let i = 2; i > 0; i--) { state.read = () => i; $B }", "for (const e of [$N, $N]) { d = e; $B if ($C) break; }",
      "for (const e of upTo(2)) { $B a -= e; }", "{ let n = 0; do { $B if ($C) continue; b++; } while (++n < 3); }",
      "try { $B } catch (e) { state.error = String(e); }", "try { $B risky($N); } catch { $B } finally { c++; }",
      "switch ($N) { case 1: $B case 2: $B break; default: d--; }", "{ let p = new Point($N, $N); $B a = p.x; }",
    ],
  },
  B: { leaves: ["$S"], branches: ["$S $S", "$S $S $S"] },
};

const prelude = `
let shared = 1, limit = 6;
const list = [1, 2, 3], bytes = new Int8Array(6), reals = new Float64Array(4);
class Point {
  constructor(x, y) { this.x = x; this.y = y; }
  get norm() { return this.x * this.y; }
  set norm(value) { this.y = value; }
  plus(other) { return new Point(this.x + other.x, this.y + other.y); }
}
class Spot extends Point { #z = 1; get norm() { return super.norm + this.#z++; } }
function Old(x) { this.x = x; }
const state = { list, bytes, reals, point: new Point(1, 2) };
const twice = (n) => n + n, apply = (f, n) => f(n);
function sum(...all) { let total = 0; for (const n of all) total += n; return total; }
function second() { return arguments[1]; }
function risky(n) { if (n > 6) throw "large"; return n; }
function* upTo(n) { for (let i = 1; i <= n; i++) yield i; }
`;

module.exports = function generate(seed) {
  const below = (limit) => ((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) >>> 8) % limit;
  const expand = (template, depth) =>
    template.replace(/\$([A-Z])/g, (_, symbol) => {
      const { leaves, branches } = grammar[symbol];
      const choices = branches && depth > 0 && below(3) > 0 ? branches : leaves;
      return expand(choices[below(choices.length)], depth - 1);
    });
  const body = expand("$S\n$S\n$S\n$S\n$S\nreturn [a, b, c, d, p, q, shared];", 3);
  return `${prelude}return [function (a, b) {\nlet c = 1, d = 2.5, p = new Point(a, b), q = { x: b };\n${body}\n}, state];`;
};
