// modes: on
// clearTimeout with a number that no timer has given out as its id cancels nothing.
let fired = false;
setTimeout(() => (fired = true), 10);
for (let id = 0; id < 100; id++) clearTimeout(id);
process.on("exit", () => console.log("fired:", fired));
