const EventEmitter = require("events");

let calls = 0;
for (let round = 0; round < 20; round++) {
  const emitter = new EventEmitter().setMaxListeners(0);
  for (let count = 0; count < 10_000; count++) emitter.once("tick", () => calls++);
  emitter.emit("tick");
}
console.log(calls);
