// `once` takes an object that can only add listeners, as tinypool's wrapper of a worker is.
const { EventEmitter, once } = require("events");

const emitter = new EventEmitter();
const wrapper = { on: emitter.on.bind(emitter), once: emitter.once.bind(emitter) };
once(wrapper, "exit").then(console.log);
emitter.emit("exit", 1);
