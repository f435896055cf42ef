// modes: off baseline on stress
// A hot call that picks one of two functions, of which one has never run, must work.
const makeScaler = (a, b, c, d) => x => x * a + b + c + d;
const half = makeScaler(0.5, 0, 0, 0), scale = makeScaler(2, 1, 1, 1);
const fallback = x => -x;
const apply = (ok, x) => (ok ? scale : fallback)(x);
let sum = half(2);
for (let i = 0; i < 3e6; i++) sum += apply(i >= 0, i & 7);
console.log(sum);
