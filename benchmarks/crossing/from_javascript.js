// A hot loop with a small function of its own language, and with the same in Lua.
const loop = `
  let sum = 0;
  const start = performance.now();
  for (let i = 1; i <= 50000000; i++) sum = mix(sum, i);
  return [(performance.now() - start) / 1000, sum];`;
let own = Infinity, foreign = Infinity;
for (let round = 0; round < 5; round++) {
  const [ownTime, ownSum] = new Function("mix", loop)(require("./mix.js").mix);
  const [foreignTime, foreignSum] = new Function("mix", loop)(require("./mix.lua").mix);
  if (ownSum !== foreignSum) throw new Error("the sums differ");
  [own, foreign] = [Math.min(own, ownTime), Math.min(foreign, foreignTime)];
}
console.log(`JavaScript calls JavaScript in ${own.toFixed(3)} s and Lua in ${foreign.toFixed(3)} s: ${(foreign / own).toFixed(2)}`);
